//! A table as data: what the macro emits, and reflection over it.
//!
//! ```
//! # node_catalog::catalog! { lanes Int { I = i32 } class Binary (a: lane, b: lane) -> lane; op Add<Int>: Binary; }
//! # fn main() {
//! let add = Opcode::AddI.info();
//! assert_eq!(add.parent().map(|class| class.name()), Some("Add"));
//! assert_eq!(add.operands()[1].name, "b");
//! assert_eq!(Opcode::TABLE.opcodes().count(), 1);
//! # }
//! ```

#[doc(hidden)]
pub(crate) mod column;
mod info;
mod map;
mod methods;
pub(crate) mod plan;
#[doc(hidden)]
pub(crate) mod rows;
mod set;
mod signature;

pub use column::Column;
pub use info::{ClassInfo, OpcodeInfo};
pub use map::OpcodeMap;
pub use rows::Table;
pub use set::OpcodeSet;
pub use signature::{
    Arity, AttributeInfo, Count, KeyRole, Operand, Output, Property, Source, TypeRule,
};

/// The `Opcode` enum of a table. [`catalog!`](crate::catalog) implements this.
pub trait Opcodes: Copy + Eq + core::hash::Hash + core::fmt::Debug + Send + Sync + 'static {
    /// The table's rows.
    const TABLE: &'static Table;

    /// Every opcode. Those of one class are next to each other.
    const ALL: &'static [Self];

    /// The bits of an [`OpcodeSet`].
    #[doc(hidden)]
    type Bits: Copy + AsRef<[u64]> + AsMut<[u64]>;

    #[doc(hidden)]
    const NO_BITS: Self::Bits;

    /// An array with an element for each opcode.
    #[doc(hidden)]
    type Array<T>: map::PerOpcode<T>;

    /// The position in [`Opcodes::ALL`]. It changes when rows are added: store a name or a code.
    fn index(self) -> usize;

    /// Everything that the table says about this opcode.
    #[inline]
    fn info(self) -> OpcodeInfo {
        Self::TABLE.opcode_at(self.index())
    }
}
