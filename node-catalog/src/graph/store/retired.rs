//! What a replaced id means now.
//!
//! The retired ids that mean one node form a tree, joined by rank, whose root names that node. So
//! `resolve` takes logarithmic time however replacements were chained, and needs no `&mut`. The
//! links reuse the index's part of the retired records. A removed id is a root that names itself.

use alloc::string::String;

use super::{Record, Store};
use crate::graph::heads::END;
use crate::{Error, ErrorKind, NodeId, Type};

/// A root has one more than its rank as its tag, and the survivor next. Others have this tag, and
/// their parent next.
const CHILD: u16 = 0;

impl Store {
    /// The id that `id` means now. It is retired if its node was removed, and `id` itself if that
    /// is beyond the graph.
    #[inline]
    pub fn resolve(&self, id: NodeId) -> NodeId {
        match self.records.get(id.index()) {
            Some(record) if record.is_retired() => self.survivor(id),
            _ => id,
        }
    }

    #[inline]
    pub fn resolve_type(&self, ty: Type) -> Type {
        ty.node().map_or(ty, |node| Type::declared_by(self.resolve(node)))
    }

    /// The live id that `id` means. `place` words the error.
    #[inline]
    pub fn live(&self, id: NodeId, place: impl FnOnce() -> String) -> Result<NodeId, Error> {
        let current = self.resolve(id);
        if self.is_live(current) {
            return Ok(current);
        }
        Err(ErrorKind::BadId { place: place(), id, removed: id.index() < self.records.len() }
            .into())
    }

    /// The live type that `ty` means.
    #[inline]
    pub fn live_type(&self, ty: Type, place: impl Fn() -> String) -> Result<Type, Error> {
        let Some(id) = ty.node() else { return Ok(ty) };
        let current = self.live(id, &place)?;
        if self.record(current).ty != Type::TYPE {
            return Err(ErrorKind::ForeignType { place: place(), ty }.into());
        }
        Ok(Type::declared_by(current))
    }

    /// Whether `ty` is built in, or declared by a live node.
    #[inline]
    pub fn is_current(&self, ty: Type) -> bool {
        ty.node().is_none_or(|id| self.is_live(id) && self.record(id).ty == Type::TYPE)
    }

    /// Retires a live id, in favour of `successor` if there is one.
    pub fn retire(&mut self, id: NodeId, successor: Option<NodeId>) {
        (self.has_retired_ids, self.direct_limit) = (true, 0);
        self.short_types.forget(id);
        let record = &mut self.records[id.index()];
        record.opcode |= Record::RETIRED;
        let is_node = record.row().is_some();
        (record.tag, record.next) = (1, id.0);
        self.spare_ids += usize::from(is_node && self.is_gone(id));

        if let Some(survivor) = successor {
            let trees = [core::mem::replace(&mut self.aliases[id], id.0), self.aliases[survivor]];
            let trees = trees.into_iter().filter(|&tree| tree != END).map(NodeId);
            let root = trees.fold(id, |root, tree| self.join(root, tree));
            self.records[root.index()].next = survivor.0;
            self.aliases[survivor] = root.0;
        }
    }

    /// The retired ids that mean the live `id`.
    pub fn aliases(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let root = self.aliases[id];
        let next = move |&alias: &u32| Some(self.aliases[NodeId(alias)]).filter(|&it| it != root);
        core::iter::successors(Some(root).filter(|&root| root != END), next).map(NodeId)
    }

    /// A word from what [`Store::retire`] reads, for reading ahead.
    #[inline(always)]
    pub fn peek_aliases(&self, id: NodeId) -> u32 {
        let root = NodeId(self.aliases[id]);
        self.peek(root) ^ self.aliases[root]
    }

    #[cold]
    fn survivor(&self, mut id: NodeId) -> NodeId {
        loop {
            let Record { tag, next, .. } = *self.record(id);
            id = NodeId(next);
            if tag != CHILD {
                return id;
            }
        }
    }

    fn join(&mut self, a: NodeId, b: NodeId) -> NodeId {
        (self.aliases[a], self.aliases[b]) = (self.aliases[b], self.aliases[a]);
        let rank = |root| self.record(root).tag;
        let (low, high) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
        self.records[high.index()].tag = rank(high).max(rank(low) + 1);
        let child = &mut self.records[low.index()];
        (child.tag, child.next) = (CHILD, high.0);
        high
    }
}
