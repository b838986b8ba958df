//! Applying rules to a graph until none fires.
//!
//! Nodes are visited operands first, so one pass is enough for a graph without loops. What a rule
//! builds is visited at once, and so is a visited node that a loop carries the change back to.

use alloc::{vec, vec::Vec};

use super::build::{Builder, Refusal};
use super::compiled::{Bound, Matcher, Segment};
use super::{Rewritten, fold::Folder};
use crate::eval::meaning::Meanings;
use crate::{AnyGraph, Error, ErrorKind, NodeId, NodeMap};

pub(super) struct Rewriter<'a> {
    graph: &'a mut AnyGraph,
    meanings: &'a Meanings,
    segments: &'a [Segment],
    inexact: bool,
    folder: Folder,
    bound: Bound,
    /// The nodes of the last replacement.
    built: Vec<NodeId>,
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

impl<'a> Rewriter<'a> {
    pub fn new(
        graph: &'a mut AnyGraph,
        meanings: &'a Meanings,
        segments: &'a [Segment],
        inexact: bool,
    ) -> Self {
        let fired = vec![(0, 0); segments.iter().map(|segment| segment.rules.len()).sum()];
        let (folder, bound, built, visited) = Default::default();
        Rewriter {
            graph,
            meanings,
            segments,
            inexact,
            folder,
            bound,
            built,
            visited,
            fired,
            folded: 0,
            steps: 0,
        }
    }

    pub fn run(mut self, roots: &[NodeId]) -> Result<Rewritten, Error> {
        let mut order = self.graph.order(&self.graph.live_roots(roots)?, None)?;
        let budget = Budget::new(order.nodes.len());
        let (mut fewest, mut idle_passes) = (order.nodes.len(), 0);
        let is_complete = loop {
            let start = self.steps;
            let is_complete = self.pass(&order.nodes, budget)?;
            if !is_complete || order.loops.is_empty() || self.steps == start {
                break is_complete;
            }
            order = self.graph.order(&self.graph.live_roots(roots)?, None)?;
            idle_passes += u64::from(order.nodes.len() >= fewest);
            fewest = fewest.min(order.nodes.len());
            if idle_passes > budget.idle_passes {
                return Err(self.endless(start));
            }
        };
        let fired = self.names().zip(&self.fired).map(|(name, &(count, _))| (name, count));
        Ok(Rewritten {
            roots: roots.iter().map(|&root| self.graph.resolve(root)).collect(),
            is_complete,
            folded: self.folded,
            fired: fired.filter(|&(_, count)| count > 0).collect(),
        })
    }

    /// Visits each node, and says whether the budget was enough.
    fn pass(&mut self, order: &[NodeId], budget: Budget) -> Result<bool, Error> {
        let (mut stack, mut is_complete, pass_start) = (Vec::new(), true, self.steps);
        self.visited.clear();
        for &first in order {
            let start = self.steps;
            let is_late = start - pass_start > budget.pass;
            let mut ids = self.graph.store.ids(first);
            while let Some(id) = stack.pop().or_else(|| ids.next_back()) {
                self.visit(self.graph.resolve(id), &mut stack)?;
                if self.steps - start > budget.node {
                    return Err(self.endless(start + budget.node / 2));
                } else if is_late && self.steps - start > Budget::LATE_NODE {
                    is_complete = false;
                    stack.clear();
                    break;
                }
            }
        }
        Ok(is_complete)
    }

    #[inline]
    fn visit(&mut self, id: NodeId, stack: &mut Vec<NodeId>) -> Result<(), Error> {
        if core::mem::replace(&mut self.visited[id], true) {
            return Ok(());
        }
        self.built.clear();
        let Some(new) = self.fold(id)?.map_or_else(|| self.apply_rules(id), |new| Ok(Some(new)))?
        else {
            return Ok(());
        };
        self.steps += 1;
        self.graph.redirect(id, new);
        for &first in &self.graph.cascade.changed {
            for id in self.graph.store.ids(first) {
                if core::mem::take(&mut self.visited[id]) {
                    stack.push(id);
                }
            }
        }
        stack.push(new);
        stack.extend(self.built.iter().rev());
        Ok(())
    }

    #[inline]
    fn fold(&mut self, id: NodeId) -> Result<Option<NodeId>, Error> {
        let Some(value) = self.folder.value(self.graph, self.meanings, id) else { return Ok(None) };
        let constant = self.graph.build_constant(&value).transpose()?;
        self.folded += u64::from(constant.is_some());
        Ok(constant)
    }

    #[inline]
    fn apply_rules(&mut self, id: NodeId) -> Result<Option<NodeId>, Error> {
        let Some(opcode) = self.graph.store.record(id).row() else { return Ok(None) };
        for segment in self.segments {
            let (base, cases) = (&segment.base, segment.cases_of(opcode));
            if cases.is_empty() || self.graph.store.first(id) != id {
                continue;
            }
            let outlook = Matcher { graph: self.graph, base }.outlook(self.graph.expect_node(id));
            for case in cases.iter().filter(|case| outlook.covers(case.needs)) {
                let rule = &segment.rules[case.rule as usize];
                if rule.inexact && !self.inexact
                    || !(case.matches)(Matcher { graph: self.graph, base }, id, &mut self.bound)
                {
                    continue;
                }
                let mut builder = Builder {
                    graph: self.graph,
                    base,
                    bound: &mut self.bound,
                    choose: None,
                    ops: &mut self.built,
                };
                match builder.replacement(rule, case, id) {
                    Ok(new) if new != id => {
                        let fired = &mut self.fired[segment.first_rule + case.rule as usize];
                        *fired = (fired.0 + 1, self.steps);
                        return Ok(Some(new));
                    }
                    Err(Refusal::Regress) => {
                        return Err(ErrorKind::RuleLoop(vec![rule.name]).into());
                    }
                    Err(Refusal::Graph(error))
                        if matches!(error.kind(), ErrorKind::OutOfIds(_)) =>
                    {
                        return Err(error);
                    }
                    _ => {}
                }
            }
        }
        Ok(None)
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.segments.iter().flat_map(|segment| segment.rules).map(|rule| rule.name)
    }

    /// Names the rules that have fired since `step`.
    #[cold]
    fn endless(&self, step: u64) -> Error {
        let recent =
            self.names().zip(&self.fired).filter(|&(_, &(count, last))| count > 0 && last >= step);
        ErrorKind::RuleLoop(recent.map(|(name, _)| name).collect()).into()
    }
}
