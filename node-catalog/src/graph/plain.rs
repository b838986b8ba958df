//! The shortest way to a node that is no more than an opcode and up to three operands.
//!
//! Whether a request is new cannot be predicted, so the branch on that comes first and waits for as
//! little as it can: the anchor's filter. A repeated request is mostly a recent one, and is answered
//! from a small cache with no type check. All else goes to `intern`, which gives the same answers.

use core::hint::select_unpredictable;

use super::store::{Record, index::pack};
use crate::table::plan::Plan;
use crate::{AnyGraph, Error, NodeId, Type};

// Not inline: the arms of a caller's `match` on opcodes then fold into one call, with no branch.
impl AnyGraph {
    #[doc(hidden)]
    pub fn build1(&mut self, opcode: u16, a: NodeId) -> Result<NodeId, Error> {
        self.plain::<1>(opcode, [a, a, a]).map_or_else(|| self.otherwise::<1>(opcode, a, a, a), Ok)
    }

    #[doc(hidden)]
    pub fn build2(&mut self, opcode: u16, a: NodeId, b: NodeId) -> Result<NodeId, Error> {
        self.plain::<2>(opcode, [a, b, b]).map_or_else(|| self.otherwise::<2>(opcode, a, b, b), Ok)
    }

    #[doc(hidden)]
    pub fn build3(
        &mut self,
        opcode: u16,
        a: NodeId,
        b: NodeId,
        c: NodeId,
    ) -> Result<NodeId, Error> {
        self.plain::<3>(opcode, [a, b, c]).map_or_else(|| self.otherwise::<3>(opcode, a, b, c), Ok)
    }

    /// The operands are the first `N` of three, and the others repeat the last of those.
    #[inline(always)]
    fn plain<const N: usize>(&mut self, opcode: u16, asked: [NodeId; 3]) -> Option<NodeId> {
        let (store, [a, b, c]) = (&mut self.store, asked);
        let place = store.place(opcode, &asked[..N], N, &[], 0);
        let anchor = a.max(b).max(c).index();
        // No operand is beyond this.
        let known = store.records.get(..=anchor)?;
        let signature = store.rows.get(usize::from(opcode))?.2;
        if usize::from(signature.storage.plain) != N {
            return None;
        }
        let commutes = signature.commutative.is_some();
        let pair = select_unpredictable(commutes, pack(a.min(b), a.max(b)), pack(a, b));
        if !place.is_absent_at(&known[anchor]) {
            let recent = store.recent.get(place);
            let Record { opcode: found, words: [x, y, z], .. } =
                *store.records.get(recent.index())?;
            let is_equal = if N == 1 { x == a } else { pack(x, y) == pair } && (N < 3 || z == c);
            return (found == opcode && is_equal).then_some(recent);
        }

        let ty = result_type::<N>(&signature.storage.plan, known, asked)?;
        let words =
            [NodeId(pair as u32), NodeId((pair >> 32) as u32), if N == 3 { c } else { NodeId(0) }];
        let id = store.push_absent(place, anchor, Record::new(opcode, ty, words))?;
        self.note_uses(id);
        Some(id)
    }

    #[cold]
    #[inline(never)]
    fn otherwise<const N: usize>(
        &mut self,
        opcode: u16,
        a: NodeId,
        b: NodeId,
        c: NodeId,
    ) -> Result<NodeId, Error> {
        let asked: [NodeId; N] = core::array::from_fn(|position| [a, b, c][position]);
        self.bare(opcode, asked)
    }
}

/// The type of a new node, if its operands are live and right. `known` ends with the youngest.
#[inline(always)]
fn result_type<const N: usize>(
    plan: &Plan,
    known: &[Record],
    [a, b, c]: [NodeId; 3],
) -> Option<Type> {
    let youngest = known.last()?;
    let live = |id: NodeId| {
        known.get(id.index()).filter(|record| !record.is_retired()).map(|record| record.ty)
    };
    if plan.is_uniform_in(youngest.ty) {
        let older = [a.min(b), a.max(b).min(c)];
        let are_alike = older[..N - 1].iter().all(|&id| live(id) == Some(youngest.ty));
        return (are_alike && !youngest.is_retired()).then_some(youngest.ty);
    }
    let types = [live(a)?, live(b)?, live(c)?];
    let (lead, wrong) = plan.test(&types[..N]);
    (wrong == 0).then(|| plan.result(lead))
}
