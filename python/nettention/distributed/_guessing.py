"""`predict --model`, shard by shard: the steps of a predictor."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from .. import _native, _prediction
from .._arrays import Matrix
from . import _shard
from ._edges import LATEST
from ._parked import Parked
from ._rounds import State, Views
from ._saved import Saved
from ._shard import Shard
from ._staging import NODE, Staged, strings

# As in the command line, more classes than this get no column each.
_MOST_COLUMNS = 50


@dataclass(frozen=True)
class Reader:
    """Reads a shard's nodes as the predictor read those that it learned from."""

    saved: Saved
    tables: list[Staged]
    options: dict[str, Any]
    threads: int | None

    def nodes(self, shard: Shard) -> tuple[_native.FittedPredictor, _native.LoadedGraph]:
        predictor = self.saved.predictor()
        return predictor, _shard.nodes(shard, self.tables, self.options, predictor, self.threads)


def latest(shard: Shard, totals: Staged) -> float:
    """The latest time of a shard's edges."""
    return float(totals.column(shard.number, LATEST, pa.float64()).to_numpy().max(initial=-np.inf))


def start(
    reader: Reader,
    shard: Shard,
    model: _native.ModelSteps,
    embedded: State,
    counts: Parked,
    totals: Staged | None,
    latest: float,
) -> tuple[State, str]:
    """From the last state of a shard's vectors. Also returns what it tells the others."""
    (predictor, nodes), (own, shown) = reader.nodes(shard), embedded.matrices
    vectors = model.vectors((own.open(), shown.open()), reader.threads)
    vectors = vectors if shard.size() else np.zeros((1, vectors.shape[1]), np.float32)
    places, rows = np.zeros(0, np.uint32), np.zeros((0, 0))
    if totals is not None:
        table = totals.rows(shard.number)
        [places] = shard.positions(strings(table[NODE].tolist()))
        rows = table.drop(columns=[NODE, LATEST]).to_numpy(np.float64)
    of_edges = places, rows, latest if latest > -np.inf else None
    steps = _native.PredictorSteps(predictor)
    matrices, told = steps.start(nodes, vectors, of_edges, counts.open(), reader.threads)
    return State((0, 0), [Parked([matrix]) for matrix in matrices], None, None), told


def advance(
    steps: _native.PredictorSteps,
    census: str,
    before: State,
    _: Views | None,
    answers: list[Matrix],
    threads: int | None,
) -> State:
    matrices = [parked.open() for parked in before.matrices]
    place, after, ask = steps.advance(before.place, matrices + answers, census, threads)
    kept = [before.matrices[each] if isinstance(each, int) else Parked([each]) for each in after]
    return State(place, kept, None if ask is None else ask[:2], None if ask is None else Parked([ask[2]]))


def finish(reader: Reader, shard: Shard, last: State, census: str, path: Path) -> tuple[int, list[str]]:
    """Writes a shard's rows. Returns their number, and what a user should be warned of."""
    predictor, nodes = reader.nodes(shard)
    steps, about, ids = _native.PredictorSteps(predictor), json.loads(predictor.about()), nodes.ids()
    found = steps.finish(nodes, last.matrices[0].open(), census, reader.threads)
    rows = table(
        pa.table({"id": pa.array([ids[node] for node in found["nodes"]], pa.string())}), found, about
    )
    pq.write_table(rows[: shard.size()], path)
    return min(len(rows), shard.size()), found["cautions"]


def table(ids: pa.Table, found: dict[str, Any], about: dict[str, Any]) -> pa.Table:
    """`ids`, and then the columns of `predict`."""
    labels, columns = _prediction.columns(found, about["kind"])
    if len(found["names"]) > _MOST_COLUMNS:
        columns = {name: cells for name, cells in columns.items() if not name.startswith("p(")}
    cells = {name: pa.array(values, from_pandas=True) for name, values in columns.items()}
    label = "label" if about["label"] in [*ids.column_names, *columns] else about["label"]
    labels = pa.array(labels) if about["kind"] == "number" else pa.array(found["cells"], pa.string())
    return pa.table(dict(zip(ids.column_names, ids.columns, strict=True)) | {label: labels} | cells)
