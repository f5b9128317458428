//! Random graphs with known communities, for tests and benchmarks.

use nettention_random::stream;
use rand::Rng;

use crate::{Attributes, Field, FieldKind, Graph, GraphBuilder, Ids, Sparse};

/// A graph whose edges and binary attributes both follow planted communities.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Planted {
    /// The number of nodes.
    pub nodes: usize,
    /// The number of communities.
    pub communities: usize,
    /// Edges drawn; the few loops and repeats among them are dropped.
    pub edges: usize,
    /// The share of edges drawn inside a community. The others are drawn anywhere.
    pub edge_signal: f64,
    /// Whether degrees follow a power law.
    pub hubs: bool,
    /// The number of attribute columns.
    pub attributes: usize,
    /// The number of attributes that each node has.
    pub attributes_per_node: usize,
    /// The share of a node's attributes drawn from its community's own columns.
    pub attribute_signal: f64,
}

impl Default for Planted {
    fn default() -> Self {
        Self {
            nodes: 300,
            communities: 3,
            edges: 1500,
            edge_signal: 0.85,
            hubs: false,
            attributes: 60,
            attributes_per_node: 8,
            attribute_signal: 0.4,
        }
    }
}

impl Planted {
    /// The graph, and each node's community.
    pub fn generate(&self, seed: u64) -> (Graph, Vec<usize>) {
        let mut rng = stream(seed, "planted", 0);
        let count = self.communities.max(1);
        let communities: Vec<usize> = (0..self.nodes).map(|_| rng.gen_range(0..count)).collect();
        let everyone: Vec<u32> = (0..self.nodes as u32).collect();
        let graph = wire(&communities, &everyone, self.edges, self.edge_signal, self.hubs, &mut rng);

        let (mut starts, mut columns) = (vec![0], Vec::new());
        for &community in &communities {
            let start = columns.len();
            let own = community * self.attributes / count..(community + 1) * self.attributes / count;
            while columns.len() - start < self.attributes_per_node.min(self.attributes) {
                let informative = columns.len() - start < own.len() && rng.gen_bool(self.attribute_signal);
                let column = rng.gen_range(if informative { own.clone() } else { 0..self.attributes }) as u32;
                if !columns[start..].contains(&column) {
                    columns.push(column);
                }
            }
            columns[start..].sort_unstable();
            starts.push(columns.len());
        }
        let fields = Field::blocks("columns", self.attributes);
        (with_ones(graph, starts, columns, fields), communities)
    }
}

/// A table of eight categorical fields of four values, where the community is the sum of the first two
/// modulo 4, so that no field alone says anything. The last tenth of the nodes has no edge; the others
/// have ten on average, nine in ten drawn inside their community. Returns the communities too.
pub fn crossed(nodes: usize, seed: u64) -> (Graph, Vec<usize>) {
    const FIELDS: usize = 8;
    const VALUES: usize = 4;
    let mut rng = stream(seed, "crossed", 0);
    let values: Vec<usize> = (0..nodes * FIELDS).map(|_| rng.gen_range(0..VALUES)).collect();
    let communities: Vec<usize> = values.chunks(FIELDS).map(|row| (row[0] + row[1]) % VALUES).collect();
    let linked: Vec<u32> = (0..(nodes - nodes / 10) as u32).collect();
    let graph = wire(&communities, &linked, 5 * linked.len(), 0.9, false, &mut rng);
    let columns =
        values.iter().enumerate().map(|(cell, value)| (cell % FIELDS * VALUES + value) as u32).collect();
    let fields =
        (0..FIELDS).map(|field| Field::new(format!("field {field}"), FieldKind::Categorical, VALUES));
    (
        with_ones(graph, (0..=nodes).map(|node| node * FIELDS).collect(), columns, fields.collect()),
        communities,
    )
}

fn wire(
    communities: &[usize],
    linked: &[u32],
    edges: usize,
    signal: f64,
    hubs: bool,
    rng: &mut impl Rng,
) -> Graph {
    let mut members = vec![Vec::new(); communities.iter().max().map_or(0, |last| last + 1)];
    for &node in linked {
        members[communities[node as usize]].push(node);
    }
    // Squaring a uniform position gives degrees a power law of exponent 3.
    let pick =
        |among: &[u32], at: f64| among[(at.powi(if hubs { 2 } else { 1 }) * among.len() as f64) as usize];
    let mut builder = GraphBuilder::with_ids(Ids::numbered(communities.len()));
    for _ in 0..if linked.is_empty() { 0 } else { edges } {
        let from = pick(linked, rng.r#gen());
        let among = if rng.gen_bool(signal) { &members[communities[from as usize]] } else { linked };
        builder.edge(from, pick(among, rng.r#gen()), 1.0).expect("both nodes exist");
    }
    builder.build().0
}

fn with_ones(graph: Graph, starts: Vec<usize>, columns: Vec<u32>, fields: Vec<Field>) -> Graph {
    let shape = (graph.node_count(), fields.iter().map(|field| field.width).sum());
    let ones = vec![1.0; columns.len()];
    let attributes = Attributes::new(Sparse::new(shape, starts, columns, ones), fields);
    attributes.and_then(|attributes| graph.with_attributes(attributes)).expect("the shapes agree")
}
