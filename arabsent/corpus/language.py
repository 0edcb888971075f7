"""Whether a text is Arabic, in either script."""

import re

import numpy as np

from arabsent.inputs import Texts, as_texts
from arabsent.model.knowledge import read_knowledge
from arabsent.text.arabizi import count_arabizi
from arabsent.text.characters import Steps, character_tables
from arabsent.text.normalizing import Tokens, map_tokens

_MOST_UNREADABLE = 0.6  # The share of letters in scripts that are neither Arabic nor Latin.
_ARABIC_SCRIPT = re.compile("[\u0621-\u06d3\ufb50-\ufefc]")
# What further evidence adds to the log-odds of another language.
_NO_ARABIZI_WORD, _SOME_ARABIZI_WORD, _PERSIAN_KEYBOARD = 5, -2, 3
_PERSIAN_LETTER, _ARABIC_LETTER = re.compile("[یکے]"), re.compile("[يكة]")


def is_arabic(texts: Texts) -> np.ndarray:
    """Whether each text is Arabic or Arabizi.

    Persian and Urdu are not, though they share the script. Some English or French may be mixed in.
    """
    texts = as_texts(texts)
    odds = _foreign_log_odds(texts)
    latin = []
    for row in np.flatnonzero((odds > -_NO_ARABIZI_WORD) & (odds <= -_SOME_ARABIZI_WORD)).tolist():
        if not _ARABIC_SCRIPT.search(text := texts[row]):
            latin.append(row)
        elif _PERSIAN_LETTER.search(text) and not _ARABIC_LETTER.search(text):
            odds[row] += _PERSIAN_KEYBOARD  # The models cannot see it: normalising folds them.
    if latin:
        # The models count "merci" and "so bad" as known, since Arabizi posts are full of them.
        arabizi, others = count_arabizi([texts[row] for row in latin])
        odds[latin] += np.where(arabizi, _SOME_ARABIZI_WORD, _NO_ARABIZI_WORD * (others > 0))
    return odds <= 0


def _foreign_log_odds(texts: list[str]) -> np.ndarray:
    """The default classifier's own test for a language that they do not know."""
    knowledge = read_knowledge()
    bias, length_weight = knowledge.foreign_bias

    def judge(tokens: Tokens) -> np.ndarray:
        sums = knowledge.scores.sums(tokens)
        odds = sums.scaled()[:, -1] + bias + length_weight * np.log1p(sums.lengths)
        return np.where(sums.unknown > _MOST_UNREADABLE, np.inf, odds)

    return np.concatenate(list(map_tokens(judge, texts, character_tables(Steps()))))
