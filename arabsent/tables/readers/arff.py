"""Weka's ARFF. SciPy's reader takes no strings, and the only other one has no wheel."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from arabsent.errors import ArabsentError
from arabsent.tables.readers.text import Text
from arabsent.tables.table import Table

ARFF_START = re.compile(r"(?:\s*%.*)*+\s*@relation\s.*\s+(?:%.*\s+)*+@attribute\s", re.IGNORECASE)

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
# A value, a brace, a comment, or a quote that is never closed.
_TOKEN = re.compile(rf"""{_QUOTED}|[^\s,{{}}%'"][^\s,{{}}%]*|[{{}}'"]|%.*""")
_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|.)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class _Attribute(NamedTuple):
    name: str
    omitted: str | None  # Its value in a sparse row that leaves it out.


def read_arff(text: Text) -> Iterator[Table]:
    """Read the instances, dense or sparse, with every value as text."""
    attributes: list[_Attribute] = []
    in_data = any_rows = False
    for block in text.blocks():
        rows = []
        for number, raw in enumerate(block.data.splitlines(), block.line):
            line = raw.decode().strip()
            if not line or line.startswith("%"):
                continue
            if in_data:
                rows.append(_row(_tokens(line), attributes, number))
            elif declared := _ATTRIBUTE.fullmatch(line):
                attributes.append(_attribute(declared))
            elif line.lower().startswith("@data") and attributes:
                in_data = True
            elif not line.lower().startswith("@relation"):
                raise _invalid(number)
        if rows:
            any_rows = True
            yield Table.from_header([name for name, _ in attributes], zip(*rows, strict=True))
    if attributes and not any_rows:
        yield Table.from_header([name for name, _ in attributes], [[] for _ in attributes])


def _attribute(declared: re.Match[str]) -> _Attribute:
    first, *values = _tokens(declared[2]) or [""]
    omitted = _value(values[0]) if first == "{" and values else "0"
    return _Attribute(_value(declared[1]) or "", None if first.lower() == "string" else omitted)


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _row(tokens: list[str], attributes: list[_Attribute], line: int) -> list[str | None]:
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":  # The instance's weight.
        tokens = tokens[:-3]
    if "'" in tokens or '"' in tokens:
        raise _invalid(line)
    if tokens[:1] != ["{"]:
        if len(tokens) != len(attributes):
            raise _invalid(line)
        return list(map(_value, tokens))
    row = [attribute.omitted for attribute in attributes]
    try:
        for place, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
            row[int(place)] = _value(token)
    except (ValueError, IndexError):
        raise _invalid(line) from None
    return row


def _value(token: str) -> str | None:
    if token[0] in "'\"":
        return _ESCAPE.sub(_unescaped, token[1:-1])
    return None if token == "?" else token


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) == 5 else _ESCAPES.get(code, code)


def _invalid(line: int) -> ArabsentError:
    return ArabsentError(
        "line {line:,} is not valid ARFF. A row needs one value for each attribute, with quotes "
        "around a text and a backslash before a quote within it.",
        "bad_arff",
        line=line,
    )
