"""The topic model."""

from dataclasses import asdict, dataclass, replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted

from arabsent.archive.checks import checked_array
from arabsent.errors import ArabsentError, Setting
from arabsent.inputs import Texts, as_texts
from arabsent.text.base import TextEstimator
from arabsent.text.normalizing import has_text
from arabsent.topics.clustering import CLUSTERERS, find_centres, join_alike_in_words, seeded
from arabsent.topics.embedding import SubjectVectorizer
from arabsent.topics.geometry import merge, unit
from arabsent.topics.rake import Rake
from arabsent.topics.sample import DistinctTexts

_BATCH = 50_000
_SPARSE_DIMENSIONS = 128
_MOST_FLOODS = 8
_TEXTS_A_FLOOD = 50
# A flood's topic takes only texts that are this near to it, not everything on its subject.
_FLOOD_SIMILARITY = 0.75


@dataclass(frozen=True)
class Subject:
    """A topic, or a theme of several topics."""

    number: int
    theme: int
    size: int  # How many of the fitted texts it holds.
    name: str
    keywords: list[str]
    phrases: list[str]
    coherence: float
    is_flood: bool  # Whether it is one message, repeated.

    def without(self, words: set[str]) -> Self:
        """The subject with no keyword, phrase or part of its name that holds one of these."""

        def kept(texts: list[str]) -> list[str]:
            return [text for text in texts if words.isdisjoint(text.split())]

        name = " · ".join(kept(self.name.split(" · ")))
        return replace(self, name=name, keywords=kept(self.keywords), phrases=kept(self.phrases))


