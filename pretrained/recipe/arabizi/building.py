"""Learning the transliterator's tables."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from arabsent.text.arabizi.listed import ListedWords
from arabsent.text.arabizi.romanising import romanise_with
from arabsent.text.arabizi.spelling import SpellingRules
from arabsent.text.arabizi.tables import TABLES_VERSION
from arabsent.text.arabizi.vocabulary import Vocabulary
from pretrained.recipe.arabizi.languages import learn_languages
from pretrained.recipe.arabizi.ranking import learn_ranking
from pretrained.recipe.arabizi.rules import Pair, learn_rules
from pretrained.recipe.arabizi.sentences import training_sentences
from pretrained.recipe.arabizi.sources import Sources, listed_pairs, listed_words
from pretrained.recipe.arabizi.words import build_vocabulary, count_words


def learn_arabizi(sources: Sources, seed: int) -> dict[str, Any]:
    """The stored form of `Tables`."""
    arabic = list(sources.arabic_texts())
    counts = count_words(arabic)
    jordanian, other_pairs = sources.atar_pairs(), sources.narabizi_pairs() + listed_pairs()

    def learn_spelling(pairs: list[Pair]) -> dict[str, Any]:
        vocabulary = build_vocabulary(counts, [pair.arabic for pair in pairs + other_pairs])
        rules = learn_rules(pairs + other_pairs, Vocabulary.from_state(vocabulary), seed)
        return {"rules": rules, "vocabulary": vocabulary}

    ranking = learn_ranking(jordanian, lambda pairs: _ready(learn_spelling(pairs)))
    spelling = learn_spelling(jordanian)
    rules, vocabulary = _ready(spelling)
    speller = SimpleNamespace(
        listed=ListedWords(listed_words()), rules=rules, vocabulary=vocabulary
    )
    rng = np.random.default_rng(seed)
    sentences = training_sentences(
        sources,
        arabic,
        jordanian,
        lambda texts, dialect: romanise_with(speller, texts, dialect, rng),
        seed,
    )
    return spelling | {
        "version": TABLES_VERSION,
        "languages": learn_languages(sentences, seed),
        "listed": listed_words(),
        "ranking": ranking,
    }


def _ready(state: dict[str, Any]) -> tuple[SpellingRules, Vocabulary]:
    return SpellingRules.from_state(state["rules"]), Vocabulary.from_state(state["vocabulary"])
