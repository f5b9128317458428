"""A caller's graph and tables as one input to the core, and its ids as the caller's nodes again."""

import json
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _graphs, _native, _node_tables, _options, _tables
from ._node_tables import NodeTable
from ._notes import Wording, tell
from ._progress import Progress


class Fitted(Protocol):
    """A model or the like, which knows how its training graph was read."""

    def read_options(self, reading: _native.Reading) -> _native.Reading: ...


class Input:
    """Reads a graph as the command line would read the same data from files."""

    def __init__(
        self,
        graph: Any,
        keywords: Mapping[str, Any],
        threads: int | None = None,
        progress: Progress | None = None,
        model: Fitted | None = None,
        keep_table: bool = False,
        keep_edges: bool = False,
        entity: Any = None,
    ) -> None:
        graph, keywords = _options.unpacked(graph, keywords)
        options = _options.plain(keywords) | ({} if entity is None else {"entity": str(entity)})
        given = _converted(graph, options, model)
        if given.label is not None:
            options["label"] = given.label
        nodes = _options.node_tables(keywords)
        if given.tables and nodes:
            raise ValueError("a database holds its own node tables, so it takes no nodes=")
        options["nodes"] = [path for path in nodes if isinstance(path, str | PathLike)]
        in_memory = given.attributes + [each for each in nodes if not isinstance(each, str | PathLike)]
        tables = [table for each in in_memory for table in _node_tables.converted(each, given, options)]

        reading = _native.Reading(options | {"keep_table": keep_table, "keep_edges": keep_edges})
        reading = reading if model is None else model.read_options(reading)
        natives, text_model = [table.native for table in tables], options.get("text_model")
        self.native = _native.LoadedGraph(given.native, natives, reading, text_model, threads, progress)
        self.summary: dict[str, Any] = json.loads(self.native.summary())
        self.summary["notes"] += [note.text for note in given.notes]
        self.summary["warnings"] += [note.text for note in given.notes if note.is_warning]
        tell(Wording.notes(self.native.notes()) + given.notes, progress)

        self.ids = self.native.ids()
        unprefixed = self.native.unprefixed_ids()
        if unprefixed is None:
            self._nodes = self._callers_nodes(given, tables, options)
            self._given = self._nodes
        else:
            # Two kinds share an id, so only KIND:ID tells the nodes apart.
            self._nodes = {id_: id_ for id_ in self.ids}
            ends = self._ends(given)
            nodes = given.nodes + [ends.get(id_, id_) for id_ in unprefixed[len(given.nodes) :]]
            self._given = dict(zip(self.ids, nodes, strict=True))

    def _callers_nodes(
        self, given: _graphs.GivenGraph, tables: list[NodeTable], options: dict[str, Any]
    ) -> dict[str, Any]:
        """By id, in the order of a graph that has one, of the node tables, and then of the edges."""
        nodes, ends = dict(zip(self.ids, given.nodes, strict=False)), self._ends(given)
        for native, frame in tables:
            if frame is not None and len(nodes) < len(self.ids):
                for id_, node in _by_id(frame.iloc[:, native.key(self.ids, options)]).items():
                    nodes.setdefault(id_, node)
        for id_ in self.ids:
            nodes.setdefault(id_, ends.get(id_, id_))
        return nodes

    def _ends(self, given: _graphs.GivenGraph) -> dict[str, Any]:
        """The objects at the ends of the caller's edges, by id."""
        ends: dict[str, Any] = {}
        for frame in given.edges:
            for end in ("target", "source"):
                for at in np.flatnonzero(frame.columns.map(str) == self.summary["edge_columns"][end])[:1]:
                    ends |= _by_id(frame.iloc[:, at])
        for table, column in self.native.id_columns():
            for name, cells in given.tables[table].items() if table in given.tables else []:
                ends |= _by_id(cells) if str(name) == column else {}
        return ends

    def frame(self, values: NDArray[np.float32]) -> pd.DataFrame:
        """Rows in the core's order, as a DataFrame in the caller's."""
        rows = self.rows()
        if not np.array_equal(rows, np.arange(len(values))):
            values = values[rows]
        return pd.DataFrame(values, index=self.nodes(self.ids[row] for row in rows), copy=False)

    def rows(self) -> NDArray[np.intp]:
        """The core's position of each node, in the caller's order."""
        rows: NDArray[np.intp] = pd.Index(self.ids, dtype=object).get_indexer(list(self._nodes))
        return rows[rows >= 0]

    def nodes(self, ids: Iterable[str]) -> pd.Index:
        """The caller's nodes of these ids, or `KIND:ID` where two kinds share an id."""
        return _tables.index(self._nodes[id_] for id_ in ids)

    def given(self, positions: Iterable[int]) -> pd.Index:
        """The caller's nodes at these positions of the core, without `KIND:`, for a column of one kind."""
        return _tables.index(self._given[self.ids[position]] for position in positions)

    def ids_of(self, nodes: Iterable[Any]) -> list[str]:
        """The ids of the caller's nodes."""
        by_node = {node: id_ for id_, node in self._nodes.items()}
        return [by_node[node] if node in by_node else _tables.text(node) for node in nodes]


def _converted(graph: Any, options: dict[str, Any], model: Fitted | None) -> _graphs.GivenGraph:
    """A model settles whether there are kinds of node."""
    if model is None:
        return _graphs.convert(graph, options)
    decided = json.loads(model.read_options(_native.Reading({})).decisions())
    if decided and "database" in decided and _tables.is_frame(graph):
        return _graphs.databases.from_tables(graph)
    if decided is None or not decided["kinds"]:
        options = {"two_mode": False} | options
    elif decided["end_kinds"]:
        options = {"two_mode": True} | options
    return _graphs.convert(graph, options)


def _by_id(cells: pd.Series) -> dict[str, Any]:
    """The distinct values of a column of nodes."""
    # pandas 2.1 finds no duplicates among Arrow strings.
    distinct = cells[cells.notna() & ~cells.astype(object).duplicated()]
    return dict(zip(_tables.texts(distinct), distinct.tolist(), strict=True))
