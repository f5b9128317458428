//! Tables from a line of text each.

use nettention_database::{Clock, Column, Corrections, DAY, Database, Error, Inferred, NamedTable, Table};

/// The first of January 2020.
const START: f64 = 1_577_836_800.0;

fn noise(column: &str, row: usize) -> usize {
    let mix = |state: u64, byte: u64| ((state ^ byte).wrapping_mul(0x9e37_79b9_7f4a_7c15)).rotate_left(31);
    (mix(mix(column.bytes().map(u64::from).fold(100, mix), row as u64), 1) >> 8) as usize
}

/// A cell by its column's recipe: a number, then how it is spelled.
///
/// The number is `#` (1, 2, 3, ...), `#/3` (1, 1, 1, 2, ...), `#%3` (1, 2, 3, 1, ...), `5..9` (drawn) or one of
/// `a|b` (drawn). `*7` and `+7` change it. It may be spelled `:day`, `:moment`, `:compact`, `:short`, `:unix`, `:real`,
/// `:hash`, or after any other word. A last `?` leaves a third of the cells blank.
fn cell(recipe: &str, seed: &str, row: usize) -> String {
    let drawn = noise(seed, row);
    let recipe = match recipe.strip_suffix('?') {
        Some(_) if noise(seed, row + 1_000_000).is_multiple_of(3) => return String::new(),
        rest => rest.unwrap_or(recipe),
    };
    if recipe.is_empty() || recipe.contains('|') {
        return recipe.split('|').cycle().nth(drawn % 60).unwrap().into();
    }
    let (number, spelling) = recipe.split_once(':').unwrap_or((recipe, ""));
    let (number, shift) =
        number.split_once('+').map_or((number, 0), |(number, by)| (number, by.parse().unwrap()));
    let (number, scale) =
        number.split_once('*').map_or((number, 1), |(number, by)| (number, by.parse().unwrap()));
    let parse = |text: &str| text.parse::<usize>().unwrap();
    let counted = |steps: &str| {
        let (by, round) = steps.split_once('%').map_or((steps, usize::MAX), |(by, round)| (by, parse(round)));
        row / by.strip_prefix('/').map_or(1, parse) % round + 1
    };
    let between = |(least, most)| parse(least) + drawn % (parse(most) - parse(least) + 1);
    let number = number.strip_prefix('#').map(counted).or_else(|| number.split_once("..").map(between));
    let number = number.unwrap() * scale + shift;
    let day = || Clock::Dates.format(START + number as f64 * DAY);
    match spelling {
        "day" => day(),
        "moment" => Clock::Dates.format(START + number as f64 * DAY + (drawn % 80_000 + 1) as f64),
        "compact" => day().replace('-', ""),
        "short" => day().replace('-', "")[2..].into(),
        "unix" => (START as usize + number * 86_400 + drawn % 80_000).to_string(),
        "real" => format!("{number}.{:02}", drawn % 97),
        "hash" => format!("{:x}", noise("", number)),
        word => format!("{}{number}", word.replace('_', " ")),
    }
}

/// Each line is `NAME ROWS COLUMN=RECIPE ...`. A `~` in a name is a space.
pub fn tables(lines: &str) -> Vec<NamedTable> {
    let table = |line: &str| {
        let mut words = line.split_whitespace();
        let (name, rows) = (words.next()?, words.next()?.parse().unwrap());
        let column = |word: &str| {
            let ((column, recipe), seed) = (word.split_once('=').unwrap(), format!("{name} {word}"));
            Column::text(column.replace('~', " "), (0..rows).map(|row| cell(recipe, &seed, row)))
        };
        Some(NamedTable::new(name.replace('~', " "), Table::new(words.map(column).collect()).unwrap()))
    };
    lines.replace("\\\n", " ").lines().filter_map(table).collect()
}

pub fn infer(lines: &str, change: impl FnOnce(&mut Corrections)) -> Result<Inferred, Error> {
    let mut corrections = Corrections::default();
    change(&mut corrections);
    Database::infer(tables(lines), &corrections)
}

/// A line for each table: `NAME #KEY @TIME COLUMN>TABLE ...`, with implied tables in brackets.
pub fn outline(database: &Database) -> Vec<String> {
    let line = |rows: &nettention_database::Rows| {
        let schema = rows.schema();
        let mut words = vec![schema.name.clone()];
        words.extend((!schema.key.is_empty()).then(|| format!("#{}", schema.key.join("+"))));
        words.extend(schema.time.iter().map(|time| format!("@{time}")));
        words.extend(rows.references().iter().map(|link| match &database.tables()[link.table] {
            parent if parent.is_implied() => format!("{}>({})", link.name, parent.name()),
            parent => format!("{}>{}", link.name, parent.name()),
        }));
        Vec::from_iter(words.iter().map(|word| word.replace(' ', "~"))).join(" ")
    };
    database.tables().iter().filter(|rows| !rows.is_implied()).map(line).collect()
}

#[track_caller]
pub fn assert_outline(database: &Database, expected: &str) {
    let expected = expected.replace("\\\n", " ");
    let expected = expected.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    let (expected, found) = (Vec::from_iter(expected.filter(|line| !line.is_empty())), outline(database));
    let only = |these: &[String], others: &[String]| {
        Vec::from_iter(these.iter().filter(|line| !others.contains(line)).cloned())
    };
    let (missed, wrong) = (only(&expected, &found), only(&found, &expected));
    assert!(
        missed.is_empty() && wrong.is_empty(),
        "expected:\n{}\nfound:\n{}",
        missed.join("\n"),
        wrong.join("\n")
    );
}

#[track_caller]
pub fn assert_found(lines: &str, expected: &str) {
    assert_outline(&infer(lines, |_| ()).unwrap().database, expected);
}
