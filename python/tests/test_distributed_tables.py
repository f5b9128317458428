"""Forecasters, predictors of rows and rankers on Dask, against one process."""

import os
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import Client

import nettention
from nettention import Forecaster, Predictor
from nettention.distributed import _cuts, _parts, apply

EXAMPLE = Path(__file__).parents[2] / "example"


def write(folder, tables):
    """The larger tables as folders of parts."""
    for name, table in tables.items():
        (folder / name).mkdir(parents=True)
        for part, start in enumerate(range(0, len(table), 4000)):
            table[start : start + 4000].to_parquet(folder / name / f"part-{part:02}.parquet", index=False)
    return folder


@pytest.fixture(scope="module")
def shop():
    return {path.stem: pd.read_csv(path) for path in (EXAMPLE / "shop").glob("*.csv")}


@pytest.fixture(scope="module")
def trades():
    """Ids without a table on both ends, some of them blank, and a label that follows the seller."""
    random = np.random.default_rng(100)
    buyer, seller = (200 * random.random((2, 5000)) ** 2).astype(int)
    bad = random.random(5000) < np.where(seller % 4 == 0, 0.7, 0.1)
    frame = pd.DataFrame(
        {"buyer_id": buyer, "seller_id": seller, "amount": random.gamma(2, 20, 5000).round(2)}
    )
    frame["buyer_id"] = frame["buyer_id"].where(random.random(5000) > 0.02)
    frame["time"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.sort(random.integers(0, 3e7, 5000)), "s")
    frame["town"] = [f"town {town}" for town in random.integers(0, 40, 5000)]
    return frame.assign(bad=np.where(frame.index < 4500, np.where(bad, "yes", "no"), None))


@pytest.fixture
def run(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_parts, "PART_BYTES", 50_000)

    def run(data, **more):
        arguments = {"model": "saved", "out": "out", "shards": 3} | more
        return pd.read_parquet(apply(data, address=cluster.client.scheduler.address, **arguments))

    return run


def assert_same(found, expected, key, columns):
    found, expected = (rows.set_index(rows[key].astype(float)).sort_index() for rows in (found, expected))
    assert len(expected) > 100
    assert list(found.index) == list(expected.index)
    for column in columns:
        pd.testing.assert_series_equal(found[column], expected[column], check_dtype=False, rtol=1e-6)


def test_a_forecaster_on_joined_tables_also_with_a_killed_worker(run, shop, cluster, monkeypatch):
    data = write(Path("shop"), shop)
    forecaster = Forecaster("customers", "sum(lines.price * lines.quantity)", "90d", quick=True)
    forecaster.fit(data, at="2025-09-01").save("saved")
    expected, cut, killed = forecaster.predict(data, why=True), _cuts.Cutter.cut, []

    def kill_and_cut(cutter, number):
        if not killed:
            with Client(cluster.client.scheduler.address, set_as_default=False) as client:
                killed.append(max(client.run(os.getpid).values()))
            os.kill(killed[0], signal.SIGKILL)
        return cut(cutter, number)

    monkeypatch.setattr(_cuts.Cutter, "cut", kill_and_cut)
    assert_same(run(data, why=True), expected, "id", ["forecast", "low", "high", "why"])
    assert killed

    write(Path("cents"), shop | {"lines": shop["lines"].assign(price=shop["lines"]["price"] * 100)})
    with pytest.raises(ValueError, match=r"the model relies on .*price"):
        run("cents", shards=1)
    assert len(pd.read_parquet("out")) == len(expected)


def test_a_forecaster_fetches_the_histories_of_other_rows(run, trades):
    data = write(Path("market"), {"trades": trades.drop(columns="bad")})
    forecaster = Forecaster("buyer_id", "count(trades.*) = 0", "20d", quick=True)
    forecaster.fit(data, at="2024-10-01", refer=["buyer_id=traders", "seller_id=traders"]).save("saved")
    assert_same(run(data), forecaster.predict(data), "id", ["forecast"])
    assert_same(
        run(data, at="2024-11-01", shards=7), forecaster.predict(data, at="2024-11-01"), "id", ["forecast"]
    )
    with pytest.raises(ValueError, match="has learned from the rows up to"):
        run(data, at="2024-06-01")
    with pytest.raises(ValueError, match="is a forecaster, which takes no top"):
        run(data, top=3)


def test_a_predictor_of_rows_sees_the_labels_of_other_shards(run, trades):
    tables = {"trades": trades}
    predictor = Predictor(quick=True).fit(
        tables, label="bad", refer=["buyer_id=traders", "seller_id=traders"]
    )
    predictor.save("saved")
    found = run(write(Path("market"), tables))
    assert found["guessed"].sum() == 500
    assert_same(found, predictor.predict_table(tables), "row", ["bad", "p(yes)"])


def test_tables_must_be_there_and_be_parquet(run, shop):
    Forecaster("customers", "count(orders.*) = 0", "90d", quick=True).fit(shop).save("saved")
    with pytest.raises(ValueError, match="must hold the table customers once, as a Parquet file"):
        run(EXAMPLE / "shop")


def test_a_ranker_gives_each_source_the_list_of_one_process(run):
    edges, options = EXAMPLE / "purchases.csv", {"nodes": EXAMPLE / "products.csv"}
    expected = nettention.links(edges, each=True, top=3, why=True, save="saved", **options)
    found = run(edges, top=3, why=True, **options)
    found, expected = (
        pairs.sort_values(["source", "target"], ignore_index=True) for pairs in (found, expected)
    )
    assert len(expected) > 100
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)
