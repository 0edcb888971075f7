"""The distinct voices in a collection: what topics, keywords and phrases are learnt from."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state

from arabsent.text.normalizing import has_text
from arabsent.text.stop_words import stop_words
from arabsent.topics.keywords import coherence, fewest_texts, name_group, rank_keywords
from arabsent.topics.rake import Rake, topic_phrases
from arabsent.topics.words import Words, without_blessings

# Past this size the answers stop changing, so time stops growing too.
_TEXTS_READ = 20_000
_FLOOD_COPIES, _FLOOD_SHARE = 20, 0.005
# Many people write a word or two alike without copying each other.
_FLOOD_TERMS = 4
# Two texts are kin when this share of all their terms is in both.
_SIMILARITY = 0.6
# A pair at that similarity meets in at least one of these MinHash bands 19 times in 20.
_BANDS, _HASHES_A_BAND = 12, 3


class Description(NamedTuple):
    """What a group of texts is about, in its writers' spelling."""

    name: str
    keywords: list[str]
    phrases: list[str]
    coherence: float


@dataclass(frozen=True)
class DistinctTexts:
    """Texts in random order, one from each family of near-identical ones."""

    rows: np.ndarray  # Where each is in the collection.
    words: Words
    floods: list[np.ndarray]  # The rows of each family that is very large, largest first.

    @classmethod
    def draw(cls, texts: list[str], random_state: Any) -> Self:
        """Draw from the texts that hold a content word."""
        rng = check_random_state(random_state)
        # Blank rows are not shuffled, so that they change no result.
        rows = rng.permutation(np.flatnonzero(has_text(texts)))[:_TEXTS_READ]
        words = Words.read(without_blessings([texts[row] for row in rows]), stop_words())
        heads = _find_families(words.presence, rng)
        copies = np.bincount(heads, minlength=len(rows))
        chosen = (copies > 0) & (words.n_terms > 0)
        # Where every text is repeated, as in a file joined to itself, that alone makes no flood.
        usual = np.median(copies[chosen]) if chosen.any() else 1
        is_large = copies >= max(_FLOOD_COPIES * usual, _FLOOD_SHARE * len(rows))
        floods = [
            rows[heads == head]
            for head in np.flatnonzero(is_large & (words.n_terms >= _FLOOD_TERMS))
        ]
        return cls(rows[chosen], words.take(chosen), sorted(floods, key=len, reverse=True))

    def describe(
        self, groups: np.ndarray, n_groups: int, n_keywords: int, rake: Rake
    ) -> list[Description]:
        """Describe numbered groups. `groups` covers the whole collection, with -1 for none."""
        groups = groups[self.rows]
        ranked = [list(best) for best in rank_keywords(self.words, groups, n_groups, n_keywords)]
        claims = np.bincount([term for terms in ranked for term in terms], minlength=1)
        descriptions, fewest = [], fewest_texts(self.words)
        for group, terms in enumerate(ranked):
            inside = groups == group
            words = self.words.take(inside)
            own = {term for term in terms if claims[term] == 1}
            descriptions.append(
                Description(
                    name=name_group(words, terms, fewest),
                    keywords=words.spell(terms),
                    phrases=topic_phrases(rake.rank(words, fewest, 2), own),
                    coherence=coherence(self.words, terms),
                )
            )
        return descriptions


def _find_families(presence: sparse.csr_array, rng: np.random.RandomState) -> np.ndarray:
    """For each row of a texts-by-terms matrix, the first row of its family."""
    everyone = np.arange(presence.shape[0])
    heads, sizes = everyone, np.diff(presence.indptr)
    for _ in range(_BANDS if sizes.any() else 0):
        # Only the first text of each family so far is compared, and only with the first in its
        # bucket. So time is linear, and families do not grow along chains of kin.
        rows = np.flatnonzero((heads == everyone) & (sizes > 0))
        terms = presence[rows]
        signatures = np.zeros(len(rows), np.int64)
        for ranks in rng.randint(2**60, size=(_HASHES_A_BAND, terms.shape[1]), dtype=np.int64):
            signatures ^= np.minimum.reduceat(ranks[terms.indices], terms.indptr[:-1])
        _, first, bucket = np.unique(signatures, return_index=True, return_inverse=True)
        leaders = rows[first[bucket]]
        rows, leaders = rows[rows != leaders], leaders[rows != leaders]
        shared = (presence[rows] * presence[leaders]).sum(axis=1)
        is_kin = shared >= _SIMILARITY * (sizes[rows] + sizes[leaders] - shared)
        joined = everyone.copy()
        joined[rows[is_kin]] = leaders[is_kin]
        heads = joined[heads]
    return heads
