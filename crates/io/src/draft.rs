//! What a reader found, and how it becomes a [`Loaded`] graph.

use std::collections::HashSet;
use std::path::PathBuf;

use nettention_encoding::{Column, Encoding, Fitted, Table, fold};
use nettention_graph::{Attributes, GraphBuilder};

use crate::error::{counted, listed, refuse, shown};
use crate::join::{self, Join};
use crate::sheet::{self, Key, Sheet};
use crate::{Error, Labels, Loaded, ReadOptions, Result, Summary, formats};

pub(crate) struct Draft {
    pub format: &'static str,
    /// For messages.
    pub name: String,
    pub builder: GraphBuilder,
    /// Whether the input says so, or is a symmetric matrix.
    pub is_undirected: bool,
    pub sheets: Vec<Sheet>,
    /// Those of the graph's own file, for its first nodes.
    pub labels: Option<Labels>,
    pub notes: Vec<String>,
    pub files: Vec<PathBuf>,
}

impl Draft {
    pub fn new(format: &'static str, name: &str) -> Self {
        let (builder, sheets, notes, files) = Default::default();
        Self { format, name: name.into(), builder, is_undirected: false, sheets, labels: None, notes, files }
    }

    /// Adds a note about the graph's own file.
    pub fn note(&mut self, note: impl std::fmt::Display) {
        self.notes.push(format!("{}: {note}", self.name));
    }

    pub fn add_tables(&mut self, tables: Vec<Table>) {
        let several = tables.len() > 1;
        let name = |number| if several { format!("node table {number}") } else { "the node table".into() };
        self.sheets
            .extend(tables.into_iter().zip(1..).map(|(table, number)| Sheet::new(name(number), table)));
    }

    /// Reads the attribute tables, joins them to the nodes, takes the labels out and encodes the rest.
    pub fn finish(mut self, options: &ReadOptions) -> Result<Loaded> {
        for path in &options.nodes {
            self.sheets.push(formats::read_sheet(path, self.builder.ids(), options)?);
            self.files.push(path.clone());
        }
        self.add_tables(options.tables.clone());
        let options = &self.with_named_columns(options)?;
        let mut joins = join::join_all(&mut self.sheets, &mut self.builder, options)?;
        let nodes = self.builder.ids().len();
        if nodes == 0 {
            return Err(Error::new("it holds no edges and no nodes").within(&self.name));
        }
        joins.iter_mut().for_each(|join| join.resize(nodes, None));
        self.take_labels(&joins, nodes, options);
        self.leave_out_and_rename(options);
        self.sheets.iter().for_each(|sheet| {
            self.notes.extend(sheet.notes.iter().map(|note| format!("{}: {note}", sheet.name)));
        });
        let table = if options.keep_table { by_node(&self.sheets, &joins)? } else { Table::default() };
        let (fitted, attributes) = encode(self.sheets, joins, nodes, options)?;

        let (graph, counts) = self.builder.build();
        let graph = graph.with_attributes(attributes)?;
        let mut summary = Summary::new(self.format, &graph, counts, self.labels.as_ref());
        summary.notes = self.notes;
        if !self.is_undirected && summary.edges > 0 {
            summary.notes.push("edges are read as undirected".into());
        }
        let dropped = fitted.dropped.iter();
        summary.notes.extend(
            dropped.map(|column| format!("column {} is dropped as {}", shown(&column.name), column.reason)),
        );
        summary.notes.extend(fitted.notes);
        summary.dropped = fitted.dropped;
        Ok(Loaded {
            graph,
            labels: self.labels,
            summary,
            encoding: fitted.encoding,
            table,
            files: self.files,
        })
    }

