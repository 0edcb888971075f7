"""A zip file that holds one JSON document and the arrays that it refers to."""

import json
import math
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from arabsent.atomic import atomic_write
from arabsent.errors import ArabsentError
from arabsent.limits import MAX_MODEL_BYTES

FORMAT_VERSION = 1
MAX_DOCUMENT_BYTES = 256 * 1024**2

_DOCUMENT = "arabsent.json"
_ARRAY = "$array"
_NUMERIC_KINDS = "biuf"
_SLOW_TO_PACK = 64 * 1024**2  # An array so large is a network's weights, which barely shrink.
# What zipfile, zlib, json and numpy raise on altered bytes.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, TypeError,
    LookupError, OverflowError,
)  # fmt: skip

_begun: dict[Path, Future[Any]] = {}


def write(path: str | os.PathLike[str], content: Any) -> None:
    """Store nested dicts, lists, scalars and numeric arrays. Equal content gives equal bytes."""
    arrays: list[np.ndarray] = []

    def set_aside(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray) or value.dtype.kind not in _NUMERIC_KINDS:
            raise ArabsentError(f"A model file cannot hold a {type(value).__name__}: {value!r:.60}")
        arrays.append(value)
        return {_ARRAY: len(arrays) - 1, "dtype": value.dtype.str, "shape": value.shape}

    document = json.dumps({"format": FORMAT_VERSION, "content": content}, default=set_aside)
    _check_size(path, len(document), len(document) + sum(array.nbytes for array in arrays))
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DOCUMENT), document, zipfile.ZIP_DEFLATED)
        for number, array in enumerate(arrays):
            member = zipfile.ZipInfo(f"arrays/{number}")
            packing = zipfile.ZIP_DEFLATED if array.nbytes < _SLOW_TO_PACK else zipfile.ZIP_STORED
            archive.writestr(member, array.tobytes(), packing, compresslevel=1)


def read(path: str | os.PathLike[str]) -> Any:
    """Return what `write` stored, or say in one line why the file cannot be used."""
    begun = _begun.pop(Path(path), None)
    return begun.result() if begun else _read(path)


@contextmanager
def reading_ahead(paths: Iterable[Path]) -> Iterator[None]:
    """Unpack files on another core, for `read` to take in this block. Only it reports a fault."""
    with ThreadPoolExecutor(1) as thread:
        _begun.update({path: thread.submit(_read, path) for path in dict.fromkeys(paths)})
        try:
            yield
        finally:
            _begun.clear()


def _read(path: str | os.PathLike[str]) -> Any:
    if not Path(path).is_file():
        raise ArabsentError(f"There is no model file at {path}.")
    with Path(path).open("rb") as file:
        signature = file.read(2)
        if signature.startswith(b"\x80"):
            raise ArabsentError(
                f"{path} is a pickle, which could run code; arabsent opens only its own files."
            )
        if signature != b"PK":
            raise ArabsentError(f"{path} is not an arabsent model file.")
        try:
            with zipfile.ZipFile(file) as archive:
                return _unpack(archive, path)
        except ArabsentError:
            raise
        except _DAMAGE as error:
            raise ArabsentError(f"{path} is truncated or damaged ({error}).") from None


def _unpack(archive: zipfile.ZipFile, path: str | os.PathLike[str]) -> Any:
    if _DOCUMENT not in archive.namelist():
        raise ArabsentError(f"{path} is not an arabsent model file.")
    members = archive.infolist()
    _check_size(path, archive.getinfo(_DOCUMENT).file_size, sum(m.file_size for m in members))
    unread = {member.filename: member for member in members}

    def take(name: str) -> bytes:
        # Each member is read once, and no further than its stated size, so the limit holds.
        member = unread.pop(name)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("unknown compression")
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)

    def restore(value: Any) -> Any:
        if isinstance(value, list):
            return [restore(item) if isinstance(item, list | dict) else item for item in value]
        if not isinstance(value, dict):
            return value
        if _ARRAY not in value:
            return {key: restore(item) for key, item in value.items()}
        dtype, shape = np.dtype(value["dtype"]), value["shape"]
        data = take(f"arrays/{value[_ARRAY]}")
        if dtype.kind not in _NUMERIC_KINDS or len(data) != math.prod(shape) * dtype.itemsize:
            raise ValueError("an array does not match its description")
        return np.frombuffer(data, dtype).reshape(shape).astype(dtype.newbyteorder("="))

    document = json.loads(take(_DOCUMENT))
    if document["format"] > FORMAT_VERSION:
        raise ArabsentError(
            f"{path} has format {document['format']}, newer than this release reads "
            f"({FORMAT_VERSION}). Upgrade arabsent."
        )
    return restore(document["content"])


def _check_size(path: str | os.PathLike[str], document_bytes: int, total_bytes: int) -> None:
    if total_bytes > MAX_MODEL_BYTES or document_bytes > MAX_DOCUMENT_BYTES:
        raise ArabsentError(
            f"{path} unpacks to {total_bytes >> 20:,} MB, past the limit for a model: "
            f"{MAX_MODEL_BYTES >> 20:,} MB, of which {MAX_DOCUMENT_BYTES >> 20} MB of JSON."
        )
