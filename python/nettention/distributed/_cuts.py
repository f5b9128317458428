"""Cutting Parquet tables into shards, as the core's plan says. Nothing here knows what the rows mean."""

from __future__ import annotations

import json
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from .. import _native
from . import _parts
from ._cluster import Cluster
from ._exchange import Exchange, follow, on_shards, stacked
from ._parts import ParquetPart

ROW = "(row)"
"""The core's column that numbers a table's rows."""
_HASH = "(hash) "
_FIRST_ROWS = 200


class Join(NamedTuple):
    table: str
    columns: tuple[str, ...]
    by: tuple[str, ...]

    @classmethod
    def all(cls, joins: list[dict[str, Any]]) -> tuple[Join, ...]:
        return tuple(cls(join["table"], tuple(join["columns"]), tuple(join["by"])) for join in joins)


def _hashed(columns: tuple[str, ...]) -> str:
    return _HASH + json.dumps(columns)


@dataclass(frozen=True)
class Core:
    """How a task reaches the saved file, and the tables' first rows."""

    model: Path
    at: str | None
    why: bool
    threads: int | None
    scratch: Path

    def steps(self) -> _native.TableSteps:
        return _native.TableSteps(self.model, self.at, self.why, self.threads)

    def first_rows(self, table: int) -> Path:
        """Every shard holds them, so that no table is empty there, and each column keeps its type."""
        return self.scratch / f"first-{table}.parquet"


@dataclass(frozen=True)
class Cut:
    """A small database for each shard."""

    core: Core
    folder: Path

    def file(self, shard: int, table: int) -> Path:
        return self.folder / f"{shard}-{table}.parquet"

    def open(self, shard: int) -> _native.TableShard:
        steps = self.core.steps()
        return steps.open([self.file(shard, table) for table in range(len(steps.tables()))])


def parts_of(cluster: Cluster, data: Path, names: list[str]) -> dict[str, list[tuple[ParquetPart, int]]]:
    """Each table's parts, each with the number of rows before its file."""
    if not data.exists():
        raise FileNotFoundError(f"{data}: No such file or directory")
    entries = sorted(data.iterdir()) if data.is_dir() else []
    found = {}
    for name in names:
        spellings = [name.lower() + ending for ending in ("", ".parquet", ".pq", ".snappy.parquet")]
        paths = [path for path in entries if path.name.lower() in spellings] or [data] * (len(names) == 1)
        if len(paths) != 1:
            raise ValueError(
                f"{data}: it must hold the table {name} once, as a Parquet file or a folder of them"
            )
        files = _parts.files(paths[0], {})
        cut = [cluster.submit(at, _parquet_parts, file, _parts.PART_BYTES) for at, file in enumerate(files)]
        parts, before = [], 0
        for pieces, rows in cluster.gather(cut):
            parts += [(part, before) for part in pieces]
            before += rows
        found[name] = parts or [(ParquetPart(files[0], range(0), 0), 0)]
    return found


def _parquet_parts(file: _parts.File, size: int) -> tuple[list[_parts.Part], int]:
    parts = _parts.cut(file, size, None)
    if not all(isinstance(part, ParquetPart) for part in parts):
        raise ValueError(f"{file.path}: on Dask, the tables of a database must be Parquet")
    return parts, pq.read_metadata(file.path).num_rows


def _numbered(part: ParquetPart, before: int) -> pa.Table:
    rows = part.rows()
    for name, value in part.file.folders:
        if name not in rows.column_names:
            rows = rows.append_column(name, pa.array([value] * len(rows), pa.string()))
    for at, field in enumerate(rows.schema):
        if pa.types.is_dictionary(field.type):
            rows = rows.set_column(at, field.name, rows.column(at).cast(field.type.value_type))
    return rows.append_column(ROW, pa.array(before + part.first_row + np.arange(len(rows))))


def _plan(core: Core, firsts: list[tuple[ParquetPart, int]]) -> str:
    for table, first in enumerate(firsts):
        pq.write_table(_numbered(*first)[:_FIRST_ROWS], core.first_rows(table))
    return core.steps().open([core.first_rows(table) for table in range(len(firsts))]).plan()


