//! Writing files whole or not at all, with this crate's errors.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Refuses a path that cannot be written or that is one of `inputs`, before the work that would fill it.
///
/// # Errors
/// The refusal, which names the file.
pub fn check_output(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    if let Ok(place) = path.canonicalize()
        && inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == place))
    {
        return Err(Error::new("an output may not replace an input").within(path.display()));
    }
    nettention_system::check_writable(path).map_err(|reason| Error::system(path, reason))
}

/// Lets `fill` write a temporary file, which then takes the place of `path`. On any failure the old file stays.
///
/// # Errors
/// Those of `fill` and of the system, with the name of the file.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>) -> Result<()> {
    write_seekable(path, |file| fill(file))
}

/// [`write_whole`] for a format that seeks.
pub fn write_seekable(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
    nettention_system::write_whole(path, fill).map_err(|reason| Error::system(path, reason))
}
