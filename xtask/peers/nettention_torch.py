"""Our network in PyTorch, with attention, the critic and a fixed step count: the baseline for speed and quality."""

from itertools import pairwise

import numpy as np
import scipy.sparse as sp
import torch
import torch.nn.functional as F
from sklearn.preprocessing import normalize
from torch import nn

import protocol

FIELDS, FIELD_DIM, HEADS = 16, 16, 4
BATCH, WALK_LENGTH, CRITIC_STEPS = 128, 10, 5
LOCALITY_WEIGHT, ADVERSARIAL_WEIGHT, TEMPERATURE, OWN_WEIGHT = 5.0, 1.0, 0.2, 0.3


def mlp(*widths: int) -> nn.Sequential:
    layers = [m for a, b in pairwise(widths) for m in (nn.Linear(a, b), nn.LeakyReLU(0.2))]
    return nn.Sequential(*layers[:-1])


class FieldEncoder(nn.Module):
    """Attention between fields, and then three layers."""

    def __init__(self, attributes: sp.csr_matrix, dim: int) -> None:
        super().__init__()
        self.rows = torch.tensor(protocol.weighted(attributes).toarray())
        width = -(-self.rows.shape[1] // FIELDS)
        self.fields = F.pad(self.rows, (0, width * FIELDS - self.rows.shape[1])).view(-1, FIELDS, width)
        self.phi = nn.Parameter(torch.randn(FIELDS, width, FIELD_DIM))
        self.qkv = nn.Linear(FIELD_DIM, 3 * HEADS * FIELD_DIM, bias=False)
        self.layers = mlp((HEADS + 1) * FIELDS * FIELD_DIM, dim, dim, dim)

    def forward(self, nodes: torch.Tensor) -> torch.Tensor:
        z0 = torch.einsum("bpw,pwk->bpk", self.fields[nodes], self.phi)
        q, k, v = self.qkv(z0).relu().view(-1, FIELDS, 3, HEADS, FIELD_DIM).permute(2, 0, 3, 1, 4)
        crossed = F.scaled_dot_product_attention(q, k, v)
        return self.layers(torch.cat([crossed.flatten(1), z0.flatten(1)], dim=1))


class AttributeAutoencoder(nn.Module):
    def __init__(self, attributes: sp.csr_matrix, dim: int, seed: int) -> None:
        super().__init__()
        self.encoder = FieldEncoder(attributes, dim)
        self.target = F.normalize(self.encoder.rows, p=1)
        self.projection = torch.tensor(protocol.projected(attributes, dim, seed))
        self.decoder = mlp(dim, dim, dim, attributes.shape[1])
        nn.init.zeros_(self.encoder.layers[-1].weight)

    def encode(self, nodes: torch.Tensor) -> torch.Tensor:
        learned = self.encoder(nodes)
        return F.normalize(self.projection[nodes] + 0.03 * (learned - learned.mean(0)))


def averaging_lstm(dim: int) -> nn.LSTM:
    """An LSTM that starts as an exponential moving average of its inputs."""
    lstm = nn.LSTM(dim, dim, batch_first=True)
    with torch.no_grad():
        for parameter in lstm.parameters():
            parameter.mul_(0.1)
        lstm.bias_ih_l0[:dim] = -1.0  # input gate
        lstm.bias_ih_l0[dim : 2 * dim] = 1.5  # forget gate
        lstm.weight_ih_l0[2 * dim : 3 * dim] += 0.3 * torch.eye(dim)  # candidate
    return lstm


def descend(loss: torch.Tensor, *optimisers: torch.optim.Optimizer) -> None:
    for optimiser in optimisers:
        optimiser.zero_grad()
    loss.backward()
    for optimiser in optimisers:
        nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], 1.0)
        optimiser.step()


