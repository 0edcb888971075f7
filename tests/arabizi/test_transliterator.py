import copy
import pickle
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import arabsent
from arabsent.errors import ArabsentError
from arabsent.text.arabizi import ArabiziTransliterator, count_arabizi, scanning, transliterator
from arabsent.text.normalizing import normalize


def convert(text, dialect=None):
    return ArabiziTransliterator(dialect).transform([text])[0]


@pytest.mark.parametrize(
    ("arabizi", "arabic"),
    [
        ("ktir tayyeb l akel bas l delivery 2akhar", "كتير طيب الاكل بس ال delivery اخر"),
        ("Chou hal 5edme! sarlna se3a 3al tawle", "شو هالخدمة! صارلنا ساعة عالطاولة"),
        ("merci ktir, l as3ar ma2boule", "merci كتير, الاسعار مقبولة"),
        ("ana msh fahem leh el order et2akhar keda", "انا مش فاهم ليه ال order اتأخر كده"),
        ("elragel gameel gedan w m4 bey8lat", "الراجل جميل جدا و مش بيغلط"),
        ("el ma63am wayed 7ilo bs el as3ar '3alya", "المطعم وايد حلو بس الاسعار غالية"),
        ("alta6bee8 ma yeshta3'el w el 5edma 9'3eefa", "التطبيق ما يشتغل و الخدمة ضعيفة"),
        ("bd5l 3la al9af7a w ma b8dr a$of", "بدخل على الصفحة و ما بقدر اشوف"),
        ("9alou livraison 5ayba barcha", "قالو livraison خايبة برشا"),
        ("طلبت iphone من Amazon والخدمة ktir 7elwe", "طلبت iphone من Amazon والخدمة كتير حلوة"),
        ("isa bnerja3 hbb", "ان شاء الله بنرجع حبيبي"),
        ("la ma 3ajabne", "لا ما عجبني"),
        ("re7et la hal ma7al", "رحت لهالمحل"),
    ],
)
def test_sentences_of_each_dialect(arabizi, arabic):
    assert normalize([convert(arabizi)]) == normalize([arabic])


def test_words_get_their_usual_hamza_and_ending():
    assert convert("as2ila 3an mostashfa w madrase") == "أسئلة عن مستشفى و مدرسة"


@pytest.mark.parametrize(
    "text",
    [
        "the delivery was très bien",
        "I love men who had a law degree and we met at 3am",
        "la vie est belle mais le service est nul",
        "don't, it's 2nd best: $5 for 2kg",
        "merci",
        "overpriced",
        "I",
        "الخدمة بتجنن 😍",
        "Доставка 很好",
        "",
    ],
)
def test_other_languages_stay(text):
    assert convert(text) == text


@pytest.mark.parametrize(
    "kept",
    [
        "https://example.com/3ala?7elo=ktir", "www.ktir7elo.com", "@7elo_ktir", "habibi@mail.com",
        "2000", "3", "25kg", "5pm", "2.5l", "20$", "03/456789", "<br>", "&amp;", ":D", "😍",
        "so bad", "très cher",
    ],
)  # fmt: skip
def test_what_is_not_arabizi_stays_amid_it(kept):
    assert convert(f"ktir 7elo {kept} ya habibi") == f"كتير حلو {kept} يا حبيبي"


@pytest.mark.parametrize(
    "typed",
    ["KTIR GHALI", "ktiiiiir ghaliiii", "kt\u200bir 3’ali", "ｋｔｉｒ 8ali", "ktír ghali\u0301"],
)
def test_ways_of_typing_agree(typed):
    assert convert(typed) == "كتير غالي"


@pytest.mark.parametrize("typed", ["l akel", "el akel", "el-akel", "elakel", "el'akel"])
def test_the_article_joins_its_noun(typed):
    assert normalize([convert(f"{typed} ktir tayyeb")]) == ["الاكل كتير طيب"]


@pytest.mark.parametrize("gap", ["\n", " #", ", ", " 𠀀", " - "])
def test_joining_swallows_nothing_else(gap):
    assert gap in convert(f"ktir 3ajabne el{gap}akel")


def test_neighbours_settle_a_shared_word():
    assert convert("ana we enta men masr") == "انا و انت من مصر"
    assert convert("we are men") == "we are men"


def test_a_quotation_mark_is_not_a_letter():
    assert convert("2al '3ala rase' w fal").startswith("قال 'على راسي'")


