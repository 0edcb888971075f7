"""The knowledge that the default classifier starts from: the pooled models in one table."""

import zlib
from collections.abc import Mapping

import numpy as np
import pandas as pd

from arabsent.features.key_index import KeyIndex
from arabsent.features.term_table import TermTable, add_tables
from arabsent.features.vectors import SubwordVectors
from arabsent.model.knowledge import CORRECTION_STEP, Knowledge
from arabsent.text.duplicates import checksums
from arabsent.text.normalizing import tokens_of
from pretrained.recipe.finishing import finished
from pretrained.recipe.pooling import CLASSES, Pool, PooledModel
from pretrained.recipe.spellings import Spellings

Models = Mapping[str, PooledModel]

# The size at which each task's scores are offered as features. Dialect seldom bears on a label.
FEATURE_SCALE = {"sentiment": 1.0, "hate": 1.0, "dialect": 0.25}
_FOLDS = 4
# In log-odds. Other languages are far commoner among the training rows than among users' texts.
_BENEFIT_OF_DOUBT = 3.0


def learn_knowledge(
    rows: pd.DataFrame, vectors: SubwordVectors, spellings: Spellings
) -> tuple[Knowledge, Models]:
    """Pool each task's rows, and note the scores that each row gets when it is held out."""
    fold_of = {key: 1 + zlib.crc32(key.encode()) % _FOLDS for key in set(rows.key)}
    # Fold 0 leaves nothing out. The others give each row its held-out scores.
    left_out = [{key for key, own in fold_of.items() if own == n} for n in range(1 + _FOLDS)]
    pools = {
        task: Pool(task, rows, vectors, left_out if task in FEATURE_SCALE else left_out[:1])
        for task in CLASSES
    }
    models = {task: finished(task, pool.model(0), spellings) for task, pool in pools.items()}
    knowledge = _unmarked(models, vectors)
    _mark_seen(knowledge, pools, fold_of)
    return knowledge, models


def _unmarked(models: Models, vectors: SubwordVectors) -> Knowledge:
    """Every task's scores in one table, with no row marked as seen."""
    foreign = _foreign_odds(models["foreign"])
    parts = [_times(models[task], _contrasts(task)) for task in FEATURE_SCALE]
    table, words = _side_by_side([*parts, foreign])
    foreign_bias = float(foreign.bias[0]) - _BENEFIT_OF_DOUBT, float(foreign.length_weight[0])
    corrections = np.empty((0, table.values.shape[1]), dtype=np.int8)
    return Knowledge(vectors, table, words, foreign_bias, KeyIndex(), corrections)


def _mark_seen(knowledge: Knowledge, pools: Mapping[str, Pool], fold_of: Mapping[str, int]) -> None:
    """Note each training row, and how its scores differ in the fold that left it out."""
    seen = {task: pools[task].rows.dropna(subset="seen_as") for task in FEATURE_SCALE}
    marks = {task: knowledge.seen.add(checksums(rows.seen_as)) for task, rows in seen.items()}
    corrections = np.zeros((len(knowledge.seen), knowledge.scores.values.shape[1]))
    column = 0
    for task, rows in seen.items():
        scores, contrasts = pools[task].scores, _contrasts(task)
        change = scores[:, rows.key.map(fold_of), rows.index] - scores[:, 0, rows.index]
        corrections[marks[task], column : column + contrasts.shape[1]] = change.T @ contrasts
        column += contrasts.shape[1]
    knowledge.corrections = np.rint(corrections / CORRECTION_STEP).clip(-127, 127).astype(np.int8)


def _contrasts(task: str) -> np.ndarray:
    """Scores add up to zero over the classes, so one column fewer holds them."""
    centring = np.eye(len(CLASSES[task])) - 1 / len(CLASSES[task])
    return np.linalg.qr(centring)[0][:, :-1] * FEATURE_SCALE[task]


def _foreign_odds(model: PooledModel) -> PooledModel:
    return _times(model, np.array([[1.0], [-1.0]]))


def _times(model: PooledModel, matrix: np.ndarray) -> PooledModel:
    bias, length_weight = model.bias @ matrix, model.length_weight @ matrix
    return PooledModel(model.table.times(matrix), bias, length_weight, model.words, model.frequency)


def _side_by_side(models: list[PooledModel]) -> tuple[TermTable, list[str]]:
    widths = [len(model.bias) for model in models]
    places = np.split(np.eye(sum(widths)), np.cumsum(widths)[:-1])
    tables = [model.table.times(place) for model, place in zip(models, places, strict=True)]
    words = sorted({word for model in models for word in model.words})
    return add_tables(tables, tokens_of(words)), words
