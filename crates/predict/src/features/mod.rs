//! From a graph to the numbers that the learners read. Only `nearby` sees labels.

mod columns;
mod edges;
mod nearby;
mod neighbours;
mod roles;
mod ties;

use std::collections::BTreeMap;
use std::iter::repeat_n;

use columns::Column;
pub(crate) use columns::{attribute_columns, joined};
pub(crate) use edges::{Cell, EdgeRecipe, Statistic, Totals};
use ndarray::{Array2, ArrayView2, CowArray, Ix2, s};
pub(crate) use neighbours::{Neighbours, lots};
use nettention_graph::{Field, Graph, Sparse};
use nettention_learn::Known;
use nettention_learn::matrix::{Scaling, rows_of, side_by_side};
use nettention_tensor::kernel::normalise_rows;
use serde::{Deserialize, Serialize};
pub(crate) use ties::Ties;

use crate::rounds::{Ask, Held, Turn, extremes};
use crate::tuned::{BUDGET, CONSTANTS, Constants, MANY_EDGES, MANY_NODES};
use crate::{Data, Error};

/// A matrix that a shard may keep elsewhere.
pub type Rows<'a> = CowArray<'a, f32, Ix2>;

pub(crate) fn is_large(graph: &Graph) -> bool {
    graph.node_count() > MANY_NODES || graph.edge_count() > MANY_EDGES
}

/// What a column of the trees' rows was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin<'a> {
    /// The number is a position among the user's columns.
    Own(usize),
    Neighbours(usize),
    /// A column of the edges, or else their times.
    Edges(Option<&'a str>),
    NeighboursEdges,
    Roles,
    Vectors,
    Labels,
}

/// All that was learned about the columns, so that another graph gets the same features.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Recipe {
    fields: Vec<Field>,
    vector_width: usize,
    pub columns: Vec<Column>,
    pub ties: Ties,
    pub weighted: bool,
    /// How many relations get the mean of the neighbours' own values.
    averaged: usize,
    role_scaling: Scaling,
    /// The outputs that the trees learn, and that nearby labels pass on.
    pub boosted: Vec<usize>,
    #[serde(default)]
    pub edges: EdgeRecipe,
    #[serde(default = "Constants::of_format_1")]
    pub constants: Constants,
}

/// The features of every node of one graph, or of one shard.
pub(crate) struct Features<'a> {
    pub recipe: Recipe,
    /// `[nodes, own values + edges' totals + roles + vector]`.
    pub inputs: Rows<'a>,
    /// Means and extremes of the neighbours' own values, and the means of their edges' totals.
    pub aggregates: Rows<'a>,
    /// For each column that pools labels, `[nodes, values]`.
    pub pools: Vec<Sparse>,
}

