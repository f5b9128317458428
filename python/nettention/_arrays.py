"""The arrays that the Rust core takes and gives."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Positions = NDArray[np.uint32]
Weights = NDArray[np.float32]
Arcs = tuple[Positions, Positions, Weights]
"""The first nodes, second nodes and weights of some edges."""


def no_arcs() -> Arcs:
    return np.empty(0, np.uint32), np.empty(0, np.uint32), np.empty(0, np.float32)
