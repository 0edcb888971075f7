"""Which texts are most worth labelling next."""

import heapq
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from arabsent.asking import LoadedModel
from arabsent.errors import ArabsentError
from arabsent.inputs import Texts, as_texts
from arabsent.lexicon import Entry, Lexicon

_BATCH_TEXTS = 50_000


class Picks(NamedTuple):
    """Positions among the texts, best first, and what spoke for each as columns to show."""

    rows: np.ndarray
    evidence: dict[str, Any]


def at_random(texts: Texts, size: int, seed: int = 0) -> Picks:
    """Texts drawn evenly, as a test set needs them."""
    return Picks(_shuffled(as_texts(texts), size, seed)[:size], {})


def by_uncertainty(texts: Texts, size: int, model: Any, seed: int = 0) -> Picks:
    """The texts on which a model's two likeliest classes are closest, of those that it can judge.

    The evidence is `uncertainty`: 1 less the gap between those two probabilities. With several
    labels a text, it is the gap between having and lacking the label that is most in doubt.
    """
    texts = as_texts(texts)
    order = _shuffled(texts, size, seed)  # So that ties do not favour the top of the file.
    model = model if isinstance(model, LoadedModel) else LoadedModel(model)
    if not model.gives_probabilities:
        raise ArabsentError(
            "This model gives no probabilities, so it has no uncertainty. Use another model, or "
            "pick by lexicon."
        )
    uncertainty, judged = np.empty(len(texts)), np.empty(len(texts), dtype=bool)
    for start in range(0, len(texts), _BATCH_TEXTS):
        batch = slice(start, start + _BATCH_TEXTS)
        answers = model.ask(texts[batch])
        if answers.several:
            gap = abs(2 * answers.shares - 1).min(axis=1)
        else:
            gap = np.diff(np.sort(answers.shares, axis=1)[:, -2:])[:, 0]
        uncertainty[batch], judged[batch] = 1 - gap, answers.judged
    order = order[judged[order]]
    rows = order[np.argsort(-uncertainty[order], kind="stable")[:size]]
    return Picks(rows, {"uncertainty": uncertainty[rows].round(3)})


def by_lexicon(
    texts: Texts, size: int, lexicon: Lexicon, seed: int = 0, *, abuse: bool = False
) -> Picks:
    """The texts that hold the strongest terms, spread over as many terms as possible.

    A term's weight is divided among the chosen texts that hold it, so that one common word cannot
    fill the sample. Texts without a term are never chosen. The evidence is `lexicon_hits`: the
    terms as written.

    Parameters
    ----------
    abuse : bool
        Whether to look for the lexicon's abusive terms rather than its sentiment terms.
    """
    texts = as_texts(texts)
    order = _shuffled(texts, size, seed).tolist()

    def strength(entry: Entry) -> float:
        return abs(entry.abuse_score if abuse else entry.score)

    hits: dict[int, dict[Entry, str]] = {}
    for place, matches in enumerate(lexicon.scan([texts[row] for row in order])):
        if terms := {match.entry: match.words for match in matches if strength(match.entry)}:
            hits[place] = terms
    uses: Counter[Entry] = Counter()

    def worth(place: int) -> float:
        # Not the sum, which would favour long texts and strings of emoji.
        return max(strength(term) / (1 + uses.get(term, 0)) for term in hits[place])

    # A text's worth only falls, so one that is still on top after a fresh look is the best.
    queue = [(-worth(place), place) for place in hits]
    heapq.heapify(queue)
    chosen: list[int] = []
    while queue and len(chosen) < size:
        _, place = heapq.heappop(queue)
        if queue and (fresh := (-worth(place), place)) > queue[0]:
            heapq.heappush(queue, fresh)
        else:
            chosen.append(place)
            uses.update(hits[place].keys())
    words = [", ".join(hits[place].values()) for place in chosen]
    return Picks(np.array([order[place] for place in chosen], dtype=int), {"lexicon_hits": words})


def _shuffled(texts: list[str], size: int, seed: int) -> np.ndarray:
    if size < 1:
        raise ArabsentError(f"A sample has at least one row, not {size}.")
    return np.random.default_rng(seed).permutation(len(texts))
