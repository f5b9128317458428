"""`nettention.clusters`."""

import networkx as nx
import pandas as pd
import pytest

import nettention

QUICK = nettention.Embedder("smoothed", dim=32)


def test_it_gives_the_commands_clusters(command, edges, people):
    command("clusters edges.csv --nodes people.csv --label team --method smoothed --dim 32 --out c.csv")
    found = nettention.clusters(edges, QUICK, nodes=people, label="team")
    written = pd.read_csv("c.csv", index_col="id").loc[found.index]
    assert list(found.index) == list(people["id"])
    assert list(found["cluster"]) == list(written["cluster"])
    assert found["fit"].to_numpy() == pytest.approx(written["fit"].to_numpy(), abs=1e-3)
    assert pd.crosstab(found["cluster"].to_numpy(), people["team"]).max(axis=1).sum() >= 145
    for number, cluster in enumerate(found.attrs["clusters"]):
        assert set(found.loc[cluster["typical"], "cluster"]) == {number}
        assert cluster["marks"][0]["column"] == "team"


def test_a_model_or_vectors_spare_the_training(tmp_path, edges, people):
    fitted = nettention.Embedder("smoothed", dim=32).fit(edges, nodes=people)
    fitted.save(tmp_path / "model.safetensors")
    trained = nettention.clusters(edges, QUICK, nodes=people, count=4)["cluster"]
    assert trained.nunique() == 4
    sources = (
        {"model": fitted},
        {"model": tmp_path / "model.safetensors"},
        {"vectors": fitted.embedding_[::-1]},
    )
    for source in sources:
        assert nettention.clusters(edges, nodes=people, count=4, **source)["cluster"].equals(trained)
    with pytest.raises(TypeError, match="only one"):
        nettention.clusters(edges, QUICK, model=fitted)
    with pytest.raises(ValueError, match="from 1 to 150"):
        nettention.clusters(edges, QUICK, count=151)


def test_a_random_graph_is_one_cluster_with_a_warning():
    with pytest.warns(UserWarning, match="no real groups"):
        found = nettention.clusters(nx.gnm_random_graph(300, 1500, seed=100), nettention.Embedder(dim=16))
    assert (set(found["cluster"]), found.attrs["evidence"]["verdict"]) == ({0}, "no_groups")


def test_a_dict_of_tables_gives_segments_under_the_callers_ids():
    orders = pd.DataFrame(
        [
            (100 + who, pd.Timestamp("2024-01-01") + pd.Timedelta(days=day), 5.0 + who % 7)
            for who in range(60)
            for day in range(0, 300 if who % 2 else 20, 10)
        ],
        columns=["customer_id", "placed", "amount"],
    )
    orders["product_id"] = [f"p{at % 11}" for at in orders.index]
    shop = {"customers": pd.DataFrame({"customer_id": range(100, 160)}), "orders": orders}
    found = nettention.clusters(shop, nettention.Embedder(dim=16, steps=0), entity="customers", count=2)
    assert list(found.index) == list(range(100, 160))
    assert list(found["cluster_name"].str.startswith("buys rarely")) == [who % 2 == 0 for who in range(60)]
