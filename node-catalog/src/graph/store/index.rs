//! Finding a node by its key.
//!
//! A node can only equal another user of its youngest operand, its *anchor*. The type check has just
//! read that operand's record, so the record also holds a 16-bit Bloom filter of the nodes anchored
//! there, and the head of a short chain through them. A new node mostly touches nothing else.
//!
//! Leaves, nodes with many operands, and the users of an anchor whose chain is full, go to a hash
//! table. Such an anchor sets every bit of its filter.

use alloc::boxed::Box;
use core::hash::Hasher;

use hashbrown::HashTable;

use super::{Record, Store};
use crate::attribute::pool::hasher;
use crate::{NodeId, Type};

/// Where a key belongs in the index.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    hash: u32,
    anchor: Option<NodeId>,
}

/// Entries keep their hash, so growing reads no record.
pub(super) type FarNodes = HashTable<(u32, NodeId)>;

/// The anchored node last added or found under each of a thousand hashes. A repeated request is
/// mostly a recent one, and so needs no walk along a chain. Every node here is in the index.
#[derive(Clone)]
pub(crate) struct Recent(Box<[u32; 1024]>);

impl Recent {
    pub fn new() -> Recent {
        Recent(Box::new([END; 1024]))
    }

    pub fn clear(&mut self) {
        self.0.fill(END);
    }

    #[inline(always)]
    pub fn get(&self, place: Place) -> NodeId {
        NodeId(self.0[(place.hash >> 22) as usize])
    }

    #[inline(always)]
    pub fn set(&mut self, place: Place, id: NodeId) {
        self.0[(place.hash >> 22) as usize] = id.0;
    }
}

/// A record's part in the index.
#[derive(Clone, Copy)]
pub(super) struct Links {
    /// The newest node anchored here.
    pub head: u32,
    /// The next node with this one's anchor.
    pub next: u32,
}

impl Links {
    pub const NONE: Links = Links { head: END, next: END };
}

const END: u32 = u32::MAX;
const SPILLED: u16 = u16::MAX;
/// The bits of a filter that stay when its record is retired.
pub(super) const SPILLED_WHEN_RETIRED: u16 = 0xff00;
/// A chain this long takes no node that its filter cannot tell from the others.
const CROWD: usize = 3;

/// Masks of three bits, spread over the 560 that there are.
static FILTER_BITS: [u16; 256] = {
    let (mut masks, mut index) = ([0; 256], 0);
    let (mut mask, mut seen) = (0b111u32, 0);
    while index < masks.len() {
        if seen == index * 560 / masks.len() {
            (masks[index], index) = (mask as u16, index + 1);
        }
        // The next number with as many bits set.
        let carried = mask + (1 << mask.trailing_zeros());
        (mask, seen) = (carried | (mask ^ carried) >> (mask.trailing_zeros() + 2), seen + 1);
    }
    masks
};

impl Place {
    #[inline(always)]
    fn filter_bits(self) -> u16 {
        FILTER_BITS[(self.hash >> 24) as usize]
    }

    /// Whether the filter of `anchor` rules this key out.
    #[inline(always)]
    pub fn is_absent_at(self, anchor: &Record) -> bool {
        self.filter_bits() & !anchor.filter != 0
    }

    /// Puts `id` at the head of the chain of `anchor`, and gives what is then next after it.
    #[inline(always)]
    fn chain(self, anchor: &mut Record, id: NodeId) -> u32 {
        anchor.filter |= self.filter_bits();
        core::mem::replace(&mut anchor.links.head, id.0)
    }
}

/// The table takes its bucket from the low bits and its own tag from the top seven.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline(always)]
pub(crate) fn pack(low: NodeId, high: NodeId) -> u64 {
    u64::from(low.0) | u64::from(high.0) << 32
}

fn hash_many(words: &[NodeId]) -> u64 {
    // Four hashers take turns, so that none waits for its last product.
    let (mut states, (rounds, rest)) = ([(); 4].map(|()| hasher()), words.as_chunks::<16>());
    for round in rounds {
        for (state, &[a, b, c, d]) in states.iter_mut().zip(round.as_chunks().0) {
            state.write_u128(u128::from(pack(a, b)) | u128::from(pack(c, d)) << 64);
        }
    }
    let mut state = hasher();
    states.iter().for_each(|part| state.write_u64(part.finish()));
    rest.iter().for_each(|word| state.write_u32(word.0));
    state.finish()
}

impl Store {
    /// 2⁶⁴ over the golden ratio, which spreads ids that are close together the most evenly.
    pub const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

