//! [`Predictor::apply`] on one shard of a graph that no process holds whole: a start, the same rounds, and a finish.

use std::collections::BTreeSet;

use ndarray::{Array2, ArrayView2, s};
use nettention_graph::{Graph, Ids, Relation, Sparse};
use nettention_learn::Known;
use nettention_learn::matrix::{put_rows, rows_of, side_by_side, sparse};
use serde::{Deserialize, Serialize};

pub use crate::features::Rows;
use crate::features::{Features, Totals, lots};
use crate::guard::Samples;
pub use crate::rounds::Ask;
use crate::run::Run;
use crate::{Data, Error, Prediction, Predictor, Target};

/// The matrices of a [`State`] before those of its pools.
const FIXED: usize = 7;

/// What one shard tells the others, or what all of them have told.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Census {
    /// Classes or tags that were never learned.
    pub new_names: BTreeSet<String>,
    /// The kinds of node that have a label.
    kinds: BTreeSet<String>,
    has_labels: bool,
    samples: Samples,
}

/// How far a shard has come. A matrix that a round has not changed is still borrowed.
#[derive(Debug)]
pub struct State<'a> {
    /// Its job, and the round in that.
    pub place: (usize, usize),
    /// The answers to an [`Ask`] go at the end.
    pub matrices: Vec<Rows<'a>>,
}

/// A predictor's steps.
#[derive(Clone, Copy, Debug)]
pub struct Steps<'a>(pub &'a Predictor);

