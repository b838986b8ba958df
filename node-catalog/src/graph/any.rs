//! Questions that a graph answers without its catalog's types.

use alloc::vec::Vec;
use core::fmt;
use core::hint::select_unpredictable;

use super::draft::Draft;
use super::edit::Cascade;
use super::outlined::Outlined;
use super::store::{Record, Store};
use super::type_run::TypeRun;
use crate::attribute::pool::Pools;
use crate::table::rows::Signature;
use crate::table::{OpcodeInfo, Property, Table};
use crate::{NodeId, Results, Type};

/// A graph of any catalog. A [`Graph`](crate::Graph) dereferences to this, so a pass that takes
/// `&AnyGraph` or `&mut AnyGraph` is compiled once and works on every table.
///
/// An id that was replaced means its replacement. An id that was removed still reads as it last
/// did, but cannot be built on or edited.
#[derive(Clone)]
pub struct AnyGraph<P: ?Sized = dyn Pools> {
    pub(crate) store: Store,
    pub(crate) draft: Draft,
    pub(crate) cascade: Outlined<Cascade>,
    pub(crate) pools: P,
}

impl AnyGraph {
    /// The catalog's table.
    #[inline]
    pub fn table(&self) -> &'static Table {
        self.store.table
    }

    /// How many nodes there are. A node with several results counts once, a placeholder not at all.
    #[inline]
    pub fn len(&self) -> usize {
        self.store.records.len() - self.store.spare_ids
    }

    /// Whether there is no node.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many ids have been handed out: the size of a side table.
    #[inline]
    pub fn id_bound(&self) -> usize {
        self.store.records.len()
    }

    /// Lowers how many ids the graph may hand out, from 536,870,912. Building past that is an error.
    pub fn set_id_limit(&mut self, limit: usize) {
        self.store.set_id_limit(limit);
    }

    /// Makes every key hash to zero, to test that nothing relies on the hash.
    #[doc(hidden)]
    pub fn collide_all_hashes(&mut self) {
        assert_eq!(self.id_bound(), 0, "stored nodes would be lost to the index");
        self.store.multiplier = 0;
    }

    /// Forgets every node, and keeps the memory for the next ones. Ids start from zero again.
    pub fn clear(&mut self) {
        self.store.clear();
        self.draft.run = TypeRun::EMPTY;
        // A merge rule that panicked may have left work there.
        self.cascade = Cascade::new();
        let mut pool = 0;
        while let Some(entries) = self.pools.get_mut(pool) {
            entries.truncate(0);
            pool += 1;
        }
    }

    /// Every node, oldest first, each as its first result that has not been replaced.
    #[inline]
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.store.handles(0).filter(|&id| self.store.record(id).row().is_some())
    }

    /// The id that `id` means now: itself, unless it was replaced or merged into another.
    #[inline]
    pub fn resolve(&self, id: NodeId) -> NodeId {
        self.store.resolve(id)
    }

    /// The type that `ty` means now.
    #[inline]
    pub fn resolve_type(&self, ty: Type) -> Type {
        self.store.resolve_type(ty)
    }

    /// Whether `id` means a node or placeholder that has not been removed.
    #[inline]
    pub fn contains(&self, id: NodeId) -> bool {
        self.store.is_live(self.resolve(id))
    }

    /// The opcode of `id`, or `None` for a placeholder or an id beyond the graph.
    #[inline]
    pub fn info(&self, id: NodeId) -> Option<OpcodeInfo> {
        self.reader(id).map(|node| self.table().opcode_at(node.opcode.into()))
    }

    /// The type of the result that `id` names.
    ///
    /// # Panics
    /// This and the other accessors that give no `Option` panic if `id` is beyond the graph.
    #[inline]
    #[track_caller]
    pub fn ty(&self, id: NodeId) -> Type {
        self.record(id).ty
    }

    /// The operands that are nodes, with optional and variadic ones flattened.
    #[inline]
    #[track_caller]
    pub fn operands(&self, id: NodeId) -> &[NodeId] {
        self.store.operands(self.record(id))
    }

    /// Every result of the node that has `id`.
    #[track_caller]
    pub fn results(&self, id: NodeId) -> Results {
        let len = self.result_types(id).len();
        Results::new(self.store.first(self.resolve(id)), 0, len)
    }

    /// The types of [`AnyGraph::results`]. Equal lists of several types are stored once.
    #[track_caller]
    pub fn result_types(&self, id: NodeId) -> &[Type] {
        self.record(id);
        self.store.result_types(self.resolve(id))
    }

    /// The attribute `name`, if the node has one of type `T`.
    pub fn attribute<T: 'static>(&self, id: NodeId, name: &str) -> Option<&T> {
        self.reader(id).and_then(|node| node.try_attribute(node.attribute_position(name)))
    }

    /// The type that the node `id` declares, if it comes from a `type` row.
    pub fn declared_type(&self, id: NodeId) -> Option<Type> {
        let id = self.resolve(id);
        let record = self.store.records.get(id.index())?;
        (record.ty == Type::TYPE).then(|| Type::declared_by(id))
    }

    /// Whether the node writes, traps or has a `#[unique_if]` attribute set. Such a node is kept even
    /// if nothing uses it, until you replace it.
    pub fn is_pinned(&self, id: NodeId) -> bool {
        self.reader(id).is_some_and(|node| self.pins(node.id))
    }

    /// [`AnyGraph::is_pinned`] for an id as it is.
    #[inline]
    pub(crate) fn pins(&self, id: NodeId) -> bool {
        let has_effect = |row: &Signature| row.has(Property::Writes) || row.has(Property::Traps);
        self.store.signature(self.store.record(id)).is_some_and(has_effect)
            || self.has_unique_attributes(id)
    }

    /// Whether a `unique_if` is true for the node.
    #[inline]
    pub(crate) fn has_unique_attributes(&self, id: NodeId) -> bool {
        let record = self.store.record(id);
        self.store
            .pool(record)
            .is_some_and(|pool| self.pools.at(pool).is_unique(record.attributes()))
    }

    /// The nodes that have `id` as an operand or mention the type that it declares, each once.
    ///
    /// The first call, like the first edit, builds the use lists.
    pub fn users(&self, id: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        // Where it can, this spares reading each user's record.
        let are_handles = !self.store.has_retired_ids || !self.store.has_several_results();
        let users = self.uses().of(self.resolve(id));
        users.filter_map(move |user| if are_handles { Some(user) } else { self.store.handle(user) })
    }

    #[inline]
    #[track_caller]
    fn record(&self, id: NodeId) -> &Record {
        match self.store.records.get(self.resolve(id).index()) {
            Some(record) => record,
            None => self.not_a_node(id),
        }
    }

    /// The hash of a stored node's attributes, or `None` if they stop sharing.
    #[inline]
    pub(crate) fn attribute_hash(&self, id: NodeId) -> Option<u64> {
        let record = self.store.record(id);
        match self.store.pool(record) {
            Some(pool) => self.pools.at(pool).summary(record.attributes()).key_hash(),
            None => Some(0),
        }
    }

    /// Appends all that a node keeps alive: its operands, then the nodes of its declared types.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn dependencies(&self, id: NodeId, found: &mut Vec<NodeId>) {
        self.store.append_operands(self.store.record(id), found);
        if self.store.has_declared_types {
            self.type_dependencies(id, found);
        }
    }

    /// A node's words and how many of them are operands, if it depends on nothing else.
    #[inline(always)]
    pub(crate) fn inline_dependencies(&self, first: NodeId) -> Option<([NodeId; 3], usize)> {
        let record = self.store.record(first);
        let signature = self.store.signature(record)?;
        (signature.storage.form.inline && !self.store.has_declared_types)
            .then_some((record.words, signature.arity.min))
    }

    /// A node's inline dependencies, if all are older than it. The node itself fills the spare places, so
    /// using them needs no branch on how many there are.
    #[inline(always)]
    pub(crate) fn older_operands(&self, first: NodeId) -> Option<[NodeId; 3]> {
        let (words, len) = self.inline_dependencies(first)?;
        let word = |at: usize, spare| select_unpredictable(at < len, words[at], spare);
        let youngest = word(0, NodeId(0)).max(word(1, NodeId(0))).max(word(2, NodeId(0)));
        (youngest < first).then(|| [word(0, first), word(1, first), word(2, first)])
    }

    #[inline(never)]
    fn type_dependencies(&self, id: NodeId, found: &mut Vec<NodeId>) {
        let record = self.store.record(id);
        found.extend(self.store.id_types(id).iter().filter_map(|ty| ty.node()));
        if let Some(pool) = self.store.pool(record) {
            self.pools.at(pool).each_type(record.attributes(), &mut |ty| found.extend(ty.node()));
        }
    }

    #[inline]
    pub(crate) fn is_cyclic(&self, id: NodeId) -> bool {
        self.store.signature(self.store.record(id)).is_some_and(|row| row.has(Property::Cyclic))
    }
}

impl fmt::Debug for AnyGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.nodes().filter_map(|id| Some((id, self.parts(id)?)))).finish()
    }
}
