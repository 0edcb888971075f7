"""Filling our frames at random, so that a model learns a construction and not a sentence."""

import re

import numpy as np
import pandas as pd

_SLOT = re.compile(r"\{(\w+)\}")
_FILLS_A_GROUP_FRAME = 12
_FILLS_A_FRAME = 50
_CLAUSES = {"positive": "praise", "negative": "complaint", "neutral": "plain"}
_LONGEST_CLAUSE = 9  # Words.


def in_latin(text: str) -> bool:
    """Whether a text or a frame is written in Latin letters."""
    return bool(re.search("[A-Za-z]", _SLOT.sub("", text))) and not re.search("[ء-ي]", text)


def about_groups(
    frames: pd.DataFrame, groups: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """Text, hate and dialect. Every group gets every kind of frame, so none becomes suspect."""
    is_group = groups.group != "none"
    chance = groups.groupby(["form", "group"]).term.transform("size") ** -0.5 * (4 - 3 * is_group)
    rows = _filled(
        frames, groups.assign(slot=groups.form, chance=chance), _FILLS_A_GROUP_FRAME, rng
    )
    # The same hostile words are not hate when they are aimed at neighbours or at ministers.
    is_personal = (rows.label == "hate") & rows.term.isin(groups.term[~is_group])
    hate = rows.label.mask(is_personal, "rude|offensive|threat")
    return rows[["text", "dialect"]].assign(hate=hate)


def about_things(
    frames: pd.DataFrame, fillers: pd.DataFrame, sentences: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """Text and sentiment. The short `sentences` fill the slots for whole clauses."""
    short = sentences[~sentences.text.str.contains("[?؟،,]")]
    short = short[short.text.str.count(" ") < _LONGEST_CLAUSE]
    clauses = pd.DataFrame({"slot": short.label.map(_CLAUSES), "term": short.text})
    rows = _filled(frames, pd.concat([fillers, clauses]).assign(chance=1.0), _FILLS_A_FRAME, rng)
    return rows[["text"]].assign(sentiment=rows.label, hate="normal")


def about_people(
    frames: pd.DataFrame, fillers: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """Text and hate: the same animals and violent verbs, aimed at someone or not."""
    rows = _filled(frames, fillers.assign(chance=1.0), _FILLS_A_FRAME, rng)
    return rows[["text"]].assign(hate=rows.label)


def _filled(
    frames: pd.DataFrame, fillers: pd.DataFrame, times: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Each frame `times` times, with terms of its own script. `term` is the last one used."""
    choices = {
        kind: (terms.term.to_numpy(), (terms.chance / terms.chance.sum()).to_numpy())
        for kind, terms in fillers.groupby([fillers.slot, fillers.term.map(in_latin).to_numpy()])
    }
    texts, last_terms = [], []
    for frame in frames.text:
        filled, drawn = [frame] * times, [""] * times
        for slot in _SLOT.findall(frame):
            terms, chances = choices[slot, in_latin(frame)]
            drawn = list(rng.choice(terms, times, p=chances))
            filled = [_put(text, slot, term) for text, term in zip(filled, drawn, strict=True)]
        texts += filled
        last_terms += drawn
    return frames.loc[frames.index.repeat(times)].assign(text=texts, term=last_terms)


def _put(frame: str, slot: str, term: str) -> str:
    before, _, after = frame.partition(f"{{{slot}}}")
    # The particle ل swallows the article's alef.
    swallows = before.endswith("ل") and term.startswith("ال")
    return before + term[swallows:] + after
