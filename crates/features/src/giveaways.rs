//! Columns that are filled in only once a row's label is known, such as an arrival time or a `closed_at`. They would
//! earn a fine score on the known rows, and tell nothing of the asked ones.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use nettention_database::Database;
use rayon::prelude::*;

use crate::cell::Reading;
use crate::recipe::{Events, Owned, Step, When};
use crate::route::reference;
use crate::{Leak, Recipe};

const BINS: usize = 16;
/// Asked rows that are all blank, or all alike, count only if chance would give that less often than this.
const BY_CHANCE: f64 = 0.002;
/// The shares of the labels' variance that a column explains if it matters at all, and if it all but is the label.
const MATTERS: f64 = 0.02;
const IS_LABEL: f64 = 0.8;

/// The features of some rows with known labels, and of the asked rows.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    /// Known rows that lie as near to the asked ones as any.
    pub known: ArrayView2<'a, f32>,
    /// `[known rows, outputs]`.
    pub labels: ArrayView2<'a, f32>,
    /// The rows whose labels are blank.
    pub asked: ArrayView2<'a, f32>,
}

impl Recipe {
    /// The columns that are blank or unlike in the asked rows, to be left out; and those that all but give the label
    /// away although the asked rows have them too, with the share of its variance that they explain.
    pub fn giveaways(&self, database: &Database, rows: Comparison) -> (Vec<Leak>, Vec<(String, f64)>) {
        let cells = self.present_cells(database);
        let verdicts: Vec<_> = cells
            .par_iter()
            .map(|cell| judge(rows.known.column(cell.0), rows.labels, rows.asked.column(cell.0)))
            .collect();
        let (mut leaks, mut strong) = (Vec::<Leak>::new(), Vec::<(String, f64)>::new());
        for ((_, table, column), (sign, explained)) in cells.into_iter().zip(verdicts) {
            let leak = Leak::left_out(table, column, sign.unwrap_or_default().into());
            if sign.is_some() && leaks.iter().all(|other| other.name() != leak.name()) {
                leaks.push(leak);
            } else if explained >= IS_LABEL && strong.iter().all(|other| other.0 != leak.name()) {
                strong.push((leak.name(), explained));
            }
        }
        strong.retain(|found| leaks.iter().all(|leak| leak.name() != found.0));
        (leaks, strong)
    }

    /// The features that are no history, each with its table and its column, or `*` for a count of rows.
    fn present_cells<'a>(&'a self, database: &'a Database) -> Vec<(usize, &'a str, &'a str)> {
        let up = |rows: &'a nettention_database::Rows, step: &Step| match step {
            Step::Up(name) => Some(&database.tables()[reference(rows, name).ok()?.table]),
            Step::Latest(_) => None,
        };
        let source =
            |(at, (family, feature)): (usize, (&'a crate::recipe::Family, &'a crate::recipe::Feature))| {
                let cell = feature.statistic.cell().map(|cell| &family.cells[cell]);
                if cell.is_some_and(|cell| {
                    cell.via.is_some() || matches!(cell.reading, Reading::Label(_) | Reading::Novelty)
                }) {
                    return None;
                }
                match &family.events {
                    None => Some((
                        at,
                        family.way.iter().try_fold(database.named(&self.table)?, up)?.name(),
                        &*cell?.column,
                    )),
                    Some(Events { owned: Owned::Route(route), when })
                        if family.way.is_empty() && route.table != self.table =>
                    {
                        let is_present =
                            *when == When::WithOwner || !database.named(&route.table)?.is_dated();
                        is_present.then(|| (at, &*route.table, cell.map_or("*", |cell| &*cell.column)))
                    }
                    _ => None,
                }
            };
        self.features().enumerate().filter_map(source).collect()
    }
}

/// Why a column must go, if it must, and the share of the labels' variance that it explains.
pub fn judge(
    known: ArrayView1<f32>,
    labels: ArrayView2<f32>,
    asked: ArrayView1<f32>,
) -> (Option<&'static str>, f64) {
    let mut sorted = Vec::from_iter(known.iter().copied().filter(|value| !value.is_nan()));
    sorted.sort_unstable_by(f32::total_cmp);
    // Each cut has a bin of its own, so that a placeholder such as 0 stands apart from a few real values.
    let count = BINS.min(sorted.len() / 40 + 1);
    let mut cuts =
        Vec::from_iter((1..=count).filter_map(|cut| sorted.get(cut * sorted.len() / (count + 1)).copied()));
    cuts.dedup();
    let bin = |value: &f32| match cuts.binary_search_by(|cut| cut.total_cmp(value)) {
        _ if value.is_nan() => 0,
        Ok(at) => 2 * at + 2,
        Err(at) => 2 * at + 1,
    };
    let shares = |values: ArrayView1<f32>| {
        let mut shares = vec![0.0; 2 * cuts.len() + 2];
        values.iter().for_each(|value| shares[bin(value)] += 1.0 / values.len() as f64);
        shares
    };
    let (known_shares, asked_shares, labels) = (shares(known), shares(asked), labels.mapv(f64::from));
    let mean = labels.mean_axis(Axis(0)).expect("there are known rows");
    // How far each bin's labels lie from the mean.
    let mut leans = Array2::<f64>::zeros((known_shares.len(), labels.ncols()));
    for (value, label) in known.iter().zip(labels.rows()) {
        leans
            .row_mut(bin(value))
            .scaled_add(1.0 / (known_shares[bin(value)] * known.len() as f64), &(&label - &mean));
    }
    let variance = |shares: &[f64]| {
        let shares = ndarray::aview1(shares);
        shares.dot(&leans.mapv(|lean| lean * lean)).sum() - shares.dot(&leans).mapv(|lean| lean * lean).sum()
    };
    let (whole, bins) = (
        labels.var_axis(Axis(0), 0.0).sum().max(1e-12),
        known_shares.iter().filter(|&&share| share > 0.0).count(),
    );
    let explained = variance(&known_shares) / whole - 2.0 * bins as f64 / known.len() as f64;
    let alike_by_chance: f64 =
        known_shares.iter().map(|share| share.powi(asked.len().min(1 << 20) as i32)).sum();
    let (blank, blank_asked) = (known_shares[0], asked_shares[0]);
    let is_all_blank = blank_asked > 1.0 - 1e-9
        && (blank.powi(asked.len().min(1 << 20) as i32) < BY_CHANCE || explained >= IS_LABEL);
    let sign = match () {
        _ if asked.is_empty() => None,
        _ if is_all_blank || asked.len() >= 10 && blank_asked > blank + 0.5 => {
            Some("it is filled in the known rows and blank in the asked ones")
        }
        _ if explained >= MATTERS
            && alike_by_chance < BY_CHANCE
            && variance(&asked_shares) < 0.1 * variance(&known_shares) =>
        {
            Some("it tells the label in the known rows, and is unlike that in the asked ones")
        }
        _ => None,
    };
    (sign, explained)
}
