//! The files that make one graph, and what their names say about their edges.

use std::ops::Range;
use std::path::{Path, PathBuf};

use nettention_encoding::fold;
use nettention_table_formats::{extension, limits};

use crate::error::{listed, refusal};
use crate::words::{self, TYPES, Words};
use crate::{Error, ReadOptions, Result};

const MOST_FILES: usize = 100_000;
/// They tell the pieces of one list apart, and name no relation.
const PIECES: Words = Words(
    "part parts chunk shard batch split piece snappy zstd gzip train training valid validation val dev test old new more \
     extra rest first second third last today yesterday copy edges edge edgelist links graph data network file january \
     february march april may june july august september october november december jan feb mar apr jun jul aug sep oct \
     nov dec monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun day week month year",
);
const NODE_FILES: Words = Words("nodes node vertices features attributes labels");

pub(crate) struct File {
    pub path: PathBuf,
    /// The `key=value` folders above it, in which Spark and Arrow keep the columns that they split by.
    pub partition: Vec<(String, String)>,
    pub is_in_folder: bool,
}

/// The file, or the visible files below the folder in the order of their names. `others` are no part of it.
pub(crate) fn list(path: &Path, others: &[PathBuf]) -> Result<Vec<File>> {
    if !path.is_dir() {
        return Ok(vec![File { path: path.into(), partition: Vec::new(), is_in_folder: false }]);
    }
    let mut files = Vec::new();
    collect(path, &[], 0, &mut files).map_err(|error| error.within(path.display()))?;
    let others: Vec<PathBuf> = others.iter().filter_map(|other| other.canonicalize().ok()).collect();
    files.retain(|file| {
        file.path.canonicalize().is_ok_and(|path| !others.iter().any(|other| path.starts_with(other)))
    });
    if files.is_empty() {
        return Err(refusal!("the folder holds no file to read").within(path.display()));
    }
    Ok(files)
}

/// [`list`], for files that must be of one format.
pub(crate) fn expand(path: &Path, others: &[PathBuf]) -> Result<Vec<File>> {
    let files = list(path, others)?;
    let mut extensions = Vec::from_iter(files.iter().map(|file| extension(&file.path)));
    extensions.sort();
    extensions.dedup();
    match extensions.len() {
        1 => Ok(files),
        _ => Err(refusal!("a folder must hold the parts of one table, and this has files that end in {}; name the graph's files", listed(extensions))),
    }
    .map_err(|error| error.within(path.display()))
}

fn collect(folder: &Path, partition: &[(String, String)], depth: usize, files: &mut Vec<File>) -> Result<()> {
    let entries = folder.read_dir().map_err(|reason| Error::system(folder, reason))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if name.starts_with(['.', '_'])
            || ["readme", "license", "licence"].contains(&&*fold(words::file_stem(&name)))
        {
            continue;
        }
        if files.len() == MOST_FILES || depth == limits::DEPTH {
            return Err(refusal!("it is past the limit of {MOST_FILES} files in {} levels", limits::DEPTH));
        }
        match name.split_once('=') {
            _ if !path.is_dir() => files.push(File { path, partition: partition.into(), is_in_folder: true }),
            Some((key, value)) => {
                collect(&path, &[partition, &[(key.into(), unescaped(value))]].concat(), depth + 1, files)?
            }
            None => {
                return Err(refusal!(
                    "a folder must hold the parts of one table, and this has the folder {name:?}; name the graph's files"
                ));
            }
        }
    }
    Ok(())
}

fn unescaped(value: &str) -> String {
    match value {
        "__HIVE_DEFAULT_PARTITION__" => String::new(),
        value => percent_encoding::percent_decode_str(value).decode_utf8_lossy().into(),
    }
}

impl File {
    fn stem(&self) -> String {
        words::file_stem(&self.path.to_string_lossy()).into()
    }

    /// Whether a folder's listing took a node table for edges.
    pub fn is_stray_node_table(&self) -> bool {
        self.is_in_folder && words::split(&self.stem()).last().is_some_and(|word| NODE_FILES.has(word))
    }

    /// The edge type that a folder above it names, or else the one that [`types`] found in its name.
    pub fn edge_type(&self, of_name: Option<&str>, options: &ReadOptions) -> Option<String> {
        let wants_types = options.saved_decisions().is_none_or(|saved| saved.has_types);
        let is_type = |key: &str| {
            options
                .edge_type
                .as_ref()
                .map_or(TYPES.has(&words::split(key).concat()), |asked| fold(asked) == fold(key))
        };
        let of_folder = self.partition.iter().find(|pair| wants_types && is_type(&pair.0));
        of_folder.map(|pair| &*pair.1).or(of_name).map(String::from)
    }
}

