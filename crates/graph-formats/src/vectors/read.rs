//! Reading vectors from any tool.

use std::path::Path;

use ndarray::{Array2, ShapeBuilder};
use nettention_events::{counted, refuse, shown};
use nettention_graph::{Ids, Vectors};
use nettention_table::{DecimalMark, Number, is_key_name};
use nettention_table_formats as tables;
use nettention_table_formats::text::{self, Record, Records};
use nettention_table_formats::{Input, is_index_name, whole_number};

use crate::arrays::{Array, Arrays};
use crate::matrix::{ID_NAMES, distinct};
use crate::{Error, Format, Result, npy, npz};

/// Reads vectors from delimited text, word2vec text, Parquet, `.npz` or `.npy`. Rows without ids get the ids `0` to
/// `n-1`.
///
/// # Errors
/// If the file cannot be read, holds no matrix of numbers, or repeats an id.
pub fn read_vectors(path: &Path) -> Result<Vectors> {
    let input = Input::open(path)?;
    read(&input).map_err(|error| error.within(&input.name))
}

fn read(input: &Input) -> Result<Vectors> {
    let (ids, values) = match Format::of(input)? {
        Format::Table(tables::Format::Text) => {
            let text = input
                .text(&Default::default())
                .map_err(|_| Error::new("vectors in text must be saved as UTF-8"))?;
            word2vec(&text).unwrap_or_else(|| delimited(&text))?
        }
        Format::Npy => from_arrays(npy::arrays(&input.bytes)?)?,
        Format::Npz => from_arrays(npz::arrays(&input.bytes)?)?,
        #[cfg(feature = "parquet")]
        Format::Table(tables::Format::Parquet) => {
            from_table(tables::read_input(input, &(), &Default::default())?.table)?
        }
        _ => refuse!("vectors are read from CSV, TSV, word2vec text, Parquet, .npz and .npy"),
    };
    if values.is_empty() {
        refuse!("it holds no vectors");
    }
    let vectors = Vectors::new(ids.unwrap_or_else(|| Ids::numbered(values.nrows())), values)?;
    if let Some(((row, _), value)) = vectors.values().indexed_iter().find(|(_, value)| !value.is_finite()) {
        refuse!("the vector of {} holds {value}", shown(vectors.ids().name(row as u32)));
    }
    Ok(vectors)
}

type Found = (Option<Ids>, Array2<f32>);

fn from_arrays(mut arrays: Arrays) -> Result<Found> {
    let ids = arrays.take(&ID_NAMES).or_else(|| {
        arrays.take_only(|array| matches!(array, Array::Text(_))).filter(|named| named.array.is_ok())
    });
    let is_matrix = |array: &Array| matches!(array, Array::Dense(dense) if !dense.numbers.is_whole());
    let Some(named) =
        arrays.take(&["vectors", "embeddings", "embedding"]).or_else(|| arrays.take_only(is_matrix))
    else {
        refuse!("it has no array called vectors; its other arrays are {}", arrays.listed())
    };
    let values = named.read(|array| {
        let Array::Dense(dense) = array else { refuse!("it must be a dense matrix of numbers") };
        let shape = (dense.rows, dense.columns).set_f(dense.is_by_column);
        Array2::from_shape_vec(shape, dense.numbers.map(|value| value as f32)).map_err(Error::damaged)
    })?;
    Ok((ids.map(|named| named.read(distinct)).transpose()?, values))
}

#[cfg(feature = "parquet")]
fn from_table(mut table: nettention_table::Table) -> Result<Found> {
    let is_text = |column: &nettention_table::Column| column.is_scalar() && column.as_numbers().is_none();
    let key =
        table.position("id").or_else(|| table.columns().iter().position(is_text)).map(|at| table.remove(at));
    let ids = key.map(|key| Ids::from_distinct((0..key.rows()).map(|row| key.cell(row)))).transpose()?;
    let columns = Vec::from_iter(table.columns().iter().filter(|column| !is_index_name(&column.name)));
    if let [only] = columns[..]
        && let Some(matrix) = only.as_matrix()
    {
        return Ok((ids, matrix.to_dense()));
    }
    let mut values = Array2::zeros((table.rows(), columns.len()));
    for (column, mut values) in columns.into_iter().zip(values.columns_mut()) {
        let Some(numbers) = column.as_numbers() else {
            refuse!("column {} does not hold floats", shown(&column.name))
        };
        values.iter_mut().zip(numbers).for_each(|(value, &number)| *value = number as f32);
    }
    Ok((ids, values))
}

