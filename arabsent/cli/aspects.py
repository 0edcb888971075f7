"""`arabsent aspects`."""

import click

from arabsent.cli import options
from arabsent.cli.label_options import map_option
from arabsent.tables.reading_options import Reading


@click.command()
@options.file_or_texts_to_table
@click.option(
    "-m",
    "--model",
    metavar="MODEL",
    help="Your own sentiment model, to read each clause in place of the ready one.",
)
@map_option("What your model's classes mean")
@click.option("--rules-only", is_flag=True, help="Use the word lists and rules with no model.")
@options.word_lists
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
    model: str | None,
    mapping: dict[str, str],
    rules_only: bool,
    extra: tuple[str, ...],
    replace: tuple[str, ...],
    dialects: tuple[str, ...],
    reading: Reading,
) -> None:
    """Say what people liked and disliked, by grammar rules and a model together.

    Each row gets a polarity, and one for each aspect that it mentions (delivery, price,
    product...), beside the words that decided it. Cells stay empty where nothing matched. FILE
    may be - for standard input.
    """
    options.check_file_or_texts(file, texts)
    if model and rules_only:
        raise click.UsageError("Give --model or --rules-only, not both.")
    source = options.file_or_table(file, texts)
    from arabsent.jobs.aspects import describe, write_aspects
    from arabsent.lexicon import Lexicon
    from arabsent.tables import check_output

    check_output(output, *extra, *replace, *filter(None, [model]))
    model = None if rules_only else model or "sentiment"
    lexicon = Lexicon(extra, replace, [name.lower() for name in dialects] or None)
    if texts and not (output or output_format):
        click.echo(describe(texts, lexicon, model, mapping))
        return
    counts = write_aspects(
        source, output, reading, lexicon, model=model, mapping=mapping, format=output_format
    )
    click.echo(counts, err=True)
