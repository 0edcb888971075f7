"""CAMeL Tools' normalising, tokenising and lemmas as a step."""

import os
import sys
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from arabsent.errors import ArabsentError, check_choice, check_extra
from arabsent.text.rewriting import Rewrite
from arabsent.text.stemming import WordByWord

_DATABASES = ("calima-msa-r13", "calima-egy-r13")
_LONGEST_WORD = 40  # The analyser tries every way to cut a word; nothing longer is in its tables.


class CamelPreprocessor(WordByWord):
    """Normalise and tokenise with CAMeL Tools, and optionally reduce words to their lemmas.

    It applies Unicode compatibility forms, splits off punctuation and emoji, drops diacritics, and
    folds alef, alef maksura and ta marbuta. It needs `arabsent[camel]`, and never downloads.

    Parameters
    ----------
    lemmas : bool, default=False
        Replace each word, except negators, by the lemma of its likeliest analysis. This needs the
        data that `camel_data -i disambig-mle-calima-msa-r13` fetches.
    database : {"calima-msa-r13", "calima-egy-r13"}, default="calima-msa-r13"
        The analyser for lemmas: Standard or Egyptian Arabic.
    """

    def __init__(self, *, lemmas: bool = False, database: str = "calima-msa-r13") -> None:
        self.lemmas = lemmas
        self.database = database

    def _rewriter(self, kept: frozenset[str]) -> Rewrite:
        return _camel(self.database if self.lemmas else None, kept)


@cache
def _camel(database: str | None, kept: frozenset[str]) -> Rewrite:
    check_extra("camel_tools", "camel")
    from camel_tools.tokenizers.word import simple_word_tokenize
    from camel_tools.utils import normalize
    from camel_tools.utils.dediac import dediac_ar

    disambiguator = _disambiguator(database) if database else None

    def fold(text: str) -> str:
        text = normalize.normalize_alef_ar(dediac_ar(text))
        return normalize.normalize_teh_marbuta_ar(normalize.normalize_alef_maksura_ar(text))

    def lemma(token: str) -> str:
        if disambiguator is None or fold(token) in kept or len(token) > _LONGEST_WORD:
            return token
        # This disambiguator ignores context, so a word alone gives what its sentence would.
        analyses = disambiguator.disambiguate([token])[0].analyses
        return analyses[0].analysis["lex"] if analyses else token

    @lru_cache(maxsize=2**17)
    def tokenised(word: str) -> str:
        if word.isalpha() and unicodedata.is_normalized("NFKC", word):
            return lemma(word)  # As most are. The tokeniser would take ten times as long to say so.
        return " ".join(map(lemma, simple_word_tokenize(normalize.normalize_unicode(word))))

    def rewrite(words: list[str]) -> list[str]:
        lines = fold("\n".join([*map(tokenised, words), ""])).split("\n")[:-1]
        return [" ".join(line.split()) if " " in line else line for line in lines]

    return rewrite


def _disambiguator(database: str) -> Any:
    check_choice("database", database, _DATABASES)
    missing = ArabsentError(
        "Lemmas need CAMeL Tools' data. To download it, run: camel_data -i disambig-mle-{database}",
        "missing_data",
        database=database,
    )
    # Without this file, merely importing the module below would go online for it.
    if not (_data_folder() / "catalogue.json").is_file():
        raise missing
    from camel_tools.disambig.mle import MLEDisambiguator

    try:
        return MLEDisambiguator.pretrained(database)
    except (FileNotFoundError, KeyError):
        raise missing from None


def _data_folder() -> Path:
    """Where `camel_tools.data.catalogue` looks."""
    if (chosen := os.environ.get("CAMELTOOLS_DATA")) is not None:
        return Path(chosen).expanduser()
    windows = sys.platform == "win32"
    return Path.home() / ("AppData/Roaming/camel_tools" if windows else ".camel_tools")
