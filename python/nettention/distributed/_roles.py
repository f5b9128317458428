"""What a predictor needs of a shard's edges before its rounds: each node's degrees and clustering."""

from __future__ import annotations

import operator

import numpy as np
import pyarrow as pa
from distributed import Future
from numpy.typing import NDArray

from .. import _native
from .._arrays import Positions
from ._cluster import Cluster
from ._layout import Layout
from ._parked import Parked
from ._rounds import Views
from ._shard import Shard

Keys = NDArray[np.uint64]
_ODD = np.uint64(0x9E3779B97F4A7C15)


def counts(
    cluster: Cluster, shards: list[Future[Shard]], views: list[Future[Views]], layout: Layout, sampled: int
) -> list[Future[Parked]]:
    """The degree in each relation, the strength and the clustering.

    A pair of neighbours goes to the shard of its first node.
    """
    edges = [cluster.submit(at, _edge_keys, shard, layout) for at, shard in enumerate(shards)]
    found = []
    for at, shard in enumerate(shards):
        pairs = cluster.submit(at, _pairs, shard, layout, sampled)
        linked = [
            cluster.submit(owner, _linked, keys, cluster.submit(at, operator.getitem, pairs, owner))
            for owner, keys in enumerate(edges)
        ]
        found.append(cluster.submit(at, _with_clustering, views[at], sampled, *linked))
    return found


def _lots(ids: pa.Array, layout: Layout) -> Keys:
    return _native.PredictorSteps.lots([layout.final(id_) for id_ in ids.to_pylist()])


def _ties(shard: Shard, layout: Layout) -> tuple[Positions, Keys, Positions]:
    """Each tie's row, and the lot and the shard of its far end."""
    return (
        np.concatenate([block.ties[0] for block in shard.blocks]),
        np.concatenate([_lots(block.neighbours, layout)[block.ties[1]] for block in shard.blocks]),
        np.repeat(np.arange(layout.shards, dtype=np.uint32), [len(block.ties[0]) for block in shard.blocks]),
    )


def _edge_keys(shard: Shard, layout: Layout) -> Keys:
    rows, lots, _ = _ties(shard, layout)
    return np.sort(_lots(shard.ids, layout)[rows] * _ODD + lots)


def _pairs(shard: Shard, layout: Layout, sampled: int) -> list[tuple[Positions, Keys]]:
    """For each shard, the pairs of sampled neighbours that it must look up, with the row that they are of."""
    rows, lots, homes = _ties(shard, layout)
    order = np.lexsort((lots, rows))
    ranks = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
    order = order[ranks < sampled]
    rows, lots, homes = rows[order], lots[order], homes[order]
    gaps = range(1, sampled)
    starts = [np.flatnonzero(rows[:-gap] == rows[gap:]) for gap in gaps]
    first = np.concatenate(starts)
    second = np.concatenate([start + gap for gap, start in zip(gaps, starts, strict=True)])
    rows, keys, homes = rows[first], lots[first] * _ODD + lots[second], homes[first]
    by_home = np.argsort(homes)
    parts = np.split(by_home, np.searchsorted(homes[by_home], np.arange(1, layout.shards)))
    return [(rows[part], keys[part]) for part in parts]


def _linked(edges: Keys, pairs: tuple[Positions, Keys]) -> Positions:
    rows, keys = pairs
    return rows[np.searchsorted(edges, keys, "right") > np.searchsorted(edges, keys)]


def _with_clustering(views: Views, most: int, *linked: Positions) -> Parked:
    sampled = views.degrees[-1].clip(max=most)
    found = np.bincount(np.concatenate(linked), minlength=len(sampled))
    clustering = found / (sampled * (sampled - 1) / 2).clip(min=1)
    return Parked([np.column_stack([*views.degrees, views.strengths[-1], clustering]).astype(np.float32)])
