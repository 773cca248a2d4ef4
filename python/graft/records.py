"""The records of a run, one by one."""

import atexit
import contextlib
import weakref
from collections.abc import Callable, Generator, Iterator
from typing import Any, Self

from graft._arguments import NativeTarget
from graft._decoding import DOCUMENT_FORMAT, LINES_FORMAT, LeafReader, decoder, record_field
from graft._native import Task
from graft.results import Field, Report

Start = Callable[[Task, NativeTarget], None]

_runs: "weakref.WeakSet[Generator[bytes, None, None]]" = weakref.WeakSet()


@atexit.register
def _end_runs() -> None:
    """A run must not call a host function once Python has begun to shut down."""
    for run in list(_runs):
        with contextlib.suppress(ValueError):  # another thread is reading it
            run.close()


def _lines(start: Start, branch: str, format: str, reports: list[Report]) -> Generator[bytes, None, None]:
    chunks: list[bytes] = []
    task = Task()
    try:
        start(task, NativeTarget(b"", chunks.append, format, branch))
        while task.step():
            if chunks and b"\n" in chunks[-1]:
                *lines, rest = b"".join(chunks).split(b"\n")
                chunks[:] = [rest]
                yield from lines
        reports.append(task.result())
    finally:
        task.close()


class Records(Iterator[Any]):
    """An iterator over a run, which goes on only as fast as it is read. Closing or dropping it ends the run."""

    def __init__(self, start: Start, branch: str, root: Field, leaf: LeafReader) -> None:
        record = record_field(root)
        self._decode = decoder(record or root, leaf)
        self._reports: list[Report] = []
        self._lines = _lines(start, branch, LINES_FORMAT if record else DOCUMENT_FORMAT, self._reports)
        _runs.add(self._lines)

    def __next__(self) -> Any:
        return self._decode(next(self._lines))

    @property
    def report(self) -> Report | None:
        """None until the last record has been passed."""
        return self._reports[0] if self._reports else None

    def close(self) -> None:
        self._lines.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
