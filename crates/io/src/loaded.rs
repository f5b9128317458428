use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use nettention_encoding::notes::{Level, Note, Wording};
use nettention_encoding::{Column, Dropped, Encoding, FitOptions, Table, Unseen};
use nettention_graph::{Direction, Edge, EdgeCounts, Field, Graph, Relation, Sparse};
use serde::Serialize;

use crate::error::refuse;
use crate::named_table::ATTRIBUTES;
use crate::{EdgeColumnNames, Labels, Reading, Result};

/// A graph with everything that was read beside it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The nodes, edges and encoded attributes.
    pub graph: Graph,
    /// The labels, if there are any.
    pub labels: Option<Labels>,
    /// What was understood.
    pub summary: Summary,
    /// How columns became attributes.
    pub encoding: Encoding,
    /// How rows became edges.
    pub reading: Reading,
    /// The plain columns of the attribute tables, with one row per node, if `ReadOptions::keep_table` asked.
    /// Keys, labels and ignored columns are not among them.
    pub table: Table,
    /// Likewise, the ignored columns.
    pub ignored: Table,
    /// Likewise, the numeric and date columns as numbers. Dates are days since 1970.
    pub numbers: Vec<Column>,
    /// The rows that gave the edges, if `ReadOptions::keep_edges` asked, or `keep_table` did and they have more to show.
    pub edge_rows: EdgeRows,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// The kind of node that `ReadOptions::entity` stands for.
    pub entity: Option<String>,
}

/// The rows that have two ends, in their order: also those that the graph merges, and its loops and weights of 0.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EdgeRows {
    /// Each row's nodes in the graph, and its weight, type and time.
    pub edges: Vec<Edge>,
    /// Each row's other cells, such as an amount or a rating. They are blank where its file lacks the column.
    pub columns: Table,
}

/// What was understood, merged and dropped.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The graph's format, in words.
    pub format: String,
    /// The number of nodes.
    pub nodes: usize,
    /// The number of distinct unordered pairs with a positive tie.
    pub edges: usize,
    /// The nodes that have no edge.
    pub isolated: usize,
    /// The nodes whose attributes are all blank or zero.
    pub nodes_without_attributes: usize,
    /// Whether any weight differs from 1.
    pub weighted: bool,
    /// The sum of the weights of those pairs.
    pub total_weight: f64,
    /// Whether edges have a direction.
    pub directed: bool,
    /// The number of kinds of node, each of which has its own ids.
    pub node_types: usize,
    /// Those kinds, if there are several.
    pub node_kinds: Vec<KindSummary>,
    /// The number of edge types: 1 for plain edges.
    pub edge_types: usize,
    /// The number of distinct negative edges. In a directed graph each direction counts.
    pub negative_edges: usize,
    /// The columns that the edges were read from.
    pub edge_columns: EdgeColumnNames,
    /// Edges from a node to itself, which were dropped.
    pub self_loops: usize,
    /// Edges of weight zero, which were dropped.
    pub zero_weights: usize,
    /// Edges given again in the same direction. They are merged as the options say.
    pub repeated_edges: usize,
    /// Edges given in both directions. They are one pair.
    pub reversed_edges: usize,
    /// The labels, if there are any.
    pub label: Option<LabelSummary>,
    /// The attribute fields.
    pub fields: Vec<Field>,
    /// The columns that became no field. Each is in `notes` too.
    pub dropped: Vec<Dropped>,
    /// What a user should know about the reading, in sentences.
    pub notes: Vec<String>,
    /// Those of `notes` that are warnings.
    pub warnings: Vec<String>,
    /// The notes as values.
    #[serde(skip)]
    pub typed_notes: Vec<Note>,
    /// The columns with values that a saved encoding does not know. Each is in `notes` too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unseen: Vec<Unseen>,
}

/// One kind of node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct KindSummary {
    /// Its name.
    pub name: String,
    /// The number of its nodes.
    pub nodes: usize,
}

/// The size of the [`Labels`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LabelSummary {
    /// Their column.
    pub name: String,
    /// The number of classes.
    pub classes: usize,
    /// The number of nodes that have one.
    pub labelled: usize,
}

impl Loaded {
    /// A graph that was built in memory, with the attributes that it has.
    ///
    /// # Errors
    /// If the labels do not match the nodes.
    pub fn from_graph(graph: Graph, labels: Option<Labels>) -> Result<Self> {
        if let Some(Labels { classes, names, several, .. }) = &labels {
            if classes.len() != graph.node_count()
                || several.as_ref().is_some_and(|all| all.len() != classes.len())
            {
                refuse!("{} labels do not match {} nodes", classes.len(), graph.node_count());
            }
            if let Some(class) = classes
                .iter()
                .flatten()
                .chain(several.iter().flatten().flatten())
                .find(|&&class| class as usize >= names.len())
            {
                refuse!("class {class} is not among the {} that have names", names.len());
            }
        }
        let encoding = match graph.attributes().matrix().cols() {
            0 => Encoding::default(),
            width => {
                let table = Table::new(vec![Column::matrix(ATTRIBUTES, Sparse::zero((0, width)))])?;
                Encoding::fit(&table, &FitOptions::default())?.encoding
            }
        };
        let summary = Summary::new("graph in memory", &graph, EdgeCounts::default(), labels.as_ref());
        Ok(Self {
            reading: Reading::of(&graph),
            graph,
            labels,
            summary,
            encoding,
            table: Table::default(),
            ignored: Table::default(),
            numbers: Vec::new(),
            edge_rows: EdgeRows::default(),
            files: Vec::new(),
            entity: None,
        })
    }
}

