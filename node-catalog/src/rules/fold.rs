//! Constant folding: a one-node program on the evaluator's kernels.

use alloc::vec::Vec;

use super::build::Effect;
use crate::eval::meaning::Meanings;
use crate::eval::program::{Flow, Memory, Program, Slot};
use crate::{AnyGraph, NodeId, Value};

/// Keeps its buffers from one node to the next.
#[derive(Default)]
pub(crate) struct Folder {
    program: Program<'static>,
    memory: Memory,
    slots: Vec<Slot>,
}

impl Folder {
    /// A quick test that rules out most nodes that have no [`Folder::value`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_ready(graph: &AnyGraph, meanings: &Meanings, id: NodeId) -> bool {
        let store = &graph.store;
        let may_be_unseen = |&id: &NodeId| store.record(id).ty.lane().is_none();
        let operands = store.operands(store.record(id));
        let has_meaning = |opcode| meanings.find(store.table, opcode, &|_| true).is_some();
        // A wide phi is visited once for each operand that changes.
        let is_ready = (operands.len() <= 8 || store.record(id).row().is_some_and(has_meaning))
            && operands.iter().all(|operand| graph.is_constant(*operand) || may_be_unseen(operand));
        is_ready && !graph.is_constant(id)
    }

    /// The value of `id`, if its meaning sees only constants and does not trap.
    pub fn value(&mut self, graph: &AnyGraph, meanings: &Meanings, id: NodeId) -> Option<Value> {
        let node = graph.reader(id).filter(|_| graph.effect(id) != Effect::Other)?;
        let meaning = graph.meaning(meanings, node)?;
        self.memory.clear();
        self.slots.clear();
        for operand in meaning.operands(node) {
            let (value, slot) =
                (graph.constant(operand)?, self.memory.allocate(graph, operand).ok()?);
            self.memory.write(slot, &value);
            self.slots.push(slot);
        }
        let (out, mut value) =
            (self.memory.allocate(graph, id).ok()?, Value::zero(graph.ty(id)).ok()?);
        let mut program = core::mem::take(&mut self.program).recycle();
        let mut slots = self.slots.iter().copied();
        let laid_out =
            program.push(graph, node, meaning, out, &mut |_| slots.next().unwrap_or_default());
        let is_done = laid_out.is_ok() && program.run(&mut self.memory) == Flow::DONE;
        self.program = program.recycle();
        self.memory.read(out, &mut value);
        is_done.then_some(value)
    }
}
