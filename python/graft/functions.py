"""Python functions that maps can call."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from graft._values import READERS, Value, text_of
from graft.results import ValueType

Scalar = str | int | float | bool | None


@dataclass(frozen=True)
class Function:
    """`call`, under a name that maps can use. Any argument may be None, and an exception is a data error.

    It is called from many threads, in no set order and perhaps twice for one record, so it should have no effects.
    """

    name: str
    parameters: Sequence[ValueType]
    result: ValueType
    call: Callable[..., Value | None]

    def call_with_scalars(self, scalars: list[Scalar]) -> Scalar:
        pairs = zip(self.parameters, scalars, strict=True)
        value = self.call(*[None if scalar is None else READERS[kind](scalar) for kind, scalar in pairs])
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(f"it gave {value}, which is no number")
        if value is None or isinstance(value, float) or (isinstance(value, int) and value.bit_length() < 64):
            return value
        return text_of(value)
