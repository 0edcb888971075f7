"""Taking a post apart for translation, and putting its emoji, links and hashtags back.

Translation models drop or mangle these marks, and any placeholder for them. So a model is given
words alone, a sentence at a time, and each mark returns to the same relative place.
"""

import html
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
import regex

from arabsent.text.characters import Steps, character_tables
from arabsent.text.markup import ADDRESS, SYMBOL, mask_markup
from arabsent.text.normalizing import code_points, decode
from arabsent.word_lists import pattern_of

# It reads a text in which the normaliser's own rules have masked the addresses and the symbols.
_MARK = regex.compile(
    "|".join(
        [
            rf"{chr(ADDRESS)}+(?:\w\S*)?",  # An accented letter does not end @José.
            rf"(?:{chr(SYMBOL)}|\S[\uFE0F\u20E3]+)+",  # With keycaps, and arrows drawn as emoji.
            pattern_of("face"),  # Those that the normaliser takes for punctuation.
            r"(?<!&)#(?=[\d_]*+\p{L})\w++",
            r"(?i:\bhttps?\b)",  # Some corpora cut every link down to this.
            r"\r\n?|\n",
        ]
    )
)
_LONGEST_SENTENCE = 80  # Words and marks. Models are trained on sentences, and skip parts of more.
_LETTER = regex.compile(r"\p{L}")
_WORD = regex.compile(r"\w+")
_HUMP = regex.compile(r"_+|(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll})")
_STOP = regex.compile(r"[.!?؟][\"'”»)]?$")
_ABBREVIATION = regex.compile(rf"(?:\p{{L}}\.)+|{pattern_of('abbreviation')}|.*\.\.")


@dataclass
class Sentence:
    """Words to translate, and the marks among them, each with the number of words before it."""

    words: list[str] = field(default_factory=list)
    marks: list[tuple[int, str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(self.words)

    def phrases(self) -> list[str]:
        """What has to be translated: the sentence and the words of its hashtags."""
        tags = [hashtag_words(mark) for _, mark in self.marks if _is_hashtag(mark)]
        return [phrase for phrase in (self.text, *tags) if has_letters(phrase)]

    def rebuild(self, translations: Mapping[str, str]) -> list[str]:
        """The translated words, with the marks among them. What has no translation is kept."""
        words = _plain_words(translations[self.text]) if self.text in translations else self.words
        placed: list[list[str]] = [[] for _ in range(len(words) + 1)]
        for before, mark in self.marks:
            if _is_hashtag(mark):
                parts = _WORD.findall(translations.get(hashtag_words(mark), ""))
                mark = "#" + "_".join(parts) if has_letters("".join(parts)) else mark
                if 0 < before < len(self.words) and _tag_in_place(words, parts):
                    continue
            placed[round(len(words) * before / max(1, len(self.words)))].append(mark)
        pieces = zip(placed, [*words, ""], strict=True)
        return [piece for marks, word in pieces for piece in (*marks, word) if piece]


def take_apart(text: str) -> list[Sentence]:
    """Split a post into sentences."""
    return [_sentence(pieces) for pieces in _split(text)]


def put_together(sentences: list[Sentence], translations: Mapping[str, str]) -> str:
    """Join the sentences of a post, with `translations` for their phrases."""
    pieces = [piece for sentence in sentences for piece in sentence.rebuild(translations)]
    return "\n".join(line.strip() for line in " ".join(pieces).split("\n"))


def hashtag_words(hashtag: str) -> str:
    """`#BadService` and `#bad_service` as separate words."""
    return _HUMP.sub(" ", hashtag[1:]).strip()


def has_letters(text: str) -> bool:
    """Whether there is anything to translate."""
    return _LETTER.search(text) is not None


def _parts(text: str) -> Iterator[tuple[str, bool]]:
    """The marks and what lies between them, each with whether it is a mark."""
    codes, tables = code_points([text])[0], character_tables(Steps())
    mask_markup(codes, tables.cells, tables.entities, masked := codes.astype(np.int32))
    end = 0
    for mark in _MARK.finditer(decode(masked)):
        yield text[end : mark.start()], False
        yield text[mark.start() : (end := mark.end())], True
    yield text[end:], False


def _split(text: str) -> Iterator[list[tuple[str, bool]]]:
    """Each sentence's pieces, with whether a piece is a mark."""
    pieces: list[tuple[str, bool]] = []
    for part, is_mark in _parts(text):
        for piece in [part] if is_mark else html.unescape(part).split():
            pieces.append((piece if piece.strip() else "\n", is_mark))
            stops = not is_mark and _STOP.search(piece) and not _ABBREVIATION.fullmatch(piece)
            if stops or not piece.strip() or len(pieces) == _LONGEST_SENTENCE:
                yield pieces
                pieces = []
    if pieces:
        yield pieces


def _sentence(pieces: list[tuple[str, bool]]) -> Sentence:
    spoken = [
        place for place, (piece, mark) in enumerate(pieces) if not mark and has_letters(piece)
    ]
    sentence = Sentence()
    for place, (piece, is_mark) in enumerate(pieces):
        if not is_mark:
            sentence.words.append(piece)
            continue
        sentence.marks.append((len(sentence.words), piece))
        if _is_hashtag(piece) and spoken and spoken[0] < place < spoken[-1]:
            sentence.words += hashtag_words(piece).split()  # The sentence needs its words.
    return sentence


def _is_hashtag(mark: str) -> bool:
    return mark.startswith("#") and not mark[1:].startswith(("\ufe0f", "\u20e3"))


def _plain_words(translation: str) -> list[str]:
    """The words of a translation, without the marks that the model made up."""
    parts = _parts(translation.replace("#", ""))
    return " ".join(part for part, is_mark in parts if not is_mark).split()


def _tag_in_place(words: list[str], parts: list[str]) -> bool:
    """Turn the first run of `parts` among `words` into a hashtag, if there is one."""
    for start, word in enumerate(words if has_letters("".join(parts)) else []):
        end = start + len(parts)
        if word == parts[0] and words[start:end] == parts:
            words[start:end] = ["#" + "_".join(parts), *[""] * (len(parts) - 1)]
            return True
    return False
