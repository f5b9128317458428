//! The readers and writers, through the public interface.

mod databases;
mod edge_lists;
mod files;
mod formats;
mod kinds;
mod labels;
mod layouts;
mod limits;
mod outputs;
mod properties;
mod roles;
mod samples;
mod tables;

use std::path::{Path, PathBuf};

use nettention_io::notes::Wording;
use nettention_io::{Error, Loaded, ReadOptions, read_bytes};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn options(change: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    change(&mut options);
    options
}

/// Reads `edges.csv` with attribute tables, each given by its file name and content.
fn read_with(edges: &str, tables: &[(&str, &str)], mut options: ReadOptions) -> Result<Loaded, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in tables {
        std::fs::write(folder.path().join(name), content).unwrap();
        options.nodes.push(folder.path().join(name));
    }
    read_bytes("edges.csv", edges.as_bytes(), &options)
}

fn read_text(text: &str) -> Result<Loaded, Error> {
    read_with(text, &[], ReadOptions::default())
}

/// The rows in alphabetical order with all that they have, such as `a>b=-2/likes@5 b-c`.
fn rows(loaded: &Loaded) -> String {
    let graph = &loaded.graph;
    let spell = |edge: nettention_graph::Edge| {
        let (a, b) = (graph.ids().name(edge.source), graph.ids().name(edge.target));
        let mut words =
            if graph.is_directed() { format!("{a}>{b}") } else { format!("{}-{}", a.min(b), a.max(b)) };
        words.extend((edge.weight != 1.0).then(|| format!("={}", edge.weight)));
        words.extend(graph.edge_types().get(usize::from(edge.edge_type)).map(|name| format!("/{name}")));
        words.extend(edge.time.map(|time| format!("@{time}")));
        words
    };
    let mut rows: Vec<String> = graph.rows().map(spell).collect();
    rows.sort();
    rows.join(" ")
}

fn rows_of(text: &&str) -> Result<String, Error> {
    Ok(rows(&read_text(text)?))
}

/// The edges in alphabetical order, such as `a-b=2.5 b-c=1`.
fn edges(loaded: &Loaded) -> String {
    let spell = |(a, b, weight)| {
        let (a, b) = (loaded.graph.ids().name(a), loaded.graph.ids().name(b));
        format!("{}-{}={weight}", a.min(b), a.max(b))
    };
    let mut edges: Vec<String> = loaded.graph.weighted_edges().map(spell).collect();
    edges.sort();
    edges.join(" ")
}

/// The fields in order, such as `age:Numeric city:Categorical`.
fn fields(loaded: &Loaded) -> String {
    let fields = loaded.summary.fields.iter().map(|field| format!("{}:{:?}", field.name, field.kind));
    Vec::from_iter(fields).join(" ")
}

/// The attributes of one node.
fn row(loaded: &Loaded, id: &str) -> Vec<f32> {
    let node = loaded.graph.ids().index(id).unwrap_or_else(|| panic!("no node {id:?}"));
    loaded.graph.attributes().matrix().outer_view(node as usize).unwrap().to_dense().to_vec()
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, Error>, words: &[&str]) {
    let Err(error) = outcome else { panic!("accepted what should give {words:?}") };
    let message = error.worded(Wording::CommandLine);
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

#[track_caller]
fn assert_noted(loaded: &Loaded, words: &str) {
    let mut summary = loaded.summary.clone();
    summary.word_notes(Wording::CommandLine);
    assert!(summary.notes.iter().any(|note| note.contains(words)), "{:?}", summary.notes);
}

/// Runs every case, so that one run shows all that fail.
#[track_caller]
fn assert_all<T: std::fmt::Debug>(
    cases: impl IntoIterator<Item = T>,
    expected: &str,
    read: impl Fn(&T) -> Result<String, Error>,
) {
    let outcomes =
        cases.into_iter().map(|case| (read(&case).unwrap_or_else(|error| error.to_string()), case));
    let wrong: Vec<_> = outcomes.filter(|(found, _)| found != expected).collect();
    assert!(wrong.is_empty(), "expected {expected}, and got {wrong:#?}");
}
