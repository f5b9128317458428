//! Ctrl-C, `kill` and a closed terminal: save a checkpoint if training is under way, and leave no temporary file.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Once};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

/// The signals that a person sends. A second one stops the process at once.
const REQUESTS: [i32; 2] = [SIGINT, SIGTERM];

/// Whether the work at hand has something to save before it ends.
static PATIENT: AtomicBool = AtomicBool::new(false);
/// The signal that asked it to stop, or 0.
static RECEIVED: AtomicUsize = AtomicUsize::new(0);

/// Starts to listen. If that fails, signals end the process as usual, and old files stay whole all the same.
pub fn listen() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let pending = Arc::new(AtomicUsize::new(0));
        let watched = pending.clone();
        if std::thread::Builder::new().spawn(move || watch(&watched)).is_ok() {
            for signal in REQUESTS.into_iter().chain(notices()) {
                let _ = signal_hook::flag::register_usize(signal, pending.clone(), signal as usize);
            }
        }
        // A quota then fails a write as a full disk does, instead of killing the process.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    });
}

/// The system's own notices, which come more than once: the terminal has closed, or the processor time is used up.
/// One that the caller ignores, as `nohup` does, stays ignored.
#[cfg(unix)]
#[allow(unsafe_code)]
fn notices() -> impl Iterator<Item = i32> {
    [libc::SIGHUP, libc::SIGXCPU].into_iter().filter(|&signal| {
        // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads the present one.
        unsafe {
            let mut present: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut present) == 0
                && present.sa_sigaction != libc::SIG_IGN
        }
    })
}

#[cfg(not(unix))]
fn notices() -> impl Iterator<Item = i32> {
    std::iter::empty()
}

fn watch(pending: &AtomicUsize) {
    loop {
        std::thread::sleep(Duration::from_millis(20));
        let signal = pending.swap(0, SeqCst);
        if signal == 0 {
            continue;
        }
        let insists = RECEIVED.swap(signal, SeqCst) != 0 && REQUESTS.contains(&(signal as i32));
        if insists || !PATIENT.load(SeqCst) {
            end_if_requested();
        }
        // Wrappers such as `timeout` pass one signal on twice, which is no second request.
        std::thread::sleep(Duration::from_millis(100));
        pending.store(0, SeqCst);
    }
}

/// Whether the user asked to stop.
pub fn requested() -> bool {
    RECEIVED.load(SeqCst) != 0
}

/// While `patient`, a first signal only sets [`requested`]. At any other time it ends the process.
pub fn set_patient(patient: bool) {
    PATIENT.store(patient, SeqCst);
}

/// Dies of the signal received, if any, so that a shell loop around the command stops too.
pub fn end_if_requested() {
    let signal = RECEIVED.load(SeqCst) as i32;
    if signal != 0 {
        nettention_system::remove_unfinished();
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal);
    }
}
