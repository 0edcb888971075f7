"""What each word of a collection is: a subject, a quality, or neither, and which are the same.

No tagger is needed. A noun shows itself by how the collection uses it: with the article, or after
a preposition.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from arabsent.lexicon.entries import Entry
from arabsent.lexicon.synonyms import FILLER, QUALITY, SUBJECT, VAGUE, WHOLE, synonyms
from arabsent.text.normalizing import normalize
from arabsent.text.particles import strip_article, whole_words
from arabsent.text.privacy import has_long_number
from arabsent.text.stop_words import negators, stop_words
from arabsent.text.written import LONGEST_WORD, PLACEHOLDER
from arabsent.word_lists import particles, pattern_of

UNLISTED, NEGATOR = VAGUE + 1, VAGUE + 2  # Two more kinds of word.

_NOUN_SHARE = 0.1  # Of a word's uses, those that must show it to be a noun.
_ADJECTIVE_SHARE = 0.6  # Of its uses with the article, those that follow another such word.
_TOKENS_A_USE = 250_000  # In a large collection, rare words are not worth reading.
_PRONOUN = re.compile(f"(?<=...)(?:{'|'.join(particles('pronoun'))})$")
_ENDING = re.compile(f"(?<=...)(?:{'|'.join(particles('noun_ending') + particles('feminine'))})$")
_PERFECT = re.compile(f"^و(?=...)|(?<=...)(?:{'|'.join(particles('perfect_subject'))})$")
_VERB = re.compile(pattern_of("verb"))


@dataclass(frozen=True)
class WordKinds:
    """Arrays with an item for each word."""

    kinds: np.ndarray
    meanings: np.ndarray  # Synonyms, and the forms of one word, share a number in `names`.
    stems: list[str]
    is_definite: np.ndarray
    is_determined: np.ndarray  # By the article or by a pronoun.
    is_oblique: np.ndarray  # Whether it has a preposition attached.
    governs: np.ndarray  # Whether it is a preposition or a verb, which an object follows.
    is_negated: np.ndarray  # By itself, as مبيشتغلش is.
    is_absence: np.ndarray  # Whether it can say that there is none of a thing, as بدون does.
    is_auxiliary: np.ndarray  # Whether a negator acts through it, as through يتم.
    names: dict[str, int]

    @classmethod
    def of(
        cls, spellings: list[str], forms: list[str], entries: list[Entry | None], tokens: np.ndarray
    ) -> Self:
        """Read words as written and normalised, with their entries and their uses in order."""
        uses = np.bincount(tokens, minlength=len(forms))
        skipped, negating = stop_words(), negators()
        read = [
            word
            for word in np.flatnonzero(uses > len(tokens) // _TOKENS_A_USE).tolist()
            if len(forms[word]) <= LONGEST_WORD and forms[word].isalnum()
            if not (forms[word].isdigit() or has_long_number(forms[word]))
            if not PLACEHOLDER.fullmatch(spellings[word])
        ]
        kinds, meanings = np.full(len(forms), FILLER, np.int8), np.zeros(len(forms), np.int32)
        is_definite, is_owned, is_oblique, is_verb, is_negated = np.zeros((5, len(forms)), bool)
        is_preposition, is_absence, is_auxiliary = (
            _matching(kind, forms, read) for kind in ("preposition", "absence", "auxiliary")
        )
        stems = [""] * len(forms)
        for word in read:
            form = forms[word]
            if form in negating:
                kinds[word] = NEGATOR
            elif len(form) > 1 and (form not in skipped or form in synonyms()):
                stems[word] = strip_article(form)
                is_definite[word] = stems[word] != form
        read = [word for word in read if stems[word]]

        def count_after(earlier: np.ndarray) -> np.ndarray:
            return np.bincount(tokens[1:][earlier[tokens[:-1]]], minlength=len(forms))

        shown = np.where(is_definite, uses, count_after(is_preposition))
        nouns = _nouns(
            stems, uses, shown, is_definite * uses, is_definite * count_after(is_definite)
        )
        names, known = {"": 0}, set(stems)
        for word in read:
            bare = stems[word]
            if _is_fused(bare, entries[word], nouns, known):
                bare, is_negated[word] = bare.removeprefix("و")[2:], True
            name, kinds[word], stems[word] = _meaning(bare, entries[word], nouns)
            meanings[word] = names.setdefault(name, len(names))
            form = forms[word].removeprefix("و")
            is_oblique[word] = form[0] in "بل" and stems[word][0] != form[0]
            is_owned[word] = stems[word] != bare and bool(_PRONOUN.search(bare))
            verb = _VERB.fullmatch(forms[word]) if kinds[word] > SUBJECT else None
            is_verb[word] = bool(verb) and not form.startswith("ت")  # So do many nouns.
            is_negated[word] |= bool(verb and (verb["not"] or verb["sh"]))
        return cls(
            kinds, meanings, stems, is_definite, is_definite | is_owned,
            is_oblique, is_preposition | is_verb, is_negated, is_absence, is_auxiliary, names,
        )  # fmt: skip


def _matching(kind: str, forms: list[str], read: list[int]) -> np.ndarray:
    pattern, found = re.compile(pattern_of(kind)), np.zeros(len(forms), bool)
    found[[word for word in read if pattern.fullmatch(forms[word])]] = True
    return found


def _is_fused(word: str, entry: Entry | None, nouns: set[str], known: set[str]) -> bool:
    """Whether it is a negator and another word with no space between them: مانزل."""
    is_itself = word in nouns or word in synonyms() or (entry and "fixed" not in entry.forms)
    word = word.removeprefix("و")
    return word.startswith(("ما", "لا")) and len(word) > 4 and word[2:] in known and not is_itself


def _nouns(stems: list[str], *counts: np.ndarray) -> set[str]:
    """The stems that are used as nouns, given the counts of each word's kinds of use."""
    numbers = {stem: number for number, stem in enumerate(dict.fromkeys(stems))}
    groups = np.fromiter(map(numbers.__getitem__, stems), int, len(stems))
    uses, shown, definite, following = (np.bincount(groups, count) for count in counts)
    is_noun = (shown >= _NOUN_SHARE * uses) & (following <= _ADJECTIVE_SHARE * definite)
    return {stem for stem, number in numbers.items() if stem and is_noun[number]}


