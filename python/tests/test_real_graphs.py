"""Direction, types, signs, times and kinds of node, and what the reader tells of them."""

import json
import re
import warnings
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse
from pandas.testing import assert_frame_equal

import nettention
from nettention import Embedder, ReadingWarning, inspect

pytestmark = pytest.mark.filterwarnings("error::nettention.ReadingWarning")

COUNTS = "nodes", "edges", "directed", "node_types", "edge_types", "negative_edges", "total_weight"


def embed(graph, **options):
    return Embedder(dim=6, steps=0).fit_transform(graph, **options)


def counts(summary):
    return {key: summary[key] for key in COUNTS}


@pytest.fixture
def messages(edges):
    rows = np.arange(len(edges))
    return edges.drop(columns="weight").assign(
        type=np.where(rows % 3, "mail", "call"),
        sign=np.where(rows % 5, 1, -1),
        time=pd.Timestamp("2023-01-05") + pd.to_timedelta(rows, "h"),
    )


@pytest.fixture
def ratings():
    pairs = [(user, film) for user in range(1, 13) for film in range(1, 9) if (user + film) % 3 == 0]
    return pd.DataFrame(pairs, columns=["userId", "movieId"])


def test_doubts_are_warnings_at_the_callers_line_where_nobody_watches(capfd):
    edges = pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "date": ["01/02/2024"] * 2})
    with pytest.warns(ReadingWarning, match="the day or the month first") as raised:
        embedder = Embedder(dim=2, steps=0, progress=False).fit(edges)
    assert [(each.filename, str(each.message)) for each in raised] == [
        (__file__, *embedder.summary_["warnings"])
    ]
    assert capfd.readouterr() == ("", "")


def test_messages_name_keywords_and_no_flags(files, edges, people):
    for call, keyword in [
        (lambda: inspect(edges.assign(weight=-edges["weight"])), "signed=True"),
        (lambda: inspect(edges, label="team"), "nodes="),
        (lambda: nettention.classify(edges, Embedder(dim=4, steps=0)), "label="),
        (lambda: nettention.evaluate(edges, Embedder(dim=4, steps=0)), "label="),
        (lambda: inspect("edges.csv", nodes=people.rename(columns={"id": "who", "age": "id"})), 'id="who"'),
    ]:
        with warnings.catch_warnings(action="error"), pytest.raises((ValueError, UserWarning)) as raised:
            call()
        assert keyword in str(raised.value) and "--" not in str(raised.value)
    notes = " ".join(inspect(edges.rename(columns={"weight": "count"}))["notes"])
    assert "unweighted=True" in notes and "--" not in notes


def test_every_reading_flag_is_a_keyword(command):
    listed = re.findall(r"^ +(?:-\w, )?--([\w-]+)", command("inspect --help").stdout, re.MULTILINE)
    opposites = {"undirected", "one-mode", "no-header"}
    flags = set(listed) - opposites - {"json", "help", "quiet", "threads"}
    keywords = {keyword.replace("_", "-") for keyword in nettention.ReadOptions.__annotations__}
    assert flags - keywords == {"type"}


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("", {}),
        ("--directed --repeats count", {"directed": True, "repeats": "count"}),
        ("--two-mode --edge-type none --time none", {"two_mode": True, "edge_type": "none", "time": "none"}),
        ("--weight sign --signed --layout edges", {"weight": "sign", "signed": True, "layout": "edges"}),
    ],
)
def test_a_frame_is_read_as_its_file(command, messages, flags, keywords):
    messages.to_csv("messages.csv", index=False)
    expected = json.loads(command(f"inspect messages.csv --json {flags}").stdout)
    for graph in (messages, "messages.csv", pa.Table.from_pandas(messages)):
        summary = inspect(graph, **keywords)
        assert counts(summary) == counts(expected) and summary["edge_columns"] == expected["edge_columns"]
    pair = tuple if keywords.get("directed") or keywords.get("two_mode") else frozenset
    foes = messages.loc[messages["sign"] < 0, ["source", "target"]]
    assert expected["negative_edges"] == len(set(map(pair, foes.to_numpy())))


def test_several_frames_or_files_are_one_graph(files, edges):
    pieces = [edges.iloc[:200], edges.iloc[200:]]
    for number, piece in enumerate(pieces):
        piece.to_csv(f"part-{number}.csv", index=False)
    for graph in (pieces, ["part-0.csv", Path("part-1.csv")]):
        assert_frame_equal(embed(graph), embed(edges), check_exact=True)
    with pytest.raises(TypeError, match="only paths"):
        embed([edges, "part-1.csv"])


def test_a_networkx_digraph_keeps_direction_types_signs_and_times(messages):
    graph = nx.from_pandas_edgelist(messages, edge_attr=True, create_using=nx.MultiDiGraph)
    summary = inspect(graph)
    assert counts(summary) == counts(inspect(messages, directed=True))
    assert (summary["directed"], summary["edge_types"], summary["negative_edges"]) == (True, 2, 120)
    assert summary["edge_columns"]["time"] == "time" and not inspect(graph, directed=False)["directed"]
    embedder = Embedder(dim=6, steps=0).fit(graph)
    assert_frame_equal(embedder.transform(graph), embedder.embedding_, atol=1e-5)


