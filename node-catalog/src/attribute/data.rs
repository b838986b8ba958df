//! Attributes whose Rust type is not known at compile time.

use alloc::{borrow::Cow, boxed::Box, format, string::String, sync::Arc, vec::Vec};
use core::any::Any;
use core::fmt::{self, Debug};
use core::hash::{Hash, Hasher};

use super::{Attribute, Items, List};
use crate::value::write_lane;
use crate::{Lane, Type, Value};

/// Named attributes, or the fields of a struct. A tuple's are named `0`, `1` and so on.
pub type Fields = Vec<(Cow<'static, str>, Data)>;

/// An attribute of any type. `Data::from(7u32)` and the like make one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Data {
    /// A `bool`.
    Bool(bool),
    /// An integer.
    Int(i128),
    /// An integer above `i128::MAX`.
    BigInt(u128),
    /// The bits of an `f32`.
    F32(u32),
    /// The bits of an `f64`.
    F64(u64),
    /// A string or `char`.
    Text(Cow<'static, str>),
    /// A type, or a lane as its scalar type.
    Type(Type),
    /// A constant.
    Value(Value),
    /// An `Option`.
    Option(Option<Box<Data>>),
    /// A vector, slice or array.
    List(List),
    /// A struct or tuple.
    Struct(Fields),
    /// A variant of an enum, by name.
    Variant(Cow<'static, str>, Fields),
    /// An `#[opaque]` value.
    Opaque(Opaque),
}

impl Data {
    /// Replaces every [`Type`] inside with what `map` makes of it.
    pub fn map_types(&mut self, map: &mut dyn FnMut(Type) -> Type) {
        match self {
            Data::Type(ty) => *ty = map(*ty),
            Data::Option(Some(inner)) => inner.map_types(map),
            Data::List(List(Items::Any(items))) => {
                items.iter_mut().for_each(|item| item.map_types(map));
            }
            Data::Struct(fields) | Data::Variant(_, fields) => {
                fields.iter_mut().for_each(|(_, field)| field.map_types(map));
            }
            _ => {}
        }
    }

    /// The error for finding this where `wanted` should be.
    #[cold]
    pub fn mismatch(&self, wanted: &str) -> DataError {
        let found = match self {
            Data::Bool(value) => format!("{value}"),
            Data::Int(value) => format!("{value}"),
            Data::BigInt(value) => format!("{value}"),
            Data::Type(ty) => format!("the type {ty}"),
            Data::Value(value) => format!("a constant of type {}", value.ty()),
            Data::List(items) => format!("a list of {}", items.len()),
            Data::Variant(name, _) => format!("`{name}`"),
            Data::F32(_) => "an f32".into(),
            Data::F64(_) => "an f64".into(),
            Data::Text(_) => "text".into(),
            Data::Option(_) => "an option".into(),
            Data::Struct(_) => "a struct".into(),
            Data::Opaque(_) => "an opaque value".into(),
        };
        DataError(format!("expected {wanted}, found {found}"))
    }
}

/// Prints the text form, such as `Register {number: 3}` or `[1, 2]`.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_data(f, self)
    }
}

/// Where the text of [`Data`] goes. A printer has its own way with types and constants.
pub(crate) trait DataWriter: fmt::Write {
    fn write_integer(&mut self, value: i128) -> fmt::Result {
        write!(self, "{value}")
    }

    fn write_type(&mut self, ty: Type) -> fmt::Result {
        write!(self, "{ty}")
    }

    fn write_value(&mut self, value: &Value) -> fmt::Result {
        write!(self, "{value}")
    }
}

impl DataWriter for fmt::Formatter<'_> {}

