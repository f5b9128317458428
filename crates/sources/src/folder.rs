//! Tables in files: a folder of them, the sheets of a workbook, or one alone.

use std::path::{Path, PathBuf};

use nettention_database::{NamedTable, Table};
use nettention_events::notes::Note;
use nettention_events::{listed, refusal, shown};
use nettention_io::ReadOptions;
use nettention_table::{Number, fold};
use nettention_table_formats::is_total;
use rayon::prelude::*;

use crate::tables::{Tables, Wanted};
use crate::{Error, Result};

const TABLES: [&str; 14] = [
    "csv", "tsv", "tab", "psv", "txt", "dat", "asc", "tbl", "parquet", "pq", "json", "jsonl", "ndjson",
    "xlsx",
];
/// Beside tables of other kinds, files with these endings are more often prose or settings.
const DOUBTFUL: [&str; 2] = ["txt", "json"];
const PROSE: [&str; 6] = ["readme", "license", "licence", "changelog", "datapackage", "dataset-metadata"];
/// Tables that others cannot be complete without, in a form that is not read.
const UNREAD: [&str; 10] = ["xls", "ods", "zip", "bz2", "xz", "zst", "feather", "arrow", "avro", "orc"];

/// One table: a file, a sheet of one, or a folder of its parts.
struct Entry {
    name: String,
    path: PathBuf,
    sheet: Option<String>,
}

/// The name without its extensions, and the extension in lower case.
fn name_and_extension(path: &Path) -> (String, String) {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let name = name.strip_suffix(".gz").or(name.strip_suffix(".GZ")).unwrap_or(&name);
    let (name, extension) = name.rsplit_once('.').filter(|pair| !pair.0.is_empty()).unwrap_or((name, ""));
    (name.strip_suffix(".snappy").unwrap_or(name).into(), extension.to_lowercase())
}

fn visible(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().map_err(|reason| Error::system(folder, reason))?;
    let mut paths = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    // Excel keeps a lock file beside an open workbook.
    paths.retain(|path| {
        let name = name_and_extension(path).0;
        !name.starts_with(['.', '_', '~']) && !PROSE.iter().any(|prose| fold(&name).starts_with(prose))
    });
    paths.sort();
    Ok(paths)
}

/// Whether a folder is one table, as Spark and Dask write it.
fn holds_parts(paths: &[PathBuf]) -> bool {
    let is_part = |path: &PathBuf| {
        let name = name_and_extension(path).0;
        let rest =
            ["part", "chunk", "shard"].iter().find_map(|start| name.strip_prefix(start)).unwrap_or(&name);
        let is_numbered = rest.trim_start_matches(['-', '_', '.']).starts_with(char::is_numeric);
        if path.is_dir() {
            name.contains('=')
        } else {
            is_numbered && (rest.len() < name.len() || !name.contains(char::is_alphabetic))
        }
    };
    !paths.is_empty() && paths.iter().all(is_part)
}

/// The files and folders in a folder that are tables.
pub(crate) fn table_paths(folder: &Path, notes: &mut Vec<Note>) -> Result<Vec<PathBuf>> {
    let paths = visible(folder)?;
    if holds_parts(&paths) {
        return Ok(vec![folder.into()]);
    }
    let extension = |path: &PathBuf| name_and_extension(path).1;
    let is_sure =
        |path: &PathBuf| TABLES.contains(&&*extension(path)) && !DOUBTFUL.contains(&&*extension(path));
    let has_sure = paths.iter().any(is_sure);
    let is_table = |path: &PathBuf| match path.is_dir() {
        true => is_sure(path) || visible(path).is_ok_and(|parts| holds_parts(&parts)),
        false => {
            is_sure(path) || DOUBTFUL.contains(&&*extension(path)) && (!has_sure || starts_as_table(path))
        }
    };
    let (tables, mut others): (Vec<_>, Vec<_>) = paths.into_iter().partition(is_table);
    others.retain(|path| extension(path) != "toml");
    if !others.is_empty() {
        let names = listed(others.iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy()));
        let text = format!("left out, as no tables that can be read: {names}");
        let is_loss = others.iter().any(|path| UNREAD.contains(&&*extension(path)));
        notes.push(if is_loss { Note::warning(text) } else { Note::statement(text) }.about(folder.display()));
    }
    Ok(tables)
}

