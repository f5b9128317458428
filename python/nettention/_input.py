"""A caller's graph and tables as one input to the core, and its ids as the caller's nodes again."""

import json
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _graphs, _native, _options, _tables
from ._graphs import KEY
from ._progress import Progress

# The core takes a column of this name for row numbers: the key only if no other column fits.
_ROW_NUMBERS = "__index_level_0__"
# What the readers of matrix files call the attributes.
_MATRIX = "attributes"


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
    ) -> None:
        options = _options.plain(keywords)
        converted = _graphs.convert(graph, options)
        if converted.label is not None:
            options["label"] = converted.label
        given = keywords.get("nodes")
        given = given if isinstance(given, list | tuple) else [] if given is None else [given]
        options["nodes"] = [path for path in given if isinstance(path, str | PathLike)]

        frames, tables = [], []
        for nodes in converted.attributes + [
            nodes for nodes in given if not isinstance(nodes, str | PathLike)
        ]:
            if isinstance(nodes, pd.DataFrame | pd.Series):
                frame = _keyed(pd.DataFrame(nodes), options)
                frames.append((frame, _tables.table(frame)))
                tables.append(frames[-1][1])
            else:
                tables.append(_matrix_table(nodes, converted))
        reading = _native.Reading(options)
        reading = reading if model is None else model.read_options(reading)
        self.native = _native.LoadedGraph(converted.native, tables, reading, threads)
        self.summary: dict[str, Any] = json.loads(self.native.summary())
        if progress is not None:
            for note in self.summary["notes"]:
                progress.note(f"note: {note}")

        self.ids = self.native.ids()
        # The caller's order: that of a graph that has one, of the node tables, then of the edges.
        self._nodes = dict(converted.nodes) if converted.is_ordered else {}
        for frame, table in frames:
            for id_, node in _graphs.named(frame.iloc[:, table.key(self.ids, options)]).items():
                self._nodes.setdefault(id_, node)
        for id_ in self.ids:
            self._nodes.setdefault(id_, converted.nodes.get(id_, id_))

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
        """The caller's nodes of these ids."""
        return _tables.index(self._nodes[id_] for id_ in ids)

    def ids_of(self, nodes: Iterable[Any]) -> list[str]:
        """The ids of the caller's nodes."""
        by_node = {node: id_ for id_, node in self._nodes.items()}
        return [by_node[node] if node in by_node else _tables.text(node) for node in nodes]


def _keyed(frame: pd.DataFrame, options: dict[str, Any]) -> pd.DataFrame:
    """The table with its index as a column, if that may be the key. What dtypes say goes into `options`."""
    names = [str(name) for name in frame.columns]
    typed = {name for name, _ in options["types"]}
    for name, dtype in zip(names, frame.dtypes, strict=True):
        # Numbers that pandas holds as categories, such as postcodes, are no measures.
        if (
            isinstance(dtype, pd.CategoricalDtype)
            and dtype.categories.dtype.kind in "iuf"
            and name not in typed
        ):
            options["types"].append((name, "categorical"))
    if options.get("id") in names or KEY in map(str.lower, names):
        return frame
    if frame.index.name is not None:
        name = str(frame.index.name)
    elif _index_is_key(frame):
        name = KEY
    else:
        name = _ROW_NUMBERS
        options["ignore"].append(name)
    if name in names:
        return frame
    keyed = frame.copy(deep=False)
    keyed.insert(0, name, frame.index.to_flat_index())
    return keyed


def _index_is_key(frame: pd.DataFrame) -> bool:
    if frame.index.dtype.kind not in "iu":
        return True
    # Only a column whose values nearly all differ can be the key instead.
    candidates = (cells for _, cells in frame.items() if cells.dtype.kind != "f" or (cells % 1 == 0).all())
    return not any(len(set(_tables.texts(cells))) * 10 >= len(frame) * 9 for cells in candidates)


def _matrix_table(matrix: Any, graph: _graphs.Graph) -> _native.Table:
    """Row `i` belongs to the graph's node `i`, or to the id `i` where the caller gave no order."""
    column = _tables.matrix_column(_MATRIX, matrix)
    if graph.is_ordered:
        return _native.Table([column])
    return _native.Table(
        [_native.Column.numbers(KEY, np.arange(np.shape(matrix)[0], dtype=np.float64)), column]
    )
