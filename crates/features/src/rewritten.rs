//! Columns that hold the state on the day of the export, and so tell every earlier cut-off what came next.

use nettention_database::{ALWAYS, Clock, DAY, Database, Examples, NONE, Rows, Time, Values};
use rayon::prelude::*;

use crate::cell::{Cell, Reading};
use crate::columns::{Detail, cells};
use crate::plan::{Depth, Planner, Purpose};
use crate::ranks::{pearson, ranks, separation};
use crate::recipe::{Feature, Owned, Statistic, When, Window, time_unit};
use crate::{Error, History, Leak, Route, Withheld};

/// The rows of a table that are examined, and the fewest on which anything is concluded.
const SAMPLE: usize = 6000;
const FEWEST: usize = 20;
/// The rank correlation with a total, or with a mean or an extreme, at which a column is taken to be it.
const IS_TOTAL: f64 = 0.9;
const IS_MEAN: f64 = 0.98;
/// How cleanly a yes or no must part a total.
const IS_THRESHOLD: f64 = 0.995;
/// The rank correlation that is enough for a column that is named like a total, or that follows the total more closely than the rate.
const LIKE_TOTAL: f64 = 0.5;
/// How well a column must tell the last stretch of activity, and how much better than an early one.
const TELLS_THE_END: (f64, f64) = (0.25, 0.12);
const TOTALS: [&str; 14] = [
    "total",
    "count",
    "num_",
    "lifetime",
    "ltv",
    "cumul",
    "score",
    "reputation",
    "points",
    "views",
    "balance",
    "spent",
    "ytd",
    "to_date",
];
const LATEST: [&str; 7] = ["last", "latest", "recent", "updated", "modified", "seen", "next"];
const DETAIL: Detail = Detail { levels: 8, words: 0, cells: 400 };

/// It reads all rows, since a total is known by the rows that it counts.
pub(crate) fn rewritten_columns(database: &Database, withheld: &Withheld) -> Result<Vec<Leak>, Error> {
    let each: Vec<_> = (0..database.tables().len())
        .into_par_iter()
        .map(|table| examine(database, table, withheld))
        .collect();
    let mut all = each.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
    all.sort_by_key(|leak| !leak.is_left_out);
    let mut leaks: Vec<Leak> = Vec::new();
    for leak in all.into_iter().filter(|leak| !withheld.trusts(&leak.table, &leak.column)) {
        if leaks.iter().all(|other| other.name() != leak.name()) {
            leaks.push(leak);
        }
    }
    Ok(leaks)
}

/// A column as a number for each sampled row.
struct Suspect<'a> {
    table: &'a str,
    column: String,
    /// For a date, the date itself.
    values: Vec<f64>,
    is_date: bool,
}

/// Some rows of one table, and what happened to them.
struct Sample<'a> {
    database: &'a Database,
    rows: Vec<u32>,
    /// The routes whose rows mostly come later than their owners, the direct ones first.
    lives: Vec<(Route, History)>,
    /// For each row, when it became known and when it last had an event.
    born: Vec<Time>,
    last: Vec<Time>,
    /// The first and the last of all those times.
    period: (Time, Time),
}

