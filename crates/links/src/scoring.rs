//! A ranker at work on all the rows of a graph. Its scores are log-odds.

use nettention_events::Watch;
use nettention_nearest::keep_first;

use crate::candidates::{Asked, Candidates, Described, Finder, Offer, sweep};
use crate::history::{History, kind_bit};
use crate::odds::{both, log_sum_exp, target_features};
use crate::request::Allowed;
use crate::{Error, Link, LinkRanker, LinkRequest, Ranking, Reason, VectorOrigin};

/// How many targets each source is asked for.
#[derive(Clone, Copy)]
pub struct Depth {
    /// It scores at least this many, if the graph has them,
    pub wanted: usize,
    /// and hands on at most this many.
    pub kept: usize,
}

pub struct Scoring<'a> {
    pub ranker: &'a LinkRanker,
    pub history: &'a History<'a>,
    /// The second follows the rows backwards.
    pub finders: &'a [Box<dyn Finder + 'a>],
    pub request: &'a LinkRequest,
    pub allowed: Allowed,
    pub watch: &'a Watch<'a>,
}

impl Scoring<'_> {
    /// The types that a question without one stands for.
    pub fn types_of(&self, source: u32) -> Vec<u16> {
        self.finders[usize::from(self.history.is_asked_backwards(source))].types_of(source)
    }

    /// Hands `keep` the best targets of each question, and all its given ones.
    pub fn links(
        &self,
        asked: Vec<Asked>,
        depth: Depth,
        keep: &mut dyn FnMut(Vec<Link>),
    ) -> Result<(), Error> {
        let sides: (Vec<_>, Vec<_>) =
            asked.into_iter().partition(|asked| !self.history.is_asked_backwards(asked.source));
        for (finder, asked) in self.finders.iter().zip([sides.0, sides.1]) {
            let work = |found: Candidates| {
                let learned = self.ranker.scorer.values(&found.signals);
                let links = |one: &Described| {
                    self.of_question(&**finder, &found, &learned, &asked[one.at], one, depth.kept)
                };
                found.questions.iter().flat_map(links).collect()
            };
            let offer = Offer { wanted: depth.wanted, again: self.request.again, allowed: &self.allowed };
            sweep(&**finder, (&asked, offer), &work, keep, (self.watch, "ranking pairs"))?;
        }
        Ok(())
    }

    fn of_question(
        &self,
        finder: &dyn Finder,
        found: &Candidates,
        learned: &[f32],
        &Asked { source, edge_type, .. }: &Asked,
        question: &Described,
        kept: usize,
    ) -> Vec<Link> {
        let (ranker, graph, rows) =
            (self.ranker, self.history.graph, question.offered.start..question.given.end);
        let (is_plain, width) = (ranker.shape.is_plain(), ranker.scorer.width);
        // The check knows only sources with edges. For the others, the network alone can use their attributes.
        let own = finder.source_signals(source, edge_type);
        let has_codes = ranker.vectors != VectorOrigin::Absent || graph.attributes().matrix().nnz() > 0;
        let is_cold = has_codes
            && !is_plain
            && !rows.is_empty()
            && found.row(rows.start)[crate::detailed::Signal::SourceReaching] == 0.0;
        let (ranking, odds, values) = match ranker.simple.as_ref().filter(|_| !is_cold) {
            Some((odds, scorer)) => {
                (ranker.used, *odds, scorer.values(&found.signals[rows.start * width..rows.end * width]))
            }
            None => (Ranking::Learned, ranker.odds, learned[rows.clone()].to_vec()),
        };
        let offered = question.offered.len();
        let mut chosen: Vec<usize> = (0..offered).collect();
        keep_first(&mut chosen, kept, |&a, &b| values[b].total_cmp(&values[a]).then(a.cmp(&b)));
        chosen.extend(offered..values.len());

        let gains = ranker.source_odds.zip(own).map(|(odds, signals)| odds.log_odds(signals));
        let (total, kinds) =
            ((!is_plain).then(|| log_sum_exp(&values[..offered])), finder.target_kinds(source, edge_type));
        let link = |at: usize| {
            let ((target, reached), signals) = (&found.targets[rows.start + at], found.row(rows.start + at));
            let score = odds.log_odds(target_features(values[at], total, signals));
            let link = Link::new(source, edge_type, *target, gains.map_or(score, |gains| both(gains, score)));
            let is_impossible = *target == source || kinds & kind_bit(graph, *target) == 0;
            let bar = reached.foe.then_some(Reason::Foe).or(is_impossible.then_some(Reason::Impossible));
            let why = || bar.unwrap_or_else(|| finder.reason(ranking, &link, reached, signals));
            Link {
                score: bar.map_or(link.score, |_| f32::NEG_INFINITY),
                reason: self.request.why.then(why),
                ..link
            }
        };
        chosen.into_iter().map(link).collect()
    }
}
