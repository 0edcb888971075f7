"""`arabsent distill`."""

import click

from arabsent.cli import options
from arabsent.cli.transformer_options import NeedsTransformers
from arabsent.tables.reading_options import Reading


@click.command(cls=NeedsTransformers)
@options.input_file
@click.option(
    "-m",
    "--model",
    "teacher",
    required=True,
    metavar="TEACHER",
    help="A saved model's file, the folder of a fine-tuned transformer, or hf: and its hub name.",
)
@click.option(
    "-o", "--output", required=True, type=click.Path(), help="The fast model's file, to write."
)
@options.seed
@options.reading("text")
def command(file: str, teacher: str, output: str, seed: int, reading: Reading) -> None:
    """Turn a transformer into a fast model, on unlabelled texts.

    The teacher scores the texts, and the default classifier learns from its probabilities. The
    result runs without torch. Needs the extra `transformers`.
    """
    from arabsent.jobs.distilling import distill_file

    click.echo(distill_file(file, teacher, output, reading, seed=seed))