    /// The options with each attribute column spelled as in its table. A column that no table has is refused.
    fn with_named_columns(&self, options: &ReadOptions) -> Result<ReadOptions> {
        let mut options = options.clone();
        let own_labels = self.labels.as_ref().map(|labels| labels.name.as_str());
        let tables = || self.sheets.iter().map(|sheet| &sheet.table);
        let respell = |flag: &str, wanted: &mut String| {
            let by_name = tables().find_map(|table| Some((table, table.position(wanted)?)));
            match by_name
                .or_else(|| tables().find_map(|table| Some((table, sheet::find_column(table, wanted)?))))
            {
                Some((table, position)) => wanted.clone_from(&table.columns()[position].name),
                None if flag == "label"
                    && own_labels.is_some_and(|own| [&*fold(own), "label"].contains(&&*fold(wanted))) => {}
                None if self.sheets.is_empty() => {
                    refuse!(
                        "--{flag} names the column {}, but there is no table; add one with --nodes",
                        shown(wanted)
                    )
                }
                None => {
                    let known = listed(tables().flat_map(sheet::names).chain(own_labels));
                    refuse!("--{flag}: there is no column {}; the columns are {known}", shown(wanted))
                }
            }
            Ok(())
        };
        options.id.iter_mut().try_for_each(|name| respell("id", name))?;
        options.label.iter_mut().try_for_each(|name| respell("label", name))?;
        if options.saved_encoding.is_none() {
            options.ignore.iter_mut().try_for_each(|name| respell("ignore", name))?;
            options.types.iter_mut().try_for_each(|(name, _)| respell("type", name))?;
        }
        let is_key =
            |sheet: &Sheet| sheet.key == Key::Unknown && options.id.is_some() && options.id == options.label;
        if self.sheets.iter().any(is_key) {
            refuse!("--id and --label name the same column");
        }
        Ok(options)
    }

    /// Every column of the label's name leaves its table, so that a copy cannot reach training either.
    fn take_labels(&mut self, joins: &[Join], nodes: usize, options: &ReadOptions) {
        let mut found = None;
        for (sheet, join) in self.sheets.iter_mut().zip(joins) {
            while let Some(position) = options.label.as_ref().and_then(|label| sheet.table.position(label)) {
                let column = sheet.table.remove(position);
                found.get_or_insert_with(|| {
                    let labels = Labels::from_column(&column);
                    Labels {
                        classes: join.iter().map(|&row| labels.classes[row? as usize]).collect(),
                        ..labels
                    }
                });
            }
        }
        self.labels = found.or(self.labels.take());
        self.labels.iter_mut().for_each(|labels| labels.classes.resize(nodes, None));
    }

    fn leave_out_and_rename(&mut self, options: &ReadOptions) {
        let mut taken = HashSet::new();
        for Sheet { table, .. } in &mut self.sheets {
            for name in &options.ignore {
                table.position(name).map(|position| table.remove(position));
            }
            for position in 0..table.columns().len() {
                table.rename(position, sheet::unused_name(&table.columns()[position].name, &mut taken));
            }
        }
    }
}

/// The plain columns, with one row per node.
fn by_node(sheets: &[Sheet], joins: &[Join]) -> Result<Table> {
    let mut columns = Vec::new();
    for (sheet, join) in sheets.iter().zip(joins) {
        for column in sheet.table.columns().iter().filter(|column| column.is_scalar()) {
            let cells = join.iter().map(|row| row.map(|row| column.cell(row as usize)).unwrap_or_default());
            columns.push(Column::text(&column.name, cells));
        }
    }
    Ok(Table::new(columns)?)
}

fn encode(
    mut sheets: Vec<Sheet>,
    joins: Vec<Join>,
    nodes: usize,
    options: &ReadOptions,
) -> Result<(Fitted, Attributes)> {
    let (mut fitted, fit_options) = (Fitted::default(), options.fit_options());
    match &options.saved_encoding {
        Some(saved) => fitted.encoding = saved.clone(),
        None => {
            for sheet in &sheets {
                let part = Encoding::fit(&sheet.table, &fit_options).map_err(|error| sheet.locate(error))?;
                fitted.encoding.extend(part.encoding);
                fitted.dropped.extend(part.dropped);
                fitted.notes.extend(part.notes);
            }
        }
    }
    let columns: Vec<Vec<String>> =
        sheets.iter().map(|sheet| sheet::names(&sheet.table).map(fold).map(String::from).collect()).collect();
    let tables = sheets.iter_mut().map(|sheet| std::mem::take(&mut sheet.table)).zip(joins).collect();
    let encoded = fitted.encoding.apply_joined(tables, nodes, &fit_options).map_err(|error| {
        let nettention_encoding::Error::Value { column, .. } = &error else { return error.into() };
        let holder = columns.iter().position(|names| names.iter().any(|name| *name == fold(column)));
        sheets[holder.unwrap_or(0)].locate(error)
    })?;
    if options.saved_encoding.is_some() {
        fitted.notes.extend(encoded.unseen.iter().map(|unseen| {
            let values = counted(unseen.count, "unseen value");
            format!(
                "column {} has {values}; what the model does not know counts as blank",
                shown(&unseen.column)
            )
        }));
    }
    Ok((fitted, encoded.attributes))
}
