//! A signature's type rules as bit masks, so that common nodes are checked without a branch.
//!
//! One *lead* type decides the others: each must equal `lead & keep | set`. A plan only ever
//! accepts. Whatever it refuses or cannot express goes to `graph::typing`, which defines the rules
//! and words the error. Kinds of declared types, and functions, are checked there afterwards.

#![cfg_attr(node_catalog_no_alloc, allow(dead_code))]

use core::hint::select_unpredictable;

use super::{Count, Operand, Output, Source, TypeRule};
use crate::{Lane, LaneSet, Type};

/// The *inputs* are the types of the required operands, then the given types. The optional and variadic
/// operands are the *spread*. Its first is an input too, if no other can lead.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Plan {
    /// The kinds of type that the lead may have, a bit for each value of `Type::KIND_BITS`.
    lead_kinds: u64,
    /// The same, if all inputs and the only result have one type, and its kind says whether it is right.
    /// That is so in most rows, and quicker to test than their masks.
    uniform_kinds: u64,
    lead: u8,
    /// How many inputs there are, and how many come before the spread.
    len: u8,
    before_spread: u8,
    /// The input that each result's mask applies to.
    sources: [u8; Plan::RESULTS],
    results: [Mask; Plan::RESULTS],
    inputs: [Mask; Plan::INPUTS],
    spread: Mask,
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
    pub const REFUSING: Plan = Plan {
        lead_kinds: 0,
        uniform_kinds: 0,
        lead: 0,
        len: 0,
        before_spread: 0,
        sources: [0; Plan::RESULTS],
        results: [Mask::ANY; Plan::RESULTS],
        inputs: [Mask::ANY; Plan::INPUTS],
        spread: Mask::ANY,
    };

    pub const fn new(operands: &[Operand], results: &[Output], lanes: LaneSet) -> Option<Plan> {
        match Plan::with(operands, results, lanes, false) {
            None => Plan::with(operands, results, lanes, true),
            plan => plan,
        }
    }

    const fn with(
        mut operands: &[Operand],
        results: &[Output],
        lanes: LaneSet,
        spread_leads: bool,
    ) -> Option<Plan> {
        if operands.len() + results.len() > Plan::INPUTS || results.len() > Plan::RESULTS {
            return None;
        }
        let (mut plan, mut rules, mut len) = (Plan::REFUSING, [TypeRule::Any; Plan::INPUTS], 0);
        let mut spread = None;
        while let [operand, rest @ ..] = operands {
            match (operand.count, spread) {
                (Count::One, _) => (rules[len], len) = (operand.ty, len + 1),
                (_, None) => {
                    (rules[len], len) = (operand.ty, len + spread_leads as usize);
                    (spread, plan.before_spread) = (Some(operand.ty), len as u8);
                }
                // Neighbours of one rule need not be told apart.
                (_, Some(rule))
                    if len == plan.before_spread as usize && is_same(rule, operand.ty) => {}
                (_, Some(_)) => return None,
            }
            operands = rest;
        }
        let mut index = 0;
        while index < results.len() {
            match results[index].source {
                Source::Derived => {}
                Source::Given => {
                    (rules[len], plan.sources[index], len) = (results[index].ty, len as u8, len + 1)
                }
                Source::GivenMany => return None,
            }
            index += 1;
        }

        (index, plan.len) = (0, len as u8);
        while index < len {
            if rank(rules[index]) > rank(rules[plan.lead as usize]) {
                plan.lead = index as u8;
            }
            index += 1;
        }
        let lead = if len == 0 { TypeRule::Any } else { rules[plan.lead as usize] };
        plan.lead_kinds = kinds(lead, lanes);
        while index > 0 {
            index -= 1;
            let Some(mask) = Mask::new(rules[index], lead, lanes) else { return None };
            plan.inputs[index] = mask;
        }
        while index < results.len() {
            (plan.sources[index], plan.results[index]) =
                match (results[index].source, Mask::new(results[index].ty, lead, lanes)) {
                    (Source::Derived, Some(mask)) => (plan.lead, mask),
                    (Source::Derived, None) => return None,
                    _ => (plan.sources[index], Mask::SAME),
                };
            index += 1;
        }
        if let Some(rule) = spread {
            let Some(mask) = Mask::new(rule, lead, lanes) else { return None };
            plan.spread = mask;
        }
        if let [Output { ty, source: Source::Derived, .. }] = results {
            plan.uniform_kinds = uniform_kinds(*ty, rules.split_at(len).0, lanes);
        }
        Some(plan)
    }

    /// If so, the row is right with `ty` for every input and gives `ty`, and is wrong with a mixture.
    #[inline(always)]
    pub fn is_uniform_in(&self, ty: Type) -> bool {
        self.uniform_kinds >> (ty.0 & Type::KIND_BITS) & 1 != 0
    }

    /// The lead type, and bits that are all clear if `inputs` are right.
    #[inline(always)]
    pub fn test(&self, inputs: &[Type]) -> (Type, u32) {
        let lead = pick(inputs, self.lead);
        let mut wrong = u32::from(!self.may_lead(lead));
        for (&input, mask) in inputs.iter().zip(&self.inputs) {
            wrong |= mask.test(input, lead);
        }
        (lead, wrong)
    }

    /// The type of the only result of a row that is given none.
    #[inline(always)]
    pub fn result(&self, lead: Type) -> Type {
        self.results[0].apply(lead)
    }

    /// Fills in `results`, and says whether `inputs` are right. A result that a function or a constant's
    /// value decides is left `void`.
    #[inline(always)]
    pub fn accept(&self, inputs: &[Type], results: &mut [Type]) -> bool {
        for ((result, mask), &source) in results.iter_mut().zip(&self.results).zip(&self.sources) {
            *result = mask.apply(pick(inputs, source));
        }
        self.test(inputs).1 == 0
    }

    /// [`Plan::accept`] for all the types of a row that has a spread.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn accept_spread(&self, types: &[Type], results: &mut [Type]) -> bool {
        let (len, before) = (usize::from(self.len), usize::from(self.before_spread));
        let Some(count) = types.len().checked_sub(len) else { return false };
        let input = |index: usize| {
            let position = if index < before { index } else { index + count };
            types.get(position).copied().unwrap_or(Type::VOID)
        };
        let lead = input(self.lead.into());
        for ((result, mask), &source) in results.iter_mut().zip(&self.results).zip(&self.sources) {
            *result = mask.apply(input(source.into()));
        }
        let spread = if self.spread.care == 0 { &[] } else { &types[before..][..count] };
        self.may_lead(lead)
            && (0..len).all(|index| self.inputs[index].test(input(index), lead) == 0)
            && spread.iter().all(|&ty| self.spread.test(ty, lead) == 0)
    }

    /// The same for a row that has nothing but a spread, where that is all of type `ty`.
    #[inline(always)]
    pub fn accept_all(&self, ty: Type, [result]: &mut [Type; 1]) -> bool {
        *result = self.result(ty);
        self.may_lead(ty) && self.spread.test(ty, ty) == 0
    }

    #[inline(always)]
    fn may_lead(&self, ty: Type) -> bool {
        self.lead_kinds >> (ty.0 & Type::KIND_BITS) & 1 != 0
    }
}

