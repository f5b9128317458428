"""NetworkX graphs."""

import contextlib
from typing import Any

import pandas as pd

from .given import KEY, Edges, GivenGraph, ordered


def from_networkx(graph: Any, options: dict[str, Any]) -> GivenGraph:
    position = {node: position for position, node in enumerate(graph.nodes)}
    edges = list(graph.edges(keys=True, data=True) if graph.is_multigraph() else graph.edges(data=True))
    sources, targets = ([position[edge[end]] for edge in edges] for end in (0, 1))
    columns = pd.DataFrame([edge[-1] for edge in edges], dtype=object)
    # Keys that are numbers only count the edges of a pair.
    if graph.is_multigraph() and "key" not in columns and not all(isinstance(edge[2], int) for edge in edges):
        columns["key"] = [edge[2] for edge in edges]
    weight = options.get("weight", "weight")
    for name in (options[keyword] for keyword in ("weight", "edge_type", "time") if keyword in options):
        if columns.columns.empty and name != "none":
            raise ValueError(f"no edge has the attribute {name!r}")
    with contextlib.suppress(KeyError, TypeError, ValueError):
        # NetworkX takes any kind of number. What is none is left for the core to refuse.
        columns[weight] = columns[weight].astype(float)

    attributes = pd.DataFrame([data for _, data in graph.nodes(data=True)], dtype=object)
    given_edges = Edges(sources, targets, None, columns, graph.is_directed())
    given = ordered(list(position), given_edges, _sides(attributes, given_edges, options))
    if len(attributes.columns):
        attributes.insert(0, KEY, given.ids, allow_duplicates=True)
        given.attributes.append(attributes)
    return given


def _sides(attributes: pd.DataFrame, edges: Edges, options: dict[str, Any]) -> list[str] | None:
    """Each node's kind, by NetworkX's custom of an attribute called `bipartite`."""
    wanted = options.get("two_mode")
    if wanted is not False and "bipartite" in attributes and attributes["bipartite"].notna().all():
        sides = attributes["bipartite"].map(str).to_numpy(object)
        if len(set(sides)) == 2 and (sides[edges.sources] != sides[edges.targets]).all():
            return [f"side {side}" for side in sides]
    if wanted:
        raise ValueError(
            'two_mode=True needs a node attribute "bipartite" of two values, which every edge joins'
        )
    return None
