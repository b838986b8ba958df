//! A node's identity, apart from its attributes.

use alloc::{format, string::String};
use core::ops::Range;

use super::lookup::Lookup;
use super::store::Store;
use crate::table::{
    Count, Operand, Output, Source,
    rows::{Form, Signature},
};
use crate::{NodeId, Type};

/// A request in canonical form: live ids, counted operands, commutative ones in order.
///
/// Its methods are inlined, so a constructor's fixed lengths leave no loop in them.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub opcode: u16,
    pub signature: &'static Signature,
    /// `len` operands, then `Signature::stored_counts` counts.
    pub words: &'a [NodeId],
    pub len: usize,
    /// The operands' types, then the given types.
    pub types: &'a [Type],
    pub form: Form,
    /// Whether the commutative operands traded places, which an error must not show.
    pub swapped: bool,
}

/// What holds a key. Functions that are not inlined take this: a [`Key`] whose address is taken would
/// lose its constant lengths.
pub(crate) trait HasKey {
    fn key(&self) -> Key<'_>;

    /// For a rare path, so that the original can stay in registers.
    fn copy(&self) -> Self
    where
        Self: Sized;
}

impl HasKey for Key<'_> {
    #[inline(always)]
    fn key(&self) -> Key<'_> {
        *self
    }

    #[inline(always)]
    fn copy(&self) -> Self {
        *self
    }
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn operands(self) -> &'a [NodeId] {
        &self.words[..self.len]
    }

    #[inline(always)]
    pub fn given(self) -> &'a [Type] {
        &self.types[self.len..]
    }

    #[inline]
    pub fn spans(self) -> impl Iterator<Item = Range<usize>> {
        self.signature.spans(self.words, self.len)
    }

    /// Where the row's operand at `position` is among the node's.
    #[inline(always)]
    pub fn span(&self, position: usize) -> Range<usize> {
        if self.form.fixed {
            position..position + 1
        } else {
            self.signature.span(self.words, self.len, position)
        }
    }

    #[inline]
    pub fn result_count(self) -> usize {
        let (results, given) = (self.signature.results.len(), self.signature.storage.given);
        if given.max.is_some() { results } else { results - 1 + self.given().len() - given.min }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lookup(self) -> Lookup<'a> {
        let Key { opcode, signature, words, len, form, .. } = self;
        Lookup { opcode, signature, words, len, given: self.given(), form }
    }

    #[inline]
    pub fn commutative_pair(self) -> Option<(usize, usize)> {
        let (a, b) = self.signature.commutative?;
        Some((self.span(a.into()).start, self.span(b.into()).start))
    }

    pub fn name(self, store: &Store) -> &'static str {
        store.table.opcode_at(self.opcode.into()).name()
    }

    /// Names the operand at `position` for an error.
    #[cold]
    pub fn describe_operand(self, position: usize) -> String {
        let mut operands = self.signature.operands.iter().zip(self.spans());
        match operands.find(|(_, span)| span.contains(&position)) {
            Some((operand, span)) if operand.count == Count::Variadic => {
                format!("operand `{}[{}]`", operand.name, position - span.start)
            }
            Some((operand, _)) => format!("operand `{}`", operand.name),
            None => format!("operand {position}"),
        }
    }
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

    pub(crate) fn span(
        &'static self,
        words: &[NodeId],
        len: usize,
        position: usize,
    ) -> Range<usize> {
        self.spans(words, len).nth(position).unwrap_or_default()
    }

    /// Each of the row's operands, with how many of a node's `len` it has. Without `counts`, optional
    /// and variadic ones take what is left over, from the left.
    #[inline]
    pub(crate) fn groups<'a>(
        &self,
        len: usize,
        counts: &'a [u32],
    ) -> impl Iterator<Item = (&'static Operand, usize)> + Clone + use<'a> {
        let (mut spare, mut counts) = (len.saturating_sub(self.arity.min), counts.iter());
        self.operands.iter().map(move |operand| {
            let most = match operand.count {
                Count::One => return (operand, 1),
                Count::Optional => 1,
                Count::Variadic => len,
            };
            let count = counts.next().map_or(spare.min(most), |&count| count as usize);
            spare = spare.saturating_sub(count);
            (operand, count)
        })
    }

    /// The row's operand behind each of a node's `len`, split as by [`Signature::groups`].
    #[inline]
    pub(crate) fn each_operand<'a>(
        &self,
        len: usize,
        counts: &'a [u32],
    ) -> impl Iterator<Item = &'static Operand> + Clone + use<'a> {
        self.groups(len, counts).flat_map(|(operand, count)| core::iter::repeat_n(operand, count))
    }

    /// The row's result behind each of a node's `len`.
    #[inline]
    pub(crate) fn outputs(&'static self, len: usize) -> impl Iterator<Item = &'static Output> {
        self.results.iter().flat_map(move |result| {
            let many = result.source == Source::GivenMany;
            core::iter::repeat_n(result, if many { len + 1 - self.results.len() } else { 1 })
        })
    }

    pub(super) fn has_given(&'static self, results: &[Type], given: &[Type]) -> bool {
        self.given(results).eq(given.iter().copied())
    }

    /// The types among a node's result types that its caller gave.
    #[inline]
    pub(crate) fn given<'a>(&'static self, results: &'a [Type]) -> impl Iterator<Item = Type> + 'a {
        let pairs = self.outputs(results.len()).zip(results);
        pairs.filter(|(result, _)| result.source != Source::Derived).map(|(_, &ty)| ty)
    }
}
