//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// The temporary files being written, or `None` once the process is ending.
static UNFINISHED: Mutex<Option<Vec<PathBuf>>> = Mutex::new(Some(Vec::new()));

fn unfinished() -> MutexGuard<'static, Option<Vec<PathBuf>>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes the temporary files of all writes in progress, and makes later writes fail. For a program that is about
/// to end on a signal; it takes a lock, so call it from a thread and not from the handler.
pub fn remove_unfinished() {
    for path in unfinished().take().into_iter().flatten() {
        let _ = fs::remove_file(path);
    }
}

/// Refuses a path that cannot be written or that is one of `inputs`, before the work that would fill it.
pub fn check_output(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    if let Ok(place) = path.canonicalize()
        && inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == place))
    {
        return Err(Error::new("an output may not replace an input").within(path.display()));
    }
    if is_device(path) {
        return Ok(());
    }
    temporary_beside(&destination(path)).map(drop).map_err(|reason| Error::system(path, reason))
}

/// Lets `fill` write a temporary file, which then takes the place of `path`. On any failure the old file stays.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>) -> Result<()> {
    write_seekable(path, |file| fill(file))
}

pub(crate) fn write_seekable(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        fill(&mut buffered)?;
        buffered.flush()
    };
    let written = if is_device(path) {
        File::create(path).and_then(|file| fill(&file))
    } else {
        replace(&destination(path), fill)
    };
    written.map_err(|reason| Error::system(path, reason))
}

fn replace(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let temporary = {
        let mut unfinished = unfinished();
        let paths = unfinished.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        let temporary = temporary_beside(path)?;
        paths.push(temporary.path().into());
        temporary
    };
    let name = temporary.path().to_owned();
    let written = fill(temporary.as_file()).and_then(|()| Ok(temporary.persist(path).map(drop)?));
    unfinished().iter_mut().for_each(|paths| paths.retain(|path| *path != name));
    written
}

/// A pipe or a device such as `/dev/null`, which must not be renamed over.
fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// A link stays a link.
fn destination(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    use io::ErrorKind::{IsADirectory, NotFound, PermissionDenied};
    let old = match path.metadata() {
        Err(error) if error.kind() != NotFound => return Err(error),
        old => old.ok(),
    };
    if path.is_dir()
        || path.file_name().is_none()
        || path.to_string_lossy().ends_with(std::path::is_separator)
    {
        return Err(io::Error::new(IsADirectory, "this names a folder, not a file"));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(PermissionDenied, "the file is read-only"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(io::Error::new(NotFound, format!("the folder {} does not exist", folder.display())));
    }
    // Made like any other file, and not with the private mode of temporary ones.
    let create = |path: &Path| File::create_new(path);
    let temporary =
        tempfile::Builder::new().prefix(".nettention-").suffix(".part").make_in(folder, create)?;
    if let Some(old) = old {
        // Some file systems have no modes.
        let _ = temporary.as_file().set_permissions(old.permissions());
    }
    Ok(temporary)
}
