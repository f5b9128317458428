//! The last steps: joins, labels, attributes, final ids and the summary.

use nettention_encoding::notes::{Choice, Note, Wording};
use nettention_encoding::{Encoded, is_key_name};
use nettention_graph::{Graph, GraphBuilder, MOST_NODE_KINDS, NodeKinds};

use super::assembly::Assembly;
use super::attributes::{by_node, encode};
use super::damaged_ids::check_zeros;
use super::join::{self, Join};
use super::{cells, numbering};
use crate::error::{counted, listed, refusal, shown};
use crate::named_table::names;
use crate::reading::Decisions;
use crate::words;
use crate::{Error, Loaded, ReadOptions, Reading, Result, Summary};

impl Assembly {
    pub fn finish(mut self, options: &ReadOptions) -> Result<Loaded> {
        let options = &self.with_named_columns(options)?;
        self.count_from = self.count_from.or(options.count_from);
        numbering::count_rows(&mut self)?;
        self.tables.iter_mut().try_for_each(|input| cells::revise(input, options))?;
        check_zeros(self.builder.ids()).map_err(|error| error.within(&self.name))?;
        let mut joins = match self.joins.take() {
            Some(joins) => joins,
            None => join::join_all(&mut self.tables, &mut self.builder, &self.kinds, options)?,
        };
        let nodes = self.builder.ids().len();
        if nodes == 0 {
            self.edge_rows.check_cut_off(false)?;
            return Err(Error::new("it holds no edges and no nodes").within(&self.name));
        }
        joins.iter_mut().for_each(|join| join.resize(nodes, None));
        let kinds = self.kinds.settle(&mut self.builder, options, &mut self.notes)?;
        let kinds = if kinds.is_some() { kinds } else { self.kinds_of_tables(&joins, options)? };
        self.take_labels(&joins, nodes, options)?;
        let ignored = self.leave_out_and_rename(&joins, options)?;
        for input in &mut self.tables {
            self.notes.extend(input.notes.drain(..).map(|note| note.about(&input.name)));
        }
        let table = by_node(
            self.tables
                .iter()
                .zip(&joins)
                .flat_map(|(input, join)| input.table.columns().iter().map(move |column| (column, join))),
            options,
        )?;
        let (fitted, Encoded { attributes, unseen, numbers, .. }) =
            encode(std::mem::take(&mut self.tables), joins, nodes, options)?;

        let mut builder = std::mem::take(&mut self.builder);
        options.directed.or(self.directed).into_iter().for_each(|directed| builder.set_directed(directed));
        options.repeats.into_iter().for_each(|repeats| builder.set_repeats(repeats));
        let (graph, counts) = builder.build();
        self.notes.extend(self.edge_rows.check_cut_off(graph.has_times() || options.is_part)?);
        if let Some(saved) = options.saved_reading.as_ref().filter(|_| !options.is_part && !self.is_piece) {
            saved.check_types(edges_by_type(&graph)).map_err(|error| error.within(&self.name))?;
            let had_types = options.saved_decisions().is_some_and(|saved| saved.types.len() > 1);
            if had_types
                && graph.edge_types().is_empty()
                && graph.edge_count() > 0
                && options.edge_type.is_none()
            {
                return Err(refusal!("the model was fitted on edges with types, and these have none")
                    .advise(
                        [Choice::Any("edge_type")],
                        "names their column, or with none goes on without them",
                    )
                    .within(&self.name));
            }
        }
        let graph = match kinds {
            _ if options.wants_plain_view() => plain_view(&graph)?,
            Some(kinds) => graph.with_kinds(kinds)?,
            None => graph,
        };
        let graph = graph.with_attributes(attributes)?;

        let mut summary = Summary::new(self.format, &graph, counts, self.labels.as_ref());
        summary.edge_columns = self.column_names.clone().unwrap_or_default().0;
        self.describe_edges(&graph, &summary, options);
        let reading = self.reading(&graph, options);
        let mut notes = self.notes;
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
            edge_rows: self.edge_rows.finish(&graph, options)?,
            graph,
            labels: self.labels,
            summary,
            encoding: fitted.encoding,
            reading,
            table,
            ignored,
            numbers,
            files: self.files,
            entity: options.entity.clone(),
        })
    }

    /// Tables with unlike columns that share out the nodes between them are one kind each.
    fn kinds_of_tables(&mut self, joins: &[Join], options: &ReadOptions) -> Result<Option<NodeKinds>> {
        if !(2..=MOST_NODE_KINDS).contains(&joins.len())
            || options.wants_plain_view()
            || options.two_mode == Some(false)
            || !self.kinds.names.is_empty()
        {
            return Ok(None);
        }
        let holders = |node: usize| {
            joins.iter().enumerate().filter(move |join| join.1[node].is_some()).map(|join| join.0 as u8)
        };
        let of_keys = Vec::from_iter(self.tables.iter().map(|input| {
            if is_key_name(&input.key_name) { words::noun(&input.key_name) } else { String::new() }
        }));
        let differ = |names: &[String]| {
            (0..names.len()).all(|at| !names[at].is_empty() && !names[..at].contains(&names[at]))
        };
        let of_files =
            Vec::from_iter(self.tables.iter().map(|input| words::noun(words::file_stem(&input.name))));
        let kinds = if differ(&of_keys) { of_keys.clone() } else { of_files };
        let only = |node| holders(node).next().filter(|_| holders(node).count() == 1);
        let Some(of_node) = (0..joins[0].len()).map(only).collect() else {
            if differ(&of_keys)
                && words::are_things(&of_keys)
                && (0..joins[0].len()).any(|node| holders(node).count() > 1)
            {
                return Err(refusal!(
                    "the tables of {} share ids, which may be one node or two",
                    listed(&kinds)
                )
                .advise([Choice::Switch("two_mode", true)], "keeps sources and targets apart")
                .advise([Choice::Switch("two_mode", false)], "makes them one"));
            }
            return Ok(None);
        };
        if !differ(&kinds)
            || self.tables.iter().all(|input| names(&input.table).eq(names(&self.tables[0].table)))
        {
            return Ok(None);
        }
        let note = Note::statement(format_args!("each node table is a kind of node: {}", listed(&kinds)));
        self.notes.push(note.advise([Choice::Switch("two_mode", false)], "makes them one"));
        Ok(NodeKinds::new(kinds, of_node, false).ok())
    }

    fn describe_edges(&mut self, graph: &Graph, summary: &Summary, options: &ReadOptions) {
        if self.is_piece {
            return;
        }
        if summary.edges + summary.negative_edges == 0 {
            self.note(Note::warning("it holds no edges, so no node has a neighbour"));
        } else if summary.directed && options.directed.is_none() {
            let note = Note::statement("edges are directed, as the input says");
            self.notes.push(note.advise([Choice::Switch("directed", false)], "ignores their direction"));
        } else if !summary.directed && self.directed != Some(false) {
            self.notes.push(Note::statement("edges are read as undirected"));
        }
        if let Some(saved) = options.saved_decisions() {
            let lacks = [
                (saved.has_types && graph.edge_types().is_empty(), "types", "edge_type"),
                (saved.has_times && !graph.has_times(), "times", "time"),
            ];
            for (_, what, option) in lacks.into_iter().filter(|lack| lack.0 && summary.edges > 0) {
                let note = Note::warning(format_args!(
                    "the model was fitted on edges with {what}, and these have none"
                ));
                self.notes.push(note.advise([Choice::Any(option)], "names their column"));
            }
        }
        if summary.negative_edges > 0 {
            let said = format!(
                "negative edges are a relation of their own, and no ties; there are {}",
                summary.negative_edges
            );
            self.notes.push(Note::statement(said));
        }
        if summary.weighted
            && summary.repeated_edges > 0
            && summary.edge_types == 1
            && options.repeats.is_none()
        {
            let note = Note::statement("a repeated edge keeps its largest weight");
            self.notes.push(note.advise([Choice::Text("repeats", "sum".into())], "adds them up"));
        }
    }

    fn reading(&self, graph: &Graph, options: &ReadOptions) -> Reading {
        if let Some(saved) = &options.saved_reading {
            // The parts of a job share the decisions of the first, which has seen only its own types.
            let mut saved = saved.clone();
            if let Some(saved) =
                saved.0.as_mut().filter(|_| options.is_part && options.saved_encoding.is_none())
            {
                saved.types = Decisions::of(graph).types;
            }
            return saved;
        }
        let (columns, has_header) = self.column_names.clone().unwrap_or_default();
        let of_ends = &self.kinds.of_ends;
        Reading(Some(Decisions {
            signed: graph.is_signed() || options.signed,
            repeats: options.repeats.unwrap_or(graph.repeats()),
            unweighted: options.unweighted,
            keeps_zeros: self.values.keeps_zeros,
            zero_places: self.values.zero_places,
            unrated: self.values.unrated,
            has_marks: self.values.mark.is_some(),
            layout: options.layout.or(self.layout),
            count_from: self.count_from,
            columns,
            has_header,
            has_file_types: self.file_type.is_some(),
            end_kinds: of_ends
                .first()
                .filter(|first| of_ends.iter().all(|other| other == *first))
                .cloned()
                .flatten(),
            ..Decisions::of(graph)
        }))
    }
}

fn edges_by_type(graph: &Graph) -> Vec<(&str, usize)> {
    let mut counts = Vec::from_iter(graph.edge_types().into_iter().map(|name| (name, 0)));
    if !counts.is_empty() {
        graph.rows().for_each(|edge| counts[usize::from(edge.edge_type)].1 += 1);
    }
    counts
}

/// The ties alone, without direction, kinds, types, signs and times.
fn plain_view(graph: &Graph) -> Result<Graph> {
    let mut builder = GraphBuilder::with_ids(graph.ids().clone());
    graph.weighted_edges().try_for_each(|(a, b, weight)| builder.edge(a, b, weight))?;
    Ok(builder.build().0)
}
