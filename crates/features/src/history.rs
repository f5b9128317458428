//! Rows sorted by owner and time, so that a window before any cut-off is two binary searches.

use std::ops::Range;

use nettention_database::{ALWAYS, NONE, Time};
use rayon::prelude::*;

/// The rows of one table, by the rows that own them and then by time. Rows of one time keep their order.
#[derive(Clone, Debug)]
pub struct History {
    starts: Vec<u32>,
    events: Vec<(Time, u32)>,
}

impl History {
    /// `events` has the owner and the time of each row. A row whose owner is [`NONE`] is left out.
    pub fn new(owners: usize, events: Vec<(u32, Time)>) -> Self {
        let owned = || (0..).zip(&events).filter(|(_, event)| event.0 != NONE);
        let mut starts = vec![0; owners + 1];
        owned().for_each(|(_, event)| starts[event.0 as usize + 1] += 1);
        (0..owners).for_each(|owner| starts[owner + 1] += starts[owner]);
        let (mut next, mut sorted) = (starts.clone(), vec![(0.0, 0); starts[owners] as usize]);
        for (row, &(owner, time)) in owned() {
            sorted[next[owner as usize] as usize] = (time, row);
            next[owner as usize] += 1;
        }
        let mut rest = &mut sorted[..];
        let each: Vec<_> =
            starts.windows(2).filter_map(|ends| rest.split_off_mut(..(ends[1] - ends[0]) as usize)).collect();
        each.into_par_iter().with_min_len(1024).for_each(|events| events.sort_by(|a, b| a.0.total_cmp(&b.0)));
        Self { starts, events: sorted }
    }

    /// The number of owners.
    pub fn owners(&self) -> usize {
        self.starts.len() - 1
    }

    /// The time and the row of each event, in the order that [`Self::places`] counts in.
    pub fn events(&self) -> &[(Time, u32)] {
        &self.events
    }

    /// Where an owner's events in `[from, to)` stand among all. [`NONE`] has none.
    pub fn places(&self, owner: u32, from: Time, to: Time) -> Range<usize> {
        let Some(&[start, end]) = self.starts.get(owner as usize..).and_then(|rest| rest.first_chunk())
        else {
            return 0..0;
        };
        let own = &self.events[start as usize..end as usize];
        let end = own.partition_point(|event| event.0 < to);
        start as usize + own[..end].partition_point(|event| event.0 < from)..start as usize + end
    }

    /// An owner's events before a cut-off.
    pub fn before(&self, owner: u32, cut_off: Time) -> &[(Time, u32)] {
        &self.events[self.places(owner, ALWAYS, cut_off)]
    }
}
