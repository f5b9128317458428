//! Each table's time: the column that says from when on a row is known.

use super::columns::{Form, spaced};
use super::names::{Mark, Name, Words, stem};
use super::{Arrow, Decision, Draft, Place, Target};
use crate::time::{Clock, DAY, Time, times};
use crate::{NONE, Values};

const MOMENTS: Words = Words(
    "date dat dt time timestamp datetime ts at on day when epoch unix unixtime utc datum zeit fecha data t 日期 时间",
);
const STEPS: Words = Words("step timestep tick period cycle week day month quarter time t timestamp ts date");
const YEARS: Words = Words("year yr season jahr");
const CALENDAR: Words = Words("year month day hour");
/// A duration, or a place in the week.
const SPANS: Words = Words("of duration since elapsed spent total lead wait per ms seconds minutes");
const AHEAD: Words = Words(
    "due deadline expiry expire expires expiration expiring until till thru estimated expected limit required promised \
     maturity renewal renews renew next planned target eta end ends ending to fällig",
);
const BIRTHS: Words = Words("birth dob born birthday nacimiento geburts");
const REWRITTEN: Words = Words(
    "last latest updated update modified modification edited refreshed synced loaded load exported export etl ingested",
);
const LATER: Words = Words(
    "ship shipped shipping delivered delivery closed close cancelled canceled cancellation cancel deleted deletion churn \
     churned returned return resolved completed approved paid death died terminated termination left exit answer \
     answered refund refunded finished receipt discharge dropoff arrival",
);
const BEGINNINGS: Words = Words(
    "created create creation signup signed sign joined join registered registration opened open since start started \
     hire hired placed purchase purchased issued issue booked booking added enrolled submitted posted order ordered \
     invoice transaction sale event from effective",
);
/// The share of the rows that refer to a table which may be dated before it.
const MOST_EARLY: f64 = 0.2;
const SAMPLE: usize = 5_000;

/// What a column's name says about its dates, from the least likely to be the row's time on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sense {
    /// Something that happened to the row afterwards.
    Later,
    Neutral,
    Beginning,
    /// `date`, or `order_date` in `orders`.
    Own,
}

struct Candidate {
    column: usize,
    sense: Sense,
    clock: Clock,
    is_year: bool,
    /// Empty if the day and the month may be swapped, which is refused later.
    times: Vec<Time>,
}

pub(super) fn find(draft: &mut Draft) {
    let mut all = Vec::from_iter((0..draft.plans.len()).map(|table| candidates(draft, table)));
    let is_told = |draft: &Draft, table: usize| !draft.plans[table].time.is_open();
    let told_clock = (0..all.len())
        .filter(|&table| is_told(draft, table))
        .find_map(|table| all[table].iter().find(|told| !told.is_year))
        .map(|told| told.clock);
    let has_dates = told_clock
        .map_or(all.iter().flatten().any(|found| found.clock == Clock::Dates), |clock| clock == Clock::Dates);
    let has_steps =
        !has_dates && all.iter().flatten().any(|found| found.clock == Clock::Numbers && !found.is_year);
    let longest = all
        .iter()
        .flatten()
        .filter(|found| found.clock == Clock::Dates)
        .map(|found| span(&found.times))
        .fold(0.0, f64::max);
    let mut chosen = Vec::new();
    for (table, found) in all.iter_mut().enumerate() {
        if !is_told(draft, table) {
            found.retain(
                |found| if found.is_year { !has_steps } else { (found.clock == Clock::Dates) == has_dates },
            );
            let is_stamp = |found: &Candidate| {
                let length = span(&found.times);
                found.times.len() > 1
                    && (length == 0.0 || found.clock == Clock::Dates && length < DAY && longest > 30.0 * DAY)
            };
            for stamp in found.extract_if(.., |found| is_stamp(found)) {
                remark(draft, table, stamp.column, "it is nearly the same in every row");
            }
        }
        chosen.push(best(draft, table, std::mem::take(found)));
    }
    for table in 0..chosen.len() {
        let Some((found, rivals)) = chosen[table].as_ref().filter(|_| !is_told(draft, table)) else {
            continue;
        };
        let is_referred = draft.plans.iter().any(|plan| plan.parents().any(|parent| parent == table));
        let filled = draft.plans[table].columns[found.column].filled as f64 / draft.rows(table).max(1) as f64;
        let is_unsure = found.sense < Sense::Beginning;
        let is_exact = |table: usize| chosen[table].as_ref().is_some_and(|other| !other.0.is_year);
        // The year of a row's race says less than the race's date; a player's season is more than their debut.
        let is_its_source = |arrow: &Arrow| {
            matches!(arrow.target, Target::Table(parent, _) if is_exact(parent))
                && !varies(draft, table, arrow, found)
        };
        if filled < if is_unsure && (is_referred || draft.plans[table].arrows.is_empty()) { 0.9 } else { 0.5 }
        {
            remark(draft, table, found.column, "it is often blank");
        } else if found.is_year
            && (draft.plans[table].arrows.iter().any(is_its_source)
                || is_referred && (has_dates || is_unsure))
        {
            continue;
        } else if is_unsure && is_referred_to_earlier(draft, table, &chosen) {
            remark(draft, table, found.column, "many rows that refer here are earlier");
        } else {
            let evidence = match found.sense {
                _ if found.clock == Clock::Numbers => "by its name, and the table has no dates".into(),
                _ if *rivals == 1 => "the only date of an event".into(),
                _ => format!("the likeliest of {rivals} dates to be when a row came about"),
            };
            draft.plans[table].time = Decision::new(Some(found.column), evidence);
        }
    }
}

