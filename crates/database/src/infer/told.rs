//! What the source declares, a saved schema holds and the user says. Each overrules the one before.

use nettention_events::notes::{Choice, Note};
use nettention_events::{InputError, listed, refusal, shown};
use nettention_table::{find_name, fold};
use rayon::prelude::*;

use super::columns::Profile;
use super::names::Name;
use super::{Arrow, Corrections, Decision, Draft, Plan, Target};
use crate::parsed::Parsed;
use crate::values::Spelling;
use crate::{DeclaredReference, Error, NamedTable, Schema, TableSchema, lookup};

const DECLARED: &str = "declared";
const SAVED: &str = "as saved";
const TOLD: &str = "as told";

/// The tables that take part, parsed, with all that needs no guess.
pub(super) fn draft(
    tables: Vec<NamedTable>,
    corrections: &Corrections,
    notes: &mut Vec<Note>,
) -> Result<Draft, Error> {
    if let Some(pair) = tables.windows(2).find(|pair| pair[0].name == pair[1].name) {
        return Err(refusal!("two tables have the name {}", shown(&pair[0].name)).into());
    }
    let (tables, ignored) = chosen(tables, corrections, notes)?;
    let spelling = Spelling { order: corrections.date_order, mark: corrections.decimal };
    let apart =
        |named: NamedTable| (Parsed::new(named.name, named.table, spelling), (named.key, named.references));
    let (tables, declared): (Vec<_>, Vec<_>) = tables.into_iter().map(apart).unzip();
    let plans = Name::of_tables(tables.iter().map(|table| &*table.name))
        .into_iter()
        .map(|name| Plan { name, ..Plan::default() });
    let mut draft = Draft { plans: plans.collect(), tables };
    for text in ignored {
        for (table, columns) in
            columns_named(&draft.tables, text).map_err(|error| flagged(error, "ignore"))?
        {
            draft.plans[table].ignored.extend(columns);
        }
    }
    match &corrections.schema {
        Some(schema) => schema.tables.iter().try_for_each(|saved| restore(&mut draft, saved))?,
        None => declared
            .iter()
            .enumerate()
            .for_each(|(table, (key, references))| declare(&mut draft, table, key, references)),
    }
    correct(&mut draft, corrections)?;
    for plan in &mut draft.plans {
        plan.ignored.sort_unstable();
        plan.ignored.dedup();
        let is_ignored = |columns: &[usize]| columns.iter().any(|column| plan.ignored.contains(column));
        plan.arrows.retain(|arrow| !is_ignored(&arrow.columns));
        plan.time.value.take_if(|time| is_ignored(&[*time]));
    }
    let read = |(table, plan): (&Parsed, &Plan)| {
        Vec::from_iter((0..table.values.len()).filter(|at| !plan.ignored.contains(at)))
    };
    let wanted = Vec::from_iter(draft.tables.iter().zip(&draft.plans).map(read));
    Parsed::parse_all(&mut draft.tables, &wanted);
    draft.plans.par_iter_mut().zip(&draft.tables).for_each(|(plan, table)| {
        let names = Name::of_columns(table.table.columns().iter().map(|column| &*column.name));
        plan.columns = names.into_iter().enumerate().map(|(at, name)| Profile::of(table, at, name)).collect();
    });
    Ok(draft)
}

/// The tables that are not left out, and those entries of `ignore` that name no table.
fn chosen<'a>(
    mut tables: Vec<NamedTable>,
    corrections: &'a Corrections,
    notes: &mut Vec<Note>,
) -> Result<(Vec<NamedTable>, Vec<&'a str>), Error> {
    let names = Vec::from_iter(tables.iter().map(|named| named.name.clone()));
    let table_named = |name: &str| find_name(names.iter().map(|name| &**name), name);
    let mut is_kept = vec![corrections.schema.is_none(); tables.len()];
    if let Some(schema) = &corrections.schema {
        check_present(schema, &tables)?;
        schema.tables.iter().filter_map(|saved| table_named(&saved.name)).for_each(|at| is_kept[at] = true);
        let others = Vec::from_iter(names.iter().zip(&is_kept).filter(|pair| !pair.1).map(|pair| pair.0));
        notes.extend(
            (!others.is_empty())
                .then(|| Note::statement(format_args!("the schema leaves out {}", listed(others)))),
        );
    }
    let (whole, columns): (Vec<&str>, _) =
        corrections.ignore.iter().map(|text| &**text).partition(|text| table_named(text).is_some());
    whole.iter().filter_map(|name| table_named(name)).for_each(|at| is_kept[at] = false);
    let mut is_kept = is_kept.into_iter();
    tables.retain(|_| is_kept.next() == Some(true));
    if tables.is_empty() {
        return Err(refusal!("there is no table to read").into());
    }
    Ok((tables, columns))
}

/// Refuses tables that lack what a schema is built on, and names all of it.
fn check_present(schema: &Schema, tables: &[NamedTable]) -> Result<(), Error> {
    let mut missing = Vec::new();
    for saved in &schema.tables {
        let Some(at) = find_name(tables.iter().map(|named| &*named.name), &saved.name) else {
            missing.push(format!("the table {}", shown(&saved.name)));
            continue;
        };
        let has = |name: &str| tables[at].table.position(name).is_some();
        let needed =
            saved.key.iter().chain(&saved.time).chain(saved.references.iter().flat_map(|to| &to.columns));
        let lacking = needed.filter(|name| !has(name) && !name.split('+').all(has));
        missing
            .extend(lacking.map(|name| format!("the column {}", shown(&format!("{}.{name}", saved.name)))));
    }
    missing.dedup();
    if missing.is_empty() {
        return Ok(());
    }
    let known = listed(tables.iter().map(|named| &named.name));
    Err(refusal!("the data lack what the schema names: {}; their tables are {known}", missing.join(", "))
        .into())
}