fn examine(database: &Database, table: usize, withheld: &Withheld) -> Result<Vec<Leak>, Error> {
    let sample = Sample::of(database, table)?;
    let suspects = sample.suspects(table, withheld)?;
    let (dates, others): (Vec<_>, Vec<_>) = suspects.iter().partition(|suspect| suspect.is_date);
    let mut leaks = Vec::new();
    for date in dates {
        let Some(leak) = sample.later_date(date) else { continue };
        let filled = Vec::from_iter(date.values.iter().map(|date| f64::from(!date.is_nan())));
        let has_both =
            [0.0, 1.0].iter().all(|side| filled.iter().filter(|&value| value == side).count() >= FEWEST / 2);
        for other in others.iter().filter(|_| has_both) {
            let is_filled = Vec::from_iter(other.values.iter().map(|value| f64::from(!value.is_nan())));
            if [&other.values, &is_filled].iter().any(|values| pearson(values, &filled).0.abs() >= IS_TOTAL) {
                leaks.push(Leak::left_out(
                    other.table,
                    &other.column,
                    format!("it is set along with {}", leak.name()),
                ));
            }
        }
        leaks.push(leak);
    }
    if !others.is_empty() && !sample.lives.is_empty() {
        let totals =
            sample.lives.iter().map(|life| sample.totals(table, life)).collect::<Result<Vec<_>, _>>()?;
        let (mut totals, stretches) = (Vec::from_iter(totals.into_iter().flatten()), sample.stretches());
        // A total of a column that is the same in all of a row's events, such as its price, only repeats that column.
        let is_suspect = |(table, column): &(String, String)| {
            others.iter().any(|suspect| suspect.table == table && suspect.column == *column)
        };
        totals.retain(|total| !total.made_from.iter().any(is_suspect));
        totals.sort_by_key(|total| !total.grows);
        for suspect in others {
            let ranked = ranks(&suspect.values);
            let sign = totals.iter().find_map(|total| total.sign(suspect, &ranked));
            let sign = sign.or_else(|| stretches.iter().find_map(|stretch| stretch.sign(&ranked)));
            leaks.extend(sign.map(|sign| Leak::left_out(suspect.table, &suspect.column, sign)));
        }
    }
    Ok(leaks)
}

fn is_named(column: &str, words: &[&str]) -> bool {
    let column = column
        .to_lowercase()
        .replace("country", "")
        .replace("county", "")
        .replace("account", "")
        .replace("discount", "");
    words.iter().any(|word| column.contains(word))
}

fn share(of: impl Iterator<Item = bool>) -> f64 {
    let (hits, count) = of.fold((0.0, 0.0), |(hits, count), hit| (hits + f64::from(hit), count + 1.0));
    if count == 0.0 { 0.0 } else { hits / count }
}

impl<'a> Sample<'a> {
    fn of(database: &'a Database, table: usize) -> Result<Self, Error> {
        let owners = &database.tables()[table];
        let spaced = (0..owners.rows() as u32).step_by(owners.rows().div_ceil(SAMPLE).max(1));
        let rows = Vec::from_iter(spaced.filter(|&row| owners.happened(row as usize).is_some()));
        let (mut born, mut last) = (
            Vec::from_iter(rows.iter().map(|&row| owners.times()[row as usize])),
            vec![f64::NAN; rows.len()],
        );
        let mut lives = Vec::new();
        for route in Route::all_to(database, table, 2) {
            if !database.named(&route.table).is_some_and(Rows::is_dated) {
                continue;
            }
            let history = route.history(database)?;
            let events = |at: usize| history.before(rows[at], f64::INFINITY);
            let is_later =
                |at: usize| events(at).last().map(|event| event.0 > owners.times()[rows[at] as usize]);
            if share((0..rows.len()).filter_map(is_later)) >= 0.1 {
                for (at, events) in
                    (0..rows.len()).map(|at| (at, events(at))).filter(|pair| !pair.1.is_empty())
                {
                    last[at] = last[at].max(events[events.len() - 1].0);
                    born[at] = if born[at] == ALWAYS { events[0].0 } else { born[at].min(events[0].0) };
                }
                lives.push((route, history));
            }
        }
        let times = born.iter().chain(&last).filter(|time| time.is_finite());
        let period = times.fold((f64::MAX, f64::MIN), |(a, b), &time| (a.min(time), b.max(time)));
        Ok(Self { database, rows, lives, born, last, period })
    }

