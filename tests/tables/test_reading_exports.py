import io
import os
import zipfile

import pytest
from click.testing import CliRunner

from arabsent.cli import main
from arabsent.errors import ArabsentError, ArabsentWarning
from arabsent.tables import Reading, Upload, find_column, read_labelled, read_table, sources
from arabsent.tables.dates import parse_dates

A, B, C = TEXTS = ["الشاورما طيبة والسعر معقول", "انتظرنا ساعة: على الفاضي", "وين أقرب فرع لكم"]
LRM, RLM = "\u200e", "\u200f"


def upload(lines, name="a.txt", end="\n", encoding="utf-8"):
    return Upload(name, end.join([*lines, ""]).encode(encoding))


@pytest.mark.parametrize(
    "stamp",
    [
        "5/23/24, 9:10 PM - ",
        "5/23/24, 9:10\u202fPM - ",
        "23/05/2024, 21:10 - ",
        "23/05/2024 à 21:10 - ",
        "23.05.24, 21:10 - ",
        "23.05.24,\xa021:10\xa0-\xa0",
        "2024-05-23, 9:10 p.m. - ",
        f"٢٣{RLM}/٥{RLM}/٢٠٢٤، ٩:١٠ م - ",
        f"{RLM}23{RLM}/5{RLM}/2024 9:10 مساءً - ",
        "[23/05/2024, 21:10:05] ",
        "[5/23/24, 9:10:05\u202fPM] ",
        f"{RLM}[{RLM}٢٣{RLM}/٥{RLM}/٢٠٢٤، ٩:١٠:٠٥\xa0م] ",
        "[9:10 PM, 5/23/2024] ",
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_whatsapp_in_each_way_that_phones_write_dates(stamp, end, monkeypatch):
    monkeypatch.setattr(sources, "CHUNK_BYTES", 150)
    lines = [f"{stamp}Rana: {A}", f"{stamp}\u202a+962 7 0000 0000\u202c: {B}", "", C]
    table = read_table(upload([*lines, f"{stamp}رنا: {C}"], end=end))
    assert table.texts(find_column(table, "text")) == [A, f"{B}\n\n{C}", C]
    assert table.texts("sender") == ["Rana", "+962 7 0000 0000", "رنا"]
    dates = parse_dates(table.texts(find_column(table, "date")))
    assert set(map(str, dates)) == {"2024-05-23T21:10"}


ANDROID, IPHONE = "23/05/2024, 21:10 - ", "[23/05/2024, 21:10:05] "


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (ANDROID + "Messages and calls are end-to-end encrypted.", ""),
        (ANDROID + 'Rana changed the subject from "a" to "b: c"', ""),
        (ANDROID + "Rana: <Media omitted>", ""),
        (ANDROID + "Rana: <تم استبعاد الوسائط>", ""),
        (ANDROID + f"Rana: {LRM}IMG-20240523-WA0001.jpg (file attached)\n{A}", A),
        (ANDROID + "Rana: This message was deleted", ""),
        (ANDROID + "Rana: تم حذف هذه الرسالة", ""),
        (ANDROID + f"Rana: {A} <This message was edited>", A),
        (ANDROID + f'Rana "Um Ali": {A}', A),
        (ANDROID + "Rana: <3", "<3"),
        (ANDROID + f"Rana: {A}\n{IPHONE}Ali: {C}", f"{A}\n{IPHONE}Ali: {C}"),
        (IPHONE + f"Family: {LRM}Rana added you", ""),
        (IPHONE + f"العائلة: {RLM}الرسائل والمكالمات مشفرة تمامًا.", ""),
        (LRM + IPHONE + f"Rana: {LRM}image omitted", ""),
        (RLM + IPHONE + f"Rana: {RLM}لم يتم إدراج الصورة", ""),
        (LRM + IPHONE + f"Rana: {A} {LRM}<attached: 0001-PHOTO.jpg>", A),
        (LRM + IPHONE + f"Rana: menu.pdf • {LRM}2 pages {LRM}document omitted", ""),
        (IPHONE + f"Rana: {RLM}{A}", RLM + A),
        (IPHONE + "Rana: لم يتم إدراج اسمي في القائمة", "لم يتم إدراج اسمي في القائمة"),
    ],
)
def test_what_whatsapp_wrote_itself_is_not_a_message(entry, message):
    stamp = ANDROID if entry.startswith(ANDROID) else IPHONE
    table = read_table(upload([entry, f"{stamp}Ali: {C}"]))
    assert table.texts("message") == [message, C]
    assert message or table.texts("notice")[0]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("طابع زمني,ما رأيك في الفرع؟", "2024/05/23 9:10:05 م غرينتش+3"),
        (
            "created_at,date,time,tweet",
            "2024-05-23 21:10:05 Arab Standard Time,2024-05-23,21:10:05",
        ),
        ("time,time_parsed,text", "قبل يومين,1716498605.25"),
    ],
)
def test_the_dates_of_forms_and_scrapers(header, cells):
    table = read_table(upload([header, *(f"{cells},{text}" for text in TEXTS)], "a.csv"))
    dates = parse_dates(table.texts(find_column(table, "date")))
    assert set(map(str, dates)) == {"2024-05-23T21:10"}


def test_a_first_row_with_a_very_long_cell_is_no_header():
    lines = [
        f'{text},"{set(map(str, range(size)))}"'
        for text, size in zip(TEXTS, (900, 9, 9), strict=True)
    ]
    assert read_table(upload(lines, "a.csv")).texts("column_1") == TEXTS


def test_whatsapps_zip():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("0001-notes.txt", "an attachment")
        archive.writestr("_chat.txt", f"{IPHONE}Rana: {A}\n")
    assert read_table(Upload("chat.zip", file.getvalue())).texts("message") == [A]


