"""`nettention.report`, and the pages of the other functions."""

from pathlib import Path

import pytest

import nettention

QUICK = nettention.Embedder("smoothed", dim=8)


def test_it_gives_the_commands_page(command, edges, people):
    command("report edges.csv --nodes people.csv --label team --method smoothed --dim 8 --out page.html")
    page = nettention.report("edges.csv", QUICK, nodes="people.csv", label="team", out="own.html")
    assert page == Path("own.html").read_text(encoding="utf-8")
    # Only advice differs, which names flags or keywords.
    pieces = zip(page.split('","'), Path("page.html").read_text(encoding="utf-8").split('","'), strict=True)
    assert all(own == other or ("; --" in other and len(other) < 300) for own, other in pieces)
    assert len(repr(page)) < 80 and "<script" not in page._repr_html_()
    with pytest.raises((ValueError, OSError), match=r"people\.csv"):
        nettention.report("edges.csv", QUICK, nodes="people.csv", out="people.csv")


def test_an_ignored_column_stays_out_unless_shown(edges, people):
    named = people.assign(name=[f"Secret {id_}" for id_ in people["id"]])
    pages = [
        nettention.report(edges, QUICK, nodes=named, ignore="name", scores=False, show=show)
        for show in (None, "name")
    ]
    assert ["Secret" in page for page in pages] == [False, True]


def test_clusters_write_their_page(tmp_path, edges, people):
    found = nettention.clusters(edges, QUICK, nodes=people, report=tmp_path / "groups.html")
    page = (tmp_path / "groups.html").read_text(encoding="utf-8")
    assert all(name.replace("<", r"\u003c") in page for name in found["cluster_name"].unique())


def test_a_forecast_writes_its_page_with_reasons(tmp_path):
    shop, page = Path(__file__).parents[2] / "example/shop", tmp_path / "leaving.html"
    question = {"entity": "customers", "outcome": "count(orders.*) = 0", "within": "90d"}
    with pytest.warns(UserWarning, match="is left out|as it stood"):
        found = nettention.forecast(shop, **question, quick=True, report=page)
    assert list(found) == ["id", "at", "forecast"]
    assert all(text in page.read_text(encoding="utf-8") for text in ('"Calibration"', "(usually "))
