"""`arabsent threshold`."""

from typing import Any

import click

from arabsent.cli import options
from arabsent.cli.label_options import aim_options, label_options


@click.command()
@click.argument("source", metavar="FILE|DATASET")
@click.option(
    "-m",
    "--model",
    required=True,
    metavar="MODEL",
    help="sentiment, hate, dialect, or the path of a saved model.",
)
@aim_options
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    help="Save the model with the threshold, as in strict.arabsent.",
)
@label_options
@click.option(
    "--all-rows",
    is_flag=True,
    help="Also use a frozen split's test rows, and rows that a ready model has seen.",
)
@click.option(
    "--allow-training-rows",
    is_flag=True,
    help="Consent to saving a kernel SVM, from which words of training rows can be recovered.",
)
@options.data_dir
@options.reading("text", "label")
def command(source: str, model: str, aim: Any, output: str | None, **choices: Any) -> None:
    """Make a model reach the precision or the recall that you need.

    Finds the threshold on labelled rows that the model was not trained on, and prints what it and
    some others would catch and cost.

    \b
      arabsent threshold checked.csv -m hate --flag hate,offensive --recall 0.9 -o queue.arabsent
    """
    if aim is None:
        raise click.UsageError("Give --flag, and one of --precision and --recall.")
    from arabsent.jobs.thresholds import choose_threshold

    _, thresholds = choose_threshold(source, model, aim, output, **choices)
    click.echo("\n\n".join(map(str, thresholds)))
    if output:
        click.echo(f"\nSaved {output}.")
