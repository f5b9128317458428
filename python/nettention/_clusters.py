"""The groups in a network."""

import json
import warnings
from typing import Any, Unpack

import numpy as np
import pandas as pd

from . import _native
from ._embedder import Embedder, Method, embedder_of
from ._input import Input
from ._options import FilePath, ReadOptions
from ._progress import shown
from ._vectors import native_vectors


def clusters(
    graph: Any,
    method: Method | None = None,
    *,
    count: int | None = None,
    model: Embedder | FilePath | None = None,
    vectors: pd.DataFrame | FilePath | None = None,
    seed: int | None = None,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """Finds and describes the groups, as `nettention clusters` does. It warns if they are not real.

    Args:
        method: A name or an embedder, which is trained afresh and not changed.
        count: The number of clusters. By default it is chosen, and is 1 if there are no real groups.
        model: A fitted embedder or its file, to use instead of training.
        vectors: One for every node, to use instead of training.
        seed: In place of the method's own, or of 0.

    Returns:
        One row per node: its `cluster`, its `fit` from 0 to 1, and the `cluster_name`. `attrs["clusters"]`
        describes each cluster, and `attrs["evidence"]` sets them beside chance.
    """
    if sum(source is not None for source in (method, model, vectors)) > 1:
        raise TypeError("give only one of method, model and vectors")
    embedder = embedder_of("nettention" if method is None else method, seed)
    if isinstance(model, Embedder):
        embedder.set_params(threads=model.threads, progress=model.progress)
    elif model is not None:
        model = Embedder.load(model)
    checked, fitted = embedder._checked(), None if model is None else model._fitted_model()
    with shown(embedder.progress) as progress:
        network = Input(graph, options, embedder.threads, progress, fitted)
        given = None if vectors is None else native_vectors(vectors, network.ids_of)
        found = _native.clusters(checked, network.native, count, given, fitted, progress)
    numbers, fit, described, evidence = *found[:2], json.loads(found[2]), json.loads(found[3])
    if evidence["verdict"] != "communities" and count != 1:
        warnings.warn(found[4], stacklevel=2)
    for cluster in described:
        cluster["typical"] = list(network.nodes(network.ids[node] for node in cluster["typical"]))
    names = pd.Categorical.from_codes(numbers, [cluster["name"] for cluster in described])
    columns = {"cluster": numbers.astype(np.int64), "fit": fit, "cluster_name": names}
    frame = pd.DataFrame(columns, index=network.nodes(network.ids)).iloc[network.rows()]
    frame.attrs = {"clusters": described, "evidence": evidence}
    return frame
