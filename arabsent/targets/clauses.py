"""Cutting texts into clauses, each of which holds about one opinion."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from arabsent.compiled import kernel
from arabsent.lexicon import records
from arabsent.lexicon.kernels import ENTRY, JOINED, NONE
from arabsent.lexicon.matching import Found
from arabsent.text.written import END_OF_TEXT, begin_with, first_letters

# What parts a clause from the one before it, from the least to the most.
UNMARKED, AND, COMMA, CONTRAST, SENTENCE, TEXT = range(1, 7)
_GAP_OF_ROLE = {
    records.AND: AND,
    records.COMMA: COMMA,
    records.CONCESSION: CONTRAST,
    records.CONTRAST: CONTRAST,
    records.FULL_STOP: SENTENCE,
    records.QUESTION_MARK: SENTENCE,
}
_ARTICLE = ("ال", "وال", "فال")
_SHORTEST_JOINED = 5  # Of an unlisted word. In a shorter one, و is as often a letter of its own.


@dataclass(frozen=True)
class Clauses:
    """The clauses of a batch, in order. Marks and conjunctions lie between them."""

    starts: np.ndarray  # In tokens.
    ends: np.ndarray
    texts: np.ndarray
    gaps: np.ndarray
    has_noun: np.ndarray
    forces: np.ndarray  # The sum of the rules' judgements in each.

    @classmethod
    def of(cls, found: Found) -> Self:
        """Cut at marks and conjunctions, and between two opinions that nothing parts."""
        tokens, matches = found.tokens, found.matches
        sequence, match_starts = tokens.sequence, matches["start"].copy()
        is_listed = found.words[:, ENTRY] != NONE
        is_long = first_letters(tokens.normalised, _SHORTEST_JOINED)[-1] != ord("\n")
        looks_joined = begin_with(tokens.normalised, "و") & is_long
        gaps = (AND * np.where(is_listed, found.words[:, JOINED] > 0, looks_joined))[sequence]
        is_noun = (begin_with(tokens.normalised, _ARTICLE) & ~is_listed)[sequence]
        is_noun[match_starts[matches["aspect"] != NONE]] = True

        gap_of_role = np.zeros(records.QUESTION_MARK + 1, np.int64)
        gap_of_role[list(_GAP_OF_ROLE)] = list(_GAP_OF_ROLE.values())
        starts, ends, gaps = _cut(sequence, matches, gaps, gap_of_role, is_noun)
        nouns, forces = np.append(0, np.cumsum(is_noun)), matches["force"].copy()
        holders = np.searchsorted(starts, match_starts[forces != 0], "right") - 1
        return cls(
            starts,
            ends,
            np.searchsorted(tokens.text_ends, starts),
            gaps,
            nouns[ends] > nouns[starts],
            np.bincount(holders, forces[forces != 0], len(starts)),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def holding(self, positions: np.ndarray) -> np.ndarray:
        """The clause of each token."""
        return np.searchsorted(self.starts, positions, "right") - 1


@kernel
def _cut(
    sequence: np.ndarray,
    matches: np.ndarray,
    gaps: np.ndarray,
    gap_of_role: np.ndarray,
    is_noun: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each clause's start, end and gap. `gaps` comes with those of an attached و."""
    is_between = sequence == END_OF_TEXT
    for number in range(len(matches)):
        match = matches[number]
        gaps[match.start + 1 : match.end] = 0  # A set phrase stays whole.
        if gap_of_role[match.role] and match.aspect == NONE and not match.is_judgement:
            is_between[match.start : match.end] = True
            gaps[match.start] = gap_of_role[match.role]
    _part_opinions(matches, gaps, is_noun)

    starts, ends, opening_gaps = np.empty((3, len(sequence)), np.int64)
    count, gap = 0, TEXT
    for position in range(len(sequence)):
        gap = max(gap, TEXT if sequence[position] == END_OF_TEXT else gaps[position])
        if not is_between[position]:
            if gap:
                starts[count], opening_gaps[count], count, gap = position, gap, count + 1, 0
            ends[count - 1] = position + 1
    return starts[:count], ends[:count], opening_gaps[:count]


@kernel
def _part_opinions(matches: np.ndarray, gaps: np.ndarray, is_noun: np.ndarray) -> None:
    """Cut "room dirty food cold" before its second noun, and "good food bad room" before "bad"."""
    earlier = NONE
    for number in range(len(matches)):
        match = matches[number]
        if not match.force or match.is_emoji:
            continue
        if earlier != NONE and matches[earlier].text == match.text:
            first = matches[earlier]
            noun = NONE
            for position in range(first.last, match.first + 1):
                if gaps[position]:
                    noun = NONE
                    break
                if position < match.first and is_noun[position] and not is_noun[position - 1]:
                    noun = position
            if noun > first.last and first.force * match.force > 0:
                noun = NONE  # Most likely it follows a preposition, and the opinion goes on.
            if noun != NONE:
                leads = noun == first.last and is_noun[match.last]
                follows_noun = first.first > 0 and is_noun[first.first - 1]
                gaps[match.first if leads and not follows_noun else noun] = UNMARKED
        earlier = number
