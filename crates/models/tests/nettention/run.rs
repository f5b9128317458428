//! Threads, checkpoints and refusals.

use std::ops::ControlFlow;
use std::sync::Mutex;

use nettention_graph::GraphBuilder;
use nettention_models::{Checkpoints, Error, Event, Fitted, Model, Run, Stored};
use serde_json::json;

use crate::{DIM, fit, largest_gap, planted, try_fit};

#[test]
fn threads_and_snapshots_change_no_byte() {
    let graph = planted().0;
    for settings in [json!({"steps": 4}), json!({"preset": "paper", "steps": 4, "walk_length": 5})] {
        let on = |threads, snapshot_every| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut run = Run::new(100, 0);
            run.snapshot_every = snapshot_every;
            pool.install(|| try_fit("nettention", &settings, &graph, &run).unwrap().vectors)
        };
        assert_eq!(on(1, None), on(3, Some(3)));
    }
}

#[derive(Default)]
struct InMemory(Mutex<Option<Stored>>);

type Failure = Box<dyn std::error::Error + Send + Sync>;

impl Checkpoints for InMemory {
    fn load(&self) -> Result<Option<Stored>, Failure> {
        Ok(self.0.lock().unwrap().clone())
    }

    fn is_due(&self) -> bool {
        false
    }

    fn save(&self, state: &Stored) -> Result<(), Failure> {
        *self.0.lock().unwrap() = Some(state.clone());
        Ok(())
    }
}

#[test]
fn a_run_stopped_again_and_again_ends_with_the_same_bytes() {
    let graph = planted().0;
    for settings in [
        json!({"batch": 32, "attention": true, "adversarial_weight": 1}),
        json!({"preset": "paper", "steps": 40, "walk_length": 5}),
    ] {
        let stop = |event: Event| match event {
            Event::Step { done: 7 | 13 | 20, losses: [_, ..] } => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        let (keeper, mut run) = (InMemory::default(), Run::new(DIM, 0));
        run.observer = Some(&stop);
        run.checkpoints = Some(&keeper);
        for _ in 0..3 {
            assert!(matches!(try_fit("nettention", &settings, &graph, &run), Err(Error::Interrupted)));
        }
        assert_eq!(
            try_fit("nettention", &settings, &graph, &run).unwrap().vectors,
            fit(settings, &graph).vectors
        );
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let refused = [
        (json!({"step": 1}), "no setting \"step\""),
        (json!({"steps": -1}), "steps = -1"),
        (json!({"preset": "best"}), "`tuned` or `paper`"),
        (json!({"walk_encoder": "gru"}), "`lstm` or `mlp`"),
        (json!({"locality_weight": -1}), "locality_weight = -1"),
        (json!({"adversarial_weight": -1}), "adversarial_weight = -1"),
        (json!({"critic_steps": 0}), "critic_steps = 0"),
        (json!({"batch": 1}), "batch = 1"),
        (json!({"walk_length": 1}), "walk_length = 1"),
        (json!({"learning_rate": 0}), "learning_rate = 0"),
        (json!({"depth": 0}), "depth = 0"),
        (json!({"degree_weight": -1}), "degree_weight = -1"),
        (json!({"role_weight": -1}), "role_weight = -1"),
        (json!({"placement": "lstm"}), "`encoder`, `mlp`, `none`"),
        (json!({"preset": "paper", "placement": "none"}), "only the tuned preset"),
        (json!({"preset": "paper", "depth": 3}), "only the tuned preset"),
        (json!({"preset": "paper", "steps": null}), "the paper preset needs it"),
    ];
    let graph = planted().0;
    for (settings, cause) in refused {
        let message = try_fit("nettention", &settings, &graph, &Run::new(DIM, 0)).unwrap_err().to_string();
        assert!(message.contains(cause), "{settings}: {message}");
    }
    for name in ["nettention", "smoothed"] {
        assert!(try_fit(name, &json!({}), &graph, &Run::new(0, 0)).unwrap_err().to_string().contains("dim"));
        let empty = GraphBuilder::new().build().0;
        assert!(matches!(try_fit(name, &json!({}), &empty, &Run::new(DIM, 0)), Err(Error::Unsuitable(_))));
    }
}

#[test]
fn the_unit_of_the_weights_changes_no_vector() {
    let graph = planted().0;
    let weighing = |weight: &dyn Fn(u32) -> f32| {
        let mut builder = GraphBuilder::with_ids(graph.ids().clone());
        graph.edges().for_each(|(a, b)| builder.edge(a, b, weight(a + b)).unwrap());
        builder.build().0.with_attributes(graph.attributes().clone()).unwrap()
    };
    let in_unit = |unit: f32| weighing(&|sum| unit * (1 + sum % 3) as f32);
    let ordinary = in_unit(1.0);
    let lopsided = weighing(&|sum| [3e38, 1.0, 1.0, 1e-44][sum as usize % 4]);
    for (name, settings) in [
        ("smoothed", json!({})),
        ("nettention", json!({"steps": 2, "role_weight": 0.5, "neighbour_weight": 0.5, "placement": "none"})),
        ("nettention", json!({"preset": "paper", "steps": 2, "walk_length": 3})),
    ] {
        let fit = |graph| try_fit(name, &settings, graph, &Run::new(DIM, 0)).unwrap();
        let expected = fit(&ordinary);
        for graph in [in_unit(2f32.powi(126)), in_unit(2f32.powi(-120))] {
            let Fitted { vectors, model, .. } = try_fit(name, &settings, &graph, &Run::new(DIM, 0)).unwrap();
            assert!(largest_gap(&vectors, &expected.vectors) < 1e-3, "{name} {settings}");
            let stored = model.map(|model| Model::from_stored(model.to_stored()).unwrap());
            assert!(stored.is_none_or(|model| model.apply(&graph, None).unwrap() == vectors));
        }
        let applied = expected.model.map(|model| model.apply(&lopsided, None).unwrap());
        assert!(fit(&lopsided).vectors.iter().chain(applied.iter().flatten()).all(|value| value.is_finite()));
    }
}
