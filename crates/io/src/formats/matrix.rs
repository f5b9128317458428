//! Graphs and attributes that are stored as arrays.

use nettention_encoding::notes::Note;
use nettention_encoding::{Column, Table};
use nettention_graph::{Ids, Sparse};

use super::arrays::{Array, Arrays, Dense, Named};
use super::content::StatedGraph;
use crate::error::{counted, refuse, shown};
use crate::input::Input;
use crate::named_table::{ATTRIBUTES, Key, NamedTable};
use crate::{Labels, ReadOptions, Result, limits};

const ADJACENCY_NAMES: [&str; 7] = ["adj", "adj_matrix", "adjacency", "network", "w", "a", "graph"];
const PAIR_NAMES: [&str; 2] = ["edge_index", "edges"];
const WEIGHT_NAMES: [&str; 3] = ["edge_weight", "edge_weights", "weights"];
const ATTRIBUTE_NAMES: [&str; 9] =
    ["attr", "attr_matrix", ATTRIBUTES, "features", "node_features", "feature", "feat", "fea", "x"];
const LABEL_NAMES: [&str; 6] = ["labels", "label", "node_labels", "gnd", "group", "y"];
pub(crate) const ID_NAMES: [&str; 7] = ["node_names", "ids", "id", "node_ids", "names", "nodes", "keys"];

