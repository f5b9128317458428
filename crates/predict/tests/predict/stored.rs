//! The same guesses again: on other threads, and from a stored predictor.

use std::ops::ControlFlow;

use nettention_predict::{Error, Event, Options, Predictor, Target, fit};
use nettention_store::{Format, Stored};

use crate::support::{World, accuracy, go_on, half, names};

fn classes(world: &World) -> Vec<u32> {
    world.around().iter().map(|&mean| u32::from(mean > -0.2) + u32::from(mean > 0.2)).collect()
}

fn target(world: &World) -> Target {
    Target::classes(names(3), half(&classes(world))).unwrap()
}

#[test]
fn one_seed_gives_the_same_guesses_at_any_thread_count() {
    let world = World::new(400, &["pays"], 100);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| world.fit(&target(&world), false))
    });
    assert_eq!((one.0.assessment(), &one.1), (three.0.assessment(), &three.1));
}

#[test]
fn a_stored_predictor_repeats_its_guesses_and_serves_another_graph() {
    let (world, other) = (World::new(800, &[], 100), World::new(500, &[], 101));
    let (predictor, guesses) = world.fit(&target(&world), false);
    let format = Format { kind: "test", version: 1 };
    let (predictor, _) = format.decode::<Predictor>(&format.encode(&predictor, &Stored::default())).unwrap();

    let again = predictor.apply(&world.data(), &target(&world), &go_on).unwrap();
    assert!((1..800).step_by(2).all(|node| again.probabilities.row(node) == guesses.probabilities.row(node)));
    for known in [target(&other), Target::classes(names(3), [None; 500]).unwrap()] {
        assert!(accuracy(&predictor.apply(&other.data(), &known, &go_on).unwrap(), &classes(&other)) > 0.88);
    }
    let directed = World::new(500, &["pays"], 101);
    let refusal = predictor.apply(&directed.data(), &target(&directed), &go_on).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "the predictor learned from an undirected graph, and this one is directed"
    );
}

#[test]
fn the_listener_can_stop_the_work() {
    let world = World::new(200, &[], 100);
    let stop = |event: Event| match event {
        Event::Step { done: 2.., .. } => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    assert!(matches!(
        fit(&world.data(), &target(&world), Options::default(), &stop),
        Err(Error::Interrupted)
    ));
}
