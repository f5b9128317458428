//! The safetensors container that all saved files share.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use ndarray::Array2;
use safetensors::{Dtype, SafeTensors, View};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::matrix::with_tensors;
use crate::{Error, FormatError, Stored};

/// The only metadata key: safetensors writes several in hash-map order.
const STAMP: &str = "nettention";
/// JSON goes into byte tensors, since it can outgrow the header's 100 MB.
const DESCRIPTION: &str = "description.json";
const VALUES: &str = "values.json";
const WEIGHTS: &str = "weights.";
/// Another file of ours, whole, so that it keeps its own format version.
const ATTACHED: &str = "attached.safetensors";

/// A kind of file. It is written in `version`, and read in that and every earlier one.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// Its name in the file and in messages, such as `model`.
    pub kind: &'static str,
    /// The newest version that this program knows, from 1.
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
struct Stamp {
    kind: String,
    version: u32,
    #[serde(default)]
    sha256: String,
}

enum Entry<'a> {
    Bytes { bytes: Cow<'a, [u8]>, shape: [usize; 1] },
    Matrix(&'a Array2<f32>),
}

impl Entry<'_> {
    fn json(value: &impl Serialize) -> Self {
        let bytes = serde_json::to_vec(value).expect("plain data has a JSON form");
        Self::Bytes { shape: [bytes.len()], bytes: bytes.into() }
    }
}

impl View for Entry<'_> {
    fn dtype(&self) -> Dtype {
        match self {
            Self::Bytes { .. } => Dtype::U8,
            Self::Matrix(_) => Dtype::F32,
        }
    }

    fn shape(&self) -> &[usize] {
        match self {
            Self::Bytes { shape, .. } => shape,
            Self::Matrix(matrix) => matrix.shape(),
        }
    }

    fn data(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Bytes { bytes, .. } => Cow::Borrowed(bytes),
            Self::Matrix(matrix) => {
                matrix.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().into_flattened().into()
            }
        }
    }

    fn data_len(&self) -> usize {
        match self {
            Self::Bytes { bytes, .. } => bytes.len(),
            Self::Matrix(matrix) => size_of::<f32>() * matrix.len(),
        }
    }
}

