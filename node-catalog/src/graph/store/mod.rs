//! Nodes in memory: a 24-byte record for each id.
//!
//! - A node with several results has a record for each, with consecutive ids and equal `words`.
//!   Its *first* id stands for it in the index and in use lists.
//! - A replaced or removed id is *retired*. Its record stays readable, and no live node refers to it
//!   once an edit has returned.

mod back_links;
mod bucket;
mod index;
pub(super) mod operand_lists;
pub(crate) mod place;
mod positions;
mod results;
mod retired;
mod short_types;
mod substitute;
mod type_lists;

use alloc::vec::Vec;
use core::ops::Range;

use self::index::Index;
use self::operand_lists::OperandLists;
use self::place::Place;
use self::short_types::ShortTypes;
use self::type_lists::TypeLists;
use super::edit::lazy_uses::LazyUses;
use super::edit::uses::Uses;
use super::heads::END;
use super::lookup::Lookup;
use super::outlined::Outlined;
use crate::table::{Table, rows::Signature};
use crate::{Error, ErrorKind, NodeId, NodeMap, Type};

#[derive(Clone)]
pub(crate) struct Store {
    pub table: &'static Table,
    /// The table's, one step nearer.
    pub signatures: &'static [&'static Signature],
    pub records: Vec<Record>,
    pub lists: Outlined<OperandLists>,
    index: Index,
    type_lists: TypeLists,
    short_types: ShortTypes,
    pub uses: Outlined<LazyUses>,
    /// For a live id, the root of the retired ids that now mean it, or else `END`. For each of those,
    /// the next in a ring of them all.
    aliases: Outlined<NodeMap<u32>>,
    /// How many ids there are beyond one for each live node.
    pub spare_ids: usize,
    id_limit: usize,
    /// The same, but zero after the first edit and while operands are scattered. With one comparison,
    /// `plain.rs` thus knows that it has an id to give, no retired operand to fear and no back link to keep.
    pub direct_limit: usize,
    pub has_declared_types: bool,
    pub has_retired_ids: bool,
    /// While a copied or loaded loop is open, `check` functions wait for it.
    pub defers_checks: bool,
    /// The last step of every hash. Tests clear it to make all keys collide.
    pub multiplier: u64,
}

/// The first two words are read as one, so they must not straddle a cache line.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(crate) struct Record {
    /// With `RETIRED` set once the id is.
    pub opcode: u16,
    /// With `next`, its part in the index.
    tag: u16,
    pub ty: Type,
    /// Up to three operands. Otherwise the place of their list, then how many there are. The last
    /// word is the index of the attributes in their pool, if there are any.
    pub words: [NodeId; 3],
    next: u32,
}

const _: () = assert!(size_of::<Record>() == 24);

impl Record {
    pub const RETIRED: u16 = 1 << 15;
    pub const PLACEHOLDER: u16 = Record::RETIRED - 1;
    /// The `next` of a live result after a node's first. Only the first is ever in the index.
    const LATER: u32 = END - 1;

    #[inline]
    pub fn new(opcode: u16, ty: Type, words: [NodeId; 3]) -> Record {
        Record { opcode, tag: 0, ty, next: END, words }
    }

    #[inline]
    pub fn is_retired(&self) -> bool {
        self.opcode & Record::RETIRED != 0
    }

    #[inline(always)]
    fn is_live_first(&self) -> bool {
        !self.is_retired() & (self.next != Record::LATER)
    }

    /// The opcode, retired or not, unless this is a placeholder.
    #[inline]
    pub fn row(&self) -> Option<u16> {
        Some(self.opcode & !Record::RETIRED).filter(|&opcode| opcode != Record::PLACEHOLDER)
    }

    #[inline]
    pub fn attributes(&self) -> u32 {
        self.words[2].0
    }
}

impl Store {
    pub const MAX_IDS: usize = Uses::MAX_IDS;

