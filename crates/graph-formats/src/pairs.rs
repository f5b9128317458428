//! Edges as arrays of pairs, which hold the positions of nodes or their ids.

use nettention_events::notes::Note;
use nettention_events::{counted, refusal, refuse, shown};
use nettention_graph::Ids;
use nettention_table::{Column, Table};
use nettention_table_formats::limits;

use super::arrays::{Array, Arrays, Dense};
use super::content::{Naming, StatedGraph};
use crate::{Options, Result};

pub(super) const NAMES: [&str; 4] = ["edge_index", "edges", "edge_list", "edgelist"];
const END_NAMES: [[&str; 2]; 4] =
    [["source", "target"], ["sources", "targets"], ["src", "dst"], ["senders", "receivers"]];
const WEIGHT_NAMES: [&str; 4] = ["edge_weight", "edge_weights", "weights", "weight"];
/// The attributes of edges, and the arrays that hold them.
const COLUMNS: [(&str, &[&str]); 3] = [
    ("type", &["edge_type", "edge_types", "etype"]),
    ("time", &["edge_time", "edge_times", "timestamps"]),
    ("sign", &["edge_sign", "edge_signs"]),
];
/// Whole numbers from here on are Unix times, and no weights.
const FIRST_TIME: f64 = 5e8;

/// The shapes of the arrays about nodes.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub attributes: Option<(usize, usize)>,
    pub labels: Option<(usize, usize)>,
}

/// The two ends of each edge in turn.
enum Ends {
    Positions(Vec<u32>),
    Ids(Vec<String>),
}

pub(super) struct Pairs {
    ends: Ends,
    /// A third column.
    values: Option<Vec<f64>>,
}

/// The cells of `columns` in each edge's row or column of a matrix, one edge after another.
fn by_edge<T: Clone>(dense: &Dense, cells: &[T], columns: std::ops::Range<usize>) -> Vec<T> {
    let is_turned = dense.rows == 2 || dense.rows == 3 && dense.columns > 3;
    let (count, width) = if is_turned { (dense.columns, dense.rows) } else { (dense.rows, dense.columns) };
    let place = |edge, column| {
        if is_turned == dense.is_by_column { edge * width + column } else { column * count + edge }
    };
    let mut found = Vec::with_capacity(count * columns.len());
    (0..count)
        .for_each(|edge| found.extend(columns.clone().map(|column| cells[place(edge, column)].clone())));
    found
}

/// A file's only array as delimited text, if it has three or four numbers for each edge. Which of them are ends,
/// weights, types or times is then found as in any edge list without a header.
pub(super) fn lone_rows(arrays: &Arrays, options: &Options) -> Option<String> {
    let [(name, Ok(Array::Dense(dense)))] = &arrays.0[..] else { return None };
    let is_named = NAMES.iter().any(|known| name.eq_ignore_ascii_case(known));
    if !matches!(dense.columns, 3 | 4)
        || dense.rows <= if is_named { 2 } else { dense.columns }
        || options.two_mode == Some(true) && !is_named
    {
        return None;
    }
    let cells = dense.numbers.texts();
    let cell = |row: usize, column: usize| {
        &*cells[if dense.is_by_column { column * dense.rows + row } else { row * dense.columns + column }]
    };
    let ends = || (0..dense.rows).flat_map(|row| [cell(row, 0), cell(row, 1)]).map(str::parse::<u64>);
    let are_ends = ends().all(|end| end.is_ok()) && ends().flatten().any(|end| end > 1);
    let row = |row| Vec::from_iter((0..dense.columns).map(|column| cell(row, column))).join(",") + "\n";
    (is_named || are_ends).then(|| (0..dense.rows).map(row).collect())
}

