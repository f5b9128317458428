"""`apply`, shard by shard: the steps of a model."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np
import pyarrow as pa

from .. import _native
from .._arrays import Matrix
from ._parked import Parked, windows
from ._rounds import State, Views


def state(model: _native.ModelSteps, round_: int, own: Parked, shown: Parked) -> State:
    """It asks for the sums over all edges, and then for those of some columns in each relation."""
    if round_ == model.rounds():
        return State((0, round_), [own, shown], None, None)
    first, end = model.apart(round_)
    relations = range(len(json.loads(model.relations())) if end > first else 0)
    spans = [(-1, 0, shown.open().shape[1]), *((at, first, end) for at in relations)]
    return State((0, round_), [own, shown], ("sums", spans), shown)


def advance(
    model: _native.ModelSteps, before: State, views: Views, sums: list[Matrix], threads: int | None
) -> State:
    (own, shown), round_ = before.matrices, before.place[1]
    strengths, size = np.roll(views.strengths, 1, axis=0).T, len(own.open())

    def advanced(rows: slice) -> Matrix:
        joined = np.hstack([total[:size][rows] for total in sums])
        parts = own.open()[rows], shown.open()[rows]
        return model.advance(round_, parts, joined, strengths[:size][rows].astype(np.float32), threads)

    return state(model, round_ + 1, own, Parked(map(advanced, windows(size))))


def finish(model: _native.ModelSteps, ids: pa.Array, last: State, path: Path, threads: int | None) -> int:
    """Writes a shard's vectors, and counts them."""
    own, shown = last.matrices
    model.finish(ids.to_pylist(), (own.open(), shown.open()), path, threads)
    return len(ids)
