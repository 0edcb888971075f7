"""The feeling of each clause, by the grammar rules and a sentiment model together."""

from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from arabsent.asking import LoadedModel
from arabsent.corpus.labels import LabelRules
from arabsent.labels.matching import standard_names
from arabsent.lexicon.kernels import NONE
from arabsent.lexicon.matching import Found
from arabsent.model.plain import PlainClassifier
from arabsent.targets.clauses import CONTRAST, Clauses
from arabsent.text.written import begin_with

if TYPE_CHECKING:
    from arabsent.tables import Table

# What each sign adds to the log odds that a clause is praise. `benchmarks/targets.py` fits them.
WEIGHTS = {
    "model": 0.25,
    "rules": 0.8,
    "model on the passage": 0.7,
    "rules on the passage": 0.95,
    "model on the text": 0.4,
    "rules on the text": 0.8,
    "follows a contrast": -0.45,
}
_WEIGHTS = np.array(list(WEIGHTS.values()))
_SUREST = 4.0  # In log odds.
_LEANS = 0.5
# The probability of "neutral" from which a clause holds no opinion. Among opinions a fact is
# mostly meant as one too, as "the room faces the sea" is, so there it must be plainer still.
_PLAIN_FACT, _PLAIN_AMONG_OPINIONS = 0.6, 0.8


@dataclass(frozen=True)
class Feeler:
    """A sentiment model, and what its classes mean."""

    model: LoadedModel
    names: dict[str, str]

    @classmethod
    def load(cls, model: Any, mapping: Mapping[str, str] | None = None) -> Self:
        """Take a ready model's name, a saved one's path, or a fitted classifier."""
        loaded = LoadedModel(model, plain=True)
        mapped = LabelRules(mapping or {}).apply(loaded.classes)[0].tolist()
        names = standard_names(mapped, "sentiment", loaded.name)
        return cls(loaded, dict(zip(loaded.classes, names, strict=True)))

    @property
    def n_jobs(self) -> int | None:
        """How many threads should ask it. Any but a default classifier may need the machine."""
        estimator = self.model.estimator
        return estimator.n_jobs if isinstance(estimator, PlainClassifier) else 1

    def ask(self, texts: list[str], table: "Table | None") -> tuple[np.ndarray, ...]:
        """The log odds of praise against blame, the probability of neither, and which it judged."""
        answers = self.model.ask(texts, table)
        meanings = np.array([self.names[str(name)] for name in answers.classes])
        shares = answers.shares if texts else np.zeros((0, 0))
        negative, neutral, positive = (
            shares @ (meanings == name) for name in ("negative", "neutral", "positive")
        )
        odds = np.log((positive + 1e-4) / (negative + 1e-4)).clip(-_SUREST, _SUREST)
        judged = answers.judged
        return np.where(judged, odds, 0.0), np.where(judged, neutral, 1.0), judged


@dataclass(frozen=True)
class Feelings:
    """The clauses of a batch, with the signs of each one's feeling."""

    found: Found
    clauses: Clauses
    odds: np.ndarray  # The model's, for the clause alone.
    neutrality: np.ndarray

    @classmethod
    def of(cls, found: Found, feeler: Feeler, table: "Table | None" = None) -> Self:
        """Ask the model about every clause. `table` has the columns that some models read.

        A text in Latin letters that the model does not read holds no opinion and names no aspect,
        though the rules take many a Spanish word for Arabizi.
        """
        tokens, clauses, matches = found.tokens, Clauses.of(found), found.matches

        def ask(texts: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, ...]:
            rows = None
            if table and feeler.model.category_columns:
                rows = table.take(np.arange(len(table))[found.rows][texts])
            return feeler.ask(tokens.spans(starts, ends), rows)

        odds, neutrality, judged = ask(clauses.texts, clauses.starts, clauses.ends)
        is_latin = begin_with(tokens.normalised, ascii_lowercase)[tokens.sequence[clauses.starts]]
        doubted = np.unique(clauses.texts[is_latin & ~judged])
        is_unread = np.zeros(len(found), bool)
        wholes = tokens.text_starts[doubted], tokens.text_ends[doubted]
        is_unread[doubted] = ~ask(doubted, *wholes)[2]
        silent, void = is_unread[clauses.texts], is_unread[matches["text"]]
        odds[silent], neutrality[silent], clauses.forces[silent] = 0, 1, 0
        matches["force"][void], matches["aspect"][void] = 0, NONE
        return cls(found, clauses, odds, neutrality)

    def signs(self) -> np.ndarray:
        """A column for each of `WEIGHTS`.

        A *passage* runs from one full stop or "but" to the next. Its clauses mostly agree, which
        is how the items of a list share their judgement.
        """
        clauses, passages = self.clauses, self._passages()

        def by_model(groups: np.ndarray) -> np.ndarray:
            sums, sizes = np.bincount(groups, self.odds), np.bincount(groups)
            return np.tanh(sums / np.sqrt(np.maximum(sizes, 1)) / 2)[groups]

        def by_rules(groups: np.ndarray, sure: float) -> np.ndarray:
            return np.tanh(np.bincount(groups, clauses.forces) / sure)[groups]

        return np.column_stack(
            [
                self.odds,
                np.tanh(clauses.forces / 3),
                by_model(passages),
                by_rules(passages, 4),
                by_model(clauses.texts),
                by_rules(clauses.texts, 5),
                clauses.gaps == CONTRAST,
            ]
        )

    def scores(self, weights: np.ndarray = _WEIGHTS) -> np.ndarray:
        """Above zero for praise and below for blame; zero in a passage of plain facts."""
        signs, passages = self.signs(), self._passages()
        scores = signs @ weights
        # One plain complaint among much praise is still a complaint.
        own = signs[:, :2] @ weights[:2]
        is_clear = (self.odds * self.clauses.forces > 0) & (abs(self.odds) > _LEANS)
        scores = np.where(is_clear & (own * scores <= 0), own, scores)
        texts = self.clauses.texts
        may_judge = self.has_opinion | (self.neutrality < _PLAIN_AMONG_OPINIONS)
        may_judge &= np.bincount(texts, self.has_opinion)[texts] > 0
        return np.where(np.bincount(passages, may_judge)[passages] > 0, scores, 0)

    @property
    def has_opinion(self) -> np.ndarray:
        """Whether the rules or the model find one in the clause itself."""
        return (self.clauses.forces != 0) | (self.neutrality < _PLAIN_FACT)

    def _passages(self) -> np.ndarray:
        return np.cumsum(self.clauses.gaps >= CONTRAST) - 1
