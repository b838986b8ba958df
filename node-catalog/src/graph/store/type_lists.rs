//! Interned lists of result types.

use alloc::vec::Vec;
use core::hash::Hasher;

use hashbrown::HashTable;

use super::Store;
use crate::Type;
use crate::attribute::pool::hasher;

#[derive(Clone, Default)]
pub(super) struct TypeLists {
    /// Each list is its length, then its types. Its number is where it starts.
    lists: Vec<Type>,
    numbers: HashTable<u32>,
    /// The last pair of types, and its number, for each of a few hashes. The bits of a pair are
    /// inverted, so that zero is none.
    recent: [(u64, u32); 8],
}

impl TypeLists {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.lists.is_empty()
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> &[Type] {
        list(&self.lists, number)
    }

    #[inline(always)]
    pub fn intern(&mut self, types: &[Type]) -> u32 {
        let &[a, b] = types else { return self.find_or_add(types) };
        let pair = !(u64::from(a.0) | u64::from(b.0) << 32);
        let slot = (pair.wrapping_mul(Store::MULTIPLIER) >> 61) as usize;
        if self.recent[slot].0 != pair {
            core::hint::cold_path();
            self.recent[slot] = (pair, self.find_or_add(&[a, b]));
        }
        self.recent[slot].1
    }

    #[inline(never)]
    fn find_or_add(&mut self, types: &[Type]) -> u32 {
        if let Some(&number) = self.numbers.find(hash(types), |&number| self.get(number) == types) {
            return number;
        }
        let number = self.lists.len() as u32;
        self.lists.reserve(16 + types.len());
        self.lists.push(Type(types.len() as u32));
        self.lists.extend(types);
        self.numbers.insert_unique(hash(types), number, |&old| hash(list(&self.lists, old)));
        number
    }

    pub fn clear(&mut self) {
        self.lists.clear();
        self.numbers.clear();
        self.recent.fill((0, 0));
    }
}

#[inline(always)]
fn list(lists: &[Type], number: u32) -> &[Type] {
    &lists[number as usize + 1..][..lists[number as usize].0 as usize]
}

#[inline(always)]
fn hash(types: &[Type]) -> u64 {
    let mut state = hasher();
    types.iter().for_each(|ty| state.write_u32(ty.0));
    state.finish()
}
