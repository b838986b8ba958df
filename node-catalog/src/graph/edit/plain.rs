//! The shortest way to change an operand of a node that is no more than an opcode and its operands.

use core::hint::select_unpredictable;

use crate::graph::store::place::{Place, in_order, pack, unpack};
use crate::graph::store::{Record, Store};
use crate::{AnyGraph, NodeId, Type};

/// What a plain node becomes with a new operand in place of an old one.
pub(super) struct Retargeted {
    opcode: u16,
    words: [NodeId; 3],
    pub place: Place,
    /// Whether the new one was an operand already.
    had_new: bool,
}

impl Retargeted {
    #[inline(always)]
    pub fn new(store: &Store, user: NodeId, old: NodeId, new: NodeId) -> Option<Retargeted> {
        let record @ &Record { opcode, words, .. } = store.record(user);
        let signature = store.signature(record)?;
        // Any other row has a count that no record has.
        let len = words.get(..signature.storage.plain.into())?.len();
        let is = |position: usize, id| (position < len) & (words[position] == id);
        let had_new = is(0, new) | is(1, new) | is(2, new);
        let [a, b, c] = [0, 1, 2].map(|at| select_unpredictable(is(at, old), new, words[at]));
        let commutes = signature.commutative.is_some();
        let [a, b] = unpack(select_unpredictable(commutes, in_order(pack(a, b)), pack(a, b)));
        let place = store.place(opcode, &[a, b, c][..len], &[], 0);
        Some(Retargeted { opcode, words: [a, b, c], place, had_new })
    }
}

impl AnyGraph {
    /// [`AnyGraph::update`] for a plain node. It has changed nothing if it says `false`.
    #[inline]
    pub(super) fn try_update_plain(&mut self, user: NodeId, old: NodeId, new: NodeId) -> bool {
        let store = &mut self.store;
        let Some(Retargeted { opcode, words, place, had_new }) =
            Retargeted::new(store, user, old, new).filter(|_| store.record(old).ty != Type::TYPE)
        else {
            return false;
        };
        let equal = store.find(place, |_, other| other.opcode == opcode && other.words == words);
        store.unindex(user);
        store.records[user.index()].words = words;
        self.store.uses.move_first(old, new, had_new);
        self.settle(user, Some(place), equal);
        true
    }
}
