import codecs
import csv
import datetime
import decimal
import errno
import io
import json
import os
import threading

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent.errors import ArabsentError
from arabsent.tables import (
    Reading,
    Table,
    Upload,
    add_columns,
    read_table,
    sources,
    table_writer,
    write_table,
)
from arabsent.tables.writers import workbook

FORMATS = ["csv", "tsv", "xlsx", "jsonl", "json", "parquet"]
FORMULAS = ["=1+1", "+961 حلو", "-حلو", "@shop شكرا", "\t=cmd", "-1+1", "{=1}"]


def lengths(texts, batch):
    return {"length": np.array([len(text) for text in texts])}


def written(table, format):
    write_table(table, file := io.BytesIO(), format)
    return file.getvalue()


@pytest.mark.parametrize(("format", "delimiter"), [("csv", ","), ("tsv", "\t"), ("txt", "\t")])
def test_no_cell_of_a_csv_becomes_a_formula(format, delimiter, caplog):
    caplog.set_level("INFO")
    numbers = ["-1", "-2.5", "-1e-05", "-3,5", "-٤", "007", "a=b"]
    content = written(Table({"=text": FORMULAS, "n": numbers}), format)
    assert content.startswith(codecs.BOM_UTF8)  # Or Excel shows Arabic as mojibake.
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter))
    assert [row[0] for row in rows] == ["'=text", *(f"'{t}" for t in FORMULAS[:-1]), "{=1}"]
    assert [row[1] for row in rows[1:]] == numbers
    assert "apostrophe" in caplog.text and ": 7." in caplog.text


def test_a_workbook_holds_texts_as_texts_and_ids_digit_for_digit():
    texts = [*FORMULAS, "007", "https://example.com", "<r>a</r>", "#N/A", " a\r\n&b_c "]
    table = Table({"text": texts, "id": [1234567890123456789, *range(len(texts) - 1)]})
    sheet = openpyxl.load_workbook(io.BytesIO(written(table, "xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(t, "s") for t in texts]
    assert [cell.value for cell in sheet["B"][1:3]] == ["1234567890123456789", 0]


CELLS = st.text(
    st.sampled_from("حلو a1,;|\t\"'\n\r\\\u2028\x00\x1f\ufeff😍=_<&")
    | st.characters(codec="utf-8"),
    max_size=8,
)


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.integers(1, 3).flatmap(lambda n: st.lists(st.tuples(*[CELLS] * n), max_size=6)))
def test_tables_round_trip(format, rows):
    rows = [*rows, ("last",) * (len(rows[0]) if rows else 1)]
    columns = dict(zip(["text", "id", "label"], map(list, zip(*rows, strict=True)), strict=False))
    content = written(Table(columns), format)
    table = read_table(Upload(f"a.{format}", content), Reading(quotes="csv"))
    if format in ("csv", "tsv"):
        unguarded = lambda cells: [cell.lstrip("'") for cell in cells]  # noqa: E731
        assert [unguarded(table.texts(name)) for name in table.names] == [
            unguarded(cells) for cells in columns.values()
        ]
    else:
        assert {name: table.texts(name) for name in table.names} == columns


@pytest.mark.parametrize("source", FORMATS)
@pytest.mark.parametrize("target", [*FORMATS, "csv.gz"])
def test_every_format_to_every_other(tmp_path, source, target):
    columns = {"id": ["007", "", "1234567890123456789"], "text": ["حلو\nكتير", "", "مش, حلو"]}
    upload = Upload(f"a.{source}", written(Table(columns), source))
    assert add_columns(upload, tmp_path / f"b.{target}", lengths) == 3
    table = read_table(tmp_path / f"b.{target}")
    assert {name: table.texts(name) for name in table.names} == columns | {"length": list("807")}


def test_json_records_come_back_as_they_went_in(tmp_path):
    records = [
        {"id": 2**70, "text": "نص \ud83d", "user": {"tags": [1, None]}, "x": None},
        {"id": "2", "text": 100, "y": 1.0},
    ]
    upload = Upload("a.jsonl", "\n".join(map(json.dumps, records)).encode())
    add_columns(upload, tmp_path / "b.jsonl", lengths)
    lines = (tmp_path / "b.jsonl").read_text("utf-8").splitlines()
    assert list(map(json.loads, lines)) == [records[0] | {"length": 4}, records[1] | {"length": 3}]
    for format in ("csv", "xlsx", "parquet"):
        add_columns(upload, tmp_path / f"b.{format}", lengths)
        table = read_table(tmp_path / f"b.{format}")
        assert table.texts("id") == [str(2**70), "2"]
        assert table.texts("text") == ["نص \ufffd", "100"]


def test_parquet_columns_keep_their_types(tmp_path):
    original = pa.table(
        {
            "text": pa.array(["حلو", None]).dictionary_encode(),
            "at": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "UTC")),
            "price": [decimal.Decimal("1.10"), None],
            "tags": [["a"], []],
            "score": pa.array([0.1, None], pa.float32()),
        }
    )
    pq.write_table(original, tmp_path / "a.parquet")
    for format in FORMATS:
        add_columns(tmp_path / "a.parquet", tmp_path / f"b.{format}", lengths)
        assert read_table(tmp_path / f"b.{format}").texts("price") == ["1.10", ""]
    copy = pq.read_table(tmp_path / "b.parquet").drop_columns("length")
    assert copy.equals(original)


