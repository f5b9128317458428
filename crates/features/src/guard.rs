//! Whether the columns that mattered still hold what they held at fitting.

use ndarray::ArrayView2;
use nettention_events::notes::{Choice, Message};
use nettention_learn::Profile;
use serde::{Deserialize, Serialize};

use crate::cell::Reading;
use crate::recipe::{Statistic, Window};
use crate::{Error, Influence, Recipe};

/// A column matters if its effect is this share of the largest.
const MATTERS: f64 = 0.1;

/// What the columns that mattered were like.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Guard {
    columns: Vec<Guarded>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Guarded {
    topic: String,
    /// One for a number or date, or one for each level.
    features: Vec<usize>,
    profile: Profile,
}

/// The largest of some features in each row: for levels, whether the row has any that is known.
fn values(features: ArrayView2<f32>, columns: &[usize]) -> Vec<f64> {
    let largest = |row: ndarray::ArrayView1<f32>| {
        columns.iter().filter_map(|&at| row.get(at)).fold(f32::NAN, |a, &b| a.max(b))
    };
    features.rows().into_iter().map(|row| largest(row).into()).collect()
}

impl Recipe {
    /// Profiles, from the latest `features`, the columns behind the large `influences`, and the `needed` ones.
    pub fn guard(
        &self,
        features: ArrayView2<f32>,
        influences: &[Influence],
        needed: &[(String, String)],
    ) -> Guard {
        let least = influences.first().map_or(0.0, |first| MATTERS * first.effect);
        let mut found: Vec<(&str, &Reading, Window, Vec<usize>)> = Vec::new();
        for (at, (family, feature)) in self.features().enumerate() {
            let (Statistic::Value(cell) | Statistic::Mean(cell)) = feature.statistic else { continue };
            let (cell, topic) = (&family.cells[cell], &*feature.description.topic);
            let matters =
                influences.iter().any(|influence| influence.topic == topic && influence.effect >= least)
                    || family.way.is_empty()
                        && family.events.is_some()
                        && needed.iter().any(|pair| pair.1 == cell.column);
            let is_level = |reading: &Reading| matches!(reading, Reading::Level(_) | Reading::Word(_));
            match found.iter_mut().find(|known| known.0 == topic) {
                Some(known) if is_level(known.1) && known.2 == feature.window => known.3.push(at),
                None if matters && !matches!(cell.reading, Reading::Label(_)) => {
                    found.push((topic, &cell.reading, feature.window, vec![at]))
                }
                _ => {}
            }
        }
        let guarded = |(topic, reading, _, columns): (&str, &Reading, Window, Vec<usize>)| {
            let profile = if *reading == Reading::Number { Profile::of } else { Profile::of_any_size };
            Guarded { topic: topic.into(), profile: profile(&values(features, &columns)), features: columns }
        };
        Guard { columns: found.into_iter().map(guarded).collect() }
    }
}

impl Guard {
    /// The most rows that are worth comparing.
    pub const COMPARED: usize = 2000;

    /// Compares the features of today's rows with those at fitting.
    ///
    /// # Errors
    /// It names the first column that is now blank or in other units.
    pub fn check(&self, features: ArrayView2<f32>) -> Result<(), Error> {
        let drift = |column: &Guarded| {
            let drift = column.profile.drift(&values(features, &column.features))?;
            let problem = Message::new(format!("the model relies on {}, which {drift}", column.topic));
            Some(problem.advise([Choice::Switch("allow_drift", true)], "goes on anyway").into())
        };
        self.columns.iter().filter(|_| features.nrows() > 0).find_map(drift).map_or(Ok(()), Err)
    }
}
