import copy
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from geometric import Tensor
from pandas.testing import assert_frame_equal

import nettention
from nettention import Embedder


def embed(graph, **options):
    return Embedder(dim=6, steps=2).fit_transform(graph, **options)


def kinds(graph, **options):
    return {field["name"]: field["kind"] for field in nettention.inspect(graph, **options)["fields"]}


def test_a_networkx_graph_equals_its_tables(edges, people):
    edges = edges.assign(weight=1.5)
    graph = nx.from_pandas_edgelist(edges, edge_attr="weight")
    nx.set_node_attributes(graph, people.set_index("id").to_dict("index"))
    before = copy.deepcopy(graph)
    vectors = embed(graph, label="team")
    assert list(vectors.index) == list(graph) and nx.utils.graphs_equal(graph, before)
    assert_frame_equal(vectors, embed(edges, nodes=people, label="team").loc[list(graph)], check_exact=True)


def test_nodes_come_back_as_the_callers_objects_in_their_order():
    nodes = [(0, 1), 1, "1", 2.5, "", " a ", frozenset("x"), "nan", object(), 2**70]
    graph = nx.MultiDiGraph(nx.path_graph(nodes[:-1]))
    graph.add_node(nodes[-1])
    vectors = embed(graph)
    assert all(found is given for found, given in zip(vectors.index, nodes, strict=True))
    assert np.isfinite(vectors).all(axis=None)
    assert nettention.similar(vectors, "1", top=9).index.drop(1).size == 8


def test_tables_keep_their_types_order_and_contents():
    big = 2**60
    edges = pd.DataFrame({"note": list("abc"), "from": [big, big + 1, 7], "to": [big + 1, 7, 9]})
    table = pd.DataFrame({"size": [1.0, 2.0, 4.0, 8.0]}, index=[5, 7, big + 1, big])
    before = edges.copy(), table.copy()
    vectors = embed(edges, nodes=table)
    assert vectors.index.tolist() == [5, 7, big + 1, big, 9] and vectors.index.dtype == np.int64
    assert edges.equals(before[0]) and table.equals(before[1])


def test_the_key_is_a_column_or_the_index():
    ring = pd.DataFrame({"source": range(40), "target": np.roll(range(40), 1)})
    table = pd.DataFrame({"person": range(40), "age": np.arange(40) % 7 + 1, "score": np.arange(40) ** 2 / 3})
    shuffled = table.sample(frac=1, random_state=0)
    for same in [
        shuffled.reset_index(drop=True),
        shuffled.drop(columns="person"),
        shuffled.set_index("person"),
        shuffled.set_axis(range(100, 140)),
    ]:
        assert_frame_equal(embed(ring, nodes=same).sort_index(), embed(ring, nodes=table), atol=1e-5)
    with pytest.raises(ValueError, match="matches 0"):
        embed(ring, nodes=table.assign(id=[f"x{node}" for node in range(40)]).drop(columns="person"))


def test_columns_of_every_dtype_become_fields(edges, people):
    people = people.assign(
        postcode=pd.Categorical(1000 + np.arange(150) % 40),
        count=pd.array([None, *range(148), 3], dtype="Int64") ** 2,
        vector=list(np.eye(2)[np.arange(150) % 2]),
        tags=[["a", "b"], ["c"], None] * 50,
    )
    found = kinds(edges, nodes=people, ignore="remote")
    blocks = {name.split()[0] for name, kind in found.items() if kind == "block"}
    assert blocks == {"vector", "tags"} and "remote" not in found
    expected = {
        "age": "numeric",
        "joined": "date",
        "bio": "text",
        "postcode": "categorical",
        "count": "numeric",
    }
    assert found.items() >= expected.items()


def test_matrices_and_geometric_data_equal_a_matrix_file(vectors_of):
    random = np.random.default_rng(102)
    adjacency = scipy.sparse.csr_array(
        np.triu(random.random((30, 30)) < 0.2, 1) * random.integers(1, 4, (30, 30))
    )
    attributes = scipy.sparse.csr_array((random.random((30, 12)) < 0.3) * 1.0)
    members = {"adj": adjacency, "attr": attributes}
    parts = ("data", "indices", "indptr", "shape")
    np.savez(
        "graph.npz", **{f"{name}_{part}": getattr(members[name], part) for name in members for part in parts}
    )
    expected = vectors_of("embed graph.npz --dim 6 --set steps=2 --model model.safetensors")
    pairs = adjacency.tocoo()
    data = SimpleNamespace(
        num_nodes=30,
        edge_index=Tensor([pairs.row, pairs.col]),
        edge_weight=Tensor(pairs.data),
        x=Tensor(attributes.toarray()),
        y=Tensor(np.arange(30) % 3 - 1),
    )
    for vectors in [
        embed(adjacency, nodes=attributes),
        embed(scipy.sparse.coo_matrix(adjacency.T), nodes=attributes.tocsc()),
        embed(adjacency.toarray(), nodes=attributes.toarray()),
        embed(pd.DataFrame(adjacency.toarray()), nodes=attributes),
        embed(data),
    ]:
        assert vectors.index.tolist() == list(range(30)) and np.array_equal(vectors, expected)
    assert np.allclose(Embedder.load("model.safetensors").transform(data), expected, atol=1e-5)
    assert nettention.inspect(data)["label"] == {"name": "y", "classes": 2, "labelled": 20}


