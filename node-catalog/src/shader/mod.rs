//! glslang's SPIR-V types and constants. Asking for one costs a hash lookup, however many there are.
//!
//! Structs, runtime arrays, forward pointers and specialisation constants are never shared, since
//! each may get decorations of its own. [`ShaderTypes`] has the queries.
//!
//! ```
//! use node_catalog::shader::{Graph, ShaderTypes, StorageClass};
//!
//! let mut g = Graph::new();
//! let float = g.ins().float(32)?;
//! let next = g.ins().forward_pointer(StorageClass::PhysicalStorageBuffer)?;
//! let list = g.ins().struct_(&[float, next], "List")?;
//! let pointer = g.resolve_forward_pointer(next, list)?;
//!
//! assert_eq!(g.contained_type(list, 1), Some(pointer));
//! assert_eq!(g.pointee(pointer), Some(list));
//! assert_eq!(g.pointee(float), None);
//! # Ok::<(), node_catalog::Error>(())
//! ```

mod attributes;
mod checks;
mod queries;
mod table;

pub use attributes::{Dimension, ImageShape, StorageClass};
pub use queries::ShaderTypes;
pub use table::*;
