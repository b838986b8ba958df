//! Tries one claim at many lengths, constants and attributes.

use alloc::{string::String, string::ToString, vec, vec::Vec};
use core::cell::{Cell, RefCell};
use core::fmt;

use fastrand::Rng;

use super::CheckFailure;
use super::compare::{Comparison, Effort};
use super::pattern::{PatternParts, widen};
use crate::eval::meaning::Meanings;
use crate::rules::build::Builder;
use crate::rules::compiled::{Bound, Case, Matcher, Rule, Template};
use crate::rules::samples::{Hints, Sampler};
use crate::table::{Count, OpcodeInfo, rows::Base};
use crate::{AnyGraph, Lane, NodeId, Type};

#[derive(Clone, Copy)]
pub enum Claim<'a> {
    Rule(&'a Rule, &'a Case),
    Commutes(OpcodeInfo),
}

pub struct Trial<'a> {
    pub graph: &'a mut AnyGraph,
    pub meanings: &'a Meanings,
    base: &'a Base,
    pattern: &'a Template,
    pub claim: Claim<'a>,
    pub sampler: Sampler,
    pub parts: PatternParts,
    /// The seed of an instance's differences from the plainest one.
    variation: Option<(Variation, u64)>,
    /// Whether the pattern has had several lengths that do not depend on each other.
    has_free_lengths: bool,
    /// What stopped the attempt that came furthest.
    obstacle: Option<(Stage, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Variation {
    /// Optional and variadic operands that the pattern does not name.
    Operands,
    Lengths,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Build,
    Match,
    Replace,
    Evaluate,
}

/// Both sides of a claim, in the trial's graph.
pub struct Instance {
    sides: Vec<NodeId>,
    pub inputs: Vec<(&'static str, NodeId)>,
    /// The inputs that trade places, if there is one side only.
    swapped: Option<(usize, usize)>,
}

impl Instance {
    #[inline]
    pub(super) fn comparison<'g>(
        &self,
        graph: &'g AnyGraph,
        meanings: &Meanings,
    ) -> Result<Comparison<'g>, crate::Error> {
        let inputs: Vec<NodeId> = self.inputs.iter().map(|&(_, id)| id).collect();
        Comparison::new(graph, meanings, &self.sides, &inputs, self.swapped)
    }
}

impl<'a> Trial<'a> {
    const LONG: u32 = 16;
    /// Zero is a scalar, where the types allow one.
    const OTHER_LENGTHS: [u32; 6] = [0, 1, 2, 3, 4, 8];
    /// For rows that accept none of those.
    const LAST_RESORTS: [u32; 2] = [32, 64];

    #[inline]
    pub fn new(
        graph: &'a mut AnyGraph,
        meanings: &'a Meanings,
        base: &'a Base,
        pattern: &'a Template,
        claim: Claim<'a>,
    ) -> Self {
        let mut parts = PatternParts::default();
        parts.gather(pattern, graph, base);
        let mut hints = Hints { constants: parts.literals.clone(), ..Hints::default() };
        if let Claim::Rule(rule, _) = claim {
            (hints.integers, hints.floats) = (rule.integers, rule.floats);
        }
        Trial {
            graph,
            meanings,
            base,
            pattern,
            claim,
            sampler: Sampler::new(1, hints),
            parts,
            variation: None,
            has_free_lengths: false,
            obstacle: None,
        }
    }

    #[inline]
    pub fn lane(&self) -> Option<Lane> {
        if let Template::Op(_, lane, ..) = *self.pattern.unnamed() { lane } else { None }
    }

    #[inline]
    pub fn run(&mut self) -> Result<(), CheckFailure> {
        let has_open_lane = self.parts.variables.iter().any(|(_, lane)| *lane == Some(None));
        let lanes = match self.lane() {
            None if has_open_lane => Lane::ALL,
            lane => &[lane.unwrap_or(Lane::I32)],
        };
        let mut tried = false;
        for &lane in lanes {
            // One trap spoils a run for all its lanes.
            let long = if self.parts.traps { 1 } else { Trial::LONG };
            let mut fired = Vec::new();
            for length in [long].into_iter().chain(Trial::OTHER_LENGTHS).chain(Trial::LAST_RESORTS)
            {
                let shape = shape(lane, length);
                if fired.is_empty() {
                    self.sweep(shape, &mut fired)?;
                    self.sweep_variations(shape, &fired)?;
                } else if length < Trial::LONG {
                    for _ in 0..6.min(fired.len()) {
                        let bound = &fired[self.sampler.rng.usize(..fired.len())];
                        self.attempt(shape, bound, Effort::Glance)?;
                    }
                }
            }
            tried |= !fired.is_empty();
        }
        match (tried, self.claim) {
            (false, Claim::Rule(..)) => {
                Err(self.untried(self.obstacle.as_ref().map_or("", |(_, reason)| reason)))
            }
            _ => Ok(()),
        }
    }

