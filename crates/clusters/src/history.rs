//! What each node has done: when, and for how much.

use std::collections::HashMap;

use nettention_database::{ALWAYS, Column, Database, Rows, Schema, Table, TableSchema, Time, Values};
use nettention_features::Route;
use nettention_graph::{Edge, Graph};

use crate::members::Members;
use crate::words::{PRICES, QUANTITIES, TOTALS, mentions};

/// The references between an amount and its owner, as from a line to its order's customer.
const MOST_STEPS: usize = 2;

/// A time and a row.
pub type Event = (Time, u32);

/// The events in which each node took part. Segments are cut by their recency, frequency and amount.
///
/// ```
/// use nettention_clusters::graph::{Edge, GraphBuilder, Ids};
/// use nettention_clusters::{History, Request};
/// use nettention_database::{Column, Table};
///
/// let edges = [Edge::new(0, 2).at(1.0), Edge::new(1, 2).at(5.0)];
/// let mut builder = GraphBuilder::with_ids(Ids::numbered(3));
/// edges.iter().try_for_each(|&edge| builder.add(edge))?;
/// let columns = Table::new(vec![Column::numbers("amount", vec![9.5, 120.0])])?;
///
/// let history = History::of_edges(&builder.build().0, &edges, &columns);
/// let mut request = Request::default();
/// request.history = Some(&history);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct History {
    events: nettention_features::History,
    /// The sum of each node's amounts, if the events have any.
    pub(crate) totals: Option<Vec<f64>>,
    /// The names of the tables, kinds and columns, which tell what the events are.
    pub(crate) context: String,
    /// What the events are called, if not after their other ends.
    pub(crate) noun: Option<String>,
}

impl History {
    /// The rows of the graph, with their times.
    pub fn of_graph(graph: &Graph) -> Self {
        Self::of_edges(
            graph,
            &Vec::from_iter(graph.rows().take_while(|_| has_events(graph))),
            &Table::default(),
        )
    }

    /// `edges` are events of both their ends. `columns` has no rows, or one for each of them. An amount is a column
    /// called `amount`, `total` or the like, or else a price, times a quantity if there is one.
    pub fn of_edges(graph: &Graph, edges: &[Edge], columns: &Table) -> Self {
        let edges = if has_events(graph) { edges } else { &[] };
        let is_wanted =
            |column: &&Column| [TOTALS, PRICES, QUANTITIES].iter().any(|words| mentions(&column.name, words));
        let wanted =
            Table::new(columns.columns().iter().filter(is_wanted).cloned().collect()).unwrap_or_default();
        let parsed =
            Database::new(vec![(String::new(), wanted)], Schema::new(vec![TableSchema::new("")])).ok();
        let amounts = parsed.as_ref().and_then(|parsed| amounts(parsed, &parsed.tables()[0]));
        let ends =
            || edges.iter().enumerate().flat_map(|(row, edge)| [(edge.source, row), (edge.target, row)]);
        let events = ends().map(|(node, row)| (node, edges[row].time.unwrap_or(ALWAYS)));
        let kinds = graph.kinds().into_iter().flat_map(|kinds| kinds.names());
        let names = kinds.chain(columns.columns().iter().map(|column| &column.name));
        Self {
            events: nettention_features::History::new(graph.node_count(), events.collect()),
            totals: amounts.filter(|_| !edges.is_empty()).map(|amounts| totals(graph, ends(), &amounts)),
            context: Vec::from_iter(names.map(String::as_str)).join(" "),
            noun: None,
        }
    }

