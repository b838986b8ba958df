//! Turns a [`Template`] into nodes.
//!
//! The macro has decided every lane. Lengths, and whether a `num` is a vector, come from the type
//! that is wanted and from the nodes that the pattern bound. Where those leave a length open, as under
//! a reduction, it is that of the vectors that the pattern matched.

use alloc::vec::Vec;
use core::fmt;

use super::compiled::{Bound, Case, Rule, Template};
use crate::graph::{draft::Request, typing::Bindings};
use crate::table::{Property, Source, TypeRule, rows::Base, rows::Signature};
use crate::{AnyGraph, Error, Lane, NodeId, Type, Value};

pub(crate) struct Builder<'a> {
    pub graph: &'a mut AnyGraph,
    pub base: &'a Base,
    pub bound: &'a mut Bound,
    /// For the checker, which builds patterns: gives each type that nothing else decides.
    pub choose: Option<&'a dyn Fn() -> Type>,
    /// The node of each op in the template, operands first.
    pub ops: &'a mut Vec<NodeId>,
}

/// Why a rule that matched does not fire.
#[derive(Debug)]
pub(crate) enum Refusal {
    Graph(Error),
    ChangesType(Type, Type),
    NoConstant(Type),
    OpenLength,
    Effect,
    Cycle,
    /// The replacement contains the node that it replaces.
    Regress,
}

