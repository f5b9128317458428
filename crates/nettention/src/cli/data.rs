//! The flags that name a database and correct its schema.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Args, Command, FromArgMatches};
use nettention_encoding::notes::{Level, Note, Wording};

use super::Console;
use super::outputs::Outputs;
use crate::{DatabaseOptions, Opened, ReadOptions, open_database};
use nettention_sources::without_password;

/// Those of [`ReadOptions`]' flags that say nothing of graphs.
const FLAGS: [&str; 11] = [
    "key",
    "refer",
    "time",
    "ignore",
    "encoding",
    "separator",
    "header",
    "skip_rows",
    "decimal",
    "date_order",
    "sheet",
];
const HEADING: &str = "Reading, where a guess is wrong or unsafe";

struct TableFlags(ReadOptions);

fn all_flags() -> Command {
    ReadOptions::augment_args(Command::new("").no_binary_name(true))
}

impl Args for TableFlags {
    fn augment_args(command: Command) -> Command {
        let all = all_flags();
        let own = all.get_arguments().filter(|flag| FLAGS.contains(&flag.get_id().as_str()));
        command.args(own.map(|flag| flag.clone().help_heading(HEADING)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for TableFlags {
    /// The options can only be parsed with all their flags, so those that were given are spelled out again.
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut words = Vec::<OsString>::new();
        for (id, value) in FLAGS
            .iter()
            .flat_map(|&id| matches.get_raw(id).into_iter().flatten().map(move |value| (id, value)))
        {
            let mut word = OsString::from(format!("--{}", id.replace('_', "-")));
            word.extend(["=".as_ref(), value].into_iter().filter(|_| id != "header"));
            words.push(word);
        }
        ReadOptions::from_arg_matches(&all_flags().try_get_matches_from(words)?).map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// A database and how to read it, for the commands that take nothing else.
#[derive(Args)]
pub struct DataArgs {
    /// A folder of tables, one table, a workbook, a SQLite file, a postgres:// address or a schema.toml
    #[arg(value_name = "DATA")]
    data: PathBuf,
    #[command(flatten)]
    flags: TableFlags,
    /// The first row holds data
    #[arg(long, conflicts_with = "header", help_heading = HEADING)]
    no_header: bool,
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
        let mut read = self.flags.0.clone();
        read.header = read.header.or(self.no_header.then_some(false));
        DatabaseOptions::from(&read)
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
