//! The outcome itself in earlier windows, which is the first thing that an expert would look at.

use ndarray::{ArrayViewMut2, Axis};
use nettention_database::{Clock, DAY, Examples, Time};
use nettention_features::{Description, Form, duration, narrowed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::outcome::Outcome;
use crate::span::Span;

/// One feature of the outcome's past.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Past {
    /// The answer of the window before.
    Answer,
    /// The aggregate over the last so many windows. A total is given for each window since the entity's first event.
    Level(i32),
    /// The aggregate in the window that began so many windows ago.
    Window(i32),
    /// The aggregate in the window that began so long ago.
    Season(f64),
    /// The share of the last so many windows in which the comparison held.
    Habit(i32),
}

impl Past {
    /// The answer comes first, and then the level that trees for amounts multiply.
    pub fn all(outcome: &Outcome, within: Span, clock: Clock, history: f64) -> Vec<Self> {
        let mut all = vec![
            Self::Answer,
            Self::Level(6),
            Self::Level(2),
            Self::Level(16),
            Self::Window(2),
            Self::Window(3),
        ];
        let year = 364.0 * DAY;
        all.extend(
            (clock == Clock::Dates && within.length() < year && history > 1.5 * year)
                .then_some(Self::Season(year)),
        );
        if outcome.is_comparison() {
            all.extend([Self::Window(1), Self::Habit(4), Self::Habit(12)]);
        }
        all
    }

    pub fn description(self, aggregate: &str, outcome: &Outcome, within: Span, clock: Clock) -> Description {
        let (one, windows) =
            (within.words(clock), |count: i32| duration(within.length() * f64::from(count), clock));
        let (name, form) = match self {
            Self::Answer if outcome.is_comparison() => (format!("the outcome in the last {one}"), Form::Flag),
            Self::Answer | Self::Window(1) => (format!("{aggregate} in the last {one}"), Form::Number),
            Self::Level(count) if outcome.adds_up() => {
                (format!("{aggregate} per {one} in the last {}", windows(count)), Form::Number)
            }
            Self::Level(count) => (format!("{aggregate} in the last {}", windows(count)), Form::Number),
            Self::Window(back) => {
                (format!("{aggregate} in the {one} from {} ago", windows(back)), Form::Number)
            }
            Self::Season(_) => (format!("{aggregate} in the same {one} a year ago"), Form::Number),
            Self::Habit(count) => {
                (format!("the share of the last {count} windows with the outcome"), Form::Share)
            }
        };
        Description { topic: format!("{aggregate} in earlier windows"), name, form }
    }

    fn value(self, outcome: &Outcome, within: Span, entity: u32, at: Time) -> f64 {
        let window =
            |back: i32| outcome.aggregate(entity, within.after(at, -back), within.after(at, 1 - back));
        let first = outcome.history.before(entity, at).first().map_or(at, |event| event.0);
        let lived = ((at - first) / within.length()).max(1.0);
        match self {
            Self::Answer => outcome.answer(window(1)),
            Self::Window(back) => window(back),
            Self::Season(ago) => outcome.aggregate(entity, at - ago, within.after(at - ago, 1).min(at)),
            Self::Level(count) => {
                let total = outcome.aggregate(entity, within.after(at, -count), at);
                if outcome.adds_up() { total / lived.min(count.into()) } else { total }
            }
            Self::Habit(count) => {
                let answers = (1..=count.min(lived.ceil() as i32)).map(|back| outcome.answer(window(back)));
                let (sum, count) = answers
                    .filter(|answer| !answer.is_nan())
                    .fold((0.0, 0.0), |(sum, count), answer| (sum + answer, count + 1.0));
                sum / count
            }
        }
    }

    /// `out` has a column for each of `all`.
    pub fn fill(
        all: &[Self],
        outcome: &Outcome,
        within: Span,
        examples: &Examples,
        mut out: ArrayViewMut2<f32>,
    ) {
        out.axis_iter_mut(Axis(0)).into_par_iter().enumerate().with_min_len(256).for_each(
            |(example, mut out)| {
                let (entity, at) = (examples.rows[example], examples.cut_offs[example]);
                out.iter_mut()
                    .zip(all)
                    .for_each(|(out, past)| *out = narrowed(past.value(outcome, within, entity, at)));
            },
        );
    }
}
