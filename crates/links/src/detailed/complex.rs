//! ComplEx (Trouillon et al., 2016), with inverse relations and the cubic penalty of Lacroix et al. (2018).
//!
//! Nodes and types are complex vectors, and an edge scores `Re Σ source · type · conj(target)`. A row holds the real
//! parts, then the imaginary ones.

use ndarray::{Array2, ArrayView2};
use nettention_events::Watch;
use nettention_random::stream;
use nettention_store::Matrix;
use nettention_tensor::{Params, Tape, Var};
use nettention_train::{Loop, Optimiser, Schedule};
use rand::Rng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::snapshot::Snapshot;
use crate::Error;
use crate::settings::complex::{BATCHES, EPOCHS, NEGATIVES, PENALTY, RATE, START, STEPS, VALUES, WIDTHS};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Complex {
    pub nodes: Matrix,
    /// Each type, followed by its inverse.
    pub types: Matrix,
}

impl Complex {
    /// Trains on the snapshot's edges. An `earlier` one must have seen no others.
    pub fn fit(earlier: Option<Self>, snapshot: &Snapshot, seed: u64, watch: &Watch) -> Result<Self, Error> {
        let mut rng = stream(seed, "forms", snapshot.out.total() as u64);
        let epochs = if earlier.is_some() { EPOCHS.1 } else { EPOCHS.0 };
        let start = earlier.unwrap_or_else(|| {
            let width = 2 * (VALUES / snapshot.nodes().max(1)).clamp(WIDTHS.0, WIDTHS.1);
            let mut random =
                |rows| Array2::from_shape_simple_fn((rows, width), || rng.gen_range(-START..START)).into();
            Self { nodes: random(snapshot.nodes()), types: random(2 * snapshot.types()) }
        });
        let mut facts = Vec::new();
        for (source, step) in snapshot.out.iter() {
            let edge_type = 2 * u32::from(step.edge_type);
            facts.push([source, edge_type, step.node]);
            facts.extend((!snapshot.symmetric).then_some([step.node, edge_type + 1, source]));
        }
        if facts.is_empty() {
            return Ok(start);
        }
        let batch = (facts.len() / STEPS.1).clamp(BATCHES.0, BATCHES.1).min(facts.len());
        let steps = epochs * (facts.len() / batch).clamp(STEPS.0, STEPS.1);

        let mut params = Params::new();
        let group = params.group();
        let (nodes, types) =
            (params.add(group, "nodes", start.nodes.0), params.add(group, "types", start.types.0));
        let training = Loop::new("learning the edge types", steps).schedule(Schedule::LinearDecay);
        let mut unused = 0;
        training.watched(watch.observer()).minimise(&mut params, Optimiser::adam(group, RATE), |step| {
            unused = if unused < batch { facts.len() } else { unused };
            let drawn = facts[..unused].partial_shuffle(&mut rng, batch).0;
            unused -= batch;
            let [sources, relations, targets] =
                [0, 1, 2].map(|at| drawn.iter().map(|fact| fact[at]).collect::<Vec<_>>());

            let mut tape = step.tape();
            let (nodes, types) = (tape.param(nodes), tape.param(types));
            let used = [(nodes, &sources), (types, &relations), (nodes, &targets)]
                .map(|(of, rows)| tape.gather(of, rows));
            let queries = times(&mut tape, used[0], used[1]);
            let mut loss = if snapshot.nodes() <= NEGATIVES {
                let logits = tape.matmul_transposed(queries, nodes);
                tape.cross_entropy(logits, &targets)
            } else {
                let negatives: Vec<u32> =
                    (0..NEGATIVES).map(|_| rng.gen_range(0..snapshot.nodes() as u32)).collect();
                let negatives = tape.gather(nodes, &negatives);
                let right = tape.pair_dot(queries, used[2], (0..batch as u32).map(|at| (at, at)).collect());
                let wrong = tape.matmul_transposed(queries, negatives);
                let logits = tape.concat(&[right, wrong]);
                tape.cross_entropy(logits, &vec![0; batch])
            };
            for rows in used {
                let cubes = cubes(&mut tape, rows);
                loss = tape.add_scaled(loss, PENALTY / batch as f32, cubes);
            }
            step.descend(tape, loss)
        })?;
        Ok(Self { nodes: params.get(nodes).to_owned().into(), types: params.get(types).to_owned().into() })
    }

    /// Writes the vector whose inner product with a node's row is that node's score as the target.
    pub fn query(&self, source: u32, edge_type: u16, backwards: bool, query: &mut [f32]) {
        let relation = self.types.row(2 * usize::from(edge_type) + usize::from(backwards));
        let (source, half) = (self.nodes.row(source as usize), query.len() / 2);
        for (re, im) in (0..half).zip(half..) {
            query[re] = source[re] * relation[re] - source[im] * relation[im];
            query[im] = source[re] * relation[im] + source[im] * relation[re];
        }
    }
}

/// The complex product, value by value.
fn times(tape: &mut Tape, a: Var, b: Var) -> Var {
    let (rows, width) = tape.shape(a);
    let [[a_re, a_im], [b_re, b_im]] =
        [a, b].map(|x| [0..width / 2, width / 2..width].map(|part| tape.slice(x, 0..rows, part)));
    let [rr, ii, ri, ir] =
        [(a_re, b_re), (a_im, b_im), (a_re, b_im), (a_im, b_re)].map(|(a, b)| tape.mul(a, b));
    let parts = [tape.sub(rr, ii), tape.add(ri, ir)];
    tape.concat(&parts)
}

/// A sum with the gradient of `Σ |z|³`, which is `3 |z| z`.
fn cubes(tape: &mut Tape, z: Var) -> Var {
    let slopes = tape.constant(cube_slopes(tape.value(z)));
    let terms = tape.mul(z, slopes);
    tape.sum(terms)
}

fn cube_slopes(z: ArrayView2<f32>) -> Array2<f32> {
    let mut slopes = z.to_owned();
    for row in slopes.rows_mut() {
        let (re, im) = row.into_slice().expect("row-major").split_at_mut(z.ncols() / 2);
        for (re, im) in re.iter_mut().zip(im) {
            let factor = 3.0 * (*re * *re + *im * *im).sqrt();
            (*re, *im) = (factor * *re, factor * *im);
        }
    }
    slopes
}
