"""The kinds of graph that a caller may hold, one file to a library."""

from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from .. import _tables
from . import databases, frames, geometric, matrices, networkx
from .given import GivenGraph, identified

__all__ = ["GivenGraph", "convert", "databases", "identified"]


def convert(graph: Any, options: dict[str, Any]) -> GivenGraph:
    """Tells the kinds apart by their looks, so that none of their packages is imported."""
    if isinstance(graph, str | PathLike):
        return GivenGraph([graph])
    if databases.is_database(graph, options):
        return databases.from_tables(graph)
    if _tables.is_frame(graph):
        frame = _tables.as_frame(graph, "weight")
        if matrices.is_matrix(frame, options):
            return matrices.from_frame(frame, options)
        return frames.from_frames([frame], options)
    if hasattr(graph, "edge_items") and hasattr(graph, "node_items"):
        return geometric.from_hetero_data(graph, options)
    if hasattr(graph, "edge_index"):
        return geometric.from_data(graph, options)
    if hasattr(graph, "adj") and hasattr(graph, "nodes"):
        return networkx.from_networkx(graph, options)
    if isinstance(graph, list):
        return _from_list(graph, options)
    return _from_array(graph, options)


def _from_list(items: list[Any], options: dict[str, Any]) -> GivenGraph:
    if all(isinstance(edge, tuple | list) and len(edge) in (2, 3) for edge in items):
        return frames.from_tuples(items, options)
    if all(isinstance(path, str | PathLike) for path in items):
        return GivenGraph(items)
    if all(map(_tables.is_frame, items)):
        return frames.from_frames([_tables.as_frame(frame, "weight") for frame in items], options)
    raise TypeError("a list holds edges of two or three items each, or only paths, or only DataFrames")


def _from_array(graph: Any, options: dict[str, Any]) -> GivenGraph:
    is_sparse = _tables.is_sparse(graph)
    matrix = graph if is_sparse else _tables.as_array(graph)
    layout = options.get("layout")
    match getattr(matrix, "shape", None):
        case (rows, columns) if is_sparse or layout == "matrix" or (rows == columns and layout is None):
            return matrices.from_matrix(matrix, options)
        case (_, 2):
            return frames.from_frames([pd.DataFrame(matrix, columns=["source", "target"])], options)
        case (_, _) if layout == "edges":
            return frames.from_frames([frames.headerless(pd.DataFrame(matrix))], options)
        case (2, _):
            return _from_array(np.asarray(matrix).T, options)
        case (_, _) if options.get("two_mode"):
            return matrices.from_matrix(matrix, options)
        case (rows, columns):
            raise ValueError(
                f"an adjacency matrix is square, and this one is {rows} by {columns}; two_mode=True reads "
                'its rows and columns as two kinds of node, and layout="edges" reads each row as an edge'
            )
    raise TypeError(
        "a graph is a NetworkX graph, a DataFrame or list of edges, an adjacency matrix, a PyTorch Geometric "
        f"Data or HeteroData, a dict of DataFrames or a path, not {type(graph).__name__}"
    )
