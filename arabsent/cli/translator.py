"""`arabsent translator train` and `arabsent translator score`."""

from typing import Any

import click

from arabsent.cli import options
from arabsent.cli.transformer_options import GroupNeedsTransformers, translation
from arabsent.neural import DEFAULT_TRANSLATOR

_model = click.option(
    "-m",
    "--model",
    default=DEFAULT_TRANSLATOR,
    show_default=True,
    metavar="TRANSLATOR",
    help="An mBART-25, mBART-50 or NLLB model: a folder, or a name on the Hugging Face hub.",
)
_source_column, _target_column = (
    click.option(
        f"--{side}-column",
        metavar="NAME",
        help=f"The column in the {flag} language.  [default: found from the file]",
    )
    for side, flag in (("source", "--from"), ("target", "--to"))
)


def _count(flag: str, default: int, help: str) -> Any:
    kind = click.IntRange(min=1)
    return click.option(flag, type=kind, default=default, show_default=True, help=help)


@click.group(cls=GroupNeedsTransformers)
def command() -> None:
    """Fine-tune and score a translator for `localize`.

    Needs the extra `transformers`.
    """


@command.command()
@options.input_file
@translation
@_model
@click.option(
    "-o", "--output", required=True, metavar="FOLDER", help="Where to write the fine-tuned model."
)
@_count("--epochs", 5, "The most passes over the pairs.")
@click.option(
    "--learning-rate",
    type=click.FloatRange(0, 1, min_open=True),
    default=5e-5,
    show_default=True,
    help="The peak learning rate.",
)
@_count("--batch-size", 16, "Pairs in a training step.")
@_count("--validate-every", 100, "Steps between validations; a shorter epoch is one interval.")
@_count("--patience", 3, "Stop after this many validations without a lower loss.")
@options.seed
@_source_column
@_target_column
@options.reading()
def train(file: str, output: str, **choices: Any) -> None:
    """Fine-tune on a table of parallel texts.

    A tenth of the pairs is held out, to stop early and to score the result. Repeat an interrupted
    command to resume it.
    """
    from arabsent.jobs.translating import train_translator

    click.echo(train_translator(file, output, _translator(choices), **choices).scores)


@command.command()
@options.input_file
@translation
@_model
@_source_column
@_target_column
@options.reading()
def score(file: str, **choices: Any) -> None:
    """Score a translator on a table of parallel texts.

    Prints BLEU, ROUGE-L, their harmonic mean and chrF, from 0 to 100. Use pairs that it was not
    trained on.
    """
    from arabsent.jobs.translating import score_translator

    click.echo(score_translator(file, _translator(choices), **choices))


def _translator(choices: dict[str, Any]) -> Any:
    """Build the translator, taking its settings out of `choices`."""
    from arabsent.neural.translator import Translator

    names = ("model", "source", "target", "beams", "device")
    return Translator(**{name: choices.pop(name) for name in names}, verbose=True)
