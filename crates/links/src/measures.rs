//! Counts the held-out edges that each ranking finds, and chooses the ranking to use.

use nettention_nearest::keep_first;

use crate::best::Best;
use crate::history::History;
use crate::scorer::Scorer;
use crate::settings::{FEWEST_QUESTIONS, MARGIN, TOP};
use crate::{Link, Precision, Ranking, RankingRecall, Recall};

/// How the rankings did on one question.
pub struct Judged {
    /// For each ranking: its hits among the first [`TOP`], and all its links.
    rankings: Vec<(usize, Vec<Link>)>,
    held_out: usize,
    possible: usize,
}

impl Judged {
    /// `offered` holds each candidate's place in `values`, its node, and whether it is right.
    pub fn new(
        source: u32,
        offered: &[(usize, u32, bool)],
        values: &[Vec<f32>],
        held_out: usize,
        possible: usize,
    ) -> Self {
        let judge = |values: &Vec<f32>| {
            let mut best = if held_out > 0 { offered.to_vec() } else { Vec::new() };
            keep_first(&mut best, TOP, |a, b| values[b.0].total_cmp(&values[a.0]).then(a.0.cmp(&b.0)));
            let links = offered.iter().map(|&(row, target, _)| Link::new(source, 0, target, values[row]));
            (best.iter().filter(|candidate| candidate.2).count(), links.collect())
        };
        Self { rankings: values.iter().map(judge).collect(), held_out, possible }
    }
}

pub struct Measures<'a> {
    rankings: Vec<(Ranking, &'a Scorer)>,
    /// For each ranking and then chance: the sums of precision, recall and capped recall over the questions.
    sums: Vec<[f64; 3]>,
    /// All questions and their possible targets, then those that have held-out edges, and these edges.
    asked: (usize, usize),
    questions: (usize, usize),
    /// In a plain graph: its held-out edges, and each ranking's best pairs of all.
    pairs: Option<(usize, Vec<Best>)>,
}

impl<'a> Measures<'a> {
    pub fn new(learned: &'a Scorer, simple: &'a [(Ranking, Scorer)], plain_edges: Option<usize>) -> Self {
        let simple = simple.iter().map(|(ranking, scorer)| (*ranking, scorer));
        let rankings = Vec::from_iter([(Ranking::Learned, learned)].into_iter().chain(simple));
        let pairs = plain_edges.map(|edges| {
            let top = [1000, 100].into_iter().find(|top| edges >= 2 * top).unwrap_or(TOP);
            (edges, rankings.iter().map(|_| Best::new(top, true)).collect())
        });
        Self { sums: vec![[0.0; 3]; rankings.len() + 1], rankings, asked: (0, 0), questions: (0, 0), pairs }
    }

    pub fn scorers(&self) -> Vec<&'a Scorer> {
        self.rankings.iter().map(|ranking| ranking.1).collect()
    }

    pub fn add(&mut self, &Judged { ref rankings, held_out, possible }: &Judged) {
        self.asked = (self.asked.0 + 1, self.asked.1 + possible);
        let bests = self.pairs.iter_mut().flat_map(|pairs| &mut pairs.1);
        bests.zip(rankings).for_each(|(best, ranking)| best.extend(ranking.1.iter().copied()));
        if held_out == 0 {
            return;
        }
        self.questions = (self.questions.0 + 1, self.questions.1 + held_out);
        let by_chance = (TOP.min(possible) * held_out) as f64 / possible.max(held_out) as f64;
        for (sums, hits) in
            self.sums.iter_mut().zip(rankings.iter().map(|ranking| ranking.0 as f64).chain([by_chance]))
        {
            sums.iter_mut()
                .zip([TOP, held_out, held_out.min(TOP)])
                .for_each(|(sum, most)| *sum += hits / most as f64);
        }
    }

    /// A plain graph is ranked by what finds its best pairs, and any other by what finds each source's.
    pub fn finish(mut self, history: &History) -> (Option<Precision>, Option<Recall>) {
        let (questions, held_out) = self.questions;
        if questions == 0 {
            return (None, None);
        }
        let precision = self.precision(history);
        let mut means = Vec::from_iter(self.sums.iter().map(|sums| sums.map(|sum| sum / questions as f64)));
        let [chance_precision, chance_uncapped, chance] = means.pop().expect("chance comes last");
        let line = |(&(ranking, _), [precision, uncapped, recall]): (&(Ranking, &Scorer), [f64; 3])| {
            RankingRecall { ranking, recall, uncapped_recall: Some(uncapped), precision: Some(precision) }
        };
        let rankings = Vec::from_iter(self.rankings.iter().zip(means).map(line));
        let better = |best: RankingRecall, other: &RankingRecall| {
            if other.recall > best.recall && questions >= FEWEST_QUESTIONS { *other } else { best }
        };
        let recall = Recall {
            split: history.split,
            top: TOP,
            questions,
            held_out,
            used: precision.map_or_else(|| rankings.iter().fold(rankings[0], better).ranking, |of| of.used),
            rankings,
            chance,
            chance_uncapped_recall: Some(chance_uncapped),
            chance_precision: Some(chance_precision),
            inflated: false,
        };
        (precision, Some(recall))
    }

    fn precision(&mut self, history: &History) -> Option<Precision> {
        let (held_out, bests) = self.pairs.take()?;
        let bests = Vec::from_iter(bests.into_iter().map(Best::finish));
        let top = Some(bests[0].len()).filter(|&top| top > 0)?;
        let share = |ranking| {
            let links = &bests[self.rankings.iter().position(|known| known.0 == ranking)?];
            Some(
                links.iter().filter(|link| history.graph.has_edge(link.source, link.target)).count() as f64
                    / top as f64,
            )
        };
        let (learned, adamic_adar, distance) =
            (share(Ranking::Learned)?, share(Ranking::AdamicAdar)?, share(Ranking::Distance));
        let (rival, best) = match distance {
            Some(distance) if distance > adamic_adar => (Ranking::Distance, distance),
            _ => (Ranking::AdamicAdar, adamic_adar),
        };
        let error = ((best * (1.0 - best) + learned * (1.0 - learned)) / top as f64).sqrt();
        Some(Precision {
            top,
            nodes: self.asked.0,
            sampled: self.asked.0 < history.graph.node_count(),
            held_out,
            learned,
            adamic_adar,
            distance,
            chance: self.questions.1 as f64 / self.asked.1.max(1) as f64,
            used: if best - learned > MARGIN * error { rival } else { Ranking::Learned },
            inflated: false,
        })
    }
}
