//! Tests rules and `commutative` claims against a table's meanings.
//!
//! A case is tried by building its pattern, with placeholders for its variables, running the rule's
//! own code on that, and evaluating both sides. `compare` chooses the inputs; this file chooses the
//! lengths, constants and attributes.

mod compare;

use alloc::{format, string::String, string::ToString, vec, vec::Vec};
use core::fmt;

use self::compare::{Comparison, Difference, Effort};
use super::build::Builder;
use super::compiled::{Bound, Case, Matcher, Rule, Rules, Template};
use super::samples::Sampler;
use crate::eval::meaning::Meanings;
use crate::table::{Count, OpcodeInfo, Property, rows::Base};
use crate::{AnyGraph, Catalog, Graph, Lane, NodeId, Type, Value};

/// A rule or a `commutative` claim that is wrong, or that could not be tried. It prints a report.
#[derive(Clone, PartialEq, Eq)]
pub struct CheckFailure {
    /// The rule, or the opcode that claims to be commutative.
    pub name: String,
    /// The lane that it failed for.
    pub lane: Option<Lane>,
    /// Whether there is a counterexample, rather than no way to try it.
    pub is_wrong: bool,
    report: String,
}

pub(crate) fn check_rules(
    graph: &mut AnyGraph,
    meanings: &Meanings,
    rules: &'static Rules,
    only: Option<&str>,
) -> Result<(), CheckFailure> {
    let segments = rules.segments(graph.table()).unwrap_or_default();
    let all = segments.iter().flat_map(|segment| {
        segment.rules.iter().enumerate().map(move |(index, rule)| (segment, index, rule))
    });
    let mut chosen: Vec<_> =
        all.filter(|(.., rule)| only.is_none_or(|name| name == rule.name)).collect();
    if let Some(name) = only {
        let report = format!("`{}` has no rule `{name}`", rules.name);
        chosen = vec![chosen.pop().ok_or(CheckFailure {
            name: name.into(),
            lane: None,
            is_wrong: false,
            report,
        })?];
    }
    for (segment, index, rule) in chosen.into_iter().filter(|(.., rule)| !rule.unchecked) {
        for case in segment.cases.iter().filter(|case| case.rule as usize == index) {
            Trial::new(graph, meanings, &segment.base, &case.pattern, Claim::Rule(rule, case))
                .run()?;
        }
    }
    Ok(())
}

/// Tests that each `commutative` op with a meaning gives the same result in either order, with all
/// NaNs counting as equal. `cargo test` runs this for every table.
///
/// # Errors
/// The first op that does not.
pub fn check_commutativity<O: Catalog>() -> Result<(), CheckFailure> {
    let (mut graph, itself) = (Graph::<O>::new(), Base { table: O::TABLE, from: &[], to: &[] });
    for opcode in O::TABLE.opcodes().filter(|opcode| opcode.has(Property::Commutative)) {
        let own = O::meanings()
            .own
            .iter()
            .filter(|meaning| meaning.opcode == opcode.index && meaning.result == 0);
        for meaning in own {
            let lane = opcode
                .operands()
                .iter()
                .zip(meaning.inputs)
                .find(|(operand, _)| operand.ty.binds_lane());
            let lane = lane.and_then(|(_, lane)| *lane).or(opcode.lane());
            let attributes = (!opcode.attributes().is_empty()).then_some(0);
            let pattern =
                Template::Op(opcode.index, lane, attributes, &VARIABLES[..opcode.arity().min]);
            Trial::new(&mut graph, O::meanings(), &itself, &pattern, Claim::Commutes(opcode))
                .run()?;
        }
    }
    Ok(())
}

/// A variable for each operand that a row can have.
static VARIABLES: [Template; 128] = {
    let (mut variables, mut index) = ([Template::Node(0, None, ""); 128], 0);
    while index < variables.len() {
        variables[index] = Template::Node(index as u8, None, "");
        index += 1;
    }
    variables
};

#[track_caller]
pub fn expect_pass(checked: Result<(), CheckFailure>) {
    if let Err(failure) = checked {
        panic!("{failure}");
    }
}

#[derive(Clone, Copy)]
enum Claim<'a> {
    Rule(&'a Rule, &'a Case),
    Commutes(OpcodeInfo),
}

