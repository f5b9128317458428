//! What was read, merged and dropped, told without the author's folders.

use std::path::{Path, PathBuf};

use nettention_graph::FieldKind;
use nettention_io::{Loaded, Summary};

use super::CONTENTS;
use super::columns::MOST_COLUMNS;
use crate::Report;
use crate::words::{counted, grouped, listed, plural};

impl Report {
    /// Tells what was read: figures in the heading, the first findings, two cards, and what looked doubtful.
    pub fn describe_reading(&mut self, loaded: &Loaded) {
        let Loaded { summary, files, .. } = loaded;
        self.add_fact(plural(summary.nodes, "node"), grouped(summary.nodes));
        self.add_fact(plural(summary.edges, "link"), grouped(summary.edges));
        self.add_finding(CONTENTS, size(loaded));
        self.add_finding(CONTENTS, attributes(loaded));
        if let Some(map) = self.map.as_ref().filter(|map| map.total > map.nodes().len()) {
            let sample = counted(map.nodes().len(), "node");
            self.add_finding(
                CONTENTS,
                format!("The map shows a sample of {sample}. This summary and the groups cover all."),
            );
        }
        let notes = summary.notes.iter().map(|note| without_folders(note, files));
        self.add_table("What was read", counts(loaded), notes.collect());
        if !summary.fields.is_empty() || !summary.dropped.is_empty() {
            let is_cut = self.map.is_some() && loaded.encoding.columns().len() > MOST_COLUMNS;
            let cut = is_cut.then(|| format!("The map shows at most {MOST_COLUMNS} columns."));
            self.add_table("Columns", columns(loaded), Vec::from_iter(cut));
        }
        self.checks.get_or_insert_default();
        checks(loaded).into_iter().for_each(|check| self.add_check(check));
    }
}

fn checks(loaded: &Loaded) -> Vec<String> {
    let Loaded { summary, files, .. } = loaded;
    let mut checks =
        Vec::from_iter(summary.warnings.iter().map(|warning| without_folders(warning, files) + "."));
    let have = |count| format!("{} {}", counted(count, "node"), if count == 1 { "has" } else { "have" });
    if summary.isolated > 0 {
        checks.push(format!("{} no links.", have(summary.isolated)));
    }
    let blank = blank_nodes(loaded);
    // A whole kind without a table is no slip.
    if blank > 0 && !summary.fields.is_empty() && summary.node_kinds.iter().all(|kind| kind.nodes != blank) {
        checks.push(format!("{} no values in any column.", have(blank)));
    }
    if !summary.dropped.is_empty() {
        let dropped = summary.dropped.iter().map(|column| format!("{} (as {})", column.name, column.reason));
        checks.push(format!("Left out of the analysis: {}.", listed(dropped, 3)));
    }
    checks
}

fn size(loaded: &Loaded) -> String {
    let (graph, Summary { nodes, edges, .. }) = (&loaded.graph, &loaded.summary);
    let kinds =
        loaded.summary.node_kinds.iter().map(|kind| format!("{}: {}", kind.name, grouped(kind.nodes)));
    let kinds = graph.kinds().map(|_| format!(" ({})", listed(kinds, 4)));
    let ways = [
        (graph.is_directed(), "directed "),
        (graph.is_signed(), "signed "),
        (graph.is_weighted(), "weighted "),
    ];
    let ways: String = ways.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect();
    let types = graph.edge_types();
    let types = (types.len() > 1).then(|| {
        format!(" of {} types: {}", grouped(types.len()), listed(types.iter().map(|&name| name.into()), 4))
    });
    let (nodes, links) = (counted(*nodes, "node"), counted(*edges, &format!("{ways}link")));
    format!("The network has {nodes}{} and {links}{}.", kinds.unwrap_or_default(), types.unwrap_or_default())
}

/// The blocks of a matrix are one thing to a reader.
fn features(loaded: &Loaded) -> Option<usize> {
    let blocks = loaded.summary.fields.iter().filter(|field| field.kind == FieldKind::Block);
    blocks.map(|field| field.width).reduce(|a, b| a + b)
}

