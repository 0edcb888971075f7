"""The small network behind the ready models. One pass over a text serves all three."""

from typing import Any, NamedTuple

import numpy as np

from arabsent.archive.checks import checked_array
from arabsent.features.key_index import KeyIndex
from arabsent.features.ngram_kernel import word_room
from arabsent.lanes import aligned
from arabsent.model import reader_kernel as net
from arabsent.model.reader_tracing import backwards_of, trace_words
from arabsent.text.characters import CharacterTables
from arabsent.text.normalizing import Tokens, check_featuriser


class Readout(NamedTuple):
    """What the reader made of some texts."""

    scores: np.ndarray  # Texts by the fine classes of every task.
    has_text: np.ndarray
    is_understood: np.ndarray  # It has text in Arabic, Arabizi, English or French.


class Reader:
    """Gives each text a score for every fine class of every task, whatever its batch."""

    def __init__(self, state: dict[str, Any]) -> None:
        check_featuriser(state["featuriser"])
        self.characters = CharacterTables.from_state(state["characters"])
        index = KeyIndex(np.cumsum(checked_array(state["key_gaps"], np.uint32, (None,))))
        forms = {
            "rows": (np.int8, (len(index), net.ROW)),
            "gate_bias": (np.float32, (net.MEMORY,)),
            "local": (np.float32, (net.MEMORY + 1, net.FEATURES)),
            "hidden": (np.float32, (net.POOLED + 1, net.HIDDEN)),
            "output": (np.float32, (net.HIDDEN + 1, net.OUTPUTS)),
        }
        arrays = {name: aligned(checked_array(state[name], *form)) for name, form in forms.items()}
        self.state = state | arrays
        self.layers = net.Layers(index.slots, step=np.float32(state["step"]), **arrays)
        self._backwards = backwards_of(self.layers)

    def read(self, tokens: Tokens) -> Readout:
        """Score normalised texts."""
        scores = np.empty((len(tokens.ends), net.OUTPUTS), np.float32)
        is_understood = np.empty(len(tokens.ends), np.bool_)
        net.read_texts(tuple(self.layers), *tokens, scores, is_understood)
        return Readout(scores, tokens.has_text, is_understood)

    def pushes(self, tokens: Tokens, merging: np.ndarray, contrasts: np.ndarray) -> np.ndarray:
        """Each word's part in its text's contrast of the classes that `merging` makes."""
        cells, ends, pushes = tokens.cells, tokens.ends, np.empty(word_room(tokens.cells))
        count = trace_words(self.layers, self._backwards, cells, ends, merging, contrasts, pushes)
        return pushes[:count]
