"""The steps of a built pipeline that come before its classifier.

Each part is imported where it is chosen, so a pipeline pays only for what it holds.
"""

from typing import Any

from sklearn.pipeline import FeatureUnion, Pipeline

from arabsent.features.scaling import VectorScaler
from arabsent.pipelines.spec import PipelineSpec
from arabsent.text.normalizer import ArabicNormalizer

NamedSteps = list[tuple[str, Any]]

# Keeps a linear model's weights, and its solver's copies of them, within a laptop's memory.
_MAX_NGRAMS = 200_000


def feature_steps(spec: PipelineSpec, trust_pickle: bool, seed: int | None) -> NamedSteps:
    """From raw texts to what the classifier reads: a matrix, or texts again."""
    steps: NamedSteps = []
    if "arabizi" in spec.preprocess:
        from arabsent.text.arabizi import ArabiziTransliterator

        steps.append(("arabizi", ArabiziTransliterator()))

    branches = [
        _branch(name, detail, _word_steps(spec.preprocess), trust_pickle, seed)
        for name, detail in spec.feature_sets
    ]
    if len(branches) > 1:
        pipelines = zip(_branch_names(spec), map(Pipeline, branches), strict=True)
        steps.append(("features", FeatureUnion(list(pipelines))))
    elif branches:
        steps += branches[0]
    elif set(spec.preprocess) - {"arabizi"}:
        steps += _word_steps(spec.preprocess)

    if spec.categories and spec.features:
        from arabsent.features.categories import TextAndCategories

        return [("columns", TextAndCategories(Pipeline(steps), spec.categories))]
    return steps


def _branch_names(spec: PipelineSpec) -> list[str]:
    """Number the feature sets whose name comes twice, as in `tfidf:1+tfidf:3`."""
    names = [name for name, _ in spec.feature_sets]
    return [name if names.count(name) == 1 else f"{name}{n}" for n, name in enumerate(names, 1)]


def _word_steps(preprocess: tuple[str, ...]) -> NamedSteps:
    steps: NamedSteps = []
    if "camel" in preprocess or "camel-lemmas" in preprocess:
        from arabsent.text.camel import CamelPreprocessor

        # CAMeL Tools would cut links and mentions into words. It folds the letters itself.
        steps.append(("normalize", ArabicNormalizer(hamza=False, lookalikes=False)))
        steps.append(("camel", CamelPreprocessor(lemmas="camel-lemmas" in preprocess)))
    elif "raw" not in preprocess:
        steps.append(("normalize", ArabicNormalizer()))
    if "stopwords" in preprocess:
        from arabsent.text.stop_words import StopWordRemover

        steps.append(("stopwords", StopWordRemover()))
    if "light-stem" in preprocess or "root-stem" in preprocess:
        from arabsent.text.stemming import ArabicStemmer

        steps.append(("stem", ArabicStemmer("light" if "light-stem" in preprocess else "root")))
    return steps


def _branch(
    name: str, detail: str, words: NamedSteps, trust_pickle: bool, seed: int | None
) -> NamedSteps:
    if name in ("bow", "tfidf", "chars"):
        from arabsent.features.ngrams import NgramVectorizer

        ngrams = NgramVectorizer(
            word_ngrams=None if name == "chars" else (1, int(detail or 2)),
            char_ngrams=(2, 5) if name == "chars" else None,
            weighting="count" if name == "bow" else "tfidf",
            max_features=_MAX_NGRAMS,
        )
        return [*words, (name, ngrams)]
    if name == "lexicon":
        from arabsent.features.lexicon import LexiconVectorizer

        return [(name, LexiconVectorizer())]
    if name == "bert":
        from arabsent.neural import DEFAULT_ENCODER
        from arabsent.neural.vectorizer import BertVectorizer

        return [(name, BertVectorizer(detail or DEFAULT_ENCODER)), ("scale", VectorScaler())]

    from arabsent.features.embeddings import WordVectorizer

    # The word steps go inside, because a file's vocabulary must pass through them as well.
    vectorizer = WordVectorizer(
        (detail or "shipped") if name == "vectors" else name,
        preprocessor=Pipeline(words) if words else "passthrough",
        architecture="cbow" if detail == "cbow" else "skipgram",
        trust_pickle=trust_pickle,
        random_state=seed,
    )
    return [(name, vectorizer), ("scale", VectorScaler())]
