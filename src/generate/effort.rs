//! Work is counted, not timed, so that a seed gives the same boards or the same refusal everywhere.

/// The cost of a step of play, in nodes.
pub const STEP_COST: u64 = 16;

/// What tries have cost, and how far they came.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// The unit is one search node.
    pub work: u64,
    /// The most blocks that a planted game has had.
    pub record: usize,
}

impl Effort {
    pub fn step(&mut self, blocks: usize) {
        self.add(Self { work: STEP_COST, record: blocks });
    }

    pub fn add(&mut self, other: Self) {
        self.work += other.work;
        self.record = self.record.max(other.record);
    }
}
