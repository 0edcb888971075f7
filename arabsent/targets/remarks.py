"""Every clause of a collection with its subject, its feeling, and the words that say why."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple, Self

import numpy as np

from arabsent.lexicon.entries import Entry
from arabsent.lexicon.kernels import ENTRY, NEGATED, NONE
from arabsent.lexicon.synonyms import (
    FAULT,
    FILLER,
    QUALITY,
    SUBJECT,
    VAGUE,
    VIRTUE,
    WHOLE,
    synonyms,
)
from arabsent.targets.clauses import CONTRAST, SENTENCE
from arabsent.targets.feelings import Feelings
from arabsent.targets.vocabulary import NEGATOR, UNLISTED, WordKinds
from arabsent.text.normalizing import normalize

_SURE = 0.5  # In log odds. A fainter feeling is neither praise nor blame.
_COMPOUND_USES, _COMPOUND_SHARE = 3, 0.4
_PREDICATE_REACH = 3  # Tokens after a subject.
_MOST_AUXILIARIES = 2
_SUBJECT_CARRIES = 2  # Clauses.


class Part(NamedTuple):
    """What is kept of a batch's `Feelings`. Its positions count from the start of the batch."""

    spellings: list[str]
    entries: np.ndarray  # By word.
    is_negated: np.ndarray
    tokens: np.ndarray
    forces: np.ndarray  # By token: the sign of the judgement that it is in; doubled in a saying.
    in_idiom: np.ndarray  # By token: whether it only completes one, as in خسارة فلوس.
    starts: np.ndarray  # By clause.
    ends: np.ndarray
    gaps: np.ndarray
    texts: np.ndarray
    scores: np.ndarray
    agreement: np.ndarray

    @classmethod
    def of(cls, feelings: Feelings) -> Self:
        """Keep the little that `Remarks` needs."""
        found, clauses, scores = feelings.found, feelings.clauses, feelings.scores()
        judged = found.matches[found.matches["force"] != 0]
        lengths = judged["end"] - judged["start"]
        signs = np.sign(judged["force"]) * np.where(lengths > 2, 2, 1)
        steps = np.zeros(len(found.tokens.sequence) + 1, np.int8)
        steps[judged["start"]] += signs.astype(np.int8)
        steps[judged["end"]] -= signs.astype(np.int8)
        in_idiom = np.zeros(len(steps) - 1, bool)
        in_idiom[judged["start"][lengths == 2] + 1] = True
        # The context may tip a clause that is an item of a list, but not one that says otherwise.
        own = np.where(feelings.has_opinion, feelings.odds + clauses.forces, 0)
        is_item = clauses.ends - clauses.starts <= 2
        stands = (abs(scores) > _SURE) & ((own * scores > 0) | (is_item & (clauses.forces == 0)))
        return cls(
            found.tokens.words.strings(),
            found.words[:, ENTRY].copy(),
            found.words[:, NEGATED] > 0,
            found.tokens.sequence.astype(np.int32),
            steps.cumsum(dtype=np.int8)[:-1],
            in_idiom,
            clauses.starts,
            clauses.ends,
            clauses.gaps,
            clauses.texts,
            scores * stands,
            feelings.odds * np.sign(scores) + 2 * (clauses.forces * scores > 0),
        )


class Reasons(NamedTuple):
    """Words that say what is good or bad, each with its negator if it has one."""

    clauses: np.ndarray
    keys: np.ndarray  # Twice the word's meaning, and one more if it is negated.
    starts: np.ndarray  # In tokens.
    ends: np.ndarray
    is_vague: np.ndarray
    is_close: np.ndarray  # To a named subject.

    def take(self, chosen: np.ndarray) -> "Reasons":
        """Those that a mask marks."""
        return Reasons(*(column[chosen] for column in self))


