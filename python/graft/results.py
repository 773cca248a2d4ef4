"""What Graft gives back: reports, descriptions of a map, and errors."""

from dataclasses import dataclass
from typing import Literal

ValueType = Literal["any", "string", "int32", "int64", "decimal", "double", "boolean", "date", "time", "datetime"]


@dataclass(frozen=True)
class Place:
    """Lines and columns count from 1, and are 0 if unknown. In a workbook, `cell` is like "Sheet1!B3"."""

    file: str = ""
    line: int = 0
    column: int = 0
    cell: str = ""


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. `str()` gives it as the command line shows it."""

    place: Place
    message: str
    hint: str = ""
    path: str = ""  # the input element
    value: str | None = None  # the value at fault
    target: str = ""  # the output element that was being made
    statement: Place = Place()  # in the map
    text: str = ""

    def __str__(self) -> str:
        return self.text or "\n".join(filter(None, [self.message, self.hint]))


class Error(Exception):
    """Whatever Graft refuses. `place` is that of the first of its `diagnostics`."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics
        self.place = diagnostics[0].place

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class DataError(Error):
    """The input is malformed, or does not fit the structures or the map."""


class DefinitionError(Error):
    """A structure, map or job has a mistake, or is used in a way that it does not allow."""


class FileError(Error):
    """A file cannot be read or written."""


@dataclass(frozen=True)
class Reject:
    """A record that had a data error and was left out, as its source text."""

    error: Diagnostic
    record: str


@dataclass(frozen=True)
class Progress:
    records: int
    bytes: int
    total_bytes: int | None


@dataclass(frozen=True)
class Report:
    read: int
    rejected: int
    written: dict[str, int]  # by branch
    warnings: list[Diagnostic]
    seconds: float


@dataclass(frozen=True)
class StepReport:
    place: Place
    step: str
    times: int
    totals: Report


@dataclass(frozen=True)
class JobReport:
    steps: list[StepReport]
    seconds: float


@dataclass(frozen=True)
class Part:
    """Bytes [begin, end) of a file, which hold whole records, and what makes a document of them."""

    begin: int
    end: int
    line: int
    opening: bytes
    closing: bytes


@dataclass(frozen=True)
class Field:
    """An element of a map's output. Where a recursive type meets itself again, it is "any"."""

    name: str
    type: ValueType | Literal["container"]
    scale: int | None
    optional: bool
    nullable: bool
    repeats: bool
    is_list: bool
    children: "list[Field]"


@dataclass(frozen=True)
class Parameter:
    name: str
    type: ValueType
    required: bool
