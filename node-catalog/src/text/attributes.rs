//! Parsing attributes as their schemas direct, so that `0.1` is read once, at its own width.

use alloc::{boxed::Box, format, rc::Rc, string::String, vec::Vec};
use std::collections::HashMap;

use super::cursor::{Cursor, Token};
use super::error::{Fault, Parse};
use super::labels::{Labels, built_in_type};
use crate::attribute::{Data, FieldSchema, Fields, Numbers, Schema, VariantSchema};
use crate::storage::lanes::{parse_lane, spelling};
use crate::storage::{MAX_DEPTH, too_deep};
use crate::{Lane, Type, Value};

/// How many more bytes of large constants one text may write as a single lane. Without a limit, a
/// short text could ask for any amount of memory. The printer keeps within it too.
pub(super) struct SplatBudget(usize);

impl SplatBudget {
    const FREE_BYTES: usize = 256;
    const MEBIBYTES: usize = 64;

    pub fn new() -> Self {
        SplatBudget(Self::MEBIBYTES << 20)
    }

    /// Pays for a constant of this size, if that is possible.
    pub fn spend(&mut self, bytes: usize) -> bool {
        bytes <= Self::FREE_BYTES || self.0.checked_sub(bytes).map(|left| self.0 = left).is_some()
    }
}

/// What each schema function gave, by its address. Those of structs and enums allocate.
#[derive(Default)]
pub(super) struct Schemas(HashMap<usize, Rc<Schema>, foldhash::fast::RandomState>);

impl Schemas {
    fn get(&mut self, make: fn() -> Schema) -> Rc<Schema> {
        self.0.entry(make as usize).or_insert_with(|| Rc::new(make())).clone()
    }
}

pub(super) struct AttributeParser<'a, 't, 'g> {
    pub schemas: &'a mut Schemas,
    pub labels: &'a mut Labels<'t, 'g>,
    pub splats: &'a mut SplatBudget,
}

impl<'t> AttributeParser<'_, 't, '_> {
    /// `{name: value}`, or `(value)` for a tuple, whose values are at `depth`. `fields` starts empty.
    pub fn fields(
        &mut self,
        cursor: &mut Cursor<'t>,
        schemas: &[FieldSchema],
        fields: &mut Fields,
        depth: usize,
    ) -> Parse<()> {
        let is_tuple = schemas.first().is_some_and(|field| field.name == "0");
        let (open, close) = if is_tuple { (b'(', b')') } else { (b'{', b'}') };
        let start = cursor.offset();
        cursor.expect(open)?;
        cursor.items(close, |cursor| {
            let field = match is_tuple {
                true => schemas.get(fields.len()).ok_or_else(|| cursor.unexpected("`)`"))?,
                false => field_name(cursor, schemas, fields)?,
            };
            let schema = self.schemas.get(field.schema);
            fields.push((field.name.into(), self.data(cursor, &schema, depth)?));
            Ok(())
        })?;
        if fields.len() == schemas.len() {
            return Ok(());
        }
        let is_absent = |field: &&FieldSchema| fields.iter().all(|(name, _)| name != field.name);
        match schemas.iter().filter(is_absent).find(|field| (field.default)().is_none()) {
            Some(field) => {
                Err(Fault::new(cursor.since(start), format!("`{}` is missing", field.name)))
            }
            None => Ok(()),
        }
    }

    fn data(&mut self, cursor: &mut Cursor<'t>, schema: &Schema, depth: usize) -> Parse<Data> {
        let start = cursor.offset();
        if depth > MAX_DEPTH {
            return Err(Fault::new(start..start + 1, too_deep()));
        }
        Ok(match schema {
            &Schema::Scalar(lane) => Data::from_lane(lane, lane_bits(cursor, lane)?),
            Schema::Char | Schema::Text => Data::Text(cursor.string()?.into()),
            Schema::Lane => Data::Type(built_in_type(cursor)?),
            Schema::Type => Data::Type(self.labels.ty(cursor)?),
            Schema::Value => Data::Value(value(cursor, None, self.splats)?),
            Schema::Option(_) if cursor.eat_word("None") => Data::Option(None),
            Schema::Option(inner) => {
                let is_wrapped = cursor.eat_word("Some");
                is_wrapped.then(|| cursor.expect(b'(')).transpose()?;
                let inner = self.schemas.get(*inner);
                let inner = self.data(cursor, &inner, depth + 1)?;
                is_wrapped.then(|| cursor.expect(b')')).transpose()?;
                Data::Option(Some(Box::new(inner)))
            }
            Schema::List(item) | Schema::Array(item, _) => self.list(cursor, *item, depth + 1)?,
            Schema::Struct(schemas) => {
                let mut fields = Fields::new();
                self.fields(cursor, schemas, &mut fields, depth + 1)?;
                Data::Struct(fields)
            }
            Schema::Enum(variants) => self.variant(cursor, variants, depth)?,
            Schema::Opaque => {
                return Err(Fault::new(start..start + 1, "an opaque attribute cannot be read"));
            }
        })
    }

