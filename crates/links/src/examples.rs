//! Questions whose answers are known: the candidates of a split's training rows, marked by its held-out ones.

use nettention_events::Watch;
use nettention_random::{Stream, stream};
use nettention_split::Split;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::candidates::{Asked, Candidates, Described, Finder, Offer, sweep};
use crate::history::{History, kind_bit};
use crate::lists::Lists;
use crate::measures::{Judged, Measures};
use crate::request::Allowed;
use crate::settings::{GAINS, QUESTIONS, RANDOM_TARGETS, TOP, WRONG_EXAMPLES};
use crate::{Error, GraphShape, LinkRanker};

/// Candidates that compete with each other: those of one question or, in a plain graph, of all.
#[derive(Default)]
pub struct Examples {
    /// The signals of those that are held-out edges, row after row, and what each is worth.
    pub right: Vec<f32>,
    pub gains: Vec<f32>,
    /// The signals of the others, or of a sample of `all_wrong`.
    pub wrong: Vec<f32>,
    pub all_wrong: usize,
    /// The questions that have a right candidate.
    pub questions: usize,
}

impl Examples {
    /// By reservoir sampling.
    fn absorb(&mut self, other: Self, width: usize, rng: &mut Stream) {
        self.right.extend(other.right);
        self.gains.extend(other.gains);
        self.questions += other.questions;
        for row in other.wrong.chunks(width) {
            self.all_wrong += 1;
            if self.all_wrong <= WRONG_EXAMPLES {
                self.wrong.extend(row);
            } else if let place @ ..WRONG_EXAMPLES = rng.gen_range(0..self.all_wrong) {
                self.wrong[place * width..][..width].copy_from_slice(row);
            }
        }
    }
}

/// The rows that one stage sees, and the edges that it has to find.
pub struct HeldOut<'a> {
    pub train: Vec<u32>,
    /// The nodes that have a training row. The others would teach that having no edge is a good sign, unless the
    /// graph is plain, where that is so.
    pub known: Vec<bool>,
    history: &'a History<'a>,
    /// For each source: the type, target and weight.
    edges: Lists<(u16, u32, f32)>,
    /// Whether an edge counts even if its source already had it.
    again: bool,
    allowed: &'a Allowed,
}

impl<'a> HeldOut<'a> {
    /// All edges of a node that `is_cold` are held out, so that it is known by its attributes alone.
    pub fn new(
        history: &'a History,
        Split { mut train, test, .. }: Split,
        is_cold: &dyn Fn(u32) -> bool,
        again: bool,
        allowed: &'a Allowed,
    ) -> Self {
        let ends = |&at: &u32| [history.rows[at as usize].source, history.rows[at as usize].target];
        let mut known = vec![GraphShape::of(history.graph).is_plain(); history.graph.node_count()];
        train.iter().flat_map(ends).for_each(|node| known[node as usize] = true);
        let cold = Vec::from_iter(train.extract_if(.., |at| ends(at).into_iter().any(is_cold)));
        let arcs = |&at: &u32| {
            let row = &history.rows[at as usize];
            let ways = [(row.source, row.target), (row.target, row.source)].into_iter();
            let ways = ways.take(1 + usize::from(history.is_symmetric()));
            ways.map(|(source, target)| (source, (row.edge_type, target, row.weight)))
        };
        let arcs = cold.iter().flat_map(arcs).filter(|arc| is_cold(arc.0)).chain(test.iter().flat_map(arcs));
        let wanted = arcs.filter(|&(source, (_, target, weight))| {
            weight > 0.0 && known[source as usize] && known[target as usize] && allowed.pair(source, target)
        });
        Self { edges: Lists::grouped(known.len(), wanted), train, known, history, again, allowed }
    }

    /// Their number in a graph without direction.
    pub fn edges(&self) -> usize {
        self.edges
            .iter()
            .filter(|&(source, edge)| source < edge.1 || !self.allowed.pair(edge.1, source))
            .count()
    }

    /// The distinct targets of one question with their weights, ascending.
    pub fn targets(&self, finder: &dyn Finder, source: u32, edge_type: u16) -> Vec<(u32, f32)> {
        let edges = self.edges.of(source).iter().filter(|edge| edge.0 == edge_type);
        let mut targets: Vec<(u32, f32)> = edges.map(|&(_, target, weight)| (target, weight)).collect();
        targets.sort_by_key(|target| target.0);
        targets.dedup_by_key(|target| target.0);
        if !self.again && !targets.is_empty() {
            let had = finder.targets_of(source, edge_type);
            targets.retain(|target| had.binary_search(&target.0).is_err());
        }
        targets
    }

