//! Finding a node by its key.
//!
//! A node can only equal another user of its youngest operand, its *anchor*. So its hash chooses a
//! bucket within a window that slides along with the anchor. Anchors are mostly recent, which keeps the
//! window in the cache, and the buckets grow without a rehash.
//!
//! A bucket is the head of a chain through the records, and a Bloom filter of that chain. A crowded one
//! *spills* into a hash table, as those of leaves do in a large graph.

use alloc::vec::Vec;
use core::hash::Hasher;
use core::hint::select_unpredictable;

use hashbrown::HashTable;

use super::{Record, Store};
use crate::attribute::pool::hasher;
use crate::{NodeId, Type};

#[derive(Clone, Default)]
pub(super) struct Index {
    /// Those beyond the end are empty.
    buckets: Vec<Bucket>,
    /// The head of a chain for each [`spilled_hash`].
    spilled: HashTable<(u32, u32)>,
    /// How many leaves have been admitted, up to one more than [`LEAVES`].
    leaves: usize,
}

impl Index {
    pub fn clear(&mut self) {
        self.buckets.clear();
        self.spilled.clear();
        self.leaves = 0;
    }

    #[inline(always)]
    fn has_spilled_leaves(&self, place: Place) -> bool {
        place.is_leaf && self.leaves > LEAVES
    }

    #[inline(never)]
    fn spilled_head(&self, hash: u32) -> u32 {
        self.spilled.find(spread(hash), |entry| entry.0 == hash).map_or(END, |entry| entry.1)
    }

    /// Makes `id` the head of a spilled chain, and gives the head before it.
    #[inline(never)]
    fn spill(&mut self, hash: u32, id: u32) -> u32 {
        let len = self.spilled.len();
        if len == self.spilled.capacity() && len < 10_000 {
            // Fourfold, since rehashing is much of the cost while the table is in the cache.
            self.spilled.reserve(56.max(3 * len), |entry| spread(entry.0));
        }
        let entry = self.spilled.entry(spread(hash), |entry| entry.0 == hash, |it| spread(it.0));
        core::mem::replace(&mut entry.or_insert((hash, END)).get_mut().1, id)
    }
}

#[derive(Clone, Copy)]
#[repr(align(8))]
struct Bucket {
    head: u32,
    /// Each member clears its bits, so that `memset` can make empty buckets.
    filter: u32,
}

impl Bucket {
    const EMPTY: Bucket = Bucket { head: END, filter: !0 };
    const SPILLED: Bucket = Bucket { head: END, filter: 0 };

    #[inline(always)]
    fn lacks(self, tag: u16) -> bool {
        self.filter & filter_of(tag) != self.filter
    }

    #[inline(always)]
    fn is_spilled(self) -> bool {
        self.head == END && self.filter == 0
    }

    /// Makes `id` the head, and gives the head before it.
    #[inline(always)]
    fn push(&mut self, tag: u16, id: u32) -> u32 {
        self.filter &= filter_of(tag);
        core::mem::replace(&mut self.head, id)
    }
}

/// Where a key belongs in the index.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    bucket: usize,
    /// More of the hash. A record keeps it, so it can be spilled without its key.
    tag: u16,
    is_leaf: bool,
}

impl Place {
    #[inline(always)]
    fn new(anchor: NodeId, hash: u64, is_leaf: bool) -> Place {
        let bucket = anchor.index() / IDS_FOR_A_BUCKET + (hash >> (64 - WINDOW_BITS)) as usize;
        Place { bucket, tag: (hash >> (48 - WINDOW_BITS)) as u16, is_leaf }
    }
}

#[inline(always)]
fn spilled_hash(bucket: usize, tag: u16) -> u32 {
    (bucket as u32) << 16 | u32::from(tag)
}

pub(super) const END: u32 = u32::MAX;
const WINDOW_BITS: u32 = 10;
const WINDOW: usize = 1 << WINDOW_BITS;
const IDS_FOR_A_BUCKET: usize = 2;
/// A chain this long takes no node that its filter cannot tell from the others.
const CROWD: usize = 5;
/// Leaves all share the first window. Once there are more than this, they are all spilled.
const LEAVES: usize = WINDOW;