pub(crate) fn write_data<W: DataWriter>(f: &mut W, data: &Data) -> fmt::Result {
    match data {
        Data::Bool(value) => write!(f, "{value}"),
        Data::Int(value) => f.write_integer(*value),
        Data::BigInt(value) => write!(f, "{value}"),
        Data::F32(bits) => write_lane(f, Lane::F32, (*bits).into()),
        Data::F64(bits) => write_lane(f, Lane::F64, (*bits).into()),
        Data::Text(text) => write!(f, "{text:?}"),
        Data::Type(ty) => f.write_type(*ty),
        Data::Value(value) => f.write_value(value),
        Data::Option(None) => f.write_str("None"),
        Data::Option(Some(inner)) => {
            f.write_str("Some")?;
            write_joined(f, b"()", [&**inner], write_data)
        }
        Data::List(items) => write_joined(f, b"[]", items.iter(), |f, item| write_data(f, &item)),
        Data::Struct(fields) => write_fields(f, fields),
        Data::Variant(name, fields) => {
            f.write_str(name)?;
            match fields.first() {
                None => Ok(()),
                Some((first, _)) if first == "0" => write_fields(f, fields),
                Some(_) => f.write_str(" ").and_then(|()| write_fields(f, fields)),
            }
        }
        Data::Opaque(opaque) => write!(f, "opaque({:?})", format!("{opaque:?}")),
    }
}

/// Writes `{name: value}`, or `(value)` for a tuple.
pub(crate) fn write_fields<W: DataWriter>(
    f: &mut W,
    fields: &[(Cow<'static, str>, Data)],
) -> fmt::Result {
    match fields.first() {
        Some((first, _)) if first == "0" => {
            write_joined(f, b"()", fields, |f, (_, data)| write_data(f, data))
        }
        _ => write_joined(f, b"{}", fields, |f, (name, data)| {
            f.write_str(name)?;
            f.write_str(": ")?;
            write_data(f, data)
        }),
    }
}

fn write_joined<W: DataWriter, T>(
    f: &mut W,
    &[open, close]: &[u8; 2],
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut W, T) -> fmt::Result,
) -> fmt::Result {
    f.write_char(open.into())?;
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            f.write_str(", ")?;
        }
        write(f, item)?;
    }
    f.write_char(close.into())
}

impl<T: Attribute> From<T> for Data {
    #[inline]
    fn from(attribute: T) -> Data {
        attribute.to_data()
    }
}

/// Why [`Data`] does not convert to a Rust type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataError(pub String);

impl DataError {
    #[doc(hidden)]
    pub fn check_list(
        fields: &[(Cow<'static, str>, Data)],
        known: &[&str],
    ) -> Result<(), DataError> {
        DataError::check_names(fields, known.iter().copied())
    }

    /// Refuses fields that are not in `known` or are there twice, since those would be lost.
    pub(crate) fn check_names<'a>(
        fields: &[(impl AsRef<str>, Data)],
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<(), DataError> {
        for (position, (name, _)) in fields.iter().enumerate() {
            let name = name.as_ref();
            if !known.clone().any(|known| known == name) {
                return Err(DataError(format!("there is no field `{name}`")));
            }
            if fields[..position].iter().any(|(earlier, _)| earlier.as_ref() == name) {
                return Err(DataError(format!("`{name}` is given twice")));
            }
        }
        Ok(())
    }
}

impl fmt::Display for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for DataError {}

/// The value of an `#[opaque]` field.
#[derive(Clone)]
pub struct Opaque(Arc<dyn AnyKey>);

impl Opaque {
    /// Wraps a value.
    pub fn new<T: Eq + Hash + Debug + Send + Sync + 'static>(value: T) -> Opaque {
        Opaque(Arc::new(value))
    }

    /// The value, if it is a `T`.
    pub fn get<T: 'static>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

trait AnyKey: Any + Debug + Send + Sync {
    fn equals(&self, other: &Opaque) -> bool;
    fn hash_into(&self, state: &mut dyn Hasher);
}

impl<T: Eq + Hash + Debug + Send + Sync + 'static> AnyKey for T {
    fn equals(&self, other: &Opaque) -> bool {
        other.get() == Some(self)
    }

    fn hash_into(&self, mut state: &mut dyn Hasher) {
        self.hash(&mut state);
    }
}

impl PartialEq for Opaque {
    fn eq(&self, other: &Opaque) -> bool {
        (*self.0).equals(other)
    }
}

impl Eq for Opaque {}

impl Hash for Opaque {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (*self.0).hash_into(state);
    }
}

impl Debug for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
