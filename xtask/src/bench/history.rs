//! History features at many cut-offs, against the same windows in DuckDB's SQL and in Featuretools.

use std::time::Instant;

use anyhow::{Context, Result};
use nettention_database::{Column, DAY, Database, Examples, Schema, Table, TableSchema};
use nettention_features::{Purpose, Recipe};
use nettention_io::{read_table_with_notes, write_table};

use super::limits::Limits;
use super::{generated, shop};
use crate::program::Ours;
use crate::python::{HISTORIES, Python};

/// The days of the question's window, and the cut-offs, which lie so many days apart.
const SPAN: f64 = 28.0;
const CUT_OFFS: (u32, f64) = (24, 14.0);
/// The features with which the peers must agree.
const CHECKED: [&str; 2] = ["the number of orders", "the total amount of orders"];

#[derive(clap::Args)]
pub struct Args {
    /// The customers of the generated shop; it has ten times as many orders
    #[arg(long, default_value_t = 10_000, value_parser = generated::node_range())]
    customers: u32,
    #[command(flatten)]
    python: Python,
    #[command(flatten)]
    ours: Ours,
}

pub fn run(args: &Args) -> Result<Limits> {
    let (orders, scratch) = (shop::folder(args.customers)?.join("orders.csv"), tempfile::tempdir()?);
    let is_read = |column: &Column| ["customer_id", "placed", "quantity", "amount"].contains(&&*column.name);
    let columns = read_table_with_notes(&orders, &Default::default())?.0.into_columns();
    let table = Table::new(columns.into_iter().filter(is_read).collect())?;
    let schema = TableSchema::new("orders").dated("placed").referring(["customer_id"], "customers");
    let database = Database::new(vec![("orders".into(), table)], Schema::new(vec![schema]))?;
    let (table, end) = (database.position("customers")?, database.latest().context("the shop has no dates")?);
    let recipe =
        Recipe::fit(&database.before(end), &Purpose { table, span: SPAN * DAY, ..Purpose::default() });
    let customers = &database.tables()[table];
    let cut_offs = (0..CUT_OFFS.0).map(|back| end - f64::from(back) * CUT_OFFS.1 * DAY);
    let known = |at| (0..customers.rows() as u32).filter(move |&row| customers.times()[row as usize] < at);
    let examples = Examples::from_iter(cut_offs.flat_map(|at| known(at).map(move |row| (row, at))));

    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.ours.threads.into()).build()?;
    let start = Instant::now();
    let features =
        pool.install(|| recipe.maker(&database, None).map(|maker| maker.features(&examples, None, 0)))?;
    let seconds = start.elapsed().as_secs_f64();
    let mut limits = Limits::new("");
    limits.timed(&format!("{} features of {} examples", recipe.width(), examples.len()), seconds, None, None);

    let column = |name| recipe.descriptions().position(|feature| feature.name == name).context(name);
    let (checked, file) = ([column(CHECKED[0])?, column(CHECKED[1])?], scratch.path().join("examples.csv"));
    let rows = examples.iter().zip(features.rows()).map(|((row, at), features)| {
        let [count, amount] = checked.map(|column| features[column].to_string());
        [customers.id(row as usize), database.clock().format(at), count, amount]
    });
    write_table(&file, &["customer_id", "at", "count", "amount"], rows)?;
    for (peer, times) in [("DuckDB", 10.0), ("Featuretools", 100.0)] {
        let mut command = args.python.command(HISTORIES, "histories.py")?;
        command.arg(peer).args([&orders, &file]).args([SPAN.to_string(), args.ours.threads.to_string()]);
        let theirs = limits.peer(peer, &command, &args.ours)?;
        limits.at_least(&format!("Speed over that of {peer}"), times, theirs / seconds);
    }
    Ok(limits.named(
        &args.ours,
        "bench-history",
        "The features alone, from tables in memory. Featuretools uses one thread.",
    ))
}