@dataclass(frozen=True)
class Remarks:
    """The clauses of a whole collection. A subject is a meaning of its vocabulary, or 0."""

    spellings: list[str]
    vocabulary: WordKinds
    tokens: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    gaps: np.ndarray
    texts: np.ndarray
    scores: np.ndarray  # Zero where a clause holds no clear opinion.
    agreement: np.ndarray  # How plainly the clause alone shows its feeling.
    subjects: np.ndarray
    subject_starts: np.ndarray  # NONE where the subject is understood, not named.
    subject_ends: np.ndarray
    reasons: Reasons

    @classmethod
    def of(cls, parts: Iterable[Part], entries: list[Entry]) -> Self:
        """Join the batches, and find each clause's subject. `entries` are their lexicon's."""
        whole = _join(parts)
        listed = [None if entry == NONE else entries[entry] for entry in whole.entries.tolist()]
        forms = normalize(whole.spellings)
        words = WordKinds.of(whole.spellings, forms, listed, whole.tokens)
        kinds, meanings = words.kinds[whole.tokens], words.meanings[whole.tokens]
        holders = np.zeros(len(whole.tokens), np.int32)
        holders[whole.starts[1:]] = 1
        holders = holders.cumsum(dtype=np.int32)

        lengths = _join_compounds(words, whole.tokens, holders, kinds, meanings)
        starts = _named_subjects(words, whole, holders, kinds)
        ends = starts + lengths[starts]
        subjects = np.where(starts == NONE, 0, meanings[starts])
        reasons = _reasons(words, whole, holders, kinds, meanings, starts, ends)
        subjects, is_named = _with_understood(subjects, whole.gaps, words, reasons)
        starts[~is_named] = NONE
        return cls(
            whole.spellings, words, whole.tokens, whole.starts, whole.ends, whole.gaps,
            whole.texts, whole.scores, whole.agreement, subjects, starts, ends, reasons,
        )  # fmt: skip

    @cached_property
    def oddness(self) -> np.ndarray:
        """The share of each clause's words that occur nowhere else, as slips of the finger do."""
        lone = np.append(0, np.cumsum((np.bincount(self.tokens) == 1)[self.tokens]))
        return (lone[self.ends] - lone[self.starts]) / (self.ends - self.starts)

    def spell(self, start: int, end: int) -> list[str]:
        """Some tokens, as written."""
        return [self.spellings[word] for word in self.tokens[start:end].tolist()]

    def is_whole(self, subjects: np.ndarray) -> np.ndarray:
        """Whether each is the business itself, or no subject at all."""
        names = self.vocabulary.names
        wholes = {names.get(row.name, 0) for row in synonyms().values() if row.kind == WHOLE}
        return np.isin(subjects, [0, *wholes])


def _join(parts: Iterable[Part]) -> Part:
    numbers: dict[str, int] = defaultdict(count().__next__)
    moved, n_tokens, n_texts = [], 0, 0
    for part in parts:
        n_known = len(numbers)
        words = np.fromiter(map(numbers.__getitem__, part.spellings), np.int32)
        moved.append(
            part._replace(
                spellings=[],
                entries=part.entries[words >= n_known],
                is_negated=part.is_negated[words >= n_known],
                tokens=words[part.tokens],
                starts=part.starts + n_tokens,
                ends=part.ends + n_tokens,
                texts=part.texts + n_texts,
            )
        )
        n_tokens, n_texts = n_tokens + len(part.tokens), n_texts + int((part.tokens == 0).sum())
    return Part(list(numbers), *map(np.concatenate, list(zip(*moved, strict=True))[1:]))


