"""The apostrophe that keeps a spreadsheet from running a CSV cell, put on and taken off.

A cell that has apostrophes before a formula gets one more, so that reading gives back every cell.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from arabsent.tables.table import cell_bytes

_FORMULA = r"^'*[\t\r\n]*[-=+@]"
_NEGATIVE_NUMBER = r"^'*-([0-9٠-٩]+([.,٫][0-9٠-٩]+)*|\.[0-9]+)([eE][-+]?[0-9]+)?%?$"

is_guarding = ContextVar("is_guarding", default=True)


@contextmanager
def no_guard(off: bool = True) -> Iterator[None]:
    """Within this block, write CSV and TSV for programs: no apostrophes, and no byte order mark.

    A spreadsheet that opens such a file may run a text as a formula.
    """
    token = is_guarding.set(not off)
    try:
        yield
    finally:
        is_guarding.reset(token)


def guarded(column: pa.Array) -> tuple[pa.Array, int]:
    """A column with an apostrophe before each formula, and how many there were."""
    chosen = _formulas(column, b"'=+-@\t\r\n")
    if not chosen.any():
        return column, 0
    marked = pc.binary_join_element_wise("'", column.filter(chosen), "")
    return pc.replace_with_mask(column, chosen, marked), len(marked)


def unguarded(column: pa.Array) -> pa.Array:
    """A column as it was before `guarded`."""
    chosen = _formulas(column, b"'")
    if not chosen.any():
        return column
    return pc.replace_with_mask(column, chosen, pc.utf8_slice_codeunits(column.filter(chosen), 1))


def _formulas(column: pa.Array, first_bytes: bytes) -> np.ndarray:
    """Looking at each cell's first byte spares most of them the patterns."""
    data, starts = cell_bytes(column)
    chosen, is_suspect = np.zeros(len(column), bool), np.zeros(256, bool)
    is_suspect[list(first_bytes)] = True
    # An empty cell has its neighbour's first byte, but then fits no pattern.
    firsts = data.take(starts[:-1], mode="clip") if len(data) else data
    rows = np.flatnonzero(is_suspect.take(firsts))
    if len(rows):
        cells = column.take(rows)
        formula, number = (pc.match_substring_regex(cells, p) for p in (_FORMULA, _NEGATIVE_NUMBER))
        chosen[rows] = pc.and_not(formula, number).to_numpy(zero_copy_only=False)
    return chosen
