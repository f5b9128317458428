//! What the graph of the year before each cut-off says of an entity.

use anyhow::Result;
use ndarray::{Array2, ArrayView2, s};
use nettention_database::{DAY, Time, View};
use nettention_forecast::{Options, Training};
use nettention_random::stream;
use rand::Rng;

const DIM: usize = 12;

/// The rows of one table that join an entity and another row, the earliest first.
struct Relation {
    edges: Vec<(Time, usize, usize)>,
    /// A random code for each of those other rows.
    codes: Array2<f32>,
}

/// For each example, its vectors and its neighbours' outcomes.
///
/// The vectors are FastRP's (Chen et al., 2019): the mean random code of what an entity links to, and the same three
/// steps away. They mean the same at each cut-off, as trained ones would not. The neighbours are the other entities
/// that link to the same rows, and their outcomes are those of the window before.
pub fn features(view: &View, training: &Training, options: &Options) -> Result<[Array2<f32>; 2]> {
    let entity = training.route.steps(view)?.last().expect("a route has a step").1.table;
    let (relations, entities) = (relations(view, entity, options.seed), view.tables()[entity].rows());
    let (examples, last) =
        (&training.examples, training.problem(options).last_answer.expect("it is a forecast"));
    let mut vectors = Array2::zeros((examples.len(), 2 * DIM));
    let mut outcomes = Array2::from_elem((examples.len(), relations.len()), f32::NAN);
    let positions = Vec::from_iter(0..examples.len());
    for same in positions.chunk_by(|&a, &b| examples.cut_offs[a] == examples.cut_offs[b]) {
        let (at, mut answers) = (examples.cut_offs[same[0]], Array2::zeros((entities, 2)));
        for &example in same.iter().filter(|&&example| !training.features[[example, last]].is_nan()) {
            let answer = [training.features[[example, last]], 1.0];
            answers.row_mut(examples.rows[example] as usize).assign(&ndarray::aview1(&answer));
        }
        for (column, Relation { edges, codes }) in relations.iter().enumerate() {
            let [start, end] = [at - 365.0 * DAY, at].map(|time| edges.partition_point(|edge| edge.0 < time));
            let edges = &edges[start..end];
            let inwards =
                |values: ArrayView2<f32>| means(edges.iter().map(|edge| (edge.1, edge.2)), values, entities);
            let outwards = |values: ArrayView2<f32>| {
                means(edges.iter().map(|edge| (edge.2, edge.1)), values, codes.nrows())
            };
            let near = inwards(codes.view());
            let (far, around) =
                (inwards(outwards(near.view()).view()), inwards(outwards(answers.view()).view()));
            for &example in same {
                let row = examples.rows[example] as usize;
                vectors.slice_mut(s![example, ..DIM]).scaled_add(1.0, &near.row(row));
                vectors.slice_mut(s![example, DIM..]).scaled_add(1.0, &far.row(row));
                outcomes[[example, column]] = around[[row, 0]] / around[[row, 1]];
            }
        }
    }
    Ok([vectors, outcomes])
}

fn relations(view: &View, entity: usize, seed: u64) -> Vec<Relation> {
    let mut all = Vec::new();
    for rows in view.tables().iter().filter(|rows| rows.is_dated()) {
        let Some(own) = rows.references().iter().find(|link| link.table == entity) else { continue };
        for other in rows.references().iter().filter(|link| link.name != own.name) {
            let edge = |row| Some((rows.happened(row)?, own.parent(row)?, other.parent(row)?));
            let (mut edges, mut rng) = (
                Vec::from_iter((0..rows.rows()).filter_map(edge)),
                stream(seed, "codes", other.table as u64),
            );
            edges.sort_by(|a, b| a.0.total_cmp(&b.0));
            let codes = Array2::from_shape_simple_fn((view.tables()[other.table].rows(), DIM), || {
                rng.gen_range(-1.0..1.0)
            });
            all.push(Relation { edges, codes });
        }
    }
    all
}

/// For each of `count` rows, the mean of the `values` that its pairs name.
fn means(pairs: impl Iterator<Item = (usize, usize)>, values: ArrayView2<f32>, count: usize) -> Array2<f32> {
    let (width, values) = (values.ncols(), values.to_slice().expect("the values are in order"));
    let (mut sums, mut counts) = (vec![0.0; count * width], vec![0.0_f32; count]);
    for (to, from) in pairs {
        counts[to] += 1.0;
        sums[to * width..][..width]
            .iter_mut()
            .zip(&values[from * width..])
            .for_each(|(sum, value)| *sum += value);
    }
    for (sums, count) in sums.chunks_mut(width).zip(counts).filter(|pair| pair.1 > 1.0) {
        sums.iter_mut().for_each(|sum| *sum /= count);
    }
    Array2::from_shape_vec((count, width), sums).expect("it has that size")
}
