"""What was understood of a graph, and how good its vectors are."""

import json
import warnings
from collections.abc import Sequence
from os import PathLike
from typing import Any, Unpack

import pandas as pd

from . import _options
from ._embedder import Method, embedder_of
from ._input import Input
from ._options import FilePath, ReadOptions
from ._progress import shown
from ._vectors import native_vectors

_OF_LINKS = "auc", "ap", "matched_auc"


def inspect(graph: Any, **options: Unpack[ReadOptions]) -> dict[str, Any]:
    """What was understood of a graph, without training: what `nettention inspect --json` prints."""
    return Input(graph, options).summary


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
        labelled nodes trained on) and `nmi`; with enough edges, `auc`, `ap` and `matched_auc`.
        `attrs["chance"]` holds each column's score by chance.
    """
    if method is not None and vectors is not None:
        raise ValueError("ready-made vectors are not trained; pass method or vectors, not both")
    given = _options.listed("nettention" if method is None else method)
    if not given:
        raise ValueError("the list of methods is empty")
    embedders = [embedder_of(each, seed) for each in given]
    checked, first = [embedder._checked() for embedder in embedders], embedders[0]
    with shown(first.progress) as progress:
        network = Input(graph, options, first.threads, progress)
        if vectors is None:
            names = [each if isinstance(each, str) else repr(each) for each in given]
            results = [embedder.evaluate(network.native, progress) for embedder in checked]
        else:
            names = [str(vectors) if isinstance(vectors, str | PathLike) else "vectors"]
            results = [native_vectors(vectors, network.ids_of).evaluate(network.native, first.seed, progress)]
    scores = [json.loads(result) for result in results]
    for note in dict.fromkeys(note for each in scores for note in each["notes"]):
        warnings.warn(note, stacklevel=2)
    table = pd.DataFrame(map(_score_columns, scores), index=pd.Index(names, name="method"))
    table.attrs["chance"] = {name: _by_chance(name, scores[0]["chance"]) for name in table.columns}
    return table


def _score_columns(scores: dict[str, Any]) -> dict[str, float]:
    columns = {
        f"{name}_{f1['share'] * 100:.0f}": f1[name]
        for name in ("micro_f1", "macro_f1")
        for f1 in scores["classification"]
    }
    if scores["nmi"] is not None:
        columns["nmi"] = scores["nmi"]
    links = scores["links"] or {}
    return columns | {name: links[name] for name in _OF_LINKS if links.get(name) is not None}


def _by_chance(column: str, of_labels: dict[str, float]) -> float:
    return 0.5 if column in _OF_LINKS else of_labels[column.rsplit("_", 1)[0]]
