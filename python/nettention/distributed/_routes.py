"""One round in which every shard gets the rows that its edges lead to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from distributed import Future

from .._arrays import Matrix
from ._cluster import Cluster
from ._parked import Excerpt, Parked
from ._shard import Shard

# A worker sums for this many of its shards at once, so that a row which several need travels once.
_TOGETHER = 2


@dataclass(frozen=True, eq=False, repr=False)
class Sums:
    """A group's neighbour sums so far. They grow in place, and `sources` makes a repeated task harmless."""

    by_shard: dict[int, list[Matrix]]
    sources: set[int]

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.by_shard, self.sources)


def _received(by_shard: dict[int, list[Matrix]], sources: set[int]) -> Sums:
    return Sums({number: [values.copy() for values in sums] for number, sums in by_shard.items()}, sources)


class Routes:
    """Which rows each group of shards needs from each shard."""

    def __init__(self, cluster: Cluster, shards: list[Future[Shard]]) -> None:
        count, lanes = len(shards), len(cluster.workers)
        self.cluster, self.lanes = cluster, lanes
        self.groups = [
            tuple(range(first, count, lanes))[:_TOGETHER]
            for first in range(count)
            if first // lanes % _TOGETHER == 0
        ]
        self.needed = {
            (source, group): cluster.submit(
                source,
                Shard.positions,
                shards[source],
                *(cluster.submit(target, Shard.needs, shards[target], source) for target in group),
            )
            for source in range(count)
            for group in self.groups
        }

    def round(
        self,
        shown: list[Future[Parked]],
        edges: Sequence[Future[Any]],
        add: tuple[Any, ...],
        advance: Callable[[int, int, Future[Sums]], Future[Any]],
    ) -> list[Future[Any]]:
        """Each shard's result, which `advance` submits when given its worker, its number and its sums.

        `add` is a task and its first arguments. It then gets a group's `edges`, a source, that source's
        excerpt of `shown`, the sums so far, the threads, and something to wait for.
        """
        cluster, count = self.cluster, len(shown)
        cluster.look()
        advanced: dict[int, Future[Any]] = {}
        for at, group in enumerate(self.groups):
            # Each sum waits for the one before it, and each group for the one before it on its worker.
            # So a worker holds one group's sums and one excerpt at a time, also when Dask repeats lost work.
            after = [advanced[target] for target in self.groups[at - self.lanes]] if at >= self.lanes else []
            home, members, sums = group[0], [edges[target] for target in group], None
            for source in [*range(home, count), *range(home)]:
                excerpt = cluster.submit(source, Excerpt, shown[source], self.needed[source, group])
                sums = cluster.submit(home, *add, members, source, excerpt, sums, cluster.threads, after)
            assert sums is not None
            advanced |= {target: advance(home, target, sums) for target in group}
        return [advanced[target] for target in range(count)]
