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
@label_options
@options.data_dir
@options.seed
@options.jobs
@options.scheduler
@options.reading("text", "label")
def command(
    sources: tuple[str, ...],
    outputs: tuple[str, ...],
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
    from arabsent.web.benchmark import check_results_output, write_results

    parts = ("preprocess", "imbalance", "tune", "categories", "trust_pickle", "knowledge")
    pipelines = grid_of_pipelines(
        classifier,
        features,
        seed=choices["seed"],
        **{name: choices.pop(name) for name in parts},
    )
    for output in outputs:
        check_results_output(output, sources, choices["tests"], pipelines, choices["data_dir"])
    results = results_in_flags(benchmark(sources, pipelines, **choices))
    click.echo(as_text(results))
    if all(result.error for result in results):
        raise click.ClickException("Every pipeline failed.")
    for output in outputs:
        write_results(results, output)
