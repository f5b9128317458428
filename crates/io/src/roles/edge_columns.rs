//! The one account of a table of edges: what the options ask, then the ends, the values and the kinds.

use nettention_encoding::Table;
use nettention_encoding::notes::{Choice, Note};

use super::asked::Asked;
use super::description::{column_name, describe_ends};
use super::ends::{self, ENDS, Ends};
use super::evidence::{Circumstances, Evidence, Profile};
use super::kinds::{self, EndKinds};
use super::lists::{Delimiter, Proof};
use super::values::{self, ValueColumns};
use crate::error::{listed, refusal, shown};
use crate::named_table::names;
use crate::names::named_ends;
use crate::reading::Decisions;
use crate::words::is_about_nodes;
use crate::{EdgeColumnNames, Layout, ReadOptions, Result};

/// The positions, from 0, of the columns of an edge list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EdgeColumns {
    /// The first nodes.
    pub source: usize,
    /// The second nodes.
    pub target: usize,
    pub(crate) values: ValueColumns,
    pub(crate) kinds: EndKinds,
    /// What separates the targets, if a cell holds several.
    pub(crate) list: Option<Delimiter>,
    /// Whether the header names nodes in both ends.
    pub(crate) are_ends_named: bool,
}

impl EdgeColumns {
    /// The columns of `table` that the options name, or else those that its names and rows point to.
    pub fn of(table: &Table, options: &ReadOptions) -> Result<Self> {
        let circumstances = Circumstances { has_header: true, ..Circumstances::default() };
        Self::choose(table, circumstances, &options.settled().0, &mut Vec::new())
    }

    pub(crate) fn choose(
        table: &Table,
        circumstances: Circumstances,
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let has_header = circumstances.has_header;
        let asked = Asked::of(table, has_header, options)?;
        let (columns, are_named) = Self::from_evidence(table, circumstances, &asked, options, notes)?;
        let is_evident = are_named || asked.source.or(asked.target).is_some() || table.columns().len() == 2;
        let ends = [columns.source, columns.target];
        let used =
            describe_ends(table, ends, is_evident || !has_header && ends == [0, 1], &columns.kinds, notes);
        columns.values.describe(table, has_header, &used, options, notes);
        Ok(columns)
    }

    pub(crate) fn names(&self, table: &Table, has_header: bool) -> EdgeColumnNames {
        let [source, target] = [self.source, self.target].map(|at| Some(column_name(table, has_header, at)));
        EdgeColumnNames { source, target, ..self.values.names(table, has_header) }
    }