/// Rows of text, as they arrive.
#[derive(Default)]
struct Rows {
    ids: Ids,
    values: Vec<f32>,
    count: usize,
}

impl Rows {
    fn push<'a>(&mut self, id: Option<&str>, cells: impl Iterator<Item = &'a str>, dim: usize) -> Result<()> {
        if let Some(id) = id.filter(|id| self.ids.insert(id) as usize != self.count) {
            refuse!("the id {} has a vector already", shown(id));
        }
        let before = self.values.len();
        for (cell, position) in cells.zip(0..) {
            let with_comma = || Some(Number::parse(cell)?.value(Some(DecimalMark::Comma))? as f32);
            match cell.parse::<f32>().ok().or_else(with_comma).filter(|value| value.is_finite()) {
                Some(value) => self.values.push(value),
                None => refuse!("dimension {position}: {} is not a finite number", shown(cell)),
            }
        }
        if self.values.len() - before != dim {
            refuse!("{} where the other rows have {dim}", counted(self.values.len() - before, "value"));
        }
        self.count += 1;
        Ok(())
    }

    fn finish(self, dim: usize) -> Result<Found> {
        let values = Array2::from_shape_vec((self.count, dim), self.values).map_err(Error::damaged)?;
        Ok(((!self.ids.is_empty()).then_some(self.ids), values))
    }
}

/// `None` unless the text starts with a count and a dimension that its first row bears out.
fn word2vec(text: &str) -> Option<Result<Found>> {
    let mut records = Records::new(text, b' ');
    let lines = std::iter::from_fn(|| records.next_line()).zip(1..);
    let mut lines = lines.filter(|(line, _)| !line.trim().is_empty()).peekable();
    let sizes: Vec<usize> =
        lines.next()?.0.split_ascii_whitespace().map(|size| size.parse().ok()).collect::<Option<_>>()?;
    let [count, dim] = sizes[..] else { return None };
    if lines.peek()?.0.split_ascii_whitespace().count() <= dim {
        return None;
    }
    let mut rows = Rows::default();
    let read = lines.try_for_each(|(line, number)| {
        let mut cells = line.split_ascii_whitespace();
        rows.push(cells.next(), cells, dim).map_err(|error| error.at(number))
    });
    Some(read.and_then(|()| match rows.count {
        found if found == count => rows.finish(dim),
        found => Err(Error::damaged(format_args!("it declares {count} vectors and holds {found}"))),
    }))
}

fn delimited(text: &str) -> Result<Found> {
    let (header, mut records) = text::vector_rows(text)?;
    let (mut rows, mut row) = (Rows::default(), Record::default());
    records.clone().read(&mut row, text::is_plain_comment)?;
    let (width, name) = (header.as_ref().unwrap_or(&row).used().max(row.used()), |at| {
        header.as_ref().map(|header| header.cell(at))
    });
    let is_fraction =
        |cell: &str| cell.contains(['.', ',']) && Number::parse(cell).is_some() && whole_number(cell) == cell;
    let named = (0..width).find(|&at| name(at).is_some_and(|name| is_key_name(name) && !is_index_name(name)));
    let first = (name(0) != Some("0") && !is_fraction(row.cell(0))).then_some(0);
    let key = named
        .or_else(|| (0..width).find(|&at| Number::parse(row.cell(at)).is_none() && !row.cell(at).is_empty()))
        .or(first);
    let is_value = |at: &usize| Some(*at) != key && (*at > 0 || !name(0).is_some_and(is_index_name));
    let dim = (0..width).filter(is_value).count();
    while records.read(&mut row, text::is_plain_comment)? {
        let cells = (0..row.used()).filter(is_value).map(|at| row.cell(at));
        rows.push(key.map(|at| row.cell(at)), cells, dim).map_err(|error| error.at(row.line))?;
    }
    rows.finish(dim)
}
