import numpy as np
import pytest
from sklearn.base import clone

import arabsent
from arabsent.classifiers.rules import RuleBasedClassifier
from arabsent.lexicon import ASPECTS

RULES = RuleBasedClassifier()


def analysis(text):
    return RULES.analyze([text])[0]


@pytest.mark.parametrize(
    "text",
    [
        "الخدمة ليست جيدة",
        "الاكل مش طيب",
        "ما عجبني",
        "ﻻ أنصح",
        "ما عجبنيش الأكل",
        "معجبنيش",
        "مش كتير حلو",
        "ما في أي احترام",
        "ما انحلت المشاكل",
        "حلو بس غالي",
        "رغم أنو حلو، كتير وسخ",
        "غيركم أحسن منكم",
        "ياريت لو كان أنظف",
        "ليش التطبيق بطيء؟",
        "الجودة سيئة",
        "مش حلو 😡",
        "يا حمار",
        "mish mni7",
        "not a good place",
        "c'est pas bon",
        "la livraison en retard",
    ],
)
def test_negative(text):
    assert analysis(text).label == "negative"


@pytest.mark.parametrize(
    "text",
    [
        "مش سيء",
        "غالي بس طيب",
        "ما شاء الله",
        "ما أجمل المكان",
        "ما جربت أطيب منه",
        "أحسن من غيره",
        "ما تأخر الطلب",
        "ما كنت متوقع، بس طلع ممتاز",
        "بعد ما جربته حبيته",
        "مش عارف. حلو",
        "مش معروف وحلو",
        "ما بعرف 😍",
        "ktir 7elo",
    ],
)
def test_positive(text):
    assert analysis(text).label == "positive"


@pytest.mark.parametrize(
    "text",
    ["متى يفتح الفرع", "هل الأكل سيء", "الأكل طيب؟", "لحم خروف", "", None, "https://example.com"],
)
def test_it_abstains_where_nothing_is_asserted(text):
    assert analysis(text)[:3] == (None, 0, ())
    assert RULES.predict([text]).tolist() == ["neutral"]


@pytest.mark.parametrize(
    ("weaker", "stronger"),
    [
        ("حلو", "حلو كتير"),
        ("حلو", "كتير حلو"),
        ("حلو شوي", "حلو"),
        ("حلو", "حلوووو"),
        ("أحسن من غيره", "أحسن مطعم"),
        ("مش سيء", "جيد"),
        ("سيء جدا", "سيء"),
    ],
)
def test_force(weaker, stronger):
    assert analysis(weaker).score < analysis(stronger).score


def test_repeating_a_word_does_not_outvote_the_rest():
    assert analysis("زفت مقرف " + "حلو " * 30).label == "negative"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ktir tayyeb l akel bas l delivery 2akhar", "+product -delivery"),
        ("كتير طيب الأكل بس الدليفري أخر", "+product -delivery"),
        ("الأكل طيب والتوصيل بطيء", "+product -delivery"),
        ("أحلى أكل وأسوأ خدمة", "+product -service"),
        ("خدمة ممتازة أكل سيء", "+service -product"),
        ("great food terrible service", "+product -service"),
        ("الأكل والخدمة ممتازين", "+product +service"),
        ("حبيت الأكل والجو", "+product +ambiance"),
        ("الجو حلو بس وسخ كتير", "-ambiance"),
        ("الأكل لذيذ بس غالي", "+product -price"),
        ("أسعار المطعم ممتازة", "+price"),
        ("النظافة سيئة", "-ambiance"),
        ("خدمة العملاء زفت والإدارة فاشلة", "-customer -administration"),
        ("الفرع نظيف. ما بنصح", "+market -recommendation"),
        ("التوصيل سريع. رائع", "+delivery +overall"),
        ("كم سعر الشحن", "=price"),
        ("الموقع معلق", "-service"),
        ("الموقع ممتاز، قريب من البحر", "+ambiance"),
        ("البطارية ممتازة والشحن سريع", "+product"),
        ("البطارية ممتازة والشحن تأخر مع المندوب", "+product -delivery"),
        ("الشحن سريع", "+delivery"),
        ("الجو حر اليوم في الصيف", ""),
    ],
)
def test_aspects(text, expected):
    signs = {"positive": "+", "negative": "-", "neutral": "="}
    aspects = analysis(text).aspects
    assert set(aspects) <= set(ASPECTS)
    found = {signs[opinion.label] + name.split()[0] for name, opinion in aspects.items()}
    assert found == set(expected.split())


