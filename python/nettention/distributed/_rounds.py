"""`apply`, shard by shard: a start, rounds of neighbour sums, and a finish."""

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
from ._parked import Excerpt, Parked
from ._shard import Shard


def run(
    cluster: Cluster,
    shards: list[Future[Shard]],
    model: Future[_native.Model],
    rounds: int,
    own: list[Future[Parked]],
    states: list[Future[Parked]],
    note: Callable[[str], None],
) -> None:
    """Replaces `states` by those after the last round."""
    count = len(shards)
    needed = {
        (source, target): cluster.submit(
            source,
            Shard.positions,
            shards[source],
            cluster.submit(target, Shard.needs, shards[target], source),
        )
        for source in range(count)
        for target in range(count)
    }
    for round_ in range(rounds):
        note(f"round {round_ + 1} of {rounds}")
        cluster.look()
        lanes = len(cluster.workers)
        advanced: list[Future[Parked]] = []
        for target, shard in enumerate(shards):
            # Each sum waits for the one before it, and each shard for the one before it on its worker.
            # So a worker holds one shard's sums and one excerpt at a time, also when Dask repeats lost work.
            sums, after = None, advanced[target - lanes] if target >= lanes else None
            for source in [*range(target, count), *range(target)]:
                excerpt = cluster.submit(source, Excerpt, states[source], needed[source, target])
                sums = cluster.submit(target, _add, shard, source, excerpt, sums, cluster.threads, after)
            inputs = model, round_, shard, own[target], states[target], sums, cluster.threads
            advanced.append(cluster.submit(target, _advance, *inputs))
        states[:] = advanced
        del sums, excerpt, inputs
        cluster.wait(states)


@dataclass(frozen=True, eq=False, repr=False)
class _Sums:
    """A shard's neighbour sums so far. They grow in place, and `sources` makes a repeated task harmless."""

    values: Matrix
    sources: set[int]

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.values, self.sources)


def _received(values: Matrix, sources: set[int]) -> _Sums:
    return _Sums(values.copy(), sources)


def _add(
    shard: Shard, source: int, excerpt: Excerpt, sums: _Sums | None, threads: int | None, _: Any
) -> _Sums:
    block, states = shard.blocks[source], excerpt.open()
    sums = sums or _Sums(np.zeros((len(shard.ids), states.shape[1]), np.float32), set())
    if source not in sums.sources:
        _native.add_neighbours(
            sums.values, (block.rows, excerpt.rows[block.columns], block.weights), states, threads
        )
        sums.sources.add(source)
    return sums


def _advance(
    model: _native.Model,
    round_: int,
    shard: Shard,
    own: Parked,
    state: Parked,
    sums: _Sums,
    threads: int | None,
) -> Parked:
    return Parked(model.advance(round_, (own.open(), state.open()), sums.values, shard.strengths, threads))


def finish(
    model: _native.Model, shard: Shard, own: Parked, state: Parked, folder: Path, threads: int | None
) -> int:
    """Writes a shard's vectors, and counts them."""
    path = _output.part(folder, shard.number)
    model.finish(shard.ids.to_pylist(), (own.open(), state.open()), path, threads)
    return len(shard.ids)
