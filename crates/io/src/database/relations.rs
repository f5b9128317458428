//! Every reference and event of a database as edges, each of a type of its own.

use nettention_database::{Link, NONE};
use nettention_encoding::fold;
use nettention_encoding::notes::{Choice, Note};
use nettention_graph::Edge;

use super::nodes::Nodes;
use super::roles::Role;
use super::{attributes, table_of};
use crate::assemble::{Assembly, checked_weight};
use crate::error::{listed, refusal, shown};
use crate::roles::ValueColumns;
use crate::{Place, ReadOptions, Result};

/// An event joins each two of its references, so only this many count: those to the largest tables.
const MOST_ENDS: usize = 6;

/// The edges of one type, one from each row of a table. An end without a link is the row itself.
struct Pairs<'a> {
    name: String,
    ends: [Option<&'a Link>; 2],
}

fn pairs<'a>(nodes: &'a Nodes, table: usize) -> Vec<Pairs<'a>> {
    let (tables, role) = (nodes.roles.database.tables(), nodes.roles.of_tables[table]);
    let (rows, mut links) = (&tables[table], Vec::from_iter(nodes.roles.links(table)));
    let title = |link: &Link| format!("{}.{}", rows.name(), link.name);
    if role != Role::Event {
        links
            .retain(|link| !matches!(role, Role::Describes(own) if rows.references()[own].name == link.name));
        return links.into_iter().map(|link| Pairs { name: title(link), ends: [None, Some(link)] }).collect();
    }
    while links.len() > MOST_ENDS {
        links.remove((0..links.len()).rev().min_by_key(|&at| tables[links[at].table].rows()).unwrap_or(0));
    }
    let all = (0..links.len()).flat_map(|first| (first + 1..links.len()).map(move |second| [first, second]));
    let pair = |[first, second]: [&'a Link; 2]| Pairs {
        name: if links.len() > 2 { format!("{}-{}", title(first), second.name) } else { rows.name().into() },
        ends: [Some(first), Some(second)],
    };
    match links[..] {
        [only] => vec![pair([only, only])],
        _ => all.map(|ends| pair(ends.map(|at| links[at]))).collect(),
    }
}

pub(super) fn add_edges(assembly: &mut Assembly, nodes: &Nodes, options: &ReadOptions) -> Result<()> {
    let (database, two) = (nodes.roles.database, [Choice::Any("source"), Choice::Any("target")]);
    if let Some(column) = options.edge_type.as_ref().filter(|column| fold(column) != "none") {
        return Err(refusal!("the edge types of a database are its references, and not {}", shown(column))
            .advise(two, "choose the edges of one table, which may have types"));
    }
    let weight = options.weight.as_deref().map(|column| database.column(column)).transpose()?;
    let mut sources = Vec::new();
    for (table, rows) in database.tables().iter().enumerate() {
        let (all, is_event) = (pairs(nodes, table), nodes.roles.of_tables[table] == Role::Event);
        sources.extend((!all.is_empty()).then(|| rows.name()));
        let is_kept = (is_event || rows.is_dated()) && (options.keep_edges || options.keep_table && is_event);
        let others = is_kept.then(|| attributes(rows)).into_iter().flatten();
        let others = table_of(
            others.filter(|column| Some((table, column.0)) != nodes.roles.label).map(|column| column.1),
        )?;
        assembly.edge_rows.begin(&others, &[], &ValueColumns::default(), None);
        let weights = weight.filter(|weight| weight.0 == table).map(|weight| rows.values(weight.1));
        let no_numbers = || {
            refusal!("the weights {} are no numbers", shown(options.weight.as_deref().unwrap_or_default()))
        };
        let weights =
            weights.as_ref().map(|values| values.as_numbers().ok_or_else(no_numbers)).transpose()?;
        for Pairs { name, ends } in all {
            let edge_type = if options.edge_type.is_none() { assembly.builder.edge_type(&name)? } else { 0 };
            let is_tally = is_event && rows.references().len() == 1;
            for row in 0..rows.rows() {
                let node = |end: Option<&Link>| match end {
                    Some(link) => link.parent(row).map_or(NONE, |parent| nodes.of_rows[link.table][parent]),
                    None => nodes.of_rows[table][row],
                };
                let [source, target] = ends.map(node);
                if source == NONE || target == NONE {
                    continue;
                }
                let given =
                    weights.map(|weights| weights[row]).filter(|weight| !weight.is_nan()).unwrap_or(1.0);
                let weight = checked_weight(given, options.signed).map_err(|problem| {
                    problem
                        .after(format_args!("the weight {given} "))
                        .placed(Place::Row(row + 1))
                        .within(rows.name())
                })?;
                let mut edge = Edge::new(source, target).weighing(weight).of_type(edge_type);
                edge.time = rows.happened(row).filter(|time| time.is_finite());
                if !is_tally {
                    assembly.builder.add(edge)?;
                }
                assembly.edge_rows.push_cells(&|at| others.columns()[at].cell(row));
                assembly.edge_rows.push(edge);
            }
        }
    }
    if !sources.is_empty() {
        let note = Note::statement(format_args!("the edges are the references of {}", listed(sources)));
        assembly.notes.push(note.advise(two, "keep only those between two tables"));
    }
    let apart = Vec::from_iter(
        nodes.roles.with(Role::Apart).into_iter().map(|table| database.tables()[table].name()),
    );
    if !apart.is_empty() {
        let note = Note::statement(format_args!("left out, as joined to nothing: {}", listed(apart)));
        assembly.notes.push(note.advise([Choice::Any("refer")], "joins a table"));
    }
    Ok(())
}
