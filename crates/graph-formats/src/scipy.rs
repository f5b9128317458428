//! SciPy's sparse matrices, which are saved as several arrays.

use nettention_events::{refusal, refuse, shown};
use nettention_graph::Sparse;

use super::arrays::{Array, Arrays, Dense, from_entries, from_rows};
use super::numbers::Numbers;
use crate::{Error, Result};

const PARTS: [&str; 10] =
    ["data", "shape", "format", "indices", "indptr", "row", "col", "coords", "offsets", "_is_array"];

/// Puts together parts such as `adj_data`, `adj_indices`, `adj_indptr` and `adj_shape`, as the matrix `adj`.
pub(super) fn join_parts(arrays: &mut Arrays) {
    let prefixes = arrays.0.iter().filter_map(|(name, _)| Some(name.strip_suffix("shape")?.to_owned()));
    for prefix in Vec::from_iter(prefixes) {
        let mut take =
            |part: &str| Some((part.to_owned(), arrays.take(&[&format!("{prefix}{part}")])?.array));
        let Some(data) = take("data") else {
            take("shape");
            continue;
        };
        let parts = Arrays(std::iter::once(data).chain(PARTS.into_iter().filter_map(take)).collect());
        let name =
            prefix.strip_suffix(['_', '.']).unwrap_or(if prefix.is_empty() { "matrix" } else { &prefix });
        arrays.0.push((name.into(), matrix(parts).map(Array::Sparse)));
    }
}

fn matrix(mut parts: Arrays) -> Result<Sparse> {
    let format = parts.take(&["format"]).map(|named| named.read(Array::into_texts)).transpose()?;
    let is_compressed = parts.0.iter().any(|part| part.0 == "indptr");
    let format =
        format.map_or_else(|| if is_compressed { "csr" } else { "coo" }.into(), |texts| texts.concat());
    let mut part = |name: &str| match parts.take(&[name]) {
        Some(named) => named.read(|array| {
            if let Array::Dense(dense) = array { Ok(dense) } else { refuse!("it must hold numbers") }
        }),
        None => Err(refusal!("a matrix in the layout {} needs the array {name}", shown(&format))),
    };
    let [rows, columns] = part("shape")?.numbers.map(|length| length as usize)[..] else {
        refuse!("its shape must have two numbers")
    };
    let data = part("data")?;
    let (shape, values) = ((rows, columns), data.numbers.map(|value| value as f32));
    let mut positions = |name: &str| part(name).map(|dense| dense.numbers.positions());
    match &*format {
        "csr" => from_rows(shape, &positions("indptr")?, positions("indices")?, values),
        "csc" => Ok(from_rows((columns, rows), &positions("indptr")?, positions("indices")?, values)?
            .transpose_into()),
        "coo" => {
            let (rows, columns) = match positions("coords") {
                Ok(mut both) => {
                    let columns = both.split_off(both.len() / 2);
                    (both, columns)
                }
                Err(_) => (positions("row")?, positions("col")?),
            };
            if rows.len() != values.len() || columns.len() != values.len() {
                return Err(mismatch());
            }
            from_entries(
                shape,
                rows.into_iter()
                    .zip(columns)
                    .zip(values)
                    .map(|((row, column), value)| (row, column, value))
                    .collect(),
            )
        }
        "bsr" => {
            from_entries(shape, blocks(rows, &positions("indptr")?, &positions("indices")?, &data, &values)?)
        }
        "dia" => from_entries(shape, diagonals(shape, &part("offsets")?.numbers, &data, &values)?),
        _ => refuse!("SciPy's layout {} is not read; save the matrix as CSR", shown(&format)),
    }
}

fn mismatch() -> Error {
    Error::damaged("the index of a sparse matrix does not match its entries")
}

/// The entries of compressed rows of dense blocks. Each row of `data` is one block.
fn blocks(
    rows: usize,
    starts: &[u32],
    columns: &[u32],
    data: &Dense,
    values: &[f32],
) -> Result<Vec<(u32, u32, f32)>> {
    let height = rows / starts.len().saturating_sub(1).max(1);
    let width = data.columns / height.max(1);
    let is_whole = height * width == data.columns && height * starts.len().saturating_sub(1) == rows;
    if !is_whole
        || width == 0
        || !starts.is_sorted()
        || starts.last().is_some_and(|&last| last as usize > columns.len().min(data.rows))
    {
        return Err(mismatch());
    }
    let place = |block: usize, size: usize, within: usize| {
        u32::try_from(block.saturating_mul(size).saturating_add(within)).unwrap_or(u32::MAX)
    };
    let mut entries = Vec::new();
    for (row, span) in starts.windows(2).enumerate() {
        for block in span[0] as usize..span[1] as usize {
            let cells = values[block * data.columns..][..data.columns].iter().enumerate();
            entries.extend(cells.filter(|cell| *cell.1 != 0.0).map(|(at, &value)| {
                (place(row, height, at / width), place(columns[block] as usize, width, at % width), value)
            }));
        }
    }
    Ok(entries)
}

/// The entries of diagonals. Each row of `data` is one, with a value for each column of the matrix.
fn diagonals(
    shape: (usize, usize),
    offsets: &Numbers,
    data: &Dense,
    values: &[f32],
) -> Result<Vec<(u32, u32, f32)>> {
    if offsets.len() != data.rows {
        return Err(mismatch());
    }
    let offsets = offsets.map(|offset| offset as i64);
    let entry = |(at, &value): (usize, &f32)| {
        let (diagonal, column) = if data.is_by_column {
            (at % data.rows, at / data.rows)
        } else {
            (at / data.columns, at % data.columns)
        };
        let row = u32::try_from((column as i64).checked_sub(offsets[diagonal])?).ok()?;
        (value != 0.0 && (row as usize) < shape.0 && column < shape.1).then_some((row, column as u32, value))
    };
    Ok(values.iter().enumerate().filter_map(entry).collect())
}
