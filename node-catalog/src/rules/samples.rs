//! Values worth trying: the edges of each lane, and seeded random ones.

use alloc::{boxed::Box, string::String, vec::Vec};

use fastrand::Rng;

use super::compiled::Bound;
use crate::attribute::{Data, FieldSchema, Fields, Schema};
use crate::types::with_lane;
use crate::{Lane, Type, Value};

pub(crate) struct Sampler {
    pub rng: Rng,
    hints: Hints,
    edges: [Vec<u128>; Lane::ALL.len()],
}

/// Numbers to try besides the usual edges, each with its neighbours and its negative.
#[derive(Default)]
pub(crate) struct Hints {
    pub integers: &'static [i128],
    pub floats: &'static [f64],
    /// The bits of constants that may have been computed.
    pub constants: Vec<(Lane, u128)>,
}

impl Hints {
    #[inline]
    fn bits(&self, lane: Lane) -> Vec<u128> {
        let integers = self.integers.iter();
        let floats =
            integers.clone().map(|&number| number as f64).chain(self.floats.iter().copied());
        let mut bits: Vec<u128> = match lane {
            Lane::F32 => floats.map(|number| (number as f32).to_bits().into()).collect(),
            Lane::F64 => floats.map(|number| number.to_bits().into()).collect(),
            _ => integers.map(|&number| number as u128).collect(),
        };
        bits.extend(self.constants.iter().filter(|hint| hint.0 == lane).map(|hint| hint.1));
        bits
    }
}

impl Sampler {
    #[inline]
    pub fn new(seed: u64, hints: Hints) -> Sampler {
        Sampler { rng: Rng::with_seed(seed), hints, edges: Default::default() }
    }

    /// The bits of the values where arithmetic changes its ways, the simplest first.
    #[inline]
    pub fn edges(&mut self, lane: Lane) -> &[u128] {
        let (edges, bits) = (&mut self.edges[lane as usize], lane.width());
        if !edges.is_empty() {
            return edges;
        }
        let top = 1u128 << (bits - 1);
        let mut add = |value: u128| {
            if !edges.contains(&(value & lane.mask())) {
                edges.push(value & lane.mask());
            }
        };
        if let Some((fraction, infinity)) = lane.fraction_bits().zip(lane.infinity()) {
            let unit = 1u128 << fraction;
            let one = (infinity >> 1) >> fraction << fraction;
            let whole = one + u128::from(fraction) * unit;
            let exact = [
                0,
                one,
                one + unit,
                one - unit,
                one + unit + unit / 2,
                one + unit / 2,
                one + 1,
                whole,
                whole + unit,
            ];
            let extreme = [infinity, infinity - 1, 1, unit - 1, unit, infinity + unit / 2];
            exact
                .into_iter()
                .chain(extreme)
                .for_each(|value| [value, value | top].into_iter().for_each(&mut add));
            add(infinity + 1);
        } else {
            let small = [
                0, 1, -1, 2, -2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 100, -100,
                127, 128, -128, 255, 256,
            ];
            small.into_iter().for_each(|value: i128| add(value as u128));
            let half = 1 << (bits / 2);
            [top, top - 1, top + 1, top >> 1, half, half - 1, half >> 1, u128::MAX / 3]
                .into_iter()
                .for_each(&mut add);
        }
        for hint in self.hints.bits(lane) {
            let negative = if lane.is_float() { hint ^ top } else { hint.wrapping_neg() };
            [hint, hint.wrapping_sub(1), hint.wrapping_add(1), negative]
                .into_iter()
                .for_each(&mut add);
        }
        edges
    }

