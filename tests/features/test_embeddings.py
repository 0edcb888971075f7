import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline

import arabsent
from arabsent.errors import ArabsentError
from arabsent.features.embeddings import WordVectorizer
from arabsent.features.embeddings.table import bucket_counts
from arabsent.text.normalizer import ArabicNormalizer
from arabsent.text.stemming import ArabicStemmer

models = pytest.importorskip("gensim.models")

WORDS = ["أكل", "اكل", "الخدمة", "ممتاز_جدا", "#Good", "نادر", "غريب"]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 6)).astype(np.float32)
SENTENCES = [["خدمه", "ممتاز", "7elo"], ["اكل", "بارد", "😡"]] * 20


def close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=2e-3, atol=1e-4)  # Half precision.


def write(path, kind):
    keyed = models.KeyedVectors(6)
    keyed.add_vectors(WORDS, VECTORS)
    if kind == "pickle":
        keyed.save(str(path), sep_limit=0)
        return path
    for count, word in enumerate(reversed(WORDS)):
        keyed.set_vecattr(word, "count", count)
    keyed.save_word2vec_format(str(path), binary=kind == "binary", write_header=kind != "glove")
    if kind == "windows":
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n") + b"\r\n")
    if kind == "binary with newlines":  # As the original C tool writes it.
        rows = (f"{w} ".encode() + v.tobytes() + b"\n" for w, v in zip(WORDS, VECTORS, strict=True))
        path.write_bytes(b"7 6\n" + b"".join(rows))
    return path


@pytest.fixture(scope="module")
def fasttext_file(tmp_path_factory):
    model = models.FastText(SENTENCES, vector_size=6, min_count=1, bucket=50, workers=1)
    path = tmp_path_factory.mktemp("vectors") / "cc.bin"
    models.fasttext.save_facebook_model(model, str(path))
    return path, model.wv


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("text", "a.vec"),
        ("text", "misnamed.bin"),
        ("text", "a.vec.gz"),
        ("windows", "a.txt"),
        ("glove", "a.txt"),
        ("binary", "misnamed.model"),
        ("binary", "a.bin.gz"),
        ("binary with newlines", "a.bin"),
        ("pickle", "aravec.mdl"),
    ],
)
def test_a_files_vocabulary_is_normalised_as_the_texts_are(kind, name, tmp_path):
    vectorizer = WordVectorizer(write(tmp_path / name, kind), max_words=5, trust_pickle=True)
    vectorizer.fit(["شي نادر"])
    found = vectorizer.transform(["إكل", "الخدمه GOOD مجهول", "نادر", "غريب", "ممتاز", None])
    # The commoner of two spellings wins. Past `max_words`, only words met in `fit` are kept.
    close(found[:3], [VECTORS[0], (VECTORS[2] + VECTORS[4]) / 2, VECTORS[5]])
    assert not found[3:].any()


def test_the_vocabulary_goes_through_the_stemmer_too(tmp_path):
    steps = make_pipeline(ArabicNormalizer(), ArabicStemmer())
    vectorizer = WordVectorizer(write(tmp_path / "a.vec", "text"), preprocessor=steps)
    close(vectorizer.fit_transform(["بالخدمة"]), VECTORS[[2]])


def test_a_fasttext_file_gives_gensims_vectors_for_known_and_new_words(fasttext_file, tmp_path):
    path, expected = fasttext_file
    (tmp_path / "cc.bin.gz").write_bytes(gzip.compress(path.read_bytes()))
    words = ["خدمه", "7elo", "😡", "ممتازين"]
    for source in (path, tmp_path / "cc.bin.gz"):
        close(WordVectorizer(source).fit_transform(words), expected[words])
    without_ngrams = WordVectorizer(path, max_words=2).fit_transform(words)
    close(without_ngrams, [*expected[words[:3]], np.zeros(6)])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text(max_size=9), st.integers(1, 4), st.integers(1, 6))
def test_ngrams_hash_as_in_gensim(word, shortest, longest):
    found = bucket_counts(["x", word], shortest, longest, 997)
    expected = models.fasttext.ft_ngram_hashes(word, shortest, longest, 997)
    assert found.indices[found.indptr[1] :].tolist() == expected


@pytest.mark.parametrize("name", ["aravec.mdl", "vectors.model", "vectors.bin"])
def test_a_gensim_model_loads_only_when_trusted(name, tmp_path):
    model = models.Word2Vec(SENTENCES, vector_size=6, min_count=1, workers=1)
    model.save(str(tmp_path / name))
    with pytest.raises(ArabsentError, match="is a pickle.*trust_pickle=True"):
        WordVectorizer(tmp_path / name).fit(["اكل"])
    trusting = WordVectorizer(tmp_path / name, trust_pickle=True)
    close(trusting.fit_transform(["اكل"]), model.wv[["اكل"]])
    with pytest.raises(ArabsentError, match="is a pickle"):  # Trust is not remembered.
        WordVectorizer(tmp_path / name).fit(["اكل"])


