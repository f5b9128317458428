mod arrays;
mod frames;
mod graphs;
mod typed;
mod unread;

use std::fs;

use nettention_io::{Error, Loaded, ReadOptions, read, read_bytes, write_graph};

use crate::{assert_all, assert_refused, edges, fields, fixture, options, row};

const NAMED: &str = "Ada-Bo=2.5 Ada-Cy=4 Bo-Cy=1 Cy-Dié=0.5";
const NAMES: [&str; 5] = ["Ada", "Bo", "Cy", "Dié", "Ed"];
const FEATURES: [[f32; 3]; 5] =
    [[1.0, 0.0, 2.0], [0.0; 3], [0.0, 3.0, 0.0], [0.5, 0.0, 0.0], [0.0, 0.0, 1.0]];

/// Reads a file that `fixtures/written/make.py` saved, with those of its node tables.
fn written(name: &str, tables: &[&str]) -> Result<Loaded, Error> {
    let path = |name: &&str| fixture(&format!("written/{name}"));
    read(&path(&name), &options(|options| options.nodes = tables.iter().map(path).collect()))
}

fn typed(name: &str, text: &str) -> Result<Loaded, Error> {
    read_bytes(name, text.as_bytes(), &ReadOptions::default())
}

/// The rows of the edge table in alphabetical order, such as `a>b=2.5 b>c=1:calls`.
fn arcs(loaded: &Loaded) -> String {
    let (graph, mark) = (&loaded.graph, if loaded.graph.is_directed() { '>' } else { '-' });
    let spell = |edge: nettention_graph::Edge| {
        let mut ends = [edge.source, edge.target].map(|node| graph.ids().name(node));
        if !graph.is_directed() {
            ends.sort_unstable();
        }
        let kind = graph.edge_types().get(usize::from(edge.edge_type)).map(|name| format!(":{name}"));
        format!("{}{mark}{}={}{}", ends[0], ends[1], edge.weight, kind.unwrap_or_default())
    };
    let mut arcs = Vec::from_iter(graph.rows().map(spell));
    arcs.sort();
    arcs.join(" ")
}

fn classes(loaded: &Loaded) -> Vec<u32> {
    loaded.labels.as_ref().unwrap().classes.iter().map(|class| class.unwrap()).collect()
}

#[test]
fn arrays_give_edges_attributes_and_labels() {
    for name in ["sparse.mat", "dense.mat", "csr.npz", "pairs.npz"] {
        let loaded = read(&fixture(name), &ReadOptions::default()).unwrap();
        assert_eq!(edges(&loaded), NAMED, "{name}");
        assert_eq!(NAMES.map(|id| row(&loaded, id)), FEATURES, "{name}");
        assert_eq!(classes(&loaded), [1, 1, 0, 0, 1], "{name}");
    }
}

#[test]
fn matrices_without_names_count_from_zero() {
    let with_features = options(|options| options.nodes = vec![fixture("features.npy")]);
    assert_all(["symmetric.mtx", "dense.mtx", "scipy.npz"], "0-1=2.5 0-2=4 1-2=1 2-3=0.5", |name| {
        let loaded = read(&fixture(name), &with_features)?;
        assert_eq!(["0", "1", "2", "3", "4"].map(|id| row(&loaded, id)), FEATURES);
        Ok(edges(&loaded))
    });
}

#[test]
fn typed_tables_agree() {
    let mut files = vec![("network.graphml", None)];
    files.extend(cfg!(feature = "parquet").then_some(("edges.parquet", Some("people.parquet"))));
    files.extend(cfg!(feature = "xlsx").then_some(("network.xlsx", Some("network.xlsx"))));
    for (graph, table) in files {
        let options = options(|options| {
            (options.nodes, options.label) = (Vec::from_iter(table.map(fixture)), Some("team".into()))
        });
        let loaded = read(&fixture(graph), &options).unwrap();
        assert_eq!(edges(&loaded), NAMED, "{graph}");
        assert_eq!(classes(&loaded), [1, 1, 0, 0, 1], "{graph}");
        let mut start = 0;
        let mut hot = Vec::new();
        for field in &loaded.summary.fields {
            let position =
                row(&loaded, "Ada")[start..start + field.width].iter().position(|&value| value == 1.0);
            hot.push(format!("{}:{:?}:{}/{}", field.name, field.kind, position.unwrap(), field.width));
            start += field.width;
        }
        hot.sort();
        assert_eq!(hot, ["city:Categorical:1/2", "height:Numeric:1/4", "joined:Date:3/4"], "{graph}");
    }
}

#[test]
fn graphml_has_defaults_and_entities() {
    let text = r#"<graphml><key id="k" for="node" attr.name="kind"><default>plain</default></key>
        <graph edgedefault="directed"><node id="R&amp;D"><data key="k"><![CDATA[a<b]]></data></node>
        <edge source="R&amp;D" target="x"/><node id="y"/></graph></graphml>"#;
    let loaded = read_bytes("g.graphml", text.as_bytes(), &ReadOptions::default()).unwrap();
    assert_eq!((edges(&loaded), fields(&loaded)), ("R&D-x=1".into(), "kind:Categorical".into()));
    assert_eq!([row(&loaded, "R&D"), row(&loaded, "y")], [[1.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn a_linqs_folder_is_read_and_written_as_arrays() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("x.content"), "31\t0\t1\tTheory\n07\t1\t1\tAgents\n").unwrap();
    fs::write(folder.path().join("x.cites"), "31\t07\n07\tlost\n").unwrap();
    let first = read(folder.path(), &ReadOptions::default()).unwrap();
    let copy = folder.path().join("copy.npz");
    write_graph(&copy, &first.graph, first.labels.as_ref()).unwrap();
    for loaded in [first, read(&copy, &ReadOptions::default()).unwrap()] {
        assert_eq!(edges(&loaded), "07-31=1 07-lost=1");
        assert_eq!(["31", "07", "lost"].map(|id| row(&loaded, id)), [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]]);
        let labels = loaded.labels.unwrap();
        assert_eq!(
            (labels.names, labels.classes),
            (vec!["Agents".into(), "Theory".into()], vec![Some(1), Some(0), None])
        );
    }
}

#[test]
fn damaged_and_cut_files_are_named() {
    let read = |name, bytes: &[u8]| read_bytes(name, bytes, &ReadOptions::default());
    assert_refused(
        read("g.mtx", b"%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 3\n"),
        &["g.mtx:3:", "\"3\""],
    );
    for name in [
        "network.graphml",
        "symmetric.mtx",
        "sparse.mat",
        "dense.mat",
        "csr.npz",
        "edges.parquet",
        "network.xlsx",
        "written/networkx.gml",
        "written/networkx.gexf",
        "written/node-link.json",
        "written/struct.mat",
    ] {
        let bytes = fs::read(fixture(name)).unwrap();
        assert_refused(read(name, &bytes[..bytes.len() - 20]), &[name]);
    }
}

#[test]
#[cfg(feature = "parquet")]
fn a_range_index_of_pandas_is_a_key() {
    let options = options(|options| options.nodes = vec![fixture("indexed.parquet")]);
    let loaded = nettention_io::read_bytes("edges.csv", b"10,12\n12,14\n", &options).unwrap();
    assert_eq!((loaded.summary.nodes, crate::row(&loaded, "14")), (3, vec![1.0, 0.0]));
}

#[test]
#[cfg(feature = "xlsx")]
fn a_sheet_of_notes_is_passed_over() {
    let loaded = nettention_io::read(&fixture("notes.xlsx"), &Default::default()).unwrap();
    assert_eq!(edges(&loaded), "Ada-Bo=1");
}