impl Steps<'_> {
    /// Clustering is the share of linked pairs among this many neighbours: those with the lowest lots.
    pub fn sampled(self) -> usize {
        self.0.recipe.constants.sampled
    }

    /// Each node's lot.
    pub fn lots(ids: &Ids) -> Vec<u64> {
        lots(ids)
    }

    /// Its relations. One more follows, with all edges.
    pub fn relations(self) -> impl Iterator<Item = Relation> {
        self.0.recipe.ties.relations()
    }

    /// The number of [`Self::totals`] that a node has.
    pub fn total_width(self) -> usize {
        5 * self.0.recipe.edges.tallies.len()
    }

    /// The totals of each node's edges in a part of an edge list, and its latest time.
    pub fn totals(self, part: &Data) -> (Array2<f64>, Option<f64>) {
        let Totals { rows, latest } = self.0.recipe.edges.totals(part);
        (rows, latest)
    }

    /// Refuses a part whose edges differ in having direction or types.
    pub fn check(self, part: &Graph) -> Result<(), Error> {
        self.0.recipe.ties.check(part)
    }

    /// The state before the first round. `totals` holds those that all parts gave for the nodes at `places`, and
    /// `counts` each node's degree in each relation and in all, its strength, and its clustering.
    pub fn start(
        self,
        data: &Data,
        target: &Target,
        (places, totals, latest): (&[u32], ArrayView2<f64>, Option<f64>),
        counts: Array2<f32>,
    ) -> Result<(State<'static>, Census), Error> {
        let (recipe, known, kinds) =
            (&self.0.recipe, self.0.known(data.graph, target)?, data.labelled_kinds(target));
        let totals = Totals { rows: recipe.edges.merged(data.graph.node_count(), places, totals), latest };
        let features = recipe.start(data, &totals)?;
        // A shard that has none of the labelled kinds tells nothing of their columns.
        let mut nodes = self.0.nodes(data.graph, &kinds);
        nodes.retain(|&node| {
            data.graph.kind_name(node).is_none_or(|kind| self.0.kinds.iter().any(|own| own == kind))
        });
        let census = Census {
            new_names: target.names()[self.0.names.len()..].iter().cloned().collect(),
            has_labels: !known.is_empty(),
            samples: self.0.guard.samples(data, recipe, &totals, &nodes, &known),
            kinds: kinds.into_iter().collect(),
        };
        // The first column holds a labelled node's group, and is negative for the others.
        let mut labels = Array2::from_elem((data.graph.node_count(), 1 + known.outputs()), -1.0);
        let groups =
            Vec::from_iter(self.0.groups(data.graph, &known).into_iter().map(|group| [group as f32]));
        put_rows(
            &mut labels,
            &known.nodes,
            side_by_side(known.len(), &[groups.into(), known.truth.clone()]).view(),
        );
        let pools = features.pools.iter().map(|pool| packed(pool).into()).collect();
        Ok((state(Run::new(features, counts.into(), known, None), labels.into(), pools), census))
    }

    /// What all shards have told.
    ///
    /// # Errors
    /// If a column that mattered has changed, unless that is allowed.
    pub fn joined(self, told: Vec<Census>, allow_drift: bool) -> Result<Census, Error> {
        let mut all = Census::default();
        for shard in told {
            all.new_names.extend(shard.new_names);
            all.kinds.extend(shard.kinds);
            all.has_labels |= shard.has_labels;
            all.samples.resize(shard.samples.len(), Default::default());
            all.samples
                .iter_mut()
                .flatten()
                .zip(shard.samples.into_iter().flatten())
                .for_each(|(all, own)| all.extend(own));
        }
        let drift = self.0.guard.drift(&std::mem::take(&mut all.samples));
        drift.filter(|_| !allow_drift).map_or(Ok(all), Err)
    }

    /// One round. The state has the outputs once nothing more is asked.
    pub fn advance<'a>(
        self,
        State { place, mut matrices }: State<'a>,
        all: &Census,
    ) -> Result<(State<'a>, Option<Ask>), Error> {
        let recipe = self.0.recipe.clone();
        let held = matrices.split_off(matrices.len().min(FIXED + recipe.pooling().count()));
        let packed = matrices.split_off(matrices.len().min(FIXED));
        let [outputs, labels, inputs, aggregates, counts, nearby, means] =
            matrices.try_into().map_err(|_| Error::Damaged)?;
        let pools = packed
            .iter()
            .zip(recipe.pooling())
            .map(|(pool, (_, column))| unpacked(pool.view(), inputs.nrows(), column.span.len()))
            .collect();
        let nodes =
            Vec::from_iter((0..).zip(labels.column(0)).filter(|pair| *pair.1 >= 0.0).map(|pair| pair.0));
        let groups = all
            .has_labels
            .then(|| nodes.iter().map(|&node: &u32| labels[[node as usize, 0]] as usize).collect());
        let known = Known { kind: self.0.kind, truth: rows_of(labels.slice(s![.., 1..]), &nodes), nodes };
        let (features, held) = (
            Features { recipe, inputs, aggregates, pools },
            held.into_iter().map(Rows::into_owned).collect(),
        );
        let mut run = Run {
            features,
            counts,
            known,
            groups,
            nearby,
            means,
            outputs,
            job: place.0,
            round: place.1,
            held,
        };
        let ask = self.0.advance(&mut run)?;
        Ok((state(run, labels, packed), ask))
    }

    /// The shard's part of the prediction, from the first matrix of its last state.
    pub fn finish(
        self,
        label: &str,
        graph: &Graph,
        target: &Target,
        outputs: Array2<f32>,
        all: &Census,
    ) -> Result<Prediction, Error> {
        let guesses = self.0.guesses(&self.0.known(graph, target)?, outputs, !all.has_labels);
        let nodes = self.0.nodes(graph, &Vec::from_iter(all.kinds.iter().cloned()));
        Ok(Prediction::new(label, target, nodes, &guesses, &self.0.assessment))
    }
}

fn state<'a>(run: Run<'a>, labels: Rows<'a>, pools: Vec<Rows<'a>>) -> State<'a> {
    let Run { features, counts, nearby, means, outputs, job, round, held, .. } = run;
    let fixed: [Rows; FIXED] = [outputs, labels, features.inputs, features.aggregates, counts, nearby, means];
    State {
        place: (job, round),
        matrices: fixed.into_iter().chain(pools).chain(held.into_iter().map(Rows::from)).collect(),
    }
}

/// A row for each entry: the bits of its row and of its column, and its value.
fn packed(matrix: &Sparse) -> Array2<f32> {
    let entry =
        |(&value, (row, column)): (&f32, (u32, u32))| [f32::from_bits(row), f32::from_bits(column), value];
    Array2::from(Vec::from_iter(matrix.iter().map(entry)))
}

fn unpacked(entries: ArrayView2<f32>, rows: usize, columns: usize) -> Sparse {
    let mut lists = vec![Vec::new(); rows];
    for entry in entries.rows() {
        lists[entry[0].to_bits() as usize].push((entry[1].to_bits(), entry[2]));
    }
    sparse(columns, lists.into_iter())
}
