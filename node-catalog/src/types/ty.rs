use core::{fmt, str::FromStr};

use super::{Lane, ParseError};

/// The type of a node's result.
///
/// Scalars (`i32`), vectors (`f32x4`), scalable vectors (`f32x4xN`), `memory` and `control` are
/// built in and mean the same in every graph. A type made from a `type` row is *declared*: it names
/// a node, and means something only in that node's graph.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(pub(crate) u32);

macro_rules! constants {
    ($($name:ident = $lane:ident $(* $lanes:literal)?,)*) => {$(
        #[doc = concat!("[`Lane::", stringify!($lane), "`]" $(, " × ", $lanes)?, ".")]
        pub const $name: Type = Type::scalar(Lane::$lane)$(.repeated($lanes))?;
    )*};
}

impl Type {
    // The low six bits say what kind of type it is, so a set of kinds is one `u64`. A declared type
    // has its node's id above bit 0.
    const DECLARED: u32 = 1;
    pub(crate) const LANE_BITS: u32 = 0b1_1110;
    pub(crate) const VECTOR: u32 = 1 << 5;
    pub(crate) const KIND_BITS: u32 = 0b11_1111;
    const SCALABLE: u32 = 1 << 6;
    const LENGTH_SHIFT: u32 = 8;

    /// The most lanes that a vector can have.
    pub const MAX_LANES: u32 = 1 << 16;

    /// The type of a node whose row has no result.
    pub const VOID: Type = Type::laneless(0);
    /// The state of memory.
    pub const MEMORY: Type = Type::laneless(1);
    /// A point in control flow.
    pub const CONTROL: Type = Type::laneless(2);
    /// The type of a node that declares a type.
    pub const TYPE: Type = Type::laneless(3);

    const LANELESS_NAMES: [&str; 4] = ["void", "memory", "control", "type"];

    constants! {
        BOOL = Bool, I8 = I8, I16 = I16, I32 = I32, I64 = I64, I128 = I128,
        U8 = U8, U16 = U16, U32 = U32, U64 = U64, U128 = U128,
        F16 = F16, BF16 = BF16, F32 = F32, F64 = F64,
        I8X16 = I8 * 16, I16X8 = I16 * 8, I32X4 = I32 * 4, I64X2 = I64 * 2,
        F32X4 = F32 * 4, F64X2 = F64 * 2,
        I8X32 = I8 * 32, I16X16 = I16 * 16, I32X8 = I32 * 8, I64X4 = I64 * 4,
        F32X8 = F32 * 8, F64X4 = F64 * 4,
        I8X64 = I8 * 64, I16X32 = I16 * 32, I32X16 = I32 * 16, I64X8 = I64 * 8,
        F32X16 = F32 * 16, F64X8 = F64 * 8,
    }

    const fn laneless(number: u32) -> Type {
        Type(Type::LANE_BITS | number << Type::LENGTH_SHIFT)
    }

    const fn repeated(self, lanes: u32) -> Type {
        Type(self.0 | Type::VECTOR | lanes << Type::LENGTH_SHIFT)
    }

    /// One value of `lane`.
    #[inline]
    pub const fn scalar(lane: Lane) -> Type {
        Type((lane as u32) << 1)
    }

    /// A vector, or `None` unless `lanes` is between 1 and [`Type::MAX_LANES`].
    #[inline]
    pub const fn vector(lane: Lane, lanes: u32) -> Option<Type> {
        match lanes {
            1..=Type::MAX_LANES => Some(Type::scalar(lane).repeated(lanes)),
            _ => None,
        }
    }

    /// A vector whose length is a multiple of `lanes` that only the target knows.
    pub const fn scalable(lane: Lane, lanes: u32) -> Option<Type> {
        match Type::vector(lane, lanes) {
            Some(vector) => Some(Type(vector.0 | Type::SCALABLE)),
            None => None,
        }
    }

    /// The lane of a scalar or vector.
    #[inline]
    pub const fn lane(self) -> Option<Lane> {
        let code = (self.0 & Type::LANE_BITS) as usize >> 1;
        if !self.is_declared() && code < Lane::ALL.len() { Some(Lane::ALL[code]) } else { None }
    }

    /// How many lanes there are: 1 in a scalar, the minimum in a scalable vector, 0 in a type that
    /// has no lane.
    #[inline]
    pub const fn lanes(self) -> u32 {
        if self.is_vector() { self.0 >> Type::LENGTH_SHIFT } else { self.is_scalar() as u32 }
    }

    /// The size of a scalar or of a vector that is not scalable.
    #[inline]
    pub const fn bytes(self) -> Option<usize> {
        match self.lane() {
            Some(lane) if !self.is_scalable() => Some(lane.bytes() * self.lanes() as usize),
            _ => None,
        }
    }

