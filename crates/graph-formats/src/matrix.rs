//! Graphs and attributes that are stored as arrays.

use nettention_events::notes::{Choice, Note};
use nettention_events::{counted, refusal, refuse, shown};
use nettention_graph::{Ids, Sparse};
use nettention_table::{Column, Table};
use nettention_table_formats::{Key, StatedTable};

use super::adjacency::{self, Names};
use super::arrays::{Array, Arrays, Named};
use super::content::{Content, StatedGraph};
use super::pairs::{self, Pairs, Sizes};
use crate::{ATTRIBUTES, Options, Result};

const ADJACENCY_NAMES: [&str; 7] = ["adj", "adj_matrix", "adjacency", "network", "w", "a", "graph"];
const TWO_MODE_NAMES: [&str; 3] = ["biadjacency", "incidence", "b"];
const ROW_NAMES: [&str; 3] = ["row_names", "rownames", "rowname"];
const COLUMN_NAMES: [&str; 4] = ["column_names", "col_names", "colnames", "colname"];
const ATTRIBUTE_NAMES: [&str; 9] =
    ["attr", "attr_matrix", ATTRIBUTES, "features", "node_features", "feature", "feat", "fea", "x"];
const LABEL_NAMES: [&str; 6] = ["labels", "label", "node_labels", "gnd", "group", "y"];
pub(crate) const ID_NAMES: [&str; 8] =
    ["node_names", "ids", "id", "node_ids", "names", "nodes", "keys", "nodename"];

pub(super) fn graph(mut arrays: Arrays, options: &Options) -> Result<Content<'static>> {
    let is_square =
        |array: &Array| array.is_matrix() && array.shape().0 == array.shape().1 && array.shape().0 > 1;
    let is_graph = |(name, array): &(String, Result<Array>)| {
        let is_named =
            ADJACENCY_NAMES.iter().chain(&pairs::NAMES).any(|known| name.eq_ignore_ascii_case(known));
        array.as_ref().is_ok_and(|array| is_square(array) || is_named && array.is_matrix())
    };
    if !arrays.0.iter().any(is_graph) {
        arrays.open_structs();
    }
    let is_matrix = |name: &str| {
        let mut known = ADJACENCY_NAMES.iter().chain(&TWO_MODE_NAMES).chain(&ATTRIBUTE_NAMES);
        known.any(|known| name.eq_ignore_ascii_case(known))
    };
    if let Some(text) = pairs::lone_rows(&arrays, options).filter(|_| !is_matrix(&arrays.0[0].0)) {
        return Ok(Content::Text { text: text.into(), separator: Some(b','), notes: Vec::new() });
    }
    let mut graph = StatedGraph::default();
    let mut ids = |names: &[&str]| {
        unless_unreadable(arrays.take(names), &mut graph).map(|ids| ids.read(distinct)).transpose()
    };
    let names = Names { nodes: ids(&ID_NAMES)?, rows: ids(&ROW_NAMES)?, columns: ids(&COLUMN_NAMES)? };
    let attributes = arrays.take(&ATTRIBUTE_NAMES).map(|named| named.read(Array::into_matrix)).transpose()?;
    let labels = unless_unreadable(arrays.take(&LABEL_NAMES), &mut graph);
    let sizes = Sizes {
        attributes: attributes.as_ref().map(Sparse::shape),
        labels: labels.as_ref().and_then(|labels| labels.array.as_ref().ok()).map(Array::shape),
    };
    // Any other matrix is more often one of attributes.
    let is_two_mode = |array: &Array| {
        matches!(array, Array::Sparse(_)) || array.is_matrix() && options.two_mode == Some(true)
    };
    let is_pairs = |array: &Array| {
        !is_two_mode(array)
            && (array.shape().0 == 2 || array.shape().1 == 2)
            && !matches!(array, Array::Text(_))
    };
    if let Some(pairs) = Pairs::named(&mut arrays)? {
        pairs.add(&mut arrays, names.nodes, sizes, &mut graph, options)?;
    } else if let Some(named) = arrays.take(&ADJACENCY_NAMES).or_else(|| arrays.take_only(is_square)) {
        named.read(|array| adjacency::add(&array.into_matrix()?, names, &mut graph, options))?;
    } else if let Some(named) = arrays.take_only(is_pairs) {
        named.read(Pairs::of)?.add(&mut arrays, names.nodes, sizes, &mut graph, options)?;
    } else if let Some(named) = arrays.take(&TWO_MODE_NAMES).or_else(|| arrays.take_only(is_two_mode)) {
        named.read(|array| adjacency::add(&array.into_matrix()?, names, &mut graph, options))?;
    } else {
        let arrays = arrays.listed();
        return Err(refusal!("it has no square matrix called adj, network or W, and no edge_index; its other arrays are {arrays}")
            .advise([Choice::Switch("two_mode", true)], "reads a matrix of any shape as ties between its rows and its columns"));
    }
    if let Some(matrix) = attributes {
        add_attributes(matrix, &mut graph)?;
    }
    if let Some(named) = labels {
        let names = unless_unreadable(arrays.take(&["class_names"]), &mut graph);
        add_labels(named, names.map(|named| named.read(Array::into_texts)).transpose()?, &mut graph);
    }
    if !arrays.0.is_empty() {
        graph.notes.push(Note::statement(format_args!("not used: {}", arrays.listed())));
    }
    Ok(Content::Graph(graph))
}

/// The nodes that an array of this `length` is about: all, or in a two-mode matrix perhaps just the rows.
fn described(graph: &StatedGraph, length: usize) -> usize {
    let rows = graph.nodes.iter().filter(|id| !graph.kind_names.is_empty() && id.starts_with("row:")).count();
    if rows > 0 && length == rows { rows } else { graph.nodes.len() }
}

