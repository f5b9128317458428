//! Finding the schema of some tables. Each step fills in what the user and the source left open.

mod columns;
mod implied;
mod joint;
mod keys;
mod names;
mod references;
mod times;
mod told;

use columns::Profile;
use names::Name;
use nettention_events::notes::Note;
use nettention_table::{DateOrder, DecimalMark};

use crate::diagram::Diagram;
use crate::parsed::Parsed;
use crate::values::Spelling;
use crate::{Database, Error, NamedTable, Reference, Schema, TableSchema, limits};

/// Decisions that replace guesses. The default guesses everything.
///
/// A column is `TABLE.COLUMN`, or a bare `COLUMN` for that of every table which has one. Several are joined by `+`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Corrections {
    /// Keys: `TABLE.A[+B]` or `TABLE=none`.
    pub key: Vec<String>,
    /// References: `TABLE.A[+B]=TARGET`. The target is a table, a `TABLE.COLUMN` that is not its key, a new name for
    /// ids that have no table, or `none`.
    pub refer: Vec<String>,
    /// Times: `TABLE.COLUMN`, `TABLE=none` or `none`.
    pub time: Vec<String>,
    /// Tables and columns to leave out.
    pub ignore: Vec<String>,
    /// Columns that hold ids, whatever they look like. Other names are passed over.
    pub ids: Vec<String>,
    /// Like `ids`, and each id in such a column gets a row, even where the table that it refers to lacks it.
    pub entities: Vec<String>,
    /// What `01/02/2024` means where no cell tells.
    pub date_order: Option<DateOrder>,
    /// What `1.234` means where no cell tells.
    pub decimal: Option<DecimalMark>,
    /// A schema to use in place of all guesses, such as that of a saved model.
    pub schema: Option<Schema>,
}

/// A database, and how its schema came about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inferred {
    /// The tables under the schema that was found.
    pub database: Database,
    /// Each key, time and reference with its evidence.
    pub diagram: Diagram,
    /// Dangling references, repeated keys, and what differs from a saved schema.
    pub notes: Vec<Note>,
}

impl Database {
    /// Finds the keys, references and times of some tables, and builds their database.
    ///
    /// ```
    /// use nettention_database::{Column, Corrections, Database, NamedTable, Table};
    ///
    /// let users = Table::new(vec![Column::text("Id", ["1", "2"])])?;
    /// let posts = Table::new(vec![Column::text("OwnerUserId", ["2", "2", "1"])])?;
    /// let tables = vec![NamedTable::new("Users", users), NamedTable::new("Posts", posts)];
    /// let forum = Database::infer(tables, &Corrections::default())?.database;
    /// assert_eq!(forum.named("Posts").unwrap().schema().references[0].table, "Users");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a column fits several tables equally well, if a correction names nothing, if the tables are past the
    /// [`limits`], and as [`Database::new`].
    pub fn infer(mut tables: Vec<NamedTable>, corrections: &Corrections) -> Result<Inferred, Error> {
        limits::check_database(tables.len(), tables.iter().map(|named| named.table.columns().len()).sum())?;
        for named in &tables {
            limits::check_table(&named.name, named.table.rows(), named.table.columns().len())?;
        }
        // One order for every source, so that each gives the same result.
        tables.sort_by_cached_key(|named| (named.name.to_lowercase(), named.name.clone()));
        let mut notes = Vec::new();
        let mut draft = told::draft(tables, corrections, &mut notes)?;
        if corrections.schema.is_none() {
            keys::find_candidates(&mut draft);
            references::find(&mut draft)?;
            implied::find(&mut draft);
            times::find(&mut draft);
            keys::choose(&mut draft);
            joint::find(&mut draft);
            keys::ignore_row_numbers(&mut draft);
        }
        implied::cover(&mut draft, corrections);
        let schemas = Vec::from_iter((0..draft.plans.len()).map(|table| draft.schema(table)));
        let database = Self::assemble(draft.tables, schemas)?;
        // The diagram counts the repeats of a key that has an index. One that was found to have none needs none.
        for (rows, _) in
            database.tables.iter().zip(&draft.plans).filter(|pair| pair.1.key.evidence != joint::UNIQUE)
        {
            rows.index();
        }
        let mut diagram = Diagram::of(&database);
        for (table, plan) in diagram.tables.iter_mut().zip(draft.plans) {
            table.key.iter_mut().for_each(|key| key.evidence = plan.key.evidence.clone());
            table.time.iter_mut().for_each(|time| time.evidence = plan.time.evidence.clone());
            table.references.iter_mut().zip(plan.arrows).for_each(|(to, from)| to.evidence = from.evidence);
            table.remarks = plan.remarks;
        }
        if let Some(saved) = &corrections.schema {
            notes.extend(saved.differences(&database.schema()).iter().map(crate::Difference::note));
        }
        notes.extend(diagram.faults());
        Ok(Inferred { database, diagram, notes })
    }
}

