//! Finding the key of an attribute table, and each row's node.

use std::borrow::Cow;
use std::collections::HashMap;

use nettention_encoding::{Column, Table, fold};
use nettention_graph::{GraphBuilder, Ids};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::error::{counted, refuse, shown};
use crate::sheet::{Key, Sheet, find_column};
use crate::{ReadOptions, Result};

/// For each node, its row.
pub(crate) type Join = Vec<Option<u32>>;

/// `7.0` or `7.000e+00` as `7`, which is what it was before it passed through a column of floats.
pub(crate) fn whole_number(cell: &str) -> Cow<'_, str> {
    match cell.split_once('.') {
        Some((whole, zeros)) if !zeros.is_empty() && zeros.bytes().all(|byte| byte == b'0') => {
            if whole.parse::<i64>().is_ok() { whole } else { cell }.into()
        }
        Some((_, rest)) if rest.len() > 12 && rest.contains("e+") => cell
            .parse::<f64>()
            .ok()
            .filter(|value| value.fract() == 0.0)
            .map_or(cell.into(), |value| value.to_string().into()),
        _ => cell.into(),
    }
}

/// The nodes of a graph, found by id.
pub(crate) struct Nodes<'a> {
    ids: &'a Ids,
    /// The ids as whole numbers, if all of them are written as floats.
    whole: Option<Ids>,
    /// The ids whose accents are separate characters, as macOS stores them, by their composed form.
    composed: HashMap<String, u32>,
}

impl<'a> Nodes<'a> {
    pub fn new(ids: &'a Ids) -> Self {
        let are_floats = ids.iter().all(|id| whole_number(id) != id);
        let whole = are_floats.then(|| Ids::from_distinct(ids.iter().map(whole_number)).ok()).flatten();
        let decomposed = ids.iter().zip(0..).filter(|(id, _)| !id.is_ascii() && !is_nfc(id));
        Self { ids, whole, composed: decomposed.map(|(id, node)| (id.nfc().collect(), node)).collect() }
    }

    pub fn contains(&self, cell: &str) -> bool {
        self.find(cell, true).is_some()
    }

    fn find(&self, cell: &str, is_float: bool) -> Option<u32> {
        self.ids.index(cell).or_else(|| match &self.whole {
            _ if !cell.is_ascii() => {
                let cell: String = cell.nfc().collect();
                self.ids.index(&cell).or_else(|| self.composed.get(&cell).copied())
            }
            Some(whole) => whole.index(&whole_number(cell)),
            None if is_float => self.ids.index(&whole_number(cell)),
            None => None,
        })
    }

    fn of_rows(&self, column: &Column) -> Vec<Option<u32>> {
        let is_float = are_floats(column);
        (0..column.rows()).map(|row| self.find(&column.cell(row), is_float)).collect()
    }

    /// The number of distinct nodes that a column names.
    fn matches(&self, column: &Column) -> usize {
        let mut seen = vec![false; self.ids.len()];
        let nodes = self.of_rows(column).into_iter().flatten();
        nodes.filter(|&node| !std::mem::replace(&mut seen[node as usize], true)).count()
    }
}

fn are_floats(column: &Column) -> bool {
    (0..column.rows()).map(|row| column.cell(row)).all(|cell| cell.is_empty() || whole_number(&cell) != cell)
}

/// The name of a column of row numbers, as pandas and R write it.
pub(crate) fn is_index_name(name: &str) -> bool {
    let name = fold(name);
    name.starts_with("unnamed: ")
        || ["", "#", "index", "row", "level_0", "__index_level_0__"].contains(&&*name)
}

/// The word that starts a spreadsheet's row of sums.
pub(crate) fn is_total(cell: &str) -> bool {
    const WORDS: [&str; 9] =
        ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "合計", "合计"];
    WORDS.contains(&fold(cell).trim_end_matches(':'))
}

/// The position of the column of `table` that holds the ids of nodes: the one that the options name, or the one
/// called `id`, or else the one that matches most of `ids`. A key that matches few of them is refused.
pub fn key_column(table: &Table, ids: &Ids, options: &ReadOptions) -> Result<usize> {
    Ok(choose_key(table, &Nodes::new(ids), options)?.0)
}

