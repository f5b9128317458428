//! Whether a later graph is still like the one that a predictor learned from.

use nettention_database::Clock;
use nettention_features::rounded;
use nettention_graph::FieldKind;
use nettention_learn::matrix::{entries, thinned};
use nettention_learn::{Known, Profile};
use serde::{Deserialize, Serialize};

use crate::explanation::{Behind, Scene, Source};
use crate::features::{Recipe, Statistic, Totals};
use crate::giveaways::blank;
use crate::tuned::{FEW_ASKED, MOST_JUDGED};
use crate::{Data, Error};

/// For each guarded column, some of its values among all nodes and among those without a label.
pub(crate) type Samples = Vec<[Vec<Option<f64>>; 2]>;

/// What the columns that mattered were like, and how late the data ran. The default lets everything pass.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Guard {
    columns: Vec<Guarded>,
    /// The latest value of each column of dates, and without a name that of the edges, in seconds.
    latest: Vec<(Option<String>, f64)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Guarded {
    name: String,
    source: Source,
    /// Among all nodes, and among those without a label.
    profiles: [Profile; 2],
}

fn sample(
    source: &Source,
    data: &Data,
    recipe: &Recipe,
    totals: &Totals,
    nodes: &[u32],
    known: &Known,
) -> [Vec<Option<f64>>; 2] {
    let value = |source: &Source, node: u32| source.value(data, recipe, totals, node);
    // A node without edges says nothing of their columns, nor does a new node that no table has yet.
    let counts = |node: u32, is_asked: bool| match *source {
        Source::Edges(tally, _) => value(&Source::Edges(tally, Statistic::Count), node) > 0.0,
        _ => !is_asked || !entries(data.graph.attributes().matrix(), node as usize).0.is_empty(),
    };
    [(nodes.to_vec(), false), (blank(nodes, known), true)].map(|(mut nodes, is_asked)| {
        nodes.retain(|&node| counts(node, is_asked));
        let cell = |node: u32| Some(value(source, node)).filter(|value| value.is_finite());
        thinned(&nodes, MOST_JUDGED).into_iter().map(cell).collect()
    })
}

fn numbers(cells: &[Option<f64>]) -> Vec<f64> {
    cells.iter().map(|cell| cell.unwrap_or(f64::NAN)).collect()
}

fn latest(data: &Data, totals: &Totals) -> Vec<(Option<String>, f64)> {
    let dates = data.graph.attributes().fields().iter().filter(|field| field.kind == FieldKind::Date);
    let last =
        |name: &str| data.numbers_of(name)?.iter().copied().filter(|day| day.is_finite()).reduce(f64::max);
    let of_nodes = dates.filter_map(|field| Some((Some(field.name.clone()), 86_400.0 * last(&field.name)?)));
    totals.latest.map(|latest| (None, latest)).into_iter().chain(of_nodes).collect()
}

impl Guard {
    pub fn fit(scene: &Scene, matter: Vec<Behind>) -> Self {
        let mut columns = Vec::<Guarded>::new();
        for Behind { column: name, source, is_amount } in matter {
            if columns.iter().all(|other| other.source != source) {
                let [all, asked] = sample(
                    &source,
                    scene.data,
                    &scene.run.features.recipe,
                    scene.totals,
                    &scene.nodes,
                    &scene.run.known,
                );
                let profile =
                    |cells: &[_]| if is_amount { Profile::of } else { Profile::of_any_size }(&numbers(cells));
                let profiles = [profile(&all), profile(if asked.len() < FEW_ASKED { &all } else { &asked })];
                columns.push(Guarded { name, source, profiles });
            }
        }
        Self { columns, latest: latest(scene.data, scene.totals) }
    }

    pub fn samples(
        &self,
        data: &Data,
        recipe: &Recipe,
        totals: &Totals,
        nodes: &[u32],
        known: &Known,
    ) -> Samples {
        self.columns.iter().map(|column| sample(&column.source, data, recipe, totals, nodes, known)).collect()
    }

    /// The first column that is now blank or in other units.
    pub fn drift(&self, samples: &Samples) -> Option<Error> {
        self.columns.iter().zip(samples).find_map(|(column, [all, asked])| {
            let of_asked = || column.profiles[1].drift(&numbers(asked)).filter(|_| asked.len() >= FEW_ASKED);
            let drift = column.profiles[0].drift(&numbers(all)).or_else(of_asked)?;
            Some(Error::Drifted { column: column.name.clone(), drift })
        })
    }

    /// A clause, if the data runs later than any that was learned from.
    pub fn later(&self, data: &Data, totals: &Totals) -> Option<String> {
        latest(data, totals).into_iter().find_map(|(column, now)| {
            let gap = now - self.latest.iter().find(|then| then.0 == column)?.1;
            let by = if column.is_some() || now > 1e8 {
                nettention_features::duration(gap, Clock::Dates)
            } else {
                rounded(gap)
            };
            let what = column.map_or("the edges run".into(), |column| format!("the column {column:?} runs"));
            (gap > 0.0).then(|| format!("{what} {by} later than any that the predictor learned from"))
        })
    }
}
