//! Nodes in memory: a 28-byte record for each id.
//!
//! - A node with several results has a record for each, with consecutive ids and equal `words`.
//!   Its *first* id stands for it in the index and in use lists.
//! - A replaced or removed id is *retired*. Its record stays readable, and no live node refers to it
//!   once an edit has returned.

pub(crate) mod index;
mod retired;
mod type_lists;

use alloc::vec::Vec;

use self::index::{FarNodes, Links, Place, Recent};
use self::type_lists::TypeLists;
use super::draft::Draft;
use super::edit::uses::Uses;
use super::key::Key;
use crate::table::{
    Table,
    rows::{OpcodeRow, Signature},
};
use crate::{Error, ErrorKind, NodeId, NodeMap, Type};

#[derive(Clone)]
pub(crate) struct Store {
    pub table: &'static Table,
    /// The table's rows, one step nearer.
    pub rows: &'static [OpcodeRow],
    pub records: Vec<Record>,
    /// For each node whose operands are not in its record: its first id and its list of result
    /// types if it may have several results, then its operands, then their counts.
    pub arena: Vec<NodeId>,
    far: FarNodes,
    pub recent: Recent,
    type_lists: TypeLists,
    /// Built at the first question about users, and kept up to date from then on.
    pub uses: LazyUses,
    /// For a live id, the root of the retired ids that now mean it.
    aliases: NodeMap<Option<NodeId>>,
    /// How many ids there are beyond one for each live node.
    pub spare_ids: usize,
    pub id_limit: usize,
    pub has_declared_types: bool,
    /// The last step of every hash. Tests clear it to make all keys collide.
    pub multiplier: u64,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Record {
    /// With `RETIRED` set once the id is.
    pub opcode: u16,
    filter: u16,
    pub ty: Type,
    links: Links,
    /// Up to three operands. Otherwise their offset in the arena, then how many there are. The last
    /// word is the index of the attributes in their pool, if there are any.
    pub words: [NodeId; 3],
}

const _: () = assert!(size_of::<Record>() == 28);

impl Record {
    pub const RETIRED: u16 = 1 << 15;
    pub const PLACEHOLDER: u16 = Record::RETIRED - 1;

    #[inline]
    pub fn new(opcode: u16, ty: Type, words: [NodeId; 3]) -> Record {
        Record { opcode, filter: 0, ty, words, links: Links::NONE }
    }

    #[inline]
    pub fn is_retired(&self) -> bool {
        self.opcode & Record::RETIRED != 0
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

#[derive(Default)]
pub(crate) struct LazyUses(pub spin::Once<Uses>);

impl Clone for LazyUses {
    fn clone(&self) -> Self {
        LazyUses(self.0.get().cloned().map_or_else(spin::Once::new, spin::Once::initialized))
    }
}

impl Store {
    /// A declared type holds its node's id in 31 bits.
    pub const MAX_IDS: usize = i32::MAX as usize;

    pub fn new(table: &'static Table) -> Store {
        Store {
            table,
            rows: table.opcode_rows,
            records: Vec::new(),
            arena: Vec::new(),
            far: FarNodes::new(),
            recent: Recent::new(),
            type_lists: TypeLists::default(),
            uses: LazyUses::default(),
            aliases: NodeMap::new(),
            spare_ids: 0,
            id_limit: Store::MAX_IDS,
            has_declared_types: false,
            multiplier: Store::MULTIPLIER,
        }
    }

    pub fn clear(&mut self) {
        self.records.clear();
        self.arena.clear();
        self.far.clear();
        self.type_lists.clear();
        self.aliases.clear();
        self.uses = LazyUses::default();
        self.spare_ids = 0;
        self.has_declared_types = false;
    }

    #[inline]
    pub fn record(&self, id: NodeId) -> &Record {
        &self.records[id.index()]
    }

    #[inline]
    pub fn is_live(&self, id: NodeId) -> bool {
        self.records.get(id.index()).is_some_and(|record| !record.is_retired())
    }

    #[inline]
    pub fn row(&self, opcode: u16) -> &'static Signature {
        self.rows[usize::from(opcode)].2
    }

    /// The signature of a record's node, unless it is a placeholder.
    #[inline]
    pub fn signature(&self, record: &Record) -> Option<&'static Signature> {
        record.row().map(|opcode| self.row(opcode))
    }

    #[inline]
    pub fn operands<'a>(&'a self, record: &'a Record) -> &'a [NodeId] {
        match self.signature(record) {
            Some(signature) if signature.storage.form.inline => {
                &record.words[..signature.arity.min]
            }
            Some(_) => &self.arena[record.words[0].index()..][..record.words[1].index()],
            None => &[],
        }
    }

    /// The operands, then a count for each optional or variadic one if there are several of those.
    #[inline]
    pub fn key_words<'a>(&'a self, record: &'a Record, signature: &Signature) -> &'a [NodeId] {
        if signature.storage.form.inline {
            return &record.words[..signature.arity.min];
        }
        &self.arena[record.words[0].index()..]
            [..record.words[1].index() + signature.stored_counts()]
    }

    #[inline]
    fn header(&self, record: &Record) -> Option<(NodeId, u32)> {
        self.signature(record).filter(|signature| signature.storage.form.several).map(|_| {
            let offset = record.words[0].index();
            (self.arena[offset - 2], self.arena[offset - 1].0)
        })
    }

