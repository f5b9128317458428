"""Adjacency matrices, square or between two kinds of node."""

from typing import Any

import numpy as np
import pandas as pd

from .. import _tables
from .given import Edges, GivenGraph, ordered

# What the readers of matrix files call the two kinds.
_KINDS = "row", "column"


def is_matrix(frame: pd.DataFrame, options: dict[str, Any]) -> bool:
    """Whether both axes hold nodes, as after `nx.to_pandas_adjacency` or `pd.crosstab`."""
    if "layout" in options:
        return bool(options["layout"] == "matrix")
    if frame.index.equals(frame.columns):
        return len(frame) > 2 or (len(frame) > 0 and frame.index.dtype.kind == "O")
    are_named = frame.index.name is not None and frame.columns.name is not None
    return are_named and frame.shape[1] > 3 and all(dtype.kind in "biuf" for dtype in frame.dtypes)


def from_frame(frame: pd.DataFrame, options: dict[str, Any]) -> GivenGraph:
    rows, columns = frame.index.to_flat_index(), frame.columns.to_flat_index()
    # A pivot leaves a blank where there is no edge.
    edges = _edges(frame.to_numpy(np.float64, na_value=0.0))
    two_mode = options.get("two_mode")
    if rows.equals(columns) and not two_mode:
        return ordered(list(rows), edges)
    shared = int(columns.isin(rows).sum())
    if two_mode is None and shared and not shared == len(rows) == len(columns):
        raise ValueError(
            f"{shared} of the matrix's {len(columns)} columns have the name of a row; two_mode=True makes "
            "them different nodes, and two_mode=False the same"
        )
    if two_mode or (two_mode is None and not shared):
        names = frame.index.name, frame.columns.name
        kinds = _KINDS if None in names or names[0] == names[1] else (str(names[0]), str(names[1]))
        return _two_mode(list(rows), list(columns), edges, kinds)
    nodes = rows.append(columns).unique()
    sources, targets = nodes.get_indexer(rows)[edges.sources], nodes.get_indexer(columns)[edges.targets]
    return ordered(list(nodes), Edges(sources, targets, edges.weights))


def from_matrix(matrix: Any, options: dict[str, Any]) -> GivenGraph:
    rows, columns = matrix.shape
    if options.get("two_mode", rows != columns):
        return _two_mode(list(range(rows)), list(range(columns)), _edges(matrix), _KINDS)
    if rows != columns:
        raise ValueError(f"a matrix of one kind of node is square, and this one is {rows} by {columns}")
    return ordered(range(rows), _edges(matrix))


def _two_mode(rows: list[Any], columns: list[Any], edges: Edges, kinds: tuple[str, str]) -> GivenGraph:
    between = Edges(edges.sources, edges.targets + len(rows), edges.weights)
    return ordered(rows + columns, between, [kinds[0]] * len(rows) + [kinds[1]] * len(columns))


def _edges(matrix: Any) -> Edges:
    rows, columns, weights = _tables.entries(matrix)
    for at in np.flatnonzero(np.isnan(weights))[:1]:
        raise ValueError(f"the weight in row {rows[at]}, column {columns[at]} is NaN; 0 stands for no edge")
    return Edges(rows, columns, weights)
