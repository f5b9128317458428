//! Who is asked about, and when.

use nettention_database::{Clock, Database, Examples, NONE, Rows, Table, Time, canonical_id};
use nettention_events::notes::{Choice, Message, Note};
use nettention_events::{counted, listed};

use crate::timeline::Timeline;
use crate::{Error, Options};

/// The cut-off that the options name, or the latest one.
pub(crate) fn cut_off(
    database: &Database,
    timeline: &Timeline,
    options: &Options,
    notes: &mut Vec<Note>,
) -> Result<Time, Error> {
    let at = match (&options.at, &options.ask) {
        (Some(text), _) => database.moment(text).ok_or_else(|| {
            Error::refused(format!(
                "the cut-off {text:?} is no time like those of the tables; write a date as 2024-01-31"
            ))
        })?,
        (None, Some(ask)) => {
            let latest = timeline.latest_cut_off(&mut Vec::new()).unwrap_or(f64::INFINITY);
            asked_times(database, ask)?.into_iter().fold(latest, f64::min)
        }
        (None, None) => timeline.latest_cut_off(notes)?,
    };
    timeline.check(at).map(|()| at)
}

/// The rows to forecast, with their ids as they are to be written.
pub(crate) struct Asked {
    pub examples: Examples,
    pub ids: Vec<String>,
}

impl Asked {
    /// Everyone who is known at the cut-off. Ids without a table are sorted, so that later rows cannot reorder them.
    pub fn everyone(entities: &Rows, at: Time) -> Self {
        let is_first =
            |row: usize, id: &str| entities.schema().key.len() != 1 || entities.find(id) == Some(row);
        let known =
            (0..entities.rows()).filter(|&row| entities.times()[row] < at).map(|row| (row, entities.id(row)));
        let mut known = Vec::from_iter(known.filter(|(row, id)| is_first(*row, id)));
        if entities.is_implied() {
            let order = |id: &str| {
                let id = canonical_id(id).unwrap_or_default();
                (
                    if id.bytes().all(|byte| byte.is_ascii_digit()) { id.len() } else { usize::MAX },
                    id.to_owned(),
                )
            };
            known.sort_by_cached_key(|(_, id)| order(id));
        }
        Self {
            examples: known.iter().map(|pair| (pair.0 as u32, at)).collect(),
            ids: known.into_iter().map(|pair| pair.1).collect(),
        }
    }

    /// The rows of a table of `id` and `at`. One who is not known by then is forecast as a newcomer.
    pub fn listed(
        database: &Database,
        entities: &Rows,
        ask: &Table,
        notes: &mut Vec<Note>,
    ) -> Result<Self, Error> {
        let names = ["id", &entities.schema().key.join("+"), entities.name()];
        let column = &ask.columns()
            [names.iter().find_map(|name| ask.position(name)).ok_or_else(|| lacks(ask, "id"))?];
        let (times, mut strangers) = (asked_times(database, ask)?, Vec::new());
        let ids = Vec::from_iter((0..ask.rows()).map(|row| column.cell(row).trim().to_owned()));
        let find = |(id, at): (&String, Time)| {
            let row = entities.find(id).filter(|&row| entities.times()[row] < at);
            strangers.extend(row.is_none().then_some(id.clone()));
            (row.map_or(NONE, |row| row as u32), at)
        };
        let examples: Examples = ids.iter().zip(times).map(find).collect();
        let (count, name) = (counted(strangers.len(), "asked row"), entities.name());
        if strangers.len() * 2 > ids.len() {
            return Err(Error::refused(format!(
                "{name} does not hold the ids of {count} by their dates: {}",
                listed(&strangers)
            )));
        }
        if !strangers.is_empty() {
            let text = format!(
                "{name} does not hold the ids of {count} by their dates, so they are forecast as newcomers: {}",
                listed(&strangers)
            );
            notes.push(Note::warning(text));
        }
        Ok(Self { examples, ids })
    }

    /// Those whose rows are `wanted`.
    pub fn among(self, wanted: &[bool]) -> Self {
        let all = self.examples.iter().zip(self.ids).filter(|((row, _), _)| wanted[*row as usize]);
        let (examples, ids): (Vec<_>, _) = all.unzip();
        Self { examples: examples.into_iter().collect(), ids }
    }

    /// Refuses a date that the model has learned beyond, or that lies far past the data.
    pub fn check(&self, learned_to: Time, clock: Clock, timeline: &Timeline) -> Result<(), Error> {
        for &at in &self.examples.cut_offs {
            if at < learned_to {
                let [at, learned_to] = [at, learned_to].map(|time| clock.format(time));
                let problem = format!(
                    "a forecast at {at} is asked of a model that has learned from the rows up to {learned_to}"
                );
                return Err(Message::new(problem)
                    .advise([Choice::Text("at", at)], "fits one that has not seen the answer")
                    .into());
            }
            timeline.check(at)?;
        }
        Ok(())
    }
}

fn lacks(ask: &Table, name: &str) -> Error {
    let names = listed(ask.columns().iter().map(|column| &column.name));
    Error::refused(format!(
        "the asked table needs the columns id and at, and has no {name}; its columns are {names}"
    ))
}

fn asked_times(database: &Database, ask: &Table) -> Result<Vec<Time>, Error> {
    let column = &ask.columns()[ask.position("at").ok_or_else(|| lacks(ask, "at"))?];
    if ask.rows() == 0 {
        return Err(Error::refused("the asked table has no rows"));
    }
    let time = |row: usize| {
        let problem = || {
            format!(
                "row {} of the asked table: {:?} is no time, or has two readings; write a date as 2024-01-31",
                row + 1,
                column.cell(row)
            )
        };
        database.moment(&column.cell(row)).ok_or_else(|| Error::refused(problem()))
    };
    (0..ask.rows()).map(time).collect()
}
