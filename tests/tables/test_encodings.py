import pytest

from arabsent.errors import ArabsentError
from arabsent.tables import Reading, read_table
from tests.tables.text_files import ANSWERS, HEADER, ROWS, TWEETS, as_csv, rows_of


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1256"])
@pytest.mark.parametrize("delimiter", ",;\t|؛")
@pytest.mark.parametrize("sep_line", [False, True])
def test_encodings_and_delimiters(encoding, delimiter, sep_line):
    content = f"sep={delimiter}\r\n" * sep_line + as_csv([HEADER, *ROWS], delimiter=delimiter)
    assert rows_of(content.encode(encoding)) == ROWS


@pytest.mark.parametrize("encoding", ["iso8859-6", "cp1256"])
@pytest.mark.parametrize("count", [1, 3])
def test_the_two_arabic_code_pages_are_told_apart(encoding, count):
    rows = [[text] for text in ANSWERS[:count]]
    assert rows_of(as_csv([["text"], *rows]).encode(encoding)) == rows


def test_reading_a_file_as_windows_arabic_is_said(tmp_path, caplog):
    (tmp_path / "a.csv").write_bytes("text\nالخدمة حلوة\n".encode("cp1256"))
    with caplog.at_level("INFO"):
        read_table(tmp_path / "a.csv")
    assert "cp1256" in caplog.text


def test_an_error_in_a_file_keeps_its_data(tmp_path):
    (tmp_path / "a.csv").write_bytes("text\nالخدمة حلوة\n".encode("cp1256"))
    with pytest.raises(ArabsentError, match="a.csv: line 2") as caught:
        read_table(tmp_path / "a.csv", Reading(encoding="utf-8"))
    assert (caught.value.cause, caught.value.setting) == ("undecodable", "encoding")
    assert "cp1256" in caught.value.choices


@pytest.mark.parametrize("count", [1, 30])
def test_utf_8_with_half_an_emoji_is_refused_and_never_read_as_a_code_page(count):
    with pytest.raises(ArabsentError, match=f"line {count + 1} is not valid utf-8"):
        rows_of("\n".join(["text", *TWEETS[:count]]).encode() + "😍".encode()[:2] + b"\n")
