"""JSON of any shape, as a row for each record and a column for each field."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

from arabsent.errors import ArabsentError, Notice, Setting
from arabsent.limits import MAX_JSON_KEYS
from arabsent.tables.cells import ABSENT, Labels
from arabsent.tables.names import NAMES, is_named, names_texts_only, own_name
from arabsent.tables.notices import tell
from arabsent.tables.readers.json_cursor import Cursor, Long, too_deep
from arabsent.tables.readers.json_lists import (
    Path,
    as_record,
    find_records,
    laid_out,
    path_name,
)
from arabsent.tables.readers.json_sources import Mending, Object
from arabsent.tables.readers.layout import SAMPLE_ROWS
from arabsent.tables.readers.text import Text
from arabsent.tables.reading_options import Reading
from arabsent.tables.sources import SettingAsRead
from arabsent.tables.table import NestedName, Table

# An object with more keys than this is a map from ids, and stays one cell.
_MOST_NESTED_KEYS = 150
_MOST_INHERITED_ITEMS = 20
_REPEATED_CHARACTERS = 10_000_000

# Records, and the fields of the objects around them from the outermost in.
Group = tuple[list[Object], tuple[Object, ...]]


def read_json(text: Text, reading: Reading, lines: bool) -> Iterator[Table]:
    """Read the records. `lines` says that the file is meant to hold a value a line."""
    try:
        yield from _under_header(_read(text, reading, lines))
    except RecursionError:
        raise too_deep() from None


def _under_header(batches: Iterator[Table]) -> Iterator[Table]:
    """Where the rows are arrays, as from Google Sheets, the first may name the columns."""
    first = next(batches)
    top = {name: first.slice(0, 1).texts(name)[0] for name in first.names}
    headings = {name: cell for name, cell in top.items() if name.startswith("column_")}
    if not any(map(names_texts_only, headings.values())):
        yield first
        yield from batches
        return
    for batch in chain([first.slice(1, len(first))], batches):
        header = [headings.get(name, name) for name in batch.names]
        yield Table(Table.from_header(header, batch.columns.values()).columns)


def _read(text: Text, reading: Reading, lines: bool) -> Iterator[Table]:
    mending, live = Mending(), text.source.live
    cursor = Cursor(text, mending)
    runs = cursor.outermost()
    sample = next(runs, []) if live else _first_values(cursor, runs)
    lone = len(sample) == 1 and not cursor.is_array
    path, lists = find_records(sample, reading, lone=lone, lines=lines)
    text.source.found["records"] = SettingAsRead(path_name(path), tuple(lists))
    if path and reading.records is None:
        wording = 'Reading the records in "{name}".'
        tell(
            Notice(
                wording, "records_found", lists, name=path_name(path), setting=Setting("records")
            )
        )

    path = path or _sole_key(sample)
    walk, columns = _Walk(path, lone), _Columns(path, reading)
    if live:
        batches = walk.batches(cursor, chain([sample], runs))
    else:  # A key may first appear late, and a CSV header cannot grow.
        for groups in walk.batches(cursor := Cursor(text, mending), cursor.outermost()):
            columns.note(groups)
        batches = walk.batches(cursor := Cursor(text, mending), cursor.outermost())
    rows = 0
    for groups in batches:
        if live:
            columns.note(groups)
        table = columns.table(groups)
        rows += len(table)
        # Each row repeats its parents' fields, so long ones make for fewer rows at a time.
        repeated = max((len(str(around)) for _, around in groups), default=1)
        step = max(_REPEATED_CHARACTERS // repeated, 1)
        for start in range(0, len(table), step):
            yield table.slice(start, start + step)
    if not rows:
        raise ArabsentError("it holds no records.", "empty_file")


def _first_values(cursor: Cursor, runs: Iterator[list[Any]]) -> list[Any]:
    values: list[Any] = []
    for run in runs:
        values += [_abridged(cursor, value) for value in run[:SAMPLE_ROWS]]
        if len(values) >= SAMPLE_ROWS:
            break
    return values


def _abridged(cursor: Cursor, value: Any, most: int = SAMPLE_ROWS) -> Any:
    """A value with no more than the first `most` items of each list in it."""
    if type(value) is list:
        return [_abridged(cursor, item, max(most // 3, 10)) for item in value[:most]]
    if type(value) is dict:
        members = zip(range(MAX_JSON_KEYS), value.items(), strict=False)
        return {key: _abridged(cursor, cell, most) for _, (key, cell) in members}
    if type(value) is not Long:
        return value
    kept: Any = [] if value.is_list else {}
    if value.is_list:
        for run in cursor.items():
            for item in run[: max(most - len(kept), 1)]:  # Each `Long` must be passed.
                kept.append(_abridged(cursor, item, max(most // 3, 10)))
            del kept[most:]
    else:
        for key, cell in cursor.members():
            kept[key] = _abridged(cursor, cell, most)
            if len(kept) > MAX_JSON_KEYS:
                kept.popitem()
    return kept


def _sole_key(values: list[Any]) -> Path:
    """The key that wraps each record, as `tweet` does in X's archive."""
    shapes = {
        tuple((key, type(cell)) for key, cell in as_record(value).items()) for value in values
    }
    match list(shapes):
        case [((key, wrapped),)] if wrapped is dict and laid_out(values[0]) is None:
            return (key,)
    return ()


