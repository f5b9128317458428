"""What a predictor needs of a shard's edges: means over them, and each node's degrees and clustering."""

from __future__ import annotations

import json
import operator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from distributed import Future
from numpy.typing import NDArray

from .. import _native
from .._arrays import Arcs, Positions
from ._cluster import Cluster
from ._layout import Layout
from ._parked import Parked
from ._shard import Shard

Keys = NDArray[np.uint64]
_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False, repr=False)
class Means:
    number: int
    arcs: list[list[Arcs]]
    """By the far ends' shard, then by relation. A node's weights in a relation sum to 1."""
    counts: NDArray[np.float64]
    """Each node's degree in each relation, then its strength. An empty shard has one blank node."""

    @classmethod
    def of(cls, shard: Shard, steps: _native.PredictorSteps) -> Means:
        relations, size = json.loads(steps.relations()), max(shard.size(), 1)
        views = [[*map(block.along, relations), block.ties] for block in shard.blocks]
        degrees, totals = np.zeros((2, len(relations) + 1, size))
        for each in views:
            for degree, total, (rows, _, weights) in zip(degrees, totals, each, strict=True):
                degree += np.bincount(rows, minlength=size)
                total += np.bincount(rows, weights, size)
        arcs = [
            [
                (rows, columns, (weights / total[rows]).astype(np.float32))
                for total, (rows, columns, weights) in zip(totals, each, strict=True)
            ]
            for each in views
        ]
        return cls(shard.number, arcs, np.column_stack([*degrees, totals[-1]]))


def counts(
    cluster: Cluster, shards: list[Future[Shard]], means: list[Future[Means]], layout: Layout
) -> list[Future[Parked]]:
    """`Means.counts`, and then the clustering. A pair of neighbours goes to the shard of its first node."""
    edges = [cluster.submit(at, _edge_keys, shard, layout) for at, shard in enumerate(shards)]
    found = []
    for at, shard in enumerate(shards):
        pairs = cluster.submit(at, _pairs, shard, layout)
        linked = [
            cluster.submit(owner, _linked, keys, cluster.submit(at, operator.getitem, pairs, owner))
            for owner, keys in enumerate(edges)
        ]
        found.append(cluster.submit(at, _with_clustering, means[at], *linked))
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


def _pairs(shard: Shard, layout: Layout) -> list[tuple[Positions, Keys]]:
    """For each shard, the pairs of sampled neighbours that it must look up, with the row that they are of."""
    rows, lots, homes = _ties(shard, layout)
    order = np.lexsort((lots, rows))
    ranks = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
    order = order[ranks < _native.PredictorSteps.SAMPLED]
    rows, lots, homes = rows[order], lots[order], homes[order]
    gaps = range(1, _native.PredictorSteps.SAMPLED)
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


def _with_clustering(means: Means, *linked: Positions) -> Parked:
    sampled = means.counts[:, -2].clip(max=_native.PredictorSteps.SAMPLED)
    found = np.bincount(np.concatenate(linked), minlength=len(sampled))
    clustering = found / (sampled * (sampled - 1) / 2).clip(min=1)
    return Parked([np.column_stack([means.counts, clustering]).astype(np.float32)])
