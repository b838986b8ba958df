//! Leaving the index. Each node knows what points to it, and so needs neither its key nor a search.

use alloc::vec::Vec;
use core::hint::{cold_path, select_unpredictable};

use super::bucket::chain;
use super::index::spilled_key;
use super::place::Place;
use super::{Record, Store};
use crate::NodeId;
use crate::graph::heads::END;

/// Empty until a node first leaves, and kept up to date from then on.
#[derive(Clone, Default)]
pub(super) struct BackLinks(Vec<BackLink>);

/// The node before this one in its chain, or else the chain's bucket.
#[derive(Clone, Copy, PartialEq)]
struct BackLink(u32);

impl BackLink {
    /// Of a node that is not in the index.
    const NONE: BackLink = BackLink(END);
    const BUCKET: u32 = 1 << 31;

    #[inline(always)]
    fn to_bucket(bucket: usize) -> BackLink {
        BackLink(bucket as u32 | BackLink::BUCKET)
    }

    /// Beyond the records if the node is first in its chain.
    #[inline(always)]
    fn record(self) -> usize {
        self.0 as usize
    }

    /// Beyond the buckets unless the node is first in its chain.
    #[inline(always)]
    fn bucket(self) -> usize {
        (self.0 ^ BackLink::BUCKET) as usize
    }
}

impl BackLinks {
    fn new(store: &Store) -> BackLinks {
        // One spare link takes the writes for the ends of chains, in place of a branch.
        let spare = store.records.len();
        let mut links = Vec::with_capacity(spare + spare / 4 + 1);
        links.resize(spare + 1, BackLink::NONE);
        let mut set = |id: u32, link| links[spare.min(id as usize)] = link;
        for (id, record) in (0..).zip(&store.records) {
            set(select_unpredictable(record.is_retired(), END, record.next), BackLink(id));
        }
        store.index.each_head(|bucket, head| set(head, BackLink::to_bucket(bucket)));
        set(END, BackLink::NONE);
        BackLinks(links)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    pub fn are_kept(&self) -> bool {
        !self.0.is_empty()
    }

    #[inline(always)]
    fn get(&self, id: NodeId) -> BackLink {
        self.0.get(id.index()).copied().unwrap_or(BackLink::NONE)
    }

    /// Notes that `id` has become the first of a chain, before `next`.
    #[inline(always)]
    pub fn note_push(&mut self, bucket: usize, id: u32, next: u32) {
        if self.are_kept() {
            cold_path();
            self.push(bucket, id, next);
        }
    }

    #[inline(never)]
    fn push(&mut self, bucket: usize, id: u32, next: u32) {
        if id as usize >= self.0.len() {
            self.0.resize(id as usize + 64, BackLink::NONE);
        }
        self.set_both(next, BackLink(id), id, BackLink::to_bucket(bucket));
    }

    /// Sets the links of `next`, unless the chain ends there, and of `id`.
    #[inline(always)]
    fn set_both(&mut self, next: u32, next_link: BackLink, id: u32, link: BackLink) {
        self.0[select_unpredictable(next == END, id, next) as usize] = next_link;
        self.0[id as usize] = link;
    }
}

impl Store {
    /// Takes a node out of the index, if it is there.
    #[inline]
    pub fn unindex(&mut self, id: NodeId) {
        if !self.index.back_links.are_kept() {
            self.keep_back_links();
        }
        let link = self.index.back_links.get(id);
        if link != BackLink::NONE {
            self.cut(id, link);
        }
    }

    /// The same without making back links. It says whether the node was at `place`.
    pub fn unindex_at(&mut self, id: NodeId, place: Place) -> bool {
        let head = self.head(place).unwrap_or(END);
        let link = match chain(&self.records, head).find(|(_, record)| record.next == id.0) {
            Some((previous, _)) => BackLink(previous as u32),
            None if head == id.0 => BackLink::to_bucket(place.bucket),
            None => return false,
        };
        self.cut(id, link);
        true
    }

    #[inline(always)]
    fn cut(&mut self, id: NodeId, link: BackLink) {
        let Record { tag, next, .. } = *self.record(id);
        if self.index.back_links.are_kept() {
            self.index.back_links.set_both(next, link, id.0, BackLink::NONE);
        }
        self.records[id.index()].next = END;
        if let Some(previous) = self.records.get_mut(link.record()) {
            previous.next = next;
        } else if let Some(bucket) = self.index.buckets.get_mut(link.bucket())
            && bucket.head == id.0
        {
            bucket.pop(next);
        } else {
            self.index.spilled.cut(spilled_key(link.bucket(), tag), next);
        }
    }

    #[cold]
    fn keep_back_links(&mut self) {
        (self.index.back_links, self.direct_limit) = (BackLinks::new(self), 0);
    }

    /// Whether the back links, if there are any, are those that the chains call for.
    pub fn has_right_back_links(&self) -> bool {
        let kept = &self.index.back_links;
        // The table of spilled chains knows only the low bits of a bucket.
        let essence = |BackLink(link)| if link < BackLink::BUCKET { link } else { link | !0xffff };
        !kept.are_kept() || {
            let mut right = (0..).map(NodeId).zip(BackLinks::new(self).0);
            right.all(|(id, link)| essence(link) == essence(kept.get(id)))
        }
    }

    /// A word from what points to `id`, for reading ahead.
    #[inline(always)]
    pub fn peek_chain(&self, id: NodeId) -> u32 {
        let link = self.index.back_links.get(id);
        let record = self.records.get(link.record()).map(|record| &record.next);
        let bucket = self.index.buckets.get(link.bucket()).map(|bucket| &bucket.head);
        *select_unpredictable(record.is_some(), record, bucket).unwrap_or(&0)
    }
}
