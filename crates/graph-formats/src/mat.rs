//! MATLAB's level 5 files: numeric, sparse and character arrays, cells of names, and structures.

use std::ops::Range;

use flate2::read::ZlibDecoder;
use nettention_events::refuse;
use nettention_table_formats::limits;

use super::arrays::{Array, Arrays, Dense, from_rows};
use super::numbers::{Kind, Layout, Numbers};
use crate::{Error, Result};

const HEADER: usize = 128;
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;
const UTF8: u32 = 16;
/// Each level holds a copy of its fields.
const DEEPEST_STRUCT: usize = 3;

const CELL_CLASS: u8 = 1;
const STRUCT_CLASS: u8 = 2;
const CHAR_CLASS: u8 = 4;
const SPARSE_CLASS: u8 = 5;
const COMPLEX_FLAG: u32 = 0x800;
const LOGICAL_FLAG: u32 = 0x200;

pub(crate) fn arrays(bytes: &[u8]) -> Result<Arrays> {
    let is_big_endian = match bytes.get(HEADER - 4..HEADER) {
        Some(b"\0\x01IM") => false,
        Some(b"\x01\0MI") => true,
        Some(b"\0\x02IM") => refuse!("MATLAB 7.3 files are HDF5, which is not read; save with -v7"),
        _ => refuse!("this is not a MATLAB level 5 file; save with -v7"),
    };
    let mut file = Elements { bytes, rest: HEADER..bytes.len(), is_big_endian };
    let (mut arrays, mut unpacked) = (Vec::new(), 0);
    while !file.rest.is_empty() {
        let start = file.rest.start;
        let variable = match file.next()? {
            (COMPRESSED, span) => limits::unpack(ZlibDecoder::new(&bytes[span.clone()]), span.len())?,
            (MATRIX, span) => bytes[start..span.end].to_vec(),
            _ => return Err(Error::damaged("an element is no variable")),
        };
        unpacked += variable.len() as u64;
        limits::check_unpacked(unpacked, bytes.len())?;
        arrays.push(read_variable(variable, is_big_endian, 0)?);
    }
    Ok(Arrays(arrays))
}

fn read_variable(bytes: Vec<u8>, is_big_endian: bool, depth: usize) -> Result<(String, Result<Array>)> {
    let mut parts = Elements { bytes: &bytes, rest: 0..bytes.len(), is_big_endian }.enter()?;
    let head = parts.head()?;
    let array = match (head.flags as u8, &head.shape[..]) {
        _ if head.flags & COMPLEX_FLAG != 0 => Err(Error::new("complex numbers are not read")),
        (CELL_CLASS, &[rows, columns]) => parts.cells().map(|cells| Array::texts(cells, rows, columns, true)),
        (STRUCT_CLASS, [1, 1]) if depth < DEEPEST_STRUCT => parts.fields(depth).map(Array::Struct),
        (CHAR_CLASS, &[rows, _]) => parts.lines(rows).map(Array::Text),
        (SPARSE_CLASS, &[rows, columns]) => parts.sparse(rows, columns, head.flags & LOGICAL_FLAG != 0),
        // The values stay in their buffer, which can be large.
        (6..=15, &[rows, columns]) => parts.layout().and_then(|(layout, span)| {
            Ok(Array::Dense(Dense::new(rows, columns, true, Numbers::new(layout, bytes, span)?)?))
        }),
        _ => Err(Error::new("objects, lists of structures and arrays of three dimensions are not read")),
    };
    Ok((head.name, array))
}

struct Head {
    /// The class is the lowest byte.
    flags: u32,
    shape: Vec<usize>,
    name: String,
}

/// A run of tagged elements.
struct Elements<'a> {
    bytes: &'a [u8],
    rest: Range<usize>,
    is_big_endian: bool,
}

