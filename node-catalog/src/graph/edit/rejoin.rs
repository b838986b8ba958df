//! Putting a changed node back in the index, or merging it into an equal one.

use crate::graph::lookup::Lookup;
use crate::graph::store::place::Place;
use crate::{AnyGraph, NodeId};

impl AnyGraph {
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
        let (form, pool) = (signature.storage.form, signature.storage.pool);
        // A node that has lost a result no longer stands for its request, so it is not shared.
        let attributes = self.attribute_hash(first).filter(|_| self.store.is_whole(first));

        let (store, given) = (&self.store, &mut self.cascade.given);
        given.clear();
        store.given_types(first, signature, given);
        let (words, len) = (store.key_words(&record, signature), store.operands(&record).len());
        let lookup = Lookup { opcode, signature, words, len, given, form };
        let place = match attributes.zip(store.lists.rest(record.words[0], len)) {
            // The same place, without reading all the words.
            Some((attributes, rest)) => {
                let (words, attributes) = rest.shorten(words, attributes);
                Lookup { words, ..lookup }.place(store, Some(attributes))
            }
            None => lookup.place(store, attributes),
        };
        let entry = record.attributes();
        let same = |other| pool.is_none_or(|pool| self.pools.at(pool).same_key(entry, other));
        let equal = place.and_then(|place| lookup.find(store, place, same));
        if let (Some(equal), Some(pool)) = (equal, pool) {
            if self.cascade.has_types {
                // Merge rules must see live types. Those in its key are, since it is equal.
                self.follow_attribute_types(equal);
            }
            self.pools.at_mut(pool).merge(self.store.record(equal).attributes(), entry);
            self.note_merge(equal);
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
