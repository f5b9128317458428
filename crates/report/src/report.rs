//! The page: fixed markup, style and script around one block of JSON.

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
    scores: Vec<Score>,
    score_notes: Vec<String>,
    curves: Vec<Curve>,
    attention: Option<Attention>,
    tables: Vec<Table>,
}

#[derive(Clone, Debug, Serialize)]
struct Score {
    method: String,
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

    /// A score from 0 to 1. The methods' scores of one measure stand side by side.
    pub fn add_score(&mut self, method: impl Into<String>, measure: impl Into<String>, value: f64) {
        self.scores.push(Score { method: method.into(), measure: measure.into(), value });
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
        let json = serde_json::to_string(self).expect("plain data serialises");
        format!(
            include_str!("page/page.html"),
            style = include_str!("page/page.css"),
            // Only `<` can end a script element, and JSON holds it only inside strings.
            data = json.replace('<', "\\u003c"),
            script = concat!(
                include_str!("page/dom.js"),
                include_str!("page/colours.js"),
                include_str!("page/plot.js"),
                include_str!("page/explorer.js"),
                include_str!("page/cards.js"),
            ),
        )
    }
}
