"""Sorting edges and table rows by shard, into Parquet files in a scratch folder."""

import zlib
from collections.abc import Callable, Iterable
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
from numpy.typing import NDArray

from .. import _tables
from ._cluster import Cluster
from ._parts import Part

NODE = "(node)"
_SHARD = "(shard)"
# How many rows of a table, and how many of the graph's ids, settle which column is the key.
_KEY_ROWS = 20_000
_KEY_IDS = 100_000


def shards_of(ids: Iterable[str], shards: int) -> NDArray[np.uint32]:
    """The shard of each id: the CRC-32 of its UTF-8 bytes, modulo the number of shards."""
    return np.fromiter((zlib.crc32(id_.encode()) % shards for id_ in ids), np.uint32)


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
        return sorted((self.folder / f"{_SHARD}={shard}").glob("*.parquet"))

    def column(self, shard: int, name: str, kind: pa.DataType) -> pa.ChunkedArray:
        chunks = [chunk for file in self.files(shard) for chunk in _column(file, name, kind).chunks]
        return pa.chunked_array(chunks, kind)

    def nodes(self, shard: int) -> pa.Array:
        return self.column(shard, NODE, pa.large_string()).unique()

    def rows(self, shard: int, among: pa.Array | None = None) -> pd.DataFrame:
        pieces = [pq.ParquetFile(file).read(use_threads=False) for file in self.files(shard)]
        if among is not None:
            pieces = [piece.filter(pc.is_in(piece[NODE].cast(among.type), among)) for piece in pieces]
        frames = [piece.to_pandas(integer_object_nulls=True) for piece in pieces]
        return pd.concat(frames, ignore_index=True) if frames else self.empty


def _column(file: Path, name: str, kind: pa.DataType) -> pa.ChunkedArray:
    return pq.ParquetFile(file).read([name], use_threads=False)[name].cast(kind)


def _scatter(
    cluster: Cluster, staged: Staged, read: Callable[..., Any], parts: list[Part], **fixed: Any
) -> Staged:
    with dask.config.set({"dataframe.convert-string": False}):
        meta = staged.empty.assign(**{_SHARD: np.uint32(0)})
        rows = dd.from_map(read, parts, meta=meta, enforce_metadata=False, **fixed)
        written = rows.to_parquet(
            staged.folder,
            partition_on=[_SHARD],
            write_index=False,
            schema=None,
            compute=False,
            # Both cost more than they save in files that are read whole.
            use_dictionary=False,
            write_statistics=False,
        )
        cluster.client.compute(written, sync=True)
    return staged


def edges(
    cluster: Cluster, source: Path, parts: list[Part], folder: Path, shards: int, options: dict[str, Any]
) -> Staged:
    """Every edge goes to the shards of both its ends."""
    empty = pd.DataFrame({NODE: [], "neighbour": [], "weight": []})
    return _scatter(cluster, Staged(source, folder, empty), _arcs, parts, shards=shards, options=options)


def _arcs(part: Part, shards: int, options: dict[str, Any]) -> pd.DataFrame:
    ids, (first, second, weights) = part.edges(options)
    # A node without edges travels as a loop of weight zero.
    alone = np.flatnonzero(np.bincount(np.concatenate([first, second]), minlength=len(ids)) == 0)
    nodes, neighbours = np.concatenate([first, second, alone]), np.concatenate([second, first, alone])
    names = pd.array(ids, dtype="string[pyarrow]")
    columns = {
        NODE: names.take(nodes),
        "neighbour": names.take(neighbours),
        "weight": np.concatenate([weights, weights, np.zeros(len(alone), np.float32)]),
        _SHARD: shards_of(ids, shards)[nodes],
    }
    return pd.DataFrame(columns, copy=False)


@dataclass(frozen=True)
class _Key:
    """How the rows of a table name their nodes."""

    column: str
    drops_fraction: bool
    """Whether 7.0 stands for the node 7."""

    def ids(self, rows: pd.DataFrame) -> pd.Series:
        ids = pd.Series(_tables.texts(rows[self.column]), index=rows.index, dtype="string[pyarrow]")
        return ids.str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True) if self.drops_fraction else ids


