"""`arabsent datasets`."""

import click

from arabsent.cli import options


@click.command()
@click.argument("names", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Fetch every dataset of the catalogue.")
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    help="Also write the one named dataset as a table of text, label and split.",
)
@options.no_guard
@options.data_dir
def command(
    names: tuple[str, ...], everything: bool, output: str | None, data_dir: str | None
) -> None:
    """List the public datasets, or fetch the ones that you name.

    Each comes from GitHub at a pinned commit, is checked against its checksum, and stays in your
    cache. `benchmark` and `evaluate` take these names in place of files.
    """
    from arabsent.corpus.catalogue import catalogue
    from arabsent.jobs.datasets import fetch_dataset, list_datasets

    chosen = tuple(catalogue()) if everything else names
    if output and len(chosen) != 1:
        raise click.UsageError("-o writes one dataset: name exactly one.")
    if not chosen:
        click.echo(list_datasets(data_dir))
    for position, name in enumerate(chosen):
        click.echo(
            ("\n" if position else "") + fetch_dataset(name, output, data_dir), err=output == "-"
        )
