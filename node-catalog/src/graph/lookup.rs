//! Finding a node in the index, for a request or for a node that has changed.

use super::store::{Store, place::Place};
use crate::table::rows::{Form, Signature};
use crate::{NodeId, Type};

/// The part of a [`Key`](super::key::Key) that tells nodes apart. It has no types of operands.
#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    pub opcode: u16,
    pub signature: &'static Signature,
    pub words: &'a [NodeId],
    pub len: usize,
    pub given: &'a [Type],
    pub form: Form,
}

impl Lookup<'_> {
    /// The place of this key in the index, if `attributes` (their hash) allow sharing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn place(self, store: &Store, attributes: Option<u64>) -> Option<Place> {
        let attributes = attributes.filter(|_| self.signature.storage.shared)?;
        Some(store.place(self.opcode, self.words, self.given, attributes).of(self.signature))
    }

    /// The node with this key. `same_attributes` is asked about an index into the pool.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find(
        self,
        store: &Store,
        place: Place,
        same_attributes: impl Fn(u32) -> bool,
    ) -> Option<NodeId> {
        // A user's debug build then has no copy of the search for each of its constructors.
        #[cfg(debug_assertions)]
        let same_attributes: &dyn Fn(u32) -> bool = &same_attributes;
        self.search(store, place, same_attributes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn search(
        self,
        store: &Store,
        place: Place,
        same_attributes: impl Fn(u32) -> bool,
    ) -> Option<NodeId> {
        store.find(
            place,
            #[inline(always)]
            |id, record| {
                record.opcode == self.opcode
                    && match self.form.inline {
                        true => self.words.iter().zip(&record.words).all(|(a, b)| a == b),
                        false => {
                            record.words[1].index() == self.len
                                && store.lists.get(&record.words)[..self.words.len()] == *self.words
                        }
                    }
                    && match (self.given, self.signature.storage.only_given) {
                        ([ty], _) if !self.form.several => *ty == record.ty,
                        ([ty], Some(result)) => *ty == store.record(id.plus(result.into())).ty,
                        ([], _) if !self.form.several || self.signature.storage.given == 0 => true,
                        (given, _) => self.signature.has_given(store.result_types(id), given),
                    }
                    && same_attributes(record.attributes())
            },
        )
    }
}
