//! What generated code refers to. None of it is a stable interface.

#![allow(missing_docs)]

pub use node_macros::{Configure, catalog, for_each, rules};

pub use self::prelude::*;
pub use crate::{
    __code_methods as code_methods, __conversions as conversions, __expression as expression,
    __opcode_methods as opcode_methods, __pattern as pattern, __serde_by_name as serde_by_name,
    __serde_for_node as serde_for_node,
};

/// Imported whole where generated code has none of a user's tokens, which keeps it short and makes
/// it immune to whatever the user's module calls `Option` or `u16`.
pub mod prelude {
    pub use core::clone::Clone;
    pub use core::cmp::{Eq, Ord, PartialEq};
    pub use core::fmt;
    pub use core::hash::{Hash, Hasher};
    pub use core::iter::{IntoIterator, Iterator};
    pub use core::ops::FnMut;
    pub use core::option::Option::{self, None, Some};
    pub use core::primitive::{bool, str, u8, u16, u32, u64, usize};
    pub use core::result::Result::{self, Err, Ok};

    pub use crate::table::column::{Show, ShowDebug, ShowOpaque};
    pub use crate::table::rows::{Base, ClassRow, Layout, OpcodeRow, Signature};
    pub use crate::table::{
        AttributeInfo, Column, Count, KeyRole, Operand, Output, Source, Table, TypeRule,
    };
    pub use crate::{Lane, Opcodes, Property, Type};

    with_alloc! {
        pub use alloc::borrow::{Cow, ToOwned};

        pub use crate::attribute::Scope;
        pub use crate::attribute::argument::Argument;
        pub use crate::attribute::field::{Foreign, Structural};
        pub use crate::attribute::pool::{AnyPool, HasPool, Pool, Pools};
        pub use crate::eval::carry::Carry;
        pub use crate::eval::kernel::{Lanewise, Whole};
        pub use crate::eval::meaning::{Kernels, Meaning, Meanings};
        pub use crate::eval::program::{Flow, Program, Step};
        pub use crate::graph::candidate::Hooks;
        pub use crate::graph::fixed::Row;
        pub use crate::graph::pieces::{Pieces, in_order};
        pub use crate::graph::reader::{Reader, debug_view, no_such_opcode};
        pub use crate::{Catalog, ClassView, NodeId, Parts, Results};

        pub type Built<T = NodeId> = Result<T, crate::Error>;
    }
}

with_alloc! {
    pub use alloc::{string::String, vec, vec::Vec};

    pub use crate::attribute::field::{Field, Marks, Merged, Role, keep_extreme, merge_with, test_with};
    #[cfg(debug_assertions)]
    pub use crate::attribute::pool::common_pools;
    pub use crate::attribute::peek::{Peek, PeekCopy, PeekReference};
    pub use crate::eval::carry::kernel;
    pub use crate::eval::input::{Lanes, Many, Maybe, Scalar, Unseen};
    pub use crate::eval::kernel::After;
    pub use crate::graph::candidate::{Check, Infer, infer_with};
    pub use crate::graph::reader::Slot;
    pub use crate::rules::check::expect_pass;
    pub use crate::rules::compiled::{Bound, Case, Matches, Outlook, Part, Rule, Rules, Template};
    pub use crate::attribute::require::{NoNode, Probe, require_attribute, require_opaque};
}

#[cfg(feature = "serde")]
pub use crate::storage::serde_impls::{
    deserialize_name, deserialize_parts, serde, serialize_parts,
};

/// Keeps a rare path, and all that it might change, out of the code around it.
#[cold]
#[inline(never)]
pub fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Parses a user's expression apart from the code around it, so a syntax error stays local.
#[doc(hidden)]
#[macro_export]
macro_rules! __expression {
    ($expression:expr) => {
        $expression
    };
}

/// The same for a pattern.
#[doc(hidden)]
#[macro_export]
macro_rules! __pattern {
    ($pattern:pat) => {
        $pattern
    };
}

#[cfg(not(feature = "serde"))]
mod without_serde {
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __serde_by_name {
        ($($ignored:tt)*) => {};
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __serde_for_node {
        ($($ignored:tt)*) => {};
    }
}
