//! Building a node, or finding the one that is there.
//!
//! Every way in makes a [`Key`], and they differ in where the attributes are:
//! - a constructor's arguments are compared with stored attributes, and copied only for a new node;
//! - attributes of no known type are first *staged* at the end of their pool.

use alloc::format;

use super::AnyGraph;
use super::draft::{Draft, Request};
use super::key::Key;
use super::store::Store;
use super::typing::Attributes;
use crate::attribute::Scope;
use crate::attribute::pool::{Arguments, FieldList, HasPool, Pools, key_hash};
use crate::table::rows::Form;
use crate::{Error, NodeId, Type};

/// A key on the stack, for a row with `N` operands. `TYPES` adds the given ones to that.
struct Fixed<const N: usize, const TYPES: usize> {
    words: [NodeId; N],
    types: [Type; TYPES],
}

impl<const N: usize, const TYPES: usize> Fixed<N, TYPES> {
    /// Gathers the operands' types, and says whether every id is live.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gather(&mut self, store: &Store) -> bool {
        store.gather(&self.words, &mut self.types)
            && self.types[N..].iter().all(|&ty| store.is_current(ty))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(&mut self, store: &Store, opcode: u16, form: Form) -> Result<Key<'_>, Error> {
        if !self.gather(store) {
            let mut copy = Fixed { ..*self };
            Draft::settle_in_place(store, opcode, &mut copy.words, &mut copy.types)?;
            *self = copy;
        }
        let (signature, mut swapped) = (store.row(opcode), false);
        if let (2.., Some((a, b))) = (N, signature.commutative) {
            // The two have one type unless that is `any`, or the request is wrong.
            let (a, b) = if N == 2 { (0, 1) } else { (usize::from(a), usize::from(b)) };
            let (words, types) = ([self.words[a], self.words[b]], [self.types[a], self.types[b]]);
            swapped = words[0] > words[1];
            let choose = core::hint::select_unpredictable;
            ([self.words[a], self.words[b]], [self.types[a], self.types[b]]) =
                choose(swapped, ([words[1], words[0]], [types[1], types[0]]), (words, types));
        }
        Ok(Key { opcode, signature, words: &self.words, len: N, types: &self.types, form, swapped })
    }
}

impl AnyGraph {
    /// Builds a node from its operands alone. Any attributes take their defaults.
    #[inline]
    pub(crate) fn build_flat(&mut self, opcode: u16, operands: &[NodeId]) -> Result<NodeId, Error> {
        match *operands {
            [a] => self.build1(opcode, a),
            [a, b] => self.build2(opcode, a, b),
            [a, b, c] => self.build3(opcode, a, b, c),
            _ => self.request(Request::Flat(opcode, operands, &[])),
        }
    }

    /// Builds a node from a few operands alone.
    #[inline]
    pub(super) fn bare<const N: usize>(
        &mut self,
        opcode: u16,
        words: [NodeId; N],
    ) -> Result<NodeId, Error> {
        const FORM: Form = Form { fixed: true, several: false, inline: true };
        if usize::from(self.store.row(opcode).storage.bare) != N {
            return self.request(Request::Flat(opcode, &{ words }, &[]));
        }
        let mut fixed = Fixed { words, types: [Type::VOID; N] };
        self.intern_bare(fixed.key(&self.store, opcode, FORM)?, &mut [Type::VOID])
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn intern_bare(&mut self, key: Key<'_>, results: &mut [Type]) -> Result<NodeId, Error> {
        let place = key.place(&self.store, Some(0));
        if let Some(place) = place
            && let Some(id) = key.find(&self.store, place, |_| true)
        {
            self.store.note_found(place, id);
            return Ok(id);
        }
        self.check(key, Attributes::Held(&()), results)?;
        let id = self.store.append(key, results, 0, place)?;
        self.note_uses(id);
        Ok(id)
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
            return self.drafted(request, |graph, key, results| graph.intern_bare(key, results));
        };
        let index = staged.map_or_else(|| self.stage_fields(request.opcode(), &[]), Ok)?;
        let ids = self.store.records.len();
        let built = self.settle_attributes(request.opcode(), pool, index).and_then(|()| {
            self.drafted(request, |graph, key, results| {
                graph.intern_staged(key, results, pool, index)
            })
        });
        if self.store.records.len() == ids {
            self.pools.at_mut(pool).truncate(index);
        }
        built
    }

    fn intern_staged(
        &mut self,
        key: Key<'_>,
        results: &mut [Type],
        pool: u16,
        index: u32,
    ) -> Result<NodeId, Error> {
        self.check(key, Attributes::Pooled(index), results)?;
        let entries = self.pools.at(pool);
        let place = key.place(&self.store, entries.key_hash(index));
        let same = |other| entries.same_key(index, other);
        let id = match place.and_then(|place| key.find(&self.store, place, same)) {
            Some(id) => {
                self.merge_staged(key, results, pool, index, id)?;
                id
            }
            None => self.store.append(key, results, index, place)?,
        };
        self.note_uses(id);
        Ok(id)
    }

