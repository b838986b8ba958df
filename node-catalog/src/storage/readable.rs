//! Attributes and types in formats that people read, such as JSON.
//!
//! What such a format lacks is a map with a key that starts with `$`, as no field's name does. Floats
//! are strings, since JSON has no NaN and its readers may round.

use alloc::{borrow::Cow, boxed::Box, format, string::String, string::ToString, vec::Vec};
use core::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, SerializeMap, SerializeSeq};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::lanes::parse_lane;
use super::{MAX_DEPTH, too_deep};
use crate::attribute::{Data, Fields, Numbers};
use crate::{Lane, NodeId, Type, Value};

/// A type as its name, or as `%3` if it is declared.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct TypeName(pub Type);

impl From<TypeName> for String {
    fn from(name: TypeName) -> String {
        name.0.to_string()
    }
}

impl TryFrom<String> for TypeName {
    type Error = crate::ParseError;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let number = name.strip_prefix('%').and_then(|digits| digits.parse().ok());
        match number.filter(|&number| number <= i32::MAX as u32) {
            Some(number) => Ok(TypeName(Type::declared_by(NodeId(number)))),
            None => name.parse().map(TypeName),
        }
    }
}

/// A node's attributes as a map.
#[derive(Default)]
pub(super) struct AttributeMap(pub Fields);

impl AttributeMap {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for AttributeMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_fields(None, &self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for AttributeMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match (DataSeed { depth: 0 }).deserialize(deserializer)? {
            Data::Struct(fields) => Ok(AttributeMap(fields)),
            other => Err(de::Error::custom(other.mismatch("a map of attributes"))),
        }
    }
}

fn serialize_fields<S: Serializer>(
    variant: Option<&str>,
    fields: &[(Cow<'static, str>, Data)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(fields.len() + usize::from(variant.is_some())))?;
    variant.map(|name| map.serialize_entry("$variant", name)).transpose()?;
    fields.iter().try_for_each(|(name, data)| map.serialize_entry(name, &Readable(data)))?;
    map.end()
}

struct Readable<'a>(&'a Data);

impl Serialize for Readable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        /// JavaScript reads larger numbers inexactly.
        const EXACT: u128 = 1 << 53;
        let (key, text) = match self.0 {
            &Data::Bool(value) => return serializer.serialize_bool(value),
            &Data::Int(n) if n.unsigned_abs() < EXACT => return serializer.serialize_i64(n as i64),
            Data::Text(text) => return serializer.serialize_str(text),
            Data::Option(None) => return serializer.serialize_none(),
            Data::Option(Some(inner)) => {
                return serializer.collect_map([("$some", Readable(inner))]);
            }
            Data::List(items) => {
                let mut seq = serializer.serialize_seq(Some(items.len()))?;
                items.iter().try_for_each(|item| seq.serialize_element(&Readable(&item)))?;
                return seq.end();
            }
            Data::Struct(fields) => return serialize_fields(None, fields, serializer),
            Data::Variant(name, fields) => return serialize_fields(Some(name), fields, serializer),
            Data::Opaque(_) => return Err(ser::Error::custom("an opaque attribute")),
            Data::Int(_) | Data::BigInt(_) => ("$int", self.0.to_string()),
            Data::F32(_) => ("$f32", self.0.to_string()),
            Data::F64(_) => ("$f64", self.0.to_string()),
            Data::Type(ty) => ("$type", ty.to_string()),
            Data::Value(value) => {
                ("$value", fmt::from_fn(|f| value.write_every_lane(f)).to_string())
            }
        };
        serializer.collect_map([(key, text)])
    }
}

#[derive(Clone, Copy)]
struct DataSeed {
    depth: usize,
}

impl DataSeed {
    fn inner(self) -> DataSeed {
        DataSeed { depth: self.depth + 1 }
    }
}

impl<'de> DeserializeSeed<'de> for DataSeed {
    type Value = Data;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Data, D::Error> {
        // The text under a `$` key is one level below its attribute.
        if self.depth > MAX_DEPTH + 1 {
            return Err(de::Error::custom(too_deep()));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for DataSeed {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"an attribute, with a float written as {"$f32": "1.5"} or {"$f64": "1.5"}"#)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Data, E> {
        Ok(Data::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Data, E> {
        Ok(Data::Int(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Data, E> {
        Ok(Data::Int(value.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Data, E> {
        Ok(Data::Text(String::from(text).into()))
    }

    fn visit_unit<E>(self) -> Result<Data, E> {
        Ok(Data::Option(None))
    }

    fn visit_none<E>(self) -> Result<Data, E> {
        Ok(Data::Option(None))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Data, A::Error> {
        let mut numbers = Numbers::new(Lane::U8);
        while let Some(item) = seq.next_element_seed(self.inner())? {
            if !numbers.push(&item) {
                let earlier = (0..numbers.len()).map(|position| numbers.at(position));
                let mut items: Vec<_> = earlier.chain([item]).collect();
                while let Some(item) = seq.next_element_seed(self.inner())? {
                    items.push(item);
                }
                return Ok(Data::List(items.into()));
            }
        }
        Ok(numbers.into_data())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Data, A::Error> {
        let mut fields = Fields::new();
        while let Some(name) = map.next_key::<String>()? {
            fields.push((name.into(), map.next_value_seed(self.inner())?));
        }
        interpret(fields).map_err(de::Error::custom)
    }
}

/// What a map stands for. Its keys may be in any order.
fn interpret(mut fields: Fields) -> Result<Data, String> {
    let Some(marked) = fields.iter().position(|(name, _)| name.starts_with('$')) else {
        return Ok(Data::Struct(fields));
    };
    let (key, data) = fields.remove(marked);
    match (&*key, data, fields.is_empty()) {
        ("$variant", Data::Text(name), _) => Ok(Data::Variant(name, fields)),
        ("$some", inner, true) => Ok(Data::Option(Some(Box::new(inner)))),
        ("$int", Data::Text(text), true) => match text.parse() {
            Ok(value) => Ok(Data::Int(value)),
            Err(_) => parse_lane(Lane::U128, &text).map(Data::BigInt),
        },
        ("$f32", Data::Text(text), true) => Ok(Data::F32(parse_lane(Lane::F32, &text)? as u32)),
        ("$f64", Data::Text(text), true) => Ok(Data::F64(parse_lane(Lane::F64, &text)? as u64)),
        ("$type", Data::Text(text), true) => match TypeName::try_from(text.into_owned()) {
            Ok(TypeName(ty)) => Ok(Data::Type(ty)),
            Err(error) => Err(error.to_string()),
        },
        ("$value", Data::Text(text), true) => parse_every_lane(&text).map(Data::Value),
        _ => Err(format!("`{key:.40}` is unknown, or has the wrong things with it")),
    }
}

/// The inverse of `Value::write_every_lane`.
fn parse_every_lane(text: &str) -> Result<Value, String> {
    let malformed = || format!("expected a constant such as `i32x2 [1, 2]`, found `{text:.40}`");
    let (ty, lanes) =
        text.strip_suffix(']').and_then(|text| text.split_once('[')).ok_or_else(malformed)?;
    let ty = ty.trim().parse::<Type>().map_err(|error| error.to_string())?;
    let (lane, mut bytes) = (ty.lane().ok_or_else(malformed)?, Vec::new());
    for text in lanes.split(',') {
        bytes.extend_from_slice(&parse_lane(lane, text.trim())?.to_le_bytes()[..lane.bytes()]);
    }
    Value::from_bytes(ty, &bytes).map_err(|error| error.to_string())
}
