//! The integers that the evaluation computes with, so that its results are the same on any CPU.

/// The integer that stands for 1.0 in an accumulator.
pub const HIDDEN_ONE: i32 = 32;
/// The integer that stands for 1.0 in a score.
pub const SCORE_ONE: i32 = 256;
/// Accumulators are clipped to `0..=CLIP`, so 256 lines sum within an `i16`.
pub const CLIP: i16 = 127;

/// About [`SCORE_ONE`] times the logarithm to base 2, read off the bits of the float so that it is
/// the same on every platform.
#[inline(always)]
pub fn log2_scaled(value: f32) -> i32 {
    (value.to_bits() as i32 - 1f32.to_bits() as i32) >> 15
}
