import pytest

from arabsent.errors import ArabsentError
from arabsent.labels.spellings import fold_labels
from arabsent.tables import Reading, Table, Upload, find_column, read_labelled

TEXTS = [f"الخدمة حلوة رقم {n}" for n in range(6)]
LABELS = ["pos", "neg"] * 3
NUMBERS = list("123456")
DATES = [f"2024-01-0{n}" for n in NUMBERS]


@pytest.mark.parametrize(
    ("role", "columns", "expected"),
    [
        ("text", {"title": TEXTS, "نصّ التعليق": TEXTS}, "نصّ التعليق"),
        ("text", {"comments": NUMBERS, "message": TEXTS}, "message"),
        ("text", {"text": TEXTS, "full_text": TEXTS}, "full_text"),
        ("text", {"tweet_id": NUMBERS, "bio": TEXTS, "cleanTweet": TEXTS}, "cleanTweet"),
        ("text", {"a": NUMBERS, "b": DATES, "c": TEXTS, "d": LABELS, "name": TEXTS}, "c"),
        ("text", {"id": NUMBERS, "text": [""] * 6, "country": LABELS}, "text"),
        ("text", {"How was it?": TEXTS, "Comments": ["no", *[""] * 5]}, "How was it?"),
        ("date", {"created_at": [f"{d} 10:00:00 EET" for d in DATES], "date": DATES}, "created_at"),
        ("date", {"time": ["قبل يومين"] * 6, "time_parsed": ["1710324000.5"] * 6}, "time_parsed"),
        ("date", {"user.created_at": DATES[::-1], "time": DATES}, "time"),
        ("label", {"text": TEXTS, "rating": NUMBERS, "Sentiment": LABELS}, "Sentiment"),
        ("label", {"text": TEXTS, "sentiment": LABELS, "label": LABELS}, "label"),
        ("label", {"text": TEXTS, "site": LABELS, "Majority_Label": LABELS}, "Majority_Label"),
        ("label", {"a": NUMBERS, "b": TEXTS, "c": LABELS, "country": LABELS}, "c"),
        ("date", {"text": TEXTS, "created_at": DATES, "seen": DATES}, "created_at"),
        ("date", {"النص": TEXTS, "التاريخ": ["45321"] * 6}, "التاريخ"),
        ("date", {"a": TEXTS, "b": ["Wed Oct 10 20:19:24 +0000 2018"] * 6}, "b"),
        ("date", {"a": TEXTS, "b": ["٣١/٠١/٢٠٢٤ ٩:٣٠ م"] * 6}, "b"),
        ("date", {"text": TEXTS, "time": NUMBERS}, None),
        ("label", {"text": TEXTS, "id": NUMBERS, "country": LABELS}, None),
    ],
)
def test_columns_are_found_by_name_or_content(role, columns, expected, caplog):
    caplog.set_level("INFO")
    assert find_column(Table(columns), role, required=False) == expected
    assert expected is None or f'"{expected}"' in caplog.text


@pytest.mark.parametrize("names", [("text", "comment"), ("a", "b"), ("text", "text")])
def test_two_columns_that_could_be_the_text(names):
    table = Table.from_header(names, [TEXTS, TEXTS])
    first, second = table.names
    with pytest.raises(ArabsentError, match=f'"{first}", "{second}".*`text_column`'):
        find_column(table, "text")
    for given in (second, second.upper(), "2"):
        assert find_column(table, "text", Reading(text_column=given)) == second


def test_a_missing_column_is_an_error_that_lists_the_others():
    table = Table({"id": NUMBERS, "when": DATES})
    with pytest.raises(ArabsentError, match='"id", "when" with `text_column`'):
        find_column(table, "text")
    with pytest.raises(ArabsentError, match='no column "body".*"id", "when"'):
        find_column(table, "text", Reading(text_column="body"))


def test_labels_that_differ_in_case_or_spacing_are_one_class():
    labels = ["Positive", "positive ", "POSITIVE", "positive", "\u200fpositive.", "None", " "]
    assert fold_labels(labels) == ["positive"] * 5 + ["None", ""]
    assert fold_labels(["إيجابي", "ايجابي", "إيجابي", "-1", "1"]) == ["إيجابي"] * 3 + ["-1", "1"]
    assert fold_labels(["Pos", "pos"]) == fold_labels(["pos", "Pos"])


def test_rows_without_a_text_or_label_are_left_out_and_counted(caplog):
    caplog.set_level("INFO")
    labelled = read_labelled(Upload("a.csv", b"text,label\ngood,None\n,pos\nbad,\nfine,NA\n"))
    assert (labelled.texts, labelled.labels) == (["good", "fine"], ["None", "NA"])
    assert labelled.table.texts("text") == labelled.texts
    assert "lack of a text or a label: 2" in caplog.text


def test_texts_given_as_labels_are_refused():
    upload = Upload("a.csv", b"text,note\n" + b"".join(b"a b,note %d\n" % n for n in range(300)))
    with pytest.raises(ArabsentError, match="limit is 200 classes.*`label_column`"):
        read_labelled(upload, Reading(label_column="note"))