pub(super) fn graph(name: &str, mut arrays: Arrays, options: &ReadOptions) -> Result<StatedGraph> {
    let mut stated = StatedGraph::default();
    let graph = &mut stated;
    let ids = unless_unreadable(arrays.take(&ID_NAMES), graph).map(|ids| ids.read(distinct)).transpose()?;
    let attributes = arrays.take(&ATTRIBUTE_NAMES).map(|named| named.read(Array::into_matrix)).transpose()?;
    let labels = unless_unreadable(arrays.take(&LABEL_NAMES), graph);
    let is_square = |array: &Array| array.shape().0 == array.shape().1 && array.shape().0 > 1;
    let is_pairs =
        |array: &Array| matches!(array, Array::Dense(dense) if dense.rows == 2 || dense.columns == 2);
    if let Some(named) = arrays.take(&PAIR_NAMES) {
        let weights = arrays.take(&WEIGHT_NAMES).filter(|_| !options.unweighted);
        let weights = weights.map(|named| named.read(Array::into_numbers)).transpose()?;
        let ids = ids.or_else(|| attributes.as_ref().map(|matrix| Ids::numbered(matrix.rows())));
        named.read(|array| pairs(array, weights.map(|weights| weights.map(|weight| weight)), ids, graph))?;
    } else if let Some(named) = arrays.take(&ADJACENCY_NAMES).or_else(|| arrays.take_only(is_square)) {
        named.read(|array| adjacency(&array.into_matrix()?, ids, graph))?;
    } else if let Some(named) = arrays.take_only(is_pairs) {
        named.read(|array| pairs(array, None, ids, graph))?;
    } else {
        refuse!(
            "it has no square matrix called adj, network or W, and no edge_index; its other arrays are {}",
            arrays.listed()
        );
    }
    let nodes = graph.nodes.len();
    if let Some(matrix) = attributes {
        let is_turned = matrix.rows() != nodes && matrix.cols() == nodes;
        let matrix = if is_turned { matrix.transpose_into().into_csr() } else { matrix };
        if matrix.rows() != nodes {
            refuse!("the attributes have {} for {}", counted(matrix.rows(), "row"), counted(nodes, "node"));
        }
        let (matrix, notes) = without_blanks(matrix);
        let table = Table::new(vec![Column::matrix(ATTRIBUTES, matrix)])?;
        graph.node_tables.push(NamedTable { notes, ..NamedTable::new(name, table) });
    }
    if let Some(named) = labels {
        let names = unless_unreadable(arrays.take(&["class_names"]), graph);
        let names = names.map(|named| named.read(Array::into_texts)).transpose()?;
        let name = named.name.clone();
        match named.read(|array| classes(array, names, nodes)) {
            Ok(cells) => graph.labels = Some(Labels::from_column(&Column::text(name, cells))),
            Err(error) => graph.notes.push(Note::warning(format_args!("no labels are read from {error}"))),
        }
    }
    if !arrays.0.is_empty() {
        graph.notes.push(Note::statement(format_args!("not used: {}", arrays.listed())));
    }
    Ok(stated)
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

pub(super) fn adjacency(matrix: &Sparse, ids: Option<Ids>, graph: &mut StatedGraph) -> Result<()> {
    let (rows, columns) = matrix.shape();
    if rows != columns {
        refuse!("an adjacency matrix is square, and this one is {rows} by {columns}");
    }
    let ids = ids.unwrap_or_else(|| Ids::numbered(rows));
    if ids.len() != rows {
        refuse!("it has {} for {}", counted(rows, "row"), counted(ids.len(), "node name"));
    }
    graph.nodes = ids;
    let is_symmetric = *matrix == matrix.transpose_view().to_csr();
    graph.directed = is_symmetric.then_some(false);
    let entries = matrix.iter().map(|(&value, (row, column))| (row, column, value));
    graph.edges.extend(entries.filter(|(row, column, _)| !is_symmetric || row <= column));
    Ok(())
}

/// Two rows or two columns of node positions.
fn pairs(array: Array, weights: Option<Vec<f64>>, ids: Option<Ids>, graph: &mut StatedGraph) -> Result<()> {
    let Array::Dense(Dense { rows, columns, is_by_column, numbers }) = array else {
        refuse!("it must hold node numbers")
    };
    let (ends, count) = (numbers.positions(), numbers.len() / 2);
    if rows != 2 && columns != 2 || ends.contains(&u32::MAX) {
        refuse!("it must be two rows or two columns of node numbers from 0");
    }
    if let Some(weights) = weights.as_ref().filter(|weights| weights.len() != count) {
        refuse!("it has {} for {}", counted(count, "edge"), counted(weights.len(), "weight"));
    }
    let nodes = ids.as_ref().map_or_else(|| ends.iter().max().map_or(0, |&last| last as usize + 1), Ids::len);
    limits::check_shape(nodes, nodes, ends.len())?;
    if let Some(end) = ends.iter().find(|&&end| end as usize >= nodes) {
        refuse!("node index {end} is outside a graph of {nodes} nodes");
    }
    graph.nodes = ids.unwrap_or_else(|| Ids::numbered(nodes));
    let are_adjacent = (rows == 2) == is_by_column;
    for edge in 0..count {
        let (from, to) = if are_adjacent {
            (ends[2 * edge], ends[2 * edge + 1])
        } else {
            (ends[edge], ends[count + edge])
        };
        let value = weights.as_ref().map_or(1.0, |weights| weights[edge]);
        graph.edges.push((from, to, value as f32));
    }
    Ok(())
}

/// Each node's class, from a list or from one column per class.
fn classes(array: Array, names: Option<Vec<String>>, nodes: usize) -> Result<Vec<String>> {
    let (rows, columns) = array.shape();
    let mut cells = if rows == nodes && columns > 1 {
        let matrix = array.into_matrix()?;
        if matrix.outer_iterator().any(|row| row.nnz() > 1) {
            refuse!("some nodes have several");
        }
        matrix
            .outer_iterator()
            .map(|row| row.indices().first().map(u32::to_string).unwrap_or_default())
            .collect()
    } else {
        array.into_texts()?
    };
    if cells.len() != nodes {
        refuse!("it has {} for {}", counted(cells.len(), "label"), counted(nodes, "node"));
    }
    // -1 marks an unlabelled node, unless it is one of the two classes -1 and 1.
    if cells.iter().any(|cell| !["-1", "1"].contains(&cell.as_str())) {
        cells.iter_mut().filter(|cell| *cell == "-1").for_each(String::clear);
    }
    let named = |cell: &String| {
        if cell.is_empty() {
            Some(String::new())
        } else {
            names.as_ref()?.get(cell.parse::<usize>().ok()?).cloned()
        }
    };
    Ok(cells.iter().map(named).collect::<Option<_>>().unwrap_or(cells))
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
pub(super) fn node_table(input: &Input, mut arrays: Arrays) -> Result<NamedTable> {
    let ids = arrays.take(&ID_NAMES).map(|named| named.read(Array::into_texts)).transpose()?;
    let is_matrix = |array: &Array| !matches!(array, Array::Text(_));
    let Some(named) = arrays.take(&ATTRIBUTE_NAMES).or_else(|| arrays.take_only(is_matrix)) else {
        refuse!("it has no matrix called attributes, features or x; its arrays are {}", arrays.listed())
    };
    let (matrix, notes) = without_blanks(named.read(Array::into_matrix)?);
    let ids = ids.unwrap_or_else(|| (0..matrix.rows()).map(|row| row.to_string()).collect());
    let table = Table::new(vec![Column::text("id", ids), Column::matrix(ATTRIBUTES, matrix)])?;
    Ok(NamedTable { notes, ..NamedTable::new(&input.name, table).keyed(Key::First) })
}
