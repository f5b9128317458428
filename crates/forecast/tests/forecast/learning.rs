//! What is learned, how it is explained, and what a saved forecaster does with it.

use nettention_events::Watch;
use nettention_forecast::{Forecaster, Options};

use crate::shop::{LEAVES, Shop, database, quick, refusal, run};

#[test]
fn the_printed_score_is_near_the_true_one_and_beats_the_simple_rules() {
    let shop = Shop::new(101, 2000);
    let (forecaster, forecast) = run(&shop.sheets, LEAVES, "60d", &Options::default()).unwrap();
    let (score, truth) = (&forecaster.backtest().score, shop.true_auc(&forecast));
    assert!(truth > 0.88 && (score.value - truth).abs() < 0.04, "{score:?} against {truth}");
    assert!(
        score.value > score.simple.unwrap() + 0.01 && score.value > score.last_window + 0.05,
        "{score:?}"
    );
    assert!(score.examples >= 500 && score.calibration_error.unwrap() < 0.06, "{score:?}");
}

#[test]
fn amounts_are_expected_values_with_intervals_that_hold() {
    let shop = Shop::new(102, 1500);
    let (_, forecast) = run(&shop.sheets, "sum(orders.amount)", "60d", &quick()).unwrap();
    let spent =
        |id: usize| shop.between(id, shop.days, shop.days + 60.0).iter().map(|order| order.1).sum::<f64>();
    let (expected, total): (f64, f64) = (forecast.values.iter().sum(), (0..1500).map(spent).sum());
    assert!((expected / total - 1.0).abs() < 0.12, "{expected} for {total}");
    let holds = (0..1500).filter(|&id| {
        (forecast.intervals[id][0] - 1e-3..=forecast.intervals[id][1] + 1e-3).contains(&spent(id))
    });
    assert!((1100..1420).contains(&holds.count()) && forecast.values.iter().all(|&value| value >= 0.0));
}

#[test]
fn a_planted_cause_is_named_and_the_contributions_add_up() {
    let (shop, mut options) = (Shop::new(103, 1200), Options::default());
    // New and on the basic plan, so nothing but the plan says that they will leave.
    let is_new =
        |&id: &usize| shop.sheets[0].rows[id][2] == "basic" && shop.orders[id][0].0 > shop.days - 15.0;
    let new = Vec::from_iter((0..1200).filter(is_new));
    (options.why, options.of) = (true, Some(format!("c{}", new[0])));
    let (forecaster, forecast) = run(&shop.sheets, LEAVES, "60d", &options).unwrap();
    let names_it = |&&id: &&usize| {
        forecast.reasons[id]
            .iter()
            .any(|reason| reason.fact == "plan is basic (usually gold)" && reason.effect > 0.05)
    };
    assert!(10 * new.iter().filter(names_it).count() >= 9 * new.len(), "{:?}", forecast.reasons[new[0]]);
    let plan = forecaster.backtest().reasons.iter().find(|reason| reason.topic == "plan").unwrap();
    assert!(
        ["lower where plan is gold", "higher where plan is basic"].contains(&&*plan.direction),
        "{plan:?}"
    );

    let of = |id: &str, options: &mut Options| {
        options.of = Some(id.into());
        forecaster.forecast(&database(&shop.sheets), options, &Watch::default()).unwrap().account.unwrap()
    };
    let (first, second) = (forecast.account.unwrap(), of("c5", &mut options));
    let total = first.usual + first.reasons.iter().map(|reason| reason.effect).sum::<f64>();
    assert!((total - forecast.values[new[0]]).abs() < 1e-6 && (first.usual - second.usual).abs() < 1e-5);
    assert_ne!(first.answer, second.answer);
}

#[test]
fn one_seed_gives_the_same_bytes_at_any_thread_count() {
    let shop = Shop::new(104, 1500);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (forecaster, forecast) =
            pool.install(|| run(&shop.sheets, LEAVES, "30d", &Options::default())).unwrap();
        (forecaster.to_bytes(), forecast)
    });
    assert!(one == three);
}

#[test]
fn a_saved_forecaster_repeats_itself_and_refuses_changed_columns() {
    let (shop, mut options) = (Shop::new(105, 800), quick());
    let (forecaster, forecast) = run(&shop.sheets, "sum(orders.amount)", "60d", &options).unwrap();
    let saved = Forecaster::from_bytes(&forecaster.to_bytes()).unwrap();
    let changed = |sheet: usize, column: usize, cell: fn(&str) -> String| {
        let mut sheets = shop.sheets.clone();
        sheets[sheet].rows.iter_mut().for_each(|row| row[column] = cell(&row[column]));
        database(&sheets)
    };
    let apply = |database, options: &Options| saved.forecast(&database, options, &Watch::default());
    assert_eq!(apply(changed(1, 2, |cell| cell.into()), &options).unwrap(), forecast);
    assert!(
        refusal(apply(changed(0, 2, |_| String::new()), &options)).contains("relies on plan, which is blank")
    );
    let in_cents = changed(1, 2, |cell| format!("{cell}00"));
    let message = refusal(apply(in_cents.clone(), &options));
    assert!(
        message.contains("amount in orders, which seems to be in other units")
            && message.contains("--allow-drift"),
        "{message}"
    );
    options.allow_drift = true;
    assert!(apply(in_cents, &options).is_ok());
}
