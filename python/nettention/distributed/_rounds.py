"""`apply`, shard by shard: a start, rounds of neighbour sums, and a finish."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from distributed import Future

from .. import _native
from .._arrays import Arcs, Matrix
from ._blocks import Block
from ._parked import Excerpt, Parked, windows
from ._routes import Routes, Sums
from ._shard import Shard


def run(
    routes: Routes,
    shards: list[Future[Shard]],
    model: Future[_native.ModelSteps],
    rounds: int,
    own: list[Future[Parked]],
    states: list[Future[Parked]],
    note: Callable[[str], None],
) -> None:
    """Replaces `states` by those after the last round."""
    cluster = routes.cluster

    def advance(round_: int, home: int, at: int, sums: Future[Sums]) -> Future[Parked]:
        return cluster.submit(
            home, _advance, model, round_, shards[at], own[at], states[at], sums, cluster.threads
        )

    for round_ in range(rounds):
        note(f"round {round_ + 1} of {rounds}")
        states[:] = routes.round(states, shards, (_add, model, round_), partial(advance, round_))
        cluster.wait(states)


def _add(
    model: _native.ModelSteps,
    round_: int,
    shards: list[Shard],
    source: int,
    excerpt: Excerpt,
    sums: Sums | None,
    threads: int | None,
    _: Any,
) -> Sums:
    """Sums over the undirected view, then over each of the model's relations."""
    states, (first, end) = excerpt.open(), model.apart(round_)
    relations = json.loads(model.relations()) if end > first else []
    operands = [states, *[np.ascontiguousarray(states[:, first:end])] * len(relations)]

    def zeros(shard: Shard) -> list[Matrix]:
        return [np.zeros((shard.size(), operand.shape[1]), np.float32) for operand in operands]

    sums = sums or Sums({shard.number: zeros(shard) for shard in shards}, set())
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
    sums: Sums,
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
