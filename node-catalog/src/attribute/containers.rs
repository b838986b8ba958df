//! [`Attribute`] for options, boxes, lists and tuples, which act through their elements.

use alloc::{boxed::Box, format, sync::Arc, vec, vec::Vec};
use core::hash::Hasher;

use super::field::{Field, Merged};
use super::{Attribute, Data, DataError, Schema, Scope};
use crate::Type;

#[inline]
pub(super) fn hash_each<T: Attribute, H: Hasher>(items: &[T], state: &mut H) {
    state.write_u32(items.len() as u32);
    items.iter().for_each(|item| item.hash_key(state));
}

#[inline]
pub(super) fn same_each<T: Attribute>(items: &[T], others: &[T], scope: Scope) -> bool {
    items.len() == others.len() && items.iter().zip(others).all(|(a, b)| a.same(b, scope))
}

/// A container that may be shared, so that changing it means copying it.
pub trait Items<T> {
    fn merge_items(&mut self, others: &[T]);
}

fn merge_each<T: Attribute>(items: &mut [T], others: &[T]) {
    items.iter_mut().zip(others).for_each(|(item, other)| item.merge(other));
}

/// Copies the items only if they may change and something else holds them too.
fn merge_shared<T: Attribute>(items: &mut Arc<[T]>, others: &[T]) {
    if !T::same_list(items, others, Scope::Everything) {
        merge_each(Arc::make_mut(items), others);
    }
}

pub(super) fn read_each<T: Attribute>(data: &Data) -> Result<Vec<T>, DataError> {
    let Data::List(list) = data else { return Err(data.mismatch("a list")) };
    // A wrong item may take one byte of a file, so large ones get room only once they are read.
    let is_small = size_of::<T>() <= size_of::<Data>();
    let mut items = Vec::with_capacity(if is_small { list.len() } else { 0 });
    for item in list.iter() {
        items.push(T::from_data(&item)?);
    }
    Ok(items)
}

macro_rules! containers {
    ($([$($generics:tt)*] $ty:ty: $schema:expr, items |$this:ident| $items:expr,
       by $hash:path, $same:path,
       merge |$others:ident| $merge:expr, to $to:expr, from |$data:ident| $from:expr;)*) => {$(
        impl<T: Attribute, $($generics)*> Items<T> for $ty {
            #[inline]
            fn merge_items(&mut self, $others: &[T]) {
                let $this = self;
                $merge;
            }
        }

        impl<T: Attribute, $($generics)*> Attribute for $ty {
            // `MERGED` keeps its default: asking `T` would be a cycle in a recursive type.

            #[inline]
            fn hash_key<H: Hasher>(&self, state: &mut H) {
                let $this = self;
                $hash($items, state);
            }

            #[inline]
            fn same(&self, other: &Self, scope: Scope) -> bool {
                $same({ let $this = self; $items }, { let $this = other; $items }, scope)
            }

            #[inline]
            fn merge(&mut self, $this: &Self) {
                self.merge_items($items);
            }

            #[inline]
            fn is_unique(&self) -> bool {
                let $this = self;
                <[T]>::iter($items).any(T::is_unique)
            }

            #[inline]
            fn each_type(&self, visit: &mut impl FnMut(Type)) {
                let $this = self;
                <[T]>::iter($items).for_each(|item| item.each_type(visit));
            }

            fn to_data(&self) -> Data {
                let $this = self;
                $to
            }

            fn from_data($data: &Data) -> Result<Self, DataError> {
                $from
            }

            fn schema() -> Schema {
                $schema
            }
        }
    )*};
}

containers! {
    [] Vec<T>: Schema::List(T::schema), items |this| this, by T::hash_list, T::same_list,
        merge |others| merge_each(this, others),
        to T::list_to_data(this), from |data| T::list_from_data(data);
    [] Box<[T]>: Schema::List(T::schema), items |this| this, by T::hash_list, T::same_list,
        merge |others| merge_each(this, others),
        to T::list_to_data(this), from |data| T::list_from_data(data).map(Into::into);
    [] Arc<[T]>: Schema::List(T::schema), items |this| this, by T::hash_list, T::same_list,
        merge |others| merge_shared(this, others),
        to T::list_to_data(this), from |data| T::list_from_data(data).map(Into::into);
    [const N: usize] [T; N]: Schema::Array(T::schema, N), items |this| this,
        by T::hash_list, T::same_list, merge |others| merge_each(this, others),
        to T::list_to_data(this), from |data| T::list_from_data(data)?.try_into()
            .map_err(|_| data.mismatch(&format!("a list of {N}")));
    [] Box<T>: T::schema(), items |this| core::slice::from_ref(&**this), by hash_each, same_each,
        merge |others| merge_each(core::slice::from_mut(&mut **this), others),
        to T::to_data(this), from |data| T::from_data(data).map(Box::new);
    [] Option<T>: Schema::Option(T::schema), items |this| this.as_slice(), by hash_each, same_each,
        merge |others| merge_each(this.as_mut_slice(), others),
        to Data::Option(this.as_ref().map(|inner| Box::new(inner.to_data()))),
        from |data| match data {
            Data::Option(inner) => inner.as_deref().map(T::from_data).transpose(),
            bare => T::from_data(bare).map(Some),
        };
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),*))*) => {$(
        impl<$($item: Attribute),*> Attribute for ($($item,)*) {
            const MERGED: Merged = Merged::of(&[$($item::MERGED),*]);

            #[inline]
            fn hash_key<H: Hasher>(&self, state: &mut H) {
                $(self.$index.hash_key(state);)*
            }

            #[inline]
            fn same(&self, other: &Self, scope: Scope) -> bool {
                $(self.$index.same(&other.$index, scope))&&*
            }

            #[inline]
            fn merge(&mut self, other: &Self) {
                $(self.$index.merge(&other.$index);)*
            }

            #[inline]
            fn is_unique(&self) -> bool {
                $(self.$index.is_unique())||*
            }

            #[inline]
            fn each_type(&self, visit: &mut impl FnMut(Type)) {
                $(self.$index.each_type(visit);)*
            }

            fn to_data(&self) -> Data {
                Data::Struct(vec![$((stringify!($index).into(), self.$index.to_data())),*])
            }

            fn from_data(data: &Data) -> Result<Self, DataError> {
                let Data::Struct(fields) = data else { return Err(data.mismatch("a tuple")) };
                DataError::check_names(fields, [$(stringify!($index)),*].into_iter())?;
                Ok(($(Field::<$item>::from_fields(fields, stringify!($index))?,)*))
            }

            fn schema() -> Schema {
                Schema::Struct(vec![$(Field::<$item>::schema(stringify!($index))),*])
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));
