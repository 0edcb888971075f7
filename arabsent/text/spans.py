"""From a normalised word back to the stretch of the raw text that it was read from."""

import re
from collections.abc import Iterator

from arabsent.text.characters import CharacterTables
from arabsent.text.known_words import LONGEST_WORD
from arabsent.text.normalizing import normalize

# A word as it was typed: letters, with the marks that the normaliser sees through.
_WRITTEN = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u064b-\u065f\u0670\u200b-\u200f$]|\b'\b)+")
_STARS = re.compile(r"\*{1,12}")
_LONGEST_SPAN = 4 * LONGEST_WORD


def as_typed(
    texts: list[str], tokens: list[list[str]], tables: CharacterTables
) -> list[dict[str, str]]:
    """For each text and its tokens, how each word was first typed: حمار may give ح.مار."""
    spellings = _by_token([_WRITTEN.findall(text) for text in texts], tables)
    if tables.featuriser == 1:  # Its explanations stay as they were released.
        return spellings
    rows = [
        row
        for row, own in enumerate(tokens)
        if any(token not in spellings[row] and token.isalnum() for token in own)
    ]
    joined = _by_token([list(_runs_of_pieces(texts[row])) for row in rows], tables)
    for row, found in zip(rows, joined, strict=True):
        spellings[row] = found | spellings[row]
    return spellings


def _by_token(spans: list[list[str]], tables: CharacterTables) -> list[dict[str, str]]:
    distinct = list({span for own in spans for span in own})
    token_of = dict(zip(distinct, normalize(distinct, tables), strict=True))
    return [{token_of[span]: span for span in reversed(own)} for own in spans]


def _runs_of_pieces(text: str) -> Iterator[str]:
    pieces = [match.span() for match in _WRITTEN.finditer(text)]
    for number, (start, _) in enumerate(pieces):
        for _, end in pieces[number : number + LONGEST_WORD]:
            if end - start <= _LONGEST_SPAN:
                yield text[start:end]
                if stars := _STARS.match(text, end):
                    yield text[start : stars.end()]
