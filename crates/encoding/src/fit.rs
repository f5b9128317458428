//! Learning an encoding from a table.

use std::sync::Arc;

use nettention_graph::{FieldKind, Sparse};
use rayon::prelude::*;
use serde::Serialize;

use crate::encoding::{Part, Rule};
use crate::guess::{self, Content, Wording};
use crate::notes::{Choice, Note};
use crate::scan::{self, Scan};
use crate::vocabulary::Distinct;
use crate::{Column, Date, DateOrder, DecimalMark, Encoding, Error, Table, TextEncoder, bins};

/// More numeric columns than this are one matrix, since attention is quadratic in the fields.
const WIDE: usize = 64;
/// From this many rows on, a word or category that only one row has is left out.
const MANY_ROWS: usize = 200;
const MOST_FEATURES: usize = 100_000;

/// Decisions that replace the guesses.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FitOptions {
    /// Types by column name. Such a column is never dropped as a key. Names that a table lacks are passed over.
    pub types: Vec<(String, FieldKind)>,
    /// What `1,234` and `1.234` mean.
    pub decimal: Option<DecimalMark>,
    /// What `01/02/2024` means.
    pub date_order: Option<DateOrder>,
    /// What encodes each text column beside its words.
    pub text_model: Option<Arc<dyn TextEncoder>>,
}

/// A column that became no field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dropped {
    /// Its name.
    pub name: String,
    /// Why, in a few words.
    pub reason: String,
}

impl Dropped {
    /// The column `name`, dropped for `reason`.
    pub fn new(name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { name: name.into(), reason: reason.into() }
    }
}

/// What [`Encoding::fit`] learned.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fitted {
    /// The encoding.
    pub encoding: Encoding,
    /// The columns that it leaves out.
    pub dropped: Vec<Dropped>,
    /// What a user should know about the others.
    pub notes: Vec<String>,
    /// The same as values.
    pub typed_notes: Vec<Note>,
}

/// A rule, or the reason to have none.
type Verdict = Result<Rule, &'static str>;

const EMPTY: Verdict = Err("empty");
const CONSTANT: Verdict = Err("constant");
const KEYS: Verdict = Err("key-like: nearly every value differs");

/// One column with what the rest of its table says about it.
struct Candidate<'a> {
    column: &'a Column,
    asked: Option<FieldKind>,
    content: Content,
    mark: Option<DecimalMark>,
    separator: Option<u8>,
}

impl Encoding {
    /// Types every column of `table` and learns its bins or vocabulary.
    ///
    /// # Errors
    /// If an option names no column, or a cell cannot be read as its column's type.
    pub fn fit(table: &Table, options: &FitOptions) -> Result<Fitted, Error> {
        let candidates = candidates(table, options);
        let is_number = |candidate: &Candidate| {
            matches!(candidate.content, Content::Numbers | Content::Truths) && candidate.asked.is_none()
        };
        let is_wide = candidates.iter().filter(|candidate| is_number(candidate)).count() > WIDE;
        let (wide, single): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|candidate| {
            candidate.asked == Some(FieldKind::Block) && candidate.column.is_scalar()
                || is_wide && is_number(candidate)
        });
        let mut fitted = Fitted::default();
        let outcomes: Vec<_> = single.par_iter().map(|candidate| candidate.fit(options)).collect();
        for (candidate, outcome) in single.iter().zip(outcomes) {
            let (name, (verdict, note)) = (candidate.column.name.clone(), outcome?);
            fitted.typed_notes.extend(note);
            match verdict {
                Ok(rule) => fitted.encoding.parts.push(Part::new(name, rule)),
                Err(reason) => fitted.dropped.push(Dropped::new(name, reason)),
            }
        }
        fit_wide(&wide, &mut fitted)?;
        if let Some(encoder) =
            options.text_model.as_ref().filter(|_| fitted.encoding.parts.iter().any(Part::is_text))
        {
            fitted.encoding.set_text_model(&encoder.identity().map_err(Error::encoder)?);
        }
        fitted.notes = fitted.typed_notes.iter().map(|note| note.message.to_string()).collect();
        Ok(fitted)
    }
}

