"""Greetings and pious formulas, which people add to a post on any subject."""

import re

# These stay in phrases and names, such as حزب الله, but are never keywords by themselves.
INVOCATIONS = frozenset({"الله", "لله", "بالله", "اللهم"})

_FORMULAS = re.compile(
    r"\b(?:"
    r"(?:(?:ال)?سلام عليكم|و?عليكم السلام)(?: ?و ?رحم[ةه] الله(?: تعال[ىي])?(?: ?و ?بركات[هة])?)?"
    r"|(?:صباح|مساء?)[ _](?:الخير|النور)"
    r"|(?:[اإ]ن|ما) ?شاء? ?الله"
    r"|لو سمحت(?:وا?|م|ي)?"
    r")\b"
)


def without_formulas(texts: list[str]) -> list[str]:
    """Put a full stop in the place of each. The texts may be raw or normalised."""
    return [_FORMULAS.sub(".", text) for text in texts]
