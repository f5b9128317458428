//! The result: who is in which cluster, and what each cluster is like.

use std::cmp::Reverse;

use ndarray::{Array2, ArrayView2, Axis};
use nettention_events::excerpt;
use nettention_graph::Graph;
use rayon::prelude::*;
use serde::Serialize;

use crate::find::Grouping;
use crate::habits::Habits;
use crate::marks::{LONGEST_VALUE, marks};
use crate::members::Members;
use crate::names::{Naming, habits_in_words, hub, name};
use crate::segments::Profiles;
use crate::space::{Place, mean_fit};
use crate::words::plural;
use crate::{Mark, Quality, Request};

const TYPICAL: usize = 5;
const TIES: usize = 5;

/// The clusters of a graph's nodes, or of those of one kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clusters {
    /// The kind that was clustered, if the graph has several.
    pub entity: Option<String>,
    /// The nodes that were clustered, ascending.
    pub nodes: Vec<u32>,
    /// For each of them, its cluster as a position in `clusters`.
    pub of_nodes: Vec<u32>,
    /// For each, from 0 halfway between two clusters to 1 at the centre of its own. 0 if there is one cluster.
    pub fit: Vec<f32>,
    /// The largest first, and last any of nodes with neither edges nor attributes. None is empty.
    pub clusters: Vec<Cluster>,
    /// Whether they are more than chance would give.
    pub evidence: Quality,
    /// For segments: the nodes that have a profile, their profiles, and the length of a vector beside one.
    profiles: Option<(Vec<u32>, Array2<f32>, f32)>,
}

/// What one cluster is like.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cluster {
    /// A few words that fit most members, or else a member that most are close to. No two clusters share one.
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
    /// The clusters to which most of those lead. Nodes of other kinds are in none.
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
    pub(crate) fn new(
        members: &Members,
        Grouping { places, quality }: Grouping,
        habits: &Habits,
        profiles: Option<Profiles>,
        request: &Request,
    ) -> Self {
        let (graph, positions) = (members.graph, positions(&places));
        let mut of_nodes = vec![None; graph.node_count()];
        for (positions, cluster) in positions.iter().zip(0..) {
            positions
                .iter()
                .for_each(|&at| of_nodes[members.nodes[at] as usize] = Some((cluster, places[at].fit)));
        }
        members.lone.iter().for_each(|&node| of_nodes[node as usize] = Some((positions.len() as u32, 0.0)));
        let id = |node| graph.given_id(node).to_owned();
        let node_name = |node| excerpt(&request.node_name.unwrap_or(&id)(node), LONGEST_VALUE);
        let marks = marks(members, &positions, habits, request, &node_name);
        let described = positions.par_iter().zip(marks).map(|(own, marks)| {
            let nodes = Vec::from_iter(own.iter().map(|&at| members.nodes[at]));
            let (edges_inside, edges_outside, ties) = ties(graph, &nodes, &of_nodes, positions.len());
            let (fit, typical) =
                (mean_fit(own.iter().map(|&at| &places[at])), typical(members, own, &places));
            (
                Cluster {
                    name: String::new(),
                    size: own.len(),
                    fit,
                    marks,
                    typical,
                    edges_inside,
                    edges_outside,
                    ties,
                },
                hub(graph, &nodes),
            )
        });
        let (mut clusters, hubs): (Vec<Cluster>, Vec<_>) = described.unzip();
        let has_habits = profiles.as_ref().is_some_and(|profiles| profiles.has_habits && habits.are_dated);
        let sorted = has_habits.then(|| Vec::from_iter(habits.each.iter().map(|habit| habit.sorted())));
        let naming = |(own, (hub, reached)): (&Vec<usize>, (u32, usize))| Naming {
            habits: sorted.as_ref().map(|sorted| habits_in_words(habits, sorted, own)),
            hub: format!(
                "{} {}",
                if 2 * reached >= own.len() { "around" } else { "mixed, including" },
                node_name(hub)
            ),
        };
        name(&mut clusters, &Vec::from_iter(positions.iter().zip(hubs).map(naming)));
        if let [only] = &mut clusters[..] {
            let which = if members.lone.is_empty() { "all" } else { "all other" };
            only.name = format!("{which} {}", plural(members.kind.unwrap_or("node")));
        }
        clusters.extend((!members.lone.is_empty()).then(|| Cluster::of_lone(&members.lone)));
        let placed = of_nodes.into_iter().zip(0..).filter_map(|(placed, node)| Some((node, placed?)));
        let (nodes, (of_nodes, fit)): (Vec<u32>, _) = placed.unzip();
        let profiles = profiles.map(|profiles| (members.nodes.clone(), profiles.values, profiles.length));
        Self {
            entity: members.kind.map(String::from),
            nodes,
            of_nodes,
            fit,
            clusters,
            evidence: quality,
            profiles,
        }
    }

    /// What the clustered nodes are called, such as `customers`.
    pub fn noun(&self) -> String {
        plural(self.entity.as_deref().unwrap_or("node"))
    }

    /// For the given positions in [`Self::nodes`], rows whose cosines tell how alike they were taken to be. `vectors`
    /// are those that were clustered; a segment's members get their habits and columns beside them.
    ///
    /// # Panics
    /// If there is no such position, or the vectors are those of a smaller graph.
    pub fn points(&self, vectors: ArrayView2<f32>, positions: &[usize]) -> Array2<f32> {
        let mut own =
            vectors.select(Axis(0), &Vec::from_iter(positions.iter().map(|&at| self.nodes[at] as usize)));
        let Some((profiled, profiles, length)) = &self.profiles else { return own };
        own = own.as_standard_layout().into_owned();
        nettention_tensor::kernel::normalise_rows(&mut own);
        // With one more coordinate that all share, near profiles have large cosines.
        let mut beside = Array2::zeros((own.nrows(), profiles.ncols() + 1));
        beside.column_mut(profiles.ncols()).fill(2.0);
        for (mut row, &at) in beside.rows_mut().into_iter().zip(positions) {
            if let Ok(profile) = profiled.binary_search(&self.nodes[at]) {
                row.slice_mut(ndarray::s![..-1]).assign(&profiles.row(profile));
            }
        }
        ndarray::concatenate![Axis(1), beside, own * *length]
    }
}

