//! What a search learned, in a form that can be stored and used on tomorrow's graph.

use std::collections::BTreeMap;
use std::sync::Arc;

use ndarray::Array2;
use nettention_graph::{Graph, Ids};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::caller::VectorOrigin;
use super::check::{Precision, Recall};
use super::detailed::{Forms, SIGNALS, TargetRanker};
use super::plain::PairRanker;
use crate::Error;
use crate::shape::GraphShape;

const NODE_FORMS: &str = "node_forms";
const TYPE_FORMS: &str = "type_forms";

/// A learned ranking of links. Clones share their storage.
#[derive(Clone, Debug)]
pub struct LinkRanker {
    pub(super) summary: Arc<Summary>,
    forms: Option<Arc<NamedForms>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Summary {
    pub shape: GraphShape,
    pub seed: u64,
    pub vectors: VectorOrigin,
    pub learned: Learned,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Learned {
    Pairs(PairRanker),
    Targets(TargetRanker),
}

#[derive(Debug)]
struct NamedForms {
    forms: Forms,
    nodes: Arc<Ids>,
    types: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Description<S, N> {
    ranker: S,
    /// The names of the rows of the forms.
    nodes: Vec<N>,
    types: Vec<String>,
}

impl LinkRanker {
    pub(super) fn new(summary: Summary, forms: Option<(Forms, &Graph)>) -> Self {
        let named = |(forms, graph): (Forms, &Graph)| {
            let types = graph.edge_types().into_iter().map(String::from).collect();
            Arc::new(NamedForms { forms, nodes: graph.shared_ids(), types })
        };
        Self { summary: Arc::new(summary), forms: forms.map(named) }
    }

    /// The shape of the graph that it learned on.
    pub fn shape(&self) -> GraphShape {
        self.summary.shape
    }

    /// Which vectors it learned with. It must be given the same.
    pub fn vectors(&self) -> VectorOrigin {
        self.summary.vectors
    }

    /// Its check, if it learned on a plain graph with enough edges.
    pub fn precision(&self) -> Option<Precision> {
        if let Learned::Pairs(ranker) = &self.summary.learned { ranker.precision } else { None }
    }

    /// Its check, if it learned on any other graph with enough edges.
    pub fn recall(&self) -> Option<&Recall> {
        if let Learned::Targets(ranker) = &self.summary.learned { ranker.recall.as_ref() } else { None }
    }

    /// Whether it learned when a source comes back to a target. If not, it scores an old target as it would a new one.
    pub fn knows_returns(&self) -> bool {
        matches!(&self.summary.learned, Learned::Targets(ranker) if ranker.again)
    }

    pub(super) fn check_serves(&self, graph: &Graph) -> Result<(), Error> {
        let (learned, given) = (self.shape(), GraphShape::of(graph));
        if learned.serves(given) { Ok(()) } else { Err(Error::OtherShape { learned, given }) }
    }

    /// Its forms in the order of the nodes and types of `graph`, with zeros for those that are new.
    pub(super) fn forms_for(&self, graph: &Graph) -> Option<Forms> {
        let NamedForms { forms, nodes, types } = self.forms.as_deref()?;
        let node_rows = graph.ids().iter().map(|id| nodes.index(id).map(|row| row as usize));
        let type_rows = graph.edge_types().into_iter().flat_map(|name| {
            let known = types.iter().position(|known| known == name);
            [0, 1].map(|inverse| known.map(|known| 2 * known + inverse))
        });
        Some(Forms {
            nodes: picked(&forms.nodes, node_rows.collect()),
            types: picked(&forms.types, type_rows.collect()),
        })
    }

    /// A description and named matrices, from which [`Self::from_parts`] makes it again.
    pub fn to_parts(&self) -> (Value, BTreeMap<String, Array2<f32>>) {
        let mut description = Description { ranker: &*self.summary, nodes: Vec::new(), types: Vec::new() };
        let mut matrices = BTreeMap::new();
        if let Some(NamedForms { forms, nodes, types }) = self.forms.as_deref() {
            (description.nodes, description.types) = (nodes.iter().collect(), types.clone());
            matrices
                .extend([(NODE_FORMS.into(), forms.nodes.clone()), (TYPE_FORMS.into(), forms.types.clone())]);
        }
        (serde_json::to_value(description).expect("plain data has a JSON form"), matrices)
    }

    /// Undoes [`Self::to_parts`]. The error says what does not fit.
    pub fn from_parts(
        description: Value,
        mut matrices: BTreeMap<String, Array2<f32>>,
    ) -> Result<Self, String> {
        let Description::<Summary, String> { ranker, nodes, types } =
            serde_json::from_value(description).map_err(|error| error.to_string())?;
        let fits = match &ranker.learned {
            Learned::Pairs(learned) => ranker.shape.is_plain() && learned.fits(),
            Learned::Targets(learned) => {
                !ranker.shape.is_plain()
                    && learned.correction.as_ref().is_none_or(|network| network.inputs() == SIGNALS)
            }
        };
        let forms = matrices.remove(NODE_FORMS).zip(matrices.remove(TYPE_FORMS));
        let forms_fit = forms.as_ref().is_none_or(|(of_nodes, of_types)| {
            let width = of_nodes.ncols() / 2 * 2;
            of_nodes.dim() == (nodes.len(), width) && of_types.dim() == (2 * types.len(), width)
        });
        if !(fits && forms_fit && forms.is_some() == ranker.shape.types) {
            return Err("its weights do not fit its kind of graph".into());
        }
        let nodes = Arc::new(Ids::from_distinct(nodes).map_err(|error| error.to_string())?);
        let forms = forms.map(|(of_nodes, of_types)| NamedForms {
            forms: Forms { nodes: of_nodes, types: of_types },
            nodes,
            types,
        });
        Ok(Self { summary: Arc::new(ranker), forms: forms.map(Arc::new) })
    }
}

fn picked(from: &Array2<f32>, rows: Vec<Option<usize>>) -> Array2<f32> {
    let mut picked = Array2::zeros((rows.len(), from.ncols()));
    for (mut target, row) in picked.rows_mut().into_iter().zip(rows) {
        row.into_iter().for_each(|row| target.assign(&from.row(row)));
    }
    picked
}
