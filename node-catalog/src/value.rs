//! Constant scalars and vectors.

use alloc::{boxed::Box, format, vec, vec::Vec};
use core::fmt;
use core::hash::{Hash, Hasher};

use crate::{Error, ErrorKind, Lane, LaneType, Type};

/// A scalar or a vector of lanes, with its type. Up to 64 bytes are held without allocating.
///
/// Values compare by their bits: `0.0` differs from `-0.0`, and a NaN equals itself.
///
/// ```
/// use node_catalog::{Type, Value};
///
/// let value = Value::from([1.0f32, 2.5, -0.0, 4.0]);
/// assert_eq!(value.ty(), Type::F32X4);
/// assert_eq!(value.to_string(), "f32x4 [1.0, 2.5, -0.0, 4.0]");
/// assert_eq!(<[f32; 4]>::try_from(&value)?[1], 2.5);
/// # Ok::<(), node_catalog::Error>(())
/// ```
#[derive(Clone)]
pub struct Value {
    /// The lanes if they fit, then zeros.
    inline: [u8; Value::INLINE],
    ty: Type,
    len: u32,
    #[expect(
        clippy::box_collection,
        reason = "one word rather than two, in every constant of a graph"
    )]
    heap: Option<Box<Vec<u8>>>,
}

/// The bits of one lane, from its little-endian bytes.
#[inline]
pub(crate) fn lane_bits(bytes: &[u8]) -> u128 {
    bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte))
}

impl Value {
    const INLINE: usize = 64;

    /// A value from its lanes' little-endian bytes. A `bool` lane is one byte, 0 or 1.
    ///
    /// # Errors
    /// If the type has no fixed size, or the bytes do not fit it.
    #[inline]
    pub fn from_bytes(ty: Type, bytes: &[u8]) -> Result<Value, Error> {
        let is_mask = ty.lane() == Some(Lane::Bool);
        if ty.bytes() != Some(bytes.len()) || is_mask && bytes.iter().any(|&byte| byte > 1) {
            return Err(Value::misfit(ty, bytes.len()));
        }
        let mut value = Value::zeroed(ty, bytes.len());
        value.bytes_mut().copy_from_slice(bytes);
        Ok(value)
    }

    /// The value with all bits clear.
    ///
    /// # Errors
    /// If the type has no fixed size.
    pub fn zero(ty: Type) -> Result<Value, Error> {
        ty.bytes().map(|len| Value::zeroed(ty, len)).ok_or_else(|| Value::misfit(ty, 0))
    }

    /// A vector of these lanes.
    ///
    /// # Errors
    /// If there are none, or more than [`Type::MAX_LANES`].
    #[inline]
    pub fn from_lanes<T: LaneType>(lanes: &[T]) -> Result<Value, Error> {
        let ty = u32::try_from(lanes.len()).ok().and_then(|len| Type::vector(T::LANE, len));
        let too_long = || ErrorKind::Value(format!("no vector has {} lanes", lanes.len()));
        Ok(Value::filled(ty.ok_or_else(too_long)?, lanes.iter().copied()))
    }

    /// The scalar or vector of type `ty` with `lane` in every lane.
    ///
    /// # Errors
    /// If `ty` has no fixed size, or lanes of another type.
    pub fn splat<T: LaneType>(ty: Type, lane: T) -> Result<Value, Error> {
        if ty.bytes().is_none() || !holds::<T>(ty) {
            return Err(ErrorKind::Value(format!("cannot fill {ty} with {}", T::LANE)).into());
        }
        Ok(Value::filled(ty, core::iter::repeat(lane)))
    }

