"""Readers of pretrained vector files, which list the words first and then fetch only some rows.

gensim's loaders hold a whole file in memory: gigabytes for two million words, most never used.
"""

import gzip
import re
import struct
from array import array
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from arabsent.errors import ArabsentError, Setting, check_gensim
from arabsent.features.embeddings.table import LONGEST_NGRAM, Subwords, bucket_counts

_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(\d+) +(\d+)\s*?\n")
_TEXT_ROW = re.compile(rb"[^ \n]+(?: ++[-+.\deEnaif]++)++\s*")  # Lets nan and inf be found later.
_BUFFER_BYTES = 2**20  # Also the longest line or word.
_BLOCK_ROWS = 16_384


class VectorFile(Protocol):
    """An opened file. `words` are in its order, which is commonest first."""

    words: list[str]

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        """The vectors of these rows, given in rising order."""

    def subwords(self, max_rows: int) -> Subwords | None:
        """The n-gram table, if there is one of at most that many rows."""


def open_vector_file(path: Path, trust_pickle: bool) -> VectorFile:
    """Tell the format by the content, since `.bin` and `.model` each stand for several."""
    with _open(path) as file:
        start = file.read(_BUFFER_BYTES)
    if start.startswith(_FASTTEXT_MAGIC):
        return _FastTextBinary(path)
    if header := _HEADER.match(start):
        count, dimensions = map(int, header.groups())
        first_row = start[header.end() :].partition(b"\n")[0]
        is_text = _TEXT_ROW.fullmatch(first_row) and len(first_row.split()) > min(dimensions, 4)
        return (_Text if is_text else _Word2VecBinary)(path, header.end(), count, dimensions)
    if _TEXT_ROW.fullmatch(first_row := start.partition(b"\n")[0]):  # GloVe writes no header.
        return _Text(path, 0, None, len(first_row.split()) - 1)
    if start.startswith(b"\x80"):
        if trust_pickle:
            return _GensimPickle(path)
        raise ArabsentError(
            "{path} is a pickle, as gensim's .mdl and .model files are, and loading a pickle can "
            "run code. If you trust its source, pass {setting}.",
            "untrusted_pickle",
            path=path,
            setting=Setting("trust_pickle", True),
        )
    if start.startswith(b"PK"):
        raise ArabsentError(
            "{path} is a zip archive. Unpack it, and name the vector file inside.",
            "not_vectors",
            path=path,
        )
    raise ArabsentError(
        "{path} is not word2vec text or binary, fastText .vec or .bin, or a gensim model.",
        "not_vectors",
        path=path,
    )


class _Text:
    """A word and its numbers on each line."""

    def __init__(self, path: Path, start: int, count: int | None, dimensions: int) -> None:
        self.path, self.dimensions = path, dimensions
        self.words: list[str] = []
        self.offsets = array("q")
        with _open(path) as file:
            file.seek(start)
            while line := file.readline(_BUFFER_BYTES):
                if (space := line.find(b" ")) >= 0:
                    self.words.append(_decode(line[:space]))
                    self.offsets.append(start + space)
                start += len(line)
        if count not in (None, len(self.words)):
            raise ValueError(f"it promises {count:,} words but holds {len(self.words):,}")

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        def lines(file: Any) -> Iterator[bytes]:
            for row in rows.tolist():
                file.seek(self.offsets[row])
                yield file.readline(_BUFFER_BYTES)

        with _open(self.path) as file:
            vectors = np.loadtxt(lines(file), dtype=np.float32, comments=None, ndmin=2)
        if vectors.shape != (len(rows), self.dimensions):
            raise ValueError(f"its lines do not hold {self.dimensions} numbers each")
        return vectors

    def subwords(self, max_rows: int) -> None:
        return None


class _Word2VecBinary:
    """A word, a space and raw floats, over and over."""

    def __init__(self, path: Path, start: int, count: int, dimensions: int) -> None:
        self.path, self.dimensions = path, dimensions
        self.words, self.offsets = _read_records(path, start, count, b" ", 4 * dimensions)

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        vectors = np.empty((len(rows), self.dimensions), dtype=np.float32)
        with _open(self.path) as file:
            for position, row in enumerate(rows.tolist()):
                file.seek(self.offsets[row])
                vectors[position] = _read_floats(file, 1, self.dimensions)
        return vectors

    def subwords(self, max_rows: int) -> None:
        return None