impl Cluster {
    fn of_lone(nodes: &[u32]) -> Self {
        Self {
            name: "no links or values".into(),
            size: nodes.len(),
            fit: 0.0,
            marks: Vec::new(),
            typical: nodes[..TYPICAL.min(nodes.len())].to_vec(),
            edges_inside: 0,
            edges_outside: 0,
            ties: Vec::new(),
        }
    }
}

/// The members at each centre that has any, the most first.
fn positions(places: &[Place]) -> Vec<Vec<usize>> {
    let mut positions = vec![Vec::new(); places.iter().map(|place| place.centre + 1).max().unwrap_or(0)];
    places.iter().enumerate().for_each(|(at, place)| positions[place.centre].push(at));
    positions.retain(|own| !own.is_empty());
    positions.sort_by_key(|own| (Reverse(own.len()), own[0]));
    positions
}

fn typical(members: &Members, positions: &[usize], places: &[Place]) -> Vec<u32> {
    let (mut typical, degree) = (positions.to_vec(), |at: usize| members.graph.degree(members.nodes[at]));
    typical
        .sort_by(|&a, &b| places[a].distance.total_cmp(&places[b].distance).then(degree(b).cmp(&degree(a))));
    typical.into_iter().take(TYPICAL).map(|at| members.nodes[at]).collect()
}

/// The edges inside and outside, and the ties.
fn ties(
    graph: &Graph,
    nodes: &[u32],
    of_nodes: &[Option<(u32, f32)>],
    count: usize,
) -> (usize, usize, Vec<Tie>) {
    let cluster = |node: u32| of_nodes[node as usize].map(|placed| placed.0 as usize);
    let (own, mut ties) =
        (cluster(nodes[0]), Vec::from_iter((0..count as u32).map(|cluster| Tie { cluster, edges: 0 })));
    let others = nodes.iter().flat_map(|&node| graph.neighbours(node));
    others.filter_map(|&other| cluster(other)).for_each(|other| ties[other].edges += 1);
    let inside = ties.remove(own.expect("it is a member")).edges;
    let outside = nodes.iter().map(|&node| graph.degree(node)).sum::<usize>() - inside;
    ties.sort_by_key(|tie| Reverse(tie.edges));
    (inside / 2, outside, ties.into_iter().filter(|tie| tie.edges > 0).take(TIES).collect())
}
