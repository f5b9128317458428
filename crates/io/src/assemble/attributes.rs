//! From node tables to attributes.

use std::collections::HashSet;

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, Encoded, Encoding, Fitted, Table, fold};
use nettention_graph::FieldKind;

use super::assembly::Assembly;
use super::join::Join;
use crate::error::{listed, refusal, shown};
use crate::named_table::{self, Key, NamedTable};
use crate::{ReadOptions, Result};

impl Assembly {
    /// The options with each attribute column spelled as in its table. A column that no table has is refused.
    pub(super) fn with_named_columns(&self, options: &ReadOptions) -> Result<ReadOptions> {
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
                None if option == "ignore" && self.edge_rows.position(wanted).is_some() => {}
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
        if let (None, Some(saved)) = (&options.label, &options.saved_labels) {
            options.label =
                tables().find_map(|table| table.position(&saved.column)).map(|_| saved.column.clone());
        }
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

    /// Returns the ignored columns, as [`by_node`] does.
    pub(super) fn leave_out_and_rename(&mut self, joins: &[Join], options: &ReadOptions) -> Result<Table> {
        let (mut taken, mut ignored) = (HashSet::new(), Vec::new());
        for (NamedTable { table, .. }, join) in self.tables.iter_mut().zip(joins) {
            for name in &options.ignore {
                ignored.extend(table.position(name).map(|position| (table.remove(position), join)));
            }
            for position in 0..table.columns().len() {
                table.rename(position, named_table::unused_name(&table.columns()[position].name, &mut taken));
            }
        }
        by_node(ignored.iter().map(|(column, join)| (column, *join)), options)
    }
}

/// The plain columns with one row per node, if the options keep them.
pub(super) fn by_node<'a>(
    columns: impl Iterator<Item = (&'a Column, &'a Join)>,
    options: &ReadOptions,
) -> Result<Table> {
    let joined = |(column, join): (&Column, &Join)| {
        Column::text(
            &column.name,
            join.iter().map(|row| row.map(|row| column.cell(row as usize)).unwrap_or_default()),
        )
    };
    Ok(Table::new(
        columns.filter(|(column, _)| options.keep_table && column.is_scalar()).map(joined).collect(),
    )?)
}

pub(super) fn encode(
    mut inputs: Vec<NamedTable>,
    joins: Vec<Join>,
    nodes: usize,
    options: &ReadOptions,
) -> Result<(Fitted, Encoded)> {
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
            fitted.typed_notes.extend(note_on_texts(&fitted.encoding, options));
        }
    }
    let columns: Vec<Vec<String>> = inputs
        .iter()
        .map(|input| named_table::names(&input.table).map(fold).map(String::from).collect())
        .collect();
    let tables = inputs.iter_mut().map(|input| std::mem::take(&mut input.table)).zip(joins).collect();
    let mut encoded = fitted.encoding.apply_joined(tables, nodes, &fit_options).map_err(|error| {
        let nettention_encoding::Error::Value { column, .. } = &error else { return error.into() };
        let holder = columns.iter().position(|names| names.iter().any(|name| *name == fold(column)));
        inputs[holder.unwrap_or(0)].locate(error)
    })?;
    encoded.unseen.retain(|_| options.saved_encoding.is_some());
    encoded.numbers.retain(|_| options.keep_table);
    Ok((fitted, encoded))
}

fn note_on_texts(encoding: &Encoding, options: &ReadOptions) -> Option<Note> {
    let text = encoding.fields().into_iter().find(|field| field.kind == FieldKind::Text);
    match (text, &options.text_model) {
        (Some(text), None) => {
            let model = Choice::Text("text_model", "sentence-transformers/all-MiniLM-L6-v2".into());
            let note = Note::statement(format_args!("the words of {} are only counted", shown(&text.name)));
            Some(note.advise([model], "downloads a model that also reads their meaning"))
        }
        (None, Some(_)) => Some(
            Note::warning("no column is read as text, so the text model is not used")
                .advise([Choice::Any("types")], "makes a column text"),
        ),
        _ => None,
    }
}
