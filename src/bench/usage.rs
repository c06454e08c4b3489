//! What this process has used, where the system tells.

use std::fs;
use std::time::Duration;

/// The CPU time of all threads.
#[cfg(unix)]
pub fn cpu() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().ok()
}

#[cfg(not(unix))]
pub fn cpu() -> Option<Duration> {
    None
}

/// The most resident bytes since [`reset_peak`].
pub fn peak() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    kib.trim().parse::<u64>().ok().map(|kib| kib << 10)
}

/// Lowers the peak to the present size, so that one run's memory is not charged to the next.
pub fn reset_peak() {
    // Where this fails, the peak is merely an upper bound.
    let _ = fs::write("/proc/self/clear_refs", "5");
}
