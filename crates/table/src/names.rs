//! Comparing names.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The form in which names and categories are compared: NFKC, lower case, no space or control at either end.
pub fn fold(text: &str) -> Cow<'_, str> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control());
    if !text.is_ascii() {
        text.nfkc().collect::<String>().to_lowercase().into()
    } else if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        text.to_ascii_lowercase().into()
    } else {
        text.into()
    }
}

/// Whether a column's name announces identifiers, such as `id`, `user_id` or `accountKey`.
pub fn is_key_name(name: &str) -> bool {
    const ENDINGS: [&str; 10] = ["id", "key", "uid", "uuid", "guid", "index", "idx", "no", "nr", "number"];
    let folded = fold(name);
    let mut words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let (first, last) = (words.next(), words.next_back());
    first.is_none_or(|first| matches!(first, "id" | "unnamed") || ENDINGS.contains(&last.unwrap_or(first)))
        || ["Id", "Key"].iter().any(|ending| name.ends_with(ending))
        || name.strip_suffix("ID").is_some_and(|stem| stem.ends_with(char::is_lowercase))
}

/// The position of `wanted` among `names`: spelled exactly so, or else in another letter case.
pub fn find_name<'a>(mut names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    names.clone().position(|name| name == wanted).or_else(|| {
        let wanted = fold(wanted);
        names.position(|name| fold(name) == wanted)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn key_names() {
        assert!(["id", "facebook_id", "Order No.", "userID", "Unnamed: 0", ""].into_iter().all(is_key_name));
        assert!(!["paid", "VALID", "number of kids", "age"].into_iter().any(is_key_name));
    }
}
