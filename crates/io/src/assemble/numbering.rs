//! Which ids the nodes of a file go by, where it has several or only numbers them.

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, Table};
use nettention_graph::Ids;

use super::assembly::Assembly;
use super::keys::find_key;
use crate::error::refusal;
use crate::formats::{Naming, StatedGraph};
use crate::named_table::{Key, NamedTable};
use crate::node_finder::{NodeFinder, whole_number};
use crate::{ReadOptions, Result};

fn from(first: usize) -> [Choice; 1] {
    [Choice::Number("count_from", first)]
}

/// Takes the spelling of the nodes that the tables match best.
pub(super) fn choose_spelling(graph: &mut StatedGraph, tables: &[NamedTable]) {
    let matches = |ids: &Ids| {
        let nodes = NodeFinder::new(ids);
        let best =
            |input: &NamedTable| input.table.columns().iter().map(|column| nodes.matches(column)).max();
        tables.iter().filter_map(best).sum::<usize>()
    };
    for other in std::mem::take(&mut graph.other_ids) {
        if matches(&other) > matches(&graph.nodes) {
            graph.nodes = other;
        }
    }
}

/// Whether it is a matrix without ids, whose rows were given the numbers from 0.
fn is_numbered(input: &NamedTable) -> bool {
    let [key, matrix] = input.table.columns() else { return false };
    input.key == Key::First
        && matrix.as_matrix().is_some()
        && (0..key.rows()).all(|row| key.cell(row).parse() == Ok(row))
}

/// Whether pairs of numbers would invent many nodes if they were positions. `keys` are those of the node tables.
fn holds_ids(graph: &StatedGraph, keys: &[usize]) -> bool {
    let mut is_named = vec![false; graph.nodes.len()];
    let ends = graph.edges.iter().flat_map(|edge| [edge.0 as usize, edge.1 as usize]);
    ends.chain(keys.iter().copied())
        .filter(|&node| node < graph.nodes.len())
        .for_each(|node| is_named[node] = true);
    let invented = is_named.iter().skip(1).filter(|is_named| !**is_named).count();
    let is_bare = graph.labels.is_none() && graph.node_tables.is_empty();
    is_bare && if keys.is_empty() { invented * 2 > is_named.len() } else { invented * 10 > is_named.len() }
}

/// Renames the nodes of a matrix, or drops the node 0 of a list of pairs, if they count from 1.
pub(super) fn count_nodes(
    assembly: &mut Assembly,
    graph: &mut StatedGraph,
    tables: &[NamedTable],
    options: &ReadOptions,
) -> Result<()> {
    if graph.naming == Naming::Given || !graph.kind_names.is_empty() || graph.nodes.is_empty() {
        return Ok(());
    }
    let (nodes, are_positions) = (graph.nodes.len(), graph.naming == Naming::Positions);
    let uses_zero = !are_positions && graph.edges.iter().any(|edge| edge.0 == 0 || edge.1 == 0);
    let key = |input: &'_ NamedTable| {
        let key = &input.table.columns()[find_key(input, &Ids::numbered(nodes + 1), options).ok()?.0];
        Some(Vec::from_iter(
            (0..key.rows()).filter_map(|row| whole_number(&key.cell(row)).parse::<usize>().ok()),
        ))
    };
    let keys: Vec<usize> =
        tables.iter().filter(|input| !is_numbered(input)).filter_map(key).flatten().collect();
    if !are_positions
        && options.count_from.is_none()
        && !tables.iter().any(is_numbered)
        && holds_ids(graph, &keys)
    {
        let mut nodes = Ids::new();
        for edge in &mut graph.edges {
            [edge.0, edge.1] = [edge.0, edge.1].map(|end| nodes.insert(graph.nodes.name(end)));
        }
        graph.nodes = nodes;
        let note = Note::statement("its pairs are read as ids, since they leave out many numbers");
        assembly.note(note.advise(from(0), "makes every number up to the largest a node"));
        return Ok(());
    }
    let is_open = options.count_from.is_none() && !uses_zero && !keys.contains(&0);
    let is_shown = is_open && !keys.is_empty() && (!are_positions || keys.contains(&nodes));
    if is_shown {
        assembly.note(
            Note::statement("its nodes count from 1, like the node table").advise(from(0), "counts from 0"),
        );
    } else if is_open && (!keys.is_empty() || !are_positions && tables.is_empty()) {
        assembly.note(
            Note::warning("its nodes count from 0, but nothing names a node 0")
                .advise(from(1), "counts from 1"),
        );
    }
    assembly.count_from = options.count_from.or(is_shown.then_some(1));
    if assembly.count_from != Some(1) {
        return Ok(());
    }
    if uses_zero || !are_positions && (graph.labels.is_some() || !graph.node_tables.is_empty()) {
        return Err(refusal!("it has a node 0").advise(from(0), "reads it"));
    }
    graph.nodes = Ids::from_distinct((1..nodes + usize::from(are_positions)).map(|node| node.to_string()))?;
    if !are_positions {
        graph.edges.iter_mut().for_each(|edge| *edge = (edge.0 - 1, edge.1 - 1, edge.2));
    }
    Ok(())
}

/// Numbers the rows of matrices of attributes from 1, if the graph's ids run from 1 to their number.
pub(super) fn count_rows(assembly: &mut Assembly) -> Result<()> {
    let ids = assembly.builder.ids();
    for input in assembly.tables.iter_mut().filter(|input| is_numbered(input)) {
        let rows = input.table.rows();
        if assembly.count_from.is_none() && ids.index("0").is_none() && ids.index(&rows.to_string()).is_some()
        {
            input.notes.push(
                Note::statement("its rows count from 1, like the graph's nodes")
                    .advise(from(0), "counts from 0"),
            );
            assembly.count_from = Some(1);
        }
        if assembly.count_from == Some(1) {
            input.table = Table::new(vec![
                Column::text("id", (1..=rows).map(|row| row.to_string())),
                input.table.remove(1),
            ])?;
        }
    }
    Ok(())
}
