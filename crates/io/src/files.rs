//! The files that make one graph, and what their names say about their edges.

use std::path::{Path, PathBuf};

use nettention_encoding::fold;

use crate::error::{listed, refusal};
use crate::input::extension;
use crate::words::{self, TYPES, Words};
use crate::{Error, ReadOptions, Result, limits};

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
pub(crate) fn expand(path: &Path, others: &[PathBuf]) -> Result<Vec<File>> {
    if !path.is_dir() {
        return Ok(vec![File { path: path.into(), partition: Vec::new(), is_in_folder: false }]);
    }
    let mut files = Vec::new();
    collect(path, &[], 0, &mut files).map_err(|error| error.within(path.display()))?;
    let others: Vec<PathBuf> = others.iter().filter_map(|other| other.canonicalize().ok()).collect();
    files.retain(|file| {
        file.path.canonicalize().is_ok_and(|path| !others.iter().any(|other| path.starts_with(other)))
    });
    let mut extensions = Vec::from_iter(files.iter().map(|file| extension(&file.path)));
    extensions.sort();
    extensions.dedup();
    match extensions.len() {
        1 => Ok(files),
        0 => Err(refusal!("the folder holds no file to read")),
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

    /// The edge type that a folder above it names.
    pub fn partition_type(&self, options: &ReadOptions) -> Option<String> {
        let is_type = |key: &str| {
            options
                .edge_type
                .as_ref()
                .map_or(TYPES.has(&words::split(key).concat()), |asked| fold(asked) == fold(key))
        };
        self.partition.iter().find(|pair| is_type(&pair.0)).map(|pair| pair.1.clone())
    }
}

/// Each file's name as an edge type, if the options or the names say that each holds one relation.
pub(crate) fn types(files: &[File], options: &ReadOptions) -> Option<Vec<String>> {
    let stems = Vec::from_iter(files.iter().map(File::stem));
    let is_telling = |word: &String| {
        word.chars().count() >= 3
            && !PIECES.has(word)
            && !word.starts_with('x')
            && !word.chars().all(|c| c.is_ascii_hexdigit())
    };
    let telling = Vec::from_iter(
        stems.iter().map(|stem| Vec::from_iter(words::split(stem).into_iter().filter(is_telling))),
    );
    let is_typed = match options.edge_type.as_deref().map(fold) {
        Some(asked) => asked == "file",
        None if let Some(saved) = options.saved_decisions() => saved.has_file_types,
        None => {
            telling.iter().all(|words| !words.is_empty())
                && telling.iter().any(|words| *words != telling[0])
                && !stems[0].starts_with("part-")
        }
    };
    is_typed.then_some(stems)
}
