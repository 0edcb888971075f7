"""`arabsent topics`."""

import click

from arabsent.cli import options
from arabsent.tables.reading_options import Reading


@click.command()
@options.input_file
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    help="Also write every row with its topic and theme; the extension sets the format.",
)
@options.no_guard
@options.topic_count
@click.option(
    "--clusterer",
    type=click.Choice(["kmeans", "hdbscan", "ward"]),
    default="kmeans",
    show_default=True,
    help="How to group the texts. hdbscan finds its own number of topics.",
)
@options.seed
@options.reading("text")
def command(
    file: str, output: str | None, n_topics: int | None, clusterer: str, seed: int, reading: Reading
) -> None:
    """List the topics of a file's texts, by theme, with keywords and phrases."""
    from arabsent.jobs.topics import find_topics, format_topics
    from arabsent.topics import TopicModel

    model = TopicModel(n_topics or "auto", clusterer=clusterer, random_state=seed)
    click.echo(format_topics(find_topics(file, output, model, reading)), err=output == "-")
