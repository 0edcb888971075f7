"""Normalising batches of texts, without scikit-learn."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from arabsent.compiled import in_threads
from arabsent.inputs import Texts, as_list, measured_texts
from arabsent.text.characters import CODE, SPACE, CharacterTables, Steps, character_tables
from arabsent.text.folding_kernel import SLACK
from arabsent.text.normalizing_kernel import GROWTH, NEWLINE, normalize_codes
from arabsent.text.packed import Packed

Result = TypeVar("Result")

# Names the behaviour of the normalising and n-gram kernels, on which a saved model's weights rest.
# Tables say which version they need: see `CharacterTables.featuriser`.
FEATURISER_VERSION = 2
# Enough to hide the cost of a call, and few enough to stay in the processor's cache.
CHUNK_CHARACTERS = 200_000
# Measuring more texts than this at the start would keep the other cores waiting. So they are
# shared out in batches, and each is measured by its own thread, just before it is read.
_MANY_TEXTS, _BATCH_TEXTS = 20_000, 2000
_CHARACTERS_A_TEXT = 20  # What a text costs, however short it is.
_CODE_POINT, _to_utf32 = np.dtype("<u4"), codecs.getencoder("utf-32-le")


class Tokens(NamedTuple):
    """Normalised texts, as compiled code reads them."""

    cells: np.ndarray  # All the texts, each followed by a newline.
    ends: np.ndarray  # Where each text's newline is.
    has_text: np.ndarray  # Whether each holds a word or an emoji.

    def part(self, first: int, end: int) -> "Tokens":
        """The texts from `first` up to `end`."""
        start, ends = self.ends[first - 1] + 1 if first else 0, self.ends[first:end]
        return Tokens(self.cells[start : ends[-1] + 1], ends - start, self.has_text[first:end])

    def shortened(self, longest: int) -> "Tokens":
        """The same texts, with only the first letters of any word that is longer."""
        breaks = np.flatnonzero(self.cells & CODE <= SPACE)
        sizes = np.diff(breaks, prepend=-1)
        if sizes.max(initial=0) <= longest + 1:
            return self
        kept = np.arange(len(self.cells)) <= np.repeat(breaks - sizes + longest, sizes)
        kept[breaks] = True
        cells = self.cells[kept]
        return Tokens(cells, np.flatnonzero(cells == NEWLINE), self.has_text)

    def strings(self) -> list[str]:
        """The texts as Python strings."""
        return decode(self.cells).split("\n")[:-1]


def check_featuriser(version: int) -> None:
    """Refuse a stored estimator whose features this release cannot compute."""
    if version not in range(1, FEATURISER_VERSION + 1):
        raise ValueError(f"it needs featuriser {version}; upgrade arabsent")


def tables_for(featuriser: int, steps: Steps | None = None) -> CharacterTables:
    """The tables of these steps, or of the default ones, as that version of them reads a text."""
    check_featuriser(featuriser)
    steps = steps or Steps()
    return character_tables(steps if featuriser > 1 else replace(steps, disguises=False))


def decode(cells: np.ndarray) -> str:
    """The string that cells spell."""
    return str((cells & CODE).astype("<i4", copy=False).data, "utf-32-le", "replace")


def tokens_of(normalised: Sequence[str]) -> Tokens:
    """Texts that are normalised already, as compiled code reads them."""
    lines = "\n".join([*normalised, ""])
    cells = np.frombuffer(lines.encode("utf-32-le"), dtype="<u4").astype(np.int32)
    ends = np.flatnonzero(cells == NEWLINE)
    return Tokens(cells, ends, np.diff(ends, prepend=-1) > 1)


def code_points(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Raw texts end to end, as compiled code reads them, and the length of each."""
    return _codes(texts), np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))


def _codes(texts: list[str]) -> np.ndarray:
    return np.frombuffer(_to_utf32("".join(texts), "surrogatepass")[0], _CODE_POINT)


def tokenize(texts: list[str], tables: CharacterTables) -> Tokens:
    """Run the kernel on the calling thread."""
    return tokenize_codes(*code_points(texts), tables)


