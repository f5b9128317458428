//! What the words in a header say about their columns.

use nettention_encoding::fold;
pub(crate) use nettention_table_formats::{is_index_name, is_total};

/// How databases write a blank.
pub(crate) const NULL: &str = "\\N";
/// The name of the type or kind that a blank cell gives.
pub(crate) const BLANK: &str = "(blank)";

const END_NAMES: [(&str, &str); 24] = [
    ("source", "target"),
    ("source", "destination"),
    ("source", "dest"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("src", "trg"),
    ("src", "target"),
    ("from", "to"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("citing", "cited"),
    ("follower", "followee"),
    ("follower", "followed"),
    ("parent", "child"),
    ("head", "tail"),
    ("subject", "object"),
    ("ego", "alter"),
    ("start", "end"),
    ("von", "nach"),
    ("quelle", "ziel"),
    ("origen", "destino"),
];
pub(crate) const WEIGHT_NAMES: [&str; 10] =
    ["weight", "weights", "edgeweight", "w", "wt", "value", "count", "strength", "gewicht", "poids"];
const NODE_WORDS: [&str; 12] = [
    "id", "node", "vertex", "user", "person", "name", "account", "protein", "gene", "author", "actor",
    "paper",
];

/// A name without case and punctuation.
pub(crate) fn bare(name: &str) -> String {
    fold(name).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// `weight` for `weight (kg)` or Neo4j's `weight:float`.
pub(crate) fn without_unit(name: &str) -> &str {
    name.split(['(', '[', ':']).next().unwrap_or(name)
}

/// The columns whose names say that they are the two ends: `source` and `target`, `FromNodeId` and `ToNodeId`,
/// `user_1` and `user_2`.
pub(crate) fn named_ends<'a>(names: impl Iterator<Item = &'a str>) -> Option<(usize, usize)> {
    let names: Vec<String> = names.take(64).map(bare).collect();
    let is_about_nodes =
        |rest: &str| NODE_WORDS.iter().fold(rest.to_owned(), |rest, word| rest.replace(word, "")).is_empty();
    let pair = |first: &str, second: &str, allows: &dyn Fn(&str) -> bool| {
        names.iter().enumerate().find_map(|(source, name)| {
            let after =
                name.strip_prefix(first).filter(|rest| allows(rest)).map(|rest| format!("{second}{rest}"));
            let before =
                || name.strip_suffix(first).filter(|rest| allows(rest)).map(|rest| format!("{rest}{second}"));
            let other = after.or_else(before)?;
            Some((source, names.iter().position(|name| *name == other)?))
        })
    };
    let words = |allows: &dyn Fn(&str) -> bool| {
        END_NAMES.iter().find_map(|(first, second)| pair(first, second, allows))
    };
    let numbered = [("1", "2"), ("a", "b"), ("0", "1"), ("x", "y"), ("i", "j"), ("u", "v")];
    // "start" and "end" are more often times, so the other names of an edge list come first.
    let plain = END_NAMES
        .iter()
        .filter(|pair| pair.0 != "start")
        .find_map(|(first, second)| pair(first, second, &str::is_empty));
    plain
        .or_else(|| words(&|rest| !rest.is_empty() && is_about_nodes(rest)))
        .or_else(|| {
            numbered.iter().find_map(|(first, second)| {
                pair(first, second, &|rest| !rest.is_empty() && is_about_nodes(rest))
            })
        })
        .or_else(|| pair("start", "end", &str::is_empty).filter(|&ends| ends == (0, 1)))
}

/// Whether a word often heads a column of an edge list.
pub(crate) fn is_column_word(name: &str) -> bool {
    let name = bare(name);
    let stem = name.strip_suffix("id").filter(|stem| !stem.is_empty()).unwrap_or(&name);
    NODE_WORDS.contains(&stem)
        || ["friend", "item", "product", "customer", "employee", "manager", "neighbor", "neighbour", "type"]
            .contains(&stem)
        || name.len() > 2 && WEIGHT_NAMES.contains(&stem)
        || END_NAMES.iter().any(|&(first, second)| stem == first || stem == second)
}

/// A cell that says yes or no.
pub(crate) fn truth(cell: &str) -> Option<bool> {
    match &*fold(cell) {
        "1" | "1.0" | "true" | "yes" => Some(true),
        "0" | "0.0" | "-1" | "-1.0" | "false" | "no" => Some(false),
        _ => None,
    }
}

/// A cell that gives a sign in words.
pub(crate) fn is_negative_word(cell: &str) -> Option<bool> {
    match &*fold(cell) {
        "-" | "−" | "negative" | "neg" | "foe" | "enemy" | "distrust" => Some(true),
        "+" | "positive" | "pos" | "friend" | "ally" | "trust" | "neutral" => Some(false),
        _ => None,
    }
}
