//! Nothing from a cut-off on reaches a forecast made at it.

use nettention_database::{Clock, Column, DAY, Table, TableSchema};
use nettention_random::{Stream, stream};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::shop::{LEAVES, START, Sheet, Shop, date, quick, refusal, run};

/// Tables of one of many shapes, and for each row the day from which on it is known.
fn generated(rng: &mut Stream) -> Vec<(Sheet, Vec<f64>)> {
    let [has_customers, customers_dated, has_hours] = [0.7, 0.5, 0.6].map(|chance| rng.gen_bool(chance));
    let moment = |day: f64, rng: &mut Stream| match rng.gen_range(0..20) {
        0 => (String::new(), f64::NEG_INFINITY),
        1..8 if has_hours => {
            (format!("{}+02:00", Clock::Dates.format(START + day * DAY + 7201.0)), day + 1.0 / DAY)
        }
        _ => (date(day), day),
    };
    // Few different moments, so that many rows share one, and some lie exactly on a cut-off.
    let day = |rng: &mut Stream| f64::from(rng.gen_range(0..400)) / if has_hours { 2.0 } else { 1.0 } % 200.0;
    let schema = TableSchema::new("customers").keyed(["id"]).referring(["friend"], "customers");
    let mut customers = (
        Sheet::new(
            if customers_dated { schema.dated("joined") } else { schema },
            &["id", "friend", "tier", "joined"],
        ),
        Vec::new(),
    );
    for id in 0..60 {
        let (text, known) = if customers_dated {
            moment(day(rng) * f64::from(id % 4 / 3), rng)
        } else {
            (String::new(), f64::NEG_INFINITY)
        };
        customers.0.rows.push(vec![
            id.to_string(),
            rng.gen_range(0..60).to_string(),
            ["a", "b", "c"][id as usize % 3].into(),
            text,
        ]);
        customers.1.push(known);
    }
    let schema = TableSchema::new("orders").keyed(["id"]).dated("day").referring(["customer"], "customers");
    let mut orders = (Sheet::new(schema, &["id", "customer", "day", "channel", "shipped"]), Vec::new());
    let schema = TableSchema::new("lines").referring(["order"], "orders").referring(["product"], "products");
    let mut lines = (Sheet::new(schema, &["order", "product", "price", "quantity"]), Vec::new());
    let schema = TableSchema::new("reviews").dated("day").referring(["order"], "orders");
    let mut reviews = (Sheet::new(schema, &["order", "day", "stars"]), Vec::new());
    for id in 0..700 {
        let (customer, placed) = (rng.gen_range(0..64_usize).min(rng.gen_range(0..90)), day(rng));
        let (text, mut known) = moment(placed, rng);
        if text.is_empty() && has_customers {
            known = customers.1.get(customer).copied().unwrap_or(known);
        }
        // The later rows bring a commonest channel, and prices, of their own.
        let (channel, factor) =
            if placed >= 150.0 { ("app", 100) } else { (*["web", "shop"].choose(rng).unwrap(), 1) };
        let shipped = date(placed.floor() + f64::from(rng.gen_range(0..30)));
        orders.0.rows.push(vec![id.to_string(), customer.to_string(), text, channel.into(), shipped]);
        orders.1.push(known);
        for _ in 0..rng.gen_range(1..3) {
            let [product, price, quantity] =
                [12, 50 * factor, 4].map(|end| rng.gen_range(1..end).to_string());
            lines.0.rows.push(vec![id.to_string(), product, price, quantity]);
            lines.1.push(known);
        }
        if rng.gen_bool(0.3) {
            // Some are dated before their order.
            let written = placed + f64::from(rng.gen_range(-5..20));
            reviews.0.rows.push(vec![id.to_string(), date(written), rng.gen_range(1..6).to_string()]);
            reviews.1.push(written);
        }
    }
    [has_customers.then_some(customers), Some(orders), Some(lines), rng.gen_bool(0.7).then_some(reviews)]
        .into_iter()
        .flatten()
        .collect()
}

