"""What the estimators that work from word lists have in common."""

from itertools import chain
from typing import Any, Self

from sklearn.utils import Tags

from arabsent.inputs import as_texts
from arabsent.lexicon.entries import FIELDS
from arabsent.lexicon.matching import Lexicon, shipped_lexicon
from arabsent.lexicon.senses import SENSES
from arabsent.lexicon.sources import OwnTables
from arabsent.text.arabizi.transliterator import ArabiziTransliterator
from arabsent.text.base import TextEstimator
from arabsent.text.normalizing import check_featuriser
from arabsent.word_lists import Dialects, as_json, chosen


class LexiconEstimator(TextEstimator):
    """An estimator that works without fitting. Once fitted or saved, it keeps its own tables."""

    lexicon_: Lexicon

    def __init__(
        self, extra: OwnTables = None, replace: OwnTables = None, dialects: Dialects = None
    ) -> None:
        self.extra = extra
        self.replace = replace
        self.dialects = dialects

    def get_lexicon(self) -> Lexicon:
        """The word lists that it uses."""
        return self.lexicon_ if hasattr(self, "lexicon_") else self._read_lexicon()

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores: every table, and the user's rows rather than their paths."""
        lexicon, transliterator = self.get_lexicon(), ArabiziTransliterator()
        transliterator.saved_tables = lexicon.arabizi_tables
        return {
            "params": {**lexicon.own, "dialects": as_json(self.dialects)},
            "featuriser": lexicon.featuriser,
            "tables": {name: list(rows) for name, rows in lexicon.tables.items()},
            "transliterator": transliterator,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore an estimator with the tables that it was saved with."""
        check_featuriser(state["featuriser"])
        if not isinstance(state["transliterator"], ArabiziTransliterator):
            raise ValueError("the transliterator is missing")
        estimator = cls(**state["params"])
        own = {name: state["params"][name] for name in ("extra", "replace")}
        if any(type(row) is not dict for given in own.values() for row in chain(*given or ())):
            raise ValueError("a word list is not a list of rows")  # Never a path to open.
        saved = {SENSES: []} | state["tables"]  # The first release had no senses.
        tables = {
            name: [dict(zip(row, as_texts(list(row.values())), strict=True)) for row in rows]
            for name, rows in ((name, saved[name]) for name in (*FIELDS, SENSES))
        }
        estimator.lexicon_ = Lexicon.from_tables(tables, own, state["featuriser"])
        estimator.lexicon_.arabizi_tables = state["transliterator"].saved_tables
        return estimator

    def _read_lexicon(self) -> Lexicon:
        if self.extra is None and self.replace is None:
            return shipped_lexicon(chosen(self.dialects))
        return Lexicon(self.extra, self.replace, self.dialects)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags
