"""`arabsent predict`."""

import glob
import os
from pathlib import Path
from typing import Any

import click

from arabsent.cli import options
from arabsent.cli.starting import start_numba, start_reading
from arabsent.tables.reading_options import STANDARD_STREAM, Reading


@click.command()
@click.argument("files", nargs=-1, type=click.Path())
@options.texts
@options.models
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    help="The file to write, in the format of its extension; for several inputs, a folder.  "
    "[default: standard output]",
)
@options.output_format
@options.no_guard
@click.option("--explain", is_flag=True, help="Add the words that pushed each label, and how far.")
@click.option("--probabilities", is_flag=True, help="Add the probability of every class.")
@options.scheduler
@options.reading("text")
def command(
    files: tuple[str, ...],
    texts: tuple[str, ...],
    models: tuple[str, ...],
    output: str | None,
    output_format: str | None,
    explain: bool,
    probabilities: bool,
    scheduler: str | None,
    reading: Reading,
) -> None:
    """Label texts with sentiment, hate, dialect or your own model.

    Every row and column is kept, and each model adds its label and its confidence. A row with no
    text to judge, or in a language that a ready model does not read, gets empty cells. FILES may
    be one file, - for standard input (each line is answered as it arrives), or several files,
    folders or patterns.

    \b
      arabsent predict comments.xlsx -m sentiment -m hate -o scored.xlsx
      arabsent predict --text "ktir 7elo el akel" --explain
      arabsent predict "posts/*.jsonl.gz" -o scored/
    """
    options.check_file_or_texts(files, texts)
    summary: Any
    if scheduler or (files and _needs_folder(files, output)):
        if output in (None, STANDARD_STREAM) or not files or STANDARD_STREAM in files:
            raise click.UsageError(
                "Several inputs, or --scheduler, need files to read and -o FOLDER to write."
            )
        from arabsent.jobs.scoring_shards import score_files

        summary = score_files(
            files,
            str(output),
            models,
            reading,
            explain=explain,
            probabilities=probabilities,
            format=output_format,
            scheduler=scheduler,
        )
    elif files or output or output_format:
        start_reading(models)
        from arabsent.jobs.scoring import score_file

        source = options.file_or_table(files[0] if files else None, texts)
        summary = score_file(
            source,
            output,
            models,
            reading,
            explain=explain,
            probabilities=probabilities,
            format=output_format,
        )
    else:
        _show(texts, models, explain, probabilities)
        return
    click.echo(summary, err=True)


def _needs_folder(files: tuple[str, ...], output: str | None) -> bool:
    first = Path(files[0])
    is_pattern = not first.exists() and glob.escape(files[0]) != files[0]
    names_folder = output and (output.endswith(("/", os.sep)) or Path(output).is_dir())
    return bool(len(files) > 1 or first.is_dir() or is_pattern or names_folder)


def _show(
    texts: tuple[str, ...], models: tuple[str, ...], explain: bool, probabilities: bool
) -> None:
    """Print a line of answers for each text. This needs none of the table libraries."""
    start_reading(models)
    start_numba()
    from arabsent.jobs.scoring import Labeller, load_models

    labeller = Labeller(load_models(models), explain, probabilities)
    columns = labeller(list(texts))
    if probabilities:  # The figures mean nothing without their names.
        click.echo("\t".join(columns))
    for cells in zip(*columns.values(), strict=True):
        click.echo("\t".join("" if cell is None or cell != cell else str(cell) for cell in cells))
    for sentence in labeller.summary.left_empty():
        click.echo(sentence, err=True)
