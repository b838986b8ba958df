//! The shortest way to a node that is no more than an opcode and one list of operands.
//!
//! It copies the caller's list only for a new node, and makes no list of types. All that it does not
//! settle goes to `intern`, which gives the same answers.

use super::draft::Request;
use super::lookup::Lookup;
use crate::table::{TypeRule, rows::Form};
use crate::{AnyGraph, Error, NodeId, Type};

impl AnyGraph {
    /// Builds a node from any number of operands alone.
    pub(super) fn build_list(&mut self, opcode: u16, words: &[NodeId]) -> Result<NodeId, Error> {
        let (store, signature) = (&self.store, self.store.row(opcode));
        let mut results = [Type::VOID];
        // One operand stands for all, if they have its type or may have any.
        let ty = match signature.storage.list {
            Some(TypeRule::Any) => store.are_live(words).then_some(Type::VOID),
            Some(_) => self.draft.run.common_type(store, words),
            None => None,
        };
        if !ty.is_some_and(|ty| signature.storage.plan.accept_all(ty, &mut results)) {
            return self.build_fields(&Request::Flat(opcode, words, &[]), &[] as &[(&str, _)]);
        }
        let form = Form { fixed: false, several: false, inline: false };
        let lookup = Lookup { opcode, signature, words, len: words.len(), given: &[], form };
        let place = lookup.place(store, Some(0));
        match place.and_then(|place| lookup.find(store, place, |_| true)) {
            Some(id) => Ok(id),
            None => self.store.append(lookup, &results, 0, place),
        }
    }
}
