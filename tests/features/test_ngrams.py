import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

import arabsent
from arabsent import ArabsentError, NgramVectorizer
from arabsent.features.key_index import MISSING, KeyIndex
from arabsent.features.vectors import shipped_vectors

documents = st.lists(st.text("ابتab ", min_size=1).filter(str.strip), min_size=1, max_size=8)


def named(vectorizer, matrix):
    names = vectorizer.get_feature_names_out()
    return [
        {names[c].strip("[]"): v for c, v in zip(r.indices, r.data, strict=True)} for r in matrix
    ]


@given(documents, documents, st.booleans(), st.booleans())
def test_agrees_with_scikit_learn(train, test, by_character, weighted):
    train, test = (
        [text.replace("a", " a ").replace("b", " bb ") for text in t] for t in (train, test)
    )
    ranges = (None, (2, 5)) if by_character else ((1, 3), None)
    ours = NgramVectorizer(*ranges, weighting="tfidf" if weighted else "count")
    options = {"analyzer": "char_wb"} if by_character else {"token_pattern": r"\S+"}
    theirs = TfidfVectorizer(sublinear_tf=True) if weighted else CountVectorizer()
    theirs.set_params(ngram_range=ranges[by_character], **options)
    for method, texts in (("fit_transform", train), ("transform", test)):
        mine, expected = (named(v, getattr(v, method)(texts)) for v in (ours, theirs))
        assert mine == [pytest.approx(row, abs=1e-6) for row in expected]


def test_emoji_are_tokens_and_diacritics_do_not_cut_words():
    vectorizer = NgramVectorizer((1, 1), None).fit(["خِدْمَة😍، Ktir"])
    assert set(vectorizer.get_feature_names_out()) == {"خِدْمَة", "😍", "،", "ktir"}


def test_rare_ngrams_are_dropped_across_chunks():
    texts = [f"حلو كلمة{n}x" for n in range(5000)] + ["رخيص رخيص", "رخيص"]
    vectorizer = NgramVectorizer((1, 1), None, weighting="binary", min_df=2)
    matrix = vectorizer.fit_transform(texts)
    assert set(vectorizer.get_feature_names_out()) == {"حلو", "كلمة", "رخيص"}
    assert matrix.sum(axis=0).tolist() == [[5000, 5000, 2]]
    assert vectorizer.set_params(max_features=2).fit_transform(texts).shape == (5002, 2)


@pytest.mark.parametrize(
    "params",
    [{"word_ngrams": (2, 1)}, {"char_ngrams": 3}, {"weighting": "idf"}, {"min_df": 0.5}]
    + [{"word_ngrams": None, "char_ngrams": None}, {"min_df": 9}],
)
def test_bad_parameters_are_clear_errors(params):
    with pytest.raises(ArabsentError):
        NgramVectorizer(**params).fit(["حلو"])


def test_a_saved_vectorizer_gives_the_same_matrix(tmp_path, example_rows):
    vectorizer = NgramVectorizer().fit(example_rows[0])
    arabsent.save(vectorizer, tmp_path / "v")
    loaded = arabsent.load(tmp_path / "v")
    assert (loaded.transform(example_rows[0]) != vectorizer.transform(example_rows[0])).nnz == 0
    assert loaded.get_params() == vectorizer.get_params()


def test_the_index_numbers_keys_in_order_as_it_grows():
    keys = np.random.default_rng(0).integers(2**63, size=5000).astype(np.uint64)
    index = KeyIndex()
    for end in range(500, 4001, 500):
        assert index.add(keys[:end]).tolist() == list(range(end))
    assert index.find(keys).tolist() == [*range(4000), *[MISSING] * 1000]


def test_shipped_vectors_join_meanings_spellings_and_scripts():
    vectors = shipped_vectors().embed_words(["ممتاز", "رائع", "mumtaz", "وممتازينن", "برلمان"])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    *related, unrelated = vectors[1:] @ vectors[0]
    assert min(related) > unrelated + 0.2