/// One of 256 ways to clear three bits, spread over the 4,960 that there are.
#[inline(always)]
fn filter_of(tag: u16) -> u32 {
    static MASKS: [u32; 256] = {
        let (mut masks, mut index) = ([0; 256], 0);
        let (mut mask, mut seen) = (0b111u64, 0);
        while index < masks.len() {
            if seen == index * 4960 / masks.len() {
                (masks[index], index) = (!mask as u32, index + 1);
            }
            // The next number with as many bits set.
            let carried = mask + (1 << mask.trailing_zeros());
            (mask, seen) = (carried | (mask ^ carried) >> (mask.trailing_zeros() + 2), seen + 1);
        }
        masks
    };
    MASKS[usize::from(tag as u8)]
}

/// The table takes its bucket from the low bits and its own tag from the top seven.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(Store::MULTIPLIER)
}

#[inline(always)]
pub(crate) fn pack(low: NodeId, high: NodeId) -> u64 {
    u64::from(low.0) | u64::from(high.0) << 32
}

#[inline(always)]
pub(crate) fn unpack(pair: u64) -> [NodeId; 2] {
    [NodeId(pair as u32), NodeId((pair >> 32) as u32)]
}

/// A packed pair with the older id low.
#[inline(always)]
pub(crate) fn in_order(pair: u64) -> u64 {
    pair.max(pair.rotate_left(32))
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
    pub fn place(&self, opcode: u16, words: &[NodeId], given: &[Type], attributes: u64) -> Place {
        let mix =
            |state: u64, word: u64| (state.rotate_left(26) ^ word).wrapping_mul(self.multiplier);
        let mut state = u64::from(opcode);
        state = given.iter().fold(state, |state, ty| mix(state, ty.0.into()));
        // The first two count in either order, so a hash need not wait to hear whether they commute.
        let (first, anchor, others) = match *words {
            [a, b, ref others @ ..] => {
                let pair = in_order(pack(a, b));
                (pair, unpack(pair)[1], others)
            }
            [a] => (a.0.into(), a, &[][..]),
            [] => (0, NodeId(0), words),
        };
        let (state, anchor) = match others.len() {
            ..=16 => others.iter().fold((state, anchor), |(state, anchor), &word| {
                (mix(state, word.0.into()), anchor.max(word))
            }),
            _ => (state ^ hash_many(others), anchor),
        };
        // What takes longest to work out comes last.
        Place::new(anchor, mix(state, first ^ attributes), words.is_empty())
    }

    /// The node at `place` that `is_equal` accepts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find(
        &self,
        place: Place,
        mut is_equal: impl FnMut(NodeId, &Record) -> bool,
    ) -> Option<NodeId> {
        let mut head = END;
        if !self.index.has_spilled_leaves(place) {
            head = self.index.buckets.get(place.bucket).filter(|it| !it.lacks(place.tag))?.head;
        }
        if head == END {
            head = self.index.spilled_head(spilled_hash(place.bucket, place.tag));
        }
        search(
            &self.records,
            head,
            #[inline(always)]
            |id, record| record.tag == place.tag && is_equal(id, record),
        )
    }

    /// Adds `record` if the filter rules it out, and otherwise gives the node of its chain that `is_equal`
    /// accepts. It does not branch on which, since that cannot be predicted. `None` has changed nothing.
    #[inline(always)]
    pub fn push_or_find(
        &mut self,
        place: Place,
        record: Record,
        is_equal: impl Fn(&Record) -> bool,
    ) -> Option<NodeId> {
        let (len, records) = (self.records.len(), &mut self.records);
        let bucket = self.index.buckets.get_mut(place.bucket)?;
        if len >= self.id_limit || len == records.capacity() {
            return None;
        }
        records.push(Record { tag: place.tag, next: bucket.head, ..record });
        let is_new = bucket.lacks(place.tag);
        let id = select_unpredictable(is_new, len as u32, bucket.head);
        bucket.push(place.tag, id);
        records.truncate(len + usize::from(is_new));
        // A new record is found at once, as itself.
        let head = records.get(id as usize)?;
        if is_equal(head) {
            return Some(NodeId(id));
        }
        core::hint::cold_path();
        search(records, head.next, |_, record| is_equal(record))
    }

    pub fn index(&mut self, place: Place, id: NodeId) {
        let link = self.admit(place, id);
        let record = &mut self.records[id.index()];
        (record.tag, record.next) = link;
    }

    /// Puts `id` in the index, and gives the tag and the link that its record must have.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn admit(&mut self, place: Place, id: NodeId) -> (u16, u32) {
        if place.is_leaf && self.index.leaves >= LEAVES {
            if self.index.leaves == LEAVES {
                self.spill_leaves();
            }
            return (place.tag, self.index.spill(spilled_hash(place.bucket, place.tag), id.0));
        }
        self.index.leaves += usize::from(place.is_leaf);
        let next = match self.index.buckets.get_mut(place.bucket) {
            Some(bucket) if bucket.lacks(place.tag) => bucket.push(place.tag, id.0),
            _ => self.admit_despite_filter(place.bucket, place.tag, id.0),
        };
        (place.tag, next)
    }

    #[inline(never)]
    fn admit_despite_filter(&mut self, at: usize, tag: u16, id: u32) -> u32 {
        if at >= self.index.buckets.len() {
            // A whole window, and some way ahead of it.
            let len = at.max(self.records.len() / IDS_FOR_A_BUCKET + WINDOW) + 256;
            self.index.buckets.resize(len, Bucket::EMPTY);
        }
        let bucket = self.index.buckets[at];
        if !bucket.is_spilled() {
            // Nodes that have left may still have bits in the filter.
            let (len, filter) = chain(&self.records, bucket.head)
                .fold((0, !0), |(len, filter), (_, it)| (len + 1, filter & filter_of(it.tag)));
            if len < CROWD {
                self.index.buckets[at].filter = filter;
                return self.index.buckets[at].push(tag, id);
            }
            self.spill_members(at, false);
            self.index.buckets[at] = Bucket::SPILLED;
        }
        self.index.spill(spilled_hash(at, tag), id)
    }

    #[cold]
    fn spill_leaves(&mut self) {
        self.index.leaves += 1;
        self.index.spilled.reserve(3 * LEAVES, |entry| spread(entry.0));
        for at in 0..WINDOW {
            if self.index.buckets[at].head != END {
                self.spill_members(at, true);
            }
        }
    }

    /// Moves the members of a bucket to the table. Any that stay are chained anew.
    fn spill_members(&mut self, at: usize, only_leaves: bool) {
        let mut id = core::mem::replace(&mut self.index.buckets[at], Bucket::EMPTY).head;
        while let Some(&record) = self.records.get(id as usize) {
            let stays = only_leaves && !self.key_words(&record, self.row(record.opcode)).is_empty();
            self.records[id as usize].next = match stays {
                true => self.index.buckets[at].push(record.tag, id),
                false => self.index.spill(spilled_hash(at, record.tag), id),
            };
            id = record.next;
        }
    }

    /// Takes a node out of the index, if it is there.
    pub fn unindex(&mut self, place: Place, id: NodeId) {
        let (Index { buckets, spilled, .. }, records) = (&mut self.index, &mut self.records);
        let Some(bucket) = buckets.get_mut(place.bucket) else { return };
        let hash = spilled_hash(place.bucket, place.tag);
        if unchain(records, &mut bucket.head, id) {
            bucket.filter = select_unpredictable(bucket.head == END, !0, bucket.filter);
        } else if let Ok(mut entry) = spilled.find_entry(spread(hash), |entry| entry.0 == hash)
            && unchain(records, &mut entry.get_mut().1, id)
            && entry.get().1 == END
        {
            entry.remove();
        }
    }

    /// How many nodes are in the index.
    pub fn indexed(&self) -> usize {
        let heads = self.index.buckets.iter().map(|bucket| bucket.head);
        let heads = heads.chain(self.index.spilled.iter().map(|entry| entry.1));
        heads.map(|head| chain(&self.records, head).count()).sum()
    }
}

#[inline(always)]
fn search(
    records: &[Record],
    mut id: u32,
    mut accepts: impl FnMut(NodeId, &Record) -> bool,
) -> Option<NodeId> {
    loop {
        let record = records.get(id as usize)?;
        if accepts(NodeId(id), record) {
            return Some(NodeId(id));
        }
        id = record.next;
    }
}

fn chain(records: &[Record], head: u32) -> impl Iterator<Item = (usize, &Record)> {
    let entry = |id: u32| Some((id as usize, records.get(id as usize)?));
    core::iter::successors(entry(head), move |(_, record)| entry(record.next))
}

/// Says whether `id` was in the chain.
#[inline]
fn unchain(records: &mut [Record], head: &mut u32, id: NodeId) -> bool {
    let next = records[id.index()].next;
    if *head == id.0 {
        *head = next;
        return true;
    }
    let previous = chain(records, *head).find(|(_, record)| record.next == id.0).map(|it| it.0);
    previous.inspect(|&previous| records[previous].next = next).is_some()
}