    /// The value's type.
    #[inline]
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The lanes' little-endian bytes.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.inline
            .get(..self.len as usize)
            .or_else(|| Some(self.heap.as_ref()?))
            .unwrap_or_default()
    }

    /// The lanes, if they are of type `T`. `f16` and `bf16` lanes read as `u16`.
    #[inline]
    pub fn lanes<T: LaneType>(&self) -> Option<impl ExactSizeIterator<Item = T> + Clone> {
        holds::<T>(self.ty).then(|| self.as_bytes().chunks_exact(T::LANE.bytes()).map(T::read))
    }

    /// The lane that every lane equals bit for bit, if there is one and it is of type `T`.
    #[inline]
    pub fn as_splat<T: LaneType>(&self) -> Option<T> {
        let width = T::LANE.bytes();
        (holds::<T>(self.ty) && self.repeats(width)).then(|| T::read(&self.as_bytes()[..width]))
    }

    /// Whether the two are equal, with all NaNs counting as one value.
    pub fn eq_ignoring_nan_bits(&self, other: &Value) -> bool {
        let Some(lane) = self.ty.lane().filter(|_| self.ty == other.ty) else { return false };
        let mut pairs = (0..self.ty.lanes() as usize)
            .map(|index| (self.lane_bits(index), other.lane_bits(index)));
        self == other || pairs.all(|(a, b)| a == b || lane.is_nan(a) && lane.is_nan(b))
    }

    #[inline]
    fn repeats(&self, width: usize) -> bool {
        let bytes = self.as_bytes();
        bytes[width..] == bytes[..bytes.len() - width]
    }

    #[inline]
    fn lane_width(&self) -> usize {
        self.ty.lane().map_or(1, Lane::bytes)
    }

    pub(crate) fn lane_bits(&self, index: usize) -> u128 {
        let width = self.lane_width();
        lane_bits(&self.as_bytes()[index * width..][..width])
    }

    #[inline]
    pub(crate) fn splat_bits(&self) -> Option<u128> {
        let width = self.lane_width();
        match self.as_block() {
            Some(block) if self.len as usize == width => Some(block),
            Some(block) if self.len == 16 => {
                let (low, high, bits) = (block as u64, (block >> 64) as u64, 8 * width as u32);
                (low == high && low == low.rotate_left(bits)).then_some((low >> (64 - bits)).into())
            }
            _ => self.repeats(width).then(|| self.lane_bits(0)),
        }
    }

    #[inline]
    pub(crate) fn from_splat_bits(ty: Type, bits: u128) -> Option<Value> {
        let mut value = Value::zeroed(ty, ty.bytes()?);
        match ty.is_scalar() {
            true => value.set_block(bits & u128::MAX >> (128 - 8 * value.len)),
            false => value.fill_bits(|_| bits),
        }
        Some(value)
    }

    /// Plain loops, since the checker spends its time here in unoptimised builds.
    pub(crate) fn fill_bits(&mut self, mut bits: impl FnMut(usize) -> u128) {
        let (width, lanes) = (self.lane_width(), self.ty.lanes() as usize);
        let (bytes, mut lane) = (self.bytes_mut(), 0);
        while lane < lanes {
            let (mut rest, mut byte) = (bits(lane), lane * width);
            lane += 1;
            while byte < lane * width {
                bytes[byte] = rest as u8;
                (rest, byte) = (rest >> 8, byte + 1);
            }
        }
    }

    /// The bytes of a value of up to 128 bits, padded with zeros.
    #[inline]
    pub(crate) fn as_block(&self) -> Option<u128> {
        self.inline
            .first_chunk()
            .filter(|_| self.len <= 16)
            .map(|&bytes| u128::from_le_bytes(bytes))
    }

    #[inline]
    pub(crate) fn set_block(&mut self, block: u128) {
        self.inline[..16].copy_from_slice(&block.to_le_bytes());
    }

    #[inline]
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        self.inline
            .get_mut(..self.len as usize)
            .or_else(|| Some(self.heap.as_mut()?))
            .unwrap_or_default()
    }

    #[inline]
    fn zeroed(ty: Type, len: usize) -> Value {
        let heap = (len > Value::INLINE).then(|| Box::new(vec![0; len]));
        Value { inline: [0; Value::INLINE], ty, len: len as u32, heap }
    }

    #[inline]
    fn filled<T: LaneType>(ty: Type, lanes: impl Iterator<Item = T>) -> Value {
        let mut value = Value::zeroed(ty, ty.lanes() as usize * T::LANE.bytes());
        for (bytes, lane) in value.bytes_mut().chunks_exact_mut(T::LANE.bytes()).zip(lanes) {
            lane.write(bytes);
        }
        value
    }

    #[cold]
    fn misfit(ty: Type, found: usize) -> Error {
        let message = match ty.bytes() {
            None => format!("there is no constant of type {ty}: it has no fixed size"),
            Some(len) if len != found => format!("{ty} takes {len} bytes, found {found}"),
            Some(_) => format!("each byte of {ty} must be 0 or 1"),
        };
        ErrorKind::Value(message).into()
    }

    #[cold]
    fn unconvertible<T>(&self) -> Error {
        ErrorKind::Value(format!(
            "{} does not convert to `{}`",
            self.ty,
            core::any::type_name::<T>()
        ))
        .into()
    }
}

