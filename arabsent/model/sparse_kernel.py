"""A sparse matrix times a block of a few columns, which is where a fit spends its steps.

A block's rows fit the processor's vector registers, and the whole of it the cache. That makes these
products two or three times as fast as SciPy's, and gives each thread a block of its own.
"""

from typing import Any

import numpy as np
from scipy import sparse

from arabsent import lanes
from arabsent.compiled import kernel

NARROW, WIDE = 4, 16


def as_block(rows: np.ndarray) -> np.ndarray:
    """Up to `WIDE` rows as the first columns of a block."""
    block = np.zeros((rows.shape[1], NARROW if len(rows) <= NARROW else WIDE), dtype=np.float32)
    block[:, : len(rows)] = rows.T
    return block


def add_product(sums: np.ndarray, matrix: sparse.csr_matrix, block: np.ndarray) -> None:
    """Add the matrix times a block to the first rows of another."""
    _PRODUCTS[block.shape[1]](sums, matrix.indptr, matrix.indices, matrix.data, block, False)


def transposed_product(matrix: sparse.csr_matrix, block: np.ndarray) -> np.ndarray:
    """The transposed matrix times the first rows of a block."""
    sums = np.zeros((matrix.shape[1], block.shape[1]), dtype=np.float32)
    _PRODUCTS[block.shape[1]](sums, matrix.indptr, matrix.indices, matrix.data, block, True)
    return sums


@kernel
def scale_rows(block: np.ndarray, factors: np.ndarray) -> None:
    """Multiply each row by its factor, in place."""
    for row in range(len(factors)):
        for place in range(row * block.shape[1], (row + 1) * block.shape[1], NARROW):
            lanes.store(block, place, lanes.load(block, place, NARROW) * factors[row])


def _product(width: int) -> Any:
    def add(
        sums: np.ndarray,
        bounds: np.ndarray,
        columns: np.ndarray,
        values: np.ndarray,
        block: np.ndarray,
        is_transposed: bool,
    ) -> None:
        for row in range(len(bounds) - 1):
            items = range(np.uint64(bounds[row]), np.uint64(bounds[row + 1]))
            if is_transposed:
                own = lanes.load(block, row * width, width)
                for item in items:
                    place = columns[item] * width
                    lanes.store(sums, place, lanes.load(sums, place, width) + own * values[item])
            else:
                total = lanes.load(sums, row * width, width)
                for item in items:
                    total = total + lanes.load(block, columns[item] * width, width) * values[item]
                lanes.store(sums, row * width, total)

    add.__qualname__ += str(width)  # Or the widths would share one file in Numba's cache.
    return kernel(add)


_PRODUCTS = {width: _product(width) for width in (NARROW, WIDE)}
