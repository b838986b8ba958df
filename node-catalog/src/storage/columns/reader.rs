//! Reading nodes from columns, which may be damaged.

use alloc::borrow::{Cow, ToOwned};
use alloc::{boxed::Box, format, string::String, string::ToString, vec, vec::Vec};
use core::mem::take;

use super::{Columns, tag};
use crate::attribute::{Data, Fields, Numbers};
use crate::storage::{MAX_DEPTH, listing::Entry, too_deep};
use crate::{NodeId, Type, Value};

pub(crate) struct Reader<'c> {
    names: &'c [String],
    words: &'c [u8],
    bytes: &'c [u8],
    /// The types among the names, once they are parsed.
    types: Vec<Option<Type>>,
    /// The number of the next result.
    pub next: u32,
}

/// The first word of a node.
#[derive(Clone, Copy)]
pub(crate) struct Head(u32);

impl Head {
    /// The position of its opcode's name.
    pub fn name(self) -> u32 {
        self.0 >> 1
    }

    /// Whether the node is no more than its operands and one result.
    pub fn is_bare(self) -> bool {
        self.0 & 1 == 0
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
        match *self.words {
            [word @ ..0x80, ref rest @ ..] => {
                self.words = rest;
                Ok(word.into())
            }
            _ => self.long_word(),
        }
    }

    fn long_word(&mut self) -> Read<u32> {
        let mut word = 0;
        for shift in [0, 7, 14, 21, 28] {
            let &byte = self.words.split_off_first().ok_or_else(|| damaged("it ends early"))?;
            word |= u64::from(byte & 0x7f) << shift;
            if let (..0x80, Ok(word)) = (byte, word.try_into()) {
                return Ok(word);
            }
        }
        Err(damaged("a number is too long"))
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
    #[cfg_attr(not(debug_assertions), inline(always))]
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

    /// Appends what `find` makes of the number of each operand.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn operands<T>(
        &mut self,
        operands: &mut Vec<T>,
        find: impl Fn(u32) -> Read<T>,
    ) -> Read<()> {
        self.list(operands, |this| find(this.next.wrapping_sub(this.word()?)))
    }

    /// Fills `entry` with the rest of a node.
    #[inline]
    pub fn node(&mut self, head: Head, entry: &mut Entry) -> Read<()> {
        entry.clear();
        self.operands(&mut entry.operands, Ok)?;
        if head.is_bare() {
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
    pub fn take_number(&mut self) -> u32 {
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
                Data::List(items.into())
            }
            tag::NUMBERS if depth == MAX_DEPTH => return Err(too_deep()),
            tag::NUMBERS => {
                let (len, ty) = (self.word()? as usize, self.ty()?);
                let lane = ty.lane().filter(|_| ty.is_scalar());
                let lane = lane.ok_or_else(|| damaged(&format!("{ty} is not a kind of number")))?;
                let bytes = self.bytes(len.saturating_mul(lane.bytes()))?.into();
                Numbers { lane, bytes }.into_data()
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
