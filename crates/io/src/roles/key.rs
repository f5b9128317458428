//! Which column of a node table holds the ids.

use nettention_encoding::Table;
use nettention_encoding::notes::{Choice, Note};
use nettention_graph::Ids;

use crate::error::{counted, refusal, refuse, shown};
use crate::named_table::find_column;
use crate::names::is_index_name;
use crate::node_finder::NodeFinder;
use crate::{ReadOptions, Result};

/// The position of the column of `table` that holds the ids of nodes: the one that the options name, or the one
/// called `id`, or else the one that matches most of `ids`. A key that matches few of them is refused.
pub fn key_column(table: &Table, ids: &Ids, options: &ReadOptions) -> Result<usize> {
    Ok(choose_key(table, &NodeFinder::new(ids), options)?.0)
}

pub(crate) fn choose_key(
    table: &Table,
    nodes: &NodeFinder,
    options: &ReadOptions,
) -> Result<(usize, Option<Note>)> {
    let columns = table.columns();
    let asked = options.id.as_ref().and_then(|id| find_column(table, id));
    let plain = asked.or_else(|| table.position("id"));
    let label = options.label.as_ref().and_then(|label| table.position(label));
    let mut candidates: Vec<usize> = (0..columns.len()).filter(|&at| columns[at].is_scalar()).collect();
    candidates.sort_by_key(|&at| (Some(at) != plain, Some(at) == label, is_index_name(&columns[at].name)));
    let Some(&first) = candidates.first() else { refuse!("the table has no column that could hold ids") };
    let possible = table.rows().min(nodes.ids.len());
    let of_first = nodes.matches(&columns[first]);
    let mut best = (first, of_first);
    for &at in &candidates[1..] {
        if best.1 == possible {
            break;
        }
        // Row numbers match numeric ids by accident, so they must do clearly better than a named column.
        let needed = if is_index_name(&columns[at].name) { 2 * best.1 } else { best.1 };
        best = Some((at, nodes.matches(&columns[at]))).filter(|other| other.1 > needed).unwrap_or(best);
    }
    let (key, matched) = if plain.is_some() { (first, of_first) } else { best };
    let (name, other) = (shown(&columns[key].name), shown(&columns[best.0].name));
    let few =
        format!("the column {name} matches {matched} of the graph's {}", counted(nodes.ids.len(), "node"));
    if matched * 2 < possible && best.1 > 2 * matched && best.1 * 2 >= possible {
        let better = Choice::Text("id", columns[best.0].name.clone());
        return Err(refusal!("{few}, but {other} matches {}", best.1).advise([better], "picks it"));
    }
    if matched * 10 < possible {
        let (key, id) = (shown(&columns[key].cell(0)), shown(nodes.ids.name(0)));
        refuse!("{few}, and no other column matches most; it holds {key} where the graph has ids like {id}");
    }
    let note = match plain {
        Some(_) if best.0 != key && asked.is_none() => Some(
            Note::warning(format_args!("{few}; {other} matches {}", best.1))
                .advise([Choice::Any("id")], "picks it"),
        ),
        None if key != 0 => Some(
            Note::statement(format_args!("the key is the column {name}"))
                .advise([Choice::Any("id")], "names another"),
        ),
        _ => None,
    };
    Ok((key, note))
}
