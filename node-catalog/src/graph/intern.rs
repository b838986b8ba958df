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
use crate::attribute::field::Field;
use crate::attribute::pool::{FieldList, Summary};
use crate::table::rows::Signature;
use crate::{Error, NodeId, Type};

/// Stands for the fields of any row that has some.
type SomeFields = (Field<u32>, ());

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
            return self.intern(&fixed, &mut [Type::VOID], Summary::NOTHING);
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

    /// [`AnyGraph::staged`] for a constructor, which has put its attributes at `index`.
    pub(super) fn build_pushed(
        &mut self,
        request: Request<'_>,
        index: u32,
    ) -> Result<NodeId, Error> {
        self.staged(&request, self.summary(request.opcode(), index))
    }

    fn summary(&self, opcode: u16, index: u32) -> Summary {
        let pool = self.store.row(opcode).storage.pool;
        pool.map_or(Summary::NOTHING, |pool| self.pools.at(pool).summary(index))
    }

    /// Builds a node whose attributes are the last entry of their pool. That is dropped unless the node is new.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn staged(
        &mut self,
        request: &Request<'_>,
        entry: Summary,
    ) -> Result<NodeId, Error> {
        let ids = self.store.records.len();
        let built = match entry.has_declared_types {
            true => self.with_declared_types(request, entry),
            false => self.by_lengths(request, entry),
        };
        // Taken apart at once. Copying it whole would wait for the narrower stores that made it.
        let id = built.inspect_err(|_| self.unstage(request.opcode(), entry))?;
        if self.store.records.len() == ids {
            self.unstage(request.opcode(), entry);
        }
        Ok(id)
    }

    #[inline(always)]
    fn unstage(&mut self, opcode: u16, entry: Summary) {
        if let Some(pool) = self.store.row(opcode).storage.pool {
            self.pools.at_mut(pool).truncate(entry.index);
        }
    }

    #[inline(never)]
    fn with_declared_types(
        &mut self,
        request: &Request<'_>,
        mut entry: Summary,
    ) -> Result<NodeId, Error> {
        if self.settle_attributes(request.opcode(), entry.index)? {
            entry = self.summary(request.opcode(), entry.index);
        }
        self.by_lengths(request, entry)
    }

    /// The commonest lengths each have a copy of [`AnyGraph::intern`], with no loop in it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn by_lengths(&mut self, request: &Request<'_>, entry: Summary) -> Result<NodeId, Error> {
        let &Request::Flat(opcode, operands, given) = request else {
            return self.any_lengths(request, entry);
        };
        let Signature { arity, storage, .. } = self.store.row(opcode);
        let fits = arity.min == operands.len() && storage.given.min == given.len();
        let with_lengths = match (operands.len(), given.len()) {
            _ if !fits || !storage.form.fixed || storage.form.several => {
                return self.any_lengths(request, entry);
            }
            (0, 0) => Self::with_lengths::<0, 0, ()>,
            (0, 1) => Self::with_lengths::<0, 1, ()>,
            (1, 0) => Self::with_lengths::<1, 1, ()>,
            (1, 1) => Self::with_lengths::<1, 2, ()>,
            (2, 0) => Self::with_lengths::<2, 2, ()>,
            (2, 1) => Self::with_lengths::<2, 3, ()>,
            (3, 0) if !storage.form.inline => Self::with_lengths::<3, 3, SomeFields>,
            _ => return self.any_lengths(request, entry),
        };
        with_lengths(self, request, entry)
    }

    #[inline(never)]
    fn with_lengths<const N: usize, const TYPES: usize, L: FieldList>(
        &mut self,
        request: &Request<'_>,
        entry: Summary,
    ) -> Result<NodeId, Error> {
        if let &Request::Flat(opcode, operands, given) = request
            && let (Ok(words), true) = (operands.try_into(), given.len() == TYPES - N)
            && let Some(fixed) = Fixed::<N, TYPES, 1, L, ()>::new(&self.store, opcode, words, given)
        {
            return self.intern(&fixed, &mut [Type::VOID], entry);
        }
        self.any_lengths(request, entry)
    }

    #[inline(never)]
    fn any_lengths(&mut self, request: &Request<'_>, entry: Summary) -> Result<NodeId, Error> {
        self.drafted::<()>(request, |graph, key, results| graph.intern(&key, results, entry))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn intern(
        &mut self,
        // A debug build then has one copy.
        #[cfg(debug_assertions)] request: &dyn HasKey,
        #[cfg(not(debug_assertions))] request: &impl HasKey,
        results: &mut [Type],
        entry: Summary,
    ) -> Result<NodeId, Error> {
        #[cfg(debug_assertions)]
        let request = &request.key();
        let (key, index) = (request.key(), entry.index);
        let pool = key.signature.storage.pool;
        let place = key.lookup().place(&self.store, entry.key_hash());
        let same = |other| pool.is_none_or(|pool| self.pools.at(pool).same_key(index, other));
        let Some(id) = place.and_then(|place| key.lookup().find(&self.store, place, same)) else {
            self.check(request, Attributes::Pooled(index), results)?;
            return self.store.append(key.lookup(), results, index, place);
        };
        if let Some(pool) = pool.filter(|_| entry.merges) {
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
        self.note_original(id);
        if key.signature.storage.hooks.is_none() {
            self.pools.at_mut(pool).merge(stored, index);
            return Ok(());
        }
        self.check_again(id, key, Attributes::Pooled(index), results)?;
        let before = self.stored_attributes(id);
        self.pools.at_mut(pool).merge(stored, index);
        self.check_again(id, key, Attributes::Pooled(stored), results)
            .inspect_err(|_| self.restore_attributes(id, &before))
    }

    /// Makes the declared types in the attributes at `index` the live ones that they now mean, and says whether
    /// any changed.
    pub(super) fn settle_attributes(&mut self, opcode: u16, index: u32) -> Result<bool, Error> {
        let Some(pool) = self.store.row(opcode).storage.pool else { return Ok(false) };
        let mut are_current = true;
        self.pools.at(pool).each_type(index, &mut |ty| are_current &= self.store.is_current(ty));
        if !are_current {
            self.follow_types(opcode, pool, index)?;
        }
        Ok(!are_current)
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
        request: &Request<'_>,
        intern: impl FnOnce(&mut Self, Key<'_>, &mut [Type]) -> Result<NodeId, Error>,
    ) -> Result<NodeId, Error> {
        let signature = R::SIGNATURE.unwrap_or_else(|| self.store.row(request.opcode()));
        let (mut short, mut taken) = (Short::EMPTY, None);
        let (key, results) = match short.fill(&self.store, signature, request) {
            Some(filled) => filled,
            None => {
                self.draft.fill(&self.store, *request)?;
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
