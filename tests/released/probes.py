"""The texts that every pinned model is asked about, and how its answers are written down."""

import numpy as np
from scipy import sparse

# The pinned answers follow this order, so never edit the list.
PROBES = [
    # Plain
    "الأكل كتير طيب والخدمة سريعة",
    "الطلب وصل متأخر وبارد، ما بنصح فيه",
    "ما لقيت الخدمة منيحة بس السعر معقول",
    "متى بتفتحوا بكرا؟",
    "ماعجبنيش التوصيل\nوالموظفين مش محترمين",
    "السلام عليكم ورحمة الله، صباح الخير، إن شاء الله الفرع مفتوح لو سمحت",
    "ktir 7elo el akel bas l delivery 2akhar",
    "Mish mni7 abadan, merci quand même",
    # Stretched
    "خدمـــة ممتاااااز!!!",
    "ممممتاز والللله",
    "تتتبع الطلب ممل ههههههه",
    "KTIIIR 7elooo",
    "حلو😍😍😍😍 👍🏽 👨\u200d👩\u200d👧 :) <3",
    # Disguised
    "غ ب ي",
    "انت ح.م.ا.ر",
    "ح.مار حم*ر 7مار حم ار",
    "ya k@lb s t u p i d",
    "خِدْمَةٌ مُمْتَازَةٌ",
    "ﻻ أنصح ﷲ",
    "سي\u200cئ\u200f ا\u0654كل \u202bبارد\u202c",
    "کلب علی گلبي",
    # Markup and numbers
    "RT @shop: #خدمة_سيئة 😡 https://example.com/a?b=1 info@example.com",
    "حلو&amp;رخيص<br>b 2000 lira ٤٥ ۴۵",
    # Empty
    "",
    None,
    " \t\n",
    "https://example.com",
    "12345 ...",
    # Foreign
    "See you on Monday at the station",
    "La livraison était très lente",
    "این غذا خیلی خوشمزه بود",
    "یہ کھانا بہت اچھا ہے",
    "这家餐厅很好 Очень вкусно",
    # Broken
    "حلو\x00كتير \ud83d",
]


def answers(model):
    """Whatever a loaded model can say of the probes, in the types of JSON."""
    rows = PROBES
    if "categories" in getattr(model, "named_steps", ()):
        rows = [[text, city] for text, city in zip(PROBES, ["جدة", "تونس"] * 17, strict=True)]
    said = {
        method: getattr(model, method)(rows)
        for method in ("predict", "predict_proba", "decision_function", "transform", "explain")
        if hasattr(model, method)
    }
    if hasattr(model, "top_words"):
        said["top_words"] = model.top_words(5)
    if hasattr(model, "analyze"):
        said["analyze"] = [
            [*_opinion(whole), {name: _opinion(part) for name, part in whole.aspects.items()}]
            for whole in model.analyze(rows)
        ]
    if hasattr(model, "topics_"):
        said["topics_"] = [[t.name, t.size, t.theme, t.keywords, t.phrases] for t in model.topics_]
        said["vectors"] = model.embedder_.transform(rows)[:, ::16]
    if hasattr(model, "classes_"):
        said["classes_"] = model.classes_
    return _plain(said)


def assert_same(got, expected, where="", tolerance=1e-4):
    """Equal, but for the last digits of floats, which differ between processors."""
    if isinstance(expected, dict):
        for key, item in expected.items():
            assert_same(got[key], item, f"{where}/{key}", tolerance)
    elif isinstance(expected, list):
        assert len(got) == len(expected), f"{where}: {got!r} is not {expected!r}"
        for place, item in enumerate(expected):
            assert_same(got[place], item, f"{where}/{place}", tolerance)
    elif isinstance(expected, float):
        assert abs(got - expected) <= tolerance * max(1, abs(expected)), (
            f"{where}: {got} != {expected}"
        )
    else:
        assert got == expected, f"{where}: {got!r} is not {expected!r}"


def _opinion(opinion):
    return [opinion.label, opinion.score, opinion.words]


def _plain(value):
    if sparse.issparse(value):
        value = value.toarray()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return round(value, 6) if isinstance(value, float) else value
