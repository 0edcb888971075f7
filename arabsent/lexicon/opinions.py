"""Adding up the judgements of texts, as a whole and for each aspect that they mention."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from arabsent.compiled import kernel
from arabsent.lexicon.entries import OVERALL
from arabsent.lexicon.linking import JUDGES, link
from arabsent.lexicon.matching import Found

MOST_REPEATS = 2  # A row of twenty hearts is not twenty opinions.


class Opinion(NamedTuple):
    """What a text says about one aspect. A mention without a judgement is neutral."""

    label: str
    score: float
    words: tuple[str, ...]


class Analysis(NamedTuple):
    """What is made of a text. The label is None where no opinion was found."""

    label: str | None
    score: float
    words: tuple[str, ...]
    aspects: dict[str, Opinion]


class Evidence(NamedTuple):
    """Spans of tokens, each of which speaks for a numbered group. The groups are in order."""

    groups: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def words(self, found: Found, n_groups: int, between: str) -> list[str]:
        """For each group, its distinct spans in one string."""
        is_new = _is_new(*self, found.tokens.sequence)
        groups, starts, ends = (column[is_new] for column in self)
        return found.tokens.joined(groups, starts, ends, n_groups, between)


@dataclass(frozen=True)
class Findings:
    """A batch's scores and words. A *pair* is a text with an aspect that it mentions."""

    found: Found
    scores: np.ndarray  # For each text; NaN where no opinion was found.
    evidence: Evidence
    pair_texts: np.ndarray
    pair_aspects: np.ndarray
    pair_scores: np.ndarray
    pair_evidence: Evidence
    pair_matches: np.ndarray  # The match behind each span of `pair_evidence`.

    @classmethod
    def by_rules(cls, found: Found) -> Self:
        """What the rules alone make of a batch."""
        matches, n_aspects = found.matches, len(found.aspects)
        deciding = np.flatnonzero(matches["force"])
        texts = matches["text"][deciding].astype(np.int64)
        scores = np.where(np.bincount(texts, minlength=len(found)), totals(found), np.nan)

        rows, aspects, kinds = link(matches, found.aspects.index(OVERALL)).T
        keys = matches["text"][rows].astype(np.int64) * n_aspects + aspects
        order = np.argsort((keys * len(matches) + rows) * 2 + 1 - kinds, kind="stable")
        rows, keys, judges = rows[order], keys[order], kinds[order] == JUDGES
        opens = np.diff(keys, prepend=-1) > 0
        pairs = np.cumsum(opens) - 1
        pair_scores = add_up(matches, rows[judges], pairs[judges], int(opens.sum()))
        # A word that both names and judges an aspect is shown once.
        shown = opens | (np.diff(rows, prepend=-1) != 0)
        rows, pairs, judges = rows[shown], pairs[shown], judges[shown]
        starts = np.where(judges, matches["first"][rows], matches["start"][rows])
        ends = np.where(judges, matches["last"][rows], matches["end"][rows])
        return cls(
            found,
            scores,
            Evidence(texts, matches["first"][deciding], matches["last"][deciding]),
            keys[opens] // n_aspects,
            keys[opens] % n_aspects,
            pair_scores,
            Evidence(pairs, starts, ends),
            rows,
        )

    def analyses(self) -> list[Analysis]:
        """The same, as an object for each text. Its aspects come in the order of the text."""
        found, n_pairs, spans = self.found, len(self.pair_scores), self.pair_evidence
        opinions = list(_with_words(Opinion, self.pair_scores, spans.words(found, n_pairs, "\t")))
        firsts = spans.starts[np.searchsorted(spans.groups, np.arange(n_pairs))]
        order = np.argsort(firsts, kind="stable")
        aspects: list[dict[str, Opinion]] = [{} for _ in range(len(found))]
        columns = (order, self.pair_texts[order], self.pair_aspects[order])
        for pair, text, aspect in zip(*(column.tolist() for column in columns), strict=True):
            aspects[text][found.aspects[aspect]] = opinions[pair]
        words = self.evidence.words(found, len(found), "\t")
        return list(_with_words(Analysis, self.scores, words, aspects))


def _with_words(kind: Any, scores: np.ndarray, words: list[str], *rest: list[Any]) -> Iterator[Any]:
    """A named tuple for each score, made without the Python call of its constructor."""
    labels = [label or None for label in labels_of(scores).tolist()]
    parted = [tuple(own.split("\t")) if own else () for own in words]
    fields = zip(labels, np.nan_to_num(scores).tolist(), parted, *rest, strict=True)
    return map(partial(tuple.__new__, kind), fields)


def labels_of(scores: np.ndarray) -> np.ndarray:
    """The name of each score's sign, or an empty string for NaN."""
    names = np.array(["neutral", "positive", "", "negative"], object)
    return names[np.nan_to_num(np.sign(scores), nan=2).astype(int)]


def totals(found: Found) -> np.ndarray:
    """The score of each text."""
    rows = np.flatnonzero(found.matches["force"])
    return add_up(found.matches, rows, found.matches["text"][rows].astype(np.int64), len(found))


def add_up(matches: np.ndarray, rows: np.ndarray, groups: np.ndarray, n_groups: int) -> np.ndarray:
    """The score of each group of judgements. The groups must be in order."""
    forces = matches["force"][rows]
    counted = _uses(groups, 2 * matches["entry"][rows] + (forces > 0)) <= MOST_REPEATS
    # Rounded, so that opinions which cancel out give exactly zero.
    return np.bincount(groups, forces * counted, n_groups).astype(float).round(6) + 0.0


@kernel
def _uses(groups: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """How often each key has come so far in its group."""
    size = keys.max() + 1 if len(keys) else 0
    last_group, times = np.full(size, -1), np.zeros(size, np.int64)
    uses = np.empty(len(keys), np.int64)
    for row in range(len(keys)):
        key = keys[row]
        times[key] = times[key] + 1 if last_group[key] == groups[row] else 1
        last_group[key], uses[row] = groups[row], times[key]
    return uses


@kernel
def _is_new(
    groups: np.ndarray, starts: np.ndarray, ends: np.ndarray, sequence: np.ndarray
) -> np.ndarray:
    """Whether each span's words differ from those of every earlier span of its group."""
    seen = {(0, 0)}
    is_new = np.ones(len(groups), np.bool_)
    for row in range(len(groups)):
        if (row and groups[row - 1] == groups[row]) or (
            row + 1 < len(groups) and groups[row + 1] == groups[row]
        ):
            key = 1
            for position in range(starts[row], ends[row]):
                key = key * 1_000_003 + sequence[position]
            is_new[row] = (groups[row], key) not in seen
            seen.add((groups[row], key))
    return is_new
