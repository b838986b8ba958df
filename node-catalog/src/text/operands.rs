//! What a row says about a flat list of operands. The printer and the parser must agree on it.

use alloc::vec::Vec;

use crate::Type;
use crate::graph::typing::Bindings;
use crate::table::{Count, OpcodeInfo, Operand, Source};

/// Each of the row's operands, with how many of a node's `len` it has. Without `counts`, optional and
/// variadic ones take what is left over, from the left.
pub(super) fn groups(
    opcode: OpcodeInfo,
    len: usize,
    counts: &[u32],
) -> impl Iterator<Item = (&'static Operand, usize)> + Clone {
    let (mut spare, mut counts) = (len.saturating_sub(opcode.arity().min), counts.iter());
    opcode.operands().iter().map(move |operand| {
        let most = match operand.count {
            Count::One => return (operand, 1),
            Count::Optional => 1,
            Count::Variadic => len,
        };
        let count = counts.next().map_or(spare.min(most), |&count| count as usize);
        spare = spare.saturating_sub(count);
        (operand, count)
    })
}

/// The type that each operand must have, as far as the `known` and `given` types decide it.
pub(super) fn implied_types(
    opcode: OpcodeInfo,
    known: &[Option<Type>],
    counts: &[u32],
    given: &[Type],
) -> Vec<Option<Type>> {
    let rules = groups(opcode, known.len(), counts)
        .flat_map(|(operand, count)| core::iter::repeat_n(operand.ty, count));
    let results = opcode.results().iter().filter(|result| result.source != Source::Derived);
    let mut bindings = Bindings::new(opcode.signature());
    let operands = rules.clone().zip(known).filter_map(|(rule, &ty)| Some((rule, ty?)));
    let results = results.zip(given).map(|(result, &ty)| (result.ty, ty));
    operands.chain(results).for_each(|(rule, ty)| bindings.bind(rule, ty));
    rules.map(|rule| bindings.expected(rule)).collect()
}
