//! `nettention forecast`, on a small shop.

use std::io::Read;

use crate::predict::{number, parsed};
use crate::support::{Folder, fixture};

const LEAVING: &str =
    "forecast shop --entity customers --outcome count(orders.*)=0 --within 60d --quick --out out.csv";

/// 300 customers with their orders and payments, in the folder `shop`.
pub fn shop() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("shop")).unwrap();
    for name in ["customers", "orders", "payments"] {
        let (file, mut text) =
            (std::fs::File::open(fixture(&format!("shop/{name}.csv.gz"))).unwrap(), String::new());
        flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
        folder.write(&format!("shop/{name}.csv"), text);
    }
    folder
}

/// The saved file `name` of the fixtures gives the table beside it.
pub fn assert_as_stored(command: &str, name: &str) {
    let (folder, stored) = (shop(), fixture("shop-models").join(name));
    std::fs::copy(stored.with_extension("safetensors"), folder.path("saved")).unwrap();
    folder.ok(&format!("{command} shop --model saved --out out.csv"));
    let expected = parsed(&std::fs::read_to_string(stored.with_extension("csv")).unwrap());
    let found = parsed(&folder.text("out.csv"));
    for (expected, found) in expected.iter().rev().zip(found.iter().rev()) {
        for (column, cell) in expected {
            let is_near = |value: f64| (value - number(found, column)).abs() < 1e-3 * value.abs().max(1.0);
            assert!(
                *cell == found[column] || cell.parse().is_ok_and(is_near),
                "{name}: {expected:?} {found:?}"
            );
        }
    }
    assert!(expected.len() >= 100 && found.len() >= expected.len());
}

#[test]
fn stored_forecasters_give_the_forecasts_that_they_gave() {
    assert_as_stored("forecast", "leaving-1");
    assert_as_stored("forecast", "spend-1");
}

#[test]
fn everyone_gets_a_forecast_and_rewritten_columns_are_named() {
    let folder = shop();
    let printed = folder.ok(&format!("{LEAVING} --why"));
    for line in ["Backtest on the latest", "AUC by chance", "came true", "Acting on the top tenth", "orders"]
    {
        assert!(printed.out.contains(line), "{line:?} in {}", printed.out);
    }
    let left_out = Vec::from_iter(printed.err.lines().filter_map(|line| line.split("--trust ").nth(1)));
    assert_eq!(left_out.len(), 2, "{}", printed.err);
    assert!(left_out[0].contains("customers.last_login") && left_out[1].contains("customers.total_orders"));
    assert!(folder.text("out.csv").starts_with("id,at,forecast,why\n"));
    let rows = parsed(&folder.text("out.csv"));
    assert_eq!(rows.len(), 300);
    assert!(rows.iter().all(|row| (0.0..=1.0).contains(&number(row, "forecast"))));
    assert!(folder.text("out.csv").lines().skip(1).all(|line| line.contains("(usually ")));

    let is_repeated =
        |line: &str| line.contains("no orders for") && line.contains("no payments of orders for");
    assert!(!folder.text("out.csv").lines().any(is_repeated));

    let account = &folder.json(&format!("{LEAVING} --json --of {}", rows[7]["id"]))["account"];
    let effects =
        account["reasons"].as_array().unwrap().iter().map(|reason| reason["effect"].as_f64().unwrap());
    assert!(
        (account["usual"].as_f64().unwrap() + effects.sum::<f64>() - number(&rows[7], "forecast")).abs()
            < 1e-5
    );
}

#[test]
fn a_saved_forecaster_gives_no_score_for_later_rows() {
    let folder = shop();
    folder.ok(&format!("{LEAVING} --at 2025-07-01 --save saved"));
    assert!(folder.ok("forecast shop --model saved --at 2025-07-01 --out again.csv").out.contains("AUC"));
    assert_eq!(folder.text("again.csv"), folder.text("out.csv"));
    let later = folder.ok("forecast shop --model saved --out later.csv").out;
    assert!(later.contains("has not been tested on the later ones") && !later.contains("AUC"), "{later}");
    folder.refuses("forecast shop --model saved --within 30d --out no.csv", 1, "another question");
    folder.refuses(
        "forecast shop --model saved --at 2025-01-01 --out no.csv",
        1,
        "has learned from the rows up to",
    );
    folder.refuses("predict shop --model saved --out no.csv", 1, "this is a forecaster");
}

#[test]
fn an_order_of_a_stranger_changes_no_saved_forecast() {
    let folder = shop();
    folder.ok(&format!("{} --at 2025-07-01 --save saved", LEAVING.replace("customers", "customer_id")));
    let orders = folder.text("shop/orders.csv");
    let mut lines = orders.lines().map(|line| Vec::from_iter(line.split(',')));
    let (header, mut order) = (lines.next().unwrap(), lines.next().unwrap());
    order[0] = "999999";
    order[header.iter().position(|&name| name == "customer_id").unwrap()] = "888888";
    folder.write("shop/orders.csv", format!("{orders}{}\n", order.join(",")));
    folder.ok("forecast shop --model saved --at 2025-07-01 --out again.csv");
    assert_eq!(folder.text("again.csv"), folder.text("out.csv"));
}

#[test]
fn asked_rows_come_back_in_their_order() {
    let folder = shop();
    folder.write("ask.csv", "id,at\n11,2025-09-01\n1,2025-07-01\n11,2025-07-01\n");
    folder.ok(&format!("{LEAVING} --ask ask.csv"));
    let rows = parsed(&folder.text("out.csv"));
    let asked = Vec::from_iter(rows.iter().map(|row| format!("{} {}", row["id"], row["at"])));
    assert_eq!(asked, ["11 2025-09-01", "1 2025-07-01", "11 2025-07-01"]);
}

#[test]
fn a_bad_question_is_refused_with_what_there_is() {
    let folder = shop();
    for (from, to, cause) in [
        ("orders.*", "order.*", r#""customers", "orders", "payments""#),
        ("count(orders.*)=0", "sum(payments.amont)", "amount"),
        ("entity customers", "entity clients", "customers"),
        ("60d", "60", "such as 30min"),
        ("60d", "2y", "--within"),
        ("--quick", "--at 2031-01-01", "everyone would look gone"),
        ("--quick", "--trust customers.age", "customers.age"),
        ("out.csv", "shop/orders.csv", "orders.csv"),
    ] {
        folder.refuses(&LEAVING.replace(from, to), 1, cause);
    }
}
