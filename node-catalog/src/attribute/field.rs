//! The one definition of what a field's markers mean.

use alloc::{borrow::Cow, format};
use core::any::Any;
use core::cmp::Ordering;
use core::fmt::Debug;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use super::{Attribute, Data, DataError, FieldSchema, Opaque, Schema, Scope};
use crate::Type;

/// A field of type `T`, treated as codec `C` and markers `M` say.
#[derive(Debug)]
pub struct Field<T, C = Structural, M = Unmarked>(PhantomData<(T, C, M)>);

/// What `#[merge]`, `#[unique_if]` and a default say about a field. The macros implement it.
pub trait Marks<T>: 'static {
    const ROLE: Role = Role::Key;
    const UNIQUE_IF: bool = false;

    #[inline]
    fn merge(_stored: &mut T, _requested: &T) {}

    #[inline]
    fn is_unique(_value: &T) -> bool {
        false
    }

    fn default() -> Option<T> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Key,
    Keep,
    /// Merges to one of the two values.
    Pick,
    Merge,
}

/// What merging two values with one key can give.
#[derive(Clone, Copy, Debug)]
pub enum Merged {
    /// They are the same already.
    Both,
    /// One of the two, so it passes any check that they pass.
    Either,
    Anything,
}

impl Merged {
    /// For a value with these parts.
    pub const fn of(mut parts: &[Merged]) -> Merged {
        let mut whole = Merged::Both;
        while let [part, rest @ ..] = parts {
            whole = match (whole, *part) {
                (Merged::Both, other) | (other, Merged::Both) => other,
                _ => Merged::Anything,
            };
            parts = rest;
        }
        whole
    }
}

#[derive(Debug)]
pub struct Unmarked;

impl<T> Marks<T> for Unmarked {}

/// How a value is hashed, compared and converted: [`Attribute`]'s methods, for any type.
pub trait Codec<T>: 'static {
    const MERGED: Merged = Merged::Both;

    fn hash<H: Hasher>(value: &T, state: &mut H);
    fn same(value: &T, other: &T, scope: Scope) -> bool;
    fn merge(_value: &mut T, _other: &T) {}
    fn is_unique(_value: &T) -> bool {
        false
    }
    fn each_type(_value: &T, _visit: &mut impl FnMut(Type)) {}
    fn to_data(value: &T) -> Data;
    fn from_data(data: &Data) -> Result<T, DataError>;
    fn schema() -> Schema;
}

/// The codec of a field that is an [`Attribute`].
#[derive(Debug)]
pub struct Structural;

impl<T: Attribute> Codec<T> for Structural {
    const MERGED: Merged = T::MERGED;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn hash<H: Hasher>(value: &T, state: &mut H) {
        value.hash_key(state);
    }

    #[inline]
    fn same(value: &T, other: &T, scope: Scope) -> bool {
        value.same(other, scope)
    }

    #[inline]
    fn merge(value: &mut T, other: &T) {
        value.merge(other);
    }

    #[inline]
    fn is_unique(value: &T) -> bool {
        value.is_unique()
    }

    #[inline]
    fn each_type(value: &T, visit: &mut impl FnMut(Type)) {
        value.each_type(visit);
    }

    fn to_data(value: &T) -> Data {
        value.to_data()
    }

    fn from_data(data: &Data) -> Result<T, DataError> {
        T::from_data(data)
    }

    fn schema() -> Schema {
        T::schema()
    }
}

/// The codec of an `#[opaque]` field.
#[derive(Debug)]
pub struct Foreign;

impl<T: Clone + Eq + Hash + Debug + Send + Sync + 'static> Codec<T> for Foreign {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn hash<H: Hasher>(value: &T, state: &mut H) {
        value.hash(state);
    }

    #[inline]
    fn same(value: &T, other: &T, _: Scope) -> bool {
        value == other
    }

    fn to_data(value: &T) -> Data {
        Data::Opaque(Opaque::new(value.clone()))
    }

    fn from_data(data: &Data) -> Result<T, DataError> {
        let value = if let Data::Opaque(opaque) = data { opaque.get().cloned() } else { None };
        value.ok_or_else(|| data.mismatch(&format!("an opaque `{}`", core::any::type_name::<T>())))
    }

    fn schema() -> Schema {
        Schema::Opaque
    }
}

