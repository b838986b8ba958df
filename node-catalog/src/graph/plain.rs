//! The shortest way to a node that is no more than an opcode and up to three operands.
//!
//! Whether a request is new cannot be predicted, so the branch on that comes first and waits for as
//! little as it can: the anchor's filter. A repeated request is mostly a recent one, and is answered
//! from a small cache with no type check. All else goes to `intern`, which gives the same answers.

use core::hint::select_unpredictable;

use super::store::{Record, Store};
use crate::table::rows::Signature;
use crate::{AnyGraph, Error, NodeId, Type};

// Not inline: the arms of a caller's `match` on opcodes then fold into one call, with no branch.
impl AnyGraph {
    #[doc(hidden)]
    pub fn build1(&mut self, opcode: u16, a: NodeId) -> Result<NodeId, Error> {
        self.store
            .plain::<1>(opcode, [a, a, a])
            .map_or_else(|| self.otherwise::<1>(opcode, a, a, a), Ok)
    }

    #[doc(hidden)]
    pub fn build2(&mut self, opcode: u16, a: NodeId, b: NodeId) -> Result<NodeId, Error> {
        self.store
            .plain::<2>(opcode, [a, b, b])
            .map_or_else(|| self.otherwise::<2>(opcode, a, b, b), Ok)
    }

    #[doc(hidden)]
    pub fn build3(
        &mut self,
        opcode: u16,
        a: NodeId,
        b: NodeId,
        c: NodeId,
    ) -> Result<NodeId, Error> {
        self.store
            .plain::<3>(opcode, [a, b, c])
            .map_or_else(|| self.otherwise::<3>(opcode, a, b, c), Ok)
    }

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

impl Store {
    /// The operands are the first `N` of three, and the others repeat the last of those.
    #[inline(always)]
    fn plain<const N: usize>(&mut self, opcode: u16, asked: [NodeId; 3]) -> Option<NodeId> {
        let place = self.place(opcode, &asked[..N], N, &[], 0);
        let anchor = asked[0].0.max(asked[1].0).max(asked[2].0) as usize;
        let (records, signature) = (self.records.as_slice(), self.rows.get(usize::from(opcode))?.2);
        let is_absent = place.is_absent_at(records.get(anchor)?);
        if usize::from(signature.storage.plain) != N {
            return None;
        }
        let words = words::<N>(signature, asked);
        if !is_absent {
            let recent = self.recent.get(place);
            let found = records.get(recent.index())?;
            let difference = (0..N).fold(u32::from(found.opcode ^ opcode), |bits, n| {
                bits | found.words[n].0 ^ words[n].0
            });
            return (difference == 0).then_some(recent);
        }

        let (mut types, mut opcodes) = ([Type::VOID; N], 0);
        for (ty, id) in types.iter_mut().zip(asked) {
            let record = &records[id.index().min(anchor)];
            (*ty, opcodes) = (record.ty, opcodes | record.opcode);
        }
        let plan = &signature.storage.plan;
        let (lead, wrong) = plan.test(&types);
        if wrong != 0 || opcodes & Record::RETIRED != 0 {
            return None;
        }
        self.push_absent(place, anchor, Record::new(opcode, plan.result(lead), words))
    }
}

/// The operands as a record has them.
#[inline(always)]
fn words<const N: usize>(signature: &Signature, [a, b, c]: [NodeId; 3]) -> [NodeId; 3] {
    let first = select_unpredictable(signature.commutative.is_some(), a.0.min(b.0), a.0);
    [first, a.0 ^ b.0 ^ first, if N == 3 { c.0 } else { 0 }].map(NodeId)
}