def _join_compounds(
    words: WordKinds,
    tokens: np.ndarray,
    holders: np.ndarray,
    kinds: np.ndarray,
    meanings: np.ndarray,
) -> np.ndarray:
    """Make one subject of a pair such as خدمة العملاء. Returns each token's length as a subject."""
    numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    stems = np.fromiter(map(numbers.__getitem__, words.stems), np.int32)[tokens]
    spelled, uses = list(numbers), np.bincount(stems)
    places = np.flatnonzero((stems[:-1] > 0) & (stems[1:] > 0) & (holders[:-1] == holders[1:]))
    codes = stems[places].astype(np.int64) * len(spelled) + stems[places + 1]

    listed = [pair.split() for pair in synonyms() if " " in pair]
    known = [numbers[a] * len(spelled) + numbers[b] for a, b in listed if {a, b} <= numbers.keys()]
    may_pair = np.isin(kinds[places], (SUBJECT, UNLISTED)) & (kinds[places + 1] == SUBJECT)
    may_pair &= words.is_definite[tokens[places + 1]] & ~words.is_definite[tokens[places]]
    may_pair &= ~words.is_oblique[tokens[places + 1]]
    pairs, times = np.unique(codes[may_pair], return_counts=True)
    is_usual = times >= np.maximum(_COMPOUND_USES, _COMPOUND_SHARE * uses[pairs // len(spelled)])
    # A verb has its usual object too, and a listed subject needs no second word.
    firsts = [spelled[first] for first in pairs // len(spelled)]
    is_usual &= ~np.array(
        [f.startswith(("ي", "بي", "بت")) or f in synonyms() for f in firsts], bool
    )
    compounds = np.union1d(pairs[is_usual], known).astype(np.int64)

    names = [
        f"{spelled[c // len(spelled)]} {spelled[c % len(spelled)]}" for c in compounds.tolist()
    ]
    rows = [synonyms().get(name, (name, SUBJECT)) for name in names]
    is_compound = np.isin(codes, compounds)
    places, which = places[is_compound], np.searchsorted(compounds, codes[is_compound])
    numbered = [words.names.setdefault(row[0], len(words.names)) for row in rows]
    meanings[places] = np.array(numbered, int)[which]
    kinds[places], kinds[places + 1] = np.array([row[1] for row in rows], int)[which], FILLER
    lengths = np.ones(len(tokens), np.int8)
    lengths[places] = 2
    return lengths


def _named_subjects(
    words: WordKinds, whole: Part, holders: np.ndarray, kinds: np.ndarray
) -> np.ndarray:
    """The token of each clause's subject: its first noun, if it can be one with no preposition."""
    nouns = np.flatnonzero(((kinds == SUBJECT) | (kinds == WHOLE)) & (abs(whole.forces) < 2))
    nouns = nouns[~whole.in_idiom[nouns] | words.is_absence[whole.tokens[nouns - 1]]]
    before = whole.tokens[nouns - 1]
    is_oblique = words.is_oblique[whole.tokens[nouns]] | words.governs[before]
    # In "heavy on the skin" and "burns the skin", the skin is not what is blamed.
    is_listed = np.array([stem in synonyms() for stem in words.stems], bool)[whole.tokens[nouns]]
    starts = np.full(len(whole.starts), NONE)
    for chosen in (nouns[is_oblique & is_listed], nouns[~is_oblique]):
        firsts = chosen[np.diff(holders[chosen], prepend=-1) > 0]
        starts[holders[firsts]] = firsts
    return starts


def _reasons(
    words: WordKinds,
    whole: Part,
    holders: np.ndarray,
    kinds: np.ndarray,
    meanings: np.ndarray,
    subject_starts: np.ndarray,
    subject_ends: np.ndarray,
) -> Reasons:
    """The words that the rules judge, that are negated, or that follow the subject."""
    meant = np.flatnonzero(kinds != FILLER)
    places = np.flatnonzero((kinds != FILLER) & (kinds != NEGATOR) & (kinds != WHOLE))
    places = places[np.append(whole.scores != 0, False)[holders[places]]]
    clauses, kind, own = holders[places], kinds[places], whole.tokens[places]

    # Before the first token lies the end of the last text, which is no negator.
    before = whole.tokens[places - 1]
    negators = places - 1
    for _ in range(_MOST_AUXILIARIES):
        negators -= words.is_auxiliary[whole.tokens[negators]] & (kinds[negators] != NEGATOR)
    has_negator = (kinds[negators] == NEGATOR) & (holders[negators] == clauses)
    # "There is no parking" gives a reason, and "it is not a state" does not.
    has_negator &= (kind != SUBJECT) | (words.is_absence[before] & ~words.is_definite[own])
    is_negated = has_negator | (words.is_negated | whole.is_negated)[own]

    is_named = subject_starts[clauses] != NONE
    after = places - subject_ends[clauses]
    is_close = is_named & (after < _PREDICATE_REACH) & (places >= subject_starts[clauses] - 2)
    is_next = meant[np.searchsorted(meant, places) - 1] < subject_ends[clauses]
    is_predicate = is_close & (after >= 0) & is_next & ~words.is_definite[own] & (kind != SUBJECT)
    # After a bare noun, an unlisted word is more often the rest of its name: ثورة يناير.
    is_predicate &= (kind != UNLISTED) | words.is_determined[
        whole.tokens[subject_ends[clauses] - 1]
    ]

    sign = np.sign(whole.scores[clauses])
    force = whole.forces[places] * sign
    is_judged = ((kind == QUALITY) | (kind == VAGUE) | (kind == VIRTUE)) & (force > 0)
    is_reason = is_judged | is_negated | is_predicate | (kind == FAULT)
    # "Please answer" is no fault, though "nobody answers" is.
    meaning = ((kind == VIRTUE).astype(int) - (kind == FAULT)) * np.where(is_negated, -1, 1)
    is_reason &= (force >= 0) & (meaning * sign >= 0)
    is_reason &= (force < 2) | (meaning != 0)  # Most words of a saying mean nothing alone.
    keys, starts = 2 * meanings[places] + is_negated, np.where(has_negator, negators, places)
    return Reasons(clauses, keys, starts, places + 1, kind == VAGUE, is_close).take(is_reason)


def _with_understood(
    subjects: np.ndarray, gaps: np.ndarray, words: WordKinds, reasons: Reasons
) -> tuple[np.ndarray, np.ndarray]:
    """Each clause's subject, and whether it is the one named.

    A reason that stands apart may imply its own, as "dear" does price. A clause with neither
    keeps the subject just spoken of.
    """
    implied = np.zeros(len(words.names), np.int32)
    for row in set(synonyms().values()):
        if row.about and row.name in words.names:
            implied[words.names[row.name]] = words.names.get(row.about, 0)
    meant = implied[reasons.keys // 2] * ~reasons.is_close
    numbers = np.arange(len(subjects))
    anchors = np.maximum.accumulate(np.where((subjects > 0) | (gaps >= SENTENCE), numbers, 0))
    carries = numbers - anchors <= np.where(gaps == CONTRAST, 1, _SUBJECT_CARRIES)
    understood = subjects[anchors] * carries
    understood[reasons.clauses[meant > 0]] = meant[meant > 0]
    return understood, (understood == subjects) & (subjects > 0)
