"""A column of dates, as exports and spreadsheets write them."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from arabsent.errors import ArabsentError, Setting, check_choice
from arabsent.inputs import is_missing
from arabsent.tables.cells import MONTHS, unmarked

DATE_ORDERS = ("dmy", "mdy", "ymd")

_MONTH = re.compile(rf"(?<![^\W\d])({'|'.join(MONTHS)})(?![^\W\d])")
_CLOCK = re.compile(
    r"t?(?<!\d)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::\d\d(?:[.,]\d+)?)?"
    r"(?: ?(?P<half>[ap]\.?m\b|صباحا|مساء?ا?|[صم]\b))?"
    r"(?: ?(?:z\b|(?:utc|gmt|غرينتش|جرينتش) ?[+-]\d{1,2}(?::?\d\d)?"
    r"|[+-]\d\d(?::?\d\d)?(?![\d/.-])))?"
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?|\d{5},\d+")
_TIMESTAMP = re.compile(r"\d{9,13}(\.\d+)?")
_EXCEL_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1)
_LONGEST_DATE = 80
_YEARS = range(1900, 2200)
_FEWEST_FOR_STRAYS = 10
_NEVER_STRAY, _A_YEAR = np.timedelta64(3, "D"), np.timedelta64(366, "D")


def parse_dates(values: Iterable[object], order: str | None = None) -> np.ndarray:
    """Read dates and times as `datetime64[m]`, with NaT for a blank or unreadable cell.

    A time stays on the clock that it was written in. Unix timestamps are read as UTC.

    Parameters
    ----------
    values : iterable
        ISO dates, X's `Wed Oct 10 20:19:24 +0000 2018`, Excel serial numbers, Unix timestamps,
        `25/12/2024`, dates with English, French or Arabic month names, or `datetime` objects.
    order : {"dmy", "mdy", "ymd"}, optional
        How to read `01/02/03`. Needed only where no cell of the column settles it.
    """
    if order is not None:
        check_choice("order", order, DATE_ORDERS)
    # A column holds few distinct days, so each is parsed once, apart from its times.
    days: dict[str, int] = {}
    day_of_row, minutes = [], []
    for value in values:
        day, minute = _split_off_time("" if is_missing(value) else str(value))
        day_of_row.append(days.setdefault(day, len(days)))
        minutes.append(minute)
    readings = {day: _readings(day) for day in days}
    order = _settle_order(readings, order)
    midnights = np.array([found.get(order) for found in readings.values()], dtype="datetime64[m]")
    return midnights[day_of_row] + np.array(minutes, dtype="timedelta64[m]")


def is_timestamp(text: str) -> bool:
    """Whether a cell could be a Unix timestamp, in seconds or milliseconds."""
    return bool(_TIMESTAMP.fullmatch(text)) and bool(_from_serial(float(text)))


def find_strays(dates: np.ndarray) -> np.ndarray:
    """Which dates lie far from the rest, as the 1970 that an export writes for a missing one.

    Far is where a hundredth of the dates, or one of them, would stretch a timeline by a third.
    """
    known = np.sort(dates[~np.isnat(dates)])
    if len(known) < _FEWEST_FOR_STRAYS:
        return np.zeros(len(dates), bool)
    outer = max(len(known) // 100, 1)
    first, last = known[outer], known[-1 - outer]
    # An export's stand-in for a missing date may fill more than a hundredth of its rows.
    inner = max(len(known) // 20, 1)
    wide = max(3 * (known[-1 - inner] - known[inner]), _A_YEAR)
    reach = max((last - first) // 3, _NEVER_STRAY)
    earliest, latest = (
        max(first - reach, known[inner] - wide),
        min(last + reach, known[-1 - inner] + wide),
    )
    return (dates < earliest) | (dates > latest)


def _split_off_time(value: str) -> tuple[str, int]:
    """The day as written, and the minutes since its midnight."""
    if len(value) > _LONGEST_DATE:
        return "", 0
    value = unmarked(value).strip().lower()
    if _NUMBER.fullmatch(value) and (moment := _from_serial(float(value.replace(",", ".")))):
        return moment.date().isoformat(), moment.hour * 60 + moment.minute
    clock = _CLOCK.search(value)
    if clock is None:
        return value, 0
    hour, minute = int(clock["hour"]), int(clock["minute"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"][0] in "pم" else 0)
    if hour > 24 or minute > 59:
        return "", 0
    return f"{value[: clock.start()]} {value[clock.end() :]}".strip(), hour * 60 + minute


def _from_serial(number: float) -> datetime | None:
    """The ranges do not overlap, and leave out years and `20241225`."""
    if 20_000 <= number < 80_000:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    for ticks_a_second in (1, 1_000):
        if 3e8 <= number / ticks_a_second < 7e9:
            return _UNIX_EPOCH + timedelta(seconds=number / ticks_a_second)
    return None


def _readings(day: str) -> dict[str, datetime]:
    """The date that a day means under each order that can read it."""
    numbers = re.findall(r"\d+", day)
    if month := _MONTH.search(day):
        if len(numbers) == 2:
            first, last = numbers
            year, number = (first, last) if len(first) == 4 else (last, first)
            return _under_any_order(year, str(MONTHS[month[1]]), number)
        if [len(number) for number in numbers] == [4]:
            return _under_any_order(numbers[0], str(MONTHS[month[1]]), "1")
        return {}
    match [len(number) for number in numbers]:
        case [8]:
            return _under_any_order(numbers[0][:4], numbers[0][4:6], numbers[0][6:])
        case [4] | [4, 1 | 2] | [4, 1 | 2, 1 | 2]:
            return _under_any_order(*[*numbers, "1", "1"][:3])
        case [1 | 2, 4]:
            return _under_any_order(numbers[1], numbers[0], "1")
        case [1 | 2, 1 | 2, 1 | 2 | 4]:
            dates = {
                order: _date(*(numbers[order.index(part)] for part in "ymd"))
                for order in DATE_ORDERS
            }
            return {order: date for order, date in dates.items() if date}
    return {}


def _under_any_order(year: str, month: str, day: str) -> dict[str, datetime]:
    date = _date(year, month, day)
    return dict.fromkeys(DATE_ORDERS, date) if date else {}


def _date(year: str, month: str, day: str) -> datetime | None:
    try:
        date = datetime.strptime(
            f"{year}-{month}-{day}", f"%{'y' if len(year) == 2 else 'Y'}-%m-%d"
        )
    except ValueError:
        return None
    return date if date.year in _YEARS else None


def _settle_order(readings: dict[str, dict[str, datetime]], order: str | None) -> str:
    """The one order that reads the whole column."""
    readable = {day: found for day, found in readings.items() if found}
    misfits = {
        candidate: next((day for day, found in readable.items() if candidate not in found), None)
        for candidate in ([order] if order else DATE_ORDERS)
    }
    fitting = [candidate for candidate, misfit in misfits.items() if misfit is None]
    if not fitting and order:
        raise ArabsentError(
            "The date {day} does not fit {setting}.",
            "date_misfit",
            DATE_ORDERS,
            day=misfits[order],
            setting=Setting("date_order", order),
        )
    if not fitting:
        raise ArabsentError(
            "The dates {first} and {second} put the day and the month in different orders. "
            "Write all of them one way, then name it with {setting}.",
            "mixed_date_orders",
            first=misfits["mdy"],
            second=misfits["dmy"],
            setting=Setting("date_order"),
        )
    # 25/12/20 could begin with its year, but that is likely only if it spans fewer years.
    years = {each: len({found[each].year for found in readable.values()}) for each in fitting}
    if len(fitting) > 1 and "ymd" in fitting and years["ymd"] >= years[fitting[0]]:
        fitting.remove("ymd")
    for day, found in readable.items():
        if len({found[candidate] for candidate in fitting}) > 1:
            cures = " or ".join(f"{{{each}}} ({found[each]:%d %B %Y})" for each in fitting)
            facts: dict[str, Any] = {each: Setting("date_order", each) for each in fitting}
            wording = "The date {day} is ambiguous. Add " + cures + "."
            raise ArabsentError(wording, "date_order_in_doubt", fitting, day=day, **facts)
    return fitting[0]
