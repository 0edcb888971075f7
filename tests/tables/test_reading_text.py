import csv
import gzip
import json

import pytest

from arabsent.errors import ArabsentError, ArabsentWarning
from arabsent.tables import open_table, read_table, sources
from arabsent.tables.readers import json_cursor, text
from tests.tables.text_files import HEADER, ROWS, as_csv, rows_of, upload


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_line_endings(ending, quoting):
    content = as_csv([HEADER, *ROWS], quoting=quoting).replace("\r\n", ending)
    assert rows_of(content) == rows_of(content.rstrip()) == ROWS


def test_options_override_each_guess():
    content = "a;b\nحلو;x\n"
    assert rows_of(content, header_row=0, delimiter=";") == [["a", "b"], ["حلو", "x"]]
    assert rows_of(content, header_row=1, delimiter="") == [["حلو;x"]]
    assert rows_of(content.encode("iso8859-6"), header_row=1, encoding="iso8859-6") == [
        ["حلو", "x"]
    ]
    assert rows_of(content, format="txt") == [["a;b"], ["حلو;x"]]
    for wrong, option in [
        ({"encoding": "nope"}, "`encoding`"),
        ({"delimiter": ";;"}, "`delimiter`"),
    ]:
        with pytest.raises(ArabsentError, match=option):
            rows_of(content, **wrong)
    with pytest.raises(ArabsentError, match="`header_row`"):
        rows_of(content, header_row=9)


def test_an_extra_cell_that_is_empty_is_no_error():
    assert rows_of("id,text\n1,حلو كتير\n2,مش حلو,\n3,عادي,,\n")[1:] == [
        ["2", "مش حلو"],
        ["3", "عادي"],
    ]
    assert rows_of("text,label\nحلو كتير,pos\nمش حلو,neg,\n")[1] == ["مش حلو", "neg"]


def test_a_delimiter_can_be_given_by_its_name():
    content = "text\tlabel\nحلو كتير\tpos\n"
    assert rows_of(content, delimiter="tab") == [["حلو كتير", "pos"]]
    assert rows_of(content, delimiter="none", header_row=1) == [["حلو كتير\tpos"]]


@pytest.mark.parametrize("header", ["text\n", "التعليق\n", ""])
@pytest.mark.parametrize(
    "texts",
    [["حلو, كتير", "مش حلو", "لا, لا, لا"], ["حلو, كتير", "مش, حلو"], ["أ,ب", "ج; د", "ه,و,ز"]],
)
def test_one_column_whose_texts_hold_commas(header, texts):
    assert rows_of(header + "\n".join(texts)) == [[text] for text in texts]
    assert rows_of(header + as_csv([text] for text in texts)) == [[text] for text in texts]


@pytest.mark.parametrize("bad", ["9,حلو, كتير,pos", "9,حلو, كتير,"])
@pytest.mark.parametrize("before", [1, 20_000])
def test_a_row_with_more_cells_than_the_header(bad, before):
    content = "id,text,label\n" + '1,"سطر\nوسطر",pos\n' * before + bad + "\n2,تمام,neg\n"
    with pytest.raises(ArabsentError, match=f"a.csv: line {2 * before + 2:,} has 4 cells"):
        rows_of(content)


def test_short_rows_are_filled_with_a_warning_unless_they_are_one_row_cut_in_two():
    start = "id,text,label\n1,حلو كتير,pos\n"
    with pytest.warns(ArabsentWarning, match="line 3 has fewer cells"):
        assert rows_of(start + "2,بلا تصنيف\n3,وهذا كمان\n")[1] == ["2", "بلا تصنيف", ""]
    with pytest.raises(ArabsentError, match="lines 3 and 4 look like one row"):
        rows_of(start + "2,سطر أول\nوسطر ثان,neg\n")


def test_padding_that_spreadsheets_and_people_add():
    clean = [["1", "حلو, كتير", "pos"], ["2", "مش حلو", "neg"]]
    assert rows_of(as_csv([HEADER, *clean]) + ",,\n,,\n\n \n") == clean
    assert rows_of('id, text, label\n1, "حلو, كتير", pos\n2, مش حلو, neg\n') == clean
    padded = [[*row, ""] for row in clean]
    assert rows_of(as_csv([HEADER, *padded])) == padded


@pytest.mark.parametrize(("name", "header"), [("a.csv", "text\n"), ("a.txt", "")])
def test_a_blank_line_keeps_its_place(name, header):
    texts = [f"نص {n}" if n != 99 else "" for n in range(6000)]
    assert rows_of(header + "\n".join(texts), name) == [[text] for text in texts]