    /// Whether this is one lane. A vector of length 1 is not a scalar.
    #[inline]
    pub const fn is_scalar(self) -> bool {
        self.0 & Type::DECLARED == 0 && self.0 < Type::LANE_BITS
    }

    /// Whether this is a vector, scalable or not.
    #[inline]
    pub const fn is_vector(self) -> bool {
        self.0 & (Type::DECLARED | Type::VECTOR) == Type::VECTOR
    }

    /// Whether this is a scalable vector.
    #[inline]
    pub const fn is_scalable(self) -> bool {
        self.0 & (Type::DECLARED | Type::SCALABLE) == Type::SCALABLE
    }

    /// Whether this type comes from a `type` row.
    #[inline]
    pub const fn is_declared(self) -> bool {
        self.0 & Type::DECLARED != 0
    }

    /// The scalar or vector of the same length with another lane.
    #[inline]
    pub const fn with_lane(self, lane: Lane) -> Option<Type> {
        match self.lane() {
            Some(_) => Some(Type(self.0 & !Type::LANE_BITS | Type::scalar(lane).0)),
            None => None,
        }
    }

    /// The vector of the same size with another lane, or the scalar of that lane.
    pub const fn regrouped(self, lane: Lane) -> Option<Type> {
        let Some(own) = self.lane() else { return None };
        let bytes = own.bytes() as u32 * self.lanes();
        let lanes = bytes / lane.bytes() as u32;
        if !self.is_vector() {
            Some(Type::scalar(lane))
        } else if lanes * lane.bytes() as u32 != bytes {
            None
        } else if self.is_scalable() {
            Type::scalable(lane, lanes)
        } else {
            Type::vector(lane, lanes)
        }
    }
}

with_alloc! {
    impl Type {
        #[doc(hidden)]
        #[inline]
        pub const fn declared_by(node: crate::NodeId) -> Type {
            Type(node.0 << 1 | Type::DECLARED)
        }

        /// The node behind a declared type.
        #[inline]
        pub const fn node(self) -> Option<crate::NodeId> {
            if self.is_declared() { Some(crate::NodeId(self.0 >> 1)) } else { None }
        }
    }
}

impl From<Lane> for Type {
    fn from(lane: Lane) -> Type {
        Type::scalar(lane)
    }
}

/// A declared type prints as its node, such as `%3`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lane() {
            Some(lane) if self.is_scalable() => write!(f, "{lane}x{}xN", self.lanes()),
            Some(lane) if self.is_vector() => write!(f, "{lane}x{}", self.lanes()),
            Some(lane) => f.write_str(lane.name()),
            None if self.is_declared() => write!(f, "%{}", self.0 >> 1),
            None => f.write_str(Type::LANELESS_NAMES[(self.0 >> Type::LENGTH_SHIFT) as usize]),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Parses a built-in type.
impl FromStr for Type {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Type, ParseError> {
        let unknown = || ParseError::new("type", text);
        if let Some(number) = Type::LANELESS_NAMES.iter().position(|&name| name == text) {
            return Ok(Type::laneless(number as u32));
        }
        let Some((lane, length)) = text.split_once('x') else {
            return text.parse().map(Type::scalar).map_err(|_| unknown());
        };
        let lane = lane.parse().map_err(|_| unknown())?;
        let digits = length.strip_suffix("xN").unwrap_or(length);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(unknown());
        }
        let make = if digits == length { Type::vector } else { Type::scalable };
        let vector = digits.parse().ok().and_then(|lanes| make(lane, lanes));
        vector.ok_or_else(|| ParseError::new("type (a vector has 1 to 65536 lanes)", text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::string::ToString;

    #[test]
    fn names_round_trip() {
        for name in ["i8", "bf16", "boolx3", "u128x65536", "f32x4xN", "i64x1", "memory", "void"] {
            assert_eq!(name.parse::<Type>().unwrap().to_string(), name);
        }
        for name in ["", "x4", "i32x", "i32x0", "i32x+4", "i8x65537", "f32x4xn", "F32", "%3"] {
            assert!(name.parse::<Type>().is_err(), "{name}");
        }
    }

    #[test]
    fn regrouping_keeps_the_size() {
        assert_eq!(Type::I16X8.regrouped(Lane::I32), Some(Type::I32X4));
        assert_eq!(Type::I16.regrouped(Lane::I32), Some(Type::I32));
        assert_eq!(Type::vector(Lane::I16, 3).unwrap().regrouped(Lane::I32), None);
        assert_eq!(
            Type::scalable(Lane::I16, 2).unwrap().regrouped(Lane::I8),
            Type::scalable(Lane::I8, 4)
        );
        assert_eq!(Type::MEMORY.regrouped(Lane::I8), None);
    }
}
