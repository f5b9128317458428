//! Which columns hold the two ends of the edges.

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{Table, is_key_name};

use super::evidence::{Evidence, Profile};
use crate::Result;
use crate::error::{listed, refusal};
use crate::named_table::names;
use crate::names::{is_index_name, named_ends};
use crate::words::{ACTIONS, KEYS, OCCASIONS, RECORDS, Sense, Words};

pub(super) const ENDS: [Choice; 2] = [Choice::Any("source"), Choice::Any("target")];

/// The words in which the names of two ends may differ.
const OPPOSITES: [(&str, &str); 16] = [
    ("start", "end"),
    ("source", "target"),
    ("src", "dst"),
    ("from", "to"),
    ("origin", "destination"),
    ("head", "tail"),
    ("subject", "object"),
    ("bait", "prey"),
    ("left", "right"),
    ("caller", "callee"),
    ("payer", "payee"),
    ("a", "b"),
    ("1", "2"),
    ("x", "y"),
    ("h", "t"),
    ("u", "v"),
];

/// They sort the things of a log, and are its items only where it has no others.
const SORTS: Words = Words("country category genre brand location");
/// They describe an end, and do not identify it.
const TRAITS: Words = Words(
    "type kind class category label time date year port lat lon lng latitude longitude score weight count age \
     organism taxid taxon species role alias aliases synonyms alt database",
);

pub(super) struct Ends {
    pub columns: [usize; 2],
    /// The third column of triples.
    pub edge_type: Option<usize>,
    /// Whether the header says that these are the ends.
    pub are_named: bool,
}

/// `taken` are the columns that options gave another role, and `likely` those whose names suggest one.
pub(super) fn guess(
    table: &Table,
    evidence: &Evidence,
    has_header: bool,
    [taken, likely]: [&[usize]; 2],
    notes: &mut Vec<Note>,
) -> Result<Ends> {
    let ends = |columns, are_named| Ends { columns, edge_type: None, are_named };
    let named = named_ends(names(table)).filter(|_| has_header).map(<[usize; 2]>::from);
    let paired = paired_names(evidence);
    // Neo4j's `:START_ID(Group)` may have another group than its `:END_ID`.
    let of_neo4j = paired.iter().find(|pair| evidence.columns[pair[0]].name.contains(":START_ID")).copied();
    let position = |word: &str| evidence.columns.iter().position(|column| column.word() == word);
    let of_letters =
        |[head, relation, tail]: [&str; 3]| position(relation).and(Some([position(head)?, position(tail)?]));
    if let Some(columns) =
        named.or(of_neo4j).or([["h", "r", "t"], ["s", "p", "o"]].into_iter().find_map(of_letters))
    {
        return Ok(ends(columns, true));
    }
    let is_free =
        |at: &usize| !(taken.contains(at) || has_header && is_index_name(&evidence.columns[*at].name));
    let mut free: Vec<usize> = (0..evidence.columns.len()).filter(is_free).collect();
    match Vec::from_iter(free.iter().copied().filter(|at| !likely.contains(at))) {
        rest if rest.len() >= 2 => free = rest,
        rest if free.len() > 2
            && rest.iter().any(|&at| {
                OPPOSITES[1..5].iter().any(|pair| [pair.0, pair.1].contains(&&*evidence.columns[at].word()))
            }) =>
        {
            return Err(refusal!("one end is missing; the columns are {}", listed(names(table)))
                .advise(ENDS, "name both"));
        }
        _ => {}
    }
    while let [first, second, third, ..] = free[..]
        && precedes_the_ends(evidence, [first, second, third], notes)
    {
        free.remove(0);
    }
    if !evidence.is_named
        && let [first, second, third, ..] = free[..]
        && let Some(found) = triples(evidence, [first, second, third], notes)?
    {
        return Ok(found);
    }
    let others: Vec<usize> = (0..table.columns().len()).filter(|at| !free.contains(at)).collect();
    let first_usable =
        first_usable(table, evidence, has_header, if free.len() >= 2 { &others } else { taken });
    let guessed = first_usable.as_ref().map_or(&[][..], |columns| columns);
    let is_convincing = guessed.len() == 2
        && guessed.iter().all(|&at| evidence.columns[at].names_nodes())
        && !paired.iter().flatten().any(|at| guessed.contains(at));
    if let Some(columns) = best_pair(evidence, &paired, taken, guessed).filter(|_| !is_convincing) {
        return Ok(ends(columns, false));
    }
    let guessed = first_usable?;
    Ok(ends(of_a_log(evidence, &free, guessed).unwrap_or(guessed), false))
}

