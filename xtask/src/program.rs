//! Our command line, as the benchmarks and the tasks run it.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use crate::files::{results_folder, save, show, target_folder};
use crate::system::{cargo, output_of};

/// How our command line is run.
#[derive(clap::Args)]
pub struct Ours {
    /// Threads for every process
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: u16,
    /// A `nettention` built from this checkout, in place of a new release build
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// A further setting for every run of the method NETTENTION
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub settings: Vec<String>,
    /// Where tables and scores are saved [default: $XTASK_RESULTS, or results/ in the repository]
    #[arg(long, value_name = "FOLDER")]
    results: Option<PathBuf>,
}

/// Our command line, built and ready.
pub struct Program<'a> {
    pub path: PathBuf,
    pub options: &'a Ours,
}

impl Ours {
    pub fn folder(&self) -> PathBuf {
        results_folder(self.results.as_deref())
    }

    /// Prints `text` and saves it.
    pub fn report(&self, name: &str, text: &str) -> Result<()> {
        show(text);
        save(&self.folder().join(name).with_extension("md"), text)
    }

    pub fn program(&self) -> Result<Program<'_>> {
        let built =
            || target_folder().join("release/nettention").with_extension(std::env::consts::EXE_EXTENSION);
        if self.binary.is_none() {
            output_of(cargo().args(["build", "--release", "--package", "nettention"]))
                .context("cannot build the command line")?;
        }
        let path = self.binary.clone().unwrap_or_else(built);
        ensure!(path.is_file(), "{} is not a file", path.display());
        Ok(Program { path, options: self })
    }
}

impl Program<'_> {
    pub fn command(&self, name: &str) -> Command {
        let mut command = Command::new(&self.path);
        command.args([name, "--quiet", "--threads", &self.options.threads.to_string()]);
        command
    }

    pub fn settings(&self) -> impl Iterator<Item = &str> {
        self.options.settings.iter().flat_map(|setting| ["--set", setting])
    }
}