    /// Merges the entry `index` into the attributes of `id`, unless a `check` refuses the outcome.
    fn merge_staged(
        &mut self,
        key: Key<'_>,
        results: &mut [Type],
        pool: u16,
        index: u32,
        id: NodeId,
    ) -> Result<(), Error> {
        let stored = self.store.record(id).attributes();
        let before = key.signature.storage.hooks.map(|_| self.stored_attributes(id));
        self.pools.at_mut(pool).merge(stored, index);
        let Some(before) = before else { return Ok(()) };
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
    fn drafted(
        &mut self,
        request: Request<'_>,
        intern: impl FnOnce(&mut Self, Key<'_>, &mut [Type]) -> Result<NodeId, Error>,
    ) -> Result<NodeId, Error> {
        let mut draft = core::mem::replace(&mut self.draft, Draft::new());
        let built = draft.fill(&self.store, request).and_then(|()| {
            let (key, results) = draft.split();
            intern(self, key, results)
        });
        // What was left in its place owns nothing.
        core::mem::forget(core::mem::replace(&mut self.draft, draft));
        built
    }
}

impl<P: Pools> AnyGraph<P> {
    /// A constructor of a row with `N` operands and `RESULTS` results. `types` ends with the given ones.
    pub(super) fn fixed<
        const POOL: u16,
        const RESULTS: usize,
        const N: usize,
        const TYPES: usize,
        L: FieldList,
    >(
        &mut self,
        opcode: u16,
        words: [NodeId; N],
        types: [Type; TYPES],
        arguments: impl Arguments<L>,
    ) -> Result<NodeId, Error>
    where
        P: HasPool<POOL, L>,
    {
        if !self.are_current(&arguments) {
            return self.stage(Request::Flat(opcode, &{ words }, &{ types }[N..]), arguments);
        }
        let inline = RESULTS == 1 && N + usize::from(L::LEN > 0) <= 3;
        let mut fixed = Fixed { words, types };
        let key =
            fixed.key(&self.store, opcode, Form { fixed: true, several: RESULTS > 1, inline })?;
        self.intern(key, &mut [Type::VOID; RESULTS], arguments)
    }

    /// A constructor of a row with optional or variadic operands, or with `given*`.
    pub(super) fn flexible<const POOL: u16, L: FieldList>(
        &mut self,
        request: Request<'_>,
        arguments: impl Arguments<L>,
    ) -> Result<NodeId, Error>
    where
        P: HasPool<POOL, L>,
    {
        if !self.are_current(&arguments) {
            return self.stage(request, arguments);
        }
        self.drafted(request, |graph, key, results| graph.intern(key, results, arguments))
    }

    #[inline(always)]
    fn are_current<L: FieldList>(&self, arguments: &impl Arguments<L>) -> bool {
        let mut current = true;
        arguments.each_type(&mut |ty| current &= self.store.is_current(ty));
        current
    }

    #[cold]
    fn stage<const POOL: u16, L: FieldList>(
        &mut self,
        request: Request<'_>,
        arguments: impl Arguments<L>,
    ) -> Result<NodeId, Error>
    where
        P: HasPool<POOL, L>,
    {
        let index = self.pools.pool().push(arguments.into_owned());
        (self as &mut AnyGraph).staged(request, Some(index))
    }

    /// Types are only checked for a new node: a stored one has passed already.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn intern<const POOL: u16, L: FieldList>(
        &mut self,
        key: Key<'_>,
        results: &mut [Type],
        arguments: impl Arguments<L>,
    ) -> Result<NodeId, Error>
    where
        P: HasPool<POOL, L>,
    {
        let (store, pool) = (&self.store, self.pools.pool());
        let place = key.place(store, key_hash(&arguments));
        // A node without attributes that was built at run time has no entry in the pool.
        let same = |other| L::LEN == 0 || arguments.same(pool.at(other), Scope::Key);
        let (mut found, mut stored) = (None, pool.0.len());
        if let Some(place) = place
            && let Some(id) = key.find(store, place, same)
        {
            (found, stored) = (Some(id), store.record(id).attributes() as usize);
            self.store.note_found(place, id);
        }
        let id = match found {
            Some(id) if L::LEN == 0 => return Ok(id),
            Some(id)
                if key.signature.storage.hooks.is_none()
                    || arguments.same(&pool.0[stored], Scope::Everything) =>
            {
                arguments.merge_into(&mut pool.0[stored]);
                id
            }
            // A `check` function must see merged attributes too, as asked for and as they end up.
            _ => {
                let values = arguments.into_owned();
                (self as &AnyGraph).check(key, Attributes::Held(&values), results)?;
                match found {
                    Some(id) => {
                        let mut merged = self.pools.pool().0[stored].clone();
                        values.merge_into(&mut merged);
                        if !merged.same(&values, Scope::Everything)
                            && !merged.same(&self.pools.pool().0[stored], Scope::Everything)
                        {
                            (self as &AnyGraph).check_held(key, &merged, results)?;
                        }
                        self.pools.pool().0[stored] = merged;
                        id
                    }
                    None => {
                        let id = self.store.append(key, results, stored as u32, place)?;
                        self.pools.pool().push(values);
                        id
                    }
                }
            }
        };
        (self as &mut AnyGraph).note_uses(id);
        Ok(id)
    }
}
