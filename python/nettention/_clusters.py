"""The groups in a network."""

import json
import warnings
from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np
import pandas as pd

from . import _native
from ._embedder import Embedder, Method, embedder_and_model
from ._input import Input
from ._options import FilePath, ReadOptions
from ._progress import shown
from ._vectors import native_vectors


def clusters(
    graph: Any,
    method: Method | None = None,
    *,
    count: int | None = None,
    entity: str | None = None,
    model: Embedder | FilePath | None = None,
    vectors: pd.DataFrame | FilePath | None = None,
    report: FilePath | None = None,
    seed: int | None = None,
    **options: Unpack[ReadOptions],
) -> pd.DataFrame:
    """Finds and describes the groups, as `nettention clusters` does. It warns if they are not real.

    Args:
        method: A name or an embedder, which is trained afresh and not changed.
        count: The number of clusters. By default it is chosen, and is 1 if there are no real groups.
        entity: The kind of node, the table or the column of ids to group. By default the kind that acts.
        model: A fitted embedder or its file, to use instead of training.
        vectors: One for every node, to use instead of training.
        report: Where to write a page with the groups.
        seed: In place of the method's own, or of 0.

    Returns:
        One row per grouped node: its `cluster`, its `fit` from 0 to 1, and the `cluster_name`.
        `attrs["clusters"]` describes each cluster, and `attrs["evidence"]` sets them beside chance.
    """
    if sum(source is not None for source in (method, model, vectors)) > 1:
        raise TypeError("give only one of method, model and vectors")
    embedder, fitted = embedder_and_model(method, model, seed)
    checked = embedder._checked()
    with shown(embedder.progress) as progress:
        network = Input(
            graph,
            options,
            embedder.threads,
            progress,
            fitted,
            keep_table=True,
            keep_edges=True,
            entity=entity,
        )
        given = None if vectors is None else native_vectors(vectors, network.ids_of)
        wanted = {"count": count, "entity": entity, "vectors": given, "model": fitted, "report": report}
        found = _native.clusters(checked, network.native, wanted, progress)
    described, evidence, kind = json.loads(found["described"])
    if evidence["verdict"] not in ("communities", "segments") and count != 1:
        warnings.warn(found["verdict"], stacklevel=2)

    def index(nodes: Iterable[int]) -> pd.Index:
        return network.nodes(network.ids[node] for node in nodes) if entity is None else network.given(nodes)

    for cluster in described:
        cluster["typical"] = list(index(cluster["typical"]))
    names = pd.Categorical.from_codes(found["clusters"], [cluster["name"] for cluster in described])
    columns = {"cluster": found["clusters"].astype(np.int64), "fit": found["fit"], "cluster_name": names}
    rows = pd.Index(found["nodes"]).get_indexer(pd.Index(network.rows()))
    frame = pd.DataFrame(columns, index=index(found["nodes"])).iloc[rows[rows >= 0]]
    frame.attrs = {"clusters": described, "evidence": evidence, "entity": kind}
    return frame
