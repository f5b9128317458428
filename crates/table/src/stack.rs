//! The parts of a table, one below the other.

use foldhash::HashMap;

use crate::table::Values;
use crate::{Column, Error, SparseRows, Table};

impl Table {
    /// The rows of all `parts`, which have the first one's columns in its order.
    ///
    /// # Errors
    /// If a column holds lists in one part and cells in another, or matrices of two widths.
    pub fn stack(parts: &[&Self]) -> Result<Self, Error> {
        let Some(first) = parts.first() else { return Ok(Self::default()) };
        let column = |(at, column): (usize, &Column)| {
            let pieces: Option<Vec<&Column>> =
                parts.iter().filter(|part| part.rows() > 0).map(|part| part.columns.get(at)).collect();
            let values = pieces.and_then(|pieces| stacked(&pieces));
            let values = values.ok_or_else(|| Error::Parts(column.name.clone()))?;
            Ok(Column { name: column.name.clone(), values })
        };
        let mut table =
            Self::new(first.columns.iter().enumerate().map(column).collect::<Result<_, Error>>()?)?;
        table.separator = first.separator;
        Ok(table)
    }
}

fn stacked(pieces: &[&Column]) -> Option<Values> {
    if let Some(numbers) = pieces.iter().map(|piece| piece.as_numbers()).collect::<Option<Vec<_>>>() {
        return Some(Values::Numbers(numbers.concat()));
    }
    if pieces.iter().all(|piece| piece.is_scalar()) {
        return Some(Values::Text(
            pieces.iter().flat_map(|piece| (0..piece.rows()).map(|row| piece.cell(row))).collect(),
        ));
    }
    let (mut rows, mut names, mut positions) =
        (SparseRows::with_capacity(0, 0), Vec::new(), HashMap::default());
    let mut position = |name: &String| {
        *positions.entry(name.clone()).or_insert_with(|| {
            names.push(name.clone());
            names.len() - 1
        })
    };
    let width = pieces[0].as_matrix().map(|matrix| matrix.cols());
    for piece in pieces {
        let (columns, matrix): (Vec<usize>, _) = match (&piece.values, width) {
            (Values::Matrix(matrix), Some(width)) if matrix.cols() == width => ((0..width).collect(), matrix),
            (Values::Features { names: own, matrix }, None) => {
                (own.iter().map(&mut position).collect(), matrix)
            }
            _ => return None,
        };
        for row in matrix.outer_iterator() {
            let mut entries = Vec::from_iter(row.iter().map(|(column, &value)| (columns[column], value)));
            entries.sort_by_key(|entry| entry.0);
            entries.dedup_by_key(|entry| entry.0);
            entries.into_iter().for_each(|(column, value)| rows.push(column, value));
            rows.end_row();
        }
    }
    Some(match width {
        Some(width) => Values::Matrix(rows.finish(width)),
        None => Values::Features { matrix: rows.finish(names.len()), names },
    })
}
