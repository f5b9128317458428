//! Large text files, read a part at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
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

const LONGEST_CELL: u64 = 1 << 20;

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

    /// The bytes and the first line of each part of about `size` bytes. Small files, packed ones and UTF-16 stay whole,
    /// and have none. It is `None` for Parquet, which is cut by its row groups.
    ///
    /// # Errors
    /// If the file cannot be read, or is neither delimited text nor Parquet.
    pub fn spans(path: &Path, size: u64, options: &ReadOptions) -> Result<Option<Vec<(u64, u64, usize)>>> {
        let (name, system) = (path.display().to_string(), |reason| Error::system(path, reason));
        let (mut file, mut block) = (BufReader::new(File::open(path).map_err(system)?), Vec::new());
        file.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut block).map_err(system)?;
        let is_packed = block.starts_with(b"\x1f\x8b");
        let start = Input::new(&name, if is_packed { &[][..] } else { &block }.into())?;
        match nettention_graph_formats::table_format(&start).map_err(|error| error.within(&name))? {
            Some(nettention_table_formats::Format::Text) => {}
            Some(_) if block.starts_with(b"PAR1") || start.extension == "parquet" => return Ok(None),
            _ => return Err(Error::new("only delimited text and Parquet can be read in parts").within(&name)),
        }
        let is_wide = matches!(block[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
            || options.encoding.iter().any(|name| name.contains("16"));
        let (mut spans, mut start, mut line) = (Vec::new(), 0, 1);
        let length =
            file.seek(SeekFrom::End(0)).and_then(|length| file.rewind().map(|()| length)).map_err(system)?;
        while start < length && length > size && !is_packed && !is_wide {
            block.clear();
            file.by_ref().take(size).read_to_end(&mut block).map_err(system)?;
            // After an odd number of quotes, a line end lies inside a cell. A quote that stays open for longer than any
            // cell is a stray one, as in 5" disk.
            let (mut counted, mut quotes) = (0, 0);
            while file.read_until(b'\n', &mut block).map_err(system)? > 0 {
                (counted, quotes) =
                    (block.len(), quotes + memchr::memchr_iter(b'"', &block[counted..]).count());
                if quotes.is_multiple_of(2) || counted as u64 > size + LONGEST_CELL {
                    break;
                }
            }
            spans.push((start, start + block.len() as u64, line));
            (start, line) =
                (start + block.len().max(1) as u64, line + memchr::memchr_iter(b'\n', &block).count());
        }
        Ok(Some(spans))
    }

    /// The node that a cell of the [`Self::key`] stands for; none for a blank one.
    pub fn id(cell: &str, prefix: &str, drops_fraction: bool) -> String {
        match cell {
            "" => String::new(),
            _ if drops_fraction => format!("{prefix}{}", nettention_table_formats::whole_number(cell)),
            _ => format!("{prefix}{cell}"),
        }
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
