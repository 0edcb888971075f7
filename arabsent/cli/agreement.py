"""`arabsent agreement`."""

import json
from typing import Any

import click

from arabsent.cli import options
from arabsent.cli.label_options import label_options

_ROWS_SHOWN = 10
_CHARACTERS_SHOWN = 80


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, allow_dash=True)
)
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    help="Write the disputed rows to this file; its extension sets the format.",
)
@options.no_guard
@click.option("--all-rows", is_flag=True, help="Write every row with its majority label.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option(
    "--rater",
    "raters",
    type=options.typed,
    multiple=True,
    metavar="COLUMN",
    help="A column of one rater's labels. Repeatable.  [default: found from the file]",
)
@click.option(
    "--rater-column",
    type=options.typed,
    metavar="NAME",
    help="The column of raters' names, in a file with a row for each label.",
)
@click.option(
    "--id-column",
    type=options.typed,
    metavar="NAME",
    help="The column by which different raters' rows are matched.  [default: the text]",
)
@label_options
@options.reading("text", "label")
def command(files: tuple[str, ...], output: str | None, as_json: bool, **choices: Any) -> None:
    """Measure how far raters agree, and list the disputed rows.

    Prints Fleiss' kappa for all raters and Cohen's kappa for each pair. Give one file with a
    column for each rater or a row for each label, or give one file for each rater.
    """
    if choices["all_rows"] and output is None:
        raise click.UsageError("--all-rows needs a file to write: give -o.")
    if as_json and output == "-":
        raise click.UsageError("--json prints to standard output, so -o needs a file.")
    from arabsent.jobs.agreement import compare_raters

    result, rows = compare_raters(files, output, **choices)
    if as_json:
        click.echo(json.dumps(result.as_dict(), ensure_ascii=False, indent=1))
        return
    click.echo(str(result), err=output == "-")
    if output is None and len(rows):
        click.echo(f"\n{_preview(rows)}")


def _preview(rows: Any) -> str:
    from arabsent.metrics.display import format_table

    first = rows.slice(0, _ROWS_SHOWN)
    *own, _, votes = first.names
    # The longest cells are the texts, whatever their column is called.
    texts = max(map(first.texts, own), key=lambda cells: sum(map(len, cells)))
    cut = [text[:_CHARACTERS_SHOWN] for text in texts]
    lines = format_table([("votes", "disputed row"), *zip(first.texts(votes), cut, strict=True)], 2)
    more = len(rows) - len(first)
    return lines + f"\nand {more:,} more; write them all with -o" * (more > 0)
