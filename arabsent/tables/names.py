"""What people call their columns, in English, Arabic and French."""

import re
from functools import lru_cache

from arabsent.labels.spellings import plain_spelling
from arabsent.word_lists import cell_items, shipped_rows

_WORD_BREAK = re.compile(r"[\W_]+")
_PATH_DOT = re.compile(r"(?<=\w)\.(?=\w)")
_BARE_KEYS = ("value", "rendered")  # Instagram's `Comment.value`, WordPress's `content.rendered`.
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """A heading's words, in plain spelling and without the Arabic article."""
    words = _WORD_BREAK.split(plain_spelling(_CAMEL_CASE.sub(" ", name[:200])))
    return tuple(word.removeprefix("ال") for word in words if word)


def _groups(role: str) -> list[frozenset[tuple[str, ...]]]:
    rows = [row for row in shipped_rows("column_names") if row["role"] == role]
    return [frozenset(map(name_words, cell_items(row["names"]))) for row in rows]


def _words(role: str) -> frozenset[str]:
    return frozenset(word for group in _groups(role) for name in group for word in name)


# For each role, groups of names from the surest down. A name beats those of later groups.
NAMES = {role: _groups(role) for role in ("text", "label", "date")}
OTHER_NAMES = frozenset().union(*_groups("other"))
ASKING_WORDS = _words("asking")
_QUALIFIERS = _words("qualifier")
_LABELS_TOO = frozenset().union(*_groups("label too"))


def own_name(name: str) -> str:
    """The part of a dotted name that says what it holds: `text` in `review.text`."""
    parts = _PATH_DOT.split(name)
    return parts[-2] if len(parts) > 1 and parts[-1] in _BARE_KEYS else parts[-1]


def depth(name: str) -> int:
    """How deeply a field is nested."""
    return len(_PATH_DOT.findall(name))


def is_named(heading: str, role: str) -> bool:
    """Whether a heading is one of the usual names for a role."""
    return any(name_words(heading) in group for group in NAMES[role])


def is_known(heading: str) -> bool:
    """Whether a cell is a usual name for a column of any kind, and not a usual label too."""
    if name_words(heading) in _LABELS_TOO:
        return False
    return name_words(heading) in OTHER_NAMES or any(is_named(heading, role) for role in NAMES)


def names_texts_only(heading: str) -> bool:
    """Whether a cell is a name for texts, as `Customer Feedback` is and `Great Post` is not."""
    rest = [word for word in name_words(heading) if word not in _QUALIFIERS and not word.isdigit()]
    return is_named(heading, "text") or is_named(" ".join(rest), "text")


def is_made_of_names(heading: str) -> bool:
    """Whether a cell in Latin letters has only the words of usual names, as `Review Title` does."""
    words = name_words(heading)
    return heading.isascii() and bool(words) and all(w in _QUALIFIERS or is_known(w) for w in words)


def hints_at(heading: str, role: str) -> bool:
    """Whether a heading holds a usual name among other words, as `Majority_Label` does."""
    return any(is_named(word, role) for word in name_words(heading))
