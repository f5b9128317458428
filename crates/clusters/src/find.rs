//! From vectors to described clusters.

use std::collections::BTreeMap;

use ndarray::ArrayView2;
use nettention_eval::KMeans;
use nettention_graph::Graph;
use nettention_nearest::Error::{NotFinite, Rows};
use nettention_nearest::approximate_nearest;
use nettention_random::stream;
use rayon::prelude::*;

use crate::evidence::modularity;
use crate::louvain::communities;
use crate::space::{Centres, Place, Space, groups_by};
use crate::{Clusters, Error, Evidence, Request, Verdict};

/// The centres come from at most this many nodes.
const SAMPLE: usize = 10_000;
const NEIGHBOURS: usize = 30;
/// Under modularity's usual 1, which cuts a graph of nearest neighbours into twice the groups that people name.
const RESOLUTION: f64 = 0.5;
/// The factor and the amount by which joining clusters must raise the modularity.
const JOINING: (f64, f64) = (1.3, 0.1);

/// Clusters the nodes of `graph` by their `vectors`, one row each.
///
/// A sample of the nodes is cut into groups: by Louvain on the graph of their nearest vectors, or by k-means if
/// the number is given. Every node then joins the group whose centre is nearest, so the time is linear in the nodes.
/// If the number is not given and there are no real groups, all nodes form one cluster.
pub fn find(graph: &Graph, vectors: ArrayView2<f32>, request: &Request) -> Result<Clusters, Error> {
    request.check(graph)?;
    check(vectors, graph.node_count())?;
    let (nodes, seed) = (graph.node_count(), request.seed);
    let sample = rand::seq::index::sample(&mut stream(seed, "clustered nodes", 0), nodes, nodes.min(SAMPLE));
    let sample = sample.into_vec();
    let space = Space::new(vectors, &sample);
    let rows = space.rows(&sample);
    if rows.iter().all(|&value| value == 0.0) {
        let places = vec![Place::default(); nodes];
        let evidence = Evidence::of(graph, rows.view(), &places, 1, seed);
        return Ok(Clusters::new(graph, &places, evidence, request));
    }
    let groups = match request.count {
        Some(count) => groups_by(KMeans::new(count), rows.view(), seed),
        None => neighbourhoods(rows.view(), seed)?,
    };
    let mut centres = Centres::of(rows.view(), &groups);
    let mut places = space.places(&centres);
    if let Some(joined) =
        request.count.is_none().then(|| joined_by_edges(graph, &places, centres.count(), seed)).flatten()
    {
        centres =
            Centres::of(rows.view(), &Vec::from_iter(sample.iter().map(|&node| joined[places[node].centre])));
        places = space.places(&centres);
    }
    let evidence = Evidence::of(graph, rows.view(), &places, centres.count(), seed);
    if request.count.is_none() && evidence.verdict == Verdict::NoGroups {
        places.fill(Place::default());
    }
    Ok(Clusters::new(graph, &places, evidence, request))
}

/// For each cluster the community that it is part of, if the edges keep within those far better. A few columns that
/// the edges ignore would otherwise cut every community into pieces.
fn joined_by_edges(graph: &Graph, places: &[Place], count: usize, seed: u64) -> Option<Vec<usize>> {
    let mut between = BTreeMap::new();
    for (a, b) in graph.edges().map(|(a, b)| (places[a as usize].centre, places[b as usize].centre)) {
        *between.entry((a.min(b), a.max(b))).or_insert(0.0) += 1.0;
    }
    between.first_key_value()?;
    let joined = communities(count, between.into_iter().map(|((a, b), edges)| (a, b, edges)), 1.0, seed).0;
    let within =
        |group: &dyn Fn(usize) -> usize| modularity(graph, |node| group(places[node].centre), count, false);
    let (apart, together) = (within(&|centre| centre), within(&|centre| joined[centre]));
    (together > JOINING.0 * apart && together > apart + JOINING.1).then_some(joined)
}

fn check(vectors: ArrayView2<f32>, nodes: usize) -> Result<(), Error> {
    if vectors.nrows() != nodes {
        return Err(Rows { rows: vectors.nrows(), nodes }.into());
    }
    let is_unfit = |&row: &usize| !vectors.row(row).fold(true, |all, value| all & value.is_finite());
    (0..nodes).into_par_iter().find_first(is_unfit).map_or(Ok(()), |row| Err(NotFinite { row }.into()))
}

/// The communities of the graph that joins each row to its nearest; mutual neighbours count twice.
fn neighbourhoods(rows: ArrayView2<f32>, seed: u64) -> Result<Vec<usize>, Error> {
    // Fewer in a small graph, whose groups are small too.
    let neighbours = (3 * rows.nrows().isqrt() / 4).clamp(2, NEIGHBOURS);
    let nearest = approximate_nearest(rows, neighbours, seed)?;
    let edges = nearest.indexed_iter().map(|((row, _), near)| (row, near.node as usize, 1.0));
    Ok(communities(rows.nrows(), edges, RESOLUTION, seed).0)
}
