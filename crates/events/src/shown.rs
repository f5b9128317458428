//! Users' text where people read it: short, and unable to steer a terminal or to turn the text beside it around.

/// The characters that a message shows of one quoted value.
const MOST_QUOTED: usize = 120;
/// The characters that a message shows of one line.
const MOST_IN_A_LINE: usize = 4000;

fn steers(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with its control and direction characters spelled out. Line ends stay.
///
/// ```
/// assert_eq!(nettention_events::printable("\u{1b}[2J\u{202e}a\nb"), "\\u{1b}[2J\\u{202e}a\nb");
/// ```
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) && c != '\n' { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    shown
}

/// A cell, id or name for one line of a terminal or a page: its first `most` characters, [`printable`], and `…` if
/// there were more. Line ends and tabs become spaces.
///
/// ```
/// assert_eq!(nettention_events::excerpt("one\ntwo three", 7), "one two…");
/// ```
pub fn excerpt(text: &str, most: usize) -> String {
    let (start, rest) = split(text, most);
    printable(&start.replace(['\n', '\r', '\t'], " ")) + if rest.is_empty() { "" } else { "…" }
}

/// A whole message, [`printable`], in which long quoted values are cut and a line that is still too long loses its
/// middle. So the cause, which follows the value, stays in view.
///
/// ```
/// let message = format!("{:?} is no number", "x".repeat(5_000_000));
/// assert_eq!(nettention_events::brief(&message), format!("\"{}…\" is no number", "x".repeat(120)));
/// ```
pub fn brief(message: &str) -> String {
    let line = |line: &str| {
        let line = cut_quoted(line);
        match line.chars().count().checked_sub(MOST_IN_A_LINE) {
            None | Some(0) => line,
            Some(excess) => {
                let (start, rest) = split(&line, MOST_IN_A_LINE / 2);
                format!("{start}…{}", split(rest, excess).1)
            }
        }
    };
    printable(&Vec::from_iter(message.split('\n').map(line)).join("\n"))
}

/// A user's text for a message: quoted, escaped and short.
pub fn shown(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The first few of `names` for a message.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(12).map(|name| shown(name.as_ref())).collect();
    match names.count() {
        0 if first.is_empty() => "none".into(),
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// `1 row`, `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn split(text: &str, characters: usize) -> (&str, &str) {
    text.split_at(text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at))
}

/// Values are quoted as `{:?}` quotes them, after a space or a sign.
fn cut_quoted(mut line: &str) -> String {
    let mut shown = String::new();
    while let Some(open) = line.find('"') {
        let (before, rest) = line.split_at(open + 1);
        shown += before;
        line = rest;
        if before[..open].ends_with(char::is_alphanumeric) {
            continue;
        }
        let mut is_escaped = false;
        let closes = |c: char| {
            let was_escaped = is_escaped;
            is_escaped = c == '\\' && !was_escaped;
            c == '"' && !was_escaped
        };
        let Some(close) = rest.find(closes) else { break };
        match split(&rest[..close], MOST_QUOTED) {
            (whole, "") => shown += whole,
            (start, _) => shown += &format!("{}…", start.trim_end_matches('\\')),
        }
        shown.push('"');
        line = &rest[close + 1..];
    }
    shown + line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_keeps_its_own_words_whatever_the_values_hold() {
        let between = "word ".repeat(40);
        let usual = format!("5\" disks.csv: {:?} {between} {:?}", "a \"b\" \\", "c");
        assert_eq!(brief(&usual), usual);
        for huge in ["\"".repeat(9000), "é\n".repeat(9000), "\u{202e}".repeat(9000)] {
            let shown = brief(&format!("line 3: {huge:?} is no date"));
            assert!(shown.len() < 300 && shown.ends_with("…\" is no date"), "{shown}");
        }
        let shown = brief(&format!("column {} is dropped", "é".repeat(9000)));
        assert!(shown.chars().count() == MOST_IN_A_LINE + 1 && shown.ends_with("é is dropped"));
    }
}
