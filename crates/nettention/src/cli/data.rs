//! The flags that name a database and correct its schema.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use nettention_encoding::notes::{Level, Note, Wording};
use nettention_encoding::{DateOrder, DecimalMark};

use super::Console;
use super::outputs::Outputs;
use crate::{DatabaseOptions, Opened, open_database};
use nettention_sources::without_password;

const SCHEMA: &str = "The schema of a database, where a guess is wrong";
const FILES: &str = "Reading, where a guess is wrong or unsafe";

/// The corrections that only a database takes. A command that also takes graphs has `--time` and `--ignore` already.
#[derive(clap::Args)]
pub struct SchemaArgs {
    /// A table's key; may repeat
    #[arg(long, value_name = "TABLE.A[+B]", help_heading = SCHEMA)]
    key: Vec<String>,
    /// The table whose ids a column holds, or a new name for ids without a table; may repeat
    #[arg(long, value_name = "TABLE.A[+B]=TABLE|none", help_heading = SCHEMA)]
    refer: Vec<String>,
}

impl SchemaArgs {
    /// What the flags say, for a command to add to.
    pub fn options(&self) -> DatabaseOptions {
        let mut options = DatabaseOptions::default();
        (options.key, options.refer) = (self.key.clone(), self.refer.clone());
        options
    }
}

/// A database and how to read it, for the commands that take nothing else.
#[derive(clap::Args)]
pub struct DataArgs {
    /// A folder of tables, one table, a workbook, a SQLite file, a postgres:// address or a schema.toml
    #[arg(value_name = "DATA")]
    data: PathBuf,
    #[command(flatten)]
    schema: SchemaArgs,
    /// The column that says from when on a table's rows are known; may repeat
    #[arg(long, value_name = "TABLE.COLUMN|TABLE=none", help_heading = SCHEMA)]
    time: Vec<String>,
    /// A table or column to leave out; may repeat
    #[arg(long, value_name = "TABLE[.COLUMN]", help_heading = SCHEMA)]
    ignore: Vec<String>,
    /// The encoding of text files, such as windows-1252 [default: UTF-8, or the byte-order mark's]
    #[arg(long, value_name = "NAME", help_heading = FILES)]
    encoding: Option<String>,
    /// The character between cells, or tab, space or ::
    #[arg(long, value_name = "CHARACTER", value_parser = nettention_io::separator, help_heading = FILES)]
    separator: Option<u8>,
    /// The first row holds column names
    #[arg(long, help_heading = FILES)]
    header: bool,
    /// The first row holds data
    #[arg(long, conflicts_with = "header", help_heading = FILES)]
    no_header: bool,
    /// The number of title rows to skip
    #[arg(long, value_name = "N", help_heading = FILES)]
    skip_rows: Option<usize>,
    /// The decimal mark
    #[arg(long, value_name = "point|comma", help_heading = FILES)]
    decimal: Option<DecimalMark>,
    /// The order in dates such as 03/04/2020
    #[arg(long, value_name = "dmy|mdy", help_heading = FILES)]
    date_order: Option<DateOrder>,
    /// The one sheet of a workbook to read [default: each as a table]
    #[arg(long, value_name = "NAME", help_heading = FILES)]
    sheet: Option<String>,
    #[arg(skip)]
    outputs: Outputs,
}

impl DataArgs {
    /// The data as they may be shown: without a password.
    pub fn name(&self) -> String {
        without_password(&self.data)
    }

    /// What the flags say, for a command to add to.
    pub fn options(&self) -> DatabaseOptions {
        let mut options = self.schema.options();
        (options.time, options.ignore) = (self.time.clone(), self.ignore.clone());
        let read = &mut options.read;
        (read.encoding, read.sheet) = (self.encoding.clone(), self.sheet.clone());
        (read.separator, read.skip_rows) = (self.separator, self.skip_rows);
        read.header = (self.header || self.no_header).then_some(self.header);
        (read.decimal, read.date_order) = (self.decimal, self.date_order);
        options
    }

    /// Opens the database with changed [`Self::options`], and tells the user what was understood.
    pub fn load(&self, options: &DatabaseOptions, console: &Console) -> anyhow::Result<Opened> {
        console.stage("reading");
        let opened = open_database(&self.data, options)?;
        console.clear();
        self.outputs.check_read(&opened.files)?;
        console.note(format_args!("{}: {}", self.name(), opened.diagram.summary()));
        tell(&opened.notes, console);
        Ok(opened)
    }

    /// Refuses outputs that cannot be written, or that would replace each other, the tables or `others`.
    pub fn check_outputs(&self, outputs: &[&Path], others: &[&Path]) -> anyhow::Result<()> {
        self.outputs.check(outputs, others.iter().copied().chain([&*self.data]))
    }
}

/// A message that may quote the command's `args`, without the passwords of the addresses among them.
pub fn without_passwords(message: String, args: &[OsString]) -> String {
    args.iter().map(|arg| arg.to_string_lossy()).fold(message, |message, arg| {
        let value = arg.split_once('=').filter(|_| arg.starts_with('-')).map_or(&*arg, |pair| pair.1);
        if value.contains("://") { message.replace(value, &without_password(value)) } else { message }
    })
}

/// Prints the help or what is wrong with the `args`, and returns the exit status.
pub fn report_usage(usage: &clap::Error, args: &[OsString]) -> u8 {
    match without_passwords(usage.to_string(), args) {
        safe if safe != usage.to_string() => Console::new(true).warn(safe.trim_end()),
        _ => drop(usage.print()),
    }
    usage.exit_code() as u8
}

/// Shows notes, and warnings even with `--quiet`.
pub fn tell(notes: &[Note], console: &Console) {
    for note in notes {
        let words = note.message.worded(Wording::CommandLine);
        match note.level {
            Level::Warning => console.warn(format_args!("warning: {words}")),
            _ => console.note(format_args!("note: {words}")),
        }
    }
}
