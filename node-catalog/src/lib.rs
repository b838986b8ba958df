//! TableGen for Rust, with no build step.
//!
//! [`catalog!`] expands a table of IR nodes into an `Opcode` enum, a class hierarchy, views and
//! typed constructors. [`Graph`] stores those nodes so that equal requests give one id.
//!
//! ```
//! mod ir {
//!     node_catalog::catalog! {
//!         lanes Int { I = i32, L = i64 }
//!
//!         op Param { index: u32 } -> given [input];
//!         op Add<Int> (a: lane, b: lane) -> lane [commutative] = a.wrapping_add(b);
//!     }
//! }
//!
//! # fn main() -> Result<(), node_catalog::Error> {
//! let mut g = ir::Graph::new();
//! let x = g.ins().param(0, node_catalog::Type::I32)?;
//! let y = g.ins().param(1, node_catalog::Type::I32)?;
//! assert_eq!(g.ins().add_i(x, y)?, g.ins().add_i(y, x)?);
//! assert!(g.ins().add_l(x, y).is_err());
//! # Ok(())
//! # }
//! ```

#![no_std]
// Kernels have a C calling convention, but only Rust calls them.
#![allow(improper_ctypes_definitions)]

#[cfg(feature = "std")]
extern crate std;

/// Marks items that need an allocator. A program without one builds with
/// `--cfg node_catalog_no_alloc`: a feature cannot take things away.
macro_rules! with_alloc {
    ($($item:item)*) => { $(#[cfg(not(node_catalog_no_alloc))] $item)* };
}

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod macros;
pub mod table;
mod types;

pub use table::{OpcodeMap, OpcodeSet, Opcodes, Property};
pub use types::{Lane, LaneSet, LaneType, ParseError, Type};

#[cfg(not(node_catalog_no_alloc))]
extern crate alloc;
#[cfg(not(node_catalog_no_alloc))]
pub mod attribute;
#[cfg(not(node_catalog_no_alloc))]
mod error;
#[cfg(not(node_catalog_no_alloc))]
mod eval;
#[cfg(not(node_catalog_no_alloc))]
mod graph;
#[cfg(not(node_catalog_no_alloc))]
pub mod rules;
#[cfg(not(node_catalog_no_alloc))]
mod value;

with_alloc! {
    pub use attribute::{Attribute, Data};
    pub use error::{Error, ErrorKind};
    pub use eval::Evaluator;
    pub use rules::{RuleSet, Simplifier};
    pub use graph::{
        AnyGraph, Candidate, Catalog, ClassView, Graph, IdMap, NodeId, NodeMap, Parts,
        Results,
    };
    pub use node_macros::Attribute;
    pub use value::Value;
}

#[cfg(feature = "fingerprint")]
pub use graph::Fingerprint;

#[cfg(feature = "memory")]
pub mod memory;
#[cfg(feature = "operand")]
pub mod operand;
#[cfg(feature = "shader")]
pub mod shader;
#[cfg(feature = "vector")]
pub mod vector;

#[cfg(any(feature = "text", feature = "serde"))]
pub mod storage;
#[cfg(feature = "text")]
pub mod text;

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "export")]
mod export;
#[cfg(feature = "petgraph")]
pub mod petgraph;
#[cfg(feature = "random")]
pub mod random;
#[cfg(any(feature = "cli", feature = "random"))]
mod reach;
