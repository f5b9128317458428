//! Marks among what the members link to: nodes of other kinds, and their categories and words.

use std::cmp::Reverse;

use nettention_encoding::Meaning;
use nettention_graph::Graph;

use super::{Candidate, Count, Relation, candidate, strongest};
use crate::members::Members;
use crate::words::is_telling;

/// A member favours a value if it has two links to it or more, and this many times the usual share of its links.
const FAVOURED: f64 = 1.25;
/// Only the best linked nodes are tried as marks.
const MOST_TARGETS: usize = 2000;
/// A cluster takes this many marks of each sort, which leaves room for its own columns.
const MOST_FAVOURED: usize = 3;
const MOST_LINKED: usize = 2;
/// A kind is one byte.
const KINDS: usize = 256;

pub struct Linked<'a> {
    graph: &'a Graph,
    meanings: &'a [(&'a str, Meaning<'a>)],
    members: usize,
    /// For each node, whether it is a part of one member, as an order is of its customer. Its links count as theirs.
    is_part: Vec<bool>,
    /// For each attribute, the kind that has it, and the share of the members' links to that kind that lead to it. That
    /// is infinite where it can be no mark.
    usual: Vec<(usize, f64)>,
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
        let own = everyone.first().map(|&node| graph.kind(node));
        let owners =
            |node: u32| graph.neighbours(node).iter().filter(move |&&other| Some(graph.kind(other)) == own);
        let is_part =
            Vec::from_iter((0..graph.node_count() as u32).map(|node| owners(node).take(2).count() == 1));
        let (usual, favouring, targets) = Default::default();
        let mut linked =
            Self { graph, meanings, members: everyone.len(), is_part, usual, favouring, targets };
        let (mut sums, mut to_kinds) = (vec![(0, 0); meanings.len()], [0; KINDS]);
        for target in everyone.iter().flat_map(|&node| linked.targets_of(node)) {
            to_kinds[graph.kind(target)] += 1;
            linked.attributes(target).for_each(|at| sums[at] = (graph.kind(target), sums[at].1 + 1));
        }
        let usual = |((_, meaning), (kind, sum)): (&(_, Meaning), (usize, usize))| match meaning {
            Meaning::Word(word) if !is_telling(word) => (kind, f64::INFINITY),
            Meaning::Category(_) | Meaning::Word(_) => (kind, sum as f64 / f64::from(to_kinds[kind])),
            _ => (kind, f64::INFINITY),
        };
        linked.usual = meanings.iter().zip(sums).map(usual).collect();
        let links = linked.links(everyone);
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

    /// The nodes of other kinds that a member or one of its parts is linked to, each once.
    fn targets_of(&self, node: u32) -> Vec<u32> {
        let (graph, kind) = (self.graph, self.graph.kind(node));
        let others = |node: u32| {
            graph.neighbours(node).iter().copied().filter(move |&other| graph.kind(other) != kind)
        };
        let parts = others(node).filter(|&other| self.is_part[other as usize]);
        let mut targets = Vec::from_iter(others(node).chain(parts.flat_map(others)));
        targets.sort_unstable();
        targets.dedup();
        targets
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
            let (mut to_kinds, met) =
                ([0; KINDS], || targets.iter().flat_map(|&target| self.attributes(target)));
            targets.iter().for_each(|&target| to_kinds[self.graph.kind(target)] += 1);
            met().for_each(|at| own[at] += 1);
            for at in met() {
                let (count, (kind, usual)) = (std::mem::take(&mut own[at]), self.usual[at]);
                let links = to_kinds[kind].max(1);
                favouring[at] +=
                    usize::from(count >= links.min(2) && count as f64 >= FAVOURED * usual * links as f64);
            }
        }
        favouring
    }
}
