"""What an executor needs to run a map."""

import pickle
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from pyspark import cloudpickle

from graft import _native
from graft._arguments import Input, MapOptions, NativeSource, Sources, native_sources
from graft._values import Value
from graft.maps import Map

_CHUNK_BYTES = 1 << 20


def _in_memory(source: NativeSource) -> list[Input]:
    if source.content is None:
        return [Input(Path(path).read_bytes(), source.format, path) for path in _native.list_files(source.name)]
    read = source.content
    content = read if isinstance(read, bytes) else b"".join(iter(lambda: read(_CHUNK_BYTES), b""))
    return [Input(content, source.format, source.name.decode(errors="replace"))]


class Shipment:
    """A map with its parameters and the bytes of its lookups, as read on the driver.

    Spark keeps a broadcast value in each Python worker, so a worker compiles the map and loads the lookups once.
    """

    def __init__(self, map: Map, parameters: Mapping[str, Value] | None, lookups: Mapping[str, Sources] | None) -> None:
        # A broadcast uses plain pickle, which cannot take the lambdas among host functions.
        self._map: bytes = cloudpickle.dumps(map)  # type: ignore[no-untyped-call,unused-ignore]
        self._parameters = dict(parameters or {})
        given = dict(lookups or {})
        if any(isinstance(each, _native.Lookup) for each in given.values()):
            raise TypeError("a loaded lookup cannot travel to the executors: give its path or its bytes")
        given |= {name: map.lookup_file(name) for name in map.lookups.keys() - given.keys()}
        self._lookups = {
            name: [each for source in native_sources(sources) for each in _in_memory(source)]
            for name, sources in given.items()
        }

    @cached_property
    def map(self) -> Map:
        map: Map = pickle.loads(self._map)
        return map

    @cached_property
    def options(self) -> MapOptions:
        # Spark gives a task one core.
        lookups = {name: self.map.load_lookup(name, inputs, threads=1) for name, inputs in self._lookups.items()}
        return {"parameters": self._parameters, "lookups": lookups, "threads": 1}
