//! Every kind of LLVM `MachineOperand`, as one enum with a derived key.
//!
//! Where LLVM hashes the address of a block, global or metadata node, this has your number for it.
//! Symbols, constants and masks count by their content.
//!
//! ```
//! use node_catalog::operand::{MachineOperand, Register};
//! use std::collections::HashMap;
//!
//! let last_use = Register { kill: true, ..Register::new(3) };
//! let uses = HashMap::from([(MachineOperand::Register(last_use), "r3")]);
//! assert_eq!(uses[&MachineOperand::Register(Register::new(3))], "r3");
//! assert_ne!(MachineOperand::from(0.0f32), MachineOperand::from(-0.0f32));
//! ```

mod register;

use alloc::sync::Arc;

pub use register::Register;

use crate::Attribute;

/// Declares the enum, and gives each kind in the list its `target_flags`.
macro_rules! operands {
    ($($(#[$docs:meta])* $kind:ident { $($(#[$field_docs:meta])* $field:ident: $ty:ty,)* })*) => {
        /// An operand of a machine instruction. It is a `HashMap` key and an attribute, with one
        /// definition of equality for both.
        #[derive(Clone, Debug, Attribute)]
        #[attribute(crate = crate)]
        pub enum MachineOperand {
            /// A physical or virtual register.
            Register(Register),
            $($(#[$docs])* $kind {
                $($(#[$field_docs])* $field: $ty,)*
                /// Bits whose meaning the target decides, such as a kind of relocation.
                #[attribute(default)]
                target_flags: u16,
            },)*
        }

        impl MachineOperand {
            /// The target's bits. A register has none.
            pub const fn target_flags(&self) -> u16 {
                match self {
                    Self::Register(_) => 0,
                    $(Self::$kind { target_flags, .. })|* => *target_flags,
                }
            }
        }
    };
}

operands! {
    /// An integer of up to 64 bits.
    Immediate {
        /// The integer.
        value: i64,
    }
    /// An integer of any width.
    CImmediate {
        /// How many bits it has.
        width: u32,
        /// Just enough words for them, the lowest first, with spare bits clear.
        words: Arc<[u64]>,
    }
    /// A float, which counts by its bits.
    FPImmediate {
        /// The encoding.
        format: FloatFormat,
        /// The bits, with spare ones clear.
        bits: u128,
    }
    /// A basic block of the machine function.
    MachineBasicBlock {
        /// The block's number.
        block: u32,
    }
    /// A slot on the stack.
    FrameIndex {
        /// The slot. Fixed ones are negative.
        index: i32,
    }
    /// A place in the constant pool.
    ConstantPoolIndex {
        /// The entry.
        index: u32,
        /// Bytes from its start.
        offset: i64,
    }
    /// A place that the target defines.
    TargetIndex {
        /// The target's number for it.
        index: i32,
        /// Bytes from its start.
        offset: i64,
    }
    /// A jump table.
    JumpTableIndex {
        /// The table's number.
        index: u32,
    }
    /// The address of a symbol outside the module.
    ExternalSymbol {
        /// The symbol.
        name: Arc<str>,
        /// Bytes from it.
        offset: i64,
    }
    /// The address of a global.
    GlobalAddress {
        /// The global's number.
        global: u32,
        /// Bytes from it.
        offset: i64,
    }
    /// The address of a block of the IR.
    BlockAddress {
        /// The function's number.
        function: u32,
        /// The block's number in it.
        block: u32,
        /// Bytes from the block's start.
        offset: i64,
    }
    /// The registers that a call preserves.
    RegisterMask {
        /// A bit for each physical register.
        mask: Arc<[u32]>,
    }
    /// The registers that are live after the instruction.
    RegisterLiveOut {
        /// A bit for each physical register.
        mask: Arc<[u32]>,
    }
    /// A metadata node.
    Metadata {
        /// The node's number.
        node: u32,
    }
    /// A symbol of the assembler.
    MCSymbol {
        /// The symbol.
        name: Arc<str>,
    }
    /// A directive of call frame information.
    CFIIndex {
        /// The directive's number.
        index: u32,
    }
    /// An intrinsic.
    IntrinsicID {
        /// The intrinsic's number.
        id: u32,
    }
    /// The condition of a comparison.
    Predicate {
        /// The condition's number.
        predicate: u32,
    }
    /// The lanes that a shuffle picks.
    ShuffleMask {
        /// A source lane for each lane of the result, or -1 for any.
        mask: Arc<[i32]>,
    }
    /// The value that another instruction defines, for debug information.
    DbgInstrRef {
        /// That instruction's number.
        instruction: u32,
        /// The position of its operand.
        operand: u32,
    }
    /// Parts of a register.
    LaneMask {
        /// A bit for each part.
        mask: u64,
    }
}

/// The encoding of a [`MachineOperand::FPImmediate`].
#[derive(Clone, Copy, Debug, Attribute)]
#[attribute(crate = crate)]
pub enum FloatFormat {
    /// IEEE binary16.
    Half,
    /// The top half of a binary32.
    BFloat,
    /// IEEE binary32.
    Single,
    /// IEEE binary64.
    Double,
    /// The x87's 80 bits.
    Extended,
    /// IEEE binary128.
    Quad,
    /// PowerPC's sum of two binary64.
    DoubleDouble,
}

impl From<Register> for MachineOperand {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<i64> for MachineOperand {
    fn from(value: i64) -> Self {
        Self::Immediate { value, target_flags: 0 }
    }
}

impl From<f32> for MachineOperand {
    fn from(value: f32) -> Self {
        Self::FPImmediate {
            format: FloatFormat::Single,
            bits: value.to_bits().into(),
            target_flags: 0,
        }
    }
}

impl From<f64> for MachineOperand {
    fn from(value: f64) -> Self {
        Self::FPImmediate {
            format: FloatFormat::Double,
            bits: value.to_bits().into(),
            target_flags: 0,
        }
    }
}
