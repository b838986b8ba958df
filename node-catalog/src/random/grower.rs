//! Adding random nodes to a graph. The graph's own checks decide which guesses stand.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use fastrand::Rng;

use super::theme::Theme;
use crate::graph::typing::Bindings;
use crate::reach::Reach;
use crate::rules::samples::Sampler;
use crate::table::{Count, OpcodeInfo, Property, Source, TypeRule};
use crate::{AnyGraph, Data, NodeId, Parts, Type};

/// How often a drawn opcode is tried, and how often one that is to supply an operand or a type.
const TRIES: [usize; 3] = [64, 16, 4];

pub(super) struct Grower<'a> {
    graph: &'a mut AnyGraph,
    sampler: &'a mut Sampler,
    drawn: &'a [OpcodeInfo],
    /// What may supply an operand: the drawn opcodes, inputs and constants.
    suppliers: Vec<OpcodeInfo>,
    inputs: Vec<OpcodeInfo>,
    next_input: u32,
    values: BTreeMap<Type, Vec<NodeId>>,
    /// The type of each value, oldest first.
    value_types: Vec<Type>,
    declared: Vec<Type>,
    /// How many of the graph's ids are in the lists above.
    noted: usize,
}

/// One of the last few items, and now and then any.
fn recent<T: Copy>(rng: &mut Rng, items: &[T]) -> Option<T> {
    let reach = if rng.u8(..4) == 0 { items.len() } else { items.len().min(4) };
    (reach > 0).then(|| items[items.len() - 1 - rng.u32(..reach as u32) as usize])
}

fn any<T: Copy>(rng: &mut Rng, items: &[T]) -> Option<T> {
    (!items.is_empty()).then(|| items[rng.u32(..items.len() as u32) as usize])
}

impl<'a> Grower<'a> {
    pub fn new(graph: &'a mut AnyGraph, sampler: &'a mut Sampler, drawn: &'a [OpcodeInfo]) -> Self {
        let with = |property| graph.table().opcodes().filter(move |opcode| opcode.has(property));
        let inputs: Vec<_> = with(Property::Input).collect();
        let suppliers =
            drawn.iter().chain(&inputs).copied().chain(with(Property::Constant)).collect();
        let (next_input, values, value_types, declared, noted) = Default::default();
        Grower {
            graph,
            sampler,
            drawn,
            suppliers,
            inputs,
            next_input,
            values,
            value_types,
            declared,
            noted,
        }
    }

    /// Adds up to `size` drawn nodes, and gives the roots.
    pub fn grow(mut self, size: usize) -> Vec<NodeId> {
        let (mut made, mut failures) = (Vec::new(), 0);
        while made.len() < size && failures < 64 + 2 * self.drawn.len() {
            let Some(opcode) = any(&mut self.sampler.rng, self.drawn) else { break };
            let bound = self.graph.id_bound();
            let new = (0..TRIES[0])
                .find_map(|_| self.attempt(opcode, None, 0).filter(|id| id.index() >= bound));
            failures = if new.is_some() { 0 } else { failures + 1 };
            made.extend(new);
        }
        self.close_loops(&made);
        let roots = self.roots(&made);
        self.graph.remove_dead(&roots).expect("the roots are live");
        roots
    }

    /// Gives some `cyclic` ops a later node as their last operand.
    fn close_loops(&mut self, made: &[NodeId]) {
        for &node in made {
            let mut operands = self.graph.operands(node).to_vec();
            let Some(last) = operands.last_mut().filter(|_| self.graph.is_cyclic(node)) else {
                continue;
            };
            let alike = self.values.get(&self.graph.ty(*last)).map_or(&[][..], Vec::as_slice);
            let later = &alike[alike.partition_point(|&id| id < node)..];
            if let Some(id) = any(&mut self.sampler.rng, &later[..later.len().min(8)]) {
                *last = id;
                // If the row refuses, the node stays as it was.
                self.graph.set_operands(node, &operands).ok();
            }
        }
    }

