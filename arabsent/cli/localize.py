"""`arabsent localize`."""

from typing import Any

import click

from arabsent.cli import options
from arabsent.cli.transformer_options import NeedsTransformers, translation
from arabsent.neural import DEFAULT_TRANSLATOR
from arabsent.tables.reading_options import Reading


@click.command(cls=NeedsTransformers)
@options.input_file
@translation
@click.option(
    "-m",
    "--model",
    default=DEFAULT_TRANSLATOR,
    metavar="TRANSLATOR",
    help="A folder from `arabsent translator train`, or an NLLB model.  "
    "[default: a stock mBART-50, which writes only msa]",
)
@options.output_table
@click.option("--drop-flagged", is_flag=True, help="Leave out the rows whose translation failed.")
@options.reading("text")
def command(
    file: str, output: str | None, drop_flagged: bool, reading: Reading, **settings: Any
) -> None:
    """Translate a labelled file into a dialect, to train on.

    Every row and column is kept. The text column holds the translation, `original` the text as it
    was, and `translation_flag` marks an empty, copied or looping translation. Repeat an interrupted
    command to resume it. Needs the extra `transformers`.
    """
    from arabsent.jobs.localizing import localize
    from arabsent.neural.translator import Translator

    translator = Translator(**settings, verbose=True)
    localize(file, output, translator, reading, drop_flagged=drop_flagged)
