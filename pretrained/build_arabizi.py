"""Rebuild the Arabizi tables: `python -m pretrained.build_arabizi CORPORA`."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import click
import numpy as np

from arabsent import archive
from arabsent.text.arabizi.listed import ListedWords
from arabsent.text.arabizi.romanising import romanise_with
from arabsent.text.arabizi.spelling import SpellingRules
from arabsent.text.arabizi.tables import TABLES_FILE, TABLES_VERSION
from arabsent.text.arabizi.vocabulary import Vocabulary
from pretrained.arabizi_recipe.languages import learn_languages
from pretrained.arabizi_recipe.ranking import learn_ranking
from pretrained.arabizi_recipe.rules import Pair, learn_rules
from pretrained.arabizi_recipe.sentences import training_sentences
from pretrained.arabizi_recipe.sources import Sources, listed_pairs, listed_words
from pretrained.arabizi_recipe.words import build_vocabulary, count_words


def build(sources: Sources, seed: int) -> dict[str, Any]:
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


@click.command(help=__doc__)
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("-o", "--output", default=Path(__file__).with_name(TABLES_FILE), type=Path)
@click.option("--seed", default=0)
def main(corpora: Path, output: Path, seed: int) -> None:
    archive.write(output, build(Sources(corpora), seed))
    click.echo(f"Wrote {output}: {output.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
