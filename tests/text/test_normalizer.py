import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent import ArabicNormalizer, ArabsentError
from arabsent.limits import MAX_TEXT_CHARACTERS
from arabsent.text import markup
from arabsent.text.characters import Steps
from arabsent.text.normalizing import chunks_of, has_text

FAMILY = "👨\u200d👩\u200d👧"
FRAGMENTS = [
    *"ابغيهلوءآأىةـًَّٕٔﻻﷺکگ٣۴aAbéß37İ😍❤👍🏽🇱🇧\u200d\ufe0f\u200f\u0301 \n\0.,-*!؟#_@&;:()<>/$'=",
    "  ", "http://", "www.", ".com", "&amp;", "&#", "&lt;", "<br>", "RT ", " ا ", " ب ", " a ",
]  # fmt: skip
messy_texts = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)
any_texts = st.text(st.characters(exclude_categories=()))


def normal(text, **switches):
    return ArabicNormalizer(**switches).transform([text])[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("خِدْمَةٌ مُمْتَازَةٌ", "خدمه ممتازه"),
        ("خدمـــة ممتاااااز", "خدمه ممتاز"),
        ("ممل الله 1000", "ممل الله 1000"),
        ("هههههه", "هه"),
        ("ﻻ أنصح", "لا انصح"),
        ("\u200fح\u200bل\u200dو\u202c", "حلو"),
        ("ا\u0654نصح سيي\u0654ة مو\u0654لم", "انصح سيئه مؤلم"),
        ("کلب علی", "كلب علي"),
        ("گلبي", "گلبي"),
        ("على مستشفى", "علي مستشفي"),
        ("٤٥ ۴۵ ٢٫٥", "45 45 2.5"),
        ("#خدمة_سيئة", "خدمه سيئه"),
        ("حلو&amp;رخيص &amp;lt;br&#62; &#x62d;لو", "حلو & رخيص < br > حلو"),
        ('<p class="x">حلو</p><LF>رخيص', "حلو رخيص"),
        ("a<b and c>d", "a < b and c > d"),
        (f"حلو😍😍👍🏽{FAMILY}🇱🇧🇯🇴", f"حلو 😍 😍 👍🏽 {FAMILY} 🇱🇧 🇯🇴"),
        ("❤\ufe0f", "❤"),
        ("حلو:) :-( <3", "حلو :) :( <3"),
        ("خدمة حلوة 😍 https://example.com @shop", "خدمه حلوه 😍"),
        ("RT @shop_1: حلوwww.example.org/حلو a.b@example.com t.co/x1", "حلو"),
        ("@shopحلو", "حلو"),
        ("غ ب ي", "غبي"),
        ("يا ح.م.ا.ر!!!", "يا حمار !"),
        ("w b l beit", "w b l beit"),
        ("KTIIIR 7elo 3'ali ma$i très", "ktir 7elo 3'ali ma$i tres"),
        ("الdelivery", "ال delivery"),
        ("مش\ud800حلو\0ابدا", "مش حلو ابدا"),
        ("ﷺ" * 3, "صلي الله عليه وسلمصلي الله عليه وسلمصلي الله عليه وسلم"),
    ],
    ids=ascii,
)
def test_defaults(text, expected):
    assert normal(text) == expected


SWITCHES = {
    "unicode_forms": ("ﻻ", "ﻻ"),
    "invisible": ("ح\u200bلو", "ح\u200bلو"),
    "diacritics": ("حُلو très", "حُلو très"),
    "tatweel": ("حلـو", "حلـو"),
    "hamza": ("ا\u0654نا إلي", "أنا إلي"),
    "lookalikes": ("خدمة على", "خدمة على"),
    "digits": ("٤٥", "٤٥"),
    "elongation": ("حلوووو!!", "حلوووو ! !"),
    "spaced_letters": ("غ ب ي", "غ ب ي"),
    "disguises": ("ح.مار ممممتاز", "ح . مار متاز"),
    "lowercase": ("Ktir", "Ktir"),
    "links": ("حلوhttps://example.com/Aaaa", "حلو https://example.com/Aaaa"),
    "mentions": ("@Shop_1 حلو", "@Shop_1 حلو"),
    "retweets": ("RT @shop: حلو", "RT حلو"),
    "emails": ("a@example.com حلو", "a@example.com حلو"),
    "html": ("<b>&amp;", "< b > & amp ;"),
    "hashtags": ("#حلو_كتير", "#حلو_كتير"),
    "remove_emoji": ("حلو 😍 :)", "حلو"),
    "remove_punctuation": ("حلو، رخيص؟ :)", "حلو رخيص :)"),
    "remove_numbers": ("3ala 7elo b 2000 lira ٢٫٥", "3ala 7elo b lira"),
}


