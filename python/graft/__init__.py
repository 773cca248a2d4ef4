"""Graft maps data between XML, CSV, JSON and Excel.

readings = graft.Map("maps/readings.map")
for reading in readings.records("samples/readings.xml", "valid"):
    print(reading["Timestamp"])
"""

from graft._arguments import Input, Output
from graft._native import Lookup
from graft._native import version as _version
from graft.functions import Function
from graft.jobs import Job, convert, validate
from graft.maps import Map
from graft.records import Records
from graft.results import (
    DataError,
    DefinitionError,
    Diagnostic,
    Error,
    Field,
    FileError,
    JobReport,
    Parameter,
    Part,
    Place,
    Progress,
    Reject,
    Report,
    StepReport,
)

__version__ = _version()
__all__ = [
    "DataError",
    "DefinitionError",
    "Diagnostic",
    "Error",
    "Field",
    "FileError",
    "Function",
    "Input",
    "Job",
    "JobReport",
    "Lookup",
    "Map",
    "Output",
    "Parameter",
    "Part",
    "Place",
    "Progress",
    "Records",
    "Reject",
    "Report",
    "StepReport",
    "convert",
    "validate",
]
