//! `serde` for a table's `Opcode`, `Class` and `Node<Id>`. Generated code calls these macros.

use alloc::{string::String, vec::Vec};
use core::{fmt, marker::PhantomData, str::FromStr};

pub use serde;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::columns::{Columns, Reader, Writer};
use super::listing::{check_loadable, check_storable};
use super::readable::{AttributeMap, TypeName};
use crate::table::Table;
use crate::{ParseError, Parts};

#[doc(hidden)]
#[macro_export]
macro_rules! __serde_by_name {
    ($Enum:ident) => {
        $crate::__serde_impls! {
            [] $Enum,
            |this, serializer| $crate::__private::serde::Serialize::serialize(this.name(), serializer),
            |deserializer| $crate::__private::deserialize_name(deserializer)
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __serde_for_node {
    ($Node:ident $Opcode:ident) => {
        $crate::__serde_impls! {
            [__Id] $Node<__Id>,
            |this, serializer| $crate::__private::serialize_parts(this.to_parts(), serializer),
            |deserializer| {
                let parts = $crate::__private::deserialize_parts($Opcode::TABLE, deserializer)?;
                $Node::from_parts(parts).map_err($crate::__private::serde::de::Error::custom)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __serde_impls {
    ([$($Id:ident)?] $ty:ty, |$this:ident, $serializer:ident| $write:expr, |$deserializer:ident| $read:expr) => {
        impl<$($Id: $crate::__private::serde::Serialize)?> $crate::__private::serde::Serialize for $ty {
            fn serialize<__S>(&self, $serializer: __S) -> ::core::result::Result<__S::Ok, __S::Error>
            where
                __S: $crate::__private::serde::Serializer,
            {
                let $this = self;
                $write
            }
        }

        impl<'de, $($Id: $crate::__private::serde::Deserialize<'de>)?> $crate::__private::serde::Deserialize<'de> for $ty {
            fn deserialize<__D>($deserializer: __D) -> ::core::result::Result<Self, __D::Error>
            where
                __D: $crate::__private::serde::Deserializer<'de>,
            {
                $read
            }
        }
    };
}

pub fn deserialize_name<'de, T: FromStr<Err = ParseError>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    struct Name<T>(PhantomData<T>);

    impl<T: FromStr<Err = ParseError>> de::Visitor<'_> for Name<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a name from the table")
        }

        fn visit_str<E: de::Error>(self, name: &str) -> Result<T, E> {
            name.parse().map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Name(PhantomData))
}

/// A `Node<Id>` in a format that people read. In another it is a tuple, with no field left out.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ReadableParts<Id> {
    op: String,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    operands: Vec<Id>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    counts: Vec<u32>,
    #[serde(default, skip_serializing_if = "AttributeMap::is_empty")]
    attributes: AttributeMap,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    types: Vec<TypeName>,
}

pub fn serialize_parts<Id: Serialize, S: Serializer>(
    Parts { opcode, operands, mut counts, attributes, types }: Parts<Id>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    check_storable(opcode, &attributes).map_err(ser::Error::custom)?;
    if counts.len() == 1 {
        counts.clear();
    }
    let types: Vec<_> = types.into_iter().map(TypeName).collect();
    if serializer.is_human_readable() {
        let (op, attributes) = (opcode.name().into(), AttributeMap(attributes));
        return ReadableParts { op, operands, counts, attributes, types }.serialize(serializer);
    }
    let attributes = (!attributes.is_empty()).then(|| {
        let mut writer = Writer::default();
        writer.fields(&attributes);
        writer.columns
    });
    (opcode.name(), operands, counts, attributes, types).serialize(serializer)
}

pub fn deserialize_parts<'de, Id: Deserialize<'de>, D: Deserializer<'de>>(
    table: &'static Table,
    deserializer: D,
) -> Result<Parts<Id>, D::Error> {
    let ReadableParts { op, operands, counts, attributes, types } =
        if deserializer.is_human_readable() {
            ReadableParts::deserialize(deserializer)?
        } else {
            let (op, operands, counts, columns, types): (_, _, _, Option<Columns>, _) =
                Deserialize::deserialize(deserializer)?;
            let mut attributes = AttributeMap::default();
            if let Some(columns) = columns {
                Reader::new(&columns).fields(&mut attributes.0, 1).map_err(de::Error::custom)?;
            }
            ReadableParts { op, operands, counts, attributes, types }
        };
    let opcode = table.opcode(&op).map_err(de::Error::custom)?;
    check_loadable(opcode).map_err(de::Error::custom)?;
    let types = types.into_iter().map(|TypeName(ty)| ty).collect();
    Ok(Parts { opcode, operands, counts, attributes: attributes.0, types })
}