impl Pairs {
    /// Those in an array that is named for them, or in one array for each end.
    pub fn named(arrays: &mut Arrays) -> Result<Option<Self>> {
        if let Some(named) = arrays.take(&NAMES) {
            return named.read(Self::of).map(Some);
        }
        let has = |name: &&str| arrays.0.iter().any(|entry| entry.0.eq_ignore_ascii_case(name));
        let has_matrix = arrays
            .0
            .iter()
            .any(|entry| entry.1.as_ref().is_ok_and(|array| array.shape().0.min(array.shape().1) > 1));
        let Some(names) = END_NAMES.into_iter().find(|names| !has_matrix && names.iter().all(has)) else {
            return Ok(None);
        };
        let [Some(from), Some(to)] = names.map(|name| arrays.take(&[name])) else { return Ok(None) };
        let (from, to) = (from.read(Array::into_texts)?, to.read(Array::into_texts)?);
        if from.len() != to.len() {
            refuse!("it has {} for {}", counted(from.len(), "source"), counted(to.len(), "target"));
        }
        let ids = Vec::from_iter(from.into_iter().zip(to).flat_map(<[String; 2]>::from));
        let positions: Option<_> =
            ids.iter().map(|id| id.parse().ok().filter(|&at: &u32| at.to_string() == *id)).collect();
        Ok(Some(Self { ends: positions.map_or(Ends::Ids(ids), Ends::Positions), values: None }))
    }

    /// Two rows or two columns, and perhaps a third.
    pub fn of(array: Array) -> Result<Self> {
        let (rows, columns) = array.shape();
        match array {
            Array::TextRows(pairs) if columns == 2 => {
                Ok(Self { ends: Ends::Ids(pairs.concat()), values: None })
            }
            Array::TextRows(ends) if rows == 2 => {
                let ids = ends[0].iter().zip(&ends[1]).flat_map(|(from, to)| [from.clone(), to.clone()]);
                Ok(Self { ends: Ends::Ids(ids.collect()), values: None })
            }
            Array::Dense(dense) if matches!(columns, 2 | 3) || rows == 2 || rows == 3 && columns > 3 => {
                let positions = by_edge(&dense, &dense.numbers.positions(), 0..2);
                let values = (rows != 2 && columns != 2)
                    .then(|| by_edge(&dense, &dense.numbers.map(|value| value), 2..3));
                if !positions.contains(&u32::MAX) {
                    return Ok(Self { ends: Ends::Positions(positions), values });
                }
                let ids = by_edge(&dense, &dense.numbers.texts(), 0..2);
                if let Some(odd) = ids.iter().find(|id| id.parse::<u64>().is_err()) {
                    refuse!("it must be two rows or two columns of node numbers from 0, and holds {odd}");
                }
                Ok(Self { ends: Ends::Ids(ids), values })
            }
            _ => refuse!("it must be two rows or two columns of node numbers from 0, or of ids"),
        }
    }

    /// Adds the nodes and the edges, and takes what else is about them out of `arrays`.
    pub fn add(
        self,
        arrays: &mut Arrays,
        ids: Option<Ids>,
        sizes: Sizes,
        graph: &mut StatedGraph,
        options: &Options,
    ) -> Result<()> {
        let declared = arrays
            .take(&["num_nodes", "n_nodes"])
            .map(|named| named.read(Array::into_numbers))
            .transpose()?;
        let declared = declared.and_then(|numbers| Some(*numbers.positions().first()? as usize));
        let ends = match self.ends {
            Ends::Positions(ends) => by_position(ends, ids, declared, sizes, graph, options)?,
            Ends::Ids(_) if ids.is_none() && (sizes.attributes.is_some() || sizes.labels.is_some()) => {
                refuse!("its pairs hold ids, so the rows of its other arrays need an array of ids too")
            }
            Ends::Ids(ends) => by_id(ends, ids, graph)?,
        };
        let count = ends.len() / 2;
        let fitting = |array: Array| match array.shape() {
            (rows, columns) if rows.min(columns) <= 1 && rows * columns == count => Ok(array),
            (rows, columns) => {
                Err(refusal!("it has {} for {}", counted(rows * columns, "value"), counted(count, "edge")))
            }
        };
        let asked = options.edge_arrays.iter();
        let mut columns = Vec::new();
        for named in Vec::from_iter(asked.filter_map(|name| arrays.take(&[name]))) {
            columns.push(Column::text(named.name.clone(), named.read(|array| fitting(array)?.into_texts())?));
        }
        for (name, names) in COLUMNS {
            let is_column = |at: &usize| {
                names.contains(&&*arrays.0[*at].0)
                    && arrays.0[*at]
                        .1
                        .as_ref()
                        .is_ok_and(|array| [(count, 1), (1, count)].contains(&array.shape()))
            };
            if let Some(at) = (0..arrays.0.len()).find(is_column) {
                columns.push(Column::text(name, arrays.0.remove(at).1?.into_texts()?));
            }
        }
        let weights = arrays.take(&WEIGHT_NAMES).filter(|_| !options.unweighted);
        let weights = weights
            .map(|named| named.read(|array| Ok(fitting(array)?.into_numbers()?.map(|value| value))))
            .transpose()?;
        let weights = match self.values {
            Some(times) if times.iter().all(|&time| time >= FIRST_TIME) => {
                columns.push(Column::numbers("time", times));
                weights
            }
            values => weights.or(values.filter(|_| !options.unweighted)),
        };
        let weight = |edge: usize| weights.as_ref().map_or(1.0, |weights| weights[edge] as f32);
        graph.edges.extend(
            ends.as_chunks().0.iter().enumerate().map(|(edge, &[from, to])| (from, to, weight(edge))),
        );
        graph.edge_columns = Table::new(columns)?.separated_by(b',');
        Ok(())
    }
}

