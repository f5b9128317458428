//! Expected values are scikit-learn's on the same inputs.

use ndarray::{Array2, array, s};
use nettention_eval::{
    Classifier, Error, Logistic, MAX_CLASSES, Similarity, TRIALS, classification, clustering, dataset,
    link_prediction, metrics, split,
};
use nettention_random::stream;
use rand::Rng;

#[track_caller]
fn assert_near(found: impl IntoIterator<Item = impl Into<f64>>, expected: &[f64], within: f64) {
    let found: Vec<f64> = found.into_iter().map(Into::into).collect();
    assert_eq!(found.len(), expected.len());
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within),
        "{found:?} is not {expected:?}"
    );
}

fn table() -> Array2<f32> {
    Array2::from_shape_fn((30, 4), |(i, j)| {
        ((i * 37 + j * 11 + i * j * 5) % 23) as f32 / 23.0 + if j == i % 3 { 0.5 } else { 0.0 }
    })
}

/// Node `i` has class `i % classes`, which raises that column by `signal`.
fn blobs(nodes: usize, classes: usize, signal: f32) -> (Array2<f32>, Vec<Option<usize>>) {
    let mut rng = stream(0, "blobs", 0);
    let value =
        |(node, column)| rng.gen_range(-1.0..1.0) + if column == node % classes { signal } else { 0.0 };
    (
        Array2::from_shape_fn((nodes, classes + 5), value),
        (0..nodes).map(|node| Some(node % classes)).collect(),
    )
}

#[test]
fn f1_and_nmi_match_scikit_learn() {
    let (truth, guesses) = ([0, 0, 0, 1, 1, 2, 2, 2, 2, 5], [0, 1, 0, 1, 1, 2, 0, 3, 2, 2]);
    let (f1, nmi) = (metrics::f1(&truth, &guesses).unwrap(), metrics::nmi(&truth, &guesses).unwrap());
    assert_near([f1.micro, f1.macro_, nmi], &[0.6, 0.407619047619, 0.545163029449], 1e-10);
    assert_near(
        [metrics::nmi(&[1, 1], &[0, 0]).unwrap(), metrics::nmi(&[0, 1], &[0, 0]).unwrap()],
        &[1.0, 0.0],
        0.0,
    );
}

#[test]
fn auc_and_ap_match_scikit_learn_with_ties_at_zero() {
    let ranking = metrics::ranking(&[0.9, 0.0, 0.4, 0.4, -1.0], &[0.4, -0.0, 0.0, -2.0, 0.95, -1.5]).unwrap();
    assert_near([ranking.auc, ranking.ap], &[0.633333333333, 0.551111111111], 1e-10);
}

#[test]
fn logistic_matches_scikit_learn_whichever_class_is_more_frequent() {
    let rare = [2.64589, -0.27539, -0.73781, -0.05519, -1.89538];
    let tied = [-0.15205, -0.55761, -0.10168, -0.89833, 0.95610];
    for (every, expected) in [(3, rare), (2, tied)] {
        for (flipped, sign) in [(false, 1.0), (true, -1.0)] {
            let targets: Vec<bool> = (0..30).map(|row| (row % every == 0) != flipped).collect();
            let model = Logistic::fit(table().view(), &targets, 2.0).unwrap();
            let found = model.weights().to_vec().into_iter().chain([model.intercept()]);
            assert_near(found, &expected.map(|weight| weight * sign), 5e-3);
        }
    }
}

#[test]
fn logistic_takes_unscaled_and_empty_columns() {
    let features = table() * array![1000.0, 0.0, 0.001, 50.0] + array![500.0, 0.0, 0.0, 0.0];
    let targets: Vec<bool> = (0..30).map(|row| row % 3 == 0).collect();
    let model = Logistic::fit(features.view(), &targets, 1.0).unwrap();
    // At the optimum, the probabilities sum to the number of positives.
    assert_near([model.probabilities(features.view()).unwrap().sum()], &[10.0], 0.01);
    assert!(model.weights()[0] > 0.0 && model.weights()[1] == 0.0);
}

#[test]
fn class_probabilities_match_scikit_learn() {
    let labels: Vec<usize> = (0..30).map(|row| 10 * (row % 3)).collect();
    let classifier = Classifier::fit(table().view(), &labels).unwrap();
    let first = table().slice_move(s![..2, ..]);
    let expected = [0.16015, 0.12168, 0.71817, 0.38649, 0.58503, 0.02847];
    assert_near(classifier.probabilities(first.view()).unwrap(), &expected, 2e-3);
    assert_eq!(classifier.classes(), [0, 10, 20]);
    assert_eq!(classifier.predict(first.view()).unwrap(), [20, 10]);
}

#[test]
fn signal_scores_high_and_noise_at_chance() {
    let (clear, labels) = blobs(400, 4, 5.0);
    assert!(classification(clear.view(), &labels, 0.3, 0).unwrap().macro_ > 0.99);
    assert!(clustering(clear.view(), &labels, 0).unwrap() > 0.99);
    let (noise, _) = blobs(400, 4, 0.0);
    assert_near([classification(noise.view(), &labels, 0.3, 0).unwrap().micro], &[0.25], 0.04);
    assert!(clustering(noise.view(), &labels, 0).unwrap() < 0.05);
    let (many, labels) = blobs(800, 40, 20.0);
    assert!(classification(many.view(), &labels, 0.5, 0).unwrap().micro > 0.98);
}

