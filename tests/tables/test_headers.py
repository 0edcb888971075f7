import pytest

from arabsent.tables import read_labelled, read_table
from tests.tables.text_files import ANSWERS, HEADER, ROWS, as_csv, rows_of, upload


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
