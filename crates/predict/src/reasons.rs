//! Which columns matter, and which give the answer away.

use std::collections::BTreeSet;

use ndarray::{Array2, ArrayView2};
use nettention_random::stream;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::features::{Features, Origin, Recipe};
use nettention_events::Watch;
use nettention_learn::Fold;
use nettention_learn::Known;
use nettention_learn::matrix::{rows_of, thinned};
use nettention_learn::{Boosting, Forest};

/// The most labels, over all folds, on which a fall is measured.
const MOST_LABELS: usize = 6000;
/// A column that alone closes this share of the gap between the commonest guess and a perfect score is suspect.
const GIVEAWAY: f64 = 0.95;

/// What guesses can rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Evidence {
    /// A node's own value in a column.
    Own,
    /// Its neighbours' values in a column.
    Neighbours,
    /// Its degrees, PageRank and clustering, and those around it.
    Role,
    /// Its vector, which mixes its place in the network with all columns.
    Vector,
    /// The known labels up to three edges away.
    NearbyLabels,
}

/// Something that the guesses rest on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reason {
    /// What it is.
    pub evidence: Evidence,
    /// The column, for a node's own or its neighbours' values.
    pub column: Option<String>,
    /// How far the trees' score on hidden labels falls when it is shuffled among the nodes.
    pub fall: f64,
}

impl std::fmt::Display for Reason {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let column = self.column.as_deref().unwrap_or_default();
        match self.evidence {
            Evidence::Own => formatter.write_str(column),
            Evidence::Neighbours => write!(formatter, "the neighbours' {column}"),
            Evidence::Role => formatter.write_str("the node's role in the network"),
            Evidence::Vector => formatter.write_str("the node's vector"),
            Evidence::NearbyLabels => formatter.write_str("the known labels nearby"),
        }
    }
}

/// One fold's forest on some of its hidden labels: as it is, and with the columns of each origin shuffled.
pub(crate) struct Shuffles {
    /// Where those labels stand among all.
    places: Vec<u32>,
    whole: Array2<f32>,
    /// In the order of [`origins`]; `None` where the forest reads none of the columns.
    without: Vec<Option<Array2<f32>>>,
}

fn origins(features: &Features) -> BTreeSet<Origin> {
    features.origins.iter().copied().collect()
}

impl Shuffles {
    /// `rows` holds the trees' row for each hidden label of one of `folds` folds.
    pub fn of(
        forest: &Forest,
        features: &Features,
        rows: ArrayView2<f32>,
        fold: &Fold,
        folds: usize,
        seed: u64,
    ) -> Self {
        let mut chosen = thinned(&Vec::from_iter(0..rows.nrows() as u32), MOST_LABELS / folds);
        let places = chosen.iter().map(|&row| fold.places[row as usize]).collect();
        let (whole, kind, reads) = (rows_of(rows, &chosen), fold.seen.kind, forest.reads(rows.ncols()));
        chosen.shuffle(&mut stream(seed, "reasons", 0));
        let (others, mut changed) = (rows_of(rows, &chosen), whole.clone());
        let without = |origin: Origin| {
            let mut columns = features.columns_where(|other| other == origin);
            columns.retain(|&column| reads[column]);
            columns.iter().for_each(|&column| changed.column_mut(column).assign(&others.column(column)));
            let guesses = (!columns.is_empty()).then(|| forest.guess(kind, changed.view()));
            columns.iter().for_each(|&column| changed.column_mut(column).assign(&whole.column(column)));
            guesses
        };
        let without = origins(features).into_iter().map(without).collect();
        Self { places, whole: forest.guess(kind, whole.view()), without }
    }
}

/// What the score falls without, the largest fall first.
pub(crate) fn reasons(
    shuffles: &[&Shuffles],
    recipe: &Recipe,
    features: &Features,
    known: &Known,
) -> Vec<Reason> {
    let known = known.select(&shuffles.iter().flat_map(|fold| fold.places.clone()).collect::<Vec<_>>());
    let score = |origin: Option<usize>| {
        let guesses = shuffles
            .iter()
            .flat_map(|fold| origin.and_then(|at| fold.without[at].as_ref()).unwrap_or(&fold.whole));
        let guesses = Array2::from_shape_vec(known.truth.dim(), guesses.copied().collect());
        known.score(guesses.expect("a row for each label").view())
    };
    let whole = score(None);
    let reason = |(at, origin): (usize, Origin)| {
        let (evidence, column) = match origin {
            Origin::Own(column) => (Evidence::Own, Some(column)),
            Origin::Neighbours(column) => (Evidence::Neighbours, Some(column)),
            Origin::Roles => (Evidence::Role, None),
            Origin::Vectors => (Evidence::Vector, None),
            Origin::Labels => (Evidence::NearbyLabels, None),
        };
        Reason {
            evidence,
            column: column.map(|column| recipe.column_name(column).into()),
            fall: whole - score(Some(at)),
        }
    };
    let mut reasons: Vec<Reason> = origins(features).into_iter().enumerate().map(reason).collect();
    reasons.retain(|reason| reason.fall > 0.0);
    reasons.sort_by(|a, b| b.fall.total_cmp(&a.fall));
    reasons
}

/// The columns from which a few trees alone guess a third of the labels all but perfectly, with their scores.
pub(crate) fn giveaways(
    recipe: &Recipe,
    features: &Features,
    known: &Known,
    seed: u64,
    watch: &Watch,
) -> Result<Vec<(String, f64)>, Error> {
    let fold = Fold::new(&known.select(&thinned(&Vec::from_iter(0..known.len() as u32), MOST_LABELS)), 3, 0);
    let nearby = features.nearby();
    let seen = features.tree_rows(&fold.seen.nodes, nearby.of_known(&fold.seen)?);
    let hidden = features.tree_rows(&fold.test.nodes, nearby.of_others(&fold.seen, &fold.test.nodes)?);
    let (commonest, mut found) = (fold.test.score(fold.test.commonest().view()), Vec::new());
    for origin in origins(features) {
        let Origin::Own(column) = origin else { continue };
        let columns = features.weighted_columns(|other| other == origin);
        let forest = Boosting { rate: 0.5, most_trees: 0, seed, growth: Default::default() }.fit(
            seen.view(),
            &columns,
            &recipe.boosted,
            &fold,
            watch,
        )?;
        let score = fold.test.score(forest.guess(known.kind, hidden.view()).view());
        if score > commonest && score - commonest >= GIVEAWAY * (1.0 - commonest) {
            found.push((recipe.column_name(column).into(), score));
        }
    }
    Ok(found)
}