def test_a_parquet_column_whose_type_changes_late(tmp_path):
    with table_writer(tmp_path / "a.parquet") as write:
        write(Table({"a": [None], "b": [1], "c": [1], "d": [2**60 + 1]}))
        write(Table({"a": [2], "b": [2.5], "c": ["x"], "d": [0.5]}))
    assert read_table(tmp_path / "a.parquet").to_dict() == {
        "a": [None, 2], "b": [1, 2.5], "c": ["1", "x"], "d": [str(2**60 + 1), "0.5"],
    }  # fmt: skip


def test_workbook_cells_come_back_with_their_types():
    cells = [datetime.datetime(2024, 1, 31, 9, 30, 7), datetime.time(23, 5), 7, -1.5e-9, False]
    cells += [datetime.timedelta(hours=30), datetime.date(2024, 2, 1), "_x0041_ _x0041\x01"]
    content = written(Table({"id": cells}), "xlsx")
    assert read_table(Upload("a.xlsx", content)).values("id") == cells
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert [cell.value for cell in sheet["A"][1:7]] == cells[:6]


def test_a_wide_sheet():
    columns = {f"c{n}": [n] for n in range(800)}
    sheet = openpyxl.load_workbook(io.BytesIO(written(Table(columns), "xlsx"))).active
    assert list(sheet.values) == [tuple(columns), tuple(range(800))]


def test_no_existing_column_is_overwritten_and_odd_headings_come_back(tmp_path):
    add_columns(Upload("a.csv", b",text,length,x,x\n0,ab,old,1,2\n"), tmp_path / "b.csv", lengths)
    assert (tmp_path / "b.csv").read_text("utf-8-sig").splitlines() == [
        ",text,length,x,x,length_2",
        "0,ab,old,1,2,2",
    ]


def test_the_input_is_never_overwritten(tmp_path):
    (tmp_path / "a.csv").write_text("text\nhello\n")
    os.link(tmp_path / "a.csv", tmp_path / "same.csv")
    for name in ("a.csv", "same.csv", f"../{tmp_path.name}/a.csv"):
        with pytest.raises(ArabsentError, match="it is the input"):
            add_columns(tmp_path / "a.csv", tmp_path / name, lengths)
    assert (tmp_path / "a.csv").read_text() == "text\nhello\n"


@pytest.mark.parametrize(
    ("name", "cause"), [("b.docx", "extension"), ("b.xls", "extension"), ("no/b.csv", "folder")]
)
def test_a_bad_output_is_refused_before_any_work(tmp_path, name, cause):
    with pytest.raises(ArabsentError, match=cause):
        add_columns(tmp_path / "not even there.csv", tmp_path / name, lengths)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("fault", ["bad row", "Ctrl-C", "full disk"])
def test_an_earlier_output_survives_a_late_fault(tmp_path, monkeypatch, format, fault):
    monkeypatch.setattr(sources, "CHUNK_BYTES", 200)
    content = b"id,text\n" + b"1,good food\n" * 100 + b"2,bad,row\n" * (fault == "bad row")
    output = tmp_path / f"b.{format}"
    output.write_bytes(b"earlier")
    calls = []

    def compute(texts, batch):
        calls.append(len(texts))
        if fault == "Ctrl-C" and len(calls) == 3:
            raise KeyboardInterrupt
        return lengths(texts, batch)

    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)
    expected = {"bad row": ArabsentError, "Ctrl-C": KeyboardInterrupt, "full disk": OSError}[fault]
    with pytest.raises(expected):
        add_columns(Upload("a.csv", content), output, compute)
    assert len(calls) >= 3
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_bytes() == b"earlier"


def test_what_a_sheet_cannot_hold_is_an_error_rather_than_a_cut(monkeypatch):
    assert written(Table({"text": ["ح" * 32_767]}), "xlsx")
    for text in ("ح" * 32_768, "😍" * 16_384):
        with pytest.raises(ArabsentError, match="A2 .* 32,767 characters"):
            written(Table({"text": [text]}), "xlsx")
    monkeypatch.setattr(workbook, "SHEET_ROWS", 4)
    assert written(Table({"text": ["a"] * 3}), "xlsx")
    with pytest.raises(ArabsentError, match="A sheet holds 3 rows"):
        written(Table({"text": ["a"] * 4}), "xlsx")


@pytest.mark.parametrize("quick", [False, True])
def test_a_text_past_the_limit_is_refused_with_its_row(quick):
    content = f"a\n{'ح' * 2_000_000}\n{'b' * 2_000_001}".encode()
    with pytest.raises(ArabsentError, match="row 3 has 2,000,001 characters"):
        add_columns(Upload("a.txt", content), io.BytesIO(), copied, quick=quick)


def copied(texts, _):
    return {"copy": texts}


def test_rows_keep_their_order_when_a_later_batch_is_done_first(monkeypatch):
    monkeypatch.setattr(sources, "CHUNK_BYTES", 100)
    rows, second_is_done = [f"text {number}" for number in range(200)], threading.Event()

    def compute(texts, batch):
        if texts[0].as_py() == rows[0]:
            assert second_is_done.wait(60)
        second_is_done.set()
        return copied(texts, batch)

    output = io.BytesIO()
    assert (
        add_columns(Upload("a.txt", "\n".join(rows).encode()), output, compute, quick=True) == 200
    )
    assert output.getvalue().decode("utf-8-sig").splitlines() == [f"{row}\t{row}" for row in rows]
