//! The rows of one table, and what each of them may see.

use ndarray::{Array2, ArrayView2};
use nettention_database::{Examples, Rows, Time, View};
use nettention_features::{Error, Labels, Maker, Recipe};
use nettention_learn::Known;
use nettention_split::pick;

use super::check::Timing;

/// The labels that features may read, and each row's cut-offs.
pub(super) struct Scope<'a> {
    view: &'a View<'a>,
    pub cut_offs: Vec<Time>,
    labels: Array2<f32>,
    pub label_times: Vec<Time>,
    pub label_cut_offs: Vec<Time>,
}

pub(super) fn own_times(rows: &Rows) -> Option<&[Time]> {
    rows.is_dated().then(|| rows.times())
}

impl<'a> Scope<'a> {
    /// Only the `shown` labels can be read. Rows without times see the whole view.
    pub fn new(view: &'a View, rows: &Rows, shown: &Known, timing: &Timing) -> Self {
        let mut labels = Array2::zeros((rows.rows(), shown.outputs()));
        for (&row, truth) in shown.nodes.iter().zip(shown.truth.rows()) {
            labels.row_mut(row as usize).assign(&truth);
        }
        let end = Some(view.cut_off()).filter(|end| end.is_finite());
        let end = end.unwrap_or_else(|| view.latest().unwrap_or(0.0).next_up());
        let (cut_offs, label_times) = (
            own_times(rows).map_or_else(|| vec![end; rows.rows()], Vec::from),
            timing.label_times(&shown.nodes),
        );
        Self {
            view,
            cut_offs,
            labels,
            label_cut_offs: timing.label_cut_offs(&label_times, &label_times),
            label_times,
        }
    }

    /// Labels of one number are read in their own unit, so that reasons can show them.
    pub fn in_unit(mut self, number: impl Fn(f32) -> f32) -> Self {
        if self.labels.ncols() == 1 {
            self.labels.mapv_inplace(number);
        }
        self
    }

    pub fn features<'b>(&'b self, recipe: &'b Recipe) -> Result<Features<'b>, Error> {
        let values: ArrayView2<f32> = self.labels.view();
        Ok(Features {
            maker: recipe.maker(self.view, Some(Labels { values, times: &self.label_times }))?,
            scope: self,
        })
    }
}

pub(super) struct Features<'a> {
    pub maker: Maker<'a>,
    pub scope: &'a Scope<'a>,
}

impl Features<'_> {
    pub fn of(&self, rows: &[u32]) -> Array2<f32> {
        let examples = Examples { rows: rows.into(), cut_offs: pick(&self.scope.cut_offs, rows) };
        self.maker.features(&examples, Some(&pick(&self.scope.label_cut_offs, rows)), 0)
    }
}
