//! Arrays as NumPy and SciPy write them.

use nettention_graph::Repeats;
use nettention_io::{read, read_bytes};

use super::{FEATURES, NAMED, arcs, written};
use crate::{assert_all, assert_refused, edges, fixture, options, row};

#[test]
fn every_layout_gives_the_same_edges() {
    let names = ["bsr.npz", "dia.npz", "coo.npz", "rows.npy", "rows.npz", "ends.npz"];
    assert_all(names, "0-1=2.5 0-2=4 1-2=1 2-3=0.5", |name| Ok(edges(&written(name, &[])?)));
    assert_all(["texts.npz", "struct.mat"], NAMED, |name| Ok(edges(&written(name, &[])?)));
}

#[test]
fn rows_of_attributes_reach_their_nodes() {
    for (name, ids, last) in [
        ("rows.npz", &["0", "1", "2", "3", "4"][..], "2-3=0.5"),
        ("ids.npz", &["100", "107", "114", "121", "128"], "114-121=1"),
        ("from-one.mat", &["1", "2", "3", "4"], "3-4=1"),
    ] {
        let loaded = written(name, &[]).unwrap();
        assert_eq!(Vec::from_iter(ids.iter().map(|id| row(&loaded, id))), FEATURES[..ids.len()], "{name}");
        assert!(loaded.summary.nodes == ids.len() && edges(&loaded).ends_with(last), "{name}");
    }
}

#[test]
fn types_and_several_labels() {
    let loaded = written("typed.npz", &[]).unwrap();
    assert_eq!(arcs(&loaded), "0-1=1:0 0-2=1:1 1-2=1:0 2-3=1:1");
    let labels = loaded.labels.unwrap();
    assert_eq!([0, 1, 3, 4].map(|node| labels.of(node)), [&[0, 1][..], &[1], &[], &[0]]);
}

#[test]
fn a_matrix_that_is_not_square_has_two_modes() {
    let loaded = written("two-mode.mtx", &[]).unwrap();
    assert_eq!((loaded.summary.nodes, loaded.summary.node_types), (5, 2));
    assert_eq!(edges(&loaded), "column:0-row:0=1 column:0-row:1=2 column:1-row:1=3");
    let one_mode = options(|options| options.two_mode = Some(false));
    assert_refused(read(&fixture("written/two-mode.mtx"), &one_mode), &["3 by 2"]);
    // A dense one is more often attributes.
    assert_refused(read(&fixture("features.npy"), &Default::default()), &["--two-mode"]);
    let two_mode = options(|options| options.two_mode = Some(true));
    assert_eq!(read(&fixture("features.npy"), &two_mode).unwrap().summary.nodes, 8);
}

#[test]
fn repeated_entries_of_matrix_market_follow_the_option() {
    let text = b"%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 2\n2 1 3\n";
    let with = |repeats| {
        edges(&read_bytes("g.mtx", text, &options(|options| options.repeats = Some(repeats))).unwrap())
    };
    assert_eq!([Repeats::Max, Repeats::Sum, Repeats::Count].map(with), ["0-1=3", "0-1=5", "0-1=2"]);
}

#[test]
fn pairs_that_leave_out_most_numbers_hold_ids() {
    let header = format!("{:117}\n", "{'descr': '<i8', 'fortran_order': False, 'shape': (3, 2), }");
    let mut bytes = [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes()].concat();
    bytes.extend([20_417_i64, 20_590, 20_590, 31_000, 31_000, 20_417].iter().flat_map(|id| id.to_le_bytes()));
    let table = nettention_io::Column::text("id", ["20417", "20590", "31000", "40000"]);
    let tables = vec![nettention_io::Table::new(vec![table]).unwrap()];
    for (tables, nodes) in [(Vec::new(), 3), (tables, 4)] {
        let loaded =
            nettention_io::read_bytes("e.npy", &bytes, &crate::options(|options| options.tables = tables))
                .unwrap();
        assert_eq!((loaded.summary.nodes, loaded.summary.edges), (nodes, 3));
    }
}
