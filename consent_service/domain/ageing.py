"""How long an allow stands if nothing else changes. Days are in UTC."""

from calendar import monthrange
from datetime import date
from functools import lru_cache

ALLOW_MONTHS = 13
MOST_ALLOW_MONTHS = 120


@lru_cache(maxsize=256)
def last_aged_day(today: date, months: int) -> date:
    """An allow given on this day, or before it, is `months` calendar months old."""
    year, month = divmod(today.year * 12 + today.month - 1 - months, 12)
    length = monthrange(year, month + 1)[1]
    # An allow of 31 January is a month old on the last day of February.
    ends_month = today.day == monthrange(today.year, today.month)[1]
    return date(year, month + 1, length if ends_month else min(today.day, length))
