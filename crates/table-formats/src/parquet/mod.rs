//! Parquet tables, with plain columns and lists.

mod arrow;
mod column;
mod pandas;

use bytes::Bytes;
use column::Context;
use nettention_events::notes::Note;
use nettention_events::{listed, refuse};
use nettention_table::Table;
use parquet::basic::{Compression, Type};
use parquet::file::reader::{FileReader, SerializedFileReader};
use rayon::prelude::*;

use super::guard::guarded;
use crate::{Error, FrameIndex, Input, Result, StatedTable, limits};

pub(crate) fn table(input: &Input) -> Result<StatedTable> {
    guarded(|| {
        let file = SerializedFileReader::new(Bytes::copy_from_slice(&input.bytes)).map_err(Error::damaged)?;
        let (groups, schema) = (file.metadata().row_groups(), file.metadata().file_metadata().schema_descr());
        let chunks = || groups.iter().flat_map(|group| group.columns());
        if chunks().any(|chunk| chunk.compression() == Compression::LZO) {
            refuse!("it is compressed with LZO, which is not read; save it with snappy or zstd");
        }
        let total = |sizes: &mut dyn Iterator<Item = i64>| {
            sizes.fold(0_u64, |sum, size| sum.saturating_add(size as u64))
        };
        limits::check_unpacked(
            total(&mut chunks().map(|chunk| chunk.uncompressed_size())),
            input.bytes.len(),
        )?;
        limits::check_cells(0, schema.num_columns(), 0)?;
        limits::check_cells(
            total(&mut chunks().map(|chunk| chunk.num_values())) as usize,
            1,
            input.bytes.len(),
        )?;
        let is_flat = |at: &usize| {
            let column = schema.column(*at);
            column.max_rep_level() <= 1
                && (column.physical_type() != Type::FIXED_LEN_BYTE_ARRAY || column.type_length() > 0)
        };
        let (flat, nested): (Vec<usize>, Vec<usize>) = (0..schema.num_columns()).partition(is_flat);
        let entries = file.metadata().file_metadata().key_value_metadata();
        let metadata = |key: &str| entries?.iter().find(|entry| entry.key == key)?.value.as_deref();
        let outermost = Vec::from_iter(schema.root_schema().get_fields().iter().map(|field| field.name()));
        let fixed = metadata("ARROW:schema").and_then(|text| arrow::fixed_size_lists(text, &outermost));
        let is_fixed = |at| fixed.iter().flatten().any(|name| name == schema.get_column_root(at).name());
        let context = |at| Context { is_fixed: is_fixed(at), packed: input.bytes.len() };
        let columns: Vec<_> = flat.par_iter().map(|&at| column::read(&file, at, context(at))).collect();
        let mut columns: Vec<_> = columns.into_iter().collect::<Result<_>>()?;
        let index = metadata("pandas").and_then(|text| FrameIndex::restore(text, &mut columns));
        let unused = listed(nested.iter().map(|&at| column::name(&schema.column(at))));
        let note = Note::warning(format_args!("nested too deep, and not used: {unused}"));
        let notes = Vec::from_iter((!nested.is_empty()).then_some(note));
        Ok(StatedTable { index, notes, ..StatedTable::new(Table::new(columns).map_err(Error::damaged)?) })
    })
}

#[cfg(test)]
mod tests {
    use parquet::data_type::{Int64Type, Int96, Int96Type};
    use parquet::file::writer::SerializedFileWriter;
    use parquet::schema::parser::parse_message_type;

    use super::*;

    #[test]
    fn times_keep_their_fractions_of_a_second() {
        let schema = "message times { required int64 ms (TIMESTAMP(MILLIS,true)); \
                      required int64 ns (TIMESTAMP(NANOS,false)); required int96 old; }";
        let schema = parse_message_type(schema).unwrap().into();
        let mut file = SerializedFileWriter::new(Vec::new(), schema, Default::default()).unwrap();
        let mut group = file.next_row_group().unwrap();
        for values in [[1_250, -1], [1_000_000_001, 0]] {
            let mut column = group.next_column().unwrap().unwrap();
            column.typed::<Int64Type>().write_batch(&values, None, None).unwrap();
            column.close().unwrap();
        }
        let mut column = group.next_column().unwrap().unwrap();
        let values = [vec![5_000, 0, 2_440_589], vec![0, 0, 5_373_484]].map(Int96::from);
        column.typed::<Int96Type>().write_batch(&values, None, None).unwrap();
        column.close().unwrap();
        group.close().unwrap();

        let found = table(&Input::new("times", file.into_inner().unwrap().into()).unwrap()).unwrap().table;
        let cells = found.columns().iter().map(|column| [0, 1].map(|row| column.cell(row)));
        let expected = [
            ["1970-01-01 00:00:01.250", "1969-12-31 23:59:59.999"],
            ["1970-01-01 00:00:01.000000001", "1970-01-01"],
            ["1970-01-02 00:00:00.000005", "9999-12-31"],
        ];
        assert_eq!(Vec::from_iter(cells), expected);
    }
}
