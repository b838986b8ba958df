//! Lists of numbers that take the room of their bytes, rather than that of a [`Data`] for each.

use alloc::{vec, vec::Vec};

use super::{Data, Items, List};
use crate::value::lane_bits;
use crate::{Lane, LaneType};

/// Integers, floats or `bool`s.
#[derive(Clone)]
pub(crate) struct Numbers {
    pub lane: Lane,
    /// Little-endian, and a whole number of lanes.
    pub bytes: Vec<u8>,
}

impl Numbers {
    pub fn len(&self) -> usize {
        self.bytes.len() / self.lane.bytes()
    }

    #[inline]
    pub fn at(&self, position: usize) -> Data {
        let width = self.lane.bytes();
        Data::from_lane(self.lane, lane_bits(&self.bytes[position * width..][..width]))
    }

    pub fn into_data(self) -> Data {
        Data::List(List(Items::Numbers(self)))
    }

    pub fn pack<T: LaneType>(items: impl ExactSizeIterator<Item = T>) -> Data {
        let mut bytes = vec![0; items.len() * size_of::<T>()];
        bytes.chunks_exact_mut(size_of::<T>()).zip(items).for_each(|(to, item)| item.write(to));
        Numbers { lane: T::LANE, bytes }.into_data()
    }
}

#[cfg(any(feature = "text", feature = "serde"))]
impl Numbers {
    pub fn new(lane: Lane) -> Numbers {
        Numbers { lane, bytes: Vec::new() }
    }

    pub fn push_bits(&mut self, bits: u128) {
        self.bytes.extend(bits.to_le_bytes().into_iter().take(self.lane.bytes()));
    }
}

#[cfg(feature = "serde")]
impl Numbers {
    /// Adds `item` if it is a number of the others' kind. Integers grow wider to make room for it.
    pub fn push(&mut self, item: &Data) -> bool {
        let (lane, bits) = match *item {
            Data::Bool(value) => (Lane::Bool, value.into()),
            Data::F32(bits) => (Lane::F32, bits.into()),
            Data::F64(bits) => (Lane::F64, bits.into()),
            Data::Int(value) => (first_to_hold(&[self.lane, Lane::I64], [value; 2]), value as u128),
            _ => return false,
        };
        if lane != self.lane {
            if !(self.bytes.is_empty() || lane.is_int() && self.lane.is_int()) {
                return false;
            }
            *self = self.cast(lane);
        }
        self.push_bits(bits);
        true
    }

    /// The same integers in the first lane that holds them all, if that is another lane.
    pub fn narrowed(&self) -> Option<Numbers> {
        use Lane::*;
        if !self.lane.is_int() || self.lane == U8 {
            return None;
        }
        let range = self.integers().fold([0; 2], |[min, max], it| [it.min(min), it.max(max)]);
        let lane = first_to_hold(&[U8, I8, U16, I16, U32, I32, U64, I64], range);
        let has_wrapped = self.lane == U128 && range[0] < 0;
        (lane != self.lane && !has_wrapped).then(|| self.cast(lane))
    }

    fn integers(&self) -> impl Iterator<Item = i128> {
        self.bytes.chunks_exact(self.lane.bytes()).map(|bytes| extend(self.lane, lane_bits(bytes)))
    }

    fn cast(&self, lane: Lane) -> Numbers {
        let mut cast = Numbers { lane, bytes: Vec::with_capacity(self.len() * lane.bytes()) };
        self.integers().for_each(|value| cast.push_bits(value as u128));
        cast
    }
}

/// The first of `lanes` that has both integers, or else `i128`.
#[cfg(feature = "serde")]
fn first_to_hold(lanes: &[Lane], [a, b]: [i128; 2]) -> Lane {
    let holds = |lane: Lane, value| extend(lane, value as u128 & lane.mask()) == value;
    let found = lanes.iter().find(|&&lane| lane.is_int() && holds(lane, a) && holds(lane, b));
    found.copied().unwrap_or(Lane::I128)
}

/// The integer that a lane's bits stand for. A `u128` wraps.
#[inline]
fn extend(lane: Lane, bits: u128) -> i128 {
    let sign = if lane.is_signed() { 1 << (lane.width() - 1) } else { 0 };
    (bits ^ sign).wrapping_sub(sign) as i128
}

impl Data {
    #[inline]
    pub(crate) fn from_lane(lane: Lane, bits: u128) -> Data {
        match lane {
            Lane::Bool => Data::Bool(bits != 0),
            Lane::F32 => Data::F32(bits as u32),
            Lane::F64 => Data::F64(bits as u64),
            Lane::U128 if bits > i128::MAX as u128 => Data::BigInt(bits),
            _ => Data::Int(extend(lane, bits)),
        }
    }
}
