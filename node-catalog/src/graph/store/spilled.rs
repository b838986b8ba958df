//! The chains that no bucket holds, in a hash table.

use hashbrown::HashTable;

use super::Store;
use super::bucket::END;

/// The head of a chain for each tag and the low 16 bits of each bucket.
#[derive(Clone, Default)]
pub(super) struct Spilled(HashTable<(u32, u32)>);

impl Spilled {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn reserve(&mut self, chains: usize) {
        self.0.reserve(chains, |entry| spread(entry.0));
    }

    /// Each chain's head, after the low bits of its bucket.
    pub fn heads(&self) -> impl Iterator<Item = (usize, u32)> {
        self.0.iter().map(|&(key, head)| ((key >> 16) as usize, head))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn head(&self, bucket: usize, tag: u16) -> u32 {
        let key = key(bucket, tag);
        self.0.find(spread(key), |entry| entry.0 == key).map_or(END, |entry| entry.1)
    }

    /// Spares the search of a bucket its registers.
    #[inline(never)]
    pub fn head_out_of_line(&self, bucket: usize, tag: u16) -> u32 {
        self.head(bucket, tag)
    }

    /// Makes `id` the head of a chain, and gives the head before it.
    #[inline(never)]
    pub fn push(&mut self, bucket: usize, tag: u16, id: u32) -> u32 {
        let (key, len) = (key(bucket, tag), self.0.len());
        if len == self.0.capacity() && len < 10_000 {
            // Fourfold, since rehashing is much of the cost while the table is in the cache.
            self.reserve(56.max(3 * len));
        }
        let entry = self.0.entry(spread(key), |entry| entry.0 == key, |entry| spread(entry.0));
        core::mem::replace(&mut entry.or_insert((key, END)).get_mut().1, id)
    }

    /// Drops the head of a chain, which `next` follows.
    #[inline(never)]
    pub fn pop(&mut self, bucket: usize, tag: u16, next: u32) {
        let key = key(bucket, tag);
        let entry = self.0.find_entry(spread(key), |entry| entry.0 == key).ok();
        match entry.expect("a back link names its node's chain") {
            entry if next == END => _ = entry.remove(),
            mut entry => entry.get_mut().1 = next,
        }
    }
}

#[inline(always)]
fn key(bucket: usize, tag: u16) -> u32 {
    (bucket as u32) << 16 | u32::from(tag)
}

/// The table wants its low and its top bits well mixed.
#[inline(always)]
fn spread(key: u32) -> u64 {
    u64::from(key).wrapping_mul(Store::MULTIPLIER)
}
