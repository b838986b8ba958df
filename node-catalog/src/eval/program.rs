//! A graph laid out as steps over one block of memory.
//!
//! Every value has its own place, after those of its operands. A lane-wise node is a step for each
//! 128 bits and for each lane left over, so its kernels have no loop. Each kernel ends by calling
//! the next, which an optimised build turns into a jump, and [carries](super::carry) its result there.

use alloc::vec::Vec;
use core::hint::cold_path;

use super::carry::{Carry, Kernel, kernel};
use super::meaning::{Kernels, Meaning, Meanings};
use crate::attribute::pool::Positions;
use crate::graph::reader::Reader;
use crate::{AnyGraph, Error, ErrorKind, NodeId, Type, Value};

/// Where a value is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    pub(super) offset: u32,
    pub(super) lanes: u32,
    /// Zero for a scalar, which stands for every lane.
    stride: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    kernel: Kernel,
    /// Where this step's lanes of the first three operands are.
    operands: [u32; 3],
    pub(super) out: u32,
    /// The first lane. For a `whole` meaning, the number of lanes in the result.
    pub(super) start: u32,
    call: u32,
}

/// What a node's steps have in common.
#[derive(Clone, Copy)]
pub(super) struct Call<'g> {
    node: NodeId,
    pub attributes: &'g dyn Positions,
    /// Where its operands' entries in `Program::groups` begin.
    groups: u32,
}

#[derive(Clone, Default)]
pub struct Program<'g> {
    /// Ends with `Step::END`, unless it is empty.
    steps: Vec<Step>,
    calls: Vec<Call<'g>>,
    /// For each operand of each call, its range in `slots`.
    groups: Vec<(u32, u32)>,
    slots: Vec<Slot>,
    /// Where the last step's result is, if it is carried too.
    carried: Option<u32>,
}

/// The bytes of every value, aligned for any lane and padded with zeros.
#[derive(Clone, Default)]
pub(crate) struct Memory(Vec<u128>);

/// How a run of steps ended, in one register: done, or a call's number and its fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flow(u64);

/// What a kernel reads from.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub(super) memory: &'a [u8],
    pub(super) step: &'a Step,
    pub(super) program: &'a Program<'a>,
    /// The position and bytes of an operand that the step before hands on.
    pub(super) carried: Option<(usize, &'a [u8])>,
}

impl Slot {
    #[inline]
    pub(super) fn at(self, lane: u32) -> u32 {
        self.offset + lane * u32::from(self.stride)
    }
}

impl Step {
    const END: Step =
        Step { kernel: kernel!(Step::end, (), None), operands: [0; 3], out: 0, start: 0, call: 0 };

    fn end((): (), _: &mut [u8], _: &[Step], _: &Program<'_>, _: Carry, _: Option<usize>) -> Flow {
        Flow::DONE
    }

    /// Runs `steps`, which begin with this one.
    #[inline(always)]
    pub(super) fn run(
        &self,
        memory: &mut [u8],
        steps: &[Step],
        program: &Program<'_>,
        carry: Carry,
    ) -> Flow {
        (self.kernel)(memory, steps, program, carry)
    }
}

impl Flow {
    pub(crate) const DONE: Flow = Flow(0);
    const TRAP: u64 = 1 << 32;

    #[inline(always)]
    pub(super) fn trap(step: &Step) -> Flow {
        cold_path();
        Flow(Flow::TRAP | u64::from(step.call))
    }

    #[inline(always)]
    pub(super) fn wrong_length(step: &Step) -> Flow {
        cold_path();
        Flow(2 << 32 | u64::from(step.call))
    }
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub(super) fn call(self) -> &'a Call<'a> {
        &self.program.calls[self.step.call as usize]
    }

    #[inline]
    pub(super) fn slots(self, position: usize) -> &'a [Slot] {
        let (start, end) = self.program.groups[self.call().groups as usize + position];
        &self.program.slots[start as usize..end as usize]
    }

    #[inline(always)]
    pub(super) fn offset(self, position: usize) -> usize {
        let near = self.step.operands.get(position).copied();
        near.unwrap_or_else(|| self.slots(position)[0].at(self.step.start)) as usize
    }
}

