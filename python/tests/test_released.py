"""What was stored with a release, and a program written against it. Neither is ever edited to pass."""

import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from stored_graphs import FIXTURES, later_graphs

import nettention
from nettention import distributed


@pytest.mark.parametrize("release", ["0.1.0"])
def test_a_pickled_embedder_opens_and_gives_its_old_vectors(release):
    stored = pickle.loads((FIXTURES / f"embedder-{release}.pickle").read_bytes())
    expected = pd.read_csv(FIXTURES / f"embedder-{release}.csv", index_col=["graph", "id"])
    for embedder in (stored, pickle.loads(pickle.dumps(stored))):
        assert repr(embedder) == "Embedder(dim=6, seed=1, steps=0, structure_weight=0.5)"
        assert embedder.summary_["nodes"] == 60 and embedder.training_["method"] == "nettention"
        found = {"fit": embedder.embedding_}
        found |= {name: embedder.transform(**given) for name, given in later_graphs().items()}
        for name, vectors in found.items():
            assert vectors.index.tolist() == expected.loc[name].index.tolist(), name
            assert np.abs(vectors.to_numpy() - expected.loc[name].to_numpy()).max() < 1e-4, name
    assert clone(stored).fit_transform(nx.path_graph(9)).shape == (9, 6)


def test_a_program_written_against_the_first_release_runs(files, edges, people):
    options: nettention.ReadOptions = {
        "nodes": "people.csv",
        "id": "id",
        "label": "team",
        "ignore": ["remote"],
        "types": {"age": "numeric"},
        "source": "source",
        "target": "target",
        "weight": "weight",
        "unweighted": False,
        "encoding": "utf-8",
        "separator": ",",
        "header": True,
        "skip_rows": 0,
        "decimal": "point",
        "date_order": "dmy",
        "sheet": "first",
        "data_dir": files,
    }
    summary = nettention.inspect(graph="edges.csv", **options)
    assert summary.keys() >= {
        *("format", "nodes", "edges", "isolated", "nodes_without_attributes", "weighted", "self_loops"),
        *("zero_weights", "repeated_edges", "reversed_edges", "label", "fields", "dropped", "notes"),
    }
    assert summary["label"].items() >= {"name": "team", "classes": 3, "labelled": 150}.items()
    assert all(isinstance(note, str) for note in summary["notes"])
    assert nettention.__version__.count(".") == 2
    assert nettention.methods().loc["smoothed"].index.tolist()[:3] == ["summary", "saves_model", "settings"]

    embedder = nettention.Embedder(method="nettention", dim=8, seed=1, threads=1, progress=False, steps=2)
    assert embedder.set_params(seed=2).get_params(deep=True)["seed"] == 2
    vectors = embedder.fit_transform(graph=edges, y=None, nodes=people, label="team")
    assert vectors.index.tolist() == people["id"].tolist() and vectors.index.name == "id"
    assert vectors.columns.tolist() == list(range(8)) and (vectors.dtypes == np.float32).all()
    assert embedder.embedding_ is vectors and embedder.summary_["nodes"] == 150
    assert embedder.training_["settings"]["steps"] == 2
    embedder.save(path="model.safetensors")
    loaded = nettention.Embedder.load(path="model.safetensors")
    assert np.allclose(loaded.transform(graph=edges, nodes=people), vectors, atol=1e-4)

    quick = nettention.Embedder("smoothed", 8, 0)
    scores = nettention.evaluate(graph=edges, method=[quick], seed=1, nodes=people, label="team")
    measures = [f"{mean}_f1_{share}" for mean in ("micro", "macro") for share in (10, 30, 50)]
    assert scores.columns.tolist()[:9] == [*measures, "nmi", "auc", "ap"] and scores.index.name == "method"
    with pytest.warns(UserWarning, match="inflated"):
        ready = nettention.evaluate(edges, vectors=vectors, nodes=people, label="team")
    assert ready.loc["vectors", "auc"] > 0.5

    nearest = nettention.similar(vectors=vectors, node="n0", top=3)
    assert nearest.name == "score" and len(nearest) == 3 and nearest.is_monotonic_decreasing
    pairs = nettention.links(graph=edges, method=quick, top=2, of=["n0", "n1"], each=True, nodes=people)
    assert pairs.columns.tolist()[:3] == ["source", "target", "score"] and len(pairs) == 4
    assert pairs.attrs["precision"].keys() >= {"learned", "adamic_adar"}
    partly = people.assign(team=people["team"].where(people.index < 100))
    labels = nettention.classify(graph=edges, method=quick, nodes=partly, label="team")
    assert labels.columns.tolist()[:3] == ["label", "guessed", "probability"]
    assert labels["guessed"].sum() == 50 and labels.attrs["score"]["accuracy"] > 0.8

    club = nx.karate_club_graph()
    sides = [side for _, side in club.nodes(data="club")]
    pipeline = make_pipeline(quick, LogisticRegression()).fit(club, sides, embedder__unweighted=True)
    assert pipeline.score(club, sides) > 0.9

    folder = distributed.embed(
        edges="edges.csv",
        out="out",
        model="model.safetensors",
        embedder=None,
        sample=100,
        shards=1,
        address=None,
        threads=1,
        progress=False,
        nodes="people.csv",
    )
    assert np.allclose(pd.read_parquet(folder).set_index("id").loc[vectors.index], vectors, atol=1e-4)


ROOT = Path(__file__).parents[2]
DOCUMENTED = (ROOT / "crates/nettention/tests/released/0.2.0.md").read_text()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_documented_examples_run(files, edges, people):
    for name in ("calls.csv", "customers.csv"):
        shutil.copy(ROOT / "example" / name, name)
    for name, frame in ("edges", edges), ("people", people):
        Path(name).mkdir()
        frame.to_csv(f"{name}/part-0.csv", index=False)
    nettention.Embedder(dim=8, steps=2).fit("edges.csv", nodes="people.csv").save("people.safetensors")
    (line,) = re.findall(r"^python (-m .*)", DOCUMENTED, re.MULTILINE)
    subprocess.run([sys.executable, *line.split()], check=True, capture_output=True)
    shutil.rmtree("vectors")

    accounts = people.rename(columns={"team": "banned"})
    given = {"edges": edges, "people": people, "accounts": accounts}
    given |= {f"more_{name}": frame for name, frame in given.items()}
    given |= {"make_pipeline": make_pipeline, "LogisticRegression": LogisticRegression, "sklearn": sklearn}
    given |= {"nettention": nettention, "teams": people["team"], "__name__": "__main__"}
    blocks = re.findall(r"^```python\n(.*?)^```", DOCUMENTED, re.DOTALL | re.MULTILINE)
    assert len(blocks) == 8
    for block in blocks:
        with sklearn.config_context():
            # Two steps of training are enough here.
            exec(re.sub(r"Embedder\(dim=\d+", r"\g<0>, steps=2", block), dict(given))
