//! A user's tables of questions and of targets.

use nettention_events::notes::Note;
use nettention_events::{counted, listed};
use nettention_graph::{Graph, Ids};
use nettention_table::{Column, Table};

use crate::{EndFinder, Error, Question};

/// What the edge list calls its sources, types and targets. A user's table may call them so too.
pub type Headers<'a> = [Option<&'a str>; 3];

/// The rows of a table with the column `source`, and perhaps `type` and `target`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Questions {
    /// The rows that can be answered, in their order.
    pub questions: Vec<Question>,
    /// The number of the others, which name something unknown or have no source.
    pub left_out: usize,
    /// The distinct ids that no node has.
    pub unknown_ids: Vec<String>,
    /// The distinct types that no edge has.
    pub unknown_types: Vec<String>,
    /// The headers of the columns that were not read.
    pub unread_columns: Vec<String>,
}

/// Targets for every source, and for one source each.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Targets {
    /// For every source.
    pub nodes: Vec<u32>,
    /// Each a source and its target.
    pub pairs: Vec<(u32, u32)>,
    /// The distinct ids of the table that no node has.
    pub unknown_ids: Vec<String>,
}

impl Questions {
    /// The questions of `table` about the nodes of `graph`. A single column holds sources.
    ///
    /// # Errors
    /// If there is no column of sources, if several kinds have one of its ids, or if no row can be answered.
    pub fn of_table(table: &Table, graph: &Graph, headers: Headers) -> Result<Self, Error> {
        let used @ [sources, types, targets] = columns(table, headers, 0)?;
        let (finder, type_names) = (EndFinder::new(graph), graph.edge_types());
        let (mut read, mut unknown_ids, mut unknown_types) = (Self::default(), Ids::new(), Ids::new());
        let unread = table
            .columns()
            .iter()
            .filter(|column| used.iter().flatten().all(|used| used.name != column.name));
        read.unread_columns = unread.map(|column| column.name.clone()).collect();

        for row in 0..table.rows() {
            let [source, edge_type, target] = [sources, types, targets]
                .map(|column| Some(column?.cell(row)).filter(|cell| !cell.is_empty()));
            // For each part: `None` if it is blank, and `Some(None)` if it is unknown.
            let edge_type = edge_type.map(|name| {
                known(type_names.iter().position(|known| *known == name), &name, &mut unknown_types)
                    .map(|found| found as u16)
            });
            let mut node =
                |id: &str, found: Result<_, Error>| found.map(|found| known(found, id, &mut unknown_ids));
            let of_type = edge_type.flatten();
            let source = source.map(|id| node(&id, finder.source(&id, of_type))).transpose()?.flatten();
            let target = target.map(|id| node(&id, finder.target(&id, source, of_type))).transpose()?;
            match source.filter(|_| edge_type != Some(None) && target != Some(None)) {
                Some(source) => {
                    read.questions.push(Question { source, edge_type: of_type, target: target.flatten() })
                }
                None => read.left_out += 1,
            }
        }
        [read.unknown_ids, read.unknown_types] =
            [unknown_ids, unknown_types].map(|ids| ids.iter().map(String::from).collect());
        match read.left_out {
            _ if !read.questions.is_empty() => Ok(read),
            0 => Err(Error::Table("there are no questions".into())),
            _ => Err(Error::Table(format!("no question can be answered: {}", read.causes()))),
        }
    }

    /// What a user should know of the rows and columns that were left out.
    pub fn notes(&self) -> Vec<Note> {
        let (left_out, all, unread) =
            (self.left_out, self.left_out + self.questions.len(), &self.unread_columns);
        let rows = || Note::warning(format!("left out {left_out} of the {all} questions: {}", self.causes()));
        let columns =
            || Note::statement(format!("these columns of the questions are not read: {}", listed(unread)));
        (left_out > 0).then(rows).into_iter().chain((!unread.is_empty()).then(columns)).collect()
    }

    fn causes(&self) -> String {
        let causes = Vec::from_iter(
            unknown(&self.unknown_ids, "id").into_iter().chain(unknown(&self.unknown_types, "type")),
        );
        if causes.is_empty() { "the source is blank".into() } else { causes.join("; ") }
    }
}

impl Targets {
    /// The ids in the column `target` of `table`, or in its single column. A row with a `source` is for that one.
    ///
    /// # Errors
    /// If there is no such column, or if several kinds of target have one of its ids.
    pub fn of_table(table: &Table, graph: &Graph, headers: Headers) -> Result<Self, Error> {
        let ([sources, _, targets], finder) = (columns(table, headers, 2)?, EndFinder::new(graph));
        let (mut read, mut unknown_ids) = (Self::default(), Ids::new());
        for row in 0..table.rows() {
            let cells =
                [sources, targets].map(|column| Some(column?.cell(row)).filter(|cell| !cell.is_empty()));
            let [source, Some(id)] = cells else { continue };
            let source = source
                .map(|id| finder.source(&id, None).map(|found| known(found, &id, &mut unknown_ids)))
                .transpose()?;
            let target = known(finder.target(&id, source.flatten(), None)?, &id, &mut unknown_ids);
            match source {
                Some(source) => read.pairs.extend(source.zip(target)),
                None => read.nodes.extend(target),
            }
        }
        read.unknown_ids = unknown_ids.iter().map(String::from).collect();
        Ok(read)
    }

    /// The warning about unknown ids, if there are any.
    pub(crate) fn note(&self) -> Option<Note> {
        Some(Note::warning(format!("the list of targets has {}", unknown(&self.unknown_ids, "id")?)))
    }
}

/// The sources, the types and the targets, of which `needed` must be there.
fn columns<'a>(table: &'a Table, headers: Headers, needed: usize) -> Result<[Option<&'a Column>; 3], Error> {
    const NAMES: [&str; 3] = ["source", "type", "target"];
    let mut found = [0, 1, 2].map(|at| {
        let position = table.position(NAMES[at]).or_else(|| table.position(headers[at]?));
        position.map(|at| &table.columns()[at]).filter(|column| column.is_scalar())
    });
    if let ([only], [None, None, None]) = (table.columns(), found) {
        found[needed] = only.is_scalar().then_some(only);
    }
    let refusal = || {
        let names = listed(table.columns().iter().map(|column| &column.name));
        Error::Table(format!("the table needs a header with the column {}, and has {names}", NAMES[needed]))
    };
    found[needed].map(|_| found).ok_or_else(refusal)
}

/// Adds `name` to `unknown` if nothing was found.
fn known<T>(found: Option<T>, name: &str, unknown: &mut Ids) -> Option<T> {
    if found.is_none() {
        unknown.insert(name);
    }
    found
}

fn unknown(names: &[String], what: &str) -> Option<String> {
    (!names.is_empty())
        .then(|| format!("{}, {}", counted(names.len(), &format!("unknown {what}")), listed(names)))
}
