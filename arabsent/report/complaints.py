"""The largest complaints and the largest praise: remarks, grouped by what they are about."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arabsent.report.posts import Row, ratio
from arabsent.report.quotes import quotes
from arabsent.targets.remarks import Reasons, Remarks
from arabsent.topics.keywords import FEWEST_TEXTS

_MOST_ROWS = 30
_REASONS_SHOWN, _REASONS_IN_A_NAME = 5, 2
_USES_SPELLED = 300
_WIDE = 50  # Remarks on the business as a whole, from which its reasons recur.
_USUAL = 1 / 3
_LEANING = 0.75  # A reason for blame is seldom given for praise of the same subject.


class Point(NamedTuple):
    """One complaint, or one kind of praise."""

    row: Row
    posts: np.ndarray


def points(remarks: Remarks, texts: list[str], sign: int) -> list[Point]:
    """The points of blame (-1) or of praise (1), largest first.

    A point is a subject with all that is said of it. Where much is said of the business as a whole,
    that is too wide, so each of its reasons is a point, and a bare "it is bad" is none.
    """
    side = _Side(remarks, texts, _own_reasons(remarks, sign))
    reasons = side.reasons
    groups = np.where(remarks.scores * sign > 0, remarks.subjects, 0).astype(np.int64)
    is_wide = np.bincount(groups, minlength=len(remarks.vocabulary.names)) >= _WIDE
    is_wide[0] = True  # No subject at all.
    is_whole = remarks.is_whole(remarks.subjects) & is_wide[remarks.subjects]
    groups[is_whole] = 0
    telling = np.flatnonzero(is_whole[reasons.clauses] & ~reasons.is_vague)
    keys = reasons.keys[telling]
    telling = telling[np.argsort(np.bincount(keys)[keys], kind="stable")]  # The commonest wins.
    owners = _usual_subjects(remarks, reasons, is_whole)[reasons.keys[telling]]
    groups[reasons.clauses[telling]] = np.where(owners > 0, owners, -1 - reasons.keys[telling])

    members = np.flatnonzero(groups)  # A group is a subject, or below zero a reason.
    found = []
    for group, posts in _largest(groups[members], remarks.texts[members], _MOST_ROWS):
        size = {"posts": len(posts), "share": ratio(len(posts), len(texts))}
        found.append(Point(side.describe(groups == group, group) | size, posts))
    return found


def _usual_subjects(remarks: Remarks, reasons: Reasons, is_whole: np.ndarray) -> np.ndarray:
    """For each key, the part of the business that it is mostly said of, or 0.

    Where orders are what is late, "always late" is about orders too.
    """
    keys, clauses = reasons.keys[reasons.is_close], reasons.clauses[reasons.is_close]
    subjects = np.where(is_whole, 0, remarks.subjects)[clauses]
    pairs, uses = np.unique(keys.astype(np.int64) << 32 | subjects, return_counts=True)
    is_usual = (uses >= FEWEST_TEXTS) & (uses >= _USUAL * np.bincount(keys)[pairs >> 32])
    usual = pairs[is_usual][np.argsort(uses[is_usual], kind="stable")]  # The commonest wins.
    owners = np.zeros(reasons.keys.max(initial=0) + 1, np.int64)
    owners[usual >> 32] = usual & 0xFFFFFFFF
    return owners


def _largest(groups: np.ndarray, posts: np.ndarray, most: int) -> Iterator[tuple[int, np.ndarray]]:
    """The groups that the most posts are in, with those posts."""
    span = int(posts.max(initial=0)) + 1
    groups, posts = np.divmod(np.unique(groups.astype(np.int64) * span + posts), span)
    names, firsts, sizes = np.unique(groups, return_index=True, return_counts=True)
    for number in np.argsort(-sizes, kind="stable")[:most]:
        if sizes[number] >= FEWEST_TEXTS:
            yield int(names[number]), posts[firsts[number] :][: sizes[number]]


def _own_reasons(remarks: Remarks, sign: int) -> Reasons:
    reasons = remarks.reasons
    is_own = remarks.scores[reasons.clauses] * sign > 0
    subjects = np.where(remarks.is_whole(remarks.subjects), 0, remarks.subjects)[reasons.clauses]
    pairs = np.unique(subjects.astype(np.int64) << 32 | reasons.keys, return_inverse=True)[1]
    leans = (np.bincount(pairs, is_own) >= _LEANING * np.bincount(pairs))[pairs]
    return reasons.take(is_own & leans)


@dataclass(frozen=True)
class _Side:
    """The remarks of one sign."""

    remarks: Remarks
    texts: list[str]
    reasons: Reasons

    def describe(self, inside: np.ndarray, group: int) -> Row:
        """Name and quote the clauses of a group."""
        remarks, clauses = self.remarks, np.flatnonzero(inside)
        given = self.reasons.take(inside[self.reasons.clauses])
        if group > 0:
            named = np.flatnonzero((remarks.subjects == group) & (remarks.subject_starts >= 0))
        else:
            given = given.take(given.keys == -1 - group)
            named = self._naming_the_business(given, len(clauses))
        subject = self._commonest(remarks.subject_starts[named], remarks.subject_ends[named], True)

        reasons = self._main_reasons(given, len(clauses))
        leading = list(reasons.values())[:_REASONS_IN_A_NAME]
        words = [row["words"] for row in leading if row["posts"] > leading[0]["posts"] / 12]
        words = words or self._verdict()
        comma = ", " if "".join(words).isascii() else "، "
        return {
            "name": ": ".join(filter(None, [subject, comma.join(words)])),
            "subject": subject or None,
            "reasons": list(reasons.values()),
            "quotes": quotes(remarks, self.texts, clauses, given, list(reasons)),
        }

    def _naming_the_business(self, given: Reasons, size: int) -> np.ndarray:
        """The clauses that give a reason of one name for the business, if a fair share do."""
        named = np.unique(given.clauses[given.is_close])
        named = named[self.remarks.subject_starts[named] >= 0]
        subjects = self.remarks.subjects[named]
        named = named[subjects == np.bincount(subjects, minlength=1).argmax()]
        return named if len(named) >= max(FEWEST_TEXTS, size / 6) else named[:0]

    def _main_reasons(self, given: Reasons, size: int) -> dict[int, Row]:
        """The commonest reasons by their keys. "Bad" leads only if it far outnumbers the rest."""
        exact, vague = (
            list(_largest(some.keys, self.remarks.texts[some.clauses], _REASONS_SHOWN))
            for some in (given.take(~given.is_vague), given.take(given.is_vague))
        )
        # What one post in fifty says does not stand for the rest.
        shown = [(key, posts) for key, posts in exact if len(posts) >= size / 50]
        if vague and (not shown or len(vague[0][1]) > 3 * len(shown[0][1])):
            shown = [vague[0], *shown][:_REASONS_SHOWN]
        rows: dict[int, Row] = {}
        for key, posts in shown:
            words, earlier = self._wording(given, key), [row["words"] for row in rows.values()]
            if not any(old in words or words in old for old in earlier):  # Parts of one phrase.
                rows[key] = {"words": words, "posts": len(posts)}
        return rows

    def _verdict(self) -> list[str]:
        """Where each post finds another fault, the file's usual word for what all of them mean."""
        every = self.reasons
        posts = self.remarks.texts[every.clauses[every.is_vague]]
        usual = _largest(every.keys[every.is_vague], posts, 1)
        return [self._wording(every, key) for key, _ in usual]

    def _commonest(self, starts: np.ndarray, ends: np.ndarray, is_subject: bool = False) -> str:
        """The usual spelling of some spans. A subject is best with its article and nothing else."""
        step = max(1, len(starts) // _USES_SPELLED)
        spans = zip(starts[::step].tolist(), ends[::step].tolist(), strict=True)
        uses = Counter(" ".join(self.remarks.spell(start, end)) for start, end in spans)

        def merit(words: str) -> float:
            plain = words[0] != "و" and not (is_subject and words.startswith(("بال", "لل")))
            return uses[words] * (1 if plain else 0.1) * (3 if is_subject and "ال" in words else 1)

        return max(uses, key=merit, default="")

    def _wording(self, given: Reasons, key: int) -> str:
        """A reason's usual words, with the next word if it usually has one: يخلص بسرعة."""
        remarks, own = self.remarks, given.keys == key
        starts, ends = given.starts[own], given.ends[own]
        following = remarks.vocabulary.meanings[remarks.tokens[ends]]
        clauses = given.clauses[own]
        following[(ends >= remarks.ends[clauses]) | (ends == remarks.subject_starts[clauses])] = 0
        uses = np.bincount(following)
        uses[0] = 0
        if uses.max() >= max(FEWEST_TEXTS, 0.4 * len(starts)):
            starts, ends = starts[following == uses.argmax()], ends[following == uses.argmax()] + 1
        return self._commonest(starts, ends)
