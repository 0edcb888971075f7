import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent import ArabsentWarning, Lexicon, Table, judge_targets, write_aspects
from arabsent.compiled import thread_limit
from arabsent.lexicon.matching import shipped_lexicon
from arabsent.targets.clauses import Clauses


def clauses(*texts):
    found = shipped_lexicon().read(list(texts))
    cut = Clauses.of(found)
    return found.tokens.spans(cut.starts, cut.ends)


def aspects(texts, model, lexicon=None):
    output = io.BytesIO()
    write_aspects(Table({"text": texts}), output, lexicon=lexicon, model=model, format="csv")
    return list(csv.DictReader(io.StringIO(output.getvalue().decode("utf-8-sig"))))


@pytest.mark.parametrize(
    "text",
    [
        "الأكل طيب| والخدمة بطيئة",
        "الغرفة وسخة| الأكل بارد",
        "أحلى أكل| أسوأ خدمة",
        "وجبة لذيذة",
        "حسبي الله ونعم الوكيل",
    ],
)
def test_where_a_text_is_cut(text):
    assert clauses(text.replace("|", "")) == text.split("| ")


def test_marks_and_conjunctions_lie_between_clauses():
    assert clauses("حلو، بس غالي!", "", "؟", "طيب\nبارد") == ["حلو", "غالي", "طيب", "بارد"]


WORDS = ["و", "بس", "الأكل", "والخدمة", "سيء", "رائع", "مش", "،", ".", "😍", "7elo", "@a"]
PIECES = st.sampled_from(WORDS) | st.text(max_size=3)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(PIECES, max_size=8).map(" ".join), max_size=4))
def test_a_text_is_judged_alike_alone_and_with_others(keywords, texts):
    assert clauses(*texts) == [clause for text in texts for clause in clauses(text)]
    alone = [judge_targets([text], ["الأكل"], keywords)[0] for text in texts]
    assert judge_targets(texts, ["الأكل"] * len(texts), keywords) == alone


@pytest.mark.parametrize(
    ("text", "target", "label"),
    [
        ("الشاشة ممتازة لكن البطارية تخلص في ساعة", "الشاشة", "positive"),
        ("الشاشة ممتازة لكن البطارية تخلص في ساعة", "بطارية", "negative"),
        ("الأكل رائع والخدمة ممتازة والجو رائع والحمام وسخ", "الحمام", "negative"),
        ("الغرفة والحمام والسرير وسخين", "الغرفة", "negative"),
        ("الأكل لذيذ. كم سعر التوصيل؟", "سعر", "neutral"),
        ("الأكل لذيذ", "الفندق", "positive"),
        ("", "", "neutral"),
    ],
)
def test_the_feeling_about_a_target(keywords, text, target, label):
    assert judge_targets([text], [target], keywords) == [label]


def test_a_complaint_told_as_a_fact_counts_and_is_its_own_evidence(keywords):
    text = "البطارية تخلص في ساعة"
    (row,), (by_rules,) = aspects([text], keywords), aspects([text], None)
    assert (row["polarity"], row["product"], row["product_words"]) == ("negative", "negative", text)
    assert (by_rules["polarity"], by_rules["product"]) == ("", "neutral")


def test_a_users_categories_replace_the_built_in_ones(keywords):
    fees = Lexicon(replace=[{"term": "رسوم", "aspect": "fees"}])
    (row,) = aspects(["الرسوم غالية"], keywords, fees)
    assert (row["fees"], row["overall"]) == ("negative", "") and "price" not in row


def test_the_built_in_aspects_warn_of_posts_on_other_things(keywords):
    with pytest.warns(ArabsentWarning, match="not seem to be about a business"):
        aspects(["الحزب فاسد"] * 100, keywords)


@pytest.mark.parametrize("model", ["sentiment", None])
def test_batches_and_threads_change_nothing(model, monkeypatch):
    texts = ["الأكل طيب بس التوصيل بطيء", "", "ktir ghale", "الغرفة وسخة", "hello", "الخدمة"] * 5

    def written():
        output = io.BytesIO()
        counts = write_aspects(Table({"text": texts}), output, model=model, format="csv")
        return output.getvalue(), counts, judge_targets(texts, [text[:5] for text in texts])

    whole = written()
    monkeypatch.setattr("arabsent.text.written._SMALLEST_BATCH", 30)
    with thread_limit(4):
        assert written() == whole


def test_a_language_that_the_model_does_not_read_gets_no_opinion():
    foreign = "La verdad es que nunca había comido tan bien, excellent service, volveremos pronto"
    output = io.BytesIO()
    write_aspects(Table({"text": [foreign, "excellent service, 10", "5/5"]}), output, format="csv")
    spanish, english, rating = csv.DictReader(io.StringIO(output.getvalue().decode("utf-8-sig")))
    assert set(spanish.values()) == {foreign, ""}
    assert english["polarity"] == english["service"] == rating["polarity"] == "positive"
