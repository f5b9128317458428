"""Files and folders, cut into parts that a worker can read alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from .. import _native

CoreNotes = list[tuple[bool, str, str]]
"""Whether each is a warning, and its text with keywords and with flags."""

INDEX = "__index_level_0__"
"""A frame's index without a name. The core takes it for the key only if no column fits."""
PART_BYTES = 16 << 20


@dataclass(frozen=True)
class File:
    path: Path
    edge_type: str | None
    """What its name or a folder above it says."""
    folders: list[tuple[str, str]]
    """The `key=value` folders above it."""

    def with_type(self, options: dict[str, Any]) -> dict[str, Any]:
        return options if self.edge_type is None else options | {"file_type": self.edge_type}


@dataclass(frozen=True)
class TextPart:
    """Whole rows of delimited text, which the command line's reader reads."""

    file: File
    span: tuple[int, int, int] | None
    """The first byte, the end and the first line; `None` for all of the file."""

    @property
    def start(self) -> str:
        return f"line {self.span[2] if self.span else 1}"

    def edges(self, options: dict[str, Any]) -> tuple[_native.LoadedGraph, str] | None:
        return _native.edges_part(self.file.path, self.span, self.file.with_type(options))

    def table(self, ids: list[str], options: dict[str, Any]) -> tuple[pd.DataFrame, str | None, CoreNotes]:
        columns, separator, notes = _native.table_part(self.file.path, self.span, ids, options)
        return pd.DataFrame(columns, dtype="string[pyarrow]"), separator, notes


@dataclass(frozen=True)
class ParquetPart:
    """Some row groups of a Parquet file."""

    file: File
    groups: range
    first_row: int

    @property
    def start(self) -> str:
        return f"row {self.first_row + 1}"

    def edges(self, options: dict[str, Any]) -> tuple[_native.LoadedGraph, str]:
        file = pa.BufferOutputStream()
        pq.write_table(self._rows(), file, compression="none", write_statistics=False)
        return _native.edges_in_rows(
            self.file.path, self.first_row, file.getvalue().to_pybytes(), self.file.with_type(options)
        )

    def table(self, ids: list[str], options: dict[str, Any]) -> tuple[pd.DataFrame, str | None, CoreNotes]:
        return self.rows().to_pandas(integer_object_nulls=True), None, []

    def rows(self) -> pa.Table:
        rows = self._rows()
        # pandas stores an index of evenly spaced integers as a description only.
        match (rows.schema.pandas_metadata or {}).get("index_columns"):
            case [{"name": name, "start": int(start), "step": int(step)}] if name not in rows.column_names:
                numbers = start + step * (self.first_row + np.arange(len(rows)))
                rows = rows.add_column(0, INDEX if name is None else str(name), pa.array(numbers))
        return rows.replace_schema_metadata()

    def _rows(self) -> pa.Table:
        try:
            return pq.ParquetFile(self.file.path).read_row_groups(self.groups, use_threads=False)
        except (pa.ArrowException, OSError) as error:
            raise _damaged(self.file.path, error) from None


Part = TextPart | ParquetPart


def files(path: Path, options: dict[str, Any]) -> list[File]:
    """A file, or the files of a folder that the command line would read."""
    if not path.exists():
        raise FileNotFoundError(f"{path}: No such file or directory")
    return [File(Path(file), kind, folders) for file, kind, folders in _native.part_files(path, options)]


def cut(source: File, size: int, encoding: str | None) -> list[Part]:
    """Parts of about `size` bytes."""
    spans = _native.part_spans(source.path, size, {} if encoding is None else {"encoding": encoding})
    if spans is None:
        return list(_row_groups(source, size))
    return [TextPart(source, span) for span in spans] or [TextPart(source, None)]


def _row_groups(source: File, size: int) -> Iterator[ParquetPart]:
    path = source.path
    try:
        metadata = pq.read_metadata(path)
    except (pa.ArrowException, OSError) as error:
        raise _damaged(path, error) from None
    first, first_row, rows, held = 0, 0, 0, 0
    for group in range(metadata.num_row_groups):
        rows += metadata.row_group(group).num_rows
        held += metadata.row_group(group).total_byte_size
        if rows and (held >= size or group + 1 == metadata.num_row_groups):
            yield ParquetPart(source, range(first, group + 1), first_row)
            first, first_row, rows, held = group + 1, first_row + rows, 0, 0


def _damaged(path: Path, reason: Exception) -> ValueError:
    return ValueError(f"{path}: the file is damaged or cut short ({reason})")
