"""Nearest nodes and suggested links."""

import json
from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np
import pandas as pd

from . import _graphs, _native, _options, _tables
from ._embedder import Method, embedder_of
from ._input import Input
from ._options import FilePath, ReadOptions
from ._progress import shown
from ._vectors import native_vectors


def similar(vectors: pd.DataFrame | FilePath, node: Any, top: int = 10) -> pd.Series:
    """The `top` nodes nearest to `node`, best first, with the cosines of their vectors."""
    if not isinstance(vectors, pd.DataFrame):
        found = dict(native_vectors(vectors, list).similar(_tables.text(node), top))
        return pd.Series(found.values(), _tables.index(found), np.float32, "score")
    nodes = _graphs.identified(vectors.index)
    id_ = list(nodes)[vectors.index.get_loc(node)] if _is_once_in(vectors.index, node) else _tables.text(node)
    found = dict(native_vectors(vectors, lambda _: list(nodes)).similar(id_, top))
    return pd.Series(found.values(), _tables.index(nodes[id_] for id_ in found), np.float32, "score")


def links(
    graph: Any,
    method: Method = "nettention",
    *,
    top: int = 100,
    of: Iterable[Any] | None = None,
    each: bool = False,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """The best pairs of nodes that have no edge, as `nettention links` finds them.

    Args:
        method: A name or an embedder, which is trained afresh and not changed.
        top: The number of pairs.
        of: A list of nodes. Only their pairs are suggested.
        each: Whether each node gets `top` pairs.

    Returns:
        The columns `source`, `target` and `score`, best first. `attrs["precision"]` holds the precision on
        held-out edges beside that of simpler rankings, or `None` if the graph has too few edges.
    """
    embedder = embedder_of(method)
    checked = embedder._checked()
    with shown(embedder.progress) as progress:
        network = Input(graph, options, embedder.threads, progress)
        wanted = network.ids_of(_options.listed(of))
        if of is not None and not wanted:
            raise ValueError("the list of nodes is empty; leave `of` out to search the whole graph")
        (sources, targets, scores), precision = _native.links(
            checked, network.native, top, wanted, each, progress
        )
    ends = {"source": sources, "target": targets}
    pairs = pd.DataFrame({name: network.nodes(network.ids[row] for row in end) for name, end in ends.items()})
    pairs["score"], pairs.attrs["precision"] = scores, json.loads(precision)
    return pairs


def _is_once_in(index: pd.Index, node: Any) -> bool:
    return node in index and isinstance(index.get_loc(node), int)
