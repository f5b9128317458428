//! The way from files to a graph: formats, then roles, then assembly.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, Table};
use nettention_graph::Ids;
use nettention_graph_formats::{Grid, adjacency_list, linqs_files, read_linqs, two_rows};
use nettention_table_formats::{Input, text};

use crate::assemble::{self, Assembly, EdgeRowsBuilder};
use crate::error::{listed, refusal, refuse};
use crate::files::{self, File};
use crate::formats::{self, Content, Naming, Purpose, StatedGraph};
use crate::named_table::{NamedTable, names};
use crate::roles::{Circumstances, TextLayout, text_layout};
use crate::{Layout, Loaded, ReadOptions, Result};

/// Reads a graph from a file or a folder, with the attribute tables that `options` name.
///
/// # Errors
/// If a file cannot be read, is past a limit, or has several readings. The error names the place, and the options that
/// would help. The crate's front page has an example.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Loaded> {
    read_all(&[path.into()], options)
}

/// Like [`read`], for several files or folders that make one graph.
///
/// # Errors
/// As [`read`].
pub fn read_all(paths: &[PathBuf], options: &ReadOptions) -> Result<Loaded> {
    let Some(first) = paths.first() else { refuse!("no graph is named") };
    let mut reader = Reader::new("LINQS", &first.display().to_string(), options)?;
    match if paths.len() == 1 { linqs_files(first)? } else { None } {
        Some(files) => {
            let graph = read_linqs(&files, &reader.options.of_graphs())?;
            reader.add_graph(graph)?;
            reader.assembly.files.extend(files);
        }
        None => reader.add_paths(paths)?,
    }
    reader.finish()
}

