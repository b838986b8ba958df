//! The attribute types of the memory table.

use crate::{Attribute, Type};

/// What every access says about the memory that it touches: LLVM's `MachineMemOperand`.
///
/// `==` compares the key, which is everything but `align`.
#[derive(Clone, Copy, Debug, Attribute)]
#[attribute(crate = crate)]
pub struct Access {
    /// The type in memory. An extending load gives a wider one, and a truncating store takes one.
    pub ty: Type,
    /// The alignment in bytes, a power of two. A shared node has the least that was promised.
    #[merge(min)]
    pub align: u32,
    /// The address space.
    #[attribute(default)]
    pub space: u32,
    /// Whether each access must happen. The node is then never shared or dropped.
    #[unique_if]
    #[attribute(default)]
    pub volatile: bool,
    /// Whether the data is unlikely to be used again soon.
    #[attribute(default)]
    pub non_temporal: bool,
    /// Whether the address is known not to trap.
    #[attribute(default)]
    pub dereferenceable: bool,
    /// Whether the memory never changes.
    #[attribute(default)]
    pub invariant: bool,
    /// Bits whose meaning the target decides.
    #[attribute(default)]
    pub target_flags: u8,
}

impl Access {
    /// An access in address space 0, with no flag set.
    #[inline]
    pub const fn new(ty: Type, align: u32) -> Access {
        Access {
            ty,
            align,
            space: 0,
            volatile: false,
            non_temporal: false,
            dereferenceable: false,
            invariant: false,
            target_flags: 0,
        }
    }
}

/// How a load widens the type in memory to that of its result.
#[derive(Clone, Copy, Debug, Attribute)]
#[attribute(crate = crate)]
pub enum Extension {
    /// The two types are one.
    None,
    /// An integer's new bits are undefined, and a float keeps its value.
    Any,
    /// The new bits copy the sign.
    Sign,
    /// The new bits are zero.
    Zero,
}

/// How an indexed access applies its offset to its address.
#[derive(Clone, Copy, Debug, Attribute)]
#[attribute(crate = crate)]
pub enum Indexing {
    /// Adds it before the access.
    PreIncrement,
    /// Subtracts it before the access.
    PreDecrement,
    /// Adds it after the access.
    PostIncrement,
    /// Subtracts it after the access.
    PostDecrement,
}

/// How a gather or scatter widens its indices to the size of an address.
#[derive(Clone, Copy, Debug, Attribute)]
#[attribute(crate = crate)]
pub enum IndexSign {
    /// With the sign.
    Signed,
    /// With zeros.
    Unsigned,
}

/// What a histogram does to each bucket that it selects.
#[derive(Clone, Copy, Debug, Attribute)]
#[attribute(crate = crate)]
pub enum HistogramUpdate {
    /// Adds the increment, and wraps.
    Add,
    /// Adds the increment, and clamps to the unsigned range.
    AddSaturateUnsigned,
    /// Keeps the greater, as unsigned numbers.
    UMax,
    /// Keeps the lesser, as unsigned numbers.
    UMin,
}

/// How an atomic access orders others, as in LLVM IR.
#[derive(Clone, Copy, Debug, Attribute)]
#[attribute(crate = crate)]
pub enum Ordering {
    /// It does not tear, and that is all. Only for loads and stores.
    Unordered,
    /// All threads agree on the order of accesses to one address: Rust's `Relaxed`.
    Monotonic,
    /// Later accesses stay after it. Not for stores.
    Acquire,
    /// Earlier accesses stay before it. Not for loads.
    Release,
    /// Both. Only for accesses that read and write.
    AcquireRelease,
    /// All threads agree on one order of all such accesses.
    SequentiallyConsistent,
}

/// What an atomic read-modify-write stores, from the old value and its operand.
#[derive(Clone, Copy, Debug, Attribute)]
#[attribute(crate = crate)]
pub enum AtomicUpdate {
    /// The operand, of any type.
    Swap,
    /// The sum.
    Add,
    /// The old value less the operand.
    Sub,
    /// Bitwise and.
    And,
    /// The inverse of bitwise and.
    Nand,
    /// Bitwise or.
    Or,
    /// Bitwise exclusive or.
    Xor,
    /// The lesser, as signed numbers.
    Min,
    /// The greater, as signed numbers.
    Max,
    /// The lesser, as unsigned numbers.
    UMin,
    /// The greater, as unsigned numbers.
    UMax,
    /// The sum of floats.
    FAdd,
    /// The difference of floats.
    FSub,
    /// The lesser float.
    FMin,
    /// The greater float.
    FMax,
}
