//! Turning rows into attributes by a fitted encoding.

use foldhash::HashMap;
use nettention_graph::{Attributes, Sparse};
use nettention_table::SparseRows;
use rayon::prelude::*;
use serde::Serialize;

use crate::encoding::{Part, Rule};
use crate::vocabulary::{Distinct, positions};
use crate::{Column, DateOrder, DecimalMark, Encoding, Error, FitOptions, Table, bins, fold, scan, truth};

/// How often a column held something that the encoding does not know. Such values count as blank.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unseen {
    /// The column's name.
    pub column: String,
    /// The number of unknown categories, words or features, or of unreadable numbers or dates.
    pub count: usize,
}

/// What [`Encoding::apply`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Encoded {
    /// One row of attributes per row.
    pub attributes: Attributes,
    /// The columns that held unknown values.
    pub unseen: Vec<Unseen>,
    /// Each numeric or date column as numbers, before its bins. Dates are days since 1970.
    pub numbers: Vec<Column>,
}

type Spelling = (Option<DecimalMark>, Option<DateOrder>);

/// The columns that one part reads, all from one table.
struct Input {
    table: usize,
    separator: Option<u8>,
    columns: Vec<Column>,
}

impl Encoding {
    /// Encodes each row of `table`, from that row alone. Columns are found by name, and others are ignored.
    ///
    /// A decimal mark or date order that the cells prove, or that `options` give, replaces the one of fitting. The
    /// types of `options` are not used.
    ///
    /// # Errors
    /// If a column that it was fitted on is absent or cannot be read as it was.
    pub fn apply(&self, table: Table, options: &FitOptions) -> Result<Encoded, Error> {
        let nodes = table.rows();
        self.apply_joined(vec![(table, (0..nodes as u32).map(Some).collect())], nodes, options)
    }