#[inline]
fn holds<T: LaneType>(ty: Type) -> bool {
    ty.lane().map(Lane::carrier) == Some(T::LANE)
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Value) -> bool {
        self.ty == other.ty
            && self.as_block().map_or_else(
                || self.as_bytes() == other.as_bytes(),
                |block| other.as_block() == Some(block),
            )
    }
}

impl Eq for Value {}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.as_block() {
            Some(block) => state.write_u128(block ^ u128::from(self.ty.0)),
            None => state.write(self.as_bytes()),
        }
    }
}

impl<T: LaneType> From<T> for Value {
    #[inline]
    fn from(scalar: T) -> Value {
        Value::filled(Type::scalar(T::LANE), core::iter::once(scalar))
    }
}

impl<T: LaneType, const N: usize> From<[T; N]> for Value {
    #[inline]
    fn from(lanes: [T; N]) -> Value {
        let ty = const { Type::vector(T::LANE, N as u32).expect("a vector has 1 to 65536 lanes") };
        Value::filled(ty, lanes.into_iter())
    }
}

macro_rules! conversions {
    ($([$($generics:tt)*] $target:ty, |$value:ident| $convert:expr;)*) => {$(
        impl<$($generics)*> TryFrom<&Value> for $target {
            type Error = Error;

            #[inline]
            fn try_from($value: &Value) -> Result<Self, Error> {
                $convert.ok_or_else(|| $value.unconvertible::<Self>())
            }
        }

        impl<$($generics)*> TryFrom<Value> for $target {
            type Error = Error;

            #[inline]
            fn try_from(value: Value) -> Result<Self, Error> {
                Self::try_from(&value)
            }
        }
    )*};
    ($($scalar:ident)*) => {
        conversions!($([] $scalar, |value| value.as_splat().filter(|_| value.ty.is_scalar());)*);
    };
}

conversions!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 bool);
conversions! {
    [T: LaneType] Vec<T>, |value| value.lanes().map(Iterator::collect);
    [T: LaneType, const N: usize] [T; N], |value| value
        .lanes()
        .filter(|lanes| lanes.len() == N)
        .map(|mut lanes| core::array::from_fn(|_| lanes.next().unwrap_or_default()));
}

/// Prints the type, then the lanes: `i32 7`, `i16x2 [1, -1]`, or `f32x4 0.5` if all are equal.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(lane) = self.ty.lane() else { return Ok(()) };
        let Some(bits) = self.splat_bits() else { return self.write_every_lane(f) };
        write!(f, "{} ", self.ty)?;
        write_lane(f, lane, bits)
    }
}

impl Value {
    /// Writes the type and a list of lanes, even if they are equal.
    pub(crate) fn write_every_lane(&self, f: &mut impl fmt::Write) -> fmt::Result {
        let Some(lane) = self.ty.lane() else { return Ok(()) };
        write!(f, "{} ", self.ty)?;
        for index in 0..self.ty.lanes() as usize {
            f.write_str(if index == 0 { "[" } else { ", " })?;
            write_lane(f, lane, self.lane_bits(index))?;
        }
        f.write_str("]")
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Writes one lane so that its bits can be read back: a NaN shows its bits unless it is the
/// canonical one, and so does every 16-bit float.
pub(crate) fn write_lane(f: &mut impl fmt::Write, lane: Lane, bits: u128) -> fmt::Result {
    let padding = 128 - 8 * lane.bytes();
    match lane {
        Lane::Bool => write!(f, "{}", bits != 0),
        Lane::F16 | Lane::BF16 => write!(f, "{bits:#06x}"),
        _ if Some(bits) == lane.canonical_nan() => f.write_str("nan"),
        _ if lane.is_nan(bits) => write!(f, "nan({bits:#x})"),
        Lane::F32 => write!(f, "{:?}", f32::from_bits(bits as u32)),
        Lane::F64 => write!(f, "{:?}", f64::from_bits(bits as u64)),
        _ if lane.is_signed() => write!(f, "{}", (bits << padding) as i128 >> padding),
        _ => write!(f, "{bits}"),
    }
}
