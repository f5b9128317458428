//! Vectors on disk, by model and text. Nothing here fails: what cannot be read or written is encoded again.
//!
//! A file holds the keys of some texts, then their vectors. Its name is the model's fingerprint and its own hash.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use crate::weights::{floats, hexadecimal};

/// Past this size, the files that were used longest ago are deleted.
pub(crate) const MOST_BYTES: u64 = 4 << 30;
const EXTENSION: &str = "vectors-1";

pub(crate) type Key = [u8; 16];

pub(crate) fn key(text: &str) -> Key {
    *Sha256::digest(text).first_chunk().expect("a hash has 32 bytes")
}

pub(crate) struct Cache<'a> {
    pub folder: &'a Path,
    pub fingerprint: &'a str,
    pub width: usize,
}

impl Cache<'_> {
    /// Takes the keys that it has out of `wanted`, and tells `found` of each one's value and vector.
    pub fn take<T>(&self, wanted: &mut HashMap<Key, T>, mut found: impl FnMut(T, &[f32])) {
        let is_ours = |path: &PathBuf| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(self.fingerprint))
        };
        for path in files(self.folder).filter(is_ours) {
            let Some((keys, vectors)) = self.read(&path, |key| wanted.contains_key(key)) else { continue };
            for (key, vector) in keys.iter().zip(vectors.chunks_exact(self.width)) {
                wanted.remove(key).into_iter().for_each(|value| found(value, vector));
            }
        }
    }

    /// `None` if no key is wanted, or if the file is damaged, which deletes it.
    fn read(&self, path: &Path, is_wanted: impl Fn(&Key) -> bool) -> Option<(Vec<Key>, Vec<f32>)> {
        let mut file = File::open(path).ok()?;
        let count = file.metadata().ok()?.len() as usize / (size_of::<Key>() + size_of::<f32>() * self.width);
        let mut bytes = vec![0; count * size_of::<Key>()];
        file.read_exact(&mut bytes).ok()?;
        let keys: Vec<Key> = bytes.as_chunks().0.to_vec();
        keys.iter().find(|key| is_wanted(key))?;
        file.read_to_end(&mut bytes).ok()?;
        if path != self.path_of(&bytes) {
            return fs::remove_file(path).ok().and(None);
        }
        let _ = file.set_modified(SystemTime::now());
        Some((keys, floats(&bytes[count * size_of::<Key>()..])))
    }

    pub fn add(&self, keys: &[Key], vectors: &[f32]) {
        let mut bytes = keys.concat();
        bytes.extend(vectors.iter().flat_map(|value| value.to_le_bytes()));
        let _ = fs::create_dir_all(self.folder).and_then(|()| {
            nettention_system::write_whole(&self.path_of(&bytes), |file| file.write_all(&bytes))
        });
    }

    fn path_of(&self, bytes: &[u8]) -> PathBuf {
        self.folder.join(format!(
            "{}-{}.{EXTENSION}",
            self.fingerprint,
            hexadecimal(&Sha256::digest(bytes)[..16])
        ))
    }
}

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION))
}

/// Keeps the files of all models within `most_bytes`.
pub(crate) fn trim(folder: &Path, most_bytes: u64) {
    let about = |path: PathBuf| {
        let found = path.metadata().ok()?;
        Some((found.modified().ok()?, found.len(), path))
    };
    let (mut found, mut total) = (Vec::from_iter(files(folder).filter_map(about)), 0);
    found.sort();
    for (_, size, path) in found.into_iter().rev() {
        total += size;
        if total > most_bytes {
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_keeps_the_files_that_were_used_last_and_those_of_others() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path(), fingerprint: "model", width: 1 };
        ["a", "b", "c"].iter().for_each(|text| cache.add(&[key(text)], &[1.0]));
        files(folder.path())
            .for_each(|path| File::open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap());
        fs::write(folder.path().join("notes.txt"), [0; 100]).unwrap();
        let held = |texts: &[&'static str]| {
            let mut found = Vec::new();
            cache
                .take(&mut texts.iter().map(|&text| (key(text), text)).collect(), |text, _| found.push(text));
            found
        };
        assert_eq!(held(&["b"]), ["b"]);
        trim(folder.path(), 30);
        assert_eq!(held(&["a", "b", "c"]), ["b"]);
        assert!(folder.path().join("notes.txt").exists());
    }
}
