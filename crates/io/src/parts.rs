//! Large text files, read a part at a time.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use nettention_encoding::Table;
use nettention_encoding::notes::Note;
use nettention_graph::Ids;
use nettention_table_formats::Input;
use nettention_table_formats::text::{self, SAMPLE_BYTES, TextTable};

use crate::error::refuse;
use crate::formats::{self, Purpose};
use crate::named_table::NamedTable;
use crate::read::Reader;
use crate::roles::{Circumstances, TextLayout, text_layout};
use crate::{Error, Loaded, ReadOptions, Result, assemble, files};

type PartFile = (PathBuf, Option<String>, Vec<(String, String)>);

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

    /// The files that `path` stands for, each with the edge type that its name or folder gives, and the `key=value`
    /// folders above it.
    pub fn files(path: &Path, options: &ReadOptions) -> Result<Vec<PartFile>> {
        let files = files::list(path, &options.nodes)?;
        let types = files::types(&files, options);
        let described = |(at, file): (usize, files::File)| {
            let edge_type = file.edge_type(types.as_ref().map(|types| &*types[at]), options);
            (file.path, edge_type, file.partition)
        };
        Ok(files.into_iter().enumerate().map(described).collect())
    }

    /// The rows as a graph without node tables, with its notes. `None` if they name no node.
    pub fn read_edges(&self, options: &ReadOptions) -> Result<Option<Loaded>> {
        let of_edges = ReadOptions {
            nodes: Vec::new(),
            tables: Vec::new(),
            id: None,
            label: None,
            ignore: Vec::new(),
            types: Vec::new(),
            saved_encoding: None,
            ..options.clone()
        };
        let mut reader = Reader::new("edge list", &self.path.display().to_string(), &of_edges)?;

        self.read(Purpose::Edges, options, |text| {
            if text_layout(
                text,
                &nettention_table_formats::extension(&self.path),
                &reader.options,
                &mut Vec::new(),
            )? != TextLayout::Edges
            {
                refuse!("only a list with one edge a row can be read in parts");
            }
            assemble::add_text(&mut reader.assembly, text, Circumstances::default(), &reader.options)
        })?;
        (!reader.assembly.builder.ids().is_empty()).then(|| reader.finish()).transpose()
    }

    /// The rows as a table, its separator and its notes. Some `ids` of the graph help to tell a header from data.
    pub fn read_table(&self, ids: &Ids, options: &ReadOptions) -> Result<(Table, char, Vec<Note>)> {
        self.read(Purpose::Nodes(ids), options, |text| {
            let input = text.table()?;
            let notes = input.notes.into_iter().map(|note| note.about(self.path.display())).collect();
            Ok((input.table, text.separator.into(), notes))
        })
    }

    /// The name of the column of its `rows` that holds `ids`, the `KIND:` that its cells lack, if any, and whether `7.0`
    /// in it stands for `7`. With `kinds`, the ids are `KIND:ID`.
    pub fn key(
        &self,
        rows: &Table,
        ids: &Ids,
        kinds: &[String],
        options: &ReadOptions,
    ) -> Result<(String, String, bool)> {
        assemble::key_and_prefix(
            NamedTable::new(self.path.display().to_string(), rows.clone()),
            ids,
            kinds,
            options,
        )
    }

    fn read<T>(
        &self,
        purpose: Purpose,
        options: &ReadOptions,
        read: impl FnOnce(&TextTable) -> Result<T>,
    ) -> Result<T> {
        let is_edge_list = matches!(purpose, Purpose::Edges);
        let attempt = || {
            let Some((bytes, line)) = &self.span else {
                let input = Input::open(&self.path)?;
                let whole = input.text(&options.of_tables())?;
                let has_colons = text::has_double_colons(&whole, is_edge_list, &options.of_tables());
                return read(&formats::text_table(
                    &text::without_double_colons(whole, has_colons),
                    purpose,
                    options,
                )?);
            };
            let (mut start, own) = (self.bytes(0..4 * SAMPLE_BYTES as u64)?, self.bytes(bytes.clone())?);
            if start.bytes.len() == 4 * SAMPLE_BYTES
                && let Some(last) = memchr::memrchr(b'\n', &start.bytes)
            {
                start.bytes.to_mut().truncate(last);
            }
            let (start, own) = (
                start.text(&options.of_tables())?,
                own.text(&options.of_tables()).map_err(|error| error.after_line(line.saturating_sub(1)))?,
            );
            let has_colons = text::has_double_colons(&start, is_edge_list, &options.of_tables());
            let [start, own] = [start, own].map(|text| text::without_double_colons(text, has_colons));
            let mut shape = formats::text_table(&start, purpose, options)?;
            let mut body = shape.body.over(&own, *line);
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
