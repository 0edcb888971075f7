import pytest

from arabsent.errors import ArabsentError
from arabsent.text.normalizing import normalize
from arabsent.text.particles import bare_forms, strip_article
from arabsent.text.stop_words import StopWordRemover, negators, stop_words


def remove(text, **params):
    return StopWordRemover(**params).transform([text])[0]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("الخدمة ليست جيدة", "الخدمة ليست جيدة"),
        ("الاكل مش طيب", "الاكل مش طيب"),
        ("ما عجبني", "ما عجبني"),
        ("هو لم يصل إلى البيت ولا اتصل", "لم يصل البيت ولا اتصل"),
        ("أنا معجبنيش الأكل ده", "معجبنيش الأكل"),
        ("ana mish mabsout bel akel", "mish mabsout akel"),
        ("the food is not good", "food not good"),
        ("il est pas bon", "pas bon"),
    ],
)
def test_negators_stay(text, kept):
    assert remove(text) == kept


def test_no_negator_is_a_stop_word():
    assert {"لا", "وليس", "مش", "مو", "ماشي", "mish", "not", "pas"} <= negators()
    assert not stop_words() & negators()


def test_spelling_and_an_attached_conjunction_do_not_hide_a_stop_word():
    assert remove("إلى الى وإِلَى عـــلى وهذا The مطعم") == "مطعم"


def test_a_word_that_only_looks_like_a_stop_word_stays():
    assert remove("وسخ وفد فاخر فهم") == "وسخ وفد فاخر فهم"


def test_dialects_choose_the_list():
    text = "في هيدا ديال دلوقتي"
    assert remove(text) == ""
    assert remove(text, dialects="levantine") == "ديال دلوقتي"
    assert remove(text, dialects=["maghrebi", "egyptian"]) == "هيدا"
    with pytest.raises(ArabsentError, match="'lebanese'.*levantine"):
        remove(text, dialects="lebanese")


def test_users_add_and_keep_words():
    assert remove("المطعم حلو بس غالي", extra=["المَطعم"], keep=["بس"]) == "حلو بس غالي"
    with pytest.raises(ArabsentError, match="single string"):
        remove("المطعم", extra="المطعم")


def test_a_restored_remover_keeps_to_its_saved_words():
    state = StopWordRemover(dialects=("gulf",)).export_state()
    state["words"] = ["مطعم"]
    restored = StopWordRemover.from_state(state)
    assert restored.transform(["في مطعم"]) == ["في"]
    assert restored.set_params(dialects=None).transform(["في مطعم"]) == ["مطعم"]


@pytest.mark.parametrize("word", ["السعر", "والسعر", "بالسعر", "وللسعر", "عالسعر", "فالسعر"])
def test_the_article_goes_with_its_particles(word):
    assert strip_article(word) == "سعر"


@pytest.mark.parametrize("word", normalize(["وسخ", "والد", "الله", "عالم", "ألوان", "فعالية"]))
def test_a_words_own_letters_stay(word):
    assert strip_article(word) == word


def test_a_lone_particle_goes_only_on_evidence():
    forms = bare_forms(["والسعر", "وسعر", "بسعر", "وسخ", "البنك", "بنك", "الطن", "وطن", "وجميل"])
    assert {forms[word] for word in ("والسعر", "وسعر", "بسعر")} == {"سعر"}
    assert all(forms[word] == word for word in ("وسخ", "بنك", "وطن", "وجميل"))
