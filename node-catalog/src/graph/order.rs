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

/// A node's mark is `NEW`, then the number of its visit, then `DONE`.
const NEW: u32 = 0;
const DONE: u32 = u32::MAX;

/// Set in an id on the stack once its dependencies are above it.
const OPENED: u32 = 1 << 31;

struct Walk<'a> {
    graph: &'a AnyGraph,
    stop: Option<&'a NodeMap<Option<NodeId>>>,
    marks: NodeMap<u32>,
    order: Order,
    back_edges: Vec<BackEdge>,
    /// Nodes that have been left, in loops that have not.
    members: Vec<NodeId>,
}

/// An edge to a node that is not done. Both fields are numbers of visits.
struct BackEdge {
    to: u32,
    /// The latest when it was seen. It starts below each open node that was visited by then.
    after: u32,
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
        let (marks, (back_edges, members)) = (NodeMap::with_default(NEW), Default::default());
        let mut walk = Walk { graph: self, stop, marks, order, back_edges, members };
        walk.run(roots, false)?;
        Ok(walk.order)
    }
}

impl Walk<'_> {
    fn run(&mut self, roots: &[NodeId], is_in_loop: bool) -> Result<(), Error> {
        let (graph, store) = (self.graph, &self.graph.store);
        let (mut stack, mut roots, mut visits) = (Vec::<NodeId>::new(), roots.iter(), 0);
        while let Some(id) = stack.pop().or_else(|| roots.next().copied()) {
            if id.0 & OPENED != 0 {
                let node = NodeId(id.0 ^ OPENED);
                match self.back_edges.last() {
                    Some(edge) if edge.after >= self.marks[node] => self.leave_member(node)?,
                    _ => self.finish(node),
                }
                continue;
            }
            // A loop's members are its roots. Another result may have led to one whose first is mapped.
            let stop = self.stop.filter(|_| !(is_in_loop && stack.is_empty()));
            if self.marks[id] == DONE || stop.is_some_and(|map| map[id].is_some()) {
                continue;
            }
            let node = store.first(id);
            match self.marks[node] {
                NEW => {}
                DONE => continue,
                _ if is_in_loop => return Err(ErrorKind::Cycle(id).into()),
                to => {
                    self.back_edges.push(BackEdge { to, after: visits });
                    continue;
                }
            }
            if store.record(node).row().is_none() {
                return Err(ErrorKind::Placeholder(id).into());
            }
            if !(is_in_loop && graph.is_cyclic(node)) && self.open(node, &mut stack) {
                visits += 1;
                self.marks[node] = visits;
            } else {
                self.finish(node);
            }
        }
        Ok(())
    }

    /// Pushes a node, then its dependencies with the first on top, unless they are all done.
    #[inline(always)]
    fn open(&self, node: NodeId, stack: &mut Vec<NodeId>) -> bool {
        let (start, opened) = (stack.len(), NodeId(node.0 | OPENED));
        let Some(([a, b, c], len)) = self.graph.inline_dependencies(node) else {
            stack.push(opened);
            self.graph.dependencies(node, stack);
            stack[start + 1..].reverse();
            let is_open = stack[start + 1..].iter().any(|&id| self.marks[id] != DONE);
            stack.truncate(if is_open { stack.len() } else { start });
            return is_open;
        };
        // With no branch on how many there are.
        let waits = |id, position| usize::from((position < len) & (self.marks[id] != DONE));
        let (waits_a, waits_b, waits_c) = (waits(a, 0), waits(b, 1), waits(c, 2));
        let count = waits_a + waits_b + waits_c;
        if count > 0 {
            stack.extend_from_slice(&[opened, c, b, a]);
            let room = &mut stack[start..start + 4];
            (room[1 + waits_c], room[1 + waits_c + waits_b]) = (b, a);
            stack.truncate(start + 1 + count);
        }
        count > 0
    }

    #[inline(always)]
    fn finish(&mut self, node: NodeId) {
        self.marks[node] = DONE;
        self.order.nodes.push(node);
    }

    /// Leaves a node that has a back edge below it. If it was the first of its loop, that is complete.
    fn leave_member(&mut self, node: NodeId) -> Result<(), Error> {
        let (visit, mut to) = (self.marks[node], DONE);
        while let Some(edge) = self.back_edges.pop_if(|edge| edge.after >= visit) {
            to = to.min(edge.to);
        }
        if to < visit {
            self.back_edges.push(BackEdge { to, after: visit });
            self.members.push(node);
            return Ok(());
        }
        let mut members = Vec::from([node]);
        while let Some(member) = self.members.pop_if(|member| self.marks[*member] > visit) {
            members.push(member);
        }
        members.iter().for_each(|&member| self.marks[member] = NEW);
        // The second walk has its own numbers, and all that it reaches outside the loop is done.
        let (start, back_edges) = (self.order.nodes.len(), core::mem::take(&mut self.back_edges));
        self.run(&members, true)?;
        self.back_edges = back_edges;
        self.order.loops.push(start..self.order.nodes.len());
        Ok(())
    }
}
