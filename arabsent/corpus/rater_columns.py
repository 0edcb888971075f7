"""Which columns of a table hold the raters' labels, or their names."""

import logging
import re

from arabsent.errors import ArabsentError, listed, settings
from arabsent.labels.spellings import label_key
from arabsent.limits import MAX_CLASSES
from arabsent.tables import Table
from arabsent.tables.cells import kind
from arabsent.tables.names import OTHER_NAMES, hints_at, is_named, name_words

log = logging.getLogger(__name__)

_LONGEST_LABEL = 60
_RATER = set(
    name_words("annotator rater coder judge labeler labeller worker annotateur مقيم محكم مرمز مصنف")
)
# A label that was settled or predicted from the raters' own would raise their agreement.
_NOT_A_RATING = set(
    name_words(
        "final gold majority consensus adjudicated agreed agreement votes predicted prediction "
        "confidence uncertainty note notes time count id نهائي أغلبية ملاحظات"
    )
)
_NAMES_A_PERSON = set(name_words("id name اسم رقم"))


def column_of_names(table: Table) -> str | None:
    """The column that says whose each row's label is, in a table with a row for each label."""
    named = [name for name in table.names if _RATER.intersection(_words(name))]
    if len(named) == 1 and len(set(name_words(named[0])) - _NAMES_A_PERSON) == 1:
        log.info(f'Taking the raters from the column "{named[0]}".')
        return named[0]
    return None


def columns_of_labels(table: Table) -> list[str]:
    """The columns that each hold one rater's labels: by their names, or else by their content."""
    labels = {name: used for name in table.names if (used := _labels(table, name))}
    found = [name for name in labels if _RATER.intersection(_words(name))]
    if len(found) < 2:
        found = [name for name in labels if _overlaps_another(name, labels)]
        if any(not labels[name] & labels[other] for name in found for other in found):
            raise _unclear(found)  # Two tasks, such as sentiment and hate.
        if len(found) > 2 and _could_be_flags(found, labels):
            raise _unclear(found)
    if len(found) < 2:
        raise ArabsentError(
            "Found no two columns of raters' labels among {choices}. Name each with {raters}, or "
            "give one file for each rater, or name a column of raters' names with {rater_column}.",
            "raters_not_found",
            table.names,
            **settings("raters", "rater_column"),
        )
    # Beside two or more raters, a plain `label` is as likely the verdict as a third opinion.
    plain = [name for name in found if is_named(table.headings.get(name, name), "label")]
    if len(plain) == 1 and len(found) > 2:
        raise _unclear(found)
    log.info(f"Taking the raters' labels from the columns {listed(found)}.")
    return found


def _words(name: str) -> tuple[str, ...]:
    return name_words(re.sub(r"\d+", " ", name))


def _labels(table: Table, name: str) -> set[str]:
    """The labels in a column, or none if it holds something else."""
    if name_words(name) in OTHER_NAMES or _NOT_A_RATING.intersection(_words(name)):
        return set()
    if is_named(name, "text") or hints_at(name, "date"):
        return set()
    cells = set(table.texts(name))
    # Each label may be typed in a few ways.
    if len(cells) > 5 * MAX_CLASSES or max(map(len, cells), default=0) > _LONGEST_LABEL:
        return set()
    keys = {label_key(cell) for cell in cells if kind(cell) != "date"} - {""}
    return keys if len(keys) <= MAX_CLASSES else set()


def _overlaps_another(name: str, labels: dict[str, set[str]]) -> bool:
    """Whether most of a column's labels are another's too, as a column of counts' are not."""
    own = labels[name]
    return any(2 * len(own & used) > len(own) for other, used in labels.items() if other != name)


def _could_be_flags(names: list[str], labels: dict[str, set[str]]) -> bool:
    """Among columns of 0 and 1 with unrelated names, `verified` looks like one more rater."""
    used = set().union(*(labels[name] for name in names))
    stems = {word for name in names for word in _words(name)[:1] if len(word) > 1}
    return len(stems) > 1 and all(key in ("true", "false") or key.isdecimal() for key in used)


def _unclear(names: list[str]) -> ArabsentError:
    wording = "Cannot tell which of {choices} hold the raters' labels. Name each with {raters}."
    return ArabsentError(wording, "raters_in_doubt", names, **settings("raters"))
