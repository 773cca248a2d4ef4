"""Values on their way between Python and Graft, where decimals, dates and times travel as text."""

from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

Value = str | int | float | bool | Decimal | date | time | datetime


def _date_from(text: str) -> date:
    return date.fromisoformat(text[: len("2024-12-31")])  # a Python date has no offset


def _unchanged(value: object) -> object:
    return value


# By the name of a type, what makes a Python value of Graft's.
READERS: dict[str, Callable[[Any], object]] = {
    "any": _unchanged,
    "string": str,
    "int32": int,
    "int64": int,
    "decimal": Decimal,
    "double": float,
    "boolean": bool,
    "date": _date_from,
    "time": time.fromisoformat,
    "datetime": datetime.fromisoformat,
}


def text_of(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, str | int | float):
        return str(value)
    raise TypeError(f"a value is text, a number, a bool, a date or a time, not {type(value).__name__}")
