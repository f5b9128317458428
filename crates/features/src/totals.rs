//! Running sums over one owner's events. Any window's statistic is then a difference, however long the window.

use foldhash::HashSet;
use nettention_database::{NONE, Time};

use crate::cell::{Reader, Source};
use crate::maker::narrowed;
use crate::recipe::{Feature, Statistic, Window};

/// What is known of one cell after some events.
#[derive(Clone, Copy)]
struct Total {
    sum: f64,
    count: u32,
    least: f32,
    most: f32,
}

const NOTHING: Total = Total { sum: 0.0, count: 0, least: f32::NAN, most: f32::NAN };

pub(crate) struct Totals<'a> {
    /// Each feature's statistic, and the position of its window.
    features: Vec<(Statistic, usize)>,
    windows: Vec<Window>,
    unit: f64,
    events: &'a [(Time, u32)],
    /// For each cell in turn, its total before each event and after the last.
    totals: Vec<Total>,
    /// The same for the number of different days.
    days: Vec<u32>,
    met: HashSet<u32>,
    starts: Vec<usize>,
}

impl<'a> Totals<'a> {
    pub fn new(features: &[Feature], unit: f64) -> Self {
        let mut windows = Vec::new();
        let mut place = |window: Window| {
            windows.iter().position(|&other| other == window).unwrap_or_else(|| {
                windows.push(window);
                windows.len() - 1
            })
        };
        let features = features.iter().map(|feature| (feature.statistic, place(feature.window))).collect();
        let (totals, days, met, starts) = Default::default();
        Self { features, windows, unit, events: &[], totals, days, met, starts }
    }

    /// Sums one owner's events. `times` are those of their table's rows.
    pub fn run(&mut self, events: &'a [(Time, u32)], readers: &[Reader], times: &[Time]) {
        self.events = events;
        self.days.clear();
        self.days.push(0);
        let (mut days, mut last) = (0, f64::NAN);
        for day in events.iter().map(|event| (event.0 / self.unit).floor()) {
            (days, last) = (days + u32::from(day != last), day);
            self.days.push(days);
        }
        self.totals.clear();
        for reader in readers {
            let mut total = NOTHING;
            self.totals.push(total);
            // A set that once held a hub's rows would be slow to clear for everyone after it.
            self.met.clear();
            self.met.shrink_to(events.len());
            for &(_, row) in events {
                let value = match reader.source {
                    Source::Parents(parents) => {
                        f64::from(parents[row as usize] != NONE && self.met.insert(parents[row as usize]))
                    }
                    Source::Label(..) => reader.read(row as usize, f64::INFINITY, self.unit),
                    _ => reader.read(row as usize, times[row as usize], self.unit),
                };
                if !value.is_nan() {
                    let (least, most) = (total.least.min(value as f32), total.most.max(value as f32));
                    total = Total { sum: total.sum + value, count: total.count + 1, least, most };
                }
                self.totals.push(total);
            }
        }
    }

    /// The features from the events before a cut-off.
    pub fn fill(&mut self, cut_off: Time, out: &mut [f32]) {
        let end = self.events.partition_point(|event| event.0 < cut_off);
        let events = &self.events[..end];
        self.starts.clear();
        self.starts.extend(self.windows.iter().map(|window| match *window {
            Window::All => 0,
            Window::Span(span) => events.partition_point(|event| event.0 < cut_off - span),
            Window::Rows(count) => end.saturating_sub(count),
        }));
        let since =
            |event: Option<&(Time, u32)>| event.map_or(f64::NAN, |event| (cut_off - event.0) / self.unit);
        let (since_last, since_first) = (since(events.last()), since(events.first()));
        let gap = (since_first - since_last) / (f64::from(self.days[end]) - 1.0);
        for (out, &(statistic, window)) in out.iter_mut().zip(&self.features) {
            let start = self.starts[window];
            let total = |cell: usize, at: usize| self.totals[cell * self.days.len() + at];
            let sum = |cell: usize| total(cell, end).sum - total(cell, start).sum;
            *out = narrowed(match statistic {
                Statistic::Count => (end - start) as f64,
                Statistic::Days => (self.days[end] - self.days[start]).into(),
                Statistic::SinceLast => since_last,
                Statistic::SinceFirst => since_first,
                Statistic::Gap => gap,
                Statistic::Overdue => since_last / gap,
                Statistic::Sum(cell) => sum(cell),
                Statistic::Mean(cell) => {
                    sum(cell) / f64::from(total(cell, end).count - total(cell, start).count)
                }
                Statistic::Least(cell) => total(cell, end).least.into(),
                Statistic::Most(cell) => total(cell, end).most.into(),
                _ => f64::NAN,
            });
        }
    }
}
