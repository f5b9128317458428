"""Filled-in labels."""

import json
from typing import Any, Unpack

import numpy as np
import pandas as pd

from . import _native
from ._embedder import Method, embedder_of
from ._input import Input
from ._options import ReadOptions
from ._progress import shown


def classify(graph: Any, method: Method = "nettention", **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Fills in the blanks of the column `label=`, as `nettention classify` does.

    Args:
        method: A name or an embedder, which is trained afresh and not changed.

    Returns:
        One row per node: its `label` as text, whether that is `guessed`, and its `probability`.
        Several labels are joined by `|`. `attrs["score"]` holds the cross-validated accuracy.
    """
    embedder = embedder_of(method)
    checked = embedder._checked()
    with shown(embedder.progress) as progress:
        network = Input(graph, options, embedder.threads, progress)
        names, cells, probabilities, guessed, score = _native.classify(checked, network.native, progress)
    columns = {
        "label": pd.Categorical(cells, list(dict.fromkeys(names + cells))),
        "guessed": guessed,
        "probability": np.array(probabilities, np.float32),
    }
    labels = pd.DataFrame(columns, index=network.nodes(network.ids)).iloc[network.rows()]
    labels.attrs["score"] = json.loads(score)
    return labels
