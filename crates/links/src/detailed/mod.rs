//! Suggestions in a graph with direction, kinds, types, signs or times: the best targets of a source, within a type.
//!
//! | Step | Files |
//! |---|---|
//! | Which rows may be seen | `history`, `snapshot` |
//! | What they say of a pair | `popularity`, `companions`, `reach`, `codes`, `complex`, `spaces`, into `signals` |
//! | Which pairs are scored | `candidates`, within a `budget` |
//! | Learning from hidden rows | `lesson`, `scorer`, `chances`, led by `learning` |
//! | Answering | `scoring`, `reasons` |

mod budget;
mod candidates;
mod chances;
mod codes;
mod companions;
mod complex;
mod history;
mod learning;
mod lesson;
mod popularity;
mod reach;
mod reasons;
mod scorer;
mod scoring;
mod signals;
mod snapshot;
mod spaces;

use nettention_graph::Graph;

use super::answers::answer;
use super::caller::Caller;
use super::link::Link;
use super::request::LinkRequest;
use crate::Error;
pub use complex::Forms;
use history::History;
use learning::Coder;
pub use learning::TargetRanker;
use scoring::TargetScoring;
pub use signals::COUNT as SIGNALS;
use snapshot::Snapshot;

pub struct Ranked {
    pub ranker: TargetRanker,
    pub forms: Option<Forms>,
    pub links: Vec<Link>,
    pub unanswered: Vec<usize>,
}

/// Learns a ranker unless one is `saved`, and answers the request with it.
pub fn rank(
    graph: &Graph,
    request: &LinkRequest,
    saved: Option<(TargetRanker, Option<Forms>)>,
    caller: &mut Caller,
) -> Result<Ranked, Error> {
    let (seed, progress) = (caller.seed, caller.progress);
    progress("ordering the edges", 0, 0)?;
    let history = History::new(graph, seed);
    let sources = request.sources(graph.node_count(), |node| history.is_source(node));
    request.check(graph, sources.len())?;

    let (mut coder, is_saved) = (Coder::new(), saved.is_some());
    let (ranker, mut forms) = match saved {
        Some(saved) => saved,
        None => TargetRanker::learn(&history, request.again, &mut coder, caller)?,
    };
    let codes = coder.codes(&history, &|_| true, caller)?;
    let snapshot = Snapshot::new(&history, false, &|_| true);
    if !is_saved && snapshot.types() > 1 {
        forms = Some(Forms::learn(forms, &snapshot, seed, progress)?);
    }
    let (history, snapshot) = (&history, &snapshot);
    let scoring = TargetScoring {
        ranker: &ranker,
        history,
        snapshot,
        codes,
        forms: forms.as_ref(),
        request,
        seed,
        progress,
    };
    let (links, unanswered) = answer(&scoring, request, &sources)?;
    Ok(Ranked { ranker, forms, links, unanswered })
}
