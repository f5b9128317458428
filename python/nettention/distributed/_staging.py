"""Sorting edges and table rows by shard, into Parquet files in a scratch folder."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ._cluster import Cluster
from ._parts import CoreNotes, Part

NODE = "(node)"
SHARD = "(shard)"


def is_among(ids: pa.Array, others: pa.Array) -> pa.Array:
    """Whether each id is one of `others`, however its accents are spelled. The core joins tables so."""
    return pc.is_in(*(pc.utf8_normalize(texts.cast(others.type), "NFD") for texts in (ids, others)))


def strings(texts: Any) -> pa.Array:
    return pa.array(texts, pa.large_string())


@dataclass(frozen=True)
class Staged:
    """An edge list or a table, with one folder for each shard."""

    source: Path
    folder: Path
    empty: pd.DataFrame
    separator: str | None = None

    def files(self, shard: int) -> list[Path]:
        return sorted((self.folder / f"{SHARD}={shard}").glob("*.parquet"))

    def notes_file(self, part: int) -> Path:
        return self.folder / f"_notes-{part}.json"

    def column(self, shard: int, name: str, kind: pa.DataType) -> pa.ChunkedArray:
        chunks = [chunk for file in self.files(shard) for chunk in file_column(file, name, kind).chunks]
        return pa.chunked_array(chunks, kind)

    def nodes(self, shard: int) -> pa.Array:
        return self.column(shard, NODE, pa.large_string()).unique()

    def rows(self, shard: int, among: pa.Array | None = None) -> pd.DataFrame:
        pieces = [pq.ParquetFile(file).read(use_threads=False) for file in self.files(shard)]
        if among is not None:
            pieces = [piece.filter(is_among(piece[NODE], among)) for piece in pieces]
        frames = [piece.to_pandas(integer_object_nulls=True) for piece in pieces]
        return pd.concat(frames, ignore_index=True) if frames else self.empty


def file_column(file: Path, name: str, kind: pa.DataType) -> pa.ChunkedArray:
    return pq.ParquetFile(file).read([name], use_threads=False)[name].cast(kind)


def scatter(
    cluster: Cluster, staged: Staged, read: Callable[..., Any], parts: list[Part], **fixed: Any
) -> Staged:
    """`read` takes a part, the place for its notes and `fixed`. It gives rows with their `SHARD`."""
    staged.folder.mkdir()
    notes = [staged.notes_file(at) for at in range(len(parts))]
    with dask.config.set({"dataframe.convert-string": False}):
        meta = staged.empty.assign(**{SHARD: np.uint32(0)})
        rows = dd.from_map(read, parts, notes, meta=meta, enforce_metadata=False, **fixed)
        written = rows.to_parquet(
            staged.folder,
            partition_on=[SHARD],
            write_index=False,
            schema=None,
            compute=False,
            # Both cost more than they save in files that are read whole.
            use_dictionary=False,
            write_statistics=False,
        )
        cluster.client.compute(written, sync=True)
    return staged


def keep_notes(path: Path, notes: CoreNotes) -> None:
    """Dask DataFrame passes on nothing but rows, so a part's notes travel as a file."""
    path.write_text(json.dumps(notes))