    /// The events of the members, which are rows of `table`: all rows that refer to them, or only the dated ones if
    /// there are such. Amounts are those of the nearest table that has any.
    pub(crate) fn of_table(members: &Members, database: &Database, table: usize) -> Self {
        let (graph, asked) = (members.graph, &database.tables()[table]);
        let nodes =
            HashMap::<_, _>::from_iter(members.nodes.iter().map(|&node| (graph.given_id(node), node)));
        let nodes = Vec::from_iter((0..asked.rows()).map(|row| nodes.get(&*asked.id(row)).copied()));
        let owned = |route: &Route| {
            let history = route.history(database).expect("the route is of this database");
            let of_row = |(row, node): (u32, &Option<u32>)| {
                Some((node.to_owned()?, history.before(row, f64::INFINITY)))
            };
            let rows = (0..).zip(&nodes).filter_map(of_row);
            Vec::from_iter(rows.flat_map(|(node, events)| events.iter().map(move |&event| (node, event))))
        };
        let routes = Route::all_to(database, table, MOST_STEPS);
        let rows = |route: &Route| database.named(&route.table).expect("the route is of this database");
        let mut direct = Vec::from_iter(routes.iter().filter(|route| route.references.len() == 1));
        if direct.iter().any(|route| rows(route).is_dated()) {
            direct.retain(|route| rows(route).is_dated());
        }
        let events = direct.iter().flat_map(|route| owned(route)).map(|(node, (time, _))| (node, time));
        let totals = routes.iter().filter(|route| route.table != asked.name()).find_map(|route| {
            let amounts = amounts(database, rows(route))?;
            Some(totals(
                graph,
                owned(route).into_iter().map(|(node, (_, row))| (node, row as usize)),
                &amounts,
            ))
        });
        let noun = match direct[..] {
            [first, ..] if direct.iter().all(|route| route.table == first.table) => first.table.clone(),
            _ => "events".into(),
        };
        Self {
            events: nettention_features::History::new(graph.node_count(), events.collect()),
            totals,
            context: Vec::from_iter(database.tables().iter().map(Rows::name)).join(" "),
            noun: Some(noun),
        }
    }

    /// A node's events, the earliest first. Those without a date are at [`ALWAYS`].
    pub(crate) fn of(&self, node: u32) -> &[Event] {
        self.events.before(node, f64::INFINITY)
    }
}

/// An undated edge between two of a kind is a tie and no event.
fn has_events(graph: &Graph) -> bool {
    graph.has_times() || graph.kinds().is_some()
}

/// For each node, the sum of the `amounts` of its rows.
fn totals(graph: &Graph, owned: impl Iterator<Item = (u32, usize)>, amounts: &[f64]) -> Vec<f64> {
    let mut totals = vec![0.0; graph.node_count()];
    for (node, row) in owned {
        totals[node as usize] += amounts.get(row).filter(|amount| amount.is_finite()).unwrap_or(&0.0);
    }
    totals
}

/// Each row's amount. A quantity may take its price from a row that it refers to.
fn amounts(database: &Database, rows: &Rows) -> Option<Vec<f64>> {
    fn named<'a>(rows: &'a Rows, words: &[&str]) -> Option<&'a [f64]> {
        let numbers = |(_, name, values): (_, &'a str, &'a Values)| match values {
            Values::Numbers(numbers) if mentions(name, words) => Some((name.len(), &numbers[..])),
            _ => None,
        };
        // `total` before `total_tax`.
        rows.attributes().filter_map(numbers).min_by_key(|column| column.0).map(|column| column.1)
    }
    let referred = || {
        rows.references().iter().find_map(|link| {
            let prices = named(&database.tables()[link.table], PRICES)?;
            Some(Vec::from_iter(
                (0..rows.rows()).map(|row| link.parent(row).map_or(f64::NAN, |parent| prices[parent])),
            ))
        })
    };
    let (prices, quantities) = (named(rows, PRICES).map(<[f64]>::to_vec), named(rows, QUANTITIES));
    named(rows, TOTALS).map(<[f64]>::to_vec).or_else(|| match quantities {
        Some(quantities) => Some(
            prices.or_else(referred)?.iter().zip(quantities).map(|(price, count)| price * count).collect(),
        ),
        None => prices,
    })
}