def _meaning(bare: str, entry: Entry | None, nouns: set[str]) -> tuple[str, int, str]:
    """A word's name, its kind and its stem."""
    listed = synonyms()
    lemma = _normalised(entry.term) if entry and entry.has_meaning else ""
    readings = list(_readings(bare))
    verb = _VERB.fullmatch(bare)
    action = "ي" + (verb["stem"] or verb["negated_stem"]) if verb else ""
    # A noun in its own right is not read as another word with a particle: لحمة, بنكهة.
    is_plain = bare in nouns or bare in whole_words()
    as_verb = () if is_plain else (action, _PERFECT.sub("", bare))
    for stem in (bare, lemma, *(_singulars(bare) if is_plain else readings), *as_verb):
        if stem in listed:
            name, kind, _ = listed[stem]
            is_action = kind in (WHOLE, SUBJECT) and stem not in (bare, lemma, *readings)
            return ("", FILLER, stem) if kind == FILLER or is_action else (name, kind, stem)
    if entry and entry.aspect and "verb" not in entry.forms:
        return lemma, SUBJECT, lemma
    if entry and (entry.score or entry.abuse):
        if entry.score > 0 and "adjective" in entry.forms and bare in nouns:
            return bare, SUBJECT, bare  # Here الكريم is a cream, and not generous.
        kind = FILLER if entry.abuse else VAGUE if "comparative" in entry.forms else QUALITY
        return lemma, kind, lemma
    if entry and entry.has_meaning:
        return "", FILLER, bare
    for stem in (*_singulars(bare), bare) if is_plain else readings:
        if stem in nouns:
            return stem, SUBJECT, stem
    return action[1:] or _ENDING.sub("", bare.removeprefix("و")), UNLISTED, bare


def _readings(word: str) -> Iterator[str]:
    """The word without its particles, pronoun or ending, from the least changed."""
    for prefix in ("", *particles("lone_particle")):
        if word.startswith(prefix) and len(word) > len(prefix) + 2:
            rest = word[len(prefix) :]
            yield rest
            if (owned := _PRONOUN.sub("", rest)) != rest:
                yield owned[:-1] + "ه" if owned.endswith("ت") and owned[-2] != "ا" else owned
                yield owned
            yield from _singulars(rest)


def _singulars(word: str) -> tuple[str, ...]:
    if len(word) > 4 and word.endswith(("ات", "ين", "ون")):
        return (word[:-2] + "ه", word[:-2]) if word.endswith("ات") else (word[:-2],)
    return ()


@cache
def _normalised(term: str) -> str:
    return strip_article(normalize([term])[0])
