//! A PostgreSQL database, read in one read-only transaction.

mod address;
mod tls;

use std::error::Error as _;
use std::time::Duration;

pub(crate) use address::Address;
use nettention_database::{DeclaredReference, NamedTable, limits};
use nettention_events::listed;
use nettention_events::notes::Note;
use nettention_table::{Cells, Column, Table};
use postgres::{Client, Config, IsolationLevel, Transaction};

use crate::sql::{Failure, LONGEST_BINARY_ID, Outcome, quoted};
use crate::tables::{Budget, Tables, Wanted};
use crate::{Error, Result};

const PATIENCE: Duration = Duration::from_secs(20);
/// Values are spelled alike and rows come in their stored order, whatever the server's settings.
const SETTINGS: &str =
    "set local datestyle = 'ISO'; set local timezone = 'UTC'; set local extra_float_digits = 3;
    set local synchronize_seqscans = off; set local max_parallel_workers_per_gather = 0;
    set local enable_indexonlyscan = off";
/// A partition's rows come with its parent's.
const RELATIONS: &str = "select c.oid, n.nspname::text, c.relname::text, c.relkind = 'v', c.reltuples::int8,
        n.nspname = any(current_schemas(false)),
        has_schema_privilege(n.oid, 'usage') and has_any_column_privilege(c.oid, 'select')
    from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
    where c.relkind in ('r', 'p', 'v') and n.nspname !~ '^pg_' and n.nspname <> 'information_schema'
        and not exists (select from pg_catalog.pg_inherits where inhrelid = c.oid)
        and not exists (select from pg_catalog.pg_depend
            where classid = 'pg_catalog.pg_class'::regclass and objid = c.oid and deptype = 'e')";
const COLUMNS: &str = "select a.attnum, a.attname::text, coalesce(base.typname, t.typname)::text
    from pg_catalog.pg_attribute a join pg_catalog.pg_type t on t.oid = a.atttypid
        left join pg_catalog.pg_type base on base.oid = t.typbasetype
    where a.attrelid = $1 and a.attnum > 0 and not a.attisdropped
        and has_column_privilege(a.attrelid, a.attnum, 'select')
    order by a.attnum";
const CONSTRAINTS: &str = "select contype = 'p', conkey, confrelid,
        array(select attname::text from unnest(confkey) with ordinality as part(number, place)
            join pg_catalog.pg_attribute on attrelid = confrelid and attnum = number order by place)
    from pg_catalog.pg_constraint where conrelid = $1 and contype in ('p', 'f') order by conname";

#[derive(Clone)]
struct Relation {
    id: u32,
    schema: String,
    own_name: String,
    /// With its schema's in front, where two schemas have a table of one name.
    name: String,
    is_view: bool,
    estimated_rows: i64,
    is_on_path: bool,
    is_readable: bool,
}

pub(crate) fn read(address: &Address, wanted: &Wanted) -> Result<Tables> {
    read_snapshot(address, wanted).map_err(|failure| failure.0.within(address))
}

fn connect(address: &Address) -> Outcome<Client> {
    if address.has_unknown_parameter {
        let known = Address::known_parameters();
        return Err(Error::new(format_args!("the address has a parameter that is none of {known}")).into());
    }
    let variable = |name| std::env::var(name).ok().filter(|value: &String| !value.is_empty());
    let mut config: Config = address.for_client(variable("PGPORT")).parse()?;
    if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
        config.host(&variable("PGHOST").unwrap_or("localhost".into()));
    }
    if let (None, Some(user)) = (config.get_user(), variable("PGUSER")) {
        config.user(&user);
    }
    if let (None, Some(name)) = (config.get_dbname(), variable("PGDATABASE")) {
        config.dbname(&name);
    }
    if let Some(password) = address.password.clone().or(variable("PGPASSWORD").map(String::into_bytes)) {
        config.password(password);
    }
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(PATIENCE);
    }
    let mode = address.parameter("sslmode").or(variable("PGSSLMODE"));
    let root = address.parameter("sslrootcert").or(variable("PGSSLROOTCERT"));
    let (encryption, connector) = tls::connector(mode.as_deref(), root.as_deref())?;
    Ok(config.ssl_mode(encryption).connect(connector)?)
}

fn read_snapshot(address: &Address, wanted: &Wanted) -> Outcome<Tables> {
    let mut client = connect(address)?;
    let mut snapshot =
        client.build_transaction().isolation_level(IsolationLevel::RepeatableRead).read_only(true).start()?;
    snapshot.batch_execute(SETTINGS)?;
    let mut found = Tables::default();
    let relations = relations(&mut snapshot, address, &mut found.notes)?;
    let relations = found.choose(relations, |relation| &relation.name, wanted)?;
    for relation in &relations {
        limits::check_table(&relation.name, relation.estimated_rows.max(0) as usize, 0)?;
    }
    let mut budget = Budget::default();
    for relation in &relations {
        let table = read_table(&mut snapshot, relation, &relations, &mut budget);
        found.tables.push(table.map_err(|failure| failure.in_table(&relation.name))?);
    }
    Ok(found)
}

