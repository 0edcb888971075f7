import csv
import gzip
import io
import json

import pytest

from arabsent.errors import ArabsentError, ArabsentWarning
from arabsent.tables import Reading, Upload, open_table, read_labelled, read_table, sources
from arabsent.tables.readers import json_cursor, text

ROWS = [
    ["007", "الخدمة حلوة, كتير", "positive"],
    ["1234567890123456789", 'قال "مش طيب"; وراح', "negative"],
    ["3", "ktir 7elo el akel", "positive"],
    ["4", "سطر\nوسطر تاني", "None"],
    ["5", "الطلب تأخر ساعتين", "negative"],
]
HEADER = ["id", "text", "label"]


def as_csv(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def upload(content, name="a.csv"):
    return Upload(name, content.encode() if isinstance(content, str) else content)


def rows_of(content, name="a.csv", **options):
    table = read_table(upload(content, name), Reading(**options))
    return [list(row) for row in zip(*map(table.texts, table.names), strict=True)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1256"])
@pytest.mark.parametrize("delimiter", ",;\t|؛")
@pytest.mark.parametrize("sep_line", [False, True])
def test_encodings_and_delimiters(encoding, delimiter, sep_line):
    content = f"sep={delimiter}\r\n" * sep_line + as_csv([HEADER, *ROWS], delimiter=delimiter)
    assert rows_of(content.encode(encoding)) == ROWS


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_line_endings(ending, quoting):
    content = as_csv([HEADER, *ROWS], quoting=quoting).replace("\r\n", ending)
    assert rows_of(content) == rows_of(content.rstrip()) == ROWS


@pytest.mark.parametrize(
    "above",
    [
        "تقرير التعليقات\n\n",
        "التعليقات,,\n,,\n",
        "\n\n",
        "Exported by,Sami\nDate,2024-01-31\n\n",
        "About it,,Judged\n",
        "Report, March 2024\n",
    ],
)
@pytest.mark.parametrize(
    "header", [HEADER, ["الرقم", "التعليق", "التصنيف"], ["k", "q7", "verdict"]]
)
def test_titles_above_the_header(above, header):
    content = above + as_csv([header, *ROWS, *ROWS])
    assert rows_of(content) == ROWS + ROWS


@pytest.mark.parametrize(
    "header", [[["النص", "التصنيف"]], [["التعليق", "التصنيف"]], [[" Review Text ", "LABEL"]], []]
)
def test_arabic_headers_and_none(header):
    rows = [row[1:] for row in ROWS]
    labelled = read_labelled(upload(as_csv(header + rows)))
    assert list(map(list, zip(labelled.texts, labelled.labels, strict=True))) == rows


def test_a_first_row_of_data_is_never_taken_for_a_title_or_header():
    for first in (["تعليق حلو عن المطعم كله", "offensive"], ["متى بتفتحوا؟", "rare"]):
        rows = [first, *(row[1:] for row in ROWS * 3)]
        assert rows_of(as_csv(rows)) == rows
    assert rows_of("text\n\ufeffحلو\n") == [["\ufeffحلو"]]
    assert len(rows_of("حلو\nتعليق\nمش حلو\n")) == 3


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


@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2), (2, 1), (0, 1), (1, 0, 2)])
@pytest.mark.parametrize("gap", [1, 8])
def test_a_quote_opened_in_one_tweet_and_closed_in_a_later_one(delimiter, order, gap):
    rows = [[str(n), f"تغريدة رقم {n} هنا", ["pos", "neg"][n % 2]] for n in range(30)]
    rows[10][1], rows[10 + gap][1] = '"قال لي', 'وخلص الكلام"'
    rows = [[row[column] for column in order] for row in [HEADER, *rows]]
    content = "".join(delimiter.join(row) + "\n" for row in rows)
    with pytest.raises(ArabsentError, match="quote.*line 12.*`quotes='plain'`"):
        rows_of(content)
    assert rows_of(content, quotes="plain") == rows[1:]
    assert len(rows_of(content, quotes="csv")) == 30 - gap


def test_texts_that_merely_start_with_a_quote_keep_it():
    rows = [["1", '"قال" وراح', "pos"], ["2", '"ما سكّر', "neg"], ["3", "عادي جدا", "pos"]]
    assert rows_of("".join(",".join(row) + "\n" for row in [HEADER, *rows])) == rows


def test_a_file_written_without_quoting_keeps_a_wholly_quoted_text():
    rows = [['"حكمة اليوم"', "pos"], ['قال "لا" وراح', "neg"], ['هو "البطل" عندنا', "pos"]]
    assert rows_of("".join("\t".join(row) + "\n" for row in rows), "a.tsv") == rows


def test_a_broken_quote_in_a_quoted_file_is_named():
    with pytest.raises(ArabsentError, match="line 3 opens a quote"):
        rows_of('"id","text"\n"1","حلو"\n"2","قال "لا" وراح"\n"3","تمام"\n')


def test_quotes_over_lines_of_one_column_are_never_joined_silently():
    with pytest.warns(ArabsentWarning, match="a.csv: .* 3\\. .*`quotes='plain'`") as caught:
        assert len(rows_of("text\n" + 'حلو\n"قال\nعادي\nخلص"\n' * 3)) == 6
    assert (caught[0].message.cause, caught[0].message.facts["count"]) == ("quoted_lines", 3)


def test_stray_quotes_are_found_however_many_cells_they_merge():
    rows = "".join(f'u{c},"أول نص هنا\nv{c},وهذا نص غيره"\nw{c},ونص ثالث\n' for c in "abcdef")
    with pytest.raises(ArabsentError, match="closes only in a later row"):
        rows_of("user,text\n" + rows)


