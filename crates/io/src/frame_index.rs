//! The role of the index of a pandas frame.

use std::collections::HashSet;

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, fold, is_key_name};
use nettention_graph::Ids;
use nettention_table_formats::{FrameIndex, Key, StatedTable};

use crate::error::shown;
use crate::names::{is_column_word, is_index_name};
use crate::node_finder::NodeFinder;
use crate::{ReadOptions, Result, Table};

/// What an index without a name is called.
const INDEX: &str = "index";

/// `stated` with its index where it is likeliest meant: among the ends of edges, or with `ids` as the key of nodes.
pub(crate) fn placed(
    mut stated: StatedTable,
    ids: Option<&Ids>,
    options: &ReadOptions,
) -> Result<StatedTable> {
    let Some(FrameIndex { levels, range }) = stated.index.take() else { return Ok(stated) };
    let (index, mut columns) = (Index { levels, range }, stated.table.into_columns());
    match ids.map(|ids| index.lead_nodes(&mut columns, ids, options)) {
        None => index.lead_edges(&mut columns, options),
        Some(Lead::Key(doubt)) => {
            stated.notes.extend(doubt);
            stated.key = Key::First;
        }
        Some(Lead::Open) => {}
    }
    Ok(StatedTable { table: Table::new(columns)?, ..stated })
}

/// See [`FrameIndex`].
struct Index {
    levels: Vec<String>,
    range: Option<(i64, i64)>,
}

impl Index {
    /// pandas stores the index last, but shows it and writes it to CSV first. A key of the edges stays out of the way.
    fn lead_edges(&self, columns: &mut [Column], options: &ReadOptions) {
        let is_key = |column: &Column| {
            let mut seen = HashSet::new();
            is_index_name(&column.name) || (0..column.rows()).all(|row| seen.insert(column.cell(row)))
        };
        let has_key = matches!(&self.levels[..], [name] if columns.iter().any(|column| column.name == *name && is_key(column)));
        let is_asked = options.source.is_some() || options.target.is_some();
        let moves = (!has_key || columns.len() == 2) && self.lead(columns, options);
        // The first of several levels without names is an end like the second, and no row number.
        if moves && !is_asked && self.levels.len() > 1 && is_index_name(&columns[0].name) {
            columns[0].name = "index level 0".into();
        }
    }

    /// Makes the index the key of a node table, unless another column is more likely to be it.
    fn lead_nodes(&self, columns: &mut Vec<Column>, ids: &Ids, options: &ReadOptions) -> Lead {
        let (Some(range), Some(rows)) = (self.range, columns.first().map(Column::rows)) else {
            return self.lead_by_stored(columns, ids, options);
        };
        let (index, nodes) = (FrameIndex::numbers(INDEX, range, rows), NodeFinder::new(ids));
        let has = |name: &str| columns.iter().any(|column| fold(&column.name) == name);
        let lead = match &options.id {
            Some(id) if fold(id) == INDEX && !has(INDEX) => Lead::Key(None),
            None if !has("id") => {
                let scalars = columns.iter().filter(|column| column.is_scalar());
                let best = scalars
                    .rev()
                    .map(|column| (nodes.matches(column), &*column.name))
                    .max_by_key(|best| best.0);
                let ((of_rival, rival), of_index) = (best.unwrap_or_default(), nodes.matches(&index));
                // Any frame has an index from 0, but another one was put there.
                let is_deliberate =
                    range != (0, 1) && !is_about_nodes(rival) && !repeats(columns, rival, &index);
                let doubt = Note::warning(format_args!(
                    "the key is the frame's index; the column {} matches nodes too",
                    shown(rival)
                ));
                match of_index {
                    // Rows of vectors alone belong to the nodes in their order, unless the index names them all.
                    _ if best.is_none() && of_index < rows.min(ids.len()) => Lead::Open,
                    _ if of_index > 2 * of_rival && 2 * of_index >= rows.min(ids.len()) => Lead::Key(None),
                    1.. if is_deliberate && of_index >= of_rival => {
                        Lead::Key(Some(doubt.advise([Choice::Text("id", rival.into())], "picks it")))
                    }
                    _ => Lead::Open,
                }
            }
            _ => Lead::Open,
        };
        if let Lead::Key(_) = lead {
            columns.insert(0, index);
        }
        lead
    }

    /// A stored index with a name wins over an earlier column that matches as many nodes by accident.
    fn lead_by_stored(&self, columns: &mut [Column], ids: &Ids, options: &ReadOptions) -> Lead {
        let [name] = &self.levels[..] else { return Lead::Open };
        if options.id.is_some()
            || is_index_name(name)
            || columns.iter().any(|column| fold(&column.name) == "id")
        {
            return Lead::Open;
        }
        let nodes = NodeFinder::new(ids);
        let best = |is_index: bool| {
            let own =
                columns.iter().filter(|column| column.is_scalar() && (column.name == *name) == is_index);
            own.rev().map(|column| (nodes.matches(column), &column.name)).max_by_key(|best| best.0)
        };
        let is_tied = best(true).zip(best(false)).is_some_and(|(index, rival)| {
            index.0 > 0
                && index.0 == rival.0
                && columns.iter().any(|index| index.name == *name && !repeats(columns, rival.1, index))
                && (is_about_nodes(name) || !is_about_nodes(rival.1))
        });
        if is_tied && self.lead(columns, options) { Lead::Key(None) } else { Lead::Open }
    }

    fn lead(&self, columns: &mut [Column], options: &ReadOptions) -> bool {
        let ReadOptions { source, target, weight, edge_type, time, id, label, .. } = options;
        let named = [source, target, weight, edge_type, id, label].into_iter().flatten().chain(time);
        let mut named = named.chain(&options.ignore).chain(options.types.iter().map(|pair| &pair.0));
        // A column's position is its place in the file.
        let levels: HashSet<&String> = self.levels.iter().collect();
        let is_later = |column: &Column| !levels.contains(&column.name);
        let moves = !named.any(|name| name.parse::<usize>().is_ok()) && !columns.is_sorted_by_key(is_later);
        if moves {
            columns.sort_by_key(is_later);
        }
        moves
    }
}

/// What is known of a node table's key.
enum Lead {
    /// It is the first column, perhaps with a doubt.
    Key(Option<Note>),
    Open,
}

/// Whether the column called `name` holds what `index` does.
fn repeats(columns: &[Column], name: &str, index: &Column) -> bool {
    let is_same =
        |column: &Column| (0..index.rows().min(column.rows())).all(|row| column.cell(row) == index.cell(row));
    columns.iter().any(|column| column.name == name && is_same(column))
}

fn is_about_nodes(name: &str) -> bool {
    is_key_name(name) || is_column_word(name)
}
