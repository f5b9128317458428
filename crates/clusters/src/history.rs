//! What each node has done: how often, how much and how lately.

use ndarray::Array1;
use nettention_database::{Column, DAY, Database, Rows, Schema, Table, TableSchema, Values};
use nettention_graph::{Edge, Graph};

use crate::constants::{OVERDISPERSION, SILENT};
use crate::members::Members;
use crate::names::plural;

/// Larger times are seconds since 1970.
const LEAST_SECONDS: f64 = 1e8;

/// The words in headers by which amounts and activities are known.
const TOTALS: [&str; 8] = ["amount", "total", "revenue", "spend", "spent", "sales", "paid", "value"];
const PRICES: [&str; 2] = ["price", "cost"];
const QUANTITIES: [&str; 3] = ["quantity", "qty", "units"];
const TRADE: [&str; 7] = ["customer", "buyer", "product", "order", "purchase", "sale", "invoice"];
const GOODS: [&str; 7] = ["product", "item", "stock", "sku", "article", "good", "track"];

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
#[derive(Clone, Debug, Default)]
pub struct History {
    /// Ascending by node and time.
    events: Vec<Event>,
    /// The names of the tables, kinds and columns, which tell what the events are.
    context: String,
    has_amounts: bool,
}

/// What is not known is NaN.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    pub node: u32,
    pub time: f64,
    pub amount: f64,
}

/// Each member's habits.
pub struct Habits {
    pub each: Vec<Habit>,
    /// Whether they differ more than chance would make them.
    pub differ: bool,
    pub are_dated: bool,
}

/// One number for each member.
pub struct Habit {
    pub name: String,
    pub values: Vec<f64>,
    /// For a group whose usual value is low, middling, high or very high.
    pub phrases: [String; 4],
    is_count: bool,
}

impl History {
    /// The rows of the graph, with their times.
    pub fn of_graph(graph: &Graph) -> Self {
        // An undated edge between two of a kind is a tie and no event.
        let rows = graph.rows().take_while(|_| graph.has_times() || graph.kinds().is_some());
        Self::of_edges(graph, &Vec::from_iter(rows), &Table::default())
    }

    /// `edges` are events of both their ends. `columns` has no rows, or one for each of them. An amount is a column
    /// called `amount`, `total` or the like, or else a price, times a quantity if there is one.
    pub fn of_edges(graph: &Graph, edges: &[Edge], columns: &Table) -> Self {
        if !graph.has_times() && graph.kinds().is_none() {
            return Self::default();
        }
        let is_wanted = |column: &&Column| {
            [&TOTALS[..], &PRICES, &QUANTITIES].iter().any(|words| mentions(&column.name, words))
        };
        let wanted =
            Table::new(columns.columns().iter().filter(is_wanted).cloned().collect()).unwrap_or_default();
        let parsed =
            Database::new(vec![(String::new(), wanted)], Schema::new(vec![TableSchema::new("")])).ok();
        let amounts = parsed.as_ref().and_then(|parsed| amounts(parsed, &parsed.tables()[0]));
        let events = edges.iter().enumerate().flat_map(|(row, edge)| {
            let amount = amounts.as_ref().and_then(|amounts| amounts.get(row).copied()).unwrap_or(f64::NAN);
            [edge.source, edge.target].map(|node| Event { node, time: edge.time.unwrap_or(f64::NAN), amount })
        });
        let kinds = graph.kinds().into_iter().flat_map(|kinds| kinds.names());
        Self::new(
            events.collect(),
            kinds.chain(columns.columns().iter().map(|column| &column.name)).map(String::as_str),
        )
    }

