"""The arguments and options that commands share, so that their names and help agree."""

import functools
import os
from collections.abc import Callable
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import click

from arabsent.cli.starting import start_numba_and_arrow
from arabsent.tables.reading_options import FORMATS, INPUT_FORMATS, QUOTES, Reading

if TYPE_CHECKING:
    from arabsent.tables import Table

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def typed(value: str) -> str:
    """An argument as it was typed. Under an ASCII locale, Python hands Arabic over as bytes."""
    return value.encode(errors="surrogateescape").decode(errors="replace")


def together(*decorators: Decorator) -> Decorator:
    """Several options as one decorator. `--help` lists them in this order."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _write_without_guard(context: click.Context, _: click.Parameter, given: bool) -> None:
    if given:
        from arabsent.tables import no_guard

        context.with_resource(no_guard())


def _limit_threads(context: click.Context, _: click.Parameter, n_jobs: int | None) -> int | None:
    if n_jobs:
        from arabsent.compiled import thread_limit

        context.with_resource(thread_limit(n_jobs))
    return n_jobs


_FILE = click.Path(exists=True, allow_dash=True)

input_file = click.argument("file", type=_FILE)
texts = click.option(
    "--text",
    "texts",
    type=typed,
    multiple=True,
    metavar="TEXT",
    help="A text to use instead of a file. Repeatable.",
)
output_format = click.option(
    "--output-format",
    type=click.Choice(FORMATS, case_sensitive=False),
    metavar="FORMAT",
    help="The output's format, where no extension gives it.  [default: the input's]",
)
no_guard = click.option(
    "--no-guard",
    is_flag=True,
    expose_value=False,
    callback=_write_without_guard,
    help="Write CSV for programs: no apostrophe before a cell that starts with = + - or @, and no "
    "byte order mark. A spreadsheet may run such a cell.",
)
output_table = together(
    click.option(
        "-o",
        "--output",
        type=click.Path(),
        help="The file to write; its extension sets the format.  [default: standard output]",
    ),
    no_guard,
)
file_or_texts_to_table = together(
    click.argument("file", type=_FILE, required=False), texts, output_table, output_format
)
models = click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    default=["sentiment"],
    show_default=True,
    metavar="MODEL",
    help="sentiment, hate, dialect, or the path of a saved model. Repeatable.",
)
word_lists = together(
    click.option(
        "--lexicon",
        "extra",
        type=click.Path(exists=True, dir_okay=False),
        multiple=True,
        help="A word list of your own to add to the shipped ones. Repeatable.",
    ),
    click.option(
        "--replace-lexicon",
        "replace",
        type=click.Path(exists=True, dir_okay=False),
        multiple=True,
        help="A word list of your own to use instead of the shipped one of its kind.",
    ),
)
topic_count = click.option(
    "--topics",
    "n_topics",
    type=click.IntRange(1, 200),
    metavar="NUMBER",
    help="How many topics to find.  [default: chosen from the texts]",
)
language = click.option(
    "--language",
    type=click.Choice(["en", "ar"]),
    default="en",
    show_default=True,
    help="The language of the page's headings and notes.",
)
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    help="The seed of every random choice.",
)
jobs = click.option(
    "--jobs",
    "n_jobs",
    type=click.IntRange(min=1),
    callback=_limit_threads,
    help="How many cores to use.  [default: all]",
)
scheduler = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on the Dask cluster whose scheduler is at this address (extra `dask`).",
)
data_dir = click.option(
    "--data-dir",
    type=click.Path(exists=True, file_okay=False),
    help="Take the catalogue's files from this folder, and download nothing.",
)
results_output = click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    type=click.Path(),
    help="Also write the figures to a .csv, .xlsx, .json, .md, .tex or .html file. Repeatable.",
)

_SEVERAL_LABELS = click.option(
    "--several-labels/--one-label",
    default=None,
    help="Whether a cell such as price,delivery lists several labels or names one.  "
    "[default: found from the file]",
)
_FILE_OPTIONS = (
    click.option(
        "--sheet", type=typed, metavar="NAME", help="The workbook's sheet, by name or number."
    ),
    click.option(
        "--records",
        type=typed,
        metavar="PATH",
        help="The list that holds a JSON file's records, such as chats.list.messages.",
    ),
    click.option(
        "--format",
        type=click.Choice(INPUT_FORMATS, case_sensitive=False),
        metavar="FORMAT",
        help=f"The input's format: {', '.join(INPUT_FORMATS)}. txt is one text a line.",
    ),
    click.option("--encoding", metavar="NAME", help="The input's encoding, such as cp1256."),
    click.option(
        "--delimiter",
        metavar="CHARACTER",
        type=typed,
        help="The character between cells, or `tab`, or `none` for a single column.",
    ),
    click.option(
        "--header-row",
        type=click.IntRange(min=0),
        metavar="NUMBER",
        help="The row that names the columns, from 1; 0 if there is none.",
    ),
    click.option(
        "--quotes",
        type=click.Choice(QUOTES),
        help="Whether double quotes enclose cells (csv) or are ordinary characters (plain).",
    ),
)


def check_file_or_texts(file: Any, texts: tuple[str, ...]) -> None:
    """Ask for exactly one of a file and `--text`."""
    if bool(file) == bool(texts):
        raise click.UsageError("Give either a file (- for standard input) or --text.")


def check_distinct(*outputs: str | None) -> None:
    """Refuse to write two things to one file."""
    paths = [os.path.realpath(output) for output in outputs if output]
    if len(set(paths)) < len(paths):
        raise click.UsageError("Two outputs have the same name. Give each its own.")


def file_or_table(file: str | None, texts: tuple[str, ...]) -> "str | Table":
    """The file, or else the values of `--text` as a table."""
    start_numba_and_arrow()
    from arabsent.tables import Table

    return file or Table({"text": list(texts)})


def reading(*roles: str, several_labels: bool = False) -> Decorator:
    """Add the options for reading a table, and pass them to the command as one `reading`.

    Each of `roles` ("text", "label", "date") adds an option that names that column.
    """
    column_options = [
        click.option(
            f"--{role}-column",
            type=typed,
            metavar="NAME",
            help=f"The column of {role}s, by name or number.  [default: found from the file]",
        )
        for role in roles
    ]
    if several_labels:
        column_options.append(_SEVERAL_LABELS)
    names = [
        field.name
        for field in fields(Reading)
        if not field.name.endswith("_column") or field.name.removesuffix("_column") in roles
        if field.name != "several_labels" or several_labels
    ]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_reading(*args: Any, **given: Any) -> Any:
            chosen = Reading(**{name: given.pop(name) for name in names})
            return command(*args, reading=chosen, **given)

        return together(*column_options, *_FILE_OPTIONS)(with_reading)

    return decorate