/// Like [`read`], for the content of a file called `name`.
///
/// # Errors
/// As [`read`].
pub fn read_bytes(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Loaded> {
    let mut reader = Reader::new("", name, options)?;
    reader.add_input(&Input::new(name, bytes.into())?, &[])?;
    reader.finish()
}

/// Reads one table, or a folder of its parts, with its cells as they are. Some `ids` that it may hold help to tell a
/// header from data.
///
/// # Errors
/// If it cannot be read, is past a limit, or has parts with other columns.
pub fn read_table(path: &Path, ids: &Ids, options: &ReadOptions) -> Result<Table> {
    Ok(node_table(path, ids, options)?.table)
}

/// Like [`read_table`] without ids, and with the notes on what was guessed or left out.
///
/// # Errors
/// As [`read_table`].
pub fn read_table_with_notes(path: &Path, options: &ReadOptions) -> Result<(Table, Vec<Note>)> {
    let NamedTable { table, notes, name, .. } = node_table(path, &Ids::new(), options)?;
    Ok((table, notes.into_iter().map(|note| note.about(&name)).collect()))
}

/// Adds inputs to an assembly.
pub(crate) struct Reader {
    pub assembly: Assembly,
    pub options: ReadOptions,
    /// The tables of `options.nodes`, once they are read.
    node_tables: Option<Vec<NamedTable>>,
    /// The cells of the edge lists, if they are wanted.
    pub edge_tables: Option<Vec<Table>>,
}

impl Reader {
    pub fn new(format: &'static str, name: &str, options: &ReadOptions) -> Result<Self> {
        if options.count_from.is_some_and(|first| first > 1) {
            return Err(refusal!("nodes count from 0 or 1")
                .advise([Choice::Any("count_from")], "takes no other number"));
        }
        let (mut assembly, (options, notes)) = (Assembly::new(format, name), options.settled());
        (assembly.notes, assembly.file_type) = (notes, options.file_type.clone());
        assembly.edge_rows = EdgeRowsBuilder::new(&options)?;
        Ok(Self { assembly, options, node_tables: None, edge_tables: None })
    }

    pub fn add_paths(&mut self, paths: &[PathBuf]) -> Result<()> {
        let files = paths.iter().map(|path| files::expand(path, &self.options.nodes));
        let files = Vec::from_iter(files.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        if let Some(file) = files.iter().find(|file| file.is_stray_node_table()) {
            let problem = refusal!("this seems to be a node table, in a folder that is read as edges");
            return Err(problem
                .advise([Choice::Any("nodes")], "reads it as one")
                .within(file.path.display()));
        }
        let types = files::types(&files, &self.options);
        if let Some(types) =
            types.as_ref().filter(|_| self.options.edge_type.is_none() && !self.options.is_part)
        {
            let mut seen = HashSet::new();
            let note = Note::statement(format_args!(
                "each file without a column of types is an edge type: {}",
                listed(types.iter().filter(|name| seen.insert(*name)))
            ));
            self.assembly
                .notes
                .push(note.advise([Choice::Text("edge_type", "none".into())], "makes them one"));
        }
        for (at, file) in files.iter().enumerate() {
            let own = || file.edge_type(types.as_ref().map(|types| &*types[at]), &self.options);
            self.assembly.file_type = self.options.file_type.clone().or_else(own);
            self.assembly.is_in_folder = file.is_in_folder;
            let input = Input::open(&file.path)?;
            if files.len() == 1 || !input.bytes.is_empty() {
                self.add_input(&input, &file.partition)?;
            }
            self.assembly.files.push(file.path.clone());
        }
        Ok(())
    }

    fn add_input(&mut self, input: &Input, partition: &[(String, String)]) -> Result<()> {
        self.assembly.name.clone_from(&input.name);
        let added = formats::graph(input, &self.options).and_then(|(format, content)| {
            self.assembly.format = format;
            match content {
                Content::Text { text, separator, notes } => {
                    self.assembly.note_all(notes);
                    let options = &ReadOptions {
                        separator: separator.or(self.options.separator),
                        ..self.options.clone()
                    };
                    let has_colons = text::has_double_colons(&text, true, &options.of_tables());
                    self.add_text(&text::without_double_colons(text, has_colons), &input.extension, options)
                }
                Content::Table(mut edges) => {
                    self.assembly.note_all(edges.notes);
                    add_partition(&mut edges.table, partition)?;
                    self.add_table(&edges.table)
                }
                Content::Graph(graph) => self.add_graph(graph),
            }
        });
        added.map_err(|error| error.within(&input.name))
    }

    fn add_text(&mut self, text: &str, extension: &str, options: &ReadOptions) -> Result<()> {
        let (mut text, mut notes) = (formats::text_table(text, Purpose::Edges, options)?, Vec::new());
        if options.skip_rows.is_none() && options.header.is_none() {
            text.skip_counts();
        }
        let layout = text_layout(&text, extension, options, &mut notes)?;
        self.assembly.note_all(notes);
        let graph = match layout {
            TextLayout::Edges => {
                if let Some(tables) = &mut self.edge_tables {
                    tables.push(text.table()?.table);
                }
                let glimpse = glimpse(&self.assembly, options);
                let circumstances = Circumstances { node_tables: Some(&glimpse), ..Circumstances::default() };
                return assemble::add_text(&mut self.assembly, &text, circumstances, options);
            }
            TextLayout::AdjacencyList => {
                (self.assembly.format, self.assembly.layout) =
                    ("adjacency list", Some(Layout::AdjacencyList));
                adjacency_list(&text)?
            }
            TextLayout::Matrix => {
                self.assembly.format = "matrix in text";
                Grid::of(&text).graph(&options.of_graphs())?
            }
            TextLayout::TwoRows => two_rows(&text),
        };
        self.add_graph(graph)
    }

    pub fn add_table(&mut self, edges: &Table) -> Result<()> {
        self.edge_tables.iter_mut().for_each(|tables| tables.push(edges.clone()));
        let glimpse = glimpse(&self.assembly, &self.options);
        let circumstances =
            Circumstances { has_header: true, node_tables: Some(&glimpse), ..Circumstances::default() };
        assemble::add_table(&mut self.assembly, edges, circumstances, &self.options)
            .map_err(|error| error.within(&self.assembly.name))
    }

    pub fn add_graph(&mut self, graph: StatedGraph) -> Result<()> {
        let mut tables = Vec::new();
        let has_tables = !self.options.nodes.is_empty() || !self.options.tables.is_empty();
        if has_tables && (graph.naming != Naming::Given || !graph.other_ids.is_empty()) {
            // With every id that a table may use, its first row is not taken for a header.
            let (mut ids, last) = (graph.nodes.clone(), graph.nodes.len().to_string());
            graph.other_ids.iter().flat_map(Ids::iter).chain([&*last]).for_each(|id| _ = ids.insert(id));
            tables = self.take_node_tables(&ids)?;
            let plain =
                self.options.tables.iter().filter(|table| table.columns().iter().any(Column::is_scalar));
            tables.extend(plain.map(|table| NamedTable::new("", table.clone())));
            self.node_tables = Some(Vec::new());
        }
        let added = assemble::add_graph(&mut self.assembly, graph, &tables, &self.options);
        tables.truncate(self.options.nodes.len());
        self.node_tables.iter_mut().for_each(|read| read.append(&mut tables));
        added.map_err(|error| error.within(&self.assembly.name))
    }

    fn take_node_tables(&mut self, ids: &Ids) -> Result<Vec<NamedTable>> {
        let read = || self.options.nodes.iter().map(|path| node_table(path, ids, &self.options)).collect();
        self.node_tables.take().map_or_else(read, Ok)
    }

    pub fn finish(mut self) -> Result<Loaded> {
        let (ids, kinds) = (self.assembly.builder.ids(), &self.assembly.kinds);
        let tables = match self.node_tables.take() {
            Some(tables) => tables,
            None if self.options.nodes.is_empty() => Vec::new(),
            None => {
                let given = (!kinds.names.is_empty()).then(|| assemble::given_ids(ids, kinds));
                let read = |path: &PathBuf| node_table(path, given.as_ref().unwrap_or(ids), &self.options);
                self.options.nodes.iter().map(read).collect::<Result<_>>()?
            }
        };
        self.assembly.tables.extend(tables);
        for path in &self.options.nodes {
            self.assembly.files.extend(files::expand(path, &[])?.into_iter().map(|file| file.path));
        }
        self.assembly.add_tables(std::mem::take(&mut self.options.tables));
        self.assembly.finish(&self.options)
    }
}

/// The node tables as far as they can be read before the graph, if there are several. A pipe can be read only once.
fn glimpse<'a>(assembly: &Assembly, options: &'a ReadOptions) -> impl Fn() -> Vec<NamedTable> + use<'a> {
    let keys = |name: &str, table: &Table| {
        let columns = table.columns().iter().filter(|column| column.is_scalar()).take(3).cloned();
        Some(NamedTable::new(name, Table::new(columns.collect()).ok()?))
    };
    let are_several = assembly.tables.len() + options.nodes.len() + options.tables.len() > 1;
    let own: Vec<NamedTable> = assembly
        .tables
        .iter()
        .filter(|_| are_several)
        .filter_map(|input| keys(&input.name, &input.table))
        .collect();
    move || {
        let files = options.nodes.iter().filter(|path| are_several && (path.is_file() || path.is_dir()));
        let in_memory = own
            .iter()
            .map(|input| (&*input.name, &input.table))
            .chain(options.tables.iter().map(|table| ("", table)));
        let read = files.filter_map(|path| node_table(path, &Ids::new(), options).ok());
        in_memory.filter_map(|(name, table)| keys(name, table)).chain(read).collect()
    }
}

