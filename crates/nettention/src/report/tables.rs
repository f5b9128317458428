//! What was read and dropped, and how the vectors were trained.

use nettention_report::Report;
use serde_json::Value;

use crate::{Summary, Training};

/// Adds the figures in the heading and three cards. `left_out` is a sentence about the fields.
pub fn add(page: &mut Report, summary: &Summary, training: &Training, left_out: Option<String>) {
    page.add_fact("nodes", grouped(summary.nodes));
    page.add_fact("edges", grouped(summary.edges));
    page.add_fact(if summary.fields.len() == 1 { "field" } else { "fields" }, grouped(summary.fields.len()));
    if let Some(label) = &summary.label {
        page.add_fact("classes", grouped(label.classes));
    }
    page.add_table("What was read", reading(summary), summary.notes.clone());
    if !summary.fields.is_empty() || !summary.dropped.is_empty() {
        page.add_table("Fields", fields(summary), left_out.into_iter().collect());
    }
    let settings = settings(training);
    if !settings.is_empty() {
        page.add_table("Settings", settings, Vec::new());
    }
}

fn reading(summary: &Summary) -> Vec<Vec<String>> {
    let mut rows = vec![
        vec!["format".into(), summary.format.clone()],
        vec!["edge weights".into(), if summary.weighted { "used" } else { "none" }.into()],
    ];
    let counts = [
        ("nodes without edges", summary.isolated),
        ("nodes without attributes", summary.nodes_without_attributes),
        ("loops dropped", summary.self_loops),
        ("zero weights dropped", summary.zero_weights),
        ("repeated edges merged", summary.repeated_edges),
        ("reversed edges merged", summary.reversed_edges),
    ];
    rows.extend(counts.map(|(name, count)| vec![name.into(), grouped(count)]));
    if let Some(label) = &summary.label {
        let labelled = format!("{}, on {} nodes; kept out of training", label.name, grouped(label.labelled));
        rows.push(vec!["label".into(), labelled]);
    }
    rows
}

fn fields(summary: &Summary) -> Vec<Vec<String>> {
    let dropped =
        summary.dropped.iter().map(|column| vec![column.name.clone(), format!("dropped: {}", column.reason)]);
    let used = summary.fields.iter().map(|field| {
        vec![field.name.clone(), format!("{:?}, {} wide", field.kind, grouped(field.width)).to_lowercase()]
    });
    dropped.chain(used).collect()
}

fn settings(Training { settings, choices, .. }: &Training) -> Vec<Vec<String>> {
    let spelled = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let is_given = |key: &String| settings.get(key).is_some_and(|value| !value.is_null());
    let chosen = choices.iter().filter(|(key, _)| !is_given(key));
    let chosen =
        chosen.map(|(key, value)| vec![key.clone(), format!("{} (chosen for this graph)", spelled(value))]);
    let given = settings.iter().filter(|(key, _)| is_given(key));
    chosen.chain(given.map(|(key, value)| vec![key.clone(), spelled(value)])).collect()
}

/// With commas between thousands, as the page writes its own numbers.
fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
