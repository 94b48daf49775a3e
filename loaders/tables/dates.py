"""Dates and times of day as people spell them."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = ORDERS = ("day-first", "month-first", "year-first")

MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {
    name[:length]: number
    for number, name in enumerate(MONTH_NAMES.split(), 1)
    for length in (3, 4, len(name))
}
ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
ZONE_HOURS |= {"est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
"""BST, CST and IST are left out: each names several zones."""

CLOCK = re.compile(
    r"(?<![0-9])(?P<hour>[01]?[0-9]|2[0-3]):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-5][0-9])(?:[.,](?P<fraction>[0-9]+))?)?(?![0-9:])(?: ?(?P<half>[ap])\.?m\.?)?"
    rf" ?(?P<zone>(?:{'|'.join(ZONE_HOURS)})\b)?"
    r"(?: ?(?P<sign>[-+])(?P<hours>0?[0-9]|1[0-4]):?(?P<minutes>[0-5][0-9])?(?![0-9]))?(?: \([a-z ]+\))?"
)
FILLER = re.compile(r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th|of|at|t|[,./:\-年月日]")


class Spelled(NamedTuple):
    days: dict[str, date]
    """The date under each order of day, month and year that makes one of it."""
    microseconds: int
    """Since midnight."""
    offset: int | None
    """Seconds ahead of UTC, if the text says."""


def read_spelled(text: str) -> Spelled | None:
    text = " ".join(text.lower().split())
    clock = CLOCK.search(text)
    days = _days(f"{text[: clock.start()]} {text[clock.end() :]}" if clock else text)
    if not days:
        return None
    if not clock:
        return Spelled(days, 0, None)
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    seconds = 3600 * hour + 60 * int(clock["minute"]) + int(clock["second"] or 0)
    fraction = int((clock["fraction"] or "")[:6].ljust(6, "0"))
    return Spelled(days, seconds * 1_000_000 + fraction, _offset(clock))


def _offset(clock: re.Match[str]) -> int | None:
    if clock["sign"]:
        return int(f"{clock['sign']}1") * (3600 * int(clock["hours"]) + 60 * int(clock["minutes"] or 0))
    return 3600 * ZONE_HOURS[clock["zone"]] if clock["zone"] else None


@lru_cache(4096)
def _days(text: str) -> dict[str, date]:
    parts = [part for part in re.findall(r"[0-9]+|[a-z]+|\S", text) if not FILLER.fullmatch(part)]
    if len(parts) == 1 and len(parts[0]) == 8:
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    if len(parts) != 3:
        return {}
    first, second, third = parts
    readings = {DAY_FIRST: (third, second, first), MONTH_FIRST: (third, first, second), YEAR_FIRST: parts}
    days = {order: day for order, reading in readings.items() if (day := _date(*reading))}
    if days and (len(first) == 4 or first in MONTHS or second in MONTHS):
        # A leading year or a month's name leaves no doubt, whatever order the file's other dates have.
        return dict.fromkeys(ORDERS, next(iter(days.values())))
    if len(days) > 1 and days.get(YEAR_FIRST, date.min) > date.today():
        del days[YEAR_FIRST]
    return days


def _date(year: str, month: str, day: str) -> date | None:
    if len(year) in (2, 4) and len(day) <= 2:
        with suppress(ValueError, OverflowError):
            century = 0 if len(year) == 4 else 2000 if int(year) < 70 else 1900
            return date(century + int(year), MONTHS.get(month) or int(month), int(day))
    return None
