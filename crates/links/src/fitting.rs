//! Fitting a ranker: training on ever more of the rows, a test on the last ones, and the choice of a ranking.

use nettention_random::stream;
use rand::Rng;

use crate::examples::HeldOut;
use crate::measures::Measures;
use crate::network::Network;
use crate::odds::Odds;
use crate::request::Allowed;
use crate::scorer::{Blend, Scorer};
use crate::settings::blends::{INTERCEPT, READY_MADE};
use crate::settings::{COLD_SHARE, FEWEST_ROWS, MOST_ROWS_FOR_TWO_SPLITS};
use crate::stages::Stages;
use crate::{Error, LinkRanker, Ranking, VectorOrigin, detailed, plain};

/// Leaves the fixed blend where there is too little to learn from. Only the test keeps to the `allowed` targets.
pub fn fit(
    ranker: &mut LinkRanker,
    stages: &mut Stages,
    again: bool,
    allowed: &Allowed,
) -> Result<(), Error> {
    let (history, watch, seed, is_plain) =
        (stages.history, stages.watch, ranker.seed, ranker.shape.is_plain());
    let (nodes, rows) = (history.graph.node_count(), history.rows.len());
    let mut splits =
        history.splits(if is_plain || ranker.shape.types || rows > MOST_ROWS_FOR_TWO_SPLITS { 2 } else { 3 });
    let Some(test) = splits.next_back().filter(|_| rows >= FEWEST_ROWS) else { return Ok(()) };
    let again = again && history.has_repeats();
    let has_codes = match ranker.vectors {
        VectorOrigin::Absent => history.graph.attributes().matrix().nnz() > 0,
        origin => origin == VectorOrigin::Trained,
    };
    let mut rng = stream(seed, "newcomers", 0);
    let cold = Vec::from_iter((0..nodes).map(|_| has_codes && !is_plain && rng.gen_bool(COLD_SHARE)));

    let mut examples = Vec::new();
    for split in splits {
        let held_out = HeldOut::new(history, split, &|node| cold[node as usize], again, Allowed::ALL);
        let finder = stages.on_rows(&held_out.train)?;
        examples.push(held_out.examples(&*finder, ranker, None, watch)?);
    }
    let mut scorer = ranker.scorer.clone();
    scorer.network = Network::fit(&examples, ranker, watch)?;
    if scorer.network.is_none() {
        return Ok(());
    }

    let simple = if is_plain {
        plain::simple_rankings(has_codes)
    } else {
        detailed::simple_rankings(history, again, has_codes)
    };
    let held_out = HeldOut::new(history, test, &|_| false, again, allowed);
    let finder = stages.on_rows(&held_out.train)?;
    let mut measures = Measures::new(&scorer, &simple, is_plain.then(|| held_out.edges()));
    examples.push(held_out.examples(&*finder, ranker, Some(&mut measures), watch)?);
    (ranker.precision, ranker.recall) = measures.finish(history);
    ranker.source_odds = Odds::of_sources(&*finder, &held_out, seed);
    drop(finder);

    scorer.network = Network::fit(&examples, ranker, watch)?;
    let unfitted = ranker.odds;
    let latest =
        examples.iter().rfind(|split| split.iter().any(|one| !one.gains.is_empty())).expect("it was trained");
    let odds = |scorer: &Scorer| Odds::of_targets(latest, scorer, is_plain).unwrap_or(unfitted);
    ranker.used = ranker.recall.as_ref().map_or(Ranking::Learned, |recall| recall.used);
    let simple = simple.into_iter().find(|(ranking, _)| *ranking == ranker.used);
    ranker.simple = simple.map(|(_, scorer)| (odds(&scorer), scorer));
    (ranker.odds, ranker.again) = (odds(&scorer), again);
    if is_plain && !has_codes {
        scorer.blend = Blend(READY_MADE.into(), INTERCEPT);
    }
    ranker.scorer = scorer;
    Ok(())
}