class Cutter:
    """Stages each table by the columns that the plan joins it on, and then gathers each shard's rows."""

    def __init__(self, cluster: Cluster, core: Core, data: Path, shards: int) -> None:
        self.cluster, self.core, self.shards = cluster, core, shards
        self.names = core.steps().tables()
        parts = parts_of(cluster, data, self.names)
        [text] = cluster.gather([cluster.submit(0, _plan, core, [parts[name][0] for name in self.names])])
        plan = json.loads(text)
        self.chains = [[Join.all(chain) for chain in cut] for cut in plan["cuts"]]
        self.errands: list[int] = plan["errands"]
        self.timed = Join.all(plan["timed"])
        self.parents = {table: Join.all(joins) for table, joins in plan["parents"].items()}
        self.followed: dict[tuple[Join, ...], Exchange] = {}
        self.latest = self._stage(parts)

    def _stage(self, parts: dict[str, list[tuple[ParquetPart, int]]]) -> float:
        """Returns the latest time in any table."""
        chains = [chain for cut in self.chains for chain in cut]
        joins = {(table, join) for table, joins in self.parents.items() for join in joins}
        joins |= {
            (chain[at - 1].table if at else "", join) for chain in chains for at, join in enumerate(chain)
        }
        keys = {(join.table, join.columns) for _, join in joins}
        self.staged = {key: Exchange.new(self.core.scratch, self.shards) for key in keys}
        hashed = keys | {(table, join.by) for table, join in joins}
        tasks: list[Any] = []
        for table, name in enumerate(self.names):
            columns = sorted(columns for own, columns in hashed if own == name)
            exchanges = {columns: to for (own, columns), to in self.staged.items() if own == name}
            for sender, part in enumerate(parts[name]):
                arguments = self.core, table, (sender, *part), columns, exchanges
                tasks.append(self.cluster.submit(len(tasks), _stage_part, *arguments))
        return float(max(self.cluster.gather(tasks)))

    def rows(self, chain: tuple[Join, ...]) -> Exchange:
        """Those at the end of a chain."""
        if len(chain) == 1:
            return self.staged[chain[0].table, chain[0].columns]
        if chain not in self.followed:
            self.followed[chain], _ = self._follow([self.rows(chain[:-1])], chain[-1])
        return self.followed[chain]

    def _follow(self, held: list[Exchange], join: Join) -> tuple[Exchange, int]:
        staged = self.staged[join.table, join.columns]
        return follow(self.cluster, held, _hashed(join.by), staged, _hashed(join.columns))

    def cut(self, number: int) -> Cut:
        """The rows of its chains, and all that those refer to."""
        new: dict[str, list[Exchange]] = defaultdict(list)
        starts = {whole[: end + 1] for whole in self.chains[number] for end in range(len(whole))}
        for chain in sorted(starts):
            new[chain[-1].table].append(self.rows(chain))
        held: dict[str, list[Exchange]] = defaultdict(list)
        # Features go two references up. Times are inherited from further, but not within a table.
        for level in range(len(self.names) + 2):
            last, new = new, defaultdict(list)
            for table, exchanges in last.items():
                held[table] += exchanges
                for join in self.parents[table] if level <= len(self.names) else ():
                    if level < 2 or join.table != table:
                        found, count = self._follow(exchanges, join)
                        if count:
                            new[join.table].append(found)
        cut = Cut(self.core, Exchange.new(self.core.scratch, self.shards).folder)
        on_shards(self.cluster, self.shards, _gather, cut, [held[name] for name in self.names])
        return cut


def _stage_part(
    core: Core,
    table: int,
    place: tuple[int, ParquetPart, int],
    hashed: list[tuple[str, ...]],
    exchanges: dict[tuple[str, ...], Exchange],
) -> float:
    (sender, part, before), steps = place, core.steps()
    rows, names = _numbered(part, before), steps.tables()
    with tempfile.TemporaryDirectory(dir=core.scratch) as folder:
        own = Path(folder, "part.parquet")
        pq.write_table(rows, own, compression="none", write_statistics=False)
        try:
            opened = steps.open([own if at == table else core.first_rows(at) for at in range(len(names))])
        except ValueError as error:
            raise ValueError(f"{part.file.path}, counting from its {part.start}: {error}") from None
    for columns in hashed:
        rows = rows.append_column(_hashed(columns), pa.array(opened.hashes(names[table], list(columns))))
    for columns, exchange in exchanges.items():
        exchange.send(sender, rows, rows[_hashed(columns)].to_numpy())
    return opened.latest()


def _gather(shard: int, cut: Cut, held: list[list[Exchange]]) -> None:
    for table, exchanges in enumerate(held):
        pieces = [exchange.received(shard) for exchange in exchanges]
        pieces = [
            rows.select([name for name in rows.column_names if not name.startswith(_HASH)]) for rows in pieces
        ]
        rows = stacked([pq.ParquetFile(cut.core.first_rows(table)).read(use_threads=False), *pieces])
        _, firsts = np.unique(rows[ROW].to_numpy(), return_index=True)
        pq.write_table(rows.take(firsts), cut.file(shard, table), compression="none", write_statistics=False)
