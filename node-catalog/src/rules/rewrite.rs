//! Applying rules to a graph until none fires.
//!
//! Nodes are visited operands first, so one pass is enough for a graph without loops. What a rule
//! builds is visited at once, and so is a visited node that a loop carries the change back to.

use alloc::{vec, vec::Vec};

use super::Rewritten;
use super::step::{Fired, Stepper};
use crate::graph::order::Order;
use crate::{AnyGraph, Error, ErrorKind, NodeId, NodeMap};

/// Keeps its buffers from one call to the next, and knows nothing of the last graph.
pub(super) struct Rewriter {
    stepper: Stepper,
    stack: Vec<NodeId>,
    visited: NodeMap<bool>,
    /// For each rule, how often it fired and at which step it last did.
    fired: Vec<(u64, u64)>,
    folded: u64,
    steps: u64,
}

/// How much rewriting a graph of some size may take.
#[derive(Clone, Copy)]
struct Budget {
    /// The steps from one node. A rule may walk down a whole chain, so more means that rules loop.
    node: u64,
    /// The steps of a pass, after which a node gets [`Budget::LATE_NODE`]. Rules that walk a chain from
    /// each of its nodes would take quadratic time.
    pass: u64,
    /// The passes that leave the graph no smaller. More means that rules loop.
    idle_passes: u64,
}

impl Budget {
    const LATE_NODE: u64 = 16;

    fn new(nodes: usize) -> Budget {
        let nodes = nodes as u64;
        let pass = 1_000_000 + 32 * nodes;
        Budget { node: 1000 + 4 * nodes, pass, idle_passes: pass / (nodes + 1000) }
    }
}

impl Rewriter {
    pub fn new(stepper: Stepper) -> Self {
        let (fired, (stack, visited)) = (vec![(0, 0); stepper.rule_count()], Default::default());
        Rewriter { stepper, stack, visited, fired, folded: 0, steps: 0 }
    }

    /// Rewrites all that `roots` depend on.
    pub fn run(mut self, graph: &mut AnyGraph, roots: &[NodeId]) -> Result<Rewritten, Error> {
        let mut order = graph.order(&graph.live_roots(roots)?, None)?;
        let budget = Budget::new(order.nodes.len());
        let (mut fewest, mut idle_passes) = (order.nodes.len(), 0);
        let is_complete = loop {
            let (start, Order { nodes, loops }) = (self.steps, order);
            let is_complete = self.pass(graph, nodes, budget)?;
            if !is_complete || loops.is_empty() || self.steps == start {
                break is_complete;
            }
            order = graph.order(&graph.live_roots(roots)?, None)?;
            idle_passes += u64::from(order.nodes.len() >= fewest);
            fewest = fewest.min(order.nodes.len());
            if idle_passes > budget.idle_passes {
                return Err(self.endless(start));
            }
        };
        let fired = self.stepper.names().zip(&self.fired).map(|(name, &(count, _))| (name, count));
        Ok(Rewritten {
            roots: roots.iter().map(|&root| graph.resolve(root)).collect(),
            is_complete,
            folded: self.folded,
            fired: fired.filter(|&(_, count)| count > 0).collect(),
        })
    }

    /// Rewrites one result and what its rules build, and gives what it became.
    pub fn simplify(&mut self, graph: &mut AnyGraph, id: NodeId) -> Result<NodeId, Error> {
        let id = graph.store.live(id, || "simplify".into())?;
        let Some((new, fired)) = self.stepper.step(graph, id)? else { return Ok(id) };
        self.stack.clear();
        self.visited.clear();
        let (start, steps) = (self.steps, Budget::new(graph.len()).node);
        self.replace(graph, id, new, fired);
        match self.drain(graph, steps)? {
            true => Ok(graph.resolve(id)),
            false => Err(self.endless(start + steps / 2)),
        }
    }

    /// Visits each live result of the nodes, and says whether the budget was enough.
    fn pass(
        &mut self,
        graph: &mut AnyGraph,
        mut ids: Vec<NodeId>,
        budget: Budget,
    ) -> Result<bool, Error> {
        let store = &graph.store;
        if store.has_several_results() {
            // A replaced result means another node, which may be outside the roots or even removed.
            ids = ids.into_iter().flat_map(|first| store.ids(first).rev()).collect();
            ids.retain(|&id| store.is_live(id));
        }
        let (mut is_complete, pass_start) = (true, self.steps);
        self.visited.clear();
        for id in ids {
            let start = self.steps;
            if !self.visit(graph, id)? {
                continue;
            }
            let is_late = start - pass_start > budget.pass;
            if !self.drain(graph, if is_late { Budget::LATE_NODE } else { budget.node })? {
                if !is_late {
                    return Err(self.endless(start + budget.node / 2));
                }
                is_complete = false;
                self.stack.clear();
            }
        }
        Ok(is_complete)
    }

    /// Visits what is on the stack, and says whether that took fewer than so many steps.
    fn drain(&mut self, graph: &mut AnyGraph, steps: u64) -> Result<bool, Error> {
        let end = self.steps + steps;
        while self.steps < end {
            let Some(id) = self.stack.pop() else { return Ok(true) };
            self.visit(graph, id)?;
        }
        Ok(false)
    }

    /// Says whether `id` was replaced.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit(&mut self, graph: &mut AnyGraph, id: NodeId) -> Result<bool, Error> {
        let id = graph.resolve(id);
        if core::mem::replace(&mut self.visited[id], true) {
            return Ok(false);
        }
        let Some((new, fired)) = self.stepper.step(graph, id)? else { return Ok(false) };
        self.replace(graph, id, new, fired);
        Ok(true)
    }

    /// Takes a step, and stacks all that it may have made simpler.
    fn replace(&mut self, graph: &mut AnyGraph, id: NodeId, new: NodeId, fired: Fired) {
        graph.redirect(id, new);
        for &first in &graph.cascade.changed {
            for id in graph.store.ids(first) {
                if core::mem::take(&mut self.visited[id]) {
                    self.stack.push(id);
                }
            }
        }
        self.stack.push(new);
        match fired {
            Fired::Folding => self.folded += 1,
            Fired::Rule(rule) => {
                self.fired[rule] = (self.fired[rule].0 + 1, self.steps);
                self.stack.extend(self.stepper.built.iter().rev());
            }
        }
        self.steps += 1;
    }

    /// Names the rules that have fired since `step`.
    #[cold]
    fn endless(&self, step: u64) -> Error {
        let names = self.stepper.names().zip(&self.fired);
        let recent = names.filter(|&(_, &(count, last))| count > 0 && last >= step);
        ErrorKind::RuleLoop(recent.map(|(name, _)| name).collect()).into()
    }
}
