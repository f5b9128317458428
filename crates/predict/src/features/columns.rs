//! A node's own columns as a few dense numbers each.

use std::ops::Range;

use ndarray::{Array2, aview1};
use nettention_graph::{Field, FieldKind, Sparse};
use nettention_tensor::kernel::sparse_product;
use nettention_tensor::linalg::truncated_svd;
use serde::{Deserialize, Serialize};

use crate::tuned::{Constants, MOST_CATEGORIES, MOST_COMPONENTS, MOST_ROWS_FOR_COMPONENTS, QUANTILES};
use crate::{Data, Error};
use nettention_learn::matrix::{Scaling, entries, sparse, thinned};
use nettention_store::Matrix;

/// Some values of a column, each with its rank from -1/2 to 1/2.
pub(super) type Knots = Vec<(f64, f32)>;

/// One column of the user's table, or one matrix of features.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Column {
    pub name: String,
    /// Its place among the graph's attributes.
    pub span: Range<usize>,
    /// Whether it has more values than are kept, so that the labels of nodes with equal values tell more.
    pub pools_labels: bool,
    rule: Rule,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Rule {
    /// The rank, between `knots` of a value and its rank; the standard score by a mean and a spread, if there are
    /// many values; and a mark for blanks, if there are any.
    Number { knots: Knots, standard: Option<(f64, f64)>, blanks: bool },
    /// The commonest categories, or a narrow matrix.
    Kept { columns: Vec<u32>, scaling: Option<Scaling> },
    /// The leading singular vectors. Counts are first weighted by `rarity`, and their rows brought to unit length.
    Reduced { rarity: Vec<f32>, basis: Matrix },
}

/// The graph's fields, with the blocks of each matrix joined again.
pub(crate) fn joined(fields: &[Field]) -> Vec<(&str, FieldKind, Range<usize>)> {
    let (mut found, mut end) = (Vec::<(&str, FieldKind, Range<usize>)>::new(), 0);
    for field in fields {
        let is_block = field.kind == FieldKind::Block;
        let name = field.name.rsplit_once(' ').filter(|_| is_block).map_or(&field.name[..], |parts| parts.0);
        end += field.width;
        match found.last_mut() {
            Some((last, FieldKind::Block, span)) if is_block && *last == name => span.end = end,
            _ => found.push((name, field.kind, end - field.width..end)),
        }
    }
    found
}

impl Column {
    /// A rule for each column, so that those that are not numbers come to about `budget` values a node.
    pub fn fit_all(data: &Data, budget: usize, seed: u64) -> Result<Vec<Self>, Error> {
        let fields = joined(data.graph.attributes().fields());
        let share =
            (budget / fields.iter().filter(|field| data.numbers_of(field.0).is_none()).count().max(1)).max(4);
        let fit = |(name, kind, span): (&str, FieldKind, Range<usize>)| {
            let (rule, pools_labels) = match data.numbers_of(name) {
                Some(values) => (Rule::number(values), false),
                None => Rule::encoded(&attribute_columns(data, &span), kind, share, seed)?,
            };
            Ok(Self { name: name.into(), span, pools_labels, rule })
        };
        fields.into_iter().map(fit).collect()
    }

    pub fn width(&self) -> usize {
        match &self.rule {
            Rule::Number { standard, blanks, .. } => {
                1 + usize::from(standard.is_some()) + usize::from(*blanks)
            }
            Rule::Kept { columns, .. } => columns.len(),
            Rule::Reduced { basis, .. } => basis.ncols(),
        }
    }

    /// `[nodes, width]`.
    pub fn apply(&self, data: &Data, constants: &Constants) -> Result<Array2<f32>, Error> {
        match &self.rule {
            Rule::Number { knots, standard, blanks } => {
                let missing = || Error::Unlike(format!("the numbers of the column {:?}", self.name));
                let values = data.numbers_of(&self.name).ok_or_else(missing)?;
                let mut dense = Vec::new();
                for &value in values {
                    let filled = |found: f32| if value.is_finite() { found } else { 0.0 };
                    let score = |(mean, spread): (f64, f64)| {
                        ((value - mean) / spread).clamp(-constants.farthest, constants.farthest) as f32
                    };
                    dense.push(filled(rank(knots, value)));
                    dense.extend(standard.map(|standard| filled(constants.spread * score(standard))));
                    dense.extend(blanks.then_some(1.0 - filled(1.0)));
                }
                Ok(Array2::from_shape_vec((values.len(), self.width()), dense).expect("each row is as wide"))
            }
            Rule::Kept { columns, scaling } => {
                let dense = kept(&self.values(data), columns);
                Ok(match scaling {
                    Some(scaling) => scaling.apply(dense, constants.spread),
                    None => dense,
                })
            }
            Rule::Reduced { basis, .. } if basis.nrows() != self.span.len() => Err(Error::Damaged),
            Rule::Reduced { basis, .. } => Ok(sparse_product(&self.values(data), basis.view())),
        }
    }

    /// `[nodes, values]`: which categories or words each node has.
    pub fn values(&self, data: &Data) -> Sparse {
        let matrix = attribute_columns(data, &self.span);
        if let Rule::Reduced { rarity, .. } = &self.rule { weighted(matrix, rarity) } else { matrix }
    }
}

