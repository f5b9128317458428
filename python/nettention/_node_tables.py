"""The caller's tables and matrices of attributes, each with the key that the core joins it by."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from . import _native, _tables
from ._graphs.given import KEY, GivenGraph

# The core takes a column of this name for row numbers: the key only if no other column fits.
_ROW_NUMBERS = "__index_level_0__"
# What the readers of matrix files call the attributes.
_MATRIX = "attributes"


class NodeTable(NamedTuple):
    native: _native.Table
    frame: pd.DataFrame | None = None
    """Its columns as the caller's objects, if its keys are those."""


def converted(nodes: Any, graph: GivenGraph, options: dict[str, Any]) -> Iterator[NodeTable]:
    """One item of `nodes=`. What its dtypes say goes into `options`."""
    if isinstance(nodes, Mapping) and graph.kinds:
        for kind, table in nodes.items():
            yield NodeTable(_of_kind(str(kind), table, graph, options))
    elif _tables.is_frame(nodes):
        frame = _keyed(_tables.as_frame(nodes), graph, options)
        yield NodeTable(_typed(frame, options), frame)
    else:
        column = _tables.matrix_column(_MATRIX, nodes)
        # Row `i` belongs to the graph's node `i`, or to the id `i` where the caller gave no order.
        numbers = np.arange(_height(nodes), dtype=np.float64)
        yield NodeTable(
            _native.Table([column] if graph.is_ordered else [_native.Column.numbers(KEY, numbers), column])
        )


def _of_kind(kind: str, nodes: Any, graph: GivenGraph, options: dict[str, Any]) -> _native.Table:
    """A matrix with a row for each node of the kind, or a DataFrame keyed by its index or a column `id`."""
    if kind not in graph.kinds:
        raise ValueError(f"there is no kind of node {kind!r}; the kinds are {', '.join(graph.kinds)}")
    if _tables.is_frame(nodes):
        frame = _tables.as_frame(nodes).copy(deep=False)
        key = options["id"] if options.get("id") in frame else KEY
        ids = _tables.texts(frame.pop(key) if key in frame else frame.index.to_series())
        prefix = f"{kind}:" if len(graph.kinds) > 1 else ""
        frame.insert(0, KEY, [id_ and prefix + id_ for id_ in ids], allow_duplicates=True)
        return _typed(frame, options)
    ids, column = graph.kinds[kind], _tables.matrix_column(f"{kind} {_MATRIX}", nodes)
    if _height(nodes) != len(ids):
        raise ValueError(f"{_height(nodes)} rows do not match the {len(ids)} nodes of the kind {kind!r}")
    return _native.Table([_native.Column.text(KEY, ids), column])


def _height(matrix: Any) -> int:
    return int(matrix.shape[0]) if _tables.is_sparse(matrix) else len(_tables.as_array(matrix))


def _typed(frame: pd.DataFrame, options: dict[str, Any]) -> _native.Table:
    typed = {name for name, _ in options["types"]}
    for name, dtype in zip(map(str, frame.columns), frame.dtypes, strict=True):
        # Numbers that pandas holds as categories, such as postcodes, are no measures.
        is_coded = isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype.kind in "iuf"
        if is_coded and name not in typed:
            options["types"].append((name, "categorical"))
    for name in {KEY, _ROW_NUMBERS, options.get("id", KEY)}.intersection(
        frame.columns[frame.dtypes == "object"]
    ):
        # A tuple among the keys is a node, and no list.
        frame = frame.assign(**{name: _tables.texts(frame[name])}) if frame[name].ndim == 1 else frame
    return _tables.table(frame, label=options.get("label"))


def _keyed(frame: pd.DataFrame, graph: GivenGraph, options: dict[str, Any]) -> pd.DataFrame:
    """The table with its index as columns, if that may hold the key or attributes."""
    index, names = frame.index, [str(name) for name in frame.columns]
    has_key = options.get("id") in names or KEY in map(str.lower, names)
    if isinstance(index, pd.MultiIndex) and (has_key or not _has_tuples(graph)):
        frame = _tables.with_named_levels(frame)
        # Unnamed levels, and all levels as one tuple, serve only if they turn out to be the key.
        spare = {
            f"level_{at}": index.get_level_values(at) for at, name in enumerate(index.names) if name is None
        }
        spare[_ROW_NUMBERS] = index.to_flat_index()
        options["ignore"] += [] if has_key else list(spare)
        return frame if has_key else frame.assign(**spare)
    if has_key:
        return frame
    if index.name is not None:
        name = str(index.name)
    elif _index_is_key(frame):
        name = KEY
    else:
        name = _ROW_NUMBERS
        options["ignore"].append(name)
    if name in names:
        return frame
    keyed = frame.copy(deep=False)
    keyed.insert(0, name, index.to_flat_index())
    return keyed


def _has_tuples(graph: GivenGraph) -> bool:
    cells = (cell for frame in graph.edges for cell in frame.head(1).to_numpy(object).flat)
    return any(isinstance(node, tuple) for node in [*graph.nodes, *cells])


def _index_is_key(frame: pd.DataFrame) -> bool:
    if frame.index.dtype.kind not in "iu":
        return True
    # Only a column whose values nearly all differ can be the key instead.
    candidates = (cells for _, cells in frame.items() if cells.dtype.kind != "f" or (cells % 1 == 0).all())
    return not any(len(set(_tables.texts(cells))) * 10 >= len(frame) * 9 for cells in candidates)
