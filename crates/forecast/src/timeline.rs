//! When things happened, and so where cut-offs can lie.

use nettention_database::{ALWAYS, Clock, DAY, Database, Time};
use nettention_events::notes::{Choice, Message, Note};
use nettention_features::duration;
use nettention_features::shards::Calendar;
use rayon::prelude::*;

use crate::Error;
use crate::span::{MONTH, Span};

/// Cut-offs lie closer than a window, down to a quarter of it, until there are so many.
const ENOUGH_CUT_OFFS: f64 = 48.0;
const MOST_CUT_OFFS: usize = 1000;
/// The first cut-off has this share of a window behind it.
const LEAST_PAST: f64 = 0.25;
/// Up to this share of the rows, far beyond all others, are taken for mistyped dates.
const STRAY_SHARE: f64 = 0.002;

/// The number of a table's rows from a moment on.
type RowsFrom<'a> = Box<dyn Fn(Time) -> usize + 'a>;

/// The moments of the outcome's table.
pub(crate) struct Timeline<'a> {
    name: &'a str,
    rows_from: RowsFrom<'a>,
    /// The latest time in any table.
    latest: Time,
    clock: Clock,
    /// Ascending, each once.
    moments: Vec<Time>,
    /// For each, the longest gap up to it.
    longest_gaps: Vec<f64>,
    within: Span,
}

impl<'a> Timeline<'a> {
    pub fn new(database: &'a Database, table: usize, within: Span) -> Result<Self, Error> {
        let table = &database.tables()[table];
        let mut moments = Vec::from_iter(
            (0..table.rows()).filter_map(|row| table.happened(row)).filter(|time| time.is_finite()),
        );
        moments.dedup();
        moments.par_sort_unstable_by(f64::total_cmp);
        moments.dedup();
        let rows_from = Box::new(|from| table.times().iter().filter(|&&time| time >= from).count());
        let latest = database.latest().unwrap_or(ALWAYS);
        Self::of(table.name(), (moments, rows_from), (latest, database.clock()), within)
    }

    /// That of a table whose rows lie in shards.
    pub fn of_shards(
        name: &'a str,
        calendar: Calendar<'a>,
        clock: Clock,
        within: Span,
    ) -> Result<Self, Error> {
        let Calendar { moments, counts, latest } = calendar;
        let rows_from =
            move |from| counts[moments.partition_point(|&time| time < from)..].iter().sum::<u64>() as usize;
        Self::of(name, (moments.into(), Box::new(rows_from)), (latest, clock), within)
    }

