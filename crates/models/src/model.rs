use std::fmt::Debug;
use std::sync::Arc;

use ndarray::{Array2, ArrayView2, ArrayViewMut2, s};
use nettention_graph::{Attributes, Graph, Ids};

use crate::dense::nodes;
use crate::nettention::NettentionStages;
use crate::rounds::{Block, Propagation, advance_rows, map_row_pairs, map_rows};
use crate::smoothed::SmoothedStages;
use crate::{Error, Observer, Run, Stored};

/// The most values that a whole-graph pass keeps for its nodes to save arithmetic.
const ROOM: usize = 1 << 25;

/// A fitted map from any graph to vectors: row-wise maps around a fixed number of neighbour sums.
///
/// A row's result never depends on the rows beside it.
// So the Dask job can call the hidden `start`, `advance` and `finish` on any subsets of the nodes.
#[derive(Clone, Debug)]
pub struct Model {
    stages: Arc<dyn Stages>,
}

/// Some nodes between two rounds of a [`Model`].
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Rows {
    /// What each node keeps to itself; the rounds leave it as it is.
    pub own: Array2<f32>,
    /// What each node shows to its neighbours in the next round.
    pub state: Array2<f32>,
}

/// The widths of a model's input, [`Rows`] and output, and its number of rounds.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub columns: usize,
    pub own: usize,
    pub state: usize,
    pub rounds: usize,
    pub dim: usize,
}

/// One method's part of a [`Model`], on blocks of rows whose shapes are checked.
pub(crate) trait Stages: Debug + Send + Sync {
    /// A `roomy` layout may keep in `own` what each round would otherwise compute again, with the same result.
    fn layout(&self, roomy: bool) -> Layout;
    /// A node has an id here only if the graph continues the training graph.
    fn start(
        &self,
        ids: &[Option<&str>],
        rows: &Attributes,
        own: ArrayViewMut2<f32>,
        state: ArrayViewMut2<f32>,
    );
    fn advance(&self, block: Block);
    fn finish(&self, own: ArrayView2<f32>, state: ArrayView2<f32>, vectors: ArrayViewMut2<f32>);
    fn store(&self, stored: &mut Stored);

    /// Whether it can say nothing of a graph that does not continue the training graph.
    fn needs_known_nodes(&self) -> bool {
        false
    }
    fn attention(&self, _attributes: &Attributes) -> Option<Array2<f32>> {
        None
    }
    fn probes(&self) -> &[(String, String)] {
        &[]
    }
    /// `None` if it remembers no nodes.
    fn restricted_to(&self, _ids: &Ids) -> Option<Model> {
        None
    }
}

impl Model {
    pub(crate) fn new(stages: impl Stages + 'static) -> Self {
        Self { stages: Arc::new(stages) }
    }

    /// The width of its vectors.
    pub fn dim(&self) -> usize {
        self.stages.layout(false).dim
    }

    /// One vector per node of `graph`, whose attributes must have the training graph's columns.
    pub fn apply(&self, graph: &Graph, observer: Option<&dyn Observer>) -> Result<Array2<f32>, Error> {
        let run = Run { observer, ..Run::new(self.dim(), 0) };
        let (probes, ids) = (self.stages.probes(), graph.ids());
        let present: Vec<_> = probes.iter().filter_map(|(a, b)| ids.index(a).zip(ids.index(b))).collect();
        let linked = present.iter().filter(|&&(a, b)| graph.has_edge(a, b)).count();
        let recognised = self.recognises(present.len(), linked);
        self.check_input(graph.ids(), graph.attributes(), recognised)?;
        if !recognised && !probes.is_empty() {
            run.note(
                "this graph shares too few edges with the training graph, so its nodes are all taken as new",
            )?;
        }
        let rows = propagate(&*self.stages, graph, recognised, &run)?;
        Ok(finish_rows(&*self.stages, rows.own.view(), rows.state.view()))
    }

    /// The mean attention between fields over a sample of nodes, `[query field, key field]`, if it has any.
    pub fn attention(&self, attributes: &Attributes) -> Result<Option<Array2<f32>>, Error> {
        self.check_columns(attributes)?;
        Ok(self.stages.attention(attributes).filter(|map| map.nrows() == attributes.fields().len()))
    }

    /// Up to 1,000 edges of the training graph. They tell whether another graph's ids mean the same nodes.
    #[doc(hidden)]
    pub fn probes(&self) -> Vec<(&str, &str)> {
        self.stages.probes().iter().map(|(a, b)| (a.as_str(), b.as_str())).collect()
    }

    /// Whether a graph continues the training graph, given that it has both nodes of `present`
    /// [`probes`](Model::probes) and links `linked` of those.
    #[doc(hidden)]
    pub fn recognises(&self, present: usize, linked: usize) -> bool {
        linked > 0 && 3 * linked >= present
    }

    /// A smaller model that remembers only the training nodes among `ids`, and treats those as this one does.
    #[doc(hidden)]
    pub fn restricted_to(&self, ids: &Ids) -> Self {
        self.stages.restricted_to(ids).unwrap_or_else(|| self.clone())
    }

    /// The number of neighbour sums.
    #[doc(hidden)]
    pub fn rounds(&self) -> usize {
        self.stages.layout(false).rounds
    }

    /// The rows before the first round. `recognised` is the answer of [`Model::recognises`].
    #[doc(hidden)]
    pub fn start(&self, ids: &Ids, attributes: &Attributes, recognised: bool) -> Result<Rows, Error> {
        self.check_input(ids, attributes, recognised)?;
        Ok(start_rows(&*self.stages, self.stages.layout(false), ids, attributes, recognised))
    }

