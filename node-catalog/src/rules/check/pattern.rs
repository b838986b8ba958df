//! What a pattern leaves open.

use alloc::vec::Vec;

use fastrand::Rng;

use crate::graph::typing::Bindings;
use crate::rules::compiled::Template;
use crate::table::{Count, OpcodeInfo, Property, rows::Base};
use crate::{AnyGraph, Error, Lane, NodeId, Type};

#[derive(Default)]
pub struct PatternParts {
    /// Each variable's name and, if it is an input, its lane.
    pub variables: Vec<(&'static str, Option<Option<Lane>>)>,
    pub constants: Vec<(&'static str, Lane)>,
    /// The bits of the constants that have one value.
    pub literals: Vec<(Lane, u128)>,
    pub attributed: Vec<OpcodeInfo>,
    pub traps: bool,
    /// Whether an op in it has optional or variadic operands.
    pub is_flexible: bool,
}

impl Template {
    #[inline]
    pub(super) fn unnamed(&self) -> &Template {
        if let Template::Named(_, inner) = self { inner.unnamed() } else { self }
    }
}

impl PatternParts {
    /// The macro numbers variables, constants and attributes in the order of this walk.
    #[inline]
    pub(super) fn gather(&mut self, template: &Template, graph: &AnyGraph, base: &Base) {
        match *template {
            Template::Node(index, lane, name) if usize::from(index) == self.variables.len() => {
                self.variables.push((name, Some(lane)))
            }
            Template::Constant(index, lane, name) if usize::from(index) == self.constants.len() => {
                self.constants.push((name, lane))
            }
            Template::Literal(bits, lane) => self.literals.push((lane, bits)),
            Template::Computed(bits, lane) => self.literals.push((lane, bits())),
            Template::Named(_, inner) => {
                self.variables.push(("", None));
                self.gather(inner, graph, base);
            }
            Template::Op(opcode, _, attributes, operands) => {
                let opcode = graph.table().opcode_at(base.raise(opcode).into());
                self.attributed.extend(attributes.map(|_| opcode));
                self.traps |= opcode.has(Property::Traps);
                self.is_flexible |= opcode.signature().storage.flexible > 0;
                operands.iter().for_each(|operand| self.gather(operand, graph, base));
            }
            _ => {}
        }
    }
}

/// Gives the node `id` more of its optional and variadic operands, at random. They are new inputs.
#[inline]
pub fn widen(
    graph: &mut AnyGraph,
    id: NodeId,
    shape: Type,
    rng: &mut Rng,
    inputs: &mut Vec<(&'static str, NodeId)>,
) -> Result<(), Error> {
    let Some(mut parts) = graph.parts(id) else { return Ok(()) };
    let signature = parts.opcode.signature();
    let mut bindings = Bindings::new(signature);
    let operands = signature.each_operand(parts.operands.len(), &parts.counts).zip(&parts.operands);
    operands.for_each(|(operand, &id)| bindings.bind(operand.ty, graph.ty(id)));
    signature.results.iter().take(1).for_each(|result| bindings.bind(result.ty, graph.ty(id)));

    let (mut counts, mut end) = (parts.counts.iter_mut(), 0);
    for operand in signature.operands {
        let Some(count) = (operand.count != Count::One).then(|| counts.next()).flatten() else {
            end += 1;
            continue;
        };
        end += *count as usize;
        let room = if operand.count == Count::Variadic { 2 } else { 1 - *count };
        for _ in 0..rng.u32(..=room) {
            let input = graph.placeholder(bindings.expected(operand.ty).unwrap_or(shape))?;
            parts.operands.insert(end, input);
            inputs.push((operand.name, input));
            (*count, end) = (*count + 1, end + 1);
        }
    }
    let wider = graph.build_parts(&parts)?;
    graph.replace(id, wider).map(drop)
}
