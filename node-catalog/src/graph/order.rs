//! Topological order, without recursion on the depth of a graph.
//!
//! One depth-first walk orders the nodes and finds their loops, which are the strongly connected
//! components (Tarjan). Each loop is then walked again with its `cyclic` ops as leaves.

use alloc::vec::Vec;
use core::ops::Range;

use crate::{AnyGraph, Error, ErrorKind, NodeId, NodeMap};

/// First ids, each after those that it depends on outside its own loop.
pub(crate) struct Order {
    pub nodes: Vec<NodeId>,
    /// Where each loop is among the nodes.
    pub loops: Vec<Range<usize>>,
}

/// A node's mark is `NEW`, then the number of its visit, then `DONE`, which no minimum picks.
const NEW: u32 = 0;
const DONE: u32 = u32::MAX;

struct Walk<'a> {
    graph: &'a AnyGraph,
    stop: Option<&'a NodeMap<Option<NodeId>>>,
    marks: NodeMap<u32>,
    order: Order,
}

/// A node whose dependencies are being walked.
#[derive(Clone, Copy)]
struct Open {
    node: NodeId,
    /// Where those start among the waiting ids.
    start: u32,
    visit: u32,
    /// The earliest unfinished visit that they lead to.
    low: u32,
}

impl AnyGraph {
    /// Every node that `roots` depend on, each after its operands and its declared types. Only a
    /// `cyclic` op can come before an operand, and only before one that is in its own loop.
    ///
    /// # Errors
    /// If a root was removed, or the nodes include a placeholder or a cycle without a `cyclic` op.
    pub fn topological_order(&self, roots: &[NodeId]) -> Result<Vec<NodeId>, Error> {
        let mut order = self.order(&self.live_roots(roots)?, None)?.nodes;
        if self.store.has_retired_ids {
            order.iter_mut().for_each(|id| *id = self.store.handle(*id).unwrap_or(*id));
        }
        Ok(order)
    }

    /// The same from live roots, and never past an id that `stop` maps.
    pub(crate) fn order(
        &self,
        roots: &[NodeId],
        stop: Option<&NodeMap<Option<NodeId>>>,
    ) -> Result<Order, Error> {
        let nodes = Vec::with_capacity(self.len().min(roots.len() + 4096));
        let order = Order { nodes, loops: Vec::new() };
        let mut walk = Walk { graph: self, stop, marks: NodeMap::with_default(NEW), order };
        walk.run(roots, false)?;
        Ok(walk.order)
    }
}

impl Walk<'_> {
    fn run(&mut self, roots: &[NodeId], is_in_loop: bool) -> Result<(), Error> {
        let (graph, store) = (self.graph, &self.graph.store);
        // `members` are finished, in loops that are not.
        let (mut parents, mut waiting, mut members) = (Vec::new(), Vec::new(), Vec::new());
        let mut open = Open { node: NodeId(0), start: 0, visit: 0, low: DONE };
        let (mut roots, mut visits) = (roots.iter(), 0);
        loop {
            let id = if waiting.len() > open.start as usize {
                waiting.pop()
            } else if let Some(parent) = parents.pop() {
                let Open { node, visit, low, .. } = core::mem::replace(&mut open, parent);
                if low == DONE {
                    self.finish(node);
                } else if low < visit {
                    members.push(node);
                    open.low = open.low.min(low);
                } else {
                    self.finish_loop(node, &mut members)?;
                }
                continue;
            } else {
                roots.next().copied()
            };
            let Some(id) = id else { return Ok(()) };
            if self.marks[id] == DONE || self.stop.is_some_and(|map| map[id].is_some()) {
                continue;
            }
            let node = store.first(id);
            let mark = self.marks[node];
            if mark != NEW {
                if is_in_loop && mark != DONE {
                    return Err(ErrorKind::Cycle(id).into());
                }
                open.low = open.low.min(mark);
                continue;
            }
            store.record(node).row().ok_or(ErrorKind::Placeholder(id))?;
            let start = waiting.len();
            if !(is_in_loop && graph.is_cyclic(node)) {
                self.wait_for_dependencies(node, &mut waiting);
            }
            if waiting.len() == start {
                self.finish(node);
                continue;
            }
            visits += 1;
            self.marks[node] = visits;
            let opened = Open { node, start: start as u32, visit: visits, low: DONE };
            parents.push(core::mem::replace(&mut open, opened));
        }
    }

    /// Pushes those that are not done, the first last. In a whole graph that is mostly none.
    #[inline(always)]
    fn wait_for_dependencies(&self, node: NodeId, waiting: &mut Vec<NodeId>) {
        let (start, mut count) = (waiting.len(), 0);
        if let Some((words, len)) = self.graph.inline_dependencies(node) {
            // With no branch on how many there are.
            waiting.extend_from_slice(&words);
            let room = &mut waiting[start..start + 3];
            for (position, &id) in words.iter().enumerate().rev() {
                room[count] = id;
                count += usize::from((position < len) & (self.marks[id] != DONE));
            }
        } else {
            self.graph.dependencies(node, waiting);
            if waiting[start..].iter().any(|&id| self.marks[id] != DONE) {
                return waiting[start..].reverse();
            }
        }
        waiting.truncate(start + count);
    }

    #[inline(always)]
    fn finish(&mut self, node: NodeId) {
        self.marks[node] = DONE;
        self.order.nodes.push(node);
    }

    /// Orders `entry` and the `members` that were visited after it. All else that they reach is done.
    fn finish_loop(&mut self, entry: NodeId, members: &mut Vec<NodeId>) -> Result<(), Error> {
        let (visit, start) = (self.marks[entry], self.order.nodes.len());
        let first = members.iter().rposition(|&it| self.marks[it] < visit).map_or(0, |at| at + 1);
        members.insert(first, entry);
        members[first..].iter().for_each(|&member| self.marks[member] = NEW);
        self.run(&members[first..], true)?;
        members.truncate(first);
        self.order.loops.push(start..self.order.nodes.len());
        Ok(())
    }
}