fn checksum(entries: &BTreeMap<String, impl View>) -> String {
    let mut hasher = Sha256::new();
    for (name, entry) in entries {
        hasher.update(name);
        entry.shape().iter().for_each(|&length| hasher.update((length as u64).to_le_bytes()));
        hasher.update(entry.data());
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Whether `bytes` start as safetensors do: a length, then a JSON object.
fn starts_as_safetensors(bytes: &[u8]) -> bool {
    bytes.get(4..9) == Some(b"\0\0\0\0{")
}

impl Format {
    /// Writes `value` to one file, whole or not at all.
    ///
    /// # Errors
    /// [`Error::File`] if the system refuses; an earlier file then stays.
    pub fn save(&self, path: &Path, value: &impl Serialize) -> Result<(), Error> {
        write(path, &self.encode(value, &Stored::default()))
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    /// [`Error::File`] if it cannot be read, and [`Error::Format`] as for [`decode`](Self::decode).
    pub fn load<T: DeserializeOwned>(&self, path: &Path) -> Result<T, Error> {
        Ok(self.decode(&read(path)?).map_err(|reason| Error::Format { path: path.into(), reason })?.0)
    }

    /// The refusal of a file of this kind whose contents do not fit together.
    pub fn damaged(&self, reason: impl ToString) -> FormatError {
        FormatError::Damaged { kind: self.kind, reason: reason.to_string() }
    }

    /// The bytes of a file that holds `description` and `stored`.
    pub fn encode(&self, description: &impl Serialize, stored: &Stored) -> Vec<u8> {
        self.encode_with(description, stored, None)
    }

    /// [`Self::encode`] with another file inside, which [`Self::attached`] gives back.
    pub fn encode_with(
        &self,
        description: &impl Serialize,
        stored: &Stored,
        attached: Option<&[u8]>,
    ) -> Vec<u8> {
        let mut matrices = BTreeMap::new();
        let mut entries = BTreeMap::from([
            (DESCRIPTION.to_owned(), with_tensors(&mut matrices, || Entry::json(description))),
            (VALUES.to_owned(), Entry::json(&stored.values)),
        ]);
        for (name, matrix) in stored.tensors.iter().chain(&matrices) {
            entries.insert(format!("{WEIGHTS}{name}"), Entry::Matrix(matrix));
        }
        if let Some(bytes) = attached {
            entries.insert(ATTACHED.to_owned(), Entry::Bytes { bytes: bytes.into(), shape: [bytes.len()] });
        }
        let stamp = Stamp { kind: self.kind.into(), version: self.version, sha256: checksum(&entries) };
        let stamp = serde_json::to_string(&stamp).expect("plain data has a JSON form");
        safetensors::serialize(entries, Some(HashMap::from([(STAMP.to_owned(), stamp)])))
            .expect("the header is small and the shapes are true")
    }

    /// Undoes [`Self::encode`].
    ///
    /// # Errors
    /// If the bytes are of another kind or a later version, fail their checksum, or hold no `T`.
    pub fn decode<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<(T, Stored), FormatError> {
        let stamp = self.stamp(bytes)?;
        let file = SafeTensors::deserialize(bytes).map_err(|reason| self.damaged(reason))?;
        let entries: BTreeMap<_, _> = file.tensors().into_iter().collect();
        if checksum(&entries) != stamp.sha256 {
            return Err(self.damaged("its contents do not match its checksum"));
        }
        let json = |name| file.tensor(name).map(|entry| entry.data()).map_err(|reason| self.damaged(reason));
        let values = serde_json::from_slice(json(VALUES)?).map_err(|reason| self.damaged(reason))?;
        let mut stored = Stored { values, tensors: BTreeMap::new() };
        for (name, entry) in &entries {
            let Some(name) = name.strip_prefix(WEIGHTS) else { continue };
            let (Dtype::F32, &[rows, columns]) = (entry.dtype(), entry.shape()) else {
                return Err(self.damaged(format!("{name} is not a matrix of 32-bit floats")));
            };
            let values = entry.data().as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect();
            let matrix =
                Array2::from_shape_vec((rows, columns), values).map_err(|reason| self.damaged(reason))?;
            stored.tensors.insert(name.into(), matrix);
        }
        let description = json(DESCRIPTION)?;
        let description = with_tensors(&mut stored.tensors, || serde_json::from_slice(description));
        Ok((description.map_err(|reason| self.damaged(reason))?, stored))
    }

    /// The file inside `bytes`, which [`Self::decode`] has checked.
    ///
    /// # Errors
    /// If there is none.
    pub fn attached<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8], FormatError> {
        let entry = SafeTensors::deserialize(bytes).and_then(|file| file.tensor(ATTACHED));
        entry.map(|entry| entry.data()).map_err(|reason| self.damaged(reason))
    }

    /// The version in which `bytes` were written, for a reader that decodes an earlier one as another type.
    ///
    /// # Errors
    /// If the bytes are of another kind, or of a later version.
    pub fn version(&self, bytes: &[u8]) -> Result<u32, FormatError> {
        Ok(self.stamp(bytes)?.version)
    }

    fn stamp(&self, bytes: &[u8]) -> Result<Stamp, FormatError> {
        if !starts_as_safetensors(bytes) {
            return Err(FormatError::Foreign(self.kind));
        }
        let (_, header) = SafeTensors::read_metadata(bytes)
            .map_err(|reason| self.damaged(format!("it was cut short or changed ({reason})")))?;
        let stamp = header.metadata().as_ref().and_then(|metadata| metadata.get(STAMP));
        let stamp = stamp.ok_or(FormatError::Foreign(self.kind))?;
        let stamp: Stamp = serde_json::from_str(stamp).map_err(|reason| self.damaged(reason))?;
        match stamp.version {
            _ if stamp.kind != self.kind => Err(FormatError::Kind { found: stamp.kind, wanted: self.kind }),
            0 => Err(self.damaged("there is no format 0")),
            found if found > self.version => {
                Err(FormatError::Newer { kind: self.kind, found, known: self.version })
            }
            _ => Ok(stamp),
        }
    }
}

/// What a file holds, such as `model`; `None` if it is none of ours.
///
/// # Errors
/// [`Error::File`] if the system refuses.
pub fn kind_of(path: &Path) -> Result<Option<String>, Error> {
    Ok(match (Format { kind: "", version: 0 }).stamp(&read(path)?) {
        Err(FormatError::Kind { found, .. }) => Some(found),
        _ => None,
    })
}

/// The bytes of a file, or only its first few if it is no safetensors file: it may be a huge one named by mistake.
///
/// # Errors
/// [`Error::File`] if the system refuses.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let outcome = File::open(path).and_then(|mut file| {
        (&file).take(9).read_to_end(&mut bytes)?;
        if starts_as_safetensors(&bytes) { file.read_to_end(&mut bytes) } else { Ok(0) }
    });
    outcome.map(|_| bytes).map_err(|reason| Error::File { path: path.into(), reason })
}

