//! The edges between two tables, through the tables that join them: an edge list with a row for each of the last.

use std::collections::HashSet;

use nettention_database::{Database, Link, Rows, canonical_id};
use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, Table};

use super::roles::{End, Role, Roles};
use super::{attributes, table_of};
use crate::assemble::{self, Assembly};
use crate::error::{listed, refusal};
use crate::named_table::unused_name;
use crate::roles::Circumstances;
use crate::{ReadOptions, Result};

const ENDS: [Choice; 2] = [Choice::Any("source"), Choice::Any("target")];

/// The references that lead from a table to an end, each with the table that holds it.
type Way<'a> = Vec<(usize, &'a Link)>;

pub(super) struct Ends<'a> {
    roles: &'a Roles<'a>,
    /// The table with a row for each edge.
    base: usize,
    ways: [Way<'a>; 2],
    /// What gives these ends again.
    names: [String; 2],
}

impl<'a> Ends<'a> {
    /// Those that the options or the saved reading name; or else those of a database whose only edges are one table's.
    pub fn of(database: &'a Database, roles: &'a Roles, options: &ReadOptions) -> Result<Option<Self>> {
        let saved = options.saved_decisions().map(|saved| [&saved.columns.source, &saved.columns.target]);
        let names = match saved.unwrap_or([&options.source, &options.target]) {
            [Some(source), Some(target)] => [source.clone(), target.clone()],
            [None, None] => match only_pair(roles).filter(|_| saved.is_none()) {
                Some(names) => names,
                None => return Ok(None),
            },
            _ => {
                return Err(
                    refusal!("one end is missing").advise(ENDS, "each name a table or a column of ids")
                );
            }
        };
        let end = |name: &String| -> Result<End> {
            let end = End::of(database, name)?;
            Ok(if end.link.is_none() { End { table: roles.kind(end.table), link: None } } else { end })
        };
        let ends = [end(&names[0])?, end(&names[1])?];
        let mut found = Vec::new();
        for base in 0..database.tables().len() {
            let [firsts, seconds] = ends.map(|end| shortest_ways(roles, base, end));
            let pairs = firsts
                .iter()
                .flat_map(|first| seconds.iter().map(move |second| [first.clone(), second.clone()]));
            let differ =
                |[a, b]: &[Way; 2]| a.first().map(|step| &step.1.name) != b.first().map(|step| &step.1.name);
            found.extend(pairs.filter(differ).map(|ways| (base, ways)));
        }
        let length = |ways: &[Way; 2]| ways[0].len() + ways[1].len();
        let shortest = found.iter().map(|found| length(&found.1)).min();
        found.retain(|found| Some(length(&found.1)) == shortest);
        let [source, target] = &names;
        if found.len() > 1 {
            let choice = |ways: &[Way; 2]| {
                let last =
                    |end: usize| ways[end].last().map_or(names[end].clone(), |step| title(database, step));
                [Choice::Text("source", last(0)), Choice::Text("target", last(1))]
            };
            let problem = refusal!("several ways join {source} and {target}");
            let advise = |problem: crate::Error, (base, ways): &(usize, [Way; 2])| {
                problem.advise(
                    choice(ways),
                    format_args!("takes the rows of {}", database.tables()[*base].name()),
                )
            };
            return Err(found
                .iter()
                .take(6)
                .fold(problem, advise)
                .advise([Choice::Any("ignore")], "leaves a table or a reference out"));
        }
        let none = || {
            refusal!("no table leads to both {source} and {target}")
                .advise([Choice::Any("refer")], "adds a reference")
        };
        let (base, ways) = found.pop().ok_or_else(none)?;
        Ok(Some(Self { roles, base, ways, names }))
    }

    fn reached(&self, end: usize) -> usize {
        self.ways[end].last().map_or(self.base, |step| step.1.table)
    }

    /// The tables of the nodes, the sources' first.
    pub fn kinds(&self) -> Vec<usize> {
        let mut kinds = Vec::from([0, 1].map(|end| self.roles.kind(self.reached(end))));
        kinds.dedup();
        kinds
    }

    /// Reads the joined rows as any edge list, so that ratings, quantities and types mean what they do there.
    pub fn add_edges(&self, assembly: &mut Assembly, options: &ReadOptions) -> Result<()> {
        let tables = self.roles.database.tables();
        let (base, mut taken) = (&tables[self.base], HashSet::new());
        let mut name = |name: &str| unused_name(name, &mut taken);
        let mut columns =
            Vec::from([0, 1].map(|end| {
                Column::text(name(&self.names[end]), (0..base.rows()).map(|row| self.id(end, row)))
            }));
        let mut asked = ReadOptions {
            source: Some(columns[0].name.clone()),
            target: Some(columns[1].name.clone()),
            time: vec!["none".into()],
            ..options.clone()
        };
        if base.is_dated() {
            let time = |row| base.happened(row).filter(|time| time.is_finite()).unwrap_or(f64::NAN);
            let title = name(base.schema().time.as_deref().unwrap_or("time"));
            columns.push(Column::numbers(&title, (0..base.rows()).map(time).collect()));
            asked.time = vec![title];
        }
        let mut passed = vec![self.base];
        let between = self.ways.iter().flat_map(|way| (1..way.len()).map(|steps| &way[..steps]));
        for steps in [&[][..]].into_iter().chain(between) {
            let table = steps.last().map_or(self.base, |step| step.1.table);
            passed.extend((!passed.contains(&table)).then_some(table));
            // The columns of a table of nodes are attributes already.
            for (at, column) in
                attributes(&tables[table]).filter(|_| !self.kinds().contains(&self.roles.kind(table)))
            {
                let mut column = joined(column, steps, base.rows());
                column.name = name(&column.name);
                for option in [&mut asked.weight, &mut asked.edge_type].into_iter().flatten() {
                    if self.roles.database.column(option).ok() == Some((table, at)) {
                        option.clone_from(&column.name);
                    }
                }
                columns.push(column);
            }
        }
        let (through, [source, target]) =
            (listed(passed.iter().map(|&table| tables[table].name())), &self.names);
        assembly
            .notes
            .push(Note::statement(format_args!("edges join {source} and {target} through {through}")));
        let kinds = [0, 1].map(|end| tables[self.roles.kind(self.reached(end))].name());
        let circumstances =
            Circumstances { has_header: true, kinds: Some(kinds), ..Circumstances::default() };
        let edges: Table = table_of(columns.into_iter())?;
        assemble::add_table(assembly, &edges, circumstances, &asked)
            .map_err(|error| error.within(base.name()))
    }

