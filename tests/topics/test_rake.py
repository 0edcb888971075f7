import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent.errors import ArabsentError
from arabsent.text.stop_words import stop_words
from arabsent.topics import Rake
from arabsent.topics.keywords import coherence, name_group, rank_keywords
from arabsent.topics.rake import Phrase, topic_phrases
from arabsent.topics.words import Words


def phrases(*texts, **options):
    return dict(Rake(**options).extract(texts, top=None))


def read(*texts):
    return Words.read(list(texts), stop_words())


@pytest.mark.parametrize(
    ("metric", "long", "short"), [("degree", 11, 7), ("frequency", 4, 3), ("ratio", 8.5, 4.5)]
)
def test_a_phrase_scores_the_sum_of_its_words(metric, long, short):
    # خدمة is in phrases of three words and of two; the others are in one each.
    found = phrases("خدمة توصيل سريعة", "خدمة ممتازة", metric=metric)
    assert found == {"خدمة توصيل سريعة": long, "خدمة ممتازة": short}


@pytest.mark.parametrize(
    "gap",
    ["، ", "؛", "؟", " … ", "\n", " عشان ", " هيدا ", " وايد ", " ديال ", "😍", " 45 ", " هههه "],
)
def test_punctuation_and_dialect_stop_words_end_a_phrase(gap):
    assert set(phrases(f"أكل لذيذ{gap}سعر غالي")) == {"أكل لذيذ", "سعر غالي"}


def test_phrases_come_back_in_their_commonest_spelling():
    found = phrases("أسوأ خدمة", "اسوا خدمه", "أسوأ خدمة!", "أَسْوَأ خدمـــة")
    assert found == {"أسوأ خدمة": 16}


def test_a_negator_stays_with_what_it_negates():
    assert set(phrases("التطبيق ما يفتح", "المطعم لا")) == {"التطبيق ما يفتح", "المطعم"}


def test_markup_is_never_a_phrase_but_hashtag_words_are():
    text = "@shop_ksa: #خدمة_سيئة طلب ناقصhttps://example.com/a <b>غالي</b>&amp; me@example.com"
    assert set(phrases(text, None, float("nan"))) == {"خدمة سيئة", "طلب ناقص", "غالي"}


def test_own_stop_words_and_lengths():
    assert set(phrases("أكل في مطعم إسباني", stop_words=["اسباني"])) == {"أكل في مطعم"}
    assert set(phrases("أكل، سعر غالي، خدمة توصيل سريعة", min_words=2, max_words=2)) == {"سعر غالي"}


def test_bad_arguments_are_named():
    with pytest.raises(ArabsentError, match="metric"):
        Rake("best")
    with pytest.raises(ArabsentError, match="single string"):
        Rake().extract("نص")


def test_the_price_word_counts_twice_and_dirty_stays_whole():
    words = read("والسعر غالي", "السعر غالي", "وسخ")
    uses = dict(zip(words.spell(range(3)), words.presence.sum(axis=0), strict=True))
    assert uses == {"السعر": 2, "غالي": 2, "وسخ": 1}


def test_a_topic_shows_its_best_phrase_at_three_lengths():
    ranked = [
        Phrase("no keyword", 99, 5, (7, 8, 9)),
        Phrase("five", 90, 2, (1, 2, 3, 4, 5)),
        Phrase("four", 80, 1, (1, 2, 3, 4)),
        Phrase("three", 60, 2, (1, 2, 4)),
        Phrase("two", 50, 2, (1, 2)),
        Phrase("a worse two", 40, 9, (1, 3)),
        Phrase("one", 30, 9, (1,)),
    ]
    assert topic_phrases(ranked, {1}) == ["three", "two", "four"]
    assert topic_phrases(ranked, set()) == []


def test_a_word_that_fills_the_collection_leads_no_group():
    fillers = ["لقاح جرعة"] * 6 + ["حظر تجول"] * 6
    words = read(*(f"كورونا {text}" for text in fillers))
    ranked = rank_keywords(words, np.repeat([0, 1], 6), 2, top=2)
    assert [words.spell(best) for best in ranked] == [["لقاح", "جرعة"], ["حظر", "تجول"]]
    assert coherence(words, list(ranked[0])) == pytest.approx(1)
    assert coherence(words, [next(iter(best)) for best in ranked]) == -1


def test_a_name_keeps_words_that_come_together_in_their_order():
    words = read("حظر التجول، غرامة", "بدأ حظر التجول", "غرامة")
    keywords = [list(words.terms).index(term) for term in ("تجول", "حظر", "غرامه")]
    assert name_group(words, keywords) == "حظر التجول · غرامة"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("ابتلمو aé7_#@.،\nَـ😍\x00\ud800") | st.text(), max_size=4))
def test_every_word_of_a_phrase_was_written_by_someone(texts):
    for phrase, score in Rake().extract(texts, top=None):
        assert score > 0
        assert all(any(word in text for text in texts) for word in phrase.split(" "))