    fn of(
        name: &'a str,
        (moments, rows_from): (Vec<Time>, RowsFrom<'a>),
        (latest, clock): (Time, Clock),
        within: Span,
    ) -> Result<Self, Error> {
        if moments.is_empty() {
            let problem = format!("{name} has no rows with a time, so nothing in it happens within a window");
            return Err(Message::new(problem)
                .advise([Choice::Any("time")], "names its column of times")
                .into());
        }
        let mut longest_gaps = vec![0.0_f64; moments.len()];
        (1..moments.len())
            .for_each(|at| longest_gaps[at] = longest_gaps[at - 1].max(moments[at] - moments[at - 1]));
        Ok(Self { name, rows_from, latest, clock, moments, longest_gaps, within })
    }

    /// Just after the latest event, unless the outcome's table ends long before the others.
    pub fn latest_cut_off(&self, notes: &mut Vec<Note>) -> Result<Time, Error> {
        self.check_strays()?;
        let (own, longest_gap) =
            (self.moments[self.moments.len() - 1], self.longest_gaps[self.moments.len() - 1]);
        let mut latest = own.max(self.latest);
        if latest - own > longest_gap {
            let [own, others] = [own, latest].map(|time| self.clock.format(time));
            let text = format!(
                "the cut-off follows the last of {}, on {own}, although other tables go on until {others}",
                self.name
            );
            notes.push(Note::statement(text).advise([Choice::Any("at")], "sets another"));
            latest = self.moments[self.moments.len() - 1];
        }
        let in_steps_of = |step: f64| self.moments.iter().all(|time| time % step == 0.0);
        let step = match self.clock {
            Clock::Dates if in_steps_of(DAY) => DAY,
            Clock::Numbers if !in_steps_of(1.0) => return Ok(latest + self.usual_gap(&self.moments)),
            _ => 1.0,
        };
        Ok(((latest / step).floor() + 1.0) * step)
    }

    /// A few rows that lie years after all others would make everyone look gone.
    fn check_strays(&self) -> Result<(), Error> {
        let is_leap = |&at: &usize| {
            self.moments[at] - self.moments[at - 1]
                > (3.0 * self.longest_gaps[at - 1]).max(self.within.length())
        };
        let Some(at) = (self.moments.len() / 2 + 1..self.moments.len()).find(is_leap) else { return Ok(()) };
        let strays = (self.rows_from)(self.moments[at]);
        if strays as f64 > (STRAY_SHARE * (self.rows_from)(ALWAYS) as f64).max(1.0) {
            return Ok(());
        }
        let [last, next] = [at - 1, at].map(|at| self.clock.format(self.moments[at]));
        let problem = format!(
            "{} ends on {last}, but for {strays} of its rows, which are dated {next} or later",
            self.name
        );
        let after = self.clock.format(
            self.moments[at - 1]
                + if self.clock == Clock::Dates { DAY - self.moments[at - 1].rem_euclid(DAY) } else { 1.0 },
        );
        Err(Message::new(problem)
            .advise([Choice::Text("at", after)], "forecasts from the end of the others")
            .into())
    }

    /// Refuses a cut-off after a silence that the data never had, since everyone would look gone.
    pub fn check(&self, cut_off: Time) -> Result<(), Error> {
        let (name, at) = (self.name, self.clock.format(cut_off));
        let Some(last) = self.moments.partition_point(|&time| time < cut_off).checked_sub(1) else {
            let first = self.clock.format(self.moments[0]);
            return Err(Error::refused(format!(
                "nothing is known before the cut-off {at}, as {name} begins on {first}"
            )));
        };
        let silence = cut_off - self.moments[last];
        if silence <= self.longest_gaps[last].max(self.within.length()) {
            return Ok(());
        }
        Err(Error::refused(format!(
            "the cut-off {at} is {} after the last of {name}, on {}, and no earlier gap was as long, so everyone would look \
             gone; choose an earlier cut-off, or bring the later rows",
            duration(silence, self.clock),
            self.clock.format(self.moments[last])
        )))
    }

    fn usual_gap(&self, moments: &[Time]) -> f64 {
        let mut gaps = Vec::from_iter(moments.windows(2).map(|pair| pair[1] - pair[0]));
        let middle = gaps.len() / 2;
        if gaps.is_empty() { 1.0 } else { *gaps.select_nth_unstable_by(middle, f64::total_cmp).1 }
    }

    /// The cut-offs of the examples, the latest first. Their windows end by the last event before `at`, and they lie
    /// whole days, weeks or months before `at`, as the events do, so that each sees the same part of that cycle.
    pub fn cut_offs(&self, at: Time) -> Vec<Time> {
        let moments = &self.moments[..self.moments.partition_point(|&time| time < at)];
        let (Some(&first), Some(&last), window) = (moments.first(), moments.last(), self.within.length())
        else {
            return Vec::new();
        };
        let gap = self.usual_gap(moments).min(window);
        let unit = match self.clock {
            Clock::Dates if (28.0 * DAY..=MONTH + DAY).contains(&gap) => Span::Months(1),
            Clock::Dates if window >= 4.0 * DAY || gap >= DAY => {
                Span::Fixed((gap / DAY).round().max(1.0) * DAY)
            }
            _ if gap >= window / 4.0 || self.clock == Clock::Numbers && gap.fract() == 0.0 => {
                Span::Fixed(gap)
            }
            _ => Span::Fixed(window / 4.0),
        };
        let per_window = (ENOUGH_CUT_OFFS * window / (last - first)).ceil().clamp(1.0, 4.0);
        let stride = (window / per_window / unit.length()).round().clamp(1.0, 1e6) as i32;
        let about = ((at - last + window) / unit.length() * 0.9).min(1e9) as i32;
        let latest = (about..about.saturating_mul(2) + 9)
            .find(|&back| self.within.after(unit.after(at, -back), 1) <= last);
        let all = latest.into_iter().flat_map(|latest| {
            (0..MOST_CUT_OFFS as i32).map(move |step| unit.after(at, -(latest + step * stride)))
        });
        all.take_while(|&cut_off| cut_off >= first + LEAST_PAST * window).collect()
    }

    /// The refusal for a history in which no window can be learned before another is tested.
    pub fn too_short(&self, at: Time) -> Error {
        let moments = &self.moments[..self.moments.partition_point(|&time| time < at)];
        let length = moments.last().map_or(0.0, |last| last - moments[0]);
        let message = Message::new(format!(
            "{} holds {} of history, too little to learn from one window of {} and to test on a later one",
            self.name,
            duration(length, self.clock),
            self.within.words(self.clock)
        ));
        // Two windows, the past of the first, and a step to spare on either side.
        match Span::typed((length - 2.0 * self.usual_gap(moments)) / 3.0, self.clock) {
            Some(fitting) => message.advise([Choice::Text("within", fitting)], "or less would fit").into(),
            None => message.into(),
        }
    }
}
