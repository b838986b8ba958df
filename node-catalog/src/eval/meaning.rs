//! A catalog's meanings, as the macro lists them.

use super::program::{Flow, Program, Step};
use crate::Lane;
use crate::table::Table;

/// Runs the first of `steps` on `memory`, then the rest. The last is only there to end the run.
pub type Kernel = fn(&mut [u8], &[Step], &Program<'_>) -> Flow;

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
    /// `block` does `block_lanes` at once, in straight-line code that becomes vector instructions.
    Lanewise {
        one: Kernel,
        block: Option<Kernel>,
        block_lanes: u8,
    },
    Whole(Kernel),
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
