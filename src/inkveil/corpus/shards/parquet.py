"""Parquet. The schema, its metadata and each column's compression stay as they were."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from inkveil.corpus.folders import Draft
from inkveil.corpus.shards.json_row import encoded
from inkveil.corpus.shards.rows import NOT_UTF8, Chunk, Fields, Row, ShardError, Written, problem_of

_MOST_ROWS, _MOST_BYTES = 1024, 8 * 2**20  # of a chunk, with all its columns
_ROW_GROUP_BYTES = 16 * 2**20
_ADDED = {"filter_reason": pa.string(), "filter_score": pa.float64(), "filter_word": pa.string()}
_CODECS = {"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}
_WRITABLE = ("NONE", "SNAPPY", "GZIP", "BROTLI", "LZ4", "ZSTD")


class ParquetReader:
    def __init__(self, file: IO[bytes], size: int, fields: Fields, chunk_bytes: int) -> None:
        self._file, self._size, self._fields, self._chunk_bytes = file, size, fields, chunk_bytes
        try:
            self._parquet = pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        except pa.ArrowInvalid:
            raise ShardError("is truncated, or is not Parquet: it has no valid footer") from None
        self._schema, self._options = self._parquet.schema_arrow, _writer_options(self._parquet)
        if len(set(self._schema.names)) < len(self._schema.names):
            raise ShardError("has two columns of the same name")
        if _column(self._schema.empty_table(), fields.texts[0]) is None:
            raise ShardError(f"has no column {fields.texts[0]!r}; name the right one with --text-field")
        lists = [each.path.partition(".list.")[0] for each in self._parquet.schema if each.max_repetition_level]
        for name in fields.texts:
            if any(name.startswith(f"{path}.") for path in lists):
                raise ShardError(f"has a list on the way to {name!r}, and a text field must be a single string")

    def chunks(self) -> Iterator[tuple[Chunk, int]]:
        done, metadata = 0, self._parquet.metadata
        for index in range(metadata.num_row_groups):
            rows = self._rows_a_chunk(metadata.row_group(index))
            for batch in self._parquet.iter_batches(rows, row_groups=[index], use_threads=False):
                chunk = ParquetChunk(done + 1, batch.num_rows, _serialized(pa.Table.from_batches([batch])))
                done += batch.num_rows
                yield chunk, self._size * done // metadata.num_rows
        if done != metadata.num_rows:
            raise ShardError(f"is damaged: it holds {done:,} of its {metadata.num_rows:,} rows")

    def digest(self) -> str:
        self._file.seek(0)
        digest = hashlib.sha256()
        while block := self._file.read(2**20):
            digest.update(block)
        return digest.hexdigest()

    def sink(self, draft: Draft, *, dropped: bool = False) -> "ParquetSink":
        schema = self._schema
        if dropped:
            schema = _with_added(schema.empty_table(), dict.fromkeys(_ADDED, ())).schema
        return ParquetSink(draft, schema, self._options)

    def _rows_a_chunk(self, group: Any) -> int:
        columns = [group.column(index) for index in range(group.num_columns)]
        text = sum(each.total_uncompressed_size for each in columns if each.path_in_schema in self._fields.texts)
        share = min(self._chunk_bytes / max(text, 1), _MOST_BYTES / max(group.total_byte_size, 1))
        return max(1, min(_MOST_ROWS, int(group.num_rows * share)))


@dataclass(frozen=True)
class ParquetChunk:
    first: int
    length: int
    table: bytes = field(repr=False)

    @property
    def size(self) -> int:
        return len(self.table)

    def count(self) -> int:
        return self.length

    def rows(self, fields: Fields) -> Iterator[Row]:
        table = _deserialized(self.table)
        columns = [_column(table, name) for name in (*fields.texts, fields.id, fields.subject, "source")]
        for index in range(self.length):
            try:
                *texts, identifier, subject, source = (_value(column, index) for column in columns)
                texts = [text.decode() if isinstance(text, bytes) else text for text in texts]
            except UnicodeDecodeError:
                yield Row(self.first + index, index, NOT_UTF8)
                continue
            row = Row(self.first + index, index, problem_of(texts, fields))
            if not row.problem:
                row.texts = [text or "" for text in texts]
                if identifier is not None:
                    row.id_literal = encoded(identifier if isinstance(identifier, int) else str(identifier))
                row.subject = None if subject is None else str(subject)
                row.source = source if isinstance(source, str) else None
            yield row

    def pack(self, rows: Sequence[Written], fields: Fields) -> bytes:
        table = _rows_at(_deserialized(self.table), [each.row.original for each in rows])
        if not rows[0].row.problem:
            for place, name in enumerate(fields.texts):
                if (old := _column(table, name)) is not None:
                    absent = old.is_null().to_pylist()
                    new = [None if absent[index] else each.texts[place] for index, each in enumerate(rows)]
                    table = _replaced(table, name, new)
        if rows[0].added:
            table = _with_added(table, {name: [each.added[name] for each in rows] for name in _ADDED})
        return _serialized(table)


class ParquetSink:
    def __init__(self, draft: Draft, schema: Any, options: dict[str, Any]) -> None:
        self._writer = pq.ParquetWriter(draft, schema, **options)
        self._tables: list[Any] = []
        self._size = 0

    def write(self, packed: bytes) -> None:
        self._tables.append(_deserialized(packed))
        self._size += len(packed)
        if self._size >= _ROW_GROUP_BYTES:
            self._flush()

    def finish(self) -> None:
        self._flush()
        self._writer.close()

    def abandon(self) -> None:
        with suppress(Exception):
            self._writer.close()
        self._writer.is_open = False  # or it tries once more when it is collected

    def _flush(self) -> None:
        if self._tables:
            self._writer.write_table(pa.concat_tables(self._tables))
        self._tables, self._size = [], 0


def _writer_options(parquet: Any) -> dict[str, Any]:
    metadata, columns = parquet.metadata, list(parquet.schema)
    options: dict[str, Any] = {
        "use_deprecated_int96_timestamps": any(each.physical_type == "INT96" for each in columns),
        "use_compliant_nested_type": not any(".list.item" in each.path for each in columns),
    }
    if metadata.num_row_groups:
        found = [metadata.row_group(0).column(index) for index in range(len(columns))]
        codecs = {each.path_in_schema: _CODECS.get(each.compression, each.compression) for each in found}
        codecs = {path: codec if codec in _WRITABLE else "SNAPPY" for path, codec in codecs.items()}
        options["compression"] = codecs if len(set(codecs.values())) > 1 else min(codecs.values())
    return options


def _column(table: Any, name: str) -> Any:
    """A column with a dot in its name outranks a field of a struct."""
    if name in table.column_names:
        return table.column(name)
    outer, _, inner = name.partition(".")
    if outer in table.column_names and pa.types.is_struct(table.schema.field(outer).type):
        return _column(_fields_of(table.column(outer)), inner)
    return None


def _fields_of(struct: Any) -> Any:
    return pa.Table.from_arrays(struct.flatten(), schema=pa.schema(list(struct.type)))


def _replaced(table: Any, name: str, texts: list[str | None]) -> Any:
    outer, _, inner = (name, "", "") if name in table.column_names else name.partition(".")
    place, old = table.schema.get_field_index(outer), table.column(outer)
    if inner:
        children = [each.combine_chunks() for each in _replaced(_fields_of(old), inner, texts).columns]
        new = pa.StructArray.from_arrays(children, fields=list(old.type), mask=old.is_null().combine_chunks())
    else:
        new = pa.array(texts, old.type)
    return table.set_column(place, table.schema.field(place), new)


def _with_added(table: Any, values: dict[str, Any]) -> Any:
    table = table.drop_columns([name for name in _ADDED if name in table.column_names])
    for name, kind in _ADDED.items():
        table = table.append_column(name, pa.array(values[name], kind))
    return table


def _rows_at(table: Any, indices: list[int]) -> Any:
    # Slices, because `take` does not know every type.
    runs = [[index for _, index in run] for _, run in groupby(enumerate(indices), lambda pair: pair[1] - pair[0])]
    return pa.concat_tables([table.slice(run[0], len(run)) for run in runs]).combine_chunks()


def _value(column: Any, index: int) -> Any:
    return None if column is None else column[index].as_py()


def _serialized(table: Any) -> bytes:
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)
    return bytes(stream.getvalue())


def _deserialized(content: bytes) -> Any:
    return pa.ipc.open_stream(content).read_all()