@pytest.mark.parametrize("step", dataclasses.fields(Steps), ids=lambda step: step.name)
def test_each_step_switches(step):
    text, expected = SWITCHES[step.name]
    assert ArabicNormalizer().get_params()[step.name] == step.default
    assert normal(text, **{step.name: not step.default}) == expected != normal(text)


@settings(max_examples=400)
@given(st.lists(messy_texts | any_texts, max_size=12), st.booleans())
def test_normalising_is_idempotent_and_each_text_stands_alone(texts, bare):
    normalizer = ArabicNormalizer(remove_punctuation=bare, remove_numbers=bare, remove_emoji=bare)
    once = normalizer.transform(texts)
    assert normalizer.transform(once) == once
    assert once == [normalizer.transform([text])[0] for text in texts]
    assert all(text == " ".join(text.split()) for text in once)


def test_every_character_settles_in_one_pass():
    once = ArabicNormalizer().transform([f"{chr(code)} ب{chr(code)}b" for code in range(0x20000)])
    assert ArabicNormalizer().transform(once) == once


def test_what_counts_as_text():
    texts = [None, float("nan"), "", "https://example.com", "@shop ...", "100", "nan", "😍", "لا"]
    assert has_text(texts).tolist() == [False] * 6 + [True] * 3


@pytest.mark.parametrize("unit", ["ا", "اب", "a.", "<a ", "&amp;", "ا ", "@", "😍\u200d"])
def test_a_million_repeats_finish(unit):
    assert len(normal(unit * (1_000_000 // len(unit)))) <= 2_000_000


@pytest.mark.parametrize("before", [1, 30_500])
def test_a_text_past_the_limit_is_refused(before):
    with pytest.raises(ArabsentError, match=f"Text {before + 1:,} has .* the limit"):
        ArabicNormalizer().transform(["حلو"] * before + ["ا" * (MAX_TEXT_CHARACTERS + 1)])


def test_many_texts_keep_their_order():
    cells = [None if number % 7 == 0 else number for number in range(22_001)]
    assert ArabicNormalizer().transform(cells) == [str(cell or "") for cell in cells]


@pytest.mark.parametrize(
    ("lengths", "sizes"), [([], [0]), ([80] * 3000, [1500, 1500]), ([900_000] * 3, [1, 1, 1])]
)
def test_texts_are_shared_out_by_their_length(lengths, sizes):
    lengths = np.array(lengths, int)
    assert [len(lengths[part]) for part in chunks_of(lengths)] == sizes


@given(st.lists(st.sampled_from([*"a1 .:@/-ب", "rt", "http", "www", "com"])).map("".join))
@settings(max_examples=500, derandomize=True, deadline=None)
def test_no_address_starts_before_the_next_place_where_one_could(text):
    codes = np.array([*map(ord, text)], np.uint32)
    for start in range(markup.next_address(codes, 0)[0]):
        if markup.is_alphanumeric(codes[start]):
            assert max(markup.address_ends(codes, start)) == start


@pytest.mark.parametrize("length", range(12, 36))
def test_a_stretched_letter_is_found_anywhere_in_a_long_word(length):
    letters = "abcdefghijklmnopqrstuvwxyzabcdefghij"[:length]
    assert ArabicNormalizer().transform([f"{letters}000ß", f"{letters}ßßßx", f"{letters}ب"]) == [
        f"{letters}000ß",
        f"{letters}ßx",
        f"{letters} ب",
    ]
