import gzip
import io
import itertools
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path

import graft
import pytest
from conftest import PROJECT
from orders import ROWS, encode, make_map, make_orders

CLEANSED = b"""Timestamp,AmbientTempF,ProbeTempF,Humidity
2019-01-07T03:25:00,41.6,35,70
2019-02-05T00:04:00,45,-999,68
2019-12-30T12:40:00,-3.5,30.25,91
"""


class Endless:
    name = "endless.jsonl"

    def __init__(self):
        self.given = 0
        self.lines = itertools.cycle(b'{"id": 1, "note": "n", "price": 2}\n')

    def read(self, size):
        self.given += size
        return bytes(itertools.islice(self.lines, size))


def test_the_manual(run_page):
    run_page("python.md")


def test_the_version_is_the_librarys():
    assert graft.__version__ == tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["version"]


def test_every_kind_of_input_and_output(examples):
    readings = pickle.loads(pickle.dumps(graft.Map("maps/readings.map")))
    path = Path("samples/readings.xml")
    data = path.read_bytes()
    with path.open("rb") as file:
        for source in (path, str(path), "samples/read*.xml", data, bytearray(data), gzip.compress(data), file, [data]):
            assert readings.transform(source, "cleansed", "csv") == CLEANSED
    with open("stream.csv", "wb", buffering=0) as stream:
        report = readings.run(data, [graft.Output(stream, branch="cleansed"), graft.Output("a.csv", branch="cleansed")])
    assert Path("stream.csv").read_bytes() == Path("a.csv").read_bytes() == CLEANSED
    assert (report.read, report.written) == (3, {"cleansed": 3})


def test_records_have_the_types_of_the_structure():
    typed = """root list { row 0..* {
      exact decimal; real double; count int64; yes boolean; at time; moment datetime; missing 0..1 string
      day date(pattern = "dd.MM.y")
      tags list { tag 0..* int32 }
      total decimal { @unit string }
      keyed { * 0..* int32 }
      extra any
    } }"""
    line = b"""{"exact": 12345678901234567890.10, "real": 2, "count": "7", "yes": true, "at": "23:59",
      "moment": "2024-01-02T03:04:05Z", "day": "31.12.2024", "tags": 4, "total": {"@unit": "EUR", "#text": 3},
      "keyed": {"a": 1, "a": 2}, "extra": {"x": [1.50]}}"""
    [record] = make_map("row for row { * }", typed, "source").records(graft.Input(b"[" + line + b"]", "json"))
    expected = {
        "exact": Decimal("12345678901234567890.10"),
        "real": 2.0,
        "count": 7,
        "yes": True,
        "at": time(23, 59),
        "moment": datetime(2024, 1, 2, 3, 4, 5, tzinfo=UTC),
        "missing": None,
        "day": date(2024, 12, 31),
        "tags": [4],
        "total": {"@unit": "EUR", "#text": Decimal(3)},
        "keyed": {"*": [{"name": "a", "value": 1}, {"name": "a", "value": 2}]},
        "extra": {"x": [Decimal("1.50")]},
    }
    assert repr(record) == repr(expected)


def test_records_stream_and_stop():
    source = Endless()
    with make_map(ROWS).records(source, threads=2) as records:
        assert [record["twice"] for record in itertools.islice(records, 5000)] == [4] * 5000
    assert source.given < 8 << 20
    assert records.report is None


def test_records_come_in_order_with_a_report():
    orders = make_orders(5000)
    records = make_map(ROWS).records(graft.Input(encode(orders, "csv"), "csv"))
    assert [(each["id"], each["note"]) for each in records] == [(each["id"], each["note"]) for each in orders]
    assert records.report.read == 5000


def test_errors_have_their_place(tmp_path):
    with pytest.raises(graft.DefinitionError) as caught:
        make_map("row for order { a = prise }")
    assert caught.value.place == graft.Place("test.map", 3, 21)
    assert "price" in caught.value.diagnostics[0].hint

    bad = graft.Input(b"id,note,price\n1,a,2\n2,b,oops\n", name="bad.csv")
    with pytest.raises(graft.DataError, match="bad.csv:3") as caught:
        make_map(ROWS).run(bad, tmp_path / "out.csv")
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics[0].value == "oops"
    assert not any(tmp_path.iterdir())
    with pytest.raises(graft.DataError):
        list(make_map(ROWS).records(bad))
    with pytest.raises(graft.FileError):
        make_map(ROWS).transform(tmp_path / "missing.csv")


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [("<orders/>", {}, "encode"), (io.StringIO(), {}, "binary"), (7, {}, "int"), (b"[]", {"param": {}}, "parameters")],
)
def test_mistaken_arguments_are_named(source, options, words):
    with pytest.raises(TypeError, match=words):
        make_map(ROWS).transform(source, **options)


