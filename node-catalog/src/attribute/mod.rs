//! Rust values that nodes carry, and what makes two of them the same.
//!
//! `field` defines once what a marker such as `#[merge(min)]` means. A row's attributes, the fields
//! of a derived struct and those of `Node<Id>` all go through it.

#[doc(hidden)]
pub(crate) mod argument;
mod containers;
pub(crate) mod data;
#[doc(hidden)]
pub(crate) mod field;
mod list;
mod numbers;
#[doc(hidden)]
pub(crate) mod peek;
#[doc(hidden)]
pub(crate) mod pool;
#[doc(hidden)]
pub(crate) mod require;
mod scalars;
mod schema;

use alloc::vec::Vec;
use core::{fmt::Debug, hash::Hasher};

pub use data::{Data, DataError, Fields, Opaque};
pub use list::List;
pub use schema::{FieldSchema, Schema, VariantSchema};
pub(crate) use {list::Items, numbers::Numbers};

use crate::Type;

/// A value that a node can carry. Derive it for your own structs and enums.
///
/// It is implemented for integers, floats (by their bits), `bool`, `char`, strings, [`Type`],
/// [`Lane`](crate::Lane) and [`Value`](crate::Value), and for `Option`s, boxes, vectors, slices,
/// arrays and tuples of attributes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an attribute",
    note = "derive `node_catalog::Attribute` for it, or mark the field `#[opaque]`",
    note = "a `NodeId` is never an attribute: make it an operand"
)]
pub trait Attribute: Clone + Debug + Send + Sync + 'static {
    #[doc(hidden)]
    const MERGED: field::Merged = field::Merged::Anything;

    /// Hashes the parts that are in the key.
    fn hash_key<H: Hasher>(&self, state: &mut H);

    /// Whether the two agree in the parts that `scope` names.
    fn same(&self, other: &Self, scope: Scope) -> bool;

    /// Takes in the parts outside the key from a value with the same key.
    #[inline]
    fn merge(&mut self, _other: &Self) {}

    /// Whether a node with this value must never be shared.
    #[inline]
    fn is_unique(&self) -> bool {
        false
    }

    /// Visits every [`Type`] inside, so that the graph can keep declared ones alive.
    #[inline]
    fn each_type(&self, _visit: &mut impl FnMut(Type)) {}

    /// The value in the form that text, storage and `build_with` use.
    fn to_data(&self) -> Data;

    /// The inverse of [`Attribute::to_data`].
    ///
    /// # Errors
    /// If `data` has another form, or is out of range.
    fn from_data(data: &Data) -> Result<Self, DataError>;

    /// The form of [`Attribute::to_data`].
    fn schema() -> Schema;

    // A list asks its items' type, so that numbers can be taken all at once.

    #[doc(hidden)]
    #[inline]
    fn hash_list<H: Hasher>(items: &[Self], state: &mut H) {
        containers::hash_each(items, state);
    }

    #[doc(hidden)]
    #[inline]
    fn same_list(items: &[Self], others: &[Self], scope: Scope) -> bool {
        containers::same_each(items, others, scope)
    }

    #[doc(hidden)]
    fn list_to_data(items: &[Self]) -> Data {
        Data::List(items.iter().map(Self::to_data).collect())
    }

    #[doc(hidden)]
    fn list_from_data(data: &Data) -> Result<Vec<Self>, DataError> {
        containers::read_each(data)
    }
}

/// Which parts of two attributes to compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Those that identify a node.
    Key,
    /// The merged ones too.
    Everything,
}