    /// The id at one end of a row's edge, or a blank. An id that its table lacks is a node too, as in any edge list.
    fn id(&self, end: usize, row: usize) -> String {
        let (tables, way) = (self.roles.database.tables(), &self.ways[end]);
        let id = |table: usize, row: usize| match self.roles.of_tables[table] {
            Role::Describes(link) => {
                let link = &tables[table].references()[link];
                link.parent(row).map(|row| tables[link.table].id(row)).unwrap_or_default()
            }
            _ => tables[table].id(row),
        };
        let Some(((holder, last), before)) = way.split_last() else { return id(self.base, row) };
        let Some(row) = follow(before, row) else { return String::new() };
        let dangling = || {
            let (rows, column): (&Rows, _) = (&tables[*holder], tables[*holder].position(&last.name).ok()?);
            Some(canonical_id(&rows.table().columns()[column].cell(row)).filter(|id| *id != "NA")?.to_owned())
        };
        last.parent(row).map(|parent| id(last.table, parent)).or_else(dangling).unwrap_or_default()
    }
}

fn title(database: &Database, &(table, link): &(usize, &Link)) -> String {
    format!("{}.{}", database.tables()[table].name(), link.name)
}

fn follow(steps: &[(usize, &Link)], row: usize) -> Option<usize> {
    steps.iter().try_fold(row, |row, step| step.1.parent(row))
}

/// A column of the table that `steps` lead to, for each of the `rows` that they start from.
fn joined(column: Column, steps: &[(usize, &Link)], rows: usize) -> Column {
    let found = (0..rows).map(|row| follow(steps, row));
    match column.as_numbers() {
        _ if steps.is_empty() => column,
        Some(numbers) => {
            Column::numbers(&column.name, found.map(|row| row.map_or(f64::NAN, |row| numbers[row])).collect())
        }
        None => {
            Column::text(&column.name, found.map(|row| row.map(|row| column.cell(row)).unwrap_or_default()))
        }
    }
}

/// The two references of the one event table, if no other table has any. People come first, as those who choose.
fn only_pair(roles: &Roles) -> Option<[String; 2]> {
    let (database, [table]) = (roles.database, *<&[usize; 1]>::try_from(&roles.with(Role::Event)[..]).ok()?);
    let is_plain = |other: usize| {
        other == table || roles.links(other).count() == usize::from(roles.kind(other) != other)
    };
    let [first, second] = database.tables()[table].references() else { return None };
    let is_person = |link: &Link| {
        crate::words::Sense::of(&crate::words::noun(database.tables()[link.table].name()))
            == crate::words::Sense::Person
    };
    let ends = if is_person(second) && !is_person(first) { [second, first] } else { [first, second] };
    let are_all =
        roles.with(Role::Entity).iter().all(|&kind| ends.iter().any(|link| roles.kind(link.table) == kind));
    let are_columns = ends.iter().all(|link| database.tables()[table].position(&link.name).is_ok());
    (are_all && are_columns && (0..database.tables().len()).all(is_plain))
        .then(|| ends.map(|link| title(database, &(table, link))))
}

/// A few of the shortest ways from a table to an end.
fn shortest_ways<'a>(roles: &Roles<'a>, from: usize, end: End) -> Vec<Way<'a>> {
    const FEW: usize = 4;
    let (mut ways, mut seen) = (vec![(from, Way::new())], HashSet::from([from]));
    while !ways.is_empty() && !seen.contains(&end.table) {
        let mut next: Vec<(usize, Way)> = Vec::new();
        for (table, way) in &ways {
            for link in roles.links(*table).filter(|link| !seen.contains(&link.table)) {
                if next.iter().filter(|other| other.0 == link.table).count() < FEW {
                    next.push((link.table, [&way[..], &[(*table, link)]].concat()));
                }
            }
        }
        seen.extend(next.iter().map(|way| way.0));
        ways = next;
    }
    let last = end.link.map(|link| (end.table, &roles.database.tables()[end.table].references()[link]));
    ways.into_iter()
        .filter(|way| way.0 == end.table)
        .map(|way| way.1.into_iter().chain(last).collect())
        .collect()
}