    /// The first id of the node that has `id`.
    #[inline]
    pub fn first(&self, id: NodeId) -> NodeId {
        self.header(self.record(id)).map_or(id, |(first, _)| first)
    }

    /// One type for each id of a node. That is `void` if it has no result.
    #[inline]
    pub fn id_types(&self, id: NodeId) -> &[Type] {
        let record = self.record(id);
        match self.header(record).map(|(_, list)| self.type_lists.get(list)) {
            None | Some([]) => core::slice::from_ref(&record.ty),
            Some(types) => types,
        }
    }

    #[inline]
    pub fn result_types(&self, id: NodeId) -> &[Type] {
        let record = self.record(id);
        match self.header(record) {
            Some((_, list)) => self.type_lists.get(list),
            None if self.signature(record).is_some_and(|row| row.results.is_empty()) => &[],
            None => core::slice::from_ref(&record.ty),
        }
    }

    /// Every id of the node that starts at `first`.
    #[inline]
    pub fn ids(&self, first: NodeId) -> impl Iterator<Item = NodeId> + Clone + use<> {
        (first.0..first.0 + self.id_types(first).len() as u32).map(NodeId)
    }

    /// The id by which callers know a node: the first of its results that was not replaced.
    #[inline]
    pub fn handle(&self, first: NodeId) -> Option<NodeId> {
        if self.is_live(first) { Some(first) } else { self.ids(first).find(|&id| self.is_live(id)) }
    }

    /// The first id of every live node and placeholder.
    pub fn firsts(&self) -> impl Iterator<Item = NodeId> + Clone {
        let ids = (0..self.records.len() as u32).map(NodeId);
        ids.filter(|&id| self.first(id) == id && self.handle(id).is_some())
    }

    /// The next id, if `count` more fit.
    #[inline]
    pub fn next_id(&self, count: usize) -> Result<NodeId, Error> {
        if self.records.len() + count > self.id_limit {
            return Err(ErrorKind::OutOfIds(self.id_limit).into());
        }
        Ok(NodeId(self.records.len() as u32))
    }

    #[inline]
    pub fn push(&mut self, record: Record) {
        if self.records.capacity() == 0 {
            // Saves a small graph its first seven reallocations.
            self.records.reserve(256);
        }
        self.records.push(record);
    }

    /// Adds the node of a checked key, and puts it in the index if it has a `place`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn append(
        &mut self,
        key: Key<'_>,
        results: &[Type],
        attributes: u32,
        place: Option<Place>,
    ) -> Result<NodeId, Error> {
        let first = self.next_id(results.len().max(1))?;
        if !key.form.inline {
            self.reserve_words(key.words.len())?;
        }
        let words = self.store_operands(key, results, first, attributes);
        let ty = results.first().copied().unwrap_or(Type::VOID);
        self.has_declared_types |= ty == Type::TYPE;
        self.push(Record::new(key.opcode, ty, words));
        for &ty in results.iter().skip(1) {
            self.records.push(Record::new(key.opcode, ty, words));
            self.spare_ids += 1;
        }
        if let Some(place) = place {
            self.index(place, first);
        }
        Ok(first)
    }

    /// Makes the node at `first` what a checked draft says. It must be outside the index.
    pub fn overwrite(&mut self, first: NodeId, draft: &Draft, attributes: u32) {
        let mut words = self.record(first).words;
        if draft.signature.storage.form.inline || words[1].index() != draft.len {
            words = self.store_operands(draft.key(), &draft.results, first, attributes);
        } else {
            let offset = words[0].index();
            self.arena[offset..][..draft.words.len()].copy_from_slice(&draft.words);
            if draft.signature.storage.form.several {
                self.arena[offset - 1] = NodeId(self.type_lists.intern(&draft.results));
            }
            words[2] = NodeId(attributes);
        }
        self.records[first.index()].words = words;
        for (record, &ty) in self.records[first.index()..].iter_mut().zip(&draft.results) {
            (record.ty, record.words) = (ty, words);
        }
    }

    /// Refuses a draft whose operands would be past what an offset can reach.
    pub fn reserve_operands(&mut self, draft: &Draft) -> Result<(), Error> {
        self.reserve_words(draft.words.len())
    }

    #[inline]
    fn reserve_words(&mut self, count: usize) -> Result<(), Error> {
        if self.arena.len() + count + 2 > u32::MAX as usize {
            return Err(ErrorKind::OutOfIds(self.records.len()).into());
        }
        self.arena.reserve(if self.arena.is_empty() { 240 + count } else { count + 2 });
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_operands(
        &mut self,
        key: Key<'_>,
        results: &[Type],
        first: NodeId,
        attributes: u32,
    ) -> [NodeId; 3] {
        let word = |index, unused| key.words.get(index).copied().unwrap_or(NodeId(unused));
        if key.form.inline {
            return [word(0, 0), word(1, 0), word(2, attributes)];
        }
        if key.form.several {
            self.arena.extend([first, NodeId(self.type_lists.intern(results))]);
        }
        let offset = self.arena.len() as u32;
        self.arena.extend(key.words.iter().copied());
        [offset, key.len as u32, attributes].map(NodeId)
    }
}
