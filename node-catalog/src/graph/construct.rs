//! What a typed constructor calls if its node has attributes, given types or a list of operands.
//!
//! Its arguments are compared with stored attributes, and copied only for a new node or a `check`.

use core::mem::needs_drop;

use super::AnyGraph;
use super::draft::Request;
use super::fixed::{Fixed, Row};
use super::key::HasKey;
use super::store::place::Place;
use super::typing::Attributes;
use crate::__private::out_of_line;
use crate::attribute::Scope;
use crate::attribute::field::Merged;
use crate::attribute::pool::{Arguments, FieldList, HasPool, Pools, key_hash};
use crate::{Error, NodeId, Type};

/// Finds or adds a node. A function would copy the arguments once more.
macro_rules! intern {
    ($graph:ident, $request:expr, $results:expr, $arguments:ident) => {{
        let request = $request;
        // A user's debug build then has one copy of the rest for each pool, and none of the check.
        #[cfg(debug_assertions)]
        let request = &request.key();
        let place = request.key().lookup().place(&$graph.store, key_hash(&$arguments));
        let results: &mut [Type] = $results;
        // Where new and old nodes need the same check, it runs while the index is being read.
        let is_checked = const { matches!(L::MERGED, Merged::Either) && !needs_drop::<L::Values>() }
            && request.key().signature.storage.hooks.is_some()
            && {
                let values = $arguments.cloned();
                ($graph as &AnyGraph).check(request, Attributes::Held(&values), results)?;
                true
            };
        match $graph.find(request, place, &$arguments) {
            Some(id) if const { matches!(L::MERGED, Merged::Both) } => Ok(id),
            Some(id) => $graph.reuse(request, results, is_checked, id, $arguments),
            None => $graph.add(request, results, is_checked, place, $arguments.into_owned()),
        }
    }};
}

impl<P: Pools> AnyGraph<P> {
    /// A constructor of a row with `N` operands and `RESULTS` results. `TYPES` is `N + GIVEN`.
    pub(super) fn fixed<
        const POOL: u16,
        const RESULTS: usize,
        const TYPES: usize,
        R: Row,
        const N: usize,
        const GIVEN: usize,
        L: FieldList,
    >(
        &mut self,
        opcode: u16,
        words: [NodeId; N],
        given: [Type; GIVEN],
        arguments: impl Arguments<L>,
    ) -> Result<NodeId, Error>
    where
        P: HasPool<POOL, L>,
    {
        match Fixed::<N, TYPES, RESULTS, L, R>::new(&self.store, opcode, words, &given) {
            Some(fixed) if self.are_current(&arguments) => {
                intern!(self, &fixed, &mut [Type::VOID; RESULTS], arguments)
            }
            Some(_) => self.stage(Request::Flat(opcode, &{ words }, &{ given }), arguments),
            None => {
                // Going round again keeps the rare path from rejoining the common one.
                out_of_line(move || {
                    let (mut words, mut given) = (words, given);
                    (self as &mut AnyGraph).follow(opcode, &mut words, &mut given)?;
                    self.fixed::<POOL, RESULTS, TYPES, R, N, GIVEN, L>(
                        opcode, words, given, arguments,
                    )
                })
            }
        }
    }

    /// A constructor of a row with optional or variadic operands, or with `given*`.
    pub(super) fn flexible<
        const POOL: u16,
        R: Row,
        const N: usize,
        const GIVEN: usize,
        L: FieldList,
    >(
        &mut self,
        opcode: u16,
        operands: [&[NodeId]; N],
        given: [&[Type]; GIVEN],
        arguments: impl Arguments<L>,
    ) -> Result<NodeId, Error>
    where
        P: HasPool<POOL, L>,
    {
        if const { N == 1 && GIVEN == 0 && L::LEN == 0 } {
            return (self as &mut AnyGraph).build_list(opcode, operands[0]);
        }
        let request = Request::Grouped(opcode, &operands, &given);
        if !self.are_current(&arguments) {
            return self.stage(request, arguments);
        }
        self.drafted::<R>(
            &request,
            #[inline(always)]
            |graph, key, results| intern!(graph, &key, results, arguments),
        )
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
        let index = self.pools.pool_mut().push(arguments.into_owned());
        (self as &mut AnyGraph).build_pushed(request, index)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find<const POOL: u16, L: FieldList>(
        &self,
        request: &impl HasKey,
        place: Option<Place>,
        arguments: &impl Arguments<L>,
    ) -> Option<NodeId>
    where
        P: HasPool<POOL, L>,
    {
        let (place, pool) = (place?, self.pools.pool());
        // A node without attributes that was built at run time has no entry in the pool.
        request.key().lookup().find(
            &self.store,
            place,
            #[inline(always)]
            |other| L::LEN == 0 || arguments.same(pool.at(other), Scope::Key),
        )
    }

    /// Merges the arguments into the node `id`. Its types have passed already.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reuse<const POOL: u16, L: FieldList>(
        &mut self,
        request: &impl HasKey,
        results: &mut [Type],
        is_checked: bool,
        id: NodeId,
        arguments: impl Arguments<L>,
    ) -> Result<NodeId, Error>
    where
        P: HasPool<POOL, L>,
    {
        if is_checked && request.key().signature.infers() {
            (self as &AnyGraph).check_types_stay(id, results)?;
        }
        let entry = self.store.record(id).attributes() as usize;
        let stored = &mut self.pools.pool_mut().0[entry];
        let has_hooks = !is_checked && request.key().signature.storage.hooks.is_some();
        let is_in_place = !has_hooks || arguments.same(stored, Scope::Everything);
        if is_in_place {
            arguments.merge_into(stored);
        }
        // A `check` function must see merged attributes too, as asked for and as they end up.
        if has_hooks && !(is_in_place && arguments.same(stored, Scope::Everything)) {
            let values = arguments.into_owned();
            if is_in_place {
                // A rule such as a sum changed them. Until that is checked, they are as they were.
                stored.clone_from(&values);
            }
            let mut merged = stored.clone();
            values.merge_into(&mut merged);
            (self as &AnyGraph).check_again(id, request, Attributes::Held(&values), results)?;
            (self as &AnyGraph).check_again(id, request, Attributes::Held(&merged), results)?;
            self.pools.pool_mut().0[entry] = merged;
        }
        (self as &mut AnyGraph).note_merge(id);
        Ok(id)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add<const POOL: u16, L: FieldList>(
        &mut self,
        request: &impl HasKey,
        results: &mut [Type],
        is_checked: bool,
        place: Option<Place>,
        values: L::Values,
    ) -> Result<NodeId, Error>
    where
        P: HasPool<POOL, L>,
    {
        if !is_checked {
            (self as &AnyGraph).check(request, Attributes::Held(&values), results)?;
        }
        let entry = self.pools.pool().0.len() as u32;
        let id = self.store.append(request.key().lookup(), results, entry, place)?;
        self.pools.pool_mut().push(values);
        Ok(id)
    }
}
