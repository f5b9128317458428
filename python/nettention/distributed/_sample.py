"""A neighbourhood sample that fits one machine. It depends on the seed, and not on the shards."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from distributed import Future

from .. import _native
from ._blocks import OUT
from ._cluster import Cluster
from ._layout import Layout
from ._shard import Shard, network
from ._staging import NODE, Staged, strings

_HOPS = 2
_NEIGHBOURS = 5
_BATCHES = 30


def draw(
    cluster: Cluster,
    shards: list[Future[Shard]],
    tables: list[Staged],
    size: int,
    seed: int,
    options: dict[str, Any],
) -> _native.LoadedGraph:
    """Random roots and a few of their neighbours within two hops, with all edges among them."""

    def from_all(task: Callable[..., pd.DataFrame], *arguments: Any) -> pd.DataFrame:
        pieces = cluster.gather(
            [cluster.submit(at, task, shard, *arguments) for at, shard in enumerate(shards)]
        )
        return pd.concat([piece for piece in pieces if len(piece)] or pieces[:1], ignore_index=True)

    def sent(ids: Iterable[str]) -> Future[pa.Array]:
        return cluster.submit(0, pa.Array.unique, strings(sorted(ids)))

    # Far more than a shard's likely share of the first `size` nodes.
    roots = (
        from_all(_first_nodes, 2 * size // len(shards) + 100, seed)
        .sort_values("rank")["node"]
        .tolist()[:size]
    )
    chosen: dict[str, None] = dict.fromkeys(roots) if len(roots) < size else {}
    batch = size // _BATCHES + 1
    for first in range(0, 0 if chosen else size, batch):
        frontier = roots[first : first + batch]
        for hop in range(_HOPS + 1):
            frontier = [id_ for id_ in dict.fromkeys(frontier) if id_ not in chosen][: size - len(chosen)]
            chosen |= dict.fromkeys(frontier)
            if hop < _HOPS and frontier:
                frontier = (
                    from_all(_some_neighbours, sent(frontier), seed).sort_values("rank")["neighbour"].tolist()
                )

    ids, among = pd.Index(sorted(chosen)), sent(chosen)
    layout, arcs = Layout.of(1, options["decisions"]), from_all(Shard.arcs, among, among)
    # Each edge once, in an order that the shards have no part in.
    arcs = arcs[(arcs["way"] == OUT) | (arcs["way"] == 0) & (arcs["node"] < arcs["neighbour"])]
    arcs = arcs.sort_values(list(arcs), ignore_index=True)
    if layout.repeats == "count":
        arcs = arcs.loc[arcs.index.repeat(arcs["weight"].abs().astype(int))]
    first_ends, second_ends = (ids.get_indexer(arcs[end]).astype(np.uint32) for end in ("node", "neighbour"))
    rows = [(staged, from_all(_rows, staged, among).sort_values(NODE, kind="stable")) for staged in tables]
    weights, types = arcs["weight"].to_numpy(np.float32), arcs["type"] if "type" in layout.details() else None
    return network(ids.tolist(), ((first_ends, second_ends, weights), types), rows, options, None, None)


def _ranks(ids: pd.Series, seed: int) -> Any:
    return pd.util.hash_array(ids.to_numpy(object), hash_key=f"{seed:016x}", categorize=False)


def _first_nodes(shard: Shard, count: int, seed: int) -> pd.DataFrame:
    nodes = pd.DataFrame({"node": shard.ids.to_pandas()})
    return nodes.assign(rank=_ranks(nodes["node"], seed)).nsmallest(count, "rank")


def _some_neighbours(shard: Shard, nodes: pa.Array, seed: int) -> pd.DataFrame:
    arcs = shard.arcs(nodes).drop_duplicates(["node", "neighbour"])
    arcs = arcs.assign(rank=_ranks(arcs["node"] + "\n" + arcs["neighbour"], seed)).sort_values("rank")
    return arcs.groupby("node", sort=False).head(_NEIGHBOURS)[["neighbour", "rank"]]


def _rows(shard: Shard, staged: Staged, among: pa.Array) -> pd.DataFrame:
    return staged.rows(shard.number, among)
