use std::ops::ControlFlow;

use ndarray::Array2;
use nettention_graph::{Attributes, Edge, Field, FieldKind, Graph, GraphBuilder, Ids, Sparse};
use nettention_predict::{Data, Event, Guesses, NumberColumn, Options, Predictor, Target, fit};
use nettention_random::{Stream, stream};
use rand::Rng;

/// A random graph with the numeric columns `x` and `noise`, and vectors that say nothing.
pub struct World {
    pub graph: Graph,
    pub x: Vec<f64>,
    pub vectors: Array2<f32>,
    pub numbers: Vec<NumberColumn>,
    pub rng: Stream,
}

pub fn go_on(_: Event) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

pub fn names(count: usize) -> Vec<String> {
    (0..count).map(|at| format!("c{at}")).collect()
}

impl World {
    /// Each node sends two edges of each of `types`, or two undirected ones if there are none.
    pub fn new(nodes: usize, types: &[&str], seed: u64) -> Self {
        let (mut rng, mut builder) = (stream(seed, "world", 0), GraphBuilder::with_ids(Ids::numbered(nodes)));
        builder.set_directed(!types.is_empty());
        let types: Vec<u16> = types.iter().map(|name| builder.edge_type(name).unwrap()).collect();
        for (node, at) in
            (0..nodes as u32).flat_map(|node| (0..2 * types.len().max(1)).map(move |at| (node, at)))
        {
            let edge = Edge::new(node, rng.gen_range(0..nodes as u32));
            builder.add(types.get(at / 2).map_or(edge, |&kind| edge.of_type(kind))).unwrap();
        }
        let fields = ["x", "noise"].map(|name| Field::new(name, FieldKind::Numeric, 1)).to_vec();
        let graph =
            builder.build().0.with_attributes(Attributes::new(Sparse::zero((nodes, 2)), fields).unwrap());
        let [x, noise] = [(); 2].map(|()| Vec::from_iter((0..nodes).map(|_| rng.gen_range(-1.0..1.0))));
        let vectors = Array2::from_shape_simple_fn((nodes, 4), || rng.gen_range(-1.0..1.0));
        let numbers = vec![NumberColumn::new("x", x.clone()), NumberColumn::new("noise", noise)];
        Self { graph: graph.unwrap(), x, vectors, numbers, rng }
    }

    pub fn data(&self) -> Data<'_> {
        Data::new(&self.graph, self.vectors.view(), &self.numbers).unwrap()
    }

    pub fn fit(&self, target: &Target, quick: bool) -> (Predictor, Guesses) {
        let mut options = Options::default();
        (options.seed, options.quick) = (100, quick);
        fit(&self.data(), target, options, &go_on).unwrap()
    }

    /// The mean of `x` among each node's neighbours.
    pub fn around(&self) -> Vec<f64> {
        let mean = |others: &[u32]| {
            others.iter().map(|&at| self.x[at as usize]).sum::<f64>() / others.len().max(1) as f64
        };
        (0..self.x.len() as u32).map(|node| mean(self.graph.neighbours(node))).collect()
    }
}

/// The even nodes keep their labels.
pub fn half<T: Clone>(labels: &[T]) -> impl Iterator<Item = Option<T>> {
    labels.iter().enumerate().map(|(node, label)| (node % 2 == 0).then(|| label.clone()))
}

/// The mean of `value` over the nodes that [`half`] leaves blank.
pub fn among_blank(nodes: usize, value: impl FnMut(usize) -> f64) -> f64 {
    (1..nodes).step_by(2).map(value).sum::<f64>() / (nodes / 2) as f64
}

pub fn accuracy(guesses: &Guesses, classes: &[u32]) -> f64 {
    among_blank(classes.len(), |node| {
        let row = guesses.probabilities.row(node);
        f64::from(row.iter().all(|&other| other <= row[classes[node] as usize]))
    })
}
