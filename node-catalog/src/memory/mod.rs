//! LLVM SelectionDAG's memory nodes, on top of the [`vector`](crate::vector) catalog.
//!
//! Every access takes a state of memory first and gives the next one last. Three things differ from
//! LLVM, whose choices are unsafe in a graph of a whole function: alignment merges to the minimum,
//! atomic ordering is keyed, and volatile and atomic accesses are never shared or dropped.
//!
//! ```
//! use node_catalog::Type;
//! use node_catalog::memory::{Access, Extension, Graph, class};
//!
//! let mut g = Graph::new();
//! let (memory, address) = (g.ins().param(0, Type::MEMORY)?, g.ins().param(1, Type::I64)?);
//! let mut load = |access| g.ins().plain_load(memory, address, access, Extension::Zero, Type::I32);
//!
//! let (short, _chain) = load(Access::new(Type::I16, 8))?;
//! assert_eq!(load(Access::new(Type::I16, 2))?.0, short);
//! assert_ne!(load(Access::new(Type::I8, 2))?.0, short);
//! assert_eq!(g.cast::<class::MemAccess>(short).map(|node| node.access.align), Some(2));
//! # Ok::<(), node_catalog::Error>(())
//! ```

mod attributes;
mod checks;
mod table;

pub use attributes::{
    Access, AtomicUpdate, Extension, HistogramUpdate, IndexSign, Indexing, Ordering,
};
pub use table::*;
