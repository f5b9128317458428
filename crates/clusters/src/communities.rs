//! The groups that the vectors and the edges suggest, in the number that they suggest.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use nettention_nearest::approximate_nearest;

use crate::constants::{
    JOINING, MOST_SEPARATE, NEIGHBOURS, RECENTRING, RESOLUTION, SEPARATE_SHARE, SEPARATE_WITHOUT_ATTRIBUTES,
};
use crate::find::{Grouping, groups};
use crate::louvain::communities;
use crate::members::{Members, commonest};
use crate::quality::modularity;
use crate::space::{Space, dense};
use crate::{Error, MOST_CLUSTERS, Verdict};

/// The part of the members whose parts are too small to be groups.
const SCATTERED: usize = usize::MAX;

/// Where they are no communities, it tries again without what tells how active a node is.
pub fn natural(members: &Members, space: &Space) -> Result<Grouping, Error> {
    let first = in_space(members, space, 0)?;
    if first.quality.verdict == Verdict::Communities {
        return Ok(first);
    }
    let second = space
        .levelled(|node| members.graph.degree(node))
        .map(|space| in_space(members, &space, RECENTRING))
        .transpose()?;
    let is_better = |second: &Grouping| {
        second.quality.verdict != Verdict::NoGroups && second.quality.modularity > first.quality.modularity
    };
    Ok(second.filter(is_better).unwrap_or(first))
}

/// The centres of the neighbourhoods move for some `rounds` of k-means.
fn in_space(members: &Members, space: &Space, rounds: usize) -> Result<Grouping, Error> {
    let mut places =
        space.places(&(0..rounds).fold(neighbourhoods(space)?, |groups, _| space.regrouped(&groups)));
    if let Some((parts, count)) = separate_parts(members, &groups(&places)) {
        let (pieces, _) = dense(&Vec::from_iter(
            parts
                .iter()
                .zip(&places)
                .map(|(&part, place)| (part, if part == SCATTERED { 0 } else { place.centre })),
        ));
        let joined = joined(members, &pieces, space.seed, count > 1).unwrap_or(pieces);
        let mut grouping = Grouping::judged(members, space, space.places_in(&joined));
        if count > 1 {
            grouping.quality.verdict = Verdict::Communities;
        }
        return Ok(grouping);
    }
    if let Some(joined) = joined(members, &groups(&places), space.seed, false) {
        places = space.places(&Vec::from_iter(space.sample.iter().map(|&member| joined[member])));
    }
    Ok(Grouping::judged(members, space, places))
}

/// The communities of the graph that joins each sampled member to its nearest; mutual neighbours count twice.
fn neighbourhoods(space: &Space) -> Result<Vec<usize>, Error> {
    let rows = space.sampled.view();
    if rows.iter().all(|&value| value == 0.0) {
        return Ok(vec![0; rows.nrows()]);
    }
    // Fewer in a small graph, whose groups are small too.
    let neighbours = (3 * rows.nrows().isqrt() / 4).clamp(2, NEIGHBOURS);
    let nearest = approximate_nearest(rows, neighbours, space.seed)?;
    let edges = nearest.indexed_iter().map(|((row, _), near)| (row, near.node as usize, 1.0));
    Ok(communities(rows.nrows(), edges, RESOLUTION, space.seed).0)
}

/// The members' groups once those are joined that form a community, if that `must` be or the edges keep within them
/// far better. A few columns that the edges ignore would otherwise cut every community into pieces.
fn joined(members: &Members, groups: &[usize], seed: u64, must: bool) -> Option<Vec<usize>> {
    let (spread, mut between) = (members.spread(groups), BTreeMap::new());
    for (a, b) in members.graph.edges().filter_map(|(a, b)| spread[a as usize].zip(spread[b as usize])) {
        *between.entry((a.min(b), a.max(b))).or_insert(0.0) += 1.0;
    }
    between.first_key_value()?;
    let edges = between.into_iter().map(|((a, b), edges)| (a, b, edges));
    let joined = communities(groups.iter().max()? + 1, edges, 1.0, seed).0;
    let together = Vec::from_iter(spread.iter().map(|group| group.map(|group| joined[group])));
    let [apart, together] = [spread, together].map(|groups| modularity(members.graph, &groups, false));
    let is_better = together > JOINING.0 * apart && together > apart + JOINING.1;
    (must || is_better).then(|| groups.iter().map(|&group| joined[group]).collect())
}

/// Each member's part of the graph and the number of parts, if some must be kept apart because no edge joins them.
/// Members of the smaller parts follow most of their group if they have attributes, and else are [`SCATTERED`].
fn separate_parts(members: &Members, groups: &[usize]) -> Option<(Vec<usize>, usize)> {
    let (parts, count) = dense(&members.parts());
    let mut sizes = vec![0; count];
    parts.iter().for_each(|&part| sizes[part] += 1);
    let matrix = members.graph.attributes().matrix();
    let has_attributes = matrix.nnz() > 0;
    let (mut least, (fewest, share)) =
        (SEPARATE_SHARE * *sizes.iter().max()? as f64, SEPARATE_WITHOUT_ATTRIBUTES);
    if !has_attributes {
        least = least.min((share * parts.len() as f64).max(fewest as f64));
    }
    let mut large = Vec::from_iter((0..count).filter(|&part| sizes[part] as f64 >= least.max(2.0)));
    let is_moot = if has_attributes {
        !(2..=MOST_SEPARATE).contains(&large.len())
    } else {
        count < 2 || large.is_empty()
    };
    if is_moot {
        return None;
    }
    large.sort_by_key(|&part| Reverse(sizes[part]));
    large.truncate(MOST_CLUSTERS - 1);
    let mut kept = vec![None; count];
    large.iter().for_each(|&part| kept[part] = Some(part));
    let usual = |group: usize| {
        let own = parts.iter().zip(groups).filter(|pair| has_attributes && *pair.1 == group);
        commonest(own.filter_map(|(&part, _)| kept[part])).unwrap_or(SCATTERED)
    };
    let usual = Vec::from_iter((0..=*groups.iter().max()?).map(usual));
    Some((
        parts.iter().zip(groups).map(|(&part, &group)| kept[part].unwrap_or(usual[group])).collect(),
        large.len(),
    ))
}
