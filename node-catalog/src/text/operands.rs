//! What a row says about a flat list of operands. The printer and the parser must agree on it.

use alloc::vec::Vec;

use crate::Type;
use crate::graph::typing::Bindings;
use crate::table::{OpcodeInfo, Source};

/// The type that each operand must have, as far as the `known` and `given` types decide it.
pub(super) fn implied_types(
    opcode: OpcodeInfo,
    known: &[Option<Type>],
    counts: &[u32],
    given: &[Type],
) -> Vec<Option<Type>> {
    let rules = opcode.signature().each_operand(known.len(), counts).map(|operand| operand.ty);
    let results = opcode.results().iter().filter(|result| result.source != Source::Derived);
    let mut bindings = Bindings::new(opcode.signature());
    let operands = rules.clone().zip(known).filter_map(|(rule, &ty)| Some((rule, ty?)));
    let results = results.zip(given).map(|(result, &ty)| (result.ty, ty));
    operands.chain(results).for_each(|(rule, ty)| bindings.bind(rule, ty));
    rules.map(|rule| bindings.expected(rule)).collect()
}