    /// Of a random sample of the questions. `measures` sees all of their candidates.
    pub fn examples(
        &self,
        finder: &dyn Finder,
        ranker: &LinkRanker,
        mut measures: Option<&mut Measures>,
        watch: &Watch,
    ) -> Result<Vec<Examples>, Error> {
        let (nodes, is_plain, width) = (self.known.len(), ranker.shape.is_plain(), ranker.scorer.width);
        // The best pairs of a plain graph come from all its nodes, also from those that gain nothing.
        let mut questions: Vec<(u32, u16)> = match is_plain {
            true => (0..nodes as u32).map(|source| (source, 0)).collect(),
            false => self.edges.iter().map(|(source, edge)| (source, edge.0)).collect(),
        };
        questions.sort_unstable();
        questions.dedup();
        let mut rng = stream(ranker.seed, "questions", self.train.len() as u64);
        questions.shuffle(&mut rng);
        let with_answers = |(source, edge_type)| {
            let (answers, kinds) =
                (self.targets(finder, source, edge_type), finder.target_kinds(source, edge_type));
            let fits = |&node: &u32| node != source && kinds & kind_bit(self.history.graph, node) != 0;
            let given = (0..RANDOM_TARGETS).map(|_| rng.gen_range(0..nodes as u32)).filter(fits).collect();
            (is_plain || !answers.is_empty()).then_some((Asked { source, edge_type, given }, answers))
        };
        let count = if is_plain { QUESTIONS.0 } else { ranker.settings.budget(nodes).questions };
        let (asked, answers): (Vec<_>, Vec<_>) =
            questions.into_iter().filter_map(with_answers).take(count).unzip();

        let scorers = measures.as_ref().map_or(Vec::new(), |measures| measures.scorers());
        let work = |found: Candidates| {
            let values = Vec::from_iter(scorers.iter().map(|scorer| scorer.values(&found.signals)));
            let one =
                |one: &Described| self.judge(&found, one, asked[one.at].source, &answers[one.at], &values);
            Vec::from_iter(found.questions.iter().map(one))
        };
        let mut all = Vec::from_iter(is_plain.then(Examples::default));
        let stage = if measures.is_some() { "checking the ranking" } else { "learning to rank" };
        let mut keep = |some: Vec<(Examples, Judged)>| {
            for (examples, judged) in some {
                measures.iter_mut().for_each(|measures| measures.add(&judged));
                if is_plain { all[0].absorb(examples, width, &mut rng) } else { all.push(examples) }
            }
        };
        let offer =
            Offer { wanted: if is_plain { 1 } else { TOP }, again: self.again, allowed: self.allowed };
        sweep(finder, (&asked, offer), &work, &mut keep, (watch, stage))?;
        Ok(all)
    }

    /// One question's examples, and its candidates with their `values` in each ranking.
    fn judge(
        &self,
        found: &Candidates,
        question: &Described,
        source: u32,
        answers: &[(u32, f32)],
        values: &[Vec<f32>],
    ) -> (Examples, Judged) {
        let usual = answers.iter().map(|answer| answer.1 / answers.len() as f32).sum::<f32>();
        let (mut examples, mut offered) = (Examples::default(), Vec::new());
        for row in question.offered.start..question.given.end {
            let (node, reached) = &found.targets[row];
            if !(self.known[*node as usize]
                && reached.may_be_suggested(self.again)
                && self.allowed.pair(source, *node))
            {
                continue;
            }
            let answer = answers.binary_search_by_key(node, |answer| answer.0).ok();
            examples.gains.extend(answer.map(|at| (answers[at].1 / usual).clamp(GAINS.0, GAINS.1)));
            examples.all_wrong += usize::from(answer.is_none());
            if answer.is_some() { &mut examples.right } else { &mut examples.wrong }.extend(found.row(row));
            offered.extend((row < question.offered.end).then_some((row, *node, answer.is_some())));
        }
        examples.questions = usize::from(!examples.gains.is_empty());
        (examples, Judged::new(source, &offered, values, answers.len(), question.possible))
    }
}
