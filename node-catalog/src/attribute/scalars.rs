//! [`Attribute`] for numbers, text, types and constants.

use alloc::{borrow::Cow, boxed::Box, string::String, string::ToString, sync::Arc, vec::Vec};
use core::hash::{Hash, Hasher};

use bytemuck::cast_slice;

use super::containers::{hash_each, read_each, same_each};
use super::field::Merged;
use super::{Attribute, Data, DataError, Items, List, Numbers, Schema, Scope};
use crate::{Lane, LaneType, Type, Value};

/// Implements [`Attribute`] for types that are wholly keyed, by what `key` makes of them.
macro_rules! keyed {
    ($($ty:ty: $wanted:expr, $schema:expr,
       key |$this:ident| $key:expr, to $to:expr, from |$data:ident| $from:expr $(, $extra:item)?;)*) => {$(
        impl Attribute for $ty {
            const MERGED: Merged = Merged::Both;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn hash_key<H: Hasher>(&self, state: &mut H) {
                let $this = self;
                $key.hash(state);
            }

            #[inline]
            fn same(&self, other: &Self, _: Scope) -> bool {
                ({ let $this = self; $key }) == ({ let $this = other; $key })
            }

            #[inline]
            fn to_data(&self) -> Data {
                let $this = self;
                $to
            }

            #[inline]
            fn from_data($data: &Data) -> Result<Self, DataError> {
                $from.ok_or_else(|| $data.mismatch($wanted))
            }

            fn schema() -> Schema {
                $schema
            }

            $($extra)?
        }
    )*};
}

macro_rules! matching {
    ($data:expr, $pattern:pat => $value:expr) => {
        match $data {
            $pattern => $value,
            _ => None,
        }
    };
}

/// This many numbers are quicker one at a time. `memcmp` can take hundreds of cycles over none.
const FEW: usize = 2;

/// The methods for lists of numbers, which are stored as `$lane`.
macro_rules! number_lists {
    ($lane:ident) => {
        #[inline]
        fn hash_list<H: Hasher>(items: &[Self], state: &mut H) {
            if items.len() <= FEW {
                return hash_each(items, state);
            }
            state.write_u32(items.len() as u32);
            state.write(cast_slice(items));
        }

        #[inline]
        fn same_list(items: &[Self], others: &[Self], scope: Scope) -> bool {
            if items.len() <= FEW {
                return same_each(items, others, scope);
            }
            cast_slice::<_, u8>(items) == cast_slice::<_, u8>(others)
        }

        #[inline]
        fn list_to_data(items: &[Self]) -> Data {
            Numbers::pack(items.iter().map(|&item| item as $lane))
        }

        #[inline]
        fn list_from_data(data: &Data) -> Result<Vec<Self>, DataError> {
            match data {
                Data::List(List(Items::Numbers(Numbers { lane, bytes })))
                    if *lane == $lane::LANE && size_of::<Self>() == size_of::<$lane>() =>
                {
                    let items = bytes.chunks_exact(size_of::<Self>());
                    Ok(items.map(|bytes| <$lane as LaneType>::read(bytes) as Self).collect())
                }
                _ => read_each(data),
            }
        }
    };
}

macro_rules! integers {
    ($($ty:ident as $lane:ident)*) => {
        keyed!($($ty: stringify!($ty), Schema::Scalar(<$lane>::LANE), key |this| *this,
            to integer_data(*this), from |data| data_integer(data), number_lists! { $lane };)*);
    };
}

fn integer_data<T: Copy + TryInto<i128> + TryInto<u128>>(value: T) -> Data {
    value.try_into().map_or_else(|_| Data::BigInt(value.try_into().unwrap_or_default()), Data::Int)
}

fn data_integer<T: TryFrom<i128> + TryFrom<u128>>(data: &Data) -> Option<T> {
    match *data {
        Data::Int(value) => value.try_into().ok(),
        Data::BigInt(value) => value.try_into().ok(),
        _ => None,
    }
}

integers!(i8 as i8 i16 as i16 i32 as i32 i64 as i64 i128 as i128 isize as i64);
integers!(u8 as u8 u16 as u16 u32 as u32 u64 as u64 u128 as u128 usize as u64);

keyed! {
    bool: "bool", Schema::Scalar(Lane::Bool), key |this| *this,
        to Data::Bool(*this), from |data| matching!(data, Data::Bool(value) => Some(*value)),
        number_lists! { bool };
    f32: "f32", Schema::Scalar(Lane::F32), key |this| this.to_bits(), to Data::F32(this.to_bits()),
        from |data| matching!(data, Data::F32(bits) => Some(f32::from_bits(*bits))),
        number_lists! { f32 };
    f64: "f64", Schema::Scalar(Lane::F64), key |this| this.to_bits(), to Data::F64(this.to_bits()),
        from |data| matching!(data, Data::F64(bits) => Some(f64::from_bits(*bits))),
        number_lists! { f64 };
    char: "one character", Schema::Char, key |this| *this, to Data::Text(this.to_string().into()),
        from |data| matching!(data, Data::Text(text) => text.parse().ok());
    Lane: "a lane", Schema::Lane, key |this| *this, to Data::Type(Type::scalar(*this)),
        from |data| matching!(data, Data::Type(ty) => ty.lane().filter(|_| ty.is_scalar()));
    Value: "a constant", Schema::Value, key |this| this, to Data::Value(this.clone()),
        from |data| matching!(data, Data::Value(value) => Some(value.clone()));
    Type: "a type", Schema::Type, key |this| *this, to Data::Type(*this),
        from |data| matching!(data, Data::Type(ty) => Some(*ty)),
        #[inline]
        fn each_type(&self, visit: &mut impl FnMut(Type)) {
            visit(*self);
        };
}

macro_rules! strings {
    ($($ty:ty),*) => {
        keyed!($($ty: "text", Schema::Text, key |this| &**this,
            to Data::Text(this.to_string().into()),
            from |data| matching!(data, Data::Text(text) => Some(text.clone().into()));)*);
    };
}

strings!(String, Box<str>, Arc<str>, Cow<'static, str>);

keyed! {
    // Parsed text can only become `'static` by leaking, which the manual says.
    &'static str: "text", Schema::Text, key |this| *this, to Data::Text(Cow::Borrowed(this)),
        from |data| matching!(data, Data::Text(text) => Some(match text {
            Cow::Borrowed(text) => *text,
            Cow::Owned(text) => text.clone().leak(),
        }));
}
