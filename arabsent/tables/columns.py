"""Which column holds the texts, the labels or the dates."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, overload

import numpy as np

from arabsent.errors import ArabsentError, Notice, Setting
from arabsent.tables.cells import Labels, kind, repeats
from arabsent.tables.dates import is_timestamp
from arabsent.tables.names import (
    NAMES,
    OTHER_NAMES,
    depth,
    hints_at,
    is_known,
    name_words,
    own_name,
)
from arabsent.tables.notices import tell
from arabsent.tables.reading_options import AUTOMATIC, Reading
from arabsent.tables.table import Table, is_text

SAMPLE_ROWS = 400


@overload
def find_column(
    table: Table, role: str, reading: Reading = ..., required: Literal[True] = ...
) -> str: ...
@overload
def find_column(
    table: Table, role: str, reading: Reading = ..., required: bool = ...
) -> str | None: ...
def find_column(
    table: Table, role: str, reading: Reading = AUTOMATIC, required: bool = True
) -> str | None:
    """The name of the column of texts, labels or dates.

    It is the one that `reading` names, or else the one with a usual English or Arabic name, or
    else the only one whose content fits. Where several could be meant, the error lists them.

    Parameters
    ----------
    table : Table
    role : {"text", "label", "date"}
    reading : Reading
    required : bool
        Whether a table without such a column is an error, rather than giving `None`.
    """
    setting = Setting(f"{role}_column")
    if (chosen := getattr(reading, f"{role}_column")) is not None:
        return named_column(table, chosen, setting)
    # Spread over the table, since a file is often sorted by its labels.
    rows = np.linspace(0, len(table) - 1, min(len(table), SAMPLE_ROWS)).astype(int)
    sample = _Evidence(table.take(rows), role, reading)
    found = next(filter(None, sample.candidates()), [])
    if len(found) > 1 and not (role == "date" and sample.same_days(found)):
        raise ArabsentError(
            "Several columns could hold the {role}s: {choices}. Choose one with {setting}.",
            f"{role}_column_in_doubt",
            found,
            role=role,
            setting=setting,
        )
    if found:
        if len(table.names) > 1:
            wording = 'Taking the {role}s from the column "{name}".'
            tell(Notice(wording, f"{role}_column_found", role=role, name=found[0], setting=setting))
        return found[0]
    if not required:
        return None
    if len(table.names) == 1 and _holds_delimiters(sample.table):
        raise ArabsentError(
            "No column holds {role}s: the file was read as a single column. If its lines hold "
            "several cells, give the character between them with {setting}.",
            "single_column",
            role=role,
            setting=Setting("delimiter"),
        )
    raise ArabsentError(
        "No column seems to hold {role}s. Choose one of {choices} with {setting}.",
        f"no_{role}_column",
        table.names,
        role=role,
        setting=setting,
    )


def _holds_delimiters(table: Table) -> bool:
    """Whether a table's one column was read from lines, most of which could be cut into cells."""
    (name,) = table.names
    cut = [not set(text).isdisjoint("\t;,|؛") for text in table.texts(name)]
    return is_text(table.columns[name]) and 2 * sum(cut) > len(cut)


def named_column(table: Table, name: str, setting: Setting | Notice) -> str:
    """The column that a user gave to `setting`, by its name in any case or by its number."""
    if name in table.columns:
        return name
    for part in (str, own_name):
        alike = [own for own in table.names if name_words(part(own)) == name_words(name) != ()]
        if len(alike) == 1:
            return alike[0]
    if name.isdecimal() and 1 <= int(name) <= len(table.names):
        return table.names[int(name) - 1]
    raise ArabsentError(
        '{setting}: there is no column "{name}". The columns are {choices}.',
        "no_such_column",
        table.names,
        setting=setting,
        name=name,
    )


