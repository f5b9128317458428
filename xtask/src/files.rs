//! Where things lie, and how they are written.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the repository")
}

pub fn target_folder() -> PathBuf {
    from_variable("CARGO_TARGET_DIR").unwrap_or_else(|| repository().join("target"))
}

/// The path in an environment variable, if it is set.
pub fn from_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Where a run saves its cells and tables.
pub fn results_folder(given: Option<&Path>) -> PathBuf {
    given
        .map(Into::into)
        .or_else(|| from_variable("XTASK_RESULTS"))
        .unwrap_or_else(|| repository().join("results"))
}

pub fn create_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}

/// Writes a file whole, creating its folder.
pub fn save(path: &Path, text: &str) -> Result<()> {
    create_folder(path.parent().unwrap_or(path))?;
    Ok(nettention_io::write_whole(path, |file| file.write_all(text.as_bytes()))?)
}

/// Prints to standard output; a reader that has gone away is no error.
pub fn show(text: &str) {
    let _ = std::io::stdout().write_all(text.as_bytes());
}
