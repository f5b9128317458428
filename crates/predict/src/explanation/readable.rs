//! What a person can read of a node: its cells and its edges' totals, the same among its neighbours, and the labels
//! around it.

use std::ops::Range;

use ndarray::{Array1, Array2, Axis, Zip};
use nettention_features::{Description, Form};
use nettention_graph::{Direction, FieldKind, Relation};
use nettention_learn::matrix::{column_means, entries, rows_of};
use serde::{Deserialize, Serialize};

use super::Scene;
use crate::features::{Cell, Recipe, Statistic, Totals, attribute_columns, joined};
use crate::tuned::{LOOKALIKES, NAMED_VALUES, TOLD_CLASSES, TOLD_RELATIONS};
use crate::{Answering, Data, Predictor, TargetKind};

/// Where one value of each node comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Source {
    /// A column of numbers or dates.
    Number(String),
    /// One of the attribute columns in a span, as it is or as 1.
    Attribute { span: Range<usize>, at: u32, is_flag: bool },
    /// 1 where the node has any attribute in a span.
    Filled(Range<usize>),
    /// A tally of its edges.
    Edges(usize, Statistic),
}

impl Source {
    /// NaN is blank.
    pub fn value(&self, data: &Data, recipe: &Recipe, totals: &Totals, node: u32) -> f64 {
        let (columns, values) = entries(data.graph.attributes().matrix(), node as usize);
        let is_filled = |span: &Range<usize>| {
            let first = columns.partition_point(|&column| (column as usize) < span.start);
            columns.get(first).is_some_and(|&column| (column as usize) < span.end)
        };
        match self {
            Self::Number(name) => data.numbers_of(name).map_or(f64::NAN, |numbers| numbers[node as usize]),
            Self::Attribute { span, at, is_flag } if is_filled(span) => columns
                .binary_search(at)
                .map_or(0.0, |found| if *is_flag { 1.0 } else { values[found].into() }),
            Self::Filled(span) if is_filled(span) => 1.0,
            Self::Edges(tally, statistic) if *tally < recipe.edges.tallies.len() => {
                recipe.edges.value(totals, node as usize, *tally, *statistic)
            }
            _ => f64::NAN,
        }
    }
}

/// One thing to read. The numbers are a position among the sources, a relation, a column of
/// [`Run::counts`](crate::run::Run), a column of the nearby labels, or an output.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Item {
    Own(usize),
    Mean(usize, usize),
    Highest(usize),
    Lowest(usize),
    Count(usize),
    MeanCount(usize),
    /// With the column that says how much was seen.
    Nearby(usize, usize),
    Lookalikes(usize),
    /// Stands for all that the others leave unexplained.
    Rest,
}

/// The things to read of each node.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Readable {
    sources: Vec<Source>,
    items: Vec<Item>,
}

/// A column that a topic rests on, and how to tell later whether it has changed.
#[derive(Clone, Debug)]
pub(crate) struct Behind {
    pub column: String,
    pub source: Source,
    /// Whether its size stays the same over time, as an amount's does and a date's does not.
    pub is_amount: bool,
}

/// A [`Readable`] in the making, with what each item is.
#[derive(Default)]
pub(super) struct Draft {
    pub readable: Readable,
    pub descriptions: Vec<Description>,
    pub behind: Vec<Option<Behind>>,
}

/// Such as `the nodes that it points to by pays`.
fn whom(relation: Option<&Relation>) -> String {
    let Some(Relation { types, negative, direction }) = relation else { return "its neighbours".into() };
    let nodes = match direction {
        Direction::Out => "the nodes that it points to",
        Direction::In => "the nodes that point to it",
        Direction::Both => "its neighbours",
    };
    let by = types.iter().flatten().map(|name| format!(" by {name}"));
    format!("{nodes}{}{}", String::from_iter(by), if *negative { " with a negative weight" } else { "" })
}

impl Draft {
    /// The categories and words that go most with the answers of the `sample` are the ones that can be named. Where the
    /// table alone answers, nothing else is.
    pub fn of(scene: &Scene, predictor: &Predictor, label: &str, sample: &[u32]) -> Self {
        let (recipe, mut draft) = (&predictor.recipe, Self::default());
        let relations = Vec::from_iter(recipe.ties.relations());
        let told = Vec::from_iter(
            (0..recipe.ties.distinct().min(TOLD_RELATIONS)).map(|at| (at, whom(relations.get(at)))),
        );
        let (label, is_table) = (
            if label.is_empty() { "label" } else { label },
            predictor.assessment.answering == Answering::Table,
        );
        let told = if is_table { &[][..] } else { &told };
        draft.table(scene, sample, told);
        if !is_table {
            draft.edges(recipe, told);
        }
        if !scene.run.known.is_empty() {
            draft.labels(scene, predictor, label, told);
        }
        draft.add(Item::Rest, super::REST, String::new(), Form::Number);
        draft
    }

