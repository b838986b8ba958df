//! Finding a node by its key.
//!
//! Its [`Place`] names a [`Bucket`]. A crowded bucket *spills* its nodes into a hash table, and so do
//! all leaves once there are many. Leaves that declare types are always there.

use alloc::vec::Vec;
use core::hint::{cold_path, select_unpredictable};

use super::back_links::BackLinks;
use super::bucket::{Bucket, chain, filter_of, search};
use super::place::{IDS_FOR_A_BUCKET, Place, WINDOW};
use super::{Record, Store};
use crate::NodeId;
use crate::graph::heads::{END, Heads};

/// A chain this long takes no node that its filter cannot tell from the others. A pass that gives
/// every node four more users stays below it.
const CROWD: usize = 12;
/// With more leaves than this, their chains would take longer to search than the table.
const LEAVES: usize = WINDOW;

#[derive(Clone, Default)]
pub(super) struct Index {
    /// Those beyond the end are empty.
    pub buckets: Vec<Bucket>,
    /// A chain for each [`spilled_key`].
    pub spilled: Heads,
    /// How many leaves have been admitted, up to one more than [`LEAVES`].
    leaves: usize,
    pub back_links: BackLinks,
}

impl Index {
    pub fn clear(&mut self) {
        self.buckets.clear();
        self.spilled.clear();
        self.leaves = 0;
        self.back_links.clear();
    }

    #[inline(always)]
    fn has_spilled_leaves(&self, place: Place) -> bool {
        place.is_leaf && self.leaves > LEAVES
    }

    /// Visits each bucket with the first node of its chain, then the same for spilled chains. Those have
    /// the low bits of a bucket. It may visit empty chains too.
    #[inline]
    pub fn each_head(&self, mut visit: impl FnMut(usize, u32)) {
        // Most of a small graph's buckets are empty.
        for (start, run) in (0..).step_by(4).zip(self.buckets.chunks(4)) {
            if run.iter().fold(END, |all, bucket| all & bucket.head) != END {
                (start..).zip(run).for_each(|(at, bucket)| visit(at, bucket.head));
            }
        }
        self.spilled.iter().for_each(|(key, head)| visit((key >> 16) as usize, head));
    }
}

#[inline(always)]
pub(super) fn spilled_key(bucket: usize, tag: u16) -> u32 {
    (bucket as u32) << 16 | u32::from(tag)
}

