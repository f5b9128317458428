import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from geometric import SparseTensor, data, hetero_data
from pandas.testing import assert_frame_equal

from nettention import Embedder, ReadingWarning, inspect

pytestmark = pytest.mark.filterwarnings("error::nettention.ReadingWarning")

ENDS = np.array([[0, 0, 1, 2, 3, 4], [1, 2, 2, 3, 4, 5]])
WEIGHTS = np.array([1.0, 2, 3, 4, 5, 6])


def embed(graph, **options):
    return Embedder(dim=4, steps=0).fit_transform(graph, **options)


def shop(**more):
    nodes = {"user": data(3, x=np.eye(3), y=[0, 1, 1]), "film": data(4, x=np.eye(4)[:, :2]), "tag": data(2)}
    edges = {
        ("user", "rates", "film"): data(edge_index=[[0, 0, 1, 2], [0, 1, 1, 3]], **more),
        ("tag", "on", "film"): data(adj_t=SparseTensor(scipy.sparse.coo_array(np.eye(4, 2, -2)))),
    }
    return hetero_data(nodes, edges)


@pytest.mark.parametrize("directed", [False, True])
def test_every_way_to_hold_weighted_edges_gives_the_same_vectors(directed):
    expected = embed(data(7, edge_index=ENDS, edge_weight=WEIGHTS), directed=directed)
    adjacency = scipy.sparse.coo_array((WEIGHTS, ENDS), (7, 7))
    for graph, options in [
        (data(7, edge_index=ENDS, weight=WEIGHTS), {}),
        (data(7, edge_index=ENDS, edge_attr=WEIGHTS[:, None]), {"weight": "edge_attr"}),
        (data(7, adj_t=SparseTensor(adjacency.T)), {}),
        (data(7, adj=adjacency.toarray()), {}),
        (SparseTensor(adjacency), {}),
    ]:
        assert_frame_equal(embed(graph, directed=directed, **options), expected, atol=1e-5)
    assert not np.allclose(embed(data(7, edge_index=ENDS), directed=directed), expected, atol=1e-3)


def test_a_model_reads_the_member_weight_as_it_reads_edge_weight():
    embedder = Embedder(dim=4, steps=0).fit(data(6, edge_index=ENDS, edge_weight=WEIGHTS))
    found = embedder.transform(data(6, edge_index=ENDS, weight=WEIGHTS))
    assert_frame_equal(found, embedder.embedding_, atol=1e-5)


def test_edge_attr_is_not_dropped_in_silence():
    with pytest.warns(ReadingWarning, match='weight="edge_attr"'):
        assert not inspect(data(6, edge_index=ENDS, edge_attr=WEIGHTS))["weighted"]
    with pytest.warns(ReadingWarning, match="edge_attr is not used$"):
        inspect(data(6, edge_index=ENDS, edge_attr=np.ones((6, 3))))


def test_types_and_times_are_members():
    summary = inspect(data(6, edge_index=ENDS, edge_type=[0, 1, 2, 0, 1, 2], time=range(6)))
    assert (summary["edges"], summary["edge_types"], summary["edge_columns"]["time"]) == (6, 3, "time")


@pytest.mark.parametrize(
    ("y", "options", "classes", "labelled"),
    [
        ([-1, 1, -1, 1, 1, 1], {}, 2, 6),
        ([-1, 0, 1, 2, 2, -1], {}, 3, 4),
        ([-1, 0, 1, 0, 1, -1], {"label": "y"}, 3, 6),
        ([-0.5, 0.5, 1.5, -2.5, 3.0, 4.0], {}, 6, 6),
        ([[1, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 0], [0, 0, 1], [1, 0, 0]], {}, 3, 5),
    ],
)
def test_y_loses_no_class(y, options, classes, labelled):
    label = inspect(data(6, edge_index=ENDS, y=y), **options)["label"]
    assert (label["classes"], label["labelled"]) == (classes, labelled)


def test_hetero_data_has_kinds_and_types():
    summary = inspect(shop(edge_weight=[5, 4, 3, 2]))
    expected = {"nodes": 9, "edges": 6, "node_types": 3, "edge_types": 2, "total_weight": 16, "self_loops": 0}
    assert summary.items() >= expected.items() and summary["nodes_without_attributes"] == 4
    assert (summary["label"]["classes"], summary["label"]["labelled"]) == (2, 3)
    embedder = Embedder(dim=4, steps=0).fit(shop())
    assert embedder.embedding_.index.tolist()[2:4] == ["user:2", "film:0"]
    assert_frame_equal(embedder.transform(shop()), embedder.embedding_, atol=1e-5)


def test_a_kind_of_node_may_have_its_own_table():
    tags = pd.DataFrame({"uses": [30.0, 10.0]}, index=[1, 0])
    assert inspect(shop(), nodes={"tag": tags})["nodes_without_attributes"] == 2
    for nodes, cause in [
        ({"song": tags}, "kinds are user, film, tag"),
        ({"tag": np.eye(3)}, "3 rows do not"),
    ]:
        with pytest.raises(ValueError, match=cause):
            inspect(shop(), nodes=nodes)


def test_bad_members_name_their_cause():
    relation = "user", "rates", "film"
    for graph, options, cause in [
        (data(6, edge_index=ENDS, edge_weight=[1, 2]), {}, "2 values of edge_weight do not match 6"),
        (data(6, edge_index=ENDS), {"time": "when"}, "no 'when'"),
        (hetero_data({"user": data(2)}, {relation: data(edge_index=ENDS)}), {}, "'film'.* num_nodes"),
        (hetero_data({"user": data(5), "film": data(2)}, {relation: data(edge_index=ENDS)}), {}, "0 to 1"),
    ]:
        with pytest.raises(ValueError, match=cause):
            inspect(graph, **options)