/// The edge type that each file's name gives, if the options or the names say that each holds one relation.
pub(crate) fn types(files: &[File], options: &ReadOptions) -> Option<Vec<String>> {
    let stems = Vec::from_iter(files.iter().map(File::stem));
    let telling =
        |stem: &String| Vec::from_iter(words::split(stem).into_iter().filter(|word| is_telling(word)));
    let differ = || {
        stems.iter().all(|stem| !telling(stem).is_empty())
            && stems.iter().any(|stem| telling(stem) != telling(&stems[0]))
            && !stems[0].starts_with("part-")
    };
    let saved = options.saved_decisions();
    let is_typed = match options.edge_type.as_deref().map(fold) {
        Some(asked) => asked == "file",
        None => saved.map_or_else(differ, |saved| saved.has_file_types),
    };
    // The first formats knew a type by the whole name.
    if !is_typed || saved.is_some_and(|saved| saved.types.is_empty()) {
        return is_typed.then_some(stems);
    }
    let known = |stem: &String| {
        let (words, types) = (words::split(stem), saved.iter().flat_map(|saved| &saved.types));
        let is_within = |name: &&String| {
            let part = words::split(name);
            !part.is_empty() && words.windows(part.len()).any(|window| window == part)
        };
        types.filter(is_within).max_by_key(|name| name.len()).cloned()
    };
    let parts = differing_parts(&stems, options.edge_type.is_none());
    Some(stems.iter().zip(parts).map(|(stem, part)| known(stem).unwrap_or_else(|| part.into())).collect())
}

fn is_telling(word: &str) -> bool {
    word.chars().count() >= 3
        && !PIECES.has(word)
        && !word.starts_with('x')
        && !word.chars().all(|c| c.is_ascii_hexdigit())
}

/// Whether a name says that its file is one of several pieces, as `train` and `test` do.
pub(crate) fn names_a_piece(name: &str) -> bool {
    words::split(words::file_stem(name)).iter().any(|word| PIECES.has(word) && word != "data")
}

/// Each name without the words that all start or end with, and with `drops_dates` also without such as `0101` or `jan`.
fn differing_parts(stems: &[String], drops_dates: bool) -> Vec<&str> {
    let spans = Vec::from_iter(stems.iter().map(|stem| word_spans(stem)));
    let shortest = spans.iter().map(Vec::len).min().unwrap_or(0);
    let is_common = |position: &dyn Fn(usize) -> usize| {
        let word = |file: usize| &stems[file][spans[file][position(spans[file].len())].clone()];
        stems.len() > 1 && (1..stems.len()).all(|file| word(file) == word(0))
    };
    let first = (0..shortest.saturating_sub(1)).take_while(|&at| is_common(&|_| at)).count();
    let last = (1..shortest - first).take_while(|&at| is_common(&|count| count - at)).count();
    let part = |file: usize| {
        let (stem, mut spans) = (&stems[file], &spans[file][first..spans[file].len() - last]);
        let is_idle = |span: &Range<usize>| {
            let word = &stem[span.clone()];
            drops_dates && (word.starts_with(char::is_numeric) || PIECES.has(&fold(word)) && word != "part")
        };
        while let [idle, rest @ ..] = spans
            && !rest.is_empty()
            && is_idle(idle)
        {
            spans = rest;
        }
        while let [rest @ .., idle] = spans
            && !rest.is_empty()
            && is_idle(idle)
        {
            spans = rest;
        }
        let part = spans.first().zip(spans.last()).map(|(first, last)| &stem[first.start..last.end]);
        part.filter(|part| part.contains(char::is_alphabetic)).unwrap_or(stem)
    };
    (0..stems.len()).map(part).collect()
}

/// Where the runs of letters and the runs of digits are.
fn word_spans(stem: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, c) in stem.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
        match spans.last_mut() {
            Some(span)
                if span.end == at && stem[span.start..].starts_with(char::is_numeric) == c.is_numeric() =>
            {
                span.end += c.len_utf8();
            }
            _ => spans.push(at..at + c.len_utf8()),
        }
    }
    spans
}
