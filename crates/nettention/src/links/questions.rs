//! A user's table of questions.

use std::path::Path;

use nettention_graph::Ids;
use nettention_io::notes::Note;
use nettention_io::{Column, ReadOptions, Table};
use nettention_links::Question;

use super::sides::EndFinder;
use crate::{Error, Network};

/// Ids that a note names.
const NAMED: usize = 10;

/// The rows of a table with the column `source`, and perhaps `type` and `target`. The edge list's own headers do too.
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

impl Questions {
    /// Reads a file in any format of a node table. Of `options`, only the text encoding applies.
    pub fn read(path: &Path, network: &Network, options: &ReadOptions) -> Result<Self, Error> {
        let (graph, mut own) = (network.graph(), ReadOptions::default());
        own.encoding = options.encoding.clone();
        let mut given = Ids::new();
        let ids = if graph.kinds().is_some_and(|kinds| kinds.is_prefixed()) {
            (0..graph.node_count() as u32).for_each(|node| _ = given.insert(graph.given_id(node)));
            &given
        } else {
            graph.ids()
        };
        Self::of_table(&nettention_io::read_table(path, ids, &own)?, network).map_err(|error| match error {
            Error::Questions(reason) => Error::Questions(format!("{}: {reason}", path.display())),
            error => error,
        })
    }

    /// Refuses a table in which no row can be answered.
    pub fn of_table(table: &Table, network: &Network) -> Result<Self, Error> {
        let (sources, types, targets) = columns(table, network)?;
        let (finder, type_names) = (EndFinder::new(network.graph()), network.graph().edge_types());
        let (mut read, mut unknown_ids, mut unknown_types) = (Self::default(), Ids::new(), Ids::new());
        let is_unread = |column: &&Column| {
            ![Some(sources), types, targets].iter().flatten().any(|used| used.name == column.name)
        };
        read.unread_columns =
            table.columns().iter().filter(is_unread).map(|column| column.name.clone()).collect();

        for row in 0..table.rows() {
            let [source, edge_type, target] = [Some(sources), types, targets]
                .map(|column| Some(column?.cell(row)).filter(|cell| !cell.is_empty()));
            // For each part: `None` if it is blank, and `Some(None)` if it is unknown.
            let edge_type = edge_type.map(|name| {
                let found = type_names.iter().position(|known| *known == name);
                found.is_none().then(|| unknown_types.insert(&name));
                found.map(|found| found as u16)
            });
            let mut known = |id: &str, found: Result<Option<u32>, Error>| {
                found.inspect(|node| _ = node.is_none().then(|| unknown_ids.insert(id)))
            };
            let of_type = edge_type.flatten();
            let source = source.map(|id| known(&id, finder.source(&id, of_type))).transpose()?.flatten();
            let target = target.map(|id| known(&id, finder.target(&id, source, of_type))).transpose()?;
            match source.filter(|_| edge_type != Some(None) && target != Some(None)) {
                Some(source) => {
                    let mut question = Question::new(source);
                    (question.edge_type, question.target) = (of_type, target.flatten());
                    read.questions.push(question);
                }
                None => read.left_out += 1,
            }
        }
        let texts = |ids: Ids| ids.iter().map(String::from).collect();
        (read.unknown_ids, read.unknown_types) = (texts(unknown_ids), texts(unknown_types));
        match read.left_out {
            _ if !read.questions.is_empty() => Ok(read),
            0 => Err(Error::Questions("there are no questions".into())),
            _ => Err(Error::Questions(format!("no question can be answered: {}", read.causes()))),
        }
    }

    /// What a user should know of the rows and columns that were left out.
    pub fn notes(&self) -> Vec<Note> {
        let (left_out, all) = (self.left_out, self.left_out + self.questions.len());
        let rows = || Note::warning(format!("left out {left_out} of the {all} questions: {}", self.causes()));
        let columns = || {
            Note::statement(format!(
                "these columns of the questions are not read: {}",
                named(&self.unread_columns)
            ))
        };
        (left_out > 0).then(rows).into_iter().chain((!self.unread_columns.is_empty()).then(columns)).collect()
    }

    /// The warning about the questions at the positions `unanswered`, if there are any.
    pub fn note_on(questions: &[Question], unanswered: &[usize], ids: &Ids) -> Option<Note> {
        let sources: Vec<&str> = unanswered.iter().map(|&at| ids.name(questions[at].source)).collect();
        let count = sources.len();
        (count > 0).then(|| {
            Note::warning(format!(
                "no target is left or possible for {count} of the questions: {}",
                named(&sources)
            ))
        })
    }

    fn causes(&self) -> String {
        let cause = |(names, what): (&Vec<String>, &str)| match names.len() {
            0 => None,
            1 => Some(format!("1 unknown {what}, {}", named(names))),
            count => Some(format!("{count} unknown {what}s, {}", named(names))),
        };
        let causes: Vec<String> = [(&self.unknown_ids, "id"), (&self.unknown_types, "type")]
            .into_iter()
            .filter_map(cause)
            .collect();
        if causes.is_empty() { "the source is blank".into() } else { causes.join("; ") }
    }
}

/// The sources, the types and the targets.
fn columns<'a>(
    table: &'a Table,
    network: &Network,
) -> Result<(&'a Column, Option<&'a Column>, Option<&'a Column>), Error> {
    let own = &network.summary().edge_columns;
    let find = |name: &str, own: &Option<String>| {
        let found = table.position(name).or_else(|| table.position(own.as_deref()?));
        found.map(|at| &table.columns()[at]).filter(|column| column.is_scalar())
    };
    let (types, targets) = (find("type", &own.edge_type), find("target", &own.target));
    let only = table.columns().first().filter(|only| table.columns().len() == 1 && only.is_scalar());
    let sources = find("source", &own.source).or(only.filter(|_| types.is_none() && targets.is_none()));
    let headers: Vec<&str> = table.columns().iter().map(|column| column.name.as_str()).collect();
    let refusal = || {
        Error::Questions(format!(
            "the questions need a header with the column source, and have {}",
            named(&headers)
        ))
    };
    Ok((sources.ok_or_else(refusal)?, types, targets))
}

fn named(names: &[impl AsRef<str>]) -> String {
    let quoted: Vec<String> = names.iter().take(NAMED).map(|name| format!("{:?}", name.as_ref())).collect();
    quoted.join(", ")
        + &if names.len() > NAMED { format!(" and {} more", names.len() - NAMED) } else { String::new() }
}
