//! Building a node, or finding the one that is there, where its row is chosen at run time.
//!
//! Attributes of no known type are first *staged* at the end of their pool.

use alloc::format;

use super::AnyGraph;
use super::draft::{Draft, Request};
use super::fixed::{Fixed, Row};
use super::key::{HasKey, Key};
use super::short::Short;
use super::typing::Attributes;
use crate::attribute::pool::AnyPool;
use crate::{Error, NodeId, Type};

/// Where a request's attributes are staged.
#[derive(Clone, Copy)]
struct Entry {
    pool: u16,
    index: u32,
}

impl AnyGraph {
    /// Builds a node from its operands alone. Any attributes take their defaults.
    #[inline]
    pub(crate) fn build_flat(&mut self, opcode: u16, operands: &[NodeId]) -> Result<NodeId, Error> {
        match *operands {
            [a] => self.build1(opcode, a),
            [a, b] => self.build2(opcode, a, b),
            [a, b, c] => self.build3(opcode, a, b, c),
            _ => self.build_list(opcode, operands),
        }
    }

    /// Builds a node from a few operands alone.
    #[inline]
    pub(super) fn bare<const N: usize>(
        &mut self,
        opcode: u16,
        words: [NodeId; N],
    ) -> Result<NodeId, Error> {
        if usize::from(self.store.row(opcode).storage.bare) == N
            && let Some(fixed) = Fixed::<N, N, 1, (), ()>::new(&self.store, opcode, words, &[])
        {
            return self.intern(&fixed, &mut [Type::VOID], None);
        }
        self.build_list(opcode, &{ words })
    }

    /// Makes the operands and given types of a row with fixed lengths the live ones that they mean.
    pub(super) fn follow(
        &mut self,
        opcode: u16,
        operands: &mut [NodeId],
        given: &mut [Type],
    ) -> Result<(), Error> {
        self.draft.fill(&self.store, Request::Flat(opcode, operands, given))?;
        operands.iter_mut().for_each(|id| *id = self.store.resolve(*id));
        given.copy_from_slice(self.draft.given());
        Ok(())
    }

    pub(crate) fn request(&mut self, request: Request<'_>) -> Result<NodeId, Error> {
        self.staged(request, None)
    }

    /// Builds a node whose attributes are the last entry of their pool, at `staged`. The entry is
    /// dropped unless the node is new. Without one, attributes take their defaults.
    pub(crate) fn staged(
        &mut self,
        request: Request<'_>,
        staged: Option<u32>,
    ) -> Result<NodeId, Error> {
        let Some(pool) = self.store.row(request.opcode()).storage.pool else {
            return self.by_lengths(request, None);
        };
        let index = match staged {
            Some(index) => index,
            None => self.stage_fields(request.opcode(), &[] as &[(&str, _)])?,
        };
        let ids = self.store.records.len();
        let built = self
            .settle_attributes(request.opcode(), pool, index)
            .and_then(|()| self.by_lengths(request, Some(Entry { pool, index })));
        if self.store.records.len() == ids {
            self.pools.at_mut(pool).truncate(index);
        }
        built
    }

    /// The commonest lengths each have a copy of [`AnyGraph::intern`], with no loop in it.
    #[inline(always)]
    fn by_lengths(&mut self, request: Request<'_>, entry: Option<Entry>) -> Result<NodeId, Error> {
        let Request::Flat(opcode, operands, given) = request else {
            return self.any_lengths(request, entry);
        };
        let signature = self.store.row(opcode);
        let fits =
            signature.arity.min == operands.len() && signature.storage.given.min == given.len();
        match (operands, given) {
            _ if !(fits && signature.storage.form.inline) => self.any_lengths(request, entry),
            ([], []) => self.inline::<0, 0>(opcode, [], &[], entry),
            ([], [_]) => self.inline::<0, 1>(opcode, [], given, entry),
            (&[a], []) => self.inline::<1, 1>(opcode, [a], &[], entry),
            (&[a], [_]) => self.inline::<1, 2>(opcode, [a], given, entry),
            (&[a, b], []) => self.inline::<2, 2>(opcode, [a, b], &[], entry),
            (&[a, b], [_]) => self.inline::<2, 3>(opcode, [a, b], given, entry),
            _ => self.any_lengths(request, entry),
        }
    }

    #[inline(never)]
    fn inline<const N: usize, const TYPES: usize>(
        &mut self,
        opcode: u16,
        words: [NodeId; N],
        given: &[Type],
        entry: Option<Entry>,
    ) -> Result<NodeId, Error> {
        match Fixed::<N, TYPES, 1, (), ()>::new(&self.store, opcode, words, &given[..TYPES - N]) {
            Some(fixed) => self.intern(&fixed, &mut [Type::VOID], entry),
            None => self.any_lengths(Request::Flat(opcode, &{ words }, given), entry),
        }
    }

