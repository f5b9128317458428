//! Taking the key out of a node table, as ids of the graph.

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, Table, fold};
use nettention_graph::Ids;

use super::damaged_ids::check_floats;
use super::kinds::Kinds;
use crate::error::{counted, listed, refuse, shown};
use crate::named_table::{Key, NamedTable, find_column};
use crate::node_finder::{NodeFinder, are_floats, has_lost_zeros, whole_number};
use crate::roles::choose_key;
use crate::words;
use crate::{ReadOptions, Result};

/// The position of the column that matches `ids`.
pub(super) fn find_key(
    input: &NamedTable,
    ids: &Ids,
    options: &ReadOptions,
) -> Result<(usize, Option<Note>)> {
    match input.key {
        Key::First => {
            choose_key(&Table::new(vec![input.table.columns()[0].clone()])?, &NodeFinder::new(ids), options)
        }
        _ => choose_key(&input.table, &NodeFinder::new(ids), options),
    }
}

fn take(input: &mut NamedTable, ids: &Ids, options: &ReadOptions) -> Result<Column> {
    let (position, note) = find_key(input, ids, options)?;
    input.notes.extend(note);
    Ok(input.table.remove(position))
}

/// `padded` gains each `KIND:ID` that the table spells with leading zeros, and that spelling.
pub(super) fn take_key(
    input: &mut NamedTable,
    ids: &Ids,
    kinds: &Kinds,
    options: &ReadOptions,
    padded: &mut Vec<(String, String)>,
) -> Result<Column> {
    let is_prefixed = |column: &Column| {
        column.rows() > 0
            && ids.index(&column.cell(0)).or(kinds.split(&column.cell(0)).map(|id| id.0)).is_some()
    };
    if kinds.names.is_empty() || input.table.columns().iter().any(is_prefixed) {
        return take(input, ids, options);
    }
    let mut given = vec![Ids::new(); kinds.names.len()];
    ids.iter().filter_map(|id| kinds.split(id)).for_each(|(kind, id)| _ = given[kind as usize].insert(id));
    let of_rows = kind_column(&input.table, kinds);
    let (key, kind_of_row) = match named_kind(input, kinds, options).filter(|_| of_rows.is_none()) {
        Some((kind, column)) => {
            let is_asked = options.id.as_ref().is_some_and(|id| find_column(&input.table, id).is_some());
            let id = if is_asked { options.id.clone() } else { column };
            let key = take(
                input,
                &given[kind],
                &ReadOptions { id, label: options.label.clone(), ..ReadOptions::default() },
            )?;
            let kinds = vec![kind; key.rows()];
            (key, kinds)
        }
        None => {
            let key = take(input, &given_ids(ids, kinds), options)?;
            let kinds = of_rows.map_or_else(|| kinds_by_ids(&key, &given, kinds, &mut input.notes), Ok)?;
            (key, kinds)
        }
    };
    check_floats(&key)?;
    let find = |(kind, ids)| {
        if kind_of_row.contains(&kind) { NodeFinder::new(ids).of_rows(&key) } else { Vec::new() }
    };
    let (found, is_float) = (Vec::from_iter(given.iter().enumerate().map(find)), are_floats(&key));
    let full = |(row, &kind): (usize, &usize)| {
        let (cell, name) = (key.cell(row), kinds.names.name(kind as u32));
        match found[kind][row].map(|node| given[kind].name(node)) {
            Some(id) => {
                padded.extend(
                    has_lost_zeros(id, &cell).then(|| (format!("{name}:{id}"), format!("{name}:{cell}"))),
                );
                format!("{name}:{id}")
            }
            None if cell.is_empty() => String::new(),
            None => format!("{name}:{}", if is_float { whole_number(&cell) } else { (&*cell).into() }),
        }
    };
    Ok(Column::text(&key.name, kind_of_row.iter().enumerate().map(full)))
}

/// The name of the key, the `KIND:` that all its cells lack, and whether they lose a fraction of zeros.
pub(crate) fn key_and_prefix(
    mut input: NamedTable,
    ids: &Ids,
    kind_names: &[String],
    options: &ReadOptions,
) -> Result<(String, String, bool)> {
    let (mut kinds, table) = (Kinds::default(), input.table.clone());
    let prefixes = kind_names.iter().map(|name| kinds.prefix(name)).collect::<Result<Vec<_>>>()?;
    let key = take_key(&mut input, ids, &kinds, options, &mut Vec::new())?;
    let cells = table.columns().iter().find(|column| column.name == key.name).unwrap_or(&key);
    let changed = (0..key.rows()).filter(|&row| key.cell(row) != cells.cell(row));
    let mut added = changed.filter_map(|row| kinds.split(&key.cell(row)).map(|(kind, _)| kind as usize));
    let first = added.next();
    if added.any(|kind| Some(kind) != first) {
        refuse!("a table that is read in parts must hold one kind of node, or ids as KIND:ID");
    }
    let (prefix, nodes) =
        (first.map(|kind| prefixes[kind].clone()).unwrap_or_default(), NodeFinder::new(ids));
    let drops_fraction = are_floats(cells) && NodeFinder::new(&given_ids(ids, &kinds)).whole.is_none();
    let spelled = |row| crate::Part::id(&cells.cell(row), &prefix, drops_fraction);
    let mut found = nodes
        .of_rows(&key)
        .into_iter()
        .enumerate()
        .filter_map(|(row, node)| Some((spelled(row), ids.name(node?))));
    if let Some((cell, id)) = found.find(|(cell, id)| cell.is_ascii() && cell != id) {
        let (cell, id) = (shown(&cell), shown(id));
        refuse!("a table that is read in parts must spell ids as the edges do, and it has {cell} for {id}");
    }
    Ok((key.name.clone(), prefix, drops_fraction))
}