def test_a_matrix_row_belongs_to_the_node_of_its_number():
    pairs, attributes = [(3, 1), (1, 0), (0, 2)], np.array([[1, 0], [0, 1], [1, 1], [0, 0]])
    embedder = Embedder("smoothed", 2).fit(nx.to_numpy_array(nx.Graph(pairs), range(4)), nodes=attributes)
    for edges in (pairs, np.array(pairs), np.array(pairs).T):
        assert_frame_equal(
            embedder.transform(edges, nodes=attributes).sort_index(), embedder.embedding_, atol=1e-5
        )


@pytest.mark.parametrize(
    ("graph", "nodes", "kind", "cause"),
    [
        (42, None, TypeError, "not int"),
        (np.ones((3, 4)), None, ValueError, "3 by 4"),
        (-np.ones((3, 3)), None, ValueError, "weight"),
        (np.ones((3, 3)), np.ones((4, 2)), ValueError, "4 rows do not match 3 nodes"),
        (np.ones((3, 3)), np.full((3, 2), np.inf), ValueError, "inf"),
        (np.ones((3, 3)), {"a": 1}, TypeError, "nodes must be"),
        (nx.Graph(), None, ValueError, "no nodes"),
        (pd.DataFrame({"source": [], "target": []}), None, ValueError, "no nodes"),
        (pd.DataFrame({"a": [1, 2]}), None, ValueError, "two columns"),
        (SimpleNamespace(num_nodes=2, edge_index=Tensor([[0], [2]])), None, ValueError, "from 0 to 1"),
    ],
)
def test_bad_input_names_its_cause(graph, nodes, kind, cause):
    with pytest.raises(kind, match=cause):
        embed(graph, nodes=nodes)


@pytest.mark.parametrize("library", ["polars", "pyarrow", "pandas"])
def test_long_ids_beside_a_null_stay_exact(library):
    first = 2**60
    columns = {"source": [first, first + 1, first + 2], "target": [first + 1, first + 2, None]}
    module = pytest.importorskip(library)
    make = {"polars": "DataFrame", "pyarrow": "table", "pandas": "DataFrame"}[library]
    edges = getattr(module, make)(columns, **({"dtype": object} if library == "pandas" else {}))
    vectors = nettention.Embedder(dim=2, steps=0, progress=False).fit_transform(edges)
    assert vectors.index.tolist() == columns["source"]


def test_floats_that_have_lost_digits_are_no_ids():
    with pytest.raises(ValueError, match="has lost digits"):
        nettention.inspect(pd.DataFrame({"source": [2**60, 2**60 + 1], "target": [2**60 + 1, None]}))


def test_a_wrong_keyword_is_named():
    edges = pd.DataFrame({"source": [1, 2], "target": [2, 3]})
    assert nettention.inspect(edges, directed=np.True_, skip_rows=np.int64(0))["directed"]
    with pytest.raises(TypeError, match="directed = 'yes'"):
        nettention.inspect(edges, directed="yes")
    with pytest.raises(ValueError, match="decimal = 'stop'"):
        nettention.inspect(edges, decimal="stop")


def test_a_dict_of_tables_is_the_database_in_their_files(tmp_path):
    customers = pd.DataFrame({"customer_id": [1, 2, 3], "town": ["Leeds", "York", "York"]})
    orders = pd.DataFrame({"order_id": [1, 2, 3, 4], "buyer": [1, 1, 3, None], "total": [5.5, 7, 2, 9]})
    tables, refer = {"customers": customers, "orders": orders}, {"orders.buyer": "customers"}
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    embedder = Embedder(method="smoothed", dim=4)
    vectors = embedder.fit_transform(tables, refer=refer)
    assert list(vectors.index[:4]) == ["customers:1", "customers:2", "customers:3", "orders:1"]
    assert_frame_equal(embedder.transform(tables), vectors, atol=1e-6)
    assert_frame_equal(embedder.fit_transform(tmp_path, refer=refer), vectors)
    with pytest.raises(ValueError, match=r"orders\.buyer"):
        embedder.transform(tables | {"orders": orders.drop(columns="buyer")})
