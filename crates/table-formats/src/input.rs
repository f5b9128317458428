//! The bytes of an input, and the text that they spell.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;
use nettention_events::notes::Choice;
use nettention_events::{refusal, shown};

use crate::{Error, Options, Result, limits};

const GZIP: [u8; 2] = [0x1f, 0x8b];
#[cfg(unix)]
const PART: usize = 8 << 20;

/// The unpacked bytes of a file.
pub struct Input<'a> {
    /// For messages.
    pub name: String,
    /// In lower case, and without `.gz`.
    pub extension: String,
    /// What it holds.
    pub bytes: Cow<'a, [u8]>,
    /// The size of the file, if it is gzipped.
    pub(crate) packed: Option<usize>,
}

impl<'a> Input<'a> {
    /// Reads a file or a pipe.
    ///
    /// # Errors
    /// If the system refuses, and those of [`Self::new`].
    pub fn open(path: &Path) -> Result<Self> {
        let (name, system) = (path.display().to_string(), |reason| Error::system(path, reason));
        let check =
            |size: u64| limits::check_memory(size.saturating_mul(2)).map_err(|error| error.within(&name));
        let mut file = File::open(path).map_err(system)?;
        let size = file.metadata().map_err(system)?.len();
        check(size)?;
        let mut bytes = read_in_parts(&mut file, size as usize).map_err(system)?;
        // A pipe does not know its size.
        let step = (size + 1).max(64 << 20);
        while file.by_ref().take(step).read_to_end(&mut bytes).map_err(system)? as u64 == step {
            check(2 * bytes.len() as u64)?;
        }
        Self::new(&name, bytes.into())
    }

    /// The content of a file called `name`.
    ///
    /// # Errors
    /// If it is gzipped and damaged, or unpacks past the limit.
    pub fn new(name: &str, mut bytes: Cow<'a, [u8]>) -> Result<Self> {
        let packed = bytes.starts_with(&GZIP).then_some(bytes.len());
        if packed.is_some() {
            let unpacked = limits::unpack(MultiGzDecoder::new(&*bytes), bytes.len());
            bytes = unpacked.map_err(|error| error.within(name))?.into();
        }
        Ok(Self { name: name.into(), extension: extension(Path::new(name)), bytes, packed })
    }

    /// The text in which a format must show itself, after its comments.
    pub fn start(&self) -> Cow<'_, str> {
        UTF_8.decode(&self.bytes[..self.bytes.len().min(1 << 16)]).0
    }

    /// Whether it is a zip archive with `name` in the name of a member.
    pub fn is_zip_with(&self, name: &str) -> bool {
        self.bytes.starts_with(b"PK\x03\x04") && memchr::memmem::rfind(&self.bytes, name.as_bytes()).is_some()
    }

    /// Whether it starts like UTF-8 text.
    pub fn is_text(&self) -> bool {
        !self.bytes.is_empty() && !self.bytes.iter().take(512).any(|&byte| byte < 9)
    }

    /// UTF-8, or what a byte-order mark or the options say.
    ///
    /// # Errors
    /// If the encoding is unknown, and those of [`Self::decoded`].
    pub fn text(&self, options: &Options) -> Result<Cow<'_, str>> {
        self.decoded(text_encoding(options)?)
    }

    /// The text in `encoding`, or in what a byte-order mark says.
    ///
    /// # Errors
    /// If the bytes are no text in it; the error names the line.
    pub fn decoded(&self, encoding: &'static Encoding) -> Result<Cow<'_, str>> {
        let (text, encoding, malformed) = encoding.decode(&self.bytes);
        let (at, problem) = match memchr::memchr(0, text.as_bytes()) {
            _ if malformed => {
                (text.find('\u{fffd}').unwrap_or(0), format!("this is not {} text", encoding.name()))
            }
            None => return Ok(text),
            // UTF-16 without a byte-order mark has one in nearly every character.
            Some(at) if memchr::memchr_iter(0, text.as_bytes()).count() * 4 < text.len() => {
                return Err(
                    refusal!("this line holds a NUL byte, which is no part of text").at(line_at(&text, at))
                );
            }
            Some(at) => (at, "it is full of NUL bytes, as UTF-16 and binary files are".into()),
        };
        let advice = "names another encoding, such as windows-1252 or utf-16le";
        Err(Error::new(problem).advise([Choice::Any("encoding")], advice).at(line_at(&text, at)))
    }
}

/// The first `size` bytes of a large file, of which each thread takes some parts. Else only room for them.
fn read_in_parts(file: &mut File, size: usize) -> std::io::Result<Vec<u8>> {
    #[cfg(unix)]
    if size > PART {
        use std::io::{Seek, SeekFrom};
        use std::os::unix::fs::FileExt;

        use rayon::prelude::*;

        let mut bytes = vec![0; size];
        let parts = bytes.par_chunks_mut(PART).enumerate();
        parts.try_for_each(|(at, part)| file.read_exact_at(part, (at * PART) as u64))?;
        return file.seek(SeekFrom::Start(size as u64)).map(|_| bytes);
    }
    Ok(Vec::with_capacity(size + 1))
}

/// Also by Python's spellings, such as `latin_1`.
pub fn encoding_called(label: &str) -> Option<&'static Encoding> {
    let spellings = [label.into(), label.replace('_', "-"), label.replace(['-', '_'], "")];
    spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
}

fn text_encoding(options: &Options) -> Result<&'static Encoding> {
    let Some(label) = &options.encoding else { return Ok(UTF_8) };
    match encoding_called(label) {
        Some(encoding) => Ok(encoding),
        None => Err(refusal!("the encoding {} is unknown", shown(label)).advise(
            [Choice::Any("encoding")],
            "takes utf-8, utf-16le, windows-1252, shift_jis and the like",
        )),
    }
}

/// The line, from 1, that holds the byte `at`.
pub fn line_at(text: &str, at: usize) -> usize {
    let before = &text.as_bytes()[..at.min(text.len())];
    1 + memchr::memchr_iter(b'\n', before).count().max(memchr::memchr_iter(b'\r', before).count())
}

/// In lower case, and without `.gz`.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map_or("", |parts| parts.1).into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_large_file_is_read_whole() {
        let (file, bytes) = (tempfile::NamedTempFile::new().unwrap(), b"0123456".repeat(3 << 20));
        std::fs::write(&file, &bytes).unwrap();
        assert!(*super::Input::open(file.path()).unwrap().bytes == bytes);
    }
}