    /// Tries many constants and attributes at one length, and notes those that the rule fired on.
    #[inline]
    fn sweep(&mut self, shape: Type, fired: &mut Vec<Bound>) -> Result<(), CheckFailure> {
        const ENOUGH: usize = 160;
        const PATIENCE: usize = 4000;
        let constants: Vec<Lane> = self.parts.constants.iter().map(|&(_, lane)| lane).collect();
        let inputs = self
            .parts
            .variables
            .iter()
            .filter_map(|(_, lane)| *lane)
            .map(|lane| lane.or(shape.lane()));
        let bits: u32 = inputs.flatten().chain(constants.iter().copied()).map(Lane::width).sum();
        let (is_exhaustive, has_attributes) = (bits <= 16, !self.parts.attributed.is_empty());

        let domain = |lane: Lane| {
            if is_exhaustive {
                (0..1 << lane.width()).collect()
            } else {
                self.sampler.edges(lane).to_vec()
            }
        };
        let domains: Vec<Vec<u128>> = constants.iter().copied().map(domain).collect();
        let combinations =
            domains.iter().try_fold(1usize, |product, domain| product.checked_mul(domain.len()));
        let listed = combinations.filter(|&count| is_exhaustive || count <= ENOUGH).unwrap_or(0);
        let is_settled = !has_attributes && (is_exhaustive || constants.is_empty());
        let effort = match (is_exhaustive, constants.is_empty()) {
            (true, _) if !has_attributes => Effort::Exhaustive,
            (_, true) if !has_attributes => Effort::Thorough,
            _ => Effort::Edges,
        };

        for attempt in 0..listed + if is_settled { 0 } else { PATIENCE } {
            if attempt >= listed
                && (fired.len() >= ENOUGH || attempt >= listed + 2 * ENOUGH && fired.len() >= 8)
            {
                break;
            }
            let (mut bound, mut rest) = (Bound::default(), attempt);
            for (domain, &lane) in domains.iter().zip(&constants) {
                let earlier = bound.constants.last().filter(|_| self.sampler.rng.u8(..8) == 0);
                let sampled = earlier
                    .map(|bits| bits & lane.mask())
                    .unwrap_or_else(|| self.sampler.bits(lane));
                bound.constants.push(if attempt < listed {
                    domain[rest % domain.len()]
                } else {
                    sampled
                });
                rest /= domain.len();
            }
            for &opcode in &self.parts.attributed {
                let fields =
                    self.sampler.fields(&self.graph.attribute_schemas(opcode), 0, &mut |_| shape);
                bound.attributes.push(fields.unwrap_or_default());
            }
            // An enum has few values, and each deserves the effort of a rule without attributes.
            let is_new = !has_attributes || !fired.contains(&bound);
            let is_few = has_attributes && constants.is_empty() && fired.len() < 12;
            let effort = [effort, Effort::Thorough, Effort::Exhaustive]
                [usize::from(is_few) << usize::from(is_exhaustive)];
            if is_new && self.attempt(shape, &bound, effort)? {
                fired.push(bound);
            }
        }
        Ok(())
    }

    /// Tries each variation that the pattern allows, with what the rule has fired on.
    #[inline]
    fn sweep_variations(&mut self, shape: Type, fired: &[Bound]) -> Result<(), CheckFailure> {
        let allowed = [
            (Variation::Operands, self.parts.is_flexible),
            (Variation::Lengths, self.has_free_lengths),
        ];
        for (variation, _) in allowed.into_iter().filter(|it| it.1 && !fired.is_empty()) {
            for seed in 0..48 {
                self.variation = Some((variation, seed));
                let bound = &fired[self.sampler.rng.usize(..fired.len())];
                self.attempt(shape, bound, Effort::Edges)?;
            }
        }
        self.variation = None;
        Ok(())
    }

