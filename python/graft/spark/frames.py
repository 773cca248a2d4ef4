"""A map's output as a DataFrame."""

from collections import deque
from collections.abc import Iterator, Mapping

from pyspark.sql import Column, DataFrame, SparkSession, functions, types

from graft._arguments import Input, MapOptions, Sources
from graft._decoding import DOCUMENT_FORMAT, Reader, decoder, record_field
from graft._values import Value
from graft.maps import Map
from graft.results import DataError, Reject
from graft.spark.planning import PART_BYTES, Files, Piece, plan, refuse_in_pieces
from graft.spark.schemas import REJECT_TYPE, reject_value, spark_leaf, struct_of, type_of
from graft.spark.shipment import Shipment

Row = dict[str, object]


def _rows(shipment: Shipment, piece: Piece, branch: str, value_column: str, rejects_column: str) -> Iterator[Row]:
    rejects: deque[Reject] = deque()

    def rejected_rows() -> Iterator[Row]:
        while rejects:
            yield {rejects_column: reject_value(rejects.popleft())}

    options: MapOptions = {"part": piece.part, "on_reject": rejects.append if rejects_column else None}
    with shipment.map.records(piece.inputs(), branch, _leaf=spark_leaf, **shipment.options | options) as records:
        for record in records:
            yield {value_column: record} if value_column else record or {}
            yield from rejected_rows()
    yield from rejected_rows()


def read(
    spark: SparkSession,
    map: Map,
    inputs: Files,
    branch: str = "",
    *,
    parameters: Mapping[str, Value] | None = None,
    lookups: Mapping[str, Sources] | None = None,
    rejects_column: str = "",
    per_file: bool = False,
    part_bytes: int = PART_BYTES,
) -> DataFrame:
    """A row for each record of the branch, typed from the output's structure.

    A data error fails the job, unless `rejects_column` is given: then the record becomes a row with only that column.
    """
    root = map.shape(branch)
    record = record_field(root)
    if record is None and not per_file:
        advice = "" if branch else f" (name one of its branches: {', '.join(map.branches)})"
        reason = f"`{root.name}` is more than a list of records, so all of it would be one row{advice}"
        refuse_in_pieces(map, (map.needs_whole_input(branch) if branch else []) or [reason])
    record = record or root
    kind = type_of(record)
    value_column = "" if isinstance(kind, types.StructType) else record.name
    schema = kind if isinstance(kind, types.StructType) else struct_of({value_column: kind})
    if rejects_column in schema.names:
        raise ValueError(f"the records already have a column {rejects_column!r}")
    if rejects_column:
        schema.add(rejects_column, REJECT_TYPE)

    shipped = spark.sparkContext.broadcast(Shipment(map, parameters, lookups))
    pieces = plan(spark.sparkContext, shipped, inputs, branch, part_bytes, per_file)
    rows = pieces.flatMap(lambda piece: _rows(shipped.value, piece, branch, value_column, rejects_column))
    return spark.createDataFrame(rows, schema, verifySchema=False)  # type: ignore[type-var,unused-ignore]


def transform(
    spark: SparkSession,
    map: Map,
    documents: Column | str,
    branch: str = "",
    *,
    format: str = "",
    input_format: str = "",
    parameters: Mapping[str, Value] | None = None,
    lookups: Mapping[str, Sources] | None = None,
    rejects: bool = False,
) -> Column:
    """Maps each document of a text or binary column: to a typed value, or with a `format` to a document's bytes.

    A data error fails the job, unless `rejects` is on: then the column is a struct of `result` and `rejects`.
    """
    root = map.shape(branch)
    shipped = spark.sparkContext.broadcast(Shipment(map, parameters, lookups))
    kind = types.BinaryType() if format else type_of(root)
    decoders: list[Reader] = []  # made on the executor, at its first document

    def result_of(document: bytes, options: MapOptions) -> object:
        source = Input(document, input_format) if input_format else document
        result = shipped.value.map.transform(source, branch, format or DOCUMENT_FORMAT, **options)
        if format:
            return result
        if not decoders:
            decoders.append(decoder(root, spark_leaf))
        return decoders[0](result)

    def apply(document: str | bytes | None) -> object:
        if document is None:
            return None
        # The mark says that the text is UTF-8 now, whatever encoding it declares.
        content = document.removeprefix("\ufeff").encode("utf-8-sig") if isinstance(document, str) else bytes(document)
        options = shipped.value.options
        try:
            result = result_of(content, options)
        except DataError:
            if not rejects:
                raise
            return with_rejects(content, options)
        return (result, []) if rejects else result

    def with_rejects(content: bytes, options: MapOptions) -> object:
        found: list[Reject] = []
        try:
            result = result_of(content, options | {"on_reject": found.append})
        except DataError as error:
            result, found = None, [Reject(error.diagnostics[0], content.decode("utf-8-sig", "replace"))]
        return result, [reject_value(reject) for reject in found]

    if rejects:
        kind = struct_of({"result": kind, "rejects": types.ArrayType(REJECT_TYPE)})
    return functions.udf(apply, kind, useArrow=False)(documents)
