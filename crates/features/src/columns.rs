//! How the columns of a table become cells.

use std::collections::{BTreeMap, BTreeSet};

use nettention_database::{Categories, NONE, Rows, Values, is_key_name};

use crate::Withheld;
use crate::cell::{Cell, Reading, words};

/// Vocabularies come from about this many rows, evenly spaced.
const SAMPLE: usize = 50_000;
/// Whole numbers of up to so many values may be codes.
const FEW_CODES: usize = 12;
/// A level must occur this often, and in this share of the rows.
const RAREST_LEVEL: (usize, f64) = (5, 0.002);
/// Text whose commonest values cover less than this share of the rows is read by its words.
const LEVELS_COVER: f64 = 0.3;

/// How much of a table is read.
#[derive(Clone, Copy)]
pub(crate) struct Detail {
    pub levels: usize,
    pub words: usize,
    pub cells: usize,
}

/// The cells of a table's own columns. A column's first cell comes before any column's second.
pub(crate) fn cells(rows: &Rows, withheld: &Withheld, detail: Detail) -> Vec<Cell> {
    let mut ranked = Vec::new();
    let mut add = |column: &str, readings: Vec<Reading>| {
        let cell = |reading| Cell { via: None, column: column.into(), reading };
        ranked.extend(readings.into_iter().map(cell).enumerate());
    };
    let shown = || rows.attributes().filter(|(_, name, _)| !withheld.hides(rows.name(), name));
    for (_, name, values) in shown() {
        let readings = match values {
            Values::Numbers(numbers) => of_numbers(name, numbers, detail),
            Values::Dates(_) => vec![Reading::Age { is_known_ahead: withheld.trusts(rows.name(), name) }],
            Values::Categories(texts) => of_texts(texts, detail),
        };
        add(name, readings);
    }
    let named = |parts: &[&str]| {
        let fits = |name: &str| parts.iter().any(|part| name.to_lowercase().contains(part));
        shown()
            .find(|(_, name, values)| matches!(values, Values::Numbers(_)) && fits(name))
            .map(|found| found.1)
    };
    if let (Some(quantity), Some(price)) = (named(&["quantity", "qty", "units"]), named(&["price"])) {
        add(quantity, vec![Reading::Times(price.into())]);
    }
    ranked.sort_by_key(|pair| pair.0);
    ranked.into_iter().take(detail.cells).map(|pair| pair.1).collect()
}

/// The commonest ids of a reference, which are levels like those of a category.
pub(crate) fn common_ids(rows: &Rows, column: &str, parents: &[u32], most: usize) -> Vec<Cell> {
    let Ok(position) = rows.position(column) else { return Vec::new() };
    let mut counts = BTreeMap::<u32, (usize, usize)>::new();
    for row in sampled(rows.rows()).filter(|&row| parents[row] != NONE) {
        counts.entry(parents[row]).or_insert((0, row)).0 += 1;
    }
    let id = |row: usize| rows.table().columns()[position].cell(row).trim().to_owned();
    let (levels, cover) = commonest(counts.into_values().map(|(count, row)| (id(row), count)), most);
    let cell = |level| Cell { via: None, column: column.into(), reading: Reading::Level(level) };
    if cover < 2.0 * LEVELS_COVER { Vec::new() } else { levels.into_iter().map(cell).collect() }
}

fn sampled(rows: usize) -> impl Iterator<Item = usize> {
    (0..rows).step_by(rows.div_ceil(SAMPLE).max(1))
}

fn of_numbers(name: &str, numbers: &[f64], detail: Detail) -> Vec<Reading> {
    let mut sample: Vec<f64> = sampled(numbers.len()).map(|row| numbers[row] + 0.0).collect();
    let blanks = sample.iter().filter(|number| number.is_nan()).count();
    sample.retain(|number| !number.is_nan());
    sample.sort_unstable_by(f64::total_cmp);
    let runs = Vec::from_iter(sample.chunk_by(|a, b| a == b));
    if runs.len() + usize::from(blanks > 0) < 2 {
        return Vec::new();
    }
    let is_whole = sample.iter().all(|number| number.fract() == 0.0);
    let is_code = is_key_name(name)
        || ["type", "code", "status"].iter().any(|word| name.to_lowercase().ends_with(word));
    let mut readings = vec![Reading::Number];
    if is_whole && runs.len() > 2 && (is_code || runs.len() <= FEW_CODES && detail.words > 0) {
        let (levels, _) = commonest(runs.iter().map(|run| (run[0].to_string(), run.len())), detail.levels);
        readings.extend(levels.into_iter().map(Reading::Level));
    }
    readings
}

fn of_texts(texts: &Categories, detail: Detail) -> Vec<Reading> {
    let (mut counts, mut blanks) = (BTreeMap::<u32, usize>::new(), 0);
    for row in sampled(texts.codes.len()) {
        *(if texts.codes[row] == NONE {
            &mut blanks
        } else {
            counts.entry(texts.codes[row]).or_default()
        }) += 1;
    }
    let mut merged = BTreeMap::<String, (&str, usize)>::new();
    for (&code, &count) in &counts {
        let name = texts.names.get(code as usize);
        merged.entry(name.to_lowercase()).or_insert((name, 0)).1 += count;
    }
    let short = merged.values().filter(|(name, _)| name.len() <= 200);
    let (mut levels, cover) = commonest(short.map(|&(name, count)| (name.to_owned(), count)), detail.levels);
    // A constant says nothing, and one of two values all. Only a reason about the row itself needs to name either.
    if merged.len() == 1 && blanks == 0 || merged.len() == 2 && levels.len() == 2 && detail.words == 0 {
        levels.drain(..levels.len().min(1));
    }
    if cover >= LEVELS_COVER || merged.len() <= 2 {
        return levels.into_iter().map(Reading::Level).collect();
    }
    let mut mentions = BTreeMap::<String, usize>::new();
    for (name, count) in merged.values().filter(|(name, _)| detail.words > 0 && name.contains(' ')) {
        BTreeSet::from_iter(words(name))
            .into_iter()
            .for_each(|word| *mentions.entry(word).or_default() += count);
    }
    commonest(mentions.into_iter(), detail.words).0.into_iter().map(Reading::Word).collect()
}

/// The commonest values, and the share of all that they cover.
fn commonest(counts: impl Iterator<Item = (String, usize)>, most: usize) -> (Vec<String>, f64) {
    let mut counts = Vec::from_iter(counts);
    let total = counts.iter().map(|pair| pair.1).sum::<usize>().max(1) as f64;
    counts.retain(|pair| pair.1 >= RAREST_LEVEL.0 && pair.1 as f64 >= RAREST_LEVEL.1 * total);
    counts.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    counts.truncate(most);
    let cover = counts.iter().map(|pair| pair.1).sum::<usize>() as f64 / total;
    (counts.into_iter().map(|pair| pair.0).collect(), cover)
}