impl Recipe {
    /// The features of a new predictor, with their recipe.
    pub fn fit(
        data: &Data,
        neighbours: &Neighbours,
        (edges, totals): (EdgeRecipe, &Totals),
        counts: ArrayView2<f32>,
        known: &Known,
        seed: u64,
    ) -> Result<Features<'static>, Error> {
        let budget = BUDGET[usize::from(data.graph.node_count() > 4 * MANY_NODES)];
        let mut recipe = Self {
            fields: data.graph.attributes().fields().to_vec(),
            vector_width: data.vectors.ncols(),
            columns: Column::fit_all(data, budget, seed)?,
            ties: neighbours.ties.clone(),
            weighted: data.graph.is_weighted(),
            averaged: 0,
            role_scaling: Scaling::default(),
            boosted: known.boosted_outputs(),
            edges,
            constants: CONSTANTS,
        };
        recipe.averaged = (2 * budget / recipe.own_width().max(1)).max(2);
        let roles = neighbours.run(|round, held| Ok(recipe.roles(counts, round, held)))?;
        recipe.role_scaling = Scaling::of(roles.view());
        let mut features = recipe.start(data, totals)?;
        features.put_roles(roles);
        features.aggregates = neighbours.run(|round, held| Ok(features.aggregate(round, held)))?.into();
        Ok(features)
    }

    /// What needs no neighbours. The roles and the aggregates follow.
    pub fn start(&self, data: &Data, totals: &Totals) -> Result<Features<'static>, Error> {
        if data.graph.attributes().fields() != self.fields {
            return Err(Error::Unlike("other attribute fields than this graph has".into()));
        }
        if data.vectors.ncols() != self.vector_width {
            return Err(Error::Unlike(format!("vectors of {} columns", self.vector_width)));
        }
        let own = self.columns.iter().map(|column| column.apply(data, &self.constants));
        let (mut parts, nodes) = (own.collect::<Result<Vec<_>, _>>()?, data.vectors.nrows());
        let mut vectors = data.vectors.as_standard_layout().into_owned();
        normalise_rows(&mut vectors);
        parts.extend([self.edges.ranks(totals), Array2::zeros((nodes, self.role_width())), vectors]);
        Ok(Features {
            recipe: self.clone(),
            inputs: side_by_side(nodes, &parts).into(),
            aggregates: Array2::zeros((nodes, 0)).into(),
            pools: self.pooling().map(|(_, column)| column.values(data)).collect(),
        })
    }

    pub fn pooling(&self) -> impl Iterator<Item = (usize, &Column)> {
        self.columns
            .iter()
            .enumerate()
            .filter(|(_, column)| column.pools_labels)
            .take(self.constants.most_pools)
    }

    fn own_width(&self) -> usize {
        self.columns.iter().map(Column::width).sum()
    }

    pub fn input_width(&self) -> usize {
        self.own_width() + self.edges.features.len() + self.role_width() + self.vector_width
    }

    fn averaged(&self) -> usize {
        self.ties.distinct().min(self.averaged)
    }

    fn has_extremes(&self) -> bool {
        self.own_width() <= self.constants.few_values
    }

    pub fn nearby_width(&self) -> usize {
        (self.boosted.len() + 1) * (self.pooling().count() + 2 * (self.ties.all() + 1) + 1)
    }

    /// One for each column of [`Features::tree_rows`].
    pub fn origins(&self) -> Vec<Origin<'_>> {
        let owners = || self.columns.iter().enumerate().flat_map(|(at, column)| repeat_n(at, column.width()));
        let mut origins = Vec::from_iter(owners().map(Origin::Own));
        origins.extend(self.edges.features.iter().map(|&(tally, statistic, _)| match statistic {
            Statistic::Count => Origin::Roles,
            _ => Origin::Edges(self.edges.tallies[tally].cell.column()),
        }));
        origins.extend(repeat_n(Origin::Roles, self.role_width()));
        origins.extend(repeat_n(Origin::Vectors, self.vector_width.min(self.constants.tree_vectors)));
        let aggregates = self.averaged() + 1 + 2 * usize::from(self.has_extremes());
        origins.extend((0..aggregates).flat_map(|_| owners().map(Origin::Neighbours)));
        origins.extend(repeat_n(Origin::NeighboursEdges, self.edges.features.len()));
        let width = origins.len() + self.nearby_width();
        origins.extend(self.pooling().flat_map(|(at, _)| repeat_n(Origin::Own(at), self.boosted.len() + 1)));
        origins.resize(width, Origin::Labels);
        origins
    }

    /// The columns of [`Features::tree_rows`] whose origin is wanted, each with its weight in a tree's draw of columns.
    /// Without these, the hundreds of columns of one text would crowd out the few of a role.
    pub fn weighted_columns(&self, is_wanted: impl Fn(Origin) -> bool) -> Vec<(usize, f32)> {
        let (origins, mut sizes) = (self.origins(), BTreeMap::<Origin, f32>::new());
        origins.iter().for_each(|&origin| *sizes.entry(origin).or_default() += 1.0);
        let wanted = origins.iter().enumerate().filter(|(_, origin)| is_wanted(**origin));
        wanted.map(|(column, origin)| (column, sizes[origin].sqrt().recip())).collect()
    }
}

impl Features<'_> {
    pub fn own(&self) -> ArrayView2<'_, f32> {
        self.inputs.slice(s![.., ..self.recipe.own_width()])
    }

    /// With rows of unit length.
    pub fn vectors(&self) -> ArrayView2<'_, f32> {
        self.inputs.slice(s![.., self.inputs.ncols() - self.recipe.vector_width..])
    }

    /// Takes the result of [`Recipe::roles`].
    pub fn put_roles(&mut self, roles: Array2<f32>) {
        let Recipe { role_scaling, constants, vector_width, .. } = &self.recipe;
        let (end, width) = (self.inputs.ncols() - vector_width, roles.ncols());
        self.inputs
            .slice_mut(s![.., end - width..end])
            .assign(&role_scaling.apply(roles, constants.role_spread));
    }

    /// The rounds that make [`Self::aggregates`].
    pub fn aggregate(&self, round: usize, held: &mut Held) -> Turn {
        let (recipe, nodes) = (&self.recipe, self.inputs.nrows());
        let (all, own, averaged) = (recipe.ties.all(), recipe.own_width(), recipe.averaged());
        let end = own + recipe.edges.features.len();
        Turn::Continue(match round {
            _ if end == 0 => return Turn::Break(Array2::zeros((nodes, 0))),
            0 => {
                let spans = (0..averaged).map(|at| (at, 0..own)).chain([(all, own..end), (all, 0..own)]);
                Ask::Means(self.inputs.slice(s![.., ..end]).to_owned(), spans.collect())
            }
            1 => Ask::means(held.remove(averaged + 1), [all]),
            2 if recipe.has_extremes() => Ask::extremes(self.own()),
            _ => {
                held[averaged + 2..].iter_mut().for_each(extremes);
                held[averaged..].rotate_left(1);
                return Turn::Break(side_by_side(nodes, held));
            }
        })
    }

    /// What the trees read of `nodes`, given their rows of [`Self::nearby`].
    pub fn tree_rows(&self, nodes: &[u32], nearby: Array2<f32>) -> Array2<f32> {
        let read =
            self.inputs.ncols() - self.recipe.vector_width.saturating_sub(self.recipe.constants.tree_vectors);
        let (inputs, aggregates) = (self.inputs.slice(s![.., ..read]), self.aggregates.view());
        side_by_side(nodes.len(), &[rows_of(inputs, nodes), rows_of(aggregates, nodes), nearby])
    }
}
