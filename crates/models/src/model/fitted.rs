use std::sync::Arc;

use ndarray::Array2;
use nettention_graph::{Attributes, Graph};
use nettention_method::finite;

use super::passes::{finish_rows, propagate};
use super::row_maps::{Probes, RowMaps};
use crate::{Error, Observer, Run, Stored};

/// A fitted map from any graph to vectors: row-wise maps around a fixed number of neighbour sums.
///
/// A row's result never depends on the rows beside it. The crate's front page has an example.
#[derive(Clone, Debug)]
pub struct Model {
    pub(super) maps: Arc<dyn RowMaps>,
}

impl Model {
    pub(crate) fn new(maps: impl RowMaps + 'static) -> Self {
        Self { maps: Arc::new(maps) }
    }

    /// The width of its vectors.
    pub fn dim(&self) -> usize {
        self.maps.layout(false).dim
    }

    /// One vector per node of `graph`, whose attributes must have the training graph's columns.
    ///
    /// # Errors
    /// [`Error::Unsuitable`] for other columns, or for a graph of other nodes if the model knows only edges; and
    /// [`Error::Interrupted`].
    pub fn apply(&self, graph: &Graph, observer: Option<&dyn Observer>) -> Result<Array2<f32>, Error> {
        let run = Run::new(self.dim(), 0).watched(observer);
        let recognised = self.maps.probes().map(|probes| continues(graph, probes));
        self.check_input(graph, recognised == Some(true))?;
        if recognised == Some(false) {
            run.note(
                "this graph shares too few edges with the training graph, so its nodes are all taken as new",
            )?;
        }
        self.maps.edge_reading().note_differences(graph, &run)?;
        let rows = propagate(&*self.maps, graph, recognised == Some(true), &run)?;
        finite(finish_rows(&*self.maps, rows.own.view(), rows.state.view()))
    }

    /// The mean attention between fields over a sample of nodes, `[query field, key field]`, if it has any.
    ///
    /// # Errors
    /// [`Error::Unsuitable`] if the columns are not the training graph's.
    pub fn attention(&self, attributes: &Attributes) -> Result<Option<Array2<f32>>, Error> {
        self.check_columns(attributes)?;
        Ok(self.maps.attention(attributes).filter(|map| map.nrows() == attributes.fields().len()))
    }

    /// Everything that it needs to be rebuilt.
    pub fn to_stored(&self) -> Stored {
        let mut stored = Stored::default();
        self.maps.store(&mut stored);
        stored
    }

    fn check_columns(&self, attributes: &Attributes) -> Result<(), Error> {
        let (found, wanted) = (attributes.matrix().cols(), self.maps.layout(false).columns);
        if found != wanted {
            return Err(Error::Unsuitable(format!(
                "the graph has {found} attribute columns, but the model was fitted on {wanted}"
            )));
        }
        Ok(())
    }

    pub(super) fn check_input(&self, graph: &Graph, recognised: bool) -> Result<(), Error> {
        self.check_columns(graph.attributes())?;
        if !recognised && self.maps.needs_known_nodes() {
            return Err(Error::Unsuitable(
                "the model was fitted on edges alone, and this graph shares too few of them; embed it afresh"
                    .into(),
            ));
        }
        Ok(())
    }
}

fn continues(graph: &Graph, probes: &Probes) -> bool {
    let ids = graph.ids();
    let present: Vec<_> = probes.edges.iter().filter_map(|(a, b)| ids.index(a).zip(ids.index(b))).collect();
    probes.recognise(present.len(), present.iter().filter(|&&(a, b)| graph.has_edge(a, b)).count())
}
