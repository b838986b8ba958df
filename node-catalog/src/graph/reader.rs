//! How generated views read a node.

use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};

use super::{AnyGraph, store::Record};
use crate::table::{Count, Table, rows::Signature};
use crate::{NodeId, Type};

/// A node that is not a placeholder.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'g> {
    pub opcode: u16,
    /// The operands of a node that has them in its record.
    pub words: &'g [NodeId; 3],
    pub id: NodeId,
    graph: &'g AnyGraph,
}

/// Names a user's type from inside the `class` module, which cannot see a function's local items.
pub trait Slot<const N: usize> {
    type Type: 'static;
}

impl AnyGraph {
    /// The live or removed node that `id` means, unless it is a placeholder or beyond the graph.
    #[inline]
    pub(crate) fn reader(&self, id: NodeId) -> Option<Reader<'_>> {
        let record = self.store.records.get(id.index())?;
        if record.opcode < Record::PLACEHOLDER {
            return Some(Reader { opcode: record.opcode, words: &record.words, id, graph: self });
        }
        let (id, opcode) = self.retired_row(id)?;
        Some(Reader { opcode, words: &self.store.record(id).words, id, graph: self })
    }

    #[cold]
    fn retired_row(&self, id: NodeId) -> Option<(NodeId, u16)> {
        let id = self.store.resolve(id);
        Some((id, self.store.record(id).row()?))
    }

    /// Like `reader`, for accessors that have no way to refuse.
    #[inline]
    #[track_caller]
    pub(crate) fn expect_node(&self, id: NodeId) -> Reader<'_> {
        match self.reader(id) {
            Some(node) => node,
            None => self.not_a_node(id),
        }
    }

    #[cold]
    #[track_caller]
    pub(super) fn not_a_node(&self, id: NodeId) -> ! {
        let what = if id.index() < self.id_bound() { "a placeholder" } else { "beyond the graph" };
        panic!("{id} is {what}")
    }
}

impl<'g> Reader<'g> {
    #[inline]
    pub(crate) fn signature(self) -> &'static Signature {
        self.graph.store.table.signature(self.opcode)
    }

    /// The index of the node's attributes in their pool.
    #[inline]
    pub fn entry(self) -> u32 {
        self.words[2].0
    }

    /// The nodes passed for the row's operand at `position`.
    #[inline]
    pub fn many(self, position: usize) -> &'g [NodeId] {
        let (store, signature) = (&self.graph.store, self.signature());
        let words = store.key_words(store.record(self.id), signature);
        if signature.storage.flexible == 0 {
            return &words[position..=position];
        }
        let len = words.len() - signature.stored_counts();
        &words[signature.spans(words, len).nth(position).unwrap_or_default()]
    }

    #[inline]
    pub fn one(self, position: usize) -> NodeId {
        self.many(position)[0]
    }

    #[inline]
    pub fn optional(self, position: usize) -> Option<NodeId> {
        self.many(position).first().copied()
    }

    /// An operand of a row that has a fixed number, too many for its record.
    #[inline]
    pub fn spilled(self, position: usize) -> NodeId {
        self.graph.store.lists.get(self.words)[position]
    }

    /// Where the operand `name` is, for a class whose opcodes order them differently.
    pub fn operand_position(self, name: &str) -> usize {
        let found = self.signature().operands.iter().position(|operand| operand.name == name);
        found.expect("a class's opcodes have its operands")
    }

    pub fn attribute_position(self, name: &str) -> Option<usize> {
        self.signature().attributes.iter().position(|attribute| attribute.name == name)
    }

    #[inline]
    pub fn attribute<T: 'static>(self, position: Option<usize>) -> &'g T {
        self.try_attribute(position).expect("a class's opcodes have its attributes")
    }

    #[inline]
    pub(crate) fn try_attribute<T: 'static>(self, position: Option<usize>) -> Option<&'g T> {
        let entries = self.graph.pools.at(self.signature().storage.pool?);
        entries.get(self.entry()).position(position?)?.downcast_ref()
    }

    /// The type of the row's result at `position`, which is not `given*`.
    pub fn result_type(self, position: usize) -> Type {
        self.result_types(position)[0]
    }

    /// The types of the row's result at `position`.
    pub fn result_types(self, position: usize) -> Vec<Type> {
        let (signature, types) = (self.signature(), self.graph.store.result_types(self.id));
        let pairs = signature.outputs(types.len()).zip(types);
        pairs
            .filter(|(result, _)| core::ptr::eq(*result, &signature.results[position]))
            .map(|(_, &ty)| ty)
            .collect()
    }

    /// How many nodes were passed for each optional or variadic operand.
    pub(crate) fn counts(self) -> impl Iterator<Item = u32> + 'g {
        let flexible =
            self.signature().operands.iter().enumerate().filter(|(_, row)| row.count != Count::One);
        flexible.map(move |(position, _)| self.many(position).len() as u32)
    }

    /// The counts for `len` operands in place of this node's, or none if `len` decides them.
    pub(crate) fn counts_for(self, len: usize) -> Vec<u32> {
        let signature = self.signature();
        let mut counts: Vec<u32> = self.counts().take(signature.stored_counts()).collect();
        let before = signature.arity.min + counts.iter().sum::<u32>() as usize;
        let flexible = signature.operands.iter().filter(|row| row.count != Count::One);
        let mut variadic =
            flexible.zip(&mut counts).filter(|(row, _)| row.count == Count::Variadic);
        if let (Some((_, count)), None) = (variadic.next(), variadic.next()) {
            *count = (*count as usize + len).saturating_sub(before) as u32;
        }
        counts
    }

    /// The types that the caller gave.
    pub(crate) fn given(self) -> impl Iterator<Item = Type> + 'g {
        self.signature().given(self.graph.store.result_types(self.id))
    }
}

#[cold]
pub const fn no_such_opcode() -> ! {
    panic!("a graph holds only its table's opcodes")
}

/// Prints a `View` by its variant's number, since a derived `Debug` would double a table's build time.
pub fn debug_view<T>(view: &T, table: &'static Table, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    struct Variant(usize);

    impl Hasher for Variant {
        fn write(&mut self, _: &[u8]) {}

        fn write_isize(&mut self, discriminant: isize) {
            self.0 = discriminant as usize;
        }

        fn finish(&self) -> u64 {
            0
        }
    }

    let mut variant = Variant(usize::MAX);
    core::mem::discriminant(view).hash(&mut variant);
    f.debug_struct(table.opcodes().nth(variant.0).map_or("View", |opcode| opcode.name()))
        .finish_non_exhaustive()
}
