"""Maps made of text, and seeded orders in each format with what is awkward at a boundary."""

import csv
import io
import json
import random
from decimal import Decimal
from xml.sax.saxutils import escape

import graft

ORDERS = "orders list { order 0..* { id int64; note string; price decimal } }"
ROWS = "row for order { id = id; note = note; twice = price * 2; line = SourceLine() }"
NOTES = ["plain", "two\nlines", 'a "quote", and\n7,more,1', "</order><order>", "Zoë 東京", '},{"id":1}', "]]>"]


def make_map(statements, structure=ORDERS, output="rows as jsonl", functions=(), **structures):
    texts = {"test.map": f"input source\noutput {output}\n{statements}\n", "source.structure": structure}
    texts |= {f"{name}.structure": text for name, text in structures.items()}
    return graft.Map.from_texts("test.map", texts, functions)


def make_orders(count, bad=()):
    chance = random.Random(count)
    return [
        {
            "id": n,
            "note": chance.choice(NOTES),
            "price": "oops" if n in bad else str(Decimal(chance.randrange(9999)) / 100),
        }
        for n in range(count)
    ]


def encode(orders, format):
    if format == "jsonl":
        return "".join(json.dumps(order, ensure_ascii=False) + "\n" for order in orders).encode()
    if format == "json":
        return json.dumps(orders, indent=1).encode()
    if format == "xml":
        element = "<!-- <order> -->\n<order><id>{}</id><note>{}</note><price>{}</price></order>\n"
        body = "".join(element.format(order["id"], escape(order["note"]), order["price"]) for order in orders)
        return f'<?xml version="1.0"?>\n<orders\n>{body}</orders>\n'.encode()
    text = io.StringIO()
    writer = csv.DictWriter(text, ["id", "note", "price"])
    writer.writeheader()
    writer.writerows(orders)
    return text.getvalue().encode()
