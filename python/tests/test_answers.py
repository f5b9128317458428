import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nettention
from nettention import Embedder

FLAGS = "edges.csv --nodes people.csv --method smoothed --dim 8"
QUICK = Embedder("smoothed", 8)


def test_evaluate_gives_the_command_lines_scores(command, edges, people):
    [expected] = json.loads(command(f"evaluate {FLAGS} --label team --seed 2 --json").stdout)["results"]
    scores = nettention.evaluate(edges, [QUICK, Embedder(dim=8, steps=2)], nodes=people, label="team", seed=2)
    first = scores.iloc[0]
    assert first["micro_f1_30"] == expected["classification"][1]["micro_f1"] > 0.9
    assert (first["nmi"], first["auc"]) == (expected["nmi"], expected["links"]["auc"])
    assert first["matched_auc"] == expected["links"]["matched_auc"]
    chance = scores.attrs["chance"]
    assert list(chance) == list(scores) and chance["auc"] == 0.5
    assert chance["micro_f1_30"] == pytest.approx(1 / 3) and chance["nmi"] < 0.1
    assert scores.index[1] == "Embedder(dim=8, steps=2)" and QUICK.seed == 0


def test_ready_made_vectors_are_matched_by_node_and_warned_of():
    graph = nx.karate_club_graph()
    clubs = pd.get_dummies(pd.Series(dict(graph.nodes(data="club")))).iloc[::-1]
    with pytest.warns(UserWarning, match="inflated"):
        assert nettention.evaluate(graph, vectors=clubs, label="club").loc["vectors", "nmi"] == pytest.approx(
            1
        )


def test_similar_gives_cosines_and_suggests_ids(files):
    vectors = pd.DataFrame([[1, 0], [3, 4], [0, 2], [-1, 0]], index=["anna", "bert", "carl", "dora"])
    vectors.rename_axis("id").to_csv("v.csv")
    for given in (vectors, "v.csv"):
        found = nettention.similar(given, "bert", top=2)
        assert found.to_dict() == pytest.approx({"carl": 0.8, "anna": 0.6}) and found.index[0] == "carl"
        with pytest.raises(ValueError, match='did you mean "bert"'):
            nettention.similar(given, "berd")


def test_links_gives_the_command_lines_pairs(command, edges, people):
    command(f"links {FLAGS} --top 20 --out pairs.csv")
    pairs, expected = nettention.links(edges, QUICK, nodes=people, top=20), pd.read_csv("pairs.csv")
    assert pairs[["source", "target"]].values.tolist() == expected[["source", "target"]].values.tolist()
    assert np.allclose(pairs["score"], expected["score"], atol=1e-4)
    assert pairs.attrs["precision"].keys() >= {"learned", "adamic_adar"}


def test_links_of_given_nodes_are_new_and_are_the_callers_objects():
    graph = nx.grid_2d_graph(5, 5)
    pairs = nettention.links(graph, Embedder(dim=8, steps=2), top=3, of=[(0, 0), (2, 2)], each=True)
    assert pairs["source"].value_counts().to_dict() == {(0, 0): 3, (2, 2): 3}
    assert all(b in graph and not graph.has_edge(a, b) for a, b, _ in pairs.values)


def test_classify_fills_in_blanks_in_the_callers_order(edges, people):
    known = people.assign(team=people["team"].where(people.index % 2 == 0))
    labels = nettention.classify(edges, QUICK, nodes=known, label="team")
    assert labels.index.tolist() == people["id"].tolist()
    assert labels["guessed"].tolist() == known["team"].isna().tolist()
    assert (labels["label"].to_numpy() == people["team"].to_numpy()).mean() > 0.9
    assert (labels["probability"][~labels["guessed"]] == 1).all() and labels.attrs["score"]["accuracy"] > 0.9


def test_methods_lists_what_the_command_lists(command):
    listed = [line.split()[:2] for line in command("methods").stdout.splitlines()[1:]]
    methods = nettention.methods()
    assert methods["saves_model"].to_dict() == {name: saves == "yes" for name, saves in listed}
    assert methods.loc["nettention", "settings"]["preset"] == "tuned"
