"""A tree of sequences, in arrays that compiled code can walk."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from arabsent.compiled import helper

ROOT, NOWHERE = 0, -1
_SYMBOL_BITS = 32


class Trie(NamedTuple):
    """The edges out of node `n` are `first[n]` to `first[n + 1]`, in the order of their symbols."""

    first: np.ndarray
    symbols: np.ndarray
    children: np.ndarray

    def spread(self, nodes: np.ndarray, values: Iterable[int], default: int = 0) -> np.ndarray:
        """An array with each value at its node."""
        by_node = np.full(len(self.first) - 1, default, dtype=np.int64)
        by_node[nodes] = list(values)
        return by_node


def build_trie(sequences: Iterable[Iterable[int]]) -> tuple[Trie, np.ndarray]:
    """The tree, and the node at which each sequence ends."""
    edges: dict[int, int] = {}
    ends = []
    for sequence in sequences:
        node = ROOT
        for symbol in sequence:
            node = edges.setdefault(node << _SYMBOL_BITS | symbol, len(edges) + 1)
        ends.append(node)
    keys = np.fromiter(edges, dtype=np.int64, count=len(edges))
    order = np.argsort(keys)
    parents, symbols = np.divmod(keys[order], 1 << _SYMBOL_BITS)
    first = np.searchsorted(parents, np.arange(len(edges) + 2))
    return Trie(first, symbols, order + 1), np.array(ends, dtype=np.int64)


@helper
def step(trie: Trie, node: int, symbol: int) -> int:
    """The child of a node by a symbol, or NOWHERE."""
    low, high = trie.first[node], trie.first[node + 1]
    while low < high:
        middle = (low + high) // 2
        if trie.symbols[middle] == symbol:
            return trie.children[middle]
        if trie.symbols[middle] < symbol:
            low = middle + 1
        else:
            high = middle
    return NOWHERE
