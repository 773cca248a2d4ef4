"""Typed records, from the JSON that a run writes and the shape of its output."""

import json
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from graft._values import READERS
from graft.results import Field

Reader = Callable[[Any], object]
LeafReader = Callable[[Field], Reader]

DOCUMENT_FORMAT = "json(indent = false, plain = true)"
LINES_FORMAT = "jsonl(plain = true)"
OWN_TEXT = "#text"
WILDCARDS = ("*", "@*")


def record_field(root: Field) -> Field | None:
    """The one repeating element that is all there is in a document, perhaps inside wrappers."""
    field = root
    while len(field.children) == 1 and field.type == "container" and field.children[0].name not in WILDCARDS:
        field = field.children[0]
        if field.repeats:
            return field
    return None


def python_leaf(field: Field) -> Reader:
    return READERS[field.type]


class _Object(dict[str, Any]):
    """A JSON object that also keeps the keys that it had twice, as a wildcard's occurrences can be."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def _has_wildcard(field: Field) -> bool:
    return any(child.name in WILDCARDS or _has_wildcard(child) for child in field.children)


def _or_none(read: Reader) -> Reader:
    return lambda value: None if value is None else read(value)


def _occurrences_reader(field: Field, leaf: LeafReader) -> Reader:
    read = _or_none(_reader(field, leaf))
    if not field.repeats:
        return read
    return lambda items: [read(item) for item in items or ()]


def _reader(field: Field, leaf: LeafReader) -> Reader:
    if field.is_list:
        return _occurrences_reader(field.children[0], leaf)
    if field.type != "container" and (field.type == "any" or not field.children):
        return leaf(field)
    named = {each.name: _occurrences_reader(each, leaf) for each in field.children if each.name not in WILDCARDS}
    if field.type != "container":
        named[OWN_TEXT] = _or_none(leaf(field))
    wildcards = {each.name: _or_none(_reader(each, leaf)) for each in field.children if each.name in WILDCARDS}

    def read_object(value: Any) -> dict[str, object]:
        record = {name: read(value.get(name)) for name, read in named.items()}
        for wildcard, read in wildcards.items():
            record[wildcard] = [
                {"name": name, "value": read(item)}
                for name, item in value.pairs
                if name not in named and (len(wildcards) == 1 or name.startswith("@") == wildcard.startswith("@"))
            ]
        return record

    return read_object


def decoder(field: Field, leaf: LeafReader = python_leaf) -> Callable[[bytes], Any]:
    """What turns the JSON of one occurrence of `field` into dicts, lists and the values that `leaf` makes."""
    parse = json.JSONDecoder(parse_float=Decimal, object_pairs_hook=_Object if _has_wildcard(field) else None).decode
    read = _or_none(_reader(field, leaf))
    return lambda text: read(parse(text.decode()))
