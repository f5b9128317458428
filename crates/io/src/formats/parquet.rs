//! Parquet tables, with plain columns and lists.

use bytes::Bytes;
use chrono::DateTime;
use nettention_encoding::notes::Note;
use nettention_encoding::{Cells, Column, Table};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;
use rayon::prelude::*;

use super::guard::guarded;
use super::lists::Lists;
use crate::error::{listed, refuse, shown};
use crate::input::Input;
use crate::named_table::NamedTable;
use crate::{Error, Result, limits};

const BATCH: usize = 1 << 14;

pub(crate) fn table(input: &Input) -> Result<NamedTable> {
    guarded(|| {
        let file = SerializedFileReader::new(Bytes::copy_from_slice(&input.bytes)).map_err(Error::damaged)?;
        let (groups, schema) = (file.metadata().row_groups(), file.metadata().file_metadata().schema_descr());
        let chunks = || groups.iter().flat_map(|group| group.columns());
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
        let columns: Vec<_> = flat.par_iter().map(|&at| column(&file, at, input.bytes.len())).collect();
        let mut columns = columns.into_iter().collect::<Result<Vec<_>>>()?;
        columns.extend(columns.first().and_then(|first| range_index(&file, first.rows())));
        let table = Table::new(columns).map_err(Error::damaged)?;
        let mut sheet = NamedTable::new(&input.name, table);
        if !nested.is_empty() {
            sheet.notes.push(Note::warning(format_args!(
                "nested too deep, and not used: {}",
                listed(nested.iter().map(|&at| name(&schema.column(at))))
            )));
        }
        Ok(sheet)
    })
}

/// pandas stores an index of evenly spaced integers as a description only. One that has a name is a column.
fn range_index(file: &SerializedFileReader<Bytes>, rows: usize) -> Option<Column> {
    let entries = file.metadata().file_metadata().key_value_metadata()?;
    let json = entries.iter().find(|entry| entry.key == "pandas")?.value.as_ref()?;
    let index = &serde_json::from_str::<serde_json::Value>(json).ok()?["index_columns"][0];
    let (start, step) = (i128::from(index["start"].as_i64()?), i128::from(index["step"].as_i64()?));
    Some(Column::text(index["name"].as_str()?, (0..rows as i128).map(|row| (start + row * step).to_string())))
}

fn name(column: &ColumnDescriptor) -> String {
    let (first, rest) =
        column.path().parts().split_first().map_or(("", &[][..]), |(first, rest)| (first, rest));
    let rest =
        rest.iter().map(String::as_str).filter(|part| !["list", "element", "item", "array"].contains(part));
    Vec::from_iter(std::iter::once(first).chain(rest)).join(".")
}

/// The cells of one column, as they arrive.
enum Sink {
    Text(Cells),
    Numbers(Vec<f64>),
    Lists { lists: Lists, has_rows: bool },
}

/// One stored value.
enum Value<'a> {
    Text(&'a str),
    Whole(i128),
    Number(f64),
    Null,
}

struct Collector<'a> {
    column: &'a ColumnDescriptor,
    sink: Sink,
    /// The units of a day, if whole numbers are times.
    per_day: Option<i128>,
    /// What whole numbers are divided by, if they are decimals.
    scale: Option<f64>,
    /// The size of what was collected, and of the file.
    unpacked: usize,
    packed: usize,
}

fn column(file: &SerializedFileReader<Bytes>, at: usize, packed: usize) -> Result<Column> {
    let column = &*file.metadata().file_metadata().schema_descr().column(at);
    let mut collector = Collector::new(column, packed);
    for group in 0..file.num_row_groups() {
        let reader = file
            .get_row_group(group)
            .and_then(|group| group.get_column_reader(at))
            .map_err(Error::damaged)?;
        collector
            .read(reader)
            .map_err(|error| Error::new(format_args!("column {}: {error}", shown(&name(column)))))?;
    }
    match collector.sink {
        Sink::Text(cells) => Ok(Column::cells(name(column), cells)),
        Sink::Numbers(numbers) => Ok(Column::numbers(name(column), numbers)),
        Sink::Lists { mut lists, has_rows } => {
            if has_rows {
                lists.end_row();
            }
            lists.finish(&name(column))
        }
    }
}

impl<'a> Collector<'a> {
    fn new(column: &'a ColumnDescriptor, packed: usize) -> Self {
        const DAY: i128 = 86_400;
        let per_day = match (column.converted_type(), column.logical_type_ref()) {
            (ConvertedType::DATE, _) => Some(1),
            (ConvertedType::TIMESTAMP_MILLIS, _) => Some(DAY * 1_000),
            (ConvertedType::TIMESTAMP_MICROS, _) => Some(DAY * 1_000_000),
            (_, Some(LogicalType::Timestamp(time))) => Some(match time.unit {
                TimeUnit::MILLIS => DAY * 1_000,
                TimeUnit::MICROS => DAY * 1_000_000,
                TimeUnit::NANOS => DAY * 1_000_000_000,
            }),
            _ => (column.physical_type() == Type::INT96).then_some(DAY * 1_000),
        };
        let is_fraction = column.converted_type() == ConvertedType::DECIMAL && column.type_scale() != 0;
        let scale = is_fraction.then(|| 10_f64.powi(column.type_scale()));
        let is_half = matches!(column.logical_type_ref(), Some(LogicalType::Float16));
        let sink = match column.physical_type() {
            _ if column.max_rep_level() > 0 => Sink::Lists { lists: Lists::default(), has_rows: false },
            Type::FLOAT | Type::DOUBLE => Sink::Numbers(Vec::new()),
            _ if is_fraction || is_half => Sink::Numbers(Vec::new()),
            _ => Sink::Text(Cells::default()),
        };
        Self { column, sink, per_day, scale, unpacked: 0, packed }
    }

