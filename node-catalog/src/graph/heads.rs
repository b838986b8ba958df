//! A hash table of chains whose links are kept elsewhere.

use hashbrown::HashTable;

use super::store::Store;

/// Ends a chain.
pub(super) const END: u32 = u32::MAX;

/// The head of a chain for each key.
#[derive(Clone, Debug, Default)]
pub(super) struct Heads(HashTable<(u32, u32)>);

impl Heads {
    pub const fn new() -> Heads {
        Heads(HashTable::new())
    }

    pub fn clear(&mut self) {
        // Clearing costs the capacity, which one large use must not leave to all later ones.
        if !self.0.is_empty() && self.0.capacity() > 64 * (self.0.len() + 256) {
            *self = Heads::new();
        }
        self.0.clear();
    }

    pub fn reserve(&mut self, chains: usize) {
        self.0.reserve(chains, |entry| spread(entry.0));
    }

    /// Each key with its head.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32)> {
        self.0.iter().copied()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(&self, key: u32) -> u32 {
        self.0.find(spread(key), |entry| entry.0 == key).map_or(END, |entry| entry.1)
    }

    /// Spares the caller its registers.
    #[inline(never)]
    pub fn get_out_of_line(&self, key: u32) -> u32 {
        self.get(key)
    }

    /// Makes `head` the first of a chain, and gives the head before it.
    #[inline(never)]
    pub fn push(&mut self, key: u32, head: u32) -> u32 {
        core::mem::replace(self.head(key), head)
    }

    /// The caller must not leave it at `END`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn head(&mut self, key: u32) -> &mut u32 {
        let len = self.0.len();
        if len == self.0.capacity() && len < 10_000 {
            // Fourfold, since rehashing is much of the cost while the table is in the cache.
            self.reserve(56.max(3 * len));
        }
        let entry = self.0.entry(spread(key), |entry| entry.0 == key, |entry| spread(entry.0));
        &mut entry.or_insert((key, END)).into_mut().1
    }

    /// Drops all that a chain has before `rest`, and gives what was its head.
    #[inline(never)]
    pub fn cut(&mut self, key: u32, rest: u32) -> u32 {
        match self.0.find_entry(spread(key), |entry| entry.0 == key) {
            Ok(entry) if rest == END => entry.remove().0.1,
            Ok(mut entry) => core::mem::replace(&mut entry.get_mut().1, rest),
            Err(_) => END,
        }
    }
}

/// The table wants its low and its top bits well mixed.
#[inline(always)]
fn spread(key: u32) -> u64 {
    u64::from(key).wrapping_mul(Store::MULTIPLIER)
}
