//! A chain of nodes through their records, and a Bloom filter of their tags.

use core::hint::select_unpredictable;

use super::{Record, Store};
use crate::NodeId;
use crate::graph::heads::END;

#[derive(Clone, Copy)]
#[repr(align(8))]
pub(super) struct Bucket {
    pub head: u32,
    /// Each member clears its bits, so that `memset` can make empty buckets.
    pub filter: u32,
}

impl Bucket {
    pub const EMPTY: Bucket = Bucket { head: END, filter: !0 };
    pub const SPILLED: Bucket = Bucket { head: END, filter: 0 };

    #[inline(always)]
    pub fn lacks(self, tag: u16) -> bool {
        self.filter & filter_of(tag) != self.filter
    }

    #[inline(always)]
    pub fn is_spilled(self) -> bool {
        self.head == END && self.filter == 0
    }

    /// Makes `id` the head, and gives the head before it.
    #[inline(always)]
    pub fn push(&mut self, tag: u16, id: u32) -> u32 {
        self.filter &= filter_of(tag);
        core::mem::replace(&mut self.head, id)
    }

    /// Drops the head, which `next` follows. Its bits stay in the filter while there are other members.
    #[inline(always)]
    pub fn pop(&mut self, next: u32) {
        *self = select_unpredictable(next == END, Bucket::EMPTY, Bucket { head: next, ..*self });
    }
}

/// The filter of a chain with one member. It has four bits clear.
#[inline(always)]
pub(super) fn filter_of(tag: u16) -> u32 {
    static FILTERS: [u32; 256] = {
        let (mut filters, mut index, mut random) = ([u32::MAX; _], 0, 1u64);
        while index < filters.len() {
            random = random.wrapping_mul(Store::MULTIPLIER);
            filters[index] &= !(1 << (random >> 59));
            index += (filters[index].count_zeros() == 4) as usize;
        }
        filters
    };
    FILTERS[usize::from(tag) % FILTERS.len()]
}

#[inline(always)]
pub(super) fn search(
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

pub(super) fn chain(records: &[Record], head: u32) -> impl Iterator<Item = (usize, &Record)> {
    let entry = |id: u32| Some((id as usize, records.get(id as usize)?));
    core::iter::successors(entry(head), move |(_, record)| entry(record.next))
}
