"""Which list in a JSON file holds the records: the outermost whose objects hold texts."""

from collections.abc import Iterator
from statistics import median
from typing import Any

from arabsent.errors import ArabsentError, Setting
from arabsent.tables.cells import kind
from arabsent.tables.names import OTHER_NAMES, hints_at, is_named, name_words, own_name
from arabsent.tables.readers.json_sources import SIDE_LISTS, Object
from arabsent.tables.reading_options import Reading

Path = tuple[str, ...]

OUTERMOST = "."

# How surely a list's objects hold the texts.
_NONE, _PROSE, _NAMED, _CHOSEN = range(4)


def path_name(path: Path) -> str:
    """What the user calls a list."""
    return ".".join(path) or OUTERMOST


def find_records(
    values: list[Any], reading: Reading, *, lone: bool, lines: bool
) -> tuple[Path, list[str]]:
    """The path of the records, and the names of the lists that could be read.

    `values` are the first of the outermost values. If `lone`, there is just that one, and `lines`
    says whether it is likelier a first record than a wrapper.
    """
    lists: dict[Path, list[Object]] = {}
    _gather(values, (), lists, lone)
    grades = {path: _grade(records, path, reading) for path, records in lists.items()}
    names = [path_name(path) for path in lists if grades[path]] or list(map(path_name, lists))
    if reading.records is not None:
        return _named(list(lists), reading.records), names

    wraps = lone and len(lists.get((), ())) == 1 and any(grades[path] for path in lists if path)
    if wraps and grades[()] < _CHOSEN and not (lines and grades[()] == _NAMED):
        grades[()] = _NAMED * _has_named_text(lists[()][0], phrase=True)
    best = max(grades.values(), default=_NONE)
    found = [path for path in lists if grades[path] == best]
    found = [path for path in found if path[:1] not in SIDE_LISTS] or found
    if best == _NONE:  # With no texts to go by, it is the longest list of a lone object.
        return (max(found, key=lambda path: len(lists[path])) if lone and found else ()), names
    if not (wraps and not lines and found[0] == () and best == _NAMED):  # Else a post, or a status?
        found = [path for path in found if not any(_is_inside(path, other) for other in found)]
    if best == _NAMED:  # Posts do not turn into their comments for want of a usual name.
        found += [path for path in lists if grades[path] == _PROSE and _is_inside(found[0], path)]
    if len(found) > 1:
        raise ArabsentError(
            "several lists could hold the records: {choices}. Choose one with {setting}."
            + ' The outermost is ".".' * (() in found),
            "records_in_doubt",
            map(path_name, found),
            setting=Setting("records"),
        )
    return found[0], names


def _named(paths: list[Path], name: str) -> Path:
    for path in paths:
        if path_name(path) == name:
            return path
    raise ArabsentError(
        '{setting}: there is no list "{name}". The lists are {choices}.',
        "no_such_records",
        map(path_name, paths),
        setting=Setting("records"),
        name=name,
    )


def as_record(item: Any) -> Object:
    """An item of the list of records, which may be a bare text or a row of cells."""
    if type(item) is list:
        return {f"column_{number}": cell for number, cell in enumerate(item, 1)}
    return item if type(item) is dict else {"text": item}