def test_the_keys_of_a_multigraph_may_be_types():
    graph = nx.MultiDiGraph([(1, 2, "likes"), (1, 2, "knows"), (2, 3, "knows")])
    assert inspect(graph, edge_type="key")["edge_types"] == 2
    assert inspect([(1, 2, "likes"), (1, 2, "knows"), (2, 3, "knows")], edge_type=3)["edge_types"] == 2


def test_a_bipartite_networkx_graph_has_two_kinds_and_its_own_nodes():
    graph = nx.complete_bipartite_graph(3, 4)
    sizes = pd.DataFrame({"size": np.arange(7) ** 2 / 2})
    assert inspect(graph)["node_types"] == 2 and inspect(graph, two_mode=False)["node_types"] == 1
    assert embed(graph, nodes=sizes).index.tolist() == list(graph)
    with pytest.raises(ValueError, match="bipartite"):
        inspect(nx.path_graph(3), two_mode=True)


def test_kinds_that_share_ids_are_told_apart_and_others_come_back_as_given(ratings):
    vectors = embed(ratings)
    assert len(vectors) == 20 and {"user:1", "movie:1"} <= set(vectors.index)
    assert nettention.similar(vectors, "user:1", top=1).index[0] in {"user:4", "user:7", "user:10"}
    apart = ratings.assign(movieId=ratings["movieId"] + 100)
    films = pd.DataFrame({"movieId": range(108, 100, -1), "minutes": np.arange(8) * 7.5})
    assert inspect(apart)["node_types"] == 2
    index = embed(apart, nodes=films).index
    assert index[:8].tolist() == films["movieId"].tolist() and sorted(index[8:]) == list(range(1, 13))


def test_a_two_mode_matrix_has_rows_and_columns_as_kinds(ratings):
    table = pd.crosstab(ratings["userId"], ratings["movieId"])
    matrix = scipy.sparse.csr_array(table.to_numpy())
    vectors = embed(matrix)
    assert vectors.index.tolist() == [f"row:{at}" for at in range(12)] + [f"column:{at}" for at in range(8)]
    assert_frame_equal(embed(matrix.toarray(), two_mode=True), vectors)
    assert np.allclose(embed(table, two_mode=True), vectors, atol=1e-5)
    assert inspect(matrix[:8], two_mode=True)["nodes"] == 16 and inspect(matrix[:8])["nodes"] == 8
    assert inspect(matrix, nodes={"column": np.eye(8)})["nodes_without_attributes"] == 12
    with pytest.raises(ValueError, match="two_mode=True"):
        inspect(table)
    named = table.rename(columns=lambda film: f"film {film}").replace(0, np.nan)
    assert embed(named).index.tolist() == [*named.index, *named.columns] and inspect(named)["edges"] == 32


def test_the_index_may_hold_the_ends(edges):
    edges = edges.drop_duplicates(["source", "target"]).replace(r"^n", "", regex=True)
    edges = edges.astype({"source": int, "target": int}).assign(weight=(2 * edges["weight"]).astype(int))
    expected, by_pair = embed(edges), edges.set_index(["source", "target"])
    for graph in [
        by_pair,
        by_pair["weight"].rename(None).rename_axis([None, None]),
        edges.set_index("source"),
        edges.rename_axis("number"),
    ]:
        assert_frame_equal(embed(graph), expected, check_exact=True)
    assert not inspect(edges[["source", "target"]].rename_axis("number"))["weighted"]
    with pytest.warns(ReadingWarning, match="rename_axis"):
        inspect(pd.concat({"mail": edges, "call": edges}))


def test_a_node_tables_multiindex_is_columns_or_the_tuples_of_the_graph(edges, people):
    people = people[["team", "id", "age"]]
    expected = embed(edges, nodes=people)
    for table in (people, people.rename(columns={"id": "who"})):
        assert_frame_equal(embed(edges, nodes=table.set_index(list(table.columns[:2]))), expected)
    grid = nx.grid_2d_graph(4, 4)
    heights = pd.Series(
        np.arange(16) ** 2 / 3, pd.MultiIndex.from_tuples(grid, names=["x", "y"]), name="height"
    )
    summary = inspect(grid, nodes=heights)
    assert summary["nodes"] == 16 and [field["name"] for field in summary["fields"]] == ["height"]


def test_arrow_lists_are_read_as_pythons(edges, people):
    lists = people[["id"]].assign(
        vector=np.eye(3)[np.arange(150) % 3].tolist(), tags=[["a", "b"], ["c"], None] * 50
    )
    arrow = pa.Table.from_pandas(lists).to_pandas(types_mapper=pd.ArrowDtype)
    fixed = arrow.astype({"vector": pd.ArrowDtype(pa.list_(pa.float64(), 3))})
    for table in (arrow, fixed):
        assert inspect(edges, nodes=table)["fields"] == inspect(edges, nodes=lists)["fields"]
    assert np.array_equal(embed(edges, nodes=arrow), embed(edges, nodes=lists))
    label = inspect(edges, nodes=arrow, label="tags")["label"]
    assert (label["classes"], label["labelled"]) == (3, 100)
