//! The second of three tables that extend each other.

#![deny(warnings, missing_docs, missing_debug_implementations, clippy::pedantic)]
#![forbid(unsafe_code)]

#[path = "../../renamed/src/strict.rs"]
pub mod strict;

pub use catalogs::base;

/// Adds lanes, opcodes, classes and a column to [`base`].
pub mod dialect {
    /// Not the type of this name that the base table means.
    #[derive(Clone, Copy, Debug, catalogs::Attribute)]
    #[attribute(crate = catalogs)]
    pub enum Access {
        /// No order.
        Relaxed,
        /// One order for all threads.
        Ordered,
    }

    catalogs::catalog! {
        extends catalogs::base;

        lanes Small { B = i8 }

        column syntax: &str = "";

        class Unary (a: num) -> num;

        op Add<Small>: Binary [commutative, syntax = "+"] = a.wrapping_add(b);
        op Max for Small: Binary = a.max(b);
        op Neg<Small, Int>: Unary [cost = 2] = a.wrapping_neg();
        op Store: Mem (value: any) { order: Access } -> memory [writes];
    }
}

catalogs::rules! {
    pub DialectRules for dialect;

    include catalogs::BaseRules;

    rule sub_negated: Sub(x, Neg(y)) => Add(x, y);
}
