"""Spark's types for the elements of an output, and values that fit them."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Context, Decimal, Inexact, InvalidOperation
from typing import Any

from pyspark.sql import types

from graft._decoding import OWN_TEXT, WILDCARDS, Reader, python_leaf
from graft.results import DataError, Diagnostic, Field, Place, Reject

_DIGITS = 38
_USUAL_SCALE = 18

_TYPES: dict[str, types.DataType] = {
    "any": types.StringType(),
    "string": types.StringType(),
    "int32": types.IntegerType(),
    "int64": types.LongType(),
    "double": types.DoubleType(),
    "boolean": types.BooleanType(),
    "date": types.DateType(),
    "time": types.StringType(),
    "datetime": types.TimestampNTZType(),
}


def struct_of(members: Mapping[str, types.DataType]) -> types.StructType:
    return types.StructType([types.StructField(name, kind) for name, kind in members.items()])


REJECT_TYPE = struct_of(
    {"file": types.StringType(), "line": types.LongType()}
    | dict.fromkeys(["path", "value", "message", "record"], types.StringType())
)


def reject_value(reject: Reject) -> tuple[object, ...]:
    error = reject.error
    return error.place.file, error.place.line, error.path, error.value, error.message, reject.record


def _scale(field: Field) -> int:
    return _USUAL_SCALE if field.scale is None else field.scale


def _leaf_type(field: Field) -> types.DataType:
    return types.DecimalType(_DIGITS, _scale(field)) if field.type == "decimal" else _TYPES[field.type]


def _occurrences_type(field: Field) -> types.DataType:
    if field.name in WILDCARDS:
        return types.ArrayType(struct_of({"name": types.StringType(), "value": type_of(field)}))
    return types.ArrayType(type_of(field)) if field.repeats else type_of(field)


def type_of(field: Field) -> types.DataType:
    """The type of one occurrence."""
    if field.is_list:
        return _occurrences_type(field.children[0])
    if field.type != "container" and (field.type == "any" or not field.children):
        return _leaf_type(field)
    members = {child.name: _occurrences_type(child) for child in field.children}
    return struct_of(members if field.type == "container" else members | {OWN_TEXT: _leaf_type(field)})


def _exact_decimal(field: Field) -> Reader:
    """Spark would round a decimal that does not fit its column."""
    exact = Context(prec=_DIGITS, traps=[Inexact, InvalidOperation])
    step = Decimal(1).scaleb(-_scale(field))

    def read(value: Any) -> Decimal:
        try:
            return Decimal(value).quantize(step, context=exact)
        except (Inexact, InvalidOperation):
            message = f"`{field.name}` is {value}, which does not fit Spark's decimal({_DIGITS}, {_scale(field)})"
            hint = "give the element a `scale` in the output's structure, or Round it in the map"
            raise DataError([Diagnostic(Place(), message, hint, value=str(value), target=field.name)]) from None

    return read


def _clock_time(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo is None else moment.astimezone(UTC).replace(tzinfo=None)


def _json_text(value: Any) -> str:
    """As json.dumps, which cannot write a Decimal with all its digits."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{_json_text(key)}:{_json_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_json_text, value)) + "]"
    return str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)


def spark_leaf(field: Field) -> Reader:
    if field.type == "decimal":
        return _exact_decimal(field)
    readers: dict[str, Reader] = {"any": _json_text, "time": str, "datetime": _clock_time}
    return readers.get(field.type) or python_leaf(field)
