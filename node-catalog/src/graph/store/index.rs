//! Finding a node by its key.
//!
//! A node can only equal another user of its youngest operand, its *anchor*. The type check has
//! just read that operand's record, so the record also holds three slots for the nodes anchored
//! there: five bits of hash and 21 bits of distance each. Most requests touch nothing else.
//!
//! Leaves, users that are too far away (or older, after an edit) and a fourth user go to a hash
//! table. The anchor then notes that the table must be asked too.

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

/// The slots of one anchor, newest in the low bits. An empty slot has tag zero.
#[derive(Clone, Copy)]
pub(super) struct Near {
    pub tags: u16,
    pub distances: u64,
}

impl Near {
    const TAG_BITS: u32 = 5;
    const DISTANCE_BITS: u32 = 21;
    const MAX_DISTANCE: u32 = (1 << Near::DISTANCE_BITS) - 1;
    /// The lowest bit of each tag.
    const ONES: u16 = 0b00001_00001_00001;
    const OLDEST: u16 = 0b11111 << (2 * Near::TAG_BITS);
    pub const SPILLED: u16 = 1 << 15;

    #[inline(always)]
    pub fn of(record: &Record) -> Near {
        let [low, high] = record.near_distances;
        Near { tags: record.near_tags, distances: u64::from(low) | u64::from(high) << 32 }
    }

    #[inline(always)]
    pub fn store(self, record: &mut Record) {
        record.near_tags = self.tags;
        record.near_distances = [self.distances as u32, (self.distances >> 32) as u32];
    }

    /// The top bit of each tag that equals `tag`.
    #[inline(always)]
    fn matching(self, tag: u16) -> u16 {
        let (low, high) = (Near::ONES * 0b01111, Near::ONES * 0b10000);
        let difference = self.tags ^ (tag * Near::ONES);
        !(((difference & low) + low) | difference) & high
    }

    /// The distance in the slot of the lowest bit of `matches`.
    #[inline(always)]
    fn distance(self, matches: u16) -> u32 {
        // Takes bits 4, 9 and 14 to shifts 0, 21 and 42.
        let shift = ((matches.trailing_zeros() - 4) * 17) >> 2;
        (self.distances >> shift) as u32 & Near::MAX_DISTANCE
    }
}

impl Place {
    #[inline(always)]
    fn tag(self) -> u16 {
        ((self.hash >> (32 - Near::TAG_BITS)) as u16).max(1)
    }
}

/// The table takes its bucket from the low bits and its own tag from the top seven.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Store {
    /// The one definition of a key's hash. `words` are the operands, then their counts.
    #[inline(always)]
    pub fn place(
        &self,
        opcode: u16,
        words: &[NodeId],
        len: usize,
        given: &[Type],
        attributes: u64,
    ) -> Place {
        let mut state = hasher();
        let pack = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let (pairs, rest) = words.as_chunks();
        state.write_u64(attributes ^ pack(opcode.into(), rest.first().map_or(0, |word| word.0)));
        pairs.iter().for_each(|[a, b]: &[NodeId; 2]| state.write_u64(pack(a.0, b.0)));
        given.iter().for_each(|ty| state.write_u64(ty.0.into()));
        let anchor = words[..len].iter().map(|word| word.0).max().map(NodeId);
        Place { hash: state.finish() as u32 & self.hash_mask, anchor }
    }

    /// The node at `place` that `is_equal` accepts. The anchor must be live.
    #[inline(always)]
    pub fn find(
        &self,
        place: Place,
        mut is_equal: impl FnMut(NodeId, &Record) -> bool,
    ) -> Option<NodeId> {
        if let Some(anchor) = place.anchor {
            let near = self.near(anchor);
            let mut matches = near.matching(place.tag());
            while matches != 0 {
                let id = NodeId(anchor.0 + near.distance(matches));
                if is_equal(id, self.record(id)) {
                    return Some(id);
                }
                matches &= matches - 1;
            }
            if near.tags & Near::SPILLED == 0 {
                return None;
            }
        }
        let found = self.far.find(spread(place.hash), |&(hash, id)| {
            hash == place.hash && is_equal(id, self.record(id))
        });
        found.map(|&(_, id)| id)
    }

    #[inline(always)]
    pub fn index(&mut self, place: Place, id: NodeId) {
        if let Some(anchor) = place.anchor {
            let record = &mut self.records[anchor.index()];
            let (near, distance) = (Near::of(record), id.0.wrapping_sub(anchor.0));
            if near.tags & (Near::OLDEST | Near::SPILLED) == 0 && distance <= Near::MAX_DISTANCE {
                let tags = near.tags << Near::TAG_BITS | place.tag();
                let distances = near.distances << Near::DISTANCE_BITS | u64::from(distance);
                return Near { tags, distances }.store(record);
            }
            record.near_tags |= Near::SPILLED;
        }
        self.index_far(place.hash, id);
    }

    #[inline(never)]
    fn index_far(&mut self, hash: u32, id: NodeId) {
        let rehash = |&(hash, _): &(u32, NodeId)| spread(hash);
        if self.far.capacity() == 0 {
            // Saves a small graph its first four rehashes.
            self.far.reserve(56, rehash);
        }
        self.far.insert_unique(spread(hash), (hash, id), rehash);
    }

    /// Takes a node out of the index, if it is there.
    pub fn unindex(&mut self, place: Place, id: NodeId) {
        if let Some(anchor) = place.anchor {
            let record = &mut self.records[anchor.index()];
            let near = Near::of(record);
            // A retired anchor has given its slots to other use.
            let mut matches = if record.is_retired() { 0 } else { near.matching(place.tag()) };
            while matches != 0 {
                if anchor.0 + near.distance(matches) == id.0 {
                    record.near_tags &= !(0b11111 << (matches.trailing_zeros() - 4));
                    return;
                }
                matches &= matches - 1;
            }
            if near.tags & Near::SPILLED == 0 {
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
        let near = live.map(|record| 3 - Near::of(record).matching(0).count_ones() as usize);
        near.sum::<usize>() + self.far.len()
    }
}
