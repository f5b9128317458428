"""A saved forecaster or predictor of rows, shard by shard."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from .._arrays import Matrix
from . import _guessing, _output
from ._cluster import Cluster
from ._cuts import ROW, Core, Cut, Cutter
from ._exchange import Exchange, on_shards
from ._parts import CoreNotes

Calendar: TypeAlias = tuple[NDArray[np.float64], NDArray[np.uint64], float]


def apply(
    cluster: Cluster,
    core: Core,
    data: Path,
    out: Path,
    shards: int,
    allow_drift: bool,
    note: Callable[[str], None],
) -> tuple[int, CoreNotes]:
    """Writes each shard's answers. Returns their number, and what a user should hear."""
    note(f"reading into {shards} shards on {len(cluster.workers)} workers")
    cutter = Cutter(cluster, core, data, shards)
    note("joining the tables")
    own = cutter.cut(0)
    timed = cutter.names.index(cutter.timed[-1].table), cutter.rows(cutter.timed)
    moments, counts = map(
        np.concatenate, zip(*on_shards(cluster, shards, _moments, own, *timed), strict=True)
    )
    distinct, places = np.unique(moments, return_inverse=True)
    calendar = cluster.submit(
        0, tuple, [distinct, np.bincount(places, counts).astype(np.uint64), cutter.latest]
    )

    asked, answered = ([Exchange.new(core.scratch, shards) for _ in cutter.errands] for _ in range(2))
    if asked:
        on_shards(cluster, shards, _request, own, calendar, asked)
    for number in sorted(set(cutter.errands)):
        note(f"making the features of {cutter.chains[number][0][0].table}")
        errands = [(at, asked[at], answered[at]) for at, cut in enumerate(cutter.errands) if cut == number]
        on_shards(cluster, shards, _answer, cutter.cut(number) if number else own, errands)
    note("answering")
    written, compared, notes = zip(
        *on_shards(cluster, shards, _finish, own, (shards, calendar), answered, out), strict=True
    )
    if not allow_drift:
        core.steps().guard(np.concatenate(compared))
    return sum(written), notes[0]


def _moments(
    shard: int, cut: Cut, table: int, timed: Exchange
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    numbers = pq.read_table(cut.file(shard, table), columns=[ROW], use_threads=False)[ROW].to_numpy()
    moments = cut.open(shard).moments()[np.isin(numbers, timed.received(shard)[ROW].to_numpy())]
    return np.unique(moments[np.isfinite(moments)], return_counts=True)


def _aligned(calendar: Calendar) -> Calendar:
    """Dask's arrays may start at any byte."""
    moments, counts, latest = calendar
    return np.require(moments, requirements="A"), np.require(counts, requirements="A"), latest


def _request(shard: int, cut: Cut, calendar: Calendar, asked: list[Exchange]) -> None:
    at, labels_at, errands = cut.open(shard).requests((shard, asked[0].shards), _aligned(calendar))
    same = {"at": at, "labels_at": labels_at, "asker": np.full(len(at), shard), "place": np.arange(len(at))}
    for exchange, (names, hashes) in zip(asked, errands, strict=True):
        exchange.send(shard, pa.table({"name": pa.array(names, pa.large_string())} | same), hashes)


def _answer(shard: int, cut: Cut, errands: list[tuple[int, Exchange, Exchange]]) -> None:
    opened = cut.open(shard)
    for number, asked, answered in errands:
        rows = asked.received(shard)
        names, at, labels_at = (rows[name].to_pylist() for name in ("name", "at", "labels_at"))
        [features] = opened.answers([(number, names, at, labels_at)])
        cells = pa.FixedSizeListArray.from_arrays(features.ravel(), features.shape[1])
        answered.send(shard, pa.table({"place": rows["place"], "features": cells}), rows["asker"].to_numpy())


def _features(rows: pa.Table) -> Matrix:
    cells = rows.sort_by("place")["features"].combine_chunks()
    features: Matrix = cells.flatten().to_numpy().reshape(len(cells), cells.type.list_size)
    return features


def _finish(
    shard: int, cut: Cut, common: tuple[int, Calendar], answered: list[Exchange], out: Path
) -> tuple[int, Matrix, CoreNotes]:
    answers = [_features(exchange.received(shard)) for exchange in answered]
    found, compared = cut.open(shard).finish((shard, common[0]), _aligned(common[1]), answers)
    table = _guesses(found) if "ids" in found else _typed(found["columns"])
    pq.write_table(table, _output.part(out, shard))
    return len(table), compared, found.get("notes", [])


def _typed(columns: dict[str, Any]) -> pa.Table:
    """An empty shard has the types of the others."""
    return pa.table(
        {
            name: pa.array(cells, pa.string() if isinstance(cells, list) else None)
            for name, cells in columns.items()
        }
    )


def _guesses(found: dict[str, Any]) -> pa.Table:
    # A label that was never learned is in some shards only, and so gets no column.
    learned = len(found["learned"])
    found |= {"names": found["learned"], "probabilities": found["probabilities"][:, :learned]}
    ids = _typed(found["ids"] | {"row": np.asarray(found["ids"]["row"]).astype(np.int64) + 1})
    return _guessing.table(ids, found, json.loads(found["summary"]))
