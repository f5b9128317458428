use ndarray::Array2;
use nettention_predict::{Probe, Target};
use nettention_random::stream;
use rand::Rng;

/// Row `i` lies around the `i % clusters`-th of some random points.
fn clustered(rows: usize, clusters: usize, noise: f32) -> Array2<f32> {
    let mut rng = stream(100, "clusters", 0);
    let centres = Array2::from_shape_simple_fn((clusters, 16), || rng.gen_range(-1.0..1.0));
    Array2::from_shape_fn((rows, 16), |(row, at)| {
        centres[[row % clusters, at]] + rng.gen_range(-noise..noise)
    })
}

/// The first `known` rows are labelled `row % classes`.
fn fit(vectors: &Array2<f32>, classes: u32, known: u32) -> Result<Probe, nettention_predict::Error> {
    let labels = (0..vectors.nrows() as u32).map(|row| (row < known).then_some(row % classes));
    let target = Target::classes((0..classes).map(|class| class.to_string()).collect(), labels)?;
    Probe::fit(vectors.view(), &target, 100)
}

#[test]
fn the_score_and_the_probabilities_foretell_the_accuracy_on_blanks() {
    let vectors = clustered(3000, 4, 2.0);
    let probe = fit(&vectors, 4, 1000).unwrap();
    let probabilities = probe.probabilities(vectors.view()).unwrap();
    let (mut accuracy, mut confidence) = (0.0, 0.0);
    for (row, chances) in probabilities.rows().into_iter().enumerate().skip(1000) {
        let highest = chances.fold(0.0, |a: f32, &b| a.max(b));
        assert!((chances.sum() - 1.0).abs() < 1e-5);
        accuracy += f64::from(chances[row % 4] == highest) / 2000.0;
        confidence += f64::from(highest) / 2000.0;
    }
    let score = probe.score();
    assert!(accuracy > 0.7 && (score.accuracy - accuracy).abs() < 0.04, "{accuracy} {score:?}");
    assert!((confidence - accuracy).abs() < 0.03, "{confidence} {accuracy}");
    assert_eq!((score.folds, score.nodes, score.commonest), (5, 1000, 0.25));
}

#[test]
fn labels_that_can_only_be_memorised_score_no_better_than_chance() {
    let score = fit(&Array2::eye(60), 2, 60).unwrap().score();
    assert!(score.accuracy <= 0.6, "{score:?}");
}

#[test]
fn two_labels_are_enough_and_one_is_not() {
    let vectors = clustered(4, 2, 0.1);
    let probabilities = fit(&vectors, 2, 2).unwrap().probabilities(vectors.view()).unwrap();
    assert!(probabilities[[2, 0]] > 0.5 && probabilities[[3, 1]] > 0.5);
    assert!(fit(&vectors, 1, 2).is_err());
}
