//! Which spellings are one class.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use nettention_encoding::notes::{Choice, Note};
use nettention_encoding::{DecimalMark, fold, is_missing};

use super::blanks::Blanks;
use super::{Context, Tally};
use crate::error::shown;
use crate::node_finder::whole_number;

/// One way in which a label is written.
struct Spelling<'a> {
    text: Cow<'a, str>,
    /// What the spellings of one class share.
    key: String,
    rows: usize,
}

impl<'a> Spelling<'a> {
    fn new(cell: &'a str, rows: usize, decimal: Option<DecimalMark>) -> Self {
        // With a decimal comma, 2.000 is two thousand.
        let text = if decimal == Some(DecimalMark::Comma) { cell.into() } else { whole_number(cell) };
        let folded = fold(&text);
        let bare = Some(folded.trim_end_matches('.')).filter(|_| !is_missing(&text)).unwrap_or(&folded);
        Self { key: Vec::from_iter(bare.split_whitespace()).join(" "), text, rows }
    }
}

pub(super) fn truth(key: &str) -> Option<bool> {
    match key {
        "yes" | "true" | "y" | "t" | "1" => Some(true),
        "no" | "false" | "n" | "f" | "0" => Some(false),
        _ => None,
    }
}

/// The names of the classes in order, and the class of each of `items`.
pub(super) fn classes(
    column: &str,
    items: &Tally,
    context: Context,
    notes: &mut Vec<Note>,
) -> (Vec<String>, Vec<Option<u32>>) {
    let learned = context.learned.iter().map(|name| (&name[..], 0));
    let cells = items.cells.iter().zip(items.counts.iter().copied()).chain(learned);
    let mut all = Vec::from_iter(cells.map(|(cell, rows)| Spelling::new(cell, rows, context.decimal)));
    let blanks = Blanks::among(all.iter().map(|each| (&*each.text, &*each.key)), context);
    let (blank, kept): (Vec<usize>, Vec<usize>) = (0..all.len()).partition(|&at| {
        let Spelling { text, key, .. } = &all[at];
        blanks.is_blank(text, key) && !all[items.counts.len()..].iter().any(|learned| learned.key == *key)
    });
    let is_word = |&&at: &&usize| all[at].key.chars().all(char::is_alphabetic) && !all[at].key.is_empty();
    if let Some(&at) = blank.iter().find(is_word).filter(|_| !blanks.are_coded && context.learned.is_empty())
    {
        let note =
            Note::statement(format_args!("in {}, {} is no label", shown(column), shown(&all[at].text)));
        notes.push(note.advise([Choice::Any("types")], "with that column as categorical makes it a class"));
    }
    join_truths(&mut all, &kept);

    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    kept.iter()
        .for_each(|&at| groups.entry((all[at].key.parse::<i64>().ok(), &all[at].key)).or_default().push(at));
    let (mut names, mut class_of, mut joined) = (Vec::new(), vec![None; items.counts.len()], None);
    for group in groups.values() {
        if let [at] = group[..]
            && at < class_of.len()
        {
            class_of[at] = Some(names.len() as u32);
            names.push(all[at].text.to_string());
            continue;
        }
        let spellings = Vec::from_iter(group.iter().map(|&at| &all[at]));
        let mut classes = BTreeMap::<&str, Vec<usize>>::new();
        let name_of = namer(&spellings, context.is_as_typed(), groups.len() == 1);
        for &at in group.iter().filter(|&&at| at < items.counts.len()) {
            let name = name_of(&all[at]);
            joined = joined.or((name != all[at].text).then_some((name, &all[at].text)));
            classes.entry(name).or_default().push(at);
        }
        for (name, members) in classes {
            members.into_iter().for_each(|at| class_of[at] = Some(names.len() as u32));
            names.push(name.to_owned());
        }
    }
    if let Some((name, other)) = joined {
        let (column, name, other) = (shown(column), shown(name), shown(other));
        notes.push(Note::statement(format_args!("in {column}, {other} is read as {name}")));
    }
    (names, class_of)
}

/// Gives `Y`, `yes`, `true` and `1` one key, if all labels are such. `T`, `F` and `N` are three classes.
fn join_truths(all: &mut [Spelling], kept: &[usize]) {
    let has = |keys: [&str; 2]| kept.iter().any(|&at| keys.contains(&&*all[at].key));
    let Some(truths) = kept.iter().map(|&at| truth(&all[at].key)).collect::<Option<Vec<_>>>() else { return };
    if !(has(["y", "n"]) && has(["t", "f"])) {
        kept.iter().zip(truths).for_each(|(&at, truth)| all[at].key = truth.to_string());
    }
}

/// What gives each spelling of one key the name of its class. Learned names are those without rows.
fn namer<'a>(
    spellings: &[&'a Spelling],
    is_as_typed: bool,
    is_alone: bool,
) -> impl Fn(&'a Spelling) -> &'a str + use<'a> {
    let mut rows = HashMap::<&str, usize>::new();
    spellings.iter().for_each(|each| *rows.entry(&each.text).or_default() += each.rows);
    let (key, total) = (&spellings[0].key, rows.values().sum::<usize>());
    let is_common = |text: &&str| fold(text) == *key && rows[text] >= 3 && 20 * rows[text] >= total;
    let common = Vec::from_iter(rows.keys().copied().filter(is_common));
    let is_genotype = key.as_bytes().chunks(2).all(|pair| pair == [pair[0]; 2])
        && common.iter().any(|text| text.contains(char::is_uppercase) && text.contains(char::is_lowercase));
    let learned = Vec::from_iter(spellings.iter().filter(|each| each.rows == 0).map(|each| &*each.text));
    let case_counts = match learned[..] {
        [] => common.len() > 1 && (is_as_typed || is_genotype || is_alone && key.len() <= 2),
        [first, ..] => learned.iter().any(|&other| other != first),
    };
    let rank = |each: &&&Spelling| (each.rows == 0, !each.text.ends_with('.'), rows[&*each.text]);
    let usual = &*spellings.iter().rev().max_by_key(rank).expect("a key has a spelling").text;
    move |spelling| if case_counts { &spelling.text } else { usual }
}