/// The tables, and what is known of them so far. Tables and columns are known by position.
struct Draft {
    tables: Vec<Parsed>,
    plans: Vec<Plan>,
}

#[derive(Default)]
struct Plan {
    name: Name,
    columns: Vec<Profile>,
    key: Decision<Vec<usize>>,
    time: Decision<Option<usize>>,
    arrows: Vec<Arrow>,
    /// Columns that were said to refer to nothing.
    plain: Vec<Vec<usize>>,
    ignored: Vec<usize>,
    /// Columns that could be its key, the likeliest first.
    candidates: Vec<keys::Candidate>,
    /// Why columns that look like a key, time or reference are none.
    remarks: Vec<String>,
}

#[derive(Default)]
struct Decision<T> {
    value: T,
    /// Empty while it is open.
    evidence: String,
}

impl<T> Decision<T> {
    fn new(value: T, evidence: impl Into<String>) -> Self {
        Self { value, evidence: evidence.into() }
    }

    fn is_open(&self) -> bool {
        self.evidence.is_empty()
    }
}

struct Arrow {
    columns: Vec<usize>,
    target: Target,
    evidence: String,
}

#[derive(Clone, PartialEq)]
enum Target {
    /// These columns of a table, or its key if there are none.
    Table(usize, Vec<usize>),
    Implied(String),
}

/// A column of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    table: usize,
    column: usize,
}

impl Plan {
    /// Whether a column is, by itself, a reference.
    fn refers(&self, column: usize) -> bool {
        self.arrows.iter().any(|arrow| arrow.columns == [column])
    }

    /// Whether a column may yet be found to be a reference.
    fn may_refer(&self, column: usize) -> bool {
        !self.ignored.contains(&column)
            && !self.plain.iter().any(|plain| *plain == [column])
            && !self.refers(column)
    }

    fn parents(&self) -> impl Iterator<Item = usize> {
        self.arrows.iter().filter_map(|arrow| match arrow.target {
            Target::Table(table, _) => Some(table),
            Target::Implied(_) => None,
        })
    }
}

impl Draft {
    fn places(&self) -> impl Iterator<Item = Place> {
        let columns = |(table, plan): (usize, &Plan)| {
            (0..plan.columns.len()).map(move |column| Place { table, column })
        };
        self.plans.iter().enumerate().flat_map(columns)
    }

    fn profile(&self, place: Place) -> &Profile {
        &self.plans[place.table].columns[place.column]
    }

    fn ids(&self, place: Place) -> &crate::keys::Ids {
        self.tables[place.table].ids(place.column)
    }

    fn column(&self, place: Place) -> &crate::Column {
        self.tables[place.table].column(place.column)
    }

    fn rows(&self, table: usize) -> usize {
        self.tables[table].table.rows()
    }

    /// `TABLE.COLUMN`
    fn title(&self, place: Place) -> String {
        format!("{}.{}", self.tables[place.table].name, self.column(place).name)
    }

    fn names(&self, table: usize, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&at| self.tables[table].column(at).name.clone()).collect()
    }

    fn schema(&mut self, table: usize) -> TableSchema {
        self.plans[table].arrows.sort_by_key(|arrow| (arrow.columns.len(), arrow.columns.clone()));
        let plan = &self.plans[table];
        let reference = |arrow: &Arrow| {
            let (name, key) = match &arrow.target {
                Target::Table(parent, key) if *key != self.plans[*parent].key.value => {
                    (&self.tables[*parent].name, self.names(*parent, key))
                }
                Target::Table(parent, _) => (&self.tables[*parent].name, Vec::new()),
                Target::Implied(name) => (name, Vec::new()),
            };
            Reference { columns: self.names(table, &arrow.columns), table: name.clone(), key }
        };
        let Spelling { order: date_order, mark: decimal_mark } = self.tables[table].spelling;
        TableSchema {
            key: self.names(table, &plan.key.value),
            time: self.names(table, plan.time.value.as_slice()).pop(),
            references: plan.arrows.iter().map(reference).collect(),
            ignored: self.names(table, &plan.ignored),
            date_order,
            decimal_mark,
            ..TableSchema::new(&self.tables[table].name)
        }
    }
}