    /// The table's columns, and those of other tables that hold one value for each of its rows, as a joined export does.
    fn suspects(&self, table: usize, withheld: &Withheld) -> Result<Vec<Suspect<'a>>, Error> {
        let mut suspects = self.columns(&self.database.tables()[table], &self.rows, withheld, |_| true)?;
        for route in Route::all_to(self.database, table, 1).into_iter().filter(|_| !self.lives.is_empty()) {
            let children = &self.database.tables()[self.database.position(&route.table)?];
            let life = self.lives.iter().find(|life| life.0 == route).map(|life| &life.1);
            let history = match life {
                Some(history) => std::borrow::Cow::Borrowed(history),
                None => std::borrow::Cow::Owned(route.history_at(self.database, |_| Some(0.0))?),
            };
            let events = Vec::from_iter(self.rows.iter().map(|&row| history.before(row, f64::INFINITY)));
            let firsts =
                Vec::from_iter(events.iter().map(|events| events.first().map_or(NONE, |event| event.1)));
            let lasting = Vec::from_iter(
                events
                    .iter()
                    .filter(|events| events.first().map(|first| first.0) < events.last().map(|last| last.0)),
            );
            let is_constant = |column: usize| {
                let column = &children.table().columns()[column];
                let ends_agree = |events: &&&[(Time, u32)]| {
                    column.same_in(events[0].1 as usize, events[events.len() - 1].1 as usize)
                };
                life.is_none() || lasting.len() >= FEWEST && share(lasting.iter().map(ends_agree)) >= 0.99
            };
            if life.is_some() || children.time_column().is_none() {
                suspects.extend(self.columns(children, &firsts, withheld, is_constant)?);
            }
            if life.is_none() && children.time_column().is_none() && !withheld.hides(children.name(), "*") {
                let values = events.iter().map(|events| events.len() as f64).collect();
                suspects.push(Suspect { table: children.name(), column: "*".into(), values, is_date: false });
            }
        }
        Ok(suspects)
    }

    fn columns(
        &self,
        table: &'a Rows,
        rows: &[u32],
        withheld: &Withheld,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<Vec<Suspect<'a>>, Error> {
        let mut suspects = Vec::new();
        let wanted = Vec::from_iter(
            table.attributes().filter(|found| is_wanted(found.0) && !withheld.hides(table.name(), found.1)),
        );
        let mut add = |column: &str, is_date: bool, value: &dyn Fn(usize) -> f64| {
            let values =
                rows.iter().map(|&row| if row == NONE { f64::NAN } else { value(row as usize) }).collect();
            suspects.push(Suspect { table: table.name(), column: column.into(), values, is_date });
        };
        for &(_, name, values) in &wanted {
            match values {
                Values::Dates(dates) => add(name, true, &|row| dates[row]),
                Values::Numbers(numbers) => add(name, false, &|row| numbers[row]),
                Values::Categories(_) => {}
            }
            if !matches!(values, Values::Dates(_)) {
                add(name, false, &|row| f64::from(values.is_blank(row)));
            }
        }
        let is_level = |cell: &Cell| {
            matches!(cell.reading, Reading::Level(_)) && wanted.iter().any(|found| found.1 == cell.column)
        };
        for cell in (if wanted.is_empty() { Vec::new() } else { cells(table, withheld, DETAIL) })
            .into_iter()
            .filter(is_level)
        {
            let reader = cell.reader(self.database, table, None)?;
            add(&cell.column, false, &|row| reader.read(row, 0.0, 1.0));
        }
        suspects.retain(|suspect| {
            suspect.is_date
                || suspect.values.iter().any(|value| value.to_bits() != suspect.values[0].to_bits())
        });
        Ok(suspects)
    }

    /// A date that is set once can be read as it stood. One that moves on cannot: where it is still to come, its row
    /// is still to be active.
    fn later_date(&self, date: &Suspect) -> Option<Leak> {
        let filled =
            || (0..self.rows.len()).filter(|&at| !date.values[at].is_nan() && self.born[at].is_finite());
        let slack = if self.database.clock() == Clock::Dates { DAY } else { 0.0 };
        if share(filled().map(|at| date.values[at] > self.born[at] + slack)) < 0.02 {
            return None;
        }
        let (start, end) = self.period;
        let still_active = (0..self.rows.len()).filter(|&at| self.last[at] > end - (end - start) / 10.0);
        let keeps_up = |at: usize| date.values[at] >= self.last[at] - (end - start) / 10.0;
        let old = Vec::from_iter(still_active.filter(|&at| self.born[at] < end - (end - start) / 3.0));
        let moves_on = is_named(&date.column, &LATEST)
            || old.len() >= FEWEST / 4 && share(old.into_iter().map(keeps_up)) >= 0.7;
        let sign =
            if moves_on { "it moves on with its row's later activity" } else { "it is later than its row" };
        Some(Leak { is_left_out: moves_on, ..Leak::left_out(date.table, &date.column, sign.into()) })
    }

    /// What an export might keep of each row's events along one route.
    fn totals(&self, table: usize, (route, history): &(Route, History)) -> Result<Vec<Total>, Error> {
        let (database, (start, end)) = (self.database, self.period);
        let span = if database.clock() == Clock::Dates { 90.0 * DAY } else { (end - start) / 16.0 };
        let purpose = Purpose { table, span, ..Purpose::default() };
        let mut planner = Planner { database, purpose: &purpose, families: Vec::new() };
        planner.history(
            &[],
            Owned::Route(route.clone()),
            When::Happened,
            "",
            &route.title(database),
            Depth::Totals,
        );
        let recipe = planner.finish(false);
        let maker = recipe.maker(database, None)?;
        let as_of = |time: &dyn Fn(u32) -> Time| {
            maker
                .features(&self.rows.iter().map(|&row| (row, time(row))).collect::<Examples>(), None, 0)
                .mapv(f64::from)
        };
        let at_export = as_of(&|_| end + time_unit(database.clock()));
        let at_first =
            as_of(&|row| history.before(row, f64::INFINITY).first().map_or(end, |event| event.0).next_up());
        let early = |statistic: Statistic| {
            let column = recipe.features().position(|(_, feature)| feature.statistic == statistic)?;
            Some(ranks(&at_first.column(column).to_vec()))
        };
        let mut totals = Vec::new();
        for (column, (family, Feature { statistic, window, description })) in recipe.features().enumerate() {
            let all = at_export.column(column).to_vec();
            let grows = matches!(statistic, Statistic::Count | Statistic::Days | Statistic::Sum(_))
                && *window == Window::All;
            let rate = |(total, born): (&f64, &Time)| total / (end - born + (end - start) / 8.0);
            let (name, rival) = match statistic {
                Statistic::SinceFirst | Statistic::Overdue => continue,
                Statistic::SinceLast => (&description.topic, self.born.clone()),
                _ if grows => (&description.name, all.iter().zip(&self.born).map(rate).collect()),
                _ => (&description.name, at_first.column(column).to_vec()),
            };
            let cell = statistic.cell().map(|cell| &family.cells[cell]);
            let factor =
                if let Some(Cell { reading: Reading::Times(other), .. }) = cell { Some(other) } else { None };
            let columns = cell.map(|cell| &cell.column).into_iter().chain(factor);
            totals.push(Total {
                name: name.clone(),
                made_from: columns.map(|column| (route.table.clone(), column.clone())).collect(),
                first: statistic.cell().filter(|_| grows).and_then(|cell| early(Statistic::Mean(cell))),
                grows,
                ranks: ranks(&all),
                rival: ranks(&rival),
            });
        }
        Ok(totals)
    }

    /// For each direct route and a few lengths, the last stretch of the data beside an early one.
    fn stretches(&self) -> Vec<Stretch> {
        let mut all = Vec::new();
        for (route, history) in self.lives.iter().filter(|life| life.0.references.len() == 1) {
            let mut times = Vec::from_iter(
                history
                    .events()
                    .iter()
                    .step_by(history.events().len().div_ceil(SAMPLE).max(1))
                    .map(|event| event.0),
            );
            times.sort_unstable_by(f64::total_cmp);
            let (Some(&start), end) = (times.get(times.len() / 20), self.period.1) else { continue };
            for length in [24.0, 10.0, 5.0].map(|parts| (end - start) / parts) {
                let early =
                    [0.3, 0.5].map(|share| self.surprises(history, start + share * (end - start), length));
                let late = self.surprises(history, end - length, f64::INFINITY);
                all.push(Stretch { title: route.title(self.database), early, late });
            }
        }
        all
    }

    /// Among rows with alike recency and frequency at `from`, which had an event within `length`.
    fn surprises(&self, history: &History, from: Time, length: f64) -> Vec<Option<(usize, f64)>> {
        let pasts = Vec::from_iter(self.rows.iter().map(|&row| history.before(row, from)));
        let of_pasts = |value: fn(&[(Time, u32)]) -> f64| {
            ranks(&Vec::from_iter(
                pasts.iter().map(|past| if past.is_empty() { f64::NAN } else { value(past) }),
            ))
        };
        let (recency, frequency) =
            (of_pasts(|past| past[past.len() - 1].0), of_pasts(|past| past.len() as f64));
        let surprise = |at: usize| {
            let stratum = (recency[at] * 6.0) as usize * 3 + (frequency[at] * 3.0) as usize;
            let returns = !history.places(self.rows[at], from, from + length).is_empty();
            (!pasts[at].is_empty()).then_some((stratum, f64::from(returns)))
        };
        (0..self.rows.len()).map(surprise).collect()
    }
}