class _Evidence:
    """Some rows of a table, judged for one role."""

    def __init__(self, table: Table, role: str, reading: Reading) -> None:
        self.table, self.role = table, role
        given = {other: getattr(reading, f"{other}_column") for other in NAMES}
        spoken_for = {
            named_column(table, name, Setting(f"{other}_column"))
            for other, name in given.items()
            if name is not None
        }
        self.names = [name for name in table.names if name not in spoken_for]

    def candidates(self) -> Iterator[list[str]]:
        """Sets of columns that could have the role, from the surest evidence down."""
        groups = [
            [name for name in self.names if depth(name) == level and self._words(name) in group]
            for level in sorted(
                set(map(depth, self.names))
            )  # A post's own date, then its author's.
            for group in NAMES[self.role]
        ]
        hinted = [name for name in self.names if hints_at(name, self.role)]
        for named in groups:
            if found := [name for name in named if self._could_be(name)]:
                # A nested `reply.text` does not outrank the record's own `opinion_ar`.
                outer = [name for name in hinted if depth(name) < depth(found[0])]
                yield self._or_fuller(found) + [name for name in outer if self._strength(name) == 3]
        yield [name for name in hinted if self._strength(name)]
        unnamed = [name for name in self.names if not is_known(name)]
        strengths = {name: self._strength(name) for name in unnamed}
        for least in (3, 2):
            yield [name for name in unnamed if strengths[name] >= least]
        if self.role == "date":
            return
        for named in groups:  # Rightly named, though empty or numeric so far.
            yield [name for name in named if not self._is_nested(name)]
        yield [name for name in unnamed if strengths[name]]
        if self.role == "text" and len(self.table.names) == 1:
            yield [name for name in self.names if not self._is_nested(name)]

    def same_days(self, names: list[str]) -> bool:
        """Whether columns of dates agree, as one of days does with one of days and times."""
        columns = [[text.strip()[:10] for text in self.table.texts(name)] for name in names]
        agreeing = sum(len(set(days)) == 1 for days in zip(*columns, strict=True))
        return agreeing >= 0.75 * len(self.table)  # They may be on different clocks.

    def _words(self, name: str) -> tuple[str, ...]:
        """By the heading as written, so that two columns both called `text` are both found."""
        heading = self.table.headings.get(name, name)
        if heading.startswith("label."):  # Label Studio's answers.
            return ("label",)
        return name_words(own_name(heading))

    def _or_fuller(self, named: list[str]) -> list[str]:
        """A form's `Comments` may be nearly empty beside a full column of answers."""
        if self.role != "text" or len(named) != 1 or 4 * self._filled(named[0]) > len(self.table):
            return named
        fuller = [
            name
            for name in self.names
            if 2 * self._filled(name) > len(self.table) and self._strength(name) == 3
        ]
        questions = [name for name in fuller if name.rstrip().endswith(("?", "؟"))]
        return questions or named + fuller

    def _filled(self, name: str) -> int:
        return sum(map(bool, map(str.strip, self.table.texts(name))))

    def _is_nested(self, name: str) -> bool:
        return any(
            isinstance(cell, dict | list) and not isinstance(cell, Labels)
            for cell in self.table.values(name)
        )

    def _shares(self, name: str) -> Counter[str]:
        """Each kind's percentage of the filled cells."""
        kinds = Counter(map(kind, self.table.texts(name)))
        del kinds["blank"]
        return Counter({key: 100 * count // kinds.total() for key, count in kinds.items()})

    def _could_be(self, name: str) -> bool:
        """Whether a rightly named column is not plainly something else: `comments` may count."""
        shares = self._shares(name)
        if self.role == "text":
            return shares["phrase"] + shares["word"] > 0 and not self._is_nested(name)
        if self.role == "date":  # A date called so is parsed, or refused, whatever its form.
            return bool(shares) and (shares["date"] > 0 or self._words(name) in NAMES["date"][0])
        return bool(shares) and not self._is_nested(name)

    def _strength(self, name: str) -> int:
        """How well the content fits the role, from 0 to 3."""
        shares, texts = self._shares(name), self.table.texts(name)
        if self.role == "date":
            stamps = (
                hints_at(name, "date") and shares and all(map(is_timestamp, filter(None, texts)))
            )
            return 3 * bool(shares["date"] >= 80 or stamps)
        if name_words(name) in OTHER_NAMES or name_words(name)[-1:] in OTHER_NAMES:
            return 0  # Such as `comment_id` and `review_author`.
        if self.role == "text":
            worded = shares["phrase"] + shares["word"] >= 50
            return worded * (1 + (shares["phrase"] >= 30) + (not repeats(texts)))
        short = max(map(len, texts), default=0) <= 40 and shares["date"] + shares["code"] < 50
        if short and len(set(filter(str.strip, texts))) > 1 and len(self.table.names) > 1:
            if repeats(texts):
                return 3 if shares["phrase"] < 50 else 2
            return int(shares["word"] >= 80)
        return 0
