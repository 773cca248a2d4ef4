"""A compiled map, and the ways to run it."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Self, Unpack

from graft import _native
from graft._arguments import (
    MapOptions,
    NativeOptions,
    NativeTarget,
    Output,
    Path,
    Source,
    Sources,
    Target,
    as_output,
    native_options,
    native_path,
    native_sources,
    native_target,
    perform,
)
from graft._decoding import LeafReader, python_leaf
from graft._native import Lookup
from graft.functions import Function
from graft.records import Records
from graft.results import DefinitionError, Diagnostic, Field, Parameter, Part, Place, Report

Targets = Target | Sequence[Target] | Mapping[str, Target]

# A document below this is mapped before anyone could press Ctrl-C, so it needs no task.
_SMALL_BYTES = 64 << 10
_PLAIN_OPTIONS = frozenset(["parameters", "lookups", "validate", "threads", "memory"])


def _native_targets(outputs: Targets) -> list[NativeTarget]:
    if isinstance(outputs, Mapping):
        return [native_target(replace(as_output(target), branch=branch)) for branch, target in outputs.items()]
    if isinstance(outputs, Sequence) and not isinstance(outputs, str):
        return [native_target(target) for target in outputs]
    return [native_target(outputs)]


class Map:
    """A checked map. It never changes, runs on any number of threads at once, and pickles with its definitions."""

    def __init__(self, path: Path, functions: Iterable[Function] = ()) -> None:
        self.functions = tuple(functions)
        self._native = _native.Map(native_path(path), list(self.functions))

    @classmethod
    def from_texts(cls, path: str, texts: Mapping[str, str], functions: Iterable[Function] = ()) -> Self:
        """The map at `path` among `texts`, which holds its structures too. No definition is read from disk."""
        made = cls.__new__(cls)
        made.functions = tuple(functions)
        by_path = {native_path(name): text for name, text in texts.items()}
        made._native = _native.Map(native_path(path), by_path, list(made.functions))
        return made

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[object, ...]]:
        return self.from_texts, (*self.definitions(), self.functions)

    def run(self, inputs: Sources, outputs: Targets, **options: Unpack[MapOptions]) -> Report:
        """Reads the inputs in turn, once for all the outputs. Files change only if the whole run succeeds."""
        arguments = native_sources(inputs), _native_targets(outputs), self._options(options)
        report: Report = perform(lambda task: self._native.start_run(task, *arguments))
        return report

    def transform(self, inputs: Sources, branch: str = "", format: str = "", **options: Unpack[MapOptions]) -> bytes:
        """The whole output, or one branch of it, as a document."""
        if type(inputs) is bytes and len(inputs) < _SMALL_BYTES and _PLAIN_OPTIONS.issuperset(options):
            return self._native.transform(inputs, branch, format, self._options(options) if options else None)
        result = io.BytesIO()
        self.run(inputs, Output(result, format, branch), **options)
        return result.getvalue()

    def records(
        self, inputs: Sources, branch: str = "", *, _leaf: LeafReader = python_leaf, **options: Unpack[MapOptions]
    ) -> Records:
        """The occurrences of the branch's repeating element, as dicts of typed values, while the input is read."""
        sources, native = native_sources(inputs), self._options(options)

        def start(task: _native.Task, target: NativeTarget) -> None:
            self._native.start_run(task, sources, [target], native)

        return Records(start, branch, self.shape(branch), _leaf)

    def load_lookup(self, name: str, inputs: Sources | None = None, *, threads: int = 0, memory: int = 0) -> Lookup:
        """Reads a lookup, from the map's default file if no input is given, for any number of this map's runs."""
        sources = native_sources(self.lookup_file(name) if inputs is None else inputs)
        options = native_options({"threads": threads, "memory": memory}, {})
        lookup: Lookup = perform(lambda task: self._native.start_lookup(task, name, sources, options))
        return lookup

    def lookup_file(self, name: str) -> str:
        """The default file of a lookup."""
        file = self.lookups.get(name)
        if file is None:
            problem = f"the lookup ${name} has no file" if name in self.lookups else f"the map has no lookup `{name}`"
            raise DefinitionError([Diagnostic(Place(self.definitions()[0]), problem)])
        return file

    @property
    def branches(self) -> list[str]:
        return self._native.branches()

    @property
    def parameters(self) -> list[Parameter]:
        return self._native.parameters()

    @property
    def lookups(self) -> dict[str, str | None]:
        """The default file of each lookup, by its name."""
        return self._native.lookups()

    @property
    def warnings(self) -> list[Diagnostic]:
        return self._native.warnings()

    @property
    def output_format(self) -> str:
        """The name of the format that the output's structure gives, or ""."""
        return self._native.output_format()

    def explain(self) -> str:
        """In plain words: what streams, and what is held in memory and why."""
        return self._native.explain()

    def shape(self, branch: str = "") -> Field:
        """The root of the document that holds a branch, or the whole output."""
        return self._native.shape(branch)

    def definitions(self) -> tuple[str, dict[str, str]]:
        """The path and the texts that `from_texts` needs to make this map again."""
        return self._native.definitions()

    def needs_whole_input(self, branch: str = "", several_files: bool = False) -> list[str]:
        """Each reason why mapping parts or files one by one would not give the result of mapping them together."""
        return self._native.needs_whole_input(branch, several_files)

    def split(self, file: Source, part_bytes: int) -> list[Part]:
        """Parts of about that size which together hold each record once, or none if the file cannot be cut."""
        sources = native_sources(file)
        parts: list[Part] = perform(lambda task: self._native.start_split(task, sources, part_bytes))
        return parts

    def _options(self, options: MapOptions) -> NativeOptions:
        threads, memory = options.get("threads", 0), options.get("memory", 0)
        lookups = {
            name: given if isinstance(given, Lookup) else self.load_lookup(name, given, threads=threads, memory=memory)
            for name, given in options.get("lookups", {}).items()
        }
        return native_options(options, lookups)