    fn from_evidence(
        table: &Table,
        circumstances: Circumstances,
        asked: &Asked,
        options: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<(Self, bool)> {
        let has_header = circumstances.has_header;
        let named = named_ends(names(table)).filter(|_| has_header);
        let last = asked.columns().into_iter().chain(named.map(|(a, b)| a.max(b))).max();
        let evidence = Evidence::of(table, has_header, last.map_or(0, |at| at + 1));
        let others = Asked { source: None, target: None, ..*asked }.columns();
        let (mut edge_type, mut are_named) = (None, false);
        let ends @ [source, target] = with_asked(table, asked, || {
            let likely = ValueColumns::named(&evidence, asked, &[], options).columns();
            let found: Ends = ends::guess(table, &evidence, has_header, [&others, &likely], notes)?;
            (edge_type, are_named) = (found.edge_type, found.are_named);
            Ok(found.columns)
        })?;
        let mut values = ValueColumns::named(&evidence, asked, &ends, options);
        values.allows_negative |= circumstances.is_signed;
        if asked.edge_type.is_none() {
            let is_verb = |at: &usize| evidence.columns[*at].is_text() && evidence.columns[*at].holds_codes();
            let between =
                (evidence.columns.len() == 3 && ends == [0, 2] && values.columns().is_empty()).then_some(1);
            values.edge_type = values.edge_type.or(edge_type).or(between.filter(is_verb));
        }
        let taken = [&others[..], &ends, values.edge_type.as_slice()].concat();
        let third = values::after_the_ends(&evidence, target, &taken);
        if !evidence.is_named {
            values.add_unnamed(&evidence, (asked, circumstances), (ends, third), options, notes)?;
        } else if values.weight.is_none() && asked.weight.is_none() && !options.unweighted {
            // pandas and R give these names to a third column that had none.
            let is_unnamed =
                |column: &Profile| ["2", "V3", "X3"].contains(&&*column.name) && !column.holds_times();
            values.weight = third.filter(|&at| is_unnamed(&evidence.columns[at]));
        }
        values.check_times(&evidence, asked, options, notes)?;
        let list = if circumstances.kinds.is_none() {
            list_of_targets(&evidence, ends, options, notes)?
        } else {
            None
        };
        let mut kinds = kinds::choose(&evidence, ends, circumstances, options, notes)?;
        values.check_marks(&evidence, options)?;
        let (are_two, is_amount) =
            (matches!(kinds, EndKinds::Two(_)), |at: usize| evidence.columns[at].word() == "value");
        // Between two kinds, a negative amount takes one back.
        values.allows_negative |= are_two && values.weight.is_some();
        if are_two || values.time.is_some() && asked.weight.is_none() && values.weight.is_some_and(is_amount)
        {
            values.keep_zeros_of_events(&evidence, ends, options);
        }
        let is_open = !are_named && asked.source.or(asked.target).is_none() && list.is_none();
        let was_reversed = |saved: &Decisions| {
            saved.end_kinds.clone().is_some_and(|kinds| EndKinds::Two(kinds).are_reversed())
        };
        let turns = is_open
            && kinds.are_reversed()
            && options.saved_decisions().map_or(options.directed != Some(true), |saved| !was_reversed(saved));
        let [source, target] = if turns { [target, source] } else { [source, target] };
        if let (true, EndKinds::Two(names)) = (turns, &mut kinds) {
            names.reverse();
            let note =
                Note::statement(format_args!("the sources are {}", shown(&evidence.columns[source].name)));
            notes.push(note.advise([Choice::Any("source")], "names the other end"));
        }
        let are_ends_named = are_named || ends.iter().all(|&at| is_about_nodes(&evidence.columns[at].noun()));
        Ok((Self { source, target, values, kinds, list, are_ends_named }, are_named))
    }
}

impl ValueColumns {
    /// The roles of the attributes of edges whose ends are known.
    pub(crate) fn of_attributes(table: &Table, options: &ReadOptions, notes: &mut Vec<Note>) -> Result<Self> {
        if table.columns().is_empty() {
            return Ok(Self { allows_negative: options.signed, ..Self::default() });
        }
        let asked = Asked::of(table, true, &ReadOptions { source: None, target: None, ..options.clone() })?;
        let asked = Asked { source: None, target: None, ..asked };
        let last = asked.columns().into_iter().max();
        let evidence = Evidence::of(table, true, last.map_or(0, |at| at + 1));
        let mut values = Self::named(&evidence, &asked, &[], options);
        values.check_times(&evidence, &asked, options, notes)?;
        values.check_marks(&evidence, options)?;
        values.describe(table, true, &[], options, notes);
        Ok(values)
    }
}

/// The ends that were asked for. A guess supplies the other, if it agrees on the one that was.
fn with_asked(
    table: &Table,
    asked: &Asked,
    guess: impl FnOnce() -> Result<[usize; 2]>,
) -> Result<[usize; 2]> {
    let ends = match (asked.source, asked.target) {
        (Some(source), Some(target)) => [source, target],
        (None, None) => guess()?,
        (source, target) => match guess() {
            Ok([first, other] | [other, first]) if Some(first) == source.or(target) => {
                [source.unwrap_or(other), target.unwrap_or(other)]
            }
            _ => {
                return Err(refusal!("one end is unclear; the columns are {}", listed(names(table)))
                    .advise(ENDS, "name both"));
            }
        },
    };
    let roles = [("weight", asked.weight), ("time", asked.time), ("edge_type", asked.edge_type)];
    match roles.into_iter().find(|role| role.1.flatten().is_some_and(|at| ends.contains(&at))) {
        Some((role, _)) => Err(refusal!("one column has two roles")
            .advise(["source", "target", role].map(Choice::Any), "must name different columns")),
        None => Ok(ends),
    }
}

fn list_of_targets(
    evidence: &Evidence,
    ends: [usize; 2],
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<Option<Delimiter>> {
    let [source, target] = ends.map(|at| &evidence.columns[at]);
    let has = |cells: &std::collections::HashSet<String>, c: char| cells.iter().any(|cell| cell.contains(c));
    let mut candidates = vec!['|', ';', ',', ' '];
    candidates.retain(|&c| has(&target.distinct, c) && !has(&source.distinct, c));
    if options.layout == Some(Layout::AdjacencyList) {
        return Ok(candidates.first().copied().map(Delimiter));
    }
    if options.layout.is_some() || candidates.is_empty() {
        return Ok(None);
    }
    let distinct = Vec::from_iter(target.distinct.iter().map(String::as_str));
    let Some((delimiter, proof)) =
        Delimiter::of(&distinct, &candidates, |item| source.distinct.contains(item))
    else {
        return Ok(None);
    };
    let (name, layout) = (shown(&target.name), |name: &str| [Choice::Text("layout", name.into())]);
    let said = format!("each cell of {name} is read as a list of targets");
    let note = match proof {
        Proof::Sure => Note::statement(said),
        Proof::Likely if source.is_unique() => Note::warning(said),
        Proof::Likely if delimiter.0 == ' ' => return Ok(None),
        Proof::Likely => {
            let problem = refusal!("each cell of {name} may be one id or a list");
            return Err(problem
                .advise(layout("adjacency-list"), "splits it")
                .advise(layout("edges"), "keeps it whole"));
        }
    };
    notes.push(note.advise(layout("edges"), "reads it as one id"));
    Ok(Some(delimiter))
}
