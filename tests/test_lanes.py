"""Lanes give what NumPy gives. Run these before raising the bound on Numba's version."""

import numba
import numpy as np
import pytest

from arabsent import lanes


def test_arithmetic_agrees_with_numpy():
    @numba.njit
    def compute(numbers, whole, out):
        own, other = lanes.load(numbers, 1, 16), lanes.floats(lanes.load(whole, 3, 16))
        result = lanes.maximum(own * other - 1, 0) / lanes.sqrt(own * own + 2)
        result = result + lanes.filled(np.float32(3), 16) * lanes.floats(own > other)
        lanes.store(out, 2, result)
        return lanes.total(result)

    rng = np.random.default_rng(0)
    numbers, whole = rng.normal(size=(4, 5)).astype(np.float32), rng.integers(-3, 3, 19, np.int8)
    out = np.zeros(19, np.float32)
    total = compute(numbers, whole, out)
    own, other = numbers.ravel()[1:17], whole[3:]
    due = np.maximum(own * other - 1, 0) / np.sqrt(own * own + 2) + 3 * (own > other)
    assert np.allclose(out, [0, 0, *due, 0]) and np.isclose(total, due.sum())


def test_the_first_true_lane_is_found():
    @numba.njit
    def find(slots, key):
        nearby = lanes.load(slots, 0, 4)
        return lanes.first_true((nearby >> 32 == key) & (nearby & 1 != 0) | (nearby == 0))

    slots = np.array([5 << 32, 2**64 - 1, 5 << 32 | 1, 9], np.uint64)
    assert [find(slots, key) for key in (2**32 - 1, 5, 6)] == [1, 2, 4]


def test_an_array_that_is_not_contiguous_is_refused():
    with pytest.raises(numba.TypingError):
        numba.njit(lambda array: lanes.total(lanes.load(array, 0, 2)))(np.ones(4, np.float32)[::2])


def test_prefetching_is_compiled_and_any_index_is_safe():
    fetch = numba.njit(lambda array, item: lanes.prefetch(array, item))
    for item in (0, -1, 2**60):
        fetch(np.zeros(4), item)
    assert "llvm.prefetch" in fetch.inspect_llvm(fetch.signatures[0])


def test_an_aligned_copy_starts_on_a_cache_line():
    array = np.arange(12, dtype=np.float32).reshape(3, 4).T
    copy = lanes.aligned(array)
    assert copy.ctypes.data % 64 == 0 and np.array_equal(copy, array)