impl Store {
    /// The node at `place` that `is_equal` accepts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find(
        &self,
        place: Place,
        mut is_equal: impl FnMut(NodeId, &Record) -> bool,
    ) -> Option<NodeId> {
        search(
            &self.records,
            self.head(place)?,
            #[inline(always)]
            |id, record| record.tag == place.tag && is_equal(id, record),
        )
    }

    /// The start of the chain that has the nodes at `place`, unless a filter says that there are none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn head(&self, place: Place) -> Option<u32> {
        let (key, mut head) = (spilled_key(place.bucket, place.tag), END);
        if place.is_type {
            return Some(self.index.spilled.get(key));
        }
        if !self.index.has_spilled_leaves(place) {
            head = self.index.buckets.get(place.bucket).filter(|it| !it.lacks(place.tag))?.head;
        }
        Some(if head == END { self.index.spilled.get_out_of_line(key) } else { head })
    }

    /// Adds `record` if the filter rules it out, and otherwise gives the node of its chain that `is_equal`
    /// accepts. It does not branch on which, since that cannot be predicted. `None` has changed nothing.
    /// The caller sees to the limit on ids, and to [`Store::note_push`].
    #[inline(always)]
    pub fn push_or_find(
        &mut self,
        place: Place,
        record: Record,
        is_equal: impl Fn(&Record) -> bool,
    ) -> Option<NodeId> {
        let (len, records) = (self.records.len(), &mut self.records);
        let bucket = self.index.buckets.get_mut(place.bucket)?;
        if len == records.capacity() {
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
        cold_path();
        search(records, head.next, |_, record| is_equal(record))
    }

    /// Does what [`Store::push_or_find`] could not, for a `record` that is no leaf. The caller sees to the
    /// limit on ids.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find_or_admit(
        &mut self,
        place: Place,
        record: Record,
        is_equal: impl Fn(&Record) -> bool,
    ) -> NodeId {
        let id = NodeId(self.records.len() as u32);
        let next = if self.index.buckets.get(place.bucket).is_some_and(|it| it.is_spilled()) {
            let head = self.index.spilled.head(spilled_key(place.bucket, place.tag));
            if let Some(found) = search(&self.records, *head, |_, other| is_equal(other)) {
                return found;
            }
            self.index.back_links.note_push(place.bucket, id.0, *head);
            core::mem::replace(head, id.0)
        } else if let Some(found) = self.find(place, |_, other| is_equal(other)) {
            return found;
        } else {
            self.admit(place, id).1
        };
        self.push(Record { tag: place.tag, next, ..record });
        id
    }

    /// Follows [`Store::push_or_find`], which gave `id` when there were `len` ids.
    #[inline(always)]
    pub fn note_push(&mut self, place: Place, id: NodeId, len: usize) {
        // In this order, since whether the node is new cannot be predicted.
        if self.index.back_links.are_kept() && id.index() == len {
            self.index.back_links.note_push(place.bucket, id.0, self.records[len].next);
        }
    }

    #[inline]
    pub fn index(&mut self, place: Place, id: NodeId) {
        let link = self.admit(place, id);
        let record = &mut self.records[id.index()];
        (record.tag, record.next) = link;
    }

    /// Puts `id` in the index, and gives the tag and the link that its record must have.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn admit(&mut self, place: Place, id: NodeId) -> (u16, u32) {
        let next = if place.is_type || place.is_leaf && self.index.leaves >= LEAVES {
            if self.index.leaves == LEAVES {
                self.spill_leaves();
            }
            self.index.spilled.push(spilled_key(place.bucket, place.tag), id.0)
        } else {
            self.index.leaves += usize::from(place.is_leaf);
            match self.index.buckets.get_mut(place.bucket) {
                Some(bucket) if bucket.lacks(place.tag) => bucket.push(place.tag, id.0),
                _ => {
                    cold_path();
                    self.admit_despite_filter(place.bucket, place.tag, id.0)
                }
            }
        };
        self.index.back_links.note_push(place.bucket, id.0, next);
        (place.tag, next)
    }

    #[inline(never)]
    fn admit_despite_filter(&mut self, at: usize, tag: u16, id: u32) -> u32 {
        if at >= self.index.buckets.len() {
            // A whole window, and some way ahead of it.
            let len = at.max(self.records.len() / IDS_FOR_A_BUCKET + WINDOW) + 256;
            self.index.buckets.resize(len, Bucket::EMPTY);
            self.review_short_types();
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
        self.index.spilled.push(spilled_key(at, tag), id)
    }

    #[cold]
    fn spill_leaves(&mut self) {
        self.index.leaves += 1;
        self.index.spilled.reserve(3 * LEAVES);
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
            let next = match stays {
                true => self.index.buckets[at].push(record.tag, id),
                false => self.index.spilled.push(spilled_key(at, record.tag), id),
            };
            self.records[id as usize].next = next;
            self.index.back_links.note_push(at, id, next);
            id = record.next;
        }
    }

    /// A word from a place's bucket, for reading ahead.
    #[inline(always)]
    pub fn peek_bucket(&self, place: Place) -> u32 {
        self.index.buckets.get(place.bucket).map_or(0, |bucket| bucket.head)
    }

    /// How many nodes in the index `counts` accepts.
    pub fn count_indexed(&self, counts: impl Fn(NodeId) -> bool) -> usize {
        let (mut count, counts) = (0, |&(id, _): &(usize, _)| counts(NodeId::from_index(id)));
        self.index.each_head(|_, head| count += chain(&self.records, head).filter(counts).count());
        count
    }
}
