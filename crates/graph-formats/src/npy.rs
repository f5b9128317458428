//! One NumPy array.

use std::io::{self, Write};

use nettention_events::refuse;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::arrays::{Array, Arrays, Dense};
use super::numbers::{Kind, Layout, Numbers};
use crate::{Error, Result};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

pub(crate) fn arrays(bytes: &[u8]) -> Result<Arrays> {
    Ok(Arrays::single(array(bytes.to_vec(), false)?))
}

/// The header and its length. Only a short, flat one with a shape that cannot overflow reaches the parser.
fn header(bytes: &[u8]) -> Result<(NpyHeader, usize)> {
    let (start, length) = match bytes.strip_prefix(MAGIC) {
        Some(&[1, _, a, b, ..]) => (10, u32::from_le_bytes([a, b, 0, 0])),
        Some(&[_, _, a, b, c, d, ..]) => (12, u32::from_le_bytes([a, b, c, d])),
        _ => refuse!("this is not a NumPy array"),
    };
    let text = bytes[start..].get(..length as usize).ok_or_else(|| Error::damaged("in an array's header"))?;
    let count = |test: fn(&u8) -> bool| text.iter().filter(|byte| test(byte)).count();
    if count(|byte| b"([{".contains(byte)) > 2 {
        refuse!("arrays of records are not read");
    }
    if text.len() > 1024 || count(u8::is_ascii_digit) > 19 || count(|byte| b"+-*".contains(byte)) > 0 {
        refuse!("the declared shape is damaged or past the limit");
    }
    let header = NpyHeader::from_reader(bytes).map_err(|_| Error::damaged("in an array's header"))?;
    Ok((header, start + text.len()))
}

/// With `may_be_blocks`, an array of three dimensions gives one row for each of its matrices.
pub(super) fn array(bytes: Vec<u8>, may_be_blocks: bool) -> Result<Array> {
    let (header, start) = header(&bytes)?;
    let DType::Plain(stored) = header.dtype() else { refuse!("arrays of records are not read") };
    let (rows, columns) = match *header.shape() {
        [] => (1, 1),
        [rows] => (rows as usize, 1),
        [rows, columns] => (rows as usize, columns as usize),
        [blocks, rows, columns] if may_be_blocks && header.order() == Order::C => {
            (blocks as usize, (rows * columns) as usize)
        }
        ref shape => refuse!("it has {} dimensions, and two are the most", shape.len()),
    };
    let (size, is_big_endian) = (stored.size_field() as usize, stored.endianness() == Endianness::Big);
    let texts = |width: usize, decode: &dyn Fn(&[u8]) -> Option<String>| {
        if width == 0 || (rows * columns).checked_mul(width) != Some(bytes.len() - start) {
            refuse!("its text does not fill its shape");
        }
        let text = |cell| Some(decode(cell)?.trim_end_matches('\0').to_owned());
        let texts: Option<_> = bytes[start..].chunks_exact(width).map(text).collect();
        texts
            .map(|cells| Array::texts(cells, rows, columns, header.order() == Order::Fortran))
            .ok_or_else(|| Error::new("its text is not Unicode"))
    };
    let kind = match stored.type_char() {
        TypeChar::Int => Kind::Signed,
        TypeChar::Uint | TypeChar::Bool => Kind::Unsigned,
        TypeChar::Float => Kind::Float,
        TypeChar::ByteStr => return texts(size, &|cell| String::from_utf8(cell.into()).ok()),
        TypeChar::UnicodeStr => {
            let code = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
            let decode =
                |cell: &[u8]| cell.as_chunks().0.iter().map(|&bytes| char::from_u32(code(bytes))).collect();
            return texts(size.saturating_mul(4), &decode);
        }
        TypeChar::Object => {
            refuse!("it holds pickled objects, which are never loaded; save text with astype(str)")
        }
        _ => refuse!("the type {stored} is not read"),
    };
    let span = start..bytes.len();
    let numbers = Numbers::new(Layout { kind, size, is_big_endian }, bytes, span)?;
    Ok(Array::Dense(Dense::new(rows, columns, header.order() == Order::Fortran, numbers)?))
}

/// Starts an array of the type `descr`, such as `<f4`.
pub(super) fn write_header(out: &mut impl Write, descr: &str, shape: &[usize]) -> io::Result<()> {
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let text = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape})}}");
    // Padded so that the values start at byte 128.
    out.write_all(MAGIC)?;
    out.write_all(&[1, 0, 118, 0])?;
    writeln!(out, "{text:117}")
}