def expected_walk_codes(lstm: nn.LSTM, inputs: torch.Tensor, graph: sp.csr_matrix, length: int) -> torch.Tensor:
    """Runs the LSTM on all nodes at once, each continuing from its neighbours' mean state."""
    isolated = sp.diags((np.diff(graph.indptr) == 0).astype(np.float32))
    step = normalize(graph + isolated, norm="l1")
    driven = F.linear(inputs, lstm.weight_ih_l0, lstm.bias_ih_l0 + lstm.bias_hh_l0)
    hidden = cell = torch.zeros_like(inputs)
    for _ in range(length):
        hidden, cell = (torch.from_numpy(step @ state.numpy()) for state in (hidden, cell))
        i, f, g, o = torch.addmm(driven, hidden, lstm.weight_hh_l0.T).chunk(4, dim=1)
        cell = f.sigmoid() * cell + i.sigmoid() * g.tanh()
        hidden = o.sigmoid() * cell.tanh()
    return F.normalize(hidden)


def embed(
    edges: np.ndarray, attributes: sp.csr_matrix, seed: int, dim: int = 300, steps: int = 100
) -> np.ndarray:
    torch.manual_seed(seed)
    rng, n, scale = np.random.default_rng(seed), attributes.shape[0], dim**0.5
    graph = protocol.adjacency(edges, n)
    attribute = AttributeAutoencoder(attributes, dim, seed)
    encoder, decoder = averaging_lstm(dim), nn.LSTM(dim, dim, batch_first=True)
    output, critic = nn.Linear(dim, dim), mlp(dim, dim, dim, 1)
    walk_adam = torch.optim.Adam(nn.ModuleList([encoder, decoder, output]).parameters(), 1e-3)
    attribute_adam = torch.optim.Adam(attribute.parameters(), 1e-3)
    critic_adam = torch.optim.Adam(critic.parameters(), 1e-4)

    def encode_walks(graph: sp.csr_matrix, roots: np.ndarray) -> tuple[torch.Tensor, ...]:
        walks = torch.tensor(protocol.random_walks(graph, roots, WALK_LENGTH, rng))
        nodes, position = walks.unique(return_inverse=True)
        table = attribute.encode(nodes)
        states, _ = encoder(table[position.flip(1)] * scale)  # the root is read last
        return F.normalize(states[:, -1]), table, position

    for _ in range(steps):
        # (1) walk autoencoder and locality
        ends = edges[rng.choice(len(edges), BATCH // 2, replace=False)]
        codes, table, position = encode_walks(graph - protocol.adjacency(ends, n), ends.T.ravel())
        decoded = output(decoder(codes[:, None].expand(-1, WALK_LENGTH, -1) * scale)[0])
        rebuilt = F.cross_entropy(decoded.flatten(0, 1) @ table.detach().T, position.flatten())
        u, v = codes.chunk(2)
        locality = F.cross_entropy(u @ v.T / TEMPERATURE, torch.arange(len(u)))
        descend(rebuilt + LOCALITY_WEIGHT * locality, walk_adam, attribute_adam)

        # (2) attribute autoencoder
        nodes = torch.randint(n, (BATCH,))
        own = attribute.encode(nodes)
        descend(F.cross_entropy(attribute.decoder(own * scale), attribute.target[nodes]), attribute_adam)

        # (3) critic
        for _ in range(CRITIC_STEPS):
            descend(critic(own.detach()).mean() - critic(codes.detach()).mean(), critic_adam)
            for parameter in critic.parameters():
                parameter.data.clamp_(-0.05, 0.05)

        # (4) both encoders against the critic
        codes, _, _ = encode_walks(graph, rng.integers(n, size=BATCH))
        gap = critic(codes).mean() - critic(attribute.encode(torch.randint(n, (BATCH,)))).mean()
        descend(ADVERSARIAL_WEIGHT * gap, walk_adam, attribute_adam)

    with torch.no_grad():
        table = attribute.encode(torch.arange(n))
        codes = expected_walk_codes(encoder, table * scale, graph, WALK_LENGTH)
    return normalize(protocol.centred(codes.numpy()) + OWN_WEIGHT * table.numpy())
