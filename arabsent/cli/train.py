"""`arabsent train`."""

import ast
import sys
from typing import Any

import click

from arabsent.cli import options
from arabsent.cli.label_options import aim_options, label_options
from arabsent.cli.pipeline_options import pipeline_options
from arabsent.cli.starting import start_reading_knowledge
from arabsent.errors import ArabsentError, first_line


def _parse_settings(_context: Any, _option: Any, pairs: tuple[str, ...]) -> dict[str, Any]:
    settings = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise click.BadParameter(f"{pair!r} is not of the form NAME=VALUE.")
        try:  # Read as a word, `false` would count as true.
            spelled = value.title() if value in ("true", "false") else value
            settings[name] = ast.literal_eval(spelled)
        except (ValueError, SyntaxError):
            settings[name] = value
    return settings


def _can_ask(files: tuple[str, ...]) -> bool:
    return "-" not in files and sys.stdin.isatty()


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True))
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    required=True,
    help="The model file to write, such as reviews.arabsent.",
)
@options.no_guard
@label_options
@click.option(
    "--folds",
    type=click.IntRange(min=0),
    default=5,
    show_default=True,
    help="Folds of the cross-validated score; 0 skips it.",
)
@click.option("--all-rows", is_flag=True, help="Also train on rows whose `split` column says test.")
@click.option(
    "--suspects",
    type=click.Path(),
    metavar="FILE",
    help="Write the rows whose labels look wrong to this table, the most doubtful first.",
)
@aim_options
@pipeline_options()
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_parse_settings,
    help="Set a parameter of any step, such as C=3 or epochs=2. Repeatable.",
)
@click.option(
    "--allow-training-rows",
    is_flag=True,
    help="Consent to saving a kernel SVM, from which words of training rows can be recovered.",
)
@options.seed
@options.jobs
@options.reading("text", "label", several_labels=True)
def command(
    files: tuple[str, ...],
    output: str,
    reading: Any,
    rules: Any,
    folds: int,
    all_rows: bool,
    suspects: str | None,
    aim: Any,
    settings: dict[str, Any],
    allow_training_rows: bool,
    seed: int,
    n_jobs: int | None,
    **choices: Any,
) -> None:
    """Train a model on your labelled texts.

    Prints a cross-validated score, then saves the model for `predict -m`. With no options it is the
    default classifier, which needs no tuning. Several FILES, such as rounds of labelling, are
    trained on together.
    """
    if choices["knowledge"] is True and not (choices["classifier"] or choices["features"]):
        start_reading_knowledge()
    from arabsent.classifiers.kernel_svm import has_kernel_svm
    from arabsent.classifiers.tuning import configure
    from arabsent.jobs.training import train
    from arabsent.metrics.display import format_scores
    from arabsent.pipelines.building import build_pipeline
    from arabsent.pipelines.registry import TRAINING_ROWS_NOTICE

    pipeline = build_pipeline(**choices, random_state=seed, n_jobs=n_jobs)
    if (choices["classifier"] or "").startswith("bert"):
        pipeline[-1].set_params(verbose=sys.stderr.isatty())
    configure(pipeline, settings)
    if has_kernel_svm(pipeline) and not allow_training_rows and _can_ask(files):
        question = f"{TRAINING_ROWS_NOTICE} Save it all the same?"
        allow_training_rows = click.confirm(question, abort=True, err=True)
    try:
        done = train(
            files,
            output,
            pipeline,
            reading=reading,
            rules=rules,
            folds=folds,
            seed=seed,
            all_rows=all_rows,
            aim=aim,
            suspects=suspects,
            allow_training_rows=allow_training_rows,
        )
    except (ValueError, TypeError) as error:  # scikit-learn checks a setting only when it fits.
        if not settings or isinstance(error, ArabsentError):
            raise
        raise ArabsentError(
            f"Training failed with these --set values: {first_line(error)}"
        ) from None
    if done.scores:
        click.echo(f"{done.protocol}\n{format_scores(done.scores)}\n")
    for threshold in done.thresholds:
        click.echo(f"{threshold}\n")
    if done.tuned:
        click.echo(f"Chosen by search: {', '.join(f'{k}={v}' for k, v in done.tuned.items())}.")
    click.echo(f"Saved {output}, trained on {done.rows:,} rows.")