class TopicModel(ClusterMixin, TextEstimator):
    """Find what texts are about: embed, reduce, cluster, then rank each cluster's words.

    This is BERTopic's method (Grootendorst, 2022), with word vectors in place of a transformer.
    The clusters give the topics their centres, and every text, fitted or new, goes to the nearest
    centre. So a clusterer's outliers get topics too, and no stage but the embedder needs
    `transform` or `predict`.

    Near-identical texts count once in learning, and a large flood of them is a topic of its own.

    Parameters
    ----------
    n_topics : int or "auto", default "auto"
        The number of topics. There are fewer if the texts or the clusterer give no more.
    embedder : transformer of texts, optional
        Anything with `fit` and `transform`, dense or sparse, such as `BertVectorizer()`. The
        default uses the shipped vectors, without what they know of dialect.
    reducer : "pca", None or estimator, default "pca"
        Anything with `fit_transform`, such as UMAP.
    clusterer : {"kmeans", "hdbscan", "ward"} or estimator, default "kmeans"
        Anything with `fit_predict`. Clusters beyond `n_topics` are merged.
    n_themes : int or "auto", default "auto"
        How many broader themes to group the topics into. Floods form one further theme.
    n_keywords : int, default 10
        How many keywords each topic gets, by class-based TF-IDF.
    phrase_metric : {"degree", "frequency", "ratio"}, default "degree"
        How `Rake` scores the words of a phrase.
    random_state : int, RandomState or None, default 0
        Seeds every stage that has no seed of its own.

    Attributes
    ----------
    labels_ : ndarray of int
        Each fitted text's topic, or -1 if it has no content word.
    similarities_ : ndarray of float
        Each fitted text's cosine to the nearest centre. The highest are the typical texts.
    topics_, themes_ : list of Subject
        Largest first and floods last, each with `number`, `theme`, `name`, `size`, `keywords`,
        `phrases`, `coherence` and `is_flood`.
    coherence_ : float
        The mean over topics of the normalised PMI of their keywords, from -1 to 1.

    Examples
    --------
    >>> texts = ["المباراة انتهت بهدفين", "هدف رائع في المباراة", "الأكل لذيذ", "مطعم أكله لذيذ"]
    >>> topics = TopicModel(n_topics=2).fit_predict(texts)
    >>> bool(topics[0] == topics[1] != topics[2] == topics[3])
    True
    """

    def __init__(
        self,
        n_topics: int | str = "auto",
        *,
        embedder: Any = None,
        reducer: Any = "pca",
        clusterer: Any = "kmeans",
        n_themes: int | str = "auto",
        n_keywords: int = 10,
        phrase_metric: str = "degree",
        random_state: Any = 0,
    ) -> None:
        self.n_topics = n_topics
        self.embedder = embedder
        self.reducer = reducer
        self.clusterer = clusterer
        self.n_themes = n_themes
        self.n_keywords = n_keywords
        self.phrase_metric = phrase_metric
        self.random_state = random_state

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Learn the topics, from a sample if there are very many texts, and assign them all."""
        texts = as_texts(X)
        self.fit_sample(DistinctTexts.draw(texts, self.random_state), texts)
        return self

    def fit_sample(self, sample: DistinctTexts, texts: list[str]) -> None:
        """Fit, for a caller that has drawn the sample already."""
        self._check_parameters()
        if not len(sample.rows):
            raise ArabsentError("No text has a word that could name a subject.", "no_words")
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        rows = sample.rows
        vectors = self._fit_embedding([texts[row] for row in rows], seed)

        asked = None if self.n_topics == "auto" else int(self.n_topics)
        # At least one distinct text must remain, to make an ordinary topic of.
        floods = sample.floods[: min(asked // 4 if asked else _MOST_FLOODS, len(vectors) - 1)]
        is_ordinary = ~np.isin(rows, [flood[0] for flood in floods])
        ordinary = vectors[is_ordinary]
        centres = find_centres(
            ordinary, asked and asked - len(floods), self.reducer, self.clusterer, seed
        )
        if asked is None and self.clusterer in ("kmeans", "ward"):
            centres = join_alike_in_words(ordinary, centres, sample.words.take(is_ordinary))
        members = ([texts[row] for row in flood[:_TEXTS_A_FLOOD]] for flood in floods)
        self.centres_ = unit(np.vstack([centres, *(self._embed(m).sum(axis=0) for m in members)]))
        is_flood = np.arange(len(self.centres_)) >= len(centres)

        labels, self.similarities_ = self._assign(texts, is_flood)
        sizes = np.bincount(labels + 1, minlength=len(is_flood) + 1)[1:]
        order = np.lexsort((-sizes, is_flood))
        order = order[sizes[order] > 0]
        numbers = np.full(len(sizes) + 1, -1)
        numbers[order] = np.arange(len(order))
        self.centres_, self.labels_ = self.centres_[order], numbers[labels]
        self._describe(sample, sizes[order], is_flood[order])

    def predict(self, X: Texts) -> np.ndarray:
        """Each text's topic, or -1 if it has no content word."""
        check_is_fitted(self)
        return self._assign(as_texts(X), np.array([topic.is_flood for topic in self.topics_]))[0]

    def theme_of(self, topics: np.ndarray) -> np.ndarray:
        """The theme of each of these topic numbers, or -1 for -1."""
        check_is_fitted(self)
        return np.array([*(topic.theme for topic in self.topics_), -1])[topics]

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores: enough to assign new texts, and no fitted text's label."""
        check_is_fitted(self)
        params = self.get_params(deep=False).items()
        return {
            # A stage that is an object has done its work, and comes back as the default.
            "params": {
                name: value.item() if isinstance(value, np.generic) else value
                for name, value in params
                if value is None or np.isscalar(value)
            },
            "embedder": self.embedder_,
            "axes": self.axes_,
            "mean": self.mean_,
            "centres": self.centres_,
            "topics": [asdict(topic.without(self._private)) for topic in self.topics_],
            "themes": [asdict(theme.without(self._private)) for theme in self.themes_],
            "coherence": self.coherence_,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore a saved model."""
        self = cls(**state["params"])
        self._check_parameters()
        self.topics_ = [Subject(**topic) for topic in state["topics"]]
        self.themes_ = [Subject(**theme) for theme in state["themes"]]
        self.embedder_, self.axes_ = state["embedder"], state["axes"]
        self.mean_ = checked_array(state["mean"], np.float32, (None,))
        shape = (len(self.topics_), len(self.mean_))
        self.centres_ = checked_array(state["centres"], np.float32, shape)
        if self.axes_ is not None:
            checked_array(self.axes_, np.float32, (len(self.mean_), None))
        self.coherence_, self._private = float(state["coherence"]), set()
        return self

    def _check_parameters(self) -> None:
        for name in ("n_topics", "n_themes", "n_keywords"):
            value, automatic = getattr(self, name), name != "n_keywords"
            if not (
                isinstance(value, Integral) and int(value) > 0 or automatic and value == "auto"
            ):
                allowed = 'a positive integer or "auto"' if automatic else "a positive integer"
                raise ArabsentError(
                    "{setting} must be {allowed}, not {value!r}.",
                    "bad_value",
                    setting=Setting(name),
                    allowed=allowed,
                    value=value,
                )
        for name, known in (("reducer", ("pca",)), ("clusterer", CLUSTERERS)):
            value = getattr(self, name)
            if isinstance(value, str) and value not in known:
                raise ArabsentError(
                    "{setting} must be {choices} or an estimator, not {value!r}.",
                    "unknown_choice",
                    known,
                    setting=Setting(name),
                    value=value,
                )
        Rake(self.phrase_metric)

    def _fit_embedding(self, texts: list[str], seed: int) -> np.ndarray:
        embedder = SubjectVectorizer(seed) if self.embedder is None else seeded(self.embedder, seed)
        self.embedder_, self.axes_ = embedder, None
        if self.embedder is None:
            raw = embedder.fit_transform(texts)
        else:
            embedder.fit(texts)
            raw = embedder.transform(texts)
        if sparse.issparse(raw):
            axes = randomized_svd(raw.astype(np.float32), _SPARSE_DIMENSIONS, random_state=seed)[2]
            self.axes_ = axes.astype(np.float32)
        vectors = self._dense_unit(raw)
        # What all the texts share tells no topic from another. Counting one text more keeps a
        # lone text from vanishing into its own mean.
        self.mean_ = vectors.sum(axis=0) / (len(vectors) + 1)
        return unit(vectors - self.mean_)

    def _dense_unit(self, raw: Any) -> np.ndarray:
        return unit(np.asarray(raw if self.axes_ is None else raw @ self.axes_.T, np.float32))

    def _embed(self, texts: list[str]) -> np.ndarray:
        """Centred unit vectors, and zeros for a text of which the embedder makes nothing."""
        vectors = self._dense_unit(self.embedder_.transform(texts))
        is_known = np.asarray(vectors.any(axis=1))
        if not isinstance(self.embedder_, SubjectVectorizer):  # Others embed even a bare link.
            is_known &= has_text(texts)
        return unit(vectors - self.mean_) * is_known[:, None]

    def _assign(self, texts: list[str], is_flood: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        labels, similarities = np.full(len(texts), -1), np.zeros(len(texts), np.float32)
        for start in range(0, len(texts), _BATCH):
            batch = slice(start, start + _BATCH)
            vectors = self._embed(texts[batch])
            cosines = vectors @ self.centres_.T
            cosines[is_flood & (cosines < _FLOOD_SIMILARITY)] = -1
            similarities[batch] = cosines.max(axis=1)
            labels[batch] = np.where(vectors.any(axis=1), cosines.argmax(axis=1), -1)
        return labels, similarities

    def _describe(self, sample: DistinctTexts, sizes: np.ndarray, is_flood: np.ndarray) -> None:
        rake = Rake(self.phrase_metric)

        def subjects(labels: np.ndarray, themes: np.ndarray, floods: np.ndarray) -> list[Subject]:
            counts = np.bincount(labels + 1, minlength=len(themes) + 1)[1:].tolist()
            described = sample.describe(labels, len(themes), self.n_keywords, rake)
            return [
                Subject(number, int(themes[number]), counts[number], *words, bool(floods[number]))
                for number, words in enumerate(described)
            ]

        themes = self._group_into_themes(sizes, is_flood)
        self.topics_ = subjects(self.labels_, themes, is_flood)
        numbers = np.arange(themes.max() + 1)
        self.themes_ = subjects(
            self.theme_of(self.labels_), numbers, np.isin(numbers, themes[is_flood])
        )
        self._private = sample.words.private_spellings()
        genuine = [topic.coherence for topic in self.topics_ if not topic.is_flood]
        self.coherence_ = float(np.mean(genuine or 0))

    def _group_into_themes(self, sizes: np.ndarray, is_flood: np.ndarray) -> np.ndarray:
        themes = np.zeros(len(sizes), int)
        if not is_flood.all():
            centres = self.centres_[~is_flood]
            most = round(1.3 * len(centres) ** 0.5) if self.n_themes == "auto" else self.n_themes
            groups = merge(centres, int(most))
            by_size = np.argsort(-np.bincount(groups, sizes[~is_flood]), kind="stable")
            themes[~is_flood] = np.argsort(by_size)[groups]
            themes[is_flood] = groups.max() + 1
        return themes
