"""The nodes whose vectors are nearest."""

from collections.abc import Hashable
from typing import Any, Unpack

import numpy as np
import pandas as pd

from . import _graphs, _tables
from ._embedder import Embedder
from ._input import Input
from ._options import FilePath, ReadOptions
from ._vectors import native_vectors


def similar(
    vectors: pd.DataFrame | FilePath,
    node: Any = None,
    top: int = 10,
    *,
    text: str | None = None,
    model: Embedder | FilePath | None = None,
    kind: str | None = None,
    graph: Any = None,
    show: Hashable = None,
    **options: Unpack[ReadOptions],
) -> Any:
    """The `top` nodes nearest to `node`, or to the mean of a list of nodes, best first.

    Args:
        text: In place of a node, a new node with this text. It needs the `model` of the vectors.
        model: A fitted embedder or its file.
        kind: Only nodes whose ids are `KIND:ID`, or that are of this kind in `graph`.
        graph: The graph of the vectors, for `kind` and `show`. The other keywords say how to read it.
        show: A column of its node table, such as a name.

    Returns:
        A Series of cosines; with `show`, a DataFrame of those and the names.
    """
    if (node is None) == (text is None) or (text is None) != (model is None):
        raise TypeError("give either a node, or both text and model")
    if show is not None and graph is None:
        raise TypeError("show needs the graph, with its node table as nodes=")
    text_model = options.pop("text_model", None)
    network = None if graph is None else Input(graph, options, keep_table=show is not None)
    nodes = _graphs.identified(vectors.index) if isinstance(vectors, pd.DataFrame) else {}
    native, within = (
        native_vectors(vectors, lambda _: list(nodes)),
        None if network is None else network.native,
    )
    if text is not None and model is not None:
        fitted = (model if isinstance(model, Embedder) else Embedder.load(model))._fitted_model()
        found = dict(native.similar_to_vector(fitted.vector_of_phrase(text, text_model), top, kind, within))
    else:
        ids = [_id_of(each, vectors, nodes) for each in (node if isinstance(node, list) else [node])]
        found = dict(native.similar(ids, top, kind, within))
    scores = pd.Series(
        found.values(), _tables.index(nodes.get(id_, id_) for id_ in found), np.float32, "score"
    )
    if network is None or show is None:
        return scores
    column, cells = network.native.shown(str(show))
    names = dict(zip(network.ids, cells, strict=True))
    return scores.to_frame().assign(**{column: [names.get(id_, "") for id_ in found]})


def _id_of(node: Any, vectors: pd.DataFrame | FilePath, nodes: dict[str, Any]) -> str:
    position = (
        vectors.index.get_loc(node) if isinstance(vectors, pd.DataFrame) and node in vectors.index else None
    )
    return list(nodes)[position] if isinstance(position, int) else _tables.text(node)
