//! Building a node, or finding the one that is there.
//!
//! There are three ways in, which share the key (`Store::place`) and the index:
//! - `plain`, for up to three operands and nothing else, stays in registers;
//! - `attributed` compares a constructor's arguments with stored attributes, and copies them only
//!   for a new node;
//! - `staged` serves all else. Attributes are first put at the end of their pool.

use alloc::format;

use super::AnyGraph;
use super::draft::{Draft, Request};
use super::store::{Record, Store, index::Place};
use super::typing::Attributes;
use crate::attribute::Scope;
use crate::attribute::pool::{Arguments, FieldList, HasPool, Pools, Positions, key_hash};
use crate::table::rows::Signature;
use crate::{Error, NodeId, Type};

/// What the index says about the draft.
#[derive(Clone, Copy)]
enum Lookup {
    Found(NodeId),
    /// With the place for a new node, unless it is never shared.
    Absent(Option<Place>),
}

impl AnyGraph {
    #[inline(always)]
    fn plain<const N: usize>(
        &mut self,
        opcode: u16,
        signature: &Signature,
        asked: [NodeId; N],
    ) -> Result<NodeId, Error> {
        let store = &mut self.store;
        let (mut types, mut retired) = ([Type::VOID; N], 0);
        for (ty, id) in types.iter_mut().zip(asked) {
            let Some(record) = store.records.get(id.index()) else {
                return self.unusual(opcode, asked);
            };
            *ty = record.ty;
            retired |= record.opcode & Record::RETIRED;
        }
        let plan = &signature.storage.plan;
        let (Some(lead), 0) = (plan.accept(&types), retired) else {
            return self.unusual(opcode, asked);
        };

        let mut words = [NodeId(0); 3];
        words[..N].copy_from_slice(&asked);
        if N > 1 {
            let [a, b, _] = words;
            let swap = signature.commutative.is_some() & (a > b);
            words[0] = core::hint::select_unpredictable(swap, b, a);
            words[1] = core::hint::select_unpredictable(swap, a, b);
        }
        let place = store.place(opcode, &words[..N], N, &[], 0);
        let is_equal = |_, record: &Record| {
            (0..N).fold(record.opcode == opcode, |same, n| same & (record.words[n] == words[n]))
        };
        if let Some(id) = store.find(place, is_equal) {
            return Ok(id);
        }

        let id = store.next_id(1)?;
        let ty = plan.result(0, lead);
        store.push(Record::new(opcode, ty, words));
        store.index(place, id);
        self.note_uses(id);
        Ok(id)
    }

    /// A plain request with an old id or a mistake in it.
    #[cold]
    fn unusual<const N: usize>(
        &mut self,
        opcode: u16,
        operands: [NodeId; N],
    ) -> Result<NodeId, Error> {
        self.staged(Request::Flat(opcode, &operands, &[]), None)
    }

    #[inline(always)]
    fn fixed<const N: usize>(
        &mut self,
        opcode: u16,
        operands: [NodeId; N],
    ) -> Result<NodeId, Error> {
        let signature = self.store.table.signature(opcode);
        if usize::from(signature.storage.plain) == N {
            self.plain(opcode, signature, operands)
        } else {
            self.unusual(opcode, operands)
        }
    }

    #[doc(hidden)]
    pub fn build1(&mut self, opcode: u16, a: NodeId) -> Result<NodeId, Error> {
        self.fixed(opcode, [a])
    }

    #[doc(hidden)]
    pub fn build2(&mut self, opcode: u16, a: NodeId, b: NodeId) -> Result<NodeId, Error> {
        self.fixed(opcode, [a, b])
    }

    #[doc(hidden)]
    pub fn build3(
        &mut self,
        opcode: u16,
        a: NodeId,
        b: NodeId,
        c: NodeId,
    ) -> Result<NodeId, Error> {
        self.fixed(opcode, [a, b, c])
    }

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

    #[doc(hidden)]
    pub fn request(&mut self, request: Request<'_>) -> Result<NodeId, Error> {
        self.staged(request, None)
    }

