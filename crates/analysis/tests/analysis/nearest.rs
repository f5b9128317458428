use ndarray::{Array2, array};
use nettention_analysis::graph::Ids;
use nettention_analysis::{Error, approximate_nearest, find_node, nearest};

use crate::{clustered, on_threads};

#[test]
fn nearest_goes_by_direction_at_any_scale() {
    let vectors = array![[3.0, 0.0], [-1.0, 0.0], [3e30, 4e30], [0.0, 0.0], [4e-30, 3e-30]];
    let found = nearest(vectors.view(), 0, 9).unwrap();
    let found: Vec<_> = found.iter().map(|near| (near.node, (near.similarity * 100.0).round())).collect();
    assert_eq!(found, [(4, 80.0), (2, 60.0), (3, 0.0), (1, -100.0)]);
    assert_eq!(nearest(vectors.view(), 0, 1).unwrap().len(), 1);
    assert!(matches!(nearest(vectors.view(), 3, 1), Err(Error::ZeroVector)));
    assert!(matches!(nearest(vectors.view(), 5, 1), Err(Error::Node { .. })));
    assert!(matches!(nearest(array![[1.0], [f32::NAN]].view(), 0, 1), Err(Error::NotFinite { row: 1 })));
}

#[test]
fn a_mistyped_id_gets_suggestions() {
    let ids = Ids::from_distinct(["Alice Moreau", "Alina", "Bob", "Rob", "31336", "Zoë"]).unwrap();
    let close = |id: &str| match find_node(&ids, id) {
        Err(Error::UnknownId { close, .. }) => close,
        other => panic!("{other:?}"),
    };
    assert_eq!(find_node(&ids, "Rob").unwrap(), 3);
    assert_eq!(close(" bob"), ["Bob"]);
    assert_eq!(close("Alcie Moreau"), ["Alice Moreau"]);
    assert_eq!(close("moreau"), ["Alice Moreau"]);
    assert_eq!(close("3136"), ["31336"]);
    assert_eq!(close("zoe"), ["Zoë"]);
    assert!(close("xylophone").is_empty() && close("").is_empty() && close(&"a".repeat(100_000)).is_empty());
    let message = find_node(&ids, "Tob").unwrap_err().to_string();
    assert_eq!(message, r#"no node has the id "Tob"; did you mean "Bob" or "Rob"?"#);
}

#[test]
fn approximate_search_finds_nearly_all_true_neighbours_at_any_thread_count() {
    let vectors = clustered(12_000, 40, 0.6);
    let lists = on_threads(1, || approximate_nearest(vectors.view(), 10, 100).unwrap());
    assert_eq!(lists, on_threads(3, || approximate_nearest(vectors.view(), 10, 100).unwrap()));
    let hits = |row: u32| {
        let exact = nearest(vectors.view(), row, 10).unwrap();
        lists
            .row(row as usize)
            .iter()
            .filter(|near| exact.iter().any(|other| other.node == near.node))
            .count()
    };
    assert!((0..100).map(hits).sum::<usize>() >= 970);
}

#[test]
fn every_list_is_full_whatever_the_rows() {
    for (rows, value) in [(0, 1.0), (1, 1.0), (3, 0.0), (7000, 1.0)] {
        let lists = approximate_nearest(Array2::from_elem((rows, 2), value).view(), 5, 100).unwrap();
        assert_eq!(lists.dim(), (rows, rows.saturating_sub(1).min(5)));
        assert!(
            lists
                .indexed_iter()
                .all(|((row, _), near)| near.node as usize != row && (near.node as usize) < rows)
        );
    }
}