fn before(tables: &[(Sheet, Vec<f64>)], day: f64) -> Vec<Sheet> {
    let cut = |(sheet, known): &(Sheet, Vec<f64>)| {
        let rows = sheet.rows.iter().zip(known).filter(|pair| *pair.1 < day).map(|pair| pair.0.clone());
        Sheet { rows: rows.collect(), ..sheet.clone() }
    };
    tables.iter().map(cut).collect()
}

#[test]
fn deleting_the_rows_from_a_cut_off_on_changes_no_forecast() {
    let outcomes = [
        LEAVES,
        "sum(lines.price * lines.quantity)",
        "max(lines.quantity) > 2",
        "count(distinct lines.product)",
    ];
    for seed in 0..8 {
        let (tables, outcome) = (generated(&mut stream(seed, "schema", 0)), outcomes[seed as usize % 4]);
        let mut options = quick();
        (options.at, options.why, options.quick) = (Some(date(150.0)), true, seed != 0);
        let forecast = |day: f64, options: &_| {
            let (forecaster, forecast) = run(&before(&tables, day), outcome, "14d", options).unwrap();
            assert!(
                forecaster.leaks().iter().all(|leak| !leak.is_left_out),
                "{seed}: {:?}",
                forecaster.leaks()
            );
            (forecaster.backtest().clone(), forecast.table())
        };
        let whole = forecast(f64::INFINITY, &options);
        assert_eq!(whole, forecast(150.0, &options), "{seed}");

        let ask = |days: &[f64]| {
            let rows = Vec::from_iter(
                days.iter().flat_map(|&day| (0..8).map(move |id| (id.to_string(), date(day)))),
            );
            Table::new(vec![
                Column::text("id", rows.iter().map(|row| &row.0)),
                Column::text("at", rows.iter().map(|row| &row.1)),
            ])
            .ok()
        };
        options.ask = ask(&[170.0, 190.0]);
        let both = forecast(f64::INFINITY, &options).1;
        options.ask = ask(&[170.0]);
        assert_eq!(both.select(&Vec::from_iter(0..8)), forecast(170.0, &options).1, "{seed}");
        let forecasts = both.columns()[2].as_numbers().unwrap();
        assert_ne!(forecasts[..8], forecasts[8..], "{seed}: later rows count for a later date");
    }
}

#[test]
fn no_window_ends_after_the_last_event_and_a_cut_off_far_past_it_is_refused() {
    let (shop, mut options) = (Shop::new(100, 300), quick());
    options.at = Some(date(shop.days + 30.0));
    let (forecaster, _) = run(&shop.sheets, LEAVES, "60d", &options).unwrap();
    assert_eq!(forecaster.backtest().cut_offs.last().unwrap().at, date(shop.days - 1.0 - 60.0));

    options.at = Some(date(shop.days + 61.0));
    assert!(refusal(run(&shop.sheets, LEAVES, "60d", &options)).contains("everyone would look gone"));
}

#[test]
fn a_mistyped_year_is_no_cut_off() {
    let mut shop = Shop::new(100, 300);
    shop.sheets[1].rows[7][1] = "2032-01-01".into();
    assert!(
        refusal(run(&shop.sheets, LEAVES, "60d", &quick())).contains(&format!("--at {}", date(shop.days)))
    );
}

#[test]
fn a_model_answers_for_no_date_that_it_has_learned_beyond() {
    let (shop, mut options) = (Shop::new(100, 300), quick());
    let early = shop.orders.iter().position(|orders| orders[0].0 < 400.0).unwrap();
    options.ask =
        Table::new(vec![Column::text("id", [format!("c{early}")]), Column::text("at", [date(400.0)])]).ok();
    assert_eq!(run(&shop.sheets, LEAVES, "60d", &options).unwrap().0.learned_to(), date(400.0));
    options.at = Some(date(450.0));
    assert!(refusal(run(&shop.sheets, LEAVES, "60d", &options)).contains("has learned from the rows up to"));
}

#[test]
fn too_little_history_names_a_window_that_fits() {
    let shop = Shop::new(100, 300);
    let message = refusal(run(&shop.sheets, LEAVES, "1y", &quick()));
    let fitting = message.split("--within ").nth(1).and_then(|rest| rest.split(' ').next()).expect(&message);
    assert!(run(&shop.sheets, LEAVES, fitting, &quick()).is_ok(), "{fitting}");
}