fn candidates<'a>(table: &'a Table, options: &FitOptions) -> Vec<Candidate<'a>> {
    let mut asked = vec![None; table.columns().len()];
    for (name, kind) in &options.types {
        if let Some(position) = table.position(name) {
            asked[position] = Some(*kind);
        }
    }
    let candidate = |(column, asked): (&'a Column, Option<FieldKind>)| {
        let content = match asked {
            None => guess::content(column),
            Some(FieldKind::Numeric | FieldKind::Block) => Content::Numbers,
            Some(FieldKind::Date) => Content::Dates,
            Some(_) => Content::Other,
        };
        let mark =
            options.decimal.or_else(|| (content == Content::Numbers).then(|| scan::proven_mark(column))?);
        Candidate { column, asked, content, mark, separator: table.separator() }
    };
    let mut candidates: Vec<_> = table.columns().par_iter().zip(asked).map(candidate).collect();
    let table_mark = candidates.iter().find_map(|candidate| candidate.mark);
    candidates.iter_mut().for_each(|candidate| candidate.mark = candidate.mark.or(table_mark));
    candidates
}

impl Candidate<'_> {
    fn fit(&self, options: &FitOptions) -> Result<(Verdict, Option<Note>), Error> {
        let column = self.column;
        match self.content {
            _ if !column.is_scalar() && self.asked.is_some_and(|k| k != FieldKind::Block) => {
                Err(Error::Type { column: column.name.clone(), wanted: "anything but a block" })
            }
            _ if let Some(matrix) = column.as_matrix() => {
                Ok((Ok(Rule::Matrix { width: matrix.cols() }), None))
            }
            _ if let Some((names, matrix)) = column.as_features() => Ok((features(names, matrix), None)),
            Content::Numbers => {
                let (sorted, note) =
                    self.sorted(scan::numbers(column, self.mark, self.separator)?, "a number")?;
                if self.asked.is_none() && sorted.len() > 1 && guess::numbers_are_keys(&column.name, &sorted)
                {
                    return Ok((KEYS, None));
                }
                Ok((self.knots(&sorted).map(|knots| Rule::Numeric { knots, mark: self.mark }), note))
            }
            Content::Dates => {
                let order =
                    options.date_order.map_or_else(|| scan::proven_order(column), |order| Ok(Some(order)))?;
                let dates = (0..column.rows())
                    .map(|row| column.cell(row))
                    .filter(|cell| !scan::starts_with_year(cell));
                let last_year = Date::last_year(&column.name, dates.filter_map(|cell| Date::parse(&cell)));
                let (sorted, note) = self.sorted(scan::dates(column, order, last_year)?, "a date")?;
                let span = |last| {
                    format!("column {:?}: years of two digits are {} to {last}", column.name, last - 99)
                };
                let note = note.or(last_year.map(span).map(Note::statement));
                Ok((self.knots(&sorted).map(|knots| Rule::Date { knots, order, last_year }), note))
            }
            _ => Ok((self.fit_words(), None)),
        }
    }

    /// The finite values in ascending order, and a note on the cells that are not `wanted`.
    fn sorted(
        &self,
        Scan { mut values, unreadable }: Scan,
        wanted: &str,
    ) -> Result<(Vec<f64>, Option<Note>), Error> {
        let note = match unreadable.first() {
            Some(&row) if self.asked.is_some() => {
                return Err(Error::value(self.column, row, format!("is not {wanted}")));
            }
            Some(&row) => Some(
                Note::warning(format_args!(
                    "column {:?}: {} of its cells, such as {:?}, did not hold {wanted} and count as blank",
                    self.column.name,
                    unreadable.len(),
                    self.column.cell(row),
                ))
                .advise([Choice::Any("types")], "sets another type"),
            ),
            None => None,
        };
        values.retain(|value| value.is_finite());
        values.sort_unstable_by(f64::total_cmp);
        Ok((values, note))
    }

    fn knots(&self, sorted: &[f64]) -> Result<Vec<f64>, &'static str> {
        match sorted {
            [] => Err("empty"),
            [first, .., last] if first != last => Ok(bins::knots(sorted)),
            _ if self.is_flag(sorted.len()) => Ok(vec![sorted[0]]),
            _ => Err("constant"),
        }
    }

    /// One value that only some rows have, like an `x`, still tells rows apart.
    fn is_flag(&self, filled: usize) -> bool {
        filled * 10 <= self.column.rows() * 8
    }

    fn fit_words(&self) -> Verdict {
        let categories = Distinct::of(self.column).categories();
        let filled: usize = categories.counts.iter().sum();
        match categories.counts.len() {
            0 => return EMPTY,
            1 if !self.is_flag(filled) => return CONSTANT,
            _ => {}
        }
        let (words, mean_words) = categories.words();
        let wording = match self.asked {
            None => guess::wording(&self.column.name, &categories, &words, mean_words),
            Some(FieldKind::Text) => Wording::Text,
            Some(_) => Wording::Categories,
        };
        let tally = match wording {
            Wording::Keys => return KEYS,
            Wording::Categories => &categories,
            Wording::Text => &words,
        };
        let mut kept =
            tally.commonest(if filled >= MANY_ROWS && tally.counts.len() >= MANY_ROWS { 2 } else { 1 });
        if kept.is_empty() && self.asked.is_some() {
            kept = tally.commonest(1);
        }
        let terms = kept.iter().map(|(term, _)| (*term).to_owned()).collect();
        let idf = |&(_, rows): &(&str, usize)| nettention_graph::idf(filled, rows);
        match wording {
            _ if kept.is_empty() => KEYS,
            Wording::Text => Ok(Rule::Text { words: terms, idf: kept.iter().map(idf).collect() }),
            _ => Ok(Rule::Categorical { categories: terms }),
        }
    }
}

