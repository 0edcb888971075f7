"""A compiled hash table from the keys of n-grams to row numbers."""

import numpy as np

from arabsent import lanes
from arabsent.compiled import helper, inlined, kernel

MISSING = -1
_LOW = np.uint64(0xFFFFFFFF)
_HALF = np.uint64(32)
_ONE = np.uint64(1)
NEARBY = 8  # Slots. Nearly every look-up ends among so many.


class KeyIndex:
    """Numbers distinct keys in the order that they were added.

    A slot holds 32 bits of the key above the row number, so a look-up reads one cache line.
    """

    def __init__(self, keys: np.ndarray | None = None) -> None:
        self.keys = np.empty(0, dtype=np.uint64)
        self.slots = np.zeros(16, dtype=np.uint64)
        if keys is not None:
            self.add(keys)

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each key's row, or `MISSING`."""
        rows = np.empty(len(keys), dtype=np.int32)
        _find_all(self.slots, keys.astype(np.uint64, copy=False), rows)
        return rows

    def add(self, keys: np.ndarray) -> np.ndarray:
        """Each key's row, giving new keys new rows."""
        keys = keys.astype(np.uint64, copy=False)
        size, most = len(self.keys), len(self.keys) + len(keys)
        if most > len(self._room):
            self._room = np.concatenate([self.keys, np.empty(most, dtype=np.uint64)])
        if 2 * most > len(self.slots):
            self.slots = np.zeros(1 << (2 * most).bit_length(), dtype=np.uint64)
            _add_all(self.slots, self.keys, self._room, 0, np.empty(size, dtype=np.int32))
        rows = np.empty(len(keys), dtype=np.int32)
        self.keys = self._room[: _add_all(self.slots, keys, self._room, size, rows)]
        return rows

    _room = np.empty(0, dtype=np.uint64)  # `keys` and space for more, so that adding is linear.

    def __getstate__(self) -> dict[str, np.ndarray]:
        return {"keys": self.keys}

    def __setstate__(self, state: dict[str, np.ndarray]) -> None:
        KeyIndex.__init__(self, np.array(state["keys"]))


def key_gaps(ascending: np.ndarray) -> np.ndarray:
    """How sorted 32-bit keys are stored. Their gaps pack to about half of what they do."""
    return np.diff(ascending, prepend=np.uint64(0)).astype(np.uint32)


@helper
def _probe(slots: np.ndarray, key: np.uint64) -> np.uint64:
    """The slot that holds the key, or the empty one where it belongs."""
    mask = np.uint64(len(slots) - 1)
    position, check = key & mask, (key ^ key >> _HALF) & _LOW
    while slots[position] and slots[position] >> _HALF != check:
        position = (position + _ONE) & mask
    return position


@helper
def find_row(slots: np.ndarray, key: np.uint64) -> np.int64:
    """A key's row, or `MISSING`."""
    return np.int64(slots[_probe(slots, key)] & _LOW) - 1


@inlined
def find_short_key(slots: np.ndarray, key: np.uint64) -> np.int64:
    """`find_row` for a key of 32 bits, with hardly a branch: a hit cannot be predicted."""
    home = np.int64(key) & (len(slots) - 1)
    if home + NEARBY <= len(slots):
        nearby = lanes.load(slots, home, NEARBY)
        step = lanes.first_true((nearby >> _HALF == key) | (nearby == 0))
        if step < NEARBY:
            return np.int64(slots[np.uint64(home + step)] & _LOW) - 1
    return find_row(slots, key)


@inlined
def _ask_ahead(slots: np.ndarray, keys: np.ndarray, number: int) -> None:
    """A large index outgrows the cache, so a later key's slot is sent for now."""
    lanes.prefetch(slots, np.int64(keys[min(number + 16, len(keys) - 1)]) & (len(slots) - 1))


@kernel
def _find_all(slots: np.ndarray, keys: np.ndarray, rows: np.ndarray) -> None:
    for number in range(len(keys)):
        _ask_ahead(slots, keys, number)
        rows[number] = find_row(slots, keys[number])


@kernel
def _add_all(
    slots: np.ndarray, keys: np.ndarray, stored: np.ndarray, size: int, rows: np.ndarray
) -> int:
    for number in range(len(keys)):
        _ask_ahead(slots, keys, number)
        key = keys[number]
        position = _probe(slots, key)
        if not slots[position]:
            stored[size] = key
            size += 1
            slots[position] = (key ^ key >> _HALF) << _HALF | np.uint64(size)
        rows[number] = np.int64(slots[position] & _LOW) - 1
    return size
