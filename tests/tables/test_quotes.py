import pytest

from arabsent.errors import ArabsentError, ArabsentWarning
from tests.tables.text_files import HEADER, TWEETS, as_csv, rows_of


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


def test_commas_and_line_breaks_in_a_proper_cell_are_not_rows():
    rows = [["good, cheap\nbut slow, sadly", "pos"], ["حلو,طيب\nوسريع", "neg"]]
    rows += [[f"نص رقم {n}", ["pos", "neg"][n % 2]] for n in range(20)]
    assert rows_of(as_csv([["text", "label"], *rows])) == rows


def test_a_quoted_line_break_first_met_at_row_25000():
    rows = [[str(n), "الخدمة حلوة", "pos"] for n in range(26_000)]
    rows[24_999][1] = 'سطر, أول\n"وسطر" ثان\r\nوثالث'
    assert rows_of(as_csv([HEADER, *rows])) == rows
