"""The recipe from end to end: vectors, then the additive knowledge, then the ready models."""

import logging
from collections import Counter
from pathlib import Path

from arabsent import archive
from arabsent.archive.shipped import READY_FILE
from arabsent.features.vectors import read_vectors
from arabsent.model.reader import Reader
from pretrained.recipe.cards import write_credits
from pretrained.recipe.classes import TASKS
from pretrained.recipe.corpora import Corpora
from pretrained.recipe.examples import hardened, training_rows
from pretrained.recipe.finishing import likely_spellings
from pretrained.recipe.knowledge import learn_knowledge
from pretrained.recipe.reader.training import learn_reader
from pretrained.recipe.ready import ready_models
from pretrained.recipe.vectors import to_table, train_skip_gram

READER_STEPS = 7000
_COMMON_WORD = 25  # Texts. A rarer word could be a name, and is never listed by `top_words`.

logger = logging.getLogger(__name__)


def build_vectors(corpora: Corpora, output: Path, seed: int, passes: int = 8) -> None:
    """Write `vectors.tables`."""
    logger.info("vectors")
    trained = train_skip_gram(corpora.unlabelled().text.tolist(), seed, passes)
    archive.write(output / "vectors.tables", to_table(trained, seed))


def build_models(corpora: Corpora, output: Path, seed: int, steps: int = READER_STEPS) -> None:
    """Write the knowledge, the ready models and their credits, beside the vectors in `output`."""
    logger.info("rows")
    vectors, rows = read_vectors(output), training_rows(corpora, seed)
    logger.info("knowledge")
    knowledge, pooled = learn_knowledge(rows, vectors, likely_spellings(corpora, seed))
    knowledge.write(output / "knowledge.tables")
    write_credits(output / "knowledge.md", corpora.unlabelled(), corpora)

    logger.info("reader")
    reader = Reader(learn_reader(hardened(rows, seed), vectors, pooled, steps, seed))
    texts = rows.drop_duplicates("key").text
    counts = Counter(word for text in texts for word in set(text.split()))
    common = sorted(word for word, count in counts.items() if count >= _COMMON_WORD)
    archive.write(output / READY_FILE, ready_models(reader, common))
    for task in TASKS:
        write_credits(output / f"{task}.md", rows[rows[f"{task} weight"] > 0], corpora)
