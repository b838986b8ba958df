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
use crate::{Error, NodeId, Type};

impl AnyGraph {
    /// Builds a node from its operands alone. Any attributes take their defaults.
    #[inline]
    pub(crate) fn build_flat(&mut self, opcode: u16, operands: &[NodeId]) -> Result<NodeId, Error> {
        match *operands {
            [a] => self.build1(opcode, a),
            [a, b] => self.build2(opcode, a, b),
            [a, b, c] => self.build3(opcode, a, b, c),
            _ => self.build_any(opcode, operands),
        }
    }

    fn build_any(&mut self, opcode: u16, operands: &[NodeId]) -> Result<NodeId, Error> {
        let request = Request::Flat(opcode, operands, &[]);
        self.long(request).map_or_else(|| self.request(request), Ok)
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
            return self.intern_bare(&fixed, &mut [Type::VOID]);
        }
        self.request(Request::Flat(opcode, &{ words }, &[]))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn intern_bare(
        &mut self,
        request: &impl HasKey,
        results: &mut [Type],
    ) -> Result<NodeId, Error> {
        let key = request.key();
        let place = key.lookup().place(&self.store, Some(0));
        if let Some(place) = place
            && let Some(id) = key.lookup().find(&self.store, place, |_| true)
        {
            return Ok(id);
        }
        self.check(request, Attributes::Held(&()), results)?;
        let id = self.store.append(key.lookup(), results, 0, place)?;
        self.note_uses(id);
        Ok(id)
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
            return self
                .drafted::<()>(request, |graph, key, results| graph.intern_bare(&key, results));
        };
        let index =
            staged.map_or_else(|| self.stage_fields(request.opcode(), &[] as &[(&str, _)]), Ok)?;
        let ids = self.store.records.len();
        let built = self.intern_staged(request, pool, index);
        if self.store.records.len() == ids {
            self.pools.at_mut(pool).truncate(index);
        }
        built
    }

    #[inline]
    fn intern_staged(
        &mut self,
        request: Request<'_>,
        pool: u16,
        index: u32,
    ) -> Result<NodeId, Error> {
        self.settle_attributes(request.opcode(), pool, index)?;
        // Leaves are the commonest nodes with attributes, and quicker with their lengths known.
        if self.store.row(request.opcode()).storage.form.inline {
            match request {
                Request::Flat(opcode, [], []) if let Some(leaf) = self.leaf::<0>(opcode, &[]) => {
                    return self.intern_entry(&leaf, &mut [Type::VOID], pool, index);
                }
                Request::Flat(opcode, [], given @ [_])
                    if let Some(leaf) = self.leaf::<1>(opcode, given) =>
                {
                    return self.intern_entry(&leaf, &mut [Type::VOID], pool, index);
                }
                _ => {}
            }
        }
        self.drafted::<()>(request, |graph, key, results| {
            graph.intern_entry(&key, results, pool, index)
        })
    }

    #[inline(always)]
    fn leaf<const GIVEN: usize>(
        &self,
        opcode: u16,
        given: &[Type],
    ) -> Option<Fixed<0, GIVEN, 1, (), ()>> {
        let signature = self.store.row(opcode);
        let fits = signature.arity.min == 0 && signature.storage.given.min == GIVEN;
        Fixed::new(&self.store, opcode, [], given).filter(|_| fits)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn intern_entry(
        &mut self,
        request: &impl HasKey,
        results: &mut [Type],
        pool: u16,
        index: u32,
    ) -> Result<NodeId, Error> {
        let (key, entries) = (request.key(), self.pools.at(pool));
        let place = key.lookup().place(&self.store, entries.key_hash(index));
        let same = |other| entries.same_key(index, other);
        let id = match place {
            Some(place) if let Some(id) = key.lookup().find(&self.store, place, same) => {
                if !entries.merges() {
                    return Ok(id);
                }
                self.merge_staged(&request.copy().key(), results, pool, index, id).map(|()| id)?
            }
            _ => {
                self.check(request, Attributes::Held(entries.get(index)), results)?;
                self.store.append(key.lookup(), results, index, place)?
            }
        };
        self.note_uses(id);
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
    pub(super) fn settle_attributes(
        &mut self,
        opcode: u16,
        pool: u16,
        index: u32,
    ) -> Result<(), Error> {
        let info = self.store.table.opcode_at(opcode.into());
        let (store, entries) = (&self.store, self.pools.at_mut(pool));
        let mut stale = Ok(false);
        entries.each_type(index, &mut |ty| {
            if !store.is_current(ty) && stale.is_ok() {
                stale = store.live_type(ty, || format!("{}: attribute", info.name())).map(|_| true);
            }
        });
        if stale? {
            let mapped =
                entries.map_types(index, info.attributes(), &mut |ty| store.resolve_type(ty));
            mapped.map_err(|error| error.of(info))?;
        }
        Ok(())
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
