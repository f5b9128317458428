use ndarray::Array2;
use nettention_analysis::{Error, LabelFiller};

use crate::clustered;

#[test]
fn the_score_and_the_probabilities_foretell_the_accuracy_on_blanks() {
    let vectors = clustered(3000, 4, 2.0);
    let labels: Vec<_> = (0..3000).map(|row| (row < 1000).then_some(row % 4 * 10)).collect();
    let filler = LabelFiller::fit(vectors.view(), &labels, 100).unwrap();
    assert_eq!(filler.classes(), [0, 10, 20, 30]);
    let probabilities = filler.probabilities(vectors.view()).unwrap();
    let (mut accuracy, mut confidence) = (0.0, 0.0);
    for (row, chances) in probabilities.rows().into_iter().enumerate().skip(1000) {
        let highest = chances.fold(0.0, |a: f32, &b| a.max(b));
        assert!((chances.sum() - 1.0).abs() < 1e-5);
        accuracy += f64::from(chances[row % 4] == highest) / 2000.0;
        confidence += f64::from(highest) / 2000.0;
    }
    let score = filler.score();
    assert!(accuracy > 0.7 && (score.accuracy - accuracy).abs() < 0.04, "{accuracy} {score:?}");
    assert!((confidence - accuracy).abs() < 0.03, "{confidence} {accuracy}");
    assert_eq!((score.folds, score.nodes, score.commonest), (5, 1000, 0.25));
}

#[test]
fn labels_that_can_only_be_memorised_score_no_better_than_chance() {
    let labels: Vec<_> = (0..60).map(|row| Some(row % 2)).collect();
    let filler = LabelFiller::fit(Array2::eye(60).view(), &labels, 100).unwrap();
    assert!(filler.score().accuracy <= 0.6, "{:?}", filler.score());
}

#[test]
fn two_labels_are_enough_and_one_is_not() {
    let vectors = clustered(4, 2, 0.1);
    let filler = LabelFiller::fit(vectors.view(), &[Some(0), Some(1), None, None], 100).unwrap();
    let probabilities = filler.probabilities(vectors.view()).unwrap();
    assert!(probabilities[[2, 0]] > 0.5 && probabilities[[3, 1]] > 0.5);
    let refusal = LabelFiller::fit(vectors.view(), &[Some(0), Some(0), None, None], 100);
    assert!(matches!(refusal, Err(Error::TooFewClasses { found: 1 })));
}