/// Who acted and on what, in a table of events that also holds their kind, or the order or session that they belong to.
fn of_a_log(evidence: &Evidence, free: &[usize], guessed: [usize; 2]) -> Option<[usize; 2]> {
    let column = |at: usize| &evidence.columns[at];
    let (sense, count) = (|at| Sense::of(&column(at).noun()), |at| column(at).distinct.len());
    let holds_ids = |at: &usize| column(*at).names_nodes() && !column(*at).holds_measures();
    let is_remark = |at: usize| {
        let says_so = ACTIONS.has(&column(at).noun()) || !column(at).names_nodes();
        column(at).holds_few_words() && says_so
    };
    if column(guessed[0]).shared_with(column(guessed[1])) > 0 && column(guessed[0]).is_text()
        || guessed.iter().any(|&at| sense(at) == Sense::Relative)
    {
        return None;
    }
    let candidates = || free.iter().copied().filter(holds_ids).filter(|&at| !is_remark(at));
    let is_item =
        |at: &usize| sense(*at) == Sense::Thing && !OCCASIONS.has(&column(*at).noun()) && !is_remark(*at);
    let is_person = |at: &usize| sense(*at) == Sense::Person;
    let has_times = evidence.columns.iter().any(Profile::holds_times);
    let is_astray = |at: &usize| is_remark(*at) || OCCASIONS.has(&column(*at).noun());
    if has_times && (guessed.iter().any(is_astray) || guessed.iter().all(is_item)) {
        let person = candidates().find(is_person);
        let item =
            candidates().filter(is_item).rev().max_by_key(|&at| (!SORTS.has(&column(at).noun()), count(at)));
        if let (Some(person), Some(item)) = (person, item) {
            return Some([person, item]);
        }
    }
    let remark = guessed.into_iter().rfind(|&at| is_remark(at))?;
    let kept = guessed.into_iter().find(|&at| at != remark)?;
    let is_better = |at: &usize| {
        let is_key = is_key_name(&column(*at).name) || ACTIONS.has(&column(remark).noun());
        *at != kept && is_key && count(*at) > count(remark) && !column(*at).is_unique()
    };
    candidates().find(is_better).map(|other| [kept, other])
}

