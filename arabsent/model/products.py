"""A vector times a small matrix, inside a kernel."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from arabsent.compiled import helper

LANES = 64  # The columns that are summed at once, in the processor's vector registers.
_CACHE_LINE = 64


def aligned(array: np.ndarray) -> np.ndarray:
    """A copy that starts on a cache line, so that no load of a whole line reads two."""
    room = np.empty(array.nbytes + _CACHE_LINE, np.uint8)
    copy = room[-room.ctypes.data % _CACHE_LINE :][: array.nbytes].view(array.dtype)
    copy[:] = array.ravel()
    return copy.reshape(array.shape)


@helper
def add_product(total: Any, vector: Any, matrix: Any) -> None:
    """`total += vector @ matrix`, for contiguous float32 with even rows and whole `LANES` columns.

    BLAS rounds a row differently in batches of different sizes, and a plain loop stores every
    partial sum, which takes several times as long.
    """
    for first in range(0, 4 * len(total), 4 * LANES):
        start = numba.uintp(first)
        columns, sums = matrix.ctypes.data + start, total.ctypes.data + start
        _add_product(sums, vector.ctypes.data, columns, len(vector), len(total) // LANES)


def _typed_add_product(
    _typing: Any, total: Any, vector: Any, matrix: Any, rows: Any, blocks: Any
) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        lanes = ir.VectorType(ir.FloatType(), LANES)
        total, vector, matrix = (
            builder.inttoptr(address, kind.as_pointer())
            for address, kind in zip(arguments, (lanes, ir.FloatType(), lanes), strict=False)
        )
        first_lane = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
        # Even and odd rows are summed apart, so that neither waits for the other's last addition.
        starts = builder.load(total, align=4), ir.Constant(lanes, None)
        halves = [cgutils.alloca_once_value(builder, start) for start in starts]
        whole = arguments[3].type
        with cgutils.for_range_slice(builder, whole(0), arguments[3], whole(2)) as (even, _):
            for row, half in zip((even, builder.add(even, whole(1))), halves, strict=True):
                factor = builder.load(builder.gep(vector, [row]))
                spread = builder.insert_element(ir.Constant(lanes, None), factor, whole(0))
                spread = builder.shuffle_vector(spread, spread, first_lane)
                weights = builder.load(
                    builder.gep(matrix, [builder.mul(row, arguments[4])]), align=4
                )
                product = builder.fmul(spread, weights, flags=["contract"])
                builder.store(builder.fadd(builder.load(half), product, flags=["contract"]), half)
        builder.store(builder.fadd(*map(builder.load, halves)), total, align=4)

    return numba.void(*[numba.uintp] * 3, numba.intp, numba.intp), generate


_add_product: Any = intrinsic(_typed_add_product)