/// Whether a file starts with a list of records, or with two lines that have as many separators.
fn starts_as_table(path: &Path) -> bool {
    use std::io::Read;
    let mut start = Vec::new();
    let _ = std::fs::File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut start));
    let text = String::from_utf8_lossy(&start).replace('\0', "");
    let text = text.trim_start_matches(['\u{feff}', '\u{fffd}']).trim_start();
    let mut lines = text.lines();
    let (first, second) = (lines.next().unwrap_or(""), lines.next().unwrap_or(""));
    let divides = |separator: char| {
        first.contains(separator) && first.matches(separator).count() == second.matches(separator).count()
    };
    start.starts_with(&[0x1f, 0x8b])
        || text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
        || first.starts_with('{') && second.starts_with('{')
        || !text.starts_with('{') && [',', ';', '\t', '|'].into_iter().any(divides) && !first.contains(". ")
}

fn entries(path: &Path, options: &ReadOptions) -> Result<Vec<Entry>> {
    let (name, extension) = name_and_extension(&if path.is_dir() {
        std::path::absolute(path).unwrap_or(path.into())
    } else {
        path.into()
    });
    let sheets = if extension == "xlsx" && options.sheet.is_none() {
        nettention_io::sheet_names(path)?
    } else {
        Vec::new()
    };
    Ok(match sheets.len() {
        0 | 1 => vec![Entry { name, path: path.into(), sheet: None }],
        _ => sheets
            .into_iter()
            .map(|sheet| Entry { name: sheet.clone(), path: path.into(), sheet: Some(sheet) })
            .collect(),
    })
}

pub(crate) fn read(path: &Path, options: &ReadOptions, wanted: &Wanted) -> Result<Tables> {
    let mut found = Tables::default();
    found.files = if path.is_dir() { table_paths(path, &mut found.notes)? } else { vec![path.into()] };
    if found.files.is_empty() {
        let problem = refusal!("the folder holds no table; those that are read end in {}", TABLES.join(", "));
        return Err(problem.within(path.display()));
    }
    let mut all = found
        .files
        .iter()
        .map(|path| entries(path, options))
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect::<Vec<_>>();
    // Tomorrow's export of the one table may have another name.
    if let ([entry], Some([saved])) = (&mut all[..], wanted.schema.map(|schema| &schema.tables[..])) {
        entry.name.clone_from(&saved.name);
    }
    all.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some([a, b]) = all.windows(2).find(|pair| pair[0].name == pair[1].name) {
        let (name, a, b) = (shown(&a.name), a.path.display(), b.path.display());
        return Err(refusal!("{a} and {b} both give a table {name}; move or rename one"));
    }
    let chosen = found.choose(all, |entry| &entry.name, wanted)?;
    let read: Vec<_> = chosen.par_iter().map(|entry| read_entry(entry, options)).collect();
    for (entry, outcome) in chosen.into_iter().zip(read) {
        let (mut table, mut notes) = outcome?;
        if ends_in_totals(&table) {
            notes.push(Note::statement("its last row is skipped as a row of totals"));
            table = table.select(&Vec::from_iter(0..table.rows() as u32 - 1));
        }
        found.notes.extend(notes.into_iter().map(|note| note.about(&entry.name)));
        found.tables.push(NamedTable::new(entry.name, table));
    }
    Ok(found)
}

/// Whether the last row is a word such as `Total` under ids or dates, or beside blanks, and otherwise numbers.
fn ends_in_totals(table: &Table) -> bool {
    let (Some((first, others)), rows @ 2..) = (table.columns().split_first(), table.rows()) else {
        return false;
    };
    let cells = || others.iter().map(|column| column.cell(rows - 1));
    is_total(&first.cell(rows - 1))
        && cells().all(|cell| cell.is_empty() || Number::parse(&cell).is_some())
        && (first.cell(0).contains(char::is_numeric) || cells().any(|cell| cell.is_empty()))
        && !(0..rows - 1).any(|row| first.cell(row) == first.cell(rows - 1))
}

fn read_entry(entry: &Entry, options: &ReadOptions) -> Result<(Table, Vec<Note>)> {
    let mut options = options.clone();
    options.sheet = entry.sheet.clone().or(options.sheet);
    let outcome = nettention_io::read_table_with_notes(&entry.path, &options);
    outcome.map_err(|error| match &entry.sheet {
        Some(sheet) => error.after(format_args!("the sheet {}: ", shown(sheet))),
        None => error,
    })
}

pub(crate) fn has_several_sheets(path: &Path, options: &ReadOptions) -> bool {
    entries(path, options).is_ok_and(|entries| entries.len() > 1)
}
