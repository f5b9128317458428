"""`predict` and `Predictor`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import nettention


@pytest.fixture
def known(people):
    return people.assign(team=people["team"].where(people.index % 4 > 0))


def test_predict_gives_the_commands_columns_in_the_callers_order(edges, known, people, command):
    known.to_csv("people.csv", index=False)
    command("predict edges.csv --nodes people.csv --label team --show age --seed 3 --out guesses.csv")
    found = nettention.predict(edges, nodes=known, label="team", show="age", seed=3)
    written = pd.read_csv("guesses.csv", index_col="id").loc[found.index]
    assert found.index.tolist() == people["id"].tolist() and list(found) == list(written)
    assert found["guessed"].tolist() == known["team"].isna().tolist()
    assert (found["team"].to_numpy() == people["team"].to_numpy()).mean() > 0.97
    numbers = ["probability", "p(red)", "doubt"]
    np.testing.assert_allclose(found[numbers], written[numbers], atol=1e-4)
    assert found.attrs["score"]["measure"] == "accuracy" and found.attrs["score"]["value"] > 0.9


def test_a_number_has_an_interval_and_no_probabilities(edges, people):
    predictor = nettention.Predictor(quick=True).fit(edges, nodes=people, label="age")
    guessed = predictor.prediction_.query("guessed")
    assert list(guessed) == ["age", "guessed", "low", "high", "doubt"] and len(guessed) > 5
    assert (guessed["low"] < guessed["age"]).all() and (guessed["age"] < guessed["high"]).all()
    assert predictor.score_["value"] > 0.7 and predictor.reasons_["effect"].is_monotonic_decreasing
    with pytest.raises(ValueError, match="no probabilities"):
        predictor.predict_proba()


@pytest.mark.parametrize("shape", [lambda y: y, lambda y: y.dropna().to_dict(), lambda y: y.to_numpy()])
def test_y_gives_the_labels_and_whole_numbers_come_back(edges, people, shape):
    truth = pd.Series(people.index % 3, people["id"])
    y = truth.where(np.arange(len(truth)) % 4 > 0)
    predictor = nettention.Predictor(quick=True)
    guesses = predictor.fit_predict(edges, shape(y), nodes=people[["id", "age"]])
    assert predictor.classes_.tolist() == list(predictor.predict_proba()) == [0, 1, 2]
    assert (guesses == truth)[y.isna()].mean() > 0.9


def test_the_column_that_y_came_from_is_no_attribute(edges, known):
    table = known.set_index("id")[["team", "age"]]
    predictor = nettention.Predictor(quick=True).fit(edges, table["team"], nodes=table)
    assert predictor.score_["table_alone"] < 0.9 and "team" not in predictor.reasons_["topic"].tolist()


def test_a_saved_or_pickled_predictor_guesses_as_it_did(edges, known, tmp_path):
    predictor = nettention.Predictor(seed=1).fit(edges, nodes=known, label="team")
    predictor.save(tmp_path / "teams.safetensors")
    loaded, blank = (
        nettention.Predictor.load(tmp_path / "teams.safetensors"),
        predictor.prediction_["guessed"],
    )
    assert loaded.score_ == predictor.score_ and loaded.seed == 1
    for other in (loaded, pickle.loads(pickle.dumps(predictor))):
        again = other.predict_proba(edges, nodes=known)
        np.testing.assert_allclose(again[blank], predictor.predict_proba()[blank], atol=1e-4)
    with pytest.warns(nettention.PredictionWarning, match="no node has a known"):
        assert loaded.predict_table(edges, nodes=known.drop(columns="team"))["guessed"].all()


def test_a_column_that_gives_the_answer_away_is_a_warning(edges, known, people):
    with pytest.warns(nettention.PredictionWarning, match='"shirt" alone scores 1.000'):
        nettention.predict(edges, nodes=known.assign(shirt=people["team"]), label="team", quick=True)


def test_it_behaves_as_an_estimator(edges, known):
    predictor = clone(nettention.Predictor("class", quick=True))
    assert repr(predictor) == "Predictor(kind='class', quick=True)"
    with pytest.raises(NotFittedError):
        predictor.predict(edges)
    with pytest.raises(ValueError, match="label="):
        predictor.fit(edges, nodes=known)
    with pytest.raises(ValueError, match='kind="class" takes each value'):
        predictor.set_params(kind="number").fit(edges, nodes=known, label="team")
    with pytest.raises(ValueError, match="3 labels do not match 150 nodes"):
        predictor.fit(edges, [0, 1, 0])


def test_classify_learns_several_labels_apart(edges, known):
    tags = known.assign(team=known["team"].replace("red", "red|warm"))
    found = nettention.classify(edges, nettention.Embedder("smoothed", dim=16), nodes=tags, label="team")
    assert set(found["label"][found["guessed"]]) == {"red|warm", "green", "blue"}


@pytest.mark.parametrize("holder", ["graph", "polars", "file"])
def test_y_decides_where_another_table_has_a_column_of_its_name(edges, known, people, holder, tmp_path):
    graph, table = edges, people[["id", "team", "age"]]
    if holder == "graph":
        graph = pytest.importorskip("networkx").Graph(edges.iloc[:, :2].to_numpy().tolist())
        graph.add_nodes_from(table.set_index("id").to_dict("index").items())
        table = None
    elif holder == "polars":
        table = pytest.importorskip("polars").from_pandas(table)
    else:
        table.to_csv(table := tmp_path / "people.csv", index=False)
    y = known.set_index("id")["team"]
    predictor = nettention.Predictor(quick=True).fit(graph, y, nodes=table)
    found = predictor.prediction_.loc[y.index]
    assert next(iter(found)) == "team" and found["guessed"].tolist() == y.isna().tolist()
    assert predictor.score_["table_alone"] < 0.9


def test_a_categorical_of_codes_is_learned_as_classes(edges, people):
    codes = pd.Series([1000 + 137 * (at % 15) for at in range(len(people))], people["id"], dtype="category")
    as_y = nettention.Predictor(quick=True).fit(edges, codes)
    as_column = nettention.Predictor(quick=True).fit(
        edges, nodes=codes.rename("zip").reset_index(), label="zip"
    )
    assert as_y.classes_.tolist() == as_column.classes_.tolist() == sorted(set(codes))


def test_reasons_giveaways_and_drift_have_their_keywords(edges, people, tmp_path):
    table = people[["id", "age"]].dropna()
    old = pd.Series(np.where(table["age"] > table["age"].median(), "old", "young"), table.index)
    table = table.assign(y=old.where(table.index % 4 > 0))
    table["pension"] = (table["y"] == "old").astype(float).where(table["y"].notna())
    predictor, node = nettention.Predictor(quick=True), table["id"].iloc[0]
    with pytest.warns(nettention.PredictionWarning) as caught:
        predictor.fit(edges, nodes=table, label="y", why=True, of=node, report=tmp_path / "page.html")
    assert any('trust="pension" keeps it' in str(warning.message) for warning in caught)
    found, account = predictor.prediction_, predictor.prediction_.attrs["account"]
    assert found["why"][table["id"]].str.contains("age is").mean() > 0.9 and (tmp_path / "page.html").exists()
    assert account["usual"] + sum(reason["effect"] for reason in account["reasons"]) == pytest.approx(
        account["answer"]
    )
    months = table.assign(age=12 * table["age"])
    with pytest.raises(ValueError, match="allow_drift=True"):
        predictor.predict(edges, nodes=months)
    with pytest.warns(nettention.PredictionWarning):
        assert predictor.predict_table(edges, nodes=months, allow_drift=True).attrs["score"] is None
