"""The recipe from end to end, on made-up corpora."""

import json

import numpy as np
import pandas as pd
import pytest

import arabsent
from arabsent.features.key_index import MISSING
from arabsent.features.term_table import keys_of_words
from arabsent.model.classifier import ready_model
from arabsent.model.knowledge import read_knowledge
from arabsent.text.duplicates import checksums
from arabsent.text.normalizing import normalize, tokens_of
from pretrained.recipe import public, written
from pretrained.recipe.corpora import Corpora

pytest.importorskip("torch")
pytest.importorskip("gensim")

FILLERS = [
    "المطعم",
    "الفندق",
    "الموظف",
    "التطبيق",
    "اليوم",
    "كان",
    "جدا",
    "عندهم",
    "الطلب",
    "الفرع",
]
# Invented words, so that nothing but these corpora can have taught them.
PRAISE, BLAME, INSULT = "زمبليط", "قرندوش", "طرشوبق"
ONLY_IN_TEST, ONLY_LEFT_OUT = "خنفشظار", "بعطزكوم"


def posts(word, label, split="train", count=120):
    rng = np.random.default_rng(0)
    texts = [" ".join([*rng.choice(FILLERS, 4), word]) for _ in range(count)]
    return pd.DataFrame({"text": texts, "label": label, "split": split})


def write_corpus(folder, name, *parts):
    (folder / name).mkdir()
    pd.concat(parts).to_csv(folder / name / "data.tsv.gz", sep="\t", index=False)
    (folder / name / "meta.json").write_text(json.dumps({"dialect": "Levantine"}))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    from pretrained.recipe.building import build_models, build_vectors

    folder, output = tmp_path_factory.mktemp("corpora"), tmp_path_factory.mktemp("output")
    tested, left_out = posts(ONLY_IN_TEST, "positive", "test"), posts(ONLY_LEFT_OUT, "negative")
    write_corpus(folder, "ajgt", posts(PRAISE, "pos"), posts(BLAME, "neg"), tested)
    write_corpus(folder, "saudi_banks", left_out)
    write_corpus(folder, "insults", posts(INSULT, "abusive"), posts(PRAISE, "normal"))
    copies = [rows.assign(text="@user " + rows.text + "!", split="") for rows in (tested, left_out)]
    write_corpus(folder, "copies", *copies, posts(BLAME, "negative"))

    whole = written.table
    with pytest.MonkeyPatch.context() as patch:  # A part of our own tables is enough, and quicker.
        is_kept_whole = ("groups", "fillers", "negators").__contains__
        patch.setattr(
            written,
            "table",
            lambda name, *at: whole(name, *at)[:: 1 if is_kept_whole(name) else 37],
        )
        corpora = Corpora(folder, left_out=["saudi_banks"])
        build_vectors(corpora, output, seed=0, passes=1)
        build_models(corpora, output, seed=0, steps=150)
    return output


def holds(table, word):
    return table.index.find(keys_of_words(tokens_of([word])))[0] != MISSING


def test_the_models_learn_what_the_corpora_teach(built):
    texts = [f"الفرع كان {word}" for word in (PRAISE, BLAME, INSULT)]
    assert ready_model("sentiment", built).predict(texts[:2]).tolist() == ["positive", "negative"]
    assert (ready_model("hate", built).predict(texts[::2]) == "normal").tolist() == [True, False]
    model = arabsent.ArabicClassifier(knowledge=built).fit(texts * 3, [0, 1, 2] * 3)
    assert model.predict(texts).tolist() == [0, 1, 2]
    assert "| ajgt |" in (built / "sentiment.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("word", "is_learnt"), [(PRAISE, True), (ONLY_IN_TEST, False), (ONLY_LEFT_OUT, False)]
)
def test_test_rows_and_a_left_out_corpus_reach_no_model(built, word, is_learnt):
    knowledge, reader = read_knowledge(built), ready_model("hate", built).scorer_.reader
    reader_keys = np.cumsum(reader.state["key_gaps"])
    for term in (word, word[1:5]):  # The word, and then any word that one of its pieces is in.
        known = knowledge.vectors.words + knowledge.scored_words
        assert any(term in other for other in known) == is_learnt
    assert holds(knowledge.scores, word) == is_learnt
    assert (keys_of_words(tokens_of([word]))[0] in reader_keys) == is_learnt
    seen = knowledge.seen.find(checksums(normalize(posts(word, "").text))) != MISSING
    assert seen.any() == is_learnt


def test_no_negator_drawn_from_a_corpus_is_learnt_from(built):
    from arabsent.word_lists import shipped_rows

    drawn = [row["term"] for row in shipped_rows("negators") if row["source"] != "model"]
    keys = keys_of_words(tokens_of([word for word in normalize(drawn) if " " not in word]))
    assert len(keys) and (read_knowledge(built).scores.negators.find(keys) == MISSING).all()


@pytest.mark.parametrize(
    ("task", "name", "given", "label"),
    [
        ("hate", "any", "hateful", "hate"),
        ("hate", "dangerous", "safe", "normal|rude|offensive"),
        ("sentiment", "arsas", "neutral", "neutral"),
        ("sentiment", "company_reviews", "neutral", "mixed"),
        ("sentiment", "arcovidvac", "positive", None),
    ],
)
def test_a_label_means_what_its_corpus_meant(task, name, given, label):
    found = public.labels_for(task, name, pd.DataFrame({"label": [given]}))
    assert found.dropna().tolist() == ([label] if label else [])


def test_our_label_replaces_the_published_one_and_says_what_that_means(tmp_path):
    rows = posts(BLAME, "neutral").drop_duplicates("text")
    write_corpus(tmp_path, "tweets", rows, posts(PRAISE, "positive"))
    ours = pd.DataFrame({"post": rows.text[:80].map(public.post_hash)})
    ours = ours.assign(sentiment="n", hate="k", dialect="u")
    ours.to_csv(tmp_path / "ours.tsv", sep="\t", index=False)
    found = public.public_rows(Corpora(tmp_path), tmp_path / "ours.tsv")
    ours, theirs = found[:80], found[80 : len(rows)]
    assert set(ours.sentiment) == {"negative"} and set(theirs.sentiment) == {"neutral"}
    assert (theirs["sentiment negative"] > 10 * theirs["sentiment positive"]).all()
