//! Taking the labels out of the node tables.

use nettention_encoding::Column;
use nettention_encoding::notes::Choice;
use nettention_graph::{FieldKind, Ids};

use super::assembly::Assembly;
use super::join::Join;
use crate::error::{refusal, shown};
use crate::named_table::NamedTable;
use crate::{Labels, ReadOptions, Result};

/// Where fewer than one labelled node in so many has a second label, that is a slip and no tag.
const SLIPS: usize = 8;

impl Assembly {
    /// Every column of the label's name leaves its table, so that a copy cannot reach training either. The first
    /// gives the labels, but each kind of node may have its own.
    pub(super) fn take_labels(&mut self, joins: &[Join], nodes: usize, options: &ReadOptions) -> Result<()> {
        let mut found: Option<Labels> = None;
        for (input, join) in self.tables.iter_mut().zip(joins) {
            while let Some(position) = options.label.as_ref().and_then(|label| input.table.position(label)) {
                let column = input.table.remove(position);
                if found.is_none() || !self.kinds.names.is_empty() {
                    let labels = of_nodes(column, input, join, self.builder.ids(), options);
                    let labels = labels.map_err(|error| error.within(&input.name))?;
                    found = Some(found.map_or_else(|| labels.clone(), |earlier| earlier.or(&labels)));
                }
            }
            while let Some(position) = options.label_name.as_ref().and_then(|name| input.table.position(name))
            {
                input.table.remove(position);
            }
        }
        self.labels = found.or(self.labels.take());
        if let Some(labels) = &mut self.labels {
            labels.resize(nodes);
            options.label_name.iter().for_each(|name| labels.name.clone_from(name));
        }
        Ok(())
    }
}

fn of_nodes(
    mut column: Column,
    input: &mut NamedTable,
    join: &Join,
    ids: &Ids,
    options: &ReadOptions,
) -> Result<Labels> {
    let (rows, mut more) =
        (column.rows(), vec![Vec::new(); if input.more_labels.is_empty() { 0 } else { join.len() }]);
    if !input.more_labels.is_empty() {
        (rows as u32..).zip(&input.more_labels).for_each(|(row, (node, _))| more[*node].push(row));
        let cells = (0..rows).map(|row| column.cell(row));
        column =
            Column::text(&column.name, cells.chain(input.more_labels.drain(..).map(|pair| pair.1.into())));
    }
    let (of_rows, notes) = Labels::read(&column, &input.table, options)?;
    input.notes.extend(notes);
    let of_node = |node: usize| {
        let rows = join[node].iter().chain(more.get(node).into_iter().flatten());
        rows.flat_map(|&row| of_rows.of(row)).copied()
    };
    let labels = of_rows.clone().with_classes((0..join.len()).map(of_node));
    let may_be_tags = options.saved_labels.as_ref().map_or(labels.stated == Some(FieldKind::Text), |saved| {
        saved.are_tags || saved.names.iter().any(|name| name.contains('|'))
    });
    if of_rows.several.is_none() && !may_be_tags {
        refuse_slips(&labels, ids, options.saved_labels.is_some())?;
    }
    Ok(labels)
}

/// Refuses the few nodes that come again with another class, or any that are both yes and no.
fn refuse_slips(labels: &Labels, ids: &Ids, are_classes: bool) -> Result<()> {
    let twice = Vec::from_iter((0..labels.classes.len() as u32).filter(|&node| labels.of(node).len() > 1));
    let Some(&node) = twice.first() else { return Ok(()) };
    if !are_classes && !labels.are_truths() && SLIPS * twice.len() >= labels.classes.iter().flatten().count()
    {
        return Ok(());
    }
    let [first, second] = [0, 1].map(|at| shown(&labels.names[labels.of(node)[at] as usize]));
    let (id, column) = (shown(ids.name(node)), shown(&labels.name));
    let problem =
        refusal!("the id {id} comes twice, with {first} and with {second} as its {column}; keep one row");
    Err(if are_classes {
        problem
    } else {
        problem.advise([Choice::Any("types")], "with that column as text gives a node several labels")
    })
}