    /// Says whether the rule fired.
    #[inline]
    fn attempt(
        &mut self,
        shape: Type,
        chosen: &Bound,
        effort: Effort,
    ) -> Result<bool, CheckFailure> {
        let Some(instance) = self.instantiate(shape, chosen) else { return Ok(false) };
        if matches!(self.claim, Claim::Rule(rule, _) if rule.inexact) {
            return Ok(true);
        }
        let found = match instance.comparison(self.graph, self.meanings) {
            Ok(mut comparison) => comparison.search(&mut self.sampler, effort),
            // Only the lanes that have a meaning are in question if the rule names none.
            Err(error)
                if self.lane().is_none()
                    || self.variation.is_some()
                    || matches!(self.claim, Claim::Commutes(_)) =>
            {
                self.blocked::<()>(Stage::Evaluate, error);
                return Ok(false);
            }
            Err(error) => return Err(self.untried(&error.to_string())),
        };
        found.map_or(Ok(true), |difference| Err(self.wrong(shape, chosen, difference)))
    }

    #[inline]
    pub fn instantiate(&mut self, shape: Type, chosen: &Bound) -> Option<Instance> {
        self.graph.clear();
        let (mut bound, ops) = (
            Bound { nodes: vec![None; self.parts.variables.len()], ..chosen.clone() },
            &mut Vec::new(),
        );
        let (lengths, choices) = (RefCell::new(self.rng_of(Variation::Lengths)), Cell::new(0));
        let choose = || {
            choices.set(choices.get() + 1);
            let length =
                lengths.borrow_mut().as_mut().and_then(|rng| rng.choice(Trial::OTHER_LENGTHS));
            shape.lane().zip(length).map_or(shape, |(lane, length)| self::shape(lane, length))
        };
        let (graph, base) = (&mut *self.graph, self.base);
        let built = Builder { graph, base, bound: &mut bound, choose: Some(&choose), ops }
            .build(self.pattern, None);
        self.has_free_lengths |= choices.get() > 1;
        let before = built.map_or_else(|refusal| self.blocked(Stage::Build, refusal), Some)?;
        let variables =
            self.parts.variables.iter().zip(&bound.nodes).filter(|((_, lane), _)| lane.is_some());
        let mut inputs: Vec<_> =
            variables.filter_map(|((name, _), id)| Some((*name, (*id)?))).collect();
        if let Some(mut rng) = self.rng_of(Variation::Operands) {
            for &op in ops.iter() {
                widen(self.graph, op, shape, &mut rng, &mut inputs).ok()?;
            }
        }
        let before = self.graph.resolve(before);
        match self.claim {
            Claim::Commutes(opcode) => {
                let required = |end| {
                    opcode.operands()[..end].iter().filter(|operand| operand.count == Count::One)
                };
                inputs
                    .iter_mut()
                    .zip(required(opcode.operands().len()))
                    .for_each(|(input, operand)| input.0 = operand.name);
                let swapped =
                    opcode.commutative().map(|(a, b)| (required(a).count(), required(b).count()));
                Some(Instance { sides: vec![before], inputs, swapped })
            }
            Claim::Rule(rule, case) => {
                let matcher = Matcher { graph: self.graph, base: self.base };
                let outlook = matcher.outlook(self.graph.expect_node(before));
                if !outlook.covers(case.needs) || !(case.matches)(matcher, before, &mut bound) {
                    return self.blocked(Stage::Match, "its pattern and guard never passed");
                }
                let mut builder =
                    Builder { graph: self.graph, base, bound: &mut bound, choose: None, ops };
                match builder.replacement(rule, case, before) {
                    Ok(after) => {
                        Some(Instance { sides: vec![before, after], inputs, swapped: None })
                    }
                    Err(refusal) => self.blocked(Stage::Replace, refusal),
                }
            }
        }
    }

    #[inline]
    fn rng_of(&self, wanted: Variation) -> Option<Rng> {
        self.variation.filter(|&(kind, _)| kind == wanted).map(|(_, seed)| Rng::with_seed(seed))
    }

    fn blocked<T>(&mut self, stage: Stage, reason: impl fmt::Display) -> Option<T> {
        if self.obstacle.as_ref().is_none_or(|(furthest, _)| *furthest < stage) {
            self.obstacle = Some((stage, reason.to_string()));
        }
        None
    }
}

#[inline]
pub fn shape(lane: Lane, length: u32) -> Type {
    Type::vector(lane, length).unwrap_or(Type::scalar(lane))
}