    pub fn new(table: &'static Table) -> Store {
        Store {
            table,
            signatures: table.signatures,
            records: Vec::new(),
            lists: Outlined::default(),
            index: Index::default(),
            type_lists: TypeLists::default(),
            short_types: ShortTypes::default(),
            uses: Outlined::default(),
            aliases: Outlined::new(NodeMap::with_default(END)),
            spare_ids: 0,
            id_limit: Store::MAX_IDS,
            direct_limit: Store::MAX_IDS,
            has_declared_types: false,
            has_retired_ids: false,
            defers_checks: false,
            multiplier: Store::MULTIPLIER,
        }
    }

    pub fn clear(&mut self) {
        self.records.clear();
        self.lists.clear();
        self.index.clear();
        self.type_lists.clear();
        self.short_types.clear();
        self.aliases.clear();
        self.uses = Outlined::default();
        self.spare_ids = 0;
        self.has_declared_types = false;
        self.has_retired_ids = false;
        self.direct_limit = self.id_limit;
    }

    #[inline]
    pub fn id_limit(&self) -> usize {
        self.id_limit
    }

    pub fn set_id_limit(&mut self, limit: usize) {
        self.id_limit = limit.min(Store::MAX_IDS);
        self.set_direct_limit(false);
    }

    fn set_direct_limit(&mut self, is_scattered: bool) {
        let is_edited = self.has_retired_ids || self.index.back_links.are_kept();
        self.direct_limit = if is_scattered || is_edited { 0 } else { self.id_limit };
    }

    #[inline]
    pub fn record(&self, id: NodeId) -> &Record {
        &self.records[id.index()]
    }

    #[inline]
    pub fn is_live(&self, id: NodeId) -> bool {
        self.records.get(id.index()).is_some_and(|record| !record.is_retired())
    }

    /// A word from the record of `id`, for reading ahead.
    #[inline(always)]
    pub fn peek(&self, id: NodeId) -> u32 {
        self.records.get(id.index()).map_or(0, |record| record.next)
    }

    /// Writes the type of each of `ids`, and says whether all are live.
    #[inline(always)]
    pub fn gather(&self, ids: &[NodeId], types: &mut [Type]) -> bool {
        let records = self.records.as_slice();
        for (id, ty) in ids.iter().zip(types) {
            let Some(record) = records.get(id.index()) else { return false };
            *ty = record.ty;
        }
        self.has_none_retired(ids)
    }

    /// The type of all of `ids`, if they are live and have one. It is quicker to test than to gather.
    #[inline]
    pub fn common_type(&self, ids: &[NodeId]) -> Option<Type> {
        let records = self.records.as_slice();
        let ty = records.get(ids.first()?.index())?.ty;
        let has_it = |id: &NodeId| records.get(id.index()).is_some_and(|record| record.ty == ty);
        let (rounds, rest) = ids.as_chunks::<8>();
        let is_common =
            rounds.iter().all(|round| round.iter().all(has_it)) && rest.iter().all(has_it);
        (is_common && self.has_none_retired(ids)).then_some(ty)
    }

    /// Whether all of `ids` are live, without a look at their types.
    #[inline]
    pub fn are_live(&self, ids: &[NodeId]) -> bool {
        are_within(ids, 0..self.records.len() as u32) && self.has_none_retired(ids)
    }

    #[inline(always)]
    fn has_none_retired(&self, ids: &[NodeId]) -> bool {
        !self.has_retired_ids || {
            core::hint::cold_path();
            ids.iter().all(|&id| self.is_live(id))
        }
    }

