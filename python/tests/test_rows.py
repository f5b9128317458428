import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nettention

SHOP = Path(__file__).parents[2] / "crates/nettention/tests/fixtures/shop"

pytestmark = pytest.mark.filterwarnings("ignore::nettention.PredictionWarning")


@pytest.fixture
def tables():
    return {path.name.partition(".")[0]: pd.read_csv(path) for path in sorted(SHOP.iterdir())}


def test_a_tables_column_gives_the_commands_guesses_under_the_tables_index(tables, command):
    tables["payments"].index += 1000
    found = nettention.predict(tables, label="payments.fraud", quick=True, why=True)
    command(f"predict {SHOP} --label payments.fraud --quick --out out.csv")
    assert found["p(yes)"].tolist() == pytest.approx(pd.read_csv("out.csv")["p(yes)"].tolist(), abs=1e-4)
    assert found.index.equals(tables["payments"].index)
    assert found["payment_id"].equals(tables["payments"]["payment_id"])
    assert (
        found["guessed"].equals(tables["payments"]["fraud"].isna())
        and found.attrs["check"]["kind"] == "latest"
    )


def test_a_predictor_of_rows_is_saved_and_pickled(tables, tmp_path):
    predictor = nettention.Predictor(quick=True).fit(tables, label="payments.fraud")
    blank = tables["payments"]["fraud"].isna()
    predictor.save(tmp_path / "saved")
    for again in nettention.Predictor.load(tmp_path / "saved"), pickle.loads(pickle.dumps(predictor)):
        pd.testing.assert_frame_equal(again.predict_proba(tables)[blank], predictor.predict_proba()[blank])


def test_a_column_of_the_edges_is_a_label(edges, people):
    truth = edges["target"].map(people.set_index("id")["age"].fillna(30))
    edges["paid"] = truth.where(np.arange(len(edges)) % 5 > 0)
    found = nettention.predict(edges, nodes=people, label="paid", quick=True)
    assert (found["paid"] - truth)[found["guessed"]].abs().mean() < 3
