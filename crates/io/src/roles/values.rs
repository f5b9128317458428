//! Which columns say more about an edge: its weight, sign, type, time and direction, or that it is none.

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Number, fold};

use super::asked::Asked;
use super::evidence::{Circumstances, Evidence, Profile};
use crate::error::{refusal, shown};
use crate::names::{WEIGHT_NAMES, is_negative_word, truth};
use crate::times::Clock;
use crate::words::{ACTIONS, KEYS, MARKS, OUTCOMES, QUANTITIES, RATINGS, SIGNS, TIMES, TYPES};
use crate::{ReadOptions, Result};

/// More distinct numbers than this are as likely counts as codes.
const FEW_CODES: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ValueColumns {
    pub weight: Option<usize>,
    /// Only its sign counts.
    pub sign: Option<usize>,
    pub time: Option<usize>,
    pub edge_type: Option<usize>,
    /// False for a pair that is no edge.
    pub mark: Option<usize>,
    /// Gephi's `Directed` and `Undirected`.
    pub direction: Option<usize>,
    pub is_directed: bool,
    pub allows_negative: bool,
    /// Whether a zero is the lowest rating or amount, and not the lack of a tie.
    pub keeps_zeros: bool,
    /// Such a zero weighs 1, with the decimal mark moved by this many places to the left.
    pub zero_places: u8,
    /// The negative rating that stands for none, if there is one.
    pub unrated: Option<i16>,
}