class _Walk:
    """Goes down a path to the records, and gathers the fields of the objects on the way."""

    def __init__(self, path: Path, lone: bool) -> None:
        self._path, self._lone = path, lone
        # A long object's fields may follow its records, so each pass keeps them for the next.
        self._long_fields: dict[int, Object] = {}

    def batches(self, cursor: Cursor, runs: Iterator[list[Any]]) -> Iterator[list[Group]]:
        self._cursor, self._long_objects = cursor, count()
        return self._in_runs(runs, self._path, (), self._lone)

    def _in_runs(
        self, runs: Iterator[list[Any]], path: Path, around: tuple[Object, ...], lone: bool
    ) -> Iterator[list[Group]]:
        for run in runs:
            if not run or type(run[0]) is not Long:
                yield list(self._in_list(run, path, around, lone))
            elif path:
                yield from self._in_long(run[0], path, around, lone)
            else:
                yield list(self._in_list([self._cursor.whole()], path, around, lone))

    def _in_long(
        self, value: Long, path: Path, around: tuple[Object, ...], lone: bool
    ) -> Iterator[list[Group]]:
        cursor = self._cursor
        if value.is_list:
            yield from self._in_runs(cursor.items(), path, around, False)
        elif not path:
            yield list(self._in_list([cursor.whole()], path, around, lone))
        else:
            fields = self._long_fields.setdefault(next(self._long_objects), {})
            for key, cell in cursor.members():
                if key == path[0] and type(cell) is Long:
                    yield from self._in_long(cell, path[1:], (*around, fields), lone)
                elif key == path[0]:
                    yield list(self._in_cell(cell, path[1:], (*around, fields), lone))
                elif type(cell) is Long:
                    _abridged(cursor, cell)
                else:
                    fields |= _inherited({key: cell})
            yield [([], (*around, fields))]

    def _in_cell(
        self, cell: Any, path: Path, around: tuple[Object, ...], lone: bool
    ) -> Iterator[Group]:
        if type(cell) is list:
            yield from self._in_list(cell, path, around, False)
        elif cell is not None:
            yield from self._in_list([cell], path, around, lone)

    def _in_list(
        self, items: list[Any], path: Path, around: tuple[Object, ...], lone: bool
    ) -> Iterator[Group]:
        if lone and items and type(items[0]) is dict and (table := laid_out(items[0])) is not None:
            items, lone = table + items[1:], False
        if set(map(type, items)) != {dict}:
            pages = [
                item if type(item) is list and {dict} >= set(map(type, item)) else [item]
                for item in items
            ]
            items = list(map(as_record, chain.from_iterable(pages)))
        if not path:
            yield items, around
            return
        for item in items:
            fields = _inherited({key: cell for key, cell in item.items() if key != path[0]})
            groups = list(self._in_cell(item.get(path[0]), path[1:], (*around, fields), lone))
            if any(records for records, _ in groups):
                yield from groups
            elif not lone and any(type(cell) is not dict for cell in fields.values()):
                yield [{}], (*around, fields)  # One with no children still has its row.


