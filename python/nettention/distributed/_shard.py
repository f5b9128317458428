"""The nodes of one shard, their edges and their attributes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .. import _native, _tables
from .._arrays import Arcs, Positions, Weights, no_arcs
from ._parked import Parked
from ._parts import CoreNotes
from ._staging import NODE, Staged, is_among, shards_of

_OF_EDGES = {"source", "target", "weight", "unweighted", "edge_type", "time", "repeats"}


@dataclass(frozen=True, eq=False, repr=False)
class Block:
    """A shard's edges to the nodes of one shard, in row order."""

    neighbours: pa.Array
    """The distinct ids at their far ends."""
    rows: Positions
    columns: Positions
    weights: Weights

    @classmethod
    def merged(cls, far: pa.Array, arcs: Arcs, repeats: str) -> "Block":
        """The core merged each part of the file. An edge that is in several is merged likewise."""
        rows, columns, weights = arcs
        pairs, copies = np.unique(rows.astype(np.uint64) << 32 | columns, return_inverse=True)
        merged = np.zeros(len(pairs), np.float32)
        (np.maximum if repeats == "max" else np.add).at(merged, copies, weights)
        used, positions = np.unique(pairs.astype(np.uint32), return_inverse=True)
        return cls(far.take(used), (pairs >> 32).astype(np.uint32), positions.astype(np.uint32), merged)


@dataclass(frozen=True, eq=False, repr=False)
class Shard:
    number: int
    ids: pa.Array
    strengths: Weights
    """Each node's sum of edge weights."""
    blocks: list[Block]

    @classmethod
    def build(cls, number: int, shards: int, arcs: Staged, tables: list[Staged], repeats: str) -> "Shard":
        nodes, rows = _numbered(arcs.column(number, NODE, pa.large_string()))
        own = nodes
        for keys in (staged.nodes(number) for staged in tables):
            own = pa.concat_arrays([own, keys.filter(pc.invert(is_among(keys, own)))])
        own = own.sort()
        rows = _positions(nodes, own)[rows]
        far, columns = _numbered(arcs.column(number, "neighbour", own.type))
        weights = arcs.column(number, "weight", pa.float32()).to_numpy()
        homes = shards_of(far.to_pylist(), shards).astype(np.uint16)[columns]
        # These loops only name a node, and go to no block.
        homes[weights == 0] = shards
        order = np.argsort(homes, kind="stable")
        parts = np.split(order, np.searchsorted(homes[order], np.arange(shards) + 1))[:shards]
        blocks = [Block.merged(far, (rows[part], columns[part], weights[part]), repeats) for part in parts]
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
        native.append((str(staged.source), _tables.table(rows, staged.separator)))
    reading = _native.Reading({key: options[key] for key in options.keys() - _OF_EDGES} | {"id": NODE})
    reading = reading if model is None else model.read_options(reading)
    return _native.part_graph(_native.EdgeList(ids, arcs, directed=False), native, reading, threads)


def start(
    shard: Shard,
    model_file: Path,
    recognised: bool,
    tables: list[Staged],
    options: dict[str, Any],
    threads: int | None,
) -> tuple[Parked, Parked, tuple[list[dict[str, Any]], CoreNotes]]:
    """A shard's own rows, its first state, and the unseen values and the notes of its tables."""
    # The core refuses a graph without nodes, so an empty shard encodes one blank node and drops it.
    ids = shard.ids.to_pylist() or ["(none)"]
    model = _native.FittedModel.load(model_file)
    nodes = network(
        ids, no_arcs(), [(staged, staged.rows(shard.number)) for staged in tables], options, model, threads
    )
    steps = _native.ModelSteps(model, ids)
    del model
    own, state = steps.start(nodes, recognised, threads)
    told = json.loads(nodes.summary()).get("unseen", []), nodes.notes() if shard.size() else []
    return Parked([own[: shard.size()]]), Parked([state[: shard.size()]]), told
