//! Bounds that lie above real use, so that a damaged or hostile file is refused before it fills the memory.

use std::io::{Cursor, Read};

use nettention_events::refuse;
use zip::ZipArchive;

use crate::{Error, Input, Result};

const MIB: u64 = 1 << 20;

/// The bytes of one row of a text file.
pub const ROW_BYTES: usize = 64 << 20;
/// The columns of a table.
pub const COLUMNS: usize = 100_000;
/// The columns of a sparse matrix.
pub const MATRIX_COLUMNS: usize = 1 << 24;
/// The depth of nested elements.
pub const DEPTH: usize = 64;

/// What may be allocated without asking the system.
const SMALL: u64 = 256 * MIB;
const UNPACK_RATIO: u64 = 250;
const PARSE_RATIO: u64 = 2000;
const MEMBERS: usize = 10_000;
const FREE_NODES: usize = 5_000_000;
const NODES_PER_ENTRY: usize = 16;

/// Refuses what would need more than the memory that this process may use.
pub fn check_memory(bytes: u64) -> Result<()> {
    match (bytes > SMALL).then(nettention_system::memory_limit).flatten() {
        Some(limit) if bytes > limit.bytes => {
            refuse!("reading it needs {} MiB of memory or more, and {limit}", bytes / MIB)
        }
        _ => Ok(()),
    }
}

/// Refuses a file of `bytes` whose `content`, such as "its values", takes far more room than that of real data does.
pub fn check_expanded(content: &str, size: u64, bytes: usize) -> Result<()> {
    if size > SMALL.max(bytes as u64 * UNPACK_RATIO) {
        refuse!(
            "{content} would take over {} MiB and {UNPACK_RATIO} times the size of the file, which is past the limit",
            SMALL / MIB
        );
    }
    check_memory(size.saturating_mul(2))
}

/// [`check_expanded`] for `packed` bytes that a decompressor unpacks.
pub fn check_unpacked(unpacked: u64, packed: usize) -> Result<()> {
    check_expanded("what is packed in it", unpacked, packed)
}

/// [`check_expanded`] for cells that are collected in small steps.
#[inline]
pub fn check_growth(before: usize, now: usize, bytes: usize) -> Result<()> {
    if before >> 25 == now >> 25 { Ok(()) } else { check_expanded("its cells", now as u64, bytes) }
}

/// Refuses a small gzipped file whose text may take a parser `needed` bytes, which is many times its length.
pub fn check_parsed(needed: u64, input: &Input) -> Result<()> {
    if input.packed.is_some_and(|packed| needed > SMALL.max(packed as u64 * PARSE_RATIO)) {
        refuse!(
            "reading it may take {} MiB of memory, which is past the limit of {PARSE_RATIO} times its packed size; \
             unpack it first",
            needed / MIB
        );
    }
    Ok(())
}

/// All that a decompressor makes of `packed` bytes.
pub fn unpack(mut reader: impl Read, packed: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while reader.by_ref().take(32 * MIB).read_to_end(&mut bytes).map_err(Error::damaged)? > 0 {
        check_unpacked(bytes.len() as u64, packed)?;
    }
    Ok(bytes)
}

/// Refuses a declared shape that its entries do not bear out.
pub fn check_shape(rows: usize, columns: usize, entries: usize) -> Result<()> {
    let most = entries.saturating_mul(NODES_PER_ENTRY).saturating_add(FREE_NODES).min(u32::MAX as usize);
    if rows > most || columns > most.max(MATRIX_COLUMNS) {
        refuse!(
            "a matrix of {rows} by {columns} with {entries} entries is past the limit on declared shapes"
        );
    }
    Ok(())
}

/// Refuses a table whose cells, blank ones too, would not fit or far outnumber the bytes that spell them.
pub fn check_cells(rows: usize, columns: usize, bytes: usize) -> Result<()> {
    if columns > COLUMNS {
        refuse!("{columns} columns are past the limit of {COLUMNS}");
    }
    let cells = (rows as u64).saturating_mul(columns as u64);
    let most = SMALL / 8 + bytes as u64 * UNPACK_RATIO / 8;
    if cells > most {
        refuse!(
            "its {cells} cells, counting any blank ones, are past the limit of {most} for a file of this size"
        );
    }
    check_memory(cells.saturating_mul(10))
}

/// An archive whose declared sizes are within the limits.
pub fn open_zip(bytes: &[u8]) -> Result<ZipArchive<Cursor<&[u8]>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(Error::damaged)?;
    if archive.len() > MEMBERS {
        refuse!("its {} members are past the limit of {MEMBERS}", archive.len());
    }
    let mut total = 0_u64;
    for index in 0..archive.len() {
        total = total.saturating_add(archive.by_index_raw(index).map_err(Error::damaged)?.size());
    }
    check_unpacked(total, bytes.len())?;
    Ok(archive)
}