def test_the_hint_and_the_other_words_settle_a_digit():
    assert convert("9adem", "gulf") == "صادم"
    assert convert("9adem", "maghrebi") == "قادم"
    assert "صلب" not in convert("3andou 9alb kbir barcha")


def test_an_unknown_dialect_is_refused_even_with_no_text():
    for method in ("fit", "transform"):
        with pytest.raises(ArabsentError, match="levantine.*gulf"):
            getattr(ArabiziTransliterator("lebanese"), method)([])


def test_missing_values_and_empty_input():
    assert ArabiziTransliterator().fit([]).transform([None, np.nan, "7elo"]) == ["", "", "حلو"]
    assert ArabiziTransliterator().transform([]) == []


def test_very_long_texts():
    texts = ["a" * 1_000_000, "7elo" * 5_000, "'3" * 100_000, "ktir 7elo " * 20_000]
    converted = ArabiziTransliterator().transform(texts)
    assert converted[1:] == [*texts[1:3], "كتير حلو " * 20_000]


def test_counting_agrees_with_converting():
    arabizi, foreign = count_arabizi(["ktir 7elo bas so expensive", None, "حلو", "very good"])
    assert (arabizi.tolist(), foreign.tolist()) == ([3, 0, 0, 0], [2, 0, 0, 2])


pieces = st.sampled_from(
    ["l", "el", "3al", "b", "la", "ktir", "7elo", "the", "food", "حلو", "'", "$", "-", "3", "@x"]
    + [" "] * 8
)
anything = st.text(st.characters(exclude_categories=()), max_size=3)
texts = st.lists(pieces | anything | st.text("abdehilmo23789", max_size=30), max_size=14).map(
    "".join
)


@given(st.lists(texts, max_size=6))
def test_a_text_does_not_depend_on_its_batch(batch):
    before = batch.copy()
    assert ArabiziTransliterator().transform(batch) == [convert(text) for text in batch]
    assert batch == before


@given(texts)
def test_symbols_and_other_scripts_survive(text):
    def others(text):
        return re.findall('[\0-\x1f!"#%&(-,./01:-@😀-🙏а-я\ud800-\udfff]', text)

    assert others(convert(text)) == others(text)


def test_threads_and_batch_sizes_change_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    batch = [f"ktir {''.join(rng.choice(list('abelmor37'), 5))} el akel" for _ in range(900)]
    expected = ArabiziTransliterator(n_jobs=1).transform(batch)
    assert ArabiziTransliterator(n_jobs=3).transform(batch) == expected
    monkeypatch.setattr(scanning, "_BATCH_CHARACTERS", 500)
    assert ArabiziTransliterator().transform(batch) == expected


def test_a_saved_pipeline_needs_no_shipped_tables(tmp_path, monkeypatch):
    pipeline = make_pipeline(ArabiziTransliterator("gulf"), arabsent.NgramVectorizer(), LinearSVC())
    pipeline.fit(["حلو وايد", "خايس مرة"], ["good", "bad"])
    arabsent.save(pipeline, tmp_path / "model.arabsent")
    monkeypatch.setattr(transliterator, "shipped_tables", None)
    loaded = pickle.loads(pickle.dumps(arabsent.load(tmp_path / "model.arabsent")))
    assert loaded[0].dialect == "gulf"
    assert loaded.predict(["wayed 7ilo", "5ayes"]).tolist() == ["good", "bad"]


@pytest.mark.parametrize(
    ("part", "name", "damage"),
    [
        ("vocabulary", "branches", lambda array: array | 2),
        ("vocabulary", "frequencies", lambda array: array[:-1]),
        ("rules", "letters", lambda array: array + 1),
        ("rules", "kinds", lambda array: array + 8),
        ("rules", "texts", lambda array: array | 1),
        ("rules", "shares", lambda array: array * np.float32(3e38)),
        ("rules", "tilts", lambda array: array[:0]),
        ("languages", "votes", lambda array: array[:-1]),
        ("ranking", "clues", lambda array: array[:9]),
    ],
)
def test_damaged_tables_never_reach_compiled_code(part, name, damage):
    state = copy.deepcopy(ArabiziTransliterator().export_state())
    state["tables"][part][name] = damage(state["tables"][part][name])
    with pytest.raises(ValueError, match="inconsistent|shape"):
        ArabiziTransliterator.from_state(state)


def test_newer_tables_ask_for_an_upgrade():
    state = ArabiziTransliterator().export_state()
    with pytest.raises(ValueError, match="upgrade"):
        ArabiziTransliterator.from_state(state | {"tables": state["tables"] | {"version": 2}})
