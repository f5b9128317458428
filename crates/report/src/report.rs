//! What the page tells beside the map.

use ndarray::ArrayView2;
use serde::Serialize;

use crate::Map;

/// A map with whatever else is known of the vectors. Each part that was added becomes a card on the page.
///
/// All text is shown as text, whatever it contains.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    title: String,
    subtitle: String,
    map: Map,
    facts: Vec<(String, String)>,
    /// Sentences, each after its heading.
    summary: Vec<(String, String)>,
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
        Self {
            title: title.into(),
            subtitle: subtitle.into(),
            map,
            facts: Vec::new(),
            summary: Vec::new(),
            influences: None,
            doubts: None,
            scores: Vec::new(),
            score_notes: Vec::new(),
            curves: Vec::new(),
            attention: None,
            tables: Vec::new(),
        }
    }

    /// A figure for the top of the page, such as the number of nodes.
    pub fn add_fact(&mut self, name: impl Into<String>, value: impl ToString) {
        self.facts.push((name.into(), value.to_string()));
    }

    /// A sentence in plain words for the top of the page. Those with one `heading` stand together.
    pub fn add_finding(&mut self, heading: impl Into<String>, sentence: impl Into<String>) {
        self.summary.push((heading.into(), sentence.into()));
    }

    /// The columns that predict `label`, each with how much it matters. Values that are not positive are left out.
    pub fn set_influences(
        &mut self,
        label: impl Into<String>,
        mut columns: Vec<(String, f64)>,
        note: impl Into<String>,
    ) {
        columns.retain(|(_, value)| value.is_finite() && *value > 0.0);
        self.influences = Some(Influences { label: label.into(), columns, note: note.into() });
    }

    /// The nodes whose `label` looks wrong, each with its given and a likelier value. Those off the map are left out.
    pub fn set_doubts(
        &mut self,
        label: impl Into<String>,
        nodes: impl IntoIterator<Item = (u32, String, String)>,
        note: impl Into<String>,
    ) {
        let doubt = |(node, given, likelier)| Some(Doubt { point: self.map.point(node)?, given, likelier });
        let nodes = nodes.into_iter().filter_map(doubt).collect();
        self.doubts = Some(Doubts { label: label.into(), nodes, note: note.into() });
    }

    /// A score from 0 to 1. The methods' scores of one measure stand side by side.
    pub fn add_score(&mut self, method: impl Into<String>, measure: impl Into<String>, value: f64) {
        self.scores.push(Score { method: Some(method.into()), measure: measure.into(), value });
    }

    /// What guessing gets in a measure. It stands beside the methods' scores.
    pub fn add_chance(&mut self, measure: impl Into<String>, value: f64) {
        self.scores.push(Score { method: None, measure: measure.into(), value });
    }

    /// A sentence under the scores.
    pub fn add_score_note(&mut self, note: impl Into<String>) {
        self.score_notes.push(note.into());
    }

    /// A loss by training step. Values that are not finite are left out.
    pub fn add_curve(&mut self, name: impl Into<String>, points: impl IntoIterator<Item = (usize, f32)>) {
        let points: Vec<_> = points.into_iter().filter(|(_, value)| value.is_finite()).collect();
        if !points.is_empty() {
            self.curves.push(Curve { name: name.into(), points });
        }
    }

    /// How much each field (row) attends to each field (column).
    pub fn set_attention(&mut self, fields: Vec<String>, weights: ArrayView2<f32>) {
        let weights = weights.rows().into_iter().map(|row| row.to_vec()).collect();
        self.attention = Some(Attention { fields, weights });
    }

    /// A card of rows, each led by its name, with sentences under them.
    pub fn add_table(&mut self, title: impl Into<String>, rows: Vec<Vec<String>>, notes: Vec<String>) {
        self.tables.push(Table { title: title.into(), rows, notes });
    }

    /// The whole page. It loads nothing, and its content security policy forbids it to.
    pub fn to_html(&self) -> String {
        crate::page::around(&serde_json::to_string(self).expect("plain data serialises"))
    }
}
