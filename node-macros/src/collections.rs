//! Lists, maps and sorting that are quick to compile.
//!
//! Every user builds this crate. The standard library's generic code is compiled again for each closure
//! and type of key, and these few functions spare about a third of that.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use proc_macro2::{TokenStream, TokenTree};

/// In place of `collect`.
pub trait Gather: Iterator + Sized {
    fn gather(self) -> Vec<Self::Item> {
        let mut all = Vec::new();
        for item in self {
            all.push(item);
        }
        all
    }

    fn into_stream(self) -> TokenStream
    where
        Self: Iterator<Item = TokenTree>,
    {
        TokenStream::from_iter(self.gather())
    }
}

impl<I: Iterator> Gather for I {}

/// Numbers things by their keys, in the order in which those first appear. All its keys must be of one
/// type, borrowed or not.
pub struct Distinct<T> {
    numbers: HashMap<Vec<u8>, usize>,
    pub items: Vec<T>,
}

impl<T> Distinct<T> {
    /// The number of `key`. If that is new, `item` is added.
    pub fn add(&mut self, key: impl Hash, item: impl FnOnce() -> T) -> usize {
        let number = *self.numbers.entry(bytes_of(key)).or_insert(self.items.len());
        if number == self.items.len() {
            self.items.push(item());
        }
        number
    }

    pub fn get(&self, key: impl Hash) -> Option<&T> {
        Some(&self.items[*self.numbers.get(&bytes_of(key))?])
    }

    pub fn get_or_add(&mut self, key: impl Hash, item: impl FnOnce() -> T) -> &mut T {
        let number = self.add(key, item);
        &mut self.items[number]
    }

    /// Adds `item` if `key` is new, and otherwise gives the item that has it.
    pub fn claim(&mut self, key: impl Hash, item: T) -> Option<&T> {
        let len = self.items.len();
        let number = self.add(key, || item);
        if number < len { Some(&self.items[number]) } else { None }
    }
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Distinct { numbers: HashMap::new(), items: Vec::new() }
    }
}

/// A set of keys.
pub type Seen = Distinct<()>;

impl Seen {
    pub fn is_new(&mut self, key: impl Hash) -> bool {
        self.claim(key, ()).is_none()
    }
}

/// All that `key` writes to a hasher. That differs for unequal keys, since `Hash` is prefix-free.
fn bytes_of(key: impl Hash) -> Vec<u8> {
    struct Recorder(Vec<u8>);

    impl Hasher for Recorder {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend_from_slice(bytes);
        }

        fn finish(&self) -> u64 {
            0
        }
    }

    let mut recorder = Recorder(Vec::new());
    key.hash(&mut recorder);
    recorder.0
}

/// The positions of `items` in the order of their keys. Equal ones keep their order.
pub fn sorted<'a, T, K: Ord>(items: &'a [T], key: impl Fn(&'a T) -> K) -> Vec<usize> {
    fn by(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
        let mut positions = (0..len).gather();
        positions.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
        positions
    }
    by(items.len(), &|a, b| key(&items[a]).cmp(&key(&items[b])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_run_together_stay_apart() {
        let mut seen = Seen::default();
        let keys: [(&[&str], Option<&str>); 5] = [
            (&["ab", "c"], None),
            (&["a", "bc"], None),
            (&["ab"], Some("c")),
            (&["abc"], Some("")),
            (&["abc", ""], None),
        ];
        assert!(keys.iter().all(|key| seen.is_new(key)));
        assert!(!keys.iter().any(|key| seen.is_new(key)));
    }

    #[test]
    fn sorting_keeps_equal_keys_in_order() {
        let items = (0..100).map(|n| n % 2).gather();
        let expected = (0..100).step_by(2).chain((1..100).step_by(2)).gather();
        assert_eq!(sorted(&items, |&item| item), expected);
    }
}