impl Memory {
    #[inline]
    pub fn bytes(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Room for the value of `id`.
    pub fn allocate(&mut self, graph: &AnyGraph, id: NodeId) -> Result<Slot, Error> {
        let ty = graph.ty(id);
        let (Some(lane), Some(bytes)) = (ty.lane(), ty.bytes()) else {
            return Err(graph
                .cannot_eval(id, format_args!("the type {} has no values", graph.type_name(ty))));
        };
        let (offset, len) = (self.0.len() * size_of::<u128>(), bytes.div_ceil(size_of::<u128>()));
        if u32::try_from(offset + bytes).is_err() {
            return Err(graph.cannot_eval(id, format_args!("the values come to more than 4 GiB")));
        }
        self.0.resize(self.0.len() + len, 0);
        let stride = if ty.is_vector() { lane.bytes() as u8 } else { 0 };
        Ok(Slot { offset: offset as u32, lanes: ty.lanes(), stride })
    }

    #[inline]
    pub fn write(&mut self, slot: Slot, value: &Value) {
        match value.as_block().filter(|_| cfg!(target_endian = "little")) {
            Some(block) => self.0[slot.offset as usize / size_of::<u128>()] = block,
            None => copy(&mut self.bytes()[slot.offset as usize..], value.as_bytes(), value.ty()),
        }
    }

    /// Fills `value`, which has the slot's type.
    #[inline]
    pub fn read(&mut self, slot: Slot, value: &mut Value) {
        if cfg!(target_endian = "little") && value.as_block().is_some() {
            return value.set_block(self.0[slot.offset as usize / size_of::<u128>()]);
        }
        let (ty, bytes) = (value.ty(), value.bytes_mut());
        copy(bytes, &self.bytes()[slot.offset as usize..][..bytes.len()], ty);
    }
}

/// Copies lanes between little-endian and the machine's order.
fn copy(to: &mut [u8], from: &[u8], ty: Type) {
    to[..from.len()].copy_from_slice(from);
    if let (true, Some(lane)) = (cfg!(target_endian = "big"), ty.lane()) {
        to[..from.len()].chunks_exact_mut(lane.bytes()).for_each(<[u8]>::reverse);
    }
}

impl<'g> Program<'g> {
    /// Bounds the stack where a kernel's last call is not a jump.
    const STEPS_AT_ONCE: usize = 64;

    /// The same memory for a program on another borrow of a graph.
    pub(crate) fn recycle<'h>(mut self) -> Program<'h> {
        self.steps.clear();
        self.groups.clear();
        self.slots.clear();
        let calls = self.calls.into_iter().map_while(|_| None).collect();
        Program { steps: self.steps, calls, groups: self.groups, slots: self.slots, carried: None }
    }

