//! The nodes and edges of a format that states them.

use nettention_encoding::notes::{Choice, Note};
use nettention_graph::GraphBuilder;

use super::assembly::Assembly;
use super::numbering;
use super::values::ValueReader;
use super::weights::checked_weight;
use crate::error::{counted, refuse, shown};
use crate::formats::StatedGraph;
use crate::named_table::{Key, NamedTable};
use crate::roles::{EndKinds, ValueColumns};
use crate::{ReadOptions, Result};

/// `tables` are the user's node tables, which may tell what the nodes are called.
pub(crate) fn add_graph(
    assembly: &mut Assembly,
    mut graph: StatedGraph,
    tables: &[NamedTable],
    options: &ReadOptions,
) -> Result<()> {
    numbering::choose_spelling(&mut graph, tables);
    numbering::count_nodes(assembly, &mut graph, tables, options)?;
    let mut notes = std::mem::take(&mut graph.notes);
    let mut columns = ValueColumns::of_attributes(&graph.edge_columns, options, &mut notes)?;
    if let Some(wanted) = options.weight.as_ref().filter(|_| graph.edge_columns.columns().is_empty()) {
        let note = Note::warning(format_args!("its edges have no attribute {}", shown(wanted)));
        notes.push(note.advise([Choice::Any("weight")], "has no effect"));
    }
    let is_half = graph.directed == Some(false) && graph.edges.iter().all(|edge| edge.0 <= edge.1);
    add_nodes(assembly, &mut graph, options)?;
    let edge_type = assembly.usual_type(columns.edge_type.is_some())?;
    let mut reader = ValueReader::new(&graph.edge_columns, &mut columns, None, edge_type, options);
    // A symmetric matrix hands over one of its halves.
    reader.usual.is_mutual = options.directed == Some(true) && is_half;
    assembly.edge_rows.begin(&graph.edge_columns, &[], &columns, None);

    let mut blank = 0;
    for (row, &(from, to, given)) in graph.edges.iter().enumerate() {
        blank += usize::from(given.is_nan() && !options.unweighted);
        let given = match given {
            _ if given.is_nan() => 1.0,
            _ if options.unweighted && given < 0.0 && options.signed => -1.0,
            _ if options.unweighted => f32::from(given != 0.0),
            _ => given,
        };
        let weight = checked_weight(given.into(), columns.allows_negative)
            .map_err(|problem| problem.after(format_args!("the weight {given} ")));
        let added = weight.and_then(|weight| {
            let cell = |at: usize| graph.edge_columns.columns()[at].cell(row);
            let values = reader.read(&mut assembly.builder, &cell)?;
            if assembly.edge_rows.is_too_late(values.time) {
                return Ok(());
            }
            assembly.edge_rows.push_cells(&cell);
            values.times(weight).add(assembly, from, to)
        });
        added.map_err(|problem| {
            let [from, to] = [from, to].map(|node| shown(assembly.builder.ids().name(node)));
            problem.after(format_args!("the edge from {from} to {to}: "))
        })?;
    }
    notes.extend((blank > 0).then(|| {
        Note::statement(format_args!("{} without a weight got the weight 1", counted(blank, "edge")))
    }));
    assembly.note_all(notes.into_iter().chain(reader.into_notes()));
    assembly.state_direction(if columns.is_directed { Some(true) } else { graph.directed });
    assembly.column_names.get_or_insert((columns.names(&graph.edge_columns, true), true));
    assembly.remember(&columns);
    assembly.tables.extend(graph.node_tables.into_iter().map(|table| NamedTable::of(&assembly.name, table)));
    assembly.labels =
        assembly.labels.take().or(graph.labels.map(|(name, lists)| crate::Labels::from_lists(name, &lists)));
    Ok(())
}

/// Moves the nodes into the assembly, and gives the edges their numbers there.
fn add_nodes(assembly: &mut Assembly, graph: &mut StatedGraph, options: &ReadOptions) -> Result<()> {
    let (nodes, names) =
        (std::mem::take(&mut graph.nodes), Vec::from_iter(graph.kind_names.iter().map(String::from)));
    if let Some(edge) = graph.edges.iter().find(|edge| edge.0.max(edge.1) as usize >= nodes.len()) {
        refuse!("node index {} is outside a graph of {} nodes", edge.0.max(edge.1), nodes.len());
    }
    if !graph.edge_columns.columns().is_empty() && graph.edge_columns.rows() != graph.edges.len() {
        refuse!(
            "{} do not match {}",
            counted(graph.edge_columns.rows(), "row"),
            counted(graph.edges.len(), "edge")
        );
    }
    let has_own_rows = graph.labels.is_some()
        || graph.node_tables.iter().any(|input| matches!(input.key, Key::Position | Key::Leading));
    let merges = options.two_mode == Some(false) && !names.is_empty() && !has_own_rows;
    let parts = options.two_mode == Some(true) && names.is_empty();
    let sides = || {
        options
            .saved_decisions()
            .and_then(|saved| saved.end_kinds.clone())
            .unwrap_or(["source", "target"].map(String::from))
    };
    let kinds = match &names[..] {
        [] if parts => EndKinds::Two(sides()),
        _ if merges || names.is_empty() => EndKinds::One(String::new()),
        [rows, columns] if rows == "row" && columns == "column" => {
            EndKinds::Two([rows.clone(), columns.clone()])
        }
        _ => EndKinds::Columns([0; 2]),
    };
    let is_first = assembly.builder.ids().is_empty();
    let prefixes = assembly.kinds.enter(&kinds, &mut assembly.builder)?.filter(|_| names.is_empty());
    if !merges {
        names.iter().try_for_each(|name| assembly.kinds.prefix(name).map(drop))?;
    }
    if is_first && !merges && prefixes.is_none() {
        assembly.builder = GraphBuilder::with_ids(nodes);
        return Ok(());
    }
    if has_own_rows && !is_first {
        refuse!("a file with attributes or labels of its own must be the first");
    }
    let given = |id: &'_ str| match names
        .iter()
        .filter(|_| merges)
        .find_map(|name| id.strip_prefix(name.as_str())?.strip_prefix(':'))
    {
        Some(given) => given.to_owned(),
        None => id.to_owned(),
    };
    // The sides on which each node occurs. One without edges counts as a source.
    let mut sides = vec![[false; 2]; nodes.len()];
    for edge in &graph.edges {
        (sides[edge.0 as usize][0], sides[edge.1 as usize][1]) = (true, true);
    }
    if parts && has_own_rows && sides.contains(&[true; 2]) {
        refuse!(
            "its nodes have attributes or labels, so one cannot be both a source and a target of another kind"
        );
    }
    let place = |builder: &mut GraphBuilder, id: &str, side: usize| match &prefixes {
        Some(prefixes) => builder.node(&format!("{}{id}", prefixes[side])),
        None => builder.node(&given(id)),
    };
    let places = nodes.iter().zip(sides).map(|(id, [is_source, is_target])| {
        let first = place(&mut assembly.builder, id, usize::from(is_target && !is_source));
        [first, if is_target { place(&mut assembly.builder, id, 1) } else { first }]
    });
    let places: Vec<[u32; 2]> = places.collect();
    graph
        .edges
        .iter_mut()
        .for_each(|edge| *edge = (places[edge.0 as usize][0], places[edge.1 as usize][1], edge.2));
    Ok(())
}
