//! Published files, which are too large or not ours to commit. `NETTENTION_SAMPLES` names their folder.

use std::path::PathBuf;

use nettention_io::{Loaded, read};

use crate::{assert_refused, fields, options};

fn counts(loaded: &Loaded) -> [usize; 4] {
    let summary = &loaded.summary;
    [summary.nodes, summary.edges, summary.self_loops, summary.label.as_ref().unwrap().classes]
}

#[test]
#[ignore = "skipped: needs the folder NETTENTION_SAMPLES"]
fn published_files_have_their_published_counts() {
    let folder = PathBuf::from(std::env::var_os("NETTENTION_SAMPLES").expect("NETTENTION_SAMPLES is set"));
    let read = |graph: &str, tables: &[&str], id: Option<&str>, label: Option<&str>| {
        let options = options(|options| {
            options.nodes = tables.iter().map(|table| folder.join(table)).collect();
            (options.id, options.label) = (id.map(Into::into), label.map(Into::into));
        });
        read(&folder.join(graph), &options)
    };
    let facebook = read("facebook_edges.csv", &["facebook_pages.csv"], None, Some("page_type")).unwrap();
    assert_eq!((counts(&facebook), fields(&facebook)), ([22_470, 170_823, 179, 4], "page_name:Text".into()));
    let tables = ["twitch_users.csv", "twitch_features.json"];
    assert_refused(read("twitch_edges.csv", &tables, None, None), &["--id new_id"]);
    assert_eq!(
        counts(&read("twitch_edges.csv", &tables, Some("new_id"), Some("mature")).unwrap()),
        [1912, 31_299, 0, 2]
    );
    assert_eq!(counts(&read("blogcatalog.mat", &[], None, None).unwrap()), [5196, 171_743, 0, 6]);
    assert_eq!(counts(&read("cora-named.npz", &[], None, None).unwrap()), [2708, 5278, 0, 7]);
}
