//! `schema.toml`: a schema to correct and keep, with the place of its tables.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use nettention_database::{Reference, Schema, TableSchema};
use nettention_events::{refusal, refuse};
use nettention_table::{DateOrder, DecimalMark};
use serde::{Deserialize, Serialize};

use crate::source::Source;
use crate::{DatabaseOptions, Error, Opened, Result};

const VERSION: i64 = 1;
const MOST_BYTES: u64 = 16 << 20;
const INTRODUCTION: &str = "\
# The tables that nettention reads. Correct this file, and give it in place of the data: nothing is guessed then.
# A table may have `key`, `time`, `ignore` and `references`. Several columns are a list, or are joined by +.
# A reference leads to a table, to a TABLE.COLUMN that is not its key, or to a new name for ids without a table.

";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SchemaFile {
    version: i64,
    /// A path from the file's folder, or an address.
    data: Option<String>,
    encoding: Option<String>,
    separator: Option<char>,
    header: Option<bool>,
    skip_rows: Option<usize>,
    sheet: Option<String>,
    tables: BTreeMap<String, TableEntry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TableEntry {
    key: Option<Columns>,
    time: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ignore: Vec<String>,
    date_order: Option<DateOrder>,
    decimal: Option<DecimalMark>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    references: BTreeMap<String, Target>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a column, or a list of columns")]
enum Columns {
    Joined(String),
    Listed(Vec<String>),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a table's name, or { table = ..., columns = [...], key = [...] }")]
enum Target {
    Named(String),
    /// For names that hold a `+` or a point.
    Spelled {
        table: String,
        columns: Vec<String>,
        #[serde(default)]
        key: Vec<String>,
    },
}

fn apart(joined: &str) -> Vec<String> {
    joined.split('+').map(String::from).collect()
}

impl SchemaFile {
    pub fn is_one(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
            && !Source::is_address(path)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let system = |reason| Error::system(path, reason);
        if path.metadata().map_err(system)?.len() > MOST_BYTES {
            return Err(refusal!("it is past the limit of {} MiB for a schema", MOST_BYTES >> 20)
                .within(path.display()));
        }
        let bytes = std::fs::read(path).map_err(system)?;
        Self::parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| error.within(path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        // The library's own message quotes the line, which may hold a password.
        let fault = |error: toml::de::Error| {
            let line = error
                .span()
                .and_then(|span| text.get(..span.start))
                .map(|before| before.matches('\n').count() + 1);
            line.into_iter().fold(Error::new(error.message()), Error::at)
        };
        match toml::from_str::<toml::Table>(text)
            .map_err(fault)?
            .get("version")
            .and_then(toml::Value::as_integer)
        {
            Some(VERSION) => toml::from_str(text).map_err(fault),
            Some(version) => {
                refuse!("this schema has version {version}, and this release reads version {VERSION}")
            }
            None => refuse!("this is no schema of nettention, which starts with `version = {VERSION}`"),
        }
    }

    /// Adds what the file at `path` says to the options, and returns the place of its tables.
    pub fn apply(mut self, path: &Path, options: &mut DatabaseOptions) -> Result<PathBuf> {
        let Some(data) = self.data.take().map(PathBuf::from) else {
            return Err(refusal!("it does not say where its tables are; add a line such as data = \".\"")
                .within(path.display()));
        };
        self.fill(options);
        Ok(if Source::is_address(&data) { data } else { folder_of(path).join(data).components().collect() })
    }

    /// What the options say already stands.
    pub fn fill(self, options: &mut DatabaseOptions) {
        let read = &mut options.read;
        read.encoding = read.encoding.take().or(self.encoding);
        read.separator = read.separator.or(self.separator.and_then(|separator| separator.try_into().ok()));
        (read.header, read.skip_rows) = (read.header.or(self.header), read.skip_rows.or(self.skip_rows));
        read.sheet = read.sheet.take().or(self.sheet);
        let names = Vec::from_iter(self.tables.keys().cloned());
        let reference = |(columns, target): (String, Target)| match target {
            Target::Spelled { table, columns, key } => Some(Reference { columns, table, key }),
            Target::Named(target) if target == "none" && !names.contains(&target) => None,
            Target::Named(target) => {
                let column_of = |name: &String| {
                    Some((name.clone(), apart(target.strip_prefix(name)?.strip_prefix('.')?)))
                };
                let column = names.iter().find_map(column_of).filter(|_| !names.contains(&target));
                let (table, key) = column.unwrap_or((target, Vec::new()));
                Some(Reference { columns: apart(&columns), table, key })
            }
        };
        let table = |(name, entry): (String, TableEntry)| {
            let mut table = TableSchema::new(name);
            table.key = match entry.key {
                Some(Columns::Joined(joined)) if joined != "none" => apart(&joined),
                Some(Columns::Listed(columns)) => columns,
                _ => Vec::new(),
            };
            (table.time, table.ignored) = (entry.time.filter(|time| time != "none"), entry.ignore);
            (table.date_order, table.decimal_mark) = (entry.date_order, entry.decimal);
            table.references = entry.references.into_iter().filter_map(reference).collect();
            table
        };
        options.told.schema.get_or_insert(Schema::new(self.tables.into_iter().map(table).collect()));
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The way from a folder to a path, so that the two can be moved together.
fn relative(path: &Path, folder: &Path) -> std::io::Result<String> {
    let (path, folder) = (path.canonicalize()?, folder.canonicalize()?);
    let shared = path.components().zip(folder.components()).take_while(|pair| pair.0 == pair.1).count();
    if shared <= 1 {
        return Ok(path.to_string_lossy().into());
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let steps = Vec::from_iter(
        up.chain(path.components().skip(shared)).map(|step| step.as_os_str().to_string_lossy()),
    );
    Ok(if steps.is_empty() { ".".into() } else { steps.join("/") })
}

impl Opened {
    /// Writes the schema as a `schema.toml`, which can then be given in place of the data. It holds no password.
    ///
    /// # Errors
    /// If the path does not end in `.toml`, or cannot be written.
    pub fn save_schema(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        Self::check_schema_path(path)?;
        let data = match &self.source {
            Some(source) if !Source::is_address(source.as_ref()) => Some(
                relative(source.as_ref(), folder_of(path)).map_err(|reason| Error::system(path, reason))?,
            ),
            address => address.clone(),
        };
        let read = &self.read;
        let file = SchemaFile {
            version: VERSION,
            data,
            encoding: read.encoding.clone(),
            separator: read.separator.map(char::from),
            header: read.header,
            skip_rows: read.skip_rows,
            sheet: read.sheet.clone(),
            tables: self
                .database
                .schema()
                .tables
                .into_iter()
                .map(|table| (table.name.clone(), entry(table)))
                .collect(),
        };
        let text = toml::to_string(&file).map_err(Error::new)?;
        nettention_io::write_whole(path, |out| write!(out, "{INTRODUCTION}{text}"))
    }

    /// Checks that a schema at `path` would be known for one.
    ///
    /// # Errors
    /// If it does not end in `.toml`.
    pub fn check_schema_path(path: &Path) -> Result<()> {
        match SchemaFile::is_one(path) {
            true => Ok(()),
            false => {
                Err(refusal!("the name of a schema ends in .toml").within(crate::without_password(path)))
            }
        }
    }
}

fn entry(table: TableSchema) -> TableEntry {
    let is_plain = |names: &[String]| names.iter().all(|name| !name.contains('+') && name != "none");
    let reference = |Reference { columns, table, key }: Reference| {
        let name = columns.join("+");
        match key.is_empty() {
            _ if !is_plain(&columns) || !is_plain(&key) || table.contains('.') => {
                (name, Target::Spelled { table, columns, key })
            }
            true => (name, Target::Named(table)),
            false => (name, Target::Named(format!("{table}.{}", key.join("+")))),
        }
    };
    TableEntry {
        key: match &table.key[..] {
            [] => None,
            [column] if is_plain(&table.key) => Some(Columns::Joined(column.clone())),
            _ => Some(Columns::Listed(table.key)),
        },
        time: table.time,
        ignore: table.ignored,
        date_order: table.date_order,
        // It is what is taken anyway.
        decimal: table.decimal_mark.filter(|mark| *mark != DecimalMark::Point),
        references: table.references.into_iter().map(reference).collect(),
    }
}
