"""The nodes of one shard, their edges and their attributes."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .. import _native, _tables
from .._arrays import Arcs, Positions, Weights
from ._parked import Parked
from ._staging import NODE, Staged, shards_of


@dataclass(frozen=True, eq=False, repr=False)
class Block:
    """A shard's edges to the nodes of one shard, in row order."""

    neighbours: pa.Array
    """The distinct ids at their far ends."""
    rows: Positions
    columns: Positions
    weights: Weights

    @classmethod
    def merged(cls, far: pa.Array, arcs: Arcs) -> "Block":
        """The core merged each part of the file. An edge that is in several keeps its largest weight too."""
        rows, columns, weights = arcs
        pairs, copies = np.unique(rows.astype(np.uint64) << 32 | columns, return_inverse=True)
        largest = np.zeros(len(pairs), np.float32)
        np.maximum.at(largest, copies, weights)
        used, positions = np.unique(pairs.astype(np.uint32), return_inverse=True)
        return cls(far.take(used), (pairs >> 32).astype(np.uint32), positions.astype(np.uint32), largest)


@dataclass(frozen=True, eq=False, repr=False)
class Shard:
    number: int
    ids: pa.Array
    strengths: Weights
    """Each node's sum of edge weights."""
    blocks: list[Block]

    @classmethod
    def build(cls, number: int, shards: int, arcs: Staged, tables: list[Staged]) -> "Shard":
        nodes, rows = _numbered(arcs.column(number, NODE, pa.large_string()))
        own = pa.concat_arrays([nodes, *(staged.nodes(number) for staged in tables)]).unique().sort()
        rows = _positions(nodes, own)[rows]
        far, columns = _numbered(arcs.column(number, "neighbour", own.type))
        weights = arcs.column(number, "weight", pa.float32()).to_numpy()
        homes = shards_of(far.to_pylist(), shards).astype(np.uint16)[columns]
        # These loops only name a node, and go to no block.
        homes[weights == 0] = shards
        order = np.argsort(homes, kind="stable")
        parts = np.split(order, np.searchsorted(homes[order], np.arange(shards) + 1))[:shards]
        blocks = [Block.merged(far, (rows[part], columns[part], weights[part])) for part in parts]
        strengths = np.zeros(len(own))
        for block in blocks:
            strengths += np.bincount(block.rows, block.weights, len(own))
        pa.default_memory_pool().release_unused()
        return cls(number, own, strengths.astype(np.float32), blocks)

    def size(self) -> int:
        return len(self.ids)

    def needs(self, source: int) -> pa.Array:
        """The nodes of shard `source` whose rows this shard's edges need."""
        return self.blocks[source].neighbours

    def positions(self, *needs: pa.Array) -> list[Positions]:
        """Where the nodes that other shards need are in this one."""
        found = _positions(pa.concat_arrays(needs), self.ids)
        return np.split(found, np.cumsum([len(ids) for ids in needs[:-1]], dtype=int))

    def among(self, ids: pa.Array) -> list[str]:
        return list(self.ids.filter(pc.is_in(self.ids, ids)).to_pylist())

    def arcs(self, nodes: pa.Array, neighbours: pa.Array | None = None) -> pd.DataFrame:
        """The edges from its own among `nodes`, to any node or only to `neighbours`."""
        is_wanted = pc.is_in(self.ids, nodes).to_numpy(zero_copy_only=False)
        pieces = []
        for block in self.blocks:
            kept = np.flatnonzero(is_wanted[block.rows])
            ends = self.ids.take(block.rows[kept]), block.neighbours.take(block.columns[kept])
            pieces.append(pa.table([*ends, block.weights[kept]], names=["node", "neighbour", "weight"]))
        arcs = pa.concat_tables(pieces)
        return (
            arcs if neighbours is None else arcs.filter(pc.is_in(arcs["neighbour"], neighbours))
        ).to_pandas()


def _numbered(ids: pa.ChunkedArray) -> tuple[pa.Array, Positions]:
    """The distinct ids, and the position of each id among those."""
    encoded = ids.combine_chunks().dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy().astype(np.uint32)


def _positions(ids: pa.Array, among: pa.Array) -> Positions:
    positions: Positions = pc.index_in(ids, among).to_numpy().astype(np.uint32)
    return positions


def _no_arcs() -> Arcs:
    return np.empty(0, np.uint32), np.empty(0, np.uint32), np.empty(0, np.float32)


def network(
    ids: list[str],
    arcs: Arcs,
    tables: list[tuple[Staged, pd.DataFrame]],
    options: dict[str, Any],
    model: _native.FittedModel | None,
    threads: int | None,
) -> _native.LoadedGraph:
    """Some nodes with their rows of each table, joined and encoded by the core."""
    native = []
    for staged, rows in tables:
        # The core refuses a table without rows, and a blank row says the same.
        rows = rows if len(rows) else pd.DataFrame({name: ids[:1] if name == NODE else [""] for name in rows})
        native.append(_tables.table(rows, staged.separator))
    reading = _native.Reading(options | {"id": NODE})
    reading = reading if model is None else model.read_options(reading)
    try:
        return _native.LoadedGraph(_native.EdgeList(ids, arcs), native, reading, threads)
    except ValueError as error:
        # Its row numbers count a shard's rows, and would mislead.
        problem = re.sub(
            r"\brow \d+: ", "", re.sub(r"also in row \d+", "also in another row", str(error)), count=1
        )
        place = re.match(r"(?:the node table|node table (\d+))(?=: )", problem)
        if place:
            problem = f"{tables[int(place[1] or 1) - 1][0].source}{problem[place.end() :]}"
        raise ValueError(problem) from None


def start(
    shard: Shard,
    model_file: Path,
    recognised: bool,
    tables: list[Staged],
    options: dict[str, Any],
    threads: int | None,
) -> tuple[Parked, Parked, dict[str, Any]]:
    """A shard's own rows, its first state, and the summary of its attributes."""
    # The core refuses a graph without nodes, so an empty shard encodes one blank node and drops it.
    ids = shard.ids.to_pylist() or ["(none)"]
    model = _native.FittedModel.load(model_file)
    nodes = network(
        ids, _no_arcs(), [(staged, staged.rows(shard.number)) for staged in tables], options, model, threads
    )
    steps = _native.ModelSteps(model, ids)
    del model
    own, state = steps.start(nodes, recognised, threads)
    return Parked([own[: shard.size()]]), Parked([state[: shard.size()]]), json.loads(nodes.summary())
