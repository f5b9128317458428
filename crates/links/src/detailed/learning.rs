//! Learning to rank: lessons on ever more of the rows, a check on the last ones, and the choice of a ranking.

use ndarray::Array2;
use nettention_random::stream;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::candidates::Evidence;
use super::chances::Odds;
use super::codes;
use super::complex::Forms;
use super::history::{History, Row};
use super::lesson::{Curtain, Lesson, TOP};
use super::scorer::{self, learned_values, simple_value};
use super::snapshot::Snapshot;
use super::spaces::{Codes, Spaces};
use crate::Error;
use crate::caller::{Caller, VectorOrigin};
use crate::check::{Ranking, RankingRecall, Recall, Split};
use crate::network::Correction;

/// With fewer rows, a share of them is too little to learn from or to check on.
const FEWEST_ROWS: usize = 200;
/// With more, one lesson is enough.
const MOST_ROWS_FOR_TWO_LESSONS: usize = 500_000;
/// The share of the nodes that the lessons know by their attributes alone.
const NEWCOMERS: f64 = 0.05;

/// All that ranks the targets of a graph, but for its [`Forms`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TargetRanker {
    pub correction: Option<Correction>,
    /// The odds of a value in the learned ranking, and in the one that is used.
    pub learned_odds: Odds,
    pub used_odds: Odds,
    pub source_odds: Odds,
    pub recall: Option<Recall>,
    /// Whether it learned when a source comes back to a target.
    pub again: bool,
}

/// Gives each stage the codes that it may know.
pub struct Coder {
    codes: Option<Array2<f32>>,
}

impl Coder {
    pub fn new() -> Self {
        Self { codes: None }
    }

    pub fn codes(
        &mut self,
        history: &History,
        shows: &dyn Fn(&Row) -> bool,
        caller: &mut Caller,
    ) -> Result<Codes<'_>, Error> {
        let graph = history.graph;
        let codes = match (self.codes.take(), caller.origin) {
            (Some(codes), VectorOrigin::Absent) => codes,
            (None, VectorOrigin::Absent) => codes::of_attributes(graph, caller.seed)?,
            _ => {
                let mut shown = vec![false; history.rows.len()];
                history.rows.iter().for_each(|row| shown[row.position as usize] = shows(row));
                let part =
                    if shown.contains(&false) { &graph.keeping_rows(|at, _| shown[at]) } else { graph };
                codes::of_vectors(graph, (caller.embed)(part)?)?
            }
        };
        Ok(Codes { rows: self.codes.insert(codes), saw_edges: caller.origin == VectorOrigin::ReadyMade })
    }
}

impl TargetRanker {
    const FIXED: Self = Self {
        correction: None,
        learned_odds: Odds::OF_BLEND,
        used_odds: Odds::OF_BLEND,
        source_odds: Odds::CERTAIN,
        recall: None,
        again: false,
    };

