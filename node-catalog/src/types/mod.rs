//! Lanes and types: small `Copy` values that need no graph.

mod lane;
mod parse_error;
mod ty;

#[cfg(not(node_catalog_no_alloc))]
pub(crate) use lane::with_lane;
pub use lane::{Lane, LaneSet, LaneType};
pub use parse_error::ParseError;
pub use ty::Type;
