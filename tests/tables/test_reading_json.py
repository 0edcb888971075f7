import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arabsent.errors import ArabsentError
from arabsent.tables import (
    Reading,
    Upload,
    find_column,
    open_table,
    read_labelled,
    read_table,
    sources,
    write_table,
)
from arabsent.tables.readers import json_cursor, json_records

A, B, C = TEXTS = ["الشاورما طيبة والسعر معقول", "انتظرنا ساعة على الفاضي", "وين أقرب فرع لكم"]


@pytest.fixture(params=["at once", "streamed"], autouse=True)
def piece_by_piece(request, monkeypatch):
    if request.param == "streamed":
        whole = sources.Bytes.chunks

        def chunks(self):
            content = b"".join(whole(self))
            return (content[start : start + 90] for start in range(0, len(content), 90))

        monkeypatch.setattr(sources.Bytes, "chunks", chunks)
        monkeypatch.setattr(json_cursor, "LONG_CHARACTERS", 120)


def document(value, **style):
    return Upload("a.json", json.dumps(value, **style).encode())


def lines(*values):
    return Upload("a.jsonl", "".join(json.dumps(value) + "\n" for value in values).encode())


def texts_of(upload, **options):
    table = read_table(upload, Reading(**options))
    return table.texts(find_column(table, "text", Reading(**options)))


def written(upload):
    write_table(read_table(upload), output := io.BytesIO(), "jsonl")
    return list(map(json.loads, output.getvalue().splitlines()))


def records(key="text"):
    return [{"id": number, key: text} for number, text in enumerate(TEXTS)]


@pytest.mark.parametrize(
    "value",
    [
        {"anything": records()},
        {"a": {"b": {"c": records()}}, "tags": ["x", "y"], "people": [{"name": "Guest One"}] * 9},
        {"message": "success", "data": records("body")},
        {"about": "A sentence about this export.", "list": records("q7")},
        {"data": records(), "includes": {"tweets": records()}, "errors": [{"message": "No such"}]},
        {"items": [{"snippet": {"textDisplay": "<b>", "textOriginal": text}} for text in TEXTS]},
        {"edges": [{"node": record} for record in records()]},
        {"comments": {f"-k{n}": record for n, record in enumerate(records())}},
        {"texts": TEXTS, "language": "ar"},
        {"id": [1, 2, 3], "text": TEXTS},
        {"result": {"id": [1, 2, 3], "q7": TEXTS}},
        [{"page": 1, "results": records()[:1]}, {"page": 2, "results": records()[1:]}],
        [records()[:1], records()[1:]],
        {"range": "A1:B4", "values": [["id", "text"], *enumerate(TEXTS)]},
        dict(enumerate(TEXTS)),
        [{"string_map_data": {"Comment": {"value": text}}} for text in TEXTS],
    ],
)
def test_the_records_are_found_wherever_they_lie(value):
    assert texts_of(document(value)) == texts_of(document(value, indent=1)) == TEXTS


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records", "values"])
@pytest.mark.parametrize("index", [[0, 1, 2], ["x", "y", "z"]])
def test_pandas_layouts(orient, index):
    frame = pd.DataFrame(records(), index=index)
    assert texts_of(Upload("a.json", frame.to_json(orient=orient).encode())) == TEXTS
    assert texts_of(Upload("a.json", frame[["text"]].to_json(orient=orient).encode())) == TEXTS


def test_nested_fields_have_dotted_names_and_are_written_back_as_they_came():
    posts = [
        {"review": {"text": A, "meta": {"stars": 5}}, "shop": "مخبز الحي", "geo": None},
        {"review": {"text": B}, "shop": "بقالة الركن", "geo": {"id": "x"}, "more": {}},
    ]
    assert read_table(lines(*posts)).names[:2] == ["review.text", "review.meta.stars"]
    for name in (None, "review.text", "text"):
        assert texts_of(lines(*posts), text_column=name) == [A, B]
    assert written(lines(*posts)) == posts


@pytest.mark.parametrize("key", ["text", "caption", "opinion_ar"])
def test_a_record_never_turns_into_its_children(key):
    posts = [{key: A, "comments": records()}, {key: None, "comments": records()}, {key: C}]
    assert texts_of(lines(*posts)) == [A, "", C]
    assert texts_of(lines(posts[0]), text_column=key) == [A]
    assert written(lines(*posts)) == posts
    for options in ({"records": "comments"}, {"text_column": "comments.text"}):
        assert texts_of(lines(*posts), **options) == [*TEXTS, *TEXTS, ""]


def test_the_fields_of_the_parents_come_along():
    chats = [{"id": 7, "messages": records(), "name": "A"}, {"id": 8, "name": "B", "messages": []}]
    table = read_table(document({"chats": {"list": chats}, "owner": {"city": "Irbid"}}))
    assert table.values("name") == ["A", "A", "A", "B"]
    assert table.values("parent.id") == [7, 7, 7, 8]
    assert table.values("id") == [0, 1, 2, None]
    assert table.values("owner.city") == ["Irbid"] * 4


