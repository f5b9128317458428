//! A learned ranker at work on all the rows of a graph.

use nettention_graph::Graph;

use super::candidates::{Asked, Candidates, Described, Evidence, Offer};
use super::chances::{both, crowd, source_features, target_features};
use super::complex::Forms;
use super::history::History;
use super::learning::TargetRanker;
use super::reasons::reason;
use super::scorer::{learned_values, simple_value};
use super::signals::{Signal, Signals};
use super::snapshot::Snapshot;
use super::spaces::{Codes, Spaces};
use crate::Error;
use crate::answers::{Depth, Scoring};
use crate::caller::Progress;
use crate::check::{Ranking, Split};
use crate::link::{Link, Reason};
use crate::request::LinkRequest;
use nettention_nearest::keep_first;

pub struct TargetScoring<'a> {
    pub ranker: &'a TargetRanker,
    pub history: &'a History<'a>,
    pub snapshot: &'a Snapshot<'a>,
    pub codes: Codes<'a>,
    pub forms: Option<&'a Forms>,
    pub request: &'a LinkRequest,
    pub seed: u64,
    pub progress: Progress<'a>,
}

impl Scoring for TargetScoring<'_> {
    fn is_symmetric(&self) -> bool {
        self.snapshot.symmetric
    }

    fn types_of(&self, source: u32) -> Vec<u16> {
        if !self.history.is_asked_backwards(source) {
            return self.snapshot.types_of(source);
        }
        let mut types: Vec<u16> = self.snapshot.into.of(source).iter().map(|step| step.edge_type).collect();
        types.extend(if types.is_empty() { 0..self.snapshot.types() as u16 } else { 0..0 });
        types.sort_unstable();
        types.dedup();
        types
    }

    fn best(&self, asked: &[(u32, u16)], depth: Depth, keep: &mut dyn FnMut(Vec<Link>)) -> Result<(), Error> {
        let asked = asked.iter().map(|&(source, edge_type)| Asked { source, edge_type, given: Vec::new() });
        self.sweep(asked.collect(), depth, keep)
    }

    fn scored(&self, pairs: &[Link]) -> Result<Vec<Link>, Error> {
        let asked = pairs.chunk_by(|a, b| (a.source, a.edge_type) == (b.source, b.edge_type)).map(|pairs| {
            let given = pairs.iter().map(|pair| pair.target).collect();
            Asked { source: pairs[0].source, edge_type: pairs[0].edge_type, given }
        });
        let mut scored = Vec::new();
        self.sweep(asked.collect(), Depth { wanted: 0, kept: 0 }, &mut |links| scored.extend(links))?;
        Ok(scored)
    }
}

impl TargetScoring<'_> {
    fn sweep(&self, asked: Vec<Asked>, depth: Depth, keep: &mut dyn FnMut(Vec<Link>)) -> Result<(), Error> {
        let (backwards, forwards): (Vec<_>, Vec<_>) =
            asked.into_iter().partition(|asked| self.history.is_asked_backwards(asked.source));
        let reversed = (!backwards.is_empty()).then(|| Snapshot::new(self.history, true, &|_| true));
        let sides = [(self.snapshot, forwards)].into_iter().chain(reversed.as_ref().zip(Some(backwards)));
        for (snapshot, asked) in sides.filter(|(_, asked)| !asked.is_empty()) {
            (self.progress)("gathering signals", 0, 0)?;
            let evidence = Evidence::new(snapshot, Spaces::new(snapshot, self.codes, self.forms, self.seed)?);
            let (graph, has_codes, why) = (self.history.graph, self.codes.rows.ncols() > 0, self.request.why);
            let judge = Judge { ranker: self.ranker, graph, snapshot, has_codes, why };
            let work = |found: Candidates| {
                let learned = learned_values(judge.ranker.correction.as_ref(), &found.signals);
                let links = |one: &Described| judge.links(&found, &learned, &asked[one.at], one, depth.kept);
                found.questions.iter().flat_map(links).collect()
            };
            let offer = Offer { wanted: depth.wanted, again: self.request.again };
            evidence.sweep(&asked, offer, &work, keep, &|done, all| {
                (self.progress)("ranking pairs", done, all)
            })?;
        }
        Ok(())
    }
}

/// Turns the candidates of one snapshot into links.
struct Judge<'a> {
    ranker: &'a TargetRanker,
    graph: &'a Graph,
    snapshot: &'a Snapshot<'a>,
    has_codes: bool,
    why: bool,
}

impl Judge<'_> {
    /// The best `kept` of one question's candidates, and all its given targets.
    fn links(
        &self,
        found: &Candidates,
        learned: &[f32],
        &Asked { source, edge_type, .. }: &Asked,
        question: &Described,
        kept: usize,
    ) -> Vec<Link> {
        let (snapshot, rows) = (self.snapshot, question.offered.start..question.given.end);
        let (targets, signals) = (&found.targets[rows.clone()], &found.signals[rows.clone()]);
        let (ranking, split) = self.ranking(signals);
        let value = |(row, &learned): (&Signals, &f32)| simple_value(ranking, split, row).unwrap_or(learned);
        let values: Vec<f32> = signals.iter().zip(&learned[rows]).map(value).collect();
        let offered = question.offered.len();
        let mut chosen: Vec<usize> = (0..offered).collect();
        keep_first(&mut chosen, kept, |&a, &b| values[b].total_cmp(&values[a]).then(a.cmp(&b)));
        chosen.extend(offered..values.len());

        let odds = if ranking == Ranking::Learned { self.ranker.learned_odds } else { self.ranker.used_odds };
        let gains = self.ranker.source_odds.log_odds(source_features(snapshot, source, edge_type));
        let (crowd, kinds) = (crowd(&values[..offered]), snapshot.target_kinds(source, edge_type));
        let link = |at: usize| {
            let ((target, reached), row) = (&targets[at], &signals[at]);
            let score = both(gains, odds.log_odds(target_features(values[at], crowd, row)));
            let link = Link::new(source, edge_type, *target, score);
            let is_impossible = *target == source || !snapshot.is_among(kinds, *target);
            let bar = reached.foe.then_some(Reason::Foe).or(is_impossible.then_some(Reason::Impossible));
            let why = || bar.unwrap_or_else(|| reason(self.graph, snapshot, ranking, &link, reached, row));
            Link { score: bar.map_or(score, |_| f32::NEG_INFINITY), reason: self.why.then(why), ..link }
        };
        chosen.into_iter().map(link).collect()
    }

    /// The check knows only sources with edges. For the others, the network alone can use their attributes.
    fn ranking(&self, signals: &[Signals]) -> (Ranking, Split) {
        let has_edges = signals.first().is_some_and(|row| row[Signal::SourceReaching] > 0.0);
        let uses_codes = !has_edges && self.has_codes;
        let recall = self.ranker.recall.as_ref().filter(|_| !uses_codes);
        recall.map_or((Ranking::Learned, Split::Random), |recall| (recall.used, recall.split))
    }
}
