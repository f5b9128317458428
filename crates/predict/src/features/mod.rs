//! From a graph to the numbers that the learners read. Only `nearby` sees labels.

mod columns;
mod nearby;
mod neighbours;
mod roles;
mod surroundings;
mod ties;

use std::collections::BTreeMap;
use std::iter::repeat_n;

use columns::Column;
use ndarray::{Array2, ArrayView2, s};
pub(crate) use nearby::{GROUPS, Nearby};
pub(crate) use neighbours::{Neighbours, SAMPLED, lots};
use nettention_graph::{Field, Graph, Sparse};
use nettention_tensor::kernel::normalise_rows;
use serde::{Deserialize, Serialize};
pub(crate) use surroundings::Surroundings;
pub(crate) use ties::Ties;

use crate::{Data, Error};
use nettention_learn::Known;
use nettention_learn::matrix::{Scaling, rows_of, side_by_side};

/// Past either size, the network trains on sampled batches and fewer columns are kept.
const MANY_NODES: usize = 60_000;
const MANY_EDGES: usize = 2_000_000;
const MOST_POOLS: usize = 8;
/// Up to this many own values also get their extremes among the neighbours.
const FEW_VALUES: usize = 32;
/// The columns of the vectors that the trees read.
const TREE_VECTORS: usize = 32;
/// The spread of a role beside the own values.
const ROLE_SPREAD: f32 = 0.2;

pub(crate) fn is_large(graph: &Graph) -> bool {
    graph.node_count() > MANY_NODES || graph.edge_count() > MANY_EDGES
}

/// What a column of the trees' rows was made from. The numbers are positions among the user's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    Own(usize),
    Neighbours(usize),
    Roles,
    Vectors,
    Labels,
}

/// All that was learned about the columns, so that another graph gets the same features.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Recipe {
    fields: Vec<Field>,
    vector_width: usize,
    columns: Vec<Column>,
    pub ties: Ties,
    weighted: bool,
    /// How many relations get the mean of the neighbours' own values.
    averaged: usize,
    role_scaling: Scaling,
    /// The outputs that the trees learn, and that nearby labels pass on.
    pub boosted: Vec<usize>,
}

/// What needs no edges.
pub(crate) struct OwnValues {
    /// The values of each column, side by side.
    pub dense: Array2<f32>,
    /// With rows of unit length.
    pub vectors: Array2<f32>,
    /// For each column that pools labels, `[nodes, values]`.
    pub pools: Vec<Sparse>,
}

/// The features of every node of one graph, or of one shard.
pub(crate) struct Features<'a> {
    pub around: &'a dyn Surroundings,
    pub ties: Ties,
    /// `[nodes, own values + roles + vector]`.
    pub inputs: Array2<f32>,
    own_width: usize,
    vector_width: usize,
    /// Means and extremes of the neighbours' own values.
    aggregates: Vec<Array2<f32>>,
    pools: Vec<Sparse>,
    boosted: Vec<usize>,
    /// One for each column of [`Self::tree_rows`].
    pub origins: Vec<Origin>,
}

