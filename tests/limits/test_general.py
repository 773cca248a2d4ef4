"""The limits of docs/limits.md."""

import json

import pytest
from checks import COPY, DATA, DEFINITION, MB, ONE_ROW, ROWS, accepted, refused, value


def test_nesting_in_definitions(graft):
    graft.write("deep.structure", "a {\n" * 1001 + "b string\n" + "}\n" * 1001)
    refused(graft.mapping("input deep\noutput out as csv\n"), DEFINITION, "deep.structure:", "more than 1000 deep")
    refused(graft.mapping(ROWS + "a {\n" * 1001 + "}\n" * 1001), DEFINITION, "test.map:", "more than 1000 deep")
    refused(graft.mapping(value("(" * 1001 + "1" + ")" * 1001)), DEFINITION, "test.map:", "more than 1000 deep")


def test_size_of_a_definition(graft):
    whole = COPY + "#" * (64 * MB - len(COPY) - 1) + "\n"
    accepted(graft.mapping(whole, ONE_ROW))
    refused(graft.mapping(whole + "\n"), DEFINITION, "test.map", "64 MB")
    graft.write("large.job", whole + "\n")
    refused(graft.run(["run", "large.job"]), DEFINITION, "large.job", "64 MB")
    graft.write("rows.structure", whole + "\n")
    refused(graft.mapping(COPY), DEFINITION, "rows.structure", "64 MB")


def test_size_of_a_value(graft):
    longer = 'Replace(PadLeft("", 1074, "x"), "x", PadLeft(a, 1000000, "y"))'
    refused(graft.mapping(value(f"StringLength({longer})"), ONE_ROW, megabytes=4096), DATA, "1 GB")


def test_calls_at_run_time(graft):
    counting = "function Down($n) = IfThenElse($n <= 0, 0, Down($n - 1) + 1)\n"
    accepted(graft.mapping(value("Down(ToInteger(a))") + counting, ["a\n990\n"]))
    refused(graft.mapping(value("Down(ToInteger(a))") + counting, ["a\n1001\n"]), DATA, "more than 1000 deep")


def test_calls_that_are_spelled_out(graft):
    def chain(depth, body):
        lines = [f"function F{n}($x) = {body.format(f'F{n + 1}')}\n" for n in range(1, depth)]
        return value("F1(a)") + "".join(lines) + f"function F{depth}($x) = $x\n"

    accepted(graft.mapping(chain(100, "{0}($x)"), ONE_ROW))
    refused(graft.mapping(chain(101, "{0}($x)")), DEFINITION, "more than 100 deep")
    doubling = chain(21, '{0}($x & "a") & {0}($x & "b")')
    refused(graft.mapping(doubling, megabytes=1024), DEFINITION, "1,000,000 terms")


@pytest.mark.parametrize(
    "kind, good, bad, text",
    [
        ("decimal", "9" * 38, "9" * 39, "38"),
        ("date", "9999-12-31", "10000-01-01", "9999"),
        ("date", "0001-01-01", "0000-12-31", "9999"),
    ],
)
def test_digits_and_years_that_are_read(graft, kind, good, bad, text):
    graft.write("rows.structure", f"format csv\nrows list {{ row 0..* {{ a {kind} }} }}\n")
    accepted(graft.mapping(COPY, [f"a\n{good}\n"]))
    refused(graft.mapping(COPY, [f"a\n{bad}\n"]), DATA, bad, text)


def test_digits_and_years_that_are_worked_out(graft):
    refused(graft.mapping(value("ToDecimal(a) + 1"), [f"a\n{'9' * 38}\n"]), DATA, "38 digits")
    refused(graft.mapping(value('AddToDateTime(ToDate(a), 1, "days")'), ["a\n9999-12-31\n"]), DATA, "1 to 9999")


def test_range(graft):
    refused(graft.mapping(value("Count(Range(ToInteger(a), 100000001))"), ONE_ROW), DATA, "limit of 100000000")


@pytest.mark.parametrize("function", ["PadLeft", "PadRight"])
def test_padding(graft, function):
    accepted(graft.mapping(value(f"{function}(a, 1000000)"), ONE_ROW))
    refused(graft.mapping(value(f"{function}(a, 1000001)"), ONE_ROW), DATA, "the limit is 1000000")


def test_warnings(graft):
    names = [f"c{n}" for n in range(101)]
    graft.write("wide.structure", "r { " + "; ".join(f"{n} 0..1 {{ x 0..1 string }}" for n in names) + " }\n")
    text = "input wide\noutput out as csv\n" + "".join(f"{n} = {n}/x\n" for n in names)
    document = "<r>" + "".join(f"<{n}><X>1</X></{n}>" for n in names) + "</r>"
    status, messages = graft.mapping(text, [document])
    assert status == 0 and messages.count("warning:") == 101 and "there are more warnings" in messages, messages[:600]


def imported(graft, name, text):
    graft.write(name, text)
    accepted(graft.run(["import", name, "-o", "found.structure"]))
    return (graft.folder / "found.structure").read_text()


def test_import_of_many_children(graft):
    found = imported(graft, "in.xml", "<r>" + "".join(f"<c{n}>1</c{n}>" for n in range(1001)) + "</r>")
    assert "c1000" not in found and "*" in found


def test_import_of_many_columns(graft):
    found = imported(graft, "in.json", json.dumps([{f"c{n}": 1 for n in range(16385)}]))
    assert "c16384" not in found and "*" in found


def test_import_of_many_paths(graft):
    found = imported(graft, "in.json", json.dumps({f"p{p}": {f"c{p}_{c}": 1 for c in range(500)} for p in range(101)}))
    assert "c0_0" in found and "c100_499" not in found and "any" in found
