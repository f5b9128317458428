//! Graphs as the manuals of their formats describe them.

use nettention_io::{ReadOptions, read_bytes};

use super::{arcs, typed, written};
use crate::{assert_all, assert_noted, assert_refused, fields, options, row};

fn all_give(expected: &str, texts: &[&str]) {
    // Whatever the file is called, and however its lines end.
    let saved =
        texts.iter().flat_map(|text| [text.to_string(), format!("\u{feff}{}", text.replace('\n', "\r\n"))]);
    assert_all(saved, expected, |text| Ok(arcs(&typed("graph.txt", text)?)));
}

#[test]
fn a_pajek_project_has_modes_relations_and_partitions() {
    let loaded = written("project.paj", &[]).unwrap();
    assert_eq!(
        arcs(&loaded),
        "Blue Barge-Lock=2:tar Blue Barge-Quay=3:grain Lock-Red Barge=1:coal Lock-Red Barge=5:grain Quay-Red Barge=1:coal"
    );
    assert_eq!(Vec::from_iter(loaded.summary.node_kinds.iter().map(|kind| kind.nodes)), [2, 3]);
    assert!(fields(&loaded).starts_with("owner:"));
}

#[test]
fn numbered_nodes() {
    all_give(
        "1-2=1 1-3=1",
        &[
            "*Vertices 3\n*Arcs\n*Edges\n1 2\n1 3 1 c Blue\n",
            "*vertices 3\n*Edgeslist\n1 2 3\n",
            "*Vertices 3\n1 \"a\"\n2 \"a\"\n3 \"b\"\n*Matrix\n0 1 1\n1 0 0\n1 0 0\n",
            "c a comment\np edge 3 4\ne 1 2\ne 1 3\n",
            "p tw 3 2\n1 2\n1 3\n",
            "DL N=3 FORMAT=edgelist1\nDATA:\n1 2\n1 3 1\n",
            "dl n 3\nformat nodelist1\ndata:\n1 2 3\n",
            "dl n=3 format=lowerhalf diagonal=absent data:\n1\n1 0\n",
            "DL\nN = 3\nFORMAT = UPPERHALF DIAGONAL PRESENT\nDATA:\n0 1 1\n0 0\n0\n",
            "# made by a script\ngraph[edge[source 1 target 2]node[id 1]node[id 2]node[id 3 graphics[x 1.5]]edge[source 1 target 3]]",
        ],
    );
    assert_eq!(arcs(&written("roads.gr", &[]).unwrap()), "1>2=40 2>1=40 2>3=7");
    assert_eq!(arcs(&written("matrices.dl", &[]).unwrap()), "Ada-Bo B=2:calls Ada-Cy=4:pays Bo B-Cy=1:calls");
}

#[test]
fn named_nodes() {
    all_give(
        "a-b=2 a-c=1",
        &[
            "*Vertices 3\n0 a\n1 b\n2 c\n*Edges 2\n0 1 2\n0 2\n",
            "dl n=3 format=edgelist1\nlabels embedded:\ndata:\na b 2\na c\n",
            "dl n=3 labels embedded data:\n a b c\na 0 2 1\nb 2 0 0\nc 1 0 0\n",
            "dl nr=1, nc=2\nrow labels:\na\ncolumn labels:\nb c\ndata:\n2 1\n",
            "dl nr=1 nc=2 format=edgelist2 row labels embedded col labels embedded data:\na b 2\na c\n",
            r#"{"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}],
            "links": [{"source": 0, "target": 1, "value": 2}, {"source": 0, "target": 2, "value": 1}]}"#,
            r#"{"nodes": ["a", "b", "c"], "edges": [["a", "b", 2], ["a", "c"]]}"#,
            r#"{"nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}], "edges": [{"from": "a", "to": "b", "weight": 2}, {"from": "a", "to": "c"}]}"#,
            r#"{"graph": {"directed": false, "nodes": {"a": {}, "b": {}, "c": {}},
            "edges": [{"source": "a", "target": "b", "metadata": {"weight": 2}}, {"source": "a", "target": "c"}]}}"#,
            r#"{"elements": [{"data": {"id": "a"}, "position": {"x": 1}}, {"data": {"id": "b"}}, {"data": {"id": "c"}},
            {"data": {"id": "e", "source": "a", "target": "b", "weight": 2}}, {"data": {"source": "a", "target": "c"}}]}"#,
            "{\"source\": \"a\", \"target\": \"b\", \"weight\": 2}\n{\"source\": \"a\", \"target\": \"c\", \"weight\": 1}\n",
            r#"{"source": ["a", "a"], "target": ["b", "c"], "weight": [2, 1]}"#,
        ],
    );
}

