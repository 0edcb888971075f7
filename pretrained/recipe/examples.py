"""All the training rows: the corpora's, our own, and altered copies of both."""

import numpy as np
import pandas as pd

from arabsent.text.arabizi import DIALECTS, romanise
from arabsent.text.duplicates import duplicate_keys
from pretrained.recipe import written
from pretrained.recipe.classes import TASKS
from pretrained.recipe.corpora import Corpora, training_form
from pretrained.recipe.public import public_rows

WEIGHTS = [f"{task} weight" for task in TASKS]

_ROMANISED_SHARE = 0.12
_ROMANISED_WEIGHT = 0.5
_LONGEST_ROMANISED = 30  # Tokens. Nobody writes a book review in Arabizi.
# For a text whose dialect is not known. The corpora already hold real Maghrebi Arabizi.
_HABITS = {"levantine": 0.5, "egyptian": 0.35, "gulf": 0.15}
_PADDED_SHARE = 0.06
_PADDED_WEIGHT = 0.5
_DISGUISED_SHARE = 0.015
_LOOK_ALIKES = {"ح": "7", "ع": "3", "خ": "5", "ق": "9", "a": "@", "o": "0", "i": "1", "s": "$"}


def training_rows(corpora: Corpora, seed: int) -> pd.DataFrame:
    """The rows that both kinds of model learn from, with the columns of `public_rows`."""
    rng = np.random.default_rng(seed)
    rows = pd.concat([public_rows(corpora), written.written_rows(rng)], ignore_index=True)
    rows = rows[rows[WEIGHTS].any(axis=1)]
    rows = pd.concat([rows, _romanised(rows, rng)], ignore_index=True)
    is_barred = pd.Series(duplicate_keys(rows.text)).isin(corpora.barred_keys | written.test_keys())
    return rows[~is_barred & (rows.text != "")].reset_index(drop=True)


def hardened(rows: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The rows, and copies in which the deciding words are padded or disguised."""
    rng = np.random.default_rng(seed)
    sentences = rows[rows.source != written.WORDS]
    harmless = sentences[(sentences.hate == "normal") & sentences["hate is ours"]]
    plain = harmless[(harmless.sentiment == "neutral") & ~harmless.text.str.contains("[?؟]")]
    # Whatever surrounds an insult, it stays one. Praise or blame stands out from plain talk.
    polite = pd.concat([harmless, harmless[harmless.sentiment == "positive"]])
    copies = [
        _padded(sentences, "hate", polite.text, rng),
        _padded(sentences, "sentiment", plain.text, rng),
        _disguised(sentences, rng),
    ]
    return pd.concat([rows, *copies], ignore_index=True)


def _drawn(
    rows: pd.DataFrame, weight: pd.Series, size: float, rng: np.random.Generator
) -> pd.DataFrame:
    """About `size` distinct rows, the weightier the likelier."""
    rows, weight = rows[weight > 0], weight[weight > 0]
    return rows.iloc[np.argsort(rng.random(len(rows)) / weight.to_numpy())[: int(size)]].copy()


def _romanised(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Arabic rows again in Latin letters. Each keeps its key, so is held out with its original."""
    region = rows.dialect.fillna(rows.region)
    fits = rows.text.str.contains("[ء-ي]") & (rows.text.str.count(" ") < _LONGEST_ROMANISED)
    fits &= ~region.isin(["maghrebi", "foreign"])
    weight = rows[WEIGHTS].max(axis=1) * fits * np.where(region == "msa", 0.2, 1)
    copies = _drawn(rows, weight, _ROMANISED_SHARE * len(rows), rng)
    drawn = rng.choice(list(_HABITS), len(copies), p=list(_HABITS.values()))
    habits = region[copies.index].where(lambda names: names.isin(DIALECTS), drawn)
    for habit, texts in copies.text.groupby(habits):
        latin = romanise(texts.tolist(), habit, int(rng.integers(2**31)))
        copies.loc[texts.index, "text"] = training_form(latin)
    copies[WEIGHTS] *= _ROMANISED_WEIGHT
    return copies.assign(seen_as=None)


def _padded(
    rows: pd.DataFrame, task: str, padding: pd.Series, rng: np.random.Generator
) -> pd.DataFrame:
    weight = rows[f"{task} weight"]
    copies = _drawn(rows, weight**2, _PADDED_SHARE * len(rows) * (len(padding) > 0), rng)
    fillers = padding.to_numpy()

    def pad(text: str) -> str:
        parts = list(fillers[rng.integers(len(fillers), size=rng.choice([1, 1, 1, 2, 3]))])
        parts.insert(rng.integers(len(parts) + 1), text)
        return " ".join(parts)

    copies["text"] = copies.text.map(pad)
    return _teaching_only(task, copies)


def _disguised(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """The normaliser undoes most disguises. These teach what it leaves of the others."""
    kinds = written.word_kinds()
    hidden = set(kinds.index[kinds[["insult", "obscene", "slur", "double"]].any(axis=1)])
    weight = rows["hate weight"] * rows.hate.isin(["offensive", "offensive|threat", "hate"])
    copies = _drawn(rows, weight, _DISGUISED_SHARE * len(rows), rng)

    def disguise(word: str) -> str:
        if word not in hidden or len(word) < 3:
            return word
        at = int(rng.integers(1, len(word) - 1))
        middle = rng.choice(["*", _LOOK_ALIKES.get(word[at], ""), *(c + word[at] for c in " ._")])
        return word[:at] + middle + word[at + 1 :]

    copies["text"] = training_form(" ".join(map(disguise, text.split())) for text in copies.text)
    return _teaching_only("hate", copies)


def _teaching_only(task: str, rows: pd.DataFrame) -> pd.DataFrame:
    rows[WEIGHTS] *= [_PADDED_WEIGHT * (name == task) for name in TASKS]
    return rows