    /// The newest nodes that between them reach all that was made, and all that cannot be dropped.
    fn roots(&self, made: &[NodeId]) -> Vec<NodeId> {
        let (graph, mut reach) = (&*self.graph, Reach::default());
        let made = made.iter().rev().map(|&id| graph.resolve(id));
        let pinned = graph.nodes().filter(|&id| graph.is_pinned(id));
        made.chain(pinned).filter(|&id| reach.add(graph, id)).collect()
    }

    /// One guess at a node of `opcode`, with a result of the `wanted` type if there is one.
    fn attempt(
        &mut self,
        opcode: OpcodeInfo,
        wanted: Option<Type>,
        depth: usize,
    ) -> Option<NodeId> {
        let rng = &mut self.sampler.rng;
        let nearby = wanted.or(recent(rng, &self.value_types).filter(|_| rng.bool()));
        let theme = Theme::new(rng, opcode, nearby);
        let mut guess = Guess { theme, bindings: Bindings::new(opcode.signature()), hints: vec![] };
        let mut parts = Parts::new(opcode);

        let fitting =
            wanted.and_then(|ty| self.result_for(opcode, ty).map(|position| (position, ty)));
        fitting.inspect(|&(position, ty)| guess.bindings.bind(opcode.results()[position].ty, ty));
        for (position, result) in opcode.results().iter().enumerate() {
            let count = match result.source {
                Source::Derived => 0,
                Source::Given => 1,
                Source::GivenMany => self.sampler.rng.u8(..3),
            };
            for _ in 0..count {
                let ty = match fitting {
                    Some((at, ty)) if at == position => ty,
                    _ => self.choose_type(result.ty, &mut guess, depth)?,
                };
                // The parts of a composite constant have the types that its own type mentions.
                ty.node().inspect(|&node| self.graph.dependencies(node, &mut guess.hints));
                parts.types.push(ty);
            }
        }

        for operand in opcode.operands() {
            let count = match operand.count {
                Count::One => 1,
                Count::Optional => self.sampler.rng.u32(..2),
                Count::Variadic => self.sampler.rng.u32(..4),
            };
            parts.counts.extend((operand.count != Count::One).then_some(count));
            for _ in 0..count {
                let ty = self.choose_type(operand.ty, &mut guess, depth)?;
                parts.operands.push(self.value(ty, depth)?);
            }
        }

        self.choose_attributes(&mut parts, theme, wanted)?;
        let built = self.graph.build_parts(&parts).ok()?;
        self.next_input += u32::from(opcode.has(Property::Input));
        self.note_new_ids();
        Some(built)
    }

    fn choose_attributes(
        &mut self,
        parts: &mut Parts,
        theme: Theme,
        wanted: Option<Type>,
    ) -> Option<()> {
        let (opcode, declared) = (parts.opcode, &self.declared);
        let schemas = self.graph.attribute_schemas(opcode);
        // An attribute's type is often meant to be that of the node's value.
        let own = parts.types.first().copied().or(wanted);
        let own = own.or(parts.operands.last().map(|&id| self.graph.ty(id)));
        let share_declared = if opcode.declares_type() { 7 } else { 1 };
        parts.attributes = self.sampler.fields(&schemas, 0, &mut |rng| match rng.u8(..8) {
            n if n < share_declared && !declared.is_empty() => {
                any(rng, declared).unwrap_or(Type::I32)
            }
            _ => own.filter(|_| rng.bool()).unwrap_or_else(|| theme.related(rng)),
        })?;
        for ((_, data), schema) in parts.attributes.iter_mut().zip(&schemas) {
            if let Some(default) = (schema.default)().filter(|_| self.sampler.rng.bool()) {
                *data = default;
            }
        }
        // Each input has an index of its own, so that one list of values can serve them all.
        if let (true, [(_, Data::Int(index)), ..]) =
            (opcode.has(Property::Input), &mut parts.attributes[..])
        {
            *index = self.next_input.into();
        }
        opcode.attributes().iter().all(|attribute| !attribute.opaque).then_some(())
    }

