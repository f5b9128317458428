//! Answers as a ranked list.

use serde::Serialize;

use crate::Map;
use crate::column::{Column, Kind, paragraph};

/// A longer list keeps its first rows.
pub const MOST_ROWS: usize = 25_000;

/// Rows in the order in which to act on them. The page can search, filter, sort and save them.
///
/// Each column is given as a function of the caller's own row numbers. One that is all blank is left out.
///
/// ```
/// use nettention_report::{List, Report};
///
/// let (ids, chances) = (["ann", "bob"], [0.2, 0.9]);
/// let mut list = List::ranked("Who will leave", 0..2, |row| chances[row]);
/// list.add_names("id", |row| ids[row]);
/// list.add_chances("forecast", |row| Some(chances[row]));
/// let mut report = Report::without_map("The shop", "");
/// report.set_list(list);
/// assert!(report.to_html().contains("Who will leave"));
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct List {
    title: String,
    note: String,
    /// The rows that are kept, of `total`.
    rows: usize,
    total: usize,
    /// The caller's number of each.
    #[serde(skip)]
    order: Vec<usize>,
    columns: Vec<Column>,
    #[serde(skip)]
    nodes: Vec<u32>,
    /// For each row, its point on the map or -1. Empty without a map.
    points: Vec<i32>,
}

impl List {
    /// These rows, in this order.
    pub fn new(title: impl Into<String>, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut order = Vec::from_iter(rows);
        let total = order.len();
        order.truncate(MOST_ROWS);
        let (title, note, rows) = (paragraph(title), String::new(), order.len());
        Self { title, note, rows, total, order, columns: Vec::new(), nodes: Vec::new(), points: Vec::new() }
    }

    /// These rows, the highest `value` first.
    pub fn ranked(
        title: impl Into<String>,
        rows: impl IntoIterator<Item = usize>,
        value: impl Fn(usize) -> f64,
    ) -> Self {
        let mut valued = Vec::from_iter(rows.into_iter().map(|row| (value(row).max(f64::MIN), row)));
        valued.sort_by(|a, b| b.0.total_cmp(&a.0));
        Self::new(title, valued.into_iter().map(|(_, row)| row))
    }

    /// A sentence above the rows.
    pub fn set_note(&mut self, note: impl Into<String>) {
        self.note = paragraph(note);
    }

    /// Lets a row's first cell open its node, if the page has a map and the node is on it.
    pub fn set_nodes(&mut self, node: impl Fn(usize) -> u32) {
        self.nodes = self.order.iter().map(|&row| node(row)).collect();
    }

    pub(crate) fn beside(self, map: Option<&Map>) -> Self {
        let point = |&node: &u32| map?.point(node).map_or(Some(-1), |point| Some(point as i32));
        Self { points: self.nodes.iter().filter_map(point).collect(), ..self }
    }

    /// Adds a column of ids or names.
    pub fn add_names<S: AsRef<str>>(&mut self, name: &str, cell: impl Fn(usize) -> S) {
        self.add(name, Kind::Names, cell, |_| None);
    }

    /// Adds a column by whose values the rows can be filtered, if there are few.
    pub fn add_categories<S: AsRef<str>>(&mut self, name: &str, cell: impl Fn(usize) -> S) {
        self.add(name, Kind::Categories, cell, |_| None);
    }

    /// Adds a column that is sorted by `number`. A row without one counts as blank.
    pub fn add_scale<S: AsRef<str>>(
        &mut self,
        name: &str,
        cell: impl Fn(usize) -> S,
        number: impl Fn(usize) -> Option<f64>,
    ) {
        self.add(name, Kind::Scale, cell, number);
    }

    /// Adds a column of probabilities, which are drawn as bars.
    pub fn add_chances(&mut self, name: &str, chance: impl Fn(usize) -> Option<f64>) {
        let cell = |row| chance(row).map(|chance| format!("{chance:.4}")).unwrap_or_default();
        self.add(name, Kind::Chances, cell, &chance);
    }

    /// Adds each row's reasons, the main one first.
    pub fn add_reasons<I>(&mut self, name: &str, reasons: impl Fn(usize) -> I)
    where
        I: IntoIterator<Item: ToString>,
    {
        let line = |reason: I::Item| reason.to_string().replace('\n', " ");
        self.add(
            name,
            Kind::Reasons,
            |row| Vec::from_iter(reasons(row).into_iter().map(line)).join("\n"),
            |_| None,
        );
    }

    fn add<S: AsRef<str>>(
        &mut self,
        name: &str,
        kind: Kind,
        cell: impl Fn(usize) -> S,
        number: impl Fn(usize) -> Option<f64>,
    ) {
        let cells: Vec<S> = self.order.iter().map(|&row| cell(row)).collect();
        let column = Column::new(name, kind, &cells, |at| number(self.order[at]));
        self.columns.extend(Some(column).filter(|column| !column.is_blank()));
    }
}
