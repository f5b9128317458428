"""`apply`, shard by shard: a start, rounds of neighbour sums, and a finish.

The graph has no direction, types or signs, so one sum serves all of a model's relations.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from distributed import Future

from .. import _native
from .._arrays import Matrix
from . import _output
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
                    home, _add, model, members, source, excerpt, sums, cluster.threads, after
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

    by_shard: dict[int, Matrix]
    sources: set[int]

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.by_shard, self.sources)


def _received(by_shard: dict[int, Matrix], sources: set[int]) -> _Sums:
    return _Sums({number: values.copy() for number, values in by_shard.items()}, sources)


def _add(
    model: _native.ModelSteps,
    shards: list[Shard],
    source: int,
    excerpt: Excerpt,
    sums: _Sums | None,
    threads: int | None,
    _: Any,
) -> _Sums:
    states = excerpt.open()
    sums = sums or _Sums(
        {shard.number: np.zeros((shard.size(), states.shape[1]), np.float32) for shard in shards}, set()
    )
    if source not in sums.sources:
        for shard, rows in zip(shards, excerpt.rows, strict=True):
            block = shard.blocks[source]
            arcs = block.rows, rows[block.columns], model.damped(block.weights)
            _native.add_neighbours(sums.by_shard[shard.number], arcs, states, threads)
        sums.sources.add(source)
    return sums


def _advance(
    model: _native.ModelSteps,
    round_: int,
    shard: Shard,
    own: Parked,
    state: Parked,
    sums: _Sums,
    threads: int | None,
) -> Parked:
    strengths = np.zeros(shard.size())
    for block in shard.blocks:
        strengths += np.bincount(block.rows, model.damped(block.weights), shard.size())

    def advanced(rows: slice) -> Matrix:
        parts = (own.open()[rows], state.open()[rows]), sums.by_shard[shard.number][rows]
        return model.advance(round_, *parts, strengths[rows].astype(np.float32), threads)

    return Parked(map(advanced, windows(shard.size())))


def finish(
    model: _native.ModelSteps, shard: Shard, own: Parked, state: Parked, folder: Path, threads: int | None
) -> int:
    """Writes a shard's vectors, and counts them."""
    path = _output.part(folder, shard.number)
    model.finish(shard.ids.to_pylist(), (own.open(), state.open()), path, threads)
    return len(shard.ids)
