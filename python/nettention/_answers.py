"""The commands other than `embed` and `apply`, as functions."""

import json
import warnings
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Unpack

import numpy as np
import pandas as pd

from . import _graphs, _native, _options, _tables
from ._embedder import Embedder
from ._network import Network
from ._options import FilePath, ReadOptions
from ._progress import shown

Method = Embedder | str


def methods() -> pd.DataFrame:
    """One row per method: what it is, whether it saves a model, and its default settings."""
    rows = [(*row, json.loads(settings)) for *row, settings in _native.methods()]
    return pd.DataFrame(rows, columns=["method", "summary", "saves_model", "settings"]).set_index("method")


def inspect(graph: Any, **options: Unpack[ReadOptions]) -> dict[str, Any]:
    """What was understood of a graph, without training: what `nettention inspect --json` prints."""
    return Network(graph, options).summary


def evaluate(
    graph: Any,
    method: Method | Sequence[Method] | None = None,
    *,
    vectors: pd.DataFrame | FilePath | None = None,
    seed: int | None = None,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """Scores methods or ready-made vectors, as `nettention evaluate` does.

    Args:
        method: Names or embedders, which are trained afresh and not changed; `"nettention"` by default.
        vectors: A DataFrame indexed by node, or a file, to score instead. Its link scores are inflated.
        seed: Draws the splits, and takes the place of the embedders' own seeds.

    Returns:
        One row per method. With `label=` its columns are `micro_f1_10` to `macro_f1_50` (by the percentage of
        labelled nodes trained on) and `nmi`; with enough edges, `auc` and `ap`.
    """
    if method is not None and vectors is not None:
        raise ValueError("ready-made vectors are not trained; pass method or vectors, not both")
    given = _options.listed("nettention" if method is None else method)
    if not given:
        raise ValueError("the list of methods is empty")
    embedders = [_embedder(each, seed) for each in given]
    checked, first = [embedder._checked() for embedder in embedders], embedders[0]
    with shown(first.progress) as progress:
        network = Network(graph, options, first.threads, progress)
        if vectors is None:
            names = [each if isinstance(each, str) else repr(each) for each in given]
            results = [embedder.evaluate(network.native, progress) for embedder in checked]
        else:
            names = [str(vectors) if isinstance(vectors, str | PathLike) else "vectors"]
            results = [_vectors(vectors, network.ids_of).evaluate(network.native, first.seed, progress)]
    scores = [json.loads(result) for result in results]
    for note in dict.fromkeys(note for each in scores for note in each["notes"]):
        warnings.warn(note, stacklevel=2)
    return pd.DataFrame(map(_score_columns, scores), index=pd.Index(names, name="method"))


def similar(vectors: pd.DataFrame | FilePath, node: Any, top: int = 10) -> pd.Series:
    """The `top` nodes nearest to `node`, best first, with the cosines of their vectors."""
    if not isinstance(vectors, pd.DataFrame):
        found = dict(_vectors(vectors, list).similar(_tables.text(node), top))
        return pd.Series(found.values(), _tables.index(found), np.float32, "score")
    nodes = _graphs.identified(vectors.index)
    id_ = list(nodes)[vectors.index.get_loc(node)] if _is_once_in(vectors.index, node) else _tables.text(node)
    found = dict(_vectors(vectors, lambda _: list(nodes)).similar(id_, top))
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
    embedder = _embedder(method)
    checked = embedder._checked()
    with shown(embedder.progress) as progress:
        network = Network(graph, options, embedder.threads, progress)
        wanted = network.ids_of(_options.listed(of))
        if of is not None and not wanted:
            raise ValueError("the list of nodes is empty; leave `of` out to search the whole graph")
        (sources, targets, scores), precision = checked.links(network.native, top, wanted, each, progress)
    ends = {"source": sources, "target": targets}
    pairs = pd.DataFrame({name: network.nodes(network.ids[row] for row in end) for name, end in ends.items()})
    pairs["score"], pairs.attrs["precision"] = scores, json.loads(precision)
    return pairs


def classify(graph: Any, method: Method = "nettention", **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Fills in the blanks of the column `label=`, as `nettention classify` does.

    Args:
        method: A name or an embedder, which is trained afresh and not changed.

    Returns:
        One row per node: its `label` as text, whether that is `guessed`, and its `probability`.
        `attrs["score"]` holds the cross-validated accuracy.
    """
    embedder = _embedder(method)
    checked = embedder._checked()
    with shown(embedder.progress) as progress:
        network = Network(graph, options, embedder.threads, progress)
        names, classes, guessed, probabilities, score = checked.classify(network.native, progress)
    columns = {
        "label": pd.Categorical.from_codes(classes, names),
        "guessed": guessed,
        "probability": probabilities[np.arange(len(classes)), classes],
    }
    labels = pd.DataFrame(columns, index=network.nodes(network.ids)).iloc[network.rows()]
    labels.attrs["score"] = json.loads(score)
    return labels


def _embedder(method: Method, seed: int | None = None) -> Embedder:
    if not isinstance(method, Embedder | str):
        raise TypeError(
            f"a method is a name or an Embedder, not {type(method).__name__}; pass tables as nodes="
        )
    params = {"method": method} if isinstance(method, str) else method.get_params()
    return Embedder(**params | ({} if seed is None else {"seed": seed}))


def _vectors(vectors: pd.DataFrame | FilePath, ids_of: Any) -> _native.Vectors:
    if isinstance(vectors, str | PathLike):
        return _native.Vectors.read(vectors)
    if not isinstance(vectors, pd.DataFrame):
        raise TypeError(f"vectors are a DataFrame indexed by node, or a path, not {type(vectors).__name__}")
    if vectors.index.has_duplicates:
        raise ValueError(f"the node {vectors.index[vectors.index.duplicated()][0]!r} has several vectors")
    if "id" in vectors.columns:
        raise ValueError('the vectors must be indexed by node; call set_index("id") first')
    return _native.Vectors(ids_of(vectors.index), vectors.to_numpy(np.float32))


def _is_once_in(index: pd.Index, node: Any) -> bool:
    return node in index and isinstance(index.get_loc(node), int)


def _score_columns(scores: dict[str, Any]) -> dict[str, float]:
    columns = {
        f"{name}_{f1['share'] * 100:.0f}": f1[name]
        for name in ("micro_f1", "macro_f1")
        for f1 in scores["classification"]
    }
    if scores["nmi"] is not None:
        columns["nmi"] = scores["nmi"]
    return columns | {name: scores["links"][name] for name in ("auc", "ap") if scores["links"]}
