"""Today's price, from a regular price and a sale that may not have begun or may be over."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime

from catwalk.errors import InputError
from catwalk.shop.items import PRICE, REGULAR_PRICE, Value
from loaders.catalogues.sheet import Sheet
from loaders.tables.dates import DAY_FIRST, MONTH_FIRST, ORDERS, read_spelled

SALE_PRICE = "sale_price"
SALE_START = "sale_start"
SALE_END = "sale_end"

Prices = dict[str, list[Value | None]]

ANY_ORDER = ""


def prices_today(sheet: Sheet, regular: str, running: Sequence[bool] | None = None) -> Prices:
    """The columns `price` and `regular_price`. The second is empty unless a sale is running."""
    if running is None:
        begun = zip(_against_today(sheet, SALE_START), _against_today(sheet, SALE_END), strict=True)
        running = [start <= 0 <= end for start, end in begun]
    prices: Prices = {PRICE: [], REGULAR_PRICE: []}
    for usual, sale, on in zip(
        sheet.values(regular, PRICE), sheet.values(SALE_PRICE, PRICE), running, strict=True
    ):
        # Spreadsheets fill an unused sale price with 0.
        reduced = on and isinstance(sale, float) and (not isinstance(usual, float) or 0 < sale < usual)
        prices[PRICE].append(sale if reduced else usual)
        prices[REGULAR_PRICE].append(usual if reduced else None)
    return prices


def was_price(price: Value | None, before: Value | None) -> Value | None:
    """A compare-at price marks a sale only if it is the higher."""
    return before if isinstance(price, float) and isinstance(before, float) and before > price else None


def _against_today(sheet: Sheet, field: str) -> list[int]:
    """For each row, whether its date is before today (-1), after it (1), or today or not given (0)."""
    today, texts = datetime.now(UTC).date(), sheet.texts(field)
    days = {text: _days(text, sheet.date_format) for text in set(filter(None, texts))}
    orders = {order for found in days.values() if len(found) == 1 for order in found if order}

    def side(text: str) -> int:
        found = [day for order, day in days[text].items() if order in orders] or list(days[text].values())
        sides = {(day > today) - (day < today) for day in found}
        if not sides:
            raise ValueError("is not a date: give its form with --date-format")
        if len(sides) > 1:
            raise InputError(
                f"In the column {sheet.columns[field]}, {text!r} could be {found[0]} or {found[1]}. "
                "Say which with --date-format day-first or month-first.",
                "date_format",
            )
        return sides.pop()

    return [found or 0 for found in sheet.read(field, side)]


def _days(text: str, date_format: str | None) -> dict[str, date]:
    """A date under each order of day and month that can have written it."""
    if date_format and date_format not in ORDERS:
        with suppress(ValueError, re.error):
            return {ANY_ORDER: datetime.strptime(text, date_format).date()}
    spelled = read_spelled(text) or read_spelled(text.split()[0])  # Only the day matters, in any zone.
    days = spelled.days if spelled else {}
    if len(days) == len(ORDERS) and len(set(days.values())) == 1:
        return {ANY_ORDER: days[DAY_FIRST]}
    # Sales lie in the future too, where nearly any two digits could be a leading year.
    orders = (date_format,) if date_format else (DAY_FIRST, MONTH_FIRST)
    return {order: day for order, day in days.items() if order in orders}
