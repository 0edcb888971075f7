"""`arabsent benchmark`."""

from typing import Any

import click

from arabsent.cli import options
from arabsent.cli.console import results_in_flags
from arabsent.cli.label_options import label_options
from arabsent.cli.pipeline_options import pipeline_options


@click.command()
@click.argument("sources", nargs=-1, metavar="[FILE|DATASET]...")
@options.results_output
@click.option(
    "--predictions",
    type=click.Path(),
    metavar="FILE",
    help="Write each pipeline's answer for each scored row to this table.",
)
@click.option(
    "--fold-scores",
    type=click.Path(),
    metavar="FILE",
    help="Write each fold's own figures to this table.",
)
@pipeline_options(multiple=True)
@click.option("--folds", type=click.IntRange(min=2), help="Cross-validate in this many folds.")
@click.option(
    "--holdout",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    metavar="SHARE",
    help="Test on this share of the rows, such as 0.2.",
)
@click.option(
    "--test",
    "tests",
    multiple=True,
    metavar="FILE|DATASET",
    help="Train on each of the others and test on this one. Repeatable.",
)
@click.option("--all-rows", is_flag=True, help="Ignore frozen splits, and use every row.")
@options.no_guard
@label_options
@options.data_dir
@options.seed
@click.option(
    "--seeds",
    type=click.IntRange(1, 100),
    default=1,
    show_default=True,
    metavar="NUMBER",
    help="Repeat with so many seeds, and give the mean and the standard deviation.",
)
@options.jobs
@options.scheduler
@options.reading("text", "label", several_labels=True)
def command(
    sources: tuple[str, ...],
    outputs: tuple[str, ...],
    predictions: str | None,
    fold_scores: str | None,
    classifier: tuple[str, ...],
    features: tuple[str, ...],
    **choices: Any,
) -> None:
    """Compare classifiers, features and samplers on labelled data.

    Takes your files, or names from `arabsent datasets`; with neither, every dataset that is on
    disk. Each is tested by its frozen split if it has one, and otherwise in five folds.

    With no -c, it compares a majority baseline, the default classifier and a few classical
    pipelines. Repeated options multiply into a grid, -c presets stands for every voting preset,
    and --tune adds a tuned twin of each pipeline. An interrupted run resumes when you repeat it.
    """
    from arabsent.jobs.benchmark import benchmark, grid_of_pipelines
    from arabsent.jobs.result_formats import as_text
    from arabsent.jobs.result_rows import write_fold_scores, write_predictions
    from arabsent.tables import check_table_output
    from arabsent.web.benchmark import check_results_output, write_results

    parts = (
        "preprocess",
        "imbalance",
        "tune",
        "categories",
        "ordered",
        "trust_pickle",
        "knowledge",
    )
    pipelines = grid_of_pipelines(
        classifier,
        features,
        seed=choices["seed"],
        **{name: choices.pop(name) for name in parts},
    )
    for output in outputs:
        check_results_output(output, sources, choices["tests"], pipelines, choices["data_dir"])
    tables = [(predictions, write_predictions), (fold_scores, write_fold_scores)]
    for path in filter(None, (predictions, fold_scores)):
        check_table_output(path, *sources, *choices["tests"])
    options.check_distinct(*outputs, predictions, fold_scores)
    results = results_in_flags(benchmark(sources, pipelines, **choices))
    click.echo(as_text(results))
    if all(result.error for result in results):
        raise click.ClickException("Every pipeline failed.")
    for output in outputs:
        write_results(results, output)
    for table, write in tables:
        if table:
            write(results, table)
