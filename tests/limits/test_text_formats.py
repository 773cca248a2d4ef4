"""The limits of XML, CSV and JSON. The large inputs come through a pipe."""

from itertools import chain

import pytest
from checks import COPY, DATA, ONE_ROW, ROWS, accepted, megabytes_of, refused

LONG_ROOM = 4096  # megabytes: a buffer that doubles, and the copy that is made of it


def xml(graft, body, prolog=""):
    return graft.mapping(COPY, [f"{prolog}<rows><row><a>1</a>{body}</row></rows>"], "--from", "xml")


def test_xml_nesting(graft):
    accepted(xml(graft, "<x>" * 998 + "</x>" * 998))
    refused(xml(graft, "<x>" * 999 + "</x>" * 999), DATA, "more than 1000 deep")


def test_xml_namespaces(graft):
    def declaring(count):
        return "<x " + " ".join(f'xmlns:p{n}="u:{n}"' for n in range(count)) + "/>"

    accepted(xml(graft, declaring(1000)))
    refused(xml(graft, declaring(1001)), DATA, "more than 1000 namespace declarations")


def doctype(*declarations):
    return "<!DOCTYPE rows [" + "".join(declarations) + "]>"


def test_xml_nesting_of_entities(graft):
    def nested(depth):
        return doctype('<!ENTITY e1 "x">', *(f'<!ENTITY e{n + 1} "&e{n};">' for n in range(1, depth)))

    accepted(xml(graft, "<b>&e1000;</b>", nested(1000)))
    refused(xml(graft, "<b>&e1001;</b>", nested(1001)), DATA, "inside more than 1000 others")


KILOBYTE = f'<!ENTITY k "{"x" * 1024}">'


def test_xml_size_of_an_entity(graft):
    # The comments are there so that the whole allowance is larger than one entity's.
    def using(kilobytes):
        return xml(graft, "<!-- -->" * 100_000 + "<b>&e;</b>", doctype(KILOBYTE, f'<!ENTITY e "{"&k;" * kilobytes}">'))

    accepted(using(8191))
    refused(using(8193), DATA, "expand too far", "8 MB")


def test_xml_size_of_all_entities(graft):
    # Each reference adds 1,024 bytes and allows 300 more.
    accepted(xml(graft, f"<b>{'&k;' * 8000}</b>", doctype(KILOBYTE)))
    refused(xml(graft, f"<b>{'&k;' * 12_000}</b>", doctype(KILOBYTE)), DATA, "expand too far", "100 times")


def test_xml_expansions_inside_the_dtd(graft):
    def expanding(count):
        return xml(graft, "", doctype('<!ENTITY % p "<!-- -->">', "%p;" * count))

    accepted(expanding(20_000))
    refused(expanding(30_000), DATA, "the entities inside it expand too far")


@pytest.mark.parametrize(
    "format, start, unit, end",
    [
        ("xml", "<rows><row><a>", "x", "</a></row></rows>"),
        ("xml", "<rows><row>", f"<x>{'x' * 1017}</x>", "</row></rows>"),
        ("xml", "<rows><!--", "x", "--></rows>"),
        ("xml", "", f"<!--{'x' * 1017}-->", "<rows/>"),
        ("csv", "a,b\n", "x", ",2\n"),
        ("csv", 'a,b\n"', "x" * 1023 + "\n", '",2\n'),
        ("csv", "", "x", ",a\n"),
        ("json", '[{"a": "', "x", '"}]'),
        ("jsonl", '{"a": "', "x", '"}\n'),
    ],
    ids=["xml-text", "xml-record", "xml-comment", "xml-prolog", "csv-row", "csv-quote", "csv-header", "json", "jsonl"],
)
def test_a_gigabyte_in_one_piece(graft, format, start, unit, end):
    feed = chain([start], megabytes_of(unit, 1030), [end])
    refused(graft.mapping(COPY, feed, "--from", format, megabytes=LONG_ROOM), DATA, "<stdin>", "1 GB")


def test_csv_columns(graft):
    def table(count):
        return ["a," + ",".join(f"c{n}" for n in range(1, count)) + "\n" + "1," * (count - 1) + "1\n"]

    accepted(graft.mapping(COPY, table(100_000)))
    refused(graft.mapping(COPY, table(100_001)), DATA, "more than 100000 columns")


@pytest.mark.parametrize("length, matches", [(2000, True), (2001, False)])
def test_csv_header_cell(graft, length, matches):
    name = "n" * length
    graft.write("rows.structure", f"format csv\nrows list {{ row 0..* {{ a string; {name} 0..1 string }} }}\n")
    accepted(graft.mapping(ROWS + f"row for row {{ a = a; b = {name} }}\n", [f"a,{name}\n1,2\n"]))
    assert (graft.folder / "out/result.csv").read_text() == ("a,b\n1,2\n" if matches else "a,b\n1,\n")


def test_csv_table_that_is_held_whole(graft):
    feed = chain(ONE_ROW, megabytes_of("1," + "x" * 1021 + "\n", 2060))
    refused(graft.mapping(ROWS + "row for . { n = Count(row); m = row[1]/a }\n", feed, megabytes=6144), DATA, "2 GB")


@pytest.mark.parametrize("format, around", [("json", "[{}]"), ("jsonl", "{}\n")])
def test_json_nesting(graft, format, around):
    def nested(depth):
        inner = depth - 1 - around.count("[")
        return [around.format('{"a": "1", "x": ' + "[" * inner + "]" * inner + "}")]

    accepted(graft.mapping(COPY, nested(1000), "--from", format))
    refused(graft.mapping(COPY, nested(1001), "--from", format), DATA, "more than 1000 deep")