fn add_attributes(matrix: Sparse, graph: &mut StatedGraph) -> Result<()> {
    let nodes = described(graph, matrix.rows());
    let is_turned = matrix.rows() != nodes && matrix.cols() == nodes;
    let matrix = if is_turned { matrix.transpose_into().into_csr() } else { matrix };
    if matrix.rows() != nodes {
        refuse!("the attributes have {} for {}", counted(matrix.rows(), "row"), counted(nodes, "node"));
    }
    let (matrix, notes) = without_blanks(matrix);
    let table = Table::new(vec![Column::matrix(ATTRIBUTES, matrix)])?;
    let key = if nodes == graph.nodes.len() { Key::Position } else { Key::Leading };
    graph.node_tables.push(StatedTable { notes, ..StatedTable::new(table).keyed(key) });
    Ok(())
}

fn add_labels(named: Named, class_names: Option<Vec<String>>, graph: &mut StatedGraph) {
    let name = named.name.clone();
    let lists = named.read(|array| {
        let (rows, columns) = array.shape();
        classes(array, described(graph, if rows == 1 { columns } else { rows }))
    });
    match lists {
        Ok(lists) => graph.labels = Some((name, with_names(lists, class_names))),
        Err(error) => graph.notes.push(Note::warning(format_args!("no labels are read from {error}"))),
    }
}

/// A graph can do without its names and labels, which are often pickled.
fn unless_unreadable(named: Option<Named>, graph: &mut StatedGraph) -> Option<Named> {
    if let Some(Named { name, array: Err(error) }) = &named {
        graph.notes.push(Note::warning(format_args!("the array {} is left out: {error}", shown(name))));
        return None;
    }
    named
}

pub(crate) fn distinct(array: Array) -> Result<Ids> {
    Ok(Ids::from_distinct(array.into_texts()?)?)
}

/// Each node's classes, from a list or from one column per class.
fn classes(array: Array, nodes: usize) -> Result<Vec<Vec<String>>> {
    let (rows, columns) = array.shape();
    if rows == nodes && columns > 1 {
        let matrix = array.into_matrix()?;
        let is_mark = |value: &f32| [0.0, 1.0].contains(value);
        if matrix.outer_iterator().any(|row| row.nnz() > 1) && !matrix.data().iter().all(is_mark) {
            refuse!("a matrix of several labels for a node holds only 0 and 1");
        }
        let marked = |(class, &value): (usize, &f32)| (value != 0.0).then(|| class.to_string());
        return Ok(matrix.outer_iterator().map(|row| row.iter().filter_map(marked).collect()).collect());
    }
    let cells = array.into_texts()?;
    if cells.len() != nodes {
        refuse!("it has {} for {}", counted(cells.len(), "label"), counted(nodes, "node"));
    }
    // -1 marks an unlabelled node, unless it is one of the two classes -1 and 1.
    let are_signs = cells.iter().all(|cell| ["-1", "1"].contains(&cell.as_str()));
    let list =
        |cell: String| Vec::from_iter((!cell.is_empty() && (are_signs || cell != "-1")).then_some(cell));
    Ok(cells.into_iter().map(list).collect())
}

/// The classes by their `names`, if all are positions in them.
fn with_names(lists: Vec<Vec<String>>, names: Option<Vec<String>>) -> Vec<Vec<String>> {
    let named = |class: &String| names.as_ref()?.get(class.parse::<usize>().ok()?).cloned();
    lists.iter().map(|list| list.iter().map(named).collect()).collect::<Option<_>>().unwrap_or(lists)
}

/// The matrix without its NaNs and stored zeros, and a note on the NaNs.
fn without_blanks(matrix: Sparse) -> (Sparse, Vec<Note>) {
    let is_blank = |value: f32| value == 0.0 || value.is_nan();
    if !matrix.data().iter().any(|&value| is_blank(value)) {
        return (matrix, Vec::new());
    }
    let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in matrix.outer_iterator() {
        for (column, &value) in row.iter().filter(|entry| !is_blank(*entry.1)) {
            columns.push(column as u32);
            values.push(value);
        }
        starts.push(columns.len());
    }
    let unknown = matrix.data().iter().filter(|value| value.is_nan()).count();
    let note = (unknown > 0).then(|| {
        Note::statement(format_args!("NaN counts as blank, in {}", counted(unknown, "attribute value")))
    });
    (Sparse::new(matrix.shape(), starts, columns, values), note.into_iter().collect())
}

/// A file's one matrix as attributes. Without an array of ids, row `i` belongs to the id `i`.
pub(super) fn node_table(mut arrays: Arrays) -> Result<StatedTable> {
    if !arrays.0.iter().any(|entry| entry.1.as_ref().is_ok_and(Array::is_matrix)) {
        arrays.open_structs();
    }
    let ids = arrays.take(&ID_NAMES).map(|named| named.read(Array::into_texts)).transpose()?;
    let Some(named) = arrays.take(&ATTRIBUTE_NAMES).or_else(|| arrays.take_only(Array::is_matrix)) else {
        refuse!("it has no matrix called attributes, features or x; its arrays are {}", arrays.listed())
    };
    let (matrix, notes) = without_blanks(named.read(Array::into_matrix)?);
    let ids = ids.unwrap_or_else(|| (0..matrix.rows()).map(|row| row.to_string()).collect());
    let table = Table::new(vec![Column::text("id", ids), Column::matrix(ATTRIBUTES, matrix)])?;
    Ok(StatedTable { notes, ..StatedTable::new(table).keyed(Key::First) })
}