/// The distinct ids without their kinds.
pub(crate) fn given_ids(ids: &Ids, kinds: &Kinds) -> Ids {
    let mut given = Ids::new();
    ids.iter().for_each(|id| _ = given.insert(kinds.split(id).map_or(id, |parts| parts.1)));
    given
}

/// The kind of each row, if a column names them.
fn kind_column(table: &Table, kinds: &Kinds) -> Option<Vec<usize>> {
    let names = Vec::from_iter(kinds.names.iter().map(fold));
    let kind = |cell: &str| names.iter().position(|name| *name == fold(cell));
    table.columns().iter().find_map(|column| (0..column.rows()).map(|row| kind(&column.cell(row))).collect())
}

/// The kind that the file or a column is named after, and that column. A table of products may name their owners too,
/// so the file's name counts first.
fn named_kind(input: &NamedTable, kinds: &Kinds, options: &ReadOptions) -> Option<(usize, Option<String>)> {
    let kind = |name: &str| {
        let noun = words::noun(name);
        kinds
            .names
            .iter()
            .position(|kind| words::noun(kind).trim_end_matches('s') == noun.trim_end_matches('s'))
    };
    let columns = input.table.columns().iter().filter(|column| column.is_scalar());
    let grouped = |name: &str| kind(name.split_once("ID(")?.1.trim_end_matches(')'));
    let named: Vec<_> = columns
        .filter_map(|column| Some((grouped(&column.name).or_else(|| kind(&column.name))?, &column.name)))
        .collect();
    let asked = options.id.as_ref().and_then(|id| named.iter().find(|column| fold(column.1) == fold(id)));
    let stem = words::file_stem(&input.name);
    let of_file = kind(stem).or_else(|| kind(input.name.rsplit('.').next()?));
    let of_words = || words::split(stem).iter().find_map(|word| kind(word));
    let chosen = of_file.or(asked.or(named.first()).map(|column| column.0)).or_else(of_words)?;
    let column = named
        .iter()
        .find(|column| column.0 == chosen)
        .filter(|_| input.table.position("id").is_none() || of_file.is_none());
    Some((chosen, column.map(|column| column.1.clone())))
}

/// Each row's kind where only the ids can tell: the one kind that has its id, or else the kind that the table covers best.
fn kinds_by_ids(key: &Column, given: &[Ids], kinds: &Kinds, notes: &mut Vec<Note>) -> Result<Vec<usize>> {
    let found: Vec<Vec<Option<u32>>> = given.iter().map(|ids| NodeFinder::new(ids).of_rows(key)).collect();
    let holders = |row: usize| {
        found.iter().enumerate().filter(move |nodes| nodes.1[row].is_some()).map(|nodes| nodes.0)
    };
    let fit = |kind: usize| {
        let matched = found[kind].iter().flatten().count() as f64;
        matched * matched / (given[kind].len().max(1) * key.rows()) as f64
    };
    let mut ranked: Vec<(f64, usize)> = (0..given.len()).map(|kind| (fit(kind), kind)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let ((best_fit, best), next_fit) = (ranked[0], ranked.get(1).map_or(0.0, |next| next.0));
    let name = shown(kinds.names.name(best as u32));
    if (0..key.rows()).all(|row| holders(row).count() <= 1) {
        let unknown = (0..key.rows()).filter(|&row| holders(row).next().is_none()).count();
        if unknown > 0 && next_fit > 0.0 {
            notes.push(Note::warning(format_args!(
                "{} without edges are taken to be {name}",
                counted(unknown, "node")
            )));
        }
        return Ok((0..key.rows()).map(|row| holders(row).next().unwrap_or(best)).collect());
    }
    let remedy = format!("name its key column or its file after one of {}", listed(kinds.names.iter()));
    if best_fit < 1.2 * next_fit {
        refuse!("its ids fit several kinds of node; {remedy}");
    }
    let note = Note::warning(format_args!(
        "its rows are taken to be {name}, which their ids fit best; if not, {remedy}"
    ));
    notes.push(note.advise([Choice::Switch("two_mode", false)], "makes all nodes one kind"));
    Ok(vec![best; key.rows()])
}
