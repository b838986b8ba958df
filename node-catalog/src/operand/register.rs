//! A register operand.

use crate::Attribute;

/// A use or definition of a register. Only `number`, `sub_register` and `is_def` are in the key.
///
/// When two requests share a node, a promise such as `kill` stays only if both made it.
#[derive(Clone, Copy, Debug, Default, Attribute)]
#[attribute(crate = crate)]
pub struct Register {
    /// The physical or virtual register.
    pub number: u32,
    /// The target's number for a part of it, or 0 for the whole.
    #[attribute(default)]
    pub sub_register: u16,
    /// Whether the instruction writes it.
    #[attribute(default)]
    pub is_def: bool,
    /// Whether the instruction's encoding leaves it out.
    #[merge(keep)]
    #[attribute(default)]
    pub implicit: bool,
    /// Whether this is the value's last use.
    #[merge(and)]
    #[attribute(default)]
    pub kill: bool,
    /// Whether the value that this defines is never used.
    #[merge(and)]
    #[attribute(default)]
    pub dead: bool,
    /// Whether the value read does not matter.
    #[merge(and)]
    #[attribute(default)]
    pub undef: bool,
    /// Whether another register would do.
    #[merge(and)]
    #[attribute(default)]
    pub renamable: bool,
    /// Whether it reads a value defined in the same bundle.
    #[merge(and)]
    #[attribute(default)]
    pub internal_read: bool,
    /// Whether it is written before the inputs are read.
    #[merge(or)]
    #[attribute(default)]
    pub early_clobber: bool,
    /// Whether only debug information uses it.
    #[merge(and)]
    #[attribute(default)]
    pub debug: bool,
    /// The position of the operand that must get the same register.
    #[merge(keep)]
    pub tied_to: Option<u8>,
}

impl Register {
    /// A use of a whole register, with no flag set.
    pub fn new(number: u32) -> Register {
        Register { number, ..Register::default() }
    }
}
