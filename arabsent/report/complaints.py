"""The largest complaints and the largest praise: remarks, grouped by what they are about."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arabsent.lexicon.synonyms import FILLER
from arabsent.report.posts import Row, excerpt, ratio
from arabsent.targets.clauses import CONTRAST, UNMARKED
from arabsent.targets.remarks import Reasons, Remarks
from arabsent.targets.vocabulary import NEGATOR
from arabsent.text.normalizing import normalize
from arabsent.text.written import exact_span
from arabsent.topics.keywords import FEWEST_TEXTS

_MOST_ROWS = 30
_REASONS_SHOWN, _REASONS_IN_A_NAME = 5, 2
_QUOTES = 3
_QUOTE_TOKENS = (4, 16)  # Enough to say something, and few enough to take in at a glance.
_LONGEST_QUOTE = 30
_USES_SPELLED = 300
_WIDE = 50  # Remarks.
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
    is_whole = remarks.is_whole(remarks.subjects) & is_wide[remarks.subjects] | (
        remarks.subjects == 0
    )
    groups[is_whole] = 0
    telling = np.flatnonzero(is_whole[reasons.clauses] & ~reasons.is_vague)
    keys = reasons.keys[telling]
    telling = telling[np.argsort(np.bincount(keys)[keys], kind="stable")]  # The commonest wins.
    owners = _usual_subjects(remarks, reasons, is_whole)[reasons.keys[telling]]
    groups[reasons.clauses[telling]] = np.where(owners > 0, owners, -1 - reasons.keys[telling])

    members = np.flatnonzero(groups)
    found = []
    for group, posts in _largest(groups[members], remarks.texts[members], _MOST_ROWS):
        row = side.describe(groups == group, None if group > 0 else -1 - group)
        found.append(
            Point(row | {"posts": len(posts), "share": ratio(len(posts), len(texts))}, posts)
        )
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
    return Reasons(*(column[is_own & leans] for column in reasons))


@dataclass(frozen=True)
class _Side:
    """The remarks of one sign."""

    remarks: Remarks
    texts: list[str]
    reasons: Reasons

    def describe(self, inside: np.ndarray, key: int | None) -> Row:
        """Name and quote some clauses, which share a subject or else the reason with this key."""
        remarks, clauses = self.remarks, np.flatnonzero(inside)
        given = Reasons(*(column[inside[self.reasons.clauses]] for column in self.reasons))
        named = clauses[remarks.subject_starts[clauses] >= 0]
        if key is not None:
            given = Reasons(*(column[given.keys == key] for column in given))
            named = np.intersect1d(named, given.clauses[given.is_close])
        named = named[
            remarks.subjects[named] == np.bincount(remarks.subjects[named], minlength=1).argmax()
        ]
        if key is not None and len(named) < max(FEWEST_TEXTS, len(clauses) / 6):
            named = named[:0]
        subject = self._commonest(remarks.subject_starts[named], remarks.subject_ends[named], True)

        posts = remarks.texts[given.clauses]
        exact = list(_largest(given.keys[~given.is_vague], posts[~given.is_vague], _REASONS_SHOWN))
        vague = list(_largest(given.keys[given.is_vague], posts[given.is_vague], 1))
        # What one post in fifty says does not stand for the rest.
        shown = [reason for reason in exact if len(reason[1]) >= len(clauses) / 50]
        if vague and (not shown or len(vague[0][1]) > 3 * len(shown[0][1])):
            shown = [*vague, *shown][:_REASONS_SHOWN]
        reasons: list[Row] = []
        for reason, givers in shown:
            wording = self._wording(given, reason)
            # Two words of one phrase are one reason.
            if not any(
                earlier["words"] in wording or wording in earlier["words"] for earlier in reasons
            ):
                reasons.append({"words": wording, "posts": len(givers)})
        main = [r for r in reasons[:_REASONS_IN_A_NAME] if r["posts"] > reasons[0]["posts"] / 12]
        words = [reason["words"] for reason in main] or self._verdict()
        comma = ", " if "".join(words).isascii() else "، "
        return {
            "name": ": ".join(filter(None, [subject, comma.join(words)])),
            "subject": subject or None,
            "reasons": reasons,
            "quotes": self._quotes(clauses, named, given, [key for key, _ in shown]),
        }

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

    def _quotes(
        self, clauses: np.ndarray, named: np.ndarray, given: Reasons, keys: list[int]
    ) -> list[str]:
        """The plainest remarks, from different posts, with one for each of the main reasons."""
        remarks = self.remarks
        lengths = remarks.ends[clauses] - remarks.starts[clauses]
        subjects = remarks.subject_starts[clauses]
        merit = remarks.agreement[clauses] + np.minimum(abs(remarks.scores[clauses]), 3)
        merit += 4 * np.isin(clauses, named) - 0.3 * (subjects - remarks.starts[clauses]).clip(
            0, 10
        )
        merit -= 0.5 * (_QUOTE_TOKENS[0] - lengths).clip(0) + 0.5 * (
            lengths - _QUOTE_TOKENS[1]
        ).clip(0)
        merit += 2 * np.isin(clauses, given.clauses[given.is_close])
        merit -= 6 * remarks.oddness[clauses]
        order = np.argsort(-merit, kind="stable")
        ranked, good = clauses[order], merit[order] > merit.max() - 3
        by_reason = [given.clauses[given.keys == key] for key in keys]
        leaders = [ranked[good & np.isin(ranked, own)][:_QUOTES].tolist() for own in by_reason]
        candidates = [own[turn] for turn in range(_QUOTES) for own in leaders if turn < len(own)]
        quotes: dict[str, str] = {}
        quoted = set()
        for clause in [*candidates, *ranked[: 20 * _QUOTES].tolist()]:
            if len(quotes) < _QUOTES and remarks.texts[clause] not in quoted:
                quoted.add(remarks.texts[clause])
                quote = self._quote(clause)
                quotes.setdefault(normalize([quote])[0], quote)
        return list(quotes.values())

    def _quote(self, clause: int) -> str:
        """A clause as it was typed, and those after it that go on in the same vein."""
        remarks, last = self.remarks, clause
        start = max(remarks.starts[clause], remarks.subject_starts[clause] - _LONGEST_QUOTE // 2)
        while (
            last + 1 < len(remarks.starts)
            and remarks.gaps[last + 1] < CONTRAST
            and remarks.scores[last + 1] * remarks.scores[clause] > 0
            and remarks.ends[last + 1] - start <= _QUOTE_TOKENS[1]
        ):
            last += 1
        end, post = min(remarks.ends[last], start + _LONGEST_QUOTE), remarks.texts[clause]
        is_cut = (
            end < remarks.ends[last] or remarks.gaps[(last + 1) % len(remarks.gaps)] == UNMARKED
        )
        kinds = remarks.vocabulary.kinds
        while is_cut and end > start + 2 and kinds[remarks.tokens[end - 1]] in (FILLER, NEGATOR):
            end -= 1
        first = remarks.starts[np.searchsorted(remarks.texts, post)]
        tokens = remarks.spell(first, end + _LONGEST_QUOTE)
        tokens = tokens[: tokens.index("")] if "" in tokens else tokens  # The end of the text.
        return excerpt(exact_span(self.texts[post], tokens, start - first, end - first))
