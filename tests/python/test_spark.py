"""A local cluster of two executor processes gives what a single process gives."""

import gzip
import json
import os
import shutil
import sys
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import graft
import graft.spark
import pyspark
import pytest
from orders import ORDERS, ROWS, encode, make_map, make_orders
from pyspark.sql import SparkSession


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    # The workers of a local cluster keep their files in Spark's home, so it gets one of its own.
    home = tmp_path_factory.mktemp("spark")
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    scala = next((home / "jars").glob("spark-core_*")).name.split("_")[1].split("-")[0]
    os.environ.update(SPARK_HOME=str(home), SPARK_SCALA_VERSION=scala, PYSPARK_PYTHON=sys.executable)
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="127.0.0.1")
    settings = {
        "spark.master": "local-cluster[2,1,1024]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.master.rest.enabled": "false",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
        "spark.cores.max": "2",
        "spark.task.maxFailures": "2",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(home / "warehouse"),
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.executorEnv.PYTHONPATH": os.environ["PYTHONPATH"],
    }
    session = SparkSession.builder.config(map=settings).getOrCreate()
    yield session
    session.stop()


def rows_of(frame):
    return [row.asDict(recursive=True) for row in frame.collect()]


def joined_parts(folder):
    assert (folder / "_SUCCESS").exists()
    return b"".join(path.read_bytes() for path in sorted(folder.glob("part-*")))


def test_byte_ranges_of_each_format_on_two_executors(spark, tmp_path):
    for format in ("xml", "csv", "jsonl"):
        (tmp_path / f"orders.{format}").write_bytes(encode(make_orders(300, bad={7, 250}), format))
    map, rejects = make_map(ROWS), []
    expected = list(map.records(tmp_path, on_reject=rejects.append))

    frame = graft.spark.read(spark, map, tmp_path, rejects_column="reject", part_bytes=3000)
    assert frame.rdd.getNumPartitions() > 12
    rows = rows_of(frame)
    found = [row.pop("reject") for row in rows]
    assert [row for row, reject in zip(rows, found, strict=True) if not reject] == expected
    assert len(expected) == 3 * 298
    assert [(each["file"], each["line"], each["record"]) for each in found if each] == [
        (each.error.place.file, each.error.place.line, each.record) for each in rejects
    ]
    executors = spark.sparkContext._jsc.sc().statusTracker().getExecutorInfos()
    assert len(executors) == 3  # with the driver


@pytest.mark.parametrize("call", ["read", "write"])
def test_a_task_that_dies_midway_is_retried(spark, tmp_path, call):
    source, died = tmp_path / "orders.csv", tmp_path / "died"
    source.write_bytes(encode(make_orders(20000, bad={3, 19000}), "csv"))

    driver = os.getpid()

    def die_once(number):
        if number == 18000 and os.getpid() != driver and not died.exists():
            died.touch()
            os._exit(1)
        return number

    map = make_map(
        ROWS.replace("id = id", "id = Risky(id)"), functions=[graft.Function("Risky", ["int64"], "int64", die_once)]
    )
    if call == "read":
        frame = graft.spark.read(spark, map, source, rejects_column="reject", part_bytes=250_000)
        assert rows_of(frame.where("reject is null").drop("reject")) == list(map.records(source, on_reject=id))
    else:
        out = tmp_path / "out"
        report = graft.spark.write(spark, map, source, out, rejects=True, part_bytes=250_000)
        assert joined_parts(out) == map.transform(source, rejects=tmp_path / "rejects.jsonl")
        rejected = b"".join(path.read_bytes() for path in sorted((out / "_rejects").iterdir()))
        assert rejected == (tmp_path / "rejects.jsonl").read_bytes()
        assert (report.read, report.rejected, report.written) == (20000, 2, {"row": 19998})
        assert sorted(os.listdir(out)) == ["_SUCCESS", "_rejects", "part-00000.jsonl", "part-00001.jsonl"]
    assert died.exists()