/// A field's value as its owner has it, or as a constructor was passed it.
///
/// The markers are applied here, so a borrowed `&str` and a stored `String` cannot disagree.
pub trait Held<T, C> {
    fn hash<H: Hasher>(&self, state: &mut H);
    fn same(&self, stored: &T, scope: Scope) -> bool;
    fn merge_into(&self, stored: &mut T);
    fn is_unique(&self) -> bool;
    fn each_type(&self, visit: &mut impl FnMut(Type));
    /// Shows the value as a `T`, which copies a borrowed string or slice.
    fn with<R>(&self, function: impl FnOnce(&T) -> R) -> R;
}

impl<T, C: Codec<T>, M: Marks<T>> Field<T, C, M> {
    pub const MERGED: Merged = match M::ROLE {
        Role::Key => C::MERGED,
        Role::Keep | Role::Pick => Merged::Either,
        Role::Merge => Merged::Anything,
    };

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn hash<H: Hasher>(value: &impl Held<T, C>, state: &mut H) {
        if M::ROLE == Role::Key {
            value.hash(state);
        }
    }

    #[inline]
    pub fn same(value: &impl Held<T, C>, stored: &T, scope: Scope) -> bool {
        M::ROLE != Role::Key && scope == Scope::Key || value.same(stored, scope)
    }

    #[inline]
    pub fn merge(stored: &mut T, requested: &impl Held<T, C>) {
        match M::ROLE {
            Role::Key => requested.merge_into(stored),
            Role::Keep => {}
            Role::Pick | Role::Merge => requested.with(|requested| M::merge(stored, requested)),
        }
    }

    #[inline]
    pub fn is_unique(value: &impl Held<T, C>) -> bool {
        M::UNIQUE_IF && value.with(M::is_unique) || value.is_unique()
    }

    #[inline]
    pub fn each_type(value: &impl Held<T, C>, visit: &mut impl FnMut(Type)) {
        value.each_type(visit);
    }

    pub fn to_data(value: &T) -> Data {
        C::to_data(value)
    }

    /// An entry of [`Fields`](super::Fields), from what a constructor would accept.
    pub fn named(name: &'static str, value: impl Held<T, C>) -> (Cow<'static, str>, Data) {
        (name.into(), value.with(C::to_data))
    }