    /// Builds a node whose attributes are the last entry of their pool, at `staged`. The entry is
    /// dropped unless the node is new. Without one, attributes take their defaults.
    pub(crate) fn staged(
        &mut self,
        request: Request<'_>,
        staged: Option<u32>,
    ) -> Result<NodeId, Error> {
        let signature = self.store.table.signature(request.opcode());
        let Some(pool) = signature.storage.pool else {
            return match look_up(&self.store, &mut self.draft, request, Some(0), &mut |_| true)? {
                Lookup::Found(id) => Ok(id),
                Lookup::Absent(place) => {
                    self.admit(place, &(), 0).inspect(|&id| self.note_uses(id))
                }
            };
        };
        let index = staged.map_or_else(|| self.stage_fields(request.opcode(), &[]), Ok)?;
        let ids = self.store.records.len();
        let built = self.intern_staged(request, pool, index);
        if self.store.records.len() == ids {
            self.pools.at_mut(pool).truncate(index);
        }
        built
    }

    fn intern_staged(
        &mut self,
        request: Request<'_>,
        pool: u16,
        index: u32,
    ) -> Result<NodeId, Error> {
        self.settle_attributes(request.opcode(), pool, index)?;
        let entries = self.pools.at(pool);
        let (hash, same) = (entries.key_hash(index), &mut |other| entries.same_key(index, other));
        let lookup = look_up(&self.store, &mut self.draft, request, hash, same)?;
        self.check_draft(Attributes::Pooled(index))?;
        let id = match lookup {
            Lookup::Found(id) => {
                self.pools.at_mut(pool).merge(self.store.record(id).attributes(), index);
                id
            }
            Lookup::Absent(place) => self.append(place, index)?,
        };
        self.note_uses(id);
        Ok(id)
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

    /// Checks the draft and adds it as a new node.
    fn admit(
        &mut self,
        place: Option<Place>,
        attributes: &dyn Positions,
        index: u32,
    ) -> Result<NodeId, Error> {
        self.check_draft(Attributes::Held(attributes))?;
        self.append(place, index)
    }

    #[inline]
    fn append(&mut self, place: Option<Place>, attributes: u32) -> Result<NodeId, Error> {
        let id = self.store.append(&self.draft, attributes)?;
        if let Some(place) = place {
            self.store.index(place, id);
        }
        Ok(id)
    }
}

impl<P: Pools> AnyGraph<P> {
    /// Kept small, since it is compiled for each list of fields. Types are only checked for a new
    /// node: a stored one has passed already.
    pub(super) fn attributed<const N: u16, L: FieldList>(
        &mut self,
        request: Request<'_>,
        arguments: impl Arguments<L>,
    ) -> Result<NodeId, Error>
    where
        P: HasPool<N, L>,
    {
        let (store, pool) = (&self.store, self.pools.pool());
        let index = pool.0.len() as u32;
        let mut current = true;
        arguments.each_type(&mut |ty| current &= store.is_current(ty));
        if !current {
            pool.0.push(arguments.into_owned());
            return (self as &mut AnyGraph).staged(request, Some(index));
        }

        let same = &mut |other| arguments.same(pool.at(other), Scope::Key);
        let id = match look_up(store, &mut self.draft, request, key_hash(&arguments), same)? {
            Lookup::Found(id) => {
                let stored = store.record(id).attributes() as usize;
                if self.draft.signature.storage.hooks.is_none()
                    || arguments.same(&pool.0[stored], Scope::Everything)
                {
                    arguments.merge_into(&mut pool.0[stored]);
                } else {
                    // A `check` function has not seen these merged attributes yet.
                    let values = arguments.into_owned();
                    (self as &mut AnyGraph).check_draft(Attributes::Held(&values))?;
                    values.merge_into(&mut self.pools.pool().0[stored]);
                }
                id
            }
            Lookup::Absent(place) => {
                let values = arguments.into_owned();
                let id = (self as &mut AnyGraph).admit(place, &values, index)?;
                self.pools.pool().0.push(values);
                id
            }
        };
        (self as &mut AnyGraph).note_uses(id);
        Ok(id)
    }
}

/// Fills the draft and looks for its node. `attributes` is their hash, or `None` if they stop sharing.
fn look_up(
    store: &Store,
    draft: &mut Draft,
    request: Request<'_>,
    attributes: Option<u64>,
    same_attributes: &mut dyn FnMut(u32) -> bool,
) -> Result<Lookup, Error> {
    draft.fill(store, request)?;
    let place = draft.place(store, attributes);
    let found = place.and_then(|place| draft.find(store, place, same_attributes));
    Ok(found.map_or(Lookup::Absent(place), Lookup::Found))
}
