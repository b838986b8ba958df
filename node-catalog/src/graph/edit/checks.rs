//! What can be wrong with an edit. Nothing here changes the graph.

use alloc::{string::String, vec::Vec};

use crate::graph::store::operand_lists::substitute;
use crate::graph::{draft::Draft, typing::Attributes};
use crate::table::TypeRule;
use crate::{AnyGraph, Error, ErrorKind, NodeId, Type};

impl AnyGraph {
    /// Whether live `new` can stand wherever live `old` does.
    pub(super) fn check_replacement(&mut self, old: NodeId, new: NodeId) -> Result<(), Error> {
        let (from, to) = (self.store.record(old).ty, self.store.record(new).ty);
        if from != to {
            return Err(self.type_change(old, from, to));
        }
        // Any cycle that closing a loop makes passes through a user of its placeholder.
        if !(self.is_awaited(old) && self.awaiting(old).all(|user| self.is_cyclic(user))) {
            self.check_short_cycle(old, 1, &[new])?;
        }
        self.check_users(old, new)
    }

    /// Whether the users of `old` would take `new`, which has its type. That satisfies a row's type
    /// rules, but its `check` and `infer` functions can see more.
    pub(crate) fn check_users(&mut self, old: NodeId, new: NodeId) -> Result<(), Error> {
        let is_awaited = self.is_awaited(old);
        if !is_awaited {
            self.update_uses();
        }
        if self.store.record(old).ty == Type::TYPE {
            return self.check_kinds(old, new);
        }
        let mut with_hooks = Vec::new();
        let mut note = |user| {
            let signature = self.store.signature(self.store.record(user));
            if let Some(signature) = signature.filter(|it| it.storage.hooks.is_some()) {
                with_hooks.push((user, signature));
            }
        };
        match is_awaited {
            true => self.awaiting(old).for_each(&mut note),
            false => self.uses().of(old).for_each(note),
        }
        for (user, signature) in with_hooks {
            self.draft.load(&self.store, user, signature);
            substitute(&mut self.draft.words[..self.draft.len], old, new);
            self.draft.order_commutative();
            self.check_edited(user)?;
        }
        Ok(())
    }

    /// Checks the graph's draft as what the node at `first` is to become.
    pub(crate) fn check_edited(&mut self, first: NodeId) -> Result<(), Error> {
        self.check_draft(Attributes::Pooled(self.store.record(first).attributes()))?;
        self.check_types_stay(first, &self.draft.results)
    }

    /// A value whose type changes to another kind must still suit its own row and those of its users.
    fn check_kinds(&self, old: NodeId, new: NodeId) -> Result<(), Error> {
        let kind = self.store.record(new).row();
        if kind == self.store.record(old).row() {
            return Ok(());
        }
        let refuses = |rule| match rule {
            TypeRule::Kind { first, len, .. } => {
                kind.is_none_or(|kind| kind.wrapping_sub(first) >= len)
            }
            _ => false,
        };
        let (from, to) = (Type::declared_by(old), Type::declared_by(new));
        let (mut draft, mut values) = (Draft::new(), Vec::new());
        let mut nodes: Vec<NodeId> = self.uses().of(old).collect();
        for &node in &nodes {
            values.extend(self.store.ids(node).filter(|&id| self.store.record(id).ty == from));
        }
        nodes.extend(values.iter().flat_map(|&value| self.uses().of(value)));
        nodes.sort_unstable();
        nodes.dedup();

        for node in nodes {
            let signature = self.store.signature(self.store.record(node));
            let Some(signature) = signature.filter(|row| row.storage.has_kinds) else { continue };
            draft.load(&self.store, node, signature);
            let operands = signature.operands.iter().zip(signature.spans(&draft.words, draft.len));
            let operands =
                operands.flat_map(|(row, span)| draft.words[span].iter().map(|&id| (row.ty, id)));
            let results = signature.outputs(draft.results.len()).map(|row| row.ty);
            let mut places = operands.chain(results.zip(self.store.ids(node)));
            if let Some((_, value)) =
                places.find(|&(rule, id)| refuses(rule) && self.store.record(id).ty == from)
            {
                return Err(self.type_change(value, from, to));
            }
        }
        Ok(())
    }

    /// Looks a few nodes down from `starts` for the `count` ids from `edited` on, which catches
    /// `replace(x, f(x))`.
    #[inline]
    pub(crate) fn check_short_cycle(
        &mut self,
        edited: NodeId,
        count: usize,
        starts: &[NodeId],
    ) -> Result<(), Error> {
        const REACH: usize = 32;
        // Older nodes only lead to it through earlier edits, so they get less of a look.
        let reach_of_older = if self.has_uses() || self.store.has_retired_ids { 4 } else { 0 };
        let mut below = core::mem::take(&mut self.cascade.below);
        below.clear();
        below.extend(starts.iter().map(|&id| self.store.resolve(id)));
        let mut position = 0;
        while let Some(&id) = below.get(position).filter(|_| position < REACH) {
            let record = self.store.record(id);
            if (id > edited || position < reach_of_older)
                && !self.is_cyclic(id)
                && self.store.operands(record).len() <= REACH
            {
                // Reading a type's members or a node's results must not cost each edit all of them.
                let has_members =
                    record.ty == Type::TYPE && self.store.record(edited).ty != Type::TYPE;
                if self.store.has_declared_types
                    && (has_members || self.store.id_types(id).len() > REACH)
                {
                    self.store.append_operands(record, &mut below);
                } else {
                    self.dependencies(id, &mut below);
                }
            }
            position += 1;
        }
        let is_found = below.iter().any(|id| id.index().wrapping_sub(edited.index()) < count);
        self.cascade.below = below;
        if is_found { Err(ErrorKind::Cycle(edited).into()) } else { Ok(()) }
    }

    #[cold]
    pub(crate) fn type_change(&self, node: NodeId, from: Type, to: Type) -> Error {
        let [from, to]: [String; 2] = [from, to].map(|ty| self.type_name(ty));
        ErrorKind::TypeChange { node, from, to }.into()
    }
}
