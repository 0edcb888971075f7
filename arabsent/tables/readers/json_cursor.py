"""JSON read piece by piece, so that a list of any length, at any depth, can stream."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from arabsent.errors import ArabsentError
from arabsent.limits import MAX_JSON_VALUE_CHARACTERS
from arabsent.tables.readers.json_sources import Mending
from arabsent.tables.readers.text import Text

LONG_CHARACTERS = 1_000_000
SCRIPT_START = re.compile(
    r"\s*(var |let |const )?[A-Za-z_$][\w.$]* *= *(?=\s*[\[{])"
)  # X's archive.

_GAP = re.compile(r"[\s,;\ufeff]*")


class Long(NamedTuple):
    """A list or object too long to decode at once. The cursor stands at its opening."""

    is_list: bool


class Cursor:
    """A place in a JSON text, which only moves on.

    Whoever is given a `Long` must pass it, by `whole`, `items` or `members`, before going on.
    """

    def __init__(self, text: Text, mending: Mending) -> None:
        self._pieces, self._mending = text.pieces(), mending
        self._streams = not text.source.live  # A pipe cannot be read again to find the records.
        self._buffer, self._at, self._line, self._ended = "", 0, 1, False
        self._decoder: Any = json.JSONDecoder()
        self._script = SCRIPT_START.match(text.sample)
        self.is_array = False

    def outermost(self) -> Iterator[list[Any]]:
        """The values that follow one another, or the items of the one array, in runs."""
        if self._script:
            while len(self._buffer) < self._script.end() and not self._ended:
                self._read()
            self._at = self._script.end()
        self.is_array = self._peek() == "["
        if self.is_array:
            yield from self.items()
            if self._peek():
                raise self._invalid("More after the array's end", self._at)
        else:
            yield from self._runs("")

    def items(self) -> Iterator[list[Any]]:
        """A list's items, in runs of those that have arrived. A `Long` is alone in its run."""
        self._at += 1
        yield from self._runs("]")
        self._at += 1

    def members(self) -> Iterator[tuple[str, Any]]:
        """An object's keys and values."""
        self._at += 1
        while (opening := self._expect_more()) != "}":
            key = self.whole() if opening == '"' else None
            if key is None or self._expect_more() != ":":
                raise self._invalid("Expecting a key in quotes and a colon", self._at)
            self._at += 1
            self._expect_more()
            value = self._value(self._streams)
            yield from self._mending({key: value}).items()
        self._at += 1

    def whole(self) -> Any:
        """The next value, however long."""
        return self._value(streams=False)

    def _runs(self, closing: str) -> Iterator[list[Any]]:
        while (self._expect_more() if closing else self._peek()) != closing:
            run = [self._value(self._streams)]
            buffer, scan, gap = self._buffer, self._decoder.scan_once, _GAP.match
            # After any fault, the next run reads on, or says what is wrong.
            with suppress(StopIteration, ValueError, RecursionError):
                while type(run[0]) is not Long:
                    value, end = scan(buffer, gap(buffer, self._at).end())  # type: ignore[union-attr]
                    if type(value) is not dict and self._may_go_on(value, end):
                        break
                    run.append(value)
                    self._at = end
            yield run

    def _value(self, streams: bool) -> Any:
        while True:
            try:
                value, end = self._decoder.raw_decode(self._buffer, self._at)
                if not self._may_go_on(value, end):
                    self._at = end
                    return value
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or "\n" not in self._buffer[error.pos :]
                if self._ended or not cut:
                    raise self._invalid(error.msg, error.pos) from None
            except (RecursionError, ValueError):
                raise too_deep() from None
            length = len(self._buffer) - self._at
            if streams and length > LONG_CHARACTERS and self._buffer[self._at] in "[{":
                return Long(self._buffer[self._at] == "[")
            if length > MAX_JSON_VALUE_CHARACTERS:
                raise ArabsentError(
                    "the value at line {line:,} is longer than the limit of {limit:,} characters. "
                    "Save its records as JSON Lines.",
                    "json_too_long",
                    line=self._line_at(self._at),
                    limit=MAX_JSON_VALUE_CHARACTERS,
                )
            # Try a long value again only once it has doubled, or time would grow with its square.
            self._read(min(length, MAX_JSON_VALUE_CHARACTERS - length) * (length > LONG_CHARACTERS))

    def _may_go_on(self, value: Any, end: int) -> bool:
        return type(value) in (int, float) and len(self._buffer) - end < 3 and not self._ended

    def _peek(self) -> str:
        """The next character that matters, or none at the end."""
        while True:
            self._at = _GAP.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or self._ended:
                return self._buffer[self._at : self._at + 1]
            self._read()

    def _expect_more(self) -> str:
        if character := self._peek():
            return character
        raise ArabsentError("its JSON is not closed, so the file is cut short.", "damaged_file")

    def _read(self, least: int = 0) -> None:
        parts = [self._buffer[self._at :]]
        for piece in self._pieces:
            parts.append(piece)
            if (least := least - len(piece)) < 0:
                break
        else:
            self._ended = True
        self._line += self._buffer.count("\n", 0, self._at)
        self._buffer, self._at = "".join(parts), 0
        hook = self._mending if self._mending.is_needed_for(self._buffer) else None
        # People leave raw tabs in strings.
        self._decoder = json.JSONDecoder(strict=False, object_hook=hook)

    def _line_at(self, position: int) -> int:
        return self._line + self._buffer.count("\n", 0, min(position, len(self._buffer.rstrip())))

    def _invalid(self, reason: str, position: int) -> ArabsentError:
        return ArabsentError(
            "line {line:,} is not valid JSON ({reason}).",
            "bad_json",
            line=self._line_at(position),
            reason=reason,
        )


def too_deep() -> ArabsentError:
    """The error for JSON that Python cannot hold."""
    return ArabsentError("a value is nested too deeply, or is too large.", "json_too_deep")