def _inherited(fields: Object) -> Object:
    """The fields that each record within an object gets: all but its other long lists."""
    kept = {
        key: _inherited(cell) if type(cell) is dict else cell
        for key, cell in fields.items()
        if type(cell) is not list
        or (0 < len(cell) <= _MOST_INHERITED_ITEMS and dict not in map(type, cell))
    }
    return {key: cell for key, cell in kept.items() if cell != {}}


@dataclass
class _Field:
    """What the records hold under one key: cells of its own, further fields, or both."""

    within: dict[str, "_Field"] = field(default_factory=dict)
    has_cells: bool = False
    is_map: bool = False

    def note(self, objects: list[Object]) -> None:
        is_flat = dict not in set(map(type, chain.from_iterable(map(dict.values, objects))))
        for key in dict.fromkeys(chain.from_iterable(objects)):
            if key not in self.within:
                self.within[key] = _Field()
            if len(self.within) > MAX_JSON_KEYS:
                raise _too_many_keys()
            inner = self.within[key]
            if is_flat:
                inner.has_cells = True
                continue
            cells = [each[key] for each in objects if key in each]
            nested = [] if inner.is_map or dict not in map(type, cells) else _objects(cells)
            inner.has_cells |= len(nested) < len(cells)
            if len(set(inner.within).union(*nested)) > _MOST_NESTED_KEYS:
                inner.within, inner.is_map, inner.has_cells = {}, True, True
            elif nested:
                inner.note(nested)

    def columns(self, objects: list[Object], path: Path = ()) -> Iterator[tuple[Path, list[Any]]]:
        for key, inner in self.within.items():
            cells = [each.get(key, ABSENT) for each in objects]
            if not inner.within:
                yield (*path, key), cells
                continue
            if inner.has_cells:
                yield (*path, key), [ABSENT if type(c) is dict and c else c for c in cells]
            yield from inner.columns([c if type(c) is dict else {} for c in cells], (*path, key))


def _objects(cells: list[Any]) -> list[Object]:
    return [cell for cell in cells if type(cell) is dict and cell]


def _too_many_keys() -> ArabsentError:
    return ArabsentError(
        "its records have over {limit:,} different keys, which is the limit. Each record "
        'should be an object such as {{"text": "..."}}.',
        "too_many_keys",
        limit=MAX_JSON_KEYS,
    )


class _Columns:
    """The columns of the records, and after them those of the objects around them."""

    def __init__(self, path: Path, reading: Reading) -> None:
        self._path, self._own, self._around = path, _Field(), [_Field() for _ in path]
        given = [getattr(reading, f"{role}_column") or "" for role in NAMES]
        # Columns go by their whole paths if the user calls them so.
        self._prefix = path if any(name.startswith(f"{path_name(path)}.") for name in given) else ()

    def note(self, groups: list[Group]) -> None:
        self._own.note([record for records, _ in groups for record in records])
        for depth, fields in enumerate(self._around):
            fields.note([around[depth] for _, around in groups if around[depth:]])

    def table(self, groups: list[Group]) -> Table:
        records = [record for records, _ in groups for record in records]
        found = dict(self._own.columns(records, self._prefix))
        for depth, fields in reversed(list(enumerate(self._around))):
            objects = [
                around[depth] if around[depth:] else {} for own, around in groups for _ in own
            ]
            taken = {path[0] for path in found}
            for path, cells in fields.columns(objects):
                # A post's `text` must not be taken for that of its comments.
                if path[0] in taken or (is_named(path[0], "text") and not self._prefix):
                    path = ("parent", *path)
                while path in found:
                    path = ("parent", *path)
                found[path] = cells
        if len(found) > MAX_JSON_KEYS:
            raise _too_many_keys()
        columns: dict[str, list[Any]] = {}
        for path, cells in found.items():
            name = path[0] if len(path) == 1 else NestedName(path)
            while name in columns:  # As when a key holds a dot.
                name = f"{name}_"
            columns[name] = _with_labels(cells) if _names_labels(name) else cells
        return Table(columns)


def _names_labels(name: str) -> bool:
    return is_named(own_name(name), "label") or name.startswith("label.")


def _with_labels(cells: list[Any]) -> list[Any]:
    """doccano and Label Studio give a row's label as a list, which is empty if it has none."""
    return [
        Labels(cell) if type(cell) is list and {str, int} >= set(map(type, cell)) else cell
        for cell in cells
    ]
