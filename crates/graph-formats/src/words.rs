//! The lines and words of the formats that are plain text with quoted labels.

use std::borrow::Cow;

use nettention_events::{refusal, shown};
pub(super) use nettention_table_formats::text::lines;

use crate::Result;

/// The runs between characters that `separates` accepts. What is in double quotes is one word.
pub(super) fn words(mut rest: &str, separates: fn(char) -> bool) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(separates);
        if rest.is_empty() {
            return None;
        }
        let word;
        (word, rest) = match rest.strip_prefix('"') {
            // NetworkX escapes no quote, so only one that ends a word closes it.
            Some(quoted) => {
                let closes = |&(at, _): &(usize, &str)| quoted[at + 1..].chars().next().is_none_or(separates);
                quoted
                    .match_indices('"')
                    .find(closes)
                    .map_or((quoted, ""), |(at, _)| (&quoted[..at], &quoted[at + 1..]))
            }
            None => rest.split_once(separates).unwrap_or((rest, "")),
        };
        Some(word)
    })
}

/// `"é"` for `&quot;&#233;&quot;`. Text with a bare ampersand was not escaped, and stays as it is.
pub(super) fn unescaped(text: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(text).unwrap_or(text.into())
}

/// The position of the node whose number is `word`, among `count` nodes that are numbered from `first`.
pub(super) fn node_number(word: &str, first: usize, count: usize) -> Result<u32> {
    let position = word.parse::<usize>().ok().and_then(|number| number.checked_sub(first));
    position.filter(|&at| at < count).map(|at| at as u32).ok_or_else(|| {
        refusal!(
            "{} is not the number of a node, from {first} to {}",
            shown(word),
            (first + count).saturating_sub(1)
        )
    })
}

pub(super) fn weight(word: &str) -> Result<f32> {
    word.parse().map_err(|_| refusal!("weight {} is not a number", shown(word)))
}