impl ValueColumns {
    pub fn columns(&self) -> Vec<usize> {
        [self.weight, self.sign, self.time, self.edge_type, self.mark, self.direction]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The roles that the options and the header give to columns other than `ends`.
    pub(super) fn named(evidence: &Evidence, asked: &Asked, ends: &[usize], options: &ReadOptions) -> Self {
        let mut taken = [&asked.columns(), ends].concat();
        let rest = evidence.columns.len().saturating_sub(ends.len());
        let mut take = |test: &dyn Fn(&Profile) -> bool| {
            let at =
                (0..evidence.columns.len()).find(|at| !taken.contains(at) && test(&evidence.columns[*at]))?;
            taken.push(at);
            Some(at)
        };
        let direction = take(&states_direction);
        let edge_type = asked.edge_type.unwrap_or_else(|| {
            let names_actions = |column: &Profile| ACTIONS.has(&column.noun()) && column.holds_few_words();
            take(&names_types).or_else(|| take(&|column| !ends.is_empty() && names_actions(column)))
        });
        let time = asked.time.unwrap_or_else(|| {
            take(&names_times).or_else(|| take(&|column| evidence.is_named && column.holds_dates()))
        });
        let named_weight = asked.weight.unwrap_or_else(|| {
            let named = |name: &&str| take(&|column| column.word() == *name && holds_weights(column));
            WEIGHT_NAMES.iter().find_map(named)
        });
        let rates = |column: &Profile| {
            column.is_numeric() && column.words.last().is_some_and(|word| RATINGS.has(word))
        };
        let signs =
            |column: &Profile| column.words.last().is_some_and(|word| SIGNS.has(word)) && holds_signs(column);
        let is_open = named_weight.is_none() && asked.weight.is_none();
        let weight = named_weight.or_else(|| {
            is_open.then(|| take(&rates).or_else(|| take(&|column| signs(column) && column.least() < 0.0)))?
        });
        let sign = take(&|column| signs(column) && column.word() != "score" || rates(column));
        let saved = options.saved_decisions();
        let has_returns = |column: &Profile| {
            QUANTITIES.has(&column.word()) && (column.least() < 0.0 || saved.is_some() && column.is_numeric())
        };
        let sign = sign.or_else(|| take(&has_returns));
        let is_marked = saved.is_some_and(|saved| saved.has_marks);
        let mark = take(&|column| marks_edges(column, rest == 1, is_marked));
        let of_weight = weight.map(|at| &evidence.columns[at]);
        let (weight, sign, mark) =
            if options.wants_plain_view() { (named_weight, None, None) } else { (weight, sign, mark) };
        let unrated = match saved {
            Some(saved) => saved.unrated,
            None => of_weight.filter(|column| rates(column) && !options.signed).and_then(unrated),
        };
        let mut values = Self {
            weight,
            sign,
            time,
            edge_type,
            mark,
            direction,
            is_directed: direction
                .is_some_and(|at| evidence.columns[at].distinct.iter().any(|cell| is_one_way(cell))),
            allows_negative: options.signed
                || of_weight
                    .is_some_and(|column| rates(column) || signs(column) || QUANTITIES.has(&column.word())),
            keeps_zeros: match saved {
                Some(saved) => saved.keeps_zeros,
                None => {
                    is_open
                        && of_weight.is_some_and(|column| {
                            rates(column) && (column.least() >= 0.0 || unrated.is_some())
                        })
                }
            },
            zero_places: saved.map_or(0, |saved| saved.zero_places),
            unrated,
        };
        values.drop_weights(options);
        values
    }

    /// Leaves out guessed times whose day and month could be swapped, and refuses such times that were asked for.
    pub(super) fn check_times(
        &mut self,
        evidence: &Evidence,
        asked: &Asked,
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        let Some(cells) = self.time.map(|at| &evidence.columns[at].cells) else { return Ok(()) };
        let clock = Clock::of(cells, options.date_order);
        let Some(cell) = cells.iter().find(|cell| clock.doubts(cell)) else { return Ok(()) };
        let doubt = nettention_table::settling(
            refusal!("the time {} could have the day or the month first", shown(cell)),
            cell,
        );
        if asked.time.is_some() {
            return Err(doubt);
        }
        let mut note = Note::warning("");
        note.message = doubt.message().clone().after("times are left out: ");
        notes.push(note);
        self.time = None;
        Ok(())
    }

    /// Refuses a `label` that may as well say something about an edge as that it is none. Pairs that were drawn as
    /// non-edges are about as many as the edges.
    pub(super) fn check_marks(&self, evidence: &Evidence, options: &ReadOptions) -> Result<()> {
        let Some(column) = self.mark.map(|at| &evidence.columns[at]) else { return Ok(()) };
        let falses = column.cells.iter().filter(|cell| truth(cell) == Some(false)).count();
        let is_known = options.saved_decisions().is_some_and(|saved| saved.has_marks);
        if is_known
            || MARKS.has(&column.word())
            || (0.4..=0.6).contains(&(falses as f64 / column.filled as f64))
        {
            return Ok(());
        }
        Err(refusal!(
            "the column {} may mark non-edges, or say something else about each edge",
            shown(&column.name)
        )
        .advise([Choice::Text("weight", column.name.clone())], "leaves out the rows where it is 0 or false")
        .advise([Choice::Switch("unweighted", true)], "keeps all rows"))
    }

    /// A user's row about an item is a tie even with no hours played, and so is a dated payment of nothing. A table of
    /// all pairs, or of flags, is another matter: its zeros are the pairs without a tie.
    pub(super) fn keep_zeros_of_events(
        &mut self,
        evidence: &Evidence,
        ends: [usize; 2],
        options: &ReadOptions,
    ) {
        let Some(column) = self.weight.map(|at| &evidence.columns[at]) else { return };
        let pairs: usize = ends.iter().map(|&at| evidence.columns[at].distinct.len()).product();
        let is_listed = column.zeros() * 4 <= column.filled * 3 && column.filled * 10 < pairs * 9;
        let levels = column.levels();
        if options.saved_decisions().is_none() && !self.keeps_zeros && is_listed && levels.len() > 2 {
            let least = levels.into_iter().find(|&level| level > 0.0).unwrap_or(1.0);
            (self.keeps_zeros, self.zero_places) = (true, (-least.log10()).ceil().clamp(0.0, 9.0) as u8);
        }
    }

    /// Without weights every row is a tie, unless signs are asked for.
    pub(super) fn drop_weights(&mut self, options: &ReadOptions) {
        if options.unweighted {
            self.sign = self.sign.or(self.weight).filter(|_| options.signed);
            (self.weight, self.mark) = (None, None);
        }
    }

    /// Adds the roles that the values of unnamed columns show. `third` is the one that would be taken for weights.
    pub(super) fn add_unnamed(
        &mut self,
        evidence: &Evidence,
        (asked, circumstances): (&Asked, Circumstances),
        (ends, third): ([usize; 2], Option<usize>),
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        let free = |values: &Self| {
            let taken = [&values.columns()[..], &ends, &asked.columns()].concat();
            (0..evidence.columns.len()).filter(move |at| !taken.contains(at))
        };
        if asked.time.is_none() {
            self.time = free(self).find(|&at| evidence.columns[at].holds_times());
        }
        let wants_type = asked.edge_type.is_none() && self.edge_type.is_none();
        let is_type = |column: &Profile| {
            column.is_text()
                && column.distinct.len() * 2 <= column.filled
                && column.filled == column.cells.len()
                && ends.iter().all(|&end| column.shared_with(&evidence.columns[end]) == 0)
        };
        if wants_type {
            self.edge_type = free(self).find(|&at| is_type(&evidence.columns[at]));
        }
        let third = third.filter(|third| free(self).any(|at| at == *third) && asked.weight.is_none());
        let Some((at, column)) = third.map(|at| (at, &evidence.columns[at])) else { return Ok(()) };
        let choice = |role| [Choice::Text(role, (at + 1).to_string())];
        let doubt = |what: &str| {
            Note::warning(format_args!("column {} seems to hold {what}, and is no weight", at + 1))
                .advise(choice("weight"), "makes it one")
        };
        let may_be_type =
            wants_type && self.edge_type.is_none() && column.holds_codes() && column.zeros() > 0;
        if options.unweighted || options.signed {
            self.weight = Some(at);
            self.drop_weights(options);
        } else if column.numbers_rows() {
            notes.push(doubt("the numbers of the rows"));
        } else if column.holds_keys() {
            notes.push(doubt("keys or times"));
        } else if ends.iter().any(|&end| column.describes(&evidence.columns[end])) {
            notes.push(doubt("a code of one end"));
        } else if column.holds_years() && asked.time.is_none() && self.time.is_none() {
            self.time = Some(at);
            notes.push(doubt("years"));
        } else if may_be_type && circumstances.is_counted {
            self.edge_type = Some(at);
        } else if may_be_type && column.zeros() > 1 && column.distinct.len() <= FEW_CODES {
            return Err(refusal!("column {} holds a few small numbers, among them 0", at + 1)
                .advise(choice("edge_type"), "reads them as edge types")
                .advise(choice("weight"), "as weights, where 0 marks a non-edge")
                .advise([Choice::Switch("unweighted", true)], "leaves them out"));
        } else {
            self.weight = Some(at);
            let note = Note::warning(format_args!(
                "column {} is read as weights, so its rows with 0 are no edges",
                at + 1
            ));
            notes.extend(may_be_type.then(|| note.advise(choice("edge_type"), "reads it as edge types")));
        }
        Ok(())
    }
}

/// The first column after `target` that is not `taken`, if it holds numbers or the attribute dictionaries of NetworkX.
pub(super) fn after_the_ends(evidence: &Evidence, target: usize, taken: &[usize]) -> Option<usize> {
    let at = (target + 1..evidence.columns.len()).find(|at| !taken.contains(at))?;
    let column = &evidence.columns[at];
    let weights = column.cells.iter().filter(|cell| cell.starts_with('{') || Number::parse(cell).is_some());
    (weights.count() * 2 > column.filled && !column.holds_unix_seconds()).then_some(at)
}

fn is_one_way(cell: &str) -> bool {
    fold(cell) == "directed"
}

fn states_direction(column: &Profile) -> bool {
    let is_way = |cell: &String| ["directed", "undirected", "mutual"].contains(&&*fold(cell));
    column.word() == "type" && column.filled > 0 && column.distinct.iter().all(is_way)
}

fn names_types(column: &Profile) -> bool {
    let words = Vec::from_iter(
        column.words.iter().map(String::as_str).filter(|word| !KEYS.has(word) && *word != "label"),
    );
    let has_name = match words[..] {
        ["edge" | "link" | "tie" | "event" | "action" | "behavior" | "behaviour" | "transaction", last] => {
            TYPES.has(last)
        }
        [] => {
            column.word() == "label"
                && column.is_text()
                && column.distinct.len() * 2 <= column.filled
                && !marks_edges(column, true, true)
        }
        _ => TYPES.has(&words.concat()) || words == ["edge"] && column.word() == "edgelabel",
    };
    let repeats = column.distinct.len() * 2 <= column.filled || column.filled < 200 && !column.numbers_rows();
    let is_id = column.is_unique()
        && (column.largest() > column.filled as f64
            || words.len() < column.words.len() && words != ["relation"]);
    has_name && repeats && !is_id && (column.is_text() || column.is_whole())
}

fn names_times(column: &Profile) -> bool {
    let hints = |word: &String| TIMES.has(word) || ["at", "on", "since"].contains(&word.as_str());
    TIMES.has(&column.word()) && (column.is_numeric() || column.holds_dates())
        || column.words.iter().any(hints) && (column.holds_times() || column.holds_years())
}

fn holds_weights(column: &Profile) -> bool {
    column.word().contains("weight") || column.filled > 0 && !column.is_text() && !column.holds_times()
}

/// The code for "seen, but not rated": the only negative value beside a scale of positive ones.
fn unrated(ratings: &Profile) -> Option<i16> {
    let levels = ratings.levels();
    let [code, next, _, _, ..] = levels[..] else { return None };
    ([-1.0, -9.0, -99.0, -999.0].contains(&code) && next >= 0.0 && ratings.largest() >= 4.0)
        .then_some(code as i16)
}

fn holds_signs(column: &Profile) -> bool {
    let cells = || column.cells.iter().filter(|cell| !cell.is_empty());
    column.is_numeric() || cells().next().is_some() && cells().all(|cell| is_negative_word(cell).is_some())
}

/// A label beside weights or times more likely says something else, such as that a payment was a fraud.
fn marks_edges(column: &Profile, is_alone: bool, is_expected: bool) -> bool {
    let truths: Option<Vec<bool>> = column.distinct.iter().map(|cell| truth(cell)).collect();
    truths.is_some_and(|truths| {
        MARKS.has(&column.word()) && !truths.is_empty()
            || OUTCOMES.has(&column.word())
                && is_alone
                && (is_expected || truths.contains(&true) && truths.contains(&false))
    })
}