    #[inline]
    pub fn row(&self, opcode: u16) -> &'static Signature {
        self.signatures[usize::from(opcode)]
    }

    /// The signature of a record's node, unless it is a placeholder.
    #[inline]
    pub fn signature(&self, record: &Record) -> Option<&'static Signature> {
        record.row().map(|opcode| self.row(opcode))
    }

    /// The pool that has a record's attributes, if it has any.
    #[inline]
    pub fn pool(&self, record: &Record) -> Option<u16> {
        self.signature(record)?.storage.pool
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn operands<'a>(&'a self, record: &'a Record) -> &'a [NodeId] {
        match self.signature(record) {
            Some(signature) if signature.storage.form.inline => {
                &record.words[..signature.arity.min]
            }
            Some(_) => &self.lists.get(&record.words)[..record.words[1].index()],
            None => &[],
        }
    }

    /// Copies a whole record's words and drops the spare ones, since a loop would be mispredicted.
    #[inline(always)]
    pub fn append_operands(&self, record: &Record, found: &mut Vec<NodeId>) {
        match self.signature(record) {
            Some(signature) if signature.storage.form.inline => {
                let len = found.len() + signature.arity.min;
                found.extend_from_slice(&record.words);
                found.truncate(len);
            }
            _ => found.extend_from_slice(self.operands(record)),
        }
    }

    /// The operands, then a count for each optional or variadic one if there are several of those.
    #[inline]
    pub fn key_words<'a>(&'a self, record: &'a Record, signature: &Signature) -> &'a [NodeId] {
        if signature.storage.form.inline {
            return &record.words[..signature.arity.min];
        }
        &self.lists.get(&record.words)[..record.words[1].index() + signature.stored_counts()]
    }

    /// The next id, if `count` more fit.
    #[inline]
    pub fn next_id(&self, count: usize) -> Result<NodeId, Error> {
        if self.records.len() + count > self.id_limit {
            return Err(out_of_ids(self.id_limit));
        }
        Ok(NodeId(self.records.len() as u32))
    }

    #[inline]
    pub fn push(&mut self, record: Record) {
        if self.records.len() == self.records.capacity() {
            core::hint::cold_path();
            // Saves a small graph its first eight reallocations.
            self.records.reserve(512);
        }
        self.records.push(record);
        if self.uses.are_current() {
            core::hint::cold_path();
            self.uses.set_aside();
        }
    }

    /// Adds the node of a checked key, and puts it in the index if it has a `place`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn append(
        &mut self,
        key: Lookup<'_>,
        results: &[Type],
        attributes: u32,
        place: Option<Place>,
    ) -> Result<NodeId, Error> {
        let first = self.next_id(results.len().max(1))?;
        if !key.form.inline && !self.lists.has_room() {
            return Err(out_of_ids(self.records.len()));
        }
        // Before any other write, so that the optimiser still knows what the search has read.
        let (tag, next) = match place {
            Some(place) => self.admit(place, first),
            None => (0, END),
        };
        let words = self.store_operands(key, results, first, attributes);
        let ty = results.first().copied().unwrap_or(Type::VOID);
        if results.contains(&Type::TYPE) {
            core::hint::cold_path();
            self.has_declared_types = true;
        }
        self.push(Record { opcode: key.opcode, tag, ty, next, words });
        if let [_, others @ ..] = results {
            let later = |&ty| Record { opcode: key.opcode, tag: 0, ty, next: Record::LATER, words };
            self.records.extend(others.iter().map(later));
            self.spare_ids += others.len();
        }
        Ok(first)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_operands(
        &mut self,
        key: Lookup<'_>,
        results: &[Type],
        first: NodeId,
        attributes: u32,
    ) -> [NodeId; 3] {
        let word = |index, unused| key.words.get(index).copied().unwrap_or(NodeId(unused));
        if key.form.inline {
            return [word(0, 0), word(1, 0), word(2, attributes)];
        }
        let tail = match key.form.several {
            true => &[first, NodeId(self.type_lists.intern(results))][..],
            false => &[],
        };
        [self.lists.push(key.len, key.words, tail), NodeId(key.len as u32), NodeId(attributes)]
    }
}

/// Tests sign bits, which every processor has vector instructions for. `range` is one of valid ids.
#[inline(always)]
pub(super) fn are_within(ids: &[NodeId], range: Range<u32>) -> bool {
    let signs = |(below, under), id: &NodeId| {
        (below & id.0.wrapping_sub(range.end), under | id.0.wrapping_sub(range.start))
    };
    let (below, under): (u32, u32) = ids.iter().fold((u32::MAX, 0), signs);
    (below & !under) >> 31 == 1
}

#[cold]
fn out_of_ids(limit: usize) -> Error {
    ErrorKind::OutOfIds(limit).into()
}
