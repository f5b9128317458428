//! An export knows the future of its own past.

use nettention_database::TableSchema;
use nettention_random::stream;
use rand::Rng;

use crate::shop::{LEAVES, Sheet, Shop, date, quick, run};

/// Columns as an export would write them, under names that give nothing away.
fn rewrite(shop: &Shop, sheet: &mut Sheet, customer: impl Fn(usize) -> usize) {
    let past = |row: usize| shop.between(customer(row), 0.0, shop.days);
    let last = |row: usize| past(row).last().unwrap().0;
    let (has_left, mut rng) = (|row: usize| shop.leaves[customer(row)] < shop.days, stream(0, "noise", 0));
    let noise = Vec::from_iter(shop.orders.iter().map(|_| rng.gen_range(0.5..2.0)));
    sheet.add("a", |row| past(row).len().to_string());
    sheet.add("b", |row| past(row).iter().map(|order| order.1).sum::<f64>().to_string());
    sheet.add("c", |row| date((last(row) + 3.0 * noise[customer(row)]).floor().min(shop.days - 1.0)));
    sheet.add("d", |row| (shop.days - last(row)).to_string());
    sheet.add("e", |row| (if last(row) < shop.days - 90.0 { "lapsed" } else { "current" }).into());
    sheet.add("f", |row| u8::from(has_left(row)).to_string());
    sheet.add("h", |row| (if past(row).len() > 10 { "loyal" } else { "casual" }).into());
    sheet.add("g", |row| (10.0 * past(row).len() as f64 * noise[customer(row)]).round().to_string());
}

fn left_out(sheets: &[Sheet], shop: &Shop) -> (Vec<String>, f64, f64) {
    let (forecaster, forecast) = run(sheets, LEAVES, "60d", &quick()).unwrap();
    let mut names =
        Vec::from_iter(forecaster.leaks().iter().filter(|leak| leak.is_left_out).map(|leak| leak.name()));
    names.sort();
    (names, forecaster.backtest().score.value, shop.true_auc(&forecast))
}

#[test]
fn rewritten_columns_are_left_out_and_lasting_traits_are_kept() {
    for seed in 100..102 {
        let shop = Shop::new(seed, 1200);
        let (none, _, clean) = left_out(&shop.sheets, &shop);
        assert_eq!(none, [""; 0]);
        for (sheet, name) in ["customers", "orders"].into_iter().enumerate() {
            let mut sheets = shop.sheets.clone();
            rewrite(&shop, &mut sheets[sheet], |row| shop.sheets[sheet].rows[row][0][1..].parse().unwrap());
            let (names, _, truth) = left_out(&sheets, &shop);
            assert_eq!(
                names,
                Vec::from_iter("abcdefgh".chars().map(|column| format!("{name}.{column}"))),
                "{seed}"
            );
            assert_eq!(truth, clean);
        }
    }
}

#[test]
fn a_date_that_is_set_once_is_read_as_it_stood_and_its_companions_go() {
    let mut shop = Shop::new(100, 1200);
    let (clean, leaves, days) = (left_out(&shop.sheets, &shop).2, shop.leaves.clone(), shop.days);
    let if_left = |row: usize, text: String| if leaves[row] < days - 1.0 { text } else { String::new() };
    shop.sheets[0].add("cancelled_at", |row| if_left(row, date(leaves[row].floor())));
    shop.sheets[0].add("reason", |row| if_left(row, ["price", "moved"][row % 2].into()));
    let mut gone = Sheet::new(TableSchema::new("gone").referring(["customer"], "customers"), &["customer"]);
    gone.rows.extend((0..1200).filter(|&row| leaves[row] < days).map(|row| vec![format!("c{row}")]));
    shop.sheets.push(gone);
    let (names, printed, truth) = left_out(&shop.sheets, &shop);
    assert_eq!(names, ["customers.reason", "gone.*"]);
    assert!(truth > clean + 0.01 && printed < truth + 0.03, "{clean} {printed} {truth}");
}

#[test]
fn a_trusted_column_is_read_and_flatters() {
    let (mut shop, mut options) = (Shop::new(100, 1200), quick());
    let mut customers = shop.sheets[0].clone();
    rewrite(&shop, &mut customers, |row| row);
    shop.sheets[0] = customers;
    options.trust = vec!["customers.a".into()];
    let (forecaster, forecast) = run(&shop.sheets, LEAVES, "60d", &options).unwrap();
    assert!(forecaster.leaks().iter().all(|leak| leak.column != "a"));
    let (printed, truth) = (forecaster.backtest().score.value, shop.true_auc(&forecast));
    assert!(printed > truth + 0.03, "{printed} {truth}");
}
