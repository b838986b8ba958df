//! Float operations whose bits do not depend on the machine.

use super::Rounding;

pub trait Float {
    /// Processors differ in which NaN an operation gives, so every NaN becomes the same one.
    fn canonical(self) -> Self;
    /// Propagates NaN, and puts `-0.0` below `0.0`.
    fn lesser(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;
    fn rounded(self, mode: Rounding) -> Self;
}

macro_rules! floats {
    ($($float:ident $nan:literal)*) => {$(
        impl Float for $float {
            #[inline]
            fn canonical(self) -> Self {
                // From its own exponent, because the optimiser may take a constant NaN for any other.
                let (bits, exponent) = (self.to_bits(), Self::INFINITY.to_bits());
                Self::from_bits(if self.is_nan() { bits & exponent | $nan & !exponent } else { bits })
            }

            #[inline]
            fn lesser(self, other: Self) -> Self {
                // These differ only for zeros of two signs and for a NaN, and `or` is right for both.
                let (a, b) = (if self < other { self } else { other }, if other < self { other } else { self });
                Self::from_bits(a.to_bits() | b.to_bits()).canonical()
            }

            #[inline]
            fn greater(self, other: Self) -> Self {
                (-(-self).lesser(-other)).canonical()
            }

            #[inline]
            fn rounded(self, mode: Rounding) -> Self {
                match mode {
                    Rounding::Nearest => self.round_ties_even(),
                    Rounding::Down => self.floor(),
                    Rounding::Up => self.ceil(),
                    Rounding::TowardZero => self.trunc(),
                }
                .canonical()
            }
        }
    )*};
}

floats!(f32 0x7fc0_0000 f64 0x7ff8_0000_0000_0000);

/// As x86's `cvtps2dq`, which gives `i32::MIN` for a NaN and for what does not fit.
#[inline]
pub fn nearest_i32(value: f32) -> i32 {
    if value < 2_147_483_648.0 { value.round_ties_even() as i32 } else { i32::MIN }
}
