//! The times of one run, in space that does not grow with the corpus.

use std::collections::BTreeMap;
use std::time::Duration;

use super::corpus::Label;
use super::row::Score;

/// What a solver did on one board.
pub struct Attempt {
    pub label: Label,
    pub score: Score,
    /// What went wrong, or nothing.
    pub detail: String,
    pub elapsed: Option<Duration>,
    pub cpu: Option<Duration>,
    pub nodes: Option<u64>,
}

impl Attempt {
    pub fn untimed(label: Label, (score, detail): (Score, String)) -> Self {
        Self { label, score, detail, elapsed: None, cpu: None, nodes: None }
    }
}

/// What one run over a corpus used.
#[derive(Default)]
pub struct Cost {
    pub elapsed: Duration,
    pub cpu: Option<Duration>,
    pub nodes: Option<u64>,
    pub peak: Option<u64>,
    pub peak_is_bound: bool,
}

/// One run over a corpus.
#[derive(Default)]
pub struct Measurement {
    pub cost: Cost,
    pub all: Histogram,
    pub decided: Histogram,
    /// The sum of the decided boards' times.
    pub decided_time: Duration,
}

impl Measurement {
    pub fn add(&mut self, attempt: &Attempt) {
        let Some(elapsed) = attempt.elapsed else { return };
        self.all.add(elapsed);
        if attempt.score.is_decided() {
            self.decided.add(elapsed);
            self.decided_time += elapsed;
        }
    }
}

/// Times in buckets under 1% wide, each with its longest time and its count.
#[derive(Default)]
pub struct Histogram(BTreeMap<u32, (f64, u64)>);

impl Histogram {
    fn add(&mut self, time: Duration) {
        // The exponent, and seven bits of the mantissa.
        let (longest, count) = self.0.entry(time.as_secs_f32().to_bits() >> 16).or_default();
        *longest = longest.max(time.as_secs_f64());
        *count += 1;
    }

    /// Seconds and counts, the shortest first.
    pub fn buckets(&self) -> impl Iterator<Item = (f64, u64)> {
        self.0.values().copied()
    }

    pub fn count(&self) -> u64 {
        self.buckets().map(|(_, count)| count).sum()
    }

    pub fn percentile(&self, percent: u64) -> Option<f64> {
        let (rank, mut seen) = ((self.count() * percent).div_ceil(100), 0);
        self.buckets().find_map(|(seconds, count)| {
            seen += count;
            (seen >= rank).then_some(seconds)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_at_most_one_percent_high_in_little_space() {
        let mut times = Histogram::default();
        assert_eq!(times.percentile(50), None);
        (1..=100_000).for_each(|micros| times.add(Duration::from_micros(micros)));
        for (percent, exact) in [(50, 0.05), (99, 0.099)] {
            assert!((exact..exact * 1.01).contains(&times.percentile(percent).unwrap()));
        }
        assert_eq!(times.percentile(100), Some(0.1));
        assert!(times.buckets().count() < 2000);
    }
}