def table(
    cluster: Cluster,
    source: Path,
    parts: list[Part],
    folder: Path,
    shards: int,
    options: dict[str, Any],
    arcs: Staged,
) -> Staged:
    """Every row goes to the shard of its key, which is chosen as the command line chooses it."""

    def on_shards(task: Callable[..., list[str]], argument: Any) -> list[str]:
        found = [cluster.submit(shard, task, arcs, shard, argument) for shard in range(shards)]
        return [id_ for ids in cluster.gather(found) for id_ in ids]

    if not parts:
        raise ValueError(f"{source}: the table has no rows")
    known = on_shards(_first_ids, _KEY_IDS // shards + 1)
    sample = cluster.submit(0, _sample, parts[0], known, options)
    known = list(dict.fromkeys(known + on_shards(_ids_among, cluster.submit(0, _cells, sample))))
    [(rows, separator)] = cluster.gather([sample])
    key = _key(source, rows, known, options)
    empty = rows.iloc[:0].rename(columns={key.column: NODE})
    fixed = {"key": key, "names": list(rows), "known": known[:1000], "shards": shards, "options": options}
    return _scatter(cluster, Staged(source, folder, empty, separator), _keyed_rows, parts, **fixed)


def _first_ids(arcs: Staged, shard: int, most: int) -> list[str]:
    ids = strings([])
    for file in arcs.files(shard):
        if len(ids) < most:
            ids = pa.chunked_array([ids, *_column(file, NODE, ids.type).chunks]).unique()
    return list(ids[:most].to_pylist())


def _ids_among(arcs: Staged, shard: int, wanted: pa.Array) -> list[str]:
    ids = arcs.column(shard, NODE, wanted.type)
    return list(ids.filter(pc.is_in(ids, wanted)).unique().to_pylist())


def _sample(part: Part, known: list[str], options: dict[str, Any]) -> tuple[pd.DataFrame, str | None]:
    rows, separator = part.table(known, options)
    return rows.iloc[:: len(rows) // _KEY_ROWS + 1].copy(), separator


def _cells(sample: tuple[pd.DataFrame, str | None]) -> pa.Array:
    rows = sample[0]
    return strings(
        list({id_ for name in rows for whole in (False, True) for id_ in _Key(name, whole).ids(rows)})
    )


def _key(source: Path, rows: pd.DataFrame, known: list[str], options: dict[str, Any]) -> _Key:
    if (
        "id" in options
        and options["id"].lower() not in map(str.lower, rows)
        and "id" not in map(str.lower, rows)
    ):
        raise ValueError(f'--id: there is no column "{options["id"]}"; the columns are {", ".join(rows)}')
    try:
        column = rows.columns[_tables.table(rows).key(known, options)]
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from None
    is_known = set(known).__contains__
    keys = _Key(column, False), _Key(column, True)
    matches = {key: sum(map(is_known, key.ids(rows).tolist())) for key in keys}
    if len(rows) and not any(matches.values()):
        raise ValueError(
            f'{source}: the column "{column}" does not spell ids as the edges do, such as "{known[0]}"'
        )
    return max(matches, key=matches.__getitem__)


def _keyed_rows(
    part: Part, key: _Key, names: list[str], known: list[str], shards: int, options: dict[str, Any]
) -> pd.DataFrame:
    rows, _ = part.table(known, options)
    if set(rows) != set(names):
        raise ValueError(
            f"{part.path}: its columns are {', '.join(rows)}, and the first file's are {', '.join(names)}"
        )
    rows = rows[names].assign(**{key.column: key.ids(rows)}).rename(columns={key.column: NODE})
    rows = rows[rows[NODE] != ""]
    return rows.assign(**{_SHARD: shards_of(rows[NODE].tolist(), shards)})
