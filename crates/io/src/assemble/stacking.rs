//! Node tables that are pieces of one, such as `train.csv` and `test.csv`.

use std::collections::{BTreeSet, HashSet};

use nettention_encoding::notes::Note;
use nettention_encoding::{Column, Table, fold};

use super::join::Join;
use crate::error::{refusal, shown};
use crate::files::names_a_piece;
use crate::named_table::{NamedTable, names};
use crate::names::is_index_name;
use crate::{ReadOptions, Result};

/// Makes one table of those that have other ids and the same columns, the label aside. They have lost their keys.
pub(super) fn stack_pieces(
    inputs: &mut Vec<NamedTable>,
    joins: &mut Vec<Join>,
    kind: impl Fn(usize) -> Option<u32>,
    options: &ReadOptions,
) -> Result<()> {
    let label = options.label.as_deref().map(fold);
    let columns = |input: &NamedTable| -> HashSet<String> {
        let own =
            names(&input.table).map(fold).filter(|name| Some(name) != label.as_ref() && !is_index_name(name));
        own.map(String::from).collect()
    };
    let nodes = |join: &Join| Vec::from_iter((0..join.len()).filter(|&node| join[node].is_some()));
    let kinds = |join: &Join| BTreeSet::from_iter(nodes(join).into_iter().map(&kind));
    // A saved encoding that was fitted on the pieces apart has each column twice.
    let saved = options.saved_encoding.iter().flat_map(|saved| saved.columns());
    let twice: HashSet<String> =
        saved.filter_map(|name| Some(fold(name.strip_suffix(" (2)")?).into())).collect();
    let mut later = 1;
    while later < inputs.len() {
        let is_piece = |&first: &usize| {
            let (a, b) = (columns(&inputs[first]), columns(&inputs[later]));
            let are_named = [first, later].iter().all(|&at| names_a_piece(&inputs[at].name));
            if [first, later].iter().any(|&at| inputs[at].key_name.is_empty())
                || a != b && (!are_named || a.is_disjoint(&b))
            {
                return false;
            }
            // A shard has too few rows to tell, and its model knows that no column came twice.
            if options.is_part && options.saved_encoding.is_some() {
                return !a.is_empty() && a.is_disjoint(&twice);
            }
            let shared =
                joins[first].iter().zip(&joins[later]).filter(|(a, b)| a.is_some() && b.is_some()).count();
            shared * 2 < nodes(&joins[first]).len().min(nodes(&joins[later]).len())
                && kinds(&joins[first]) == kinds(&joins[later])
                && a.is_disjoint(&twice)
        };
        match (0..later).find(is_piece) {
            Some(first) => {
                let (piece, join) = (inputs.remove(later), joins.remove(later));
                append(&mut inputs[first], &mut joins[first], piece, &join)?;
            }
            None => later += 1,
        }
    }
    Ok(())
}

fn append(whole: &mut NamedTable, join: &mut Join, piece: NamedTable, of_piece: &Join) -> Result<()> {
    let mut all = Vec::from_iter(names(&whole.table).map(String::from));
    all.extend(names(&piece.table).filter(|name| whole.table.position(name).is_none()).map(String::from));
    let above = whole.table.rows();
    let widened = |table: &Table| {
        let mut wide = table.clone();
        (0..table.columns().len()).rev().for_each(|at| drop(wide.remove(at)));
        let column = |name: &String| match table.position(name) {
            Some(at) => table.columns()[at].clone(),
            None => Column::numbers(name, vec![f64::NAN; table.rows()]),
        };
        all.iter().map(column).try_for_each(|column| wide.push(column)).map(|()| wide)
    };
    let table = Table::stack(&[&widened(&whole.table)?, &widened(&piece.table)?]);
    let table = table.map_err(|error| crate::Error::from(error).within(&piece.name))?;
    join.resize(join.len().max(of_piece.len()), None);
    for (node, row) in of_piece.iter().enumerate().filter_map(|(node, row)| Some((node, (*row)? as usize))) {
        let Some(earlier) = join[node].map(|row| row as usize) else {
            join[node] = Some((above + row) as u32);
            continue;
        };
        let is_filled = |column: &Column, row| !column.is_scalar() || !column.cell(row).is_empty();
        let says_more = |column: &&Column| {
            is_filled(column, above + row)
                && !column.same_in(earlier, above + row)
                && !is_index_name(&column.name)
        };
        if let Some(column) =
            table.columns().iter().filter(says_more).find(|column| is_filled(column, earlier))
        {
            let (name, other) = (shown(&column.name), &whole.name);
            return Err(
                piece.blame(row, refusal!("this id has another {name} in {other}; a node has one row"))
            );
        }
        if table.columns().iter().any(|column| says_more(&column)) {
            join[node] = Some((above + row) as u32);
        }
    }
    whole.name = format!("{} and {}", whole.name, piece.name);
    whole.lines = if whole.lines.is_empty() { Vec::new() } else { [&whole.lines[..], &piece.lines].concat() };
    whole.table = table;
    whole.notes.extend(piece.notes);
    whole.notes.push(Note::statement("they have other ids and the same columns, and are read as one table"));
    whole.more_labels.extend(piece.more_labels);
    Ok(())
}
