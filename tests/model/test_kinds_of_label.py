"""Several labels a text, and ratings."""

from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest

import arabsent
from arabsent import ArabicClassifier, ArabsentError

OPENINGS = ["والله", "بصراحة", "اليوم", "يا جماعة", "للاسف", "طيب", "امس", "عندي ملاحظة"]
ASPECTS = {"delivery": "التوصيل تاخر", "price": "السعر غالي", "staff": "الموظف وقح"}
STARS = {1: "زفت فظيع", 2: "ضعيف", 3: "عادي مقبول", 4: "جيد", 10: "ممتاز خرافي"}


@pytest.fixture(scope="module")
def complaints():
    rows = [
        (opening, [name for name, is_in in zip(ASPECTS, flags, strict=True) if is_in])
        for opening, *flags in product(OPENINGS, *[(0, 1)] * 3)
    ]
    return [" ".join([start, *map(ASPECTS.get, names)]) for start, names in rows], [
        names for _, names in rows
    ]


def test_several_labels_in_and_out(complaints, tmp_path):
    model = ArabicClassifier(knowledge=False).fit(*complaints)
    arabsent.save(model, tmp_path / "m")
    texts = ["السعر غالي والتوصيل تاخر", "يا جماعة", "الموظف وقح", ""]
    for each in (model, arabsent.load(tmp_path / "m")):
        assert each.predict(texts) == [["delivery", "price"], [], ["staff"], []]
        assert each.predict_proba(texts)[0].sum() > 1.5
        assert each.score(*complaints) == 1
        assert each.explain(["اليوم الموظف وقح"])[0][0][0] != "اليوم"
        assert each.top_words(1)["price"][0][0] in ASPECTS["price"]


@pytest.mark.parametrize(
    "held",
    [pd.Series, pl.Series, iter, lambda y: [set(x) for x in y], lambda y: [x[::-1] * 2 for x in y]],
)
def test_the_container_and_the_order_of_a_texts_labels_do_not_matter(complaints, held):
    texts, labels = complaints
    assert ArabicClassifier(knowledge=False).fit(texts, held(labels)).predict(texts) == labels


@pytest.mark.parametrize(
    ("labels", "params", "message"),
    [
        ([["a"], "b"], {}, "Text 2 has 'b' where others have a list"),
        ([["a"], [None]], {}, "missing value"),
        ([[], []], {}, "two classes"),
        (np.eye(2, dtype=int), {}, "zeros and ones"),
        ([["a"], ["b"]], {"ordered": True}, "no one rating"),
        (["low", "high"], {"ordered": True}, "order is unknown"),
        (["low", "high"], {"ordered": ["low", "middle"]}, 'no place to "high"'),
        (["low", "high"], {"ordered": "low,high"}, "a list of the labels"),
    ],
)
def test_bad_labels_are_a_clear_error(labels, params, message):
    with pytest.raises(ArabsentError, match=message):
        ArabicClassifier(**params).fit(["حلو", "زفت"], labels)


@pytest.mark.parametrize("spell", [int, str])
def test_ratings_follow_their_numbers(spell, tmp_path):
    texts = [f"{opening} {words}" for opening in OPENINGS for words in STARS.values()]
    model = ArabicClassifier(knowledge=False, ordered=True).fit(texts, [*map(spell, STARS)] * 8)
    arabsent.save(model, tmp_path / "m")
    loaded = arabsent.load(tmp_path / "m")
    assert loaded.predict(list(STARS.values())).tolist() == [*map(spell, STARS)]
    assert (np.diff(loaded.predict_rating(list(STARS.values()))) > 0).all()
    # Torn between the ends of the scale, it answers with the middle.
    torn = np.array([[{1: 0.4, 3: 0.2, 10: 0.4}.get(int(name), 0) for name in model.classes_]])
    assert model.classes_[model.choose(torn)].tolist() == [spell(3)]


def test_ratings_in_words_take_an_order():
    texts = [f"{opening} {STARS[stars]}" for opening in OPENINGS for stars in (1, 3, 10)]
    order = ["low", "middle", "high"]
    model = ArabicClassifier(knowledge=False, ordered=order).fit(texts, order * 8)
    assert model.predict_rating(texts[:3]).round().tolist() == [1, 2, 3]
    assert not hasattr(ArabicClassifier(), "predict_rating")