impl EdgeRows {
    /// A column of the edges as one of the nodes, such as a product's description in each of its sales. It describes
    /// the end whose nodes keep their value best, and each gets its commonest one.
    pub fn by_node(&self, column: &str, graph: &Graph) -> Option<Column> {
        let column = &self.columns.columns()[self.columns.position(column)?];
        let mut counts = HashMap::<_, usize>::new();
        for (row, edge) in self.edges.iter().enumerate() {
            if let Some(cell) = column.as_cells().map(|cells| cells.get(row)).filter(|cell| !cell.is_empty())
            {
                [(0, edge.source), (1, edge.target)]
                    .into_iter()
                    .for_each(|end| *counts.entry((end, cell)).or_default() += 1);
            }
        }
        // For each node at each end, its rows and its commonest cell.
        let mut nodes = BTreeMap::<(u8, u32), (usize, (usize, &str))>::new();
        for ((end, cell), count) in counts {
            let (rows, best) = nodes.entry(end).or_default();
            (*rows, *best) = (*rows + count, (count, cell).max(*best));
        }
        // A node's first row agrees with itself, so only the later ones tell.
        let mut later = BTreeMap::<_, [f64; 2]>::new();
        for (&(end, node), &(rows, (count, _))) in &nodes {
            let [agreeing, all] = later.entry((end, graph.kind(node))).or_default();
            (*agreeing, *all) = (*agreeing + (count - 1) as f64, *all + (rows - 1) as f64);
        }
        let share = |[agreeing, all]: [f64; 2]| (agreeing + 0.5) / (all + 1.0);
        let best = later.values().copied().map(share).fold(0.0, f64::max);
        let mut cells = vec![""; graph.node_count()];
        for (&(end, node), &(_, (_, cell))) in &nodes {
            if share(later[&(end, graph.kind(node))]) >= 0.9 * best {
                cells[node as usize] = cell;
            }
        }
        Some(Column::text(&column.name, cells))
    }
}

impl Summary {
    /// Words `notes` and `warnings` anew, for one front end.
    pub fn word_notes(&mut self, wording: Wording) {
        let (notes, worded) = (self.typed_notes.iter(), |note: &Note| note.message.worded(wording));
        self.notes = notes.clone().map(worded).collect();
        self.warnings = notes.filter(|note| note.level == Level::Warning).map(worded).collect();
    }

    /// Puts `notes` before its own.
    pub fn add_notes(&mut self, notes: impl IntoIterator<Item = Note>) {
        self.typed_notes.splice(..0, notes);
        self.word_notes(Wording::Rust);
    }

    pub(crate) fn new(format: &str, graph: &Graph, counts: EdgeCounts, labels: Option<&Labels>) -> Self {
        let label = |labels: &Labels| LabelSummary {
            name: labels.name.clone(),
            classes: labels.names.len(),
            labelled: labels.classes.iter().flatten().count(),
        };
        let rows = graph.attributes().matrix().outer_iterator();
        Self {
            format: format.into(),
            nodes: graph.node_count(),
            edges: graph.edge_count(),
            isolated: (0..graph.node_count() as u32).filter(|&node| graph.degree(node) == 0).count(),
            nodes_without_attributes: rows.filter(|row| row.nnz() == 0).count(),
            weighted: graph.is_weighted(),
            total_weight: if graph.is_weighted() {
                graph.weighted_edges().map(|edge| f64::from(edge.2)).sum()
            } else {
                graph.edge_count() as f64
            },
            directed: graph.is_directed(),
            node_types: graph.kinds().map_or(1, |kinds| kinds.names().len()),
            node_kinds: kind_summaries(graph),
            edge_types: graph.edge_types().len().max(1),
            negative_edges: negative_edges(graph),
            edge_columns: EdgeColumnNames::default(),
            self_loops: counts.self_loops,
            zero_weights: counts.zero_weights,
            repeated_edges: counts.repeated,
            reversed_edges: counts.reversed,
            label: labels.map(label),
            fields: graph.attributes().fields().to_vec(),
            dropped: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
            typed_notes: Vec::new(),
            unseen: Vec::new(),
        }
    }
}

fn kind_summaries(graph: &Graph) -> Vec<KindSummary> {
    let Some(kinds) = graph.kinds() else { return Vec::new() };
    let mut summaries =
        Vec::from_iter(kinds.names().iter().map(|name| KindSummary { name: name.clone(), nodes: 0 }));
    kinds.of_nodes().iter().for_each(|&kind| summaries[usize::from(kind)].nodes += 1);
    summaries
}

fn negative_edges(graph: &Graph) -> usize {
    let arcs = if graph.is_signed() {
        graph.relation_matrix(&Relation::new(None, true, Direction::Out)).nnz()
    } else {
        0
    };
    if graph.is_directed() { arcs } else { arcs / 2 }
}