/// One statistic of each sampled row's whole history.
struct Total {
    name: String,
    /// The tables and the columns that it is made from.
    made_from: Vec<(String, String)>,
    /// Whether it grows with a row's age.
    grows: bool,
    ranks: Vec<f64>,
    /// What a lasting trait would follow as well: the rate of a total, or else the same at the row's first event.
    rival: Vec<f64>,
    /// For the sum of a column, its value in the row's first event, which a trait that sets it would follow too.
    first: Option<Vec<f64>>,
}

impl Total {
    fn sign(&self, suspect: &Suspect, ranks: &[f64]) -> Option<String> {
        let ((whole, count), rival) = (pearson(ranks, &self.ranks), pearson(ranks, &self.rival).0.abs());
        if self.first.as_ref().is_some_and(|first| pearson(ranks, first).0.abs() > whole - 0.03) {
            return None;
        }
        let is_total = match self.grows {
            // A yes or no is a threshold on the total, or else a trait that merely allows events, as a question allows answers.
            true if let Some(own) = separation(ranks, &self.ranks) => {
                own >= IS_THRESHOLD && Some(own) >= separation(ranks, &self.rival)
            }
            true => {
                let is_like = is_named(&suspect.column, &TOTALS) && whole > rival - 0.05
                    || whole > rival + 0.05 + 1.0 / (count as f64).sqrt();
                whole >= IS_MEAN || whole >= IS_TOTAL && whole > rival || whole >= LIKE_TOTAL && is_like
            }
            false => whole.abs() >= IS_MEAN && rival < whole.abs() - 0.03,
        };
        (is_total && count >= FEWEST).then(|| format!("it follows {} up to the day of the export", self.name))
    }
}

