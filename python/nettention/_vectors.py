"""A caller's ready-made vectors as the core's."""

from collections.abc import Callable
from os import PathLike

import numpy as np
import pandas as pd

from . import _native
from ._options import FilePath


def native_vectors(
    vectors: pd.DataFrame | FilePath, ids_of: Callable[[pd.Index], list[str]]
) -> _native.Vectors:
    """`ids_of` gives the ids of the nodes in a DataFrame's index."""
    if isinstance(vectors, str | PathLike):
        return _native.Vectors.read(vectors)
    if not isinstance(vectors, pd.DataFrame):
        raise TypeError(f"vectors are a DataFrame indexed by node, or a path, not {type(vectors).__name__}")
    if vectors.index.has_duplicates:
        raise ValueError(f"the node {vectors.index[vectors.index.duplicated()][0]!r} has several vectors")
    if "id" in vectors.columns:
        raise ValueError('the vectors must be indexed by node; call set_index("id") first')
    return _native.Vectors(ids_of(vectors.index), vectors.to_numpy(np.float32))
