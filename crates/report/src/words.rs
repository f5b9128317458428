//! Numbers and lists as a person would write them.

/// With commas between thousands, as the page writes its own numbers.
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// `noun` must take an s in the plural.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{noun}{}", if count == 1 { "" } else { "s" })
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {}", grouped(count), plural(count, noun))
}

/// To three digits, or whole.
pub fn figure(value: f64) -> String {
    let decimals = if value.is_normal() { 2.0 - value.abs().log10().floor() } else { 0.0 };
    match value.abs() {
        999.5..1e15 => {
            format!("{}{}", if value < 0.0 { "-" } else { "" }, grouped(value.abs().round() as usize))
        }
        _ => format!("{value:.*}", decimals.clamp(0.0, 9.0) as usize),
    }
}

/// Only all is 100%, and only none is 0%.
pub fn percent(share: f64) -> String {
    match (100.0 * share).round() {
        0.0 if share > 0.0 => "under 1%".into(),
        100.0 if share < 1.0 => "over 99%".into(),
        whole => format!("{whole}%"),
    }
}

/// The first `most` items, and a count of the others.
pub fn listed(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > most + 1 {
        let others = items.drain(most..).count();
        items.push(format!("{} more", grouped(others)));
    }
    match items.split_last() {
        Some((last, before)) if !before.is_empty() => format!("{} and {last}", before.join(", ")),
        _ => items.concat(),
    }
}

/// One of our own clauses, with a capital and a full stop.
pub fn sentence(clause: impl ToString) -> String {
    let mut text = clause.to_string() + ".";
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_shares_and_lists_read_well() {
        assert_eq!([counted(1, "node"), counted(1_002_003, "node")], ["1 node", "1,002,003 nodes"]);
        assert_eq!(
            [0.0, 0.001, 0.642, 0.999, 1.0].map(percent),
            ["0%", "under 1%", "64%", "over 99%", "100%"]
        );
        assert_eq!([0.0, 0.04567, 3.961, -1234.6].map(figure), ["0", "0.0457", "3.96", "-1,235"]);
        let letters = |count| listed(('a'..).take(count).map(String::from), 2);
        assert_eq!([1, 2, 3, 4].map(letters), ["a", "a and b", "a, b and c", "a, b and 2 more"]);
    }
}
