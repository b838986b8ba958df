use core::{fmt, str::FromStr};

use super::ParseError;

macro_rules! lanes {
    ($($lane:ident $name:literal $bytes:literal,)*) => {
        /// The type of a scalar, or of one element of a vector.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Lane {
            $(#[doc = concat!("`", $name, "`")] $lane,)*
        }

        impl Lane {
            /// Every lane.
            pub const ALL: &[Lane] = &[$(Lane::$lane),*];

            /// The name that tables and text use, such as `f32`.
            pub const fn name(self) -> &'static str {
                match self { $(Lane::$lane => $name,)* }
            }

            /// The size in bytes. A `bool` takes one.
            pub const fn bytes(self) -> usize {
                match self { $(Lane::$lane => $bytes,)* }
            }
        }
    };
}

lanes! {
    I8 "i8" 1, I16 "i16" 2, I32 "i32" 4, I64 "i64" 8, I128 "i128" 16,
    U8 "u8" 1, U16 "u16" 2, U32 "u32" 4, U64 "u64" 8, U128 "u128" 16,
    F16 "f16" 2, F32 "f32" 4, F64 "f64" 8, BF16 "bf16" 2, Bool "bool" 1,
}

impl Lane {
    /// Whether this is a signed or unsigned integer.
    pub const fn is_int(self) -> bool {
        self as u8 <= Lane::U128 as u8
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        self as u8 <= Lane::I128 as u8
    }

    /// Whether this is `f16`, `bf16`, `f32` or `f64`.
    pub const fn is_float(self) -> bool {
        matches!(self, Lane::F16 | Lane::BF16 | Lane::F32 | Lane::F64)
    }

    /// The lane of the same kind and twice the width.
    pub const fn wide(self) -> Option<Lane> {
        match self {
            Lane::I128 | Lane::U128 | Lane::F64 | Lane::Bool => None,
            Lane::BF16 => Some(Lane::F32),
            _ => Some(Lane::ALL[self as usize + 1]),
        }
    }

    /// The lane of the same kind and half the width.
    pub const fn narrow(self) -> Option<Lane> {
        match self {
            Lane::I8 | Lane::U8 | Lane::F16 | Lane::BF16 | Lane::Bool => None,
            _ => Some(Lane::ALL[self as usize - 1]),
        }
    }

    /// The lane whose Rust type holds this one: `u16` for `f16` and `bf16`, otherwise itself.
    pub const fn carrier(self) -> Lane {
        match self {
            Lane::F16 | Lane::BF16 => Lane::U16,
            _ => self,
        }
    }
}

with_alloc! {
    /// A lane as bits, for code that serves every lane at once.
    impl Lane {
        /// How many bits can vary.
        pub(crate) const fn width(self) -> u32 {
            if matches!(self, Lane::Bool) { 1 } else { 8 * self.bytes() as u32 }
        }

        pub(crate) const fn mask(self) -> u128 {
            u128::MAX >> (128 - self.width())
        }

        /// How many bits a float has after its exponent.
        pub(crate) const fn fraction_bits(self) -> Option<u32> {
            match self {
                Lane::F16 => Some(10),
                Lane::BF16 => Some(7),
                Lane::F32 => Some(23),
                Lane::F64 => Some(52),
                _ => None,
            }
        }

        pub(crate) fn infinity(self) -> Option<u128> {
            self.fraction_bits().map(|fraction| self.mask() >> 1 >> fraction << fraction)
        }

        pub(crate) fn canonical_nan(self) -> Option<u128> {
            Some(self.infinity()? | 1 << (self.fraction_bits()? - 1))
        }

        pub(crate) fn is_nan(self, bits: u128) -> bool {
            self.infinity().is_some_and(|infinity| bits & self.mask() >> 1 > infinity)
        }
    }
}

impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Lane {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Lane, ParseError> {
        let found = Lane::ALL.iter().find(|lane| lane.name() == text);
        found.copied().ok_or_else(|| ParseError::new("lane", text))
    }
}

/// The lanes that an opcode accepts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LaneSet(u16);

impl LaneSet {
    /// The set of these lanes.
    pub const fn of(mut lanes: &[Lane]) -> LaneSet {
        let mut bits = 0;
        while let [lane, rest @ ..] = lanes {
            bits |= 1 << *lane as u16;
            lanes = rest;
        }
        LaneSet(bits)
    }

    /// Whether `lane` is in the set.
    #[inline]
    pub const fn contains(self, lane: Lane) -> bool {
        self.0 >> lane as u16 & 1 != 0
    }

    /// Whether the set has no lane, as for a row that names none.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The only lane, if there is exactly one.
    #[inline]
    pub const fn single(self) -> Option<Lane> {
        if self.0.is_power_of_two() {
            Some(Lane::ALL[self.0.trailing_zeros() as usize])
        } else {
            None
        }
    }

    /// The lanes, in the order of [`Lane::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Lane> + Clone {
        Lane::ALL.iter().copied().filter(move |&lane| self.contains(lane))
    }
}

impl fmt::Debug for LaneSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// A Rust type that holds one lane: the integers, `f32`, `f64` and `bool`.
pub trait LaneType: Copy + Default + PartialOrd + fmt::Debug + Send + Sync + 'static {
    /// The lane that this type stands for.
    const LANE: Lane;

    /// Reads a lane from its little-endian bytes.
    ///
    /// # Panics
    /// If `bytes` is not the size of the lane.
    fn read(bytes: &[u8]) -> Self;

    /// Writes the lane's little-endian bytes.
    ///
    /// # Panics
    /// If `bytes` is not the size of the lane.
    fn write(self, bytes: &mut [u8]);
}

macro_rules! numeric_lanes {
    ($($rust:ident $lane:ident)*) => {$(
        impl LaneType for $rust {
            const LANE: Lane = Lane::$lane;

            #[inline]
            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("the bytes of one lane"))
            }

            #[inline]
            fn write(self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}

numeric_lanes!(i8 I8 i16 I16 i32 I32 i64 I64 i128 I128 u8 U8 u16 U16 u32 U32 u64 U64 u128 U128);
numeric_lanes!(f32 F32 f64 F64);

impl LaneType for bool {
    const LANE: Lane = Lane::Bool;

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        u8::read(bytes) != 0
    }

    #[inline]
    fn write(self, bytes: &mut [u8]) {
        u8::from(self).write(bytes);
    }
}

/// Evaluates `$body` with `$T` as the Rust type of a lane.
#[cfg(not(node_catalog_no_alloc))]
macro_rules! with_lane {
    ($lane:expr, $T:ident => $body:expr) => {
        $crate::types::with_lane!(@ $lane, $T, $body, I8 i8, I16 i16, I32 i32, I64 i64, I128 i128, U8 u8, U16 u16,
            U32 u32, U64 u64, U128 u128, F16 u16, BF16 u16, F32 f32, F64 f64, Bool bool)
    };
    (@ $lane:expr, $T:ident, $body:expr, $($variant:ident $ty:ident),*) => {
        match $lane {
            $($crate::Lane::$variant => {
                type $T = $ty;
                $body
            })*
        }
    };
}
#[cfg(not(node_catalog_no_alloc))]
pub(crate) use with_lane;
