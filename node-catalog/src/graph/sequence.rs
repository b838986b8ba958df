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
        let mut has_placeholders = false;
        for first in store.firsts() {
            match store.record(first).row() {
                Some(_) => firsts.push(first),
                None => has_placeholders = true,
            }
        }
        let Some(edges) = self.edges_ahead(&firsts) else {
            return Ok(self.order(&firsts, None)?.nodes);
        };
        if edges.is_empty() && !has_placeholders {
            return Ok(firsts);
        }
        let sorted = self.order(&firsts, None)?;
        Ok(if are_in_loops(&edges, &sorted) { firsts } else { sorted.nodes })
    }

    /// Each user with a later node that it depends on, or `None` if such a user is not `cyclic`.
    fn edges_ahead(&self, firsts: &[NodeId]) -> Option<Vec<(NodeId, NodeId)>> {
        let (mut dependencies, mut edges) = (Vec::new(), Vec::new());
        for &first in firsts.iter().filter(|&&first| self.older_operands(first).is_none()) {
            dependencies.clear();
            self.dependencies(first, &mut dependencies);
            for &id in dependencies.iter().filter(|&&id| id >= first) {
                edges.push(self.is_cyclic(first).then(|| (first, self.store.first(id)))?);
            }
        }
        Some(edges)
    }
}

fn are_in_loops(edges: &[(NodeId, NodeId)], order: &Order) -> bool {
    let mut loops = NodeMap::new();
    for range in &order.loops {
        order.nodes[range.clone()].iter().for_each(|&node| loops[node] = range.end);
    }
    edges.iter().all(|&(user, used)| loops[user] != 0 && loops[user] == loops[used])
}
