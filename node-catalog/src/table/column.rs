//! Reflection over a table's columns.

use core::fmt;

use super::OpcodeInfo;

/// A `column` row: a typed constant for each opcode.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// The name, which is also a method of `Opcode`.
    pub name: &'static str,
    /// The Rust type as the table writes it.
    pub ty: &'static str,
    /// The row's doc comment.
    pub docs: &'static str,
    #[doc(hidden)]
    pub show: fn(usize, &mut fmt::Formatter<'_>) -> fmt::Result,
}

impl Column {
    /// The `Debug` form of an opcode's value, or `_` if the column's type has none.
    pub fn value(self, opcode: OpcodeInfo) -> impl fmt::Display {
        fmt::from_fn(move |f| (self.show)(opcode.index(), f))
    }
}

/// `(&Show(value)).show(f)` picks [`ShowDebug`] where it applies, because that needs no further
/// borrow, so a column's type need not be `Debug`.
#[derive(Debug)]
pub struct Show<T>(pub T);

pub trait ShowDebug {
    fn show(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

impl<T: fmt::Debug> ShowDebug for Show<T> {
    fn show(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub trait ShowOpaque {
    fn show(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}

impl<T> ShowOpaque for &Show<T> {}
