"""What the tests of limits share."""

from itertools import repeat

DATA, DEFINITION, FILE = 1, 2, 3
MB = 1 << 20
ROWS = "input rows\noutput out as csv\n"
COPY = ROWS + "row for row { a = a }\n"
ONE_ROW = ["a,b\n1,2\n"]


def accepted(result):
    assert result[0] == 0, result[1]


def refused(result, status, *texts):
    assert result[0] == status and all(text in result[1] for text in texts), (result[0], result[1][:600])
    assert len(result[1]) < 50_000


def megabytes_of(unit, count):
    return repeat((unit * (MB // len(unit))).encode(), count)


def value(expression):
    return ROWS + f"row for row {{ a = {expression} }}\n"
