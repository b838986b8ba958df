//! A request in canonical form: live ids, counted operands, commutative ones in order.

use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use super::store::{Record, Store, index::Place};
use crate::table::{Arity, Count, OpcodeInfo, Output, Source, rows::Signature};
use crate::{Error, ErrorKind, NodeId, Type};

/// An opcode, its operands and its given types.
#[derive(Clone, Copy, Debug)]
pub enum Request<'a> {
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
    /// Whether the commutative operands traded places, which an error must not show.
    pub swapped: bool,
    /// Filled by the type check.
    pub results: Vec<Type>,
}

impl Signature {
    /// One flexible operand has whatever is left over. With more, the node stores each one's count.
    #[inline]
    pub(crate) fn stored_counts(&self) -> usize {
        if self.storage.flexible > 1 { self.storage.flexible.into() } else { 0 }
    }

    /// Where each of the row's operands is among a node's `len`.
    #[inline]
    pub(crate) fn spans<'a>(
        &'static self,
        words: &'a [NodeId],
        len: usize,
    ) -> impl Iterator<Item = Range<usize>> + 'a {
        let (mut end, mut counts) = (0, words[len..].iter());
        self.operands.iter().map(move |operand| {
            let start = end;
            end += match operand.count {
                Count::One => 1,
                _ => counts.next().map_or(len - self.arity.min, |count| count.index()),
            };
            start..end
        })
    }

    /// The row's result behind each of a node's `len`.
    #[inline]
    pub(crate) fn outputs(&'static self, len: usize) -> impl Iterator<Item = &'static Output> {
        self.results.iter().flat_map(move |result| {
            let many = result.source == Source::GivenMany;
            core::iter::repeat_n(result, if many { len + 1 - self.results.len() } else { 1 })
        })
    }

    /// The types among a node's result types that its caller gave.
    #[inline]
    pub(crate) fn given<'a>(&'static self, results: &'a [Type]) -> impl Iterator<Item = Type> + 'a {
        let pairs = self.outputs(results.len()).zip(results);
        pairs.filter(|(result, _)| result.source != Source::Derived).map(|(_, &ty)| ty)
    }
}

impl Draft {
    pub fn new() -> Draft {
        static NOTHING: Signature = Signature::new((&[], &[], &[]), &[], &[], None, None, None);
        let (words, types, results) = Default::default();
        Draft { opcode: 0, signature: &NOTHING, words, len: 0, types, swapped: false, results }
    }

    #[inline]
    pub fn operands(&self) -> &[NodeId] {
        &self.words[..self.len]
    }

    #[inline]
    pub fn given(&self) -> &[Type] {
        &self.types[self.len..]
    }

    #[inline]
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.signature.spans(&self.words, self.len)
    }

    /// Takes in a request.
    #[inline]
    pub fn fill(&mut self, store: &Store, request: Request<'_>) -> Result<(), Error> {
        let opcode = request.opcode();
        let signature = store.table.signature(opcode);
        (self.opcode, self.signature) = (opcode, signature);
        self.words.clear();
        self.types.clear();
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
                groups.iter().for_each(|group| self.words.extend_from_slice(group));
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
        self.words.extend_from_slice(store.key_words(record, signature));
        self.results.clear();
        self.results.extend_from_slice(store.result_types(first));
        self.types.clear();
        self.types.extend(self.words[..self.len].iter().map(|&id| store.record(id).ty));
        if signature.storage.given != 0 {
            self.types.extend(signature.given(&self.results));
        }
    }

    /// Follows the replacements of all that a loaded node refers to.
    pub fn follow_replacements(&mut self, store: &Store) {
        self.words[..self.len].iter_mut().for_each(|id| *id = store.resolve(*id));
        for ty in self.types.iter_mut().chain(&mut self.results) {
            *ty = store.resolve_type(*ty);
        }
        self.order_commutative();
    }

    /// The place of this key in the index, if `attributes` (their hash) allow sharing.
    #[inline]
    pub fn place(&self, store: &Store, attributes: Option<u64>) -> Option<Place> {
        let attributes = attributes.filter(|_| self.signature.storage.shared)?;
        Some(store.place(self.opcode, &self.words, self.len, self.given(), attributes))
    }

    /// The node with this key. `same_attributes` is asked about an index into the pool.
    #[inline]
    pub fn find(
        &self,
        store: &Store,
        place: Place,
        mut same_attributes: impl FnMut(u32) -> bool,
    ) -> Option<NodeId> {
        let signature = self.signature;
        store.find(place, |id, record| {
            record.opcode == self.opcode
                && store.key_words(record, signature).iter().eq(&self.words)
                && match self.given() {
                    given if signature.storage.several => {
                        signature.given(store.result_types(id)).eq(given.iter().copied())
                    }
                    given => given.first().is_none_or(|&ty| ty == record.ty),
                }
                && same_attributes(record.attributes())
        })
    }

    /// Names the operand at `position` for an error.
    #[cold]
    pub fn describe_operand(&self, position: usize) -> String {
        let mut operands = self.signature.operands.iter().zip(self.spans());
        match operands.find(|(_, span)| span.contains(&position)) {
            Some((operand, span)) if operand.count == Count::Variadic => {
                format!("operand `{}[{}]`", operand.name, position - span.start)
            }
            Some((operand, _)) => format!("operand `{}`", operand.name),
            None => format!("operand {position}"),
        }
    }

    #[inline]
    fn info(&self, store: &Store) -> OpcodeInfo {
        store.table.opcode_at(self.opcode.into())
    }

    pub fn name(&self, store: &Store) -> &'static str {
        self.info(store).name()
    }

    #[inline]
    fn fill_flat(
        &mut self,
        store: &Store,
        operands: &[NodeId],
        counts: &[u32],
    ) -> Result<(), Error> {
        self.words.extend(operands.iter().copied());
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
        for position in 0..self.len {
            let mut id = self.words[position];
            if !store.is_live(id) {
                let place = || format!("{}: {}", self.name(store), self.describe_operand(position));
                id = store.live(id, place)?;
                self.words[position] = id;
            }
            self.types.push(store.record(id).ty);
        }
        for &ty in given.iter().copied().flatten() {
            let ty = store.live_type(ty, || format!("{}: given type", self.name(store)))?;
            self.types.push(ty);
        }
        self.order_commutative();
        self.signature.storage.given.expect(self.info(store), "given type", self.given().len())
    }

    #[inline]
    fn order_commutative(&mut self) {
        self.swapped = self.commutative_pair().is_some_and(|(a, b)| self.words[a] > self.words[b]);
        if self.swapped {
            self.swap_commutative();
        }
    }

    #[inline]
    pub fn swap_commutative(&mut self) {
        if let Some((a, b)) = self.commutative_pair() {
            self.words.swap(a, b);
            self.types.swap(a, b);
        }
    }

    #[inline]
    pub fn commutative_pair(&self) -> Option<(usize, usize)> {
        let (a, b) = self.signature.commutative?;
        if self.signature.storage.flexible == 0 {
            return Some((a.into(), b.into()));
        }
        Some((self.spans().nth(a.into())?.start, self.spans().nth(b.into())?.start))
    }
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
