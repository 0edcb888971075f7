"""Which aspect each judgement is about, by the rules alone."""

from typing import Any

import numpy as np

from arabsent.compiled import helper, kernel
from arabsent.lexicon.kernels import NONE
from arabsent.lexicon.records import ADJECTIVE, CONTRAST

_LIST_GAP = 2  # Tokens between the items of a list, as in "akel w l jaw".
NAMES, JUDGES = range(2)


@kernel
def link(matches: np.ndarray, overall: int) -> np.ndarray:
    """A row for each word that names or judges an aspect: its match, the aspect, and which it does.

    `overall` is the aspect of a judgement that has no other subject.
    """
    links: list[Any] = [(0, 0, 0)][:0]
    subjects: list[Any] = [overall]  # What was last spoken of.
    waiting: list[Any] = [0][:0]  # Named but not yet judged: "the food and..."
    heads = np.empty(len(matches), np.int64)
    carried = NONE  # A judgement that came before its aspect: "I loved the..."
    start = last_end = 0
    while start < len(matches):
        if matches[start].sentence == start:
            subjects.clear()
            subjects.append(overall)
            waiting.clear()
            carried = NONE
        end, n_heads, is_judged = _clause(matches, start, heads)
        if n_heads:
            if matches[start].opener == CONTRAST or matches[heads[0]].start - last_end > _LIST_GAP:
                waiting.clear()
                carried = NONE
            for number in range(n_heads):
                aspect = np.int64(matches[heads[number]].aspect)
                links.append((heads[number], aspect, NAMES))
                if not is_judged and carried != NONE:
                    links.append((carried, aspect, JUDGES))
                elif not is_judged and aspect not in waiting:
                    waiting.append(aspect)
            subjects.clear()
            subjects.append(aspect)
            last_end = matches[heads[n_heads - 1]].end

        following = 0  # The first head that does not come before the judgement.
        for position in range(start, end):
            word = matches[position]
            if not word.is_judgement:
                continue
            implied, carried = np.int64(word.implied), NONE
            if n_heads:
                while following < n_heads and heads[following] < position:
                    following += 1
                before, after = heads[max(following - 1, 0)], heads[min(following, n_heads - 1)]
                target = matches[
                    before if _leans_back(word, matches[before], matches[after]) else after
                ]
                if target.is_own:  # A user's "fees" are dear, whatever "dear" is otherwise about.
                    implied = np.int64(NONE)
                subjects, waiting = waiting, subjects
                waiting.clear()
                if target.aspect not in subjects:
                    subjects.append(np.int64(target.aspect))
                if target.start > word.start and word.force and implied == NONE:
                    carried = position
            if word.force and implied != NONE:
                links.append((position, implied, JUDGES))
            elif word.force:
                for subject in subjects:
                    links.append((position, subject, JUDGES))
        start = end

    rows = np.empty((len(links), 3), np.int64)
    for row in range(len(links)):
        rows[row, 0], rows[row, 1], rows[row, 2] = links[row]
    return rows


@helper
def _clause(matches: np.ndarray, start: int, heads: np.ndarray) -> tuple[int, int, bool]:
    """Note a clause's subjects. Returns its end, their count, and whether it has a judgement.

    Of nouns in a row the first names the subject: أسعار المطعم is about price. That does not
    hide a noun that the user asked about.
    """
    end, count, is_judged, last_end = start, 0, False, NONE
    while end < len(matches) and matches[end].clause == matches[start].clause:
        match = matches[end]
        is_judged |= match.is_judgement
        if match.aspect != NONE:
            if match.start != last_end or (match.is_own and not matches[end - 1].is_own):
                heads[count], count = end, count + 1
            last_end = match.end
        end += 1
    return end, count, is_judged


@helper
def _leans_back(word: Any, before: Any, after: Any) -> bool:
    """An Arabic adjective follows its noun; verbs, superlatives and English adjectives lead."""
    lead = (word.start - before.end) - (after.start - word.end)
    return lead < 0 or (word.forms & ADJECTIVE != 0 and lead <= 1)
