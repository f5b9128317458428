//! Joining the rows of node tables to their nodes.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use nettention_encoding::Column;
use nettention_encoding::notes::Note;
use nettention_graph::{GraphBuilder, Ids};

use super::damaged_ids::{check_digits, check_floats};
use super::keys::take_key;
use super::kinds::Kinds;
use super::stacking::stack_pieces;
use crate::error::{counted, refusal, refuse, shown};
use crate::named_table::{Key, NamedTable};
use crate::names::{is_index_name, is_total};
use crate::node_finder::{NodeFinder, are_floats, has_lost_zeros, whole_number, without_zeros};

use crate::{ReadOptions, Result};

/// For each node, its row.
pub(crate) type Join = Vec<Option<u32>>;

/// Takes the key out of each table and adds the nodes that only a table has.
pub(crate) fn join_all(
    inputs: &mut Vec<NamedTable>,
    builder: &mut GraphBuilder,
    kinds: &Kinds,
    options: &ReadOptions,
) -> Result<Vec<Join>> {
    let in_graph = builder.ids().len();
    let mut padded = Vec::new();
    let mut join_one = |input: &mut NamedTable| {
        let rows = input.table.rows();
        match input.key {
            Key::Position if rows != in_graph => refuse!("its {rows} rows do not match {in_graph} nodes"),
            Key::Position | Key::Leading => Ok((0..rows as u32).map(Some).collect()),
            _ if rows == 0 => refuse!("the table has no rows"),
            _ => join(input, builder, (kinds, &mut padded), options),
        }
    };
    let joins = inputs.iter_mut().map(|input| join_one(input).map_err(|error| error.within(&input.name)));
    let mut joins = joins.collect::<Result<Vec<Join>>>()?;
    stack_pieces(inputs, &mut joins, |node| kinds.of(builder.ids().name(node as u32)), options)?;
    restore_zeros(builder, padded)?;
    let mut known = in_graph;
    for (input, join) in inputs.iter_mut().zip(&joins).filter(|(input, _)| !input.key_name.is_empty()) {
        input.notes.extend(coverage(join, known, builder.ids(), kinds));
        known = known.max(join.len());
    }
    Ok(joins)
}

/// Gives the nodes the ids of the table that has kept their leading zeros.
fn restore_zeros(builder: &mut GraphBuilder, padded: Vec<(String, String)>) -> Result<()> {
    if !padded.is_empty() {
        let padded = HashMap::<_, _>::from_iter(padded);
        let ids = builder.ids().iter().map(|id| padded.get(id).map_or(id, String::as_str));
        builder.rename(Ids::from_distinct(ids)?)?;
    }
    Ok(())
}

fn join(
    input: &mut NamedTable,
    builder: &mut GraphBuilder,
    (kinds, padded): (&Kinds, &mut Vec<(String, String)>),
    options: &ReadOptions,
) -> Result<Join> {
    let (nodes, known) = (NodeFinder::new(builder.ids()), builder.ids().len());
    let key = take_key(input, builder.ids(), kinds, options, padded)?;
    check_floats(&key)?;
    input.key_name.clone_from(&key.name);
    let label = options
        .label
        .as_ref()
        .and_then(|label| input.table.position(label))
        .filter(|&at| input.table.columns()[at].is_scalar());
    let (found, strip) = (nodes.of_rows(&key), nodes.whole.is_none() && are_floats(&key));
    let (mut join, mut kept): (Join, Vec<u32>) = (vec![None; known], Vec::new());
    let (mut keyless, mut repeated) = (Vec::new(), 0);
    for (row, node) in found.into_iter().enumerate() {
        let id = key.cell(row);
        if id.is_empty() {
            keyless.push(row);
            continue;
        }
        check_digits(&id).map_err(|error| input.blame(row, error))?;
        if node.is_some_and(|node| has_lost_zeros(builder.ids().name(node), &id)) {
            padded.push((without_zeros(&id).into(), id.to_string()));
        }
        if node.is_none() && row + 1 == key.rows() && is_total(&id) {
            input
                .notes
                .push(Note::statement(format_args!("{} is skipped as a row of totals", input.place(row))));
            continue;
        }
        let node = node
            .unwrap_or_else(|| builder.node(&if strip { whole_number(&id) } else { Cow::from(&*id) }))
            as usize;
        join.resize(builder.ids().len(), None);
        let Some(earlier) = join[node].map(|at| kept[at as usize] as usize) else {
            join[node] = Some(kept.len() as u32);
            kept.push(row as u32);
            continue;
        };
        let differs = |&(at, column): &(usize, &Column)| {
            Some(at) != label && !column.same_in(earlier, row) && !is_index_name(&column.name)
        };
        if let Some((_, column)) = input.table.columns().iter().enumerate().find(differs) {
            let (id, name) = (shown(&id), shown(&column.name));
            let problem = refusal!("the id {id} comes again with another {name}; a node has one row");
            return Err(input.blame(row, problem).clashing_with(input.place(earlier)));
        }
        match label.map(|at| &input.table.columns()[at]).filter(|label| !label.same_in(earlier, row)) {
            Some(label) => input.more_labels.push((node, label.cell(row).into())),
            None => repeated += 1,
        }
    }
    if let Some(&row) = keyless.first() {
        let (rows, place) = (counted(keyless.len(), "row"), input.place(row));
        input.notes.push(Note::warning(format_args!("left out {rows} without an id, first in {place}")));
    }
    if !input.more_labels.is_empty() {
        let rows = counted(input.more_labels.len(), "row");
        input.notes.push(Note::statement(format_args!(
            "an id comes again with another label in {rows}, so a node may have several"
        )));
    }
    if repeated > 0 {
        input.notes.push(Note::statement(format_args!("left out {}", counted(repeated, "repeated row"))));
    }
    if kept.len() < key.rows() {
        input.keep_rows(&kept);
    }
    Ok(join)
}

/// Notes on the nodes that only the graph or only the table has.
fn coverage(join: &Join, known: usize, ids: &Ids, kinds: &Kinds) -> Vec<Note> {
    let mut notes = Vec::new();
    let kind = |node: usize| kinds.of(ids.name(node as u32));
    let own_kinds: BTreeSet<_> = (0..join.len()).filter(|&node| join[node].is_some()).map(kind).collect();
    let mut rowless = (0..join.len()).filter(|&node| join[node].is_none() && own_kinds.contains(&kind(node)));
    if let Some(node) = rowless.next() {
        let nodes = counted(1 + rowless.count(), "node");
        notes.push(Note::statement(format_args!(
            "no row for {nodes}, such as {}",
            shown(ids.name(node as u32))
        )));
    }
    if known > 0 && join.len() > known {
        let nodes = counted(join.len() - known, "node");
        notes.push(Note::statement(format_args!(
            "adds {nodes} without edges, such as {}",
            shown(ids.name(known as u32))
        )));
    }
    notes
}
