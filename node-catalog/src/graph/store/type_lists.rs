//! Interned lists of result types.

use alloc::vec::Vec;
use core::hash::Hasher;

use hashbrown::HashTable;

use crate::Type;
use crate::attribute::pool::hasher;

#[derive(Clone, Default)]
pub(super) struct TypeLists {
    /// Each list is its length, then its types. Its number is where it starts.
    lists: Vec<Type>,
    numbers: HashTable<u32>,
    /// The number last given for each of a few hashes.
    recent: [u32; 8],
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
        let sum = types.iter().fold(0u32, |sum, ty| sum.wrapping_add(ty.0));
        let slot = (sum.wrapping_mul(0x9e37_79b9) >> 29) as usize;
        let stored =
            self.lists.get(self.recent[slot] as usize..).and_then(|rest| rest.get(..=types.len()));
        if !stored.is_some_and(|list| {
            list[0].0 as usize == types.len() && list[1..].iter().zip(types).all(|(a, b)| a == b)
        }) {
            self.recent[slot] = self.find_or_add(types);
        }
        self.recent[slot]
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
        self.recent.fill(0);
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
