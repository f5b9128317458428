//! Reading one column of a Parquet file.

use bytes::Bytes;
use chrono::DateTime;
use half::f16;
use nettention_events::{refuse, shown};
use nettention_table::{Cells, Column};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;

use crate::{Error, Lists, Result, limits};

const NANOS: i128 = 1_000_000_000;
const BATCH: usize = 1 << 14;

pub(super) fn name(column: &ColumnDescriptor) -> String {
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
    /// Still without their decimal point.
    Decimals(Vec<Option<i128>>),
    Lists {
        lists: Lists,
        has_rows: bool,
    },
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
    scale: Option<i128>,
    is_uuid: bool,
    /// The size of what was collected, and of the file.
    unpacked: usize,
    packed: usize,
}

/// What is known of a column apart from its own description.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// Whether it is a list of a fixed size.
    pub is_fixed: bool,
    /// The size of the file.
    pub packed: usize,
}

pub(super) fn read(file: &SerializedFileReader<Bytes>, at: usize, context: Context) -> Result<Column> {
    let column = &*file.metadata().file_metadata().schema_descr().column(at);
    let mut collector = Collector::new(column, context);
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
        Sink::Decimals(units) => Ok(decimals(name(column), &units, collector.scale.unwrap_or(1))),
        Sink::Lists { mut lists, has_rows } => {
            if has_rows {
                lists.end_row();
            }
            let is_byte = matches!(column.converted_type(), ConvertedType::INT_8 | ConvertedType::UINT_8);
            let is_no_code = matches!(column.physical_type(), Type::FLOAT | Type::BOOLEAN);
            lists.are_vectors = context.is_fixed || is_byte || is_no_code || lists.has_zero_vector();
            lists.finish(&name(column))
        }
    }
}

/// Numbers, or text if they are whole and a float would lose digits of them, as of long ids.
fn decimals(name: String, units: &[Option<i128>], scale: i128) -> Column {
    let mut filled = units.iter().flatten();
    if filled.clone().all(|units| units % scale == 0)
        && filled.any(|units| (units / scale).unsigned_abs() >> 53 > 0)
    {
        return Column::text(
            name,
            units.iter().map(|units| units.map(|units| (units / scale).to_string()).unwrap_or_default()),
        );
    }
    Column::numbers(
        name,
        units.iter().map(|units| units.map_or(f64::NAN, |units| decimal(units, scale))).collect(),
    )
}

fn decimal(units: i128, scale: i128) -> f64 {
    if units % scale == 0 { (units / scale) as f64 } else { units as f64 / scale as f64 }
}

impl<'a> Collector<'a> {
    fn new(column: &'a ColumnDescriptor, context: Context) -> Self {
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
            _ => (column.physical_type() == Type::INT96).then_some(DAY * 1_000_000_000),
        };
        let is_fraction = column.converted_type() == ConvertedType::DECIMAL && column.type_scale() != 0;
        let scale = is_fraction.then(|| 10_i128.saturating_pow(column.type_scale().unsigned_abs()));
        let is_half = matches!(column.logical_type_ref(), Some(LogicalType::Float16));
        let sink = match column.physical_type() {
            _ if column.max_rep_level() > 0 => Sink::Lists { lists: Lists::default(), has_rows: false },
            Type::FLOAT | Type::DOUBLE => Sink::Numbers(Vec::new()),
            _ if is_half => Sink::Numbers(Vec::new()),
            _ if is_fraction => Sink::Decimals(Vec::new()),
            _ => Sink::Text(Cells::default()),
        };
        let is_uuid = matches!(column.logical_type_ref(), Some(LogicalType::Uuid));
        Self { column, sink, per_day, scale, is_uuid, unpacked: 0, packed: context.packed }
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
                self.each(reader, |to, value| {
                    // The nanoseconds of the day, and the Julian day. Together they may not fit in 64 bits.
                    let [low, high, day] = [0, 1, 2].map(|at| i128::from(value.data()[at]));
                    to.push(Value::Whole((day - 2_440_588) * 86_400 * NANOS + (high << 32 | low)));
                })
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
                self.push(Value::Number(f16::from_le_bytes([low, high]).into()))
            }
            _ if self.is_uuid && bytes.len() == 16 => {
                let groups = [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hexadecimal(&bytes[group]));
                self.push(Value::Text(&groups.join("-")));
            }
            (_, [first, ..]) if self.column.converted_type() == ConvertedType::DECIMAL => {
                let sign = if *first >= 0x80 { -1 } else { 0 };
                self.push(Value::Whole(
                    bytes.iter().fold(sign, |value, &byte| value << 8 | i128::from(byte)),
                ));
            }
            _ if let Ok(text) = str::from_utf8(bytes) => self.push(Value::Text(text)),
            _ => self.push(Value::Text(&hexadecimal(bytes))),
        }
    }

    #[inline]
    fn push(&mut self, value: Value) {
        match (value, &mut self.sink) {
            (Value::Whole(units), Sink::Decimals(decimals)) => decimals.push(Some(units)),
            (_, Sink::Decimals(decimals)) => decimals.push(None),
            (Value::Whole(units), _) if let Some(scale) = self.scale => {
                self.push(Value::Number(decimal(units, scale)))
            }
            (Value::Whole(whole), _) if let Some(per_day) = self.per_day => {
                let nanos = whole.saturating_mul(86_400 * NANOS / per_day);
                let time =
                    DateTime::from_timestamp(nanos.div_euclid(NANOS) as i64, nanos.rem_euclid(NANOS) as u32);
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
            (Value::Null, Sink::Lists { lists, .. }) => lists.push_blank(),
        }
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
