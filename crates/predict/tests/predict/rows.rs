//! A column of dated rows.

use nettention_database::{Column, Database, Schema, Table, TableSchema};
use nettention_eval::metrics::ranking;
use nettention_events::Watch;
use nettention_predict::{Answering, Check, Options, Prediction, RowPredictor, Target, Warning};
use nettention_random::stream;
use rand::Rng;
use rand::seq::SliceRandom;

/// Payments at shops, one a step. Large ones are often fraud, and so are those at a shop during its bad spells.
struct Payments {
    columns: Vec<Column>,
    fraud: Vec<bool>,
    is_dated: bool,
}

impl Payments {
    fn new(count: usize, spell: usize, rate: f64) -> Self {
        let mut rng = stream(100, "payments", 0);
        let shops = Vec::from_iter((0..count).map(|_| rng.gen_range(0..20_u64)));
        let amounts = Vec::from_iter((0..count).map(|_| rng.gen_range(0.0..100.0_f64).round()));
        let is_bad = |row: usize| stream(shops[row], "spell", (row / spell) as u64).gen_bool(0.2);
        let chance =
            |row: usize| rate * (0.03 + 0.6 * f64::from(is_bad(row)) + 0.35 * f64::from(amounts[row] > 90.0));
        let fraud = (0..count).map(|row| rng.gen_bool(chance(row))).collect();
        let columns = vec![
            Column::numbers("step", (0..count).map(|row| row as f64).collect()),
            Column::text("shop", shops.iter().map(|shop| format!("s{shop}"))),
            Column::numbers("amount", amounts),
        ];
        Self { columns, fraud, is_dated: true }
    }

    fn database(&self, rows: usize) -> Database {
        let table = Table::new(self.columns.clone()).unwrap().select(&Vec::from_iter(0..rows as u32));
        let mut schema = TableSchema::new("payments").referring(["shop"], "shops");
        match self.is_dated {
            true => schema.time = Some("step".into()),
            false => schema.ignored.push("step".into()),
        }
        Database::new(vec![("payments".into(), table)], Schema::new(vec![schema])).unwrap()
    }

    fn target(&self, rows: usize, is_blank: impl Fn(usize) -> bool) -> Target {
        let classes = (0..rows).map(|row| (!is_blank(row)).then_some(u32::from(self.fraud[row])));
        Target::classes(vec!["no".into(), "yes".into()], classes).unwrap()
    }

    fn fit(&self, target: &Target, options: &Options) -> (RowPredictor, Prediction) {
        let database = self.database(target.rows());
        RowPredictor::fit(&database.before(f64::INFINITY), 0, target, options, &Watch::default()).unwrap()
    }

    /// The printed AUC, the true one, and the guesses.
    fn scores(&self, is_blank: impl Fn(usize) -> bool) -> (f64, f64, Prediction) {
        let found = self.fit(&self.target(self.fraud.len(), is_blank), &quick()).1;
        let side = |wanted: bool| {
            let rows = (0..self.fraud.len()).filter(|&row| found.guessed[row] && self.fraud[row] == wanted);
            Vec::from_iter(rows.map(|row| f64::from(found.probabilities[[row, 1]])))
        };
        (found.assessment.score.value, ranking(&side(true), &side(false)).unwrap().auc, found)
    }
}

fn quick() -> Options {
    let mut options = Options::default();
    (options.quick, options.label) = (true, "fraud".into());
    options
}

#[test]
fn the_check_sees_labels_as_stale_as_the_blanks_do() {
    let payments = Payments::new(10_000, 400, 1.0);
    let (printed, fresh, found) = payments.scores(|row| row > 6000 && row % 3 == 0);
    assert_eq!(found.assessment.check, Some(Check::AmongBlanks));
    assert!(fresh > 0.8 && (printed - fresh).abs() < 0.04, "{printed} {fresh}");

    let (printed, stale, found) = payments.scores(|row| row >= 8000);
    assert!(matches!(found.assessment.check, Some(Check::Latest { .. })));
    assert!(stale < 0.72 && (0.53..stale + 0.03).contains(&printed), "{printed} {stale}");
}

#[test]
fn shuffled_labels_give_chance_with_times_and_without() {
    let mut payments = Payments::new(4000, 400, 1.0);
    payments.fraud.shuffle(&mut stream(100, "shuffle", 0));
    for is_dated in [true, false] {
        payments.is_dated = is_dated;
        let (printed, _, found) = payments.scores(|row| row % 5 == 0);
        assert!((printed - 0.5).abs() < 0.035, "{printed}");
        assert!(found.assessment.warnings.contains(&Warning::NoBetterThanChance));
    }
}

