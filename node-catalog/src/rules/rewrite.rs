//! Applying rules to a graph until none fires.
//!
//! Nodes are visited operands first, so one pass is enough unless a loop carries a change back to a
//! node that was already visited. What a rule builds is visited at once.

use alloc::{vec, vec::Vec};

use super::build::{Builder, Refusal};
use super::compiled::{Bound, Matcher, Segment};
use super::{Rewritten, fold::Folder};
use crate::eval::meaning::Meanings;
use crate::graph::edit::Cascade;
use crate::{AnyGraph, Error, ErrorKind, NodeId, NodeMap, Type};

pub(super) struct Rewriter<'a> {
    graph: &'a mut AnyGraph,
    meanings: &'a Meanings,
    segments: &'a [Segment],
    inexact: bool,
    folder: Folder,
    bound: Bound,
    cascade: Cascade,
    /// The nodes of the last replacement.
    built: Vec<NodeId>,
    visited: NodeMap<bool>,
    /// Whether a visited node has changed.
    again: bool,
    /// For each rule, how often it fired and at which step it last did.
    fired: Vec<(u64, u64)>,
    folded: u64,
    steps: u64,
}

impl<'a> Rewriter<'a> {
    pub fn new(
        graph: &'a mut AnyGraph,
        meanings: &'a Meanings,
        segments: &'a [Segment],
        inexact: bool,
    ) -> Self {
        let fired = vec![(0, 0); segments.iter().map(|segment| segment.rules.len()).sum()];
        let (folder, bound, cascade, built, visited) = Default::default();
        Rewriter {
            graph,
            meanings,
            segments,
            inexact,
            folder,
            bound,
            cascade,
            built,
            visited,
            again: true,
            fired,
            folded: 0,
            steps: 0,
        }
    }

    pub fn run(mut self, roots: &[NodeId]) -> Result<Rewritten, Error> {
        let (mut stack, mut limits) = (Vec::new(), None);
        while core::mem::take(&mut self.again) {
            let order = self.graph.order(&self.graph.live_roots(roots)?, None)?;
            // A rule may walk down a whole chain from each of its nodes, but not for ever.
            let nodes = order.len() as u64;
            let (each, total) = *limits.get_or_insert((1000 + 4 * nodes, 1_000_000 + 32 * nodes));
            self.visited.clear();
            let pass_start = self.steps;
            for first in order {
                let start = self.steps;
                stack.extend(self.graph.store.ids(first));
                while let Some(id) = stack.pop() {
                    self.visit(self.graph.resolve(id), &mut stack)?;
                    if self.steps - start > each {
                        return Err(self.endless(start + each / 2));
                    }
                }
                if self.steps > total {
                    return Err(self.endless(pass_start.min(total / 2)));
                }
            }
            // Each pass costs every node, so rules that loop across passes must run out too.
            self.steps += if self.again { nodes / 2 + 1000 } else { 0 };
        }
        let fired = self.names().zip(&self.fired).map(|(name, &(count, _))| (name, count));
        Ok(Rewritten {
            roots: roots.iter().map(|&root| self.graph.resolve(root)).collect(),
            folded: self.folded,
            fired: fired.filter(|&(_, count)| count > 0).collect(),
        })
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
        self.graph.redirect(id, new, &mut self.cascade);
        let merged = self.cascade.merged.drain(..).map(|(gone, _)| gone);
        self.again |= self.cascade.changed.drain(..).chain(merged).any(|node| self.visited[node]);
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
                let shape = self.shape(id);
                let mut builder = Builder {
                    graph: self.graph,
                    base,
                    bound: &mut self.bound,
                    shape,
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

    /// The root's type if that is a vector, else that of a vector that the pattern bound.
    fn shape(&self, root: NodeId) -> Type {
        let mut types = [root]
            .into_iter()
            .chain(self.bound.nodes.iter().flatten().copied())
            .map(|id| self.graph.store.record(id).ty);
        types.find(|ty| ty.is_vector()).unwrap_or(self.graph.store.record(root).ty)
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
