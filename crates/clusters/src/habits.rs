//! How often, how much and how lately each member has acted.

use ndarray::Array1;
use nettention_database::DAY;

use crate::History;
use crate::constants::{LEAST_SECONDS, OVERDISPERSION, SILENT};
use crate::history::Event;
use crate::members::Members;
use crate::words::{GOODS, TRADE, mentions, plural};

/// Each member's habits.
pub struct Habits {
    pub each: Vec<Habit>,
    /// Whether they differ more than chance would make them.
    pub differ: bool,
    pub are_dated: bool,
}

/// One number for each member.
pub struct Habit {
    pub name: String,
    pub values: Vec<f64>,
    /// For a group whose usual value is low, middling, high or very high.
    pub phrases: [String; 4],
    is_count: bool,
}

impl Habits {
    pub fn of(members: &Members, history: &History) -> Self {
        let events = Vec::from_iter(members.nodes.iter().map(|&node| history.of(node)));
        let each = |value: &dyn Fn(&[Event]) -> f64| Vec::from_iter(events.iter().map(|own| value(own)));
        let times = events.iter().copied().flatten().map(|event| event.0).filter(|time| time.is_finite());
        let (start, end) = (times.clone().fold(f64::NAN, f64::min), times.fold(f64::NAN, f64::max));
        let (unit, units) = if end > LEAST_SECONDS { (DAY, "days") } else { (1.0, "steps") };
        let ([acts, pays], are_dated) = (verbs(members, &history.context), end > start);
        let mut habits = Self { each: Vec::new(), differ: false, are_dated };
        let lasts = each(&|own| own.last().map_or(start, |event| event.0.max(start)));
        if are_dated {
            let occasions = each(&|own| {
                let runs = own.chunk_by(|a, b| (a.0 / unit).floor() == (b.0 / unit).floor());
                runs.filter(|run| run[0].0.is_finite()).count() as f64
            });
            let is_silent =
                |(last, count): &(&f64, &f64)| ((*last - start) / (end - start)).powf(**count) < SILENT.1;
            let silent = lasts.iter().zip(&occasions).filter(is_silent).count();
            habits.differ = is_overdispersed(&occasions) || silent as f64 > SILENT.0 * events.len() as f64;
            let phrases =
                ["rarely", "now and then", "often", "very often"].map(|how| format!("{acts} {how}"));
            habits.each.push(Habit {
                name: format!("active {units}"),
                values: occasions,
                phrases,
                is_count: true,
            });
        }
        if let Some(totals) = &history.totals {
            let sums = Array1::from_iter(members.nodes.iter().map(|&node| totals[node as usize]));
            habits.differ |= sums.mean().is_some_and(|mean| sums.std(0.0) > mean.abs());
            let phrases = ["little", "moderately", "much", "very much"].map(|how| format!("{pays} {how}"));
            let name = if pays == "spends" { "spend" } else { "total amount" }.into();
            habits.each.push(Habit { name, values: sums.to_vec(), phrases, is_count: false });
        } else if events.iter().any(|own| !own.is_empty()) {
            let (values, name) =
                (each(&|own| own.len() as f64), history.noun.clone().unwrap_or_else(|| others(members)));
            habits.differ |= is_overdispersed(&values);
            let phrases = ["few", "some", "many", "very many"].map(|how| format!("{how} {name}"));
            habits.each.push(Habit { name, values, phrases, is_count: true });
        }
        if are_dated {
            let values = Vec::from_iter(lasts.iter().map(|last| ((end - last) / unit).floor()));
            let phrases = ["recently", "a while ago", "long ago", "very long ago"]
                .map(|when| format!("last seen {when}"));
            habits.each.push(Habit {
                name: format!("{units} since last seen"),
                values,
                phrases,
                is_count: false,
            });
        }
        habits
    }
}

/// What a member does, and what it does with an amount.
fn verbs(members: &Members, context: &str) -> [&'static str; 2] {
    match members.kind {
        Some(kind) if mentions(context, TRADE) && mentions(kind, GOODS) => ["sells", "earns"],
        Some(_) if mentions(context, TRADE) && members.acts => ["buys", "spends"],
        Some(_) if mentions(context, &["rating"]) => {
            [if members.acts { "rates" } else { "is rated" }, "handles"]
        }
        _ => ["is active", "handles"],
    }
}

/// What the members link to.
fn others(members: &Members) -> String {
    let kinds = members.graph.kinds().into_iter().flat_map(|kinds| kinds.names());
    match Vec::from_iter(kinds.filter(|&name| Some(&**name) != members.kind))[..] {
        [only] => plural(only),
        _ => "links".into(),
    }
}

impl Habit {
    /// The values on a scale where a few huge ones do not outweigh the rest: a count's logarithm, or else the rank.
    pub fn evened(&self) -> Array1<f64> {
        let sorted = self.sorted();
        self.values
            .iter()
            .map(|&value| if self.is_count { value.ln_1p() } else { rank(&sorted, value) })
            .collect()
    }

    pub fn sorted(&self) -> Vec<f64> {
        let mut sorted = self.values.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        sorted
    }
}

/// The share of `sorted` that is under `value`, with half of those that equal it.
pub fn rank(sorted: &[f64], value: f64) -> f64 {
    let ends =
        sorted.partition_point(|&other| other < value) + sorted.partition_point(|&other| other <= value);
    ends as f64 / (2 * sorted.len()) as f64
}

/// At one common rate, counts would vary by as much as their mean.
fn is_overdispersed(counts: &[f64]) -> bool {
    let counts = ndarray::aview1(counts);
    counts.mean().is_some_and(|mean| counts.var(0.0) > OVERDISPERSION * mean)
}