impl Recipe {
    pub fn fit<'a>(
        data: &Data,
        neighbours: &'a Neighbours,
        known: &Known,
        seed: u64,
    ) -> Result<(Self, Features<'a>), Error> {
        let budget = if data.graph.node_count() > 4 * MANY_NODES { 64 } else { 256 };
        let mut recipe = Self {
            fields: data.graph.attributes().fields().to_vec(),
            vector_width: data.vectors.ncols(),
            columns: Column::fit_all(data, budget, seed)?,
            ties: neighbours.ties.clone(),
            weighted: data.graph.is_weighted(),
            averaged: 0,
            role_scaling: Scaling::default(),
            boosted: known.boosted_outputs(),
        };
        let own = recipe.own_values(data)?;
        recipe.averaged = (2 * budget / own.dense.ncols().max(1)).max(2);
        let roles = roles::roles(neighbours.counts().view(), neighbours, recipe.weighted)?;
        recipe.role_scaling = Scaling::of(roles.view());
        let features = recipe.assemble(own, roles, neighbours)?;
        Ok((recipe, features))
    }

    pub fn own_values(&self, data: &Data) -> Result<OwnValues, Error> {
        if data.graph.attributes().fields() != self.fields {
            return Err(Error::Unlike("other attribute fields than this graph has".into()));
        }
        if data.vectors.ncols() != self.vector_width {
            return Err(Error::Unlike(format!("vectors of {} columns", self.vector_width)));
        }
        let parts = self.columns.iter().map(|column| column.apply(data)).collect::<Result<Vec<_>, _>>()?;
        let mut vectors = data.vectors.as_standard_layout().into_owned();
        normalise_rows(&mut vectors);
        let pools = self.pooling().map(|(_, column)| column.values(data)).collect();
        Ok(OwnValues { dense: side_by_side(vectors.nrows(), &parts), vectors, pools })
    }

    /// `counts` are those of [`Neighbours::counts`].
    pub fn features<'a>(
        &self,
        own: OwnValues,
        counts: ArrayView2<f32>,
        around: &'a dyn Surroundings,
    ) -> Result<Features<'a>, Error> {
        self.assemble(own, around.kept(&|| roles::roles(counts, around, self.weighted))?, around)
    }

    pub fn column_name(&self, column: usize) -> &str {
        &self.columns[column].name
    }

    pub fn pool_widths(&self) -> impl Iterator<Item = usize> {
        self.pooling().map(|(_, column)| column.span.len())
    }

    fn pooling(&self) -> impl Iterator<Item = (usize, &Column)> {
        self.columns.iter().enumerate().filter(|(_, column)| column.pools_labels).take(MOST_POOLS)
    }

    fn assemble<'a>(
        &self,
        OwnValues { dense, vectors, pools }: OwnValues,
        roles: Array2<f32>,
        around: &'a dyn Surroundings,
    ) -> Result<Features<'a>, Error> {
        let owners: Vec<usize> =
            self.columns.iter().enumerate().flat_map(|(at, column)| repeat_n(at, column.width())).collect();
        let aggregates = self.aggregates(around, dense.view())?;

        let mut origins: Vec<Origin> = owners.iter().copied().map(Origin::Own).collect();
        origins.extend(repeat_n(Origin::Roles, roles.ncols()));
        origins.extend(repeat_n(Origin::Vectors, self.vector_width.min(TREE_VECTORS)));
        let aggregated = aggregates.iter().map(Array2::ncols).sum();
        origins.extend(owners.iter().cycle().take(aggregated).copied().map(Origin::Neighbours));
        origins.extend(self.pooling().flat_map(|(at, _)| repeat_n(Origin::Own(at), self.boosted.len() + 1)));
        let nearby = Nearby { around, ties: &self.ties, nodes: 0, pools: &[], outputs: &self.boosted };
        origins.extend(repeat_n(Origin::Labels, nearby.width()));

        let inputs =
            side_by_side(dense.nrows(), &[dense, self.role_scaling.apply(roles, ROLE_SPREAD), vectors]);
        let (own_width, vector_width) = (owners.len(), self.vector_width);
        let (ties, boosted) = (self.ties.clone(), self.boosted.clone());
        Ok(Features { around, ties, inputs, own_width, vector_width, aggregates, pools, boosted, origins })
    }

    fn aggregates(&self, around: &dyn Surroundings, own: ArrayView2<f32>) -> Result<Vec<Array2<f32>>, Error> {
        if own.ncols() == 0 {
            return Ok(Vec::new());
        }
        let (all, relations) = (self.ties.all(), 0..self.ties.distinct().min(self.averaged));
        let mut found: Vec<_> =
            relations.map(|at| around.kept(&|| around.mean(at, own))).collect::<Result<_, _>>()?;
        found.push(around.kept(&|| around.mean(all, around.mean(all, own)?.view()))?);
        found.extend((own.ncols() <= FEW_VALUES).then(|| around.kept(&|| around.extremes(own))).transpose()?);
        Ok(found)
    }
}

impl Features<'_> {
    pub fn own(&self) -> ArrayView2<'_, f32> {
        self.inputs.slice(s![.., ..self.own_width])
    }

    /// With rows of unit length.
    pub fn vectors(&self) -> ArrayView2<'_, f32> {
        self.inputs.slice(s![.., self.inputs.ncols() - self.vector_width..])
    }

    pub fn nearby(&self) -> Nearby<'_> {
        let (around, nodes) = (self.around, self.inputs.nrows());
        Nearby { around, ties: &self.ties, nodes, pools: &self.pools, outputs: &self.boosted }
    }

    /// What the trees read of `nodes`, given their rows of [`Nearby`].
    pub fn tree_rows(&self, nodes: &[u32], nearby: Array2<f32>) -> Array2<f32> {
        let read = self.inputs.ncols() - self.vector_width.saturating_sub(TREE_VECTORS);
        let mut parts = vec![rows_of(self.inputs.slice(s![.., ..read]), nodes)];
        parts.extend(self.aggregates.iter().map(|part| rows_of(part.view(), nodes)));
        parts.push(nearby);
        side_by_side(nodes.len(), &parts)
    }

    /// The columns of [`Self::tree_rows`] whose origin is wanted.
    pub fn columns_where(&self, is_wanted: impl Fn(Origin) -> bool) -> Vec<usize> {
        (0..self.origins.len()).filter(|&column| is_wanted(self.origins[column])).collect()
    }

    /// The same, each with its weight in a tree's draw of columns. Without these, the hundreds of columns of one text
    /// would crowd out the few of a role.
    pub fn weighted_columns(&self, is_wanted: impl Fn(Origin) -> bool) -> Vec<(usize, f32)> {
        let mut sizes = BTreeMap::<Origin, f32>::new();
        self.origins.iter().for_each(|&origin| *sizes.entry(origin).or_default() += 1.0);
        let weighted = |column: usize| (column, sizes[&self.origins[column]].sqrt().recip());
        self.columns_where(is_wanted).into_iter().map(weighted).collect()
    }
}