/// The tables of the schemas that the address names, or else of the search path, or else of all schemas.
fn relations(snapshot: &mut Transaction, address: &Address, notes: &mut Vec<Note>) -> Outcome<Vec<Relation>> {
    let mut all = Vec::new();
    for row in snapshot.query(RELATIONS, &[])? {
        all.push(Relation {
            id: row.try_get(0)?,
            schema: row.try_get(1)?,
            own_name: row.try_get(2)?,
            name: row.try_get(2)?,
            is_view: row.try_get(3)?,
            estimated_rows: row.try_get(4)?,
            is_on_path: row.try_get(5)?,
            is_readable: row.try_get(6)?,
        });
    }
    all.sort_by(|a, b| (&a.schema, &a.name).cmp(&(&b.schema, &b.name)));
    let asked = address.parameter("schema");
    let path_has_tables = all.iter().any(|relation| relation.is_on_path && !relation.is_view);
    let (mut chosen, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|relation| match &asked {
        Some(asked) => asked.split(',').any(|schema| schema == relation.schema),
        None => relation.is_on_path || !path_has_tables,
    });
    let mut schemas =
        Vec::from_iter(others.iter().filter(|other| other.is_readable).map(|other| &other.schema));
    schemas.dedup();
    if chosen.is_empty() && asked.is_some() {
        return Err(Error::new(format_args!(
            "that schema has no table; the schemas are {}",
            listed(schemas)
        ))
        .into());
    } else if asked.is_none() && !schemas.is_empty() {
        let schemas = listed(schemas);
        notes.push(Note::statement(format_args!(
            "the schemas {schemas} are left out; ?schema=A,B in the address names those to read"
        )));
    }
    let mut leave_out = |what: &str, is_out: fn(&Relation) -> bool| {
        let names = Vec::from_iter(chosen.extract_if(.., |relation| is_out(relation)).map(|out| out.name));
        notes.extend(
            (!names.is_empty()).then(|| Note::statement(format_args!("{what} left out: {}", listed(names)))),
        );
    };
    leave_out("views are", |relation| relation.is_view);
    leave_out("tables that this user may not read are", |relation| !relation.is_readable);
    let mut names = Vec::from_iter(chosen.iter().map(|relation| relation.name.clone()));
    names.sort();
    for relation in &mut chosen {
        if names.get(names.partition_point(|name| *name < relation.name) + 1) == Some(&relation.name) {
            relation.name = format!("{}_{}", relation.schema, relation.name);
        }
    }
    Ok(chosen)
}

/// What spells a column as a file would.
fn selection(name: &str, kind: &str) -> String {
    let name = quoted(name);
    match kind {
        "bool" => format!("case {name} when true then 'True' when false then 'False' end"),
        "bytea" => format!("case when length({name}) <= {LONGEST_BINARY_ID} then encode({name}, 'hex') end"),
        "money" => format!("{name}::numeric"),
        "date" | "timestamp" | "timestamptz" => format!("case when isfinite({name}) then {name} end"),
        _ => name,
    }
}

fn read_table(
    snapshot: &mut Transaction,
    relation: &Relation,
    relations: &[Relation],
    budget: &mut Budget,
) -> Outcome<NamedTable> {
    let mut columns: Vec<(i16, String, String)> = Vec::new();
    for row in snapshot.query(COLUMNS, &[&relation.id])? {
        columns.push((row.try_get(0)?, row.try_get(1)?, row.try_get(2)?));
    }
    let selections = Vec::from_iter(columns.iter().map(|(_, name, kind)| selection(name, kind))).join(", ");
    let (schema, name) = (quoted(&relation.schema), quoted(&relation.own_name));
    // The last cell keeps a row of one blank from being an empty line.
    let query = format!("copy (select {selections}, 0 from {schema}.{name}) to stdout (format csv)");
    let mut cells = vec![Cells::default(); columns.len()];
    {
        let mut answer = csv::ReaderBuilder::new().has_headers(false).from_reader(snapshot.copy_out(&query)?);
        let mut row = csv::StringRecord::new();
        while answer.read_record(&mut row).map_err(|reason| Error::new(causes(&reason)))? {
            cells.iter_mut().zip(&row).for_each(|(cells, cell)| cells.push(cell.trim()));
            budget.spend((row.as_slice().len() + 8 * row.len()) as u64)?;
        }
    }
    let values = columns.iter().zip(cells).map(|(column, cells)| Column::cells(&column.1, cells));
    let table = Table::new(values.collect()).map_err(Error::new)?.separated_by(b',');
    let mut table = NamedTable::new(&relation.name, table);
    for row in snapshot.query(CONSTRAINTS, &[&relation.id])? {
        let (is_key, numbers, parent): (bool, Vec<i16>, u32) =
            (row.try_get(0)?, row.try_get(1)?, row.try_get(2)?);
        let name = |number| Some(columns.iter().find(|column| column.0 == number)?.1.clone());
        let Some(names) = numbers.into_iter().map(name).collect() else { continue };
        if is_key {
            table.key = names;
        } else if let Some(parent) = relations.iter().find(|relation| relation.id == parent) {
            table.references.push(DeclaredReference {
                columns: names,
                table: parent.name.clone(),
                key: row.try_get(3)?,
            });
        }
    }
    Ok(table)
}

/// The library keeps what the server said in an error's causes.
fn causes(error: &(dyn std::error::Error + 'static)) -> String {
    Vec::from_iter(std::iter::successors(Some(error), |&error| error.source()).map(ToString::to_string))
        .join(": ")
}

impl From<postgres::Error> for Failure {
    fn from(error: postgres::Error) -> Self {
        Self(match error.as_db_error() {
            Some(refusal) => Error::new(refusal.message()),
            None if error.source().is_some_and(|cause| cause.to_string() == "password missing") => {
                Error::new("the server wants a password; set PGPASSWORD")
            }
            None => Error::new(causes(&error)),
        })
    }
}
