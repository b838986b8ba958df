//! What the checker says of a claim that fails.

use alloc::{format, string::String, string::ToString, vec::Vec};
use core::fmt;

use super::compare::Difference;
use super::trial::{Claim, Trial, shape};
use crate::rules::compiled::Bound;
use crate::{Lane, Type, Value};

/// A rule or a `commutative` claim that is wrong, or that could not be tried. It prints a report.
#[derive(Clone, PartialEq, Eq)]
pub struct CheckFailure {
    /// The rule, or the opcode that claims to be commutative.
    pub name: String,
    /// The lane that it failed for.
    pub lane: Option<Lane>,
    /// Whether there is a counterexample, rather than no way to try it.
    pub is_wrong: bool,
    pub(super) report: String,
}

impl Trial<'_> {
    /// Words a counterexample, on the shortest vectors and the simplest values that still show it.
    #[inline]
    pub fn wrong(
        &mut self,
        shape: Type,
        chosen: &Bound,
        mut difference: Difference,
    ) -> CheckFailure {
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
        let lane = self.lane().or_else(|| difference.inputs.first()?.ty().lane()).or(shape.lane());
        report.extend(lane.map(|lane| format!(" for {lane}")));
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
        CheckFailure { name: self.name().into(), lane, is_wrong: true, report }
    }

    #[inline]
    pub fn untried(&self, obstacle: &str) -> CheckFailure {
        let (name, lane) = (self.name(), self.lane());
        let lanes = lane.map(|lane| format!(" for {lane}")).unwrap_or_default();
        let report = format!(
            "the rule `{name}` could not be tried{lanes}: {obstacle}\n  name the lanes of its ops, as in `Op<I>`, or mark it `#[unchecked]`"
        );
        CheckFailure { name: name.into(), lane, is_wrong: false, report }
    }

    #[inline]
    fn name(&self) -> &'static str {
        match self.claim {
            Claim::Rule(rule, _) => rule.name,
            Claim::Commutes(opcode) => opcode.name(),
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
