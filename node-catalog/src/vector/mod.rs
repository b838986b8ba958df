//! SIMD operations at any vector length: HotSpot C2's vector nodes, Subzero's intrinsics, and what
//! else WebAssembly's instructions need.
//!
//! The lane suffixes are `B`, `S`, `I` and `L` for `i8` to `i64`, and `F` and `D` for `f32` and `f64`.
//! Integers are signed unless an opcode says `Unsigned`, and wrap unless it says `Saturate`. A mask is
//! a vector of `bool`.
//!
//! Results have the same bits on every machine. Arithmetic gives one NaN, the positive quiet one with
//! no payload. Sign changes, selects and moves keep a NaN's bits.

mod attributes;
mod checks;
mod float;
mod simplify;
mod table;

pub use attributes::{Comparison, Rounding};
pub use simplify::Simplify;
pub use table::*;
