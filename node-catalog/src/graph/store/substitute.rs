//! Changing a stored node, which must be outside the index.

use alloc::vec::Vec;

use super::{Store, operand_lists};
use crate::graph::draft::Draft;
use crate::{NodeId, Type};

impl Store {
    /// Puts `new` wherever `old` is an operand, and says whether it was one already.
    #[inline]
    pub fn substitute(&mut self, first: NodeId, old: NodeId, new: NodeId) -> bool {
        let record = *self.record(first);
        let Some(signature) = self.signature(&record) else { return false };
        let (len, is_inline) = (self.operands(&record).len(), signature.storage.form.inline);
        let had_new = match is_inline {
            true => {
                operand_lists::substitute(&mut self.records[first.index()].words[..len], old, new)
            }
            false => {
                self.lists.substitute(&record.words, len + signature.stored_counts(), old, new)
            }
        };
        if let Some((a, b)) = signature.commutative {
            let words = self.key_words(self.record(first), signature);
            let [a, b] = [a, b].map(|operand| signature.span(words, len, operand.into()).start);
            match is_inline {
                _ if words[a] <= words[b] => {}
                true => self.records[first.index()].words.swap(a, b),
                false => self.lists.get_mut(&record.words).swap(a, b),
            }
        }
        had_new
    }

    /// Gives each result of a node or placeholder the live type that its own means.
    pub fn follow_result_types(&mut self, first: NodeId) {
        let (record, before) = (*self.record(first), self.result_types(first));
        let types: Vec<Type> = before.iter().map(|&ty| self.resolve_type(ty)).collect();
        if types == before {
            return;
        }
        if let Some(signature) = self.signature(&record).filter(|row| row.storage.form.several) {
            let tail = record.words[1].index() + signature.stored_counts();
            self.lists.get_mut(&record.words)[tail + 1] = NodeId(self.type_lists.intern(&types));
        }
        self.records[first.index()..].iter_mut().zip(types).for_each(|(it, ty)| it.ty = ty);
    }

    /// Gives a node the operands of a checked draft that has its types.
    pub fn overwrite(&mut self, first: NodeId, draft: &Draft) {
        let (record, form) = (*self.record(first), draft.signature.storage.form);
        let [place, len, attributes] = record.words;
        if form.inline {
            self.records[first.index()].words[..draft.len].copy_from_slice(&draft.words);
        } else if len.index() == draft.len {
            self.lists.get_mut(&record.words)[..draft.words.len()].copy_from_slice(&draft.words);
        } else {
            let ids = self.ids(first);
            let header = self.header(&record).map(|(first, types)| [first, NodeId(types)]);
            let place = self.lists.resize(place, &draft.words, header.as_slice().as_flattened());
            let words = [place, NodeId::from_index(draft.len), attributes];
            ids.for_each(|id| self.records[id.index()].words = words);
        }
    }
}
