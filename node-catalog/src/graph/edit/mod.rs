//! Changing a graph so that equal nodes stay one node.
//!
//! All that can fail is checked before the first change. `cascade.rs` then carries it out.

mod attempt;
mod awaited;
mod cascade;
mod checks;
pub(crate) mod lazy_uses;
mod plain;
mod read_ahead;
mod rejoin;
mod remove;
pub(crate) mod uses;

use alloc::vec::Vec;

pub(crate) use self::cascade::Cascade;
use super::draft::Request;
use super::store::Record;
use crate::{AnyGraph, Error, ErrorKind, NodeId, Type};

impl AnyGraph {
    /// An id to use before its node exists, as for a loop's back edge. [`AnyGraph::replace`] it later.
    ///
    /// # Errors
    /// If `ty` is of another graph, or there are no ids left.
    pub fn placeholder(&mut self, ty: Type) -> Result<NodeId, Error> {
        let ty = self.store.live_type(ty, || "placeholder".into())?;
        let id = self.store.next_id(1)?;
        self.store.push(Record::new(Record::PLACEHOLDER, ty, [NodeId(0); 3]));
        self.store.spare_ids += 1;
        self.store.has_declared_types |= ty == Type::TYPE;
        Ok(id)
    }

    /// A declared type to use before it exists. [`AnyGraph::replace_type`] it later.
    ///
    /// # Errors
    /// If there are no ids left.
    pub fn placeholder_type(&mut self) -> Result<Type, Error> {
        self.placeholder(Type::TYPE).map(Type::declared_by)
    }

    /// Makes every use of `old` a use of `new`, and retires `old`. Users that become equal to another
    /// node merge into it, by their attributes' merge rules, and so on upwards.
    ///
    /// Gives each id that merged, with its survivor. The cost is that of the uses that change.
    ///
    /// # Errors
    /// If an id was removed, the types differ, a user's `check` or `infer` function objects, or `new`
    /// is plainly built on `old`. The graph is then unchanged. A cycle too long to see from here is an
    /// error when the graph is next ordered.
    pub fn replace(&mut self, old: NodeId, new: NodeId) -> Result<Vec<(NodeId, NodeId)>, Error> {
        self.read_ahead(old, new);
        let old = self.store.live(old, || "replace: the old node".into())?;
        let new = self.store.live(new, || "replace: the new node".into())?;
        if old == new {
            return Ok(Vec::new());
        }
        self.check_replacement(old, new)?;
        self.redirect(old, new);
        Ok(self.survivors())
    }

    /// [`AnyGraph::replace`] for declared types. Results, attributes and other types all follow.
    ///
    /// `check` and `infer` functions do not run again: [`AnyGraph::verify`] does that.
    ///
    /// # Errors
    /// As for `replace`, or if a type is built in, or a row asks for a kind of type that `new` is not.
    pub fn replace_type(&mut self, old: Type, new: Type) -> Result<Vec<(NodeId, NodeId)>, Error> {
        let node = |ty: Type| -> Result<NodeId, Error> {
            let live = self.store.live_type(ty, || "replace_type".into())?;
            Ok(live.node().ok_or(ErrorKind::NotDeclared(ty))?)
        };
        self.replace(node(old)?, node(new)?)
    }

    /// Gives a node other operands. If it then equals another node it merges, as in
    /// [`AnyGraph::replace`].
    ///
    /// If the row has several optional or variadic operands, they keep their counts. Only a lone
    /// variadic one among them can grow or shrink.
    ///
    /// # Errors
    /// If the operands are wrong, would change a result's type, or are plainly built on the node. The
    /// graph is then unchanged.
    pub fn set_operands(
        &mut self,
        id: NodeId,
        operands: &[NodeId],
    ) -> Result<Vec<(NodeId, NodeId)>, Error> {
        let id = self.store.live(id, || "set_operands".into())?;
        let node = self.reader(id).ok_or(ErrorKind::Placeholder(id))?;
        let given: Vec<Type> = node.given().collect();
        let counts = node.counts_for(operands.len());
        let request = Request::counted(node.opcode, operands, &given, &counts);

        let first = self.store.first(id);
        self.draft.fill(&self.store, request)?;
        self.check_edited(first)?;
        if !self.is_cyclic(first) {
            self.check_short_cycle(first, self.store.id_types(first).len(), operands)?;
        }

        self.update_uses();
        self.begin_edit();
        self.store.unindex(first);
        self.store.overwrite(first, &self.draft);
        self.note_uses(first);
        self.rejoin(first);
        self.propagate();
        Ok(self.survivors())
    }

    pub(crate) fn live_roots(&self, roots: &[NodeId]) -> Result<Vec<NodeId>, Error> {
        if self.store.are_live(roots) {
            return Ok(roots.into());
        }
        roots.iter().map(|&root| self.store.live(root, || "root".into())).collect()
    }
}