def tokenize_codes(codes: np.ndarray, lengths: np.ndarray, tables: CharacterTables) -> Tokens:
    """The same, for what `code_points` gives."""
    codes.setflags(write=False)  # As a string's are, so that the kernel is compiled once.
    count = len(lengths)
    ends, has_text = np.empty(count, np.int64), np.empty(count, np.bool_)
    for growth in (2, GROWTH):  # Only a text full of ligatures needs the second try.
        cells = np.empty(growth * len(codes) + 2 * count + SLACK, np.int32)
        size = normalize_codes(codes, lengths, *tables, cells, ends, has_text)
        if size >= 0:
            break
    return Tokens(cells[:size], ends, has_text)


def map_tokens(
    work: Callable[[Tokens], Result],
    texts: Texts,
    tables: CharacterTables,
    n_jobs: int | None = None,
) -> Iterator[Result]:
    """Normalise a chunk at a time on every core, and give each chunk to `work` while it is hot."""
    if packed := Packed.of(texts):
        return in_threads(
            lambda part: work(tokenize_codes(*packed.code_points(part), tables)),
            chunks_of(np.diff(packed.starts)),
            n_jobs,
        )
    rows = as_list(texts)
    if len(rows) <= _MANY_TEXTS:
        return _map_rows(work, rows, 0, tables, n_jobs)

    def map_batch(first: int) -> list[Result]:
        return list(_map_rows(work, rows[first : first + _BATCH_TEXTS], first, tables, 1))

    return chain.from_iterable(in_threads(map_batch, range(0, len(rows), _BATCH_TEXTS), n_jobs))


def _map_rows(
    work: Callable[[Tokens], Result],
    rows: list[Any],
    skipped: int,
    tables: CharacterTables,
    n_jobs: int | None,
) -> Iterator[Result]:
    rows, lengths = measured_texts(rows, skipped)
    if len(rows) == 1:  # A server's usual call, where sharing out would be much of the time.
        return iter([work(tokenize_codes(_codes(rows), lengths, tables))])
    return in_threads(
        lambda part: work(tokenize_codes(_codes(rows[part]), lengths[part], tables)),
        chunks_of(lengths),
        n_jobs,
    )


def chunks_of(lengths: np.ndarray) -> list[slice]:
    """Parts of about equal work, so that a few long texts are shared out like many short ones."""
    if len(lengths) < 2:
        return [slice(0, len(lengths))]
    return equal_parts(lengths, round(total_work(lengths) / CHUNK_CHARACTERS))


def total_work(lengths: np.ndarray) -> int:
    """What texts of these lengths cost, in characters."""
    return int(lengths.sum()) + _CHARACTERS_A_TEXT * len(lengths)


def equal_parts(lengths: np.ndarray, count: int) -> list[slice]:
    """At most `count` parts, but at least one. A text goes where its middle falls."""
    middles, total = (lengths + _CHARACTERS_A_TEXT).cumsum() - lengths // 2, total_work(lengths)
    cuts = middles.searchsorted([total * n // count for n in range(1, count)]).tolist()
    starts = sorted({0, *(cut for cut in cuts if cut < len(lengths))})
    return [slice(*bounds) for bounds in pairwise([*starts, len(lengths)])]


def normalize(texts: Texts, tables: CharacterTables | None = None) -> list[str]:
    """Normalise texts, by default as `ArabicNormalizer()` does."""
    tables = tables or character_tables(Steps())
    return list(chain.from_iterable(map_tokens(Tokens.strings, texts, tables)))


def has_text(texts: Texts, tables: CharacterTables | None = None) -> np.ndarray:
    """Whether each text has anything to judge: a word or an emoji, not just a link or a number."""
    if not (texts := as_list(texts)):  # Then there is no need to work the tables out.
        return np.zeros(0, bool)
    chunks = map_tokens(lambda tokens: tokens.has_text, texts, tables or character_tables(Steps()))
    return np.concatenate(list(chunks))
