//! The vectors of this CPU. All SIMD code is written once, and compiled for each [`Level`].
//!
//! A *lane* is one byte of a vector. There are 64 with AVX-512, and 32 on any other CPU. No result
//! depends on which.

use std::ops::Neg;
use std::sync::LazyLock;

use fearless_simd::{SimdNarrow, prelude::*, u8x16, u8x32, u8x64, u16x16, u16x32};

/// The lanes of the widest vector.
pub const MOST_LANES: usize = 64;
/// The lanes of a *strip*. Only within one are shuffles fast on every CPU.
pub const STRIP: usize = 16;

/// A set of instructions that the CPU has. Each costs build time, so those from before AVX2 share one.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    /// With 64 lanes, so that any CPU can test those.
    #[cfg(test)]
    WideBaseline,
    #[cfg(all(test, target_arch = "x86_64"))]
    WideAvx2(fearless_simd::Avx2),
}

impl Level {
    /// The best that this CPU has.
    pub fn new() -> Self {
        static BEST: LazyLock<Level> = LazyLock::new(|| {
            #[cfg(target_arch = "x86_64")]
            {
                let cpu = fearless_simd::Level::new();
                if let Some(best) =
                    cpu.as_avx512().map(Level::Avx512).or(cpu.as_avx2().map(Level::Avx2))
                {
                    return best;
                }
            }
            Level::Baseline
        });
        *BEST
    }

    /// All that this CPU has, at both widths.
    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        let mut levels = vec![Self::Baseline, Self::WideBaseline];
        #[cfg(target_arch = "x86_64")]
        {
            let cpu = fearless_simd::Level::new();
            levels.extend(
                cpu.as_avx2().into_iter().flat_map(|it| [Self::Avx2(it), Self::WideAvx2(it)]),
            );
            levels.extend(cpu.as_avx512().map(Self::Avx512));
        }
        levels
    }
}

/// Evaluates `$body` with `$lanes` as the [`Lanes`] of a [`Level`].
///
/// Only inlined code is compiled for each level, hence `inline(always)` on all that a body calls.
macro_rules! dispatch {
    ($level:expr, $lanes:pat => $body:expr) => {
        match $level {
            $crate::simd::Level::Baseline => $crate::simd::on_baseline!(u8x32, $lanes => $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx2(simd) => $crate::simd::on!(simd, u8x32, $lanes => $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512(simd) => $crate::simd::on!(simd, u8x64, $lanes => $body),
            #[cfg(test)]
            $crate::simd::Level::WideBaseline => $crate::simd::on_baseline!(u8x64, $lanes => $body),
            #[cfg(all(test, target_arch = "x86_64"))]
            $crate::simd::Level::WideAvx2(simd) => $crate::simd::on!(simd, u8x64, $lanes => $body),
        }
    };
}

macro_rules! on {
    ($simd:expr, $vector:ident, $lanes:pat => $body:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || {
                let $lanes = $crate::simd::Lanes::<fearless_simd::$vector<_>>($simd);
                $body
            },
        )
    };
}

#[cfg(target_arch = "x86_64")]
macro_rules! on_baseline {
    ($vector:ident, $lanes:pat => $body:expr) => {{
        let simd = fearless_simd::Level::baseline().as_sse2().expect("every x86-64 CPU has SSE2");
        $crate::simd::on!(simd, $vector, $lanes => $body)
    }};
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! on_baseline {
    ($vector:ident, $lanes:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
            $crate::simd::on!(simd, $vector, $lanes => $body)
        })
    };
}

pub(crate) use {dispatch, on, on_baseline};

/// The types that go with a [`Vector`]. Its bounds name them, so they need a trait of their own.
pub trait Parts {
    type Simd: Simd;
    /// Half of its lanes, with 16 bits each.
    type Half;
}

/// A vector of bytes, of either width.
pub trait Vector:
    Parts<
        Half: SimdInt<<Self as Parts>::Simd, Element = u16>
                  + SimdNarrow<<Self as Parts>::Simd, Narrowed = Self>,
    > + SimdInt<
        <Self as Parts>::Simd,
        Element = u8,
        Block = u8x16<<Self as Parts>::Simd>,
        ByteVector = Self,
        Unsigned = Self,
        Signed: Neg<Output = Self::Signed>,
        Mask: SimdMask<<Self as Parts>::Simd, Ints = Self::Signed> + Select<Self::Signed>,
    >
{
    /// All ones in the lanes of `mask`. Subtracting that counts them.
    #[inline(always)]
    fn ones(mask: Self::Mask) -> Self {
        mask.to_vector().cast_unsigned()
    }

    /// For each lane, the entry of a `table` at the index that the lane holds.
    #[inline(always)]
    fn look_up(self, table: &[u8; STRIP]) -> Self {
        Self::block_splat(u8x16::load_array_ref(self.token(), table))
            .swizzle_dyn_within_blocks(self)
    }

    #[inline(always)]
    fn lanes(self) -> Lanes<Self> {
        Lanes(self.token())
    }
}

impl<S: Simd> Vector for u8x32<S> {}

impl<S: Simd> Vector for u8x64<S> {}

impl<S: Simd> Parts for u8x32<S> {
    type Simd = S;
    type Half = u16x16<S>;
}

impl<S: Simd> Parts for u8x64<S> {
    type Simd = S;
    type Half = u16x32<S>;
}

/// Makes vectors of one width. It holds the proof that the CPU has their instructions.
#[derive(Clone, Copy)]
pub struct Lanes<V: Vector>(pub V::Simd);

impl<V: Vector> Lanes<V> {
    #[inline(always)]
    pub fn count(self) -> usize {
        V::LEN
    }

    #[inline(always)]
    pub fn splat(self, byte: u8) -> V {
        V::splat(self.0, byte)
    }

    /// The first of some `bytes`.
    #[inline(always)]
    pub fn load(self, bytes: &[u8]) -> V {
        V::from_slice(self.0, &bytes[..V::LEN])
    }

    /// So many lanes from the first, or all.
    #[inline(always)]
    pub fn first(self, count: usize) -> V::Mask {
        V::from_fn(self.0, |lane| lane as u8).simd_lt(count.min(V::LEN) as u8)
    }
}
