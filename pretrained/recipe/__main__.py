"""Rebuild the shipped vectors, knowledge and models: `python -m pretrained.recipe CORPORA`."""

import zlib
from pathlib import Path

import click

import arabsent
from arabsent import archive
from arabsent.features.vectors import read_vectors
from pretrained.recipe import assembling
from pretrained.recipe.cards import write_credits
from pretrained.recipe.corpora import Corpora
from pretrained.recipe.finishing import finished, likely_spellings
from pretrained.recipe.pooling import Pool
from pretrained.recipe.tasks import TASKS, task_rows
from pretrained.recipe.vectors import to_table, train_skip_gram

_FOLDS = 4


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", type=Path, default=archive.data_folder("pretrained"))
@click.option("--keep-vectors", is_flag=True, help="Use the vectors already in the output folder.")
@click.option("--seed", default=0)
def main(folder: Path, output: Path, keep_vectors: bool, seed: int) -> None:
    """FOLDER holds a subfolder for each corpus, with data.tsv.gz and meta.json."""
    output.mkdir(parents=True, exist_ok=True)
    corpora = Corpora(folder)
    if not keep_vectors:
        click.echo("vectors", err=True)
        trained = train_skip_gram(corpora.unlabelled().text.tolist(), seed)
        archive.write(output / "vectors.tables", to_table(trained, seed))
    vectors = read_vectors(output)

    keys = set().union(*corpora.keys.values())
    fold_of = {key: 1 + zlib.crc32(key.encode()) % _FOLDS for key in keys}
    # Fold 0 leaves nothing out. The others give each row its held-out scores.
    left_out = [{key for key in keys if fold_of[key] == fold} for fold in range(1 + _FOLDS)]
    spellings = likely_spellings(corpora, seed)
    pools, models = {}, {}
    for task in TASKS:
        click.echo(task, err=True)
        folds = left_out if task in archive.SHIPPED_MODELS else left_out[:1]
        pools[task] = Pool(task, task_rows(task, corpora, seed), vectors, folds)
        models[task] = finished(task, pools[task].model(0), spellings)

    knowledge = assembling.knowledge(models, vectors)
    assembling.mark_seen(knowledge, pools, fold_of)
    knowledge.write(output / "knowledge.tables")
    for task in archive.SHIPPED_MODELS:
        arabsent.save(assembling.classifier(task, models), output / f"{task}.arabsent")
        write_credits(output / f"{task}.md", pools[task].rows, corpora)
    write_credits(output / "knowledge.md", corpora.unlabelled(), corpora)


if __name__ == "__main__":
    main()
