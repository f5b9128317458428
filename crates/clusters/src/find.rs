//! From vectors to described clusters.

use ndarray::ArrayView2;
use nettention_graph::Graph;
use nettention_nearest::Error::{NotFinite, Rows};
use rayon::prelude::*;

use crate::habits::Habits;
use crate::members::Members;
use crate::segments::Profiles;
use crate::space::{Place, Space};
use crate::{Clusters, Error, History, Quality, Request, Verdict, communities};

/// One way to divide the members.
pub struct Grouping {
    pub places: Vec<Place>,
    pub quality: Quality,
}

impl Grouping {
    /// `places` has one for each member, among centres in `space`.
    pub fn judged(members: &Members, space: &Space, places: Vec<Place>) -> Self {
        Self { quality: Quality::of(members, space, &places), places }
    }

    pub fn count(&self) -> usize {
        crate::space::dense(&groups(&self.places)).1
    }
}

pub fn groups(places: &[Place]) -> Vec<usize> {
    places.iter().map(|place| place.centre).collect()
}

/// Clusters the nodes of `graph`, or those of one kind, by their `vectors`, one row for each node of the graph.
///
/// Sharp communities come first. Where there are none but the members plainly differ, in their history or in columns
/// of numbers, they are cut into segments. Otherwise they form one cluster, unless a number is given. Nodes with
/// neither edges nor attributes form one more. The time is linear in the nodes. The crate's page has an example.
///
/// # Errors
/// If [`Request::check`] refuses, if there is not one vector for each node, or if a value is not finite.
pub fn find(graph: &Graph, vectors: ArrayView2<f32>, request: &Request) -> Result<Clusters, Error> {
    let members = request.members(graph)?;
    check(vectors, graph.node_count())?;
    let table =
        request.database.zip(members.kind).and_then(|(all, kind)| Some((all, all.position(kind).ok()?)));
    let habits = match (table, request.history) {
        (Some((database, table)), _) => Habits::of(&members, &History::of_table(&members, database, table)),
        (None, Some(history)) => Habits::of(&members, history),
        (None, None) => Habits::of(&members, &History::of_graph(graph)),
    };
    let space = Space::new(vectors.view(), &members.nodes, request.seed);
    let mut natural = communities::natural(&members, &space)?;
    let Quality { verdict, .. } = natural.quality;
    let is_wanted = request.count.is_none_or(|count| count == natural.count());
    let is_sharp = verdict == Verdict::Communities && natural.quality.lie_apart();
    let prefers_habits = members.acts && habits.differ && habits.are_dated && !(is_sharp && is_wanted);
    let profiles = (prefers_habits || verdict == Verdict::NoGroups)
        .then(|| Profiles::of(&members, &habits, request.encoding))
        .flatten();
    let segments = profiles.as_ref().and_then(|profiles| profiles.segments(&members, &space, request.count));
    let profiles = profiles.filter(|_| segments.is_some());
    let grouping = match (segments, request.count) {
        (Some(segments), _) => segments,
        (None, None) if verdict == Verdict::NoGroups => {
            natural.places.fill(Place::default());
            natural
        }
        (None, Some(count)) if !is_wanted || verdict == Verdict::NoGroups => {
            let mut counted = Grouping::judged(&members, &space, space.divided(count));
            // Real groups stay real when they are cut up or joined.
            if verdict != Verdict::NoGroups && counted.quality.verdict != Verdict::Communities {
                counted.quality.verdict = verdict;
            }
            counted.quality.natural_count = (verdict != Verdict::NoGroups).then(|| natural.count());
            counted
        }
        _ => natural,
    };
    Ok(Clusters::new(&members, grouping, &habits, profiles, request))
}

fn check(vectors: ArrayView2<f32>, nodes: usize) -> Result<(), Error> {
    if vectors.nrows() != nodes {
        return Err(Rows { rows: vectors.nrows(), nodes }.into());
    }
    let is_unfit = |&row: &usize| !vectors.row(row).fold(true, |all, value| all & value.is_finite());
    (0..nodes).into_par_iter().find_first(is_unfit).map_or(Ok(()), |row| Err(NotFinite { row }.into()))
}
