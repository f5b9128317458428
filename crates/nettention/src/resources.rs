//! Threads and memory.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::Error;

const MOST_THREADS: usize = 1024;
const GIB: f64 = (1u64 << 30) as f64;

/// Runs `work` on a pool of `threads` threads, or on the current pool (one thread a core) for `None`.
pub fn with_threads<T: Send>(threads: Option<usize>, work: impl FnOnce() -> T + Send) -> Result<T, Error> {
    let Some(threads) = threads else { return Ok(work()) };
    Error::unless_within("threads", threads, MOST_THREADS)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    Ok(pool.map_err(|reason| Error::Threads(reason.to_string()))?.install(work))
}

/// Refuses vectors that cannot be computed here, before any time is spent on them.
pub(crate) fn check_memory(nodes: usize, dim: usize) -> Result<(), Error> {
    // A floor for every method, so that nothing that would fit is refused: the vectors and two working copies.
    let needed = 3.0 * nodes as f64 * dim as f64 * size_of::<f32>() as f64 / GIB;
    match (needed > 0.25).then(memory).flatten() {
        Some(available) if needed > available => Err(Error::Memory { nodes, dim, needed, available }),
        _ => Ok(()),
    }
}

/// In GiB: memory and swap, or a container's limit, where the system tells.
fn memory() -> Option<f64> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()))
            .ok()?;
    let memory = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    (memory > 0).then(|| (memory + system.total_swap()) as f64 / GIB)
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
