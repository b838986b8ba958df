//! The operands that do not fit in a record.
//!
//! A node's list is its operands, then their counts, then, if it may have several results, its first
//! id and the number of its list of result types.

use alloc::{boxed::Box, vec::Vec};

use super::place::Rest;
use super::positions::Positions;
use crate::NodeId;

#[derive(Clone, Default)]
pub(crate) struct OperandLists {
    short: Vec<NodeId>,
    /// Each on its own, so that growing never copies them and the allocator can reuse their memory.
    long: Vec<Long>,
}

#[derive(Clone)]
struct Long {
    list: Box<[NodeId]>,
    /// Made when an operand is first replaced.
    positions: Option<Box<Positions>>,
}

const _: () = assert!(OperandLists::SHORT > Rest::FEW);

impl OperandLists {
    /// The most operands that a short list has.
    const SHORT: usize = 255;

    /// The list of the record with these words. It may run on into other lists.
    #[inline(always)]
    pub fn get(&self, &[place, len, _]: &[NodeId; 3]) -> &[NodeId] {
        match len.index() {
            ..=OperandLists::SHORT => &self.short[place.index()..],
            _ => &self.long[place.index()].list,
        }
    }

    /// The list forgets its positions, since the caller may change anything.
    pub fn get_mut(&mut self, &[place, len, _]: &[NodeId; 3]) -> &mut [NodeId] {
        match len.index() {
            ..=OperandLists::SHORT => &mut self.short[place.index()..],
            _ => {
                let long = &mut self.long[place.index()];
                long.positions = None;
                &mut long.list
            }
        }
    }

    /// [`substitute`] in a list whose key has `key_len` words.
    #[inline]
    pub fn substitute(
        &mut self,
        words: &[NodeId; 3],
        key_len: usize,
        old: NodeId,
        new: NodeId,
    ) -> bool {
        let [place, len, _] = words.map(NodeId::index);
        if len <= OperandLists::SHORT {
            return substitute(&mut self.short[place..][..len], old, new);
        }
        let Long { list, positions } = &mut self.long[place];
        let key = &mut list[..key_len];
        positions
            .get_or_insert_with(|| Box::new(Positions::new(key, len)))
            .substitute(key, old, new)
    }

    /// The hash of most of a node's words, if it is known. `place` counts only if `len` operands are many.
    #[inline]
    pub fn rest(&self, place: NodeId, len: usize) -> Option<Rest> {
        let long = (len > OperandLists::SHORT).then(|| &self.long[place.index()])?;
        Some(long.positions.as_ref()?.rest)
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
            self.long.push(Long { list: [words, tail].concat().into(), positions: None });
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

/// Puts `new` wherever `old` is, and says whether it was there already.
#[inline]
pub(crate) fn substitute(ids: &mut [NodeId], old: NodeId, new: NodeId) -> bool {
    ids.iter_mut().fold(false, |had_new, id| {
        let before = core::mem::replace(id, if *id == old { new } else { *id });
        had_new | (before == new)
    })
}
