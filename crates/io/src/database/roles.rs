//! Which tables hold the nodes, and which the edges.

use nettention_database::{Database, Link, Rows};
use nettention_encoding::notes::Choice;

use crate::error::{refusal, shown};
use crate::words::{self, OCCASIONS, RECORDS, Sense};
use crate::{ReadOptions, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Each row is a node.
    Entity,
    /// Its key is the reference at this position, so its rows say more about another table's.
    Describes(usize),
    /// Each row joins the rows that it refers to.
    Event,
    /// It refers to nothing, and nothing refers to it.
    Apart,
}

/// A table's rows, or the rows that one of its references leads to.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub table: usize,
    pub link: Option<usize>,
}

impl End {
    /// What a user means by a table, by its key, or by a column of ids.
    pub fn of(database: &Database, text: &str) -> Result<Self> {
        let tables = database.tables();
        if let Ok(table) = database.position(text) {
            return Ok(Self { table, link: None });
        }
        let (table, column) = database.column(text)?;
        let (rows, name) = (&tables[table], &tables[table].table().columns()[column].name);
        match rows.references().iter().position(|link| link.name == *name) {
            _ if rows.schema().key == [&**name] => Ok(Self { table, link: None }),
            None => Err(refusal!("the column {} holds no ids", shown(text))
                .advise([Choice::Any("refer")], "says whose they are")),
            link => Ok(Self { table, link }),
        }
    }

    /// The table that has its rows.
    pub fn reached(self, database: &Database) -> usize {
        self.link.map_or(self.table, |link| database.tables()[self.table].references()[link].table)
    }
}

pub(super) struct Roles<'a> {
    pub database: &'a Database,
    pub of_tables: Vec<Role>,
    /// The table and the column of the labels.
    pub label: Option<(usize, usize)>,
    /// The table that a question is about.
    pub entity: Option<usize>,
}

impl<'a> Roles<'a> {
    pub fn of(database: &'a Database, label: Option<(usize, usize)>, options: &ReadOptions) -> Result<Self> {
        let (tables, mut roles) =
            (database.tables(), Self { database, of_tables: Vec::new(), label, entity: None });
        let asked = options.entity.as_deref().map(|text| End::of(database, text)).transpose()?;
        let asked = asked.map(|end| end.reached(database));
        let mut is_referred = vec![false; tables.len()];
        (0..tables.len())
            .flat_map(|table| roles.links(table))
            .for_each(|link| is_referred[link.table] = true);
        let saved = options.saved_decisions().and_then(|saved| saved.database.as_ref());
        let role = |(table, rows): (usize, &Rows)| {
            let links = roles.links(table).count();
            let is_wanted = asked == Some(table) || label.is_some_and(|label| label.0 == table);
            let is_entity = match saved {
                Some(saved) => saved.entities.iter().any(|name| database.position(name).ok() == Some(table)),
                None => links > 0 && lists_things(rows, links),
            };
            match owner(database, table) {
                Some(link) => Role::Describes(link),
                None if is_entity || is_wanted || is_referred[table] => Role::Entity,
                None if links > 0 => Role::Event,
                None => Role::Apart,
            }
        };
        roles.of_tables = tables.iter().enumerate().map(role).collect();
        roles.entity = asked.map(|table| roles.kind(table));
        Ok(roles)
    }

    pub fn with(&self, role: Role) -> Vec<usize> {
        (0..self.of_tables.len()).filter(|&table| self.of_tables[table] == role).collect()
    }

    /// The table whose nodes a table's rows stand for.
    pub fn kind(&self, table: usize) -> usize {
        match self.of_tables[table] {
            Role::Describes(link) => self.database.tables()[table].references()[link].table,
            _ => table,
        }
    }

    /// A table's references. The label is none, since its edges would give it away.
    pub fn links(&self, table: usize) -> impl Iterator<Item = &'a Link> + use<'a> {
        let rows = &self.database.tables()[table];
        let label =
            self.label.filter(|label| label.0 == table).map(|label| &rows.table().columns()[label.1].name);
        let is_label =
            move |link: &Link| link.name.split('+').any(|name| Some(name) == label.map(String::as_str));
        rows.references().iter().filter(move |link| !is_label(link))
    }
}

/// The reference that is a table's key, unless the other table's key is one too.
fn owner(database: &Database, table: usize) -> Option<usize> {
    let keyed = |table: usize| {
        let rows = &database.tables()[table];
        let key = rows.schema().key.join("+");
        rows.references().iter().position(|link| link.name == key && link.table != table)
    };
    keyed(table).filter(|&link| keyed(database.tables()[table].references()[link].table).is_none())
}

/// Whether a table that nothing refers to lists people or things, and not what happened between others.
fn lists_things(rows: &Rows, links: usize) -> bool {
    let noun = words::noun(rows.name());
    let is_named =
        !noun.contains('_') && Sense::of(&noun).is_entity() && !OCCASIONS.has(&noun) && !RECORDS.has(&noun);
    rows.schema().key.len() == 1 && (is_named && noun != "event" || links == 1 && !rows.is_dated())
}
