//! Interned lists of result types.

use alloc::{boxed::Box, vec::Vec};
use core::hash::Hasher;

use hashbrown::HashTable;

use crate::Type;
use crate::attribute::pool::hasher;

#[derive(Clone, Default)]
pub(super) struct TypeLists {
    lists: Vec<Box<[Type]>>,
    numbers: HashTable<u32>,
}

impl TypeLists {
    #[inline]
    pub fn get(&self, number: u32) -> &[Type] {
        &self.lists[number as usize]
    }

    #[inline]
    pub fn intern(&mut self, types: &[Type]) -> u32 {
        // Not `==`, which calls `memcmp` for what is nearly always two words.
        let found = self.numbers.find(hash(types), |&number| self.get(number).iter().eq(types));
        found.copied().unwrap_or_else(|| self.add(types))
    }

    #[cold]
    fn add(&mut self, types: &[Type]) -> u32 {
        let number = self.lists.len() as u32;
        self.lists.push(types.into());
        self.numbers.insert_unique(hash(types), number, |&old| hash(&self.lists[old as usize]));
        number
    }

    pub fn clear(&mut self) {
        self.lists.clear();
        self.numbers.clear();
    }
}

#[inline]
fn hash(types: &[Type]) -> u64 {
    let mut state = hasher();
    types.iter().for_each(|ty| state.write_u64(ty.0.into()));
    state.finish()
}
