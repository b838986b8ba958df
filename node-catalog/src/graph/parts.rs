//! Nodes taken apart and put together at run time.

use alloc::vec::Vec;

use super::{AnyGraph, draft::Request};
use crate::__private::out_of_line;
use crate::attribute::pool::{DataAt, Summary};
use crate::attribute::{Data, DataError, FieldSchema, Fields};
use crate::table::{AttributeInfo, OpcodeInfo};
use crate::{Error, NodeId, Type};

/// All that makes a node, in a form that is the same for every catalog.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parts<Id = NodeId> {
    /// The opcode.
    pub opcode: OpcodeInfo,
    /// The operands, with optional and variadic ones flattened.
    pub operands: Vec<Id>,
    /// How many of those belong to each optional or variadic operand. If this is empty, they take
    /// what is left over, from the left.
    pub counts: Vec<u32>,
    /// The attributes, and the operands that are types. One with a default may be left out.
    pub attributes: Fields,
    /// The types of the `given` results.
    pub types: Vec<Type>,
}

impl<Id> Parts<Id> {
    /// The parts of a node with nothing but an opcode.
    pub fn new(opcode: OpcodeInfo) -> Self {
        let (operands, counts, attributes, types) = Default::default();
        Parts { opcode, operands, counts, attributes, types }
    }
}

impl AnyGraph {
    /// Takes a node apart, or gives `None` for a placeholder or an id beyond the graph.
    pub fn parts(&self, id: NodeId) -> Option<Parts> {
        let node = self.reader(id)?;
        Some(Parts {
            opcode: self.table().opcode_at(node.opcode.into()),
            operands: self.operands(id).into(),
            counts: node.counts().collect(),
            attributes: self.attributes(id),
            types: node.given().collect(),
        })
    }

    /// The node's attributes by name, and its operands that are types.
    pub fn attributes(&self, id: NodeId) -> Fields {
        self.reader(id).map_or_else(Vec::new, |node| self.stored_attributes(node.id))
    }

    /// Like `attributes`, for an id as it is, even a retired one.
    pub(crate) fn stored_attributes(&self, id: NodeId) -> Fields {
        let record = self.store.record(id);
        let fields = self.store.signature(record).and_then(|signature| {
            let entries = self.pools.at(signature.storage.pool?);
            Some(entries.to_fields(record.attributes(), signature.attributes))
        });
        fields.unwrap_or_default()
    }

    /// Undoes a merge, with what [`AnyGraph::stored_attributes`] gave before it.
    pub(super) fn restore_attributes(&mut self, id: NodeId, fields: &Fields) {
        let node = self.expect_node(id);
        let (signature, entry) = (node.signature(), node.entry());
        if let Some(pool) = signature.storage.pool {
            let restored = self.pools.at_mut(pool).set_fields(entry, fields, signature.attributes);
            restored.expect("`from_data` accepts what `to_data` gives");
        }
    }

    /// The form of each of an opcode's attributes.
    pub fn attribute_schemas(&self, opcode: OpcodeInfo) -> Vec<FieldSchema> {
        let pool = self
            .table()
            .own_opcode(opcode)
            .ok()
            .and_then(|own| self.table().signature(own).storage.pool);
        pool.map_or_else(Vec::new, |pool| self.pools.at(pool).schemas(opcode.attributes()))
    }

    /// Builds a node from its parts, and gives its first result.
    ///
    /// # Errors
    /// As for a constructor, or if the opcode is of another table or an attribute is wrong.
    pub fn build_parts(&mut self, parts: &Parts) -> Result<NodeId, Error> {
        let opcode = self.table().own_opcode(parts.opcode)?;
        self.build_request(
            Request::counted(opcode, &parts.operands, &parts.types, &parts.counts),
            &parts.attributes,
        )
    }

    /// Not generic, so that a user's crate need not compile it.
    pub(super) fn build_named(
        &mut self,
        opcode: u16,
        operands: &[NodeId],
        attributes: &[(&str, Data)],
        types: &[Type],
    ) -> Result<NodeId, Error> {
        self.build_request(Request::Flat(opcode, operands, types), attributes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn build_request(
        &mut self,
        request: Request<'_>,
        attributes: &[(impl AsRef<str>, Data)],
    ) -> Result<NodeId, Error> {
        match (request, attributes) {
            (Request::Flat(opcode, operands, []), []) => self.build_flat(opcode, operands),
            _ => self.build_fields(&request, attributes),
        }
    }

    /// Attributes that are left out take their defaults.
    #[inline(never)]
    pub(super) fn build_fields(
        &mut self,
        request: &Request<'_>,
        attributes: &[(impl AsRef<str>, Data)],
    ) -> Result<NodeId, Error> {
        let entry = self.stage_fields(request.opcode(), attributes)?;
        self.staged(request, entry)
    }

    /// Builds a node that is never shared, and has lost the results at the positions that `is_lost`
    /// accepts. A refusal may leave an unused entry in a pool.
    pub(crate) fn build_partial(
        &mut self,
        request: Request<'_>,
        entry: u32,
        is_lost: &dyn Fn(usize) -> bool,
    ) -> Result<NodeId, Error> {
        self.settle_attributes(request.opcode(), entry)?;
        self.draft.fill(&self.store, request)?;
        self.check_draft(super::typing::Attributes::Pooled(entry))?;
        let first =
            self.store.append(self.draft.key().lookup(), &self.draft.results, entry, None)?;
        for (_, id) in self.store.ids(first).enumerate().filter(|&(at, _)| is_lost(at)) {
            self.store.retire(id, None);
        }
        Ok(first)
    }

    /// Puts attributes at the end of their pool.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn stage_fields(
        &mut self,
        opcode: u16,
        fields: &[(impl AsRef<str>, Data)],
    ) -> Result<Summary, Error> {
        let signature = self.store.row(opcode);
        let names = signature.attributes;
        let is_named = |(name, _): &(_, Data), own: &AttributeInfo| {
            let name: &str = AsRef::as_ref(name);
            // Equal literals mostly have one address.
            core::ptr::eq(name, own.name) || name == own.name
        };
        let mut push = |data: DataAt<'_, '_>| match signature.storage.pool {
            Some(pool) => self.pools.at_mut(pool).push_data(data, names),
            None => Ok(Summary::NOTHING),
        };
        let is_in_order = fields.len() <= names.len()
            && fields.iter().zip(names).all(|(it, own)| is_named(it, own));
        let staged = match is_in_order {
            true => push(&|at| Some(&fields.get(at)?.1)),
            false => out_of_line(|| {
                DataError::check_names(fields, names.iter().map(|attribute| attribute.name))?;
                push(&|at| Some(&fields.iter().find(|it| is_named(it, &names[at]))?.1))
            }),
        };
        staged.map_err(|error| error.of(self.table().opcode_at(opcode.into())))
    }
}
