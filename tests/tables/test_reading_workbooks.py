import datetime
import io
import zipfile

import openpyxl
import pytest
import xlsxwriter

from arabsent.errors import ArabsentError, ArabsentWarning
from arabsent.tables import Reading, Upload, open_table, read_labelled, read_table
from arabsent.tables.readers import workbook_parts

ROWS = [["النص", "التصنيف"], ["الخدمة حلوة", 1], [100, 0], ["الأكل بارد", 0]]
TEXTS = ["الخدمة حلوة", "100", "الأكل بارد"]


def book(sheets, change=lambda workbook: None):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(workbook)
    workbook.save(file := io.BytesIO())
    return Upload("a.XLSX", file.getvalue())


def edited(upload, old, new):
    source = zipfile.ZipFile(io.BytesIO(upload.content))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return upload._replace(content=file.getvalue())


def test_a_merged_title_an_empty_margin_and_numbers_among_the_texts():
    rows = [[], [None, "تقرير آذار"], [], *([None, *row] for row in ROWS)]
    labelled = read_labelled(book({"a": rows}, lambda made: made["a"].merge_cells("B2:C2")))
    assert (labelled.texts, labelled.labels) == (TEXTS, ["1", "0", "0"])
    assert labelled.table.names == ROWS[0]
    assert read_table(book({"a": rows}), Reading(header_row=4)).texts("النص") == TEXTS


def test_the_one_sheet_with_texts_is_taken_and_the_others_are_named():
    sheets = {"About": [["Made in March"], ["by the team"]], "Empty": [], "ردود": ROWS, "Old": ROWS}
    upload = book(sheets, lambda made: setattr(made["Old"], "sheet_state", "hidden"))
    with pytest.warns(ArabsentWarning, match='"ردود" is read, and not "About", "Old"'):
        assert read_table(upload).texts("النص") == TEXTS
    with open_table(upload, Reading(sheet="Old")) as source:
        assert source.found["sheet"] == ("Old", ("About", "Empty", "ردود", "Old"))


def test_several_sheets_with_texts_need_the_option():
    upload = book({"Jan": ROWS[:2], "Feb": ROWS})
    with pytest.raises(ArabsentError, match='"Jan", "Feb".*`sheet`'):
        read_table(upload)
    assert [len(read_table(upload, Reading(sheet=name))) for name in ("feb", "1")] == [3, 1]
    with pytest.raises(ArabsentError, match='no sheet "Mar"'):
        read_table(upload, Reading(sheet="Mar"))


def test_cells_keep_their_types_and_digits():
    cells = ["007", 7, 1.5, True, datetime.datetime(2024, 1, 31, 9, 30), "#N/A", None, 424242]
    upload = book({"a": [["id", "text"], *([cell, "حلو"] for cell in cells)]})
    upload = edited(upload, b"<v>424242</v>", b"<v>1234567890123456789</v>")
    values = read_table(upload).values("id")
    assert values == [*cells[:-1], 1234567890123456789]
    assert list(map(type, values)) == list(map(type, cells))


def test_a_text_that_was_stored_as_a_formula_is_not_lost():
    texts = ["=) حلو", "تمام", "=حلو <3"]
    assert read_table(book({"a": [["text"], *zip(texts)]})).texts("text") == texts
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["text", *texts])
        sheet.write_formula(4, 0, "=LEN(B1)", value=0)
        sheet.write_formula(5, 0, '="ح"&"لو"', value="حلو")
    assert read_table(Upload("a.xlsx", file.getvalue())).texts("text") == [*texts, "0", "حلو"]


def test_a_workbook_with_the_wrong_extension():
    assert read_table(book({"a": ROWS})._replace(name="a.csv")).texts("النص") == TEXTS


def test_a_header_alone_gives_no_rows():
    table = read_table(book({"a": ROWS[:1]}))
    assert (table.names, len(table)) == (ROWS[0], 0)


def test_a_stray_far_cell_is_refused_before_it_fills_memory():
    with pytest.raises(ArabsentError, match="row 1,048,576 and column 16,384"):
        read_table(book({"a": ROWS}, lambda made: made["a"].cell(1_048_576, 16_384, "x")))


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(workbook_parts, "MAX_UNPACKED_BYTES", 100_000)
    for texts in ([f"{n}" * 9000 for n in range(20)], ["shared by each row " * 500] * 20):
        with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
            workbook.add_worksheet().write_column(0, 0, texts)
        with pytest.raises(ArabsentError, match="unpacks to more than the limit"):
            read_table(Upload("a.xlsx", file.getvalue()))


def test_bad_workbooks_are_refused_with_their_cause():
    good = book({"a": ROWS})
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as file:
        file.writestr("a.csv", "text")
    for upload, cause in [
        (good._replace(content=good.content[:900]), "damaged"),
        (edited(good, b"</sheets>", b""), "damaged"),
        (Upload("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600)), "damaged"),
        (Upload("a.zip", archive.getvalue()), "Unpack it"),
        (book({"a": []}), "empty"),
    ]:
        with pytest.raises(ArabsentError, match=cause):
            read_table(upload)
