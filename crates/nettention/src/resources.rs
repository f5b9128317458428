//! Threads and memory.

use crate::Error;

const MOST_THREADS: usize = 1024;
const GIB: f64 = (1u64 << 30) as f64;

/// Runs `work` on a pool of `threads` threads, or on the current pool (one thread a core) for `None`.
///
/// ```
/// assert_eq!(nettention::with_threads(Some(3), rayon::current_num_threads)?, 3);
/// # Ok::<(), nettention::Error>(())
/// ```
///
/// # Errors
/// If `threads` is not from 1 to 1,024, or the system cannot start them.
pub fn with_threads<T: Send>(threads: Option<usize>, work: impl FnOnce() -> T + Send) -> Result<T, Error> {
    if threads.is_none() { Ok(work()) } else { with_own_threads(threads, work) }
}

/// [`with_threads`] on a new pool even for `None`, since the shared one panics if its threads cannot start.
pub(crate) fn with_own_threads<T: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    threads.map(|threads| Error::unless_within("threads", threads, MOST_THREADS)).transpose()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    Ok(pool.map_err(|reason| Error::Threads(reason.to_string()))?.install(work))
}

/// Refuses vectors that cannot be computed here, before any time is spent on them.
pub(crate) fn check_memory(nodes: usize, dim: usize) -> Result<(), Error> {
    // A floor for every method, so that nothing that would fit is refused: the vectors and two working copies.
    let needed = 3.0 * nodes as f64 * dim as f64 * size_of::<f32>() as f64 / GIB;
    match (needed > 0.01)
        .then(nettention_system::memory_limit)
        .flatten()
        .map(|limit| limit.bytes as f64 / GIB)
    {
        Some(available) if needed > available => Err(Error::Memory { nodes, dim, needed, available }),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_fit_is_refused() {
        assert!(check_memory(100_000, 300).is_ok());
        let message = check_memory(4_000_000_000, 4096).unwrap_err().to_string();
        assert!(message.contains("4000000000 nodes") && message.contains("smaller dim"), "{message}");
    }

    #[test]
    fn work_runs_on_as_many_threads_as_asked() {
        assert_eq!(with_threads(Some(3), rayon::current_num_threads).unwrap(), 3);
        assert!(with_threads(Some(0), || ()).unwrap_err().is_usage());
        assert!(with_threads(Some(100_000), || ()).unwrap_err().is_usage());
    }
}