    /// An edge, a small number, a power of two or any bits.
    #[inline]
    pub fn bits(&mut self, lane: Lane) -> u128 {
        let bits = match self.rng.u8(..8) {
            0..4 => {
                let len = self.edges(lane).len();
                self.edges[lane as usize][self.rng.usize(..len)]
            }
            4 if lane == Lane::F32 => (self.rng.f32() * 200.0 - 100.0).to_bits().into(),
            4 if lane == Lane::F64 => (self.rng.f64() * 200.0 - 100.0).to_bits().into(),
            4 => self.rng.u8(..=64).into(),
            5 if lane.is_int() => 1 << self.rng.u32(..lane.width()),
            5 if let Some((fraction, infinity)) = lane.fraction_bits().zip(lane.infinity()) => {
                let one = infinity >> 1 >> fraction;
                (one + self.rng.u128(..=28) - 14) << fraction
                    | self.rng.u128(..2) << (lane.width() - 1)
            }
            _ => self.rng.u128(..),
        };
        bits & lane.mask()
    }

    /// A value with a sample in each lane, or now and then the same in all.
    #[inline]
    pub fn value(&mut self, ty: Type) -> Option<Value> {
        let lane = ty.lane()?;
        let mut value = Value::from_splat_bits(ty, self.bits(lane))?;
        if self.rng.u8(..3) != 0 {
            value.fill_bits(|_| self.bits(lane));
        }
        Some(value)
    }

    /// A value for each field, unless one is opaque. `ty` gives the types and the constants' types.
    #[inline]
    pub fn fields(
        &mut self,
        fields: &[FieldSchema],
        depth: u32,
        ty: &mut dyn FnMut(&mut Rng) -> Type,
    ) -> Option<Fields> {
        let each = fields.iter().map(|field| {
            let data = self.data(&(field.schema)(), depth, ty).or_else(field.default)?;
            Some((field.name.into(), data))
        });
        each.collect()
    }

    #[inline]
    fn data(
        &mut self,
        schema: &Schema,
        depth: u32,
        ty: &mut dyn FnMut(&mut Rng) -> Type,
    ) -> Option<Data> {
        // A type that contains itself must end somewhere.
        let deeper = depth.checked_add(1).filter(|&depth| depth < 16)?;
        let most = if depth < 4 { 3 } else { 0 };
        let mut list = |this: &mut Self, item: fn() -> Schema, len| -> Option<Vec<Data>> {
            (0..len).map(|_| this.data(&item(), deeper, ty)).collect()
        };
        Some(match schema {
            &Schema::Scalar(lane) => {
                // Numbers in attributes are mostly indices and sizes.
                let bits = if lane.is_int() && self.rng.bool() {
                    self.rng.u8(..4).into()
                } else {
                    self.bits(lane)
                };
                with_lane!(lane, T => Bound::lane::<T>(bits).into())
            }
            Schema::Char => self.character().into(),
            Schema::Text => {
                (0..self.rng.usize(..6)).map(|_| self.character()).collect::<String>().into()
            }
            Schema::Lane => Lane::ALL[self.rng.usize(..Lane::ALL.len())].into(),
            Schema::Type => ty(&mut self.rng).into(),
            Schema::Value => {
                let ty = ty(&mut self.rng);
                self.value(ty).or_else(|| self.value(Type::I32X4))?.into()
            }
            Schema::Option(inner) => {
                let len = self.rng.usize(..=most.min(1));
                Data::Option(
                    list(self, *inner, len).and_then(|mut items| items.pop()).map(Box::new),
                )
            }
            Schema::List(item) => {
                let len = self.rng.usize(..=most);
                Data::List(list(self, *item, len).unwrap_or_default().into())
            }
            Schema::Array(item, len) => Data::List(list(self, *item, *len)?.into()),
            Schema::Struct(fields) => Data::Struct(self.fields(fields, deeper, ty)?),
            Schema::Enum(variants) => {
                let variant = self.rng.choice(variants)?;
                Data::Variant(variant.name.into(), self.fields(&variant.fields, deeper, ty)?)
            }
            Schema::Opaque => return None,
        })
    }

    #[inline]
    fn character(&mut self) -> char {
        const AWKWARD: [char; 8] = ['"', '\\', '\n', '<', ' ', 'é', '語', '%'];
        if self.rng.u8(..4) == 0 {
            AWKWARD[self.rng.usize(..AWKWARD.len())]
        } else {
            self.rng.lowercase()
        }
    }
}
