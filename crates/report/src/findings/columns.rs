//! The columns by which the map colours and finds nodes.

use nettention_encoding::Encoding;
use nettention_graph::{FieldKind, Graph};
use nettention_io::Loaded;
use nettention_table::{Column, DecimalMark, Number, is_missing};

use crate::Map;

/// Bounds the size of the page, whatever the table's width.
pub const MOST_COLUMNS: usize = 24;
/// A column of text holds tags if this share of its cells are lists, and none is longer than this.
const TAGS: (f64, usize) = (0.2, 300);

impl Map {
    /// Adds the kind of each node, if `graph` has several.
    pub fn add_kinds(&mut self, graph: &Graph) {
        if graph.kinds().is_some() {
            self.add_categories("kind", |node| graph.kind_name(node).unwrap_or_default());
        }
    }

    /// Adds the first 24 of `columns`, each as `encoding` reads it. They have one row for each node.
    pub fn add_columns<'a>(&mut self, columns: impl IntoIterator<Item = &'a Column>, encoding: &Encoding) {
        let fields = encoding.fields();
        for column in columns.into_iter().take(MOST_COLUMNS) {
            let (name, cell) = (column.name.as_str(), |node: u32| column.cell(node as usize));
            match fields.iter().find(|field| field.name == name).map(|field| field.kind) {
                Some(FieldKind::Categorical) => self.add_categories(name, cell),
                Some(FieldKind::Numeric | FieldKind::Date) => {
                    self.add_scale(name, cell, |node| encoding.number(name, &cell(node)));
                }
                _ if holds_tags(self.nodes().iter().map(|&node| cell(node))) => self.add_tags(name, cell),
                _ => self.add_text(name, cell),
            }
        }
    }

    /// Shows the weight beside each link, and the `named` columns of the edges' rows.
    pub fn add_edge_columns(&mut self, loaded: &Loaded, named: &[String]) {
        let (rows, weight) = (&loaded.edge_rows, loaded.summary.edge_columns.weight.as_deref());
        let mut columns = Vec::from_iter(
            weight
                .into_iter()
                .chain(named.iter().map(String::as_str))
                .filter_map(|name| rows.columns.position(name)),
        );
        columns.dedup();
        if loaded.graph.is_weighted() && weight.is_none_or(|name| rows.columns.position(name).is_none()) {
            let edges = Vec::from_iter(loaded.graph.rows());
            // Through its digits, so that a weight of 0.1 stays that.
            self.add_link_numbers(weight.unwrap_or("weight"), &edges, |row| {
                edges[row].weight.to_string().parse().ok()
            });
        }
        for column in columns.into_iter().map(|at| &rows.columns.columns()[at]) {
            match numbers(column) {
                Some(numbers) => self.add_link_numbers(&column.name, &rows.edges, |row| numbers[row]),
                None => self.add_link_text(&column.name, &rows.edges, |row| column.cell(row)),
            }
        }
    }
}

/// `None` if a cell holds something else.
fn numbers(column: &Column) -> Option<Vec<Option<f64>>> {
    let cells = || (0..column.rows()).map(|row| column.cell(row));
    let mark = cells().find_map(|cell| Number::parse(&cell)?.mark()).or(Some(DecimalMark::Point));
    cells()
        .map(|cell| if is_missing(&cell) { Some(None) } else { Some(Number::parse(&cell)?.value(mark)) })
        .collect()
}

fn holds_tags(cells: impl Iterator<Item = impl AsRef<str>>) -> bool {
    let cells = Vec::from_iter(cells.filter(|cell| !cell.as_ref().is_empty()));
    let lists = cells.iter().filter(|cell| cell.as_ref().contains(['|', ';'])).count();
    lists as f64 > TAGS.0 * cells.len() as f64 && cells.iter().all(|cell| cell.as_ref().len() <= TAGS.1)
}
