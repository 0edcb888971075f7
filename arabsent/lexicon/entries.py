"""What the tables say about a term, checked and gathered in one place."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from arabsent.errors import ArabsentError
from arabsent.text.characters import CharacterTables
from arabsent.text.normalizing import normalize
from arabsent.word_lists import Row, cell_items

ASPECTS = (
    "delivery", "customer service", "price", "recommendation and suggestion", "administration",
    "service", "product", "market", "ambiance", "overall",
)  # fmt: skip
OVERALL = "overall"  # The aspect of an opinion that has no other subject.
ABUSE_KINDS = ("insult", "obscene", "curse", "threat", "slur")
FORMS = ("noun", "adjective", "comparative", "verb", "fixed")
ROLES = ("and", "contrast", "concession", "question", "wish", "than", "than you")
MARKS = {",": ",;:()-|", ".": ".!", "?": "?"}  # Each role of punctuation, and its marks.
STRONGEST = 3
LONGEST_TERM = 12  # Words. It bounds the work at each word of a text.

WordLists = Mapping[str, Sequence[Row]]


@dataclass(slots=True, eq=False)
class Entry:
    """A word or phrase, with its meaning in every table that lists it."""

    term: str
    score: float = 0  # From -3 to 3.
    implied_aspect: str = ""  # What the opinion is about wherever it stands: غالي is about price.
    abuse: str = ""  # One of ABUSE_KINDS.
    abuse_score: float = 0  # From -1, abusive only in some uses, to -3.
    aspect: str = ""  # The aspect that it names.
    reach: int | None = None  # For a negator: how many words ahead it acts.
    factor: float = 1  # For an intensifier.
    role: str = ""  # One of ROLES, or a punctuation mark's.
    forms: set[str] = field(default_factory=set)
    arabizi: list[str] = field(default_factory=list)

    @property
    def is_emoji(self) -> bool:
        """Whether it is an emoji or an emoticon."""
        return not self.term[0].isalnum()

    @property
    def has_meaning(self) -> bool:
        """False for a word listed only so that it is not mistaken for another."""
        is_grammar = self.reach is not None or self.factor != 1 or self.role
        return bool(self.score or self.abuse or self.aspect or is_grammar)


def _number(row: Row, column: str, low: float, high: float) -> float:
    cell = row.get(column, "")
    try:
        value = float(cell.replace(",", ".").replace("٫", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise ValueError(f"{column} must be a number from {low} to {high}, not {cell!r:.40}")
    return value


def _choice(row: Row, column: str, choices: Sequence[str]) -> str:
    if (cell := row.get(column, "").lower()) not in choices:
        raise ValueError(f"{column} must be one of {', '.join(choices)}, not {cell!r:.40}")
    return cell


def _aspect(row: Row) -> str:
    return " ".join(row.get("aspect", "").lower().replace("_", " ").split())


def _sentiment(row: Row) -> dict[str, Any]:
    named = {"positive": 2, "neutral": 0, "negative": -2}.get(row.get("score", "").lower())
    score = _number(row, "score", -STRONGEST, STRONGEST) if named is None else named
    return {"score": score} | ({"implied_aspect": _aspect(row)} if row.get("aspect") else {})


def _abusive(row: Row) -> dict[str, Any]:
    score = _number(row, "score", -STRONGEST, 0) if row.get("score") else -2
    return {"abuse": _choice(row, "kind", ABUSE_KINDS) if score else "", "abuse_score": score}


# Each table, and how one of its rows becomes fields of an Entry.
FIELDS: dict[str, Callable[[Row], dict[str, Any]]] = {
    "emoji": _sentiment,
    "sentiment": _sentiment,
    "abusive": _abusive,
    "aspects": lambda row: {"aspect": _aspect(row)},
    "negators": lambda row: {"reach": int(_number(row, "reach", 0, 10))},
    "intensifiers": lambda row: {"factor": _number(row, "factor", 0, 10)},
    "connectives": lambda row: {"role": _choice(row, "role", ROLES)},
    "stop_words": lambda row: {},
    "whole_words": lambda row: {},
}
_INFLECTED = ("sentiment", "abusive", "aspects", "whole_words")


def read_row(table: str, row: Row) -> tuple[str, dict[str, Any]]:
    """A row's form, if it gives one, and fields. A cell that makes no sense raises ValueError."""
    form = _choice(row, "form", FORMS) if row.get("form") else ""
    return form, FIELDS[table](row)


def check_length(written: str, normalised: str) -> None:
    """Refuse a term, or an Arabizi form of one, that is empty or too long to match quickly."""
    if not normalised or normalised.count(" ") >= LONGEST_TERM:
        raise ArabsentError(
            "The term {written!r:.40} must have 1 to {limit} words.",
            "term_length",
            written=written,
            limit=LONGEST_TERM,
        )


def gather(tables: WordLists, characters: CharacterTables) -> dict[str, Entry]:
    """The entries by normalised term. Within a table, a later row overrides an earlier one."""
    entries: dict[str, Entry] = {}
    for table in FIELDS:
        rows = tables[table]
        for row, key in zip(
            rows, normalize([row["term"] for row in rows], characters), strict=True
        ):
            check_length(row["term"], key)
            form, fields = read_row(table, row)
            entry = entries.get(key) or entries.setdefault(key, Entry(row["term"]))
            if form or not entry.forms:
                entry.forms.add(form or ("noun" if table in _INFLECTED else "fixed"))
            entry.arabizi += cell_items(row.get("arabizi", ""))
            for name, value in fields.items():
                setattr(entry, name, value)
    return entries