    /// The next [`Rows::state`], for `round` counted from 0. `sums` holds each node's edge-weighted sum of its
    /// neighbours' states, and `strengths` its sum of edge weights.
    #[doc(hidden)]
    pub fn advance(
        &self,
        round: usize,
        own: ArrayView2<f32>,
        state: ArrayView2<f32>,
        sums: ArrayView2<f32>,
        strengths: &[f32],
    ) -> Result<Array2<f32>, Error> {
        self.check_rows(own, state)?;
        if round >= self.rounds() || sums.dim() != state.dim() || strengths.len() != state.nrows() {
            let given = format!("round {round}, sums {:?} and {} strengths", sums.dim(), strengths.len());
            let wanted = format!("{} rounds on states {:?}", self.rounds(), state.dim());
            return Err(Error::Unsuitable(format!("{given} do not fit {wanted}")));
        }
        let (own, state) = (own.as_standard_layout(), state.as_standard_layout());
        let sums = sums.as_standard_layout().into_owned();
        Ok(advance_rows(own.view(), state.view(), sums, strengths, |block| self.stages.advance(block)))
    }

    /// The vectors, from the state after the last round.
    #[doc(hidden)]
    pub fn finish(&self, own: ArrayView2<f32>, state: ArrayView2<f32>) -> Result<Array2<f32>, Error> {
        self.check_rows(own, state)?;
        Ok(finish_rows(&*self.stages, own.as_standard_layout().view(), state.as_standard_layout().view()))
    }

    /// Everything that it needs to be rebuilt.
    pub fn to_stored(&self) -> Stored {
        let mut stored = Stored::default();
        self.stages.store(&mut stored);
        stored
    }

    /// Rebuilds a model, checking every shape.
    pub fn from_stored(mut stored: Stored) -> Result<Self, Error> {
        let model = match stored.take_value::<String>("kind")?.as_str() {
            NettentionStages::KIND => Self::new(NettentionStages::restore(&mut stored)?),
            SmoothedStages::KIND => Self::new(SmoothedStages::restore(&mut stored)?),
            kind => return Err(Error::Damaged(format!("the kind of model {kind:?} is unknown"))),
        };
        Run::new(model.dim(), 0).check().map_err(|reason| Error::Damaged(reason.to_string()))?;
        Ok(model)
    }

    fn check_columns(&self, attributes: &Attributes) -> Result<(), Error> {
        let (found, wanted) = (attributes.matrix().cols(), self.stages.layout(false).columns);
        if found != wanted {
            return Err(Error::Unsuitable(format!(
                "the graph has {found} attribute columns, but the model was fitted on {wanted}"
            )));
        }
        Ok(())
    }

    fn check_input(&self, ids: &Ids, attributes: &Attributes, recognised: bool) -> Result<(), Error> {
        self.check_columns(attributes)?;
        let (rows, nodes) = (attributes.matrix().rows(), ids.len());
        if rows != nodes {
            return Err(nettention_graph::Error::Rows { rows, nodes }.into());
        }
        if !recognised && self.stages.needs_known_nodes() {
            return Err(Error::Unsuitable(
                "the model was fitted on edges alone, and this graph shares too few of them; embed it afresh"
                    .into(),
            ));
        }
        Ok(())
    }

    fn check_rows(&self, own: ArrayView2<f32>, state: ArrayView2<f32>) -> Result<(), Error> {
        let layout = self.stages.layout(false);
        let (found, wanted) =
            ((own.dim(), state.dim()), ((own.nrows(), layout.own), (own.nrows(), layout.state)));
        if found != wanted {
            return Err(Error::Unsuitable(format!("the rows have the shapes {found:?}, not {wanted:?}")));
        }
        Ok(())
    }
}

/// Whether `nodes` rows of `width` values are few enough to keep for speed.
pub(crate) fn has_room(nodes: usize, width: usize) -> bool {
    nodes * width <= ROOM
}

fn start_rows(
    stages: &dyn Stages,
    layout: Layout,
    ids: &Ids,
    attributes: &Attributes,
    recognised: bool,
) -> Rows {
    let [own, state] = map_row_pairs(ids.len(), [layout.own, layout.state], |rows, own, state| {
        let nodes = nodes(rows);
        let ids: Vec<_> = nodes.iter().map(|&node| recognised.then(|| ids.name(node))).collect();
        stages.start(&ids, &attributes.select(&nodes), own, state);
    });
    Rows { own, state }
}

/// The rows after the last round.
pub(crate) fn propagate(
    stages: &dyn Stages,
    graph: &Graph,
    recognised: bool,
    run: &Run,
) -> Result<Rows, Error> {
    let layout = stages.layout(has_room(graph.node_count(), stages.layout(true).own));
    run.stage("embedding all nodes", layout.rounds)?;
    let Rows { own, state } = start_rows(stages, layout, graph.ids(), graph.attributes(), recognised);
    let mut propagation = Propagation::new(graph, own.view(), state);
    for round in 0..layout.rounds {
        propagation.round(|block| stages.advance(block));
        run.step(round + 1, &[])?;
    }
    let state = propagation.end();
    Ok(Rows { own, state })
}

pub(crate) fn finish_rows(stages: &dyn Stages, own: ArrayView2<f32>, state: ArrayView2<f32>) -> Array2<f32> {
    map_rows((own.nrows(), stages.layout(false).dim), |rows, vectors| {
        stages.finish(own.slice(s![rows.clone(), ..]), state.slice(s![rows, ..]), vectors);
    })
}

/// A stored number that something is divided by.
pub(crate) fn take_positive(stored: &mut Stored, name: &str) -> Result<f32, Error> {
    let value: f32 = stored.take_value(name)?;
    if value > 0.0 && value.is_finite() {
        Ok(value)
    } else {
        Err(Error::Damaged(format!("{name} is {value}")))
    }
}
