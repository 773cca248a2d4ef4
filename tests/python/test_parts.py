"""Byte ranges, without Spark: together they give what the whole file gives."""

from decimal import Decimal

import graft
import pytest
from orders import ROWS, encode, make_map, make_orders

MARK = b"\xef\xbb\xbf"


def outcome(map, source, parts):
    rejects = []
    rows = [row for part in parts for row in map.records(source, "row", part=part, on_reject=rejects.append)]
    return rows, [(each.error.place.line, each.error.value, each.record) for each in rejects]


def in_parts(map, source, part_bytes):
    assert map.needs_whole_input("row") == []
    parts = map.split(source, part_bytes)
    assert len(parts) > 1
    result = outcome(map, source, parts)
    assert result == outcome(map, source, [None])
    return result


@pytest.mark.parametrize("format", ["xml", "csv", "jsonl", "json"])
@pytest.mark.parametrize("part_bytes", [1, 97, 1000])
@pytest.mark.parametrize("marked", [False, True])
def test_no_record_is_lost_or_doubled(format, part_bytes, marked):
    orders = make_orders(80, bad={0, 41, 79})
    options = '(encoding = "latin1")' if marked else ""
    source = graft.Input(MARK * marked + encode(orders, format), format + options)
    rows, rejects = in_parts(make_map(ROWS), source, part_bytes)
    good = [(each["id"], each["note"], 2 * Decimal(each["price"])) for each in orders if each["price"] != "oops"]
    assert [(row["id"], row["note"], row["twice"]) for row in rows] == good
    assert [value for _, value, _ in rejects] == ["oops"] * 3


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("Orders of May\r\rid;note;price\r" + "1;a,b,c;2\r" * 40, "csv"),
        ("sep=|\nid|note|price\n" + "1|a;b;c|2\n\n" * 40 + "1|z|2", "csv"),
        ("1\ta\t2\n" * 40, "tsv(header = false)"),
        ("junk\njunk\n" + "1,a,2\n" * 40, "csv(header = false, skip = 2)"),
    ],
)
def test_tables_as_people_save_them(text, format):
    assert len(in_parts(make_map(ROWS), graft.Input(text.encode(), format), 30)[0]) >= 40


def test_records_see_what_is_around_them():
    structure = "file { title string; batch 0..* { @id string; item 1..* int32; name string }; footer string }"
    map = make_map("row for batch/item { n = .; id = ../@id; name = ../name; ends = /title & /footer }", structure)
    batches = "".join(f'<batch id="{n}">{"<item>1</item>" * 9}<name>b{n}</name></batch>' for n in range(9))
    text = f"<file><title>T</title>{batches}<footer>F</footer></file>"
    rows, _ = in_parts(map, text.encode(), 20)
    assert rows == [{"n": 1, "id": str(n), "name": f"b{n}", "ends": "TF"} for n in range(9) for _ in range(9)]


def test_namespaces_reach_every_part():
    map = make_map("row for batch/item { n = . }", 'namespace "urn:a"\nfile { batch 1..* { item 1..* int32 } }')
    batch = '<b:batch xmlns:b="urn:a">' + "<b:item>1</b:item><item>2</item>" * 9 + "</b:batch>"
    assert len(in_parts(map, f'<file xmlns="urn:a">{batch * 3}</file>'.encode(), 20)[0]) == 54


def test_what_bytes_alone_cannot_tell_is_not_cut():
    body = "<orders>" + "<order><id>1</id><note>&e;</note></order>" * 50 + "</orders>"
    assert make_map(ROWS).split(f'<!DOCTYPE orders [<!ENTITY e "x">]>{body}'.encode(), 10) == []
    assert make_map(ROWS).split(body.encode("utf-16"), 10) == []
    assert (
        make_map(ROWS).split(graft.Input(b"id,note,price\n" + b"1,\xe9,2\n" * 50, 'csv(encoding = "latin1")'), 10) == []
    )


@pytest.mark.parametrize(
    "statement",
    [
        "row for order sort by id { a = id }",
        "row for order group by id { a = id }",
        "row for order group adjacent by id { a = id }",
        "row for order distinct by id { a = id }",
        "row for order limit 3 { a = id }",
        "row for order { a = LoopIndex() }",
        "row for order carry $c = 0 then $c + id { a = $c }",
        "row for order { a = price / Sum(/order/price) }",
        "row for order { a = Count(../order) }",
        "row for order { a = Count(/.//id) }",
        "row for order { a = /order[1]/id }",
        "row for order[2] { a = id }",
        "row for (id for order distinct by id) { a = . }",
        "row for (id for order sort by id) { a = . }",
        "row for (LoopIndex() for order) { a = . }",
        "row for order join /order as $o on $o/id == id { a = $o/note }",
        "let $top = Maximum(order/id)\nrow for order where id == $top { a = id }",
        "assert Count(order) > 2, 'few'\nrow for order { a = id }",
        "row for Range(1, 3) { a = . }",
        "lookup $l source\nrow for order full join $l/order as $o on $o/id == id { a = $o/note }",
        "lookup $l source\nrow for $l/order { a = id }",
        "row { a = Sum(order/price) }",
    ],
)
def test_a_map_that_looks_at_other_records_says_so(statement):
    assert make_map(statement, output="rows as json").needs_whole_input("row")


def test_only_the_branch_that_needs_the_whole_input_says_so():
    map = make_map(
        "big for order where id > 3 { * }\nrest for order otherwise { * }\nn = Count(order)", output="o as json"
    )
    assert [bool(map.needs_whole_input(branch)) for branch in ("big", "rest", "n", "")] == [False, False, True, True]


def test_a_header_read_outside_the_loop_belongs_to_no_one_file():
    structure = "file { title string; item 0..* int32 }"
    outside = make_map("let $title = First(title)\nrow for item { title = $title }", structure)
    assert not outside.needs_whole_input() and outside.needs_whole_input(several_files=True)
    assert not make_map("row for item { title = /title }", structure).needs_whole_input(several_files=True)