    #[inline(never)]
    fn any_lengths(&mut self, request: Request<'_>, entry: Option<Entry>) -> Result<NodeId, Error> {
        self.drafted::<()>(request, |graph, key, results| graph.intern(&key, results, entry))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn intern(
        &mut self,
        // A debug build then has one copy.
        #[cfg(debug_assertions)] request: &dyn HasKey,
        #[cfg(not(debug_assertions))] request: &impl HasKey,
        results: &mut [Type],
        entry: Option<Entry>,
    ) -> Result<NodeId, Error> {
        #[cfg(debug_assertions)]
        let request = &request.key();
        let (key, index) = (request.key(), entry.map_or(0, |entry| entry.index));
        let entries = entry.map(|entry| self.pools.at(entry.pool));
        let place =
            key.lookup().place(&self.store, entries.map_or(Some(0), |it| it.key_hash(index)));
        let same = |other| entries.is_none_or(|entries| entries.same_key(index, other));
        let Some(id) = place.and_then(|place| key.lookup().find(&self.store, place, same)) else {
            let attributes = entries.map_or(&() as _, |entries| entries.get(index));
            self.check(request, Attributes::Held(attributes), results)?;
            return self.store.append(key.lookup(), results, index, place);
        };
        if let Some(Entry { pool, index }) = entry.filter(|_| entries.is_some_and(AnyPool::merges))
        {
            self.merge_staged(&request.copy().key(), results, pool, index, id)?;
            self.note_merge(id);
        }
        Ok(id)
    }

    /// Merges the entry `index` into the attributes of `id`, unless a `check` refuses it or the outcome.
    #[inline(never)]
    fn merge_staged(
        &mut self,
        key: &Key<'_>,
        results: &mut [Type],
        pool: u16,
        index: u32,
        id: NodeId,
    ) -> Result<(), Error> {
        let stored = self.store.record(id).attributes();
        if key.signature.storage.hooks.is_none() {
            self.pools.at_mut(pool).merge(stored, index);
            return Ok(());
        }
        self.check(key, Attributes::Pooled(index), results)?;
        let before = self.stored_attributes(id);
        self.pools.at_mut(pool).merge(stored, index);
        self.check(key, Attributes::Pooled(stored), results)
            .inspect_err(|_| self.restore_attributes(id, &before))
    }

    /// Makes the declared types in a pool's entry the live ones that they now mean.
    #[inline]
    pub(super) fn settle_attributes(
        &mut self,
        opcode: u16,
        pool: u16,
        index: u32,
    ) -> Result<(), Error> {
        let mut are_current = true;
        self.pools.at(pool).each_type(index, &mut |ty| are_current &= self.store.is_current(ty));
        if are_current { Ok(()) } else { self.follow_types(opcode, pool, index) }
    }

    fn follow_types(&mut self, opcode: u16, pool: u16, index: u32) -> Result<(), Error> {
        let info = self.store.table.opcode_at(opcode.into());
        let (store, entries) = (&self.store, self.pools.at_mut(pool));
        let mut refusal = None;
        entries.each_type(index, &mut |ty| {
            let live = || store.live_type(ty, || format!("{}: attribute", info.name()));
            refusal = refusal.take().or_else(|| live().err());
        });
        refusal.map_or(Ok(()), Err)?;
        let mapped = entries.map_types(index, info.attributes(), &mut |ty| store.resolve_type(ty));
        mapped.map_err(|error| error.of(info))
    }
}

impl<P: ?Sized> AnyGraph<P> {
    /// Calls `intern` with the key of a request, and with room for its result types.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn drafted<R: Row>(
        &mut self,
        request: Request<'_>,
        intern: impl FnOnce(&mut Self, Key<'_>, &mut [Type]) -> Result<NodeId, Error>,
    ) -> Result<NodeId, Error> {
        let signature = R::SIGNATURE.unwrap_or_else(|| self.store.row(request.opcode()));
        let (mut short, mut taken) = (Short::EMPTY, None);
        let (key, results) = match short.fill(&self.store, signature, request) {
            Some(filled) => filled,
            None => {
                self.draft.fill(&self.store, request)?;
                taken.insert(core::mem::replace(&mut self.draft, Draft::new())).split()
            }
        };
        // Said again, so that the optimiser knows them whichever way the key was made.
        let key = Key { signature, form: signature.storage.form, ..key };
        let built = intern(self, key, &mut results[..key.result_count()]);
        if let Some(draft) = taken {
            self.draft = draft;
        }
        built
    }
}
