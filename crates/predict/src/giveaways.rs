//! Columns that give the label away.

use std::collections::BTreeSet;

use ndarray::{Array1, ArrayView1};
use nettention_events::Watch;
use nettention_features::judge;
use nettention_graph::FieldKind;
use nettention_learn::matrix::{entries, thinned};
use nettention_learn::{Boosting, Fold, Known, Unit};

use crate::data::nodes_of;
use crate::features::{
    EdgeRecipe, Features, Neighbours, Origin, Statistic, Totals, attribute_columns, joined,
};
use crate::tuned::{GIVEAWAY, MOST_JUDGED, RECENT, SUSPECT};
use crate::{Data, Error, Options, Score, Target, Warning};

/// Whether `wanted` is the column, which may be called `TABLE.COLUMN` on either side.
fn is_meant(column: &str, wanted: &str) -> bool {
    let [column, wanted] = [column, wanted].map(str::to_lowercase);
    column == wanted || column.ends_with(&format!(".{wanted}")) || wanted.ends_with(&format!(".{column}"))
}

fn is_trusted(column: &str, trust: &[String]) -> bool {
    trust.iter().any(|wanted| is_meant(column, wanted))
}

/// Those of `nodes` that have no label.
pub(crate) fn blank(nodes: &[u32], known: &Known) -> Vec<u32> {
    let labelled = BTreeSet::from_iter(&known.nodes);
    nodes.iter().copied().filter(|node| !labelled.contains(node)).collect()
}

fn verdict(column: &str, value: impl Fn(u32) -> f64, known: &Known, asked: &[u32]) -> Option<Warning> {
    let values = |nodes: &[u32]| Array1::from_iter(nodes.iter().map(|&node| value(node) as f32));
    let [of_known, of_asked]: [Array1<f32>; 2] = [values(&known.nodes), values(asked)];
    let (sign, _) = (!known.is_empty())
        .then(|| judge(of_known.view(), known.truth.view(), ArrayView1::from(&of_asked)))?;
    Some(Warning::LeftOut { column: column.into(), sign: sign?.into() })
}

impl Data<'_> {
    /// A [`Warning::LeftOut`] for each column of the nodes that is blank or unlike where the labels are, such as a
    /// `closed_at`. [`fit`](crate::fit) reads none of them, and the vectors should be made without them too.
    ///
    /// # Errors
    /// If nothing could be learned from the labels, or if one of the columns to `trust` is unknown.
    pub fn giveaways(&self, target: &Target, trust: &[String]) -> Result<Vec<Warning>, Error> {
        Error::unless_one_a_node("labels", target.rows(), self.graph.node_count())?;
        target.check()?;
        let columns = joined(self.graph.attributes().fields());
        let of_edges = self.edges.iter().flat_map(|edges| edges.1.columns()).map(|column| &*column.name);
        let names = Vec::from_iter(columns.iter().map(|column| column.0).chain(of_edges));
        if let Some(unknown) = trust.iter().find(|wanted| !names.iter().any(|name| is_meant(name, wanted))) {
            return Err(Error::NothingToTrust(unknown.clone()));
        }
        let known = Known::of(target, &Unit::of(target));
        let mut asked = blank(&nodes_of(self.graph, &self.labelled_kinds(target)), &known);
        // Nodes that no table has say nothing of a column, unless they are all that is asked.
        let has_row = |node: &u32| !entries(self.graph.attributes().matrix(), *node as usize).0.is_empty();
        if asked.iter().any(has_row) {
            asked.retain(has_row);
        }
        let mut found = Vec::new();
        for (name, kind, span) in columns {
            if asked.is_empty()
                || matches!(kind, FieldKind::Block | FieldKind::Sentence)
                || is_trusted(name, trust)
            {
                continue;
            }
            let (matrix, numbers) = (attribute_columns(self, &span), self.numbers_of(name));
            let value = |node: u32| match (numbers, entries(&matrix, node as usize).0.first()) {
                (Some(numbers), _) => numbers[node as usize],
                (None, Some(&code)) => f64::from(if kind == FieldKind::Text { 0 } else { code }),
                (None, None) => f64::NAN,
            };
            found.extend(verdict(name, value, &known, &asked));
        }
        Ok(found)
    }
}

