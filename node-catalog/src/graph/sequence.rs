//! All of a graph's nodes, in an order in which they can be built again.
//!
//! Only a `cyclic` op refers ahead, and only into its own loop. A graph that is in such an order keeps it,
//! so storing what was loaded gives the same again.

use alloc::vec::Vec;

use super::order::Order;
use crate::{AnyGraph, Error, NodeId, NodeMap};

impl AnyGraph {
    /// The first id of each node. A placeholder in use or an illegal cycle is an error.
    pub(crate) fn sequence(&self) -> Result<Vec<NodeId>, Error> {
        let (store, mut firsts) = (&self.store, Vec::with_capacity(self.len()));
        let (mut has_placeholders, mut dependencies, mut edges_ahead) =
            (false, Vec::new(), Vec::new());
        for first in store.firsts() {
            if store.record(first).row().is_none() {
                has_placeholders = true;
                continue;
            }
            firsts.push(first);
            if self.older_operands(first).is_none() {
                dependencies.clear();
                self.dependencies(first, &mut dependencies);
                for &id in dependencies.iter().filter(|&&id| id >= first) {
                    edges_ahead.push((first, store.first(id)));
                }
            }
        }
        if edges_ahead.is_empty() && !has_placeholders {
            return Ok(firsts);
        }
        let sorted = self.order(&firsts, None)?;
        Ok(if self.are_back_edges(&edges_ahead, &sorted) { firsts } else { sorted.nodes })
    }

    fn are_back_edges(&self, edges: &[(NodeId, NodeId)], order: &Order) -> bool {
        let mut loops = NodeMap::new();
        for range in &order.loops {
            order.nodes[range.clone()].iter().for_each(|&node| loops[node] = range.end);
        }
        let is_in_loop = |user, used| loops[user] != 0 && loops[user] == loops[used];
        edges.iter().all(|&(user, used)| self.is_cyclic(user) && is_in_loop(user, used))
    }
}
