//! Topological order, without recursion.

use alloc::vec::Vec;

use crate::{AnyGraph, Error, ErrorKind, NodeId, NodeMap};

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    New,
    Open,
    Done,
}

impl AnyGraph {
    /// Every node that `roots` depend on, each after its operands and its declared types. Only a
    /// `cyclic` op can come before an operand, and only before one that is in its own loop.
    ///
    /// # Errors
    /// If a root was removed, or the nodes include a placeholder or a cycle without a `cyclic` op.
    pub fn topological_order(&self, roots: &[NodeId]) -> Result<Vec<NodeId>, Error> {
        let mut order = self.order(&self.live_roots(roots)?, None)?;
        order.iter_mut().for_each(|id| *id = self.store.handle(*id).unwrap_or(*id));
        Ok(order)
    }

    /// The same order of first ids, from live roots, and never past an id that `stop` maps.
    pub(crate) fn order(
        &self,
        roots: &[NodeId],
        stop: Option<&NodeMap<Option<NodeId>>>,
    ) -> Result<Vec<NodeId>, Error> {
        let mut marks = NodeMap::with_default(Mark::New);
        let mut order = Vec::with_capacity(self.len().min(4096));
        // A `cyclic` op ends the descent, and what it depends on waits here as further roots.
        let mut later: Vec<NodeId> = Vec::new();
        let mut loops = false;
        // Each open node, with where its dependencies start in `waiting`.
        let (mut open, mut waiting) = (Vec::<(NodeId, u32)>::new(), Vec::new());
        let mut roots = roots.iter().copied();
        loop {
            let id = match open.last() {
                Some(&(node, start)) if waiting.len() == start as usize => {
                    marks[node] = Mark::Done;
                    order.push(node);
                    open.pop();
                    continue;
                }
                Some(_) => waiting.pop(),
                None => later.pop().or_else(|| roots.next()),
            };
            let Some(id) = id else { break };
            if is_stop(stop, id) {
                continue;
            }
            let node = self.store.first(id);
            match marks[node] {
                Mark::Done => continue,
                Mark::Open => return Err(ErrorKind::Cycle(id).into()),
                Mark::New => marks[node] = Mark::Open,
            }
            self.store.record(node).row().ok_or(ErrorKind::Placeholder(id))?;
            let start = waiting.len();
            open.push((node, start as u32));
            if self.is_cyclic(node) {
                self.dependencies(node, &mut later);
                loops = true;
            } else {
                self.dependencies(node, &mut waiting);
                waiting[start..].reverse();
            }
        }
        if loops {
            let components = self.components(&order, stop);
            order.sort_by_key(|&node| components[node]);
        }
        Ok(order)
    }

    /// Numbers the strongly connected components so that dependencies come first (Tarjan).
    pub(crate) fn components(
        &self,
        nodes: &[NodeId],
        stop: Option<&NodeMap<Option<NodeId>>>,
    ) -> NodeMap<u32> {
        // A node's visit number, lowered to the least that it reaches; once its component is complete,
        // `DONE` plus that component's number, which no minimum picks.
        const DONE: u32 = 1 << 31;
        let mut low = NodeMap::with_default(0);
        let (mut visits, mut complete) = (0, DONE);
        let (mut open, mut waiting, mut members) =
            (Vec::<(NodeId, u32, u32)>::new(), Vec::new(), Vec::new());
        let mut roots = nodes.iter().copied();
        loop {
            let next = match open.last() {
                Some(&(node, start, visit)) if waiting.len() == start as usize => {
                    open.pop();
                    if low[node] == visit {
                        while let Some(member) = members.pop() {
                            low[member] = complete;
                            if member == node {
                                break;
                            }
                        }
                        complete += 1;
                    }
                    node
                }
                Some(_) => match waiting.pop() {
                    Some(id) if !is_stop(stop, id) => self.store.first(id),
                    _ => continue,
                },
                None => match roots.next() {
                    Some(root) => root,
                    None => return low,
                },
            };
            if low[next] == 0 {
                visits += 1;
                low[next] = visits;
                members.push(next);
                open.push((next, waiting.len() as u32, visits));
                self.dependencies(next, &mut waiting);
            } else if let Some(&(parent, ..)) = open.last() {
                low[parent] = low[parent].min(low[next]);
            }
        }
    }
}

#[inline]
fn is_stop(stop: Option<&NodeMap<Option<NodeId>>>, id: NodeId) -> bool {
    stop.is_some_and(|map| map[id].is_some())
}
