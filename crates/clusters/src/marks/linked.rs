//! Marks among what the members link to: nodes of other kinds, and their categories and words.

use std::cmp::Reverse;

use nettention_encoding::Meaning;
use nettention_graph::Graph;

use super::{Candidate, Count, Relation, candidate, is_telling, strongest};
use crate::members::Members;

/// A member favours a value if it has two links to it or more, and this many times the usual share of its links.
const FAVOURED: f64 = 1.25;
/// Only the best linked nodes are tried as marks.
const MOST_TARGETS: usize = 2000;
/// A cluster takes this many marks of each sort, which leaves room for its own columns.
const MOST_FAVOURED: usize = 3;
const MOST_LINKED: usize = 2;

pub struct Linked<'a> {
    graph: &'a Graph,
    meanings: &'a [(&'a str, Meaning<'a>)],
    members: usize,
    /// For each attribute, the share of the members' links that lead to it; infinite where it can be no mark.
    usual: Vec<f64>,
    /// For each attribute, the members that favour it.
    favouring: Vec<usize>,
    /// Nodes of other kinds, each with its name and the number of members that are linked to it.
    targets: Vec<(u32, String, usize)>,
}

impl<'a> Linked<'a> {
    /// Without `meanings`, attributes are no marks.
    pub fn new(
        members: &Members<'a>,
        meanings: &'a [(&'a str, Meaning<'a>)],
        name: &dyn Fn(u32) -> String,
    ) -> Self {
        let (graph, everyone) = (members.graph, &members.nodes);
        let (usual, favouring, targets) = Default::default();
        let mut linked = Self { graph, meanings, members: everyone.len(), usual, favouring, targets };
        let links = linked.links(everyone);
        let (mut sums, all) = (vec![0; meanings.len()], links.iter().sum::<usize>() as f64);
        (0..).zip(&links).for_each(|(node, links)| linked.attributes(node).for_each(|at| sums[at] += links));
        let usual = |((_, meaning), sum): (&(_, Meaning), usize)| match meaning {
            Meaning::Category(_) => sum as f64 / all,
            Meaning::Word(word) if is_telling(word) => sum as f64 / all,
            _ => f64::INFINITY,
        };
        linked.usual = meanings.iter().zip(sums).map(usual).collect();
        linked.favouring = linked.favouring(everyone);
        let mut targets =
            Vec::from_iter((0..graph.node_count() as u32).filter(|&node| links[node as usize] > 1));
        targets.sort_by_key(|&node| Reverse(links[node as usize]));
        targets.truncate(MOST_TARGETS);
        Self {
            targets: targets.into_iter().map(|node| (node, name(node), links[node as usize])).collect(),
            ..linked
        }
    }

    pub fn candidates(&self, nodes: &[u32]) -> Vec<Candidate> {
        let tested = |with, all, tried, what| {
            candidate(Count { with, of: nodes.len() }, Count { with: all, of: self.members }, tried, what)
        };
        let favoured = self.favouring(nodes).into_iter().zip(&self.favouring).zip(self.meanings);
        let favoured = favoured.filter_map(|((own, &all), (column, meaning))| {
            tested(own, all, self.meanings.len(), (column, Relation::Favours, meaning.text()))
        });
        let links = self.links(nodes);
        let linked = self.targets.iter().filter_map(|(node, name, all)| {
            let what = (self.graph.kind_name(*node)?, Relation::LinksTo, name.as_str());
            tested(links[*node as usize], *all, self.targets.len(), what)
        });
        [strongest(favoured, MOST_FAVOURED), strongest(linked, MOST_LINKED)].concat()
    }

    fn targets_of(&self, node: u32) -> impl Iterator<Item = u32> + Clone {
        self.graph
            .neighbours(node)
            .iter()
            .copied()
            .filter(move |&other| self.graph.kind(other) != self.graph.kind(node))
    }

    fn attributes(&self, node: u32) -> impl Iterator<Item = usize> {
        let matrix = self.graph.attributes().matrix();
        let row = &matrix.indices()[matrix.indptr().outer_inds_sz(node as usize)];
        row.iter().map(|&at| at as usize).filter(|&at| at < self.meanings.len())
    }

    /// For each node of another kind, how many of `nodes` are linked to it.
    fn links(&self, nodes: &[u32]) -> Vec<usize> {
        let mut links = vec![0; self.graph.node_count()];
        nodes.iter().flat_map(|&node| self.targets_of(node)).for_each(|target| links[target as usize] += 1);
        links
    }

    /// For each attribute, how many of `nodes` favour it.
    fn favouring(&self, nodes: &[u32]) -> Vec<usize> {
        let (mut favouring, mut own) = (vec![0; self.meanings.len()], vec![0_usize; self.meanings.len()]);
        for targets in nodes.iter().map(|&node| self.targets_of(node)) {
            let (links, met) =
                (targets.clone().count(), || targets.clone().flat_map(|target| self.attributes(target)));
            met().for_each(|at| own[at] += 1);
            for at in met() {
                let count = std::mem::take(&mut own[at]);
                favouring[at] += usize::from(
                    count >= links.min(2) && count as f64 >= FAVOURED * self.usual[at] * links as f64,
                );
            }
        }
        favouring
    }
}
