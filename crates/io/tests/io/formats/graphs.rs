//! Graphs as NetworkX and igraph write them.

use std::collections::BTreeMap;

use nettention_io::{Loaded, read};

use super::{NAMED, NAMES, arcs, classes, written};
use crate::{assert_all, assert_refused, fields, fixture, options, row};

const TYPED: &str = "Ada>Bo=2.5:calls Ada>Cy=4:pays Bo>Cy=1:calls Cy>Dié=0.5:pays";
const WHOLE: [&str; 8] = [
    "networkx.gml",
    "networkx.gexf",
    "latin.graphml",
    "node-link.json",
    "adjacency.json",
    "cytoscape.json",
    "igraph.gml",
    "igraph.graphml",
];

#[test]
fn names_direction_weights_and_types_are_kept() {
    let names = WHOLE.into_iter().chain(["networkx.net"]);
    assert_all(names, &format!("5 {TYPED}"), |name| {
        let loaded = written(name, &[])?;
        assert_eq!(loaded.summary.warnings, [""; 0], "{name}");
        Ok(format!("{} {}", loaded.summary.nodes, arcs(&loaded)))
    });
    assert_eq!(arcs(&written("igraph.net", &[]).unwrap()), "Ada>Bo=2.5 Ada>Cy=4 Bo>Cy=1 Cy>Dié=0.5");
}

#[test]
fn attributes_are_those_of_the_same_table_in_csv() {
    let table = written("edges-records.json", &["people.csv"]).unwrap();
    // The writers order their attributes in several ways.
    let by_field = |loaded: &Loaded| {
        let mut start = 0;
        let mut fields = BTreeMap::new();
        for field in &loaded.summary.fields {
            fields
                .insert(field.name.clone(), NAMES.map(|id| row(loaded, id)[start..][..field.width].to_vec()));
            start += field.width;
        }
        fields.remove("name");
        format!("{fields:?}")
    };
    assert_all(WHOLE, &by_field(&table), |name| Ok(by_field(&written(name, &[])?)));
    assert_eq!(fields(&written("cytoscape.json", &[]).unwrap()), fields(&table));
    let with_label = options(|options| options.label = Some("team".into()));
    for name in ["networkx.gml", "networkx.net"] {
        let loaded = read(&fixture(&format!("written/{name}")), &with_label).unwrap();
        assert_eq!((classes(&loaded), &*loaded.labels.unwrap().names[1]), (vec![1, 1, 0, 0, 1], "R&D"));
    }
}

#[test]
fn a_table_may_go_by_names_or_by_the_files_numbers() {
    for (graph, table, id) in [
        ("igraph.graphml", "people.csv", "Dié"),
        ("latin.graphml", "people.csv", "Dié"),
        ("networkx.gml", "people.csv", "Dié"),
        ("networkx.gml", "numbered.csv", "3"),
    ] {
        let loaded = written(graph, &[table]).unwrap();
        assert_eq!((loaded.summary.nodes, loaded.graph.ids().name(3)), (5, id), "{graph} {table}");
    }
}

#[test]
fn the_option_id_picks_the_names() {
    let with_id =
        |id: &str| read(&fixture("written/igraph.gml"), &options(|options| options.id = Some(id.into())));
    assert_eq!(with_id("id").unwrap().graph.ids().name(3), "3");
    assert_eq!(with_id("name").unwrap().graph.ids().name(3), "Dié");
    assert_refused(with_id("team"), &["\"team\" does not tell the nodes apart"]);
}

#[test]
fn drawn_labels_name_the_nodes() {
    assert_eq!(arcs(&written("drawing.graphml", &[]).unwrap()), "Ada>Bo=1");
}

#[test]
fn undirected_graphs_stay_so() {
    let names = ["undirected.json", "dictionaries.json", "shared-key.graphml", "lists.gml"];
    assert_all(names, NAMED, |name| Ok(arcs(&written(name, &[])?)));
    assert_eq!(written("undirected.json", &[]).unwrap().summary.reversed_edges, 0);
    assert_eq!(fields(&written("shared-key.graphml", &[]).unwrap()), "weight:Numeric");
}

#[test]
fn repeated_keys_of_gml_are_lists() {
    let loaded =
        read(&fixture("written/lists.gml"), &options(|options| options.ignore = vec!["weight".into()]))
            .unwrap();
    let tags = |id| row(&loaded, id).iter().filter(|&&value| value != 0.0).count();
    assert_eq!(["Ada", "Bo", "Cy", "Dié"].map(tags), [2, 1, 0, 1]);
}
