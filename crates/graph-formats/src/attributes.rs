//! The attributes of nodes or edges, which arrive one value at a time.

use nettention_graph::Ids;
use nettention_table::{Cells, Column};
use nettention_table_formats::{Lists, limits};

use crate::Result;

#[derive(Default)]
pub(super) struct Attributes {
    names: Ids,
    all: Vec<Attribute>,
}

#[derive(Default)]
pub(super) struct Attribute {
    /// The value of the rows that have none.
    pub default: String,
    /// Whether the file says that it holds real numbers, so that `1.234` needs no guess.
    pub is_real: bool,
    /// If so, all values of a row count, and else its last.
    pub is_list: bool,
    rows: Vec<u32>,
    values: Cells,
}

impl Attributes {
    /// The position of an attribute, which is added if it is new.
    pub fn position(&mut self, name: &str) -> Result<usize> {
        let position = self.names.insert(name) as usize;
        if position == self.all.len() {
            limits::check_cells(0, position + 1, 0)?;
            self.all.push(Attribute::default());
        }
        Ok(position)
    }

    pub fn at(&mut self, position: usize) -> &mut Attribute {
        &mut self.all[position]
    }

    pub fn name(&self, position: usize) -> &str {
        self.names.name(position as u32)
    }

    pub fn named(&mut self, name: &str) -> Result<&mut Attribute> {
        let position = self.position(name)?;
        Ok(self.at(position))
    }

    /// Those that have a value or a default. `bytes` is the size of their file.
    pub fn into_columns(self, rows: usize, bytes: usize) -> Result<Vec<Column>> {
        let used =
            Vec::from_iter(self.names.iter().zip(&self.all).filter(|(_, attribute)| !attribute.is_empty()));
        limits::check_cells(rows, used.len(), bytes)?;
        let defaults: u64 = used.iter().map(|(_, attribute)| attribute.default.len() as u64).sum();
        limits::check_expanded(
            "the default values of its attributes",
            defaults.saturating_mul(rows as u64),
            bytes,
        )?;
        used.into_iter().map(|(name, attribute)| attribute.column(name, rows)).collect()
    }
}

impl Attribute {
    pub fn push(&mut self, row: u32, value: &str) {
        self.rows.push(row);
        self.values.push(value);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.default.is_empty()
    }

    /// Whether the latest value went to `row`.
    pub fn ends_in(&self, row: u32) -> bool {
        self.rows.last() == Some(&row)
    }

    fn column(&self, name: &str, rows: usize) -> Result<Column> {
        if self.is_list {
            return self.lists(name, rows);
        }
        let mut cells = vec![self.default.as_str(); rows];
        self.rows.iter().enumerate().for_each(|(at, &row)| cells[row as usize] = self.values.get(at));
        let number = |cell: &&str| if cell.is_empty() { Some(f64::NAN) } else { cell.parse().ok() };
        let numbers = self.is_real.then(|| cells.iter().map(number).collect()).flatten();
        Ok(numbers.map_or_else(|| Column::text(name, &cells), |numbers| Column::numbers(name, numbers)))
    }

    fn lists(&self, name: &str, rows: usize) -> Result<Column> {
        let mut order = Vec::from_iter(0..self.rows.len());
        order.sort_by_key(|&at| self.rows[at]);
        let (mut lists, mut order) = (Lists::default(), order.into_iter().peekable());
        for row in 0..rows as u32 {
            while let Some(at) = order.next_if(|&at| self.rows[at] == row) {
                match self.values.get(at) {
                    "" => lists.push_blank(),
                    item => lists.push(item),
                }
            }
            lists.end_row();
        }
        lists.finish(name)
    }
}
