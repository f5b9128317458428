//! Charts of lines.

use serde::Serialize;

use crate::column::{label, paragraph};

/// A few lines over two axes. The first line is the answer, and the others are what it stands beside.
///
/// ```
/// use nettention_report::{Axis, Chart};
///
/// let mut chart = Chart::new("Backtest", Axis::labelled("cut-off", ["May", "June"]), Axis::numbers("AUC"));
/// chart.add_line("this forecast", [(0.0, 0.81), (1.0, 0.79)]);
/// chart.add_reference("chance", [(0.0, 0.5), (1.0, 0.5)]);
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Chart {
    title: String,
    note: String,
    x: Axis,
    y: Axis,
    pub(crate) lines: Vec<Line>,
}

/// What one direction of a [`Chart`] measures.
#[derive(Clone, Debug, Serialize)]
pub struct Axis {
    name: String,
    shares: bool,
    labels: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Line {
    name: String,
    points: Vec<(f32, f32)>,
    reference: bool,
}

impl Axis {
    /// Plain numbers.
    pub fn numbers(name: &str) -> Self {
        Self { name: label(name), shares: false, labels: Vec::new() }
    }

    /// Numbers from 0 to 1, written as percentages.
    pub fn shares(name: &str) -> Self {
        Self { shares: true, ..Self::numbers(name) }
    }

    /// Named steps, which stand at 0, 1, 2 and so on.
    pub fn labelled(name: &str, labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { labels: labels.into_iter().map(|text| label(text.as_ref())).collect(), ..Self::numbers(name) }
    }
}

impl Chart {
    /// A chart without lines.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: paragraph(title), note: String::new(), x, y, lines: Vec::new() }
    }

    /// A sentence that says what to read from it.
    pub fn set_note(&mut self, note: impl Into<String>) {
        self.note = paragraph(note);
    }

    /// Adds a line through those of the points that are finite.
    pub fn add_line(&mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) {
        self.add(name, points, false);
    }

    /// Adds a dashed grey line, such as that of chance.
    pub fn add_reference(&mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) {
        self.add(name, points, true);
    }

    fn add(&mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>, reference: bool) {
        let points = points.into_iter().map(|(x, y)| (x as f32, y as f32));
        let points = Vec::from_iter(points.filter(|(x, y)| x.is_finite() && y.is_finite()));
        if !points.is_empty() {
            self.lines.push(Line { name: label(name), points, reference });
        }
    }
}
