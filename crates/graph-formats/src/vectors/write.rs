//! Writing vectors, with the fewest digits that give each value back.

use std::io::{self, Write};
use std::path::Path;

use nettention_graph::Vectors;
use nettention_table_formats::{push_cell, write_seekable};
use rayon::prelude::*;

use super::format::VectorFormat;
use crate::{Result, npz};

/// The values that one thread spells at a time.
const BLOCK: usize = 1 << 15;

/// Writes vectors in the format that the extension names, whole or not at all.
///
/// # Errors
/// If the extension names no format, the format cannot hold an id, or the file cannot be written.
pub fn write_vectors(path: &Path, vectors: &Vectors) -> Result<()> {
    let format = VectorFormat::of(path)?;
    format.check_ids(vectors.ids()).map_err(|error| error.within(path.display()))?;
    let values = vectors.values();
    let (rows, dim) = values.dim();
    write_seekable(path, |file| match format {
        VectorFormat::Csv | VectorFormat::Tsv => {
            let separator = if format == VectorFormat::Csv { ',' } else { '\t' };
            writeln!(file, "id{}", String::from_iter((0..dim).map(|column| format!("{separator}{column}"))))?;
            text(file, vectors, separator as u8, |line, id| push_cell(line, id, separator as u8))
        }
        VectorFormat::Word2Vec => {
            writeln!(file, "{rows} {dim}")?;
            text(file, vectors, b' ', |line, id| line.extend_from_slice(id.as_bytes()))
        }
        VectorFormat::Npz => {
            let mut archive = npz::Writer::new(file);
            archive.texts("ids", vectors.ids().iter())?;
            let flat = values.to_slice().expect("vectors are stored by rows");
            archive.array("vectors", "<f4", &[rows, dim], flat.iter().map(|value| value.to_le_bytes()))?;
            archive.finish()
        }
        #[cfg(feature = "parquet")]
        VectorFormat::Parquet => columns(file, vectors).map_err(|error| match error {
            parquet::errors::ParquetError::External(cause) => {
                cause.downcast().map_or_else(io::Error::other, |cause| *cause)
            }
            error => io::Error::other(error),
        }),
    })
}

fn text(
    out: &mut impl Write,
    vectors: &Vectors,
    separator: u8,
    push_id: impl Fn(&mut Vec<u8>, &str) + Sync,
) -> io::Result<()> {
    let values = vectors.values();
    let (rows, step) = (values.nrows(), BLOCK.div_ceil(values.ncols() + 1));
    let mut blocks = vec![Vec::new(); 4 * rayon::current_num_threads()];
    for first in (0..rows).step_by(step * blocks.len()) {
        blocks.par_iter_mut().enumerate().for_each(|(number, kept)| {
            // Neighbouring vectors share a cache line, so each grows on its own thread's stack.
            let (mut block, mut digits) = (std::mem::take(kept), zmij::Buffer::new());
            block.clear();
            for row in (first + number * step..rows).take(step) {
                push_id(&mut block, vectors.ids().name(row as u32));
                for &value in values.row(row) {
                    block.push(separator);
                    block.extend_from_slice(digits.format(value).as_bytes());
                }
                block.push(b'\n');
            }
            *kept = block;
        });
        blocks.iter().try_for_each(|block| out.write_all(block))?;
    }
    Ok(())
}

#[cfg(feature = "parquet")]
fn columns(out: impl Write + Send, vectors: &Vectors) -> parquet::errors::Result<()> {
    use parquet::data_type::{ByteArray, ByteArrayType, FloatType};
    use parquet::file::properties::{EnabledStatistics, WriterProperties};
    use parquet::file::writer::SerializedFileWriter;

    const GROUP_VALUES: usize = 1 << 23;
    let values = vectors.values();
    let floats = String::from_iter((0..values.ncols()).map(|column| format!("required float {column};")));
    let schema = parquet::schema::parser::parse_message_type(&format!(
        "message vectors {{ required binary id (STRING); {floats} }}"
    ))?;
    let properties = WriterProperties::builder()
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None);
    let mut file = SerializedFileWriter::new(out, schema.into(), properties.build().into())?;
    let (mut ids, step) = (vectors.ids().iter(), GROUP_VALUES.div_ceil(values.ncols() + 1));
    for rows in values.axis_chunks_iter(ndarray::Axis(0), step) {
        let mut group = file.next_row_group()?;
        let mut numbers = rows.columns().into_iter();
        let mut ids = Some(Vec::from_iter(ids.by_ref().take(step).map(ByteArray::from)));
        while let Some(mut column) = group.next_column()? {
            if let Some(ids) = ids.take() {
                column.typed::<ByteArrayType>().write_batch(&ids, None, None)?;
            } else if let Some(numbers) = numbers.next() {
                column.typed::<FloatType>().write_batch(&numbers.to_vec(), None, None)?;
            }
            column.close()?;
        }
        group.close()?;
    }
    file.close().map(drop)
}
