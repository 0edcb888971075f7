"""`arabsent report`."""

from typing import Any

import click

from arabsent.cli import options
from arabsent.cli.label_options import map_option
from arabsent.tables.reading_options import Reading


def _parse_models(_context: Any, _option: Any, given: tuple[str, ...]) -> dict[str, str]:
    models: dict[str, str] = {}
    for choice in given:
        seat, _, path = choice.partition("=")
        if not path:
            raise click.BadParameter(f"say what it stands in for, as in -m sentiment={choice}")
        if models.setdefault(seat.lower(), path) != path:
            raise click.BadParameter(f"two models are given for {seat}")
    return models


@click.command()
@options.input_file
@click.option(
    "-o",
    "--output",
    "outputs",
    type=click.Path(),
    multiple=True,
    required=True,
    help="A .html file for the page, or a .json file for its tables. Repeatable.",
)
@click.option(
    "--by",
    type=options.typed,
    multiple=True,
    metavar="COLUMN",
    help="Break the figures down by a column. Repeatable.",
)
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="ROLE[:DIALECT]=FILE",
    callback=_parse_models,
    help="Your own model in place of a ready one, as in sentiment=mine.arabsent, or for one "
    "dialect's posts, as in hate:levantine=mine.arabsent. Repeatable.",
)
@map_option("What your model's classes mean")
@options.word_lists
@options.topic_count
@options.language
@click.option("--title", type=options.typed, metavar="TEXT", help="The page's heading.")
@click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False),
    help="How to read dates such as 01/02/2024, if no date in the file settles it.",
)
@options.seed
@options.reading("text", "date")
def command(
    file: str,
    outputs: tuple[str, ...],
    extra: tuple[str, ...],
    replace: tuple[str, ...],
    n_topics: int | None,
    language: str,
    title: str | None,
    seed: int,
    reading: Reading,
    **choices: Any,
) -> None:
    """Write a page on what people complain of, what they praise, and where the hate is.

    The page is one file that opens offline. It opens with the largest complaints, and goes on to
    sentiment and hate over time and by topic, dialect and any column, with aspects and examples.
    """
    from arabsent.jobs.reporting import build_report
    from arabsent.lexicon import Lexicon
    from arabsent.tables import check_output
    from arabsent.topics import TopicModel
    from arabsent.web.report import check_report_name, write_report

    for output in outputs:
        check_report_name(output)
        check_output(output, file, *extra, *replace, *choices["models"].values())
    topic_model = TopicModel(n_topics or "auto", random_state=seed)
    lexicon = Lexicon(extra, replace) if extra or replace else None
    report = build_report(file, reading, topic_model=topic_model, lexicon=lexicon, **choices)
    for output in outputs:
        write_report(report, output, language=language, title=title)
    posts, topics = report.tables["overall"][0]["posts"], len(report.tables["topics"])
    click.echo(f"Wrote {' and '.join(outputs)}. Posts: {posts:,}. Topics: {topics}.", err=True)
