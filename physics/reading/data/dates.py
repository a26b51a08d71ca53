"""Reads dates such as 03/04/2025, in which the order of the day and the month shows only in the whole column."""

import datetime
import re
from collections.abc import Collection
from contextlib import suppress

EPOCH = datetime.date(1970, 1, 1)
# These are the beginnings of the months' names in English, German, Spanish and French.
MONTHS = (
    *("jan|jän|ene", "f[eé][bv]", "m[aä]r|mrz", "a[pbv]r", "ma[yi]", "jun|juin", "jul|juil", "aug|ago|aoû"),
    *("se[pt]", "o[ck]t", "nov", "d[eéi][cz]"),
)
ORDERS = (0, 1, 2), (1, 0, 2), (2, 1, 0)  # Each gives the places of the day, the month and the year.


def _month(text: str, others: Collection[str]) -> int:
    """A month's number. A name in another language will do if the column has no other month."""
    if text.isdigit():
        return int(text)
    known = (number for number, name in enumerate(MONTHS, 1) if re.match(name, text, re.IGNORECASE))
    return next(known, 1 if len(others) == 1 else 0)


def day_numbers(dates: Collection[str]) -> dict[str, int]:
    """The days from 1970 to each of a column's dates, or nothing if they cannot all be read.

    If they can be read in several orders, the one that makes the recording shortest is taken. So 01/02 and 02/02 are a
    day apart, and not a month.
    """
    parts = {date: re.findall(r"\d+|[^\W\d]+", date)[-3:] for date in dates}  # This leaves out a weekday.
    readings = []
    for day, month, year in ORDERS:
        with suppress(ValueError, IndexError, OverflowError):
            months, days = {one[month] for one in parts.values()}, {}
            for date, one in parts.items():
                whole_year = int(one[year]) + 2000 * (len(one[year]) <= 2)
                days[date] = (datetime.date(whole_year, _month(one[month], months), int(one[day])) - EPOCH).days
            readings.append(days)
    return min(readings, key=lambda days: max(days.values()) - min(days.values()), default={})