/// For each sampled row that was active before a stretch: its stratum, and whether it was active in it.
struct Stretch {
    title: String,
    early: [Vec<Option<(usize, f64)>>; 2],
    late: Vec<Option<(usize, f64)>>,
}

impl Stretch {
    /// A lasting trait tells each stretch alike; a state at the export tells the last one best.
    fn sign(&self, ranks: &[f64]) -> Option<String> {
        let (late, late_count) = within_strata(ranks, &self.late);
        let exceeds = |early: &Vec<_>| {
            let (early, count) = within_strata(ranks, early);
            let noise = 3.3 * (1.0 / count as f64 + 1.0 / late_count as f64).sqrt();
            (count.min(late_count) >= 2 * FEWEST)
                .then(|| late.abs().atanh() - early.abs().atanh() >= TELLS_THE_END.1.max(noise))
        };
        let verdicts = Vec::from_iter(self.early.iter().filter_map(exceeds));
        (late.abs() >= TELLS_THE_END.0 && verdicts.contains(&true)).then(|| {
            format!("it tells who had {} at the end of the data, as it does not at earlier times", self.title)
        })
    }
}

/// The correlation of two values once each stratum's means are taken out.
fn within_strata(values: &[f64], surprises: &[Option<(usize, f64)>]) -> (f64, usize) {
    let rows = || {
        values
            .iter()
            .zip(surprises)
            .filter_map(|(&value, surprise)| Some((value, (*surprise)?)))
            .filter(|row| !row.0.is_nan())
    };
    let mut sums = [[0.0; 3]; 18];
    for (value, (stratum, active)) in rows() {
        sums[stratum].iter_mut().zip([1.0, value, active]).for_each(|(sum, term)| *sum += term);
    }
    let centred = |(value, (stratum, active)): (f64, (usize, f64))| {
        let [count, values, actives] = sums[stratum];
        (value - values / count, active - actives / count)
    };
    let (values, actives): (Vec<f64>, Vec<f64>) = rows().map(centred).unzip();
    let (correlation, count) = pearson(&values, &actives);
    (correlation.clamp(-0.999, 0.999), count)
}
