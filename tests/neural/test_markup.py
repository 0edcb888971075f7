"""Taking posts apart, and judging translations. None of it needs a model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent.neural.flags import flag
from arabsent.neural.markup import hashtag_words, put_together, take_apart

MARKS = [
    "😍", "👍🏽", "👨‍👩‍👧", "🇱🇧", "❤️", "#️⃣", ":)", ":-(", ";)", ":D", "<3", "^_^", ":P", ":/",
    "@user", "@a_b", "https://t.co/a_B?x=1&copy=2", "www.example.com", "bit.ly/x",
    "a.b@example.com", "@José", "https://example.fr/wiki/Été", "<br>", ":)))", ":'(", "1⃣", "↔️",
]  # fmt: skip
WORDS = ["good", "très", "día", "Dr.", "no!", "why?", "10:30", "well,", "end."]
quick = settings(max_examples=200, derandomize=True, deadline=None)


def phrases(text):
    return [phrase for sentence in take_apart(text) for phrase in sentence.phrases()]


def translated(text, translations):
    return put_together(take_apart(text), translations)


@quick
@given(
    st.lists(st.sampled_from(MARKS + WORDS), max_size=12),
    st.sampled_from(["", "كلمة", "هاي جملة أطول من الأصل بكتير", "مخترع 😂 @حدا #وسم"]),
)
def test_marks_survive_in_order_whatever_the_model_writes(pieces, written):
    text = " ".join(pieces)
    assert not set(" ".join(phrases(text)).split()) & set(MARKS)
    result = translated(text, dict.fromkeys(phrases(text), written)).split()
    kept = [piece for piece in result if not piece.isalpha() and piece not in WORDS]
    assert kept == [piece for piece in pieces if piece in MARKS]


@quick
@given(st.text(st.sampled_from("aZé .!:;()<3#@_&/\n\r😍\u200d\ufe0fح"), max_size=30))
def test_any_text_can_be_taken_apart_and_keeps_its_emoji(text):
    result = translated(text, dict.fromkeys(phrases(text), "كلمة"))
    assert result.count("😍") == text.count("😍")


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("@sam I love😍it", ["I love it"]),
        ("Dr. No came. He left!\nFine", ["Dr. No came.", "He left!", "Fine"]),
        ("wait... what", ["wait... what"]),
        ("fish &amp; chips (or R&amp;) it&#39;s", ["fish & chips (or R&) it's"]),
        ("at 10:30, I am #1 in C#", ["at 10:30, I am #1 in C#"]),
        ("Note:Some say a<b", ["Note:Some say a<b"]),
        ("RT @sam: <b>so</b> good", [": so good"]),
        ("جميلhttps://t.co/x", ["جميل"]),
        ("a #great day #BadService", ["a great day", "great", "Bad Service"]),
        ("123 😍 http xD", []),
    ],
)
def test_what_the_model_is_given(text, due):
    assert phrases(text) == due


@pytest.mark.parametrize(
    ("hashtag", "words"),
    [("#bad_day", "bad day"), ("#MAGA", "MAGA"), ("#StopEUNow2020", "Stop EU Now 2020")],
)
def test_hashtag_words(hashtag, words):
    assert hashtag_words(hashtag) == words


def test_a_hashtag_inside_a_sentence_is_not_said_twice():
    written = {"the Bad Service again": "كمان مرة خدمة سيئة", "Bad Service": "خدمة سيئة."}
    assert translated("the #BadService again 😡", written) == "كمان مرة #خدمة_سيئة 😡"


def test_lines_and_untranslatable_hashtags_stay():
    assert translated("hi\r\n\r\n#xyz", {"hi": "أهلين", "xyz": ""}) == "أهلين\n\n#xyz"


@pytest.mark.parametrize("unit", ["a", "a.", ":", "#", "#_", "@", "😍", "a #b ", "&", ")", "a-"])
def test_long_runs_are_handled(unit):
    text = unit * 10_000
    assert len(translated(text, {})) >= len(text.strip())


@pytest.mark.parametrize(
    ("source", "translation", "due"),
    [
        ("the food is good", "الاكل طيب", ""),
        ("my iPhone broke today", "انكسر الـ iPhone اليوم", ""),
        ("no no no no no", "لا لا لا لا لا", ""),
        ("hahahaha", "هههههههههههههههه", ""),
        ("the food is good", " ... ", "empty"),
        ("the food is good", "The food is good.", "copied"),
        ("the food is good", "la comida es buena", "copied"),
        ("the food is good", "الاكل طيب طيب طيب طيب طيب", "looping"),
        ("the food is good", "ما بعرف شو ما بعرف شو", "looping"),
        ("the food is good", "الالالالالالالالال", "looping"),
    ],
)
def test_flags(source, translation, due):
    assert flag([source], [translation], into_arabic=True) == due