    fn choose_type(&mut self, rule: TypeRule, guess: &mut Guess, depth: usize) -> Option<Type> {
        let decided = guess.bindings.expected(rule).or_else(|| guess.theme.fill(rule));
        let rng = &mut self.sampler.rng;
        let ty = match (decided, rule) {
            (Some(ty), _) => ty,
            (None, TypeRule::Kind { first, len, .. }) => {
                self.type_of_kind(rule, first..first + len, depth)?
            }
            (None, _) => match (any(rng, &guess.hints), rng.u8(..8)) {
                (Some(hint), 1..) => self.graph.declared_type(hint)?,
                (None, 0) => recent(rng, &self.value_types).unwrap_or(Type::I32),
                _ => guess.theme.related(rng),
            },
        };
        guess.bindings.bind(rule, ty);
        Some(ty)
    }

    fn type_of_kind(
        &mut self,
        rule: TypeRule,
        opcodes: core::ops::Range<u16>,
        depth: usize,
    ) -> Option<Type> {
        let bindings = Bindings::new(self.graph.table().signature(opcodes.start));
        let older = (0..16).find_map(|_| {
            any(&mut self.sampler.rng, &self.declared)
                .filter(|&ty| bindings.allows(&self.graph.store, rule, ty))
        });
        older.or_else(|| {
            let rows: Vec<_> =
                opcodes.map(|index| self.graph.table().opcode_at(index.into())).collect();
            let node = self.supply(&rows, None, depth)?;
            self.graph.declared_type(node)
        })
    }

    /// A value of type `ty`: usually an old one, else a leaf, else whatever can give one.
    fn value(&mut self, ty: Type, depth: usize) -> Option<NodeId> {
        if !self.values.contains_key(&ty) || self.sampler.rng.u8(..8) == 0 {
            self.leaf(ty);
        }
        if !self.values.contains_key(&ty) {
            let rows = self
                .suppliers
                .iter()
                .copied()
                .filter(|&opcode| self.result_for(opcode, ty).is_some());
            self.supply(&rows.collect::<Vec<_>>(), Some(ty), depth);
        }
        recent(&mut self.sampler.rng, self.values.get(&ty)?)
    }

    fn leaf(&mut self, ty: Type) {
        let input =
            self.inputs.iter().copied().find(|&opcode| self.result_for(opcode, ty).is_some());
        if (input.is_none() || self.sampler.rng.bool())
            && let Some(value) = self.sampler.value(ty)
            && let Some(Ok(_)) = self.graph.build_constant(&value)
        {
            self.note_new_ids();
        } else if let Some(opcode) = input.filter(|opcode| opcode.operands().is_empty()) {
            self.attempt(opcode, Some(ty), TRIES.len());
        }
    }

    /// A node of one of `rows`, for another that is being made at `depth`.
    fn supply(
        &mut self,
        rows: &[OpcodeInfo],
        wanted: Option<Type>,
        depth: usize,
    ) -> Option<NodeId> {
        (0..*TRIES.get(depth + 1)?).find_map(|_| {
            let opcode = any(&mut self.sampler.rng, rows)?;
            let node = self.attempt(opcode, wanted, depth + 1)?;
            wanted.is_none_or(|ty| self.graph.result_types(node).contains(&ty)).then_some(node)
        })
    }

    /// The position of a result of the row that could have type `ty`.
    fn result_for(&self, opcode: OpcodeInfo, ty: Type) -> Option<usize> {
        opcode.results().iter().position(|result| {
            let mut bindings = Bindings::new(opcode.signature());
            bindings.bind(result.ty, ty);
            bindings.allows(&self.graph.store, result.ty, ty)
        })
    }

    fn note_new_ids(&mut self) {
        for id in (self.noted..self.graph.id_bound()).map(NodeId::from_index) {
            match self.graph.ty(id) {
                Type::VOID => {}
                Type::TYPE => self.declared.push(Type::declared_by(id)),
                ty => {
                    self.values.entry(ty).or_default().push(id);
                    self.value_types.push(ty);
                }
            }
        }
        self.noted = self.graph.id_bound();
    }
}

/// What has been chosen for one node so far.
struct Guess {
    theme: Theme,
    bindings: Bindings,
    /// Nodes whose types are worth trying for `any`.
    hints: Vec<NodeId>,
}
