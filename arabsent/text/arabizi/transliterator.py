"""The scikit-learn step that turns Arabizi into Arabic script."""

from typing import Any, Self

from arabsent.inputs import Texts, as_texts
from arabsent.text.arabizi.alphabet import habits_of
from arabsent.text.arabizi.converting import convert
from arabsent.text.arabizi.tables import Tables, shipped_tables
from arabsent.text.base import TextToText
from arabsent.text.characters import CharacterTables
from arabsent.text.normalizing import check_featuriser


class ArabiziTransliterator(TextToText):
    """Write the Arabizi words of texts in Arabic script, and leave everything else as it is.

    English, French, Arabic script, links, mentions, numbers, emoji and punctuation stay. It works
    as shipped: `fit` learns nothing. Put it before `ArabicNormalizer`, since capitals and accents
    help to tell the languages apart.

    Parameters
    ----------
    dialect : {"levantine", "gulf", "egyptian", "maghrebi"}, optional
        Whose spelling habits to assume: `9` is ص in the Gulf and ق in the Maghreb. By default each
        text's are worked out from its words, so the hint matters most for very short texts.
    n_jobs : int, optional
        Threads. By default, one for each core.

    Examples
    --------
    >>> ArabiziTransliterator().transform(["ktir tayyeb bas so expensive"])
    ['كتير طيب بس so expensive']
    """

    saved_tables: Tables | None = None

    def __init__(self, dialect: str | None = None, *, n_jobs: int | None = None) -> None:
        self.dialect = dialect
        self.n_jobs = n_jobs

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Check the dialect, and learn nothing."""
        habits_of(self.dialect)
        return super().fit(X, y)

    def transform(self, X: Texts) -> list[str]:
        """Transliterate each text. A missing one becomes the empty string."""
        return convert(self.saved_tables, as_texts(X), self.dialect, self.n_jobs)

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores: the tables too, since a later release may ship others."""
        tables = self.saved_tables or shipped_tables()
        return {
            "params": self.get_params(),
            "featuriser": tables.characters.featuriser,
            "characters": tables.characters.export_state(),
            "tables": tables.state,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore a transliterator that keeps to the tables that it was saved with."""
        check_featuriser(state["featuriser"])
        transliterator = cls(**state["params"]).fit([])
        transliterator.saved_tables = Tables(
            state["tables"], CharacterTables.from_state(state["characters"])
        )
        return transliterator
