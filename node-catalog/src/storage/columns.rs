//! Stored nodes as three flat lists, which any binary format writes compactly and reads without
//! recursion.
//!
//! `words` has the roots, then each node: its opcode's name, with a bit that says whether it has more
//! than operands; its operands, as distances back; and then that more. A list starts with its length.

use alloc::{borrow::Cow, boxed::Box, format, string::String, string::ToString, vec::Vec};

use serde::{Deserialize, Serialize};

use super::listing::Entry;
use super::{MAX_DEPTH, too_deep};
use crate::attribute::{Data, Fields, Numbers};
use crate::{NodeId, Type, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Columns {
    /// Opcodes, attributes, variants and built-in types, each once.
    pub names: Vec<String>,
    pub words: Vec<u32>,
    /// Strings, constants, long numbers and lists of numbers.
    pub bytes: Vec<u8>,
}

/// The first word of an attribute. These numbers are part of the format.
mod tag {
    pub const BOOL: u32 = 0;
    pub const SMALL_INT: u32 = 1;
    pub const INT: u32 = 2;
    pub const BIG_INT: u32 = 3;
    pub const F32: u32 = 4;
    pub const F64: u32 = 5;
    pub const TEXT: u32 = 6;
    pub const TYPE: u32 = 7;
    pub const VALUE: u32 = 8;
    pub const NONE: u32 = 9;
    pub const SOME: u32 = 10;
    pub const LIST: u32 = 11;
    pub const STRUCT: u32 = 12;
    pub const VARIANT: u32 = 13;
    pub const NUMBERS: u32 = 14;
}

impl Columns {
    pub fn checksum(&self) -> u32 {
        let mut crc = crc32fast::Hasher::new();
        for name in &self.names {
            crc.update(name.as_bytes());
            crc.update(&[0xff]);
        }
        let mut buffer = [[0; 4]; 256];
        for words in self.words.chunks(buffer.len()) {
            buffer.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
            crc.update(buffer[..words.len()].as_flattened());
        }
        crc.update(&self.bytes);
        crc.finalize()
    }
}

#[derive(Default)]
pub(super) struct Writer {
    pub columns: Columns,
    positions: hashbrown::HashMap<String, u32, foldhash::fast::RandomState>,
    /// The number of the next result.
    pub next: u32,
}

impl Writer {
    pub fn name(&mut self, name: &str) -> u32 {
        let names = &mut self.columns.names;
        *self.positions.entry_ref(name).or_insert_with(|| {
            names.push(name.into());
            names.len() as u32 - 1
        })
    }

    #[inline]
    fn word(&mut self, word: u32) {
        self.columns.words.push(word);
    }

    #[inline]
    fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.word(items.len() as u32);
        items.iter().for_each(|item| write(self, item));
    }

    pub fn numbers(&mut self, numbers: &[u32]) {
        self.list(numbers, |this, &number| this.word(number));
    }

    /// Writes a node whose results are numbered from `next`.
    #[inline]
    pub fn node(&mut self, opcode_name: u32, entry: &Entry) {
        let Entry { results, operands, counts, attributes, types, ahead } = entry;
        let extras = counts.len() + attributes.len() + types.len() + ahead.len();
        let has_more = extras > 0 || results.len() != 1;
        self.word(opcode_name << 1 | u32::from(has_more));
        self.list(operands, |this, &number| this.word(this.next.wrapping_sub(number)));
        self.next += results.iter().flatten().count() as u32;
        if has_more {
            self.list(results, |this, result| this.word(result.is_some().into()));
            self.numbers(counts);
            self.fields(attributes);
            self.list(types, |this, &ty| this.ty(ty));
            self.list(ahead, |this, &(number, ty)| {
                this.word(number);
                this.ty(ty);
            });
        }
    }

    fn ty(&mut self, ty: Type) {
        let word = match ty.node() {
            Some(NodeId(number)) => number << 1 | 1,
            None => self.name(&ty.to_string()) << 1,
        };
        self.word(word);
    }

    pub fn fields(&mut self, fields: &[(Cow<'static, str>, Data)]) {
        self.list(fields, |this, (name, data)| {
            let name = this.name(name);
            this.word(name);
            this.data(data);
        });
    }

    fn tagged(&mut self, words: &[u32], bytes: &[u8]) {
        self.columns.words.extend_from_slice(words);
        self.columns.bytes.extend_from_slice(bytes);
    }

    fn data(&mut self, data: &Data) {
        match data {
            &Data::Bool(value) => self.tagged(&[tag::BOOL, value.into()], &[]),
            &Data::Int(value) => match u32::try_from(value) {
                Ok(small) => self.tagged(&[tag::SMALL_INT, small], &[]),
                Err(_) => self.tagged(&[tag::INT], &value.to_le_bytes()),
            },
            Data::BigInt(value) => self.tagged(&[tag::BIG_INT], &value.to_le_bytes()),
            Data::F32(bits) => self.tagged(&[tag::F32], &bits.to_le_bytes()),
            Data::F64(bits) => self.tagged(&[tag::F64], &bits.to_le_bytes()),
            Data::Text(text) => self.tagged(&[tag::TEXT, text.len() as u32], text.as_bytes()),
            &Data::Type(ty) => {
                self.word(tag::TYPE);
                self.ty(ty);
            }
            Data::Value(value) => {
                self.tagged(&[tag::VALUE], value.as_bytes());
                self.ty(value.ty());
            }
            Data::Option(None) => self.word(tag::NONE),
            Data::Option(Some(inner)) => {
                self.word(tag::SOME);
                self.data(inner);
            }
            Data::List(items) => {
                self.word(tag::LIST);
                self.list(items, Self::data);
            }
            Data::Numbers(numbers) if numbers.is_empty() => self.tagged(&[tag::LIST, 0], &[]),
            Data::Numbers(numbers) => {
                let narrowed = numbers.narrowed();
                let numbers = narrowed.as_ref().unwrap_or(numbers);
                self.tagged(&[tag::NUMBERS, numbers.len() as u32], &numbers.bytes);
                self.ty(Type::scalar(numbers.lane));
            }
            Data::Struct(fields) => {
                self.word(tag::STRUCT);
                self.fields(fields);
            }
            Data::Variant(name, fields) => {
                let name = self.name(name);
                self.tagged(&[tag::VARIANT, name], &[]);
                self.fields(fields);
            }
            Data::Opaque(_) => unreachable!("`check_storable` refuses opaque attributes"),
        }
    }
}

pub(super) struct Reader<'c> {
    names: &'c [String],
    words: &'c [u32],
    bytes: &'c [u8],
    /// The number of the next result.
    pub next: u32,
}

type Read<T> = Result<T, String>;

#[cold]
fn damaged(what: &str) -> String {
    format!("the data is damaged: {what}")
}

impl<'c> Reader<'c> {
    /// A field's name is copied at each use, so a long one could multiply a file's size.
    const LONGEST_NAME: usize = 1024;

    pub fn new(Columns { names, words, bytes }: &'c Columns) -> Self {
        Reader { names, words, bytes, next: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.words.is_empty()
    }

    #[inline]
    fn word(&mut self) -> Read<u32> {
        self.words.split_off_first().copied().ok_or_else(|| damaged("it ends early"))
    }

    fn bytes(&mut self, len: usize) -> Read<&'c [u8]> {
        self.bytes.split_off(..len).ok_or_else(|| damaged("its bytes end early"))
    }

    fn array<const N: usize>(&mut self) -> Read<[u8; N]> {
        self.bytes(N).map(|bytes| core::array::from_fn(|index| bytes[index]))
    }

    pub fn name(&self, position: u32) -> Read<&'c str> {
        match self.names.get(position as usize) {
            Some(name) if name.len() <= Self::LONGEST_NAME => Ok(name),
            Some(_) => Err(format!("a name is longer than {} bytes", Self::LONGEST_NAME)),
            None => Err(damaged("a name is missing")),
        }
    }

    fn owned_name(&mut self) -> Read<Cow<'static, str>> {
        let position = self.word()?;
        self.name(position).map(|name| String::from(name).into())
    }

    /// Reserves nothing by the stated length, so a false one costs no more than the data has.
    #[inline]
    fn list<T>(
        &mut self,
        items: &mut Vec<T>,
        mut read: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<()> {
        let len = self.word()?;
        if len as usize > self.words.len() {
            return Err(damaged(&format!("a list of {len} is longer than what is left")));
        }
        (0..len).try_for_each(|_| read(self).map(|item| items.push(item)))
    }

    pub fn numbers(&mut self) -> Read<Vec<u32>> {
        let mut numbers = Vec::new();
        self.list(&mut numbers, Self::word).map(|()| numbers)
    }

    /// Fills `entry` with the next node, and gives the position of its opcode's name.
    #[inline]
    pub fn node(&mut self, entry: &mut Entry) -> Read<u32> {
        entry.clear();
        let head = self.word()?;
        self.list(&mut entry.operands, |this| Ok(this.next.wrapping_sub(this.word()?)))?;
        if head & 1 == 0 {
            entry.results.push(Some(self.take_number()));
            return Ok(head >> 1);
        }
        self.list(&mut entry.results, |this| Ok((this.word()? != 0).then(|| this.take_number())))?;
        self.list(&mut entry.counts, Self::word)?;
        entry.attributes = self.fields(1)?;
        self.list(&mut entry.types, Self::ty)?;
        self.list(&mut entry.ahead, |this| Ok((this.word()?, this.ty()?)))?;
        Ok(head >> 1)
    }

    #[inline]
    fn take_number(&mut self) -> u32 {
        let number = self.next;
        self.next = number.saturating_add(1);
        number
    }

    fn ty(&mut self) -> Read<Type> {
        match self.word()? {
            word if word & 1 != 0 => Ok(Type::declared_by(NodeId(word >> 1))),
            word => self.name(word >> 1)?.parse::<Type>().map_err(|error| error.to_string()),
        }
    }

    pub fn fields(&mut self, depth: usize) -> Read<Fields> {
        let mut fields = Fields::new();
        self.list(&mut fields, |this| Ok((this.owned_name()?, this.data(depth)?))).map(|()| fields)
    }

    fn data(&mut self, depth: usize) -> Read<Data> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        Ok(match self.word()? {
            tag::BOOL => Data::Bool(self.word()? != 0),
            tag::SMALL_INT => Data::Int(self.word()?.into()),
            tag::INT => Data::Int(i128::from_le_bytes(self.array()?)),
            tag::BIG_INT => Data::BigInt(u128::from_le_bytes(self.array()?)),
            tag::F32 => Data::F32(u32::from_le_bytes(self.array()?)),
            tag::F64 => Data::F64(u64::from_le_bytes(self.array()?)),
            tag::TEXT => {
                let len = self.word()? as usize;
                let text = String::from_utf8(self.bytes(len)?.into());
                Data::Text(text.map_err(|_| damaged("a string is not UTF-8"))?.into())
            }
            tag::TYPE => Data::Type(self.ty()?),
            tag::VALUE => {
                let ty = self.ty()?;
                let value = Value::from_bytes(ty, self.bytes(ty.bytes().unwrap_or(0))?);
                Data::Value(value.map_err(|error| error.to_string())?)
            }
            tag::NONE => Data::Option(None),
            tag::SOME => Data::Option(Some(Box::new(self.data(depth + 1)?))),
            tag::LIST => {
                let mut items = Vec::new();
                self.list(&mut items, |this| this.data(depth + 1))?;
                Data::List(items)
            }
            tag::NUMBERS if depth == MAX_DEPTH => return Err(too_deep()),
            tag::NUMBERS => {
                let (len, ty) = (self.word()? as usize, self.ty()?);
                let lane = ty.lane().filter(|_| ty.is_scalar());
                let lane = lane.ok_or_else(|| damaged(&format!("{ty} is not a kind of number")))?;
                let bytes = self.bytes(len.saturating_mul(lane.bytes()))?.into();
                Data::Numbers(Numbers { lane, bytes })
            }
            tag::STRUCT => Data::Struct(self.fields(depth + 1)?),
            tag::VARIANT => Data::Variant(self.owned_name()?, self.fields(depth + 1)?),
            _ => return Err(damaged("an attribute is of no known kind")),
        })
    }
}
