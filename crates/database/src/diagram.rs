//! A database's tables and references, with the evidence for each, as data and as text.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Display};

use nettention_events::notes::{Choice, Note};
use nettention_events::{excerpt, printable, shown};
use serde::Serialize;

use crate::words::{count, counted};
use crate::{Database, Link, NONE, Rows, canonical_id};

/// The ids that are named as examples.
const EXAMPLES: usize = 3;
/// Longer chains of references are drawn in pieces.
const DEEPEST: usize = 6;

/// What a person needs to check a schema. It displays as a drawing and a list.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagram {
    /// In the order of [`Database::tables`].
    pub tables: Vec<TableFacts>,
}

/// One table of a [`Diagram`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TableFacts {
    /// Its name.
    pub name: String,
    /// Its number of rows.
    pub rows: usize,
    /// Whether it only lists ids that other tables hold.
    pub is_implied: bool,
    /// Its key.
    pub key: Option<KeyFacts>,
    /// Its time, its own or an inherited one.
    pub time: Option<TimeFacts>,
    /// Its references.
    pub references: Vec<ReferenceFacts>,
    /// The columns that describe its rows.
    pub values: Vec<String>,
    /// The columns that are left out.
    pub ignored: Vec<String>,
    /// Why columns that look like its time are not.
    pub remarks: Vec<String>,
}

/// A table's key.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KeyFacts {
    /// Its columns, joined by `+`.
    pub columns: String,
    /// Why it is the key.
    pub evidence: String,
    /// The rows whose key an earlier row has.
    pub repeats: usize,
    /// A few such keys.
    pub examples: Vec<String>,
}

/// The times of a table's rows.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TimeFacts {
    /// Its column, or `None` where the rows are as late as those that they refer to.
    pub column: Option<String>,
    /// Why that column is the time.
    pub evidence: String,
    /// The earliest time.
    pub first: String,
    /// The latest time.
    pub last: String,
    /// The rows that happened at no known time.
    pub undated: usize,
}

/// A reference.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReferenceFacts {
    /// Its columns, joined by `+`.
    pub columns: String,
    /// The position of the table that it refers to.
    #[serde(skip)]
    pub table: usize,
    /// Why it is a reference.
    pub evidence: String,
    /// The rows that have no id.
    pub blank: usize,
    /// The rows whose id is not in that table.
    pub dangling: usize,
    /// A few such ids.
    pub examples: Vec<String>,
}

impl Diagram {
    /// The facts of a database, without evidence: only [`Database::infer`] knows that.
    pub fn of(database: &Database) -> Self {
        let table = |rows: &Rows| TableFacts {
            name: rows.name().into(),
            rows: rows.rows(),
            is_implied: rows.is_implied(),
            key: key(rows),
            time: time(database, rows),
            references: rows
                .references()
                .iter()
                .zip(&rows.schema.references)
                .map(|(link, to)| reference(rows, link, &to.columns))
                .collect(),
            values: rows.attributes().map(|(_, name, _)| name.into()).collect(),
            ignored: rows.schema.ignored.clone(),
            remarks: Vec::new(),
        };
        Self { tables: database.tables().iter().map(table).collect() }
    }

    /// One line, such as `3 tables, 5,120 rows, 2 references`.
    pub fn summary(&self) -> String {
        let own = || self.tables.iter().filter(|table| !table.is_implied);
        let (rows, references) =
            (own().map(|table| table.rows).sum(), own().map(|table| table.references.len()).sum());
        format!(
            "{}, {}, {}",
            counted(own().count(), "table"),
            counted(rows, "row"),
            counted(references, "reference")
        )
    }

