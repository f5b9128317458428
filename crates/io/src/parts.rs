//! Large text files, read a part at a time.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;

use nettention_encoding::Table;
use nettention_graph::{Graph, Ids};

use crate::assemble::{self, Assembly};
use crate::formats::text::{Purpose, Records, SAMPLE_BYTES, TextTable};
use crate::input::Input;
use crate::{Error, ReadOptions, Result};

/// Whole rows of a delimited text file. The layout comes from the start of the file, so all parts are read alike.
#[derive(Clone, Debug)]
pub struct Part {
    path: PathBuf,
    /// The bytes and their first line.
    span: Option<(Range<u64>, usize)>,
}

impl Part {
    /// The rows in `bytes` of an unpacked file, which start at `line`, counted from 1.
    pub fn new(path: PathBuf, bytes: Range<u64>, line: usize) -> Self {
        Self { path, span: Some((bytes, line)) }
    }

    /// All rows of a file.
    pub fn whole(path: PathBuf) -> Self {
        Self { path, span: None }
    }

    /// The rows as edges.
    pub fn edges(&self, options: &ReadOptions) -> Result<Graph> {
        let mut assembly = Assembly::default();
        self.read(Purpose::Edges, options, |shape| assemble::add_text(&mut assembly, shape, options))?;
        Ok(assembly.builder.build().0)
    }

    /// The rows as a table, and its separator. Some `ids` of the graph help to tell a header from data.
    pub fn table(&self, ids: &Ids, options: &ReadOptions) -> Result<(Table, char)> {
        self.read(Purpose::Nodes(ids), options, |shape| {
            Ok((shape.named_table("")?.table, shape.separator.into()))
        })
    }

    fn read<T>(
        &self,
        purpose: Purpose,
        options: &ReadOptions,
        read: impl FnOnce(&TextTable) -> Result<T>,
    ) -> Result<T> {
        let attempt = || {
            let Some((bytes, line)) = &self.span else {
                return read(&TextTable::of(&Input::open(&self.path)?.text(options)?, purpose, options)?);
            };
            let (mut start, own) = (self.bytes(0..4 * SAMPLE_BYTES as u64)?, self.bytes(bytes.clone())?);
            if start.bytes.len() == 4 * SAMPLE_BYTES
                && let Some(last) = memchr::memrchr(b'\n', &start.bytes)
            {
                start.bytes.to_mut().truncate(last);
            }
            let (start, own) = (
                start.text(options)?,
                own.text(options).map_err(|error| error.after_line(line.saturating_sub(1)))?,
            );
            let mut shape = TextTable::of(&start, purpose, options)?;
            let mut body = Records::new(&own, shape.separator).starting_at(0, *line);
            body.is_edge_list = shape.body.is_edge_list;
            while body.position().1 < shape.body.position().1 && body.next_line().is_some() {}
            shape.body = body;
            read(&shape)
        };
        attempt().map_err(|error| error.within(self.path.display()))
    }

    fn bytes(&self, span: Range<u64>) -> Result<Input<'static>> {
        let mut bytes = Vec::new();
        let read = File::open(&self.path).and_then(|mut file| {
            file.seek(SeekFrom::Start(span.start))?;
            file.take(span.end.saturating_sub(span.start)).read_to_end(&mut bytes)
        });
        read.map_err(|reason| Error::system(&self.path, reason))?;
        Input::new(&self.path.display().to_string(), bytes.into())
    }
}
