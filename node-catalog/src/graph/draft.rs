//! Requests of any length, and the buffers in which they become a [`Key`].

use alloc::{format, vec::Vec};

use super::key::Key;
use super::store::{Record, Store, place::Place};
use super::type_run::TypeRun;
use crate::table::{Arity, Count, OpcodeInfo, TypeRule, rows::Signature};
use crate::{Error, ErrorKind, NodeId, Type};

/// An opcode, its operands and its given types.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Request<'a> {
    /// Optional and variadic operands take what is left over, from the left.
    Flat(u16, &'a [NodeId], &'a [Type]),
    /// A slice for each operand of the row, and any number of slices of types.
    Grouped(u16, &'a [&'a [NodeId]], &'a [&'a [Type]]),
    /// With the count of each optional or variadic operand.
    Counted(u16, &'a [NodeId], &'a [Type], &'a [u32]),
}

impl<'a> Request<'a> {
    /// Without `counts`, optional and variadic operands take what is left over.
    pub(crate) fn counted(
        opcode: u16,
        operands: &'a [NodeId],
        given: &'a [Type],
        counts: &'a [u32],
    ) -> Self {
        match counts {
            [] => Request::Flat(opcode, operands, given),
            _ => Request::Counted(opcode, operands, given, counts),
        }
    }

    #[inline]
    pub(crate) fn opcode(self) -> u16 {
        let (Self::Flat(opcode, ..) | Self::Grouped(opcode, ..) | Self::Counted(opcode, ..)) = self;
        opcode
    }
}

/// The buffers are reused, so a request for an existing node allocates nothing.
#[derive(Clone)]
pub(crate) struct Draft {
    pub opcode: u16,
    pub signature: &'static Signature,
    /// `len` operands, then `Signature::stored_counts` counts.
    pub words: Vec<NodeId>,
    pub len: usize,
    /// The operands' types, then the given types.
    pub types: Vec<Type>,
    pub swapped: bool,
    /// Filled by the type check.
    pub results: Vec<Type>,
    pub run: TypeRun,
}

impl Draft {
    #[inline]
    pub fn new() -> Draft {
        static NOTHING: Signature = Signature::new((&[], &[], &[]), &[], &[], None, None, None);
        let (words, types, results) = Default::default();
        Draft {
            opcode: 0,
            signature: &NOTHING,
            words,
            len: 0,
            types,
            swapped: false,
            results,
            run: TypeRun::EMPTY,
        }
    }

    #[inline]
    pub fn given(&self) -> &[Type] {
        &self.types[self.len..]
    }

    #[inline]
    pub fn key(&self) -> Key<'_> {
        let Draft { opcode, signature, len, swapped, .. } = *self;
        Key {
            opcode,
            signature,
            words: &self.words,
            len,
            types: &self.types,
            form: signature.storage.form,
            swapped,
        }
    }

    /// The key, and room for its result types.
    #[inline]
    pub fn split(&mut self) -> (Key<'_>, &mut [Type]) {
        self.results.resize(self.key().result_count(), Type::VOID);
        let Draft {
            opcode, signature, len, swapped, ref words, ref types, ref mut results, ..
        } = *self;
        (
            Key { opcode, signature, words, len, types, form: signature.storage.form, swapped },
            results,
        )
    }

    /// Takes in a request.
    #[inline]
    pub fn fill(&mut self, store: &Store, request: Request<'_>) -> Result<(), Error> {
        let opcode = request.opcode();
        let signature = store.row(opcode);
        (self.opcode, self.signature) = (opcode, signature);
        self.words.clear();
        self.make_room();
        match request {
            Request::Flat(_, operands, given) => {
                self.fill_flat(store, operands, &[])?;
                self.settle(store, &[given])
            }
            Request::Counted(_, operands, given, counts) => {
                self.fill_flat(store, operands, counts)?;
                self.settle(store, &[given])
            }
            Request::Grouped(_, groups, given) => {
                groups.iter().for_each(|group| append(&mut self.words, group));
                self.len = self.words.len();
                if signature.stored_counts() > 0 {
                    let pairs = signature.operands.iter().zip(groups);
                    let flexible = pairs.filter(|(operand, _)| operand.count != Count::One);
                    self.words.extend(flexible.map(|(_, group)| NodeId::from_index(group.len())));
                }
                self.settle(store, given)
            }
        }
    }

    /// Takes in a stored node as it is, retired ids and all.
    pub fn load(&mut self, store: &Store, first: NodeId, signature: &'static Signature) {
        let record = store.record(first);
        (self.opcode, self.signature) = (record.opcode & !Record::RETIRED, signature);
        self.len = store.operands(record).len();
        self.words.clear();
        self.results.clear();
        if signature.storage.form.inline {
            store.append_operands(record, &mut self.words);
            self.results.extend(signature.results.first().map(|_| record.ty));
        } else {
            self.words.extend_from_slice(store.key_words(record, signature));
            self.results.extend_from_slice(store.result_types(first));
        }
        self.types.clear();
        self.types.extend(self.words[..self.len].iter().map(|&id| store.record(id).ty));
        store.given_types(first, signature, &mut self.types);
    }

    #[inline]
    pub fn place(&self, store: &Store, attributes: Option<u64>) -> Option<Place> {
        self.key().lookup().place(store, attributes)
    }

    #[inline]
    pub fn find(&self, store: &Store, place: Place, same: impl Fn(u32) -> bool) -> Option<NodeId> {
        self.key().lookup().find(store, place, same)
    }

    /// Room for any request that [`Short`](super::short::Short) could take.
    #[inline]
    pub fn make_room(&mut self) {
        if self.results.capacity() < 16 {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.words.reserve(16);
        self.types.reserve(16);
        self.results.reserve(16);
    }

    #[inline]
    fn info(&self, store: &Store) -> OpcodeInfo {
        store.table.opcode_at(self.opcode.into())
    }

    #[inline]
    fn fill_flat(
        &mut self,
        store: &Store,
        operands: &[NodeId],
        counts: &[u32],
    ) -> Result<(), Error> {
        append(&mut self.words, operands);
        self.len = operands.len();
        if self.signature.arity == self.len && counts.is_empty() {
            return Ok(());
        }
        let is_stored = self.signature.stored_counts() > 0;
        operand_counts(self.info(store), self.len, counts, |count| {
            self.words.extend(is_stored.then_some(NodeId(count)))
        })
    }

    /// Resolves ids and gathers types.
    #[inline]
    fn settle(&mut self, store: &Store, given: &[&[Type]]) -> Result<(), Error> {
        self.types.resize(self.len, Type::VOID);
        let are_live = match self.len {
            ..=32 => store.gather(&self.words[..self.len], &mut self.types),
            _ => self.gather_long(store),
        };
        given.iter().for_each(|&types| self.types.extend(types.iter().copied()));
        if !are_live || !self.given().iter().all(|&ty| store.is_current(ty)) {
            settle(store, self.opcode, &mut self.words, self.len, &mut self.types)?;
        }
        self.order_commutative();
        self.signature.storage.given.expect(self.info(store), "given type", self.given().len())
    }

    /// Leaves whatever was there as the types of `any` operands, if nothing will look at them.
    fn gather_long(&mut self, store: &Store) -> bool {
        let may_skip = self.signature.storage.hooks.is_none();
        let mut are_live = true;
        let spans = self.signature.spans(&self.words, self.len);
        for (operand, span) in self.signature.operands.iter().zip(spans) {
            let ids = &self.words[span.clone()];
            if may_skip && operand.ty == TypeRule::Any {
                are_live &= store.are_live(ids);
            } else if let Some(ty) = self.run.common_type(store, ids) {
                self.types[span].fill(ty);
            } else {
                are_live &= store.gather(ids, &mut self.types[span]);
            }
        }
        are_live
    }

    #[inline]
    pub fn order_commutative(&mut self) {
        let pair = self.commutative_pair().filter(|&(a, b)| self.words[a] > self.words[b]);
        self.swapped = pair.is_some();
        if let Some((a, b)) = pair {
            self.words.swap(a, b);
            self.types.swap(a, b);
        }
    }

    #[inline]
    pub fn commutative_pair(&self) -> Option<(usize, usize)> {
        self.key().commutative_pair()
    }
}

