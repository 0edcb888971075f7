"""`arabsent sample`."""

from typing import Any

import click

from arabsent.cli import options
from arabsent.cli.starting import start_numba_and_arrow


@click.command()
@options.input_file
@options.output_table
@click.option(
    "-n",
    "--size",
    type=click.IntRange(min=1),
    default=100,
    show_default=True,
    help="How many rows to pick.",
)
@click.option(
    "--method",
    type=click.Choice(["uncertainty", "lexicon", "random"], case_sensitive=False),
    help="How to pick them.  [default: lexicon with --terms, otherwise uncertainty]",
)
@click.option(
    "-m",
    "--model",
    metavar="MODEL",
    help="Whose uncertainty counts: sentiment, hate, dialect, or a saved model's file.  "
    "[default: sentiment]",
)
@click.option(
    "--terms",
    "lexicon",
    metavar="LIST",
    help="The terms to look for: sentiment, abusive, or a file with a term on each line.  "
    "[default: sentiment]",
)
@click.option(
    "--exclude",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    help="Pick no text that is in this file, such as an earlier sample. Repeatable.",
)
@click.option("--any-language", is_flag=True, help="Also pick rows that are not Arabic.")
@options.seed
@options.reading("text", "label")
def command(file: str, output: str | None, **choices: Any) -> None:
    """Pick the rows to label next, by model uncertainty or lexicon hits.

    The best rows come first, with all their columns. Empty rows, copies, rows in other languages
    and rows that have a label are passed over.
    """
    start_numba_and_arrow()
    from arabsent.jobs.sampling import sample_file

    sample_file(file, output or "-", **choices)
