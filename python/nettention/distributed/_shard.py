"""The nodes of one shard, their edges and their attributes."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .. import _native, _tables
from .._arrays import Arcs, Positions, no_arcs
from ._blocks import Block
from ._layout import Layout
from ._parked import Parked
from ._parts import CoreNotes
from ._saved import Saved
from ._staging import NODE, Staged, is_among, strings

_OF_EDGES = {"source", "target", "weight", "unweighted", "edge_type", "time", "repeats", "at"}
_VALUES = {"weight": pa.float32(), "way": pa.int8(), "type": pa.large_string()}


@dataclass(frozen=True, eq=False, repr=False)
class Shard:
    number: int
    ids: pa.Array
    blocks: list[Block]

    @classmethod
    def build(cls, number: int, layout: Layout, arcs: Staged, tables: list[Staged]) -> "Shard":
        nodes, rows = _numbered(arcs.column(number, NODE, pa.large_string()))
        own = nodes
        for keys in (staged.nodes(number) for staged in tables):
            own = pa.concat_arrays([own, keys.filter(pc.invert(is_among(keys, own)))])
        own = own.sort()
        rows = _positions(nodes, own)[rows]
        far, columns = _numbered(arcs.column(number, "neighbour", own.type))
        weights = arcs.column(number, "weight", pa.float32()).to_numpy()
        more = {name: arcs.column(number, name, _VALUES[name]).to_pandas() for name in layout.details()}
        homes = layout.shards_of(far.to_pylist()).astype(np.uint16)[columns]
        # These loops only name a node, and go to no block.
        homes[weights == 0] = layout.shards
        order = np.argsort(homes, kind="stable")

        def block(part: NDArray[np.intp]) -> Block:
            details = {name: cells.array[part] for name, cells in more.items()}
            return Block.of(far, (rows[part], columns[part], weights[part]), details, layout.repeats)

        blocks = list(
            map(block, np.split(order, np.searchsorted(homes[order], np.arange(layout.shards) + 1))[:-1])
        )
        pa.default_memory_pool().release_unused()
        return cls(number, own, blocks)

    def size(self) -> int:
        return len(self.ids)

    def needs(self, source: int) -> pa.Array:
        """The nodes of shard `source` whose rows this shard's edges need."""
        return self.blocks[source].neighbours

    def positions(self, *needs: pa.Array) -> list[Positions]:
        """Where the nodes that other shards need are in this one."""
        found = _positions(pa.concat_arrays(needs), self.ids)
        return np.split(found, np.cumsum([len(ids) for ids in needs[:-1]], dtype=int))

    def types(self) -> Counter[str]:
        """How many of its edges' ends are of each type."""
        blocks = (block.details for block in self.blocks if block.details is not None)
        return sum((Counter(arcs["type"].value_counts().to_dict()) for arcs in blocks), Counter())

    def among(self, ids: pa.Array) -> list[str]:
        return list(self.ids.filter(pc.is_in(self.ids, ids)).to_pylist())

    def arcs(self, nodes: pa.Array, neighbours: pa.Array | None = None) -> pd.DataFrame:
        """The edges from its own among `nodes`, to any node or only to `neighbours`."""
        is_wanted = pc.is_in(self.ids, nodes).to_numpy(zero_copy_only=False)
        pieces = []
        for block in self.blocks:
            edges = block.edges()
            edges = edges[is_wanted[edges["row"]]]
            ends = {"node": self.ids.take(edges["row"].to_numpy())}
            ends["neighbour"] = block.neighbours.take(edges["column"].to_numpy())
            details = {name: pa.array(edges[name].to_numpy(), kind) for name, kind in _VALUES.items()}
            pieces.append(pa.table(ends | details))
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
    edges: tuple[Arcs, pd.Series | None],
    tables: list[tuple[Staged, pd.DataFrame]],
    options: dict[str, Any],
    model: _native.FittedModel | _native.FittedPredictor | None,
    threads: int | None,
) -> _native.LoadedGraph:
    """Some nodes with their edges, the edges' types and their rows of each table, read by the core."""
    native = []
    for staged, rows in tables:
        # The core refuses a table without rows, and a blank row says the same.
        rows = rows if len(rows) else pd.DataFrame({name: ids[:1] if name == NODE else [""] for name in rows})
        native.append((str(staged.source), _tables.table(rows, staged.separator)))
    layout, (arcs, types) = Layout.of(1, options["decisions"]), edges
    keywords = {key: options[key] for key in options.keys() - _OF_EDGES} | ({"id": NODE} if tables else {})
    keywords |= ({"signed": True} if (arcs[2] < 0).any() else {}) | (
        {} if types is None else {"edge_type": "type"}
    )
    reading = _native.Reading(keywords) if model is None else model.read_options(_native.Reading(keywords))
    columns = None if types is None else _tables.table(types.to_frame("type"))
    graph = _native.EdgeList(ids, arcs, columns, "way" in layout.details(), layout.kinds)
    return _native.part_graph(graph, native, reading, threads)


def nodes(
    shard: Shard,
    tables: list[Staged],
    options: dict[str, Any],
    model: _native.FittedModel | _native.FittedPredictor,
    threads: int | None,
) -> _native.LoadedGraph:
    """A shard's nodes without their edges. The core needs a node, so an empty shard gets a blank one."""
    kinds = Layout.of(1, options["decisions"]).kinds
    ids = shard.ids.to_pylist() or [f"{kinds[0]}:-" if kinds else "-"]
    rows = [(staged, staged.rows(shard.number)) for staged in tables]
    return network(ids, (no_arcs(), None), rows, options, model, threads)


def start(
    shard: Shard,
    saved: Saved,
    recognised: bool,
    tables: list[Staged],
    options: dict[str, Any],
    threads: int | None,
) -> tuple[Parked, Parked, tuple[list[dict[str, Any]], CoreNotes], pa.Array]:
    """A shard's own rows, its first state, its tables' unseen values and notes, and its final ids."""
    model = saved.model()
    read = nodes(shard, tables, options, model, threads)
    ids = read.ids()
    steps = _native.ModelSteps(model, ids)
    del model
    own, state = steps.start(read, recognised, threads)
    told = json.loads(read.summary()).get("unseen", []), read.notes() if shard.size() else []
    return Parked([own[: shard.size()]]), Parked([state[: shard.size()]]), told, strings(ids[: shard.size()])
