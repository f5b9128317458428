//! Labels that are amounts.

use nettention_encoding::{DecimalMark, Number, Table, fold, is_missing};

use super::{Context, Tally};
use crate::error::{refusal, shown};
use crate::{ReadOptions, Result};

/// The cells of each other column that are searched for a decimal mark.
const SAMPLE: usize = 2000;

/// The decimal mark of labels that are mostly numbers.
pub(super) fn mark(
    column: &str,
    items: &Tally,
    others: &Table,
    options: &ReadOptions,
    context: Context,
) -> Result<Option<DecimalMark>> {
    let filled = Vec::from_iter(items.cells.iter().filter(|cell| !is_missing(cell)));
    let numbers = Vec::from_iter(filled.iter().filter_map(|&cell| Some((cell, Number::parse(cell)?))));
    if 10 * numbers.len() < 9 * filled.len() {
        return Ok(None);
    }
    let proven = options.decimal.or_else(|| numbers.iter().find_map(|(_, number)| number.mark()));
    let proven = proven.or(options.saved_labels.as_ref().and_then(|saved| saved.decimal));
    let Some(&(cell, unclear)) = numbers.iter().find(|(_, number)| number.value(proven).is_none()) else {
        return Ok(proven);
    };
    match grouping(&numbers, unclear).or_else(|| of_table(others)).or(unclear.usual_mark(others.separator()))
    {
        None if numbers.len() > 2 && !context.is_as_typed() => {
            let (column, value, doubt) = (shown(column), shown(cell), unclear.doubt());
            Err(nettention_table::settling(refusal!("in the label {column}, {value} {doubt}"), cell))
        }
        mark => Ok(mark),
    }
}

/// Beside `980` and no `1250`, `1.250` has its thousands grouped.
fn grouping(numbers: &[(&str, Number)], unclear: Number) -> Option<DecimalMark> {
    let largest =
        numbers.iter().filter_map(|(_, number)| number.value(None)).map(f64::abs).reduce(f64::max)?;
    let size = |mark| unclear.value(Some(mark)).map(f64::abs);
    let is_comma = size(DecimalMark::Comma) > size(DecimalMark::Point);
    // Few measured values happen to be whole.
    let whole = numbers.iter().filter(|(_, number)| number.value(None).is_some()).count();
    let small = |(_, number): &&(&str, Number)| {
        let sizes =
            [DecimalMark::Point, DecimalMark::Comma].map(|mark| number.value(Some(mark)).map(f64::abs));
        sizes[0] != sizes[1] && sizes.iter().any(|&size| size < Some(100.0))
    };
    let is_grouped = (100.0..1000.0).contains(&largest)
        && 2 * numbers.iter().filter(small).count() > numbers.len() - whole;
    is_grouped.then_some(if is_comma { DecimalMark::Comma } else { DecimalMark::Point })
}

/// The mark that a column of numbers proves.
fn of_table(table: &Table) -> Option<DecimalMark> {
    table.columns().iter().filter(|column| column.as_numbers().is_none()).find_map(|column| {
        let cells = (0..column.rows()).map(|row| column.cell(row)).filter(|cell| !is_missing(cell));
        let numbers: Option<Vec<Number>> = cells.take(SAMPLE).map(|cell| Number::parse(&cell)).collect();
        numbers?.into_iter().find_map(Number::mark)
    })
}

pub(super) fn values(names: &[String], mark: Option<DecimalMark>) -> Vec<Option<f64>> {
    let mark = mark.or_else(|| names.iter().find_map(|name| Number::parse(name)?.mark()));
    let value = |name: &String| match Number::parse(name) {
        Some(number) => number.value(mark.or(Some(DecimalMark::Point))).filter(|value| value.is_finite()),
        None => ["none", "nil"].contains(&&*fold(name)).then_some(0.0),
    };
    names.iter().map(value).collect()
}
