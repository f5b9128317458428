//! What the page tells.

use ndarray::ArrayView2;
use nettention_database::Database;
use nettention_features::Leak;
use serde::Serialize;

use crate::column::{label, paragraph};
use crate::diagram::Diagram;
use crate::{Chart, List, Map};

/// One page. Each part that was added becomes a card on it; the crate's page has an example.
///
/// All text is shown as text, whatever it contains.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    title: String,
    subtitle: String,
    pub(crate) map: Option<Map>,
    facts: Vec<(String, String)>,
    /// Sentences, each after its heading.
    summary: Vec<(String, String)>,
    /// What is worth checking, if anything was looked at.
    pub(crate) checks: Option<Vec<String>>,
    charts: Vec<Chart>,
    list: Option<List>,
    diagram: Option<Diagram>,
    influences: Option<Influences>,
    doubts: Option<Doubts>,
    scores: Vec<Score>,
    score_notes: Vec<String>,
    curves: Vec<Curve>,
    attention: Option<Attention>,
    tables: Vec<Table>,
}

#[derive(Clone, Debug, Serialize)]
struct Influences {
    label: String,
    columns: Vec<(String, f64)>,
    note: String,
}

#[derive(Clone, Debug, Serialize)]
struct Doubts {
    label: String,
    nodes: Vec<Doubt>,
    note: String,
}

#[derive(Clone, Debug, Serialize)]
struct Doubt {
    point: u32,
    given: String,
    likelier: String,
}

#[derive(Clone, Debug, Serialize)]
struct Score {
    /// `None` for guessing.
    method: Option<String>,
    measure: String,
    value: f64,
}

#[derive(Clone, Debug, Serialize)]
struct Curve {
    name: String,
    points: Vec<(usize, f32)>,
}

#[derive(Clone, Debug, Serialize)]
struct Attention {
    fields: Vec<String>,
    weights: Vec<Vec<f32>>,
}

#[derive(Clone, Debug, Serialize)]
struct Table {
    title: String,
    rows: Vec<Vec<String>>,
    notes: Vec<String>,
}

impl Report {
    /// A page with only the map.
    pub fn new(title: impl Into<String>, subtitle: impl Into<String>, map: Map) -> Self {
        Self { map: Some(map), ..Self::without_map(title, subtitle) }
    }

    /// A page with only its heading.
    pub fn without_map(title: impl Into<String>, subtitle: impl Into<String>) -> Self {
        Self { title: paragraph(title), subtitle: paragraph(subtitle), ..Self::default() }
    }

    /// A figure for the top of the page, such as the number of nodes.
    pub fn add_fact(&mut self, name: impl Into<String>, value: impl ToString) {
        self.facts.push((paragraph(name), value.to_string()));
    }

    /// A sentence in plain words for the top of the page. Those with one `heading` stand together.
    pub fn add_finding(&mut self, heading: impl Into<String>, sentence: impl Into<String>) {
        self.summary.push((paragraph(heading), paragraph(sentence)));
    }

    /// A sentence about something doubtful, for the end of the summary.
    pub fn add_check(&mut self, sentence: impl Into<String>) {
        self.checks.get_or_insert_default().push(paragraph(sentence));
    }

    /// A chart under the summary, if it has a line.
    pub fn add_chart(&mut self, chart: Chart) {
        self.charts.extend(Some(chart).filter(|chart| !chart.lines.is_empty()));
    }

    /// The answers.
    pub fn set_list(&mut self, list: List) {
        self.list = Some(list.beside(self.map.as_ref()));
    }

    /// A diagram of the tables, in which `leaks` are struck out. It holds no cell, and no ignored column.
    pub fn set_database(&mut self, database: &Database, leaks: &[Leak]) {
        self.diagram = (!database.tables().is_empty()).then(|| Diagram::new(database, leaks));
    }

    /// The columns that predict `label`, each with how much it matters. Values that are not positive are left out.
    pub fn set_influences(
        &mut self,
        label: impl Into<String>,
        mut columns: Vec<(String, f64)>,
        note: impl Into<String>,
    ) {
        columns.retain(|(_, value)| value.is_finite() && *value > 0.0);
        columns.iter_mut().for_each(|(name, _)| *name = paragraph(&*name));
        self.influences = Some(Influences { label: paragraph(label), columns, note: paragraph(note) });
    }

    /// The nodes whose `label` looks wrong, each with its given and a likelier value. Those off the map are left out.
    pub fn set_doubts(
        &mut self,
        label: impl Into<String>,
        nodes: impl IntoIterator<Item = (u32, String, String)>,
        note: impl Into<String>,
    ) {
        let doubt = |(node, given, likelier): (_, String, String)| {
            let [given, likelier] = [given, likelier].map(|text| crate::column::label(&text));
            Some(Doubt { point: self.map.as_ref()?.point(node)?, given, likelier })
        };
        let nodes = nodes.into_iter().filter_map(doubt).collect();
        self.doubts = Some(Doubts { label: paragraph(label), nodes, note: paragraph(note) });
    }

    /// A score from 0 to 1. The methods' scores of one measure stand side by side.
    pub fn add_score(&mut self, method: impl Into<String>, measure: impl Into<String>, value: f64) {
        self.scores.push(Score { method: Some(paragraph(method)), measure: paragraph(measure), value });
    }

    /// What guessing gets in a measure. It stands beside the methods' scores.
    pub fn add_chance(&mut self, measure: impl Into<String>, value: f64) {
        self.scores.push(Score { method: None, measure: paragraph(measure), value });
    }

    /// A sentence under the scores.
    pub fn add_score_note(&mut self, note: impl Into<String>) {
        self.score_notes.push(paragraph(note));
    }

    /// A loss by training step. Values that are not finite are left out.
    pub fn add_curve(&mut self, name: impl Into<String>, points: impl IntoIterator<Item = (usize, f32)>) {
        let points: Vec<_> = points.into_iter().filter(|(_, value)| value.is_finite()).collect();
        if !points.is_empty() {
            self.curves.push(Curve { name: paragraph(name), points });
        }
    }

    /// How much each field (row) attends to each field (column).
    pub fn set_attention(&mut self, fields: Vec<String>, weights: ArrayView2<f32>) {
        let weights = weights.rows().into_iter().map(|row| row.to_vec()).collect();
        self.attention = Some(Attention { fields: fields.iter().map(|name| label(name)).collect(), weights });
    }

    /// A card of rows, each led by its name, with sentences under them.
    pub fn add_table(&mut self, title: impl Into<String>, rows: Vec<Vec<String>>, notes: Vec<String>) {
        let cut = |texts: Vec<String>| texts.into_iter().map(paragraph).collect();
        self.tables.push(Table {
            title: paragraph(title),
            rows: rows.into_iter().map(cut).collect(),
            notes: cut(notes),
        });
    }

    /// The whole page. It loads nothing, and its content security policy forbids it to.
    pub fn to_html(&self) -> String {
        crate::page::around(&serde_json::to_string(self).expect("plain data serialises"), self.map.is_some())
    }
}