    fn edges(&mut self, recipe: &Recipe, told: &[(usize, String)]) {
        for &(tally, statistic, _) in &recipe.edges.features {
            let (cell, source) = (&recipe.edges.tallies[tally].cell, Source::Edges(tally, statistic));
            let behind = (statistic != Statistic::Count).then(|| Behind {
                column: cell.column().unwrap_or("time").into(),
                source: Source::Edges(
                    tally,
                    if matches!(cell, Cell::Level(..)) { Statistic::Most } else { Statistic::Mean },
                ),
                is_amount: matches!(cell, Cell::Number(_)),
            });
            let all = [(recipe.ties.all(), whom(None))];
            self.own(
                source,
                recipe.edges.describe(tally, statistic),
                behind,
                &all[..usize::from(statistic == Statistic::Mean)],
            );
        }
        let (all, degree) = (recipe.ties.all(), "the number of neighbours");
        for (at, whom) in told.iter().filter(|pair| pair.0 != all).chain([&(all, whom(None))]) {
            self.add(Item::Count(*at), degree, format!("the number of {whom}"), Form::Number);
        }
        if recipe.weighted {
            self.add(
                Item::Count(all + 1),
                "the weight of the edges",
                "the total weight of its edges".into(),
                Form::Number,
            );
        }
        self.add(
            Item::Count(all + 2),
            "the links among the neighbours",
            "the share of its neighbours' pairs that are linked".into(),
            Form::Share,
        );
        self.add(
            Item::MeanCount(all),
            "the neighbours' number of neighbours",
            "its neighbours' mean number of neighbours".into(),
            Form::Number,
        );
    }

    fn add(&mut self, item: Item, topic: &str, name: String, form: Form) {
        self.readable.items.push(item);
        self.descriptions.push(Description { topic: topic.into(), name, form });
        self.behind.push(None);
    }

    /// A node's own value, and the same among the neighbours of the `told` relations.
    fn own(
        &mut self,
        source: Source,
        description: Description,
        behind: Option<Behind>,
        told: &[(usize, String)],
    ) {
        let (at, Description { topic, name, form }) = (self.readable.sources.len(), description);
        let (first, around, is_column) = (
            self.behind.len(),
            format!("the neighbours' {}", topic.trim_start_matches("the ")),
            matches!(source, Source::Number(_)),
        );
        self.readable.sources.push(source);
        self.add(Item::Own(at), &topic, name.clone(), form.clone());
        for (relation, whom) in told {
            let (name, form) = match &form {
                Form::Level(level) => (format!("the share of {whom} with {name} {level}"), Form::Share),
                Form::Flag => (format!("the share of {whom} with {name}"), Form::Share),
                _ if name.starts_with("the ") => (format!("{name} among {whom}"), form.clone()),
                _ => (format!("the mean {name} of {whom}"), form.clone()),
            };
            self.add(Item::Mean(at, *relation), &around, name, form);
        }
        if is_column && !told.is_empty() {
            self.add(
                Item::Highest(at),
                &around,
                format!("the highest {name} among its neighbours"),
                form.clone(),
            );
            self.add(Item::Lowest(at), &around, format!("the lowest {name} among its neighbours"), form);
        }
        self.behind[first..].fill(behind);
    }

