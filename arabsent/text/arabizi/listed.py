"""Everyday words and abbreviations, whose spellings are listed rather than worked out."""

from collections import defaultdict

import numpy as np

from arabsent.text.arabizi.alphabet import HABITS, fold, habits_of

# The article, alone or after a particle. Arabizi often writes these apart from their noun.
ARTICLES = ("ال", "بال", "عال", "هال", "وال", "لل")


class ListedWords:
    """Rows of an Arabic word or phrase, its dialect or `any`, and spellings, commonest first."""

    def __init__(self, rows: list[list[str]]) -> None:
        self._spellings: list[dict[str, list[str]]] = [{} for _ in HABITS]
        self.readings: dict[str, list[tuple[str, int, np.ndarray]]] = defaultdict(list)
        for arabic, dialect, spellings in sorted(rows, key=lambda row: row[1] != "any"):
            habits = habits_of(None if dialect == "any" else dialect)
            for habit in np.flatnonzero(habits):
                self._spellings[habit][fold(arabic)] = spellings.split()
            for rank, latin in enumerate(spellings.split()):
                self.readings[latin].append((arabic, rank, habits))

    def draw(self, word: str, habit: int, chance: float) -> str | None:
        """A folded word's spelling, if it is listed, for a number between 0 and 1."""
        spellings = self._spellings[habit].get(word)
        return spellings and spellings[int(chance**1.7 * len(spellings))]
