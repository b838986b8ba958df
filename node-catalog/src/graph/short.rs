//! A key on the stack, whose lengths are small but not constants.

use super::draft::Request;
use super::key::Key;
use super::store::Store;
use crate::table::{Count, rows::Signature};
use crate::{NodeId, Type};

/// Spares most calls and phis the bookkeeping of a [`Draft`](super::draft::Draft), which takes all
/// that this does not and words the errors.
pub(super) struct Short {
    words: [NodeId; Short::WORDS],
    types: [Type; Short::WORDS],
    results: [Type; 4],
}

impl Short {
    pub const WORDS: usize = 12;
    pub const EMPTY: Short =
        Short { words: [NodeId(0); _], types: [Type(0); _], results: [Type(0); _] };

    /// The key and room for its result types, if they fit and the request is canonical already.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill(
        &mut self,
        store: &Store,
        signature: &'static Signature,
        request: &Request<'_>,
    ) -> Option<(Key<'_>, &mut [Type])> {
        let (opcode, groups, given) = match request {
            Request::Flat(opcode, operands, given) => {
                (*opcode, core::slice::from_ref(operands), core::slice::from_ref(given))
            }
            &Request::Grouped(opcode, groups, given) => (opcode, groups, given),
            Request::Counted(..) => return None,
        };
        let has_counts = signature.stored_counts() > 0;
        if has_counts && matches!(request, Request::Flat(..)) || signature.commutative.is_some() {
            return None;
        }
        let mut len = 0;
        for &group in groups {
            for &id in group {
                *self.words.get_mut(len)? = id;
                len += 1;
            }
        }
        let (mut stored, mut end) = (len, len);
        for (operand, group) in signature.operands.iter().zip(groups).filter(|_| has_counts) {
            if operand.count != Count::One {
                *self.words.get_mut(stored)? = NodeId::from_index(group.len());
                stored += 1;
            }
        }
        for &group in given {
            for &ty in group {
                *self.types.get_mut(end).filter(|_| store.is_current(ty))? = ty;
                end += 1;
            }
        }
        let fits = signature.arity.allows(len) && signature.storage.given.allows(end - len);
        if !fits || !store.gather(&self.words[..len], &mut self.types) {
            return None;
        }
        let (words, types, form) =
            (&self.words[..stored], &self.types[..end], signature.storage.form);
        let key = Key { opcode, signature, words, len, types, form, swapped: false };
        Some((key, self.results.get_mut(..key.result_count())?))
    }
}
