"""Texts that lie end to end in an Arrow array, read without making a Python string of each."""

from typing import Any, NamedTuple

import numpy as np

from arabsent.compiled import kernel
from arabsent.limits import MAX_TEXT_CHARACTERS


class Packed(NamedTuple):
    """UTF-8, and where in it each text starts and the last one ends."""

    data: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, texts: Any) -> "Packed | None":
        """An array's own memory, unless a text is missing or may be too long."""
        if type(texts).__name__ != "StringArray" or getattr(texts, "null_count", True):
            return None
        from arabsent.tables.table import cell_bytes

        packed = cls(*cell_bytes(texts))
        return packed if 0 < np.diff(packed.starts).max(initial=0) <= MAX_TEXT_CHARACTERS else None

    def code_points(self, part: slice) -> tuple[np.ndarray, np.ndarray]:
        """Some of the texts as compiled code reads them, and the length of each."""
        starts = self.starts[part.start : part.stop + 1]
        data = np.concatenate([self.data[starts[0] : starts[-1]], np.zeros(3, np.uint8)])
        codes, lengths = np.empty(len(data) - 3, np.uint32), np.diff(starts).astype(np.int64)
        return codes[: _decode(data, codes, lengths)], lengths


@kernel
def _decode(data: np.ndarray, codes: np.ndarray, lengths: np.ndarray) -> int:
    """Turn `lengths` from bytes into characters, and return their sum.

    Arabic changes width at every space, so neither loop branches. The first reads each byte as if
    it began a character, and the second keeps those that do.
    """
    for at in range(len(codes)):
        lead = np.uint32(data[at])
        two = np.uint32(lead << 6 | data[at + 1] & 63)
        three = np.uint32(two << 6 | data[at + 2] & 63)
        four = min(np.uint32((three << 6 | data[at + 3] & 63) & 0x1FFFFF), np.uint32(0x10FFFF))
        longer = np.uint32(three & 0xFFFF) if lead < 0xF0 else four
        codes[at] = lead if lead < 0x80 else np.uint32(two & 0x7FF) if lead < 0xE0 else longer
    start = kept = np.uint64(0)
    for text in range(len(lengths)):
        end, before = start + np.uint64(lengths[text]), kept
        for byte in range(start, end):
            codes[kept] = codes[byte]
            kept += np.uint64(data[byte] & 0xC0 != 0x80)
        start, lengths[text] = end, kept - before
    return int(kept)
