"""`predict --model`, shard by shard. The core asks for what it needs of other nodes, and this answers."""

from __future__ import annotations

import json
import operator
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Future

from .. import _native, _prediction
from .._arrays import Arcs, Matrix
from . import _shard
from ._parked import Excerpt, Parked
from ._roles import Means
from ._routes import Routes, Sums
from ._saved import Saved
from ._shard import Shard
from ._staging import Staged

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


@dataclass(frozen=True, eq=False, repr=False)
class _State:
    """What a shard has so far, and the turn at which it has stopped."""

    rows: list[Parked]
    counts: Parked
    kept: list[Parked] = field(default_factory=list)
    answers: list[Parked] = field(default_factory=list)
    turn: tuple[str, list[tuple[int, int, int]]] | None = None
    shown: Parked | None = None


def start(
    reader: Reader, shard: Shard, model: _native.ModelSteps, own: Parked, state: Parked, counts: Parked
) -> tuple[_State, dict[str, Any]]:
    """From the rows that a shard's vectors are made of. Also returns what its labels tell the others."""
    predictor, nodes = reader.nodes(shard)
    vectors = model.vectors((own.open(), state.open()), reader.threads)
    vectors = vectors if shard.size() else np.zeros((1, vectors.shape[1]), np.float32)
    rows, labelled = _native.PredictorSteps(predictor).start(nodes, vectors, reader.threads)
    return _State([Parked([matrix]) for matrix in rows], counts), json.loads(labelled)


def joined(labelled: list[dict[str, Any]]) -> dict[str, Any]:
    lists = {key: sorted({name for each in labelled for name in each[key]}) for key in ("new_names", "kinds")}
    return lists | {"is_blind": all(each["is_blind"] for each in labelled)}


def run(
    routes: Routes,
    means: list[Future[Means]],
    steps: Future[_native.PredictorSteps],
    states: list[Future[_State]],
    is_blind: bool,
    note: Callable[[str], None],
) -> None:
    """Replaces `states` by those that hold the outputs."""
    cluster = routes.cluster

    def advance(home: int, shard: int, sums: Future[Any] | None) -> Future[_State]:
        return cluster.submit(home, _advance, steps, states[shard], shard, sums, is_blind, cluster.threads)

    numbers = range(len(states))
    states[:] = [advance(at, at, None) for at in numbers]
    for exchange in count(1):
        turns = [cluster.submit(at, operator.attrgetter("turn"), states[at]) for at in numbers]
        name, spans = cluster.gather(turns)[0]
        if name == "done":
            return
        if exchange % 10 == 1:
            note(f"guessing, at exchange {exchange}")
        shown = [cluster.submit(at, operator.attrgetter("shown"), states[at]) for at in numbers]
        if name == "total":
            total = cluster.submit(0, _total, *shown)
            states[:] = [advance(at, at, total) for at in numbers]
        else:
            states[:] = routes.round(shown, means, (_add, spans), advance)


def _advance(
    steps: _native.PredictorSteps,
    state: _State,
    shard: int,
    sums: Sums | Matrix | None,
    is_blind: bool,
    threads: int | None,
) -> _State:
    if sums is not None:
        answer = np.hstack(sums.by_shard[shard]) if isinstance(sums, Sums) else sums
        state = replace(state, answers=[*state.answers, Parked([np.where(answer == -np.inf, 0, answer)])])
    while True:
        lists = [[parked.open() for parked in each] for each in (state.rows, state.kept, state.answers)]
        name, matrix, spans = steps.advance(state.counts.open(), lists, is_blind, threads)
        if name != "keep":
            return replace(state, turn=(name, spans), shown=Parked([matrix]))
        state = replace(state, kept=[*state.kept, Parked([matrix])], answers=[])


def _total(*shown: Parked) -> Matrix:
    total = np.zeros(shown[0].open().shape)
    for parked in shown:
        total += parked.open()
    return total.astype(np.float32)


def _add(
    spans: list[tuple[int, int, int]],
    members: list[Means],
    source: int,
    excerpt: Excerpt,
    sums: Sums | None,
    threads: int | None,
    _: Any,
) -> Sums:
    """Means in the relations of `spans`, or without any the largest values along all edges."""
    shown = excerpt.open()
    operands = [(relation, np.ascontiguousarray(shown[:, first:end])) for relation, first, end in spans]
    operands, blank = operands or [(-1, shown)], 0 if spans else -np.inf

    def blanks(means: Means) -> list[Matrix]:
        return [np.full((len(means.counts), values.shape[1]), blank, np.float32) for _, values in operands]

    sums = sums or Sums({means.number: blanks(means) for means in members}, set())
    if source not in sums.sources:
        for means, places in zip(members, excerpt.rows, strict=True):
            for (relation, values), total in zip(operands, sums.by_shard[means.number], strict=True):
                rows, columns, weights = means.arcs[source][relation]
                if spans:
                    _native.add_neighbours(total, (rows, places[columns], weights), values, threads)
                else:
                    _raise_to_neighbours(total, (rows, places[columns], weights), values)
        sums.sources.add(source)
    return sums


def _raise_to_neighbours(largest: Matrix, arcs: Arcs, values: Matrix) -> None:
    rows, starts = np.unique(arcs[0], return_index=True)
    if len(rows):
        largest[rows] = np.maximum(largest[rows], np.maximum.reduceat(values[arcs[1]], starts))


def finish(
    reader: Reader, shard: Shard, state: _State, labelled: dict[str, Any], path: Path
) -> tuple[int, list[str]]:
    """Writes a shard's rows. Returns their number, and what a user should be warned of."""
    assert state.shown is not None
    predictor, nodes = reader.nodes(shard)
    steps, about, ids = _native.PredictorSteps(predictor), json.loads(predictor.about()), nodes.ids()
    found = steps.finish(nodes, state.shown.open(), json.dumps(labelled), reader.threads)
    labels, columns = _prediction.columns(found, about["kind"])
    if len(found["names"]) > _MOST_COLUMNS:
        columns = {name: cells for name, cells in columns.items() if not name.startswith("p(")}
    cells = {name: pa.array(values, from_pandas=True) for name, values in columns.items()}
    label = "label" if about["label"] in ["id", *columns] else about["label"]
    first = {
        "id": pa.array([ids[node] for node in found["nodes"]], pa.string()),
        label: pa.array(labels) if about["kind"] == "number" else pa.array(found["cells"], pa.string()),
    }
    table = pa.table(first | cells)[: shard.size()]
    pq.write_table(table, path)
    return len(table), found["cautions"]