def test_rejects():
    found, lines = [], io.BytesIO()
    source = graft.Input(encode(make_orders(4, bad={2}), "jsonl"), "jsonl")
    assert [each["id"] for each in make_map(ROWS).records(source, on_reject=found.append, rejects=lines)] == [0, 1, 3]
    assert [(each.error.place.line, json.loads(each.record)["id"]) for each in found] == [(3, 2)]
    assert json.loads(lines.getvalue())["value"] == "oops"


def test_a_lookup_is_loaded_once(tmp_path):
    names = tmp_path / "names.csv"
    names.write_text("id,note,price\n1,one,0\n")
    map = make_map("lookup $names source\nrow for order join $names/order as $n on $n/id == id { name = $n/note }")
    loaded = map.load_lookup("names", names)
    names.write_text("id,note,price\n1,changed,0\n")
    assert map.transform(b'[{"id": 1}]', lookups={"names": loaded}) == b'{"name":"one"}\n'
    assert map.transform(b'[{"id": 1}]', lookups={"names": names}) == b'{"name":"changed"}\n'


def test_a_lookup_keeps_to_the_memory_of_its_run(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    map = make_map("lookup $names source\nrow for order join $names/order as $n on $n/id == id { name = $n/note }")
    lookups = {"names": json.dumps([{"id": id, "note": f"name {id}"} for id in range(100_000)]).encode()}
    assert map.transform(b'[{"id": 7}]', lookups=lookups) == b'{"name":"name 7"}\n'
    with pytest.raises(graft.FileError, match="absent"):
        map.transform(b'[{"id": 7}]', lookups=lookups, memory=1 << 20)


def test_host_functions_from_many_threads():
    share = graft.Function("Share", ["decimal", "int32"], "decimal", lambda price, among: price / among)
    map = make_map("row for order { each = Share(price, id) }", functions=[share])
    message = json.dumps([{"id": 4, "price": 1.1}] * 5000).encode()
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(map.transform, [message] * 3)) == {b'{"each":0.275}\n' * 5000}
    with pytest.raises(graft.DataError, match="Share failed: DivisionByZero"):
        map.transform(b'[{"id": 0, "price": 1}]')


def test_an_exception_from_a_callback_comes_out_unchanged(tmp_path):
    def stop(progress):
        raise LookupError(progress.records)

    with pytest.raises(LookupError):
        make_map(ROWS).run(Endless(), tmp_path / "out.csv", on_progress=stop)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("small", [True, False])
def test_the_gil_is_released(tmp_path, small):
    """The run waits for a pipe that only another Python thread can fill."""
    pipe = tmp_path / "pipe.csv"
    os.mkfifo(pipe)
    threading.Timer(0.1, pipe.write_text, ["id,note,price\n1,a,2\n"]).start()
    map = make_map(f'lookup $piped source = "{pipe}"\nrow for $piped/order {{ id = id }}')
    assert map.transform(b"[]" if small else io.BytesIO(b"[]")) == b'{"id":1}\n'


def run_script(body, *arguments):
    script = f"import sys, graft; from orders import *\n{body}"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", script, *arguments], cwd=Path(__file__).parent, **pipes)


@pytest.mark.parametrize("source", ["sys.stdin.buffer", "encode(make_orders(50000), 'json')"])
def test_ctrl_c_ends_a_run_that_waits_or_works(tmp_path, source):
    body = f"""import signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
map, source = make_map("row for order {{ n = Sum(. * 2 for Range(1, 100)) }}"), {source}
threading.Timer(0.3, print, ["running"], {{"flush": True}}).start()
map.run([source] * 1000, sys.argv[1])"""
    with run_script(body, tmp_path / "out.csv") as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == -signal.SIGINT
    assert not any(tmp_path.iterdir())


def test_python_can_exit_in_the_middle_of_records():
    body = """same = graft.Function("Same", ["int64"], "int64", lambda n: n)
records = make_map("row for order { id = Same(id) }", functions=[same]).records(encode(make_orders(50000), "json"))
next(records)"""
    with run_script(body) as child:
        assert (child.communicate(timeout=60)[1], child.returncode) == (b"", 0)
