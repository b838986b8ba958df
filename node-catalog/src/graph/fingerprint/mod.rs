//! A hash of all that a node depends on, in which no id appears.
//!
//! Nodes are numbered as a breadth-first walk from the root meets them, and each is hashed as its
//! label and the numbers of its dependencies. So loops need no special case, and `f(u, u)` differs
//! from `f(u, v)` even if `u` and `v` look alike. Only commutative operands, which are stored in the
//! order of their ids, leave the walk a choice. It decides by structure alone.

mod outline;
mod partition;

use alloc::{vec, vec::Vec};
use core::cmp::Ordering;
use core::fmt;

use xxhash_rust::xxh3::Xxh3Default;

use self::outline::{Edge, Outline};
use self::partition::Partition;
use crate::{AnyGraph, Error, NodeId};

/// A 128-bit hash of a node and all that it depends on. It prints as 32 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint(pub u128);

impl AnyGraph {
    /// A key for code caches: a hash of the opcodes, attributes (merged ones too), types and edges of
    /// all that `id` depends on.
    ///
    /// It is the same in every graph and process, whatever the order of construction and whatever
    /// other rows the table has. The hash is XXH3, which does not resist an attacker.
    ///
    /// ```
    /// use node_catalog::{Type, vector::Graph};
    ///
    /// let sum = |first, second| {
    ///     let mut g = Graph::new();
    ///     let (a, b) = (g.ins().param(first, Type::I32X4)?, g.ins().param(second, Type::I32X4)?);
    ///     let sum = g.ins().add_vi(a, b)?;
    ///     g.fingerprint(sum)
    /// };
    /// assert_eq!(sum(0, 1)?, sum(1, 0)?);
    /// assert_ne!(sum(0, 1)?, sum(0, 2)?);
    /// # Ok::<(), node_catalog::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `id` was removed, or depends on a placeholder or an illegal cycle.
    pub fn fingerprint(&self, id: NodeId) -> Result<Fingerprint, Error> {
        let outline = Outline::new(self, self.store.live(id, || "fingerprint".into())?)?;
        let numbers = vec![UNSEEN; outline.len()];
        Ok(Walk { outline: &outline, numbers, met: Vec::new(), partition: None }.finish())
    }
}

const UNSEEN: u32 = u32::MAX;

struct Walk<'a> {
    outline: &'a Outline,
    /// Each node's position in `met`.
    numbers: Vec<u32>,
    met: Vec<u32>,
    /// Made when two commutative operands first look alike.
    partition: Option<Partition<'a>>,
}

impl Walk<'_> {
    fn finish(mut self) -> Fingerprint {
        let (outline, mut hash) = (self.outline, Xxh3Default::new());
        hash.update(&self.meet(outline.root));
        let (mut next, mut edges) = (0, Vec::new());
        while let Some(&node) = self.met.get(next) {
            edges.clear();
            edges.extend_from_slice(outline.edges(node));
            if let Some((a, b)) = outline.commutative(node)
                && self.compare(edges[a], edges[b]).is_gt()
            {
                edges.swap(a, b);
            }
            hash.update(&outline.label(node).to_le_bytes());
            edges.iter().for_each(|&edge| hash.update(&self.meet(edge)));
            next += 1;
        }
        Fingerprint(hash.digest128())
    }

    /// Numbers the edge's node if it is new, and gives what stands for the edge in the hash.
    fn meet(&mut self, Edge { node, result }: Edge) -> [u8; 8] {
        let number = &mut self.numbers[node as usize];
        if *number == UNSEEN {
            *number = self.met.len() as u32;
            self.met.push(node);
        }
        (u64::from(*number) << 32 | u64::from(result)).to_le_bytes()
    }

    fn compare(&mut self, a: Edge, b: Edge) -> Ordering {
        let outline = self.outline;
        let key =
            |Edge { node, result }| (self.numbers[node as usize], result, outline.label(node));
        match key(a).cmp(&key(b)) {
            Ordering::Equal if a != b => {
                let partition = self.partition.get_or_insert_with(|| Partition::new(outline));
                partition.order(a.node, b.node)
            }
            decided => decided,
        }
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
