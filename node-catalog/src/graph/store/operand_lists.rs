//! The operands that do not fit in a record.
//!
//! A node's list is its operands, then their counts, then, if it may have several results, its first
//! id and the number of its list of result types.

use alloc::{boxed::Box, vec::Vec};

use crate::NodeId;

#[derive(Clone, Default)]
pub(crate) struct OperandLists {
    short: Vec<NodeId>,
    /// Each on its own, so that growing never copies them and the allocator can reuse their memory.
    long: Vec<Box<[NodeId]>>,
}

impl OperandLists {
    /// The most operands that a short list has.
    const SHORT: usize = 255;

    /// The list of the record with these words. It may run on into other lists.
    #[inline(always)]
    pub fn get(&self, &[place, len, _]: &[NodeId; 3]) -> &[NodeId] {
        match len.index() {
            ..=OperandLists::SHORT => &self.short[place.index()..],
            _ => &self.long[place.index()],
        }
    }

    pub fn get_mut(&mut self, &[place, len, _]: &[NodeId; 3]) -> &mut [NodeId] {
        match len.index() {
            ..=OperandLists::SHORT => &mut self.short[place.index()..],
            _ => &mut self.long[place.index()],
        }
    }

    /// Whether a record can still say where one more list is.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.short.len() <= u32::MAX as usize
    }

    /// Adds a list with `len` operands, and gives its place.
    #[inline(always)]
    pub fn push(&mut self, len: usize, words: &[NodeId], tail: &[NodeId]) -> NodeId {
        if len > OperandLists::SHORT {
            self.long.push([words, tail].concat().into());
            return NodeId::from_index(self.long.len() - 1);
        }
        let place = self.short.len();
        if self.short.capacity() - place < words.len() + tail.len() {
            self.grow();
        }
        self.short.extend_from_slice(words);
        self.short.extend_from_slice(tail);
        NodeId(place as u32)
    }

    /// A large first step saves a small graph its first few reallocations.
    #[cold]
    fn grow(&mut self) {
        self.short.reserve(1024);
    }

    pub fn clear(&mut self) {
        self.short.clear();
        self.long.clear();
    }
}
