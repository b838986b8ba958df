//! Removing nodes.

use alloc::{vec, vec::Vec};

use crate::{AnyGraph, Error, NodeId};

impl AnyGraph {
    /// Removes every node and placeholder that neither `roots` nor a [pinned](AnyGraph::is_pinned)
    /// node depends on, and gives how many nodes that was. Their ids are not reused; `compact` frees
    /// their memory.
    ///
    /// # Errors
    /// If a root was removed or is beyond the graph. The graph is then unchanged.
    pub fn remove_dead(&mut self, roots: &[NodeId]) -> Result<usize, Error> {
        let (dead, before) = (self.dead(&self.live_roots(roots)?), self.len());
        dead.into_iter().for_each(|first| self.remove(first));
        Ok(before - self.len())
    }

    /// The first id of each dead node, youngest first.
    ///
    /// Most operands are older than their users, so one sweep down the ids marks them before it comes to
    /// them. Only those that it has passed are searched from.
    fn dead(&self, roots: &[NodeId]) -> Vec<NodeId> {
        let (store, mut reached) = (&self.store, vec![false; self.id_bound()]);
        let (mut dead, mut stack) = (Vec::new(), Vec::new());
        roots.iter().for_each(|&root| reached[store.first(root).index()] = true);
        for first in store.firsts().rev() {
            if !reached[first.index()] && !self.pins(first) {
                dead.push(first);
                continue;
            }
            reached[first.index()] = true;
            if let Some(ids) = self.older_operands(first) {
                ids.into_iter().for_each(|id| reached[store.first(id).index()] = true);
                continue;
            }
            self.dependencies(first, &mut stack);
            while let Some(id) = stack.pop().map(|id| store.first(id)) {
                if (id > first) & !core::mem::replace(&mut reached[id.index()], true) {
                    self.dependencies(id, &mut stack);
                }
            }
        }
        dead.retain(|first| !reached[first.index()]);
        dead
    }

    /// Removes all that was built since the graph had `id_bound` ids. No older node may use it.
    pub(crate) fn remove_since(&mut self, id_bound: usize) {
        for id in (id_bound..self.id_bound()).rev().map(NodeId::from_index) {
            if self.store.is_live(id) {
                self.remove(self.store.first(id));
            }
        }
    }

    /// Removes a node that nothing live uses.
    pub(crate) fn remove(&mut self, first: NodeId) {
        self.store.unindex(first);
        for id in self.store.ids(first) {
            if self.store.is_live(id) {
                self.store.retire(id, None);
            }
        }
        self.note_uses(first);
    }
}