    fn table(&mut self, scene: &Scene, sample: &[u32], told: &[(usize, String)]) {
        let (data, columns) = (scene.data, joined(scene.data.graph.attributes().fields()));
        let others = columns.iter().filter(|column| data.numbers_of(column.0).is_none()).count();
        let most = (NAMED_VALUES.0 / others.max(1)).clamp(2, NAMED_VALUES.1);
        let mut leans = rows_of(scene.run.outputs.view(), sample);
        leans -= &Array1::from(column_means(leans.view()));
        let (meanings, read) =
            data.encoding.map(|encoding| (encoding.meanings(), encoding.columns())).unwrap_or_default();
        for (column, kind, span) in columns.into_iter().filter(|column| column.1 != FieldKind::Sentence) {
            let described = |name: String, form| Description { topic: column.into(), name, form };
            if data.numbers_of(column).is_some() {
                let (source, is_amount) = (Source::Number(column.into()), kind != FieldKind::Date);
                let behind = Behind { column: column.into(), source: source.clone(), is_amount };
                self.own(
                    source,
                    described(column.into(), if is_amount { Form::Number } else { Form::Date }),
                    Some(behind),
                    told,
                );
                continue;
            }
            let (matrix, names) = (
                attribute_columns(data, &span),
                Vec::from_iter(meanings.iter().filter(|pair| pair.0 == column)),
            );
            let (mut sums, mut squares) =
                (Array2::<f32>::zeros((span.len(), leans.ncols().min(64))), vec![1e-20; span.len()]);
            for (&node, lean) in sample.iter().zip(leans.rows()) {
                let (held, values) = entries(&matrix, node as usize);
                for (&at, &value) in held.iter().zip(values) {
                    sums.row_mut(at as usize)
                        .iter_mut()
                        .zip(lean)
                        .for_each(|(sum, lean)| *sum += value * lean);
                    squares[at as usize] += value * value;
                }
            }
            let merits = Vec::from_iter(
                sums.rows().into_iter().zip(&squares).map(|(sums, square)| sums.dot(&sums) / square),
            );
            let mut best = Vec::from_iter((0..span.len()).filter(|&at| merits[at] > 0.0));
            best.sort_by(|&a, &b| merits[b].total_cmp(&merits[a]));
            let is_flag = kind != FieldKind::Block || matrix.data().iter().all(|&value| value == 1.0);
            for at in best.into_iter().take(most) {
                let value = names.get(at).map_or(at.to_string(), |pair| pair.1.text().into());
                let source = Source::Attribute { span: span.clone(), at: (span.start + at) as u32, is_flag };
                let mut behind =
                    Behind { column: column.into(), source: Source::Filled(span.clone()), is_amount: false };
                let description = match kind {
                    FieldKind::Categorical => described(column.into(), Form::Level(value)),
                    // The columns of a wide table are one block.
                    FieldKind::Block if value != column && read.contains(&&*value) => {
                        behind = Behind { column: value.clone(), source: source.clone(), is_amount: true };
                        Description { name: format!("{value} (rescaled)"), topic: value, form: Form::Number }
                    }
                    _ if is_flag => described(format!("\"{value}\" in {column}"), Form::Flag),
                    _ => described(format!("{column} {value}"), Form::Number),
                };
                self.own(source, description, Some(behind), told);
            }
        }
    }

    fn labels(&mut self, scene: &Scene, predictor: &Predictor, label: &str, told: &[(usize, String)]) {
        let (recipe, run) = (&predictor.recipe, predictor.recipe.boosted.len() + 1);
        let (pools, all, fields) =
            (recipe.pooling().count(), recipe.ties.all(), scene.data.graph.attributes().fields());
        let mut paths = Vec::from_iter(told.iter().map(|(at, whom)| (pools + 2 * at, whom.clone())));
        paths.extend(told.first().map(|_| (pools + 2 * all + 1, "its neighbours' neighbours".into())));
        let (nearby, alike) =
            (format!("the known {label} nearby"), format!("the {label} of the nodes most like it"));
        for output in scene.commonest(predictor, 3 * TOLD_CLASSES) {
            let Some(at) =
                recipe.boosted.iter().position(|&other| other == output || scene.run.known.is_binary())
            else {
                continue;
            };
            let among = |whom: &str| match predictor.names.get(output) {
                Some(name) => (format!("the share with {label} {name} among {whom}"), Form::Share),
                None => (format!("the mean {label} of {whom}"), Form::Number),
            };
            for (path, whom) in &paths {
                let (name, form) = among(whom);
                self.add(Item::Nearby(path * run + at, path * run + run - 1), &nearby, name, form);
            }
            for (pool, (_, column)) in recipe.pooling().enumerate() {
                if fields
                    .iter()
                    .any(|field| field.name == column.name && field.kind == FieldKind::Categorical)
                {
                    let (name, form) = among(&format!("the nodes with the same {}", column.name));
                    self.add(Item::Nearby(pool * run + at, pool * run + run - 1), &column.name, name, form);
                    let behind = Behind {
                        column: column.name.clone(),
                        source: Source::Filled(column.span.clone()),
                        is_amount: false,
                    };
                    self.behind.last_mut().into_iter().for_each(|last| *last = Some(behind.clone()));
                }
            }
            let (name, form) =
                among(&format!("the {} labelled nodes most like it in links and columns", LOOKALIKES.0));
            if !told.is_empty() {
                self.add(Item::Lookalikes(recipe.boosted[at]), &alike, name, form);
            }
        }
    }
}

impl Readable {
    pub fn width(&self) -> usize {
        self.items.len()
    }

    pub fn is_lookalikes(&self, item: usize) -> bool {
        matches!(self.items[item], Item::Lookalikes(_))
    }

