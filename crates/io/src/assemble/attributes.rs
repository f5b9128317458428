//! From node tables to attributes and labels, which complete the graph.

use std::collections::HashSet;

use nettention_encoding::notes::{Choice, Note, Wording};
use nettention_encoding::{Column, Encoding, Fitted, Table, Unseen, fold};
use nettention_graph::Attributes;

use super::assembly::Assembly;
use super::join::{self, Join};
use crate::error::{counted, listed, refusal, shown};
use crate::named_table::{self, Key, NamedTable};
use crate::{Error, Labels, Loaded, ReadOptions, Result, Summary};

impl Assembly {
    /// Joins the node tables to the nodes, takes the labels out and encodes the rest.
    pub fn finish(mut self, options: &ReadOptions) -> Result<Loaded> {
        let options = &self.with_named_columns(options)?;
        let mut joins = join::join_all(&mut self.tables, &mut self.builder, options)?;
        let nodes = self.builder.ids().len();
        if nodes == 0 {
            return Err(Error::new("it holds no edges and no nodes").within(&self.name));
        }
        joins.iter_mut().for_each(|join| join.resize(nodes, None));
        self.take_labels(&joins, nodes, options);
        self.leave_out_and_rename(options);
        self.tables.iter().for_each(|input| {
            self.notes.extend(input.notes.iter().map(|note| note.clone().about(&input.name)));
        });
        let table = if options.keep_table { by_node(&self.tables, &joins)? } else { Table::default() };
        let (fitted, attributes, unseen) = encode(self.tables, joins, nodes, options)?;

        let (graph, counts) = self.builder.build();
        let graph = graph.with_attributes(attributes)?;
        let mut summary = Summary::new(self.format, &graph, counts, self.labels.as_ref());
        let mut notes = self.notes;
        if !self.is_undirected && summary.edges > 0 {
            notes.push(Note::statement("edges are read as undirected"));
        }
        notes.extend(fitted.dropped.iter().map(|column| {
            Note::statement(format_args!("column {} is dropped as {}", shown(&column.name), column.reason))
        }));
        notes.extend(fitted.typed_notes);
        notes.extend(unseen.iter().map(|unseen| {
            let (column, values) = (shown(&unseen.column), counted(unseen.count, "unseen value"));
            Note::statement(format_args!(
                "column {column} has {values}; what the model does not know counts as blank"
            ))
        }));
        (summary.dropped, summary.unseen, summary.typed_notes) = (fitted.dropped, unseen, notes);
        summary.word_notes(Wording::Rust);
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
        let tables = || self.tables.iter().map(|input| &input.table);
        let respell = |option, wanted: &mut String| {
            let by_name = tables().find_map(|table| Some((table, table.position(wanted)?)));
            match by_name.or_else(|| {
                tables().find_map(|table| Some((table, named_table::find_column(table, wanted)?)))
            }) {
                Some((table, position)) => wanted.clone_from(&table.columns()[position].name),
                None if option == "label"
                    && own_labels.is_some_and(|own| [&*fold(own), "label"].contains(&&*fold(wanted))) => {}
                None if self.tables.is_empty() => {
                    return Err(refusal!("there is no table to hold the column {}", shown(wanted))
                        .advise([Choice::Any(option)], "names a column of a node table")
                        .advise([Choice::Any("nodes")], "adds one"));
                }
                None => {
                    let known = listed(tables().flat_map(named_table::names).chain(own_labels));
                    return Err(refusal!("there is no column {}; the columns are {known}", shown(wanted))
                        .advise([Choice::Any(option)], "names one of them"));
                }
            }
            Ok(())
        };
        options.id.iter_mut().try_for_each(|name| respell("id", name))?;
        options.label.iter_mut().try_for_each(|name| respell("label", name))?;
        if options.saved_encoding.is_none() {
            options.ignore.iter_mut().try_for_each(|name| respell("ignore", name))?;
            options.types.iter_mut().try_for_each(|(name, _)| respell("types", name))?;
        }
        let is_key = |input: &NamedTable| {
            input.key == Key::Unknown && options.id.is_some() && options.id == options.label
        };
        if self.tables.iter().any(is_key) {
            return Err(refusal!("one column has two roles")
                .advise(["id", "label"].map(Choice::Any), "name the same column"));
        }
        Ok(options)
    }

    /// Every column of the label's name leaves its table, so that a copy cannot reach training either.
    fn take_labels(&mut self, joins: &[Join], nodes: usize, options: &ReadOptions) {
        let mut found = None;
        for (input, join) in self.tables.iter_mut().zip(joins) {
            while let Some(position) = options.label.as_ref().and_then(|label| input.table.position(label)) {
                let column = input.table.remove(position);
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
        for NamedTable { table, .. } in &mut self.tables {
            for name in &options.ignore {
                table.position(name).map(|position| table.remove(position));
            }
            for position in 0..table.columns().len() {
                table.rename(position, named_table::unused_name(&table.columns()[position].name, &mut taken));
            }
        }
    }
}

/// The plain columns, with one row per node.
fn by_node(inputs: &[NamedTable], joins: &[Join]) -> Result<Table> {
    let mut columns = Vec::new();
    for (input, join) in inputs.iter().zip(joins) {
        for column in input.table.columns().iter().filter(|column| column.is_scalar()) {
            let cells = join.iter().map(|row| row.map(|row| column.cell(row as usize)).unwrap_or_default());
            columns.push(Column::text(&column.name, cells));
        }
    }
    Ok(Table::new(columns)?)
}

fn encode(
    mut inputs: Vec<NamedTable>,
    joins: Vec<Join>,
    nodes: usize,
    options: &ReadOptions,
) -> Result<(Fitted, Attributes, Vec<Unseen>)> {
    let (mut fitted, fit_options) = (Fitted::default(), options.fit_options());
    match &options.saved_encoding {
        Some(saved) => fitted.encoding = saved.clone(),
        None => {
            for input in &inputs {
                let part = Encoding::fit(&input.table, &fit_options).map_err(|error| input.locate(error))?;
                fitted.encoding.extend(part.encoding);
                fitted.dropped.extend(part.dropped);
                fitted.typed_notes.extend(part.typed_notes);
            }
        }
    }
    let columns: Vec<Vec<String>> = inputs
        .iter()
        .map(|input| named_table::names(&input.table).map(fold).map(String::from).collect())
        .collect();
    let tables = inputs.iter_mut().map(|input| std::mem::take(&mut input.table)).zip(joins).collect();
    let encoded = fitted.encoding.apply_joined(tables, nodes, &fit_options).map_err(|error| {
        let nettention_encoding::Error::Value { column, .. } = &error else { return error.into() };
        let holder = columns.iter().position(|names| names.iter().any(|name| *name == fold(column)));
        inputs[holder.unwrap_or(0)].locate(error)
    })?;
    let unseen = if options.saved_encoding.is_some() { encoded.unseen } else { Vec::new() };
    Ok((fitted, encoded.attributes, unseen))
}
