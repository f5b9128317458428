//! What an outcome means, and what a wrong one is told.

use nettention_database::TableSchema;
use nettention_events::Watch;
use nettention_forecast::{Forecaster, Question};

use crate::shop::{Sheet, Shop, database, quick, refusal, run};

#[test]
fn the_backtest_scores_the_outcome_as_sql_would_work_it_out() {
    let mut shop = Shop::new(100, 250);
    let amounts = Vec::from_iter(shop.sheets[1].rows.iter().map(|row| row[2].parse::<f64>().unwrap()));
    shop.sheets[1].add("status", |row| {
        (if amounts[row] > 30.0 {
            "Late fee"
        } else if amounts[row] > 5.0 {
            "paid"
        } else {
            ""
        })
        .into()
    });
    type Rule = fn(&[f64]) -> Option<f64>;
    let cases: [(&str, Rule); 7] = [
        ("COUNT(Orders.*)", |all| Some(all.len() as f64)),
        ("2 <= count(orders.status)", |all| Some(f64::from(all.iter().filter(|&&x| x > 5.0).count() >= 2))),
        ("sum(amount / 2 + 1)", |all| Some(all.iter().map(|x| x / 2.0 + 1.0).sum())),
        ("avg(orders.amount) filter (where orders.status <> 'paid')", |all| {
            let late = Vec::from_iter(all.iter().filter(|&&x| x > 30.0));
            (!late.is_empty()).then(|| late.iter().copied().sum::<f64>() / late.len() as f64)
        }),
        ("min(orders.amount) > 10", |all| {
            all.iter().copied().reduce(f64::min).map(|least| f64::from(least > 10.0))
        }),
        ("count(*) filter (where status like 'late%' or status is null) > 0", |all| {
            Some(f64::from(all.iter().any(|x| !(5.1..=30.0).contains(x))))
        }),
        ("sum(case when customers.age between 0 and 200 and amount not in (3, 4) then 1 end)", |all| {
            Some(all.iter().filter(|x| ![3.0, 4.0].contains(x)).count() as f64)
        }),
    ];
    for (outcome, rule) in cases {
        let (forecaster, _) = run(&shop.sheets, outcome, "60d", &quick()).unwrap();
        let (window, at) = (forecaster.backtest().cut_offs.last().unwrap(), shop.days - 61.0);
        let active = (0..250).filter(|&id| !shop.between(id, at - 365.0, at).is_empty());
        let answers = Vec::from_iter(active.filter_map(|id| {
            rule(&Vec::from_iter(shop.between(id, at, at + 60.0).iter().map(|order| order.1)))
        }));
        assert_eq!(window.examples, answers.len(), "{outcome}");
        assert!(
            (window.outcome - answers.iter().sum::<f64>() / answers.len() as f64).abs() < 1e-9,
            "{outcome}"
        );
    }
}

#[test]
fn a_wrong_outcome_is_told_where_and_what_there_is() {
    let shop = Shop::new(100, 100);
    for (outcome, words) in [
        (
            "count(ordrs.*) = 0",
            "at character 7: there is no table \"ordrs\"; the tables are \"customers\", \"orders\"",
        ),
        (
            "sum(orders.amout)",
            "at character 12: the table \"orders\" has no column \"amout\"; its columns are",
        ),
        ("count(orders)", "count(orders.*) counts the table's rows"),
        ("count(orders.* = 0", "cannot be read"),
        ("count(orders.*) = 0; drop table orders", "cannot be read"),
        ("median(orders.amount)", "cannot have \"median\""),
        ("count(orders.*) > sum(orders.amount)", "compared with a number"),
        ("sum(orders.amount * customers.plan)", "holds text such as"),
        ("count(orders.*) filter (where customers.plan = 'Gold')", "never holds \"Gold\""),
        ("count(orders.*) >= 0", "the outcome is true for everyone"),
        ("count(customers.*)", "about customers itself"),
    ] {
        let message = refusal(run(&shop.sheets, outcome, "60d", &quick()));
        assert!(message.contains(words), "{outcome}: {message}");
    }
    let deep = format!("sum({}orders.amount{})", "(".repeat(400), ")".repeat(400));
    assert!(refusal(run(&shop.sheets, &deep, "60d", &quick())).contains("cannot be read"));
}

#[test]
fn a_tie_between_two_ways_is_refused_and_through_decides_it() {
    let orders = Shop::new(100, 200).sheets.remove(1);
    let schema =
        TableSchema::new("calls").dated("day").referring(["from"], "people").referring(["to"], "people");
    let mut calls = Sheet::new(schema, &["from", "day", "to"]);
    calls
        .rows
        .extend(orders.rows.iter().map(|row| vec![row[0].clone(), row[1].clone(), format!("c{}", row[2])]));
    let (database, mut question) = (database(&[calls]), Question::new("people", "count(calls.*)", "60d"));
    let fit = |question: &Question| Forecaster::fit(&database, question, &quick(), &Watch::default());
    let message = refusal(fit(&question));
    assert!(
        message.contains("--through 'calls.from'") && message.contains("--through 'calls.to'"),
        "{message}"
    );
    question.through = Some("calls.to".into());
    let by_column = fit(&Question::new("to", "count(calls.*)", "60d")).unwrap();
    assert_eq!(fit(&question).unwrap().backtest(), by_column.backtest());
}
