//! Splitting text into words.

use unicode_normalization::char::is_combining_mark;

/// Longer runs of letters are hashes or encoded data.
const LONGEST_WORD: usize = 40;

/// Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana and Han.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c as u32, 0xE00..=0xEFF | 0x1000..=0x109F | 0x1780..=0x17FF | 0x3041..=0x30FA | 0x30FC..=0x30FF
        | 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x323AF)
}

/// Visits the words of folded text. Where a script has no spaces, each pair of adjacent characters is a word, and
/// so is each Han character.
pub(crate) fn for_each_word<'a>(text: &'a str, mut visit: impl FnMut(&'a str)) {
    let mut word_start = None;
    let mut unspaced_before = None;
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        let unspaced = is_unspaced(c);
        if !unspaced && (c.is_alphanumeric() || word_start.is_some() && !c.is_ascii() && is_combining_mark(c))
        {
            word_start.get_or_insert(at);
        } else if let Some(start) = word_start.take()
            && text[start..at].chars().nth(LONGEST_WORD).is_none()
        {
            visit(&text[start..at]);
        }
        if unspaced {
            let end = at + c.len_utf8();
            if c as u32 >= 0x3400 {
                visit(&text[at..end]);
            }
            if let Some(before) = unspaced_before {
                visit(&text[before..end]);
            }
        }
        unspaced_before = unspaced.then_some(at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fold;

    #[test]
    fn words_of_many_scripts() {
        for (text, expected) in [
            ("The U.S. Café, ２０２４!", "the u s café 2024"),
            ("cafe\u{301}", "café"),
            ("Voice中国好 東京タワー", "voice 中 国 中国 好 国好 東 京 東京 京タ タワ ワー"),
            ("हिन्दी समाचार", "हिन्दी समाचार"),
            ("Привет, 한국 뉴스", "привет 한국 뉴스"),
        ] {
            let (folded, mut words) = (fold(text), Vec::new());
            for_each_word(&folded, |word| words.push(word));
            assert_eq!(words.join(" "), expected);
        }
    }
}
