"""Everyday words and abbreviations, whose spellings are listed rather than worked out."""

import re

import numpy as np

from arabsent.text.arabizi.alphabet import HABITS, fold, habits_of
from arabsent.word_lists import particles, pattern_of

ARTICLES = particles("arabizi_article")
UNLISTED, QUANTITY, LAUGHTER = range(3)  # The first rows of the readings.
_PATTERNS = re.compile(f"(?P<quantity>{pattern_of('quantity')})|{pattern_of('laughter')}")


class ListedWords:
    """Rows of an Arabic word or phrase, its dialect or `any`, and spellings, commonest first.

    A word's rows for a dialect decide how it is spelt there. Where words share a spelling, it is
    read as the one that lists it earliest. A spelling after `^` holds at the opening of a clause.
    """

    def __init__(self, rows: list[list[str]]) -> None:
        general: dict[str, list[str]] = {}
        own: list[dict[str, list[str]]] = [{} for _ in HABITS]
        self._numbers: dict[str, int] = {}
        claims = []
        for arabic, dialect, cell in sorted(rows, key=lambda row: row[1] != "any"):
            habits = np.flatnonzero(habits_of(None if dialect == "any" else dialect))
            for table in [general] if dialect == "any" else [own[habit] for habit in habits]:
                table.setdefault(fold(arabic), []).extend(cell.replace("^", "").split())
            for rank, word in enumerate(cell.split()):
                number = self._numbers.setdefault(word, LAUGHTER + 1 + len(self._numbers))
                claims.append((rank, number, habits, arabic))
        self._spellings = [general | table for table in own]

        # By a spelling's number and by habit. Empty where that habit does not list it.
        self.readings = np.full((LAUGHTER + 1 + len(self._numbers), len(HABITS)), "", dtype=object)
        self.readings[LAUGHTER] = "هههه"
        for _, number, habits, arabic in sorted(claims, key=lambda claim: -claim[0]):
            self.readings[number, habits] = arabic
        self.is_listed = self.readings != ""
        self.is_listed[QUANTITY] = True
        last_words = np.char.rpartition(self.readings.astype(str), " ")[..., 2]
        self.is_article = np.isin(last_words, ARTICLES)
        self.is_prefix = self.is_article | np.isin(last_words, particles("preposition"))
        self.at_opening = np.arange(len(self.readings))
        for word, number in self._numbers.items():
            self.at_opening[number] = self._numbers.get("^" + word, number)

    def number(self, latin: str) -> int:
        """A lower-case word's row of the readings."""
        if number := self._numbers.get(latin):
            return number
        if match := _PATTERNS.fullmatch(latin):
            return QUANTITY if match["quantity"] else LAUGHTER
        is_drawn_out = len(latin) > 2 and latin[-1] == latin[-2]
        return self._numbers.get(latin[:-1], UNLISTED) if is_drawn_out else UNLISTED

    def draw(self, word: str, habit: int, chance: float) -> str:
        """A folded word's spelling for a number between 0 and 1, or nothing if it is not listed."""
        spellings = self._spellings[habit].get(word)
        return spellings[int(chance**1.7 * len(spellings))] if spellings else ""
