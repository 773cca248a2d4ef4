"""Divides the input files into pieces that can be mapped alone. Spark schedules them."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyspark import RDD, Broadcast, SparkContext

from graft import _native
from graft._arguments import Input, Path, native_sources
from graft.maps import Map
from graft.results import DefinitionError, Diagnostic, FileError, Part, Place
from graft.spark.shipment import Shipment

Files = Path | Input | Sequence[Path | Input]

PART_BYTES = 128 << 20

_IN_SPARK = (
    "Let the map give one plain row for each record, read those with graft.spark.read, and do the rest on the "
    "DataFrame: orderBy for `sort by`, groupBy and agg for `group by` and totals, dropDuplicates for `distinct by`, "
    "limit for `limit`, a Window for `carry` and LoopIndex, and join for a `full join` or a join of the input with "
    "itself. If each file is meant to be mapped on its own, say per_file=True."
)


class NeedsWholeInput(DefinitionError):
    """The map's result would be wrong if its input were mapped in pieces."""


def refuse_in_pieces(map: Map, reasons: list[str]) -> None:
    if reasons:
        message = "this map cannot run in pieces: " + "; ".join(reasons)
        raise NeedsWholeInput([Diagnostic(Place(map.definitions()[0]), message, _IN_SPARK)])


@dataclass(frozen=True)
class File:
    path: str
    format: str
    size: int
    modified: int

    def as_input(self) -> Input:
        """Byte ranges, and a retry's rows, are right only for the file that was planned."""
        if self != _file_at(self.path, self.format):
            raise FileError([Diagnostic(Place(self.path), f"{self.path} has changed since the job was planned")])
        return Input(self.path, self.format)


@dataclass(frozen=True)
class Piece:
    """What one run reads: some whole files, or a part of one."""

    files: tuple[File, ...]
    part: Part | None = None

    def inputs(self) -> list[Input]:
        return [file.as_input() for file in self.files]


def _file_at(path: str, format: str) -> File:
    status = os.stat(path)
    return File(path, format, status.st_size, status.st_mtime_ns)


def _list_files(inputs: Files) -> list[File]:
    files: list[File] = []
    for source in native_sources(inputs):
        if source.content is not None or b"://" in source.name:
            raise TypeError(
                "the inputs are paths that every executor can open; for documents elsewhere, load them with "
                'spark.read.format("binaryFile") and use graft.spark.transform'
            )
        files += [_file_at(os.path.abspath(path), source.format) for path in _native.list_files(source.name)]
    if not files:
        raise DefinitionError([Diagnostic(Place(), "there is no input")])
    return files


def _cut(shipment: Shipment, file: File, part_bytes: int) -> list[Piece]:
    whole = Piece((file,))
    with open(file.path, "rb") as stream:
        if stream.read(2) == b"\x1f\x8b":  # each part would have to undo all of the gzip
            return [whole]
    parts = shipment.map.split(file.as_input(), part_bytes)
    return [replace(whole, part=part) for part in parts] if len(parts) > 1 else [whole]


def _pieces(context: SparkContext, shipped: "Broadcast[Shipment]", files: list[File], part_bytes: int) -> list[Piece]:
    large = [file for file in files if file.size > part_bytes]
    cuts = {}
    if large:
        scans = context.parallelize(large, len(large))
        cuts = dict(zip(large, scans.map(lambda file: _cut(shipped.value, file, part_bytes)).collect(), strict=True))
    enough = min(part_bytes, sum(file.size for file in files) / context.defaultParallelism)
    groups: list[list[File]] = []
    filled = math.inf
    for file in files:
        if file in cuts or filled >= enough:
            groups.append([])
            filled = 0
        groups[-1].append(file)
        filled += file.size
    return [piece for group in groups for piece in cuts.get(group[0], [Piece(tuple(group))])]


def plan(
    context: SparkContext, shipped: "Broadcast[Shipment]", inputs: Files, branch: str, part_bytes: int, per_file: bool
) -> "RDD[Piece]":
    """The pieces, in the order of the input."""
    if part_bytes < 1:
        raise ValueError("part_bytes must be at least 1")
    files = _list_files(inputs)
    if per_file:
        pieces = [Piece((file,)) for file in files]
        tasks = min(len(files), max(context.defaultParallelism, sum(file.size for file in files) // part_bytes))
    else:
        map = shipped.value.map
        refuse_in_pieces(map, map.needs_whole_input(branch, several_files=len(files) > 1))
        pieces = _pieces(context, shipped, files, part_bytes)
        tasks = len(pieces)
    return context.parallelize(pieces, tasks)
