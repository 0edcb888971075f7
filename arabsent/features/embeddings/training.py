"""Word2Vec and fastText, trained with gensim on the user's texts."""

import sys
from collections import Counter
from itertools import chain

import numpy as np

from arabsent.errors import ArabsentError, check_gensim
from arabsent.features.embeddings.table import Subwords, WordTable
from arabsent.limits import MAX_LEARNT_LETTERS
from arabsent.text.privacy import shared_words

# gensim's five passes suit millions of words. A small corpus needs more before its vectors differ.
_WORDS_TO_READ = 2_000_000
_FEWEST_EPOCHS, _MOST_EPOCHS = 5, 40
# gensim's two million buckets would take 800 MB whatever the size of the corpus.
_BUCKETS_PER_WORD, _MOST_BUCKETS = 10, 500_000
_LONGEST_SENTENCE = 10_000  # gensim silently leaves later words untrained.


def train_table(
    texts: list[str],
    *,
    with_subwords: bool,
    skipgram: bool,
    dimensions: int,
    window: int,
    min_count: int,
    max_words: int,
    epochs: int | None,
    seed: int | None,
) -> WordTable:
    """Learn vectors from texts whose words are parted by spaces."""
    check_gensim()
    from gensim.models import FastText, Word2Vec

    sentences = [sentence for text in texts for sentence in _sentences(text)]
    counts = Counter(chain.from_iterable(sentences))
    if not counts:
        raise ArabsentError("Cannot train word vectors: the texts hold no words.", "no_words")
    enough_epochs = np.clip(_WORDS_TO_READ // counts.total(), _FEWEST_EPOCHS, _MOST_EPOCHS)
    settings = {
        "sg": int(skipgram),
        "vector_size": dimensions,
        "window": window,
        "min_count": min(min_count, max(counts.values())),
        "max_final_vocab": max_words,
        "epochs": epochs or int(enough_epochs),
        "seed": int(np.random.default_rng().integers(2**31)) if seed is None else seed,
        "workers": 1,  # Threads race on the vectors, so no two runs would agree.
    }
    private = counts.keys() - shared_words(texts)
    if not with_subwords:
        learned = Word2Vec(sentences, **settings).wv
        return WordTable(learned.index_to_key, learned.vectors, None, private)
    buckets = min(_BUCKETS_PER_WORD * len(counts), _MOST_BUCKETS)
    learned = FastText(sentences, bucket=buckets, **settings).wv
    subwords = Subwords(learned.min_n, learned.max_n, learned.vectors_ngrams)
    return WordTable(learned.index_to_key, learned.vectors, subwords, private)


def _sentences(text: str) -> list[list[str]]:
    words = [sys.intern(word[:MAX_LEARNT_LETTERS]) for word in text.split()]
    starts = range(0, max(len(words), 1), _LONGEST_SENTENCE)
    return [words[start : start + _LONGEST_SENTENCE] for start in starts]
