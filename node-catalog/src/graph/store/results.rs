//! The results of a node, and the ids that stand for it.

use alloc::vec::Vec;

use super::{Record, Store};
use crate::table::rows::Signature;
use crate::{NodeId, Type};

impl Store {
    /// Whether any node may.
    #[inline(always)]
    pub fn has_several_results(&self) -> bool {
        !self.type_lists.is_empty()
    }

    /// The first id and the list of result types of a node that may have several results.
    #[inline(always)]
    pub(super) fn header(&self, record: &Record) -> Option<(NodeId, u32)> {
        if !self.has_several_results() {
            return None;
        }
        let signature =
            self.signature(record).filter(|signature| signature.storage.form.several)?;
        Some(self.stored_header(record, signature))
    }

    #[inline(never)]
    fn stored_header(&self, record: &Record, signature: &Signature) -> (NodeId, u32) {
        let start = record.words[1].index() + signature.stored_counts();
        let tail = &self.lists.get(&record.words)[start..start + 2];
        (tail[0], tail[1].0)
    }

    /// The first id of the node that has `id`.
    #[inline(always)]
    pub fn first(&self, id: NodeId) -> NodeId {
        let record = self.record(id);
        if record.is_live_first() { id } else { self.header(record).map_or(id, |(first, _)| first) }
    }

    /// One type for each id of a node. That is `void` if it has no result.
    #[inline(always)]
    pub fn id_types(&self, id: NodeId) -> &[Type] {
        let record = self.record(id);
        match self.header(record).map(|(_, list)| self.type_lists.get(list)) {
            None | Some([]) => core::slice::from_ref(&record.ty),
            Some(types) => types,
        }
    }

    #[inline]
    pub fn result_types(&self, id: NodeId) -> &[Type] {
        let record = self.record(id);
        match self.header(record) {
            Some((_, list)) => self.type_lists.get(list),
            None if self.signature(record).is_some_and(|row| row.results.is_empty()) => &[],
            None => core::slice::from_ref(&record.ty),
        }
    }

    /// Appends the types that the caller gave for the node at `first`.
    #[inline(always)]
    pub fn given_types(&self, first: NodeId, signature: &'static Signature, found: &mut Vec<Type>) {
        match signature.storage.only_given {
            Some(result) => found.push(self.record(first.plus(result.into())).ty),
            None if signature.storage.given == 0 => {}
            None => found.extend(signature.given(self.result_types(first))),
        }
    }

    /// Every id of the node that starts at `first`.
    #[inline(always)]
    pub fn ids(&self, first: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + Clone + use<> {
        (first.0..first.0 + self.id_types(first).len() as u32).map(NodeId)
    }

    /// Whether none of a node's results has been replaced.
    #[inline]
    pub fn is_whole(&self, first: NodeId) -> bool {
        self.ids(first).all(|id| self.is_live(id))
    }

    /// The id by which callers know a node: the first of its results that was not replaced.
    #[inline(always)]
    pub fn handle(&self, first: NodeId) -> Option<NodeId> {
        if self.is_live(first) {
            Some(first)
        } else {
            self.ids(first).skip(1).find(|&id| self.is_live(id))
        }
    }

    /// Whether all results of the node that has `id` are retired. It looks outwards from `id`, so that
    /// retiring them all takes near-linear time in any order.
    #[inline]
    pub fn is_gone(&self, id: NodeId) -> bool {
        let first = self.first(id);
        let (own, len) = (id.index() - first.index(), self.id_types(first).len());
        let results = &self.records[first.index()..][..len];
        let is_live = |at: usize| results.get(at).is_some_and(|record| !record.is_retired());
        !(0..len).any(|step| is_live(own + step) || is_live(own.wrapping_sub(step)))
    }

    /// The handle of every live node and placeholder, from the node at `start` on.
    #[inline]
    pub fn handles(&self, start: usize) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        let ids = (start as u32..self.records.len() as u32).map(NodeId).zip(&self.records[start..]);
        ids.filter_map(|(id, record)| {
            let is_handle = match record.next {
                _ if record.is_retired() => false,
                Record::LATER => !self.is_live(NodeId(id.0 - 1)) && self.is_later_handle(id),
                _ => true,
            };
            is_handle.then_some(id)
        })
    }

    #[inline(never)]
    fn is_later_handle(&self, id: NodeId) -> bool {
        !(self.first(id).0..id.0).rev().any(|earlier| self.is_live(NodeId(earlier)))
    }

    /// The first id of every live node and placeholder.
    #[inline]
    pub fn firsts(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        self.handles(0).map(|id| self.first(id))
    }
}