/// The positions of the nodes that `ends` name.
fn by_id(
    ends: impl IntoIterator<Item = String>,
    ids: Option<Ids>,
    graph: &mut StatedGraph,
) -> Result<Vec<u32>> {
    let is_listed = ids.is_some();
    graph.nodes = ids.unwrap_or_default();
    let position = |id: String| match graph.nodes.index(&id) {
        None if is_listed => {
            refuse!("the end {} of an edge is no position of a node, and no id of one", shown(&id))
        }
        found => Ok(found.unwrap_or_else(|| graph.nodes.insert(&id))),
    };
    ends.into_iter().map(position).collect()
}

/// The same for numbers, which are positions from 0 unless the other arrays show that they count from 1 or are ids.
fn by_position(
    mut ends: Vec<u32>,
    ids: Option<Ids>,
    declared: Option<usize>,
    sizes: Sizes,
    graph: &mut StatedGraph,
    options: &Options,
) -> Result<Vec<u32>> {
    let (has_zero, needed) = (ends.contains(&0), ends.iter().max().map_or(0, |&last| last as usize + 1));
    // Labels may also be the edges', or the whole graph's.
    let labelled = sizes.labels.map(|(rows, columns)| if rows == 1 { columns } else { rows });
    let labelled = labelled.filter(|&length| {
        length + usize::from(!has_zero) >= needed && (length == needed || 2 * length != ends.len())
    });
    let count =
        ids.as_ref().map(Ids::len).or(declared).or(sizes.attributes.map(|shape| shape.0)).or(labelled);
    let spelled = |ends: Vec<u32>| ends.into_iter().map(|end| end.to_string());
    let Some(count) = count else {
        if limits::check_shape(needed, needed, ends.len()).is_err() {
            return by_id(spelled(ends), None, graph);
        }
        (graph.nodes, graph.naming) = (Ids::numbered(needed), Naming::UpToLargest);
        return Ok(ends);
    };
    limits::check_shape(count, count, ends.len().max(sizes.attributes.map_or(0, |shape| shape.0)))?;
    let are_ids = |ids: &Ids| {
        let fits_better = needed > count || !has_zero && !ends.is_empty() && ids.index("0").is_none();
        fits_better && ends.iter().all(|end| ids.index(&end.to_string()).is_some())
    };
    if options.count_from.is_none() && ids.as_ref().is_some_and(are_ids) {
        return by_id(spelled(ends), ids, graph);
    }
    let first = options.count_from.unwrap_or(usize::from(!has_zero && needed == count + 1));
    if let Some(end) =
        ends.iter().find(|&&end| !(first..first.saturating_add(count)).contains(&(end as usize)))
    {
        refuse!("node index {end} is outside a graph of {count} nodes that are counted from {first}");
    }
    if options.count_from.is_none() && first == 1 {
        graph.notes.push(Note::statement("its pairs count from 1"));
    }
    ends.iter_mut().for_each(|end| *end -= first as u32);
    graph.naming = if ids.is_none() && options.count_from.is_none() && first == 0 {
        Naming::Positions
    } else {
        Naming::Given
    };
    graph.nodes =
        ids.map_or_else(|| Ids::from_distinct((first..first + count).map(|number| number.to_string())), Ok)?;
    Ok(ends)
}
