//! The shortest way to a node that is no more than an opcode and up to three operands.
//!
//! It first tries for a node that is plainly new, or that is in its bucket. A request that is wrong or has
//! a replaced id goes to `intern`, which gives the same answers.

use core::hint::{cold_path, select_unpredictable};

use super::store::place::{Place, in_order, pack, unpack};
use super::store::{Record, Store};
use crate::table::plan::Plan;
use crate::{AnyGraph, Error, NodeId, Type};

// Not inline: the arms of a caller's `match` on opcodes then fold into one call, with no branch.
impl AnyGraph {
    #[doc(hidden)]
    pub fn build1(&mut self, opcode: u16, a: NodeId) -> Result<NodeId, Error> {
        self.plain::<1>(opcode, pack(a, NodeId(0)), NodeId(0))
    }

    #[doc(hidden)]
    pub fn build2(&mut self, opcode: u16, a: NodeId, b: NodeId) -> Result<NodeId, Error> {
        self.plain::<2>(opcode, pack(a, b), NodeId(0))
    }

    #[doc(hidden)]
    pub fn build3(
        &mut self,
        opcode: u16,
        a: NodeId,
        b: NodeId,
        c: NodeId,
    ) -> Result<NodeId, Error> {
        self.plain::<3>(opcode, pack(a, b), c)
    }

    /// The operands are the first `N` of `pair` and `c`, and the others are zero.
    #[inline(always)]
    fn plain<const N: usize>(
        &mut self,
        opcode: u16,
        pair: u64,
        c: NodeId,
    ) -> Result<NodeId, Error> {
        if self.store.records.len() >= self.store.direct_limit {
            cold_path();
            return self.indirect::<N>(opcode, pair, c);
        }
        match shortcut::<N, false>(&mut self.store, opcode, pair, c) {
            Ok(id) if self.store.uses.are_current() => self.noted(id),
            Ok(id) => Ok(id),
            Err(pair) => self.otherwise::<N>(opcode, pair, c),
        }
    }

    /// The same in a graph that has been edited, has scattered operands, or is out of ids.
    #[inline(never)]
    fn indirect<const N: usize>(
        &mut self,
        opcode: u16,
        pair: u64,
        c: NodeId,
    ) -> Result<NodeId, Error> {
        let store = &mut self.store;
        if store.records.len() < store.id_limit()
            && let Ok(id) = shortcut::<N, true>(store, opcode, pair, c)
        {
            return if store.uses.are_current() { self.noted(id) } else { Ok(id) };
        }
        self.otherwise::<N>(opcode, pair, c)
    }

    #[cold]
    #[inline(never)]
    fn noted(&mut self, id: NodeId) -> Result<NodeId, Error> {
        self.store.uses.set_aside();
        Ok(id)
    }

    #[cold]
    #[inline(never)]
    fn otherwise<const N: usize>(
        &mut self,
        opcode: u16,
        pair: u64,
        c: NodeId,
    ) -> Result<NodeId, Error> {
        if self.store.records.len() < self.store.id_limit()
            && let Some((record, place)) = prepare::<N, true>(&self.store, opcode, pair, c)
        {
            return Ok(self.store.find_or_admit(place, record, equal_to::<N>(record)));
        }
        let [a, b] = unpack(pair);
        self.bare::<N>(opcode, core::array::from_fn(|position| [a, b, c][position]))
    }
}

/// The node, or else the pair to ask for again.
///
/// Not `inline(always)`, which would lose what `&mut Store` tells the optimiser about aliasing.
#[inline]
fn shortcut<const N: usize, const INDIRECT: bool>(
    store: &mut Store,
    opcode: u16,
    asked: u64,
    c: NodeId,
) -> Result<NodeId, u64> {
    let (record, place) = prepare::<N, INDIRECT>(store, opcode, asked, c).ok_or(asked)?;
    let (pair, next_id) = (pack(record.words[0], record.words[1]), store.records.len());
    let id = store.push_or_find(place, record, equal_to::<N>(record)).ok_or(pair)?;
    if INDIRECT {
        store.note_push(place, id, next_id);
    }
    Ok(id)
}

/// The record and the place of a request, if its row is plain and its operands are right.
#[inline(always)]
fn prepare<const N: usize, const INDIRECT: bool>(
    store: &Store,
    opcode: u16,
    asked: u64,
    c: NodeId,
) -> Option<(Record, Place)> {
    let [a, b] = unpack(asked);
    let signature = *store.signatures.get(usize::from(opcode))?;
    if usize::from(signature.storage.plain) != N {
        return None;
    }
    let type_of = |id: NodeId| match INDIRECT {
        true => store.type_if_live(id),
        false => store.records.get(id.index()).map(|record| record.ty),
    };
    let ty = result_type::<N>(&signature.storage.plan, type_of, [a, b, c])?;
    let commutes = N > 1 && signature.commutative.is_some();
    let pair = select_unpredictable(commutes, in_order(asked), asked);
    let (place, [a, b]) = (store.place(opcode, &[a, b, c][..N], &[], 0), unpack(pair));
    Some((Record::new(opcode, ty, [a, b, c]), place))
}

#[inline(always)]
fn equal_to<const N: usize>(
    Record { opcode, words: [a, b, c], .. }: Record,
) -> impl Fn(&Record) -> bool {
    let pair = pack(a, b);
    move |&Record { opcode: found, words: [x, y, z], .. }| {
        pack(x, y) == pair && found == opcode && (N < 3 || z == c)
    }
}

/// The type of a new node, if its operands are there and right.
#[inline(always)]
fn result_type<const N: usize>(
    plan: &Plan,
    ty: impl Fn(NodeId) -> Option<Type>,
    [a, b, c]: [NodeId; 3],
) -> Option<Type> {
    let a = ty(a)?;
    let b = if N > 1 { ty(b)? } else { a };
    let c = if N > 2 { ty(c)? } else { a };
    if (a.0 ^ b.0) | (a.0 ^ c.0) == 0 && plan.is_uniform_in(a) {
        return Some(a);
    }
    cold_path();
    let (lead, wrong) = plan.test(&[a, b, c][..N]);
    (wrong == 0).then(|| plan.result(lead))
}
