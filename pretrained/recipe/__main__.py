"""Rebuild the shipped tables and models: `python -m pretrained.recipe CORPORA`."""

import logging
from pathlib import Path

import click

from arabsent import archive
from arabsent.text.arabizi.tables import TABLES_FILE
from pretrained.recipe.arabizi.building import learn_arabizi
from pretrained.recipe.arabizi.sources import Sources
from pretrained.recipe.building import build_models, build_vectors
from pretrained.recipe.corpora import Corpora

STAGES = ("arabizi", "vectors", "models")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=Path, default=archive.data_folder("pretrained"))
@click.option("--only", type=click.Choice(STAGES), multiple=True, help="Run just these stages.")
@click.option("--leave-out", multiple=True, help="A corpus that nothing may learn from.")
@click.option("--seed", default=0)
def main(
    folder: Path, output: Path, only: tuple[str, ...], leave_out: tuple[str, ...], seed: int
) -> None:
    """FOLDER holds a subfolder for each corpus, with data.tsv.gz and meta.json."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("pretrained").setLevel(logging.INFO)
    output.mkdir(parents=True, exist_ok=True)
    corpora, stages = Corpora(folder, leave_out), only or STAGES
    if "arabizi" in stages:
        archive.write(output / TABLES_FILE, learn_arabizi(Sources(corpora), seed))
    if "vectors" in stages:
        build_vectors(corpora, output, seed)
    if "models" in stages:
        build_models(corpora, output, seed)


if __name__ == "__main__":
    main()
