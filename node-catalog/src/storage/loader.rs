//! Building a graph from stored nodes, which may refer to later ones.

use alloc::{borrow::Cow, string::String, vec::Vec};

use crate::graph::draft::Request;
use crate::{AnyGraph, Data, Error, NodeId, Type};

/// What a stored form calls a result. It indexes a dense table, so the caller bounds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    Number(u32),
    /// The position of a name among those seen.
    #[cfg(feature = "text")]
    Name(u32),
}

#[derive(Clone, Copy, Default)]
enum Slot {
    #[default]
    Unseen,
    Awaited(NodeId),
    Defined(NodeId),
}

pub(crate) struct Loader<'g> {
    pub graph: &'g mut AnyGraph,
    /// For numbers, then for names.
    slots: [Vec<Slot>; 2],
    /// Each label that was used before its definition, with its placeholder.
    awaited: Vec<(Label, NodeId)>,
    /// Placeholders of types, with the definitions that have since arrived.
    arrived_types: Vec<(NodeId, NodeId)>,
}

/// Why the nodes, each right by itself, do not make a graph.
#[cfg_attr(not(feature = "text"), expect(dead_code, reason = "only a text has places to point at"))]
pub(crate) enum Unfinished {
    /// The label of this placeholder was never defined.
    Undefined(NodeId),
    /// This placeholder has another type than its definition.
    Mistyped {
        placeholder: NodeId,
        used: String,
        defined: String,
    },
    /// A `check` function refuses this node, now that its loop is closed.
    Rejected(NodeId, Error),
    Invalid(Error),
}

impl Label {
    #[inline]
    fn place(self) -> (usize, usize) {
        match self {
            Label::Number(number) => (0, number as usize),
            #[cfg(feature = "text")]
            Label::Name(position) => (1, position as usize),
        }
    }
}

impl<'g> Loader<'g> {
    pub fn new(graph: &'g mut AnyGraph) -> Self {
        let (slots, awaited, arrived_types) = Default::default();
        Loader { graph, slots, awaited, arrived_types }
    }

    #[inline]
    fn slot(&self, label: Label) -> Slot {
        let (table, index) = label.place();
        self.slots[table].get(index).copied().unwrap_or_default()
    }

    #[inline]
    fn set(&mut self, label: Label, slot: Slot) {
        let (table, index) = label.place();
        let slots = &mut self.slots[table];
        if index >= slots.len() {
            slots.resize(index + 256, Slot::Unseen);
        }
        slots[index] = slot;
    }

    #[inline]
    pub fn defined(&self, label: Label) -> Option<NodeId> {
        if let Slot::Defined(id) = self.slot(label) { Some(id) } else { None }
    }

    /// The label's node or placeholder.
    #[inline]
    pub fn known(&self, label: Label) -> Option<NodeId> {
        match self.slot(label) {
            Slot::Defined(id) | Slot::Awaited(id) => Some(id),
            Slot::Unseen => None,
        }
    }

    /// The label's node or placeholder, or else a new placeholder of type `ty`.
    pub fn expect(&mut self, label: Label, ty: Type) -> Result<NodeId, Error> {
        if let Some(id) = self.known(label) {
            return Ok(id);
        }
        let placeholder = self.graph.placeholder(ty)?;
        self.graph.store.defers_checks = true;
        self.set(label, Slot::Awaited(placeholder));
        self.awaited.push((label, placeholder));
        Ok(placeholder)
    }

    /// Gives a label that is not yet defined its node.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn define(&mut self, label: Label, id: NodeId) {
        if let Slot::Awaited(placeholder) = self.slot(label)
            && [placeholder, id].map(|id| self.graph.ty(id)) == [Type::TYPE; 2]
        {
            self.arrived_types.push((placeholder, id));
        }
        self.set(label, Slot::Defined(id));
    }

    /// Builds a node and gives its first id. `results` says which of its results were not replaced.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn build<T>(
        &mut self,
        request: Request<'_>,
        attributes: &[(Cow<'static, str>, Data)],
        results: &[Option<T>],
    ) -> Result<NodeId, Error> {
        if !self.arrived_types.is_empty() {
            // Checks look into types. Types without checks can wait, and be rewritten just once.
            let opcode = self.graph.table().opcode_at(request.opcode().into());
            if !opcode.declares_type() || opcode.signature().storage.hooks.is_some() {
                self.fill_types();
            }
        }
        if results.iter().all(Option::is_some) {
            return self.graph.build_request(request, attributes);
        }
        let entry = self.graph.stage_fields(request.opcode(), attributes)?;
        self.graph.build_partial(request, entry.index, &|at| matches!(results.get(at), Some(None)))
    }

    fn fill_types(&mut self) {
        self.graph.fill_placeholders(&core::mem::take(&mut self.arrived_types));
    }

    /// Closes the loops. Without any, every node has been checked in its final form already.
    pub fn finish(&mut self) -> Result<(), Unfinished> {
        if self.awaited.is_empty() {
            return Ok(());
        }
        self.fill_types();
        let mut fillings = Vec::new();
        for &(label, placeholder) in &self.awaited {
            let id = self.defined(label).ok_or(Unfinished::Undefined(placeholder))?;
            let types = [placeholder, id].map(|id| self.graph.ty(id));
            if types[0] != types[1] {
                let [used, defined] = types.map(|ty| self.graph.type_name(ty));
                return Err(Unfinished::Mistyped { placeholder, used, defined });
            }
            fillings.extend(self.graph.store.is_live(placeholder).then_some((placeholder, id)));
        }
        self.graph.fill_placeholders(&fillings);
        let checked = self.graph.run_deferred_checks();
        checked.map_err(|(node, error)| Unfinished::Rejected(node, error))?;
        self.graph.sequence().map(drop).map_err(Unfinished::Invalid)
    }
}
