//! When use lists are made and kept up.
//!
//! A graph has none until it is first asked for users or edited. Building sets them aside, and they
//! catch up when they are next needed, so the nodes after the last edit cost nothing.

use alloc::boxed::Box;
use core::hint::cold_path;

use spin::{Once, mutex::SpinMutex};

use super::uses::Uses;
use crate::{AnyGraph, NodeId};

/// At most one of the two has lists. The locks let `users` catch up through `&self`.
#[derive(Default)]
pub(crate) struct LazyUses {
    current: Once<Box<Uses>>,
    /// Right for the ids that they cover.
    behind: SpinMutex<Option<Box<Uses>>>,
}

impl LazyUses {
    pub fn exist(&self) -> bool {
        // In this order, since another thread may be catching up.
        self.current.is_completed() || self.behind.lock().is_some() || self.current.poll().is_some()
    }

    #[inline(always)]
    pub fn are_current(&mut self) -> bool {
        self.current.get_mut().is_some()
    }

    #[inline(always)]
    fn take_current(&mut self) -> Option<Box<Uses>> {
        core::mem::take(&mut self.current).try_into_inner()
    }

    #[inline(never)]
    pub fn set_aside(&mut self) {
        *self.behind.get_mut() = self.take_current();
    }

    /// See [`Uses::move_first`].
    #[inline]
    pub(super) fn move_first(&mut self, from: NodeId, to: NodeId, had_to: bool) {
        self.current.get_mut().into_iter().for_each(|uses| uses.move_first(from, to, had_to));
    }
}

impl Clone for LazyUses {
    fn clone(&self) -> Self {
        // In this order, since another thread may be catching up.
        let behind = self.behind.lock().clone();
        match behind.is_none().then(|| self.current.poll()).flatten() {
            Some(uses) => {
                LazyUses { current: Once::initialized(uses.clone()), behind: None.into() }
            }
            None => LazyUses { current: Once::new(), behind: behind.into() },
        }
    }
}

impl AnyGraph {
    #[inline]
    pub(crate) fn uses(&self) -> &Uses {
        let LazyUses { current, behind } = &*self.store.uses;
        current.call_once(|| {
            let behind = behind.lock().take();
            self.caught_up(behind)
        })
    }

    /// [`AnyGraph::uses`] without the locks, for what is about to ask.
    #[inline]
    pub(super) fn update_uses(&mut self) {
        if !self.store.uses.are_current() {
            let behind = self.store.uses.behind.get_mut().take();
            self.store.uses.current = Once::initialized(self.caught_up(behind));
        }
    }

    #[inline(never)]
    fn caught_up(&self, behind: Option<Box<Uses>>) -> Box<Uses> {
        let mut uses = behind.unwrap_or_else(|| Box::new(Uses::new()));
        uses.catch_up(self);
        uses
    }

    #[inline(always)]
    pub(super) fn has_uses(&mut self) -> bool {
        self.store.uses.are_current() || self.store.uses.behind.get_mut().is_some()
    }

    /// Follows a change to what a node depends on, or its removal.
    #[inline]
    pub(crate) fn note_uses(&mut self, first: NodeId) {
        if self.has_uses() {
            self.relink(first);
        }
    }

    /// Follows a merge into a node's attributes, which can change only the types that it mentions.
    #[inline(always)]
    pub(crate) fn note_merge(&mut self, first: NodeId) {
        if self.store.has_declared_types {
            cold_path();
            self.note_uses(first);
        }
    }

    #[inline(never)]
    fn relink(&mut self, first: NodeId) {
        self.update_uses();
        let Some(mut uses) = self.store.uses.take_current() else { return };
        uses.unlink(first);
        if self.store.handle(first).is_some() {
            uses.link(self, first);
        }
        self.store.uses.current = Once::initialized(uses);
    }
}
