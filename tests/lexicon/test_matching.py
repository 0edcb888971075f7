import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent.errors import ArabsentError
from arabsent.lexicon import Lexicon
from arabsent.lexicon.entries import FIELDS
from arabsent.lexicon.opinions import Findings, totals
from arabsent.lexicon.sources import own_tables


def analyses(lexicon, texts):
    return Findings.by_rules(lexicon.read(texts)).analyses()


def terms(lexicon, text):
    return [match.entry.term for match in lexicon.find([text])[0]]


def only(*words, form=""):
    rows = [{"term": word, "score": "-2", "form": form} for word in words]
    return Lexicon.from_tables(dict.fromkeys(FIELDS, ()) | {"sentiment": rows}, {})


def test_a_word_is_found_through_particles_but_not_inside_another():
    singular, both = only("كلب"), only("كلب", "كلاب")
    assert terms(singular, "يالكلب") == ["كلب"]
    assert terms(singular, "والكلاب") == []
    assert terms(both, "والكلاب") == ["كلاب"]
    assert terms(both, "مسلسل كلبش") == []
    assert terms(both, "گلبي") == []


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("وبالسهرات", "سهرة"),
        ("خدمتكم", "خدمة"),
        ("الممتازين", "ممتاز"),
        ("مُمْتـــاااازة", "ممتاز"),
        ("حلووة", "حلو"),
        ("لزيزة", "لزيز"),
        ("مهزبين", "مهذب"),
        ("عجبتنا", "عجب"),
        ("وبنصحكم", "ينصح"),
        ("غ ب ي", "غبي"),
        ("ح.م.ا.ر", "حمار"),
        ("#مقرف", "مقرف"),
        ("👍🏽", "👍"),
        ("❤️", "❤"),
        ("7ELWE", "حلو"),
        ("mo7tarmin", "محترم"),
        ("sakhife", "سخيف"),
        ("as3ar 3alye", "أسعار عالية"),
        ("eldelivery", "دليفري"),
        ("Déçue", "déçue"),
        ("بيرفع الضغط", "يرفع الضغط"),
        ("والأسعار كتير عالية", "أسعار عالية"),
        ("kel el e7tiram", "كل الاحترام"),
    ],
)
def test_forms_and_spellings_reach_their_term(lexicon, text, term):
    assert terms(lexicon, text) == [term]


@pytest.mark.parametrize(
    "text", ["الثورة", "يوسف", "الدنيا", "فكرة", "الدليل", "المهم", "ورد", "belong", "والله العظيم"]
)
def test_lookalikes_do_not_match(lexicon, text):
    assert terms(lexicon, text) == []


@pytest.mark.parametrize("text", ["معجبنيش", "ماعجبني", "مبحبوش", "لاأنصح", "مشحلو"])
def test_a_word_may_carry_its_own_negation(lexicon, text):
    [match] = lexicon.find([text])[0]
    assert match.negated and match.entry.score > 0


def test_matches_give_the_words_as_written(lexicon):
    matches = lexicon.find(["", "صراحة الخدمةُ زَي الزفت"])[1]
    assert [(m.words, m.start, m.end) for m in matches] == [("الخدمةُ", 1, 2), ("زَي الزفت", 2, 4)]


def test_a_phrase_does_not_span_two_texts_or_lines(lexicon):
    assert lexicon.find(["يرفع", "الضغط"]) == [[], []]
    assert "يرفع الضغط" not in terms(lexicon, "يرفع\nالضغط")


def test_blanks_and_odd_input(lexicon):
    assert lexicon.find([]) == []
    assert (
        lexicon.find([None, float("nan"), "", "https://example.com/good", "\0\ud800"]) == [[]] * 5
    )
    with pytest.raises(ArabsentError, match="single string"):
        lexicon.find("حلو")