#[test]
fn a_guess_rests_on_nothing_later_and_a_score_is_not_repeated_for_later_rows() {
    let (payments, is_blank) = (Payments::new(4000, 400, 1.0), |row| row > 2000 && row % 4 == 0);
    let (predictor, fitted) = payments.fit(&payments.target(3000, is_blank), &quick());
    let apply = |rows: usize| {
        let (database, target) = (payments.database(rows), payments.target(rows, is_blank));
        predictor.apply(&database.before(f64::INFINITY), &target, &quick(), &Watch::default()).unwrap()
    };
    let (shorter, same, longer) = (apply(2501), apply(3000), apply(4000));
    for row in (2004..=2500).step_by(4) {
        let chances = [&shorter, &same, &longer].map(|found| found.probabilities[[row, 1]]);
        assert_eq!(chances, [fitted.probabilities[[row, 1]]; 3]);
    }
    assert!(same.score().is_some() && longer.score().is_none());
}

#[test]
fn columns_that_are_filled_with_the_label_are_left_out_unless_trusted() {
    let (mut payments, is_blank) = (Payments::new(3000, 3000, 1.0), |row| row >= 2600);
    let clean = payments.scores(is_blank);
    let is_charged = |row: usize| payments.fraud[row] && !is_blank(row);
    let refunds = (0..3000).map(|row| if is_charged(row) { 5.0 + (row % 7) as f64 } else { 0.0 });
    let notes = (0..3000)
        .map(|row| if is_blank(row) { "" } else { ["fine", "stolen"][usize::from(is_charged(row))] });
    let more = [Column::numbers("refund", refunds.collect()), Column::text("verdict", notes)];
    payments.columns.extend(more);
    let (printed, truth, found) = payments.scores(is_blank);
    let left_out = Vec::from_iter(found.assessment.warnings.iter().filter_map(Warning::left_out));
    assert_eq!((left_out, printed, truth), (vec!["payments.refund", "payments.verdict"], clean.0, clean.1));

    let mut options = quick();
    options.trust.push("payments.refund".into());
    assert!(payments.fit(&payments.target(3000, is_blank), &options).1.assessment.score.value > 0.99);
}

#[test]
fn a_rare_class_is_ranked_and_its_chances_are_not_inflated() {
    let payments = Payments::new(80_000, 80_000, 0.01);
    let (_, truth, found) = payments.scores(|row| row >= 64_000);
    let rare = found.assessment.score.of_rare_class().unwrap();
    assert!(rare.share < 0.003 && rare.ap > 1.8 * rare.share && truth > 0.75, "{rare:?} {truth}");
    let expected: f32 = found.probabilities.column(1).iter().skip(64_000).sum();
    let happened = payments.fraud[..64_000].iter().filter(|&&fraud| fraud).count() as f32 / 4.0;
    assert!((0.7..1.4).contains(&(expected / happened)), "{expected} for {happened}");
}

#[test]
fn a_planted_cause_is_named_and_the_contributions_add_up() {
    let (payments, mut options) = (Payments::new(4000, 4000, 1.0), quick());
    let amounts = payments.columns[2].as_numbers().unwrap();
    let large = Vec::from_iter((3500..4000).filter(|&row| amounts[row] > 92.0));
    (options.why, options.of) = (true, Some(large[0] as u32));
    let found = payments.fit(&payments.target(4000, |row| row >= 3500), &options).1;
    for &row in &large {
        let reason = found.reasons[row].iter().find(|reason| reason.topic == "amount").unwrap();
        assert!(
            reason.effect > 0.05 && reason.fact.starts_with(&format!("amount is {}", amounts[row])),
            "{reason}"
        );
    }
    let account = found.account.unwrap();
    let total = account.usual + account.reasons.iter().map(|reason| reason.effect).sum::<f64>();
    assert!((total - f64::from(found.probabilities[[large[0], 1]])).abs() < 1e-5);
    assert!(
        found.assessment.reasons.iter().any(|reason| reason.direction == "yes: higher where amount is high")
    );
}

#[test]
fn numbers_and_tags_are_learned_from_the_labels_of_the_same_shop() {
    let mut payments = Payments::new(1500, 1500, 1.0);
    let mut rng = stream(100, "shops", 0);
    // Too many shops for each to be a column of its own.
    let shops = Vec::from_iter((0..1500).map(|_| rng.gen_range(0..120_u32)));
    payments.columns[1] = Column::text("shop", shops.iter().map(|shop| format!("s{shop}")));
    let known = |row: usize| (!row.is_multiple_of(10)).then_some(shops[row]);
    let numbers =
        Target::numbers((0..1500).map(|row| Some(f64::from(known(row)? % 17) + rng.gen_range(0.0..2.0))));
    let names = ["a", "b", "c", "d"].map(String::from).into();
    let tags = Target::tags(names, (0..1500).map(|row| known(row).map(|shop| vec![shop % 2, 2 + shop / 60])));
    for (target, is_dated) in [(numbers.unwrap(), true), (tags.unwrap(), false)] {
        payments.is_dated = is_dated;
        let found = payments.fit(&target, &quick()).1;
        assert!(found.assessment.score.value > 0.8, "{:?}", found.assessment.score);
        assert_eq!(found.assessment.answering, Answering::Blend);
        assert!(found.doubts.iter().zip(&found.guessed).all(|(doubt, guessed)| doubt.is_some() != *guessed));
    }
}
