use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One of several equal shares of an input: `I/N` is the boards with `index % N == I - 1`.
///
/// ```
/// let shard: pusherboy::format::Shard = "2/3".parse()?;
/// assert!(shard.contains(1) && shard.contains(4) && !shard.contains(2));
/// # Ok::<(), pusherboy::format::ShardError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    number: u64,
    of: u64,
}

/// A shard that does not exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a shard is I/N, with I from 1 to N")]
#[non_exhaustive]
pub struct ShardError;

impl Shard {
    /// Every board.
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    /// Shard `number`, from 1, `of` so many.
    pub fn new(number: u64, of: u64) -> Result<Self, ShardError> {
        (1..=of).contains(&number).then_some(Self { number, of }).ok_or(ShardError)
    }

    /// Whether the board with this index is in the shard.
    pub fn contains(self, index: u64) -> bool {
        self.of == 1 || index % self.of == self.number - 1
    }

    /// The index of the shard's board at this `place` among its own, from 0.
    pub(crate) fn index_at(self, place: u64) -> u64 {
        place.saturating_mul(self.of).saturating_add(self.number - 1)
    }

    /// The place among the shard's own boards of the one with this `index`.
    #[inline]
    pub(crate) fn place_of(self, index: u64) -> u64 {
        if self.of == 1 { index } else { index / self.of }
    }

    /// How many of `total` boards are in the shard.
    pub(crate) fn share(self, total: u64) -> u64 {
        total.saturating_sub(self.number - 1).div_ceil(self.of)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let (number, of) = text.split_once('/').ok_or(ShardError)?;
        Self::new(number.parse().or(Err(ShardError))?, of.parse().or(Err(ShardError))?)
    }
}

impl TryFrom<String> for Shard {
    type Error = ShardError;

    fn try_from(text: String) -> Result<Self, ShardError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
