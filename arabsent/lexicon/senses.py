"""Choosing the aspect that a word names by the words around it: الشحن beside البطارية."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from arabsent.compiled import helper, kernel
from arabsent.lexicon.kernels import ENTRY, LEMMAS, NONE, WORD_COLUMNS
from arabsent.text.normalizing import normalize
from arabsent.text.written import END_OF_TEXT
from arabsent.word_lists import Row, cell_items

SENSES = "senses"
_REACH = 25  # Tokens on either side.
_NO_CUE = -2


def cue_words(rows: Sequence[Row]) -> list[str]:
    """The normalised words that choose a sense."""
    return normalize([cue for row in rows for cue in cell_items(row["beside"])])


class Senses(NamedTuple):
    """The rows of `senses.tsv`, as compiled code reads them."""

    row_of_entry: np.ndarray
    choices: np.ndarray  # By row and lemma: the aspect that the cue chooses, NONE, or _NO_CUE.

    @classmethod
    def of(
        cls,
        rows: Sequence[Row],
        entries: Mapping[str, int],
        lemmas: Mapping[str, int],
        aspects: Sequence[str],
    ) -> Self:
        """Index the rows, given the numbers of the entries that they may act on."""
        row_of_entry = np.full(max(entries.values(), default=0) + 2, NONE)
        choices: list[np.ndarray] = []
        for row in rows:
            cues = [lemmas[cue] for cue in cue_words([row])]
            for term in normalize(cell_items(row["terms"])):
                if term in entries:
                    if row_of_entry[entries[term]] == NONE:
                        row_of_entry[entries[term]] = len(choices)
                        choices.append(np.full(len(lemmas), _NO_CUE, np.int32))
                    aspect = aspects.index(row["aspect"]) if row["aspect"] else NONE
                    choices[row_of_entry[entries[term]]][cues] = aspect
        return cls(row_of_entry, np.array(choices, np.int32).reshape(len(choices), len(lemmas)))

    def choose(
        self, matches: np.ndarray, sequence: np.ndarray, words: np.ndarray, entries: np.ndarray
    ) -> None:
        """Give each match the aspect that it names in its place."""
        _choose(matches, sequence, words, entries, self.row_of_entry, self.choices)


@kernel
def _choose(
    matches: np.ndarray,
    sequence: np.ndarray,
    words: np.ndarray,
    entries: np.ndarray,
    row_of_entry: np.ndarray,
    choices: np.ndarray,
) -> None:
    for number in range(len(matches)):
        match = matches[number]
        if match.end - match.start > 1 and not match.is_own:
            # A listed phrase, such as رسوم عالية, must not hide a word that the user asked about.
            for position in range(match.end - 1, match.start - 1, -1):
                inner = words[sequence[position], ENTRY]
                if inner != NONE and entries[inner].is_own:
                    match.aspect, match.is_own = entries[inner].aspect, True
        row = row_of_entry[min(match.entry, len(row_of_entry) - 1)]
        if row != NONE and not match.is_own:
            _follow_nearest_cue(match, sequence, words, choices[row])


@helper
def _follow_nearest_cue(
    match: Any, sequence: np.ndarray, words: np.ndarray, choices: np.ndarray
) -> None:
    nearest = _REACH
    for direction, edge in ((1, match.end + 0), (-1, match.start - 1)):
        for distance in range(nearest):
            word = sequence[edge + direction * distance]  # Before the first text lies the last end.
            if word == END_OF_TEXT:
                break
            for column in range(LEMMAS, WORD_COLUMNS):
                if words[word, column] != NONE and choices[words[word, column]] != _NO_CUE:
                    match.aspect, nearest = choices[words[word, column]], distance
            if nearest == distance:
                break
