import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arabsent.errors import ArabsentError
from arabsent.text.arabizi import DIALECTS, ArabiziTransliterator, romanise, sound_key, spellings
from arabsent.text.normalizing import normalize


def drawn(word, dialect):
    return Counter(spellings(word, dialect, 300, np.random.default_rng(0)))


def test_spellings_vary_and_likely_ones_recur():
    counts = drawn("مستحيل", None)
    assert len(counts) > 15
    assert re.fullmatch("m[ou]sta[7h](i|ee?)l", counts.most_common(1)[0][0])


@pytest.mark.parametrize(
    ("word", "dialect", "habit"),
    [
        ("جمهور", "egyptian", "g"),
        ("جمهور", "levantine", "j"),
        ("شباك", "maghrebi", "ch"),
        ("قطار", "maghrebi", "9"),
        ("صابون", "gulf", "9"),
        ("دقيقه", "egyptian", "2"),
    ],
)
def test_each_dialect_has_its_habits(word, dialect, habit):
    assert sum(count for latin, count in drawn(word, dialect).items() if habit in latin) > 120


def test_the_article_is_sometimes_apart_but_a_root_is_never_cut():
    assert {" " in latin for latin in drawn("الخدمه", "levantine")} == {True, False}
    assert not any(" " in latin for latin in drawn("والد", None) + drawn("الله", None))


def test_a_seed_fixes_the_output_and_other_text_stays():
    texts = ["الخِدْمة ممتازة 😍 very good، ٤٥", None] * 20
    assert romanise(texts, seed=1) == romanise(texts, seed=1) != romanise(texts, seed=2)
    assert romanise(texts)[0].endswith(" 😍 very good, 45")
    assert romanise(["ok", None]) == ["ok", ""]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_most_romanised_words_read_back(dialect):
    text = "مطعم نظيف موظفين محترمين اسعار معقوله توصيل سريع طعم ممتاز"
    found = normalize(ArabiziTransliterator().transform(romanise([text] * 30, dialect)))
    assert np.mean([word in line.split() for line in found for word in text.split()]) > 0.8


@given(st.text("ابتجحعغقلهويءؤئةىأگ ", max_size=70))
def test_no_arabic_letter_is_left(text):
    assert re.fullmatch(r"[a-z2-9$' ]*", romanise([text])[0])


@pytest.mark.parametrize(
    "words",
    [
        "7elo helou 7lw HELOOO حلو حُلو",
        "ktir kteer kthir كتير",
        "shu chou $o شو",
        "ghali 3'ale 3’aly 8ali غالي",
        "5edme khidma 7'dmah خدمة",
        "3anjad aanjad 3njd",
        "tayyeb 6ayeb tayib طيب",
    ],
)
def test_words_that_sound_alike_share_a_key(words):
    assert len({sound_key(word) for word in words.split()}) == 1


def test_other_words_do_not():
    words = ["7elo", "7elwe", "7al", "akel", "kel", "ktir", "kbir", "shu", "su", "23", "32", ""]
    assert len(set(map(sound_key, words))) == len(words)


def test_the_dialect_settles_a_key():
    assert sound_key("9alb", "maghrebi") == sound_key("قلب") != sound_key("9alb")
    assert sound_key("gameel", "egyptian") == sound_key("jamil")
    with pytest.raises(ArabsentError):
        sound_key("9alb", "moroccan")
