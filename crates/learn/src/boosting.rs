//! Gradient boosting (Friedman, 2001) with second derivatives. `forust` grows each tree; the rounds are ours, since
//! it has no loss for several classes.

use forust_ml::data::{JaggedMatrix, Matrix};
use forust_ml::gradientbooster::GrowPolicy;
use forust_ml::sampler::SampleMethod;
use forust_ml::splitter::MissingImputerSplitter;
use forust_ml::tree::Tree;
use ndarray::{Array2, ArrayView2, Axis};
use nettention_events::Watch;
use nettention_random::stream;
use nettention_train::EarlyStopping;
use rand::Rng;
use rand::seq::index::sample_weighted;
use rayon::prelude::*;

use super::forest::{DEEPEST, Forest, add_trees, tree_width};
use crate::folds::Fold;
use crate::known::Known;
use crate::matrix::{column_means, rows_of, thinned};
use crate::tuned::boosting::*;
use crate::{Amounts, Error, TargetKind};

/// How much work goes into a forest.
#[derive(Clone, Copy, Debug)]
pub struct Boosting {
    /// The share of its correction that each tree makes.
    pub rate: f32,
    /// Over all outputs.
    pub most_trees: usize,
    /// Draws the rows and columns.
    pub seed: u64,
    /// The trees' shape and loss.
    pub growth: Growth,
}

/// The trees' shape and loss.
#[derive(Clone, Copy, Debug)]
pub struct Growth {
    /// The most levels, up to six. Few rows get fewer.
    pub deepest: usize,
    /// The least that a leaf may hold, in typical rows.
    pub smallest_leaf: f32,
    /// The share of the columns that each tree sees.
    pub column_share: f32,
    /// The number of rounds, if no validation is to end them.
    pub rounds: Option<usize>,
    /// Learns a number as an amount.
    pub amounts: Option<Amounts>,
    /// Whether a tree may take several threads, where nothing else keeps them busy.
    pub is_parallel: bool,
}

impl Default for Growth {
    fn default() -> Self {
        Self {
            deepest: DEEPEST,
            smallest_leaf: SMALLEST_LEAF,
            column_share: COLUMN_SHARE,
            rounds: None,
            amounts: None,
            is_parallel: false,
        }
    }
}

impl Known {
    /// The outputs that trees learn: the commonest, and of two classes the second.
    pub fn boosted_outputs(&self) -> Vec<usize> {
        let shares = column_means(self.truth.view());
        let mut boosted = Vec::from_iter(usize::from(self.is_binary())..self.outputs());
        boosted.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        boosted.truncate(MOST_BOOSTED);
        boosted.sort_unstable();
        boosted
    }
}

impl Boosting {
    /// Learns from `columns` of `rows`, which has a row for each label that the fold may see. Each column comes with
    /// its weight in the draw of a tree's columns.
    pub fn fit(
        &self,
        rows: ArrayView2<f32>,
        columns: &[(usize, f32)],
        boosted: &[usize],
        fold: &Fold,
        watch: &Watch,
    ) -> Result<Forest, Error> {
        let part = |nodes: Vec<u32>| Known { nodes: nodes.clone(), ..fold.seen.select(&nodes) };
        let validation = part(thinned(&fold.validation, MOST_VALIDATED));
        self.fit_rows(rows, columns, boosted, &part(thinned(&fold.train, MOST_ROWS)), &validation, watch)
    }

