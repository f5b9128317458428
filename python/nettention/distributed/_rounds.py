"""The one protocol of the shards: each asks for something of its neighbours, and advances with the answer.

A model's vectors and a predictor's guesses differ only in what advances a state.
"""

from __future__ import annotations

import json
import operator
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from distributed import Future
from numpy.typing import NDArray

from .. import _native
from .._arrays import Arcs, Matrix
from ._parked import Excerpt, Parked
from ._routes import Routes, Sums
from ._shard import Shard

Spans = list[tuple[int, int, int]]
"""Each a relation's position, and the first column and the end of what is summed in it."""


@dataclass(frozen=True, eq=False, repr=False)
class Views:
    """A shard's edges in some relations, and last all of them."""

    number: int
    arcs: list[list[Arcs]]
    """By the far ends' shard, then by relation."""
    degrees: NDArray[np.float64]
    strengths: NDArray[np.float64]
    """Both are `[relations, nodes]`. An empty shard has one blank node."""

    @classmethod
    def of(cls, shard: Shard, steps: _native.ModelSteps | _native.PredictorSteps) -> Views:
        """A model damps the weights. For a predictor, those of a node sum to 1."""
        relations, size = json.loads(steps.relations()), max(shard.size(), 1)
        views = [[*map(block.along, relations), block.ties] for block in shard.blocks]
        if isinstance(steps, _native.ModelSteps):
            views = [[(rows, far, steps.damped(weights)) for rows, far, weights in each] for each in views]
        degrees, strengths = np.zeros((2, len(relations) + 1, size))
        for each in views:
            for degree, strength, (rows, _, weights) in zip(degrees, strengths, each, strict=True):
                degree += np.bincount(rows, minlength=size)
                strength += np.bincount(rows, weights, size)
        if isinstance(steps, _native.PredictorSteps):
            for each in views:
                for at, (rows, far, weights) in enumerate(each):
                    each[at] = rows, far, (weights / strengths[at, rows]).astype(np.float32)
        return cls(shard.number, views, degrees, strengths)


@dataclass(frozen=True, eq=False, repr=False)
class State:
    """What a shard has so far, and what it asks."""

    place: tuple[int, int]
    matrices: list[Parked]
    ask: tuple[str, Spans] | None
    """`sums` over its neighbours, the `largest` among them, or the `total` of all shards; at the end none."""
    shown: Parked | None
    """What that is of."""


def run(
    routes: Routes,
    views: list[Future[Views]],
    states: list[Future[State]],
    advance: tuple[Any, ...],
    note: Callable[[int], None],
) -> None:
    """Replaces `states` by those that ask nothing more.

    `advance` is a task and its first arguments. It then gets a state, its views, the answers and the threads.
    """
    cluster, numbers = routes.cluster, range(len(states))

    def of_each(name: str) -> list[Future[Any]]:
        return [cluster.submit(at, operator.attrgetter(name), states[at]) for at in numbers]

    def advanced(home: int, at: int, sums: Future[Sums]) -> Future[State]:
        return cluster.submit(home, _advance, sums, states[at], views[at], cluster.threads, *advance)

    for round_ in count(1):
        ask = cluster.gather(of_each("ask"))[0]
        if ask is None:
            return
        note(round_)
        if ask[0] == "total":
            total = cluster.submit(0, _total, *of_each("shown"))
            states[:] = [advanced(at, at, total) for at in numbers]
        else:
            states[:] = routes.round(of_each("shown"), views, (_add, ask[1]), advanced)


def _advance(
    sums: Sums, state: State, views: Views, threads: int | None, task: Callable[..., State], *arguments: Any
) -> State:
    answers = sums.by_shard[views.number]
    if state.ask is not None and state.ask[0] == "largest":
        answers = [np.where(answer == -np.inf, 0, answer) for answer in answers]
    return task(*arguments, state, views, answers, threads)


def _total(*shown: Parked) -> Sums:
    total = np.zeros(shown[0].open().shape)
    for parked in shown:
        total += parked.open()
    answer = total.astype(np.float32)
    return Sums({shard: [answer] for shard in range(len(shown))}, set())


def _add(
    spans: Spans,
    members: list[Views],
    source: int,
    excerpt: Excerpt,
    sums: Sums | None,
    threads: int | None,
    _: Any,
) -> Sums:
    """Sums in the relations of `spans`, or without any the largest values along all edges."""
    shown = excerpt.open()
    columns = {span: np.ascontiguousarray(shown[:, slice(*span)]) for span in {span[1:] for span in spans}}
    operands = [(span[0], columns[span[1:]]) for span in spans] or [(-1, shown)]

    def blanks(views: Views) -> list[Matrix]:
        shapes = [(views.degrees.shape[1], values.shape[1]) for _, values in operands]
        return [
            np.zeros(shape, np.float32) if spans else np.full(shape, -np.inf, np.float32) for shape in shapes
        ]

    sums = sums or Sums({views.number: blanks(views) for views in members}, set())
    if source not in sums.sources:
        for views, places in zip(members, excerpt.rows, strict=True):
            for (relation, values), total in zip(operands, sums.by_shard[views.number], strict=True):
                rows, far, weights = views.arcs[source][relation]
                if spans:
                    _native.add_neighbours(total, (rows, places[far], weights), values, threads)
                else:
                    _raise_to_neighbours(total, (rows, places[far], weights), values)
        sums.sources.add(source)
    return sums


def _raise_to_neighbours(largest: Matrix, arcs: Arcs, values: Matrix) -> None:
    rows, starts = np.unique(arcs[0], return_index=True)
    if len(rows):
        largest[rows] = np.maximum(largest[rows], np.maximum.reduceat(values[arcs[1]], starts))
