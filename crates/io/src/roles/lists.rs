//! Whether the cells of a column are lists, such as `p2, p3`, `art|food` or `['a', 'b']`.

use std::collections::{HashMap, HashSet};

use nettention_encoding::Number;

/// The character between the items of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Delimiter(pub char);

/// Why cells seem to be lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Proof {
    /// They have brackets, or their items are ids.
    Sure,
    /// Their items recur in other cells, and in other numbers.
    Likely,
}

fn inside_brackets(cell: &str) -> Option<&str> {
    cell.strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .or_else(|| cell.strip_prefix('{')?.strip_suffix('}'))
}

impl Delimiter {
    pub fn items(self, cell: &str) -> impl Iterator<Item = &str> + Clone {
        let items = inside_brackets(cell).unwrap_or(cell).split(self.0);
        items.map(|item| item.trim().trim_matches(['\'', '"'])).filter(|item| !item.is_empty())
    }

    /// The first of `candidates` that makes lists of the `distinct` filled cells.
    pub fn of(distinct: &[&str], candidates: &[char], is_id: impl Fn(&str) -> bool) -> Option<(Self, Proof)> {
        if distinct.iter().all(|cell| inside_brackets(cell).is_some()) {
            let delimiter =
                [',', ';', ' '].into_iter().find(|&c| distinct.iter().any(|cell| cell.contains(c)))?;
            return Some((Self(delimiter), Proof::Sure));
        }
        candidates.iter().find_map(|&c| Some((Self(c), Self(c).proof(distinct, &is_id)?)))
    }

    fn proof(self, distinct: &[&str], is_id: impl Fn(&str) -> bool) -> Option<Proof> {
        let lists = || distinct.iter().map(|cell| self.items(cell));
        let of_long: Vec<&str> = lists().filter(|items| items.clone().nth(1).is_some()).flatten().collect();
        if of_long.is_empty() {
            return None;
        }
        if of_long.iter().filter(|item| is_id(item)).count() * 3 >= of_long.len() * 2 {
            return Some(Proof::Sure);
        }
        let mut cells_with = HashMap::new();
        lists().flatten().for_each(|item| *cells_with.entry(item).or_insert(0) += 1);
        let recurring = of_long.iter().filter(|item| cells_with[*item] > 1).count();
        let recombine = recurring * 3 >= of_long.len() * 2;
        // Names such as "Ada Ng" recombine too, but nearly always in twos and threes.
        let lengths: Vec<usize> = lists().map(Iterator::count).collect();
        let vary = lengths.contains(&1) || HashSet::<&usize>::from_iter(&lengths).len() >= 3;
        let is_likely = match self.0 {
            '|' | ';' => recombine || vary && recurring * 3 >= of_long.len() && recurring > 1,
            ' ' => vary && recombine && cells_with.len() <= 2 * distinct.len(),
            _ => vary && recombine && !distinct.iter().all(|cell| Number::parse(cell).is_some()),
        };
        is_likely.then_some(Proof::Likely)
    }
}
