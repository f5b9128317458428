//! Labels as people type them.

mod blanks;
mod lists;
mod numbers;
mod spellings;

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Column, DecimalMark, Table, fold};
use nettention_graph::{FieldKind, Ids};

use crate::error::shown;
use crate::{ReadOptions, Result};

/// The classes of nodes, which are kept for scoring and never reach training.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labels {
    /// The column that they came from.
    pub name: String,
    /// The name of each class.
    pub names: Vec<String>,
    /// For each node, its class as a position in `names`.
    pub classes: Vec<Option<u32>>,
    /// For each node all its classes in ascending order, if any node has more than one. `classes` then holds the first.
    pub several: Option<Vec<Vec<u32>>>,
    /// The type that the options give the column.
    pub stated: Option<FieldKind>,
    /// The decimal mark of names that are numbers, if anything shows it.
    pub decimal: Option<DecimalMark>,
}

/// The labels that a predictor learned, by which later ones are read however few they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedLabels {
    /// The column to read, unless the options name another. The tables may lack it.
    pub column: String,
    /// Its classes or tags.
    pub names: Vec<String>,
    /// Whether they are tags.
    pub are_tags: bool,
    /// Its decimal mark.
    pub decimal: Option<DecimalMark>,
}

/// What is known of a column beside its cells.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    learned: &'a [String],
    stated: Option<FieldKind>,
    decimal: Option<DecimalMark>,
    has_blanks: bool,
}

impl Context<'_> {
    fn is_as_typed(&self) -> bool {
        self.stated == Some(FieldKind::Categorical)
    }
}

/// The different cells of a column, each with the number of its rows.
#[derive(Default)]
struct Tally {
    cells: Ids,
    counts: Vec<usize>,
}

impl Tally {
    fn add(&mut self, cell: &str, rows: usize) -> usize {
        let at = self.cells.insert(cell.trim()) as usize;
        self.counts.resize(self.cells.len(), 0);
        self.counts[at] += rows;
        at
    }

    /// Also returns the position of each row's cell.
    fn of(column: &Column) -> (Self, Vec<usize>) {
        let mut tally = Self::default();
        let places = (0..column.rows()).map(|row| tally.add(&column.cell(row), 1)).collect();
        (tally, places)
    }

    fn has_blanks(&self) -> bool {
        self.cells.index("").is_some()
    }
}

impl Labels {
    /// Labels called `label`.
    pub fn new(classes: Vec<Option<u32>>, names: Vec<String>) -> Self {
        Self { name: "label".into(), names, classes, several: None, stated: None, decimal: None }
    }

    /// The labels of each row of `column`, and notes on how they were read. `others` are the columns beside it, which
    /// may show the decimal mark.
    ///
    /// ```
    /// use nettention_io::{Column, Labels, ReadOptions, Table};
    ///
    /// let column = Column::text("left", ["yes", "NA", "No", "Yes."]);
    /// let (labels, _) = Labels::read(&column, &Table::default(), &ReadOptions::default())?;
    /// assert_eq!(labels.classes, [Some(1), None, Some(0), Some(1)]);
    /// # Ok::<(), nettention_io::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the labels are numbers such as `1,250`, and nothing shows their decimal mark.
    pub fn read(column: &Column, others: &Table, options: &ReadOptions) -> Result<(Self, Vec<Note>)> {
        let stated = options.types.iter().rfind(|asked| fold(&asked.0) == fold(&column.name));
        let learned = options.saved_labels.as_ref().map_or(&[][..], |saved| &saved.names);
        let mut context = Context { learned, stated: stated.map(|asked| asked.1), ..Context::default() };
        let (mut items, mut notes) = (Tally::default(), Vec::new());
        if let Some((names, matrix)) = column.as_features() {
            let mut of_row =
                |row: &[u32]| Vec::from_iter(row.iter().map(|&at| items.add(&names[at as usize], 1)));
            let rows = Vec::from_iter(matrix.outer_iterator().map(|row| of_row(row.indices())));
            context.has_blanks = rows.iter().any(Vec::is_empty);
            let labels =
                Self::of_items(&column.name, &items, rows.iter().map(Vec::as_slice), context, &mut notes);
            return Ok((labels, notes));
        }
        let (cells, places) = Tally::of(column);
        let delimiter = lists::delimiter(&cells, context, options.saved_labels.as_ref());
        if delimiter.is_some() && options.saved_labels.is_none() {
            let note =
                Note::statement(format_args!("a cell of {} may hold several labels", shown(&column.name)));
            notes.push(
                note.advise([Choice::Any("types")], "with that column as categorical keeps each cell whole"),
            );
        }
        let is_whole = |cell: &str| learned.iter().any(|name| name == cell);
        let of_cell = |(cell, &rows): (&str, &usize)| match delimiter.filter(|_| !is_whole(cell)) {
            Some(delimiter) => Vec::from_iter(delimiter.items(cell).map(|item| items.add(item, rows))),
            None => vec![items.add(cell, rows)],
        };
        let of_cells = Vec::from_iter(cells.cells.iter().zip(&cells.counts).map(of_cell));
        context.has_blanks = cells.has_blanks();
        context.decimal = match column.as_numbers() {
            Some(_) => Some(DecimalMark::Point),
            None => numbers::mark(&column.name, &items, others, options, context)?,
        };
        let rows = places.iter().map(|&place| &of_cells[place][..]);
        Ok((Self::of_items(&column.name, &items, rows, context, &mut notes), notes))
    }

