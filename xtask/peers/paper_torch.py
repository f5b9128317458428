"""The paper's network in PyTorch, as `--set preset=paper` trains it: the same layers, sizes, losses and start."""

import numpy as np
import scipy.sparse as sp
import torch
import torch.nn.functional as F
from sklearn.preprocessing import normalize
from torch import nn

import protocol
from nettention_torch import FieldEncoder, descend, expected_walk_codes, mlp

BATCH, WALK_LENGTH, CRITIC_STEPS, SAMPLED_NODES = 32, 30, 2, 128


def own_codes(attributes: sp.csr_matrix, dim: int, seed: int) -> np.ndarray:
    """The projected attributes, plus twice the mean of the ten nearest among at most 4,096 nodes."""
    codes = protocol.projected(attributes, dim, seed)
    anchors = codes[np.random.default_rng(seed).permutation(len(codes))[:4096]]
    nearest = torch.topk(torch.tensor(codes @ anchors.T), 10).indices.numpy()
    return normalize(codes + 2 * anchors[nearest].mean(axis=1))


def averaging_lstm(dim: int, gain: float, decay: float) -> nn.LSTM:
    lstm = nn.LSTM(dim, dim, batch_first=True)
    with torch.no_grad():
        for parameter in lstm.parameters():
            parameter.zero_()
        lstm.bias_ih_l0[:dim] = -1.0
        lstm.bias_ih_l0[dim : 2 * dim] = np.log(decay / (1 - decay))
        lstm.weight_ih_l0[2 * dim : 3 * dim] = gain * torch.eye(dim)
    return lstm


def centred(codes: torch.Tensor) -> torch.Tensor:
    return F.normalize(codes - codes.mean(0))


def embed(edges: np.ndarray, attributes: sp.csr_matrix, seed: int, dim: int, steps: int) -> np.ndarray:
    rng, n, scale = np.random.default_rng(seed), attributes.shape[0], dim**0.5
    graph = protocol.adjacency(edges, n)
    table = nn.Parameter(100 * torch.tensor(own_codes(attributes, dim, seed)))
    encoder, decoder = averaging_lstm(dim, 0.15, 0.6), averaging_lstm(dim, 0.3, 0.5)
    output, critic = nn.Linear(dim, dim), mlp(dim, dim, dim, 1)
    output.weight.data, output.bias.data = 5 * torch.eye(dim), torch.zeros(dim)
    fields, attribute_decoder = FieldEncoder(attributes, dim), mlp(dim, dim, dim, attributes.shape[1])
    targets = F.normalize(fields.rows, p=torch.inf)
    walk_sgd = torch.optim.SGD(nn.ModuleList([encoder, decoder, output]).parameters(), 0.004)
    table_adam = torch.optim.Adam([table], 0.015, fused=True)
    attribute_adam = torch.optim.Adam(nn.ModuleList([fields, attribute_decoder]).parameters(), 1e-3, fused=True)
    critic_adam = torch.optim.Adam(critic.parameters(), 1e-4, fused=True)

    def encode_walks(roots: np.ndarray) -> tuple[torch.Tensor, ...]:
        walks = torch.tensor(protocol.random_walks(graph, roots, WALK_LENGTH, rng))
        nodes, position = walks.unique(return_inverse=True)
        states, _ = encoder(F.embedding(position.flip(1), F.normalize(table[nodes]) * scale))
        return F.normalize(states[:, -1]), nodes, position

    def draw_codes() -> torch.Tensor:
        walk_codes = encode_walks(rng.integers(n, size=BATCH))[0]
        return torch.stack([walk_codes, centred(fields(torch.randint(n, (BATCH,))))])

    for _ in range(steps):
        # (1) walk autoencoder and locality
        codes, nodes, position = encode_walks(edges[rng.integers(len(edges), size=BATCH // 2)].T.ravel())
        others = torch.randperm(n)[:SAMPLED_NODES]
        candidates = F.normalize(table[torch.cat([nodes, others[~torch.isin(others, nodes)]])])
        decoded = output(decoder(codes[:, None].expand(-1, WALK_LENGTH, -1) * scale)[0])
        rebuilt = F.cross_entropy(decoded.flatten(0, 1) @ candidates.T, position.flatten())
        first, second = centred(codes).chunk(2)
        descend(rebuilt + (first - second).square().sum(1).mean(), walk_sgd, table_adam)

        # (2) attribute autoencoder
        nodes = torch.randint(n, (BATCH,))
        logits = attribute_decoder(centred(fields(nodes)) * scale)
        descend(F.binary_cross_entropy_with_logits(logits, targets[nodes]), attribute_adam)

        # (3) critic
        for _ in range(CRITIC_STEPS):
            with torch.no_grad():
                codes = draw_codes()
            descend(critic(codes[1]).mean() - critic(codes[0]).mean(), critic_adam)
            for parameter in critic.parameters():
                parameter.data.clamp_(-0.05, 0.05)

        # (4) both encoders against the critic
        codes = draw_codes()
        descend(critic(codes[0]).mean() - critic(codes[1]).mean(), walk_sgd, table_adam, attribute_adam)

    with torch.no_grad():
        codes = expected_walk_codes(encoder, F.normalize(table) * scale, graph, WALK_LENGTH)
    return protocol.centred(codes.numpy())
