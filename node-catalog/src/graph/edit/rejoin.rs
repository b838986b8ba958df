//! Taking a node out of the index to change it, then putting it back or merging it into an equal one.

use alloc::vec::Vec;

use crate::graph::lookup::Lookup;
use crate::graph::store::place::Place;
use crate::{AnyGraph, NodeId, Type};

impl AnyGraph {
    /// A graph that only closes loops finds their few nodes by their keys, and so needs no back links.
    #[inline]
    pub(super) fn leave_index(&mut self, first: NodeId) {
        if self.has_uses() || !self.leave_by_key(first) {
            self.store.unindex(first);
        }
    }

    /// Says whether the node is surely outside the index now.
    fn leave_by_key(&mut self, first: NodeId) -> bool {
        let is_shared = |&opcode: &u16| self.store.row(opcode).storage.shared;
        let Some(opcode) = self.store.record(first).row().filter(is_shared) else { return true };
        let mut given = core::mem::take(&mut self.cascade.given);
        let (_, place) = self.stored_key(first, opcode, &mut given);
        self.cascade.given = given;
        place.is_some_and(|place| self.store.unindex_at(first, place))
    }

    /// A stored node's key, and its place if it is shared. `given` is room for the key's types.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stored_key<'a>(
        &'a self,
        first: NodeId,
        opcode: u16,
        given: &'a mut Vec<Type>,
    ) -> (Lookup<'a>, Option<Place>) {
        let (store, record, signature) =
            (&self.store, self.store.record(first), self.store.row(opcode));
        // A node that has lost a result no longer stands for its request, so it is not shared.
        let attributes = self.attribute_hash(first).filter(|_| store.is_whole(first));
        given.clear();
        store.given_types(first, signature, given);
        let (words, len) = (store.key_words(record, signature), store.operands(record).len());
        let lookup = Lookup { opcode, signature, words, len, given, form: signature.storage.form };
        let place = match attributes.zip(store.lists.rest(record.words[0], len)) {
            // The same place, without reading all the words.
            Some((attributes, rest)) => {
                let (words, attributes) = rest.shorten(words, attributes);
                Lookup { words, ..lookup }.place(store, Some(attributes))
            }
            None => lookup.place(store, attributes),
        };
        (lookup, place)
    }

    /// The node or placeholder must be outside the index.
    pub(super) fn rejoin(&mut self, first: NodeId) {
        if self.cascade.has_types {
            self.store.follow_result_types(first);
            self.follow_attribute_types(first);
            self.note_uses(first);
        }
        let record = *self.store.record(first);
        let Some(opcode) = record.row() else { return };
        let signature = self.store.row(opcode);
        let (pool, mut given) = (signature.storage.pool, core::mem::take(&mut self.cascade.given));
        let (lookup, place) = self.stored_key(first, opcode, &mut given);
        let entry = record.attributes();
        let same = |other| pool.is_none_or(|pool| self.pools.at(pool).same_key(entry, other));
        let equal = place.and_then(|place| lookup.find(&self.store, place, same));
        self.cascade.given = given;
        if let (Some(equal), Some(pool)) = (equal, pool) {
            if self.cascade.has_types {
                // Merge rules must see live types. Those in its key are, since it is equal.
                self.follow_attribute_types(equal);
            }
            self.pools.at_mut(pool).merge(self.store.record(equal).attributes(), entry);
            self.note_merge(equal);
            self.cascade.changed.push(equal);
        }
        self.settle(first, place, equal);
    }

    fn follow_attribute_types(&mut self, first: NodeId) {
        let record = *self.store.record(first);
        if let Some(opcode) = record.row() {
            self.settle_attributes(opcode, record.attributes())
                .expect("`from_data` accepts what `to_data` gives");
        }
    }

    /// Retires each id of a changed node in favour of an equal node's, or else gives it its place.
    #[inline(always)]
    pub(super) fn settle(&mut self, first: NodeId, place: Option<Place>, equal: Option<NodeId>) {
        let Some(equal) = equal else {
            place.into_iter().for_each(|place| self.store.index(place, first));
            return self.cascade.changed.push(first);
        };
        for (id, into) in self.store.ids(first).zip(self.store.ids(equal)) {
            self.retire(id, into);
            self.cascade.merged.push((id, into));
        }
        self.note_uses(first);
    }
}
