"""Choosing the remarks that stand for a complaint, and quoting them as they were typed."""

import numpy as np

from arabsent.lexicon.synonyms import FILLER
from arabsent.report.posts import excerpt
from arabsent.targets.clauses import CONTRAST, UNMARKED
from arabsent.targets.remarks import Reasons, Remarks
from arabsent.targets.vocabulary import NEGATOR
from arabsent.text.normalizing import normalize
from arabsent.text.written import exact_span

_QUOTES = 3
# In tokens: enough to say something, few enough to take in at a glance, and the most of all.
_SHORT, _LONG, _LONGEST = 4, 16, 30
_NEARLY_AS_GOOD = 3  # In merit.


def quotes(
    remarks: Remarks, texts: list[str], clauses: np.ndarray, given: Reasons, keys: list[int]
) -> list[str]:
    """The plainest of some clauses, from different posts, with one for each of the main reasons."""
    merit = _merit(remarks, clauses, given)
    order = np.argsort(-merit, kind="stable")
    ranked = clauses[order]
    good = ranked[merit[order] > merit.max() - _NEARLY_AS_GOOD]
    leaders = [good[np.isin(good, given.clauses[given.keys == key])].tolist() for key in keys]
    candidates = [own[turn] for turn in range(_QUOTES) for own in leaders if turn < len(own)]
    chosen: dict[str, str] = {}
    quoted = set()
    for clause in [*candidates, *ranked[: 20 * _QUOTES].tolist()]:
        post = remarks.texts[clause]
        if len(chosen) < _QUOTES and post not in quoted:
            quoted.add(post)
            quote = _as_typed(remarks, clause, texts[post])
            chosen.setdefault(normalize([quote])[0], quote)
    return list(chosen.values())


def _merit(remarks: Remarks, clauses: np.ndarray, given: Reasons) -> np.ndarray:
    """A good quote is sure, opens with the subject and a reason, and is short and well spelled."""
    starts, subjects = remarks.starts[clauses], remarks.subjects[clauses]
    lengths, delays = remarks.ends[clauses] - starts, remarks.subject_starts[clauses] - starts
    is_named = delays >= 0
    is_named &= subjects == np.bincount(subjects[is_named], minlength=1).argmax()
    sureness = remarks.agreement[clauses] + np.minimum(abs(remarks.scores[clauses]), 3)
    has_reason = np.isin(clauses, given.clauses[given.is_close])
    misfit = (_SHORT - lengths).clip(0) + (lengths - _LONG).clip(0)
    faults = 0.3 * delays.clip(0, 10) + 0.5 * misfit + 6 * remarks.oddness[clauses]
    return sureness + 4 * is_named + 2 * has_reason - faults


def _as_typed(remarks: Remarks, clause: int, text: str) -> str:
    """A clause, and those after it that go on in the same vein."""
    start = max(remarks.starts[clause], remarks.subject_starts[clause] - _LONGEST // 2)
    following = clause + 1
    while (
        following < len(remarks.starts)
        and remarks.gaps[following] < CONTRAST
        and remarks.scores[following] * remarks.scores[clause] > 0
        and remarks.ends[following] - start <= _LONG
    ):
        following += 1
    end = min(remarks.ends[following - 1], start + _LONGEST)
    is_cut = end < remarks.ends[following - 1] or UNMARKED in remarks.gaps[following:][:1]
    kinds = remarks.vocabulary.kinds
    while is_cut and end > start + 2 and kinds[remarks.tokens[end - 1]] in (FILLER, NEGATOR):
        end -= 1
    first = remarks.starts[np.searchsorted(remarks.texts, remarks.texts[clause])]
    tokens = remarks.spell(first, end + _LONGEST)
    tokens = tokens[: tokens.index("")] if "" in tokens else tokens  # The end of the text.
    return excerpt(exact_span(text, tokens, start - first, end - first))
