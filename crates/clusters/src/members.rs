//! Which nodes are grouped, and how the others follow them.

use nettention_database::{Database, Rows};
use nettention_graph::Graph;
use nettention_table::find_name;

use crate::{Error, acting_kind};

/// The nodes of one kind, or all nodes where there are no kinds.
pub struct Members<'a> {
    pub graph: &'a Graph,
    pub kind: Option<&'a str>,
    /// Whether it is the [`acting_kind`].
    pub acts: bool,
    /// Those that have an edge or an attribute, ascending.
    pub nodes: Vec<u32>,
    /// Those of which nothing is known.
    pub lone: Vec<u32>,
}

impl<'a> Members<'a> {
    pub fn of(graph: &'a Graph, entity: Option<&str>, database: Option<&'a Database>) -> Result<Self, Error> {
        let (names, acting) =
            (graph.kinds().map_or(&[][..], |kinds| kinds.names()), acting_kind(graph, database));
        let named = |name: &str| {
            // A header such as `customers` or `customer_id` names the kind `customer`.
            let stems = ["", "s", "id", "_id"]
                .map(|ending| Some(name.to_lowercase().strip_suffix(ending)?.to_owned()));
            let found =
                stems.iter().flatten().find_map(|stem| find_name(names.iter().map(String::as_str), stem));
            found.ok_or_else(|| Error::NoKind { name: name.into(), known: names.to_vec() })
        };
        // The graph of a database with one table of entities has no kinds.
        let only = database.zip(entity).filter(|_| names.is_empty()).and_then(|(all, name)| all.named(name));
        let kind = entity.filter(|_| only.is_none()).map(named).transpose()?.or(acting);
        let mut has_foe = vec![false; graph.node_count()];
        for edge in graph.rows().take_while(|_| graph.is_signed()) {
            [edge.source, edge.target].into_iter().for_each(|end| has_foe[end as usize] = true);
        }
        let has_values = |node: u32| {
            graph.attributes().matrix().outer_view(node as usize).is_some_and(|row| row.nnz() > 0)
        };
        let all =
            (0..graph.node_count() as u32).filter(|&node| kind.is_none_or(|kind| graph.kind(node) == kind));
        let (mut nodes, mut lone): (Vec<_>, Vec<_>) =
            all.partition(|&node| graph.degree(node) > 0 || has_foe[node as usize] || has_values(node));
        // Then the vectors come from elsewhere, and are all that there is.
        if nodes.is_empty() {
            std::mem::swap(&mut nodes, &mut lone);
        }
        Ok(Self {
            graph,
            kind: kind.map(|kind| &*names[kind]).or(only.map(Rows::name)),
            acts: only.is_some() || kind.is_some() && kind == acting,
            nodes,
            lone,
        })
    }

    /// For each node of the graph its group: a member's own, and for any other that of most of its linked members.
    pub fn spread(&self, groups: &[usize]) -> Vec<Option<usize>> {
        let mut own = vec![None; self.graph.node_count()];
        self.nodes.iter().zip(groups).for_each(|(&node, &group)| own[node as usize] = Some(group));
        let followed = |node: u32| {
            commonest(self.graph.neighbours(node).iter().filter_map(|&other| own[other as usize]))
        };
        own.iter().zip(0..).map(|(group, node)| group.or_else(|| followed(node))).collect()
    }

    /// For each member, the first node of the part of the graph that it lies in.
    pub fn parts(&self) -> Vec<usize> {
        let mut parts = vec![None; self.graph.node_count()];
        let part = |&first: &u32| {
            let mut open = vec![first];
            while let Some(node) = open.pop() {
                if parts[node as usize].is_none() {
                    parts[node as usize] = Some(first as usize);
                    open.extend(
                        self.graph.neighbours(node).iter().filter(|&&other| parts[other as usize].is_none()),
                    );
                }
            }
            parts[first as usize].expect("it was visited")
        };
        self.nodes.iter().map(part).collect()
    }
}

pub fn commonest(values: impl Iterator<Item = usize>) -> Option<usize> {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}