/// Writes the bytes of a file, whole or not at all.
///
/// # Errors
/// [`Error::File`] if the system refuses; an earlier file then stays.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    nettention_system::write_whole(path, |file| file.write_all(bytes))
        .map_err(|reason| Error::File { path: path.into(), reason })
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::Matrix;

    const MODEL: Format = Format { kind: "model", version: 1 };

    fn sample() -> Stored {
        let mut stored = Stored::default();
        stored.values.insert("rate".into(), 0.1.into());
        stored.tensors.insert("transposed".into(), array![[1.0, 2.0, 3.0], [4.0, 5.0, -0.5]].reversed_axes());
        stored.tensors.insert("empty".into(), Array2::zeros((0, 3)));
        stored
    }

    #[test]
    fn what_is_encoded_comes_back() {
        let decoded = MODEL.decode::<String>(&MODEL.encode(&"text", &sample())).unwrap();
        assert_eq!(decoded, ("text".into(), sample()));
    }

    #[test]
    fn matrices_in_a_value_become_tensors() {
        let value = (vec![Matrix(array![[1.0, 2.0]]), Matrix(array![[3.0], [4.0]])], "text".to_owned());
        let bytes = MODEL.encode(&value, &sample());
        assert_eq!(MODEL.decode(&bytes).unwrap(), (value.clone(), sample()));
        let (json, stored) = MODEL.decode::<serde_json::Value>(&bytes).unwrap();
        assert_eq!((json[0][1].to_string(), stored.tensors.len()), (r#"{"tensor":1}"#.into(), 4));
        let unnumbered = MODEL.encode(&serde_json::json!([[{}, {}], "text"]), &stored);
        assert_eq!(MODEL.decode(&unnumbered).unwrap(), (value.clone(), sample()));

        assert!(MODEL.decode::<(Vec<Matrix>, String)>(&MODEL.encode(&json, &sample())).is_err());
        assert!(MODEL.decode::<Matrix>(&MODEL.encode(&Matrix(array![[f32::NAN]]), &sample())).is_err());
        assert!(serde_json::to_string(&value).is_err());
    }

    #[test]
    fn an_attached_file_comes_back_and_is_in_the_checksum() {
        let mut bytes = MODEL.encode_with(&"text", &sample(), Some(b"inner file"));
        assert_eq!(MODEL.decode::<String>(&bytes).unwrap(), ("text".into(), sample()));
        assert_eq!(MODEL.attached(&bytes).unwrap(), b"inner file");
        let start = bytes.windows(5).position(|window| window == b"inner").unwrap();
        bytes[start] ^= 1;
        assert!(MODEL.decode::<String>(&bytes).is_err());
    }

    #[test]
    fn every_flipped_bit_and_every_cut_is_refused() {
        let bytes = MODEL.encode(&"text", &sample());
        for position in 0..bytes.len() {
            assert!(MODEL.decode::<String>(&bytes[..position]).is_err(), "cut at {position}");
            for bit in 0..8 {
                let mut changed = bytes.clone();
                changed[position] ^= 1 << bit;
                assert!(MODEL.decode::<String>(&changed).is_err(), "bit {bit} of byte {position}");
            }
        }
    }

    #[test]
    fn other_kinds_and_versions_are_told_apart() {
        let refusal = |format: Format| MODEL.decode::<String>(&format.encode(&"", &sample())).unwrap_err();
        assert!(matches!(refusal(Format { kind: "model", version: 2 }), FormatError::Newer { found: 2, .. }));
        assert!(matches!(refusal(Format { kind: "checkpoint", version: 1 }), FormatError::Kind { .. }));
        let foreign = safetensors::serialize([("x", Entry::json(&1))], None).unwrap();
        assert!(matches!(MODEL.decode::<String>(&foreign), Err(FormatError::Foreign(_))));
    }
}