fn choose_key(table: &Table, nodes: &Nodes, options: &ReadOptions) -> Result<(usize, Option<String>)> {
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
        let flag = if columns[best.0].name.contains(|c: char| !c.is_alphanumeric() && c != '_') {
            &other
        } else {
            &columns[best.0].name
        };
        refuse!("{few}, but {other} matches {}; pass --id {flag}", best.1);
    }
    if matched * 10 < possible {
        let (key, id) = (shown(&columns[key].cell(0)), shown(nodes.ids.name(0)));
        refuse!("{few}, and no other column matches most; it holds {key} where the graph has ids like {id}");
    }
    let note = match plain {
        Some(_) if best.0 != key && asked.is_none() => {
            Some(format!("{few}; {other} matches {}, and --id picks it", best.1))
        }
        None if key != 0 => Some(format!("the key is the column {name}; --id names another")),
        _ => None,
    };
    Ok((key, note))
}

/// Takes the key out of each table and adds the nodes that only a table has.
pub(crate) fn join_all(
    sheets: &mut [Sheet],
    builder: &mut GraphBuilder,
    options: &ReadOptions,
) -> Result<Vec<Join>> {
    let in_graph = builder.ids().len();
    let mut join_one = |sheet: &mut Sheet| {
        let rows = sheet.table.rows();
        match sheet.key {
            Key::Position if rows != in_graph => refuse!("its {rows} rows do not match {in_graph} nodes"),
            Key::Position | Key::Leading => Ok((0..rows as u32).map(Some).collect()),
            _ if rows == 0 => refuse!("the table has no rows"),
            _ => join(sheet, builder, options),
        }
    };

    sheets.iter_mut().map(|sheet| join_one(sheet).map_err(|error| error.within(&sheet.name))).collect()
}

fn join(sheet: &mut Sheet, builder: &mut GraphBuilder, options: &ReadOptions) -> Result<Join> {
    let (nodes, known) = (Nodes::new(builder.ids()), builder.ids().len());
    let (position, note) = match sheet.key {
        Key::First => choose_key(&Table::new(vec![sheet.table.columns()[0].clone()])?, &nodes, options)?,
        _ => choose_key(&sheet.table, &nodes, options)?,
    };
    sheet.notes.extend(note);
    let key = sheet.table.remove(position);
    let (found, strip) = (nodes.of_rows(&key), nodes.whole.is_none() && are_floats(&key));
    let (mut join, mut kept): (Join, Vec<u32>) = (vec![None; known], Vec::new());
    let (mut keyless, mut repeated) = (Vec::new(), 0);
    for (row, node) in found.into_iter().enumerate() {
        let id = key.cell(row);
        if id.is_empty() {
            keyless.push(row);
            continue;
        }
        if node.is_none() && row + 1 == key.rows() && is_total(&id) {
            sheet.notes.push(format!("{} is skipped as a row of totals", sheet.place(row)));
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
        let differs = |column: &&Column| !column.same_in(earlier, row) && !is_index_name(&column.name);
        if let Some(column) = sheet.table.columns().iter().find(differs) {
            let (id, name, place) = (shown(&id), shown(&column.name), sheet.place(earlier));
            let problem = format!("the id {id} is also in {place}, with another {name}; a node has one row");
            return Err(sheet.error(row, problem));
        }
        repeated += 1;
    }
    if let Some(&row) = keyless.first() {
        let (rows, place) = (counted(keyless.len(), "row"), sheet.place(row));
        sheet.notes.push(format!("left out {rows} without an id, first in {place}"));
    }
    if repeated > 0 {
        sheet.notes.push(format!("left out {}", counted(repeated, "repeated row")));
    }
    if kept.len() < key.rows() {
        sheet.keep_rows(&kept);
    }
    sheet.notes.extend(coverage(&join, known, builder.ids()));
    Ok(join)
}

/// Notes on the nodes that only the graph or only the table has.
fn coverage(join: &Join, known: usize, ids: &Ids) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(node) = join.iter().position(Option::is_none) {
        let nodes = counted(join.iter().filter(|row| row.is_none()).count(), "node");
        notes.push(format!("no row for {nodes}, such as {}", shown(ids.name(node as u32))));
    }
    if known > 0 && ids.len() > known {
        let nodes = counted(ids.len() - known, "node");
        notes.push(format!("adds {nodes} without edges, such as {}", shown(ids.name(known as u32))));
    }
    notes
}