fn attributes(loaded: &Loaded) -> String {
    let named = loaded.summary.fields.iter().filter(|field| field.kind != FieldKind::Block);
    let features = features(loaded).map(|count| counted(count, "feature"));
    match listed(features.into_iter().chain(named.map(|field| field.name.clone())), 5) {
        none if none.is_empty() => {
            "Everything here rests on the links alone, as the nodes have no usable values.".into()
        }
        all => format!("Nodes are compared by their links and by {all}."),
    }
}

/// A node whose words are all too rare to learn from has no encoded attributes, but is not blank.
fn blank_nodes(loaded: &Loaded) -> usize {
    let columns = loaded.table.columns();
    let rows = loaded.graph.attributes().matrix().outer_iterator().enumerate();
    rows.filter(|(node, row)| {
        row.nnz() == 0 && columns.iter().all(|column| column.cell(*node).trim().is_empty())
    })
    .count()
}

fn counts(loaded: &Loaded) -> Vec<Vec<String>> {
    let (summary, blank) = (&loaded.summary, blank_nodes(loaded));
    let mut rows = vec![
        vec!["format".into(), summary.format.clone()],
        vec!["link weights".into(), if summary.weighted { "used" } else { "none" }.into()],
    ];
    let with_values = |count| if summary.fields.is_empty() { 0 } else { count };
    let counts = [
        ("nodes without links", summary.isolated),
        ("nodes without values", with_values(blank)),
        (
            "nodes whose values are too rare to learn from",
            with_values(summary.nodes_without_attributes - blank),
        ),
        ("links to oneself, dropped", summary.self_loops),
        ("links of weight zero, dropped", summary.zero_weights),
        ("repeated links, merged", summary.repeated_edges),
        ("pairs linked both ways", summary.reversed_edges),
    ];
    rows.extend(
        counts.iter().filter(|row| row.1 > 0).map(|&(name, count)| vec![name.into(), grouped(count)]),
    );
    if let Some(label) = &summary.label {
        let labelled =
            format!("{}, on {}; kept out of the vectors", label.name, counted(label.labelled, "node"));
        rows.push(vec!["label".into(), labelled]);
    }
    rows
}

fn columns(loaded: &Loaded) -> Vec<Vec<String>> {
    let summary = &loaded.summary;
    let used = summary.fields.iter().filter_map(|field| {
        let kind = match field.kind {
            FieldKind::Numeric => "numbers".into(),
            FieldKind::Date => "dates".into(),
            FieldKind::Categorical => counted(field.width, "different value"),
            FieldKind::Text => format!("text, {}", counted(field.width, "different word")),
            FieldKind::Sentence => "read by a pretrained text model".into(),
            _ => return None,
        };
        Some(vec![field.name.clone(), kind])
    });
    let features = features(loaded).map(|count| vec!["features".into(), grouped(count)]);
    let dropped = summary
        .dropped
        .iter()
        .map(|column| vec![column.name.clone(), format!("left out as {}", column.reason)]);
    used.chain(features).chain(dropped).collect()
}

/// `text` with each of `files`, and each folder on the way to one, called by its own name alone.
pub(super) fn without_folders(text: &str, files: &[PathBuf]) -> String {
    let mut paths: Vec<&Path> = files.iter().flat_map(|file| file.ancestors()).collect();
    paths.sort_by_key(|path| std::cmp::Reverse(path.as_os_str().len()));
    paths.into_iter().fold(text.into(), |text, path| match path.file_name() {
        Some(name) => text.replace(&path.display().to_string(), &name.to_string_lossy()),
        None => text,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_and_folders_of_parts_keep_only_their_names() {
        let files = ["/home/a/net/edges.csv", "../../a/parts/day=1/0.csv"].map(PathBuf::from);
        let text = "/home/a/net/edges.csv:3 and ../../a/parts: 1/2";
        assert_eq!(without_folders(text, &files), "edges.csv:3 and parts: 1/2");
    }
}