fn remark(draft: &mut Draft, table: usize, column: usize, reason: &str) {
    let remark =
        format!("{} is a value and not its time, as {reason}", draft.tables[table].column(column).name);
    draft.plans[table].remarks.push(remark);
}

fn span(times: &[Time]) -> f64 {
    let filled = times.iter().copied().filter(|time| !time.is_nan());
    (filled.clone().fold(f64::MIN, f64::max) - filled.fold(f64::MAX, f64::min)).max(0.0)
}

/// The columns that could date a table's rows, or the one that was said to.
fn candidates(draft: &mut Draft, table: usize) -> Vec<Candidate> {
    if !draft.plans[table].time.is_open() {
        return Vec::from_iter(
            draft.plans[table].time.value.and_then(|column| read(draft, Place { table, column }, Sense::Own)),
        );
    }
    let mut found = Vec::new();
    for column in 0..draft.plans[table].columns.len() {
        let place = Place { table, column };
        let Some(mut candidate) =
            looks_like_time(draft, place).then(|| read(draft, place, Sense::Neutral)).flatten()
        else {
            continue;
        };
        let name = &draft.profile(place).name;
        let is_plain = candidate.clock == Clock::Dates || is_step_or_year(draft, place, candidate.is_year);
        match sense(name, &draft.plans[table].name) {
            Ok(sense) if is_plain => {
                candidate.sense = sense;
                found.push(candidate);
            }
            Err(reason) if candidate.clock == Clock::Dates && !name.has(BIRTHS) => {
                remark(draft, table, column, reason)
            }
            _ => {}
        }
    }
    if !found.iter().any(|found| found.clock == Clock::Dates) {
        found.extend(calendar(draft, table));
    }
    found
}

fn looks_like_time(draft: &Draft, place: Place) -> bool {
    let profile = draft.profile(place);
    let is_named = [MOMENTS, STEPS, YEARS, BEGINNINGS]
        .into_iter()
        .any(|list| profile.name.words.last().is_some_and(|word| list.has(word)))
        || profile.name.has(Words("date timestamp time datetime year step week"));
    let is_key = draft.plans[place.table].candidates.iter().any(|key| key.column == place.column)
        && profile.name.mark > Mark::None
        && !profile.name.has(MOMENTS);
    match profile.form {
        Form::Date => !is_key,
        Form::Whole if profile.name.is_nameless => is_unix(draft, place),
        Form::Whole | Form::Fraction => is_named && !profile.name.has(SPANS) && !is_key,
        _ => false,
    }
}

/// Whether numbers under no name are seconds from 1990 to 2040, after two columns that may be ids.
fn is_unix(draft: &Draft, place: Place) -> bool {
    let is_moment = |number: &i64| (631_152_000..2_208_988_800).contains(number);
    place.column > 1 && draft.ids(place).numbers().is_some_and(|numbers| numbers.iter().all(is_moment))
}