def test_a_gensim_model_without_its_arrays_names_them(tmp_path):
    write(tmp_path / "a.mdl", "pickle")
    (tmp_path / "a.mdl.vectors.npy").unlink()
    with pytest.raises(ArabsentError, match=r"a\.mdl\.vectors\.npy"):
        WordVectorizer(tmp_path / "a.mdl", trust_pickle=True).fit(["اكل"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is not word2vec"),
        (b"text,label\nhello,1\n", "is not word2vec"),
        (b"PK\x03\x04", "Unpack it"),
        (b"3 2\na 1 2\nb 3 4\n", "promises 3 words but holds 2"),
        (b"2 2\na 1 2\nb 3\n", "damaged"),
        (b"2 2\na 1 2\nb 3 nan\n", "damaged"),
        (b"0 2\n", "damaged"),
        (b"1 0\na \n", "damaged"),
        (b"999999999999 999999999999\n\x01\x02 \x03", "damaged"),
    ],
)
def test_a_bad_file_is_explained(content, message, tmp_path):
    (tmp_path / "a.vec").write_bytes(content)
    with pytest.raises(ArabsentError, match=message):
        WordVectorizer(tmp_path / "a.vec").fit(["a"])


def test_a_truncated_binary_file_is_refused(fasttext_file, tmp_path):
    wholes = fasttext_file[0].read_bytes()[:1500], write(tmp_path / "a", "binary").read_bytes()
    for number, whole in enumerate(wholes):
        for size in range(1, len(whole) - 1, 13):
            (path := tmp_path / f"{number}-{size}.bin").write_bytes(whole[:size])
            with pytest.raises(ArabsentError):
                WordVectorizer(path).fit(["اكل"])


def test_a_saved_model_needs_neither_the_file_nor_its_path(tmp_path):
    path = write(tmp_path / "a.vec", "text")
    arabsent.save(WordVectorizer(path).fit(["اكل"]), tmp_path / "model")
    path.unlink()
    again = arabsent.load(tmp_path / "model")
    assert again.vectors == "a.vec"
    close(again.transform(["أَكل"]), VECTORS[[0]])


@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
@pytest.mark.parametrize("vectors", ["word2vec", "fasttext"])
def test_training_brings_together_words_that_share_contexts(vectors, architecture):
    rng = np.random.default_rng(0)
    subjects = [[f"{stem}{n}x" for n in range(30)] for stem in ("akl", "bank")]
    texts = [" ".join(rng.choice(subjects[row % 2], 8)) for row in range(400)]
    vectorizer = WordVectorizer(vectors, architecture=architecture, dimensions=8, epochs=15)
    food, meal, bank, new = vectorizer.fit(texts).transform(["akl1x", "akl2x", "bank1x", "akl99x"])
    assert np.linalg.norm(food - meal) < np.linalg.norm(food - bank)
    assert new.any() == (vectors == "fasttext")


def test_texts_without_words_cannot_train():
    with pytest.raises(ArabsentError, match="no words"):
        WordVectorizer("word2vec").fit(["", None])


def test_the_end_of_a_very_long_text_is_trained_on_too():
    opening = [f"w{number}" for number in range(10_500)]  # Too rare to be sampled away.
    text = " ".join([*opening, *(f"late{number % 30}" for number in range(900))])
    vectorizer = WordVectorizer("word2vec", preprocessor="passthrough", dimensions=4, min_count=1)
    once, twice = (vectorizer.set_params(epochs=n).fit([text]).transform(["late1"]) for n in (1, 2))
    assert not np.array_equal(once, twice)


def test_no_passes_are_refused():
    with pytest.raises(ArabsentError, match="at least 1"):
        WordVectorizer("word2vec", epochs=0).fit(["اكل"])


def test_a_model_file_cannot_consent_to_unpickling(tmp_path):
    state = WordVectorizer(write(tmp_path / "a.vec", "text")).fit(["اكل"]).export_state()
    state["params"]["trust_pickle"] = True
    assert WordVectorizer.from_state(state).trust_pickle is False


def test_a_files_rare_word_is_saved_as_a_hash_and_still_found(tmp_path):
    vectorizer = WordVectorizer(write(tmp_path / "a.vec", "text"), max_words=5).fit(["شي نادر"])
    state = vectorizer.export_state()
    assert "نادر" not in state["table"]["words"]
    close(WordVectorizer.from_state(state).transform(["نادر"]), VECTORS[[5]])
