"""What every kind of graph becomes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .. import _native, _tables
from .._notes import Note
from .._options import FilePath

KEY = "id"


@dataclass
class GivenGraph:
    """A graph as the core takes it, with what else the caller's object holds."""

    native: list[FilePath] | list[_native.Table] | list[tuple[str, _native.Table]] | _native.EdgeList
    ids: list[str] = field(default_factory=list)
    """The first nodes, if the caller gave them an order. The rows of a matrix follow it."""
    nodes: list[Any] = field(default_factory=list)
    """The caller's node for each of `ids`."""
    kinds: dict[str, list[str]] = field(default_factory=dict)
    """The `ids` of each kind of node."""
    edges: list[pd.DataFrame] = field(default_factory=list)
    """The caller's tables of edges."""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    """The caller's tables of a database."""
    attributes: list[Any] = field(default_factory=list)
    """Tables and matrices, like those of `nodes=`."""
    label: str | None = None
    """The column of `attributes` that holds labels."""
    notes: list[Note] = field(default_factory=list)

    @property
    def is_ordered(self) -> bool:
        return isinstance(self.native, _native.EdgeList)


@dataclass
class Edges:
    """Edges between positions. The core gives their `columns` roles by name, as it does for a file's."""

    sources: Any
    targets: Any
    weights: Any = None
    columns: pd.DataFrame = field(default_factory=pd.DataFrame)
    directed: bool | None = None


def ordered(nodes: Sequence[Any], edges: Edges, kinds: Sequence[str] | None = None) -> GivenGraph:
    """A graph of these nodes in this order, perhaps each of a kind."""
    members: dict[str, list[str]] = {}
    if kinds is None:
        ids = list(identified(nodes))
    else:
        codes, names = pd.factorize(np.asarray(kinds, dtype=object))
        prefixed = np.empty(len(nodes), object)
        for code, kind in enumerate(names):
            rows = np.flatnonzero(codes == code).tolist()
            members[kind] = [f"{kind}:{id_}" for id_ in identified(nodes[row] for row in rows)]
            prefixed[rows] = members[kind]
        ids = prefixed.tolist()
    weights = np.ones(len(edges.sources)) if edges.weights is None else edges.weights
    ends = np.asarray(edges.sources, np.uint32), np.asarray(edges.targets, np.uint32)
    columns = _tables.table(edges.columns)
    arcs = *ends, np.asarray(weights, np.float32)
    native = _native.EdgeList(ids, arcs, columns, edges.directed, list(members))
    return GivenGraph(native, ids, list(nodes), members)


def identified(nodes: Iterable[Any]) -> dict[str, Any]:
    """Distinct nodes by id, in their order."""
    by_id: dict[str, Any] = {}
    for node in nodes:
        # The nodes 1 and "1" differ, and so must their ids.
        id_ = _tables.text(node)
        while id_ in by_id or not id_:
            id_ += f"({type(node).__name__})"
        by_id[id_] = node
    return by_id