def test_definitions_and_lookups_travel(spark, tmp_path):
    home, inbox = tmp_path / "home", tmp_path / "inbox"
    home.mkdir()
    inbox.mkdir()
    (home / "source.structure").write_text(ORDERS)
    (home / "names.csv").write_text("id,note,price\n0,zero,0\n1,one,0\n")
    (home / "named.map").write_text("""input source
        output rows as csv
        lookup $names source = "names.csv"
        row for order join $names/order as $n on $n/id == id { name = $n/note }""")
    for number in range(9):
        (inbox / f"{number}.csv.gz").write_bytes(gzip.compress(encode(make_orders(5), "csv")))
    frame = graft.spark.read(spark, graft.Map(home / "named.map"), inbox)
    shutil.rmtree(home)
    assert [row.name for row in frame.collect()] == ["zero", "one"] * 9


def test_a_total_is_refused_unless_each_file_stands_alone(spark, tmp_path):
    for count in (2, 3):
        (tmp_path / f"{count}.csv").write_bytes(encode(make_orders(count), "csv"))
    map = make_map("row for order sort by id desc { id = id; of = Count(/order) }")
    with pytest.raises(graft.spark.NeedsWholeInput, match="(?s)sort by.*orderBy"):
        graft.spark.read(spark, map, tmp_path)
    with pytest.raises(graft.spark.NeedsWholeInput):
        graft.spark.write(spark, map, tmp_path, tmp_path / "out")
    frame = graft.spark.read(spark, map, tmp_path, per_file=True, part_bytes=10)
    assert [tuple(row) for row in frame.collect()] == [(1, 2), (0, 2), (2, 3), (1, 3), (0, 3)]


def test_a_failed_job_leaves_no_parts_and_a_full_folder_is_kept(spark, tmp_path):
    source = tmp_path / "orders.csv"
    source.write_bytes(b"id,note,price\n" + b"1,a,2\n" * 20 + b"1,a,oops\n")
    with pytest.raises(Exception, match="orders.csv:22"):
        graft.spark.write(spark, make_map(ROWS), source, tmp_path / "out", part_bytes=80)
    assert os.listdir(tmp_path / "out") == []
    with pytest.raises(FileExistsError):
        graft.spark.write(spark, make_map(ROWS), source, tmp_path)


def test_a_column_of_documents_is_typed_exactly(spark):
    structure = """doc { @id int32; sum decimal(scale = 2); day date; at datetime; extra any
      line 0..* { rate decimal } }"""
    map = make_map("*", structure, "source")
    good = {"@id": 1, "sum": "123456789012345678901234.50", "day": "2024-02-29", "at": "2024-01-01T01:00:00+02:00"}
    good |= {"extra": {"a": [1]}, "line": [{"rate": "0.000000000000000001"}, {"rate": "oops"}]}
    too_fine = good | {"line": [{"rate": "0.0000000000000000001"}]}
    frame = spark.createDataFrame([(json.dumps(good),), ("{broken",), (json.dumps(too_fine),), (None,)], "body string")
    typed = graft.spark.transform(spark, map, "body", rejects=True).alias("typed")
    first, broken, inexact, absent = (row["typed"] for row in rows_of(frame.select(typed)))
    assert first["result"] == {
        "@id": 1,
        "sum": Decimal("123456789012345678901234.50"),
        "day": date(2024, 2, 29),
        "at": datetime(2023, 12, 31, 23),
        "extra": '{"a":[1]}',
        "line": [{"rate": Decimal("1e-18")}],
    }
    assert [each["value"] for each in first["rejects"]] == ["oops"]
    assert (broken["result"], broken["rejects"][0]["record"]) == (None, "{broken")
    assert "decimal(38, 18)" in inexact["rejects"][0]["message"]
    assert absent is None


def test_a_text_column_keeps_its_letters_whatever_it_declares(spark):
    text = '<?xml version="1.0" encoding="ISO-8859-1"?><orders><order><note>Zoë</note></order></orders>'
    column = graft.spark.transform(spark, make_map("row for order { note = note }"), "body", format="csv")
    assert spark.createDataFrame([(text,)], "body string").select(column).first()[0].decode() == "note\nZoë\n"


def test_the_manual(spark, run_page):
    run_page("spark.md")