struct Trial<'a> {
    graph: &'a mut AnyGraph,
    meanings: &'a Meanings,
    base: &'a Base,
    pattern: &'a Template,
    claim: Claim<'a>,
    sampler: Sampler,
    parts: PatternParts,
    /// What stopped the attempt that came furthest.
    obstacle: Option<(Stage, String)>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Build,
    Match,
    Replace,
    Evaluate,
}

#[derive(Default)]
struct PatternParts {
    /// Each variable's name and, if it is an input, its lane.
    variables: Vec<(&'static str, Option<Option<Lane>>)>,
    constants: Vec<(&'static str, Lane)>,
    attributed: Vec<OpcodeInfo>,
    traps: bool,
}

/// Both sides of a claim, in the trial's graph.
struct Instance {
    sides: Vec<NodeId>,
    inputs: Vec<(&'static str, NodeId)>,
    /// The inputs that trade places, if there is one side only.
    swapped: Option<(usize, usize)>,
}

impl Instance {
    fn comparison<'g>(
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

    fn new(
        graph: &'a mut AnyGraph,
        meanings: &'a Meanings,
        base: &'a Base,
        pattern: &'a Template,
        claim: Claim<'a>,
    ) -> Self {
        let mut parts = PatternParts::default();
        parts.gather(pattern, graph, base);
        let hints = if let Claim::Rule(rule, _) = claim { rule.hints } else { &[] };
        Trial {
            graph,
            meanings,
            base,
            pattern,
            claim,
            sampler: Sampler::new(1, hints),
            parts,
            obstacle: None,
        }
    }

    fn lane(&self) -> Option<Lane> {
        if let Template::Op(_, lane, ..) = *self.pattern.unnamed() { lane } else { None }
    }

    fn run(&mut self) -> Result<(), CheckFailure> {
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
            self.sweep(shape(lane, long), &mut fired)?;
            for shape in Trial::OTHER_LENGTHS.map(|length| shape(lane, length)) {
                let known: Vec<Bound> = (0..6.min(fired.len()))
                    .map(|_| fired[self.sampler.rng.usize(..fired.len())].clone())
                    .collect();
                if known.is_empty() {
                    self.sweep(shape, &mut fired)?;
                }
                for bound in &known {
                    self.attempt(shape, bound, Effort::Glance)?;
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

    /// Says whether the rule fired.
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
            Err(error) if self.lane().is_none() || matches!(self.claim, Claim::Commutes(_)) => {
                self.blocked::<()>(Stage::Evaluate, error);
                return Ok(false);
            }
            Err(error) => return Err(self.untried(&error.to_string())),
        };
        found.map_or(Ok(true), |difference| Err(self.wrong(shape, chosen, difference)))
    }

    fn instantiate(&mut self, shape: Type, chosen: &Bound) -> Option<Instance> {
        self.graph.clear();
        let (mut bound, ops) = (
            Bound { nodes: vec![None; self.parts.variables.len()], ..chosen.clone() },
            &mut Vec::new(),
        );
        let built = Builder { graph: self.graph, base: self.base, bound: &mut bound, shape, ops }
            .build(self.pattern, None);
        let before = built.map_or_else(|refusal| self.blocked(Stage::Build, refusal), Some)?;
        let variables =
            self.parts.variables.iter().zip(&bound.nodes).filter(|((_, lane), _)| lane.is_some());
        let mut inputs: Vec<_> =
            variables.filter_map(|((name, _), id)| Some((*name, (*id)?))).collect();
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
                if !(case.matches)(
                    Matcher { graph: self.graph, base: self.base },
                    before,
                    &mut bound,
                ) {
                    return self.blocked(Stage::Match, "its pattern and guard never passed");
                }
                let mut builder =
                    Builder { graph: self.graph, base: self.base, bound: &mut bound, shape, ops };
                match builder.replacement(rule, case, before) {
                    Ok(after) => {
                        Some(Instance { sides: vec![before, after], inputs, swapped: None })
                    }
                    Err(refusal) => self.blocked(Stage::Replace, refusal),
                }
            }
        }
    }

    fn blocked<T>(&mut self, stage: Stage, reason: impl fmt::Display) -> Option<T> {
        if self.obstacle.as_ref().is_none_or(|(furthest, _)| *furthest < stage) {
            self.obstacle = Some((stage, reason.to_string()));
        }
        None
    }

    /// Words a counterexample, on the shortest vectors and the simplest values that still show it.
    fn wrong(&mut self, shape: Type, chosen: &Bound, mut difference: Difference) -> CheckFailure {
        let mut names = Vec::new();
        for shape in
            [shape.lane().map(|lane| self::shape(lane, 1)), Some(shape)].into_iter().flatten()
        {
            let Some(instance) = self.instantiate(shape, chosen) else { continue };
            let comparison = instance.comparison(self.graph, self.meanings).ok();
            if let Some(smaller) =
                comparison.and_then(|mut sides| sides.shrink(&mut self.sampler, &difference))
            {
                (difference, names) =
                    (smaller, instance.inputs.iter().map(|&(name, _)| name).collect());
                break;
            }
        }
        let (mut report, labels) = match self.claim {
            Claim::Rule(rule, _) => (
                format!("the rule `{}` is wrong", rule.name),
                ["the pattern gives", "the replacement gives"],
            ),
            Claim::Commutes(opcode) => (
                format!("`{}` is not commutative", opcode.name()),
                ["in this order", "in the other"],
            ),
        };
        report.extend(self.lane().or(shape.lane()).map(|lane| format!(" for {lane}")));
        report.extend(
            names
                .iter()
                .zip(&difference.inputs)
                .map(|(name, value)| format!("\n  {name} = {value}")),
        );
        for (&(name, lane), &bits) in self.parts.constants.iter().zip(&chosen.constants) {
            report.extend(
                Value::from_splat_bits(Type::scalar(lane), bits)
                    .map(|value| format!("\n  {name} = {value}")),
            );
        }
        for (opcode, fields) in self.parts.attributed.iter().zip(&chosen.attributes) {
            report.extend(
                fields
                    .iter()
                    .map(|(name, data)| format!("\n  {}'s {name} = {data}", opcode.name())),
            );
        }
        for (label, outcome) in labels.iter().zip(&difference.outcomes) {
            report += &format!(
                "\n  {label}: {}",
                outcome.as_ref().map_or("a trap".into(), Value::to_string)
            );
        }
        CheckFailure {
            name: self.name().into(),
            lane: self.lane().or(shape.lane()),
            is_wrong: true,
            report,
        }
    }

    fn untried(&self, obstacle: &str) -> CheckFailure {
        let (name, lane) = (self.name(), self.lane());
        let lanes = lane.map(|lane| format!(" for {lane}")).unwrap_or_default();
        let report = format!(
            "the rule `{name}` could not be tried{lanes}: {obstacle}\n  narrow its lanes, or mark it `#[unchecked]`"
        );
        CheckFailure { name: name.into(), lane, is_wrong: false, report }
    }

    fn name(&self) -> &'static str {
        match self.claim {
            Claim::Rule(rule, _) => rule.name,
            Claim::Commutes(opcode) => opcode.name(),
        }
    }
}

fn shape(lane: Lane, length: u32) -> Type {
    Type::vector(lane, length).unwrap_or(Type::scalar(lane))
}

impl Template {
    fn unnamed(&self) -> &Template {
        if let Template::Named(_, inner) = self { inner.unnamed() } else { self }
    }
}

impl PatternParts {
    /// The macro numbers variables, constants and attributes in the order of this walk.
    fn gather(&mut self, template: &Template, graph: &AnyGraph, base: &Base) {
        match *template {
            Template::Node(index, lane, name) if usize::from(index) == self.variables.len() => {
                self.variables.push((name, Some(lane)))
            }
            Template::Constant(index, lane, name) if usize::from(index) == self.constants.len() => {
                self.constants.push((name, lane))
            }
            Template::Named(_, inner) => {
                self.variables.push(("", None));
                self.gather(inner, graph, base);
            }
            Template::Op(opcode, _, attributes, operands) => {
                let opcode = graph.table().opcode_at(base.raise(opcode).into());
                self.attributed.extend(attributes.map(|_| opcode));
                self.traps |= opcode.has(Property::Traps);
                operands.iter().for_each(|operand| self.gather(operand, graph, base));
            }
            _ => {}
        }
    }
}

impl fmt::Display for CheckFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report)
    }
}

impl fmt::Debug for CheckFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report)
    }
}

impl core::error::Error for CheckFailure {}
