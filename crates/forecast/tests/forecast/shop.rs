//! A generated shop, as text that can be changed or cut before it is read.

use nettention_database::{Clock, Column, DAY, Database, Schema, Table, TableSchema};
use nettention_events::Watch;
use nettention_forecast::{Error, Forecast, Forecaster, Options, Question};
use nettention_random::stream;
use rand::Rng;

/// 2022-01-01.
pub const START: f64 = 1_640_995_200.0;
pub const LEAVES: &str = "count(orders.*) = 0";

pub fn date(day: f64) -> String {
    Clock::Dates.format(START + day * DAY)
}

#[derive(Clone)]
pub struct Sheet {
    pub schema: TableSchema,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    pub fn new(schema: TableSchema, header: &[&str]) -> Self {
        Self { schema, header: header.iter().map(|name| name.to_string()).collect(), rows: Vec::new() }
    }

    pub fn add(&mut self, name: &str, mut cell: impl FnMut(usize) -> String) {
        self.header.push(name.into());
        self.rows.iter_mut().enumerate().for_each(|(at, row)| row.push(cell(at)));
    }
}

pub fn database(sheets: &[Sheet]) -> Database {
    let table = |sheet: &Sheet| {
        let column = |(at, name): (usize, &String)| Column::text(name, sheet.rows.iter().map(|row| &row[at]));
        (
            sheet.schema.name.clone(),
            Table::new(sheet.header.iter().enumerate().map(column).collect()).unwrap(),
        )
    };
    let schema = Schema::new(sheets.iter().map(|sheet| sheet.schema.clone()).collect());
    Database::new(sheets.iter().map(table).collect(), schema).unwrap()
}

pub struct Shop {
    /// Customers, and orders.
    pub sheets: Vec<Sheet>,
    /// For each customer, the day and the amount of each order, those after the export too.
    pub orders: Vec<Vec<(f64, f64)>>,
    /// The day on which each leaves for good.
    pub leaves: Vec<f64>,
    pub days: f64,
}

impl Shop {
    /// Customers buy at their own pace and size until they leave, which those on the basic plan do much sooner.
    pub fn new(seed: u64, customers: usize) -> Self {
        let (mut rng, days) = (stream(seed, "shop", 0), 500.0);
        let mut people = Sheet::new(
            TableSchema::new("customers").keyed(["id"]).dated("joined"),
            &["id", "joined", "plan", "age"],
        );
        let schema = TableSchema::new("orders").dated("day").referring(["customer"], "customers");
        let (mut sales, mut orders, mut leaves) =
            (Sheet::new(schema, &["customer", "day", "amount"]), Vec::new(), Vec::new());
        for id in 0..customers {
            let (joined, is_basic) = (rng.gen_range(0.0..days - 5.0_f64).floor(), rng.gen_bool(0.4));
            let (gap, size) = (rng.gen_range(6.0..40.0), rng.gen_range(1.0..4.0_f64).exp());
            let end = joined - rng.r#gen::<f64>().ln() * if is_basic { 50.0 } else { 900.0 };
            let (mut day, mut own) = (joined, Vec::new());
            while day <= end.min(days + 100.0) {
                own.push((day.floor(), (size * rng.gen_range(0.5..1.5)).round()));
                day -= rng.r#gen::<f64>().ln() * gap;
            }
            let plan = if is_basic { "basic" } else { "gold" };
            people.rows.push(vec![
                format!("c{id}"),
                date(joined),
                plan.into(),
                rng.gen_range(18..80).to_string(),
            ]);
            let exported = own.iter().filter(|order| order.0 < days);
            sales
                .rows
                .extend(exported.map(|order| vec![format!("c{id}"), date(order.0), order.1.to_string()]));
            orders.push(own);
            leaves.push(end);
        }
        Self { sheets: vec![people, sales], orders, leaves, days }
    }

    /// A customer's orders in `[from, to)`.
    pub fn between(&self, customer: usize, from: f64, to: f64) -> Vec<(f64, f64)> {
        self.orders[customer].iter().copied().filter(|order| (from..to).contains(&order.0)).collect()
    }

    /// The AUC of forecasts of leaving in the 60 days after the export, among those active in the year before.
    pub fn true_auc(&self, forecast: &Forecast) -> f64 {
        let active =
            (0..self.orders.len()).filter(|&id| !self.between(id, self.days - 365.0, self.days).is_empty());
        let (gone, stayed): (Vec<_>, Vec<_>) =
            active.partition(|&id| self.between(id, self.days, self.days + 60.0).is_empty());
        let wins =
            gone.iter().map(|&a| stayed.iter().filter(|&&b| forecast.values[a] > forecast.values[b]).count());
        wins.sum::<usize>() as f64 / (gone.len() * stayed.len()) as f64
    }
}

pub fn quick() -> Options {
    let mut options = Options::default();
    options.quick = true;
    options
}

pub fn run(
    sheets: &[Sheet],
    outcome: &str,
    within: &str,
    options: &Options,
) -> Result<(Forecaster, Forecast), Error> {
    let (database, watch) = (database(sheets), &Watch::default());
    let forecaster =
        Forecaster::fit(&database, &Question::new("customers", outcome, within), options, watch)?;
    let forecast = forecaster.forecast(&database, options, watch)?;
    Ok((forecaster, forecast))
}

pub fn refusal<T>(outcome: Result<T, Error>) -> String {
    outcome.err().expect("a refusal").worded(nettention_events::notes::Wording::CommandLine)
}
