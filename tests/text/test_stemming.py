import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent.errors import ArabsentError
from arabsent.text.normalizing import normalize
from arabsent.text.stemming import ArabicStemmer

KINDS = pytest.mark.parametrize("kind", ["light", "root"])


def stems(kind, text):
    return ArabicStemmer(kind).transform(normalize([text]))[0].split()


def test_light_stems_lose_their_affixes():
    assert set(stems("light", "الموظفين والموظفون موظفات بالموظف")) == {"موظف"}


def test_roots_merge_what_light_stems_keep_apart():
    assert set(stems("root", "مكتوب الكاتب يكتبون")) == {"كتب"}
    assert len(set(stems("light", "مكتوب الكاتب يكتبون"))) == 3


@KINDS
def test_negators_and_other_scripts_stay(kind):
    text = "ليست ليس مش ما بدون ولا 7elo 2000 😍"
    assert stems(kind, text) == text.split()


@KINDS
@settings(max_examples=50, deadline=None, derandomize=True)
@given(words=st.lists(st.text("البتمنهويكسةأَ7a", min_size=1, max_size=9), max_size=6))
def test_each_word_gives_one_stem_whatever_its_neighbours(kind, words):
    stemmer = ArabicStemmer(kind)
    assert stemmer.transform([" ".join(words)])[0].split() == stemmer.transform(words)


def test_a_saved_stemmer_outlives_a_change_to_the_negators(monkeypatch):
    state = ArabicStemmer().export_state()
    monkeypatch.setattr("arabsent.text.stemming.negators", lambda: frozenset({"الخدمه"}))
    assert ArabicStemmer.from_state(state).transform(["الخدمه"]) == ["خدم"]


def test_an_unknown_kind_is_explained():
    with pytest.raises(ArabsentError, match='"light", "root"'):
        ArabicStemmer("snowball").transform(["كتاب"])