impl Elements<'_> {
    /// The type and the place of the next element.
    fn next(&mut self) -> Result<(u32, Range<usize>)> {
        let cut = || Error::damaged("an element ends early");
        let [first, second, ..] = *self.bytes[self.rest.clone()].as_chunks().0 else { return Err(cut()) };
        let [tag, length] =
            [first, second].map(if self.is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes });
        // Up to four bytes share the eight of their tag.
        let (kind, offset, length) =
            if tag >> 16 == 0 { (tag, 8, length) } else { (tag & 0xffff, 4, (tag >> 16).min(4)) };
        let used = offset + length as usize;
        if used > self.rest.len() {
            return Err(cut());
        }
        let start = self.rest.start;
        self.rest.start +=
            if kind == COMPRESSED { used } else { used.next_multiple_of(8).min(self.rest.len()) };
        Ok((kind, start + offset..start + used))
    }

    fn enter(&mut self) -> Result<Self> {
        Ok(Self { rest: self.next()?.1, ..*self })
    }

    fn layout(&mut self) -> Result<(Layout, Range<usize>)> {
        let (kind, span) = self.next()?;
        let (kind, size) = match kind {
            1 => (Kind::Signed, 1),
            2 | UTF8 => (Kind::Unsigned, 1),
            3 => (Kind::Signed, 2),
            4 | 17 => (Kind::Unsigned, 2),
            5 => (Kind::Signed, 4),
            6 | 18 => (Kind::Unsigned, 4),
            7 => (Kind::Float, 4),
            9 => (Kind::Float, 8),
            12 => (Kind::Signed, 8),
            13 => (Kind::Unsigned, 8),
            _ => return Err(Error::damaged("an element holds no numbers")),
        };
        Ok((Layout { kind, size, is_big_endian: self.is_big_endian }, span))
    }

    fn numbers(&mut self) -> Result<Numbers> {
        let (layout, span) = self.layout()?;
        Numbers::new(layout, self.bytes[span.clone()].to_vec(), 0..span.len())
    }

    fn head(&mut self) -> Result<Head> {
        let flags = self.numbers()?.positions().first().copied().unwrap_or(0);
        let shape = self.numbers()?.map(|length| length as usize);
        Ok(Head { flags, shape, name: String::from_utf8_lossy(&self.bytes[self.next()?.1]).into() })
    }

    fn sparse(&mut self, rows: usize, columns: usize, is_logical: bool) -> Result<Array> {
        let (indices, starts) = (self.numbers()?.positions(), self.numbers()?.positions());
        // MATLAB tags the bytes of a logical matrix as doubles.
        let values =
            if is_logical { vec![1.0; indices.len()] } else { self.numbers()?.map(|value| value as f32) };
        limits::check_shape(rows, columns, values.len())?;
        Ok(Array::Sparse(from_rows((columns, rows), &starts, indices, values)?.transpose_into()))
    }

    /// The rows of a character matrix, without their padding.
    fn lines(&mut self, rows: usize) -> Result<Vec<String>> {
        let (kind, span) = Self { rest: self.rest.clone(), ..*self }.next()?;
        let units: Vec<u32> = match kind {
            UTF8 => String::from_utf8_lossy(&self.bytes[span]).chars().map(u32::from).collect(),
            _ => self.numbers()?.positions(),
        };
        let line = |row| {
            let mut wide = Vec::new();
            for &unit in units.iter().skip(row).step_by(rows) {
                match char::from_u32(unit) {
                    Some(c) => wide.extend_from_slice(c.encode_utf16(&mut [0; 2])),
                    None => wide.push(unit as u16),
                }
            }
            String::from_utf16_lossy(&wide).trim_end_matches([' ', '\0']).to_owned()
        };
        Ok((0..rows.min(units.len())).map(line).collect())
    }

    fn fields(&mut self, depth: usize) -> Result<Arrays> {
        let width = self.numbers()?.positions().first().map_or(1, |&width| width.max(1) as usize);
        let mut fields = Vec::new();
        for name in self.bytes[self.next()?.1].chunks(width) {
            let name = String::from_utf8_lossy(name).split('\0').next().unwrap_or_default().to_owned();
            let (start, value) = (self.rest.start, self.next()?.1);
            if !value.is_empty() {
                fields.push((
                    name,
                    read_variable(self.bytes[start..value.end].to_vec(), self.is_big_endian, depth + 1)?.1,
                ));
            }
        }
        Ok(Arrays(fields))
    }

    fn cells(&mut self) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        while !self.rest.is_empty() {
            let mut cell = self.enter()?;
            if cell.head()?.flags as u8 != CHAR_CLASS {
                refuse!("only cells of text are read");
            }
            texts.push(cell.lines(1)?.concat());
        }
        Ok(texts)
    }
}
