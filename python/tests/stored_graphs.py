"""The graphs of the stored embedders in `fixtures/`, which must never change.

Run as a script, it adds the fixtures of the installed release. Use the oldest NumPy and pandas that
`pyproject.toml` allows: later ones read their pickles, but not the other way round.
"""

import pickle
from pathlib import Path

import networkx as nx
import pandas as pd

import nettention

FIXTURES = Path(__file__).with_name("fixtures")


def tables(count):
    """Three communities. A larger `count` keeps the nodes and edges of a smaller one."""
    edges = pd.DataFrame(
        [
            (node, node - step, 1 + node * step % 4 / 2)
            for node in range(count)
            for step in (3, 9, 21, 10)
            if step <= node and (step != 10 or node % 7 == 0)
        ],
        columns=["source", "target", "weight"],
    )
    people = pd.DataFrame(
        [
            (node, "abc"[node % 3], 15 * (node % 3) + node * 7 % 13, f"w{node % 3} w{node % 5} w{node % 11}")
            for node in range(count)
        ],
        columns=["id", "team", "age", "bio"],
    )
    return edges, people


def later_graphs():
    """Graphs with unseen nodes, as the arguments of `transform`. Release 0.1 read only weights from edges."""
    edges, people = tables(72)
    rich = edges.assign(
        type=["mail", "call"] * (len(edges) // 2) + ["mail"] * (len(edges) % 2),
        sign=[-1 if row % 5 == 0 else 1 for row in range(len(edges))],
        time=[1_700_000_000 + 3600 * row for row in range(len(edges))],
    )
    return {
        "table": {"graph": edges, "nodes": people},
        "rich table": {"graph": rich, "nodes": people},
        "digraph": {
            "graph": nx.from_pandas_edgelist(rich, edge_attr=True, create_using=nx.MultiDiGraph),
            "nodes": people,
        },
    }


if __name__ == "__main__":
    edges, people = tables(60)
    embedder = nettention.Embedder(dim=6, seed=1, steps=0, structure_weight=0.5).fit(edges, nodes=people)
    vectors = {"fit": embedder.embedding_}
    vectors |= {name: embedder.transform(**given) for name, given in later_graphs().items()}
    stem = FIXTURES / f"embedder-{nettention.__version__}"
    Path(f"{stem}.pickle").write_bytes(pickle.dumps(embedder))
    pd.concat(vectors, names=["graph"]).to_csv(f"{stem}.csv", float_format="%.6f")
