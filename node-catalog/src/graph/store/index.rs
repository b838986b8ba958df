//! Finding a node by its key.
//!
//! A node can only equal another user of its youngest operand, its *anchor*. The type check has
//! just read that operand's record, so the record also holds three slots for the nodes anchored
//! there: five bits of hash and 21 bits of distance each. Most requests touch nothing else.
//!
//! Leaves, users that are too far away (or older, after an edit) and a fourth user go to a hash
//! table. The anchor then notes that the table must be asked too.

use core::hash::Hasher;
use core::hint::select_unpredictable;

use hashbrown::HashTable;

use super::{Record, Store};
use crate::attribute::pool::hasher;
use crate::{NodeId, Type};

/// Where a key belongs in the index.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    hash: u32,
    tag: u16,
    anchor: Option<NodeId>,
}

/// Entries keep their hash, so growing reads no record.
pub(super) type FarNodes = HashTable<(u32, NodeId)>;

/// The slots of one anchor, newest in the low bits. An empty slot is all zeros.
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
        Near { tags: record.near_tags, distances: record.near_distances }
    }

    #[inline(always)]
    pub fn store(self, record: &mut Record) {
        (record.near_tags, record.near_distances) = (self.tags, self.distances);
    }

    /// The slots with one more user, if `refusal` is zero for it.
    #[inline(always)]
    fn with(self, tag: u16, distance: u32) -> Near {
        let distances = self.distances << Near::DISTANCE_BITS | u64::from(distance);
        Near { tags: self.tags << Near::TAG_BITS | tag, distances }
    }

    /// Zero if a user at `distance` can have a slot.
    #[inline(always)]
    fn refusal(self, distance: u32) -> u32 {
        u32::from(self.tags & (Near::OLDEST | Near::SPILLED)) | distance & !Near::MAX_DISTANCE
    }

    /// The top bit of each tag that equals `tag`.
    #[inline(always)]
    fn matching(self, tag: u16) -> u16 {
        let (low, high) = (Near::ONES * 0b01111, Near::ONES * 0b10000);
        let difference = self.tags ^ (tag * Near::ONES);
        !(((difference & low) + low) | difference) & high
    }

    /// Where the distance is for the lowest bit of `matches`. With none it is the top bit, which is clear.
    #[inline(always)]
    fn shift(matches: u16) -> u32 {
        // Takes bits 4, 9, 14 and 19 to 0, 21, 42 and 63.
        ((u32::from(matches) >> 4 | 1 << 15).trailing_zeros() * 17) >> 2
    }

    #[inline(always)]
    fn distance(self, matches: u16) -> u32 {
        (self.distances >> Near::shift(matches)) as u32 & Near::MAX_DISTANCE
    }
}

/// The table takes its bucket from the low bits and its own tag from the top seven.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Store {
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
        let rest = given.iter().fold(attributes, |rest, ty| rest.rotate_left(21) ^ u64::from(ty.0));
        let mut state = hasher();
        let pack = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let (pairs, odd) = words.as_chunks();
        state.write_u64(rest ^ pack(odd.first().map_or(0, |word| word.0), opcode.into()));
        if pairs.len() <= 16 {
            pairs.iter().for_each(|[a, b]: &[NodeId; 2]| state.write_u64(pack(a.0, b.0)));
        } else {
            // The hasher is far quicker on bytes, which safe code can only get by copying.
            for chunk in words.chunks(256) {
                let mut bytes = [[0; 4]; 256];
                bytes.iter_mut().zip(chunk).for_each(|(bytes, word)| *bytes = word.0.to_ne_bytes());
                state.write(bytes[..chunk.len()].as_flattened());
            }
        }
        let anchor = words[..len].iter().fold(0, |youngest, id| youngest.max(id.0 as i32));
        Place {
            hash: state.finish() as u32 & self.hash_mask,
            tag: self.tag(opcode, words, rest as u32),
            anchor: (len > 0).then_some(NodeId(anchor as u32)),
        }
    }

    /// Five bits that tell an anchor's users apart. A sum, so that it need not wait for commutative
    /// operands to be ordered.
    #[inline(always)]
    fn tag(&self, opcode: u16, words: &[NodeId], rest: u32) -> u16 {
        let sum =
            words.iter().fold(rest ^ u32::from(opcode) << 13, |sum, word| sum.wrapping_add(word.0));
        (((sum.wrapping_mul(0x9e37_79b1) & self.hash_mask) >> (32 - Near::TAG_BITS)) as u16).max(1)
    }

    /// Finds or adds a record whose key is its opcode and first `N` words, with no branch on which it is.
    /// Gives `None`, and changes nothing, if one look at the anchor's slots does not settle it.
    #[inline(always)]
    pub fn find_or_push<const N: usize>(&mut self, anchor: usize, new: Record) -> Option<NodeId> {
        let (len, tag) = (self.records.len(), self.tag(new.opcode, &new.words[..N], 0));
        let near = Near::of(self.records.get(anchor)?);
        let matches = near.matching(tag);
        // With no match this is the anchor itself, which is then not the node.
        let candidate = anchor + near.distance(matches) as usize;
        let found = self.records.get(candidate)?;
        let difference = (0..N).fold(u32::from(found.opcode ^ new.opcode), |bits, n| {
            bits | found.words[n].0 ^ new.words[n].0
        });
        let (is_new, distance) = (difference != 0, (len - anchor) as u32);
        let doubt = near.refusal(distance) | u32::from(matches & matches.wrapping_sub(1));
        if u64::from(doubt) * u64::from(difference) != 0 {
            return None;
        }
        let updated = near.with(tag, distance);
        let record = &mut self.records[anchor];
        record.near_tags = select_unpredictable(is_new, updated.tags, near.tags);
        record.near_distances = select_unpredictable(is_new, updated.distances, near.distances);
        self.records.push(new);
        self.records.truncate(len + usize::from(is_new));
        Some(NodeId(select_unpredictable(is_new, len, candidate) as u32))
    }

    /// The node at `place` that `is_equal` accepts. The anchor must be live.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find(
        &self,
        place: Place,
        mut is_equal: impl FnMut(NodeId, &Record) -> bool,
    ) -> Option<NodeId> {
        if let Some(anchor) = place.anchor {
            let near = self.near(anchor);
            let mut matches = near.matching(place.tag);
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn index(&mut self, place: Place, id: NodeId) {
        if let Some(anchor) = place.anchor {
            let record = &mut self.records[anchor.index()];
            let (near, distance) = (Near::of(record), id.0.wrapping_sub(anchor.0));
            if near.refusal(distance) == 0 {
                return near.with(place.tag, distance).store(record);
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
            let mut matches = if record.is_retired() { 0 } else { near.matching(place.tag) };
            while matches != 0 {
                if anchor.0 + near.distance(matches) == id.0 {
                    record.near_tags &= !(0b11111 << (matches.trailing_zeros() - 4));
                    record.near_distances &=
                        !(u64::from(Near::MAX_DISTANCE) << Near::shift(matches));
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
