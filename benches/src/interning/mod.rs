//! Building nodes, against the interners that people write by hand.

pub mod memory_nodes;
pub mod program;
pub mod synthetic;
pub mod trace;
pub mod worst_cases;

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::{FxBuildHasher, FxHashMap};

pub trait Interner<N>: Default {
    fn intern(&mut self, node: N) -> u32;
    fn len(&self) -> usize;
}

pub struct MapAndVec<N>(FxHashMap<N, u32>, Vec<N>);

pub type IndexSet<N> = indexmap::IndexSet<N, FxBuildHasher>;

impl<N> Default for MapAndVec<N> {
    fn default() -> Self {
        MapAndVec(FxHashMap::default(), Vec::new())
    }
}

impl<N: Clone + Eq + Hash> Interner<N> for MapAndVec<N> {
    #[inline]
    fn intern(&mut self, node: N) -> u32 {
        match self.0.entry(node) {
            Entry::Occupied(found) => *found.get(),
            Entry::Vacant(vacant) => {
                self.1.push(vacant.key().clone());
                *vacant.insert(self.1.len() as u32 - 1)
            }
        }
    }

    fn len(&self) -> usize {
        self.1.len()
    }
}

impl<N: Eq + Hash> Interner<N> for IndexSet<N> {
    #[inline]
    fn intern(&mut self, node: N) -> u32 {
        self.insert_full(node).0 as u32
    }

    fn len(&self) -> usize {
        IndexSet::len(self)
    }
}

impl<N: egg::Language> Interner<N> for egg::EGraph<N, ()> {
    #[inline]
    fn intern(&mut self, node: N) -> u32 {
        usize::from(self.add(node)) as u32
    }

    fn len(&self) -> usize {
        self.total_size()
    }
}

#[inline]
pub fn egg_ids<const N: usize>(ids: [u32; N]) -> [egg::Id; N] {
    ids.map(|id| egg::Id::from(id as usize))
}

#[inline]
pub fn ordered(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
