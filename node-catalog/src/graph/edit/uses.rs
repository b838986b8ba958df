//! Use lists. A graph has none until it is first asked for users or edited.

use alloc::vec::Vec;

use crate::{AnyGraph, NodeId, NodeMap};

const NONE: u32 = u32::MAX;

/// An edge for each node and each id that it depends on. The edges to an id form a doubly linked
/// list, so one can leave a list of a million at no cost.
#[derive(Clone)]
pub(crate) struct Uses {
    ends: NodeMap<Ends>,
    edges: Vec<Edge>,
    /// Unused edges, linked through `sibling`.
    free: u32,
    scratch: Vec<NodeId>,
}

#[derive(Clone, Copy)]
struct Ends {
    /// The newest edge to this id.
    incoming: u32,
    /// The edges from this node, linked through `sibling`.
    outgoing: u32,
}

#[derive(Clone, Copy)]
struct Edge {
    user: NodeId,
    target: NodeId,
    previous: u32,
    next: u32,
    sibling: u32,
}

impl Uses {
    /// The first id of each user of `id`.
    pub fn of(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let edge = |index: u32| self.edges.get(index as usize);
        let edges =
            core::iter::successors(edge(self.ends[id].incoming), move |last| edge(last.next));
        edges.map(|edge| edge.user)
    }

    /// Each id below `id_bound` with each of its users.
    pub fn sorted_edges(&self, id_bound: usize) -> Vec<(NodeId, NodeId)> {
        let ids = (0..id_bound).map(NodeId::from_index);
        let mut edges: Vec<_> =
            ids.flat_map(|id| self.of(id).map(move |user| (id, user))).collect();
        edges.sort_unstable();
        edges
    }

    fn link(&mut self, user: NodeId, targets: &[NodeId]) {
        let mut sibling = NONE;
        for &target in targets {
            let next = self.ends[target].incoming;
            let index = if self.free == NONE { self.edges.len() as u32 } else { self.free };
            match self.edges.get_mut(next as usize) {
                // A user's edges are made together, so a repeat is at the head.
                Some(head) if head.user == user => continue,
                Some(head) => head.previous = index,
                None => {}
            }
            let edge = Edge { user, target, previous: NONE, next, sibling };
            match self.edges.get_mut(index as usize) {
                Some(unused) => self.free = core::mem::replace(unused, edge).sibling,
                None => self.edges.push(edge),
            }
            self.ends[target].incoming = index;
            sibling = index;
        }
        self.ends[user].outgoing = sibling;
    }

    pub(super) fn unlink(&mut self, user: NodeId) {
        let mut index = core::mem::replace(&mut self.ends[user].outgoing, NONE);
        while let Some(&edge) = self.edges.get(index as usize) {
            match self.edges.get_mut(edge.previous as usize) {
                Some(previous) => previous.next = edge.next,
                None => self.ends[edge.target].incoming = edge.next,
            }
            if let Some(next) = self.edges.get_mut(edge.next as usize) {
                next.previous = edge.previous;
            }
            self.edges[index as usize].sibling = core::mem::replace(&mut self.free, index);
            index = edge.sibling;
        }
    }
}

impl AnyGraph {
    pub(crate) fn uses(&self) -> &Uses {
        self.store.uses.0.call_once(|| {
            const UNUSED: Ends = Ends { incoming: NONE, outgoing: NONE };
            let mut ends = NodeMap::with_default(UNUSED);
            // Room for every id at once, and for those that the first edits will add.
            ends[NodeId::from_index(self.id_bound() + self.id_bound() / 8)] = UNUSED;
            let edges = Vec::with_capacity(2 * self.len());
            let mut uses = Uses { ends, edges, free: NONE, scratch: Vec::new() };
            let mut targets = Vec::new();
            for user in self.store.firsts() {
                targets.clear();
                self.dependencies(user, &mut targets);
                uses.link(user, &targets);
            }
            uses
        })
    }

    /// Brings the use lists, if there are any, up to date with what a node now depends on.
    #[inline]
    pub(crate) fn note_uses(&mut self, first: NodeId) {
        if self.store.uses.0.get_mut().is_some() {
            self.relink(first);
        }
    }

    #[inline(never)]
    fn relink(&mut self, first: NodeId) {
        let Some(uses) = self.store.uses.0.get_mut() else { return };
        let mut targets = core::mem::take(&mut uses.scratch);
        targets.clear();
        if self.store.handle(first).is_some() {
            self.dependencies(first, &mut targets);
        }
        let Some(uses) = self.store.uses.0.get_mut() else { return };
        uses.unlink(first);
        uses.link(first, &targets);
        uses.scratch = targets;
    }
}