    /// What `nettention schema --json` prints: each table's `key`, `time` and `references` by name, and its `facts`.
    pub fn outline(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Entry<'a> {
            key: Option<&'a str>,
            time: Option<&'a str>,
            references: BTreeMap<&'a str, &'a str>,
            facts: &'a TableFacts,
        }
        let tables = |are_implied: bool| {
            let chosen = self.tables.iter().filter(|table| table.is_implied == are_implied);
            BTreeMap::from_iter(chosen.map(|facts| {
                let references =
                    facts.references.iter().map(|to| (&*to.columns, &*self.tables[to.table].name)).collect();
                let time = facts.time.as_ref().and_then(|time| time.column.as_deref());
                (
                    &*facts.name,
                    Entry { key: facts.key.as_ref().map(|key| &*key.columns), time, references, facts },
                )
            }))
        };
        BTreeMap::from([("tables", tables(false)), ("implied", tables(true))])
    }

    /// A note on each key that repeats, and on each reference that dangles.
    pub fn faults(&self) -> Vec<Note> {
        let examples = |ids: &[String]| Vec::from_iter(ids.iter().map(|id| shown(id))).join(", ");
        let mut notes = Vec::new();
        for table in &self.tables {
            if let Some(KeyFacts { columns, repeats: repeats @ 1.., examples: ids, .. }) = &table.key {
                let (name, rows, ids) = (&table.name, counted(*repeats, "row"), examples(ids));
                let note = Note::warning(format_args!(
                    "{name}.{columns} repeats in {rows}, as with {ids}; references lead to the first of each"
                ));
                notes.push(note.advise([Choice::Any("key")], "names another key"));
            }
            for reference in table.references.iter().filter(|reference| reference.dangling > 0) {
                let (rows, parent) = (counted(reference.dangling, "row"), &self.tables[reference.table].name);
                let text = format!(
                    "{}.{} has an id that {parent} lacks in {rows}, such as {}",
                    table.name,
                    reference.columns,
                    examples(&reference.examples)
                );
                notes.push(if reference.dangling * 5 > table.rows {
                    Note::warning(text)
                } else {
                    Note::statement(text)
                });
            }
        }
        notes
    }

    /// The references as trees, from the tables that none refers to. Each table's own are drawn once.
    fn drawing(&self) -> Vec<String> {
        let is_referred = |table: usize| {
            self.tables
                .iter()
                .enumerate()
                .any(|(at, other)| at != table && other.references.iter().any(|to| to.table == table))
        };
        let mut order = Vec::from_iter(0..self.tables.len());
        order.sort_by_cached_key(|&table| {
            (is_referred(table), std::cmp::Reverse(self.tables[table].references.len()))
        });
        let (mut lines, mut is_drawn) = (Vec::new(), vec![false; self.tables.len()]);
        for table in order {
            if !is_drawn[table] {
                lines.extend(self.tree(table, &mut is_drawn, 0));
            }
        }
        lines
    }

    fn label(&self, table: usize) -> String {
        let (name, is_implied) = (excerpt(&self.tables[table].name, 60), self.tables[table].is_implied);
        if is_implied { format!("({name})") } else { name.to_string() }
    }

    fn tree(&self, table: usize, is_drawn: &mut [bool], depth: usize) -> Vec<String> {
        let (label, references) = (self.label(table), &self.tables[table].references);
        if depth == DEEPEST || std::mem::replace(&mut is_drawn[table], true) || references.is_empty() {
            return vec![label];
        }
        let (mut lines, margin) = (Vec::new(), " ".repeat(label.chars().count()));
        for (at, reference) in references.iter().enumerate() {
            let is_last = at + 1 == references.len();
            let (start, arrow) = match (at, is_last) {
                (0, true) => (&label, " ───> "),
                (0, false) => (&label, " ─┬─> "),
                (_, false) => (&margin, "  ├─> "),
                (_, true) => (&margin, "  └─> "),
            };
            let mut below = self.tree(reference.table, is_drawn, depth + 1).into_iter();
            lines.extend(below.next().map(|line| format!("{start}{arrow}{line}")));
            lines.extend(below.map(|line| format!("{margin}  {}   {line}", if is_last { ' ' } else { '│' })));
        }
        lines
    }

    /// A role, its columns, and the evidence.
    fn lines(&self, table: &TableFacts) -> Vec<(&'static str, String, String)> {
        let joined =
            |parts: &[&str]| Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty())).join("; ");
        let some = |rows: usize, what: &str| {
            if rows == 0 { String::new() } else { format!("{} {what}", count(rows)) }
        };
        let mut lines = Vec::new();
        lines.extend(table.key.iter().map(|key| {
            ("key", key.columns.clone(), joined(&[&key.evidence, &some(key.repeats, "repeated")]))
        }));
        lines.extend(table.time.iter().map(|time| {
            let day = |time: &str| time.split('T').next().unwrap_or(time).to_owned();
            let (range, undated) =
                (format!("{} to {}", day(&time.first), day(&time.last)), some(time.undated, "undated"));
            match &time.column {
                Some(column) => ("time", column.clone(), joined(&[&time.evidence, &range, &undated])),
                None => (
                    "time",
                    "inherited".into(),
                    joined(&["as late as the rows that it refers to", &range, &undated]),
                ),
            }
        }));
        lines.extend(table.references.iter().map(|to| {
            let parent = &self.tables[to.table];
            let found = match to.dangling {
                _ if parent.is_implied => format!("{} without a table", counted(parent.rows, "id")),
                0 if to.blank == table.rows => String::new(),
                0 => "all found".into(),
                dangling => some(dangling, "not found"),
            };
            (
                "refer",
                format!("{} -> {}", to.columns, self.label(to.table)),
                joined(&[&to.evidence, &found, &some(to.blank, "blank")]),
            )
        }));
        lines
    }
}

