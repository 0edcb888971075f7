"""Rebuild the supervised knowledge without each suite corpus, for the other scripts to measure.

    python -m benchmarks.leave_out CORPORA WORK

WORK gets a folder for each corpus, with knowledge and models that saw none of its rows, nor any
copy of one in another corpus. The word vectors are the shipped ones: they saw no label and no
test row, but they did see the training rows' texts.
"""

import shutil
import sys
from pathlib import Path

import arabsent
from arabsent.archive import data_folder
from arabsent.features.vectors import shipped_vectors
from benchmarks.corpora import SUITE
from pretrained.recipe import assembling
from pretrained.recipe.corpora import Corpora
from pretrained.recipe.finishing import finished, likely_spellings
from pretrained.recipe.pooling import Pool, PooledModel
from pretrained.recipe.tasks import task_rows

SENTIMENT, OFFENCE = SUITE[:8], SUITE[8:]
LEVANTINE = ("arsentd_lev", "oclar")
DIALECT = ("aoc", "dart", "naous_dialogues", "shami")


def main(folder: Path, work: Path) -> None:
    corpora = Corpora(folder)
    spellings = likely_spellings(corpora, seed=0)

    def each(task: str, groups: list[tuple[str, ...]]) -> dict[tuple[str, ...], PooledModel]:
        """A task's model for each group of corpora to leave out."""
        print(task, file=sys.stderr)
        left_out = [set().union(*(corpora.keys[name] for name in group)) for group in groups]
        pool = Pool(task, task_rows(task, corpora, seed=0), shipped_vectors(), left_out)
        return {group: finished(task, pool.model(n), spellings) for n, group in enumerate(groups)}

    # To save time, a task that a corpus has no labels for does without all such corpora at once.
    sentiment = each("sentiment", [*zip(SENTIMENT), OFFENCE, LEVANTINE])
    hate = each("hate", [*zip(OFFENCE), SENTIMENT])
    dialect = each("dialect", [*zip(DIALECT), SUITE])
    foreign = each("foreign", [SUITE])[SUITE]

    def save(task: str, group: tuple[str, ...], model: PooledModel) -> Path:
        (place := work / "+".join(group)).mkdir(parents=True, exist_ok=True)
        classifier = assembling.classifier(task, {task: model, "foreign": foreign})
        arabsent.save(classifier, place / f"{task}.arabsent")
        return place

    save("sentiment", LEVANTINE, sentiment[LEVANTINE])
    for group in zip(DIALECT):
        save("dialect", group, dialect[group])
    for group in zip(SUITE):
        models = {
            "sentiment": sentiment.get(group, sentiment[OFFENCE]),
            "hate": hate.get(group, hate[SENTIMENT]),
            "dialect": dialect[SUITE],
            "foreign": foreign,
        }
        task = "sentiment" if group in sentiment else "hate"
        place = save(task, group, models[task])
        assembling.knowledge(models, shipped_vectors()).write(place / "knowledge.tables")
        shutil.copy(data_folder("pretrained") / "vectors.tables", place)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
