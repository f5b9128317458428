import pickle
from pathlib import Path

import pandas as pd
import pytest

import nettention

SHOP = Path(__file__).parents[2] / "crates/nettention/tests/fixtures/shop"
LEAVING = {"entity": "customers", "outcome": "count(orders.*) = 0", "within": "60d", "quick": True}

pytestmark = pytest.mark.filterwarnings("ignore::nettention.ReadingWarning")


@pytest.fixture
def tables():
    return {path.name.partition(".")[0]: pd.read_csv(path) for path in sorted(SHOP.iterdir())}


def test_frames_give_the_commands_forecasts_and_join_to_their_table(tables, command):
    tables["orders"]["placed"] = pd.to_datetime(tables["orders"]["placed"])
    with pytest.warns(nettention.ReadingWarning, match="trust="):
        leaving = nettention.forecast(tables, **LEAVING, why=True)
    command(
        f"forecast {SHOP} --entity customers --outcome count(orders.*)=0 --within 60d --quick --out out.csv"
    )
    assert leaving["forecast"].tolist() == pytest.approx(pd.read_csv("out.csv")["forecast"].tolist())
    assert len(leaving.merge(tables["customers"], left_on="id", right_on="customer_id")) == 300
    assert leaving["at"].dtype.kind == "M" and leaving["why"].str.contains("usually").all()
    assert leaving.attrs["score"]["value"] > 0.8


def test_a_forecaster_is_saved_pickled_and_explained(tables, tmp_path):
    forecaster = nettention.Forecaster("customers", "sum(payments.amount)", pd.Timedelta(days=60), quick=True)
    first = forecaster.fit(tables, at="2025-07-01").predict()
    assert list(first) == ["id", "at", "forecast", "low", "high"]
    assert sorted(forecaster.leaks_["column"]) == ["last_login", "total_orders"]
    forecaster.save(tmp_path / "saved")
    for again in nettention.Forecaster.load(tmp_path / "saved"), pickle.loads(pickle.dumps(forecaster)):
        pd.testing.assert_frame_equal(again.predict(tables, at=pd.Timestamp("2025-07-01")), first)
    account = forecaster.explain(tables, of=first["id"][3], at="2025-07-01")
    assert account.attrs["usual"] + account["effect"].sum() == pytest.approx(first["forecast"][3], rel=1e-4)

    ask = pd.DataFrame({"id": [11, 1], "at": pd.to_datetime(["2025-09-01", "2025-08-01"])})
    assert forecaster.predict(tables, ask=ask)["id"].tolist() == [11, 1]
    tables["payments"]["amount"] *= 100
    with pytest.raises(ValueError, match=r"amount.*allow_drift=True"):
        forecaster.predict(tables)


def test_one_table_of_polars_is_enough(tables):
    polars = pytest.importorskip("polars")
    sales = polars.from_pandas(
        tables["orders"].assign(customer_id=lambda orders: "c" + orders.customer_id.astype(str))
    )
    leaving = nettention.forecast({"orders": sales}, **LEAVING | {"entity": "customer_id"})
    assert set(leaving["id"]) == set(sales["customer_id"])


def test_a_bad_outcome_lists_the_columns(tables):
    with pytest.raises(ValueError, match="amount"):
        nettention.forecast(tables, **LEAVING | {"outcome": "sum(payments.amont)"})
