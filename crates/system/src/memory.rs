//! The memory that this process may use.

use std::fmt;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

const MIB: u64 = 1 << 20;

/// The tightest of the bounds on this process's memory. It displays as `this machine has 512 MiB` or the like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryLimit {
    /// The bound.
    pub bytes: u64,
    source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Machine,
    /// A container, a Slurm job or a systemd unit.
    ControlGroup,
    Ulimit,
}

impl fmt::Display for MemoryLimit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let holder = match self.source {
            Source::Machine => "this machine has",
            Source::ControlGroup => "this container or job may use",
            Source::Ulimit => "ulimit allows this process",
        };
        write!(out, "{holder} {} MiB", self.bytes / MIB)
    }
}

/// The least of the machine's memory and swap, the limits of the process's control group and of those above it,
/// and `ulimit -v` and `-d`. `None` where the system tells nothing.
pub fn memory_limit() -> Option<MemoryLimit> {
    Bounds::read(OwnProcess::new().as_ref()).tightest()
}

/// Tells when the system is about to kill this process for its memory, which no failed allocation announces.
#[derive(Debug)]
pub struct MemoryGauge {
    process: OwnProcess,
    fatal: u64,
}

impl MemoryGauge {
    /// `None` where the system tells nothing, or has swap, with which a process may outgrow its memory and live. A
    /// container's limit holds whatever swap its host has.
    pub fn new() -> Option<Self> {
        let process = OwnProcess::new()?;
        let fatal = Bounds::read(Some(&process)).fatal()?;
        Some(Self { process, fatal })
    }

    /// Whether the process now holds nearly all that it may.
    pub fn is_nearly_full(&mut self) -> bool {
        self.process.refresh();
        self.process.get().is_some_and(|process| process.memory() > self.fatal)
    }
}

#[derive(Debug)]
struct OwnProcess {
    system: System,
    id: Pid,
}

impl OwnProcess {
    fn new() -> Option<Self> {
        let mut own = Self { system: System::new().ok()?, id: sysinfo::get_current_pid().ok()? };
        own.system.refresh_memory();
        own.refresh();
        Some(own)
    }

    fn refresh(&mut self) {
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        let _ = self.system.refresh_processes_specifics(ProcessesToUpdate::Some(&[self.id]), false, memory);
    }

    fn get(&self) -> Option<&sysinfo::Process> {
        self.system.process(self.id)
    }
}

/// In bytes.
#[derive(Clone, Copy, Default)]
struct Bounds {
    memory: Option<u64>,
    swap: u64,
    /// Only a limit below `memory`.
    group: Option<u64>,
    ulimit: Option<u64>,
}

impl Bounds {
    fn read(own: Option<&OwnProcess>) -> Self {
        let Some(own) = own else { return Self { ulimit: ulimit(), ..Self::default() } };
        let memory = own.system.total_memory();
        let group =
            own.get().and_then(sysinfo::Process::cgroup_limits).or_else(|| own.system.cgroup_limits());
        Self {
            memory: (memory > 0).then_some(memory),
            swap: own.system.total_swap(),
            group: group.map(|limits| limits.total_memory).filter(|&limit| limit < memory),
            ulimit: ulimit(),
        }
    }

    fn tightest(self) -> Option<MemoryLimit> {
        let machine = self.memory.map(|memory| memory + self.swap);
        [(machine, Source::Machine), (self.group, Source::ControlGroup), (self.ulimit, Source::Ulimit)]
            .into_iter()
            .filter_map(|(bytes, source)| Some(MemoryLimit { bytes: bytes?, source }))
            .min_by_key(|limit| limit.bytes)
    }

    /// The margin is what a run may fill between two looks.
    fn fatal(self) -> Option<u64> {
        let bytes = self.group.or(self.memory.filter(|_| self.swap == 0))?;
        Some(bytes - (bytes / 20).min(128 * MIB))
    }
}

#[cfg(target_os = "linux")]
fn ulimit() -> Option<u64> {
    let soft = [rlimit::Resource::AS, rlimit::Resource::DATA].map(|resource| resource.get_soft().ok());
    soft.into_iter().flatten().filter(|&bytes| bytes != rlimit::INFINITY).min()
}

/// Other systems do not enforce these limits.
#[cfg(not(target_os = "linux"))]
fn ulimit() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOST: Bounds = Bounds { memory: Some(8000 * MIB), swap: 4000 * MIB, group: None, ulimit: None };

    #[test]
    fn the_tightest_bound_counts_and_the_hosts_swap_is_not_a_containers() {
        let told = |bounds: Bounds| bounds.tightest().unwrap().to_string();
        assert_eq!(told(HOST), "this machine has 12000 MiB");
        let job = Bounds { group: Some(500 * MIB), ..HOST };
        assert_eq!(told(job), "this container or job may use 500 MiB");
        assert_eq!(told(Bounds { ulimit: Some(300 * MIB), ..job }), "ulimit allows this process 300 MiB");
        assert_eq!(Bounds::default().tightest(), None);
    }

    #[test]
    fn swap_saves_a_machine_and_no_container() {
        assert_eq!(HOST.fatal(), None);
        assert_eq!(Bounds { swap: 0, ..HOST }.fatal(), Some(7872 * MIB));
        assert_eq!(Bounds { group: Some(500 * MIB), ..HOST }.fatal(), Some(475 * MIB));
    }

    #[test]
    fn the_gauge_follows_the_process() {
        let process = OwnProcess::new().unwrap();
        let fatal = process.get().unwrap().memory() + 32 * MIB;
        let mut gauge = MemoryGauge { process, fatal };
        assert!(!gauge.is_nearly_full());
        let filled = std::hint::black_box(vec![1_u8; 64 << 20]);
        assert!(gauge.is_nearly_full());
        drop(filled);
    }
}
