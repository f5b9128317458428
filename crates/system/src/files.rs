//! Files that are written whole or not at all.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::ErrorKind::{InvalidInput, IsADirectory, NotFound, PermissionDenied, Unsupported};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

/// Where Linux gives up too.
const MOST_LINKS: usize = 40;

/// The temporary files being written, or `None` once the process is ending.
static UNFINISHED: Mutex<Option<Vec<PathBuf>>> = Mutex::new(Some(Vec::new()));

thread_local! {
    /// Within [`together`], the files that wait for the others.
    static WAITING: RefCell<Option<Vec<Replacement>>> = const { RefCell::new(None) };
}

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

/// Refuses a path that [`write_whole`] could not write, before the work that would fill it.
///
/// # Errors
/// If it names a folder or a read-only file, or if its folder is absent or takes no new file.
pub fn check_writable(path: &Path) -> io::Result<()> {
    if is_device(path) { Ok(()) } else { temporary_beside(&destination(path)).map(drop) }
}

/// Lets `fill` write a temporary file, which then takes the place of `path`. On any failure the old file stays,
/// and after a power cut the old or the new one is whole. A link stays a link, and a pipe or a device is written directly.
///
/// # Errors
/// Those of `fill`, of [`check_writable`] and of the disk.
pub fn write_whole(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        fill(&mut buffered)?;
        buffered.flush()
    };
    if is_device(path) {
        return fill(&File::create(path)?);
    }
    let (replacement, file) = Replacement::begin(destination(path))?;
    fill(&file)?;
    // Else the new name may reach the disk before the bytes do. Some file systems cannot sync.
    let is_failure = |error: &io::Error| !matches!(error.kind(), Unsupported | InvalidInput);
    file.sync_all().err().filter(is_failure).map_or(Ok(()), Err)?;
    drop(file);
    WAITING.with_borrow_mut(|waiting| match waiting {
        Some(waiting) => {
            waiting.push(replacement);
            Ok(())
        }
        None => rename_all(&[replacement]),
    })
}

/// Runs `writes`, and only if it succeeds renames the files that it wrote through [`write_whole`] on this thread.
/// So files that belong together are all new or all old.
///
/// # Errors
/// Those of `writes`, and of a rename. The crate's page has an example.
pub fn together<T, E: From<io::Error>>(writes: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    /// Ends the waiting on every way out, a panic included.
    struct Scope;
    impl Drop for Scope {
        fn drop(&mut self) {
            WAITING.take();
        }
    }

    if WAITING.with_borrow(Option::is_some) {
        return writes();
    }
    WAITING.set(Some(Vec::new()));
    let _scope = Scope;
    let result = writes()?;
    rename_all(&WAITING.take().unwrap_or_default())?;
    Ok(result)
}

/// The file that writing to `path` makes or replaces: links are followed, also to a file that is not there yet.
/// Where its folder exists, one file has one spelling.
pub fn destination(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = folder_of(&path).join(target);
    }
    match (folder_of(&path).canonicalize(), path.file_name()) {
        (Ok(folder), Some(name)) if !names_a_folder(&path) => folder.join(name),
        _ => path,
    }
}

/// A temporary file that is deleted unless it has been renamed.
struct Replacement {
    temporary: PathBuf,
    place: PathBuf,
}

impl Replacement {
    fn begin(place: PathBuf) -> io::Result<(Self, File)> {
        let mut unfinished = unfinished();
        let paths = unfinished.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        let (file, temporary) = temporary_beside(&place)?.keep()?;
        paths.push(temporary.clone());
        Ok((Self { temporary, place }, file))
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.temporary);
        unfinished().iter_mut().for_each(|paths| paths.retain(|path| *path != self.temporary));
    }
}

fn rename_all(replacements: &[Replacement]) -> io::Result<()> {
    // Held throughout, so that a signal ends the process before all renames or after all.
    let unfinished = unfinished();
    unfinished.as_ref().ok_or(io::ErrorKind::Interrupted)?;
    replacements.iter().try_for_each(|file| fs::rename(&file.temporary, &file.place))?;
    for file in replacements {
        // It makes the new name last. Not every system opens a folder, and either name has a whole file.
        let _ = File::open(folder_of(&file.place)).and_then(|folder| folder.sync_all());
    }
    Ok(())
}

/// A pipe or a device such as `/dev/null`, which must not be renamed over.
fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn names_a_folder(path: &Path) -> bool {
    let text = path.to_string_lossy();
    path.is_dir()
        || path.file_name().is_none()
        || text.trim_end_matches('.').ends_with(std::path::is_separator)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let old = match path.metadata() {
        Err(error) if error.kind() != NotFound => return Err(error),
        old => old.ok(),
    };
    if names_a_folder(path) {
        return Err(io::Error::new(IsADirectory, "this names a folder, not a file"));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(PermissionDenied, "the file is read-only"));
    }
    let folder = folder_of(path);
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
