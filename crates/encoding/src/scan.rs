//! Reading a whole column as numbers or dates.

use crate::{Column, Date, DateOrder, DecimalMark, Error, Number, is_missing};

/// One value per row, NaN where there is none.
pub(crate) struct Scan {
    pub values: Vec<f64>,
    /// The rows whose cell is neither a value nor a word for none.
    pub unreadable: Vec<usize>,
}

fn scan(column: &Column, read: impl Fn(&str) -> Option<Result<f64, String>>) -> Result<Scan, Error> {
    let mut scan = Scan { values: Vec::with_capacity(column.rows()), unreadable: Vec::new() };
    for row in 0..column.rows() {
        let cell = column.cell(row);
        let value = read(&cell).transpose().map_err(|doubt| Error::value(column, row, doubt))?;
        if value.is_none() && !is_missing(&cell) {
            scan.unreadable.push(row);
        }
        scan.values.push(value.unwrap_or(f64::NAN));
    }
    Ok(scan)
}

/// `True` and `False`, as pandas writes indicator columns.
pub(crate) fn truth(cell: &str) -> Option<f64> {
    ["false", "true"].iter().position(|word| cell.eq_ignore_ascii_case(word)).map(|value| value as f64)
}

pub(crate) fn numbers(
    column: &Column,
    mark: Option<DecimalMark>,
    separator: Option<u8>,
) -> Result<Scan, Error> {
    if let Some(numbers) = column.as_numbers() {
        return Ok(Scan { values: numbers.to_vec(), unreadable: Vec::new() });
    }
    scan(column, |cell| match Number::parse(cell) {
        Some(number) => {
            Some(number.value(mark.or(number.usual_mark(separator))).ok_or_else(|| number.doubt()))
        }
        None => truth(cell).map(Ok),
    })
}

pub(crate) fn dates(
    column: &Column,
    order: Option<DateOrder>,
    last_year: Option<u16>,
) -> Result<Scan, Error> {
    scan(column, |cell| {
        Some(Date::parse(cell)?.until(last_year).value(order).ok_or_else(|| Date::DOUBT.to_owned()))
    })
}

/// The first decimal mark that a cell proves.
pub(crate) fn proven_mark(column: &Column) -> Option<DecimalMark> {
    let rows = if column.as_numbers().is_some() { 0 } else { column.rows() };
    let cells = (0..rows).map(|row| column.cell(row));
    cells
        .filter(|cell| cell.bytes().any(|byte| matches!(byte, b'.' | b',')))
        .find_map(|cell| Number::parse(&cell)?.mark())
}

/// Such a date leaves neither its order nor its century open.
pub(crate) fn starts_with_year(cell: &str) -> bool {
    cell.bytes().take(4).all(|byte| byte.is_ascii_digit())
}

/// The order that the cells prove. A column that proves both has no one reading.
pub(crate) fn proven_order(column: &Column) -> Result<Option<DateOrder>, Error> {
    let shown = |row| {
        let cell = column.cell(row);
        if starts_with_year(&cell) { None } else { Some((row, Date::parse(&cell)?.order()?)) }
    };
    let mut proofs = (0..column.rows()).filter_map(shown);
    let Some((first, order)) = proofs.next() else { return Ok(None) };
    match proofs.find(|proof| proof.1 != order) {
        None => Ok(Some(order)),
        Some((row, _)) => {
            let other = column.cell(first);
            Err(Error::value(column, row, format!("has day and month in another order than {other:?}")))
        }
    }
}
