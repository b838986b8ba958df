//! Reading and making the nodes of `constant` and `input` rows.

use alloc::borrow::Cow;

use crate::graph::draft::Request;
use crate::graph::reader::Reader;
use crate::rules::compiled::Bound;
use crate::table::{Property, Source, TypeRule};
use crate::types::with_lane;
use crate::{AnyGraph, Data, Error, ErrorKind, Lane, NodeId, Type, Value};

impl AnyGraph {
    /// The value of a node whose row is `constant` and whose first attribute is a [`Value`] or a number.
    #[inline]
    pub fn constant(&self, id: NodeId) -> Option<Cow<'_, Value>> {
        let node = self.reader(id).filter(|node| self.holds_constant(node.opcode))?;
        node.try_attribute(Some(0))
            .map(Cow::Borrowed)
            .or_else(|| self.number_constant(node).map(Cow::Owned))
    }

    /// Whether a live id is a node that [`AnyGraph::constant`] may read.
    #[inline]
    pub(crate) fn is_constant(&self, id: NodeId) -> bool {
        self.holds_constant(self.store.record(id).opcode)
    }

    #[inline]
    #[expect(clippy::manual_contains, reason = "`contains` is a call, and slow on so short a list")]
    fn holds_constant(&self, opcode: u16) -> bool {
        self.table().constants.iter().any(|&constant| constant == opcode)
    }

    /// An integer of another width than the lane gives its low bits, or is extended. A `bool` has one bit.
    fn number_constant(&self, node: Reader<'_>) -> Option<Value> {
        let (entries, ty) = (self.pools.at(node.signature().storage.pool?), self.ty(node.id));
        let (number, lane) = (entries.get(node.entry()).position(0)?, ty.lane()?);
        let exact = with_lane!(lane, T => number.downcast_ref::<T>().map(|&n| Bound::bits(n)));
        let integer = || {
            let usual = number.downcast_ref::<i64>().map(|&number| number as u128);
            let usual = usual.or_else(|| number.downcast_ref::<u64>().map(|&number| number.into()));
            usual.or_else(|| match self.stored_attributes(node.id).first()?.1 {
                Data::Int(number) => Some(number as u128),
                Data::BigInt(number) => Some(number),
                _ => None,
            })
        };
        let bits = match exact {
            None if lane == Lane::Bool => integer()? & 1,
            None if lane.is_int() => integer()?,
            _ => exact?,
        };
        Value::from_splat_bits(ty, bits)
    }

    /// Builds the constant `value`, if the table has a `constant` row that can hold it.
    pub(crate) fn build_constant(&mut self, value: &Value) -> Option<Result<NodeId, Error>> {
        let (table, ty) = (self.table(), value.ty());
        for &opcode in table.constants {
            let signature = table.signature(opcode);
            let ([attribute, ..], [result], Some(pool)) =
                (signature.attributes, signature.results, signature.storage.pool)
            else {
                continue;
            };
            if !signature.storage.shared
                || !signature.arity.allows(0)
                || !self.could_be(signature, result.ty, ty)
            {
                continue;
            }
            let given = [ty];
            let given = if result.source == Source::Given { &given[..] } else { &[] };
            let request = Request::Flat(opcode, &[], given);
            // A row that refuses, as for want of a default, leaves the value to the next.
            let is_final = |built: &Result<NodeId, Error>| {
                built
                    .as_ref()
                    .err()
                    .is_none_or(|error| matches!(error.kind(), ErrorKind::OutOfIds(_)))
            };
            let start = self.id_bound();
            let built = match self.pools.at_mut(pool).push_copy(&(value.clone(), ())) {
                Some(staged) => Some(self.staged(&request, staged)).filter(is_final),
                None => (0..3).find_map(|attempt| {
                    let attributes = [(attribute.name, spelling(value, attempt)?)];
                    Some(self.build_request(request, &attributes)).filter(is_final)
                }),
            };
            match built {
                // The row may have inferred another type, or have a number that does not read as this lane.
                Some(Ok(id)) if self.constant(id).as_deref() != Some(value) => {
                    self.remove_since(start)
                }
                None => {}
                built => return built,
            }
        }
        None
    }

    fn could_be(
        &self,
        signature: &crate::table::rows::Signature,
        rule: TypeRule,
        ty: Type,
    ) -> bool {
        let mut bindings = crate::graph::typing::Bindings::new(signature);
        bindings.bind(rule, ty);
        bindings.allows(&self.store, rule, ty)
    }

    /// The number of a node whose row is `input`.
    pub fn input_index(&self, id: NodeId) -> Option<usize> {
        let node = self.reader(id).filter(|node| node.signature().has(Property::Input))?;
        node.try_attribute::<u32>(Some(0)).map(|&index| index as usize).or_else(|| {
            match self.attributes(id).first()? {
                (_, Data::Int(index)) => (*index).try_into().ok(),
                _ => None,
            }
        })
    }
}

/// What an attribute that holds `value` could be: its lane, that lane's bits, or the value itself.
fn spelling(value: &Value, attempt: u8) -> Option<Data> {
    let lane = value.ty().lane()?;
    match attempt {
        0 => value.splat_bits().map(|bits| with_lane!(lane, T => Bound::lane::<T>(bits).into())),
        1 => value.splat_bits().filter(|_| lane.is_int() || lane == Lane::Bool).map(Data::from),
        _ => Some(Data::Value(value.clone())),
    }
}
