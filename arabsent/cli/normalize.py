"""`arabsent normalize`."""

import click

from arabsent.cli import options
from arabsent.tables.reading_options import Reading

# The switches of ArabicNormalizer, spelled out so that `--help` need not import it.
STEPS = (
    "unicode-forms", "invisible", "diacritics", "tatweel", "hamza", "lookalikes", "digits",
    "elongation", "spaced-letters", "disguises", "lowercase", "links", "mentions", "retweets",
    "emails", "html", "hashtags",
)  # fmt: skip
REMOVABLE = ("emoji", "punctuation", "numbers")


@click.command()
@options.file_or_texts_to_table
@click.option(
    "--skip",
    type=click.Choice(STEPS),
    multiple=True,
    metavar="STEP",
    help=f"Leave out a step: {', '.join(STEPS)}. Repeatable.",
)
@click.option(
    "--remove",
    type=click.Choice(REMOVABLE),
    multiple=True,
    help="Also drop these tokens. Repeatable.",
)
@options.reading("text")
def command(
    file: str | None,
    texts: tuple[str, ...],
    output: str | None,
    output_format: str | None,
    skip: tuple[str, ...],
    remove: tuple[str, ...],
    reading: Reading,
) -> None:
    """Give the many ways to type a word one spelling.

    A table gets one more column, `normalized`, and plain lines become plain lines. FILE may be -
    for standard input. The models normalise for themselves, so this is for other tools.
    """
    options.check_file_or_texts(file, texts)
    from arabsent.jobs.normalizing import normalize_file

    switches = {step.replace("-", "_"): False for step in skip}
    switches |= {f"remove_{tokens}": True for tokens in remove}
    source = options.file_or_table(file, texts)
    rows = normalize_file(source, output, reading, format=output_format, **switches)
    if file:
        click.echo(f"Normalised {rows:,} rows.", err=True)
