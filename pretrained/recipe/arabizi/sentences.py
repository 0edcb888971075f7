"""Sentences to learn languages from: real ones, and mixtures made from real parts."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator

from arabsent.text.arabizi.alphabet import DIALECTS
from pretrained.recipe.arabizi.languages import ARABIZI, ENGLISH, FOREIGN, FRENCH, UNKNOWN, Sentence
from pretrained.recipe.arabizi.rules import Pair
from pretrained.recipe.arabizi.sources import Sources, listed_words, own_table

ROMANISED_TEXTS = 15_000  # For each dialect.
REAL_REPEATS = 4  # Real mixed sentences are few, and worth more than made ones.
LONE_WORDS = {ENGLISH: 20_000, FRENCH: 4_000}

_HAIFA_LABELS = {"Arabizi": ARABIZI, "English": ENGLISH, "French": FRENCH}
_NARABIZI_LABELS = {"ar_dz": ARABIZI, "ar_msa": ARABIZI, "en": ENGLISH, "fr": FRENCH}
_NAMES = re.compile(r"[@#]\w+|https?\S*|\\[un]\w*|\b(?:URL|USER|LF|NEWLINE)\b")
_LATIN = re.compile("[A-Za-z]")

Romaniser = Callable[[list[str], str], list[str]]


def training_sentences(
    sources: Sources,
    arabic: list[tuple[str, str | None]],
    pairs: list[Pair],
    romanise: Romaniser,
    seed: int,
) -> list[Sentence]:
    """Everything that the language model learns from."""
    rng = random.Random(seed)
    foreign = _foreign_texts(sources)
    mixer = _Mixer(foreign, rng)
    sentences = REAL_REPEATS * list(_real_sentences(sources))
    sentences += [[(text, label)] for label, texts in foreign.items() for text in texts]
    sentences += 2 * [[(pair.latin, ARABIZI)] for pair in pairs if not mixer.is_common(pair.latin)]
    for label, count in LONE_WORDS.items():
        sentences += [[(word, label)] for word in mixer.lone_words(label, count)]
    for *_, spellings in REAL_REPEATS * listed_words():
        # Alone, `had` and `men` are English.
        sentences += [
            [(word, ARABIZI)]
            for word in spellings.replace("^", "").split()
            if not mixer.is_common(word)
        ]

    for dialect in DIALECTS:
        own = [text for text, name in arabic if name == dialect and not _LATIN.search(text)]
        texts = rng.sample(own, ROMANISED_TEXTS)
        for text, romanised in zip(texts, romanise(texts, dialect), strict=True):
            sentences.append(mixer.mix(romanised.split(), text.split(), dialect))
            word = rng.choice(romanised.split() or [""])
            if not mixer.is_common(word):
                sentences.append([(word, ARABIZI)])
    # Outside the Maghreb, a few Latin words amid Arabic script are nearly always foreign.
    for text, name in arabic:
        if name != "maghrebi" and 0 < len(_LATIN.findall(text)) < len(text) / 4:
            sentences.append([(_NAMES.sub(" ", re.sub(r"\b(?:url|lf)\b", "", text)), FOREIGN)])
    return sentences


def _real_sentences(sources: Sources) -> Iterator[Sentence]:
    for _, rows in sources.haifa_words().groupby(["sen_id", "sen_num"], sort=False):
        labels = [_HAIFA_LABELS.get(label, UNKNOWN) for label in rows.label]
        yield list(zip(rows.text, labels, strict=True))
    for _, rows in sources.rows("narabizi_translit").groupby("sent_id", sort=False):
        labels = [_NARABIZI_LABELS.get(label, UNKNOWN) for label in rows.lang]
        yield list(zip(rows.source, labels, strict=True))


def _foreign_texts(sources: Sources) -> dict[int, list[str]]:
    flores = sources.rows("flores_sib200")
    english = [
        *sources.rows("tweeteval_sentiment_en").text,
        *sources.rows("tweeteval_hate_en").text,
        *sources.rows("sadid_en_lev").source,
        *flores.source,
    ]
    french = [*sources.rows("umsab_fr").text, *flores.french]
    return {
        label: [_NAMES.sub(" ", text) for text in dict.fromkeys(texts)]
        for label, texts in ((ENGLISH, english), (FRENCH, french))
    }


class _Mixer:
    """Switches language as bilingual writers do: for a noun, a set phrase or a clause."""

    def __init__(self, foreign: dict[int, list[str]], rng: random.Random) -> None:
        self.rng = rng
        self.texts = {label: [text.split() for text in texts] for label, texts in foreign.items()}
        self.counts = {
            label: Counter(re.findall(r"\b[a-zé]+\b(?!')", " ".join(texts)))
            for label, texts in foreign.items()
        }
        self.nouns = {
            label: [word for word, count in counts.items() if count > 1 and len(word) > 3]
            for label, counts in self.counts.items()
        }
        rows = own_table("foreign.tsv")
        self.phrases = {
            label: [phrase for language, phrase in rows if language == name]
            for label, name in ((ENGLISH, "english"), (FRENCH, "french"))
        }

    def is_common(self, word: str) -> bool:
        """Whether it is an everyday English word."""
        return self.counts[ENGLISH][word] > 20

    def lone_words(self, label: int, count: int) -> list[str]:
        """Words as a one-word comment would have them."""
        counts = self.counts[label]
        words = [
            word for word in counts if counts[word] > 1 and (len(word) > 3 or counts[word] > 20)
        ]
        drawn = self.rng.choices(words, [counts[word] ** 0.5 for word in words], k=count)
        return drawn + REAL_REPEATS * self.phrases[label]

    def mix(self, romanised: list[str], arabic: list[str], dialect: str) -> Sentence:
        """A romanised text, as it is or with other languages or Arabic script mixed in."""
        rng = self.rng
        french = {"maghrebi": 0.85, "levantine": 0.2}.get(dialect, 0.02)
        label = FRENCH if rng.random() < french else ENGLISH
        start = rng.randrange(max(1, len(romanised) - 8))
        words = romanised[start : start + rng.choice([2, 3, 5, 8, 12, 20])]
        if rng.random() < 0.03:
            words = [word.upper() for word in words]
        sentence = [
            (self._cased(word, 0.04 if at else 0.4), ARABIZI) for at, word in enumerate(words)
        ]
        for _ in range(rng.choice([0, 0, 1, 1, 2])):
            sentence.insert(rng.randint(0, len(sentence)), (self._insertion(label), label))
        if rng.random() < 0.05:
            sentence.insert(rng.randint(0, len(sentence)), (" ".join(arabic[:4]), UNKNOWN))
        return sentence

    def _insertion(self, label: int) -> str:
        rng = self.rng
        kind = rng.random()
        if kind < 0.7:
            return self._cased(
                rng.choice((self.phrases if kind < 0.35 else self.nouns)[label]), 0.1
            )
        words = rng.choice(self.texts[label])
        start = rng.randrange(max(1, len(words) - 3))
        return " ".join(words[start : start + rng.randint(2, 8)])

    def _cased(self, word: str, capitals: float) -> str:
        return word.capitalize() if self.rng.random() < capitals else word