@pytest.mark.parametrize("before", [1, 9000])
@pytest.mark.parametrize("text", ['قال "لا" وراح', 'قال "لا"', '"لا", قال', 'سطر\n"وسطر"'])
def test_a_quote_escaped_with_a_backslash(text, before):
    escaped = text.replace('"', '\\"')
    content = "label,text\n" + '"pos","الخدمة حلوة"\n' * before + f'"neg","{escaped}"\n"pos","تم"\n'
    assert rows_of(content)[-2:] == [["neg", text], ["pos", "تم"]]


def test_a_backslash_that_ends_a_proper_cell_stays():
    rows = [["1", "حلو, كتير :\\", "pos"], ["2", 'قال "لا" \\"', "neg"]]
    assert rows_of(as_csv([HEADER, *rows])) == rows


def test_an_extra_cell_that_is_empty_is_no_error():
    assert rows_of("id,text\n1,حلو كتير\n2,مش حلو,\n3,عادي,,\n")[1:] == [
        ["2", "مش حلو"],
        ["3", "عادي"],
    ]
    assert rows_of("text,label\nحلو كتير,pos\nمش حلو,neg,\n")[1] == ["مش حلو", "neg"]


ANSWERS = ["الموظفين لطاف كتير", "الانتظار طويل عند الكاشير", "السعر مناسب للجودة"]


@pytest.mark.parametrize(
    "first", ["رأي سخيف", "تعليق غبي", "wow", "nice post", "ra2e3", "متى يفتح الفرع؟", "10/10"]
)
@pytest.mark.parametrize("label", [[], ["rare"]])
def test_no_text_is_dropped_as_a_header(first, label):
    if first == "wow" and label:
        first = "ممتاز"
    rows = [[first, *label], *([text, "pos"][: 1 + len(label)] for text in ANSWERS * 2)]
    assert rows_of(as_csv(rows)) == rows


@pytest.mark.filterwarnings("ignore:.*is read as the header")
@pytest.mark.parametrize(
    "header",
    [
        ["ما رأيك في الخدمة التي قدمناها؟"],
        ["How was your visit?"],
        ["Customer Feedback"],
        ["آراء العملاء"],
        ["q7"],
        ["Review Title"],
        ["What could be better?"],
        ["ما الذي أعجبك؟", "ما الذي لم يعجبك؟"],
        ["كيف كان الأكل؟", "كيف كانت الخدمة؟"],
    ],
)
def test_a_surveys_question_is_a_header(header):
    rows = [[text] * len(header) for text in ANSWERS]
    assert read_table(upload(as_csv([header, *rows]))).names == header


@pytest.mark.parametrize("encoding", ["iso8859-6", "cp1256"])
@pytest.mark.parametrize("count", [1, 3])
def test_the_two_arabic_code_pages_are_told_apart(encoding, count):
    rows = [[text] for text in ANSWERS[:count]]
    assert rows_of(as_csv([["text"], *rows]).encode(encoding)) == rows


TWEETS = [f"هاي تغريدة رقم {n} عن الخدمة والاسعار" for n in range(30)]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("gap", [3, 15])
def test_rows_of_one_column_between_two_quotes_are_refused(gap, end):
    texts = list(TWEETS)
    texts[10], texts[10 + gap] = f'"{texts[10]}', f'{texts[10 + gap]}"'
    content = end.join(["text", *texts, ""])
    with pytest.raises(ArabsentError, match="quote.*line 12.*`quotes='plain'`"):
        rows_of(content)
    assert rows_of(content, quotes="plain") == [[text] for text in texts]
    assert len(rows_of(content, quotes="csv")) == 30 - gap


@pytest.mark.filterwarnings("ignore:.*in quotes over several lines")
@pytest.mark.parametrize(
    ("cells", "end"),
    [
        (["سطر أول\nسطر ثان\nوثالث\nورابع\nوخامس"], "\n"),
        (["\n\n".join(TWEETS[:5])], "\n"),
        (["\n".join(TWEETS[:3])], "\n"),
        (["\n".join([*TWEETS[:5], 'قال "لا"'])], "\n"),
        (["\n".join(TWEETS[:5])], "\r\n"),
        (["\n".join(TWEETS[:5])] * 3, "\n"),
    ],
)
def test_a_proper_text_of_several_lines_in_one_column_is_one_row(cells, end):
    rows = [[text] for text in [*TWEETS[:20], *cells, *TWEETS[20:]]]
    assert rows_of(as_csv([["text"], *rows], lineterminator=end)) == rows


def test_a_delimiter_can_be_given_by_its_name():
    content = "text\tlabel\nحلو كتير\tpos\n"
    assert rows_of(content, delimiter="tab") == [["حلو كتير", "pos"]]
    assert rows_of(content, delimiter="none", header_row=1) == [["حلو كتير\tpos"]]


def test_commas_and_line_breaks_in_a_proper_cell_are_not_rows():
    rows = [["good, cheap\nbut slow, sadly", "pos"], ["حلو,طيب\nوسريع", "neg"]]
    rows += [[f"نص رقم {n}", ["pos", "neg"][n % 2]] for n in range(20)]
    assert rows_of(as_csv([["text", "label"], *rows])) == rows


def test_a_quoted_line_break_first_met_at_row_25000():
    rows = [[str(n), "الخدمة حلوة", "pos"] for n in range(26_000)]
    rows[24_999][1] = 'سطر, أول\n"وسطر" ثان\r\nوثالث'
    assert rows_of(as_csv([HEADER, *rows])) == rows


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