/// The same for the columns of the edges, among the `nodes` that have such edges.
pub(crate) fn of_edges(
    edges: &EdgeRecipe,
    totals: &Totals,
    known: &Known,
    nodes: &[u32],
    trust: &[String],
) -> Vec<Warning> {
    let mut found = Vec::<Warning>::new();
    let asked = if edges.tallies.is_empty() { Vec::new() } else { blank(nodes, known) };
    for (at, tally) in edges.tallies.iter().enumerate() {
        let is_open = |column: &&str| {
            !is_trusted(column, trust) && found.iter().all(|other| other.left_out() != Some(column))
        };
        let Some(column) = tally.cell.column().filter(is_open) else { continue };
        let value = |node: u32, statistic| edges.value(totals, node as usize, at, statistic);
        let has_edges = |node: &u32| value(*node, Statistic::Count) > 0.0;
        let rows =
            Vec::from_iter((0..known.len() as u32).filter(|&row| has_edges(&known.nodes[row as usize])));
        let asked = Vec::from_iter(asked.iter().copied().filter(has_edges));
        found.extend(verdict(column, |node| value(node, Statistic::Mean), &known.select(&rows), &asked));
    }
    found
}

/// The columns from which a few trees alone guess a third of the labels all but perfectly. The blank nodes have them
/// too, so they stay.
pub(crate) fn strong(
    features: &Features,
    neighbours: &Neighbours,
    known: &Known,
    score: &Score,
    options: &Options,
    watch: &Watch,
) -> Result<Vec<Warning>, Error> {
    let (recipe, mut found) = (&features.recipe, Vec::new());
    let closes = |value: f64, commonest: f64, share: f64| {
        value > commonest && value - commonest >= share * (1.0 - commonest)
    };
    let mut origins = BTreeSet::from_iter(recipe.origins());
    origins.retain(|origin| match origin {
        Origin::Own(_) => score.table_alone.is_some_and(|alone| closes(alone, score.commonest, SUSPECT)),
        Origin::Edges(_) => closes(score.value, score.commonest, SUSPECT),
        _ => false,
    });
    if origins.is_empty() {
        return Ok(found);
    }
    let fold = Fold::new(&known.select(&thinned(&Vec::from_iter(0..known.len() as u32), MOST_JUDGED)), 3, 0);
    let seen = features.tree_rows(&fold.seen.nodes, features.near_known(neighbours, &fold.seen)?);
    let test =
        features.tree_rows(&fold.test.nodes, features.near_others(neighbours, &fold.seen, &fold.test.nodes)?);
    let commonest = fold.test.score(fold.test.commonest().view());
    for origin in origins {
        let boosting = Boosting { rate: 0.5, most_trees: 0, seed: options.seed, growth: Default::default() };
        let forest = boosting.fit(
            seen.view(),
            &recipe.weighted_columns(|other| other == origin),
            &recipe.boosted,
            &fold,
            watch,
        )?;
        let guesses = forest.guess(known.kind, test.view());
        let value = fold.test.score(guesses.view());
        // A rare class can have a fine AUC while most of the top guesses are wrong.
        if score.of_rare_class().is_some()
            && fold.test.ranking(guesses.view()).is_none_or(|found| found.ap < SUSPECT)
        {
            continue;
        }
        let column = match origin {
            Origin::Own(column) => &*recipe.columns[column].name,
            Origin::Edges(Some(column)) => column,
            _ => {
                found.extend(closes(value, commonest, RECENT).then_some(Warning::RecentActivity { value }));
                continue;
            }
        };
        if closes(value, commonest, GIVEAWAY) && !is_trusted(column, &options.trust) {
            found.push(Warning::Giveaway { column: column.into(), value });
        }
    }
    Ok(found)
}
