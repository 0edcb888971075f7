"""The options that `evaluate`, `benchmark` and `datasets` share."""

import click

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
    help="Also write the figures to a .csv, .xlsx, .json, .md or .html file. Repeatable.",
)
