//! Questions whose answers are known: the candidates of one snapshot, marked by the rows that come next.

use std::ops::Range;

use nettention_random::stream;
use rand::Rng;
use rand::seq::SliceRandom;

use super::budget::QuestionBudget;
use super::candidates::{Asked, Candidates, Evidence, Offer};
use super::history::{History, Row, Window};
use super::signals::Signals;
use super::snapshot::Snapshot;
use crate::Error;
use crate::lists::Lists;

/// The suggestions that count for each question.
pub const TOP: usize = 10;
/// Random targets for each question, so that the network also knows pairs that no signal puts forward.
const STRANGERS: usize = 4;
/// Bounds on what a hidden edge is worth, by its weight against the mean of its question's.
const GAINS: (f32, f32) = (0.2, 2.0);

/// The rows that one lesson sees, and those that it has to find.
pub struct Curtain<'a> {
    pub window: Window,
    /// Nodes whose edges are all hidden, so that the lesson has nodes that are known by their attributes alone.
    pub newcomers: Option<&'a [bool]>,
}

/// One question of a lesson.
pub struct Exercise {
    /// Its candidates, then its strangers.
    pub rows: Range<usize>,
    pub offered: usize,
    /// Its hidden targets, whether they are candidates or not.
    pub hidden: usize,
    /// The targets that could have been suggested.
    pub possible: usize,
}

#[derive(Default)]
pub struct Lesson {
    pub exercises: Vec<Exercise>,
    pub signals: Vec<Signals>,
    /// For each row of `signals`: above 0 if it is a hidden edge.
    pub gains: Vec<f32>,
}

/// For each source: the type, target and weight of the hidden edges that it has to find.
pub struct Hidden {
    edges: Lists<(u16, u32, f32)>,
    again: bool,
}

impl Curtain<'_> {
    fn is_newcomer(&self, node: u32) -> bool {
        self.newcomers.is_some_and(|newcomers| newcomers[node as usize])
    }

    pub fn shows(&self, row: &Row) -> bool {
        row.phase < self.window.from && !self.is_newcomer(row.source) && !self.is_newcomer(row.target)
    }

    /// With `again`, an edge counts even if its source already had it.
    pub fn hidden(&self, history: &History, known: &[bool], again: bool) -> Hidden {
        let ways = 1 + usize::from(history.is_symmetric());
        let rows = history.rows.iter().filter(|row| row.weight > 0.0 && row.phase < self.window.until);
        let arcs = rows.flat_map(|row| {
            [(row.source, row.target, row), (row.target, row.source, row)].into_iter().take(ways)
        });
        let is_wanted = |&(source, target, row): &(u32, u32, &Row)| {
            (row.phase >= self.window.from || self.is_newcomer(source))
                && known[source as usize]
                && known[target as usize]
        };
        let edges =
            arcs.filter(is_wanted).map(|(source, target, row)| (source, (row.edge_type, target, row.weight)));
        Hidden { edges: Lists::grouped(known.len(), edges), again }
    }

    /// The nodes that have a row before the window. The others would teach that having no edge is a good sign.
    pub fn known(&self, history: &History) -> Vec<bool> {
        let mut known = vec![false; history.graph.node_count()];
        for row in history.rows.iter().filter(|row| row.phase < self.window.from) {
            (known[row.source as usize], known[row.target as usize]) = (true, true);
        }
        known
    }
}

impl Hidden {
    /// The distinct targets of one question with their weights, ascending.
    pub fn targets(&self, snapshot: &Snapshot, source: u32, edge_type: u16) -> Vec<(u32, f32)> {
        let edges = self.edges.of(source).iter().filter(|edge| edge.0 == edge_type);
        let mut targets: Vec<(u32, f32)> = edges.map(|&(_, target, weight)| (target, weight)).collect();
        targets.sort_by_key(|target| target.0);
        targets.dedup_by_key(|target| target.0);
        if !self.again && !targets.is_empty() {
            let steps = snapshot.out.of(source).iter().filter(|step| step.edge_type == edge_type);
            let mut had: Vec<u32> = steps.map(|step| step.node).collect();
            had.sort_unstable();
            targets.retain(|target| had.binary_search(&target.0).is_err());
        }
        targets
    }

