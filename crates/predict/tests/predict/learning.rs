//! Each kind of column and of evidence is learned.

use ndarray::Array2;
use nettention_graph::generate::Planted;
use nettention_graph::{Direction, Relation};
use nettention_predict::{Data, Options, Probe, Target, TargetKind, Warning, fit};

use crate::support::{World, accuracy, among_blank, go_on, half, names};

#[test]
fn a_rule_about_the_neighbours_is_found_named_and_beyond_the_table() {
    let world = World::new(1200, &[], 100);
    let classes: Vec<u32> = world.around().iter().map(|&mean| u32::from(mean > 0.0)).collect();
    let (predictor, guesses) = world.fit(&Target::classes(names(2), half(&classes)).unwrap(), false);
    let found = predictor.assessment();
    assert!(accuracy(&guesses, &classes) > 0.95);
    assert!(found.score.value > 0.98 && found.score.table_alone.unwrap() < 0.58, "{found:?}");
    let scores: Vec<_> =
        found.learners.iter().map(|learner| (&learner.name[..], learner.value > 0.95)).collect();
    assert_eq!(scores, [("linear", false), ("trees", true), ("network", true)]);
    assert_eq!(found.reasons[0].topic, "the neighbours' x");
    assert!(
        found.reasons[1..].iter().all(|reason| reason.effect < 0.05) && found.warnings.is_empty(),
        "{found:?}"
    );
}

#[test]
fn types_and_directions_are_kept_apart() {
    let world = World::new(1000, &["pays", "calls"], 100);
    let calls =
        world.graph.relation_matrix(&Relation::new(Some(world.graph.edge_types()[1]), false, Direction::Out));
    let sums: Vec<f64> = calls
        .outer_iterator()
        .map(|row| row.indices().iter().map(|&other| world.x[other as usize]).sum())
        .collect();
    let (predictor, _) = world.fit(&Target::numbers(half(&sums)).unwrap(), false);
    let learners = &predictor.assessment().learners;
    assert!(learners[1].value > 0.9 && learners[2].value > 0.8, "{learners:?}");
}

#[test]
fn nearby_labels_carry_communities_that_nothing_else_shows() {
    let mut planted = Planted::default();
    (planted.nodes, planted.edges, planted.attributes, planted.attributes_per_node) = (600, 3000, 3, 1);
    planted.attribute_signal = 0.0;
    let (graph, communities) = planted.generate(100);
    let (classes, vectors) =
        (Vec::from_iter(communities.iter().map(|&at| at as u32)), Array2::zeros((600, 2)));
    let (data, target) =
        (Data::new(&graph, vectors.view(), &[]).unwrap(), Target::classes(names(3), half(&classes)));
    let (predictor, guesses) = fit(&data, &target.unwrap(), Options::default(), &go_on).unwrap();
    assert!(accuracy(&guesses, &classes) > 0.93);
    assert_eq!(predictor.assessment().reasons[0].topic, "the known label nearby");
}

#[test]
fn tags_are_learned_apart() {
    let world = World::new(800, &[], 100);
    let of_node = |(&own, around): (&f64, f64)| {
        [own > 0.0, own <= 0.0, around > 0.0]
            .into_iter()
            .zip(0..)
            .filter(|pair| pair.0)
            .map(|pair| pair.1)
            .collect()
    };
    let tags: Vec<Vec<u32>> = world.x.iter().zip(world.around()).map(of_node).collect();
    let target = Target::tags(names(3), half(&tags)).unwrap();
    let is_right = |probabilities: &Array2<f32>, node| {
        f64::from(
            TargetKind::Tags
                .chosen(probabilities.row(node))
                .into_iter()
                .map(|at| at as u32)
                .eq(tags[node].clone()),
        )
    };
    let (predictor, guesses) = world.fit(&target, false);
    assert!(among_blank(800, |node| is_right(&guesses.probabilities, node)) > 0.93);
    assert!(predictor.assessment().score.value > 0.95 && predictor.assessment().score.commonest < 0.7);

    let around = world.around();
    let vectors = Array2::from_shape_fn((800, 2), |(node, at)| [world.x[node], around[node]][at] as f32);
    let probabilities =
        Probe::fit(vectors.view(), &target, 100).unwrap().probabilities(vectors.view()).unwrap();
    assert!(among_blank(800, |node| is_right(&probabilities, node)) > 0.93);
}

#[test]
fn a_rare_yes_in_a_columns_far_tail_is_found_and_that_column_is_suspect() {
    let world = World::new(3000, &[], 100);
    let classes: Vec<u32> = world.x.iter().map(|&x| u32::from(x > 0.95)).collect();
    let (predictor, _) = world.fit(&Target::classes(names(2), half(&classes)).unwrap(), true);
    let found = predictor.assessment();
    let rare = found.score.rare.as_ref().unwrap();
    assert!(
        rare.label == "c1" && rare.share < 0.04 && rare.ap > 0.85 && rare.top_precision > 0.8,
        "{rare:?}"
    );
    assert!(matches!(&found.warnings[..], [Warning::Giveaway { column, .. }] if column == "x"), "{found:?}");
}

#[test]
fn a_large_graph_is_learned_on_sampled_batches() {
    let world = World::new(61_000, &[], 100);
    let known = world
        .around()
        .into_iter()
        .enumerate()
        .map(|(node, mean)| (node < 240).then_some(u32::from(mean > 0.0)));
    let (predictor, _) = world.fit(&Target::classes(names(2), known).unwrap(), false);
    let found = predictor.assessment();
    assert!(found.score.folds == 3 && found.learners[2].value > 0.85, "{found:?}");
}

#[test]
fn amounts_are_told_from_codes() {
    let repeated = |values: &[f64]| TargetKind::of_numbers(&values.repeat(5));
    let run = |first: u32, count: u32| Vec::from_iter((first..first + count).map(f64::from));
    for codes in [vec![-1.0, 1.0], vec![0.5, 1.5], run(1, 5), run(0, 40), vec![10.0, 20.0, 30.0]] {
        assert_eq!(repeated(&codes), TargetKind::Class, "{codes:?}");
    }
    for amounts in [vec![1.0, 1.5, 2.0], run(18, 40), run(0, 200)] {
        assert_eq!(repeated(&amounts), TargetKind::Number, "{amounts:?}");
    }
    assert_eq!(TargetKind::of_numbers(&run(1, 12)), TargetKind::Number);
}
