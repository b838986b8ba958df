//! Checks on a field's type, which the macros run once so that a mistake gets one error.

use alloc::vec::Vec;
use core::{fmt::Debug, hash::Hash};

use crate::{Attribute, NodeId};

/// [`Attribute`], with an error that does not list all of its implementors.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an attribute",
    label = "this, or a type in it, does not implement `Attribute`",
    note = "derive `node_catalog::Attribute` for it, or mark the field `#[opaque]`",
    note = "a `NodeId` is never an attribute: make it an operand"
)]
pub trait IsAttribute {}

#[diagnostic::do_not_recommend]
impl<T: Attribute> IsAttribute for T {}

/// The constant for an [`After`](crate::__private::After) that is `T` only if `T` is an attribute.
pub const fn require_attribute<T: IsAttribute>() -> usize {
    0
}

/// The same for an `#[opaque]` field, given `Probe::<T>::FINDING`.
pub const fn require_opaque<T: Clone + Eq + Hash + Debug, F: Harmless>(_finding: &F) -> usize {
    0
}

#[diagnostic::on_unimplemented(
    message = "a `NodeId` is never an attribute, not even an opaque one",
    label = "make it an operand, which the graph keeps up to date"
)]
pub trait Harmless {}

#[diagnostic::do_not_recommend]
impl Harmless for () {}

/// Tells the plain ways to hold a `NodeId` from all other types, for which [`NoNode`] answers.
#[derive(Debug)]
pub struct Probe<T>(T);

pub trait NoNode {
    const FINDING: &() = &();
}

impl<T> NoNode for Probe<T> {}

#[derive(Debug)]
pub struct HoldsNode;

macro_rules! holders {
    ($($ty:ty),*) => {$(
        impl Probe<$ty> {
            pub const FINDING: &'static HoldsNode = &HoldsNode;
        }
    )*};
}

holders!(NodeId, Option<NodeId>, Vec<NodeId>);
