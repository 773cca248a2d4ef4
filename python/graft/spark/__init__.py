"""Runs maps on Apache Spark: over many files, over byte ranges of large ones, or over a column of documents.

Definitions, lookups and host functions travel with the job. The package itself must be installed on the executors.
"""

from graft.spark.frames import read, transform
from graft.spark.part_files import write
from graft.spark.planning import NeedsWholeInput
from graft.spark.schemas import REJECT_TYPE

__all__ = ["REJECT_TYPE", "NeedsWholeInput", "read", "transform", "write"]
