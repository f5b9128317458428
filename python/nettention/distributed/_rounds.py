"""`apply`, shard by shard: a start, rounds of neighbour sums, and a finish."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from distributed import Future

from .. import _native
from .._arrays import Arcs, Matrix
from ._blocks import Block
from ._cluster import Cluster
from ._parked import Excerpt, Parked, windows
from ._shard import Shard

# A worker sums for this many of its shards at once, so that a row which several need travels once.
_TOGETHER = 2


def run(
    cluster: Cluster,
    shards: list[Future[Shard]],
    model: Future[_native.ModelSteps],
    rounds: int,
    own: list[Future[Parked]],
    states: list[Future[Parked]],
    note: Callable[[str], None],
) -> None:
    """Replaces `states` by those after the last round."""
    count, lanes = len(shards), len(cluster.workers)
    groups = [
        tuple(range(first, count, lanes))[:_TOGETHER]
        for first in range(count)
        if first // lanes % _TOGETHER == 0
    ]
    needed = {
        (source, group): cluster.submit(
            source,
            Shard.positions,
            shards[source],
            *(cluster.submit(target, Shard.needs, shards[target], source) for target in group),
        )
        for source in range(count)
        for group in groups
    }
    for round_ in range(rounds):
        note(f"round {round_ + 1} of {rounds}")
        cluster.look()
        advanced: dict[int, Future[Parked]] = {}
        for at, group in enumerate(groups):
            # Each sum waits for the one before it, and each group for the one before it on its worker.
            # So a worker holds one group's sums and one excerpt at a time, also when Dask repeats lost work.
            after = [advanced[target] for target in groups[at - lanes]] if at >= lanes else []
            home, members, sums = group[0], [shards[target] for target in group], None
            for source in [*range(home, count), *range(home)]:
                excerpt = cluster.submit(source, Excerpt, states[source], needed[source, group])
                sums = cluster.submit(
                    home, _add, model, round_, members, source, excerpt, sums, cluster.threads, after
                )
            for target in group:
                inputs = model, round_, shards[target], own[target], states[target], sums, cluster.threads
                advanced[target] = cluster.submit(home, _advance, *inputs)
        states[:] = [advanced[target] for target in range(count)]
        del sums, excerpt, inputs, after, advanced
        cluster.wait(states)


@dataclass(frozen=True, eq=False, repr=False)
class _Sums:
    """A group's neighbour sums so far. They grow in place, and `sources` makes a repeated task harmless."""

    by_shard: dict[int, list[Matrix]]
    """Over the undirected view, then over each of the model's relations."""
    sources: set[int]

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.by_shard, self.sources)


def _received(by_shard: dict[int, list[Matrix]], sources: set[int]) -> _Sums:
    return _Sums({number: [values.copy() for values in sums] for number, sums in by_shard.items()}, sources)


def _add(
    model: _native.ModelSteps,
    round_: int,
    shards: list[Shard],
    source: int,
    excerpt: Excerpt,
    sums: _Sums | None,
    threads: int | None,
    _: Any,
) -> _Sums:
    states, (first, end) = excerpt.open(), model.apart(round_)
    relations = json.loads(model.relations()) if end > first else []
    operands = [states, *[np.ascontiguousarray(states[:, first:end])] * len(relations)]

    def zeros(shard: Shard) -> list[Matrix]:
        return [np.zeros((shard.size(), operand.shape[1]), np.float32) for operand in operands]

    sums = sums or _Sums({shard.number: zeros(shard) for shard in shards}, set())
    if source not in sums.sources:
        for shard, places in zip(shards, excerpt.rows, strict=True):
            each = zip(
                _views(shard.blocks[source], relations), operands, sums.by_shard[shard.number], strict=True
            )
            for (rows, columns, weights), operand, total in each:
                _native.add_neighbours(
                    total, (rows, places[columns], model.damped(weights)), operand, threads
                )
        sums.sources.add(source)
    return sums


def _views(block: Block, relations: list[dict[str, Any]]) -> Iterator[Arcs]:
    return chain([block.ties], map(block.along, relations))


def _advance(
    model: _native.ModelSteps,
    round_: int,
    shard: Shard,
    own: Parked,
    state: Parked,
    sums: _Sums,
    threads: int | None,
) -> Parked:
    relations = json.loads(model.relations())
    strengths = np.zeros((shard.size(), 1 + len(relations)))
    for block in shard.blocks:
        for total, (rows, _, weights) in zip(strengths.T, _views(block, relations), strict=True):
            total += np.bincount(rows, model.damped(weights), shard.size())

    def advanced(rows: slice) -> Matrix:
        joined = np.hstack([total[rows] for total in sums.by_shard[shard.number]])
        parts = own.open()[rows], state.open()[rows]
        return model.advance(round_, parts, joined, strengths[rows].astype(np.float32), threads)

    return Parked(map(advanced, windows(shard.size())))


def finish(
    model: _native.ModelSteps, ids: pa.Array, own: Parked, state: Parked, path: Path, threads: int | None
) -> int:
    """Writes a shard's vectors, and counts them."""
    model.finish(ids.to_pylist(), (own.open(), state.open()), path, threads)
    return len(ids)
