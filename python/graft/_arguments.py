"""Inputs, outputs and options as callers give them, and as the extension module takes them."""

import io
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypedDict

from graft._native import Lookup, Task
from graft._values import Value, text_of
from graft.results import Part, Progress, Reject

Path = str | os.PathLike[str]


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


@dataclass(frozen=True)
class Input:
    """A source in a format, such as "csv(delimiter = ';')". Bytes and file objects can be given a file's `name`."""

    source: Path | bytes | bytearray | memoryview | Readable
    format: str = ""
    name: str = ""


@dataclass(frozen=True)
class Output:
    """A target for one branch, or in a format, or to `append` rows to. With `fields` off, braces are only braces."""

    target: Path | Writable
    format: str = ""
    branch: str = ""
    append: bool = False
    fields: bool = True


Source = Path | bytes | bytearray | memoryview | Readable | Input
Sources = Source | Sequence[Source]
Target = Path | Writable | Output


class RunOptions(TypedDict, total=False):
    parameters: Mapping[str, Value]
    rejects: Target | None
    on_reject: Callable[[Reject], object] | None
    on_progress: Callable[[Progress], object] | None
    validate: bool
    threads: int
    memory: int


class MapOptions(RunOptions, total=False):
    lookups: Mapping[str, Lookup | Sources]
    part: Part | None


class NativeSource(NamedTuple):
    name: bytes
    content: bytes | Callable[[int], bytes] | None  # None for a path
    format: str


class NativeTarget(NamedTuple):
    name: bytes
    write: Callable[[bytes], object] | None  # None for a path
    format: str = ""
    branch: str = ""
    append: bool = False
    fields: bool = False


class NativeOptions(NamedTuple):
    parameters: dict[str, str] = {}
    lookups: dict[str, Lookup] = {}
    rejects: NativeTarget | None = None
    on_reject: Callable[[Reject], object] | None = None
    on_progress: Callable[[Progress], object] | None = None
    validate: bool = False
    part: Part | None = None
    threads: int = 0
    memory: int = 0


def native_path(path: Path) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError("a path cannot hold a null byte")
    return name


def _stream_name(stream: object, method: str) -> bytes:
    if isinstance(stream, io.TextIOBase):
        raise TypeError("Graft reads and writes bytes: open the file in binary mode, or use its .buffer")
    if not hasattr(stream, method):
        raise TypeError(f"expected a path or a file object with {method}(), not {type(stream).__name__}")
    name = getattr(stream, "name", None)
    return os.fsencode(name) if name and isinstance(name, str | os.PathLike) else b"<stream>"


def _native_source(given: Source) -> NativeSource:
    described = given if isinstance(given, Input) else Input(given)
    source, name = described.source, os.fsencode(described.name)
    if isinstance(source, str) and source.lstrip().startswith(("<", '{"', "[{")) and not os.path.exists(source):
        raise TypeError("a str is a path: give a document as bytes, with .encode()")
    if isinstance(source, str | os.PathLike):
        return NativeSource(native_path(source), None, described.format)
    if isinstance(source, bytes | bytearray | memoryview):
        return NativeSource(name or b"<memory>", bytes(source), described.format)
    own_name = _stream_name(source, "read")
    return NativeSource(name or own_name, source.read, described.format)


def native_sources(given: Sources) -> list[NativeSource]:
    if isinstance(given, Sequence) and not isinstance(given, str | bytes | bytearray | memoryview):
        return [_native_source(source) for source in given]
    return [_native_source(given)]


def _writer(stream: Writable) -> Callable[[bytes], object]:
    if not isinstance(stream, io.RawIOBase):
        return stream.write

    def write_all(data: bytes) -> None:
        while data:  # an unbuffered file may take only some
            data = data[stream.write(data) or 0 :]

    return write_all


def as_output(target: Target) -> Output:
    return target if isinstance(target, Output) else Output(target)


def native_target(given: Target) -> NativeTarget:
    output = as_output(given)
    how = (output.format, output.branch, output.append)
    if isinstance(output.target, str | os.PathLike):
        return NativeTarget(native_path(output.target), None, *how, output.fields)
    return NativeTarget(_stream_name(output.target, "write"), _writer(output.target), *how)


def native_options(given: Mapping[str, Any], lookups: dict[str, Lookup]) -> NativeOptions:
    options = {**given, "lookups": lookups}
    for name in options.keys() - NativeOptions._fields:
        raise TypeError(f"there is no option {name!r}; the options are {', '.join(NativeOptions._fields)}")
    if "parameters" in options:
        options["parameters"] = {name: text_of(value) for name, value in options["parameters"].items()}
    if options.get("rejects") is not None:
        options["rejects"] = native_target(options["rejects"])
    for name in ("threads", "memory"):
        if not isinstance(count := options.get(name, 0), int) or count < 0:
            raise ValueError(f"{name} is a whole number from 0, not {count!r}")
    return NativeOptions(**options)


def perform(start: Callable[[Task], None]) -> Any:
    """Starts a task and serves it to its end. An exception on the way, such as KeyboardInterrupt, cancels it."""
    task = Task()
    try:
        start(task)
        while task.step():
            pass
        return task.result()
    finally:
        task.close()
