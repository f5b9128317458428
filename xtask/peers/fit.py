"""Fits one peer on one data set, writes its vectors, and prints the seconds of the fit alone."""

import argparse
import importlib
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import scipy.sparse as sp
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

import protocol

DIM, WALKS, WALK_LENGTH, WINDOW = 300, 20, 30, 10

# A peer imports its library and returns the work to time, so that no other library counts in its memory.
Fit = Callable[[], np.ndarray]


def prepare_torch(args: argparse.Namespace) -> None:
    import torch

    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(args.seed)
    importlib.import_module("torch._dynamo")  # the first optimiser would import it on the clock


def nettention(data: protocol.Dataset, args: argparse.Namespace) -> Fit:
    import nettention_torch

    prepare_torch(args)
    return partial(nettention_torch.embed, data.edges, data.attributes, args.seed, DIM, args.steps)


def paper(data: protocol.Dataset, args: argparse.Namespace) -> Fit:
    import paper_torch

    prepare_torch(args)
    return partial(paper_torch.embed, data.edges, data.attributes, args.seed, DIM, args.steps)


def smoothed(data: protocol.Dataset, args: argparse.Namespace) -> Fit:
    def fit() -> np.ndarray:
        n = len(data.ids)
        step = normalize(protocol.adjacency(data.edges, n) + sp.eye(n, dtype=np.float32), norm="l1")
        vectors = own = protocol.projected(data.attributes, DIM, args.seed)
        for _ in range(10):
            vectors = 0.8 * (step @ vectors) + 0.2 * own
        return protocol.centred(vectors)

    return fit


def deepwalk(data: protocol.Dataset, args: argparse.Namespace) -> Fit:
    from gensim.models import Word2Vec

    def fit() -> np.ndarray:
        n, rng = len(data.ids), np.random.default_rng(args.seed)
        roots = np.tile(np.arange(n), WALKS)
        walks = protocol.random_walks(protocol.adjacency(data.edges, n), roots, WALK_LENGTH, rng)
        model = Word2Vec(
            walks.astype(str).tolist(), vector_size=DIM, window=WINDOW, sg=1, negative=5, min_count=0,
            sample=0, epochs=1, seed=args.seed, workers=args.threads,
        )  # fmt: skip
        return model.wv[[str(i) for i in range(n)]]

    return fit


def node2vec(data: protocol.Dataset, args: argparse.Namespace) -> Fit:
    import numba
    from pecanpy.pecanpy import SparseOTF

    def embed(graph: sp.csr_matrix) -> np.ndarray:
        model = SparseOTF(p=args.p, q=args.q, workers=args.threads, random_state=args.seed)
        model.set_node_ids([str(i) for i in range(graph.shape[0])])
        model.indptr, model.indices = graph.indptr.astype(np.uint32), graph.indices.astype(np.uint32)
        model.data = graph.data
        # Its walk length counts steps, not nodes.
        return model.embed(DIM, WALKS, WALK_LENGTH - 1, WINDOW, epochs=1)

    numba.set_num_threads(min(args.threads, numba.config.NUMBA_NUM_THREADS))
    embed(protocol.adjacency(np.array([[0, 1], [1, 2]]), 3))  # compiles what Numba can keep, off the clock
    return lambda: embed(protocol.adjacency(data.edges, len(data.ids)))


def vgae(data: protocol.Dataset, args: argparse.Namespace) -> Fit:
    import torch
    from torch_geometric.nn import VGAE, GCNConv

    class Encoder(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.hidden = GCNConv(data.attributes.shape[1], 32, cached=True)
            self.mean, self.spread = GCNConv(32, 16, cached=True), GCNConv(32, 16, cached=True)

        def forward(self, x: torch.Tensor, index: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
            hidden = self.hidden(x, index).relu()
            return self.mean(hidden, index), self.spread(hidden, index)

    def fit() -> np.ndarray:
        x = torch.tensor(data.attributes.toarray())
        index = torch.tensor(np.r_[data.edges, data.edges[:, ::-1]].T)
        model = VGAE(Encoder())
        adam = torch.optim.Adam(model.parameters(), 0.01)
        for _ in range(200):
            adam.zero_grad()
            (model.recon_loss(model.encode(x, index), index) + model.kl_loss() / len(x)).backward()
            adam.step()
        return model.eval().encode(x, index).detach().numpy()

    prepare_torch(args)
    return fit


PEERS = {peer.__name__: peer for peer in (nettention, paper, smoothed, deepwalk, node2vec, vgae)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=PEERS)
    parser.add_argument("dataset", choices=["cora", "citeseer", "pubmed"])
    parser.add_argument("--out", required=True, help="an .npz file for the ids and vectors")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=100, help="for nettention and paper")
    parser.add_argument("--p", type=float, default=1.0, help="for node2vec")
    parser.add_argument("--q", type=float, default=1.0, help="for node2vec")
    args = parser.parse_args()

    data = protocol.load(args.dataset)
    fit = PEERS[args.method](data, args)
    threadpool_limits(args.threads)
    start = time.perf_counter()
    vectors = fit()
    print(time.perf_counter() - start)
    np.savez(args.out, ids=np.array(data.ids), vectors=np.asarray(vectors, dtype=np.float32))


if __name__ == "__main__":
    main()
