"""Cleora with its defaults: cleora.py GRAPH.npz THREADS prints the seconds of its fit, at 128 columns."""

import sys
import time

import numpy as np
import pycleora
import scipy.sparse as sp

from fastrp import DIM, matrix


def main() -> None:
    upper = sp.triu(matrix(np.load(sys.argv[1]), "adj")).tocoo()
    lines = (f"{a} {b}" for a, b in zip(upper.row, upper.col, strict=True))
    graph = pycleora.SparseMatrix.from_iterator(lines, "complex::reflexive::node")
    start = time.perf_counter()
    pycleora.embed(graph, DIM, num_workers=int(sys.argv[2]))
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
