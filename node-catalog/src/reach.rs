//! Which nodes a growing list of roots reaches.

use alloc::vec::Vec;

use crate::{AnyGraph, NodeId, NodeMap};

#[derive(Default)]
pub(crate) struct Reach {
    reached: NodeMap<bool>,
    stack: Vec<NodeId>,
}

impl Reach {
    /// Takes in all that the live id `root` depends on. Says whether no earlier root reached it.
    pub fn add(&mut self, graph: &AnyGraph, root: NodeId) -> bool {
        let is_new = !self.reached[graph.store.first(root)];
        self.stack.push(root);
        while let Some(first) = self.stack.pop().map(|id| graph.store.first(id)) {
            if !core::mem::replace(&mut self.reached[first], true) {
                graph.dependencies(first, &mut self.stack);
            }
        }
        is_new
    }
}
