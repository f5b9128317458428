//! Cells of node tables that are not the text which they seem to be.

use nettention_encoding::{Column, fold};
use nettention_table_formats::Lists;

use crate::named_table::NamedTable;
use crate::names::NULL;
use crate::{ReadOptions, Result};

/// Makes a database's `\N` blank, and lists of numbers such as `[0.5, -1]` the rows of a matrix.
pub(super) fn revise(input: &mut NamedTable, options: &ReadOptions) -> Result<()> {
    for position in 0..input.table.columns().len() {
        let column = &input.table.columns()[position];
        if !column.is_scalar() || column.as_numbers().is_some() {
            continue;
        }
        let cells = || (0..column.rows()).map(|row| column.cell(row));
        let mut asked = options.types.iter().map(|asked| &asked.0).chain(&options.label).chain(&options.id);
        let revised = match vectors(column)? {
            Some(vectors) if !asked.any(|name| fold(name) == fold(&column.name)) => vectors,
            _ if cells().any(|cell| cell == NULL) => {
                Column::text(&column.name, cells().map(|cell| if cell == NULL { "".into() } else { cell }))
            }
            _ => continue,
        };
        input.table.replace(position, revised)?;
    }
    Ok(())
}

/// Python separates the numbers by commas, NumPy by spaces, and PostgreSQL puts them in braces.
fn vectors(column: &Column) -> Result<Option<Column>> {
    let mut lists = Lists::default();
    for cell in (0..column.rows()).map(|row| column.cell(row)) {
        if !cell.is_empty() && cell != NULL {
            let Some(inside) =
                cell.strip_prefix(['[', '{', '(']).and_then(|rest| rest.strip_suffix([']', '}', ')']))
            else {
                return Ok(None);
            };
            let items = inside.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty());
            // An accountant's `(5)` is one number.
            if items.clone().any(|item| item.parse::<f32>().is_err())
                || cell.starts_with('(') && !cell.contains(", ")
            {
                return Ok(None);
            }
            items.for_each(|item| lists.push(item));
        }
        lists.end_row();
    }
    Ok(Some(lists.finish(&column.name)?).filter(|column| column.as_matrix().is_some()))
}