@pytest.mark.parametrize(
    "line",
    [
        "__label__{label} {text}",
        "__label__{label}\t{text}",
        "__label__{label} , {text}",
        "{text} __label__{label}",
        "{label};{text}",
        "{text};{label}",
        "{label},{text}",
        "{label}|{text}",
        "{text}؛ {label}",
    ],
)
@pytest.mark.parametrize("labels", [["1", "-1", "1"], ["إيجابي", "سلبي", "محايد"], ["x", "y", "x"]])
@pytest.mark.parametrize("name", ["a.txt", "a.train"])
def test_a_label_on_each_line(line, labels, name):
    texts, labels = [A, f'"{B}; ولا, شي', C] * 2, labels * 2
    lines = [line.format(text=t, label=label) for t, label in zip(texts, labels, strict=True)]
    assert read_labelled(upload(lines, name))[:2] == (texts, labels)


def test_labelled_lines_with_a_header_or_with_quoting():
    assert read_labelled(upload(["label;text", f"pos;{A}", f"neg;{C}"])).texts == [A, C]
    assert read_labelled(upload([f'pos;"{A}; {B}"', f"neg;{C}"] * 2)).texts[0] == f"{A}; {B}"


def test_labelled_lines_among_others():
    lines = [f"not bad;{A}", f"bad; {C}"] * 10
    table = read_table(upload(["Reviews of May", *lines, f";{B}"]))
    assert table.texts("text") == ["Reviews of May", *[A, C] * 10, B]
    for line in ('"{}";"{}"', "{};{};"):
        lines = [line.format("1", A), line.format("-1", C)] * 2
        assert read_labelled(upload(lines))[:2] == ([A, C] * 2, ["1", "-1"] * 2)


def test_texts_that_start_with_a_greeting_or_a_date_stay_whole():
    for lines in ([f"مرحبا, {text}" for text in TEXTS * 2], [f"23/05/2024, 21:10 - {A}", C]):
        assert read_table(upload(lines)).texts("text") == lines


ARFF = [
    "% Made up.", "@RELATION 'a b'", "", "@attribute 'the text' STRING", "@attribute n numeric",
    "@attribute @@class@@ {pos, 'not pos'}", "@DATA",
]  # fmt: skip


@pytest.mark.parametrize(("name", "encoding"), [("a.arff", "utf-8"), ("a.txt", "cp1256")])
def test_arff(name, encoding):
    rows = [
        f"'{A}',1,pos % A comment.",
        f"\"{B}, 5\\%\\nda\\'ira\", 2, 'not pos', {{3}}",
        f"{{0 '{C}'}}",
        "'?',?,?",
    ]
    table = read_table(upload(ARFF + rows, name, "\r\n", encoding))
    assert table.texts(find_column(table, "text")) == [A, f"{B}, 5%\nda'ira", C, "?"]
    assert table.texts(find_column(table, "label")) == ["pos", "not pos", "pos", ""]


@pytest.mark.parametrize("row", [f"{A},1,pos", "'da'ira',1,pos", "'open,1,pos", "{9 x}"])
def test_a_bad_row_of_arff_is_named(row):
    with pytest.raises(ArabsentError, match="line 8 is not valid ARFF"):
        read_table(upload([*ARFF, row], "a.arff"))


@pytest.mark.parametrize("format", ["whatsapp", "arff"])
def test_the_wrong_format_is_refused(format):
    with pytest.raises(ArabsentError):
        read_table(upload(TEXTS), Reading(format=format))


@pytest.fixture
def classes(tmp_path, example_rows):
    for number, (text, label) in enumerate(zip(*example_rows, strict=True)):
        (tmp_path / "data" / label).mkdir(parents=True, exist_ok=True)
        (tmp_path / "data" / label / f"{number}.txt").write_text(f"{text}\nانتهى\n", "utf-8")
    return tmp_path / "data"


def test_a_folder_for_each_class(classes, example_rows):
    (classes / "README.md").touch()
    (classes / ".DS_Store").touch()
    with pytest.warns(ArabsentWarning, match='left out.*: "README.md".$'):
        rows = read_labelled(classes)
    expected = [(f"{text}\nانتهى", label) for text, label in zip(*example_rows, strict=True)]
    assert sorted(zip(rows.texts, rows.labels, strict=True)) == sorted(expected)
    classes.rename(train := classes.with_name("train"))
    (train / "README.md").unlink()
    assert set(read_table(train.parent).texts("split")) == {"train"}


def test_train_and_benchmark_take_a_folder_and_write_over_nothing_in_it(classes, tmp_path):
    def run(*words):
        return CliRunner().invoke(main, [*map(str, words), "-c", "nb"])

    assert run("train", classes, "-o", tmp_path / "m.arabsent").exit_code == 0
    assert run("benchmark", classes, "--folds", 2, "--jobs", 1).exit_code == 0
    assert "is the input" in run("benchmark", classes, "-o", next(classes.rglob("*.txt"))).stderr


def test_a_pipe_that_claims_to_be_seekable_loses_nothing(monkeypatch):
    class WindowsPipe(io.BufferedReader):
        def seekable(self):
            return True

        def seek(self, *_):
            return 0

    reader, writer = os.pipe()
    os.write(writer, "\n".join(TEXTS * 20).encode())
    os.close(writer)
    monkeypatch.setattr(sources, "CHUNK_BYTES", 500)
    with io.TextIOWrapper(WindowsPipe(io.FileIO(reader))) as pipe:
        monkeypatch.setattr("sys.stdin", pipe)
        assert read_table("-").texts("text") == TEXTS * 20