#[test]
fn an_undirected_edge_among_directed_ones_goes_both_ways() {
    all_give(
        "1>2=1 2>3=2 3>2=2",
        &[
            "*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3 2\n",
            r#"<gexf><graph defaultedgetype="directed"><edges><edge source="1" target="2"/>
            <edge source="2" target="3" type="mutual" weight="2.0"/></edges></graph></gexf>"#,
            r#"<graphml><graph edgedefault="undirected"><edge source="1" target="2" directed="true"/>
            <edge source="2" target="3"><data key="weight">2</data></edge></graph></graphml>"#,
            r#"{"options": {"type": "mixed"}, "nodes": [{"key": "1"}, {"key": "2"}, {"key": "3"}], "edges": [{"source": "1", "target": "2"},
            {"source": "2", "target": "3", "undirected": true, "attributes": {"weight": 2}}]}"#,
        ],
    );
}

#[test]
fn gexf_has_defaults_lists_and_times() {
    let text = r#"<gexf><graph mode="dynamic"><attributes class="node">
        <attribute id="0" title="kind" type="string"><default>plain</default></attribute>
        <attribute id="1" title="tags" type="liststring"/></attributes><nodes>
        <node id="a"><attvalues><attvalue for="0" value="odd" start="2020-01-01"/><attvalue for="0" value="rare" start="2021-01-01"/>
          <attvalue for="1" value="[x, y]"/></attvalues></node>
        <node id="b"><attvalues><attvalue for="1" value="x|y"/></attvalues></node><node id="c"/></nodes>
        <edges><edge source="a" target="b" start="1970-01-02"/>
        <edge source="b" target="c"><spells><spell start="1970-01-03"/><spell start="1980-01-01"/></spells></edge></edges></graph></gexf>"#;
    let loaded = typed("g.gexf", text).unwrap();
    assert_eq!(
        ["a", "b", "c"].map(|id| row(&loaded, id)),
        [[0.0, 1.0, 1.0, 1.0], [1.0, 0.0, 1.0, 1.0], [1.0, 0.0, 0.0, 0.0]]
    );
    assert_eq!(Vec::from_iter(loaded.graph.rows().map(|edge| edge.time)), [Some(86_400.0), Some(172_800.0)]);
    assert_noted(&loaded, "\"kind\" change over time");
}

#[test]
fn foes_need_the_option_signed() {
    let text = b"*Vertices 3\n*Edges\n1 2 1\n2 3 -1\n";
    assert_refused(read_bytes("g.net", text, &ReadOptions::default()), &["--signed"]);
    let loaded = read_bytes("g.net", text, &options(|options| options.signed = true)).unwrap();
    assert_eq!((loaded.summary.edges, loaded.summary.negative_edges), (1, 1));
}

#[test]
fn faults_are_named_with_their_lines() {
    for (text, words) in [
        ("*Vertices 2\n*Edges\n1 3\n", &["g:3:", "\"3\" is not the number of a node"][..]),
        ("*Vertices 2\n*Edges\n1 2 1,5\n", &["g:3:", "\"1,5\" is not a number"]),
        ("*Vertices 2\n*Matrix\n0 1\n1\n", &["cut short"]),
        ("p sp 3 3\na 1 2 1\n", &["declares 3 edges and holds 1"]),
        ("dl n=2\ndata:\n0 1\n1 x\n", &["g:4:", "\"x\""]),
        ("dl n=2\ndata:\n0 1\n1\n", &["too few values"]),
        ("dl n=2\nformat=blockmatrix\ndata:\n", &["UCINET", "\"blockmatrix\""]),
        ("graph [\nnode [ id 1 ]\nnode [ id 1 ]\n]", &["g:3:", "two nodes"]),
        ("graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", &["\"2\", which no node has"]),
        ("{\"nodes\": [{\"id\": 1}], \"links\": [{\"a\": 1}]}", &["link 1 lacks a source"]),
        ("[{\"id\": \"a\", \"age\": 3}]", &["no edges", "--nodes"]),
        ("{\"0\": [5, 7], \"1\": [9, 8]}", &["no edges", "--nodes"]),
    ] {
        assert_refused(typed("g", text), words);
    }
}

#[test]
fn declared_sizes_and_depths_have_limits() {
    let deep = format!("graph [ node [ {}", "a [ ".repeat(100));
    for text in ["*Vertices 4000000000\n", "p sp 4000000000 0\n", "dl n=4000000000 data:\n", &deep] {
        assert_refused(typed("g", text), &["limit"]);
    }
}
