//! What a constructor accepts for an attribute. Borrowed forms let a hit allocate nothing.

use alloc::{boxed::Box, string::String, sync::Arc, vec::Vec};
use core::hash::{Hash, Hasher};

use super::containers::Items;
use super::field::{Codec, Held, Structural};
use super::{Attribute, Scope};
use crate::Type;

/// A value for an attribute of type `T`: a `T` or `&T`, a `&str` for a string, a slice or array for
/// a list.
#[diagnostic::on_unimplemented(message = "expected an attribute of type `{T}`, found `{Self}`")]
pub trait Argument<T, C = Structural>: Held<T, C> {
    fn into_owned(self) -> T;
}

macro_rules! exact {
    ($($ty:ty, |$this:ident| $owned:expr;)*) => {$(
        impl<T, C: Codec<T>> Held<T, C> for $ty {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn hash<H: Hasher>(&self, state: &mut H) {
                C::hash(self, state);
            }

            #[inline]
            fn same(&self, stored: &T, scope: Scope) -> bool {
                C::same(self, stored, scope)
            }

            #[inline]
            fn merge_into(&self, stored: &mut T) {
                C::merge(stored, self);
            }

            #[inline]
            fn is_unique(&self) -> bool {
                C::is_unique(self)
            }

            #[inline]
            fn each_type(&self, visit: &mut impl FnMut(Type)) {
                C::each_type(self, visit);
            }

            #[inline]
            fn with<R>(&self, function: impl FnOnce(&T) -> R) -> R {
                function(self)
            }
        }

        impl<T: Clone, C: Codec<T>> Argument<T, C> for $ty {
            #[inline]
            fn into_owned(self) -> T {
                let $this = self;
                $owned
            }
        }
    )*};
}

exact! {
    T, |this| this;
    &T, |this| this.clone();
}

/// Implements [`Argument`] for a borrowed form of `$stored`.
macro_rules! borrowed {
    ([$($generics:tt)*] $ty:ty => $stored:ty, |$this:ident, $other:ident, $state:ident, $scope:ident|
     hash $hash:expr, same $same:expr, owned $owned:expr $(, items $items:expr)?) => {
        impl<$($generics)*> Held<$stored, Structural> for $ty {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn hash<H: Hasher>(&self, $state: &mut H) {
                let $this = self;
                $hash;
            }

            #[inline]
            fn same(&self, $other: &$stored, $scope: Scope) -> bool {
                let $this = self;
                $same
            }

            #[inline]
            fn merge_into(&self, _stored: &mut $stored) {
                $(let $this = self; _stored.merge_items($items);)?
            }

            #[inline]
            fn is_unique(&self) -> bool {
                false $(|| { let $this = self; $items.iter().any(Attribute::is_unique) })?
            }

            #[inline]
            fn each_type(&self, _visit: &mut impl FnMut(Type)) {
                $(let $this = self; $items.iter().for_each(|item| Attribute::each_type(item, _visit));)?
            }

            fn with<R>(&self, function: impl FnOnce(&$stored) -> R) -> R {
                let $this = self;
                function(&$owned)
            }
        }

        impl<$($generics)*> Argument<$stored> for $ty {
            #[inline]
            fn into_owned(self) -> $stored {
                let $this = &self;
                $owned
            }
        }
    };
}

macro_rules! strings {
    ($($stored:ty),*) => {$(
        borrowed!([] &str => $stored, |this, stored, state, _scope|
            hash Hash::hash(*this, state), same **this == **stored, owned <$stored>::from(*this));
        borrowed!([] Option<&str> => Option<$stored>, |this, stored, state, _scope|
            hash {
                state.write_u32(this.is_some().into());
                this.iter().for_each(|text| Hash::hash(*text, state));
            },
            same *this == stored.as_deref(), owned this.map(<$stored>::from));
    )*};
}

strings!(String, Box<str>, Arc<str>);

macro_rules! lists {
    (@ [$($generics:tt)*] $ty:ty => $stored:ty) => {
        borrowed!([T: Attribute, $($generics)*] $ty => $stored, |this, stored, state, scope|
            hash T::hash_list(&this[..], state), same T::same_list(&this[..], stored, scope),
            owned <$stored>::from(&this[..]), items &this[..]);
    };
    ($($stored:ty),*) => {$(
        lists!(@ [] &[T] => $stored);
        lists!(@ [const N: usize] &[T; N] => $stored);
        lists!(@ [const N: usize] [T; N] => $stored);
    )*};
}

lists!(Vec<T>, Box<[T]>, Arc<[T]>);