impl Builder<'_> {
    /// Builds a case's replacement for `root`. If that is refused, the nodes are as they were.
    pub fn replacement(
        &mut self,
        rule: &Rule,
        case: &Case,
        root: NodeId,
    ) -> Result<NodeId, Refusal> {
        let ty = self.graph.store.record(root).ty;
        // Without a name, the root can only have been bound as an operand in its own loop.
        let is_named = matches!(case.pattern, Template::Named(..));
        self.graph.begin_attempt();
        self.ops.clear();
        let built = self.build(&case.replacement, Some(ty)).and_then(|new| {
            let found = self.graph.store.record(new).ty;
            if found != ty {
                Err(Refusal::ChangesType(ty, found))
            } else if new == root {
                Ok(new)
            } else if self.closes_a_cycle(root, new) {
                Err(Refusal::Cycle)
            } else if is_named && self.ops.iter().any(|&op| self.graph.operands(op).contains(&root))
            {
                Err(Refusal::Regress)
            } else if self.keeps_effects(rule, root) {
                Ok(self.graph.check_users(root, new).map(|()| new)?)
            } else {
                Err(Refusal::Effect)
            }
        });
        self.graph.end_attempt(built.is_ok());
        built
    }

    /// Only a pattern that looks through a `cyclic` op can bind a node that is built on its root.
    fn closes_a_cycle(&mut self, root: NodeId, new: NodeId) -> bool {
        self.bound.matched.iter().any(|&op| self.graph.is_cyclic(op))
            && self.graph.check_short_cycle(root, 1, &[new]).is_err()
    }

    /// Inner nodes of the pattern stay in the graph, so only the root's effect is at stake. A trap is
    /// the one effect that a rule may move, or drop where the checker has seen that it cannot happen.
    fn keeps_effects(&self, rule: &Rule, root: NodeId) -> bool {
        let graph = &*self.graph;
        let mut traps = 0;
        for &op in self.ops.iter() {
            match graph.effect(op) {
                Effect::None => {}
                Effect::Trap => traps += usize::from(!graph.is_close_below(root, op)),
                Effect::Other => return false,
            }
        }
        match graph.effect(root) {
            Effect::None => traps == 0,
            // The node stays for its other results, and traps as before.
            Effect::Trap if graph.store.ids(root).skip(1).any(|id| graph.store.is_live(id)) => {
                traps == 0
            }
            Effect::Trap => traps == 1 || traps == 0 && !rule.unchecked && !rule.inexact,
            Effect::Other => false,
        }
    }

    /// An unbound variable becomes a placeholder, which is how the checker gets its inputs.
    pub fn build(&mut self, template: &Template, wanted: Option<Type>) -> Result<NodeId, Refusal> {
        let (bits, lane) = match *template {
            Template::Node(index, lane, _) => {
                if let Some(id) = self.bound.nodes[usize::from(index)] {
                    return Ok(id);
                }
                let ty = wanted.map_or_else(|| self.open_type(lane), Ok)?;
                return Ok(
                    *self.bound.nodes[usize::from(index)].insert(self.graph.placeholder(ty)?)
                );
            }
            Template::Named(index, inner) => {
                let id = self.build(inner, wanted)?;
                return Ok(*self.bound.nodes[usize::from(index)].insert(id));
            }
            Template::Op(opcode, lane, attributes, operands) => {
                return self.op(self.base.raise(opcode), lane, attributes, operands, wanted);
            }
            Template::Constant(index, lane, _) => (self.bound.constants[usize::from(index)], lane),
            Template::Literal(bits, lane) => (bits, lane),
            Template::Computed(bits, lane) => (bits(), lane),
        };
        let ty = wanted.and_then(|ty| ty.with_lane(lane));
        let ty = ty.map_or_else(|| self.open_type(Some(lane)), Ok)?;
        let value = Value::from_splat_bits(ty, bits).ok_or(Refusal::NoConstant(ty))?;
        Ok(self.graph.build_constant(&value).ok_or(Refusal::NoConstant(ty))??)
    }

    fn op(
        &mut self,
        opcode: u16,
        lane: Option<Lane>,
        attributes: Option<u8>,
        operands: &[Template],
        wanted: Option<Type>,
    ) -> Result<NodeId, Refusal> {
        let signature = self.graph.table().signature(opcode);
        // Most operands are bound nodes, and then the graph's own check works out the rest.
        let mut bindings = None;
        let mut expected = |builder: &Self, rule| -> Result<Option<Type>, Refusal> {
            let bindings =
                bindings.get_or_insert_with(|| builder.bindings(signature, lane, operands, wanted));
            if bindings.expected(rule).is_none()
                && !matches!(rule, TypeRule::Any | TypeRule::Kind { .. })
            {
                fill_gaps(bindings, signature, builder.open_type(bindings.lane())?);
            }
            Ok(bindings.expected(rule))
        };
        let (mut few, mut many) = ([NodeId(0); 4], Vec::new());
        let ids = few.get_mut(..operands.len()).unwrap_or_else(|| {
            many.resize(operands.len(), NodeId(0));
            &mut many
        });
        for ((id, template), rule) in
            ids.iter_mut().zip(operands).zip(rules(signature, operands.len()))
        {
            *id = match self.bound_node(template) {
                Some(id) => id,
                None => self.build(template, expected(self, rule)?)?,
            };
        }
        let mut given = Vec::new();
        for (position, result) in signature
            .results
            .iter()
            .enumerate()
            .filter(|(_, result)| result.source != Source::Derived)
        {
            given.push(match wanted.filter(|_| position == 0) {
                Some(ty) => ty,
                None => expected(self, result.ty)?.map_or_else(|| self.open_type(None), Ok)?,
            });
        }
        let fields = attributes.map_or(&[][..], |index| &self.bound.attributes[usize::from(index)]);
        let id = self.graph.build_request(Request::Flat(opcode, ids, &given), fields)?;
        self.ops.push(id);
        Ok(id)
    }

    #[inline]
    fn bound_node(&self, template: &Template) -> Option<NodeId> {
        if let Template::Node(index, ..) = *template {
            self.bound.nodes[usize::from(index)]
        } else {
            None
        }
    }

    /// What the row's type names stand for, as far as the wanted type and bound nodes decide.
    fn bindings(
        &self,
        signature: &Signature,
        lane: Option<Lane>,
        operands: &[Template],
        wanted: Option<Type>,
    ) -> Bindings {
        let mut bindings = Bindings::new(signature);
        lane.into_iter().for_each(|lane| bindings.bind(TypeRule::Lane, Type::scalar(lane)));
        if let (Some(result), Some(ty)) = (signature.results.first(), wanted) {
            bindings.bind(result.ty, ty);
        }
        for (template, rule) in operands.iter().zip(rules(signature, operands.len())) {
            if bindings.expected(rule).is_none() {
                self.natural_type(template).into_iter().for_each(|ty| bindings.bind(rule, ty));
            }
        }
        bindings
    }

    /// The type that a template has whatever is wanted of it, if it has one.
    fn natural_type(&self, template: &Template) -> Option<Type> {
        match *template {
            Template::Named(_, inner) => self.natural_type(inner),
            Template::Op(opcode, lane, _, operands) => {
                let signature = self.graph.table().signature(self.base.raise(opcode));
                self.bindings(signature, lane, operands, None)
                    .expected(signature.results.first()?.ty)
            }
            _ => self.bound_node(template).map(|id| self.graph.store.record(id).ty),
        }
    }

    /// A type, of `lane` if that is known, for a place where nothing decides it.
    fn open_type(&self, lane: Option<Lane>) -> Result<Type, Refusal> {
        let shape = self.choose.map_or_else(|| self.matched_shape(lane), |choose| Ok(choose()))?;
        Ok(lane.map_or(shape, |lane| shape.with_lane(lane).unwrap_or(Type::scalar(lane))))
    }

    /// A type as long as the matched vectors, or as those of `lane` if there are any. They must agree.
    fn matched_shape(&self, lane: Option<Lane>) -> Result<Type, Refusal> {
        let (graph, ops) = (&*self.graph, &self.bound.matched);
        let parts = ops.iter().chain(ops.iter().flat_map(|&op| graph.operands(op)));
        let vectors = parts.map(|&id| graph.ty(id)).filter(|ty| ty.is_vector());
        let has_lane = vectors.clone().any(|ty| ty.lane() == lane);
        let mut lenders = vectors.filter(|ty| !has_lane || ty.lane() == lane);
        let shape = lenders.next().unwrap_or(graph.ty(ops[0]));
        let agrees = |ty: Type| ty.with_lane(Lane::Bool) == shape.with_lane(Lane::Bool);
        if lenders.all(agrees) { Ok(shape) } else { Err(Refusal::OpenLength) }
    }
}

