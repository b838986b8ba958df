//! A catalog's meanings, as the macro lists them.

use super::carry::Kernel;
use crate::graph::reader::Reader;
use crate::table::Table;
use crate::{Lane, NodeId};

#[derive(Debug)]
pub struct Meanings {
    /// In the order of their opcodes.
    pub own: &'static [Meaning],
    /// Those of the table that this one extends, under that table's numbers.
    pub base: Option<fn() -> &'static Meanings>,
}

/// What one result of an opcode is, for operands of certain lanes.
#[derive(Debug)]
pub struct Meaning {
    pub opcode: u16,
    pub result: u8,
    /// The lane of each of the row's operands, unless the meaning cannot see it.
    pub inputs: &'static [Option<Lane>],
    pub output: Lane,
    pub kernels: Kernels,
}

#[derive(Clone, Copy, Debug)]
pub enum Kernels {
    /// A `block` kernel does `block_lanes` at once, in straight-line code that becomes vector
    /// instructions. The first reads memory alone. Each later one takes an operand, the first and then
    /// the second, from the step before.
    Lanewise {
        one: Kernel,
        block: &'static [Kernel],
        block_lanes: u8,
    },
    Whole(Kernel),
}

impl Meaning {
    /// The operands of `node` that this can see.
    #[inline]
    pub(crate) fn operands<'a>(&'a self, node: Reader<'a>) -> impl Iterator<Item = NodeId> {
        let seen = self.inputs.iter().enumerate().filter(|(_, lane)| lane.is_some());
        seen.flat_map(move |(position, _)| node.many(position)).copied()
    }
}

impl Meanings {
    /// The first meaning of `opcode`, in this table or those below, that `fits`.
    pub(crate) fn find(
        &self,
        table: &Table,
        opcode: u16,
        fits: &impl Fn(&Meaning) -> bool,
    ) -> Option<&'static Meaning> {
        let from_here = &self.own[self.own.partition_point(|meaning| meaning.opcode < opcode)..];
        let mut own = from_here.iter().take_while(|meaning| meaning.opcode == opcode);
        own.find(|meaning| fits(meaning)).or_else(|| {
            let base = table.bases.last()?;
            self.base?().find(base.table, base.lower(opcode)?, fits)
        })
    }
}
