"""Job files, and what can be done without a map."""

from collections.abc import Iterable, Mapping
from typing import Unpack

from graft import _native
from graft._arguments import (
    Path,
    RunOptions,
    Sources,
    Target,
    native_options,
    native_path,
    native_sources,
    native_target,
    perform,
)
from graft._values import Value
from graft.functions import Function
from graft.results import Diagnostic, JobReport, Parameter, Report


class Job:
    """A checked job, with its maps compiled."""

    def __init__(self, path: Path, functions: Iterable[Function] = ()) -> None:
        self._native = _native.Job(native_path(path), list(functions))

    def run(self, *, parameters: Mapping[str, Value] | None = None, threads: int = 0, memory: int = 0) -> JobReport:
        """Runs the steps in order, and raises the error of the first that fails."""
        options = native_options({"parameters": parameters or {}, "threads": threads, "memory": memory}, {})
        report: JobReport = perform(lambda task: self._native.start(task, options))
        return report

    @property
    def parameters(self) -> list[Parameter]:
        return self._native.parameters()

    @property
    def warnings(self) -> list[Diagnostic]:
        return self._native.warnings()


def convert(
    inputs: Sources,
    output: Target,
    *,
    structure: Path = "",
    types: bool = False,
    loop: str = "",
    **options: Unpack[RunOptions],
) -> Report:
    """Writes the inputs' data in the output's format, as `graft convert` does."""
    sources, target = native_sources(inputs), native_target(output)
    how = native_path(structure), types, loop, native_options(options, {})
    report: Report = perform(lambda task: _native.start_convert(task, sources, target, *how))
    return report


def validate(structure: Path, inputs: Sources) -> list[Diagnostic]:
    """Every violation of the structure in that file, in order."""
    violations: list[Diagnostic] = []
    perform(
        lambda task: _native.start_validate(task, native_path(structure), native_sources(inputs), violations.append)
    )
    return violations