    /// Whether a stored one can read a scene.
    pub fn fits(&self, scene: &Scene) -> bool {
        let (sources, counts) = (self.sources.len(), scene.run.counts.ncols());
        self.items.iter().all(|item| match *item {
            Item::Own(at) | Item::Highest(at) | Item::Lowest(at) => at < sources,
            Item::Mean(at, relation) => at < sources && relation + 2 < counts,
            Item::Count(at) | Item::MeanCount(at) => at < counts,
            Item::Nearby(at, seen) => at.max(seen) < scene.nearby.ncols(),
            Item::Lookalikes(output) => output < scene.run.known.outputs(),
            Item::Rest => true,
        })
    }

    /// `[all nodes, sources]`.
    pub fn own_values(&self, scene: &Scene) -> Array2<f32> {
        let mut values = Array2::zeros((scene.data.graph.node_count(), self.sources.len()));
        Zip::indexed(values.axis_iter_mut(Axis(0))).par_for_each(|node, row| {
            let value = |source: &Source| {
                source.value(scene.data, &scene.run.features.recipe, scene.totals, node as u32)
            };
            row.into_iter()
                .zip(&self.sources)
                .for_each(|(to, source)| *to = nettention_features::narrowed(value(source)));
        });
        values
    }

    /// `[nodes, items]`, given the [`Self::own_values`].
    pub fn rows(
        &self,
        scene: &Scene,
        predictor: &Predictor,
        own: &Array2<f32>,
        nodes: &[u32],
    ) -> Array2<f32> {
        let (mut rows, alike) = (Array2::zeros((nodes.len(), self.items.len())), scene.lookalikes(nodes));
        let (recipe, prior, counts) = (&predictor.recipe, scene.run.known.prior(), &scene.run.counts);
        let (all, run, width) = (recipe.ties.all(), recipe.boosted.len() + 1, own.ncols());
        let pooled = recipe.pooling().count() * run;
        // Of two classes only the second is passed on, and the rarer is told of.
        let is_first = scene.run.known.is_binary() && scene.commonest(predictor, 1) == [0];
        let label = |output: f32| match predictor.kind {
            TargetKind::Number => predictor.unit.number(output) as f32,
            _ if is_first => 1.0 - output,
            _ => output,
        };
        Zip::indexed(rows.axis_iter_mut(Axis(0))).par_for_each(|row, items| {
            let node = nodes[row];
            // For each relation and source, the weight of the neighbours that have a value, and their weighted sum.
            let (mut sums, mut ends) = (vec![[0.0_f32; 2]; (all + 1) * width], vec![[f32::NAN; 2]; width]);
            for relation in (0..all.min(TOLD_RELATIONS)).chain([all]) {
                let (others, weights) = scene.neighbours.of(relation, node);
                for (&other, &weight) in others.iter().zip(weights) {
                    for (at, &value) in
                        own.row(other as usize).iter().enumerate().filter(|pair| !pair.1.is_nan())
                    {
                        let sum = &mut sums[relation * width + at];
                        *sum = [sum[0] + weight, sum[1] + weight * value];
                        ends[at] = [ends[at][0].min(value), ends[at][1].max(value)];
                    }
                }
            }
            let (nearby, (others, weights)) =
                (scene.nearby.row(node as usize), scene.neighbours.of(all, node));
            for (to, item) in items.into_iter().zip(&self.items) {
                *to = match *item {
                    Item::Own(at) => own[[node as usize, at]],
                    Item::Mean(at, relation) => {
                        sums[relation * width + at][1] / sums[relation * width + at][0]
                    }
                    Item::Lowest(at) => ends[at][0],
                    Item::Highest(at) => ends[at][1],
                    Item::Count(at) => counts[[node as usize, at]],
                    Item::MeanCount(at) => others
                        .iter()
                        .zip(weights)
                        .map(|(&other, weight)| weight * counts[[other as usize, at]])
                        .sum(),
                    Item::Nearby(_, seen) if nearby[seen] <= 1e-12 => f32::NAN,
                    // A pool holds how far its labels lie from the mean, shrunk by as much as was not seen.
                    Item::Nearby(at, seen) if at < pooled => {
                        label(prior[recipe.boosted[(at % run).min(run - 2)]] + nearby[at] / nearby[seen])
                    }
                    Item::Nearby(at, _) => label(nearby[at]),
                    Item::Lookalikes(output) if !alike[[row, output]].is_nan() => label(alike[[row, output]]),
                    Item::Lookalikes(_) => f32::NAN,
                    Item::Rest => 0.0,
                };
            }
        });
        rows
    }
}
