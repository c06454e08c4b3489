//! Time and memory, where the system tells.

use std::time::Duration;

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub elapsed: Duration,
    pub cpu: Duration,
    /// The most resident bytes, and whether the true figure may be lower.
    pub peak: u64,
    pub peak_is_bound: bool,
}

impl Usage {
    /// Adds what was used afterwards.
    pub fn add(&mut self, later: Self) {
        (self.elapsed, self.cpu) = (self.elapsed + later.elapsed, self.cpu + later.cpu);
        if later.peak > self.peak {
            (self.peak, self.peak_is_bound) = (later.peak, later.peak_is_bound);
        }
    }
}

/// The CPU time of all threads of this process.
pub fn own_cpu() -> Duration {
    #[cfg(unix)]
    return rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime)
        .try_into()
        .unwrap_or_default();
    #[cfg(not(unix))]
    Duration::ZERO
}

/// The most resident bytes of this process since [`reset_own_peak`].
pub fn own_peak() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    kib.trim().parse::<u64>().ok().map(|kib| kib << 10)
}

/// Lowers the peak to the present size, so that one run's memory is not charged to the next.
pub fn reset_own_peak() {
    // Where this fails, the peak is merely an upper bound.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}
