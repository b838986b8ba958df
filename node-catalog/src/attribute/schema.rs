use alloc::vec::Vec;

use super::Data;
use crate::Lane;

/// The form of an attribute's [`Data`]. Inner forms are functions, so a type may contain itself.
#[derive(Clone, Debug)]
pub enum Schema {
    /// An integer, `f32`, `f64` or `bool`.
    Scalar(Lane),
    /// Text of one character.
    Char,
    /// Any text.
    Text,
    /// The scalar [`Type`](crate::Type) of a lane.
    Lane,
    /// A [`Type`](crate::Type).
    Type,
    /// A [`Value`](crate::Value).
    Value,
    /// An option.
    Option(fn() -> Schema),
    /// A list of any length.
    List(fn() -> Schema),
    /// A list of this length.
    Array(fn() -> Schema, usize),
    /// A struct or tuple.
    Struct(Vec<FieldSchema>),
    /// An enum.
    Enum(Vec<VariantSchema>),
    /// An `#[opaque]` value, which has no text or stored form.
    Opaque,
}

/// A field of a struct, variant or row.
#[derive(Clone, Copy, Debug)]
pub struct FieldSchema {
    /// The name, or the position in a tuple.
    pub name: &'static str,
    /// Whether it is part of the key.
    pub keyed: bool,
    /// Its form.
    pub schema: fn() -> Schema,
    /// The value that it has when left out, if it may be.
    pub default: fn() -> Option<Data>,
}

/// A variant of an enum.
#[derive(Clone, Debug)]
pub struct VariantSchema {
    /// The name.
    pub name: &'static str,
    /// The fields.
    pub fields: Vec<FieldSchema>,
}
