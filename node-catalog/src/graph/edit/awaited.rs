//! The users of placeholders, in a graph that has no use lists.
//!
//! Closing loops is the only edit that many graphs see. Looking through each node once for placeholders
//! costs far less than listing all its uses, and takes no memory for it.

use alloc::vec::Vec;

use crate::graph::{heads::Heads, store::Record};
use crate::{AnyGraph, NodeId, Type};

/// Any other change to a node's operands makes the use lists, which then take over.
#[derive(Clone, Default)]
pub(super) struct Awaited {
    /// How many ids have been looked through.
    searched: usize,
    /// Each placeholder's first entry of `users`.
    heads: Heads,
    /// The first id of a user, which may be gone by now, and the next entry.
    users: Vec<(NodeId, u32)>,
}

impl Awaited {
    fn add(&mut self, placeholder: NodeId, user: NodeId) {
        let head = self.heads.head(placeholder.0);
        if self.users.get(*head as usize).is_none_or(|&(last, _)| last != user) {
            self.users.push((user, *head));
            *head = self.users.len() as u32 - 1;
        }
    }
}

impl AnyGraph {
    /// Whether the users of `id` are among [`AnyGraph::awaiting`]. A type has users of other kinds too.
    #[inline(always)]
    pub(super) fn is_awaited(&mut self, id: NodeId) -> bool {
        let is_open = |record: &Record| record.row().is_none() && record.ty != Type::TYPE;
        let is_awaited = !self.has_uses() && is_open(self.store.record(id));
        if is_awaited {
            self.search_for_placeholders();
        }
        is_awaited
    }

    /// The first id of each user of a placeholder that [is awaited](AnyGraph::is_awaited).
    pub(super) fn awaiting(&self, placeholder: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let Awaited { heads, users, .. } = &self.cascade.awaited;
        let first = users.get(heads.get_out_of_line(placeholder.0) as usize);
        let entries = core::iter::successors(first, |&&(_, next)| users.get(next as usize));
        entries.map(|&(user, _)| user).filter(|&user| self.store.handle(user).is_some())
    }

    /// The same, one at a time and for the last time.
    pub(super) fn take_awaiting(&mut self, placeholder: NodeId) -> Option<NodeId> {
        let Awaited { heads, users, .. } = &mut self.cascade.awaited;
        loop {
            let &(user, next) = users.get(heads.get_out_of_line(placeholder.0) as usize)?;
            heads.cut(placeholder.0, next);
            if self.store.handle(user).is_some() {
                return Some(user);
            }
        }
    }

    #[inline(never)]
    fn search_for_placeholders(&mut self) {
        let (store, awaited) = (&self.store, &mut self.cascade.awaited);
        let (records, signatures) = (store.records.as_slice(), store.signatures);
        let is_placeholder =
            |id: NodeId| records.get(id.index()).is_some_and(|it| it.row().is_none());
        let mut last = None;
        for (id, record) in records.iter().enumerate().skip(awaited.searched) {
            // A retired id or a placeholder is beyond the signatures.
            let Some(signature) = signatures.get(usize::from(record.opcode)) else { continue };
            // All three words, with no branch on which are operands.
            let [a, b, c] = record.words;
            if signature.storage.form.inline
                & !is_placeholder(a)
                & !is_placeholder(b)
                & !is_placeholder(c)
            {
                continue;
            }
            // Any result will do, since the first may have been lost.
            let first = store.first(NodeId::from_index(id));
            if last.replace(first) != Some(first) {
                let operands = store.operands(record).iter();
                operands.filter(|&&it| is_placeholder(it)).for_each(|&it| awaited.add(it, first));
            }
        }
        awaited.searched = records.len();
    }
}
