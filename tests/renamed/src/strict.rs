//! Everything that the macros can generate, with no docs of its own, under the crate's strict lints.
//! Crates on both editions compile this file.
//!
//! ```
//! #[derive(Clone, Debug, catalogs::Attribute)]
//! #[attribute(crate = catalogs)]
//! struct Local(u8);
//!
//! catalogs::catalog! { op Tagged { tag: Local } -> i32; }
//!
//! let mut g = Graph::new();
//! assert_ne!(g.ins().tagged(Local(1)), g.ins().tagged(Local(2)));
//! ```

/// An attribute with each marker.
#[derive(Clone, Debug, catalogs::Attribute)]
#[attribute(crate = "catalogs")]
pub struct Marked<T> {
    key: T,
    #[merge(min)]
    least: f32,
    #[merge(or)]
    bits: u8,
    #[unique_if]
    #[attribute(default)]
    volatile: bool,
    #[opaque]
    order: std::cmp::Ordering,
}

catalogs::catalog! {
    emit opcodes, graph, node, visitor;

    lanes Int { B = i8, I = i32 }

    column cost: f32 = 1.0;

    class Binary (a: num, b: num) -> num;

    type Pointer(pointee: type) [code = 0];

    op Const { value: catalogs::Value } [constant, code = 1];
    op Add<Int>: Binary [commutative, code = {B: 2, I: 3}] = a.wrapping_add(b);
    #[cfg(unix)]
    op Pair (a: i32) -> (low: i32, high: i32) [code = 4] = (a & 0xffff, a >> 16);
    op Call (arguments: any*, frame: any?) { name: String, marked: Marked<u8> } -> given* [code = 5];
    op lower_case (X: i32, x: i32, unused: i32) -> i32 [code = 6] = X ^ x;
    op Sum<Int> (vector: vec) -> lane [code = {B: 7, I: 8}] = whole { vector.iter().sum() };
}

catalogs::rules! {
    pub Rules for self;

    rule add_zero: Add(x, splat(c)) if c == 0 => x;
    #[cfg(unix)]
    rule Unusual: lower_case(x, x, unused) => const { 1 - 1 };
}