fn read(draft: &Draft, place: Place, sense: Sense) -> Option<Candidate> {
    let (clock, times) = match draft.tables[place.table].values[place.column].as_ref()? {
        Ok(values) => times(&draft.column(place).name, values)?,
        Err(doubt) => doubt.is_date.then(|| (Clock::Dates, Vec::new()))?,
    };
    let is_year = clock == Clock::Numbers
        && times.iter().all(|time| time.is_nan() || time.fract() == 0.0 && (1700.0..2200.0).contains(time));
    // Unix times of things that people keep tables of lie between 1990 and 2100.
    let is_number = matches!(draft.tables[place.table].values[place.column], Some(Ok(Values::Numbers(_))));
    let is_odd =
        is_number && clock == Clock::Dates && sense != Sense::Own && times.iter().any(|time| *time > 4.1e9);
    (!is_odd).then_some(Candidate { column: place.column, sense, clock, is_year, times })
}

/// Plain numbers are times only under a name that says nothing else.
fn is_step_or_year(draft: &Draft, place: Place, is_year: bool) -> bool {
    let (plan, name) = (&draft.plans[place.table], &draft.profile(place).name);
    let is_bare = |name: &Name, list: Words| {
        name.has(list)
            && name
                .words
                .iter()
                .all(|word| list.has(word) || Words("id no num number index idx fiscal").has(word))
    };
    if is_year {
        return is_bare(name, YEARS);
    }
    // `day` beside `month` is part of a date, and so is a month that never passes 12.
    let is_part =
        name.has(CALENDAR) && plan.columns.iter().filter(|other| is_bare(&other.name, CALENDAR)).count() > 1;
    let values = draft.tables[place.table].values[place.column]
        .as_ref()
        .and_then(|values| values.as_ref().ok()?.as_numbers());
    let most = values.unwrap_or_default().iter().copied().fold(0.0, f64::max);
    let goes_round = name.has(Words("month")) && most <= 12.0
        || name.has(Words("day")) && most <= 7.0
        || name.has(Words("quarter")) && most <= 4.0;
    // `start_day`, unless that is a day of the month.
    let is_beginning = matches!(&name.words[..], [a, b] if BEGINNINGS.has(a) != BEGINNINGS.has(b))
        && name.has(Words("date day step period"))
        && most > 31.0;
    (is_bare(name, STEPS) || is_beginning) && !is_part && !goes_round
}

/// A date in several columns: `year`, `month`, and perhaps `day` and `hour`.
fn calendar(draft: &mut Draft, table: usize) -> Option<Candidate> {
    let part = |word: &str| {
        draft.plans[table]
            .columns
            .iter()
            .position(|column| column.name.words == [word] && column.may_hold_ids())
    };
    let parts = Vec::from_iter(CALENDAR.0.split(' ').map_while(part));
    let name = Some(draft.names(table, &parts).join("+")).filter(|_| parts.len() > 1)?;
    let column = draft.tables[table].time_position(&name).ok()?;
    crate::parsed::Parsed::parse_all(&mut draft.tables[table..=table], &[vec![column]]);
    let profile = super::Profile::of(&draft.tables[table], column, Name::default());
    draft.plans[table].columns.push(profile);
    draft.plans[table].plain.push(vec![column]);
    read(draft, Place { table, column }, Sense::Own)
}

/// What a name says, or why it rules its column out.
fn sense(name: &Name, table: &Name) -> Result<Sense, &'static str> {
    let about = Vec::from_iter(name.words.iter().filter(|word| {
        !MOMENTS.has(word) && !STEPS.has(word) && !YEARS.has(word) && !Words("id key hour").has(word)
    }));
    // `ship_date` in `shipments` and `cancelled_at` in `cancellations`.
    let names_table = |word: &&String| {
        let word = stem(word.strip_suffix("ed").unwrap_or(word));
        table
            .noun
            .last()
            .is_some_and(|noun| word.len() >= 3 && (noun.starts_with(&word) || word.starts_with(&**noun)))
    };
    match &about[..] {
        [] => Ok(Sense::Own),
        [word] if names_table(word) => Ok(Sense::Own),
        _ if name.has(AHEAD) => Err("it lies ahead by nature"),
        _ if name.has(BIRTHS) => Err("it is a date of birth"),
        _ if name.has(REWRITTEN) => Err("it changes after the row is made"),
        _ if name.has(LATER) => Ok(Sense::Later),
        _ if name.has(BEGINNINGS) => Ok(Sense::Beginning),
        _ => Ok(Sense::Neutral),
    }
}

