"""Stretched and disguised words, which featuriser 2 reads as the words they are."""

import json
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arabsent
from arabsent import ArabicClassifier, ArabicNormalizer
from arabsent.features.vectors import shipped_vectors
from arabsent.text.known_words import LONGEST_WORD, listed_words
from arabsent.text.normalizing import normalize, tables_for

ABUSIVE, DOUBLED = listed_words()["abusive"], listed_words()["doubled"]
RELEASED = Path(__file__).parents[1] / "released" / "models"
seeded = settings(max_examples=300, derandomize=True, deadline=None)

READINGS = {
    "ممممتاز": "ممتاز", "والللله": "والله", "تتتبع": "تتبع", "مممل": "ممل", "gooood": "good",
    "coool": "cool", "ووووممممتاااازة": "وممتازه", "حلوووو": "حلو", "looool": "lol",
    "ح.مار": "حمار", "حم*ر": "حمار", "حم*ار": "حمار", "ح_م_ا_ر": "حمار", "7مار": "حمار",
    "حم ار": "حمار", "ح/م/ا/ر": "حمار", "حم@ر": "حمار", "يا ح.مار!": "يا حمار !",
    "ياح.مار": "ياحمار", "الح*ار": "الحمار", "وك.لبك": "وكلبك", "ق7بة": "قحبه",
    "shرموطة": "شرموطه", "خن زير و غ بي": "خنزير و غبي", "ya k@lb": "ya kalb",
    "sh@rm0ta": "sharmota", "F*CK": "fuck", "f***": "fuck", "f***ing": "fucking",
    "a$$hole": "asshole", "b!tch": "bitch", "sh1t": "shit", "$hit": "shit",
}  # fmt: skip
UNTOUCHED = [
    "كل اب", "كل، اب", "كل...اب", "كل ب 5 ريال", "لك لب", "ز ب ا د ي", "الكلب ههههه", "8حبات",
    "5****", "*كل*", "A55", "4yrs", "23rd", "thanks@kalb", "ولا يريكم", "فلللله", "بعددد",
    "حم.ارض", "ل waiter", "و275", "مسلسل كل.بش",
]  # fmt: skip


@pytest.mark.parametrize(("typed", "word"), READINGS.items())
def test_a_known_word_is_read_through_its_disguise(typed, word):
    assert normalize([typed]) == [word]


@pytest.mark.parametrize("text", UNTOUCHED)
def test_ordinary_text_is_read_as_the_first_featuriser_reads_it(text):
    assert normalize([text]) == normalize([text], tables_for(1))


def test_every_listed_word_is_normalised_and_fits():
    words = ABUSIVE + DOUBLED
    assert normalize(words) == words
    assert max(map(len, words)) <= LONGEST_WORD


@seeded
@given(st.sampled_from(ABUSIVE), st.sampled_from(".-/|~+*"), st.data())
def test_a_mark_inside_any_abusive_word_is_seen_through(word, mark, data):
    cut = data.draw(st.integers(1, len(word) - 1))
    if word[:cut].isdigit() or word[cut - 1 : cut + 1].isdigit():
        return
    (read,) = normalize([f"انت {word[:cut]}{mark}{word[cut:]} جدا"])
    before, found, after = read.split()
    # A star may stand for a letter of a longer word.
    assert (before, after) == ("انت", "جدا") and (found == word or mark == "*")


@seeded
@given(st.sampled_from(DOUBLED), st.integers(3, 9))
def test_any_doubled_word_survives_stretching(word, length):
    place = next(n for n in range(len(word)) if word[n] == word[n + 1])
    assert normalize([word[:place] + word[place] * length + word[place + 2 :]]) == [word]


@seeded
@given(st.lists(st.text("حماركلب fuck*.@7$", max_size=30), max_size=6))
def test_each_text_stands_alone(texts):
    assert normalize(texts) == [normalize([text])[0] for text in texts]


@pytest.mark.parametrize("unit", ["ح.", "ح*", "*", "k@", "حم ار ", "مممل ", "ال"])
def test_a_million_repeats_finish(unit):
    assert len(normalize([unit * (1_000_000 // len(unit))])[0]) <= 2_000_000


def test_the_table_is_as_featuriser_2_was_released():
    """Saved models do not carry it. Other words need a new featuriser, and a table of their own."""
    assert zlib.crc32(json.dumps(listed_words()).encode()) == 1792141060


@pytest.mark.parametrize(
    "name", ["ArabicNormalizer", "StopWordRemover", "RuleBasedClassifier", "ArabicClassifier"]
)
def test_a_model_of_featuriser_1_reads_as_it_did_even_when_saved_again(name, tmp_path):
    arabsent.save(arabsent.load(RELEASED / f"{name}.arabsent"), tmp_path / "again.arabsent")
    model = arabsent.load(tmp_path / "again.arabsent")
    answer = getattr(model, "predict_proba", None) or getattr(model, "predict", None)
    if name == "StopWordRemover":
        assert model.export_state()["featuriser"] == 1
    elif name == "ArabicNormalizer":
        assert model.transform(["ممممتاز ح.مار"]) == ["متاز ح . مار"]
    else:
        disguised, as_cut = answer(["يا ح.مار", "يا ح . . . مار"])
        assert list(disguised) == list(as_cut) != list(answer(["يا حمار"])[0])


def test_a_new_normaliser_is_saved_with_featuriser_2(tmp_path):
    assert ArabicNormalizer().export_state()["featuriser"] == 2
    arabsent.save(ArabicNormalizer(), tmp_path / "new.arabsent")
    assert arabsent.load(tmp_path / "new.arabsent").transform(["ح.مار"]) == ["حمار"]


def test_the_rules_read_disguises():
    assert list(arabsent.RuleBasedClassifier().predict(["يا ح.مار", "ممممتاز"])) == [
        "negative",
        "positive",
    ]


def test_a_classifier_follows_what_it_starts_from(example_rows):
    scorer = ArabicClassifier().fit(*example_rows)._scorer()
    assert scorer.characters.featuriser == shipped_vectors().characters.featuriser


@pytest.mark.parametrize("typed", ["ح.مار", "حم ار", "الح*ار", "k@lb", "f***", "ممممتاز"])
def test_an_explanation_quotes_the_word_as_it_was_typed(typed, example_rows):
    model = ArabicClassifier(knowledge=False).fit(*example_rows)
    (words,) = model.explain([f"انت {typed} جدا"], top=None)
    assert {word for word, _ in words} == {"انت", typed, "جدا"}
