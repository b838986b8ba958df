//! The shortest way to a node that is no more than an opcode and up to three operands.
//!
//! Whether such a request is new is a coin toss to the processor, so nothing here branches on it. The
//! record is written either way, and kept or dropped by arithmetic. All that is out of the ordinary
//! goes to `intern`, which gives the same answers.

use core::hint::select_unpredictable;

use super::store::Record;
use crate::{AnyGraph, Error, NodeId, Type};

impl AnyGraph {
    #[doc(hidden)]
    pub fn build1(&mut self, opcode: u16, a: NodeId) -> Result<NodeId, Error> {
        self.plain(opcode, [a]).map_or_else(|| self.bare(opcode, [a]), Ok)
    }

    #[doc(hidden)]
    pub fn build2(&mut self, opcode: u16, a: NodeId, b: NodeId) -> Result<NodeId, Error> {
        self.plain(opcode, [a, b]).map_or_else(|| self.bare(opcode, [a, b]), Ok)
    }

    #[doc(hidden)]
    pub fn build3(
        &mut self,
        opcode: u16,
        a: NodeId,
        b: NodeId,
        c: NodeId,
    ) -> Result<NodeId, Error> {
        self.plain(opcode, [a, b, c]).map_or_else(|| self.bare(opcode, [a, b, c]), Ok)
    }

    #[inline(always)]
    fn plain<const N: usize>(&mut self, opcode: u16, asked: [NodeId; N]) -> Option<NodeId> {
        let store = &mut self.store;
        let signature = store.rows.get(usize::from(opcode))?.2;
        let (records, mut words) = (store.records.as_slice(), [NodeId(0); 3]);
        let anchor = asked.into_iter().fold(0, |youngest, id| youngest.max(id.index()));
        if anchor >= records.len() || !store.is_roomy() || usize::from(signature.storage.plain) != N
        {
            return None;
        }

        let (mut types, mut opcodes) = ([Type::VOID; N], 0);
        for position in 0..N {
            let record = records.get(asked[position].index())?;
            (types[position], words[position]) = (record.ty, asked[position]);
            opcodes |= record.opcode;
        }
        let plan = &signature.storage.plan;
        let (lead, wrong) = plan.test(&types);
        if wrong | u32::from(opcodes & Record::RETIRED) != 0 {
            return None;
        }
        if N > 1 {
            let [a, b, _] = words;
            let ordered = (a.0.min(b.0), a.0.max(b.0));
            (words[0].0, words[1].0) =
                select_unpredictable(signature.commutative.is_some(), ordered, (a.0, b.0));
        }
        store.find_or_push::<N>(anchor, Record::new(opcode, plan.result(lead), words))
    }
}
