"""The bytes of an input: a file, standard input or an upload, packed or not."""

import gzip
import io
import os
import re
import stat
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from arabsent.errors import ArabsentError
from arabsent.tables.reading_options import STANDARD_STREAM, FilePath, extension_of

CHUNK_BYTES = 1_500_000  # About 8,000 tweets. Larger batches cost memory and gain little speed.
_CHAT_NAME = re.compile("^_chat|whatsapp|واتساب", re.IGNORECASE)


class Upload(NamedTuple):
    """A file held in memory. Its name serves for its extension and in messages."""

    name: str
    content: bytes


Input = FilePath | Upload


class SettingAsRead(NamedTuple):
    """The value that a setting had as a file was read, and the others that it could take."""

    value: Any
    choices: tuple[Any, ...] = ()


class Bytes:
    """An open input.

    Attributes
    ----------
    head : bytes
        Its first chunk: from a pipe, only what had arrived, so that no reader waits for more.
    live : bool
        Whether it is a pipe or a terminal, which can be read once only.
    rows : int or None
        How many rows it holds, set by the readers of formats that state it.
    folder : Path or None
        The input, if it is a folder and so has no bytes of its own.
    found : dict of str to SettingAsRead
        How it is read, set by its reader.
    """

    def __init__(self, name: str, file: Any) -> None:
        self.name = name
        self.extension = extension_of(name)
        self.live = not _is_stored(file)
        self.rows: int | None = None
        self.folder: Path | None = None
        self.found: dict[str, SettingAsRead] = {}
        self._file = self._stream = file
        self._start = 0 if self.live else file.tell()
        self._size = None if self.live else file.seek(0, os.SEEK_END)
        self._unpack: Callable[[Any], Any] | None = None
        if self.live:
            _widen_pipe(file)
        self._rewind()
        if self.head.startswith(b"\x1f\x8b"):
            if self.live:  # Nobody follows a gzip stream line by line.
                self._file, self.live = io.BytesIO(self.head + file.read()), False
            self._unpack = lambda file: gzip.GzipFile(fileobj=file)
            self._rewind()
        elif self.head.startswith(b"PK") and not self.live and (chat := _chat_in(file)):
            self.extension, self._unpack = ".txt", partial(_open_member, chat)
            self._rewind()

    def chunks(self) -> Iterator[bytes]:
        """The content from its start. Unless it is live, it may be asked for again."""
        if not self.live:
            self._rewind()
        chunk = self.head
        while chunk:
            yield chunk
            chunk = self._read(self._stream)

    def whole(self, limit: int) -> Any:
        """The content as a file that can seek. At most `limit` bytes are taken into memory."""
        if not self.live and not self._unpack:
            self._file.seek(0)
            return self._file
        memory = io.BytesIO()
        for chunk in self.chunks():
            memory.write(chunk)
            if memory.tell() > limit:
                raise ArabsentError(
                    "it unpacks to more than the limit of {limit:,} bytes.",
                    "unpacks_too_large",
                    limit=limit,
                )
        memory.seek(0)
        return memory

    def share_read(self) -> float | None:
        """How far reading has come, from 0 to 1, where that is known."""
        return self._file.tell() / self._size if self._size else None

    def _rewind(self) -> None:
        if not self.live:
            self._file.seek(self._start)
        with _unpacking():
            self._stream = self._unpack(self._file) if self._unpack else self._file
        self.head = self._read(self._stream)

    def _read(self, stream: Any) -> bytes:
        with _unpacking():
            return stream.read1(CHUNK_BYTES) if self.live else stream.read(CHUNK_BYTES)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    # The last is how zipfile meets a password or an unknown compression.
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, RuntimeError) as error:
        raise ArabsentError(
            "its gzip or zip data is damaged or cut short ({reason}).",
            "damaged_file",
            reason=str(error),
        ) from error


def _open_member(name: str, file: Any) -> Any:
    return zipfile.ZipFile(file).open(name)


def _chat_in(file: Any) -> str | None:
    """The chat in the zip that WhatsApp exports, which may also hold the chat's attachments."""
    try:
        names = zipfile.ZipFile(file).namelist()
    except (zipfile.BadZipFile, RuntimeError, ValueError):  # The reader of workbooks will say so.
        return None
    texts = [name for name in names if name.lower().endswith(".txt") and "/" not in name]
    chats = [name for name in texts if _CHAT_NAME.search(name)] or texts * (len(names) == 1)
    return chats[0] if len(chats) == 1 else None


def _is_stored(file: Any) -> bool:
    """Whether it can be read again. On Windows a pipe too claims to be seekable."""
    try:
        return stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    except io.UnsupportedOperation:  # It is held in memory.
        return file.seekable()


def _widen_pipe(file: Any) -> None:
    """Let more arrive between reads than the usual 64 kB, which makes for tiny batches."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # It may be a terminal.
            fcntl.fcntl(file, fcntl.F_SETPIPE_SZ, 1024**2)


def name_of(path: Input) -> str:
    """What messages call an input."""
    if isinstance(path, Upload):
        return path.name
    return "Standard input" if path == STANDARD_STREAM else os.fspath(path)


@contextmanager
def open_bytes(path: Input) -> Iterator[Bytes]:
    """Open an input."""
    file: Any
    if not isinstance(path, Upload) and path != STANDARD_STREAM and Path(path).is_dir():
        content = Bytes(name_of(path), io.BytesIO())
        content.folder = Path(path)
        yield content
        return
    if isinstance(path, Upload):
        file = io.BytesIO(path.content)
    elif path == STANDARD_STREAM:
        file = nullcontext(sys.stdin.buffer)
    else:
        file = Path(path).open("rb")  # noqa: SIM115
    with file as opened:
        yield Bytes(name_of(path), opened)
