//! Writing nodes into columns.

use alloc::{borrow::Cow, string::String, string::ToString};

use super::{Columns, tag};
use crate::attribute::{Data, Items, List};
use crate::storage::listing::Entry;
use crate::{NodeId, Type};

/// The address and length of a static name, or else zero and a built-in type.
type Shortcut = (usize, usize);

#[derive(Default)]
pub(crate) struct Writer {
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
    fn word(&mut self, mut word: u32) {
        while word >= 0x80 {
            self.columns.words.push(word as u8 | 0x80);
            word >>= 7;
        }
        self.columns.words.push(word as u8);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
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
        words.iter().for_each(|&word| self.word(word));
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
            Data::List(list) if list.is_empty() => self.tagged(&[tag::LIST, 0], &[]),
            Data::List(List(Items::Any(items))) => {
                self.word(tag::LIST);
                self.list(items, Self::data);
            }
            Data::List(List(Items::Numbers(numbers))) => {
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