/// The first two columns, apart from `taken`, that could hold ids.
fn first_usable(table: &Table, evidence: &Evidence, has_header: bool, taken: &[usize]) -> Result<[usize; 2]> {
    let columns = &evidence.columns;
    let mut usable = Vec::from_iter(
        (0..columns.len()).filter(|&at| !taken.contains(&at) && table.columns()[at].is_scalar()),
    );
    type Reason<'a> = &'a dyn Fn(usize, &Profile) -> bool;
    let reasons: [Reason; 4] = [
        &|_, column| column.cells.iter().all(String::is_empty),
        &|_, column| column.word() == "weight",
        &|at, column| {
            has_header
                && (is_index_name(&column.name)
                    || at == 0 && is_key_name(&column.name) && column.counts_rows())
        },
        &|_, column| column.holds_measures(),
    ];
    for reason in reasons {
        if usable.iter().filter(|&&at| !reason(at, &columns[at])).count() >= 2 {
            usable.retain(|&at| !reason(at, &columns[at]));
        }
    }
    let [first, second, ref rest @ ..] = usable[..] else {
        return Err(refusal!("an edge list needs two columns, and this has one")
            .advise([Choice::Any("separator")], "names another character between them"));
    };
    let (shared, rows) = (|a: usize, b: usize| columns[a].shared_with(&columns[b]), columns[first].filled);
    if rows >= 20
        && columns[first].counts_rows()
        && rest.first().is_some_and(|&third| shared(second, third) * 3 > rows.min(60))
    {
        let problem =
            refusal!("the first column may only number the rows; the columns are {}", listed(names(table)));
        return Err(problem.advise(ENDS, "name the two ends"));
    }
    if shared(first, second) > 0 {
        return Ok([first, second]);
    }
    // The two ends hold the same kind of ids, unless the graph is bipartite.
    usable.retain(|&at| !columns[at].is_numeric());
    let pairs = usable.iter().flat_map(|&a| usable.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
    Ok(pairs
        .rev()
        .filter(|&[a, b]| shared(a, b) > 0)
        .max_by_key(|&[a, b]| shared(a, b))
        .unwrap_or([first, second]))
}

/// The columns whose names differ in one word, such as `Gene A` and `Gene B`.
fn paired_names(evidence: &Evidence) -> Vec<[usize; 2]> {
    let are_opposite = |a: &Profile, b: &Profile| {
        let mut differences = a.words.iter().zip(&b.words).filter(|(a, b)| a != b);
        let first =
            differences.next().filter(|_| differences.next().is_none() && a.words.len() == b.words.len());
        first.is_some_and(|(a, b)| OPPOSITES.contains(&(a, b)))
    };
    let all = 0..evidence.columns.len();
    let pairs = all.clone().flat_map(|a| all.clone().map(move |b| [a, b]));
    pairs.filter(|&[a, b]| are_opposite(&evidence.columns[a], &evidence.columns[b])).collect()
}

/// The first of the fullest pairs that identify nodes. Tables of proteins name each in several ways, some of them
/// mostly blank.
fn best_pair(
    evidence: &Evidence,
    paired: &[[usize; 2]],
    taken: &[usize],
    guessed: &[usize],
) -> Option<[usize; 2]> {
    let identifies = |at: &usize| {
        let column = &evidence.columns[*at];
        let says_so = |word: &String| KEYS.has(word) || Sense::of(word) != Sense::Unknown;
        !taken.contains(at)
            && (column.is_text() || column.is_whole())
            && !column.words.iter().any(|word| TRAITS.has(word))
            && (column.words.iter().any(says_so) || guessed.contains(at))
    };
    let filled = |pair: &&[usize; 2]| pair.iter().map(|&at| evidence.columns[at].filled).sum::<usize>();
    paired.iter().filter(|pair| pair.iter().all(identifies)).rev().max_by_key(filled).copied()
}

/// Whether the first of three columns holds the rows' times or numbers.
fn precedes_the_ends(evidence: &Evidence, columns: [usize; 3], notes: &mut Vec<Note>) -> bool {
    let [first, second, third] = columns.map(|at| &evidence.columns[at]);
    if evidence.is_named {
        let is_record =
            RECORDS.has(&first.noun()) || first.word() == "id" && Sense::of(&second.noun()).is_entity();
        return is_record && first.is_unique() && second.names_nodes() && third.names_nodes();
    }
    if first.holds_times() {
        return !second.holds_times() && (third.is_whole() || third.is_text());
    }
    // A list of each node's parent counts its rows too, but then its third column is no id.
    let outgrows = first.largest() > second.largest().max(third.largest()) || first.shared_with(second) == 0;
    let counts = first.numbers_rows() && first.filled >= 8 && outgrows;
    // Seconds since a study began ascend with gaps, and the ends after them never meet as an id and a weight would.
    let has_gaps = first.largest() - first.least() >= 4.0 * first.distinct.len() as f64;
    let ticks = first.ascends()
        && has_gaps
        && first.shared_with(second) * 4 <= first.distinct.len()
        && second.loops_with(third) == 0
        && second.shared_with(third) * 2 > third.distinct.len()
        && third.distinct.len() >= 4;
    let precedes = (counts || ticks) && second.is_like(third);
    if precedes && second.is_numeric() {
        let (position, ends) = (columns[0] + 1, choices(columns[0], columns[1], None));
        let note =
            Note::warning(format_args!("column {position} seems to number or time the rows, and is no end"));
        notes.push(note.advise(ends, "makes it one"));
    }
    precedes
}

/// Three columns without names, of which one holds few values and so names the relation.
fn triples(evidence: &Evidence, columns: [usize; 3], notes: &mut Vec<Note>) -> Result<Option<Ends>> {
    let [first, second, third] = columns;
    let profile = |at: usize| &evidence.columns[at];
    let count = |at: usize| profile(at).distinct.len();
    let is_relation = |&(code, ends): &(usize, [usize; 2])| {
        let is_apart = |end: usize| !profile(code).is_text() || profile(code).shared_with(profile(end)) == 0;
        let is_id =
            |end: usize| profile(end).is_text() || profile(end).is_whole() && !profile(end).holds_times();
        let is_fewer = |end: usize| match profile(code).is_text() && code == second {
            true => count(code) < count(end) || profile(ends[0]).is_like(profile(ends[1])),
            false => count(code) * 2 <= count(end),
        };
        profile(code).holds_codes()
            && ends.into_iter().all(|end| is_apart(end) && is_id(end) && is_fewer(end))
    };
    let Some((code, ends)) =
        [(second, [first, third]), (first, [second, third])].into_iter().find(is_relation)
    else {
        return Ok(None);
    };
    let (are_alike, has_weights) = (profile(ends[0]).is_like(profile(ends[1])), profile(third).is_numeric());
    let found = Ends { columns: ends, edge_type: Some(code), are_named: false };
    if are_alike && !has_weights || profile(code).holds_deeds() {
        return Ok(Some(found));
    }
    if code == first && !are_alike && has_weights {
        return Ok(None);
    }
    let drops_rows = profile(first).loops_with(profile(second)) + profile(third).zeros() > 0;
    let is_apart = ends.iter().all(|&end| profile(code).shared_with(profile(end)) == 0);
    let is_clear =
        profile(code).is_text() || is_apart || ends.iter().all(|&end| count(code) * 5 <= count(end));
    let (position, as_triples) = (code + 1, choices(ends[0], ends[1], Some(code)));
    let mut as_pairs = choices(first, second, None);
    as_pairs.push(Choice::Text("edge_type", "none".into()));
    let has_ids = !has_weights
        && profile(code).is_text()
        && !profile(third).distinct.iter().any(|cell| cell.contains(' '));
    if has_ids || !has_weights && code == second || are_alike && (drops_rows || is_clear) {
        let note =
            Note::warning(format_args!("column {position} has few values, and is read as the edge type"));
        notes.push(note.advise(as_pairs, "makes it an end"));
        return Ok(Some(found));
    }
    if are_alike {
        let problem = refusal!("column {position} has few values, and may hold edge types or one end");
        return Err(problem.advise(as_triples, "reads types").advise(as_pairs, "reads an end"));
    }
    let note = Note::warning(format_args!("column {position} is read as an end, but has few values"));
    notes.push(note.advise(as_triples, "reads it as the edge type"));
    Ok(None)
}

fn choices(source: usize, target: usize, edge_type: Option<usize>) -> Vec<Choice> {
    let roles = [("source", Some(source)), ("target", Some(target)), ("edge_type", edge_type)];
    roles.into_iter().filter_map(|(role, at)| Some(Choice::Text(role, (at? + 1).to_string()))).collect()
}