/// Makes each of a row's type names that is still open like `shape`.
fn fill_gaps(bindings: &mut Bindings, signature: &Signature, shape: Type) {
    let Some(lane) = shape.lane() else { return };
    if bindings.expected(TypeRule::Num).is_none() {
        if signature.operands.iter().any(|operand| operand.ty == TypeRule::Num) {
            bindings.bind(TypeRule::Num, shape);
        } else if let Some(ty) = Some(shape).filter(|ty| ty.is_vector()).or(Type::vector(lane, 1)) {
            bindings.bind(TypeRule::Vec, ty);
        }
    }
    bindings.bind(TypeRule::Same, shape);
}

fn rules(signature: &Signature, len: usize) -> impl Iterator<Item = TypeRule> + use<> {
    signature.each_operand(len, &[]).map(|operand| operand.ty)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    None,
    Trap,
    /// It writes, or is not shared.
    Other,
}

impl AnyGraph {
    /// Whether `id` is among the nodes below `root` that a pattern could have matched.
    fn is_close_below(&self, root: NodeId, id: NodeId) -> bool {
        const PARTS_OF_A_PATTERN: usize = 64;
        let mut below = Vec::from(self.operands(root));
        for position in 0..PARTS_OF_A_PATTERN {
            let Some(&next) = below.get(position) else { break };
            below.extend(self.operands(next).iter().take(PARTS_OF_A_PATTERN));
        }
        below.contains(&id)
    }

    #[inline]
    pub(crate) fn effect(&self, id: NodeId) -> Effect {
        match self.store.signature(self.store.record(id)) {
            Some(row) if !row.storage.shared || row.has(Property::Writes) => Effect::Other,
            Some(_) if self.has_unique_attributes(id) => Effect::Other,
            Some(row) if row.has(Property::Traps) => Effect::Trap,
            _ => Effect::None,
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal::Graph(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::Graph(error) => error.fmt(f),
            Refusal::ChangesType(from, to) => {
                write!(f, "it would change the type from {from} to {to}")
            }
            Refusal::NoConstant(ty) => write!(f, "the table has no `constant` row for {ty}"),
            Refusal::OpenLength => f.write_str("nothing decides the length of a vector in it"),
            Refusal::Cycle => f.write_str("it would leave a cycle with no `cyclic` op"),
            Refusal::Effect => f.write_str("it would drop or add an effect"),
            Refusal::Regress => f.write_str("its replacement contains the node that it replaces"),
        }
    }
}
