"""A text file as UTF-8, in blocks of whole lines."""

import codecs
from collections.abc import Iterator
from typing import NamedTuple

import chardet
import numpy as np
import pyarrow as pa

from arabsent.errors import ArabsentError, Notice, Setting
from arabsent.limits import MAX_LINE_BYTES
from arabsent.tables.notices import tell
from arabsent.tables.sources import Bytes, SettingAsRead
from arabsent.tables.table import Table

# What Arabic is saved in. Offered every encoding, a detector takes short files for Cyrillic.
ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1256",
    "iso8859-6",
)  # fmt: skip
SAMPLE_BYTES = 200_000

# A few words may fit both code pages, and Windows' is far the commoner.
_HANDICAP = {"ISO-8859-6": 0.04}
# One bad byte rules UTF-8 out, and any bytes are valid cp1256, but then they read as no language.
_DAMAGED_UTF_8 = 0.0012


class Block(NamedTuple):
    """Whole lines in UTF-8, and the number of the first."""

    line: int
    data: bytes


class Text:
    """A decoded input.

    Attributes
    ----------
    sample : str
        Its first lines, from which its form is judged.
    """

    def __init__(self, source: Bytes, encoding: str | None) -> None:
        self.source = source
        head = source.head[:SAMPLE_BYTES]
        self.encoding = encoding or _likeliest_encoding(head)
        try:
            "".encode(self.encoding)
        except (LookupError, UnicodeError):
            raise ArabsentError(
                '{setting}: there is no encoding "{name}".',
                "unknown_choice",
                ENCODINGS,
                setting=Setting("encoding"),
                name=encoding,
            ) from None
        sample = head.decode(self.encoding, errors="replace").removeprefix("\ufeff")
        name = codecs.lookup(self.encoding).name
        source.found["encoding"] = SettingAsRead(name, ENCODINGS)
        if encoding is None and not name.startswith("utf"):
            wording = "Reading the text as {encoding}. If it looks wrong, give {setting}."
            setting = Setting("encoding")
            tell(Notice(wording, "encoding_guessed", ENCODINGS, encoding=name, setting=setting))
        if len(head) == SAMPLE_BYTES:
            sample = sample[: max(sample.rfind("\n"), sample.rfind("\r")) + 1] or sample
        if not sample.strip() and len(head) < SAMPLE_BYTES and not source.live:
            raise ArabsentError("it is empty.", "empty_file")
        # Python's csv module, given a file in text mode on Windows, ends lines so.
        self._doubled_returns = sample.partition("\n")[0].endswith("\r\r")
        self.sample = sample.replace("\r\r\n", "\r\n") if self._doubled_returns else sample

    def pieces(self) -> Iterator[str]:
        """The text in pieces that may end anywhere."""
        decoder = codecs.getincrementaldecoder(self.encoding)()
        line, started = 1, False
        try:
            for chunk in self.source.chunks():
                piece = decoder.decode(chunk)
                yield piece if started else piece.removeprefix("\ufeff")
                line, started = line + piece.count("\n"), started or bool(piece)
            yield decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise self._undecodable(line, error) from None

    def blocks(self, padding: bytes = b"") -> Iterator[Block]:
        """The text in blocks, less any last lines that hold only characters of `padding`."""
        if codecs.lookup(self.encoding).name in ("utf-8", "utf-8-sig"):
            chunks = self.source.chunks()  # Decoding it only to encode it again would be slow.
        else:
            chunks = (piece.encode(errors="replace") for piece in self.pieces())
        line, rest = 1, b""
        for chunk in chunks:
            rest += chunk
            if self._doubled_returns:
                rest = rest.replace(b"\r\r\n", b"\r\n")
            end = _end_of_lines(rest, padding)
            if len(rest) - end > MAX_LINE_BYTES:
                raise ArabsentError(
                    "line {line:,} is longer than the limit of {limit:,} bytes.",
                    "line_too_long",
                    line=line + count_lines(rest[:end]),
                    limit=MAX_LINE_BYTES,
                )
            if end:
                block, rest = self._checked(line, rest[:end]), rest[end:]
                yield block
                line += count_lines(block.data)
        if rest.strip(padding):
            yield self._checked(line, rest + b"\n" * (not rest.endswith((b"\n", b"\r"))))

    def _checked(self, line: int, data: bytes) -> Block:
        if line == 1:
            data = data.removeprefix(codecs.BOM_UTF8)
        buffers = [None, pa.py_buffer(np.array([0, len(data)], np.int32)), pa.py_buffer(data)]
        try:  # This is quicker than decoding it, and lets the other threads run.
            pa.Array.from_buffers(pa.binary(), 1, buffers).cast(pa.string())
        except pa.ArrowInvalid:
            try:
                data.decode()  # Only this says where.
            except UnicodeError as error:
                raise self._undecodable(line, error) from None
        return Block(line, data)

    def _undecodable(self, line: int, error: UnicodeError) -> ArabsentError:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].count(b"\n")
        return ArabsentError(
            "line {line:,} is not valid {encoding}. The file is damaged or is not text, "
            "or else name its encoding with {setting} (Arabic Windows uses cp1256).",
            "undecodable",
            ENCODINGS,
            line=line,
            encoding=self.encoding,
            setting=Setting("encoding"),
        )


def _likeliest_encoding(head: bytes) -> str:
    guesses = chardet.detect_all(
        head, ignore_threshold=True, include_encodings=ENCODINGS, no_match_encoding="utf-8"
    )
    weights = {
        guess["encoding"] or "utf-8": guess["confidence"] - _HANDICAP.get(str(guess["encoding"]), 0)
        for guess in reversed(guesses)
    }
    return max(({"utf-8": _DAMAGED_UTF_8} | weights).items(), key=lambda pair: pair[1])[0]


def read_lines(text: Text) -> Iterator[Table]:
    """One text a line. Only CR and LF end a line: a text may hold U+2028 or a form feed."""
    for block in text.blocks(padding=b"" if text.source.live else b" \r\n"):
        yield Table({"text": pa.array(block.data.splitlines(), pa.string())})


def count_lines(data: bytes) -> int:
    """How many lines end in `data`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))) or data.count(b"\r")


def _end_of_lines(data: bytes, padding: bytes) -> int:
    """Where the last whole line ends, leaving back those that only pad the file so far."""
    # A final CR may be the first half of CRLF.
    end = data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
    if not padding or len(data) > MAX_LINE_BYTES:
        return end
    near = max(end - 1000, 0)  # Padding is seldom longer, and a look at it all takes two copies.
    tail = data[near:end].rstrip(padding)
    filled = near + len(tail) if tail else len(data[:near].rstrip(padding))
    return filled and filled + len(data[filled:end].splitlines(keepends=True)[0])
