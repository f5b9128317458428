"""FastRP in SciPy, the quickest peer: fastrp.py GRAPH.npz prints the seconds of its fit, at 128 columns."""

import sys
import time

import numpy as np
import scipy.sparse as sp
from sklearn.preprocessing import normalize

DIM = 128


def matrix(saved: np.lib.npyio.NpzFile, name: str) -> sp.csr_matrix:
    parts = tuple(saved[f"{name}_{part}"] for part in ("data", "indices", "indptr"))
    return sp.csr_matrix(parts, saved[f"{name}_shape"], dtype=np.float32)


def fastrp(adjacency: sp.csr_matrix, attributes: sp.csr_matrix | None) -> np.ndarray:
    """Random projections of the ids and the attributes, averaged over three rounds (Chen et al. 2019)."""
    rng, width = np.random.default_rng(0), DIM if attributes is None else DIM // 2
    state = normalize(rng.standard_normal((adjacency.shape[0], width), np.float32))
    if attributes is not None:
        projected = attributes @ rng.standard_normal((attributes.shape[1], width), np.float32)
        state = np.hstack([state, normalize(projected)])
    mean, vectors = normalize(adjacency, "l1"), 0
    for weight in 0, 1, 1:
        state = normalize(mean @ state)
        vectors = vectors + weight * state
    return vectors


def main() -> None:
    saved = np.load(sys.argv[1])
    has_attributes = "attr_shape" in saved and saved["attr_shape"][1] > 0
    adjacency, attributes = matrix(saved, "adj"), matrix(saved, "attr") if has_attributes else None
    start = time.perf_counter()
    fastrp(adjacency, attributes)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
