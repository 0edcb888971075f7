"""Numbers and users' texts, as the pages show them."""

import re
from collections.abc import Iterable

from markupsafe import Markup

_ADDRESS = r"https?://[!-~]+|@[A-Za-z0-9_]+"
_ARABIC, _LATIN = re.compile("[\u0621-\u06d3\ufb50-\ufefc]+"), re.compile("[A-Za-z]+")
# Controls that would reverse a text or that HTML forbids. A lone surrogate cannot be written.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LETTER = r"[^\W_]"


def thousands(number: int) -> str:
    """12,345."""
    return f"{number:,}"


def percent(share: float | None) -> str:
    """A share, never rounded to none or to all."""
    if share is None:
        return "–"
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"


def points(net: float | None) -> str:
    """Net sentiment from −100 to +100."""
    if net is None:
        return "–"
    return f"{round(net * 100):+}".replace("-", "−") if round(net * 100) else "0"


def direction(text: str) -> str:
    """Which way a text runs. `dir="auto"` goes by the first letter, which may be a brand's."""
    prose = re.sub(_ADDRESS, "", text)
    return "rtl" if 4 * len(_ARABIC.findall(prose)) > len(_LATIN.findall(prose)) else "ltr"


def post(text: str, marked: Iterable[str] = (), longest: int = 420) -> Markup:
    """A user's text as an escaped paragraph in its own direction, with some words marked."""
    if len(text) > longest:
        text = text[:longest].rsplit(" ", 1)[0] + "…"
    text = _CONTROLS.sub("", text)
    words = "|".join(map(_whole_word, sorted(filter(None, marked), key=len, reverse=True)))
    pieces = re.split(f"({_ADDRESS})|({words or '(?!)'})", text)
    wrappers = (Markup("{}"), Markup('<bdi dir="ltr">{}</bdi>'), Markup("<mark>{}</mark>"))
    body = Markup().join(wrappers[n % 3].format(piece) for n, piece in enumerate(pieces) if piece)
    return Markup('<p class="post" dir="{}">{}</p>').format(direction(text), body)


def _whole_word(word: str) -> str:
    """A mark inside a word would break the joins of its letters."""
    escaped = re.escape(word)
    return f"(?<!{_LETTER}){escaped}(?!{_LETTER})" if re.match(_LETTER, word) else escaped