    /// Reads the field called `name`, or takes its default.
    pub fn from_fields(fields: &[(Cow<'static, str>, Data)], name: &str) -> Result<T, DataError> {
        Self::from_data(find(fields, name), name)
    }

    /// Reads the field from `data`, or takes its default.
    #[inline]
    pub fn from_data(data: Option<&Data>, name: &str) -> Result<T, DataError> {
        // No closures: a debug build would compile an adapter for each, for every field.
        match data {
            Some(data) => match C::from_data(data) {
                Err(error) => Err(error.within(name)),
                value => value,
            },
            None => match Self::default() {
                Some(value) => Ok(value),
                None => Err(DataError::missing(name)),
            },
        }
    }

    pub fn schema(name: &'static str) -> FieldSchema {
        let default = || Self::default().as_ref().map(C::to_data);
        FieldSchema { name, keyed: M::ROLE == Role::Key, schema: C::schema, default }
    }

    /// The stated default. An `Option` without one defaults to `None`.
    fn default() -> Option<T> {
        M::default().or_else(|| C::from_data(&Data::Option(None)).ok())
    }
}

#[cfg_attr(not(debug_assertions), inline)]
fn find<'a>(fields: &'a [(Cow<'static, str>, Data)], name: &str) -> Option<&'a Data> {
    fields.iter().find(|(field, _)| field == name).map(|(_, data)| data)
}

impl DataError {
    fn within(self, name: &str) -> DataError {
        DataError(format!("`{name}`: {self}"))
    }

    fn missing(name: &str) -> DataError {
        DataError(format!("`{name}` is missing"))
    }
}

/// Merges by `min`, or else by `max`. `plainly` is whether `requested` is the lesser, or else the greater.
/// Floats go by their total order, so that a merge does not depend on which request came first.
#[inline]
pub fn keep_extreme<T: Clone + 'static>(
    is_min: bool,
    plainly: bool,
    stored: &mut T,
    requested: &T,
) {
    let (a, b): (&dyn Any, &dyn Any) =
        if is_min { (requested, &*stored) } else { (&*stored, requested) };
    let is_taken = float_order(a, b).map_or(plainly, Ordering::is_lt);
    if !core::mem::needs_drop::<T>() {
        *stored = core::hint::select_unpredictable(is_taken, requested, &*stored).clone();
    } else if is_taken {
        stored.clone_from(requested);
    }
}

#[inline]
fn float_order(a: &dyn Any, b: &dyn Any) -> Option<Ordering> {
    order_as(a, b, f32::total_cmp).or(order_as(a, b, f64::total_cmp))
}

/// For two of `T`, or two that are `Some` of it.
#[inline]
fn order_as<T: 'static>(
    a: &dyn Any,
    b: &dyn Any,
    order: fn(&T, &T) -> Ordering,
) -> Option<Ordering> {
    #[inline]
    fn read<T: 'static>(value: &dyn Any) -> Option<&T> {
        value.downcast_ref().or_else(|| value.downcast_ref::<Option<T>>()?.as_ref())
    }
    Some(order(read(a)?, read(b)?))
}

/// A function for `#[merge(with = …)]`. `Form` only keeps the three forms apart.
#[diagnostic::on_unimplemented(
    message = "this function cannot merge values of type `{T}`",
    note = "write `fn(T, T) -> T`, `fn(&T, &T) -> T` or `fn(&mut T, &T)`"
)]
pub trait MergeFunction<T, Form> {
    fn merge(self, stored: &mut T, requested: &T);
}

impl<T: Clone, F: FnOnce(T, T) -> T> MergeFunction<T, [(); 0]> for F {
    fn merge(self, stored: &mut T, requested: &T) {
        *stored = self(stored.clone(), requested.clone());
    }
}

impl<T, F: FnOnce(&T, &T) -> T> MergeFunction<T, [(); 1]> for F {
    fn merge(self, stored: &mut T, requested: &T) {
        *stored = self(stored, requested);
    }
}

impl<T, F: FnOnce(&mut T, &T)> MergeFunction<T, [(); 2]> for F {
    fn merge(self, stored: &mut T, requested: &T) {
        self(stored, requested);
    }
}

#[inline]
pub fn merge_with<T, Form>(function: impl MergeFunction<T, Form>, stored: &mut T, requested: &T) {
    function.merge(stored, requested);
}

/// A function for `#[unique_if(…)]`.
#[diagnostic::on_unimplemented(
    message = "this function cannot test a value of type `{T}`",
    note = "write `fn(&T) -> bool` or `fn(T) -> bool`"
)]
pub trait TestFunction<T, Form> {
    fn test(self, value: &T) -> bool;
}

impl<T: Clone, F: FnOnce(T) -> bool> TestFunction<T, [(); 0]> for F {
    fn test(self, value: &T) -> bool {
        self(value.clone())
    }
}

impl<T, F: FnOnce(&T) -> bool> TestFunction<T, [(); 1]> for F {
    fn test(self, value: &T) -> bool {
        self(value)
    }
}

#[inline]
pub fn test_with<T, Form>(function: impl TestFunction<T, Form>, value: &T) -> bool {
    function.test(value)
}
