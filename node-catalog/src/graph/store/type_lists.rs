//! Interned lists of result types.

use alloc::vec::Vec;
use core::hash::Hasher;

use super::Store;
use crate::Type;
use crate::attribute::pool::hasher;
use crate::graph::heads::{END, Heads};

#[derive(Clone, Default)]
pub(super) struct TypeLists {
    /// Each list is the next with its hash, its length, then its types. Its number is where it starts.
    lists: Vec<Type>,
    numbers: Heads,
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
        let start = number as usize + 2;
        &self.lists[start..][..self.lists[start - 1].0 as usize]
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
        let mut state = hasher();
        types.iter().for_each(|ty| state.write_u32(ty.0));
        let hash = state.finish() as u32;
        let mut number = self.numbers.get_out_of_line(hash);
        while number != END && self.get(number) != types {
            number = self.lists[number as usize].0;
        }
        if number == END {
            number = self.lists.len() as u32;
            self.lists.reserve(16 + types.len());
            let header = [Type(self.numbers.push(hash, number)), Type(types.len() as u32)];
            self.lists.extend_from_slice(&header);
            self.lists.extend_from_slice(types);
        }
        number
    }

    pub fn clear(&mut self) {
        self.lists.clear();
        self.numbers.clear();
        self.recent.fill((0, 0));
    }
}