/// `inputs[index]`. Where there are few, they stay in registers.
#[inline(always)]
fn pick(inputs: &[Type], index: u8) -> Type {
    match *inputs {
        [only] => only,
        [a, b] => select_unpredictable(index == 0, a, b),
        [a, b, c] => select_unpredictable(index == 0, a, select_unpredictable(index == 1, b, c)),
        _ => inputs.get(usize::from(index)).copied().unwrap_or(Type::VOID),
    }
}

impl Mask {
    const ANY: Mask = Mask { care: 0, keep: 0, set: Type::VOID.0 };
    const SAME: Mask = Mask { care: !0, keep: !0, set: 0 };

    const fn new(rule: TypeRule, lead: TypeRule, lanes: LaneSet) -> Option<Mask> {
        use TypeRule::*;
        let (keep, set) = match (rule, lead, lanes.single()) {
            (Any | Kind { .. }, ..) => return Some(Mask::ANY),
            (Vec, Vec, _) | (Num, Num, _) | (Same, Same, _) => return Some(Mask::SAME),
            (Fixed(ty), ..) => (0, ty.0),
            (Lane, _, Some(lane)) => (0, Type::scalar(lane).0),
            (Lane, Vec | Num | Lane, _) => (Type::LANE_BITS, 0),
            (Like(lane), Vec | Num | Like(_), _) => (!Type::LANE_BITS, Type::scalar(lane).0),
            _ => return None,
        };
        Some(Mask { care: !0, keep, set })
    }

    #[inline(always)]
    fn apply(self, lead: Type) -> Type {
        Type(lead.0 & self.keep | self.set)
    }

    #[inline(always)]
    fn test(self, ty: Type, lead: Type) -> u32 {
        (ty.0 ^ self.apply(lead).0) & self.care
    }
}

/// The rule that says most about the others leads.
const fn rank(rule: TypeRule) -> u8 {
    match rule {
        TypeRule::Vec => 5,
        TypeRule::Num => 4,
        TypeRule::Same => 3,
        TypeRule::Lane => 2,
        TypeRule::Like(_) => 1,
        _ => 0,
    }
}

const fn is_same(a: TypeRule, b: TypeRule) -> bool {
    use TypeRule::*;
    match (a, b) {
        (Fixed(a), Fixed(b)) => a.0 == b.0,
        _ => matches!((a, b), (Vec, Vec) | (Num, Num) | (Lane, Lane) | (Same, Same) | (Any, Any)),
    }
}

const fn uniform_kinds(result: TypeRule, mut inputs: &[TypeRule], lanes: LaneSet) -> u64 {
    use TypeRule::*;
    while let [input, rest @ ..] = inputs {
        if !is_same(*input, result) || matches!(result, Any) {
            return 0;
        }
        inputs = rest;
    }
    match result {
        // Only a scalar is told from all other types by its kind.
        Fixed(ty) => (ty.is_scalar() as u64) << (ty.0 & Type::KIND_BITS),
        _ => kinds(result, lanes),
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
        TypeRule::Like(lane) => 1 << (Type::scalar(lane).0 | Type::VECTOR),
        _ => !0,
    }
}