impl Display for Diagram {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let clean = |text: &str| printable(text).replace('\n', "\\n");
        let list = |names: &[String]| match names.split_at(names.len().min(12)) {
            (first, []) => clean(&first.join(", ")),
            (first, more) => format!("{} and {} more", clean(&first.join(", ")), count(more.len())),
        };
        out.write_str(&self.drawing().join("\n"))?;
        for table in self.tables.iter().filter(|table| !table.is_implied) {
            write!(out, "\n\n{}: {}", clean(&table.name), counted(table.rows, "row"))?;
            let lines = self.lines(table);
            let width = lines.iter().map(|line| clean(&line.1).chars().count()).max().unwrap_or(0);
            for (role, columns, evidence) in lines {
                write!(
                    out,
                    "\n  {}",
                    format!("{role:7}{:width$}  {}", clean(&columns), clean(&evidence)).trim_end()
                )?;
            }
            for (role, names) in [("values", &table.values), ("ignore", &table.ignored)]
                .into_iter()
                .filter(|pair| !pair.1.is_empty())
            {
                write!(out, "\n  {role:7}{}", list(names))?;
            }
            table.remarks.iter().try_for_each(|remark| write!(out, "\n  {:7}{}", "", clean(remark)))?;
        }
        Ok(())
    }
}

/// The ids of a row in some columns, unless one is blank.
fn id(rows: &Rows, columns: &[usize], row: usize) -> Option<String> {
    let part = |&column: &usize| {
        canonical_id(&rows.table.columns()[column].cell(row)).filter(|id| *id != "NA").map(String::from)
    };
    Some(columns.iter().map(part).collect::<Option<Vec<_>>>()?.join("+"))
}

fn first_few(ids: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    ids.take(1_000).filter(|id| seen.insert(id.clone())).take(EXAMPLES).collect()
}

fn key(rows: &Rows) -> Option<KeyFacts> {
    let columns = Vec::from_iter(rows.schema.key.iter().filter_map(|name| rows.table.position(name)));
    // A key that was found unique, and that nothing refers to, has no index.
    let index = rows.index.get();
    let repeats = index.map_or(0, |index| index.filled - index.firsts.len());
    let is_repeat =
        |row: &usize| index.is_some_and(|index| index.firsts.binary_search(&(*row as u32)).is_err());
    let repeated = (0..if repeats > 0 { rows.rows() } else { 0 }).filter(is_repeat);
    let examples = first_few(repeated.filter_map(|row| id(rows, &columns, row)));
    (!columns.is_empty()).then(|| KeyFacts {
        columns: rows.schema.key.join("+"),
        evidence: String::new(),
        repeats,
        examples,
    })
}

fn time(database: &Database, rows: &Rows) -> Option<TimeFacts> {
    let times = || rows.times.iter().copied().filter(|time| time.is_finite());
    let (first, last) = (times().reduce(f64::min)?, times().reduce(f64::max)?);
    Some(TimeFacts {
        column: rows.schema.time.clone(),
        evidence: String::new(),
        first: database.clock().format(first),
        last: database.clock().format(last),
        undated: rows.undated.iter().filter(|undated| **undated).count(),
    })
}

fn reference(rows: &Rows, link: &Link, names: &[String]) -> ReferenceFacts {
    let columns = Vec::from_iter(names.iter().filter_map(|name| rows.table.position(name)));
    let lost = || (0..rows.rows()).filter(|&row| link.parents[row] == NONE);
    let dangling = || lost().filter_map(|row| id(rows, &columns, row));
    let (count, examples) = (dangling().count(), first_few(dangling()));
    ReferenceFacts {
        columns: link.name.clone(),
        table: link.table,
        evidence: String::new(),
        blank: lost().count() - count,
        dangling: count,
        examples,
    }
}
