from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nettention
from nettention import Embedder, ReadingWarning


@pytest.fixture
def ratings(files):
    """Users and films share numbers, and each user keeps to the films of one of three tastes."""
    random = np.random.default_rng(104)
    users = np.repeat(np.arange(90), 8)
    frame = pd.DataFrame({"userId": users, "movieId": 3 * random.integers(0, 20, len(users)) + users % 3})
    frame.to_csv("ratings.csv", index=False)
    return frame


@pytest.fixture
def movies(files):
    frame = pd.DataFrame({"movieId": range(60), "title": [f"film {number}" for number in range(60)]})
    frame.to_csv("movies.csv", index=False)
    return frame


def test_questions_get_the_command_lines_answers(command, ratings, movies):
    questions = pd.DataFrame({"source": [4, 5, 999], "target": [None, 2, None]})
    questions.to_csv("ask.csv", index=False)
    command("links ratings.csv --nodes movies.csv --ask ask.csv --top 3 --show title --why --out out.csv")
    for ask in (questions, "ask.csv"):
        with pytest.warns(ReadingWarning, match="999"):
            found = nettention.links(ratings, nodes=movies, ask=ask, top=3, show="title", why=True)
        expected = pd.read_csv("out.csv", keep_default_na=False)
        pd.testing.assert_frame_equal(found, expected, check_dtype=False)
        assert found.attrs["unknown_ids"] == ["999"] and found.attrs["recall"]["top"] == 10
    assert list(found["source"]) == [4, 4, 4, 5] and set(found["target"][:3] % 3) == {1}


def test_a_saved_ranker_a_model_and_vectors_are_reused(ratings, movies):
    first = nettention.links(ratings, nodes=movies, ask=[7], save="ranker.safetensors")
    assert len(first) == 10 and not set(first["target"]) & set(ratings.query("userId == 7")["movieId"])
    pd.testing.assert_frame_equal(
        nettention.links(ratings, nodes=movies, ask=[7], model="ranker.safetensors"), first
    )
    fitted = Embedder(dim=8, steps=0).fit(ratings)
    for given in ({"model": fitted}, {"vectors": fitted.embedding_}):
        check = nettention.links(ratings, of=[7], **given).attrs["recall"]
        assert check == nettention.links(ratings, of=[7]).attrs["recall"] and not check["inflated"]
    with pytest.raises(ValueError, match="nodes= gives it"):
        nettention.links(ratings, ask=[7], model="ranker.safetensors")


def test_targets_can_be_excluded_or_listed(ratings):
    best = nettention.links(ratings, ask=[7], top=3, seed=100)["target"]
    others = nettention.links(ratings, ask=[7], top=3, exclude=best, seed=100)["target"]
    assert len(others) == 3 and set(others).isdisjoint(best)
    assert set(nettention.links(ratings, ask=[7], only=[0, 2])["target"]) == {0, 2}


def test_similar_takes_several_nodes_a_kind_and_names(ratings, movies):
    vectors = Embedder(dim=8, steps=0).fit_transform(ratings)
    found = nettention.similar(
        vectors, ["user:0", "user:3"], 5, kind="movie", graph=ratings, nodes=movies, show="title"
    )
    numbers = [int(node.removeprefix("movie:")) for node in found.index]
    assert {number % 3 for number in numbers} == {0}
    assert list(found["title"]) == [f"film {number}" for number in numbers]


def test_a_page_holds_the_suggestions_and_their_reasons(ratings, movies):
    found = nettention.links(ratings, nodes=movies, ask=[7], show="title", why=True, report="page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert all(text in page for text in [*found["target_title"], *found["why"], "Precision at 10"])


def test_a_database_gives_products_for_customers_and_a_ranker_for_tomorrow(ratings):
    orders = pd.DataFrame({"order_id": range(1000, 1000 + len(ratings)), "customer_id": ratings["userId"]})
    shop = {
        "customers": pd.DataFrame({"customer_id": range(90)}),
        "products": pd.DataFrame({"product_id": range(60)}),
        "orders": orders,
        "lines": pd.DataFrame({"order_id": orders["order_id"], "product_id": ratings["movieId"]}),
    }
    ends = {"source": "customers.customer_id", "target": "products.product_id"}
    found = nettention.links(shop, ask=[7], top=3, save="ranker.safetensors", **ends)
    assert list(found["source"]) == [7] * 3 and set(found["target"] % 3) == {1}
    shop["orders"].loc[len(orders)] = [5000, 7]
    shop["lines"].loc[len(orders)] = [5000, found["target"][0]]
    tomorrow = nettention.links(shop, ask=[7], top=3, model="ranker.safetensors")
    assert set(tomorrow["target"] % 3) == {1} and found["target"][0] not in set(tomorrow["target"])
