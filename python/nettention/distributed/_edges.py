"""Sorting the edges by shard, and refusing those that shards cannot hold."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import _native
from .._arrays import Arcs, no_arcs
from ._cluster import Cluster
from ._parts import CoreNotes, Part
from ._staging import NODE, SHARD, Staged, keep_notes, scatter, shards_of

_OF_TABLES = ("id", "label", "ignore", "types")


def decide(parts: list[Part], options: dict[str, Any]) -> tuple[str, CoreNotes]:
    """How the first edges are read, which then holds for all parts and for the model, and their notes."""
    for graph, decisions in filter(None, (_read(part, options) for part in parts)):
        return decisions, graph.notes()
    return "null", []


def stage(
    cluster: Cluster, source: Path, parts: list[Part], folder: Path, shards: int, options: dict[str, Any]
) -> Staged:
    """Every edge goes to the shards of both its ends."""
    staged = Staged(source, folder, pd.DataFrame({NODE: [], "neighbour": [], "weight": []}))
    return scatter(cluster, staged, _arcs, parts, shards=shards, options=options)


def check(holder: Path, decisions: str, summary: dict[str, Any]) -> None:
    """Refuses a model or a file for what a shard's one undirected kind of edge would lose."""
    decided = json.loads(decisions) or {}
    lost = {
        "direction": decided.get("directed"),
        "edge types": decided.get("has_types") or summary.get("edge_types", 1) > 1,
        "signs": decided.get("signed") or summary.get("negative_edges"),
        "kinds of node": decided.get("kinds") or summary.get("node_types", 1) > 1,
        "attributes beside its edges": summary.get("fields") or summary.get("dropped"),
    }
    if any(lost.values()):
        raise ValueError(
            f"{holder}: it has {' and '.join(what for what, has in lost.items() if has)}, which the Dask job "
            "cannot handle; `nettention embed` and `nettention apply` can"
        )


def repeats(decisions: str) -> str:
    """How rows that join the same pair are merged."""
    return str((json.loads(decisions) or {}).get("repeats", "max"))


def _read(part: Part, options: dict[str, Any]) -> tuple[_native.LoadedGraph, str] | None:
    found = part.edges({key: value for key, value in options.items() if key not in _OF_TABLES})
    if found is not None:
        check(part.path, found[1], json.loads(found[0].summary()))
    return found


def _edges(part: Part, notes: Path, options: dict[str, Any]) -> tuple[list[str], Arcs]:
    found = _read(part, options)
    keep_notes(notes, found[0].notes() if found else [])
    return (found[0].ids(), found[0].arcs()) if found else ([], no_arcs())


def _arcs(part: Part, notes: Path, shards: int, options: dict[str, Any]) -> pd.DataFrame:
    ids, (first, second, weights) = _edges(part, notes, options)
    # A node without edges travels as a loop of weight zero.
    alone = np.flatnonzero(np.bincount(np.concatenate([first, second]), minlength=len(ids)) == 0)
    nodes, neighbours = np.concatenate([first, second, alone]), np.concatenate([second, first, alone])
    names = pd.array(ids, dtype="string[pyarrow]")
    columns = {
        NODE: names.take(nodes),
        "neighbour": names.take(neighbours),
        "weight": np.concatenate([weights, weights, np.zeros(len(alone), np.float32)]),
        SHARD: shards_of(ids, shards)[nodes],
    }
    return pd.DataFrame(columns, copy=False)
