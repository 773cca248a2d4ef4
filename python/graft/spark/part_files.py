"""A map's output as a folder of part files."""

import re
import shutil
import time
import uuid
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from pyspark.sql import SparkSession

from graft._arguments import MapOptions, Output, Sources
from graft._values import Value
from graft.maps import Map
from graft.results import Report
from graft.spark.planning import PART_BYTES, Files, Piece, plan
from graft.spark.shipment import Shipment

# Spark and Hadoop pass over names that start with `_` when they read a folder.
_ATTEMPTS = "_temporary"
_REJECTS = "_rejects"


def _attempt(
    shipment: Shipment, piece: Piece, folder: Path, branch: str, format: str, rejects: bool
) -> tuple[Path, Report]:
    """Each attempt has files of its own, so one that fails, or is run twice at once, spoils nothing."""
    path = folder / _ATTEMPTS / uuid.uuid4().hex
    rejects_file = Output(path.with_suffix(".rejects"), fields=False) if rejects else None
    options: MapOptions = {"part": piece.part, "rejects": rejects_file}
    output = Output(path, format, branch, fields=False)
    return path, shipment.map.run(piece.inputs(), output, **shipment.options | options)


def _publish(attempts: list[tuple[Path, Report]], folder: Path, extension: str) -> None:
    digits = max(5, len(str(len(attempts) - 1)))
    for number, (path, report) in enumerate(attempts):
        name = f"part-{number:0{digits}}"
        path.rename(folder / f"{name}.{extension}")
        if report.rejected:
            (folder / _REJECTS).mkdir(exist_ok=True)
            path.with_suffix(".rejects").rename(folder / _REJECTS / f"{name}.jsonl")
    (folder / "_SUCCESS").touch()


def _total(reports: list[Report], seconds: float) -> Report:
    written: Counter[str] = Counter()
    for report in reports:
        written.update(report.written)
    warnings = list(dict.fromkeys(warning for report in reports for warning in report.warnings))
    read, rejected = sum(report.read for report in reports), sum(report.rejected for report in reports)
    return Report(read, rejected, dict(written), warnings, seconds)


def write(
    spark: SparkSession,
    map: Map,
    inputs: Files,
    folder: str | Path,
    branch: str = "",
    *,
    format: str = "",
    parameters: Mapping[str, Value] | None = None,
    lookups: Mapping[str, Sources] | None = None,
    rejects: bool = False,
    per_file: bool = False,
    part_bytes: int = PART_BYTES,
) -> Report:
    """Fills a new or empty folder with a whole document for each piece of the input, and then `_SUCCESS`.

    A data error fails the job, unless `rejects` is on: then the record goes to a file in `_rejects`.
    """
    started = time.monotonic()
    format = format or map.output_format
    extension = re.match(r"\s*(\w+)", format)
    if not extension:
        raise ValueError('the output\'s structure names no format: give one, such as format="csv"')
    if "://" in str(folder):
        raise ValueError("the folder is a path that every executor can open; for other stores, use DataFrame.write")
    target = Path(folder).absolute()
    if target.exists() and any(target.iterdir()):
        raise FileExistsError(f"{target} is not empty: remove it, or name another folder")

    shipped = spark.sparkContext.broadcast(Shipment(map, parameters, lookups))
    pieces = plan(spark.sparkContext, shipped, inputs, branch, part_bytes, per_file)
    (target / _ATTEMPTS).mkdir(parents=True)
    try:
        attempts = pieces.map(lambda piece: _attempt(shipped.value, piece, target, branch, format, rejects)).collect()
        _publish(attempts, target, extension[1])
    finally:
        shutil.rmtree(target / _ATTEMPTS, ignore_errors=True)
    return _total([report for _, report in attempts], time.monotonic() - started)
