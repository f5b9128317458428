//! Collecting the nodes and edges of a format that lists them one by one, each with its attributes.

use nettention_events::notes::{Choice, Note};
use nettention_events::{counted, refusal, shown};
use nettention_graph::Ids;
use nettention_table::{Column, Table, fold};
use nettention_table_formats::{Input, Key, StatedTable};

use super::attributes::Attributes;
use super::content::StatedGraph;
use super::modes::name_two_modes;
use crate::{Options, Result};

/// What an attribute belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Node,
    Edge,
}

#[derive(Default)]
pub(super) struct Elements {
    pub nodes: Ids,
    pub of_nodes: Attributes,
    pub of_edges: Attributes,
    /// The attribute that holds the nodes' names, if their ids are only serial numbers of the writer's.
    pub named_by: Option<&'static str>,
    /// Whether that attribute stays one after it has become the ids.
    pub keeps_names: bool,
    /// The direction of a graph without edges.
    pub directed: Option<bool>,
    /// The number of nodes of the first kind, which come first, if there are two kinds.
    pub first_mode: Option<usize>,
    pub notes: Vec<Note>,
    edges: Vec<(u32, u32, f32)>,
    /// For each edge, whether it is directed, if the file says.
    directions: Vec<Option<bool>>,
}

impl Elements {
    pub fn of(&mut self, owner: Owner) -> &mut Attributes {
        match owner {
            Owner::Node => &mut self.of_nodes,
            Owner::Edge => &mut self.of_edges,
        }
    }

    /// Adds an edge, and gives its row for [`Self::of_edges`].
    pub fn edge(&mut self, from: u32, to: u32, weight: f32, directed: Option<bool>) -> u32 {
        self.edges.push((from, to, weight));
        self.directions.push(directed);
        self.edges.len() as u32 - 1
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// Gives all edges so far one direction.
    pub fn direct(&mut self, directed: Option<bool>) {
        self.directed = directed;
        self.directions.fill(directed);
    }

    /// Warns of the nodes after the first `listed`, which only edges have named.
    pub fn doubt_unlisted(&mut self, listed: usize) {
        if listed > 0 && self.nodes.len() > listed {
            let (nodes, first) =
                (counted(self.nodes.len() - listed, "node"), shown(self.nodes.name(listed as u32)));
            self.notes.push(Note::warning(format_args!(
                "edges name {nodes} that it does not list, such as {first}"
            )));
        }
    }

    pub fn finish(self, input: &Input, options: &Options) -> Result<StatedGraph> {
        let bytes = input.bytes.len();
        let mut columns = self.of_nodes.into_columns(self.nodes.len(), bytes)?;
        let edge_columns =
            Table::new(self.of_edges.into_columns(self.edges.len(), bytes)?)?.separated_by(b',');
        let mut graph =
            StatedGraph { edges: self.edges, edge_columns, notes: self.notes, ..Default::default() };
        graph.directed = match self.directions.first() {
            _ if self.directions.contains(&Some(true)) => Some(true),
            first => first.copied().unwrap_or(self.directed),
        };
        if graph.directed == Some(true) && options.directed != Some(false) {
            mirror_undirected(&mut graph, &self.directions);
        }

        let first_mode = self.first_mode.filter(|_| options.two_mode != Some(false));
        let spell = |column: Option<&Column>| spelled(&self.nodes, column, first_mode);
        let asked = options.id.as_deref();
        let is_label =
            |column: &Column| options.label.as_ref().is_some_and(|label| fold(label) == fold(&column.name));
        let find = |name: &str| {
            columns.iter().position(|column| {
                fold(&column.name) == fold(name) && column.is_scalar() && !is_label(column)
            })
        };
        let wanted = asked.or(self.named_by).and_then(find);
        let names = wanted.and_then(|at| spell(Some(&columns[at])));
        match (wanted.map(|at| shown(&columns[at].name)), &names) {
            (Some(name), None) if asked.is_some() => {
                return Err(refusal!("the attribute {name} does not tell the nodes apart")
                    .advise([Choice::Any("id")], "names one with a value of its own for each node"));
            }
            (Some(name), None) => graph.notes.push(Note::statement(format_args!(
                "the attribute {name} does not tell the nodes apart, so their ids are the file's numbers"
            ))),
            (Some(name), Some(names)) if asked.is_none() && spell(None).as_ref() != Some(names) => {
                graph.notes.push(
                    Note::statement(format_args!("the ids are the attribute {name}"))
                        .advise([Choice::Text("id", "id".into())], "keeps the file's numbers"),
                )
            }
            _ => {}
        }
        let taken = wanted.filter(|_| names.is_some());
        let others = ["name", "label"].into_iter().filter_map(find).filter(|&at| Some(at) != taken);
        let mut spellings =
            names.into_iter().chain(spell(None)).chain(others.filter_map(|at| spell(Some(&columns[at]))));
        (graph.nodes, graph.kind_names) = spellings.next().expect("ids are distinct");
        graph.other_ids = spellings.map(|spelling| spelling.0).collect();

        if let Some(at) = taken.filter(|_| !self.keeps_names || asked.is_some()) {
            columns.remove(at);
        }
        let key = asked.filter(|name| taken.is_some() || fold(name) == "id");
        let key = key.map(|name| Column::text(name, graph.nodes.iter()));
        if key.is_some() || !columns.is_empty() {
            let rows = if key.is_some() { Key::First } else { Key::Position };
            let table = Table::new(key.into_iter().chain(columns).collect())?.separated_by(b',');
            graph.node_tables.push(StatedTable::new(table).keyed(rows));
        }
        Ok(graph)
    }
}

/// The nodes by their `names`, and the names of their kinds. A node without a name keeps its id. `None` if
/// names repeat or most are blank.
fn spelled(ids: &Ids, names: Option<&Column>, first_mode: Option<usize>) -> Option<(Ids, Ids)> {
    let blank = |names: &Column| (0..ids.len()).filter(|&node| names.cell(node).is_empty()).count();
    if names.is_some_and(|names| 2 * blank(names) > ids.len()) {
        return None;
    }
    let name = |node: usize| {
        let name = names.map(|names| names.cell(node)).filter(|name| !name.is_empty());
        name.unwrap_or_else(|| ids.name(node as u32).into())
    };
    let mut graph = StatedGraph::default();
    match first_mode {
        Some(first) => name_two_modes(&mut graph, (0..first).map(name), (first..ids.len()).map(name)).ok()?,
        None => graph.nodes = Ids::from_distinct((0..ids.len()).map(name)).ok()?,
    }
    Some((graph.nodes, graph.kind_names))
}

/// Among directed edges, an undirected one goes both ways.
fn mirror_undirected(graph: &mut StatedGraph, directions: &[Option<bool>]) {
    let is_undirected = |&row: &u32| {
        let (from, to, _) = graph.edges[row as usize];
        directions[row as usize] == Some(false) && from != to
    };
    let all = 0..graph.edges.len() as u32;
    let undirected = Vec::from_iter(all.clone().filter(is_undirected));
    if undirected.is_empty() {
        return;
    }
    for &row in &undirected {
        let (from, to, weight) = graph.edges[row as usize];
        graph.edges.push((to, from, weight));
    }
    let count = counted(undirected.len(), "undirected edge");
    graph.notes.push(Note::statement(format_args!("the graph is directed, with both ways for its {count}")));
    if !graph.edge_columns.columns().is_empty() {
        graph.edge_columns = graph.edge_columns.select(&Vec::from_iter(all.chain(undirected)));
    }
}