/// A call to `memcpy` costs more than a few ids take to copy, and less than many do.
#[inline(always)]
fn append(words: &mut Vec<NodeId>, ids: &[NodeId]) {
    if ids.len() > 32 { words.extend_from_slice(ids) } else { words.extend(ids.iter().copied()) }
}

/// Follows the replacements of the first `len` of `words`, and of the given types after theirs.
#[cold]
fn settle(
    store: &Store,
    opcode: u16,
    words: &mut [NodeId],
    len: usize,
    types: &mut [Type],
) -> Result<(), Error> {
    let (signature, name) = (store.row(opcode), store.table.opcode_at(opcode.into()).name());
    for position in 0..len {
        let key = Key {
            opcode,
            signature,
            words,
            len,
            types,
            form: signature.storage.form,
            swapped: false,
        };
        words[position] = store
            .live(words[position], || format!("{name}: {}", key.describe_operand(position)))?;
        types[position] = store.record(words[position]).ty;
    }
    for ty in &mut types[len..] {
        *ty = store.live_type(*ty, || format!("{name}: given type"))?;
    }
    Ok(())
}

/// Checks that `len` operands fit a row, and gives `each` the count of each optional or variadic one:
/// those `stated`, or else what is left over, from the left.
pub(super) fn operand_counts(
    opcode: OpcodeInfo,
    len: usize,
    stated: &[u32],
    mut each: impl FnMut(u32),
) -> Result<(), Error> {
    let exactly = |count| Arity { min: count, max: Some(count) };
    opcode.arity().expect(opcode, "operand", len)?;
    if !stated.is_empty() {
        exactly(opcode.signature().storage.flexible.into()).expect(
            opcode,
            "operand count",
            stated.len(),
        )?;
    }
    let mut total = opcode.arity().min;
    for (position, operand) in
        opcode.operands().iter().filter(|operand| operand.count != Count::One).enumerate()
    {
        let allowed = Arity { min: 0, max: (operand.count == Count::Optional).then_some(1) };
        let left = len.saturating_sub(total);
        let count = stated
            .get(position)
            .map_or(left.min(allowed.max.unwrap_or(left)), |&count| count as usize);
        allowed.expect(opcode, "optional operand", count)?;
        total = total.saturating_add(count);
        each(count as u32);
    }
    exactly(total).expect(opcode, "operand", len)
}

impl Arity {
    #[inline]
    pub(super) fn expect(
        self,
        opcode: OpcodeInfo,
        what: &'static str,
        found: usize,
    ) -> Result<(), Error> {
        if self.allows(found) {
            return Ok(());
        }
        Err(ErrorKind::WrongCount { opcode: opcode.name(), what, expected: self, found }.into())
    }
}
