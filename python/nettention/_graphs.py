"""The kinds of graph that a caller may hold."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from . import _native, _tables
from ._options import FilePath

KEY = "id"


@dataclass
class Graph:
    """A graph as the core takes it, with what else the caller's object holds."""

    native: FilePath | _native.Table | _native.EdgeList
    nodes: dict[str, Any] = field(default_factory=dict)
    """The caller's node for each id."""
    attributes: list[Any] = field(default_factory=list)
    """Tables and matrices, like those of `nodes=`."""
    label: str | None = None
    """The column of `attributes` that holds labels."""

    @property
    def is_ordered(self) -> bool:
        """Whether the caller gave its nodes an order, which the rows of a matrix then follow."""
        return isinstance(self.native, _native.EdgeList)


def convert(graph: Any, options: dict[str, Any]) -> Graph:
    """Tells the kinds apart by their looks, so that none of their packages is imported."""
    if isinstance(graph, str | PathLike):
        return Graph(graph)
    if isinstance(graph, pd.DataFrame):
        is_square = len(graph) > 2 and graph.index.equals(graph.columns)
        is_square |= len(graph) > 0 and graph.index.dtype.kind == "O" and graph.index.equals(graph.columns)
        return (
            _adjacency(graph.to_numpy(), list(graph.index), options) if is_square else _edges(graph, options)
        )
    if hasattr(graph, "edge_index"):
        return _geometric(graph, options)
    if hasattr(graph, "adj") and hasattr(graph, "nodes"):
        return _networkx(graph, options)
    if isinstance(graph, list) and all(
        isinstance(edge, tuple | list) and len(edge) in (2, 3) for edge in graph
    ):
        rows = [(*edge, 1)[:3] for edge in graph]
        return _edges(pd.DataFrame(rows, columns=["source", "target", "weight"], dtype=object), options)
    matrix = _tables.as_array(graph)
    match getattr(matrix, "shape", None):
        case (rows, columns) if rows == columns:
            return _adjacency(matrix, list(range(rows)), options)
        case (_, 2) | (2, _) if isinstance(matrix, np.ndarray):
            pairs = matrix if matrix.shape[1] == 2 else matrix.T
            return _edges(pd.DataFrame(pairs, columns=["source", "target"]), options)
        case (rows, columns):
            raise ValueError(f"an adjacency matrix is square, and this one is {rows} by {columns}")
    raise TypeError(
        "a graph is a NetworkX graph, a DataFrame or list of edges, an adjacency matrix, a PyTorch Geometric "
        f"Data or a path, not {type(graph).__name__}"
    )


def named(cells: pd.Series) -> dict[str, Any]:
    """The distinct values of a column of nodes, by id."""
    distinct = cells.dropna().drop_duplicates()
    return dict(zip(_tables.texts(distinct), distinct.tolist(), strict=True))


def _edges(frame: pd.DataFrame, options: dict[str, Any]) -> Graph:
    table = _tables.table(frame)
    source, target = table.ends(options)
    return Graph(table, named(frame.iloc[:, target]) | named(frame.iloc[:, source]))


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


def _ordered(nodes: list[Any], sources: Any, targets: Any, weights: Any, options: dict[str, Any]) -> Graph:
    """`sources` and `targets` are positions in `nodes`."""
    by_id = identified(nodes)
    if weights is None or options.get("unweighted"):
        weights = np.ones(len(sources))
    arcs = np.asarray(sources, np.uint32), np.asarray(targets, np.uint32), np.asarray(weights, np.float32)
    return Graph(_native.EdgeList(list(by_id), arcs), by_id)


def _adjacency(matrix: Any, nodes: list[Any], options: dict[str, Any]) -> Graph:
    return _ordered(nodes, *_tables.entries(matrix), options)


def _networkx(graph: Any, options: dict[str, Any]) -> Graph:
    position = {node: position for position, node in enumerate(graph.nodes)}
    name = options.get("weight", "weight")
    edges = list(graph.edges(data=name))
    if "weight" in options and all(weight is None for *_, weight in edges):
        raise ValueError(f"no edge has the attribute {name!r}")
    sources, targets = ([position[edge[end]] for edge in edges] for end in (0, 1))
    weights = [1 if pd.isna(weight) else weight for *_, weight in edges]
    converted = _ordered(list(position), sources, targets, weights, options)
    attributes = pd.DataFrame([data for _, data in graph.nodes(data=True)], dtype=object)
    if len(attributes.columns):
        attributes.insert(0, KEY, list(converted.nodes), allow_duplicates=True)
        converted.attributes.append(attributes)
    return converted


def _geometric(data: Any, options: dict[str, Any]) -> Graph:
    def member(name: str) -> Any:
        return _tables.as_array(getattr(data, name, None))

    count, ends = int(data.num_nodes), member("edge_index")
    ends = np.empty((2, 0), int) if ends is None else np.asarray(ends)
    if ends.ndim != 2 or len(ends) != 2 or ((ends < 0) | (ends >= count)).any():
        raise ValueError(f"edge_index must have two rows of nodes from 0 to {count - 1}")
    weights = member(options.get("weight", "edge_weight"))
    if weights is None and "weight" in options:
        raise ValueError(f"the Data has no {options['weight']!r}")
    if weights is not None and weights.size != ends.shape[1]:
        raise ValueError(f"{weights.size} weights do not match {ends.shape[1]} edges")
    weights = None if weights is None else weights.ravel()
    converted = _ordered(list(range(count)), ends[0], ends[1], weights, options)
    if member("x") is not None:
        converted.attributes.append(member("x"))
    labels = member("y")
    if "label" not in options and np.shape(labels) in [(count,), (count, 1)]:
        # By custom, a negative class marks a node without a label.
        classes = pd.Series(labels.ravel())
        converted.attributes.append(pd.DataFrame({KEY: range(count), "y": classes.where(classes >= 0)}))
        converted.label = "y"
    return converted
