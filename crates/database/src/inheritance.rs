//! Times for the rows that have none of their own.

use crate::Database;
use crate::time::ALWAYS;

impl Database {
    /// A row without a time is as late as the latest row that it refers to, and an implied one as early as the first
    /// that mentions it.
    pub(crate) fn inherit_times(&mut self) {
        let mut inherits = Vec::new();
        for rows in &mut self.tables {
            rows.undated = rows.times.iter().map(|time| time.is_nan()).collect();
            inherits.push(Vec::from_iter(rows.times.iter().map(|time| !time.is_finite())));
            rows.times.iter_mut().filter(|time| time.is_nan()).for_each(|time| *time = ALWAYS);
        }
        // Each pass follows one more reference, and a loop of them ends with the passes.
        for _ in 0..self.tables.len() {
            let changed = (0..self.tables.len()).filter(|&table| self.inherit_once(table, &inherits[table]));
            if changed.count() == 0 {
                break;
            }
        }
        for table in (0..self.tables.len()).rev() {
            if self.tables[table].is_implied {
                self.tables[table].times = self.first_mentions(table);
            }
        }
    }

    /// Whether any row became later.
    fn inherit_once(&mut self, table: usize, inherits: &[bool]) -> bool {
        let rows = &mut self.tables[table];
        let (mut times, mut undated) = (std::mem::take(&mut rows.times), std::mem::take(&mut rows.undated));
        let (rows, mut changed) = (&self.tables[table], false);
        let dated = |link: &&crate::Link| link.table != table && self.tables[link.table].is_dated();
        // Only the latest of several tables tells when a row happened: a line needs its order's date, not its product's.
        let mut links = Vec::from_iter(rows.links.iter().filter(dated));
        links.sort_by_key(|link| std::cmp::Reverse(self.tables[link.table].rows()));
        for (rank, link) in links.into_iter().enumerate() {
            let parents = &self.tables[link.table];
            for row in (0..times.len()).filter(|&row| inherits[row]) {
                let parent = link.parent(row);
                let time = parent.map_or(ALWAYS, |parent| parents.times[parent]);
                let is_unknown = rank == 0 && parent.is_none_or(|parent| parents.undated[parent]);
                changed |= time > times[row] || is_unknown && !undated[row];
                (times[row], undated[row]) = (times[row].max(time), undated[row] || is_unknown);
            }
        }
        (self.tables[table].times, self.tables[table].undated) = (times, undated);
        changed
    }

    fn first_mentions(&self, table: usize) -> Vec<f64> {
        let mut first = vec![f64::INFINITY; self.tables[table].rows()];
        for rows in &self.tables {
            for link in rows.links.iter().filter(|link| link.table == table) {
                for (row, parent) in (0..rows.rows()).filter_map(|row| Some((row, link.parent(row)?))) {
                    first[parent] = first[parent].min(rows.times[row]);
                }
            }
        }
        first
    }
}

impl crate::Rows {
    /// Whether any row has a time, its own or an inherited one.
    pub fn is_dated(&self) -> bool {
        self.times.iter().any(|time| time.is_finite())
    }
}
