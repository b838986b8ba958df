//! One step of rewriting: finding and building what a result can be replaced by.

use alloc::vec::Vec;

use super::build::{Builder, Refusal};
use super::compiled::{Bound, Case, Matcher, Segment};
use super::fold::Folder;
use crate::eval::meaning::Meanings;
use crate::{AnyGraph, Error, ErrorKind, NodeId};

pub(super) struct Stepper {
    meanings: &'static Meanings,
    segments: Vec<Segment>,
    inexact: bool,
    folder: Folder,
    bound: Bound,
    /// The nodes that the last rule built.
    pub built: Vec<NodeId>,
}

#[derive(Clone, Copy)]
pub(super) enum Fired {
    Folding,
    /// By its position among [`Stepper::names`].
    Rule(usize),
}

impl Stepper {
    pub fn new(meanings: &'static Meanings, segments: Vec<Segment>, inexact: bool) -> Stepper {
        let (folder, bound, built) = Default::default();
        Stepper { meanings, segments, inexact, folder, bound, built }
    }

    pub fn rule_count(&self) -> usize {
        self.segments.last().map_or(0, |last| last.first_rule + last.rules.len())
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.segments.iter().flat_map(|segment| segment.rules).map(|rule| rule.name)
    }

    /// What the live `id` can be replaced by. If there is nothing, the graph has no new node.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn step(
        &mut self,
        graph: &mut AnyGraph,
        id: NodeId,
    ) -> Result<Option<(NodeId, Fired)>, Error> {
        if Folder::is_ready(graph, self.meanings, id)
            && let Some(constant) = self.fold(graph, id)?
        {
            return Ok(Some((constant, Fired::Folding)));
        }
        let Some(opcode) = graph.store.record(id).row() else { return Ok(None) };
        for segment in &self.segments {
            let (base, cases) = (&segment.base, segment.cases_of(opcode));
            if cases.is_empty() || graph.store.first(id) != id {
                continue;
            }
            let outlook = Matcher { graph, base }.outlook(graph.expect_node(id));
            for case in cases.iter().filter(|case| outlook.covers(case.needs)) {
                let is_on = self.inexact || !segment.rules[case.rule as usize].inexact;
                if is_on && (case.matches)(Matcher { graph, base }, id, &mut self.bound) {
                    let (bound, ops) = (&mut self.bound, &mut self.built);
                    let builder = Builder { graph, base, bound, choose: None, ops };
                    if let Some(new) = fire(builder, segment, case, id)? {
                        return Ok(Some((
                            new,
                            Fired::Rule(segment.first_rule + case.rule as usize),
                        )));
                    }
                }
            }
        }
        Ok(None)
    }

    fn fold(&mut self, graph: &mut AnyGraph, id: NodeId) -> Result<Option<NodeId>, Error> {
        let Some(value) = self.folder.value(graph, self.meanings, id) else { return Ok(None) };
        graph.begin_attempt();
        let built = graph.build_constant(&value).transpose();
        let built = built.map(|it| it.filter(|&constant| graph.check_users(id, constant).is_ok()));
        graph.end_attempt(matches!(built, Ok(Some(_))));
        built
    }
}

/// The replacement of a case that has matched, unless it is refused.
fn fire(
    mut builder: Builder<'_>,
    segment: &Segment,
    case: &Case,
    id: NodeId,
) -> Result<Option<NodeId>, Error> {
    let rule = &segment.rules[case.rule as usize];
    match builder.replacement(rule, case, id) {
        Err(Refusal::Regress) => Err(ErrorKind::RuleLoop(Vec::from([rule.name])).into()),
        Err(Refusal::Graph(error)) if matches!(error.kind(), ErrorKind::OutOfIds(_)) => Err(error),
        built => Ok(built.ok().filter(|&new| new != id)),
    }
}
