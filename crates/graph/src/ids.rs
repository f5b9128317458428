use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::Error;

/// Distinct text ids, numbered from 0 in the order of their first appearance.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    text: String,
    ends: Vec<usize>,
    table: HashTable<Slot>,
    hasher: foldhash::fast::RandomState,
}

/// Short ids are compared inside the table, which saves two cache misses a look-up.
#[derive(Clone, Copy, Debug)]
struct Slot {
    head: [u8; HEAD],
    length: u8,
    node: u32,
}

const HEAD: usize = 11;

impl Slot {
    fn new(id: &str, node: u32) -> Self {
        let mut head = [0; HEAD];
        head.iter_mut().zip(id.bytes()).for_each(|(slot, byte)| *slot = byte);
        Self { head, length: id.len().min(HEAD + 1) as u8, node }
    }

    fn holds(&self, probe: &Self, id: &str, text: &str, ends: &[usize]) -> bool {
        (self.head, self.length) == (probe.head, probe.length)
            && (id.len() <= HEAD || slice(text, ends, self.node) == id)
    }
}

fn slice<'a>(text: &'a str, ends: &[usize], node: u32) -> &'a str {
    let start = if node == 0 { 0 } else { ends[node as usize - 1] };
    &text[start..ends[node as usize]]
}

impl Ids {
    /// No ids.
    pub fn new() -> Self {
        Self::default()
    }

    /// The ids `0` to `count - 1`.
    pub fn numbered(count: usize) -> Self {
        let mut ids = Self::new();
        for node in 0..count {
            ids.insert(&node.to_string());
        }
        ids
    }

    /// The given ids in their order. Refuses a repeated one.
    pub fn from_distinct(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let mut ids = Self::new();
        for (position, name) in names.into_iter().enumerate() {
            if ids.insert(name.as_ref()) as usize != position {
                return Err(Error::RepeatedId(name.as_ref().to_owned()));
            }
        }
        Ok(ids)
    }

    /// The index of `id`, which is added if it is new.
    ///
    /// # Panics
    /// Past 2^32 ids.
    pub fn insert(&mut self, id: &str) -> u32 {
        let Self { text, ends, table, hasher } = self;
        let probe = Slot::new(id, u32::try_from(ends.len()).expect("fewer than 2^32 ids"));
        let rehash = |slot: &Slot| hasher.hash_one(slice(text, ends, slot.node));
        match table.entry(hasher.hash_one(id), |slot| slot.holds(&probe, id, text, ends), rehash) {
            Entry::Occupied(known) => known.get().node,
            Entry::Vacant(free) => {
                free.insert(probe);
                text.push_str(id);
                ends.push(text.len());
                probe.node
            }
        }
    }

    /// The index of `id`, if it is known.
    pub fn index(&self, id: &str) -> Option<u32> {
        let probe = Slot::new(id, 0);
        let found =
            self.table.find(self.hasher.hash_one(id), |slot| slot.holds(&probe, id, &self.text, &self.ends));
        found.map(|slot| slot.node)
    }

    /// The id of a node.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn name(&self, node: u32) -> &str {
        slice(&self.text, &self.ends, node)
    }

    /// All ids in index order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|node| self.name(node))
    }

    /// The number of ids.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }
}

impl PartialEq for Ids {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.ends == other.ends
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_that_look_alike_stay_apart() {
        let names =
            ["7", "07", "", "\0", "a long shared head 1", "a long shared head 2", "a long shar", "節"];
        let ids = Ids::from_distinct(names).unwrap();
        assert!(ids.iter().eq(names));
        for (node, name) in names.iter().enumerate() {
            assert_eq!(ids.index(name), Some(node as u32));
        }
        assert_eq!(ids.index("a long shared head 3"), None);
        assert!(matches!(Ids::from_distinct(["a", "a"]), Err(Error::RepeatedId(_))));
    }
}
