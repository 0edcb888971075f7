from datetime import date, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arabsent.errors import ArabsentError
from arabsent.tables.dates import parse_dates

quick = settings(max_examples=60, derandomize=True, deadline=None)


def read(*values, order=None):
    return [str(moment) for moment in parse_dates(values, order)]


@pytest.mark.parametrize(
    "value",
    [
        "2024-12-25T20:19:24.000Z",
        "2024-12-25 20:19:24+03:00",
        "2024-12-25 20:19:24-05",
        "2024/12/25 20:19",
        "Wed Dec 25 20:19:24 +0000 2024",
        "Wed, 25 Dec 2024 20:19:24 GMT",
        "8:19 PM · Dec 25, 2024",
        "2024/12/25 8:19:24 م GMT+3",
        "٢٥\u200f/١٢\u200f/٢٠٢٤ ٨:١٩ م",
        "۲۰۲۴-۱۲-۲۵ ۲۰:۱۹",
        "25 كانون الأول 2024، 8:19 مساءً",
        "25 décembre 2024 20:19",
        "25-Dec-24 20:19",
        "12/25/2024 8:19 pm",
        "25.12.24 20:19",
        45651.846806,
        "45651,846806",
        1735157964,
        "1735157964000",
        datetime(2024, 12, 25, 20, 19, 24),
    ],
)
def test_one_moment_in_many_spellings(value):
    assert read(value) == ["2024-12-25T20:19"]


def test_days_months_and_years_start_at_midnight():
    values = date(2024, 1, 1), "20240101", "45292", "2024-01", "1/2024", "يناير 2024", "2024"
    assert set(read(*values, "1 Jan 2024 12:00 AM")) == {"2024-01-01T00:00"}


def test_blank_and_unreadable_cells_keep_their_place():
    values = None, float("nan"), "", "n/a", "31/02/2024", "1445/06/12", "7", "2024-01-01 77:00"
    assert read(*values, "2024-05-06") == ["NaT"] * len(values) + ["2024-05-06T00:00"]
    assert read() == []


def test_one_cell_settles_the_order_of_its_column():
    assert read("01/02/2024", "13/02/2024")[0] == "2024-02-01T00:00"
    assert read("01/02/2024", "02/13/2024")[0] == "2024-01-02T00:00"


@pytest.mark.parametrize(
    "values",
    [("01/02/2024", "03/03/2024"), ("13/01/2024", "01/13/2024"), ("24-03-01", "24-03-02")],
)
def test_an_ambiguous_or_mixed_order_names_the_option(values):
    with pytest.raises(ArabsentError, match="`date_order"):
        parse_dates(values)


def test_a_given_order_is_obeyed_and_checked():
    assert read("01/02/03", "2024-05-06", order="mdy") == ["2003-01-02T00:00", "2024-05-06T00:00"]
    with pytest.raises(ArabsentError, match="01/13/2024 does not fit"):
        read("01/13/2024", order="dmy")


@quick
@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%dT%H:%M:%SZ", "%a %b %d %H:%M:%S +0000 %Y", "%d/%m/%y %I:%M %p"]),
)
def test_written_dates_come_back(moment, layout):
    assert parse_dates([moment.strftime(layout)], "dmy")[0] == np.datetime64(moment, "m")


@quick
@given(st.text("0123456789٠٥²/-.,: TZ+pmمjan", max_size=24) | st.text())
def test_any_text_is_read_or_refused_cleanly(value):
    try:
        assert parse_dates([value]).shape == (1,)
    except ArabsentError as error:
        assert error.setting == "date_order"
