"""`arabsent clean`."""

import click

from arabsent.cli import options
from arabsent.cli.starting import start_numba_and_arrow
from arabsent.tables.reading_options import Reading


@click.command()
@options.input_file
@options.output_table
@click.option(
    "--dropped",
    type=click.Path(),
    help="Also write the dropped rows to this file, each with its reason.",
)
@click.option(
    "--min-words",
    type=click.IntRange(min=1),
    default=2,
    show_default=True,
    help="A text with fewer words is short. Links, mentions, numbers and emoji do not count.",
)
@click.option(
    "--keep",
    multiple=True,
    type=click.Choice(["empty", "retweet", "short", "non-arabic", "duplicate"], False),
    help="Drop nothing for this reason. Repeatable.",
)
@options.reading("text")
def command(
    file: str,
    output: str | None,
    dropped: str | None,
    min_words: int,
    keep: tuple[str, ...],
    reading: Reading,
) -> None:
    """Drop retweets, duplicates, and non-Arabic and very short rows.

    Arabizi counts as Arabic. The rows that stay are unchanged, and the count for each reason is
    printed.
    """
    start_numba_and_arrow()
    from arabsent.corpus.cleaning import Cleaner
    from arabsent.jobs.cleaning import clean_file
    from arabsent.metrics.display import format_table

    counts = clean_file(file, output, reading, cleaner=Cleaner(min_words, keep), dropped=dropped)
    lines = [
        (name if name in ("read", "kept") else f"dropped: {name}", f"{count:,}")
        for name, count in counts.items()
    ]
    rows_are_printed = output in (None, "-") or dropped == "-"
    click.echo(format_table(lines), err=rows_are_printed)
