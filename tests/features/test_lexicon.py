import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from arabsent.features.lexicon import LexiconVectorizer
from arabsent.text.normalizing import normalize


def counts(text):
    vectorizer = LexiconVectorizer(sublinear=False)
    row = zip(vectorizer.get_feature_names_out(), vectorizer.transform([text])[0], strict=True)
    return {name: value for name, value in row if value}


def test_words_emoji_and_grammar_are_counted():
    found = counts("حلو كتير بس مش نظيف 😡")
    assert found.pop("blame") > found.pop("praise") > 0
    assert found == {
        "positive": 2, "negative_emoji": 1, "negators": 1, "intensifiers": 1, "contrasts": 1,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("يا كلب", "insult"),
        ("عندي كلب", "maybe_abusive"),
        ("الله يلعنك", "curse"),
        ("هقتلك", "threat"),
        ("sharmouta", "obscene"),
        ("الروافض", "slur"),
    ],
)
def test_abuse_is_counted_by_kind(text, kind):
    assert set(counts(text)) - {"blame", "negative"} == {kind}


def test_raw_and_normalised_texts_count_alike():
    texts = ["الخدمةُ سيئة، ولا أنصح!", "Ktir 7ELO 😍", "", None]
    vectorizer = LexiconVectorizer()
    assert np.array_equal(vectorizer.transform(texts), vectorizer.transform(normalize(texts)))
    assert vectorizer.transform([]).shape == (0, len(vectorizer.get_feature_names_out()))


def test_a_pipeline_generalises_to_words_that_it_never_saw():
    model = make_pipeline(LexiconVectorizer(), LogisticRegression())
    model.fit(["حلو", "رائع", "زفت", "مقرف"], ["liked", "liked", "disliked", "disliked"])
    assert model.predict(["مزيان بزاف", "خايس"]).tolist() == ["liked", "disliked"]
