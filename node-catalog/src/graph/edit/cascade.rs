//! Carrying a replacement to its users, and to theirs if they merge.
//!
//! A node leaves the index before anything in its key changes, and comes back after. If an equal
//! node is there by then, the changed one merges into it and is retired in turn. Retired ids are taken
//! one at a time, so a node can come back, or merge, while it still names some that are pending.

use alloc::{collections::VecDeque, vec::Vec};

use super::{attempt::Attempt, awaited::Awaited};
use crate::graph::outlined::Outlined;
use crate::{AnyGraph, NodeId, NodeMap, Type};

/// The progress of an edit. The graph keeps it for its memory.
#[derive(Clone, Default)]
pub(crate) struct Cascade {
    /// Retired ids that may still have users.
    pending: VecDeque<NodeId>,
    /// Whether the edit has retired a declared type.
    pub(super) has_types: bool,
    /// Wide nodes, which wait outside the index until nothing is pending. However much of one changes,
    /// it is then read once.
    waiting: Vec<NodeId>,
    is_waiting: NodeMap<bool>,
    /// Each id that the last edit merged, with the one that it merged into.
    pub(super) merged: Vec<(NodeId, NodeId)>,
    /// The first id of a node for each time that the last edit changed it. It may have merged since.
    pub changed: Vec<NodeId>,
    /// Room for a node's given types, and for the search for a cycle.
    pub(super) given: Vec<Type>,
    pub(super) below: Vec<NodeId>,
    pub attempt: Attempt,
    /// Unlike the rest, this lasts from one edit to the next.
    pub(super) awaited: Awaited,
}

impl Cascade {
    /// Unlike `default`, this is not compiled again in a user's crate.
    pub fn new() -> Outlined<Cascade> {
        Outlined::default()
    }
}

impl AnyGraph {
    #[inline]
    pub(super) fn begin_edit(&mut self) {
        if self.has_uses() {
            self.update_uses();
        }
        self.cascade.has_types = false;
        self.cascade.merged.clear();
        self.cascade.changed.clear();
        // A request through a replaced id takes the draft, and must not allocate if it is a hit.
        self.draft.make_room();
    }

    /// Replaces one live id by another of its type, with no checks.
    pub(crate) fn redirect(&mut self, old: NodeId, new: NodeId) {
        self.begin_edit();
        let first = self.store.first(old);
        if self.store.record(new).row().is_none() {
            self.update_uses();
        }
        self.leave_index(first);
        self.retire(old, new);
        if self.store.is_gone(old) {
            self.note_uses(first);
        }
        self.propagate();
    }

    /// Replaces placeholders in one edit, so that a wide node that uses many is read once.
    pub(crate) fn fill_placeholders(&mut self, fillings: &[(NodeId, NodeId)]) {
        self.begin_edit();
        for &(placeholder, node) in fillings {
            self.retire(placeholder, self.store.resolve(node));
            self.note_uses(placeholder);
        }
        self.propagate();
    }

    #[inline]
    pub(super) fn retire(&mut self, id: NodeId, survivor: NodeId) {
        self.store.retire(id, Some(survivor));
        self.cascade.has_types |= self.store.record(id).ty == Type::TYPE;
        self.cascade.pending.push_back(id);
    }

    pub(super) fn propagate(&mut self) {
        loop {
            if let Some(&old) = self.cascade.pending.front() {
                let is_awaited = self.is_awaited(old);
                let user =
                    if is_awaited { self.take_awaiting(old) } else { self.uses().of(old).next() };
                let Some(user) = user else {
                    self.cascade.pending.pop_front();
                    continue;
                };
                let new = self.store.resolve(old);
                if is_awaited || !self.try_update_plain(user, old, new) {
                    self.update(user, old, new);
                }
            } else if let Some(node) = self.cascade.waiting.pop() {
                self.cascade.is_waiting[node] = false;
                self.rejoin(node);
            } else {
                return;
            }
        }
    }

    /// Makes `user`, the first of the users of `old`, a user of `new` instead.
    fn update(&mut self, user: NodeId, old: NodeId, new: NodeId) {
        let is_waiting = self.cascade.is_waiting[user];
        if !is_waiting {
            self.leave_index(user);
        }
        let had_new = self.store.substitute(user, old, new);
        self.store.uses.move_first(old, new, had_new);
        if is_waiting {
            return;
        }
        if self.is_wide(user) {
            self.cascade.is_waiting[user] = true;
            self.cascade.waiting.push(user);
        } else {
            self.rejoin(user);
        }
    }

    /// Whether one edit could come to a node many times.
    fn is_wide(&self, first: NodeId) -> bool {
        let record = self.store.record(first);
        let mut count = self.store.operands(record).len() + self.store.id_types(first).len();
        if self.cascade.has_types
            && let Some(pool) = self.store.pool(record)
        {
            self.pools.at(pool).each_type(record.attributes(), &mut |_| count += 1);
        }
        count > 32
    }

    /// Each id that the edit merged, with its survivor.
    #[inline]
    pub(super) fn survivors(&mut self) -> Vec<(NodeId, NodeId)> {
        let mut merged = core::mem::take(&mut self.cascade.merged);
        merged.iter_mut().for_each(|(_, survivor)| *survivor = self.resolve(*survivor));
        merged
    }
}
