//! Reading and making the nodes of `constant` and `input` rows.

use alloc::borrow::Cow;

use crate::graph::draft::Request;
use crate::graph::reader::Reader;
use crate::table::{Property, Source, TypeRule};
use crate::types::with_lane;
use crate::{AnyGraph, Data, Error, NodeId, Type, Value};

impl AnyGraph {
    /// The value of a node whose row is `constant` and whose first attribute is a [`Value`], or a
    /// number of the result's lane.
    #[inline]
    pub fn constant(&self, id: NodeId) -> Option<Cow<'_, Value>> {
        let node = self.reader(id).filter(|node| node.signature().has(Property::Constant))?;
        node.try_attribute(Some(0))
            .map(Cow::Borrowed)
            .or_else(|| self.number_constant(node).map(Cow::Owned))
    }

    fn number_constant(&self, node: Reader<'_>) -> Option<Value> {
        let (entries, ty) = (self.pools.at(node.signature().storage.pool?), self.ty(node.id));
        let number = entries.get(node.entry()).position(0)?;
        with_lane!(ty.lane()?, T => Value::splat(ty, *number.downcast_ref::<T>()?).ok())
    }

    /// Builds the constant `value`, if the table has a `constant` row that can hold it.
    pub(crate) fn build_constant(&mut self, value: &Value) -> Option<Result<NodeId, Error>> {
        let (table, ty) = (self.table(), value.ty());
        for &opcode in table.constants {
            let signature = table.signature(opcode);
            let (Some(attribute), [result], true) =
                (signature.attributes.first(), signature.results, signature.arity.allows(0))
            else {
                continue;
            };
            let lane = ty.lane()?;
            let is_number = attribute.ty == lane.carrier().name();
            if !(is_number || attribute.ty.ends_with("Value"))
                || !self.could_be(signature, result.ty, ty)
            {
                continue;
            }
            let given = [ty];
            let request = Request::Flat(
                opcode,
                &[],
                if result.source == Source::Given { &given } else { &[] },
            );
            if let Some(staged) = signature
                .storage
                .pool
                .and_then(|pool| self.pools.at_mut(pool).push_copy(&(value.clone(), ())))
            {
                return Some(self.staged(request, Some(staged)));
            }
            let data = match is_number {
                true => with_lane!(lane, T => value.as_splat::<T>().map(Data::from)),
                false => Some(Data::Value(value.clone())),
            };
            // A row that refuses, as for want of a default, leaves the value to the next.
            match data.map(|data| self.build_request(request, &[(attribute.name.into(), data)])) {
                Some(Err(error)) if !matches!(error.kind(), crate::ErrorKind::OutOfIds(_)) => {}
                Some(built) => return Some(built),
                None => {}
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
