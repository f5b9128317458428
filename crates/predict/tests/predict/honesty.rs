//! Scores, probabilities and intervals say what comes true.

use nettention_predict::{Error, Target, Warning};
use rand::Rng;

use crate::support::{World, accuracy, among_blank, half, names};

/// With few edges a node's label would come back to it strongly over two of them.
#[test]
fn random_labels_score_at_chance_and_get_unsure_guesses() {
    let mut world = World::new(1600, &[], 100);
    let classes: Vec<u32> = (0..1600).map(|_| world.rng.gen_range(0..2)).collect();
    let (predictor, guesses) = world.fit(&Target::classes(names(2), half(&classes)).unwrap(), false);
    let found = predictor.assessment();
    assert!(found.learners.iter().all(|learner| (learner.value - 0.5).abs() < 0.06), "{found:?}");
    assert!(
        (found.score.value - 0.5).abs() < 0.05 && found.warnings == [Warning::NoBetterThanChance],
        "{found:?}"
    );
    assert!(guesses.probabilities.iter().all(|probability| (0.35..0.65).contains(probability)));

    let numbers: Vec<f64> = (0..1600).map(|_| world.rng.r#gen()).collect();
    let (predictor, _) = world.fit(&Target::numbers(half(&numbers)).unwrap(), false);
    assert!(predictor.assessment().score.value.abs() < 0.03, "{:?}", predictor.assessment());
}

#[test]
fn the_score_and_the_probabilities_foretell_the_accuracy_on_blanks() {
    let mut world = World::new(4000, &[], 100);
    let around = world.around();
    let class = |node: usize| {
        (1.5 + world.x[node] + around[node] + world.rng.gen_range(-0.8..0.8)).clamp(0.0, 2.0) as u32
    };
    let classes: Vec<u32> = (0..4000).map(class).collect();
    let (predictor, guesses) = world.fit(&Target::classes(names(3), half(&classes)).unwrap(), true);
    let (score, right) = (&predictor.assessment().score, accuracy(&guesses, &classes));
    let stated =
        among_blank(4000, |node| guesses.probabilities.row(node).fold(0.0, |top: f32, &p| top.max(p)).into());
    assert!(
        right > 0.6 && (score.value - right).abs() < 0.04 && (stated - right).abs() < 0.03,
        "{right} {stated} {score:?}"
    );
    // Each fold calibrates on only 222 labels, so this estimate is rougher than the final probabilities.
    assert!(score.calibration_error.unwrap() < 0.1, "{score:?}");
}

#[test]
fn intervals_hold_four_truths_in_five_where_errors_are_small_and_where_they_are_large() {
    let mut world = World::new(4000, &[], 100);
    let prices: Vec<f64> = world.x.iter().map(|x| (2.0 * x + world.rng.gen_range(-0.4..0.4)).exp()).collect();
    let (predictor, guesses) = world.fit(&Target::numbers(half(&prices)).unwrap(), true);
    for is_dear in [false, true] {
        let is_counted = |node: usize| (world.x[node] > 0.0) == is_dear;
        let holds =
            |node: usize| (guesses.numbers[node].low..=guesses.numbers[node].high).contains(&prices[node]);
        let share = among_blank(4000, |node| f64::from(is_counted(node) && holds(node)))
            / among_blank(4000, |node| f64::from(is_counted(node)));
        assert!((0.72..0.9).contains(&share), "{share}");
    }
    assert!((predictor.assessment().score.coverage.unwrap() - 0.8).abs() < 0.04);
    assert!(
        guesses
            .numbers
            .iter()
            .all(|number| 0.0 < number.low && number.low <= number.value && number.value <= number.high)
    );
}

#[test]
fn doubt_puts_flipped_labels_first() {
    let world = World::new(1000, &[], 100);
    let is_flipped = |node: usize| node.is_multiple_of(20) && world.x[node].abs() > 0.2;
    let classes: Vec<u32> =
        (0..1000).map(|node| u32::from((world.x[node] > 0.0) != is_flipped(node))).collect();
    let (_, guesses) = world.fit(&Target::classes(names(2), half(&classes)).unwrap(), true);
    let mut doubted: Vec<(f32, usize)> =
        (0..1000).filter_map(|node| Some((guesses.doubts[node]?, node))).collect();
    doubted.sort_by(|a, b| b.0.total_cmp(&a.0));
    let flipped = (0..1000).filter(|&node| is_flipped(node)).count();
    assert_eq!(doubted.len(), 500);
    assert!(doubted[..flipped].iter().filter(|pair| is_flipped(pair.1)).count() * 10 >= 8 * flipped);
}

#[test]
fn columns_that_teach_nothing_are_refused_and_thin_ones_are_flagged() {
    let refusal =
        |target: Result<Target, Error>| target.and_then(|target| target.check()).unwrap_err().to_string();
    assert!(refusal(Target::classes(names(2), half(&[0, 0, 1, 1, 0]))).contains("only 3 nodes have a label"));
    assert!(refusal(Target::classes(names(2), half(&[1; 40]))).contains("every known label is \"c1\""));
    assert!(refusal(Target::numbers(half(&[2.5; 40]))).contains("every known label is \"2.5\""));
    assert!(refusal(Target::numbers([Some(f64::NAN)])).contains("not finite"));
    assert!(refusal(Target::classes(names(2), [Some(2)])).contains("only 2 labels have names"));
    assert!(refusal(Target::classes(names(1001), (0..1001).map(Some))).contains("the limit is 1000"));

    let world = World::new(20, &[], 100);
    let lone: Vec<u32> = (0..20).map(|node| u32::from(node == 4)).collect();
    let (predictor, guesses) = world.fit(&Target::classes(names(2), half(&lone)).unwrap(), false);
    let warnings = &predictor.assessment().warnings;
    assert!(warnings.contains(&Warning::FewLabels { found: 10 }), "{warnings:?}");
    assert!(warnings.contains(&Warning::RareLabels { labels: vec!["c1".into()] }), "{warnings:?}");
    assert!(guesses.probabilities.column(1).iter().all(|rare| (0.005..0.5).contains(rare)), "{guesses:?}");
}