    /// The same for labels whose nodes are positions in `rows`. NaN is blank.
    pub fn fit_rows(
        &self,
        rows: ArrayView2<f32>,
        columns: &[(usize, f32)],
        boosted: &[usize],
        train: &Known,
        validation: &Known,
        watch: &Watch,
    ) -> Result<Forest, Error> {
        let (train_rows, validation_rows) = (rows_of(rows, &train.nodes), rows_of(rows, &validation.nodes));
        let (bins, kind, Growth { amounts, .. }) =
            (Bins::of(train_rows.view(), columns), train.kind, self.growth);
        let depth = (train.len().ilog2() as usize).div_ceil(3).max(3).min(self.growth.deepest.min(DEEPEST));
        let start = match amounts {
            Some(amounts) => {
                let levels: f32 = train_rows.rows().into_iter().map(|row| amounts.offset(row).exp()).sum();
                vec![
                    (train.truth.iter().map(|&truth| amounts.of(truth)).sum::<f32>().max(1e-6) / levels).ln(),
                ]
            }
            None => train.prior().into_iter().map(|prior| kind.unlink(prior)).collect(),
        };
        let mut trees = Array2::zeros((0, tree_width(depth)));
        let forest = Forest { start, boosted: boosted.to_vec(), amounts, trees: trees.clone().into() };
        let (mut outputs, mut validation_outputs) =
            (forest.starting(train_rows.view()), forest.starting(validation_rows.view()));
        let loss = |outputs: &Array2<f32>| {
            let guesses = forest.linked(kind, outputs.clone());
            let Some(amounts) = amounts else { return validation.loss(guesses.view()) };
            guesses
                .iter()
                .zip(&validation.truth)
                .map(|(&guess, &truth)| f64::from(amounts.loss(guess, truth)[0]))
                .sum()
        };
        let mut stopping =
            EarlyStopping::new((PATIENCE / self.rate) as usize + 1, 1e-5 * validation.len() as f64);
        stopping.improves(0, -loss(&validation_outputs));
        // With many outputs there are few rounds, each of which must go further.
        let most = (self.most_trees / boosted.len()).clamp(12, 600);
        let rate = self.rate.max(6.0 / most as f32).min(0.5);
        let rounds = if bins.columns.is_empty() { 0 } else { self.growth.rounds.unwrap_or(most) };
        let means = Vec::from_iter(
            boosted.iter().map(|&output| train.truth.column(output).sum() / train.len() as f32),
        );
        for round in 0..rounds {
            watch.go_on()?;
            let guesses = forest.linked(kind, outputs.clone());
            let grow = |(at, &output): (usize, &usize)| {
                let index = (round * boosted.len() + at) as u64;
                let grower = Grower { bins: &bins, train, mean: means[at], depth, rate, growth: self.growth };
                let tree = grower.grow(&guesses, output, self.seed, index);
                (grower.filled(&tree), grower.leaves(&tree))
            };
            let (grown, leaves): (Vec<_>, Vec<_>) = boosted.par_iter().enumerate().map(grow).unzip();
            let grown = Array2::from_shape_vec((boosted.len(), trees.ncols()), grown.concat())
                .expect("one tree each");
            for (&output, leaves) in boosted.iter().zip(leaves) {
                outputs.column_mut(output).scaled_add(1.0, &ndarray::aview1(&leaves));
            }
            add_trees(grown.view(), boosted, validation_rows.view(), validation_outputs.view_mut());
            trees.append(Axis(0), grown.view()).expect("trees are equally wide");
            if self.growth.rounds.is_some() {
                stopping.best_step = round + 1;
            } else if !stopping.improves(round + 1, -loss(&validation_outputs)) && stopping.is_over(round + 1)
            {
                break;
            }
        }
        let kept = trees.slice_axis(Axis(0), (..stopping.best_step * boosted.len()).into()).to_owned();
        Ok(Forest { trees: kept.into(), ..forest })
    }
}

/// The columns that vary, cut at their quantiles, as forust takes them: column by column, with bins from 1.
struct Bins {
    columns: Vec<(usize, f32)>,
    cuts: JaggedMatrix<f64>,
    codes: Vec<u16>,
}

impl Bins {
    fn of(rows: ArrayView2<f32>, columns: &[(usize, f32)]) -> Self {
        let count = rows.nrows().isqrt().clamp(8, 64);
        let bin = |&(column, weight): &(usize, f32)| {
            let values = Vec::from_iter(rows.column(column).iter().map(|value| value.max(f32::MIN)));
            let cuts = cuts(thinned(&values, 8192), count);
            let code = |&value: &f32| cuts.partition_point(|&cut| cut <= f64::from(value)) as u16;
            let codes: Vec<u16> = values.iter().map(code).collect();
            (cuts.len() > 2).then_some(((column, weight), (cuts, codes)))
        };
        let (columns, (cuts, codes)): (Vec<_>, (Vec<_>, Vec<_>)) = columns.par_iter().filter_map(bin).unzip();
        Self { columns, cuts: JaggedMatrix::from_vecs(&cuts), codes: codes.concat() }
    }
}

/// About `count` cuts between the two infinite ones. Each lies halfway between two values, so that rounding moves
/// no row across it, and a few more part the extremes.
fn cuts(mut values: Vec<f32>, count: usize) -> Vec<f64> {
    values.sort_unstable_by(f32::total_cmp);
    let (mut cuts, mut last, step) = (vec![f64::MIN], 0, values.len().div_ceil(count));
    let gaps: Vec<usize> = (1..values.len()).filter(|&at| values[at] - values[at - 1] > 1e-5).collect();
    for (gap, &at) in gaps.iter().enumerate() {
        let next = gaps.get(gap + 1).copied().unwrap_or(values.len());
        let wanted = step.min((last.min(values.len() - at) / 4).max(2));
        if gaps.len() <= count || at - last >= wanted || next - at >= step {
            cuts.push(f64::from(values[at - 1].midpoint(values[at])));
            last = at;
        }
    }
    cuts.push(f64::MAX);
    cuts
}

struct Grower<'a> {
    bins: &'a Bins,
    train: &'a Known,
    /// Of the output's labels.
    mean: f32,
    depth: usize,
    rate: f32,
    growth: Growth,
}

