//! Runs hot loops with the best instructions that this CPU has, chosen at run time.
//!
//! Every level computes the same integers, so results never depend on the CPU.

/// A hot loop. Mark `run`, and all that it calls, `#[inline(always)]`: only inlined code is
/// compiled again for each level.
pub trait Kernel {
    type Output;

    fn run(self) -> Self::Output;
}

/// Runs `kernel`, with BMI2 and AVX2 or AVX-512 where they exist.
#[inline]
#[allow(unsafe_code, reason = "docs/performance.md has the measured gain")]
pub fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    {
        if x86::has_avx512() {
            // SAFETY: `has_avx512` detects every feature that `with_avx512` enables.
            return unsafe { x86::with_avx512(kernel) };
        }
        if x86::has_avx2() {
            // SAFETY: `has_avx2` detects every feature that `with_avx2` enables.
            return unsafe { x86::with_avx2(kernel) };
        }
    }
    kernel.run()
}

#[cfg(target_arch = "x86_64")]
pub mod x86 {
    use super::Kernel;

    macro_rules! level {
        ($has:ident, $with:ident, $($feature:tt),+) => {
            #[inline]
            pub fn $has() -> bool {
                $(is_x86_feature_detected!($feature))&&+
            }

            $(#[target_feature(enable = $feature)])+
            pub fn $with<K: Kernel>(kernel: K) -> K::Output {
                kernel.run()
            }
        };
    }

    level!(has_avx2, with_avx2, "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
    level!(has_avx512, with_avx512, "avx512bw", "avx512vl", "bmi1", "bmi2", "lzcnt", "popcnt");
}