/// The commonest features; numbers in their order, so that blocks hold adjacent ones.
fn features(names: &[String], matrix: &Sparse) -> Verdict {
    let mut counts = vec![0_usize; names.len()];
    matrix.indices().iter().for_each(|&feature| counts[feature as usize] += 1);
    let mut kept: Vec<_> = names.iter().zip(counts).collect();
    kept.sort_unstable_by_key(|&(name, count)| (std::cmp::Reverse(count), name));
    kept.truncate(MOST_FEATURES);
    kept.sort_by_cached_key(|&(name, _)| (name.parse::<u64>().ok(), name));
    if kept.is_empty() {
        EMPTY
    } else {
        Ok(Rule::Features { names: kept.iter().map(|pair| pair.0.clone()).collect() })
    }
}

/// Many numeric columns as one raw matrix. Word counts and embeddings keep their values; columns in very different
/// units are brought to one scale.
fn fit_wide(candidates: &[Candidate], fitted: &mut Fitted) -> Result<(), Error> {
    const UNLIKE_UNITS: f64 = 30.0;
    let measure = |candidate: &Candidate| {
        let scan = scan::numbers(candidate.column, candidate.mark, candidate.separator)?;
        let (sorted, note) = candidate.sorted(scan, "a number")?;
        let is_key = candidate.asked.is_none()
            && sorted.len() > 1
            && guess::numbers_are_keys(&candidate.column.name, &sorted);
        let mut sizes: Vec<f64> =
            sorted.iter().filter(|&&value| value != 0.0).map(|value| value.abs()).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        // One wild cell would move a mean so far that the rest of its column became zero.
        let size = sizes.get(sizes.len() / 2).copied().unwrap_or(0.0);
        Ok((is_key, size, note))
    };
    let measures: Vec<Result<_, Error>> = candidates.par_iter().map(measure).collect();
    let (mut columns, mut sizes) = (Vec::new(), Vec::new());
    for (candidate, measure) in candidates.iter().zip(measures) {
        let (name, (is_key, size, note)) = (candidate.column.name.clone(), measure?);
        fitted.typed_notes.extend(note);
        if is_key {
            fitted.dropped.push(Dropped::new(name, KEYS.unwrap_err()));
        } else {
            columns.push(name);
            sizes.push(size);
        }
    }
    if columns.is_empty() {
        return Ok(());
    }
    let used = || sizes.iter().copied().filter(|size| size.is_normal());
    let rescale = used().fold(0.0, f64::max) > UNLIKE_UNITS * used().fold(f64::INFINITY, f64::min);
    let scales =
        sizes.iter().map(|&size| if rescale && size.is_normal() { 1.0 / size } else { 1.0 }).collect();
    let scaled = if rescale { ", each divided by its median size" } else { "" };
    fitted.typed_notes.push(Note::statement(format_args!(
        "{} numeric columns are read as one matrix{scaled}",
        columns.len()
    )));
    let mark = candidates.iter().find_map(|candidate| candidate.mark);
    fitted.encoding.parts.push(Part::new("numbers", Rule::Wide { columns, scales, mark }));
    Ok(())
}
