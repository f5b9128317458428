use std::hash::BuildHasher;

use hashbrown::HashTable;

use crate::Error;

/// Distinct text ids, numbered from 0 in the order of their first appearance.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    text: String,
    ends: Vec<usize>,
    table: HashTable<Slot>,
    hasher: foldhash::fast::RandomState,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    key: Key,
    node: u32,
}

/// A short id itself, so that a look-up need not leave the table, or else the hash of a long one.
/// The last byte is the length, up to `SHORT + 1`.
type Key = [u8; SHORT + 1];

const SHORT: usize = 11;

fn hash(hasher: &impl BuildHasher, key: &Key) -> u64 {
    let mut wide = [0; 16];
    wide[..key.len()].copy_from_slice(key);
    hasher.hash_one(u128::from_le_bytes(wide))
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
    ///
    /// # Errors
    /// If an id comes twice.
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
        let key = self.key(id);
        self.look_up(&key, id).unwrap_or_else(|| self.add(key, id))
    }

    /// Looks all ids up before it adds any, so that their cache misses overlap.
    pub(crate) fn insert_all(&mut self, ids: &[&str]) -> Vec<u32> {
        let keys: Vec<Key> = ids.iter().map(|id| self.key(id)).collect();
        let alike = |key: &Key| self.table.find(hash(&self.hasher, key), |slot| slot.key == *key);
        let likely: Vec<Option<u32>> = keys.iter().map(|key| alike(key).map(|slot| slot.node)).collect();
        let confirm = |(likely, &id): (Option<u32>, &&str)| {
            likely
                .filter(|&node| id.len() <= SHORT || self.name(node) == id)
                .unwrap_or_else(|| self.insert(id))
        };
        likely.into_iter().zip(ids).map(confirm).collect()
    }

    /// The index of `id`, if it is known.
    pub fn index(&self, id: &str) -> Option<u32> {
        self.look_up(&self.key(id), id)
    }

    #[inline]
    fn key(&self, id: &str) -> Key {
        let mut key = [0; SHORT + 1];
        match id.len() {
            length @ ..=SHORT => key[..length].copy_from_slice(id.as_bytes()),
            _ => key[..8].copy_from_slice(&self.hasher.hash_one(id).to_le_bytes()),
        }
        key[SHORT] = id.len().min(SHORT + 1) as u8;
        key
    }

    #[inline]
    fn look_up(&self, key: &Key, id: &str) -> Option<u32> {
        let holds = |slot: &Slot| slot.key == *key && (id.len() <= SHORT || self.name(slot.node) == id);
        self.table.find(hash(&self.hasher, key), holds).map(|slot| slot.node)
    }

    fn add(&mut self, key: Key, id: &str) -> u32 {
        let node = u32::try_from(self.len()).expect("fewer than 2^32 ids");
        let rehash = |slot: &Slot| hash(&self.hasher, &slot.key);
        self.table.insert_unique(hash(&self.hasher, &key), Slot { key, node }, rehash);
        self.text.push_str(id);
        self.ends.push(self.text.len());
        node
    }

    /// The id of a node.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn name(&self, node: u32) -> &str {
        let start = if node == 0 { 0 } else { self.ends[node as usize - 1] };
        &self.text[start..self.ends[node as usize]]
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
        assert_eq!(ids.clone().insert_all(&["new", "a long shared head 2", "new", "07"]), [8, 5, 8, 1]);
        assert!(matches!(Ids::from_distinct(["a", "a"]), Err(Error::RepeatedId(_))));
    }
}
