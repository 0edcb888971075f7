"""Our output reads back as itself, and no output costs the user anything."""

import datetime
import io
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent.cli import main
from arabsent.errors import ArabsentError
from arabsent.jobs.cleaning import clean_file
from arabsent.jobs.scoring import Labeller, load_models
from arabsent.tables import Table, Upload, add_columns, read_labelled, read_table, write_table

WORDS = ["حلو", "زفت", "ktir", "@shop", "+1", "-1", "=", "'", '"', "\\", ",", ";", "\t", "\n", " "]
CELLS = st.lists(st.sampled_from([*WORDS, "😍", "\r\n", "007"]), max_size=6).map("".join)


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def through(table, format):
    write_table(table, file := io.BytesIO(), format)
    return read_table(Upload(f"a.{format}", file.getvalue()))


@pytest.fixture(scope="module")
def predict():
    labeller = Labeller(load_models("sentiment"))
    return lambda table: repr([list(cells) for cells in labeller(table.texts("text")).values()])


@pytest.mark.filterwarnings("ignore:.*in quotes over several lines")
@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "jsonl", "json", "parquet"])
@settings(max_examples=60)
@given(st.lists(st.tuples(CELLS, CELLS), max_size=6), st.sampled_from([1, 2, 3]))
def test_any_table_survives_with_the_same_predictions(predict, format, rows, width):
    texts, labels = zip(*rows, ("@shop الخدمة حلوة", "+1"), strict=True)
    columns = {"text": texts, "label": labels, "=id": list(map(str, range(len(texts))))}
    table = Table(dict(list(columns.items())[:width]))
    back = through(table, format)
    assert {name: back.texts(name) for name in back.names} == table.to_dict()
    assert predict(back) == predict(table)


def test_signed_labels_pass_through_clean(tmp_path):
    (tmp_path / "a.csv").write_text(
        "text,label\n@shop الطلب وصل بدري,+1\nالطلب وصل بارد,-1\n", "utf-8"
    )
    clean_file(tmp_path / "a.csv", tmp_path / "b.csv")
    assert "'+1" in (tmp_path / "b.csv").read_text("utf-8")
    assert read_labelled(tmp_path / "b.csv")[:2] == read_labelled(tmp_path / "a.csv")[:2]
    assert run("clean", tmp_path / "b.csv", "-o", tmp_path / "c.csv", "--no-guard").exit_code == 0
    assert (tmp_path / "c.csv").read_text("utf-8") == (tmp_path / "a.csv").read_text("utf-8")


@pytest.mark.parametrize("command", ["benchmark", "train"])
def test_no_command_writes_over_the_vectors_that_it_reads(command, tmp_path):
    (vectors := tmp_path / "vec.txt").write_text("1 2\nحلو 0.5 1\n", "utf-8")
    result = run(
        command, "examples/labelled.csv", "-c", "lr", "-f", f"vectors:{vectors}", "-o", vectors
    )
    assert "a file that the work reads" in result.stderr
    assert vectors.read_text("utf-8") == "1 2\nحلو 0.5 1\n"


@pytest.fixture
def open_in_excel(monkeypatch):
    """The files that Windows would let nobody else write or replace."""
    held, open_file, replace = set(), Path.open, Path.replace

    def refuse(path):
        if Path(path) in held:
            raise PermissionError(13, "The file is being used by another process", str(path))

    def opened(path, mode="r", *args, **more):
        if set(mode) & set("wa+"):
            refuse(path)
        return open_file(path, mode, *args, **more)

    monkeypatch.setattr(Path, "open", opened)
    monkeypatch.setattr(Path, "replace", lambda draft, to: refuse(to) or replace(draft, to))
    return held


def test_an_output_that_is_open_in_excel_is_found_out_first(open_in_excel, tmp_path):
    (output := tmp_path / "out.csv").write_text("earlier")
    open_in_excel.add(output)
    with pytest.raises(ArabsentError, match="out.csv: another program"):
        add_columns(Table({"text": ["حلو"]}), output, lambda *_: pytest.fail("Work began."))
    assert list(tmp_path.iterdir()) == [output]


def test_finished_work_is_kept_if_the_output_is_opened_meanwhile(open_in_excel, tmp_path):
    (output := tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(ArabsentError, match=r"work is in .*out \(2\)\.csv") as caught:
        add_columns(
            Table({"text": ["حلو"]}), output, lambda *_: open_in_excel.add(output) or {"n": [1]}
        )
    assert read_table(caught.value.facts["kept"]).texts("n") == ["1"]
    assert output.read_text() == "earlier"


def sheet(cells, number_format):
    workbook = openpyxl.Workbook()
    workbook.active.append(["text", "when"])
    for row, cell in enumerate(cells, 2):
        workbook.active.append(["الخدمة حلوة", cell])
        workbook.active.cell(row, 2).number_format = number_format
    workbook.save(file := io.BytesIO())
    return Upload("a.xlsx", file.getvalue())


def test_midnight_is_a_time_like_any_other():
    times = [datetime.datetime(2024, 5, 1, hour) for hour in (9, 0)]
    assert through(read_table(sheet(times, "yyyy-mm-dd hh:mm")), "parquet").values("when") == times


@pytest.mark.parametrize("number_format", ["yyyy-mm-dd", "mm-dd-yy", "h:mm", '0.0 "days"'])
def test_a_negative_number_in_a_dates_format_is_kept(number_format):
    assert read_table(sheet([-5, -0.5], number_format)).values("when") == [-5, -0.5]


@pytest.mark.parametrize("hours", [2e9, -1e15, 1e300])
def test_a_huge_duration_is_refused_with_its_cell(hours):
    with pytest.raises(ArabsentError, match="cell B2 is formatted as hours"):
        read_table(sheet([hours], "[h]:mm"))


def test_long_whole_floats_keep_their_digits():
    table = Table({"text": ["a b", "c d"], "phone": pa.array([9.6e12, 0.5])})
    assert through(table, "csv").texts("phone") == ["9600000000000", "0.5"]


@pytest.mark.parametrize("format", ["csv", "jsonl", "xlsx", "parquet"])
@pytest.mark.parametrize(
    "cells",
    [
        pa.array(["a", "b"], pa.string_view()),
        pa.array([["a"], []], pa.list_(pa.string_view())),
        pa.array([1, 10**9], pa.duration("ns")),
        pa.array([1, 10**9], pa.time64("ns")),
        pa.array([1, 10**17], pa.duration("s")),
        pa.array([3_000_000, -800_000], pa.date32()),
        pa.array([0, 10**15], pa.timestamp("ms", "Asia/Amman")),
        pa.array([[{"t": 10**15}], []], pa.list_(pa.struct({"t": pa.timestamp("ms")}))),
    ],
    ids=lambda cells: str(cells.type),
)
def test_unusual_parquet_columns_pass_through(cells, format, tmp_path):
    texts = pa.array(["الخدمة حلوة كتير", "الطلب وصل بارد"], pa.string_view())
    pq.write_table(pa.table({"text": texts, "x": cells}), tmp_path / "a.parquet")
    clean_file(tmp_path / "a.parquet", tmp_path / f"b.{format}")
    back = read_table(tmp_path / f"b.{format}")
    assert back.texts("text") == texts.to_pylist()
    assert len(set(back.texts("x"))) == 2