@pytest.mark.parametrize("unit", ["ه", "حلو", "ab", "أسعار كتير ", "الأكل طيب و", "مش ", "الأكل و"])
def test_long_texts_are_read(lexicon, unit):
    [analysis] = analyses(lexicon, [unit * 10_000 + " . زفت"])
    assert analysis.words[-1] == "زفت"


PIECES = st.sampled_from(
    "ما مش و بس لكن هل لو من منكم أحسن حلو سيء كتير الأكل والخدمة أسعار عالية يرفع الضغط ؟ ، . "  # noqa: SIM905
    "😍 7elo ktir not l معجبنيش".split()
) | st.text(max_size=4)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(PIECES, max_size=12).map(" ".join), max_size=4))
def test_texts_are_read_alike_alone_and_together(lexicon, texts):
    together = lexicon.find(texts)
    assert together == [lexicon.find([text])[0] for text in texts]
    for matches in together:
        bounds = [position for match in matches for position in (match.start, match.end)]
        assert bounds == sorted(bounds)
    alone = [analyses(lexicon, [text])[0] for text in texts]
    assert analyses(lexicon, texts) == alone
    assert totals(lexicon.read(texts)).tolist() == [analysis.score for analysis in alone]


def test_a_users_terms_add_to_and_override_the_shipped_ones():
    aspects = [{"term": "الدلالة", "aspect": "Coffee_Gear"}]
    mine = Lexicon(extra=[{"بومبا": 3, "غالي": "positive", "حلو": 0}, aspects])
    bomb, dear, pot = (match.entry for match in mine.find(["البومبا غالي حلو ودلالتهم"])[0])
    assert (bomb.score, dear.score, dear.implied_aspect) == (3, 2, "price")
    assert pot.aspect == mine.aspects[-1] == "coffee gear"
    assert terms(pickle.loads(pickle.dumps(mine)), "بومبا حلو") == ["بومبا"]


def test_rows_may_name_their_columns_as_a_file_does():
    expected = [[{"term": "بومبا", "score": "2"}]]
    assert own_tables([{"Word": "بومبا", "polarity": 2}]) == expected
    assert own_tables([{"كلمة": 1}]) == [[{"term": "كلمة", "score": "1"}]]


def test_a_users_table_replaces_only_its_own_kind():
    mine = Lexicon(replace={"بومبا": 3}, dialects="gulf")
    assert terms(mine, "الأكل مش بومبا ممتاز بزاف وايد") == ["أكل", "مش", "بومبا", "وايد"]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("term\tscore\nبومبا\t2.5\nزفت\t-1\n", "utf-8"),
        ("Word;Score\r\nبومبا ;2,5\r\n;\r\nزفت;-1\r\n", "utf-8-sig"),
        ("الكلمة,الدرجة\nبومبا,2.5\nزفت,-1\n", "cp1256"),
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, content, encoding):
    path = tmp_path / "words.csv"
    path.write_bytes(content.encode(encoding))
    [rows] = own_tables(path)
    assert [(row["term"], FIELDS["sentiment"](row)["score"]) for row in rows] == [
        ("بومبا", 2.5),
        ("زفت", -1),
    ]


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"حلو": 1, "بومبا": 5}, r"entry 2 \(بومبا\), score must be a number from -3 to 3"),
        ({"بومبا": None}, "score must be a number"),
        ({" ": 1}, "term is missing"),
        ({}, "no terms"),
        ([{"term": "بومبا"}], "needs a header"),
        ([{"term": "بومبا", "kind": "rude"}], "kind must be one of insult"),
        ([{"term": "بومبا", "score": 1, "form": "adverb"}], "form must be one of"),
        ({"a b c d e f g h i j k l m n".replace(" ", "x "): 1}, "1 to 12 words"),
        ([{"term": "بومبا", "score": 1, "arabizi": "ktir " * 13}], "1 to 12 words"),
        (7, "not int"),
    ],
)
def test_a_bad_table_names_its_fault(extra, message):
    with pytest.raises(ArabsentError, match=message):
        Lexicon(extra=extra)
