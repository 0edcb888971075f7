"""What users would run instead of arabsent."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

_NOISE = re.compile(r"https?://\S+|@\w+|[\u064b-\u0652\u0640]")
_RUNS = re.compile(r"(.)\1{2,}")
_TOKEN = re.compile(r"\w+|[^\w\s]")
_FOLDS = str.maketrans("أإآىة", "ااايه")
STOCK_SCRIPT = """
import joblib, pandas
rows = pandas.read_csv("in.csv", keep_default_na=False, dtype=str)
rows.assign(sentiment=joblib.load("stock.joblib").predict(rows.text)).to_csv("out.csv")
"""


def clean(texts: Iterable[str]) -> list[str]:
    """The cleaning that expert and fastText get."""
    folded = (_NOISE.sub("", text).lower().translate(_FOLDS) for text in texts)
    return [" ".join(_TOKEN.findall(_RUNS.sub(r"\1\1", text))) for text in folded]


def stock() -> Pipeline:
    """The first thing that a user tries, and the fastest peer."""
    return make_pipeline(TfidfVectorizer(), LogisticRegression(max_iter=500))


def expert() -> Pipeline:
    """The most accurate peer."""
    words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\S+", sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    classifier = LinearSVC(C=0.3, class_weight="balanced", random_state=0)
    return make_pipeline(FunctionTransformer(clean), make_union(words, characters), classifier)


class FastText:
    """Supervised fastText, from the package fasttext-community."""

    def fit(self, texts: Iterable[str], labels: Iterable[str]) -> Self:
        import fasttext

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "train.txt"
            rows = zip(labels, clean(texts), strict=True)
            path.write_text("".join(f"__label__{label} {text}\n" for label, text in rows), "utf-8")
            self.model = fasttext.train_supervised(
                str(path), epoch=25, lr=0.5, wordNgrams=2, minn=2, maxn=5, dim=32,
                bucket=500_000, thread=2, verbose=0,
            )  # fmt: skip
        return self

    def predict(self, texts: Iterable[str]) -> list[str]:
        labels, _ = self.model.predict(clean(texts))
        return [label[0].removeprefix("__label__") for label in labels]
