"""Sorting the edges by shard."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import _native
from .._arrays import no_arcs
from ._blocks import IN, OUT
from ._cluster import Cluster
from ._layout import Layout
from ._parts import CoreNotes, Part
from ._saved import Saved
from ._staging import NODE, SHARD, Staged, keep_notes, scatter

LATEST = "(latest)"
_OF_TABLES = ("id", "label", "ignore", "types", "text_model")


def decide(parts: list[Part], options: dict[str, Any]) -> tuple[str, CoreNotes]:
    """How the first edges are read, which then holds for all parts and for the model, and their notes."""
    for graph, decisions in filter(None, (_read(part, options) for part in parts)):
        return decisions, graph.notes()
    return "null", []


def stage(
    cluster: Cluster, source: Path, parts: list[Part], folder: Path, layout: Layout, options: dict[str, Any]
) -> Staged:
    """Every edge goes to the shards of both its ends."""
    empty = pd.DataFrame({name: [] for name in (NODE, "neighbour", "weight", *layout.details())})
    options = options | {"decisions": layout.with_prefixes()}
    return scatter(cluster, Staged(source, folder, empty), _arcs, parts, layout=layout, options=options)


def check(part: Part, steps: _native.PredictorSteps, options: dict[str, Any]) -> None:
    """Refuses edges that differ from the predictor's in having types."""
    for graph, _ in filter(None, [_read(part, options)]):
        steps.check(graph)


def stage_totals(
    cluster: Cluster, arcs: Staged, parts: list[Part], saved: Saved, layout: Layout, options: dict[str, Any]
) -> Staged | None:
    """What each part adds to the totals of each node's edges, if the predictor reads any."""
    [width] = cluster.gather([cluster.submit(0, _total_width, saved)])
    empty = pd.DataFrame({name: [] for name in (NODE, LATEST, *map(str, range(width)))})
    staged = Staged(arcs.source, arcs.folder.with_name("totals"), empty)
    options = options | {"decisions": layout.with_prefixes(), "keep_edges": True}
    return (
        scatter(cluster, staged, _totals, parts, saved=saved, layout=layout, options=options)
        if width
        else None
    )


def _total_width(saved: Saved) -> int:
    return _native.PredictorSteps(saved.predictor()).total_width()


def _totals(part: Part, _: Path, saved: Saved, layout: Layout, options: dict[str, Any]) -> pd.DataFrame:
    steps, found = _native.PredictorSteps(saved.predictor()), _read(part, options)
    ids = found[0].ids() if found else []
    rows, latest = steps.totals(found[0]) if found else (np.zeros((0, steps.total_width())), None)
    first = {NODE: pd.array(ids, dtype="string[pyarrow]"), LATEST: -np.inf if latest is None else latest}
    totals = {str(at): column for at, column in enumerate(rows.T)}
    return pd.DataFrame(first | totals | {SHARD: layout.shards_of(ids)})


def _read(part: Part, options: dict[str, Any]) -> tuple[_native.LoadedGraph, str] | None:
    found = part.edges({key: value for key, value in options.items() if key not in _OF_TABLES})
    summary = json.loads(found[0].summary()) if found else {}
    if summary.get("fields") or summary.get("dropped"):
        raise _refusal(part, "it has attributes beside its edges")
    return found


def _refusal(part: Part, what: str) -> ValueError:
    return ValueError(f"{part.file.path}: {what}, which the Dask job cannot handle; `nettention apply` can")


def _arcs(part: Part, notes: Path, layout: Layout, options: dict[str, Any]) -> pd.DataFrame:
    graph, _ = _read(part, options) or (None, None)
    keep_notes(notes, graph.notes() if graph else [])
    if graph and layout.kinds and graph.unprefixed_ids() is None:
        raise _refusal(part, "only the node tables tell the kinds of node")
    ids = graph.ids() if graph else []
    (first, second, weights), types, type_names = (
        graph.rows() if graph else (no_arcs(), np.zeros(0, np.uint16), [])
    )
    # A node without edges travels as a loop of weight zero.
    alone = np.flatnonzero(np.bincount(np.concatenate([first, second]), minlength=len(ids)) == 0)
    nodes, neighbours = np.concatenate([first, second, alone]), np.concatenate([second, first, alone])

    def both_ways(values: Any) -> Any:
        return np.concatenate([values, values, np.zeros(len(alone), values.dtype)])

    names = pd.array(ids, dtype="string[pyarrow]")
    columns = {NODE: names.take(nodes), "neighbour": names.take(neighbours), "weight": both_ways(weights)}
    if "way" in layout.details():
        columns["way"] = np.repeat(np.array([OUT, IN, 0], np.int8), [len(first), len(first), len(alone)])
    if "type" in layout.details():
        columns["type"] = pd.array(type_names or [""], dtype="string[pyarrow]").take(both_ways(types))
    return pd.DataFrame(columns | {SHARD: layout.shards_of(ids)[nodes]}, copy=False)