def laid_out(value: Object) -> list[Object] | None:
    """The records of a table that is written as one object, as in pandas' layouts."""
    names, rows = value.get("columns"), value.get("data", value.get("rows"))
    if type(names) is list and type(rows) is list and _types(names) <= {str, int}:
        is_whole = _types(rows) == {list} and all(len(row) == len(names) for row in rows)
        if is_whole and len(set(names)) == len(names):
            return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    parts = list(value.values())
    if _types(parts) == {list} and len(set(map(len, parts))) == 1 and len(parts) > 1:
        if any(part and dict not in _types(part) for part in parts) and not any(
            _types(part) == {dict} and _has_named_text(part[0]) for part in parts
        ):
            return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    elif _types(parts) == {str} and all(map(str.isdecimal, value)):  # A pandas Series.
        return [{"index": key, "text": text} for key, text in value.items()]
    elif _types(parts) == {dict} and all(parts):
        numbered = all(map(str.isdecimal, value))
        if numbered or (len(parts) > 1 and all(map(_has_named_text, parts))):
            return [{"index": key} | record for key, record in value.items()]
        is_indexed = all(map(str.isdecimal, parts[0]))
        if is_indexed and _types(list(parts[0].values())) == {dict} and len(parts) == 1:
            return None
        if is_indexed or (
            any(is_named(key, "text") for key in value) and not any(map(_has_named_text, parts))
        ):
            rows = dict.fromkeys(row for part in parts for row in part)
            is_flat = not any(_types(list(part.values())) & {dict, list} for part in parts)
            if is_indexed or (is_flat and all(len(part) == len(rows) for part in parts)):
                index = {} if is_indexed else {"index": dict(zip(rows, rows, strict=True))}
                columns = (index | value).items()
                return [{key: part[row] for key, part in columns if row in part} for row in rows]
    return None


def _types(cells: list[Any]) -> set[type]:
    return set(map(type, cells))


def _has_named_text(record: Object, phrase: bool = False) -> bool:
    """Whether an object holds a string, or a `phrase`, under a usual name for texts."""
    return any(
        type(cell) is str and is_named(key, "text") and not (phrase and kind(cell) != "phrase")
        for key, cell in record.items()
    )


def _is_inside(path: Path, other: Path) -> bool:
    return len(path) > len(other) and path[: len(other)] == other


def _gather(items: list[Any], path: Path, lists: dict[Path, list[Object]], lone: bool) -> None:
    """Note the items of a list, and of every list within them."""
    if lone and type(items[0]) is dict and (table := laid_out(items[0])) is not None:
        items, lone = table, False
    for item in items:
        if type(item) is list and dict in _types(item):  # A page of records.
            _gather(item, path, lists, False)
            continue
        # Bare strings go by their list's name, which tells `comments` from `tags`.
        record = {path[-1]: item} if path and type(item) is str else as_record(item)
        lists.setdefault(path, []).append(record)
        _gather_within(record, path, lists, lone)


def _gather_within(value: Object, path: Path, lists: dict[Path, list[Object]], lone: bool) -> None:
    for key, cell in value.items():
        if type(cell) is dict:
            if lone and laid_out(cell) is not None:
                _gather([cell], (*path, key), lists, lone)
            else:
                _gather_within(cell, (*path, key), lists, lone)
        elif type(cell) is list and cell:
            are_texts = str in _types(cell) and is_named(key, "text")
            if dict in _types(cell) or are_texts or lone:
                _gather(cell, (*path, key), lists, False)


def _fields(value: Object, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The dotted name and the cell of each field that lies in no list."""
    for key, cell in value.items():
        if type(cell) is dict:
            yield from _fields(cell, f"{prefix}{key}.")
        elif type(cell) is not list:
            yield prefix + key, cell


def _grade(records: list[Object], path: Path, reading: Reading) -> int:
    texts: dict[str, list[str]] = {}
    for record in records:
        for name, cell in _fields(record):
            if type(cell) is str or cell is None:
                texts.setdefault(name, []).extend([cell] if cell else [])
    grades = [_NONE]
    for name, cells in texts.items():
        if reading.text_column in (name, ".".join([*path, name])):
            return _CHOSEN
        kinds = set(map(kind, cells))
        is_status = not path and len(records) == 1 and "".join(cells).isascii()
        if is_named(own_name(name), "text"):
            if kinds & {"phrase", "symbols"} or (kinds <= {"word", "blank"} and not is_status):
                grades.append(_NAMED)
        elif "phrase" in kinds and name_words(name)[-1:] not in OTHER_NAMES:
            if hints_at(own_name(name), "text"):
                grades.append(_NAMED)
            elif median(len(cell.split()) for cell in cells) >= 3:
                grades.append(_PROSE)
    return max(grades)
