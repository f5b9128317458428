"""What is used of torch and PyTorch Geometric, so that the tests need neither."""

from types import SimpleNamespace

import numpy as np


class Tensor:
    def __init__(self, values):
        self.values = np.asarray(values)

    def detach(self):
        return self

    cpu = to_dense = detach

    def numpy(self):
        return self.values


class SparseTensor:
    """It has no `to_dense`, which a large one would not survive."""

    layout = "torch.sparse_csr"

    def __init__(self, matrix):
        self.matrix, self.shape, self.ndim = matrix.tocsr().tocoo(), matrix.shape, 2

    def detach(self):
        return self

    to_sparse_coo = coalesce = detach

    def indices(self):
        return Tensor([self.matrix.row, self.matrix.col])

    def values(self):
        return Tensor(self.matrix.data)


def data(num_nodes=None, **members):
    """A `Data`, or one store of a `HeteroData`."""
    tensors = {
        name: cells if isinstance(cells, SparseTensor) else Tensor(cells) for name, cells in members.items()
    }
    return SimpleNamespace(num_nodes=num_nodes, **{"edge_index": None} | tensors)


def hetero_data(nodes, edges):
    return SimpleNamespace(node_items=nodes.items, edge_items=edges.items)