    fn questions(&self) -> Vec<(u32, u16)> {
        let mut questions: Vec<_> = self.edges.iter().map(|(source, edge)| (source, edge.0)).collect();
        questions.sort_unstable();
        questions.dedup();
        questions
    }
}

impl Lesson {
    /// A random sample of the questions that have a hidden target.
    pub fn new(
        evidence: &Evidence,
        hidden: &Hidden,
        known: &[bool],
        seed: u64,
        progress: &dyn Fn(usize, usize) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let (snapshot, mut questions) = (evidence.snapshot, hidden.questions());
        let mut rng = stream(seed, "lesson", snapshot.out.total() as u64);
        questions.shuffle(&mut rng);
        let exercise = |(source, edge_type)| {
            let targets = hidden.targets(snapshot, source, edge_type);
            let kinds = snapshot.target_kinds(source, edge_type);
            let strangers = (0..STRANGERS).map(|_| rng.gen_range(0..snapshot.nodes() as u32));
            let given = strangers.filter(|&node| node != source && snapshot.is_among(kinds, node)).collect();
            (!targets.is_empty()).then_some((Asked { source, edge_type, given }, targets))
        };
        let count = QuestionBudget::new(snapshot.nodes()).lesson;
        let (asked, answers): (Vec<_>, Vec<_>) =
            questions.into_iter().filter_map(exercise).take(count).unzip();

        let mut lesson = Self::default();
        let offer = Offer { wanted: TOP, again: hidden.again };
        let mut keep = |found: Candidates| lesson.add(&found, &answers, known, hidden.again);
        evidence.sweep(&asked, offer, &|found| found, &mut keep, progress)?;
        Ok(lesson)
    }

    fn add(&mut self, found: &Candidates, answers: &[Vec<(u32, f32)>], known: &[bool], again: bool) {
        for question in &found.questions {
            let (answers, start) = (&answers[question.at], self.signals.len());
            let usual = answers.iter().map(|answer| answer.1 / answers.len() as f32).sum::<f32>();
            let mut add = |rows: Range<usize>| {
                for ((node, reached), signals) in found.targets[rows.clone()].iter().zip(&found.signals[rows])
                {
                    if known[*node as usize] && reached.may_be_suggested(again) {
                        let answer = answers.binary_search_by_key(node, |answer| answer.0);
                        self.gains
                            .push(answer.map_or(0.0, |at| (answers[at].1 / usual).clamp(GAINS.0, GAINS.1)));
                        self.signals.push(*signals);
                    }
                }
                self.signals.len()
            };
            let (offered, end) = (add(question.offered.clone()) - start, add(question.given.clone()));
            let (hidden, possible) = (answers.len(), question.possible);
            self.exercises.push(Exercise { rows: start..end, offered, hidden, possible });
        }
    }

    /// The mean share of an exercise's hidden targets, out of at most [`TOP`], among its [`TOP`] highest `values`.
    pub fn recall(&self, values: &[f32]) -> f64 {
        self.mean(|exercise| {
            let mut rows: Vec<usize> = exercise.rows.clone().take(exercise.offered).collect();
            nettention_nearest::keep_first(&mut rows, TOP, |&a, &b| {
                values[b].total_cmp(&values[a]).then(a.cmp(&b))
            });
            rows.into_iter().filter(|&row| self.gains[row] > 0.0).count() as f64
        })
    }

    /// [`Self::recall`] of random suggestions.
    pub fn chance(&self) -> f64 {
        let share =
            |exercise: &Exercise| exercise.hidden as f64 / exercise.possible.max(exercise.hidden) as f64;
        self.mean(|exercise| TOP.min(exercise.possible) as f64 * share(exercise))
    }

    fn mean(&self, hits: impl Fn(&Exercise) -> f64) -> f64 {
        let shares = self.exercises.iter().map(|exercise| hits(exercise) / exercise.hidden.min(TOP) as f64);
        shares.sum::<f64>() / self.exercises.len() as f64
    }
}