/// The likeliest candidate, and the number that there were.
fn best(draft: &Draft, table: usize, mut found: Vec<Candidate>) -> Option<(Candidate, usize)> {
    if found.iter().any(|found| !found.is_year) {
        found.retain(|found| !found.is_year);
    }
    let (count, filled) = (found.len(), |found: &Candidate| draft.plans[table].columns[found.column].filled);
    let fullest = found.iter().map(filled).max()?;
    found.retain(|found| filled(found) * 5 >= fullest * 4);
    if found.iter().any(|found| found.sense > Sense::Later) {
        found.retain(|found| found.sense > Sense::Later);
    }
    // In one flat table, a customer's date of joining is repeated in each of their rows.
    for arrow in draft.plans[table].arrows.iter().filter(|arrow| arrow.columns.len() == 1) {
        let varies = |found: &Candidate| varies(draft, table, arrow, found);
        if found.len() > 1 && found.iter().any(|found| found.sense >= Sense::Beginning && varies(found)) {
            found.retain(varies);
        }
    }
    let plainest = found.iter().map(|found| found.sense.min(Sense::Beginning)).max()?;
    found.retain(|found| found.sense >= plainest);
    found.sort_by_key(|found| std::cmp::Reverse(found.sense));
    let is_earlier = |other: &Candidate, best: &Candidate| {
        let rows = spaced(other.times.len().min(best.times.len()), SAMPLE);
        let gaps = Vec::from_iter(rows.map(|row| best.times[row] - other.times[row]));
        let least = if other.sense < best.sense { DAY } else { 0.0 };
        gaps.iter().filter(|&&gap| gap > least).count()
            > gaps.len() / 10 + gaps.iter().filter(|&&gap| gap < -least).count()
    };
    found
        .into_iter()
        .reduce(|best, other| if is_earlier(&other, &best) { other } else { best })
        .map(|best| (best, count))
}

/// Whether rows that share their id in the first column of a reference differ in their times.
fn varies(draft: &Draft, table: usize, arrow: &Arrow, found: &Candidate) -> bool {
    let owners = draft.ids(Place { table, column: arrow.columns[0] });
    let differs = |row: usize| {
        let first = owners.firsts.get(owners.codes[row] as usize).map(|&first| found.times[first as usize]);
        first.is_some_and(|first| (first - found.times[row]).abs() > 0.0)
    };
    found.times.is_empty() || spaced(found.times.len(), SAMPLE).any(differs)
}

/// Whether many rows that refer to a table are dated over a day before the row that they refer to.
fn is_referred_to_earlier(draft: &Draft, table: usize, chosen: &[Option<(Candidate, usize)>]) -> bool {
    let times = |table: usize| {
        chosen[table].as_ref().filter(|found| !found.0.is_year).map_or(&[][..], |found| &found.0.times)
    };
    let (mut early, mut all) = (0, 0);
    // In a loop, such as a customer's last order, one side has to be the later.
    let is_child = |child: &usize| {
        *child != table
            && !times(*child).is_empty()
            && !draft.plans[table].parents().any(|parent| parent == *child)
    };
    for child in (0..chosen.len()).filter(is_child).filter(|_| !times(table).is_empty()) {
        for arrow in &draft.plans[child].arrows {
            let key = match &arrow.target {
                Target::Table(parent, key) if *parent == table && key.len() == arrow.columns.len() => key,
                _ => continue,
            };
            let parents = draft.tables[child].follow(&arrow.columns, &draft.tables[table].index(key));
            for row in spaced(parents.len(), SAMPLE).filter(|&row| parents[row] != NONE) {
                (early, all) = (
                    early + u32::from(times(child)[row] < times(table)[parents[row] as usize] - DAY),
                    all + 1,
                );
            }
        }
    }
    f64::from(early) > MOST_EARLY * f64::from(all)
}
