//! Giving freed memory back to the system.

/// glibc keeps what a stage has freed, which would add to the next stage's peak.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn trim() {
    // SAFETY: it takes no pointer, locks the heap and releases only pages that hold no allocation.
    unsafe { libc::malloc_trim(0) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn trim() {}
