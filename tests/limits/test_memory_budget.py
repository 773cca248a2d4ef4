"""What outgrows --memory gives the right result within twice that figure."""

import os
import subprocess

import pytest
from checks import ROWS

MEGABYTES = 24
COUNT = 1_000_000
LOOKUP = ROWS + 'lookup $k rows = "keys.csv"\n'


def scrambled(n):
    return n * 7919 % COUNT


def lines(rows):
    return "a,b\n" + "".join(f"{a},{b}\n" for a, b in rows)


def keys():
    return ((f"{scrambled(n):06}", n) for n in range(COUNT))


def first_keys():
    return ((f"{scrambled(n):06}", n) for n in range(1000))


def peak_of(graft, text, source):
    graft.write("test.map", text)
    words = ["run", "test.map", source, "-o", "out.csv", "--memory", f"{MEGABYTES}M", "--threads", "2"]
    command = ["/usr/bin/time", "-f", "%M", "-o", "peak", os.environ["GRAFT"], *words]
    subprocess.run(command, cwd=graft.folder, check=True, timeout=600)
    return int((graft.folder / "peak").read_text()) / 1024


WORK = {
    "sort": (ROWS + "row for row sort by a { * }", "keys.csv", lambda: sorted(keys())),
    "distinct": (ROWS + "row for row distinct by a { * }", "keys.csv", keys),
    "group": (ROWS + "row for row group by a { a = a; b = Sum($group/b) }", "keys.csv", keys),
    "self join": (ROWS + "row for row join /row as $r on $r/a == a { a = a; b = $r/b }", "keys.csv", keys),
    "lookup": (LOOKUP + "row for row join $k/row as $r on $r/a == a { a = a; b = $r/b }", "few.csv", first_keys),
    "full join": (LOOKUP + "row for row full join $k/row as $r on $r/a == a { a = $r/a; b = $r/b }", "few.csv", keys),
    "many matches": (
        ROWS + 'row for row join all /row as $r on $r/b == b { a = a; b = PadLeft($r/a, 60, "0") }',
        "few.csv",
        lambda: ((a, other.zfill(60)) for a, _ in first_keys() for other, _ in first_keys()),
    ),
}


@pytest.mark.parametrize("text, source, wanted", WORK.values(), ids=WORK)
def test_within_twice_the_budget(graft, text, source, wanted):
    graft.write("keys.csv", lines(keys()))
    graft.write("few.csv", lines((a, "same") for a, _ in first_keys()))
    assert peak_of(graft, text + "\n", source) <= 2 * MEGABYTES
    same = (graft.folder / "out.csv").read_text() == lines(wanted())
    assert same
