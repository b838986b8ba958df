//! A signature's type rules as bit masks, so that common nodes are checked without a branch.
//!
//! One *lead* type decides the others: each must equal `lead & keep | set`. A plan only ever
//! accepts. Whatever it refuses or cannot express goes to `graph::typing`, which defines the rules
//! and words the error.

#![cfg_attr(node_catalog_no_alloc, allow(dead_code))]

use super::{Operand, Output, Source, TypeRule};
use crate::{Lane, LaneSet, Type};

#[derive(Debug)]
pub(crate) struct Plan {
    /// The kinds of type that the lead may have, a bit for each value of `Type::KIND_BITS`.
    lead_kinds: u64,
    lead: u8,
    /// The operands, then the given types.
    inputs: [Mask; Plan::INPUTS],
    results: [Mask; Plan::RESULTS],
}

#[derive(Clone, Copy, Debug)]
struct Mask {
    care: u32,
    keep: u32,
    set: u32,
}

impl Plan {
    pub const INPUTS: usize = 10;
    pub const RESULTS: usize = 3;

    /// The plan of a signature that masks cannot express.
    pub const REFUSING: Plan = {
        let void = Mask { care: 0, keep: 0, set: Type::VOID.0 };
        Plan {
            lead_kinds: 0,
            lead: 0,
            inputs: [void; Plan::INPUTS],
            results: [void; Plan::RESULTS],
        }
    };

    pub const fn new(operands: &[Operand], results: &[Output], lanes: LaneSet) -> Option<Plan> {
        let mut rules = [TypeRule::Any; Plan::INPUTS + Plan::RESULTS];
        if operands.len() > Plan::INPUTS || results.len() > Plan::RESULTS {
            return None;
        }
        let (mut len, mut index) = (0, 0);
        while len < operands.len() {
            rules[len] = operands[len].ty;
            len += 1;
        }
        while index < results.len() {
            if matches!(results[index].source, Source::Given) {
                rules[len] = results[index].ty;
                len += 1;
            }
            index += 1;
        }
        if len > Plan::INPUTS {
            return None;
        }

        let mut lead = 0;
        index = 0;
        while index < len {
            if rank(rules[index]) > rank(rules[lead]) {
                lead = index;
            }
            index += 1;
        }
        let mut plan =
            Plan { lead_kinds: kinds(rules[lead], lanes), lead: lead as u8, ..Plan::REFUSING };
        index = 0;
        while index < len {
            let Some(mask) = Mask::new(rules[index], rules[lead], lanes) else { return None };
            plan.inputs[index] = mask;
            index += 1;
        }
        index = 0;
        while index < results.len() {
            match Mask::new(results[index].ty, rules[lead], lanes) {
                Some(mask) if mask.care != 0 => plan.results[index] = mask,
                _ if matches!(results[index].source, Source::Given) => {}
                _ => return None,
            }
            index += 1;
        }
        Some(plan)
    }

    /// The lead type, if `inputs` (operand types, then given types) are right.
    #[inline(always)]
    pub fn accept(&self, inputs: &[Type]) -> Option<Type> {
        let lead = inputs.get(usize::from(self.lead)).copied().unwrap_or(Type::VOID);
        let mut wrong = !(self.lead_kinds >> (lead.0 & Type::KIND_BITS)) as u32 & 1;
        for (input, mask) in inputs.iter().zip(&self.inputs) {
            wrong |= (input.0 ^ mask.apply(lead).0) & mask.care;
        }
        (wrong == 0).then_some(lead)
    }

    /// The type of a result that is not given.
    #[inline(always)]
    pub fn result(&self, index: usize, lead: Type) -> Type {
        self.results[index].apply(lead)
    }
}

impl Mask {
    const fn new(rule: TypeRule, lead: TypeRule, lanes: LaneSet) -> Option<Mask> {
        use TypeRule::*;
        let (keep, set) = match (rule, lead, lanes.single()) {
            (Any, ..) => return Some(Mask { care: 0, keep: 0, set: 0 }),
            (Fixed(ty), ..) => (0, ty.0),
            (Vec, Vec, _) | (Num, Num, _) | (Same, Same, _) => (!0, 0),
            (Lane, _, Some(lane)) => (0, Type::scalar(lane).0),
            (Lane, Vec | Num | Lane, _) => (Type::LANE_BITS, 0),
            (Like(lane), Vec | Num, _) => (!Type::LANE_BITS, Type::scalar(lane).0),
            _ => return None,
        };
        Some(Mask { care: !0, keep, set })
    }

    #[inline(always)]
    fn apply(self, lead: Type) -> Type {
        Type(lead.0 & self.keep | self.set)
    }
}

/// The rule that says most about the others leads.
const fn rank(rule: TypeRule) -> u8 {
    match rule {
        TypeRule::Vec => 4,
        TypeRule::Num => 3,
        TypeRule::Same => 2,
        TypeRule::Lane => 1,
        _ => 0,
    }
}

const fn kinds(lead: TypeRule, lanes: LaneSet) -> u64 {
    let (mut scalars, mut rest) = (0, Lane::ALL);
    while let [lane, tail @ ..] = rest {
        if lanes.is_empty() || lanes.contains(*lane) {
            scalars |= 1 << Type::scalar(*lane).0;
        }
        rest = tail;
    }
    let vectors = scalars << Type::VECTOR;
    match lead {
        TypeRule::Vec => vectors,
        TypeRule::Num => scalars | vectors,
        TypeRule::Lane => scalars,
        _ => !0,
    }
}
