"""`arabsent evaluate`."""

from typing import Any

import click

from arabsent.cli import options
from arabsent.cli.console import results_in_flags
from arabsent.cli.label_options import label_options
from arabsent.cli.starting import start_numba_and_arrow, start_reading


@click.command()
@click.argument("source", metavar="FILE|DATASET")
@options.models
@options.results_output
@click.option(
    "--errors",
    type=click.Path(),
    metavar="FILE",
    help="Write the rows that were missed to this table, the surest mistake first.",
)
@options.no_guard
@label_options
@click.option(
    "--all-classes",
    is_flag=True,
    help="Let the model answer with classes that no row has. Such answers are mistakes.",
)
@click.option(
    "--all-rows",
    is_flag=True,
    help="Also score a frozen split's training rows, and rows that a ready model has seen.",
)
@options.data_dir
@options.reading("text", "label")
def command(source: str, models: tuple[str, ...], outputs: tuple[str, ...], **choices: Any) -> None:
    """Score a trained model against labelled texts.

    Prints accuracy, precision, recall, F1 and AUC, with the confusion matrix. Common spellings of
    labels, such as pos and إيجابي, are matched to the model's classes.
    """
    start_reading(models)
    start_numba_and_arrow()
    from arabsent.jobs.evaluation import evaluate
    from arabsent.jobs.result_formats import as_detailed_text
    from arabsent.web.benchmark import check_results_output, write_results

    for output in outputs:
        check_results_output(output, source, *models)
    options.check_distinct(*outputs, choices["errors"])
    results = results_in_flags(evaluate(source, models, **choices))
    click.echo(as_detailed_text(results))
    for output in outputs:
        write_results(results, output)