    /// The one definition of a key's hash. `words` are the operands, then their counts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn place(
        &self,
        opcode: u16,
        words: &[NodeId],
        len: usize,
        given: &[Type],
        attributes: u64,
    ) -> Place {
        let mix =
            |state: u64, word: u64| (state.rotate_left(26) ^ word).wrapping_mul(self.multiplier);
        let mut state = u64::from(opcode);
        state = given.iter().fold(state, |state, ty| mix(state, ty.0.into()));
        // The first two count in either order, so a hash need not wait to hear whether they commute.
        let (first, others) = match *words {
            [a, b, ref others @ ..] => (pack(a.min(b), a.max(b)), others),
            [a] => (a.0.into(), &[][..]),
            [] => (0, words),
        };
        // What takes longest to work out comes last.
        let finish = |state| (mix(state, first ^ attributes) >> 32) as u32;
        if others.len() > 16 {
            return Place { hash: finish(state ^ hash_many(others)), anchor: None };
        }
        let hash = finish(others.iter().fold(state, |state, word| mix(state, word.0.into())));
        let anchor = words[..len].iter().fold(0, |youngest, id| youngest.max(id.0));
        Place { hash, anchor: (len > 0).then_some(NodeId(anchor)) }
    }

    /// The node at `place` that `is_equal` accepts. The anchor must be live.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find(
        &self,
        place: Place,
        mut is_equal: impl FnMut(NodeId, &Record) -> bool,
    ) -> Option<NodeId> {
        let anchor = place.anchor.map(|anchor| self.record(anchor));
        if let Some(anchor) = anchor {
            if place.is_absent_at(anchor) {
                return None;
            }
            let recent = self.recent.get(place);
            if self.records.get(recent.index()).is_some_and(
                #[inline(always)]
                |record| is_equal(recent, record),
            ) {
                return Some(recent);
            }
        }
        if anchor.is_none_or(|anchor| anchor.filter == SPILLED) {
            let is_it =
                |&(hash, id): &(u32, NodeId)| hash == place.hash && is_equal(id, self.record(id));
            if let Some(&(_, id)) = self.far.find(spread(place.hash), is_it) {
                return Some(id);
            }
        }
        let mut id = anchor?.links.head;
        loop {
            let record = self.records.get(id as usize)?;
            if is_equal(NodeId(id), record) {
                return Some(NodeId(id));
            }
            id = record.links.next;
        }
    }

    pub fn index(&mut self, place: Place, id: NodeId) {
        self.records[id.index()].links.next = self.admit(place, id);
    }

    /// Puts `id` in the index, and gives what its record must have as its next link.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn admit(&mut self, place: Place, id: NodeId) -> u32 {
        self.note_found(place, id);
        match place.anchor {
            Some(anchor) if place.is_absent_at(self.record(anchor)) || !self.is_crowded(anchor) => {
                place.chain(&mut self.records[anchor.index()], id)
            }
            _ => {
                self.index_far(place, id);
                END
            }
        }
    }

    /// Makes the node at `place` a recent one.
    #[inline(always)]
    pub fn note_found(&mut self, place: Place, id: NodeId) {
        if place.anchor.is_some() {
            self.recent.set(place, id);
        }
    }

    /// Adds a record whose key the filter of its anchor has ruled out, unless there is no room for it.
    #[inline(always)]
    pub fn push_absent(
        &mut self,
        place: Place,
        anchor: usize,
        mut record: Record,
    ) -> Option<NodeId> {
        let id = self.records.len();
        record.links.next = self.records.get(anchor)?.links.head;
        if id >= self.id_limit || self.records.len() == self.records.capacity() {
            return None;
        }
        let id = NodeId(id as u32);
        self.records.push(record);
        place.chain(&mut self.records[anchor], id);
        self.recent.set(place, id);
        Some(id)
    }

    fn chain_of(&self, anchor: &Record) -> impl Iterator<Item = (u32, &Record)> {
        let entry = |id: u32| Some((id, self.records.get(id as usize)?));
        core::iter::successors(entry(anchor.links.head), move |(_, record)| {
            entry(record.links.next)
        })
    }

    fn is_crowded(&self, anchor: NodeId) -> bool {
        let anchor = self.record(anchor);
        anchor.filter == SPILLED || self.chain_of(anchor).nth(CROWD - 1).is_some()
    }

    #[inline(never)]
    fn index_far(&mut self, place: Place, id: NodeId) {
        if let Some(anchor) = place.anchor {
            self.records[anchor.index()].filter = SPILLED;
        }
        let rehash = |&(hash, _): &(u32, NodeId)| spread(hash);
        if self.far.len() == self.far.capacity() && self.far.len() < 2000 {
            // Fourfold, since rehashing is much of the cost of a small graph's leaves.
            self.far.reserve(56.max(3 * self.far.len()), rehash);
        }
        self.far.insert_unique(spread(place.hash), (place.hash, id), rehash);
    }

    /// Takes a node out of the index, if it is there. Its bits stay in the filter.
    pub fn unindex(&mut self, place: Place, id: NodeId) {
        if let Some(anchor) = place.anchor {
            if self.recent.get(place) == id {
                self.recent.set(place, NodeId(END));
            }
            let (record, next) = (self.record(anchor), self.record(id).links.next);
            // A retired anchor has given its links to other use.
            if !record.is_retired() {
                if record.links.head == id.0 {
                    return self.records[anchor.index()].links.head = next;
                }
                if let Some((previous, _)) =
                    { self.chain_of(record).find(|(_, record)| record.links.next == id.0) }
                {
                    return self.records[previous as usize].links.next = next;
                }
            }
            if record.filter & SPILLED_WHEN_RETIRED != SPILLED_WHEN_RETIRED {
                return;
            }
        }
        if let Ok(entry) = self.far.find_entry(spread(place.hash), |&(_, found)| found == id) {
            entry.remove();
        }
    }

    /// How many nodes are in the index.
    pub fn indexed(&self) -> usize {
        let live = self.records.iter().filter(|record| !record.is_retired());
        live.map(|record| self.chain_of(record).count()).sum::<usize>() + self.far.len()
    }
}