#[test]
fn unlabelled_nodes_take_no_part() {
    let (mut vectors, mut labels) = blobs(200, 3, 1.0);
    labels[150..].fill(None);
    vectors.slice_mut(s![150.., ..]).fill(f32::NAN);
    let alone = classification(vectors.slice(s![..150, ..]), &labels[..150], 0.5, 1).unwrap();
    assert_eq!(classification(vectors.view(), &labels, 0.5, 1).unwrap(), alone);
    let data = dataset(vectors.view(), &labels).unwrap();
    assert_eq!((data.records.dim(), data.targets[149]), ((150, 8), 2));
}

#[test]
fn rare_classes_single_classes_and_zero_vectors_are_scored() {
    let (vectors, mut labels) = blobs(60, 2, 5.0);
    labels[0] = Some(7);
    assert!(classification(vectors.view(), &labels, 0.5, 0).unwrap().micro > 0.9);
    assert_eq!(classification(vectors.view(), &[Some(3); 60], 0.1, 0).unwrap().micro, 1.0);
    assert_eq!(clustering(vectors.view(), &[Some(3); 60], 0).unwrap(), 1.0);
    assert_eq!(classification(vectors.slice(s![..2, ..]), &labels[..2], 0.1, 0).unwrap().micro, 0.0);
    let zeros = Array2::zeros((60, 3));
    assert!(classification(zeros.view(), &labels, 0.5, 0).unwrap().micro < 0.55);
    assert_eq!(clustering(zeros.view(), &labels, 0).unwrap(), 0.0);
}

#[test]
fn scores_follow_the_seed_and_not_the_threads() {
    let (vectors, labels) = blobs(500, 3, 0.8);
    let score = |threads, seed| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let f1 = classification(vectors.view(), &labels, 0.3, seed).unwrap();
            (f1, clustering(vectors.view(), &labels, seed).unwrap())
        })
    };
    assert_eq!(score(1, 0), score(3, 0));
    assert_ne!(score(1, 0), score(1, 1));
}

#[test]
fn the_published_splits_are_the_protocols() {
    let (vectors, labels) = blobs(100, 3, 0.8);
    let rows = |nodes: &[usize]| vectors.select(ndarray::Axis(0), nodes);
    let classes = |nodes: &[usize]| nodes.iter().map(|node| node % 3).collect::<Vec<_>>();
    let micro = |trial| {
        let (train, test) = split(100, 0.3, 7, trial);
        assert!(train.len() == 30 && test.len() == 70 && !test.iter().any(|node| train.contains(node)));
        let guesses =
            Classifier::fit(rows(&train).view(), &classes(&train)).unwrap().predict(rows(&test).view());
        metrics::f1(&classes(&test), &guesses.unwrap()).unwrap().micro / TRIALS as f64
    };
    let expected = classification(vectors.view(), &labels, 0.3, 7).unwrap().micro;
    assert_near([(0..TRIALS).map(micro).sum::<f64>()], &[expected], 1e-9);
}

#[test]
fn distance_ignores_length_and_the_inner_product_does_not() {
    let vectors = array![[1.0, 0.0], [0.1, 0.0], [5.0, 5.0], [0.0, 0.0]];
    let auc =
        |similarity| link_prediction(vectors.view(), &[(0, 1)], &[(0, 2), (0, 3)], similarity).unwrap().auc;
    assert_eq!((auc(Similarity::Distance), auc(Similarity::InnerProduct)), (1.0, 0.5));
}

#[test]
fn bad_input_is_refused() {
    let (mut vectors, labels) = blobs(20, 2, 1.0);
    let links = |positives: &[(u32, u32)]| {
        link_prediction(vectors.view(), positives, &[(0, 1)], Similarity::Distance)
    };
    assert!(matches!(links(&[(0, 20)]), Err(Error::Node { node: 20, .. })));
    assert!(matches!(links(&[]), Err(Error::TooFew { .. })));
    assert!(matches!(classification(vectors.view(), &labels[1..], 0.5, 0), Err(Error::Labels { .. })));
    assert!(matches!(classification(vectors.view(), &labels, f64::NAN, 0), Err(Error::Range { .. })));
    assert!(matches!(clustering(vectors.view(), &[None; 20], 0), Err(Error::TooFew { .. })));
    assert!(matches!(Logistic::fit(vectors.view(), &[true; 20], 1.0), Err(Error::TooFew { .. })));
    let classifier = Classifier::fit(vectors.view(), &[0; 20]).unwrap();
    assert!(matches!(classifier.predict(table().view()), Err(Error::Width { .. })));
    vectors[[3, 1]] = f32::INFINITY;
    assert!(matches!(classification(vectors.view(), &labels, 0.5, 0), Err(Error::NotFinite { row: 3 })));
    let names: Vec<_> = (0..=MAX_CLASSES).map(Some).collect();
    let refusal = classification(Array2::ones((names.len(), 1)).view(), &names, 0.1, 0);
    assert!(matches!(refusal, Err(Error::TooManyClasses { .. })));
}
