//! The integers that hold one row or column, and arrays with an entry for each of their bits.

use std::fmt::Debug;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign};
use std::ops::{Index, IndexMut, Not, Shl, Shr};

/// A bit mask of one line of the board.
pub trait Word:
    'static
    + Copy
    + Debug
    + Eq
    + Send
    + Sync
    + From<bool>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    const BITS: usize;
    const ZERO: Self;
    const ONE: Self;

    /// `[T; BITS]`.
    type Array<T: Copy + Send + Sync>: Copy + Send + Sync + AsRef<[T]> + AsMut<[T]>;

    fn array<T: Copy + Send + Sync>(fill: T) -> Self::Array<T>;
    fn trailing_zeros(self) -> usize;
    fn leading_zeros(self) -> usize;
    fn count_ones(self) -> usize;
    /// One less, wrapping. Of a single bit, that is all the bits below it.
    fn decrement(self) -> Self;
    fn rotate_right(self) -> Self;
    /// Whether some bit is set, but not the top one.
    fn is_positive(self) -> bool;

    #[inline(always)]
    fn bit(index: usize) -> Self {
        Self::ONE << (index % Self::BITS)
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.decrement()
    }

    /// The lowest set bit alone, if any.
    #[inline(always)]
    fn lowest(self) -> Self {
        self ^ self.without_lowest()
    }

    /// The highest set bit alone, if any.
    #[inline(always)]
    fn highest(self) -> Self {
        self & Self::bit(!self.leading_zeros())
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::ZERO
    }

    /// The indices of the set bits, lowest first.
    #[inline(always)]
    fn ones(self) -> Ones<Self> {
        Ones(self)
    }
}

macro_rules! words {
    ($($word:ty)+) => {$(
        impl Word for $word {
            const BITS: usize = <$word>::BITS as usize;
            const ZERO: Self = 0;
            const ONE: Self = 1;

            type Array<T: Copy + Send + Sync> = [T; <$word>::BITS as usize];

            #[inline(always)]
            fn array<T: Copy + Send + Sync>(fill: T) -> Self::Array<T> {
                [fill; <$word>::BITS as usize]
            }

            #[inline(always)]
            fn trailing_zeros(self) -> usize {
                <$word>::trailing_zeros(self) as usize
            }

            #[inline(always)]
            fn leading_zeros(self) -> usize {
                <$word>::leading_zeros(self) as usize
            }

            #[inline(always)]
            fn count_ones(self) -> usize {
                <$word>::count_ones(self) as usize
            }

            #[inline(always)]
            fn decrement(self) -> Self {
                self.wrapping_sub(1)
            }

            #[inline(always)]
            fn rotate_right(self) -> Self {
                <$word>::rotate_right(self, 1)
            }

            #[inline(always)]
            fn is_positive(self) -> bool {
                self.cast_signed() > 0
            }
        }
    )+};
}

words!(u32 u64 u128);

/// Evaluates `$body` with `$word` as the narrowest [`Word`] that fits `$board`.
macro_rules! with_word {
    (side $side:expr, $word:ident => $body:expr) => {
        match $side {
            ..=32 => {
                type $word = u32;
                $body
            }
            33..=64 => {
                type $word = u64;
                $body
            }
            _ => {
                type $word = u128;
                $body
            }
        }
    };
    ($board:expr, $word:ident => $body:expr) => {
        with_word!(side $board.width().max($board.height()), $word => $body)
    };
}

pub(crate) use with_word;

/// See [`Word::ones`].
pub struct Ones<W>(W);

impl<W: Word> Iterator for Ones<W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if !self.0.any() {
            return None;
        }
        let index = self.0.trailing_zeros();
        self.0 = self.0.without_lowest();
        Some(index)
    }
}

/// A `T` for each line. Indices wrap, which spares the hot loops their bounds checks.
#[derive(Clone, Copy)]
pub struct PerLine<W: Word, T: Copy + Send + Sync>(W::Array<T>);

/// A `T` for each cell.
pub type PerCell<W, T> = PerLine<W, PerLine<W, T>>;

impl<W: Word, T: Copy + Send + Sync> PerLine<W, T> {
    #[inline(always)]
    pub fn filled(fill: T) -> Self {
        Self(W::array(fill))
    }
}

impl<W: Word, T: Copy + Send + Sync + PartialEq> PartialEq for PerLine<W, T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref() == other.0.as_ref()
    }
}

impl<W: Word, T: Copy + Send + Sync> Index<usize> for PerLine<W, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, line: usize) -> &T {
        &self.0.as_ref()[line % W::BITS]
    }
}

impl<W: Word, T: Copy + Send + Sync> IndexMut<usize> for PerLine<W, T> {
    #[inline(always)]
    fn index_mut(&mut self, line: usize) -> &mut T {
        &mut self.0.as_mut()[line % W::BITS]
    }
}