    /// `[item, item]`, whose items are at `depth`.
    fn list(&mut self, cursor: &mut Cursor<'t>, item: fn() -> Schema, depth: usize) -> Parse<Data> {
        let item = &*self.schemas.get(item);
        cursor.expect(b'[')?;
        if let (&Schema::Scalar(lane), ..=MAX_DEPTH) = (item, depth) {
            let mut numbers = Numbers::new(lane);
            cursor.items(b']', |cursor| lane_bits(cursor, lane).map(|it| numbers.push_bits(it)))?;
            return Ok(numbers.into_data());
        }
        let mut items = Vec::new();
        cursor.items(b']', |cursor| self.data(cursor, item, depth).map(|data| items.push(data)))?;
        Ok(Data::List(items.into()))
    }

    fn variant(
        &mut self,
        cursor: &mut Cursor<'t>,
        variants: &[VariantSchema],
        depth: usize,
    ) -> Parse<Data> {
        let word = cursor.word("a variant")?;
        let variant = variants.iter().find(|variant| variant.name == word.text);
        let names = variants.iter().map(|variant| variant.name);
        let variant = variant.ok_or_else(|| unknown("variant", word, names))?;
        // A variant that has gained fields with defaults is still read by its name alone.
        let mut fields = Fields::new();
        if matches!(cursor.peek(), Some(b'(' | b'{')) {
            self.fields(cursor, &variant.fields, &mut fields, depth + 1)?;
        }
        Ok(Data::Variant(variant.name.into(), fields))
    }
}

/// `name:`
fn field_name<'s>(
    cursor: &mut Cursor<'_>,
    schemas: &'s [FieldSchema],
    earlier: &Fields,
) -> Parse<&'s FieldSchema> {
    let word = cursor.word("the name of an attribute")?;
    let field = schemas.iter().find(|field| field.name == word.text);
    let names = schemas.iter().map(|field| field.name);
    let field = field.ok_or_else(|| unknown("attribute", word, names))?;
    if earlier.iter().any(|(name, _)| name == word.text) {
        return Err(Fault::new(word.span(), format!("`{}` is given twice", word.text)));
    }
    cursor.expect(b':').map(|()| field)
}

#[cold]
fn unknown<'a>(what: &str, word: Token<'_>, known: impl Iterator<Item = &'a str>) -> Fault {
    const LISTED: usize = 12;
    let known: Vec<_> = known.collect();
    let help: String = match known.len() {
        0 => "there are none here".into(),
        1..=LISTED => format!("expected `{}`", known.join("`, `")),
        _ => format!("expected `{}`, …", known[..LISTED].join("`, `")),
    };
    let message = format!("unknown {what} `{:.40}`", word.text);
    Fault::new(word.span(), message).help(help).suggest(word.text, known)
}

fn lane_bits(cursor: &mut Cursor<'_>, lane: Lane) -> Parse<u128> {
    let token = cursor.lane().ok_or_else(|| cursor.unexpected(&spelling(lane)))?;
    parse_lane(lane, token.text).map_err(|message| Fault::new(token.span(), message))
}

/// A type, then a list of lanes or one lane for all.
pub(super) fn value(
    cursor: &mut Cursor<'_>,
    default_type: Option<Type>,
    splats: &mut SplatBudget,
) -> Parse<Value> {
    let (start, mut ahead) = (cursor.offset(), *cursor);
    let ty = match default_type {
        Some(ty) if built_in_type(&mut ahead).is_err() => ty,
        _ if cursor.peek().is_some_and(|byte| byte.is_ascii_alphabetic()) => built_in_type(cursor)?,
        _ => return Err(cursor.unexpected("a type and lanes, such as `i32x2 [1, 2]`")),
    };
    let fault = |cursor: &Cursor<'_>, message: String| Fault::new(cursor.since(start), message);
    let Some((lane, size)) = ty.lane().zip(ty.bytes()) else {
        return Err(fault(cursor, format!("there is no constant of type {ty}")));
    };

    if !cursor.eat(b'[') {
        let bits = lane_bits(cursor, lane)?;
        let value = splats.spend(size).then(|| Value::from_splat_bits(ty, bits)).flatten();
        return value.ok_or_else(|| {
            let limit = SplatBudget::MEBIBYTES;
            fault(cursor, format!("constants that repeat one lane take more than {limit} MiB"))
                .help("write every lane")
        });
    }
    let (mut bytes, mut count) = (Vec::with_capacity(size.min(SplatBudget::FREE_BYTES)), 0usize);
    cursor.items(b']', |cursor| {
        let bits = lane_bits(cursor, lane)?;
        count += 1;
        if bytes.len() < size {
            bytes.extend_from_slice(&bits.to_le_bytes()[..lane.bytes()]);
        }
        Ok(())
    })?;
    let value = Value::from_bytes(ty, &bytes).ok().filter(|_| count == ty.lanes() as usize);
    let plural = if ty.lanes() == 1 { "" } else { "s" };
    value.ok_or_else(|| {
        fault(cursor, format!("{ty} has {} lane{plural}, found {count}", ty.lanes()))
    })
}
