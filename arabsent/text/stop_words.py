"""Stop words by dialect. Negators are never among them: they turn a sentence's meaning."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain
from typing import Any, Self

from arabsent.inputs import Texts, as_texts
from arabsent.text.base import TextToText
from arabsent.text.normalizing import FEATURISER_VERSION, check_featuriser, normalize, tables_for
from arabsent.text.particles import whole_words
from arabsent.text.rewriting import rewrite_words
from arabsent.word_lists import Dialects, as_json, chosen, in_dialects, shipped_rows, spellings


def negators(dialects: Dialects = None) -> frozenset[str]:
    """The negators of one word, normalised, also with و attached."""
    return _words("negators", chosen(dialects))


def stop_words(dialects: Dialects = None) -> frozenset[str]:
    """The stop words, normalised, also with و attached."""
    return _words("stop_words", chosen(dialects)) - negators()


@cache
def _words(table: str, dialects: frozenset[str] | None) -> frozenset[str]:
    return one_word_forms(in_dialects(shipped_rows(table), dialects))


def one_word_forms(rows: Iterable[Mapping[str, str]]) -> frozenset[str]:
    """The spellings of one word among a lexicon's rows, normalised, also with و attached."""
    words = {word for word in normalize(chain(*map(spellings, rows))) if " " not in word}
    joined = {"و" + word for word in words if not word.isascii()}
    return frozenset(words | (joined - whole_words()))


class StopWordRemover(TextToText):
    """Drop function words, in Arabic script, Arabizi, English and French, and keep negators.

    Words are compared in normalised form, and those that stay are left as they were written.
    Put it after `ArabicNormalizer`, which parts words from the punctuation that touches them.

    Parameters
    ----------
    dialects : str or list of str, default=None
        Use only the words common to all Arabic and those of these varieties: "msa", "levantine",
        "gulf", "egyptian", "iraqi", "maghrebi", "english", "french". None uses all.
    extra : list of str, default=()
        Further words to drop.
    keep : list of str, default=()
        Words never to drop.

    Examples
    --------
    >>> StopWordRemover().transform(["الأكل في هيدا المطعم مش طيب"])
    ['الأكل المطعم مش طيب']
    """

    _featuriser = FEATURISER_VERSION

    def __init__(
        self, dialects: Dialects = None, extra: Iterable[str] = (), keep: Iterable[str] = ()
    ) -> None:
        self.dialects = dialects
        self.extra = extra
        self.keep = keep

    def transform(self, X: Texts) -> list[str]:
        """Drop the stop words of each text."""
        unwanted, tables = self.get_stop_words(), tables_for(self._featuriser)

        def drop(words: list[str]) -> list[str]:
            forms = zip(words, normalize(words, tables), strict=True)
            return ["" if form in unwanted else word for word, form in forms]

        return rewrite_words(X, drop)

    def get_stop_words(self) -> frozenset[str]:
        """The normalised words that it drops."""
        saved_with, saved = getattr(self, "_saved", (None, frozenset()))
        if saved_with == self._plain_params():
            return saved
        words = stop_words(self.dialects).union(normalize(self.extra))
        return words.difference(normalize(self.keep), [""])

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        return {
            "params": self._plain_params(),
            "featuriser": self._featuriser,
            "words": sorted(self.get_stop_words()),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore a remover that keeps to the words that it was saved with."""
        remover = cls(**state["params"])
        remover._featuriser = state.get("featuriser", 1)  # The first release did not store it.
        check_featuriser(remover._featuriser)
        remover._saved = (remover._plain_params(), frozenset(as_texts(state["words"])))
        return remover

    def _plain_params(self) -> dict[str, Any]:
        return {
            "dialects": as_json(self.dialects),
            "extra": as_texts(self.extra),
            "keep": as_texts(self.keep),
        }