    pub(crate) fn new<'a>(mut events: Vec<Event>, names: impl Iterator<Item = &'a str>) -> Self {
        events.sort_by(|a, b| a.node.cmp(&b.node).then(a.time.total_cmp(&b.time)));
        let has_amounts = events.iter().any(|event| !event.amount.is_nan());
        Self { events, context: Vec::from_iter(names).join(" "), has_amounts }
    }

    pub(crate) fn among(&self, members: &Members) -> Habits {
        let own = |&node: &u32| {
            let start = self.events.partition_point(|event| event.node < node);
            &self.events[start..start + self.events[start..].partition_point(|event| event.node == node)]
        };
        let events = Vec::from_iter(members.nodes.iter().map(own));
        let times = self.events.iter().map(|event| event.time);
        let (start, end) = (times.clone().fold(f64::NAN, f64::min), times.fold(f64::NAN, f64::max));
        let (unit, units) = if end > LEAST_SECONDS { (DAY, "days") } else { (1.0, "steps") };
        let each = |value: &dyn Fn(&[Event]) -> f64| Vec::from_iter(events.iter().map(|own| value(own)));
        let last = |own: &[Event]| own.iter().map(|event| event.time).fold(start, f64::max);
        let occasions = each(&|own| {
            own.chunk_by(|a, b| (a.time / unit).floor() == (b.time / unit).floor())
                .filter(|run| !run[0].time.is_nan())
                .count() as f64
        });
        let (rows, [acts, pays]) = (each(&|own| own.len() as f64), self.verbs(members));
        let are_dated = end > start;
        let silent = events
            .iter()
            .zip(&occasions)
            .filter(|&(own, &count)| ((last(own) - start) / (end - start)).powf(count) < SILENT.1);
        let mut differ = are_dated
            && (is_overdispersed(&occasions) || silent.count() as f64 > SILENT.0 * events.len() as f64);
        let mut habits = Vec::new();
        let mut add = |name: String, values, is_count, phrases: [String; 4]| {
            habits.push(Habit { name, values, phrases, is_count })
        };
        if are_dated {
            let phrases =
                ["rarely", "now and then", "often", "very often"].map(|how| format!("{acts} {how}"));
            add(format!("active {units}"), occasions, true, phrases);
        }
        if self.has_amounts {
            let sums =
                each(&|own| own.iter().map(|event| event.amount).filter(|amount| !amount.is_nan()).sum());
            let sums = Array1::from(sums);
            differ |= sums.mean().is_some_and(|mean| sums.std(0.0) > mean.abs());
            let phrases = ["little", "moderately", "much", "very much"].map(|how| format!("{pays} {how}"));
            add(
                if pays == "spends" { "spend" } else { "total amount" }.into(),
                sums.to_vec(),
                false,
                phrases,
            );
        } else if !self.events.is_empty() {
            differ |= is_overdispersed(&rows);
            let others = members
                .graph
                .kinds()
                .into_iter()
                .flat_map(|kinds| kinds.names())
                .filter(|&name| Some(&**name) != members.kind);
            let things = match Vec::from_iter(others)[..] {
                [only] => plural(only),
                _ => "links".into(),
            };
            add(
                things.clone(),
                rows,
                true,
                ["few", "some", "many", "very many"].map(|how| format!("{how} {things}")),
            );
        }
        if are_dated {
            let phrases = ["recently", "a while ago", "long ago", "very long ago"]
                .map(|when| format!("last seen {when}"));
            add(
                format!("{units} since last seen"),
                each(&|own| ((end - last(own)) / unit).floor()),
                false,
                phrases,
            );
        }
        Habits { each: habits, differ, are_dated }
    }

    /// What a member does, and what it does with an amount.
    fn verbs(&self, members: &Members) -> [&'static str; 2] {
        let is_trade = mentions(&self.context, &TRADE) || mentions(&self.context, &PRICES);
        let is_sold = members.kind.is_some_and(|kind| !members.acts || mentions(kind, &GOODS));
        match (is_trade && members.kind.is_some(), is_sold) {
            (true, false) => ["buys", "spends"],
            (true, true) => ["sells", "earns"],
            (false, false) if mentions(&self.context, &["rating"]) => ["rates", "handles"],
            _ => ["is active", "handles"],
        }
    }
}

impl Habit {
    /// The values on a scale where a few huge ones do not outweigh the rest: a count's logarithm, or else the rank.
    pub fn evened(&self) -> Array1<f64> {
        let sorted = self.sorted();
        self.values
            .iter()
            .map(|&value| if self.is_count { value.ln_1p() } else { rank(&sorted, value) })
            .collect()
    }

    pub fn sorted(&self) -> Vec<f64> {
        let mut sorted = self.values.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        sorted
    }
}

/// The share of `sorted` that is under `value`, with half of those that equal it.
pub fn rank(sorted: &[f64], value: f64) -> f64 {
    let ends =
        sorted.partition_point(|&other| other < value) + sorted.partition_point(|&other| other <= value);
    ends as f64 / (2 * sorted.len()) as f64
}

/// At one common rate, counts would vary by as much as their mean.
fn is_overdispersed(counts: &[f64]) -> bool {
    let counts = ndarray::aview1(counts);
    counts.mean().is_some_and(|mean| counts.var(0.0) > OVERDISPERSION * mean)
}

fn mentions(text: &str, words: &[&str]) -> bool {
    let text = text.to_lowercase();
    words.iter().any(|word| text.contains(word))
}

/// Each row's amount. A quantity may take its price from a row that it refers to.
pub(crate) fn amounts(database: &Database, rows: &Rows) -> Option<Vec<f64>> {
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
            let prices = named(&database.tables()[link.table], &PRICES)?;
            Some(Vec::from_iter(
                (0..rows.rows()).map(|row| link.parent(row).map_or(f64::NAN, |parent| prices[parent])),
            ))
        })
    };
    let (prices, quantities) = (named(rows, &PRICES).map(<[f64]>::to_vec), named(rows, &QUANTITIES));
    named(rows, &TOTALS).map(<[f64]>::to_vec).or_else(|| match quantities {
        Some(quantities) => Some(
            prices.or_else(referred)?.iter().zip(quantities).map(|(price, count)| price * count).collect(),
        ),
        None => prices,
    })
}