fn table_named(tables: &[Parsed], name: &str) -> Result<usize, Error> {
    lookup::table(tables.iter().map(|table| &*table.name), name)
}

pub(super) fn columns_named(tables: &[Parsed], text: &str) -> Result<Vec<(usize, Vec<usize>)>, Error> {
    lookup::columns(&Vec::from_iter(tables.iter().map(|table| (&*table.name, &table.table))), text)
}

fn flagged(error: Error, option: &'static str) -> Error {
    let form = match option {
        "key" => "takes TABLE.COLUMN, TABLE.A+B or TABLE=none",
        "refer" => "takes TABLE.COLUMN=TABLE or TABLE.COLUMN=none",
        "time" => "takes TABLE.COLUMN or TABLE=none",
        _ => "takes TABLE or TABLE.COLUMN",
    };
    InputError::from(error).advise([Choice::Any(option)], form).into()
}

fn point(plan: &mut Plan, columns: Vec<usize>, target: Option<Target>, evidence: &str) {
    let is_same =
        |other: &[usize]| other.len() == columns.len() && other.iter().all(|column| columns.contains(column));
    plan.arrows.retain(|arrow| !is_same(&arrow.columns));
    match target {
        Some(target) => plan.arrows.push(Arrow { columns, target, evidence: evidence.into() }),
        None => plan.plain.push(columns),
    }
}

/// A declaration about a table or column that was not read is passed over.
fn declare(draft: &mut Draft, table: usize, key: &[String], references: &[DeclaredReference]) {
    if let Some(key) = draft.tables[table].positions(key).ok().filter(|key| !key.is_empty()) {
        draft.plans[table].key = Decision::new(key, DECLARED);
    }
    for reference in references {
        let Ok(parent) = table_named(&draft.tables, &reference.table) else { continue };
        if let (Ok(columns), Ok(key)) = (
            draft.tables[table].positions(&reference.columns),
            draft.tables[parent].positions(&reference.key),
        ) {
            point(&mut draft.plans[table], columns, Some(Target::Table(parent, key)), DECLARED);
        }
    }
}

fn restore(draft: &mut Draft, saved: &TableSchema) -> Result<(), Error> {
    let Ok(at) = table_named(&draft.tables, &saved.name) else { return Ok(()) };
    let (table, plan) = (&mut draft.tables[at], &mut draft.plans[at]);
    table.spelling = table.spelling.or(Spelling { order: saved.date_order, mark: saved.decimal_mark });
    plan.ignored.extend(saved.ignored.iter().filter_map(|name| table.table.position(name)));
    plan.key = Decision::new(table.positions(&saved.key)?, SAVED);
    plan.time = Decision::new(saved.time.as_ref().map(|name| table.time_position(name)).transpose()?, SAVED);
    for reference in &saved.references {
        let target = match table_named(&draft.tables, &reference.table) {
            Ok(parent) => Target::Table(parent, draft.tables[parent].positions(&reference.key)?),
            Err(_) => Target::Implied(reference.table.clone()),
        };
        point(&mut draft.plans[at], draft.tables[at].positions(&reference.columns)?, Some(target), SAVED);
    }
    Ok(())
}

fn correct(draft: &mut Draft, corrections: &Corrections) -> Result<(), Error> {
    for text in &corrections.key {
        for (table, key) in columns_or_none(&draft.tables, text).map_err(|error| flagged(error, "key"))? {
            draft.plans[table].key = Decision::new(key, TOLD);
        }
    }
    for text in &corrections.time {
        for (table, columns) in
            columns_or_none(&draft.tables, text).map_err(|error| flagged(error, "time"))?
        {
            let name = Some(draft.names(table, &columns).join("+")).filter(|_| !columns.is_empty());
            let time = name.map(|name| draft.tables[table].time_position(&name)).transpose()?;
            draft.plans[table].time = Decision::new(time, TOLD);
        }
    }
    corrections.refer.iter().try_for_each(|text| refer(draft, text).map_err(|error| flagged(error, "refer")))
}

/// No columns for `TABLE=none`, and for every table after a bare `none`.
fn columns_or_none(tables: &[Parsed], text: &str) -> Result<Vec<(usize, Vec<usize>)>, Error> {
    match text.rsplit_once('=') {
        Some((name, none)) if fold(none) == "none" => Ok(vec![(table_named(tables, name)?, Vec::new())]),
        None if fold(text) == "none" => Ok((0..tables.len()).map(|table| (table, Vec::new())).collect()),
        _ => columns_named(tables, text),
    }
}

fn refer(draft: &mut Draft, text: &str) -> Result<(), Error> {
    let Some((from, to)) = text.rsplit_once('=').filter(|pair| !pair.1.trim().is_empty()) else {
        return Err(refusal!("{} does not say what is referred to", shown(text)).into());
    };
    let is_column = to.match_indices('.').any(|(dot, _)| table_named(&draft.tables, &to[..dot]).is_ok());
    let target = match table_named(&draft.tables, to) {
        Ok(table) => Some(Target::Table(table, Vec::new())),
        Err(_) if fold(to) == "none" => None,
        Err(_) if is_column => {
            columns_named(&draft.tables, to)?.pop().map(|(table, key)| Target::Table(table, key))
        }
        Err(_) => Some(Target::Implied(to.trim().into())),
    };
    let mut found = columns_named(&draft.tables, from)?;
    if let (Some(Target::Table(parent, _)), 2..) = (&target, found.len()) {
        found.retain(|found| found.0 != *parent);
    }
    found
        .into_iter()
        .for_each(|(table, columns)| point(&mut draft.plans[table], columns, target.clone(), TOLD));
    Ok(())
}
