//! What guesses are made from.

use std::borrow::Cow;

use ndarray::ArrayView2;
use nettention_encoding::{Encoding, Table};
use nettention_graph::{Attributes, Edge, Field, FieldKind, Graph};
use nettention_learn::matrix::{entries, sparse};

use crate::{Error, Target};

/// The values of a numeric or date column. They replace the graph's field of the same name, whose bins have lost
/// the extremes.
#[derive(Clone, Debug, PartialEq)]
pub struct NumberColumn {
    pub(crate) name: String,
    pub(crate) values: Vec<f64>,
}

impl NumberColumn {
    /// One value for each node. A value that is not finite is blank.
    pub fn new(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self { name: name.into(), values }
    }
}

/// Everything that is known of the nodes, apart from the labels.
#[derive(Clone, Copy, Debug)]
pub struct Data<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) vectors: ArrayView2<'a, f32>,
    pub(crate) numbers: &'a [NumberColumn],
    pub(crate) encoding: Option<&'a Encoding>,
    pub(crate) edges: Option<(&'a [Edge], &'a Table)>,
}

impl<'a> Data<'a> {
    /// A graph with its attributes, and a vector for each node that was made without the labels.
    ///
    /// # Errors
    /// If the vectors or numbers are not one for each node, or a vector is not finite.
    pub fn new(
        graph: &'a Graph,
        vectors: ArrayView2<'a, f32>,
        numbers: &'a [NumberColumn],
    ) -> Result<Self, Error> {
        let nodes = graph.node_count();
        Error::unless_one_a_node("vectors", vectors.nrows(), nodes)?;
        numbers
            .iter()
            .try_for_each(|column| Error::unless_one_a_node("numbers", column.values.len(), nodes))?;
        check_finite(vectors)?;
        Ok(Self { graph, vectors, numbers, encoding: None, edges: None })
    }

    /// The same with what made the attributes, so that reasons can name their categories and words.
    pub fn encoded_by(self, encoding: &'a Encoding) -> Self {
        Self { encoding: Some(encoding), ..self }
    }

    /// The same with the rows that gave the graph's edges, and a table of their other cells, such as an amount.
    ///
    /// # Panics
    /// Later, if an edge has a node or a type that the graph lacks.
    pub fn with_edges(self, edges: &'a [Edge], columns: &'a Table) -> Self {
        Self { edges: Some((edges, columns)).filter(|_| !edges.is_empty()), ..self }
    }

    /// The same with other attributes.
    pub(crate) fn of_graph<'b>(&'b self, graph: &'b Graph) -> Data<'b> {
        let &Self { numbers, encoding, edges, .. } = self;
        Data { graph, vectors: self.vectors.view(), numbers, encoding, edges }
    }

    pub(crate) fn edge_rows(&self) -> Cow<'a, [Edge]> {
        self.edges.map_or_else(|| self.graph.rows().collect(), |edges| edges.0.into())
    }

    /// The names of the kinds of node that have a label; none in a graph of one kind.
    pub(crate) fn labelled_kinds(&self, target: &Target) -> Vec<String> {
        let Some(kinds) = self.graph.kinds() else { return Vec::new() };
        let mut labelled = vec![false; kinds.names().len()];
        for (node, &kind) in kinds.of_nodes().iter().enumerate() {
            labelled[usize::from(kind)] |= target.is_known(node);
        }
        kinds.names().iter().zip(labelled).filter(|pair| pair.1).map(|pair| pair.0.clone()).collect()
    }

    pub(crate) fn numbers_of(&self, name: &str) -> Option<&'a [f64]> {
        self.numbers.iter().find(|column| column.name == name).map(|column| &column.values[..])
    }
}

/// The nodes of these kinds, or all if the graph has no such kind.
pub(crate) fn nodes_of(graph: &Graph, wanted: &[String]) -> Vec<u32> {
    let has_any = graph.kinds().is_some_and(|kinds| kinds.names().iter().any(|name| wanted.contains(name)));
    let is_wanted =
        |&node: &u32| !has_any || wanted.iter().any(|kind| Some(&**kind) == graph.kind_name(node));
    (0..graph.node_count() as u32).filter(is_wanted).collect()
}

/// The graph without the attributes that were made from some columns.
pub fn without_columns<'a>(graph: &'a Graph, columns: &[String]) -> Cow<'a, Graph> {
    let (matrix, fields) = (graph.attributes().matrix(), graph.attributes().fields());
    // A text's vectors follow its words.
    let source =
        |at: usize| &fields[at.saturating_sub(usize::from(fields[at].kind == FieldKind::Sentence))].name;
    let (mut kept, mut places, mut width) = (Vec::<Field>::new(), Vec::new(), 0);
    for (at, field) in fields.iter().enumerate() {
        let is_kept = !columns.contains(source(at));
        places.extend((width..width + field.width).map(|place| is_kept.then_some(place as u32)));
        width += usize::from(is_kept) * field.width;
        kept.extend(is_kept.then(|| field.clone()));
    }
    if kept.len() == fields.len() {
        return Cow::Borrowed(graph);
    }
    let row = |row| {
        let (columns, values) = entries(matrix, row);
        columns.iter().zip(values).filter_map(|(&column, &value)| Some((places[column as usize]?, value)))
    };
    let attributes = Attributes::new(sparse(width, (0..matrix.rows()).map(row)), kept);
    Cow::Owned(
        attributes.and_then(|rest| graph.clone().with_attributes(rest)).expect("they are some of its own"),
    )
}

pub(crate) fn check_finite(vectors: ArrayView2<f32>) -> Result<(), Error> {
    match vectors.rows().into_iter().position(|row| row.iter().any(|value| !value.is_finite())) {
        Some(node) => Err(Error::NotFinite { what: "vector", node }),
        None => Ok(()),
    }
}
