//! The shortest way to change an operand of a node that is no more than an opcode and its operands.

use core::hint::select_unpredictable;

use super::Cascade;
use crate::graph::store::Record;
use crate::graph::store::place::{in_order, pack, unpack};
use crate::{AnyGraph, NodeId, Type};

impl AnyGraph {
    /// Makes `user`, the first of the users of `retired`, use its survivor. It has changed nothing if
    /// it says `false`. Other retired operands wait for their own turn.
    #[inline]
    pub(super) fn retarget(
        &mut self,
        user: NodeId,
        retired: NodeId,
        cascade: &mut Cascade,
    ) -> bool {
        let store = &mut self.store;
        let record @ Record { opcode, words, .. } = *store.record(user);
        let Some(signature) = store.signature(&record) else { return false };
        // Any other row has a count that no record has.
        let Some(before) = words.get(..signature.storage.plain.into()) else { return false };
        if store.record(retired).ty == Type::TYPE {
            return false;
        }
        let (len, survivor) = (before.len(), store.resolve(retired));
        let is = |position: usize, id| (position < len) & (words[position] == id);
        let [a, b, c] =
            [0, 1, 2].map(|at| select_unpredictable(is(at, retired), survivor, words[at]));
        let commutes = signature.commutative.is_some();
        let [a, b] = unpack(select_unpredictable(commutes, in_order(pack(a, b)), pack(a, b)));
        let after = [a, b, c];

        let from = store.place(opcode, before, &[], 0);
        let to = store.place(opcode, &after[..len], &[], 0);
        let equal = store.find(to, |_, other| other.opcode == opcode && other.words == after);
        store.unindex(from, user);
        store.records[user.index()].words = after;
        match equal {
            Some(equal) => self.merge(user, equal, cascade),
            None => {
                store.index(to, user);
                cascade.changed.push(user);
            }
        }
        let has_both = is(0, survivor) | is(1, survivor) | is(2, survivor);
        match self.store.uses.0.get_mut() {
            Some(uses) if equal.is_none() && !has_both => uses.move_first(retired, survivor),
            _ => self.note_uses(user),
        }
        true
    }
}
