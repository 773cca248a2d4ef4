"""Under a cap, a run gives its result or says that memory ran out. It never aborts."""

from itertools import chain

import pytest
from checks import COPY, FILE, ROWS, megabytes_of, refused

NO_MEMORY = "not enough memory"


@pytest.mark.parametrize(
    "format, start, end",
    [
        ("xml", "<rows><row><a>", "</a></row></rows>"),
        ("csv", "a\n", "\n"),
        ("json", '[{"a": "', '"}]'),
        ("jsonl", '{"a": "', '"}\n'),
    ],
    ids=["xml", "csv", "json", "jsonl"],
)
def test_a_record_larger_than_memory(graft, format, start, end):
    feed = chain([start], megabytes_of("x", 300), [end])
    refused(graft.mapping(COPY, feed, "--from", format, megabytes=256), FILE, NO_MEMORY)


WORK = {
    "xml": (COPY, "xml", "json", "<rows>", "<row><a>{}</a></row>", "</rows>"),
    "dtd": (COPY, "xml", "xml", '<!DOCTYPE rows [<!ENTITY e "x">]><rows>', "<row><a>&e;{}</a></row>", "</rows>"),
    "json": (COPY, "json", "csv.gz", "[", '{{"a": "{}"}},', "{}]"),
    "xlsx": (COPY, "csv", "xlsx", "a\n", "{}\n", ""),
    "sort": (ROWS + "row for row sort by a { a = a }\n", "csv", "csv", "a\n", "{}\n", ""),
    "distinct": (ROWS + "row for row distinct by a { a = a }\n", "csv", "csv", "a\n", "{}\n", ""),
    "regex": (ROWS + 'row for row { a = RegexReplace(a, "[0-9]{2}", "x") }\n', "csv", "csv", "a\n", "{}\n", ""),
}


@pytest.mark.parametrize("text, source, to, start, record, end", WORK.values(), ids=WORK)
def test_every_cap_up_to_enough(graft, text, source, to, start, record, end):
    graft.write(f"in.{source}", start + "".join(record.format(n) for n in range(200_000)) + end)
    least = next(cap for cap in range(16, 512, 2) if graft.run(["--version"], megabytes=cap)[0] == 0)
    statuses = []
    for cap in range(least, least + 80, 2):
        status, messages = graft.mapping(text, (), f"in.{source}", to=to, megabytes=cap)
        assert status == 0 or (status == FILE and "memory" in messages), (cap, status, messages)
        statuses.append(status)
    assert statuses[0] == FILE and 0 in statuses