/// Adds the columns that a part's folders hold.
fn add_partition(table: &mut Table, partition: &[(String, String)]) -> Result<()> {
    for (name, value) in partition {
        if table.position(name).is_none() {
            table.push(Column::text(name, std::iter::repeat_n(value, table.rows())))?;
        }
    }
    Ok(())
}

fn node_table(path: &Path, ids: &Ids, options: &ReadOptions) -> Result<NamedTable> {
    let read = |file: File| {
        let input = Input::open(&file.path)?;
        let mut part =
            formats::node_table(&input, ids, options).map_err(|error| error.within(&input.name))?;
        add_partition(&mut part.table, &file.partition)?;
        Ok(part)
    };
    let mut parts: Vec<NamedTable> =
        files::expand(path, &[])?.into_iter().map(read).collect::<Result<_>>()?;
    if parts.len() == 1 {
        return Ok(parts.remove(0));
    }
    if let Some(odd) = parts.iter().find(|part| !names(&part.table).eq(names(&parts[0].table))) {
        return Err(refusal!("its columns differ from those of {}", parts[0].name).within(&odd.name));
    }
    let table = Table::stack(&Vec::from_iter(parts.iter().map(|part| &part.table)));
    let table = table.map_err(|error| crate::Error::from(error).within(path.display()))?;
    Ok(NamedTable::new(path.display().to_string(), table).keyed(parts[0].key))
}
