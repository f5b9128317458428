//! The result: who is in which cluster, and what each cluster is like.

use std::cmp::Reverse;

use nettention_graph::Graph;
use rayon::prelude::*;
use serde::Serialize;

use crate::marks::marks;
use crate::space::{Place, mean_fit};
use crate::{Evidence, Mark, Relation, Request};

const TYPICAL: usize = 5;
const TIES: usize = 5;
/// A name takes no further mark once it has this many characters.
const NAME_LENGTH: usize = 24;
/// A mark that fewer members have would misname the others.
const NAMING_SHARE: f64 = 0.04;

/// The clusters of a graph's nodes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clusters {
    /// For each node, its cluster as a position in `clusters`.
    pub of_nodes: Vec<u32>,
    /// For each node, from 0 halfway between two clusters to 1 at the centre of its own. 0 if there is one cluster.
    pub fit: Vec<f32>,
    /// The largest first. None is empty.
    pub clusters: Vec<Cluster>,
    /// Whether they are more than chance would give.
    pub evidence: Evidence,
}

/// What one cluster is like.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cluster {
    /// A few words from its marks, or else its most typical member. No two clusters share one.
    pub name: String,
    /// The number of its members.
    pub size: usize,
    /// Their mean fit.
    pub fit: f64,
    /// The values and words that set it apart, the most telling first.
    pub marks: Vec<Mark>,
    /// The members that are nearest to its centre, nearest first.
    pub typical: Vec<u32>,
    /// The number of edges among its members.
    pub edges_inside: usize,
    /// The number of edges from its members to other nodes.
    pub edges_outside: usize,
    /// The clusters to which most of those lead.
    pub ties: Vec<Tie>,
}

/// The edges between one cluster and another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tie {
    /// The other cluster.
    pub cluster: u32,
    /// Their number.
    pub edges: usize,
}

impl Clusters {
    pub(crate) fn new(graph: &Graph, places: &[Place], evidence: Evidence, request: &Request) -> Self {
        let members = members(places);
        let mut of_nodes = vec![0; places.len()];
        for (members, cluster) in members.iter().zip(0..) {
            members.iter().for_each(|&node| of_nodes[node as usize] = cluster);
        }
        let described = members.par_iter().zip(marks(graph, &members, request)).map(|(own, marks)| {
            let (edges_inside, edges_outside, ties) = ties(graph, own, &of_nodes, members.len());
            let fit = mean_fit(own.iter().map(|&node| &places[node as usize]));
            let (name, size, typical) = (String::new(), own.len(), typical(graph, own, places));
            Cluster { name, size, fit, marks, typical, edges_inside, edges_outside, ties }
        });
        let mut clusters: Vec<Cluster> = described.collect();
        let id = |node| graph.ids().name(node).to_owned();
        name(&mut clusters, request.node_name.unwrap_or(&id));
        Self { of_nodes, fit: places.iter().map(|place| place.fit).collect(), clusters, evidence }
    }
}

/// The nodes of each centre that has any, the most first.
fn members(places: &[Place]) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); places.iter().map(|place| place.centre + 1).max().unwrap_or(0)];
    places.iter().zip(0..).for_each(|(place, node)| members[place.centre].push(node));
    members.retain(|members| !members.is_empty());
    members.sort_by_key(|members| (Reverse(members.len()), members[0]));
    members
}

fn typical(graph: &Graph, members: &[u32], places: &[Place]) -> Vec<u32> {
    let closeness = |node: u32| places[node as usize].closeness;
    let mut typical = members.to_vec();
    typical
        .sort_by(|&a, &b| closeness(b).total_cmp(&closeness(a)).then(graph.degree(b).cmp(&graph.degree(a))));
    typical[..TYPICAL.min(members.len())].to_vec()
}

fn ties(graph: &Graph, members: &[u32], of_nodes: &[u32], count: usize) -> (usize, usize, Vec<Tie>) {
    let mut ties: Vec<Tie> = (0..count as u32).map(|cluster| Tie { cluster, edges: 0 }).collect();
    for &other in members.iter().flat_map(|&node| graph.neighbours(node)) {
        ties[of_nodes[other as usize] as usize].edges += 1;
    }
    let inside = ties.remove(of_nodes[members[0] as usize] as usize).edges / 2;
    let outside = ties.iter().map(|tie| tie.edges).sum();
    ties.sort_by_key(|tie| Reverse(tie.edges));
    (inside, outside, ties.into_iter().filter(|tie| tie.edges > 0).take(TIES).collect())
}

fn name(clusters: &mut [Cluster], node_name: &dyn Fn(u32) -> String) {
    if let [only] = clusters {
        only.name = "all nodes".into();
        return;
    }
    let plain: Vec<String> = clusters.iter().map(|cluster| named_by(&cluster.marks)).collect();
    for at in 0..clusters.len() {
        let around = format!("around {}", node_name(clusters[at].typical[0]));
        let name = match &plain[at] {
            name if name.is_empty() => around,
            name if plain.iter().filter(|&other| other == name).count() > 1 => format!("{name}, {around}"),
            name => name.clone(),
        };
        let is_taken = clusters[..at].iter().any(|other| other.name == name);
        clusters[at].name = if is_taken { format!("{name} ({at})") } else { name };
    }
}

fn named_by(marks: &[Mark]) -> String {
    let mut parts: Vec<String> = Vec::new();
    for mark in marks {
        // A word tells a topic even if few use it, where a value claims to hold for the members.
        let is_word = matches!(mark.relation, Relation::Contains | Relation::Has);
        let is_common = mark.share >= if is_word { NAMING_SHARE } else { 0.5 };
        let has_room =
            parts.len() < 3 && parts.iter().map(|part| part.chars().count()).sum::<usize>() < NAME_LENGTH;
        parts.extend(mark.short().filter(|part| is_common && has_room && !parts.contains(part)));
    }
    parts.join(", ")
}
