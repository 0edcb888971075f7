"""`arabsent aspects`."""

import click

from arabsent.cli import options
from arabsent.tables.reading_options import Reading

_TABLE = click.Path(exists=True, dir_okay=False)


@click.command()
@options.file_or_texts_to_table
@click.option(
    "--lexicon",
    "extra",
    type=_TABLE,
    multiple=True,
    help="A word list of your own to add to the shipped ones. Repeatable.",
)
@click.option(
    "--replace-lexicon",
    "replace",
    type=_TABLE,
    multiple=True,
    help="A word list of your own to use instead of the shipped one of its kind.",
)
@click.option(
    "--dialect",
    "dialects",
    multiple=True,
    metavar="NAME",
    help="Use only common Arabic and this variety: msa, levantine, gulf, egyptian, iraqi, "
    "maghrebi, english or french. Repeatable.  [default: all]",
)
@options.reading("text")
def command(
    file: str | None,
    texts: tuple[str, ...],
    output: str | None,
    output_format: str | None,
    extra: tuple[str, ...],
    replace: tuple[str, ...],
    dialects: tuple[str, ...],
    reading: Reading,
) -> None:
    """Say what people liked and disliked, by word lists and rules.

    Each row gets a polarity, and one for each aspect that it mentions (delivery, price,
    product...), beside the words that decided it. Cells stay empty where nothing matched. FILE
    may be - for standard input.
    """
    options.check_file_or_texts(file, texts)
    from arabsent.jobs.aspects import describe, write_aspects
    from arabsent.lexicon import Lexicon
    from arabsent.tables import check_output

    check_output(output, *extra, *replace)
    lexicon = Lexicon(extra, replace, [name.lower() for name in dialects] or None)
    if texts and not (output or output_format):
        click.echo(describe(texts, lexicon))
        return
    source = options.file_or_table(file, texts)
    click.echo(write_aspects(source, output, reading, lexicon, format=output_format), err=True)
