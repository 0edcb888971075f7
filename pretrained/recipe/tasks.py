"""Each task's training rows, from the corpora, our own tables and their romanised copies."""

import numpy as np
import pandas as pd

from arabsent.text.duplicates import duplicate_key
from pretrained.recipe import written
from pretrained.recipe.corpora import Corpora, training_form
from pretrained.recipe.romanising import romanised
from pretrained.recipe.weak_labels import harmless_reviews, weak_dialects

TASKS = ("sentiment", "hate", "dialect", "foreign")
_ROMANISED = {"sentiment": 60_000, "hate": 35_000, "dialect": 30_000}
_TYPICAL_CORPUS = 6000
_LONG_TEXT = 40  # Tokens.
_DIALECT_WEIGHT = 15_000  # Of each dialect's rows together.


def task_rows(task: str, corpora: Corpora, seed: int) -> pd.DataFrame:
    """Text, key, seen_as, source, label and weight."""
    rng = np.random.default_rng(seed)
    if task == "foreign":
        rows = _languages(corpora, rng)
    else:
        own = written.rows(task, rng)
        public = corpora.labelled(task)
        if task == "hate":
            public = pd.concat([public, harmless_reviews(corpora.labelled("sentiment"))])
        if task == "dialect":
            texts = corpora.unlabelled()
            public = pd.concat([public, weak_dialects(texts[~texts.key.isin(public.key)])])
        rows = pd.concat([_weighted(public.reset_index(drop=True)), own.assign(weight=own.trust)])
        rows = pd.concat([rows, romanised(rows.reset_index(drop=True), _ROMANISED[task], rng)])
    if task == "dialect":
        rows["weight"] *= _DIALECT_WEIGHT / rows.groupby("label").weight.transform("sum")
    is_test_row = rows.text.map(duplicate_key).isin(corpora.test_keys | written.test_keys())
    return rows[~is_test_row & (rows.text != "")].reset_index(drop=True)


def _weighted(rows: pd.DataFrame) -> pd.DataFrame:
    """Weigh rows so that no large corpus, large class, long or repeated text drowns the others."""
    rarity = rows.groupby(["source", "label"]).text.transform("size") ** -0.5
    by_source = rarity.groupby(rows.source)
    size = by_source.transform("size").clip(lower=_TYPICAL_CORPUS / 2)
    copies = rows.groupby("key").text.transform("size")
    weight = rarity / by_source.transform("mean") * (_TYPICAL_CORPUS / size) ** 0.5
    brevity = (_LONG_TEXT / (rows.text.str.count(" ") + 1)).clip(upper=1)
    return rows.assign(weight=rows.trust * weight * brevity / copies)


def _languages(corpora: Corpora, rng: np.random.Generator) -> pd.DataFrame:
    """Arabic and Arabizi, with their everyday English and French, against other languages."""
    known = corpora.unlabelled()
    known = known.iloc[rng.permutation(len(known))[:60_000]]
    # Some of the Maghrebi corpora's posts are wholly in French.
    known["weight"] = np.where(known.text.str.contains("[ء-ي]|[a-z][23579]"), 1.0, 0.3)
    own = pd.concat([written.rows(task, rng) for task in ("sentiment", "dialect")])
    known = pd.concat([known, romanised(known, 20_000, rng), own.assign(weight=1.0)])

    others = [
        table[["text", "key"]][:4000].assign(source=name, weight=2.0)
        for name, table in corpora.tables.items()
        if not corpora.is_arabic(name)
    ]
    sentences = training_form(written.table("foreign").text)
    others.append(pd.DataFrame({"text": sentences, "key": sentences, "weight": 20.0}))
    foreign = pd.concat(others).fillna({"source": written.SENTENCES})
    return pd.concat([known.assign(label="known"), foreign.assign(label="foreign")])