    /// Adds the steps that compute `node` into `out`. `slot` says where each operand is.
    pub(crate) fn push(
        &mut self,
        graph: &'g AnyGraph,
        node: Reader<'g>,
        meaning: &Meaning,
        out: Slot,
        slot: &mut dyn FnMut(NodeId) -> Slot,
    ) -> Result<(), Error> {
        let (signature, first_group, first_slot) =
            (node.signature(), self.groups.len(), self.slots.len());
        let (mut near, mut is_uniform) = ([Slot::default(); 3], true);
        for (position, input) in meaning.inputs.iter().enumerate() {
            let start = self.slots.len();
            self.slots
                .extend(node.many(position).iter().filter(|_| input.is_some()).map(|&id| slot(id)));
            self.groups.push((start as u32, self.slots.len() as u32));
            if let (Some(near), Some(first)) = (near.get_mut(position), self.slots.get(start)) {
                *near = *first;
            }
            let may_be_vector = !signature.operands[position].ty.is_scalar();
            is_uniform &= !may_be_vector || self.slots[start..].iter().all(|slot| slot.stride != 0);
        }

        let carried = self.carried.take();
        let call = self.calls.len() as u32;
        let pool = signature.storage.pool.map(|pool| graph.pools.at(pool).get(node.entry()));
        self.calls.push(Call {
            node: node.id,
            attributes: pool.unwrap_or(&()),
            groups: first_group as u32,
        });
        let step = |kernel, start| Step {
            kernel,
            operands: near.map(|slot| slot.at(start)),
            out: out.at(start),
            start,
            call,
        };
        self.steps.pop();
        match meaning.kernels {
            Kernels::Whole(kernel) => self.steps.push(Step { start: out.lanes, ..step(kernel, 0) }),
            Kernels::Lanewise { one, block, block_lanes } => {
                if self.slots[first_slot..]
                    .iter()
                    .any(|slot| slot.stride != 0 && slot.lanes != out.lanes)
                {
                    let reason =
                        format_args!("its meaning is lane-wise, but its vectors differ in length");
                    return Err(graph.cannot_eval(node.id, reason));
                }
                let mut lane = 0;
                while is_uniform && !block.is_empty() && lane + u32::from(block_lanes) <= out.lanes
                {
                    let mut takers = near.iter().zip(&block[1..]);
                    let taker = takers.find(|(slot, _)| lane == 0 && carried == Some(slot.offset));
                    self.steps.push(step(taker.map_or(block[0], |(_, &kernel)| kernel), lane));
                    lane += u32::from(block_lanes);
                }
                if Carry::EXISTS && lane == out.lanes && lane == u32::from(block_lanes) {
                    self.carried = Some(out.offset);
                }
                self.steps.extend((lane..out.lanes).map(|lane| step(one, lane)));
            }
        }
        self.steps.push(Step::END);
        Ok(())
    }

    #[inline]
    pub(crate) fn run(&self, memory: &mut Memory) -> Flow {
        let (memory, mut steps) = (memory.bytes(), self.steps.as_slice());
        let mut carry = Carry::new(&[]);
        while let [first, _, ..] = steps {
            let len = steps.len().min(Program::STEPS_AT_ONCE);
            let flow = first.run(memory, &steps[..len], self, carry);
            if flow != Flow::DONE || len == steps.len() {
                return flow;
            }
            // The next run of steps starts with what the last would have handed on.
            let last = memory[steps[len - 2].out as usize..].first_chunk::<16>();
            (steps, carry) = (&steps[len - 1..], Carry::new(last.unwrap_or(&[0; 16])));
        }
        Flow::DONE
    }

    /// What `flow` says went wrong, if anything.
    #[inline]
    pub(crate) fn outcome(&self, graph: &AnyGraph, flow: Flow) -> Result<(), Error> {
        if flow == Flow::DONE { Ok(()) } else { Err(self.fault(graph, flow)) }
    }

    #[cold]
    fn fault(&self, graph: &AnyGraph, flow: Flow) -> Error {
        let node = self.calls[flow.0 as u32 as usize].node;
        if flow.0 & Flow::TRAP != 0 {
            return ErrorKind::Trap { node, opcode: graph.opcode_name(node) }.into();
        }
        graph.cannot_eval(
            node,
            format_args!("its meaning does not give the lanes of {}", graph.ty(node)),
        )
    }
}

impl AnyGraph {
    /// The meaning of one result, for the lanes that the node has.
    pub(crate) fn meaning(
        &self,
        meanings: &Meanings,
        node: Reader<'_>,
    ) -> Option<&'static Meaning> {
        let (result, output) =
            (node.id.0 - self.store.first(node.id).0, self.store.record(node.id).ty.lane());
        meanings.find(self.table(), node.opcode, &|meaning| {
            let has_lane = |(position, input): (usize, &Option<_>)| {
                input.is_none()
                    || node
                        .many(position)
                        .iter()
                        .all(|&id| self.store.record(id).ty.lane() == *input)
            };
            u32::from(meaning.result) == result
                && Some(meaning.output) == output
                && meaning.inputs.iter().enumerate().all(has_lane)
        })
    }

    pub(crate) fn opcode_name(&self, id: NodeId) -> &'static str {
        self.info(id).map_or("placeholder", |info| info.name())
    }

    #[cold]
    pub(crate) fn cannot_eval(&self, node: NodeId, reason: core::fmt::Arguments<'_>) -> Error {
        ErrorKind::Eval { node, opcode: self.opcode_name(node), reason: alloc::fmt::format(reason) }
            .into()
    }
}