def test_a_txt_is_a_table_only_if_its_tabs_are_consistent():
    assert rows_of(as_csv([HEADER, *ROWS], delimiter="\t").encode("utf-16"), "a.txt") == ROWS
    lines = ["حلو,1", '"مش\tحلو,2', "سطر\u2028واحد\x0c\x85,3"]
    assert rows_of("\r\n".join(lines), "a.TXT") == [[line] for line in lines]
    assert rows_of("حلو كتير;1\nمش حلو;-1\n", "a.txt", delimiter=";")[1] == ["مش حلو", "-1"]


@pytest.mark.parametrize("name", ["تعليقات.CSV", "a.csv.gz", "a.CSV.GZ", "export", "a.tsv"])
def test_file_names(tmp_path, name):
    content = as_csv([HEADER, *ROWS]).encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if "gz" in name.lower() else content)
    assert read_table(tmp_path / name).texts("text") == [row[1] for row in ROWS]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.csv", "is empty"),
        (b"\n\n", "a.csv", "is empty"),
        (b"\xef\xbb\xbf", "a.txt", "is empty"),
        (b"%PDF-1.7", "a.csv", "not a table"),
        (gzip.compress(b"text\nhello\n" * 50)[:-12], "a.csv.gz", "gzip"),
        ("text\nالخدمة حلوة\nالأكل".encode() + b"\xd8", "a.csv", "line 3 is not valid utf-8"),
        (b"text\n" + b"hello\n" * 40_000 + "حلو".encode("cp1256"), "a.csv", "`encoding`"),
        (b"text,label\n", "a.xlsx", "`format='csv'`"),
        (b"PAR1\x15 cut short", "a.parquet", "damaged"),
        (b'{"text": "a"}\n{"text": \n{"text": "b"}\n', "a.jsonl", "not valid JSON"),
        (b'{"text": "a"}\n{"text": "b', "a.jsonl", "line 2 is not valid JSON"),
        (b'[{"text": "a"},', "a.json", "cut short"),
        (b'["a", 1]\n["b", 2]\n', "a.jsonl", "line 2"),
        (b"[]", "a.json", "no records"),
        (b'{"a":' * 100_000, "a.json", "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, name, cause):
    with pytest.raises(ArabsentError, match=f"^{name}: .*{cause}"):
        rows_of(content, name)


def test_an_endless_line_or_value_is_refused(monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE_BYTES", 1000)
    monkeypatch.setattr(json_cursor, "MAX_JSON_VALUE_CHARACTERS", 1000)
    with pytest.raises(ArabsentError, match="line 2 is longer than the limit"):
        rows_of("text\n" + "x" * 2000)
    with pytest.raises(ArabsentError, match="longer than the limit"):
        rows_of('{"text": "' + "x" * 2000, "a.json")


@pytest.mark.parametrize("size", [1, 2, 7, 61])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_where_chunks_end_does_not_matter(monkeypatch, size, encoding):
    whole = sources.Bytes.chunks

    def small_chunks(self):
        content = b"".join(whole(self))
        return (content[start : start + size] for start in range(0, len(content), size))

    monkeypatch.setattr(sources.Bytes, "chunks", small_chunks)
    rows = [*ROWS, ["", "", ""], ["6", 'شاشة 5" كبيرة', "x"], *ROWS]
    content = "عنوان\n\n" + as_csv([HEADER, *rows]).replace('"شاشة 5"" كبيرة"', 'شاشة 5" كبيرة')
    assert rows_of(content.encode(encoding)) == rows
    records = [dict(zip(HEADER, row, strict=True)) for row in rows]
    assert rows_of(json.dumps(records, indent=1).encode(encoding), "a.json") == rows
    assert rows_of(b"[12.5, 345]", "a.json") == [["12.5"], ["345"]]


POSTS = [
    {"id": 1234567890123456789, "text": "حلو\u2028كتير", "created_at": "2024-01-31T10:00:00.000Z"},
    {"id": 2, "text": "مش حلو", "created_at": "2024-02-01T10:00:00.000Z", "geo": {"id": "x"}},
]


@pytest.mark.parametrize(
    "content",
    [
        "\r\n\r\n".join(json.dumps(post, ensure_ascii=False) for post in POSTS),
        json.dumps(POSTS),
        json.dumps(POSTS, indent=2),
        json.dumps({"data": POSTS, "meta": {"result_count": 2}}),
        json.dumps([{"tweet": post} for post in POSTS]),
    ],
)
@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a"])
def test_json_as_apis_give_it(content, name):
    table = read_table(upload(content, name))
    assert table.names[:4] == ["id", "text", "created_at", "geo.id"]
    assert table.values("id") == [1234567890123456789, 2]
    assert table.texts("text") == ["حلو\u2028كتير", "مش حلو"]


def test_the_first_batch_has_a_key_that_appears_late(monkeypatch):
    monkeypatch.setattr(sources, "CHUNK_BYTES", 100)
    with open_table(
        upload('{"text": "a"}\n' * 50 + '{"text": "b", "late": 1}', "a.jsonl")
    ) as source:
        assert len(source.first) < 50
        assert source.first.names == ["text", "late"]
