//! Changing one node where it is stored, then putting it back in the index or merging it.

use crate::graph::lookup::Lookup;
use crate::graph::store::place::Place;
use crate::{AnyGraph, NodeId, Type};

impl AnyGraph {
    /// Makes `user`, the first of the users of `old`, refer to `new` instead.
    pub(super) fn substitute(&mut self, user: NodeId, old: NodeId, new: NodeId) {
        self.store.unindex(user);
        let had_new = self.store.substitute(user, old, new);
        if self.store.record(old).ty == Type::TYPE && self.mentions_either(user, old, new) {
            self.follow_types(user);
            self.note_uses(user);
        } else {
            self.move_first_use(old, new, had_new);
        }
        self.rejoin(user);
    }

    /// Whether either is the type of a result or in an attribute, as against an operand.
    fn mentions_either(&mut self, user: NodeId, old: NodeId, new: NodeId) -> bool {
        let mut types = core::mem::take(&mut self.cascade.below);
        types.clear();
        self.type_dependencies(user, &mut types);
        self.cascade.below = types;
        self.cascade.below.iter().any(|&ty| ty == old || ty == new)
    }

    /// Makes the types of results and in attributes the live ones that they mean. It takes all at
    /// once, since each attribute must be read whole.
    fn follow_types(&mut self, first: NodeId) {
        self.store.follow_result_types(first);
        let record = *self.store.record(first);
        if let Some(opcode) = record.row()
            && let Some(pool) = self.store.row(opcode).storage.pool
        {
            self.settle_attributes(opcode, pool, record.attributes())
                .expect("`from_data` accepts what `to_data` gives");
        }
    }

    /// Puts a changed node back in the index, or merges it into an equal one.
    pub(super) fn rejoin(&mut self, first: NodeId) {
        let record = *self.store.record(first);
        let Some(opcode) = record.row() else { return };
        let signature = self.store.row(opcode);
        let (form, pool) = (signature.storage.form, signature.storage.pool);
        // A node that has lost a result no longer stands for its request, so it is not shared.
        let attributes = self.attribute_hash(first).filter(|_| self.store.is_whole(first));

        let (store, given) = (&self.store, &mut self.cascade.given);
        given.clear();
        if signature.storage.given != 0 {
            given.extend(signature.given(store.result_types(first)));
        }
        let (words, len) = (store.key_words(&record, signature), store.operands(&record).len());
        let lookup = Lookup { opcode, signature, words, len, given, form };
        let place = match attributes.zip(store.lists.rest(&record.words).filter(|_| !form.inline)) {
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
            self.pools.at_mut(pool).merge(self.store.record(equal).attributes(), entry);
            // What the merge kept may mention other types.
            if self.store.has_declared_types {
                self.note_uses(equal);
            }
        }
        self.settle(first, place, equal);
    }

    /// Retires each id of a changed node in favour of an equal node's, or else gives it its place.
    #[inline(always)]
    pub(super) fn settle(&mut self, first: NodeId, place: Option<Place>, equal: Option<NodeId>) {
        let Some(equal) = equal else {
            place.into_iter().for_each(|place| self.store.index(place, first));
            return self.cascade.changed.push(first);
        };
        for (id, into) in self.store.ids(first).zip(self.store.ids(equal)) {
            self.store.retire(id, Some(into));
            self.cascade.pending.push_back(id);
            self.cascade.merged.push((id, into));
        }
        self.note_uses(first);
    }
}
