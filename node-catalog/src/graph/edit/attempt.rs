//! Requests that can be taken back together, as those of a copy or of a rule's replacement are.

use alloc::vec::Vec;

use crate::attribute::Fields;
use crate::{AnyGraph, NodeId};

#[derive(Clone, Default)]
pub(crate) struct Attempt {
    /// The `id_bound` when it began, or zero between attempts.
    pub start: usize,
    /// The attributes that older nodes had before a request merged into them.
    pub originals: Vec<(NodeId, Fields)>,
}

impl AnyGraph {
    #[inline]
    pub(crate) fn begin_attempt(&mut self) {
        self.cascade.attempt.start = self.id_bound();
        self.cascade.attempt.originals.clear();
    }

    /// Comes before a request merges into `id`.
    #[inline]
    pub(crate) fn note_original(&mut self, id: NodeId) {
        if id.index() < self.cascade.attempt.start {
            let fields = self.stored_attributes(id);
            self.cascade.attempt.originals.push((id, fields));
        }
    }

    /// Unless it `is_kept`, removes the attempt's nodes and undoes its merges. Its ids stay used up.
    #[inline]
    pub(crate) fn end_attempt(&mut self, is_kept: bool) {
        let start = core::mem::take(&mut self.cascade.attempt.start);
        if !is_kept {
            self.undo_attempt(start);
        }
    }

    fn undo_attempt(&mut self, start: usize) {
        self.remove_since(start);
        while let Some((id, fields)) = self.cascade.attempt.originals.pop() {
            self.restore_attributes(id, &fields);
            self.note_uses(id);
        }
    }
}
