"""PyTorch Geometric's `Data` and `HeteroData`."""

from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from .. import _tables
from .._notes import Note
from .given import KEY, Edges, GivenGraph, ordered

# For each keyword, the members that play its part by custom.
_MEMBERS = {"weight": ("edge_weight", "weight"), "edge_type": ("edge_type",), "time": ("edge_time", "time")}


def from_data(data: Any, options: dict[str, Any]) -> GivenGraph:
    if options.get("two_mode"):
        raise ValueError("a Data has one kind of node; a HeteroData has several")
    count, notes = int(data.num_nodes or 0), list[Note]()
    edges = _edges(data, (count, count), options, notes)
    _check_named(edges, options)
    given = ordered(range(count), edges)
    given.notes = notes
    if getattr(data, "x", None) is not None:
        given.attributes.append(data.x)
    _add_labels(given, [(data, given.ids)], options)
    return given


def from_hetero_data(data: Any, options: dict[str, Any]) -> GivenGraph:
    """Each node type is a kind, and each relation an edge type with PyG's name `source__relation__target`."""
    stores, notes = dict(data.node_items()), list[Note]()
    counts = {kind: int(store.num_nodes or 0) for kind, store in stores.items()}
    if options.get("two_mode") is False and len(stores) > 1:
        raise ValueError("this HeteroData has several node types, where one kind of node is expected")
    firsts = dict(zip(counts, accumulate(counts.values(), initial=0), strict=False))
    sources, targets, tables = [np.empty(0, int)], [np.empty(0, int)], [pd.DataFrame()]
    for relation, store in data.edge_items():
        source, _, target = relation
        for kind in (source, target):
            if not counts.get(kind):
                raise ValueError(f"the node type {kind!r} of {relation} has neither x nor num_nodes")
        edges = _edges(store, (counts[source], counts[target]), options, notes)
        sources.append(edges.sources + firsts[source])
        targets.append(edges.targets + firsts[target])
        tables.append(edges.columns.assign(edge_type="__".join(relation)))
    columns = pd.concat(tables[1:] or tables, ignore_index=True)
    for weight in columns.columns.intersection([options.get("weight", "weight")]):
        # Only some relations may have weights.
        columns[weight] = columns[weight].fillna(1)
    edges = Edges(np.concatenate(sources), np.concatenate(targets), None, columns)
    _check_named(edges, options)
    nodes = [node for count in counts.values() for node in range(count)]
    stores = {kind: store for kind, store in stores.items() if counts[kind]}
    kinds = [kind for kind in stores for _ in range(counts[kind])]
    given = ordered(nodes, edges, kinds if len(stores) > 1 else None)
    given.kinds = given.kinds or dict.fromkeys(stores, given.ids)
    given.notes = list(dict.fromkeys(notes))
    given.attributes.append({kind: store.x for kind, store in stores.items() if _has(store, "x")})
    _add_labels(given, [(store, given.kinds[kind]) for kind, store in stores.items()], options)
    return given


def _has(store: Any, name: str) -> bool:
    return getattr(store, name, None) is not None


def _member(store: Any, name: str) -> Any:
    return np.asarray(_tables.as_array(getattr(store, name)))


def _ends(store: Any, counts: tuple[int, int]) -> tuple[Any, Any, Any]:
    """The sources, the targets, and the values of an adjacency matrix if they are held in one."""
    values = None
    if _has(store, "edge_index"):
        ends = _member(store, "edge_index")
    elif _has(store, "adj_t") or _has(store, "adj"):
        is_transposed = _has(store, "adj_t")
        rows, columns, values = _tables.entries(store.adj_t if is_transposed else store.adj)
        ends = np.array([columns, rows] if is_transposed else [rows, columns])
    else:
        ends = np.empty((2, 0), int)
    if ends.ndim != 2 or len(ends) != 2 or ((ends < 0) | (ends >= np.array(counts)[:, None])).any():
        lasts = " and ".join(dict.fromkeys(f"from 0 to {count - 1}" for count in counts))
        raise ValueError(f"edge_index must have two rows of nodes {lasts}")
    return ends[0].astype(np.int64), ends[1].astype(np.int64), values


def _edges(store: Any, counts: tuple[int, int], options: dict[str, Any], notes: list[Note]) -> Edges:
    sources, targets, values = _ends(store, counts)
    columns = pd.DataFrame(index=range(len(sources)))
    if values is not None and (values != 1).any():
        columns["weight"] = values
    for keyword, customary in _MEMBERS.items():
        names = [options[keyword]] if keyword in options else customary
        name = next((name for name in names if _has(store, name)), None)
        # A dense `adj` holds the weights itself, in another order.
        if name is None or (keyword not in options and keyword in columns):
            continue
        cells = _member(store, name)
        if cells.size == len(sources):
            columns[options.get(keyword, keyword)] = cells.ravel()
        elif keyword in options or name.startswith("edge_"):
            raise ValueError(f"the {cells.size} values of {name} do not match {len(sources)} edges")
    if _has(store, "edge_attr") and "edge_attr" not in columns and not options.get("unweighted"):
        could_weigh = _member(store, "edge_attr").size == len(sources) and "weight" not in columns
        advice = '; weight="edge_attr" makes it the weights' if could_weigh else ""
        notes.append(Note(True, f"edge_attr is not used{advice}"))
    return Edges(sources, targets, None, columns)


def _check_named(edges: Edges, options: dict[str, Any]) -> None:
    for keyword in _MEMBERS.keys() & options.keys():
        if options[keyword] not in [*edges.columns, "none"]:
            raise ValueError(f"the Data has no {options[keyword]!r}")


def _add_labels(given: GivenGraph, stores: list[tuple[Any, list[str]]], options: dict[str, Any]) -> None:
    """The member that `label` names, as it is, or else `y`."""
    name, tables = options.get("label", "y"), []
    for store, ids in stores:
        labels = _member(store, name) if _has(store, name) else np.empty(0)
        if labels.shape in [(len(ids),), (len(ids), 1)]:
            cells = pd.Series(labels.ravel())
            tables.append(
                pd.DataFrame({KEY: ids, name: cells if "label" in options else _known(cells, given)})
            )
        elif labels.ndim == 2 and len(labels) == len(ids) and np.isin(labels, (0, 1)).all():
            tags = [[str(tag) for tag in np.flatnonzero(row)] for row in labels]
            tables.append(pd.DataFrame({KEY: ids, name: tags}))
    if len(tables) > 1:
        given.notes.append(Note(True, f"several node types have {name}, and equal values are one class"))
    if tables:
        given.attributes.append(pd.concat(tables, ignore_index=True))
        given.label = name


def _known(labels: pd.Series, given: GivenGraph) -> pd.Series:
    """By custom, a negative class beside classes from 0 marks a node without a label."""
    if labels.dtype.kind not in "if":
        return labels
    values = set(labels.dropna())
    negative = {value for value in values if value < 0}
    if len(negative) != 1 or values == {-1, 1} or any(value % 1 for value in values):
        return labels
    text = f'nodes whose y is {negative.pop():g} are read as having no label; label="y" makes that a class'
    given.notes.append(Note(values == {-1, 0, 1}, text))
    return labels.where(labels >= 0)
