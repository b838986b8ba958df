//! Stored nodes as three flat lists, which any binary format writes compactly and reads without
//! recursion.
//!
//! `words` has the roots, then each node: its opcode's name, with a bit that says whether it has more
//! than operands; its operands, as distances back; and then that more. A list starts with its length.

use alloc::borrow::{Cow, ToOwned};
use alloc::{boxed::Box, format, string::String, string::ToString, vec, vec::Vec};
use core::mem::take;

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

/// The address and length of a static name, or else zero and a built-in type.
type Shortcut = (usize, usize);

#[derive(Default)]
pub(super) struct Writer {
    pub columns: Columns,
    positions: hashbrown::HashMap<String, u32, foldhash::fast::RandomState>,
    /// A quicker way to the same positions.
    shortcuts: hashbrown::HashMap<Shortcut, u32, foldhash::fast::RandomState>,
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
    fn name_by(&mut self, shortcut: Shortcut, name: &dyn ToString) -> u32 {
        match self.shortcuts.get(&shortcut) {
            Some(&position) => position,
            None => self.add_shortcut(shortcut, name),
        }
    }

    #[cold]
    fn add_shortcut(&mut self, shortcut: Shortcut, name: &dyn ToString) -> u32 {
        let position = self.name(&name.to_string());
        self.shortcuts.insert(shortcut, position);
        position
    }

    #[expect(clippy::ptr_arg, reason = "only a borrowed name keeps its address")]
    fn write_name(&mut self, name: &Cow<'static, str>) {
        let position = match name {
            Cow::Borrowed(name) => self.name_by((name.as_ptr().addr(), name.len()), name),
            Cow::Owned(name) => self.name(name),
        };
        self.word(position);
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

    /// Writes what every node has.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn start_node(&mut self, name: u32, has_more: bool, operands: &[u32], results: usize) {
        self.word(name << 1 | u32::from(has_more));
        self.list(operands, |this, &number| this.word(this.next.wrapping_sub(number)));
        self.next += results as u32;
    }

    /// Writes a node whose results are numbered from `next`.
    #[inline]
    pub fn node(&mut self, opcode_name: u32, entry: &Entry) {
        let Entry { results, operands, counts, attributes, types, ahead, .. } = entry;
        let extras = counts.len() + attributes.len() + types.len() + ahead.len();
        let has_more = extras > 0 || results.len() != 1;
        self.start_node(opcode_name, has_more, operands, results.iter().flatten().count());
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
            None => self.name_by((0, ty.0 as usize), &ty) << 1,
        };
        self.word(word);
    }

    pub fn fields(&mut self, fields: &[(Cow<'static, str>, Data)]) {
        self.list(fields, |this, (name, data)| {
            this.write_name(name);
            this.data(data);
        });
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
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
                self.word(tag::VARIANT);
                self.write_name(name);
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
    /// The types among the names, once they are parsed.
    types: Vec<Option<Type>>,
    /// The number of the next result.
    pub next: u32,
}

/// The first word of a node.
#[derive(Clone, Copy)]
pub(super) struct Head(u32);

impl Head {
    /// The position of its opcode's name.
    pub fn name(self) -> u32 {
        self.0 >> 1
    }
}

type Read<T> = Result<T, String>;

#[cold]
fn damaged(what: &str) -> String {
    format!("the data is damaged: {what}")
}

#[cold]
fn too_long(len: usize) -> String {
    damaged(&format!("a list of {len} is longer than what is left"))
}

impl<'c> Reader<'c> {
    /// A field's name is copied at each use, so a long one could multiply a file's size.
    const LONGEST_NAME: usize = 1024;

    pub fn new(Columns { names, words, bytes }: &'c Columns) -> Self {
        Reader { names, words, bytes, types: vec![None; names.len()], next: 0 }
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

    fn read_name(&mut self, slot: &mut Cow<'static, str>) -> Read<()> {
        let position = self.word()?;
        self.name(position).map(|name| name.clone_into(slot.to_mut()))
    }

    /// The length of a list whose items take a word or more.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn len(&mut self) -> Read<usize> {
        match self.word()? as usize {
            len if len <= self.words.len() => Ok(len),
            len => Err(too_long(len)),
        }
    }

    /// Reserves nothing by the stated length, so a false one costs no more than the data has.
    #[inline]
    fn list<T>(
        &mut self,
        items: &mut Vec<T>,
        mut read: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<()> {
        for _ in 0..self.len()? {
            items.push(read(self)?);
        }
        Ok(())
    }

    pub fn numbers(&mut self) -> Read<Vec<u32>> {
        let mut numbers = Vec::new();
        self.list(&mut numbers, Self::word).map(|()| numbers)
    }

    #[inline]
    pub fn head(&mut self) -> Read<Head> {
        self.word().map(Head)
    }

    /// Fills `entry` with the rest of a node.
    #[inline]
    pub fn node(&mut self, Head(head): Head, entry: &mut Entry) -> Read<()> {
        entry.clear();
        self.list(&mut entry.operands, |this| Ok(this.next.wrapping_sub(this.word()?)))?;
        if head & 1 == 0 {
            entry.results.push(Some(self.take_number()));
            entry.attributes.clear();
            return Ok(());
        }
        self.list(&mut entry.results, |this| Ok((this.word()? != 0).then(|| this.take_number())))?;
        self.list(&mut entry.counts, Self::word)?;
        self.fields(&mut entry.attributes, 1)?;
        self.list(&mut entry.types, Self::ty)?;
        self.list(&mut entry.ahead, |this| Ok((this.word()?, this.ty()?)))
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
            word if let Some(&Some(ty)) = self.types.get(word as usize >> 1) => Ok(ty),
            word => {
                let ty =
                    self.name(word >> 1)?.parse::<Type>().map_err(|error| error.to_string())?;
                Ok(*self.types[word as usize >> 1].insert(ty))
            }
        }
    }

    /// Reads over `fields`, and so allocates nothing if they have the same shape already.
    pub fn fields(&mut self, fields: &mut Fields, depth: usize) -> Read<()> {
        let len = self.len()?;
        fields.truncate(len);
        for position in 0..len {
            if position == fields.len() {
                fields.push((Cow::default(), Data::Option(None)));
            }
            let (name, data) = &mut fields[position];
            self.read_name(name)?;
            self.data(data, depth)?;
        }
        Ok(())
    }

    fn new_data(&mut self, depth: usize) -> Read<Data> {
        let mut data = Data::Option(None);
        self.data(&mut data, depth).map(|()| data)
    }

    fn data(&mut self, slot: &mut Data, depth: usize) -> Read<()> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        *slot = match self.word()? {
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
            tag::SOME => Data::Option(Some(Box::new(self.new_data(depth + 1)?))),
            tag::LIST => {
                let mut items = Vec::new();
                self.list(&mut items, |this| this.new_data(depth + 1))?;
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
            tag::STRUCT => {
                let mut fields = if let Data::Struct(old) = slot { take(old) } else { Vec::new() };
                self.fields(&mut fields, depth + 1)?;
                Data::Struct(fields)
            }
            tag::VARIANT => {
                let (mut name, mut fields) = match slot {
                    Data::Variant(name, fields) => (take(name), take(fields)),
                    _ => Default::default(),
                };
                self.read_name(&mut name)?;
                self.fields(&mut fields, depth + 1)?;
                Data::Variant(name, fields)
            }
            _ => return Err(damaged("an attribute is of no known kind")),
        };
        Ok(())
    }
}
