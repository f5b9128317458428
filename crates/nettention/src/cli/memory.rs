//! Running out of memory ends the command with status 1 and advice, where Rust would abort or the system would kill.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use nettention_system::MemoryGauge;

const ADVICE: &str = "A smaller --dim, fewer columns (--ignore), fewer --threads or --method smoothed need less; \
                      so does a model that is fitted on a sample and applied on Dask";

/// The bytes from which a block is worth huge pages, as in NumPy.
const HUGE: usize = 4 << 20;

/// Made while there is memory. Without it a failed allocation takes its usual course.
static MESSAGE: OnceLock<String> = OnceLock::new();
/// Freed at the end, so that tidying up has room.
static RESERVE: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// The system's allocator. Once the command line runs, a failed allocation ends it with a message.
pub struct Allocator;

// SAFETY: every call goes to the system's allocator unchanged, and `checked` never unwinds.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(block, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn checked(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        give_up();
    } else if size >= HUGE {
        ask_for_huge_pages(block, size);
    }
    block
}

/// Where Linux gives them only on request, small pages cost a fault for each 4 kB, and slow all random reads.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
#[cold]
fn ask_for_huge_pages(block: *mut u8, size: usize) {
    // The whole mapping, from the page of its header on: one that is split can no longer grow in place.
    let before = block.addr() % 4096;
    // SAFETY: the advice changes no byte and no permission, and it is refused where it does not apply.
    unsafe { libc::madvise(block.wrapping_sub(before).cast(), before + size, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_: *mut u8, _: usize) {}

/// Starts to watch both failed allocations and the memory held.
pub fn watch() {
    let limit = nettention_system::memory_limit().map(|limit| format!(": {limit}")).unwrap_or_default();
    if MESSAGE.set(format!("error: out of memory{limit}. {ADVICE}\n")).is_err() {
        return;
    }
    RESERVE.lock().iter_mut().for_each(|reserve| reserve.reserve(1 << 20));
    if let Some(mut gauge) = MemoryGauge::new() {
        let _ = std::thread::Builder::new().stack_size(1 << 18).spawn(move || {
            while !gauge.is_nearly_full() {
                std::thread::sleep(Duration::from_millis(20));
            }
            give_up();
        });
    }
}

#[cold]
fn give_up() {
    static ENDING: AtomicBool = AtomicBool::new(false);
    let Some(message) = MESSAGE.get() else { return };
    if ENDING.swap(true, SeqCst) {
        // Another thread is tidying up, or this one ran out again while it did.
        std::thread::sleep(Duration::from_secs(1));
    } else {
        RESERVE.try_lock().iter_mut().for_each(|reserve| **reserve = Vec::new());
        let _ = std::io::stderr().write_all(message.as_bytes());
        nettention_system::remove_unfinished();
    }
    signal_hook::low_level::exit(1);
}

/// glibc keeps what a stage has freed, which would add to the next stage's peak.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn trim() {
    // SAFETY: it takes no pointer, locks the heap and releases only pages that hold no allocation.
    unsafe { libc::malloc_trim(0) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn trim() {}