    /// One label per row, with the classes in numeric or else alphabetical order. Cells are never lists.
    pub fn from_column(column: &Column) -> Self {
        let (cells, places) = Tally::of(column);
        let context = Context { has_blanks: cells.has_blanks(), ..Context::default() };
        Self::of_items(&column.name, &cells, places.chunks(1), context, &mut Vec::new())
    }

    /// Any number of labels for each node, ordered and compared as by [`Self::from_column`].
    pub fn from_lists(name: impl Into<String>, lists: &[Vec<String>]) -> Self {
        Self::of_lists(&name.into(), lists, Context { has_blanks: true, ..Context::default() })
    }

    /// All classes of a node, in ascending order.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn of(&self, node: u32) -> &[u32] {
        self.several.as_ref().map_or(self.classes[node as usize].as_slice(), |all| &all[node as usize])
    }

    /// The value of each of `names` that is a number.
    pub fn numbers(&self) -> Vec<Option<f64>> {
        numbers::values(&self.names, self.decimal)
    }

    /// Whether the classes are yes and no, however those are spelled.
    pub(crate) fn are_truths(&self) -> bool {
        self.names.iter().all(|name| name.len() > 1 && spellings::truth(&fold(name)).is_some())
    }

    /// Labels for other rows or nodes, each of which has some classes of these.
    pub(crate) fn with_classes<C: IntoIterator<Item = u32>>(self, rows: impl Iterator<Item = C>) -> Self {
        let (mut classes, mut several, mut own) = (Vec::new(), None::<Vec<Vec<u32>>>, Vec::new());
        for row in rows {
            own.clear();
            own.extend(row);
            own.sort_unstable();
            own.dedup();
            if own.len() > 1 && several.is_none() {
                several = Some(classes.iter().map(|&class: &Option<u32>| Vec::from_iter(class)).collect());
            }
            several.iter_mut().for_each(|all| all.push(own.clone()));
            classes.push(own.first().copied());
        }
        Self { classes, several, ..self }
    }

    /// Each node's labels from the first of the two that has any.
    pub(crate) fn or(&self, other: &Self) -> Self {
        let of_node = |node: u32| {
            let labels = if self.of(node).is_empty() { other } else { self };
            Vec::from_iter(labels.of(node).iter().map(|&class| labels.names[class as usize].clone()))
        };
        let lists = Vec::from_iter((0..self.classes.len() as u32).map(of_node));
        let decimal = self.decimal.or(other.decimal);
        let learned = &[&self.names[..], &other.names].concat();
        Self::of_lists(
            &self.name,
            &lists,
            Context { learned, stated: self.stated, decimal, has_blanks: true },
        )
    }

    /// Later nodes have no label.
    pub(crate) fn resize(&mut self, nodes: usize) {
        self.classes.resize(nodes, None);
        self.several.iter_mut().for_each(|all| all.resize(nodes, Vec::new()));
    }

    fn of_lists(name: &str, lists: &[Vec<String>], context: Context) -> Self {
        let mut items = Tally::default();
        let of_node = |list: &Vec<String>| Vec::from_iter(list.iter().map(|item| items.add(item, 1)));
        let rows = Vec::from_iter(lists.iter().map(of_node));
        Self::of_items(name, &items, rows.iter().map(Vec::as_slice), context, &mut Vec::new())
    }

    /// Each row holds positions among `items`.
    fn of_items<'a>(
        name: &str,
        items: &Tally,
        rows: impl Iterator<Item = &'a [usize]>,
        context: Context,
        notes: &mut Vec<Note>,
    ) -> Self {
        let (names, class_of) = spellings::classes(name, items, context, notes);
        let (stated, decimal) = (context.stated, context.decimal);
        let labels = Self { name: name.into(), stated, decimal, ..Self::new(Vec::new(), names) };
        labels.with_classes(rows.map(|row| row.iter().filter_map(|&item| class_of[item])))
    }
}