    /// Like [`Self::apply`], for columns that are spread over tables. Each table comes with its row, if any, for
    /// each of `nodes` nodes.
    ///
    /// # Panics
    /// If such a list is too short, or names a row that its table lacks.
    #[doc(hidden)]
    pub fn apply_joined(
        &self,
        tables: Vec<(Table, Vec<Option<u32>>)>,
        nodes: usize,
        options: &FitOptions,
    ) -> Result<Encoded, Error> {
        self.check()?;
        let (tables, joins): (Vec<_>, Vec<_>) = tables.into_iter().unzip();
        let inputs = self.inputs(tables)?;
        // One column after the other, since an encoder uses all threads and tells of its progress.
        let mut sentences = Vec::new();
        for (part, input) in self.parts.iter().zip(&inputs) {
            let encoder = part.encoder.as_ref().filter(|_| input.columns[0].is_scalar());
            sentences.push(encoder.map(|encoder| encoder.encode(&input.columns[0], options)).transpose()?);
        }
        let spellings = self.spellings(&inputs, options)?;
        let encode = |((part, input), spelling): ((&Part, Input), Spelling)| {
            let mut values = None;
            Ok((input.table, encode(&part.rule, input, spelling, &mut values)?, values))
        };
        let outcomes: Vec<Result<_, Error>> =
            self.parts.par_iter().zip(inputs).zip(spellings).map(encode).collect();
        let (mut blocks, mut unseen, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        for ((part, outcome), vectors) in self.parts.iter().zip(outcomes).zip(sentences) {
            let (table, (matrix, count), values) = outcome?;
            numbers.extend(values.map(|values| {
                let of_node = |row: &Option<u32>| row.map_or(f64::NAN, |row| values[row as usize]);
                Column::numbers(&part.name, joins[table][..nodes].iter().map(of_node).collect())
            }));
            blocks.extend([matrix].into_iter().chain(vectors).map(|block| (block, &joins[table][..nodes])));
            if count > 0 {
                unseen.push(Unseen { column: part.name.clone(), count });
            }
        }
        Ok(Encoded {
            attributes: Attributes::new(side_by_side(blocks, nodes), self.fields())?,
            unseen,
            numbers,
        })
    }

    /// For each part, what differs from the spelling at fitting. A column that proves nothing follows one that has
    /// changed in its table.
    fn spellings(&self, inputs: &[Input], options: &FitOptions) -> Result<Vec<Spelling>, Error> {
        let proven = |(part, input): (&Part, &Input)| {
            let mut columns = input.columns.iter().filter(|column| column.is_scalar());
            Ok(match part.rule {
                Rule::Numeric { mark, .. } | Rule::Wide { mark, .. } if options.decimal.is_none() => {
                    let found = columns.find_map(scan::proven_mark);
                    ((found, None), mark.is_some() && found.is_some() && found != mark)
                }
                Rule::Date { order, .. } if options.date_order.is_none() => {
                    let found = columns.next().map(scan::proven_order).transpose()?.flatten();
                    ((None, found), order.is_some() && found.is_some() && found != order)
                }
                _ => ((None, None), false),
            })
        };
        let proven: Vec<Result<(Spelling, bool), Error>> =
            self.parts.par_iter().zip(inputs).map(proven).collect();
        let proven = proven.into_iter().collect::<Result<Vec<_>, _>>()?;
        let changed = Vec::from_iter(proven.iter().zip(inputs).filter(|(found, _)| found.1));
        let spelling = |((own, _), input): (&(Spelling, bool), &Input)| {
            let beside = changed.iter().filter(|other| other.1.table == input.table).map(|other| other.0.0);
            let first = |known: Spelling, next: Spelling| (known.0.or(next.0), known.1.or(next.1));
            [*own].into_iter().chain(beside).fold((options.decimal, options.date_order), first)
        };
        Ok(proven.iter().zip(inputs).map(spelling).collect())
    }

    /// The one row of a node that has `phrase` in each text column, and nothing else.
    ///
    /// # Errors
    /// If it was fitted without a text column.
    pub fn apply_to_phrase(&self, phrase: &str, options: &FitOptions) -> Result<Attributes, Error> {
        self.check()?;
        if !self.parts.iter().any(Part::is_text) {
            return Err(Error::Phrase(
                "the model was fitted without a text column, so it cannot read a phrase",
            ));
        }
        let (column, mut blocks) = (Column::text("phrase", [phrase]), Vec::new());
        for part in &self.parts {
            blocks.push(match &part.rule {
                Rule::Text { words, idf } => Distinct::of(&column).tf_idf(words, idf).0,
                _ => Sparse::zero((1, part.fields().iter().map(|field| field.width).sum())),
            });
            blocks.extend(part.encoder.as_ref().map(|encoder| encoder.encode(&column, options)).transpose()?);
        }
        let row = side_by_side(blocks.into_iter().map(|block| (block, &[Some(0)][..])).collect(), 1);
        if row.nnz() == 0 {
            return Err(Error::Phrase("the model knows no word of this phrase"));
        }
        Ok(Attributes::new(row, self.fields())?)
    }

    fn inputs(&self, tables: Vec<Table>) -> Result<Vec<Input>, Error> {
        let (mut free, mut exact, mut folded) = (Vec::new(), HashMap::default(), HashMap::default());
        let separators: Vec<_> = tables.iter().map(|table| table.separator()).collect();
        for (table, columns) in tables.into_iter().map(Table::into_columns).enumerate() {
            for column in columns {
                exact.entry(column.name.clone()).or_insert(free.len());
                folded.entry(fold(&column.name).into_owned()).or_insert(free.len());
                free.push(Some((table, column)));
            }
        }
        let mut input = |part: &Part| {
            let mut found: Vec<(usize, Column)> = Vec::new();
            for name in part.columns() {
                let position = exact.get(name).or_else(|| folded.get(&*fold(name)));
                let column = position.and_then(|&position| free[position].take());
                let column = column.filter(|column| found.first().is_none_or(|first| first.0 == column.0));
                found.push(column.ok_or_else(|| match part.rule {
                    Rule::Matrix { width } => Error::Width { expected: width, found: 0 },
                    _ => Error::MissingColumn(name.clone()),
                })?);
            }
            let table = found[0].0;
            Ok(Input {
                table,
                separator: separators[table],
                columns: found.into_iter().map(|pair| pair.1).collect(),
            })
        };
        self.parts.iter().map(&mut input).collect()
    }
}

/// The encoded rows of one part, and its number of unknown values. `values` gets those of numbers or dates.
fn encode(
    rule: &Rule,
    mut input: Input,
    (decimal, date_order): Spelling,
    values: &mut Option<Vec<f64>>,
) -> Result<(Sparse, usize), Error> {
    input.columns.iter_mut().for_each(|column| truth::respell(column, rule));
    let column = &input.columns[0];
    let name = column.name.clone();
    let mismatch = |wanted| Err(Error::Type { column: name, wanted });
    let mut binned = |knots, scan: scan::Scan| {
        let values: &Vec<f64> = values.insert(scan.values);
        (bins::encode(knots, values), scan.unreadable.len())
    };
    match rule {
        Rule::Matrix { width } => match input.columns.swap_remove(0).into_matrix() {
            Some(matrix) if matrix.cols() == *width => Ok((matrix, 0)),
            Some(matrix) => Err(Error::Width { expected: *width, found: matrix.cols() }),
            _ => mismatch("a matrix"),
        },
        Rule::Features { names: known } => match column.as_features() {
            Some((names, matrix)) => Ok(features(known, names, matrix)),
            _ => mismatch("feature lists"),
        },
        _ if !column.is_scalar() => mismatch("single values"),
        Rule::Numeric { knots, mark } => {
            Ok(binned(knots, scan::numbers(column, decimal.or(*mark), input.separator)?))
        }
        Rule::Date { knots, order, last_year } => {
            Ok(binned(knots, scan::dates(column, date_order.or(*order), *last_year)?))
        }
        Rule::Categorical { categories } => Ok(Distinct::of(column).one_hot(categories)),
        Rule::Text { words, idf } => Ok(Distinct::of(column).tf_idf(words, idf)),
        Rule::Wide { scales, mark, .. } => {
            let (rows, mut unreadable) = (column.rows(), 0);
            let mut transposed = SparseRows::with_capacity(scales.len(), 0);
            for (column, scale) in input.columns.into_iter().zip(scales) {
                let scan = scan::numbers(&column, decimal.or(*mark), input.separator)?;
                unreadable += scan.unreadable.len();
                let values = scan.values.iter().map(|value| (value * scale) as f32).enumerate();
                values
                    .filter(|(_, value)| value.is_finite())
                    .for_each(|(row, value)| transposed.push(row, value));
                transposed.end_row();
            }
            Ok((transposed.finish(rows).transpose_into().into_csr(), unreadable))
        }
    }
}

/// Moves each feature to its known column.
fn features(known: &[String], names: &[String], matrix: &Sparse) -> (Sparse, usize) {
    let columns = positions(known);
    let columns: Vec<_> = names.iter().map(|name| columns.get(name.as_str()).copied()).collect();
    let (mut rows, mut entries, mut unknown) =
        (SparseRows::with_capacity(matrix.rows(), matrix.nnz()), Vec::new(), 0);
    for row in matrix.outer_iterator() {
        entries.clear();
        entries.extend(row.iter().filter_map(|(feature, &value)| Some((columns[feature]?, value))));
        unknown += row.nnz() - entries.len();
        entries.sort_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        entries.iter().for_each(|&(column, value)| rows.push(column, value));
        rows.end_row();
    }
    (rows.finish(known.len()), unknown)
}

fn side_by_side(mut blocks: Vec<(Sparse, &[Option<u32>])>, nodes: usize) -> Sparse {
    if let [(matrix, join)] = &blocks[..]
        && matrix.rows() == nodes
        && join.iter().zip(0..).all(|(&row, node)| row == Some(node))
    {
        return blocks.swap_remove(0).0;
    }
    let mut rows = SparseRows::with_capacity(nodes, blocks.iter().map(|block| block.0.nnz()).sum());
    for node in 0..nodes {
        let mut offset = 0;
        for (matrix, join) in &blocks {
            if let Some(row) = join[node] {
                rows.copy(matrix, row as usize, offset);
            }
            offset += matrix.cols();
        }
        rows.end_row();
    }
    rows.finish(blocks.iter().map(|block| block.0.cols()).sum())
}
