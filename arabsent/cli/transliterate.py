"""`arabsent transliterate`."""

import click

from arabsent.cli import options
from arabsent.tables.reading_options import Reading

# Those of ArabiziTransliterator, spelled out so that `--help` need not import it.
DIALECTS = ("levantine", "gulf", "egyptian", "maghrebi")


@click.command()
@options.file_or_texts_to_table
@click.option(
    "--dialect",
    type=click.Choice(DIALECTS, case_sensitive=False),
    help="Whose spelling habits to assume. By default each text's are worked out from its words.",
)
@options.jobs
@options.reading("text")
def command(
    file: str | None,
    texts: tuple[str, ...],
    output: str | None,
    output_format: str | None,
    dialect: str | None,
    n_jobs: int | None,
    reading: Reading,
) -> None:
    """Write Arabizi in Arabic script.

    English, French, links, mentions and numbers stay as they are. A table gets one more column,
    `transliterated`, and plain lines become plain lines. FILE may be - for standard input. The
    models read Arabizi by themselves, so this is for people and for other tools.
    """
    options.check_file_or_texts(file, texts)
    from arabsent.jobs.transliterating import transliterate_file

    source = options.file_or_table(file, texts)
    rows = transliterate_file(
        source, output, reading, format=output_format, dialect=dialect, n_jobs=n_jobs
    )
    if file:
        click.echo(f"Transliterated {rows:,} rows.", err=True)
