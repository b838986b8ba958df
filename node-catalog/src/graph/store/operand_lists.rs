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
    packed: Vec<NodeId>,
    /// Long lists, so that growing never copies them, and those that an edit has resized, so that the
    /// next can free them. Their places start at [`OWN`].
    own: Vec<OwnList>,
}

#[derive(Clone)]
struct OwnList {
    list: Box<[NodeId]>,
    /// Made when an operand of a long list is first replaced.
    positions: Option<Box<Positions>>,
}

const OWN: usize = 1 << 31;
/// The most operands that a short list has.
const SHORT: usize = 255;
const _: () = assert!(SHORT > Rest::FEW);

impl OwnList {
    fn new(words: &[NodeId], tail: &[NodeId]) -> OwnList {
        OwnList { list: [words, tail].concat().into(), positions: None }
    }
}

impl OperandLists {
    /// The list of the record with these words. It may run on into other lists.
    #[inline(always)]
    pub fn get(&self, &[place, ..]: &[NodeId; 3]) -> &[NodeId] {
        match self.packed.get(place.index()..) {
            Some(list) => list,
            None => &self.own[place.index() - OWN].list,
        }
    }

    /// The list forgets its positions, since the caller may change anything.
    pub fn get_mut(&mut self, &[place, ..]: &[NodeId; 3]) -> &mut [NodeId] {
        let Some(own) = place.index().checked_sub(OWN) else {
            return &mut self.packed[place.index()..];
        };
        self.own[own].positions = None;
        &mut self.own[own].list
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
        if len <= SHORT {
            return substitute(&mut self.get_mut(words)[..len], old, new);
        }
        let OwnList { list, positions } = &mut self.own[place - OWN];
        let key = &mut list[..key_len];
        positions
            .get_or_insert_with(|| Box::new(Positions::new(key, len)))
            .substitute(key, old, new)
    }

    /// The hash of most of a node's words, if it is known. `place` counts only if `len` operands are many.
    #[inline]
    pub fn rest(&self, place: NodeId, len: usize) -> Option<Rest> {
        let long = (len > SHORT).then(|| &self.own[place.index() - OWN])?;
        Some(long.positions.as_ref()?.rest)
    }

    /// Whether a record can still say where one more list is.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.packed.len() < OWN - 2 * SHORT
    }

    /// Adds a list with `len` operands, and gives its place.
    #[inline(always)]
    pub fn push(&mut self, len: usize, words: &[NodeId], tail: &[NodeId]) -> NodeId {
        if len > SHORT {
            return self.push_own(words, tail);
        }
        let place = self.packed.len();
        if self.packed.capacity() - place < words.len() + tail.len() {
            self.grow();
        }
        self.packed.extend_from_slice(words);
        self.packed.extend_from_slice(tail);
        NodeId(place as u32)
    }

    fn push_own(&mut self, words: &[NodeId], tail: &[NodeId]) -> NodeId {
        self.own.push(OwnList::new(words, tail));
        NodeId::from_index(OWN + self.own.len() - 1)
    }

    /// Gives the list at `place` contents of another length, and gives its new place.
    pub fn resize(&mut self, place: NodeId, words: &[NodeId], tail: &[NodeId]) -> NodeId {
        let Some(own) = place.index().checked_sub(OWN) else { return self.push_own(words, tail) };
        self.own[own] = OwnList::new(words, tail);
        place
    }

    /// A large first step saves a small graph its first few reallocations.
    #[cold]
    fn grow(&mut self) {
        self.packed.reserve(1024);
    }

    pub fn clear(&mut self) {
        self.packed.clear();
        self.own.clear();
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