FEES = [{"term": "رسوم", "aspect": "fees"}, {"term": "موقع", "aspect": "branch"}]


@pytest.mark.parametrize("way", ["extra", "replace"])
@pytest.mark.parametrize(
    ("text", "aspect"),
    [("الرسوم غالية", "fees"), ("رسوم عالية", "fees"), ("الموقع معلق", "branch")],
)
def test_a_users_aspect_takes_the_opinion_from_the_built_in_one(way, text, aspect):
    (found,) = RuleBasedClassifier(**{way: FEES}).analyze([text])
    assert {name: opinion.label for name, opinion in found.aspects.items()} == {aspect: "negative"}


def test_replaced_aspects_are_not_implied():
    rules = RuleBasedClassifier(replace=FEES)
    assert rules.get_lexicon().aspects == ("fees", "branch", "overall")
    assert list(rules.analyze(["غالي"])[0].aspects) == ["overall"]


def test_the_matched_words_are_given_as_written():
    result = analysis("الأكل مش طيب، والخدمة سريعة جداً")
    assert result.words == ("مش طيب", "سريعة جداً")
    assert result.aspects["service"].words == ("والخدمة", "سريعة جداً")
    assert analysis("مش الأكل الطيب").words == ("مش الأكل الطيب",)


def test_coverage():
    assert RULES.coverage(["حلو", "زفت", "طاولة", ""]) == 0.5
    assert RULES.coverage([]) == 0


def test_probabilities_rank_by_score():
    texts = ["زفت كتير", "بارد", "طاولة", "سريع", "ممتاز"]
    probabilities = RULES.predict_proba(texts)
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert (np.diff(probabilities[:, 2] - probabilities[:, 0]) > 0).all()


def test_fitting_renames_the_answers():
    texts = ["حلو", "زفت", "طاولة", "كرسي", "باب"]
    stars = RuleBasedClassifier().fit(texts, [5, 1, 3, 3, 5])
    assert stars.predict(["رائع", "مقرف", "شباك"]).tolist() == [5, 1, 3]
    named = RuleBasedClassifier().fit(texts, ["Negative"] * 4 + ["Positive"])
    assert named.predict(["سريع", "مقرف", "شباك"]).tolist() == ["Positive", "Negative", "Negative"]


def test_a_saved_classifier_carries_its_tables(tmp_path):
    words = tmp_path / "private-words.tsv"
    words.write_text("term\tscore\nبومبا\t3\n", encoding="utf-8")
    model = RuleBasedClassifier(extra=words).fit(["حلو", "زفت"], [1, 0])
    words.unlink()
    assert "private-words" not in str(model.export_state())
    arabsent.save(model, tmp_path / "rules.arabsent")
    loaded = arabsent.load(tmp_path / "rules.arabsent")
    assert loaded.predict(["بومبا", "مش بومبا"]).tolist() == [1, 0]
    assert clone(loaded).predict(["بومبا"]).tolist() == ["positive"]


def test_a_restored_classifier_ignores_the_shipped_tables():
    state = RULES.export_state()
    state["tables"]["sentiment"] = [{"term": "حلو", "score": "-1"}]
    restored = RuleBasedClassifier.from_state(state)
    assert restored.predict(["حلو", "ممتاز"]).tolist() == ["negative", "neutral"]


@pytest.mark.parametrize(
    "change",
    [
        {"positions": [0, 1, 7]},
        {"params": {"extra": "words.tsv", "replace": None}},
        {"featuriser": 99},
    ],
)
def test_a_damaged_state_is_refused(change):
    with pytest.raises(ValueError):
        RuleBasedClassifier.from_state(RULES.export_state() | change)