    /// The forms that come with it have seen the rows before the check, and no others.
    pub fn learn(
        history: &History,
        again: bool,
        coder: &mut Coder,
        caller: &mut Caller,
    ) -> Result<(Self, Option<Forms>), Error> {
        let (graph, seed, progress) = (history.graph, caller.seed, caller.progress);
        let typed = graph.edge_types().len() > 1;
        let windows =
            history.windows(if typed || history.rows.len() > MOST_ROWS_FOR_TWO_LESSONS { 2 } else { 3 });
        if history.rows.len() < FEWEST_ROWS {
            return Ok((Self::FIXED, None));
        }
        let again = again && history.has_returns();
        let has_codes = caller.origin != VectorOrigin::Absent || graph.attributes().matrix().nnz() > 0;
        let mut rng = stream(seed, "newcomers", 0);
        let newcomers: Vec<bool> =
            (0..graph.node_count()).map(|_| has_codes && rng.gen_bool(NEWCOMERS)).collect();

        let (mut lessons, mut forms, mut source_odds) = (Vec::new(), None, Odds::CERTAIN);
        for (at, &window) in windows.iter().enumerate() {
            let is_check = at + 1 == windows.len();
            let curtain = Curtain { window, newcomers: (!is_check).then_some(&newcomers) };
            let codes = coder.codes(history, &|row| curtain.shows(row), caller)?;
            let snapshot = Snapshot::new(history, false, &|row| curtain.shows(row));
            if typed {
                forms = Some(Forms::learn(forms, &snapshot, seed, progress)?);
            }
            progress("gathering signals", 0, 0)?;
            let evidence = Evidence::new(&snapshot, Spaces::new(&snapshot, codes, forms.as_ref(), seed)?);
            let known = curtain.known(history);
            let hidden = curtain.hidden(history, &known, again);
            let stage = if is_check { "checking the ranking" } else { "learning to rank" };
            lessons.push(Lesson::new(&evidence, &hidden, &known, seed, &|done, all| {
                progress(stage, done, all)
            })?);
            if is_check {
                source_odds = Odds::of_sources(&snapshot, &hidden, &known, seed);
            }
        }
        progress("learning to rank", 0, 0)?;
        let simple = simple_rankings(history, again, has_codes);
        let inflated = caller.origin == VectorOrigin::ReadyMade;
        let ranker = Self::from_lessons(&lessons, &simple, history.split, inflated, seed)?;
        Ok((ranker.map_or(Self::FIXED, |ranker| Self { source_odds, again, ..ranker }), forms))
    }

    /// The last lesson checks a network that learned from the others. Then a network learns from all.
    fn from_lessons(
        lessons: &[Lesson],
        simple: &[Ranking],
        split: Split,
        inflated: bool,
        seed: u64,
    ) -> Result<Option<Self>, Error> {
        let Some((check, earlier)) = lessons.split_last().filter(|(check, _)| !check.exercises.is_empty())
        else {
            return Ok(None);
        };
        let Some(checked) = scorer::learn(earlier, seed)? else { return Ok(None) };
        let values = |ranking, correction| match ranking {
            Ranking::Learned => learned_values(correction, &check.signals),
            _ => check.signals.iter().filter_map(|row| simple_value(ranking, split, row)).collect(),
        };
        let recall =
            |&ranking| RankingRecall { ranking, recall: check.recall(&values(ranking, Some(&checked))) };
        let rankings: Vec<RankingRecall> = [Ranking::Learned].iter().chain(simple).map(recall).collect();
        let may_win = |line: &&RankingRecall| !(inflated && line.ranking == Ranking::Distance);
        let better = |best: RankingRecall, other: &RankingRecall| {
            if other.recall > best.recall { *other } else { best }
        };
        let used = rankings.iter().filter(may_win).fold(rankings[0], better).ranking;

        let correction = scorer::learn(lessons, seed)?;
        let odds = |ranking| Odds::of_targets(check, &values(ranking, correction.as_ref()));
        let learned_odds = odds(Ranking::Learned);
        let used_odds = if used == Ranking::Learned { learned_odds } else { odds(used) };
        let (questions, held_out) =
            (check.exercises.len(), check.exercises.iter().map(|one| one.hidden).sum());
        let recall =
            Recall { split, top: TOP, questions, held_out, rankings, chance: check.chance(), used, inflated };
        Ok(Some(Self { correction, learned_odds, used_odds, recall: Some(recall), ..Self::FIXED }))
    }
}

/// Those that suit this kind of graph.
fn simple_rankings(history: &History, again: bool, has_codes: bool) -> Vec<Ranking> {
    let rankings = [
        (Ranking::Popular, true),
        (Ranking::RecentlyPopular, history.split != Split::Random),
        (Ranking::Repeats, again),
        (Ranking::AdamicAdar, !history.one_way),
        (Ranking::ItemNeighbours, true),
        (Ranking::Svd, true),
        (Ranking::Complex, history.graph.edge_types().len() > 1),
        (Ranking::Distance, has_codes),
    ];
    rankings.into_iter().filter(|&(_, suits)| suits).map(|(ranking, _)| ranking).collect()
}
