//! The shortest way to a node that is no more than an opcode and one long list of operands.
//!
//! It copies the caller's list only for a new node, and makes no list of types. All that it does not
//! settle goes through a draft, which gives the same answers.

use super::draft::{Request, are_below};
use super::key::Key;
use super::lookup::Lookup;
use super::short::Short;
use super::typing::Attributes;
use crate::table::{Count, Operand, TypeRule};
use crate::{AnyGraph, NodeId, Type};

/// A shorter list fits a [`Short`] key.
pub(super) const LONG: usize = Short::WORDS + 1;

impl AnyGraph {
    pub(super) fn long(&mut self, request: Request<'_>) -> Option<NodeId> {
        let (Request::Flat(opcode, words, []) | Request::Grouped(opcode, &[words], [])) = request
        else {
            return None;
        };
        let (store, signature) = (&self.store, self.store.row(opcode));
        let (storage, form) = (&signature.storage, signature.storage.form);
        let &[Operand { count: Count::Variadic, ty: rule, .. }] = signature.operands else {
            return None;
        };
        let is_bare = storage.pool.is_none() && storage.hooks.is_none() && storage.given == 0;
        if !is_bare || form.several || words.len() < LONG || store.has_retired_ids {
            return None;
        }

        // The first operand stands for all, if they have its type or may have any.
        let ty = match rule {
            TypeRule::Any if are_below(words, self.id_bound() as u32) => store.record(words[0]).ty,
            _ => store.common_type(words)?,
        };
        let (types, mut results) = (&[ty], [Type::VOID]);
        let first =
            Key { opcode, signature, words: &words[..1], len: 1, types, form, swapped: false };
        self.check(&first, Attributes::Held(&()), &mut results).ok()?;

        let lookup = Lookup { opcode, signature, words, len: words.len(), given: &[], form };
        let place = lookup.place(store, Some(0));
        if let Some(id) = place.and_then(|place| lookup.find(store, place, |_| true)) {
            return Some(id);
        }
        let id = self.store.append(lookup, &results, 0, place).ok()?;
        self.note_uses(id);
        Some(id)
    }
}