@pytest.mark.parametrize(
    ("value", "choices"),
    [
        ({"posts": records(), "comments": records()}, ("posts", "comments")),
        ({"posts": records(), "more": {"comments": records()}}, ("posts", "more.comments")),
        ([{"q7": text, "replies": records()} for text in TEXTS], ("replies", ".")),
        ({"text": A, "replies": records()}, (".", "replies")),
    ],
)
def test_where_two_lists_could_be_the_records_both_are_named(value, choices):
    with pytest.raises(ArabsentError) as caught:
        read_table(document(value))
    assert (caught.value.setting, caught.value.choices) == ("records", choices)
    for choice in choices:
        assert A in texts_of(document(value), records=choice)


def test_telegram():
    pieces = ["الشاورما ", {"type": "bold", "text": "طيبة"}, " والسعر معقول"]
    messages = [
        {"date": "2024-05-01T09:00:00", "text": text, "text_entities": [{"text": "x y"}]}
        for text in (pieces, B, "")
    ]
    assert texts_of(document({"name": "مجموعة", "messages": messages})) == [A, B, ""]


def test_x():
    long = {"id": 1, "text": A[:9] + "…", "truncated": True, "extended_tweet": {"full_text": A}}
    posts = [
        long,
        {"id": 2, "text": B, "quoted_status": long},
        {"id": 3, "text": "RT @a: الش…", "retweeted_status": long},
        {"id": 4, "text": C[:5], "note_tweet": {"text": C}},
    ]
    assert texts_of(lines(*posts)) == [A, B, f"RT @a: {A}", C]
    archive = "window.YTD.tweets.part0 = " + json.dumps(
        [{"tweet": r} for r in records("full_text")]
    )
    for name in ("tweets.js", "tweets"):
        assert texts_of(Upload(name, archive.encode())) == TEXTS


def test_facebook_and_instagram():
    stored = [text.encode().decode("latin-1") for text in (A, "😍")] + ["café"]
    messages = [{"sender_name": "A", "timestamp_ms": 1714554000000, "content": t} for t in stored]
    chat = document({"participants": [{"name": "A"}], "messages": messages, "title": stored[0]})
    assert texts_of(chat) == [A, "😍", "café"]
    assert read_table(chat).texts("title")[0] == A
    assert find_column(read_table(chat), "date") == "timestamp_ms"
    posts = [{"timestamp": 1, "data": [{"post": t}, {"update_timestamp": 2}]} for t in stored]
    assert texts_of(document(posts)) == [A, "😍", "café"]


def test_label_studio():
    def annotation(choice, **more):
        result = {"from_name": "tone", "type": "choices", "value": {"choices": [choice]}}
        return {"result": [result], **more}

    given = [[annotation("pos")], [annotation("pos", was_cancelled=True), annotation("neg")], []]
    tasks = [{"annotations": a, "data": {"text": t}} for a, t in zip(given, TEXTS, strict=True)]
    assert read_labelled(document(tasks))[:2] == ([A, B], ["pos", "neg"])
    for task, back in zip(tasks, written(document(tasks)), strict=True):
        assert task.items() <= back.items()


def test_doccano():
    given = zip([*TEXTS, A], [["pos"], ["neg"], [], ["pos", "neg"]], strict=True)
    rows = [{"text": text, "label": label, "Comments": []} for text, label in given]
    assert read_labelled(lines(*rows[:3]))[:2] == ([A, B], ["pos", "neg"])
    assert read_labelled(lines(*rows)).labels == ["pos", "neg", "none", "neg,pos"]
    assert written(lines(*rows)) == rows
    for format in ("csv", "parquet"):
        write_table(read_table(lines(*rows[:3])), output := io.BytesIO(), format)
        assert read_labelled(Upload(f"a.{format}", output.getvalue())).labels == ["pos", "neg"]


def test_a_parents_long_field_makes_no_huge_batch(monkeypatch):
    monkeypatch.setattr(json_records, "_REPEATED_CHARACTERS", 1000)
    with open_table(document({"about": "x" * 400, "posts": records() * 3})) as source:
        sizes = list(map(len, source))
    assert (sum(sizes), max(sizes) <= 2) == (9, True)


def test_a_map_from_ids_stays_one_cell():
    posts = [{"text": A, "votes": {f"u{n}": 1}} for n in range(200)]
    assert read_table(lines(*posts)).names == ["text", "votes"]


def test_a_nested_nan_is_written_as_null():
    assert written(lines({"text": A, "scores": [float("nan")]})) == [{"text": A, "scores": [None]}]


def test_no_error_about_json_advises_a_delimiter():
    with pytest.raises(ArabsentError) as caught:
        read_labelled(lines({"text": "حلو, كتير"}, {"text": "لا, أبدا"}))
    assert caught.value.setting == "label_column"


KEYS = st.sampled_from(["a", "b.c", "b", "c", "text", "data", "0", "1", "columns"])
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "x", A]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=10,
)


@given(st.lists(st.dictionaries(st.sampled_from("abc"), VALUES), min_size=2, max_size=4))
def test_records_with_a_text_come_back_whatever_else_they_hold(others):
    posts = [other | {"text": A} for other in others]
    assert written(lines(*posts)) == written(document(posts)) == posts


@given(VALUES)
def test_any_json_is_read_or_refused(value):
    try:
        table = read_table(document(value))
    except ArabsentError as error:
        assert error.cause in ("empty_file", "records_in_doubt")
    else:
        assert len(table)