class _FastTextBinary:
    """Settings, a dictionary, then one matrix: a row for each word and then for each bucket."""

    _SETTINGS = struct.Struct("<2i 12i d 3i 2q")
    _MATRIX = struct.Struct("<? 2q")
    _ENTRY_BYTES = 9  # A count and a type follow each word.

    def __init__(self, path: Path) -> None:
        self.path = path
        with _open(path) as file:
            settings = self._SETTINGS.unpack(file.read(self._SETTINGS.size))
            self.buckets, self.shortest, self.longest = settings[10:13]
            entries, count, _, _, pruned = settings[15:]
            words, offsets = _read_records(
                path, self._SETTINGS.size, entries, b"\0", self._ENTRY_BYTES
            )
            file.seek(offsets[-1] + self._ENTRY_BYTES + 8 * max(pruned, 0))
            quantised, rows, self.dimensions = self._MATRIX.unpack(file.read(self._MATRIX.size))
            self.words, self.start = words[:count], file.tell()
        if quantised:
            raise ArabsentError(
                "{path} is a quantised fastText model. Use its .bin or .vec.",
                "not_vectors",
                path=path,
            )
        sound = self.buckets >= 0 and 0 < 4 * self.dimensions < _BUFFER_BYTES
        if not sound or rows != len(self.words) + self.buckets or self.longest > LONGEST_NGRAM:
            raise ValueError("its matrix does not match its settings")
        self.shortest = max(self.shortest, 0)
        self.has_ngrams = self.buckets > 0 and self.longest >= max(self.shortest, 1)

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        """A word's vector is the mean of its own row and its n-grams' rows."""
        vectors = np.empty((len(rows), self.dimensions), dtype=np.float32)
        for first, block in self._blocks(0, len(self.words)):
            inside = slice(*np.searchsorted(rows, [first, first + len(block)]))
            vectors[inside] = block[rows[inside] - first]
        if self.has_ngrams:
            words = [self.words[row] for row in rows]
            ngrams = bucket_counts(words, self.shortest, self.longest, self.buckets)
            by_bucket = ngrams.tocsc()
            for first, block in self._blocks(len(self.words), self.buckets):
                counts = by_bucket[:, first : first + len(block)].tocsr()
                touched = np.flatnonzero(np.diff(counts.indptr))
                vectors[touched] += counts[touched] @ block
            vectors /= 1 + np.diff(ngrams.indptr)[:, None]
        return vectors

    def subwords(self, max_rows: int) -> Subwords | None:
        if not self.has_ngrams or self.buckets > max_rows:
            return None
        blocks = [block for _, block in self._blocks(len(self.words), self.buckets)]
        return Subwords(self.shortest, self.longest, np.vstack(blocks))

    def _blocks(self, skipped: int, count: int) -> Iterator[tuple[int, np.ndarray]]:
        with _open(self.path) as file:
            file.seek(self.start + 4 * self.dimensions * skipped)
            for first in range(0, count, _BLOCK_ROWS):
                yield first, _read_floats(file, min(_BLOCK_ROWS, count - first), self.dimensions)


class _GensimPickle:
    """A saved gensim model or its vectors, such as AraVec's. Large arrays lie beside it."""

    def __init__(self, path: Path) -> None:
        check_gensim()
        from gensim.utils import SaveLoad

        try:
            model = SaveLoad.load(str(path), mmap=None if path.suffix == ".gz" else "r")
            self.loaded = getattr(model, "wv", model)
            self.words = list(map(str, self.loaded.index_to_key))
        except FileNotFoundError as error:
            raise ArabsentError(
                "{path} needs {filename} beside it.", "no_file", path=path, filename=error.filename
            ) from None
        except Exception as error:  # Unpickling can raise anything.
            raise ArabsentError(
                "gensim finds no word vectors in {path} ({reason}).",
                "not_vectors",
                path=path,
                reason=str(error),
            ) from None

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self.loaded.vectors[rows], dtype=np.float32)

    def subwords(self, max_rows: int) -> Subwords | None:
        if not 0 < getattr(self.loaded, "bucket", 0) <= max_rows:
            return None
        return Subwords(self.loaded.min_n, self.loaded.max_n, np.array(self.loaded.vectors_ngrams))


def _open(path: Path) -> Any:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb", _BUFFER_BYTES)


def _decode(word: bytes) -> str:
    # word2vec cuts long words by bytes, often in the middle of an Arabic letter.
    return word.decode("utf-8", "replace")


def _read_floats(file: Any, rows: int, dimensions: int) -> np.ndarray:
    data = file.read(4 * rows * dimensions)
    if len(data) < 4 * rows * dimensions:
        raise ValueError("it ends too early")
    return np.frombuffer(data, "<f4").reshape(rows, dimensions)


def _read_records(
    path: Path, start: int, count: int, delimiter: bytes, payload: int
) -> tuple[list[str], array]:
    """Words that each end in `delimiter`, and where the `payload` bytes that follow each begin."""

    def scan(file: Any, base: int) -> Iterator[tuple[bytes, int]]:
        buffer, position = b"", 0
        while len(buffer) - position < _BUFFER_BYTES and (more := file.read(_BUFFER_BYTES)):
            buffer, base, position = buffer[position:] + more, base + position, 0
            while 0 <= (end := buffer.find(delimiter, position)) < len(buffer) - payload:
                yield buffer[position:end], base + end + 1
                position = end + 1 + payload

    words, offsets = [], array("q")
    with _open(path) as file:
        file.seek(start)
        for word, offset in islice(scan(file, start), max(count, 0)):
            words.append(_decode(word.lstrip(b"\n")))
            offsets.append(offset)
    if len(words) < max(count, 1):
        raise ValueError(f"it promises {count:,} words but holds {len(words):,}")
    return words, offsets
