//! Building the graph that columns hold.

use alloc::{borrow::Cow, format, string::String, string::ToString, vec, vec::Vec};

use super::{Columns, Reader};
use crate::attribute::{Data, Fields};
use crate::graph::draft::Request;
use crate::storage::listing::{Entry, check_loadable};
use crate::storage::loader::{Label, Loader, Unfinished};
use crate::table::OpcodeInfo;
use crate::{AnyGraph, NodeId, Type};

/// Gives the roots.
pub(crate) fn load(graph: &mut AnyGraph, columns: &Columns) -> Result<Vec<NodeId>, String> {
    let (table, mut reader, mut entry) = (graph.table(), Reader::new(columns), Entry::default());
    let mut nodes =
        NodeLoader { loader: Loader::new(graph), operands: Vec::new(), bound: columns.words.len() };
    // Each opcode keeps its last attributes, which mostly have the shape of its next.
    let mut opcodes: Vec<Option<(OpcodeInfo, Fields)>> = vec![None; columns.names.len()];
    let roots = reader.numbers()?;
    while !reader.is_done() {
        let number = reader.next;
        let loaded = reader.head().and_then(|head| {
            let (opcode, attributes) = match opcodes.get_mut(head.name() as usize) {
                Some(Some(known)) => known,
                _ => {
                    let opcode = table.opcode(reader.name(head.name())?).map_err(message)?;
                    check_loadable(opcode).map_err(message)?;
                    opcodes[head.name() as usize].insert((opcode, Fields::new()))
                }
            };
            if head.is_bare() {
                return nodes.bare(*opcode, &mut reader);
            }
            core::mem::swap(attributes, &mut entry.attributes);
            reader.node(head, &mut entry)?;
            nodes.node(*opcode, &mut entry)?;
            core::mem::swap(attributes, &mut entry.attributes);
            Ok(())
        });
        loaded.map_err(|cause| format!("stored node {number}: {cause}"))?;
    }
    nodes.finish(&roots)
}

#[cold]
fn message(error: impl ToString) -> String {
    error.to_string()
}

#[cold]
fn undefined(number: u32) -> String {
    format!("result {number} is not defined")
}

#[inline]
fn known(loader: &Loader<'_>, number: u32) -> Result<NodeId, String> {
    loader.known(Label::Number(number)).ok_or_else(|| undefined(number))
}

struct NodeLoader<'g> {
    loader: Loader<'g>,
    operands: Vec<NodeId>,
    /// More than any result's number, since each takes a byte of the words.
    bound: usize,
}

impl NodeLoader<'_> {
    #[inline]
    fn bare(&mut self, opcode: OpcodeInfo, reader: &mut Reader<'_>) -> Result<(), String> {
        self.operands.clear();
        reader.operands(&mut self.operands, |number| known(&self.loader, number))?;
        self.build(opcode, &[Some(reader.take_number())], &[], &[], &[])
    }

    #[inline]
    fn node(&mut self, opcode: OpcodeInfo, entry: &mut Entry) -> Result<(), String> {
        let Entry { results, operands, counts, attributes, types, ahead, .. } = entry;
        for &(number, ty) in &*ahead {
            let ty = self.ty(ty)?;
            self.expect(number, ty)?;
        }
        for ty in &mut *types {
            *ty = self.ty(*ty)?;
        }
        let mut mapped = Ok(());
        for (_, data) in &mut *attributes {
            data.map_types(&mut |ty| {
                self.ty(ty).map_err(|error| mapped = Err(error)).unwrap_or(ty)
            });
        }
        mapped?;
        self.operands.clear();
        for &number in &*operands {
            self.operands.push(known(&self.loader, number)?);
        }
        if results.iter().all(Option::is_none) {
            return Err("it has no number".into());
        }
        self.build(opcode, results, counts, attributes, types)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn build(
        &mut self,
        opcode: OpcodeInfo,
        results: &[Option<u32>],
        counts: &[u32],
        attributes: &[(Cow<'static, str>, Data)],
        types: &[Type],
    ) -> Result<(), String> {
        let request = Request::counted(opcode.index, &self.operands, types, counts);
        let first = self.loader.build(request, attributes, results).map_err(message)?;
        let (expected, found) = (self.loader.graph.store.id_types(first).len(), results.len());
        if expected != found {
            return Err(format!("{}: expected {expected} results, found {found}", opcode.name()));
        }
        for (position, &number) in results.iter().enumerate() {
            if let Some(number) = number {
                self.loader.define(Label::Number(number), first.plus(position));
            }
        }
        Ok(())
    }

    fn expect(&mut self, number: u32, ty: Type) -> Result<NodeId, String> {
        if number as usize >= self.bound {
            return Err(undefined(number));
        }
        self.loader.expect(Label::Number(number), ty).map_err(message)
    }

    fn ty(&mut self, ty: Type) -> Result<Type, String> {
        let Some(NodeId(number)) = ty.node() else { return Ok(ty) };
        self.expect(number, Type::TYPE).map(Type::declared_by)
    }

    fn finish(mut self, roots: &[u32]) -> Result<Vec<NodeId>, String> {
        self.loader.finish().map_err(|unfinished| match unfinished {
            Unfinished::Undefined(_) => "a node refers to a later one that is not there".into(),
            Unfinished::Mistyped { used, defined, .. } => {
                format!("a result is used as {used}, but defined later as {defined}")
            }
            Unfinished::Rejected(_, error) | Unfinished::Invalid(error) => message(error),
        })?;
        let root = |&number| match self.loader.defined(Label::Number(number)) {
            Some(id) => Ok(self.loader.graph.resolve(id)),
            None => Err(format!("a root: {}", undefined(number))),
        };
        roots.iter().map(root).collect()
    }
}
