//! Re-exports node-catalog, and has the first of three tables that extend each other.

#![deny(warnings, missing_docs, missing_debug_implementations, clippy::pedantic)]
#![forbid(unsafe_code)]

pub mod strict;

pub use catalogs::*;

/// A table whose attribute types, functions and constants its extenders never import.
pub mod base {
    use catalogs::{Attribute, Candidate, Type, Value};

    /// How memory is accessed.
    #[derive(Clone, Debug, Attribute)]
    #[attribute(crate = catalogs)]
    pub struct Access {
        /// The distance from the address.
        pub offset: i32,
    }

    /// Where an op runs.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Unit {
        /// The arithmetic unit.
        Alu,
        /// A memory port.
        Port,
    }

    const SLOW: u8 = 4;

    fn common(a: u32, b: u32) -> u32 {
        1 << (a | b).trailing_zeros()
    }

    fn aligned(node: &Candidate) -> Result<(), String> {
        let offset = node.attribute::<Access>("access")?.offset;
        if offset % 4 == 0 { Ok(()) } else { Err(format!("{offset} is not aligned")) }
    }

    fn same_as_value(node: &Candidate) -> Result<Type, String> {
        node.operand_type("value")
    }

    catalogs::catalog! {
        lanes Int { I = i32, L = i64 }

        column cost: u8 = 1;
        column unit: Unit = Unit::Alu;

        class Binary (a: num, b: num) -> num;
        /// An access to memory.
        class Mem (memory: memory, address: Pointer)
            { access: Access, #[merge(with = common)] align: u32 = 1 }
            [check = aligned, unit = Unit::Port, cost = SLOW];
        class Hint (value: any) [infer = same_as_value];

        type Pointer(pointee: type);

        op Param { index: u32 } -> given [input];
        op Const { value: Value } [constant];
        op Add<Int>: Binary [commutative] = a.wrapping_add(b);
        op Sub<Int>: Binary = a.wrapping_sub(b);
        op Max for I: Binary = a.max(b);
        op Load: Mem -> given [reads];
    }
}

catalogs::rules! {
    pub BaseRules for base;

    rule add_zero: Add(x, splat(0)) => x;
    rule max_least: Max(x, splat(-2147483648)) => x;
    rule max_self: Max(x, x) => x;
}