impl Grower<'_> {
    /// One tree that mends the `guesses` of one output.
    fn grow(&self, guesses: &Array2<f32>, output: usize, seed: u64, index: u64) -> Tree {
        let (truth, guesses, count) =
            (self.train.truth.column(output), guesses.column(output), self.train.len());
        let is_number = self.train.kind == TargetKind::Number;
        let curvature = |share: f32| if is_number { 1.0 } else { (share * (1.0 - share)).max(1e-4) };
        let derivatives = |(&guess, &truth): (&f32, &f32)| match self.growth.amounts {
            Some(amounts) => {
                let [_, slope, curvature] = amounts.loss(guess, truth);
                (slope, curvature)
            }
            None => (guess - truth, curvature(guess)),
        };
        let (slopes, curvatures): (Vec<f32>, Vec<f32>) = guesses.iter().zip(truth).map(derivatives).unzip();

        let (mut rng, width) = (stream(seed, "tree", index), self.bins.columns.len());
        // Without a branch, which would often be mispredicted.
        let (mut rows, mut kept) = (vec![0; count], 0);
        for row in 0..count {
            rows[kept] = row;
            kept += usize::from((rng.r#gen::<f32>() < ROW_SHARE) | (row == 0));
        }
        rows.truncate(kept);
        let chosen = (self.growth.column_share * width as f32).max(FEWEST_COLUMNS) as usize;
        let drawn = sample_weighted(&mut rng, width, |at| self.bins.columns[at].1, chosen.min(width));
        let mut columns = drawn.expect("the weights are positive").into_vec();
        columns.sort_unstable();

        let mean = self.mean;
        let typical = self.growth.amounts.map_or(curvature(mean), |amounts| amounts.loss(mean, mean)[2]);
        let (penalty, least) =
            (1.0 + PENALTY * typical, typical * (count as f32 / 60.0).min(self.growth.smallest_leaf));
        let longest_step = if is_number && self.growth.amounts.is_none() { 0.0 } else { 3.0 };
        let splitter = MissingImputerSplitter::new(
            0.0,
            penalty,
            longest_step,
            0.0,
            least,
            self.rate,
            false,
            <_>::default(),
        );
        let (mut tree, codes) = (Tree::new(), Matrix::new(&self.bins.codes, count, width));
        let (method, policy) = (&SampleMethod::Random, &GrowPolicy::DepthWise);
        tree.fit(
            &codes,
            rows,
            &columns,
            &self.bins.cuts,
            &slopes,
            &curvatures,
            &splitter,
            usize::MAX,
            self.depth,
            self.growth.is_parallel && count >= PARALLEL_ROWS,
            method,
            policy,
        );
        tree
    }

    /// The value that each training row reaches. Its bins tell that, and unlike its values they stay in the cache.
    fn leaves(&self, tree: &Tree) -> Vec<f32> {
        let count = self.train.len();
        let splits = tree.nodes.iter().enumerate().map(|(at, node)| match node.is_leaf {
            true => (0, 0, [at as u8; 2]),
            false => {
                let cuts = self.bins.cuts.get_col(node.split_feature);
                let least = cuts.partition_point(|&cut| cut <= node.split_value) as u16;
                (node.split_feature * count, least, [node.left_child as u8, node.right_child as u8])
            }
        });
        let (splits, mut places) = (Vec::from_iter(splits), vec![0; count]);
        for _ in 0..self.depth {
            for (row, place) in places.iter_mut().enumerate() {
                let (column, least, children) = &splits[usize::from(*place)];
                *place = children[usize::from(self.bins.codes[column + row] >= *least)];
            }
        }
        places.into_iter().map(|place| tree.nodes[usize::from(place)].weight_value).collect()
    }

    /// The tree as a row of a [`Forest`]. A leaf above the last level becomes a split that sends every row left.
    fn filled(&self, tree: &Tree) -> Vec<f32> {
        let splits = (1 << self.depth) - 1;
        let (mut row, mut nodes) = (vec![0.0; tree_width(self.depth)], vec![0; 2 * splits + 1]);
        for place in 0..splits {
            let node = &tree.nodes[nodes[place]];
            let (column, threshold, children) = match node.is_leaf {
                true => (0, f32::MAX, [nodes[place]; 2]),
                false => {
                    let threshold = (node.split_value as f32).clamp(f32::MIN, f32::MAX);
                    (self.bins.columns[node.split_feature].0, threshold, [node.left_child, node.right_child])
                }
            };
            (row[place], row[splits + place]) = (column as f32, threshold);
            nodes[2 * place + 1..][..2].copy_from_slice(&children);
        }
        (splits..nodes.len()).for_each(|place| row[splits + place] = tree.nodes[nodes[place]].weight_value);
        row
    }
}