impl Rule {
    fn number(values: &[f64]) -> Self {
        let (knots, sorted) = knots(values, QUANTILES[0]);
        let count = sorted.len() as f64;
        let mean = sorted.iter().sum::<f64>() / count;
        let spread = (sorted.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        let standard = (knots.len() > 2 && spread.is_normal()).then_some((mean, spread));
        Self::Number { knots, standard, blanks: sorted.len() < values.len() }
    }

    /// The rule, and whether it leaves out values that nodes can have in common.
    fn encoded(matrix: &Sparse, kind: FieldKind, share: usize, seed: u64) -> Result<(Self, bool), Error> {
        let mut holders = vec![0_u32; matrix.cols()];
        matrix.indices().iter().for_each(|&column| holders[column as usize] += 1);
        let (is_block, mut columns) = (kind == FieldKind::Block, Vec::from_iter(0..matrix.cols() as u32));
        if is_block && columns.len() <= share {
            let scaling = Some(Scaling::of(kept(matrix, &columns).view()));
            return Ok((Self::Kept { columns, scaling }, false));
        }
        let is_dense = is_block || kind == FieldKind::Sentence;
        if !is_dense && (kind != FieldKind::Text || columns.len() <= share.min(MOST_COMPONENTS)) {
            columns.sort_by_key(|&column| std::cmp::Reverse(holders[column as usize]));
            columns.truncate(
                share.min(MOST_CATEGORIES) + if kind == FieldKind::Text { MOST_CATEGORIES } else { 0 },
            );
            columns.sort_unstable();
            let is_cut = columns.len() < matrix.cols();
            return Ok((Self::Kept { columns, scaling: None }, is_cut));
        }
        let are_counts = is_block && matrix.data().iter().all(|value| *value >= 0.0 && value.fract() == 0.0);
        let rarity = |&holders: &u32| nettention_graph::idf(matrix.rows(), holders as usize);
        let rarity: Vec<f32> = holders.iter().filter(|_| are_counts).map(rarity).collect();
        let rows = thinned(&Vec::from_iter(0..matrix.rows()), MOST_ROWS_FOR_COMPONENTS);
        let row = |&row: &usize| {
            let (columns, values) = entries(matrix, row);
            columns.iter().copied().zip(values.iter().copied())
        };
        let mut sample = weighted(sparse(matrix.cols(), rows.iter().map(row)), &rarity);
        // The mean row gets unit length, whatever the size of the user's numbers.
        let squares: f64 = sample.data().iter().map(|&value| f64::from(value).powi(2)).sum();
        let scale = (rows.len() as f64 / squares).sqrt().min(1e30) as f32;
        sample.scale(scale);
        let basis = truncated_svd(&sample, share.min(MOST_COMPONENTS), seed)?.vectors * scale;
        Ok((Self::Reduced { rarity, basis: basis.into() }, are_counts || !is_dense))
    }
}

/// At most so many knots and the last value, and the finite values in order.
pub(super) fn knots(values: &[f64], most: usize) -> (Knots, Vec<f64>) {
    let mut sorted: Vec<f64> = values.iter().copied().filter(|value| value.is_finite()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let mut marks = thinned(&sorted, most);
    marks.extend(sorted.last());
    marks.dedup();
    let middle = |mark: f64| sorted.partition_point(|&x| x < mark) + sorted.partition_point(|&x| x <= mark);
    let knot = |&mark: &f64| (mark, (middle(mark) as f64 / sorted.len() as f64 - 1.0) as f32 / 2.0);
    (marks.iter().map(knot).collect(), sorted)
}

pub(super) fn rank(knots: &[(f64, f32)], value: f64) -> f32 {
    let above = knots.partition_point(|knot| knot.0 <= value);
    match (above.checked_sub(1).map(|below| knots[below]), knots.get(above)) {
        // Halved, so that the widest range does not overflow.
        (Some(low), Some(high)) => {
            let share = (value / 2.0 - low.0 / 2.0) / (high.0 / 2.0 - low.0 / 2.0).max(f64::MIN_POSITIVE);
            low.1 + (high.1 - low.1) * share as f32
        }
        (low, high) => low.or(high.copied()).map_or(0.0, |knot| knot.1),
    }
}

pub(crate) fn attribute_columns(data: &Data, span: &Range<usize>) -> Sparse {
    let matrix = data.graph.attributes().matrix();
    let row = |row| {
        let (columns, values) = entries(matrix, row);
        let [first, end] =
            [span.start, span.end].map(|bound| columns.partition_point(|&at| (at as usize) < bound));
        (first..end).map(move |at| (columns[at] - span.start as u32, values[at]))
    };
    sparse(span.len(), (0..matrix.rows()).map(row))
}

/// The ascending `columns` of `matrix`.
fn kept(matrix: &Sparse, columns: &[u32]) -> Array2<f32> {
    let mut dense = Array2::zeros((matrix.rows(), columns.len()));
    for (&value, (row, column)) in matrix {
        if let Ok(at) = columns.binary_search(&column) {
            dense[[row as usize, at]] = value;
        }
    }
    dense
}

/// TF-IDF rows of unit length, or the matrix itself if there is no `rarity` for its columns.
fn weighted(mut matrix: Sparse, rarity: &[f32]) -> Sparse {
    if rarity.len() == matrix.cols() {
        for mut row in matrix.outer_iterator_mut() {
            row.iter_mut().for_each(|(column, count)| *count = count.abs().sqrt().sqrt() * rarity[column]);
            let length = aview1(row.data()).dot(&aview1(row.data())).sqrt().max(f32::MIN_POSITIVE);
            row.map_inplace(|value| value / length);
        }
    }
    matrix
}