    fn read(&mut self, reader: ColumnReader) -> Result<()> {
        let is_unsigned =
            matches!(self.column.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
        match reader {
            ColumnReader::BoolColumnReader(reader) => {
                self.each(reader, |to, &value| to.push(Value::Text(if value { "True" } else { "False" })))
            }
            ColumnReader::Int32ColumnReader(reader) => self.each(reader, |to, &value| {
                to.push(Value::Whole(if is_unsigned { (value as u32).into() } else { value.into() }))
            }),
            ColumnReader::Int64ColumnReader(reader) => self.each(reader, |to, &value| {
                to.push(Value::Whole(if is_unsigned { (value as u64).into() } else { value.into() }))
            }),
            ColumnReader::Int96ColumnReader(reader) => {
                self.each(reader, |to, value| to.push(Value::Whole(value.to_millis().into())))
            }
            ColumnReader::FloatColumnReader(reader) => {
                self.each(reader, |to, &value| to.push(Value::Number(value.into())))
            }
            ColumnReader::DoubleColumnReader(reader) => {
                self.each(reader, |to, &value| to.push(Value::Number(value)))
            }
            ColumnReader::ByteArrayColumnReader(reader) => {
                self.each(reader, |to, value| to.push_bytes(value.data()))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                self.each(reader, |to, value| to.push_bytes(value.data()))
            }
        }
    }

    fn each<T: DataType>(
        &mut self,
        mut reader: ColumnReaderImpl<T>,
        push: impl Fn(&mut Self, &T::T),
    ) -> Result<()> {
        loop {
            let (mut depths, mut repeats, mut values) = (Vec::new(), Vec::new(), Vec::new());
            let read = reader.read_records(BATCH, Some(&mut depths), Some(&mut repeats), &mut values);
            let (levels, mut values) = (read.map_err(Error::damaged)?.2, values.iter());
            if levels == 0 {
                return Ok(());
            }
            for level in 0..levels {
                if let Sink::Lists { lists, has_rows } = &mut self.sink
                    && repeats.get(level) == Some(&0)
                    && std::mem::replace(has_rows, true)
                {
                    lists.end_row();
                }
                let before = self.unpacked;
                self.unpacked += 1;
                if depths.get(level).is_some_and(|&depth| depth < self.column.max_def_level()) {
                    self.push(Value::Null);
                } else {
                    let Some(value) = values.next() else { refuse!("it has too few values") };
                    push(self, value);
                }
                limits::check_growth(before, self.unpacked, self.packed)?;
            }
        }
    }

    fn push_bytes(&mut self, bytes: &[u8]) {
        match (self.column.logical_type_ref(), bytes) {
            (Some(LogicalType::Float16), &[low, high]) => {
                self.push(Value::Number(half(u16::from_le_bytes([low, high]))))
            }
            (_, [first, ..]) if self.column.converted_type() == ConvertedType::DECIMAL => {
                let sign = if *first >= 0x80 { -1 } else { 0 };
                self.push(Value::Whole(
                    bytes.iter().fold(sign, |value, &byte| value << 8 | i128::from(byte)),
                ));
            }
            _ if let Ok(text) = str::from_utf8(bytes) => self.push(Value::Text(text)),
            _ => self.push(Value::Text(&bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>())),
        }
    }

    #[inline]
    fn push(&mut self, value: Value) {
        match (value, &mut self.sink) {
            (Value::Whole(whole), _) if let Some(scale) = self.scale => {
                self.push(Value::Number(whole as f64 / scale))
            }
            (Value::Whole(whole), _) if let Some(per_day) = self.per_day => {
                let time =
                    DateTime::from_timestamp((whole.saturating_mul(86_400).div_euclid(per_day)) as i64, 0);
                let text = time.map(|time| time.naive_utc().to_string()).unwrap_or_default();
                self.push(Value::Text(text.trim_end_matches(" 00:00:00")));
            }
            (Value::Whole(whole), _) if let Ok(small) = i64::try_from(whole) => {
                self.push(Value::Text(itoa::Buffer::new().format(small)))
            }
            (Value::Whole(whole), _) => self.push(Value::Text(&whole.to_string())),
            (Value::Number(number), Sink::Numbers(numbers)) => numbers.push(number),
            (Value::Number(number), _) => self.push(Value::Text(&number.to_string())),
            (Value::Text(_) | Value::Null, Sink::Numbers(numbers)) => numbers.push(f64::NAN),
            (Value::Text(text), Sink::Text(cells)) => {
                self.unpacked += text.len();
                cells.push(text);
            }
            (Value::Text(text), Sink::Lists { lists, .. }) => lists.push(text),
            (Value::Null, Sink::Text(cells)) => cells.push(""),
            (Value::Null, Sink::Lists { .. }) => {}
        }
    }
}

/// The value of a 16-bit float.
fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023) / 1024.0);
    let size = match exponent {
        0 => fraction * 2_f64.powi(-14),
        31 => f64::NAN,
        _ => (1.0 + fraction) * 2_f64.powi(exponent - 15),
    };
    if bits >> 15 == 0 { size } else { -size }
}
