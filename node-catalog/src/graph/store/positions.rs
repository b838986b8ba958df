//! Where each operand is in a long list, so that replacing one costs what it would in a short list.

use alloc::vec::Vec;

use super::place::Rest;
use crate::NodeId;
use crate::graph::heads::{END, Heads};

#[derive(Clone)]
pub(super) struct Positions {
    /// For each operand, a chain of its positions through `next`.
    heads: Heads,
    next: Vec<u32>,
    pub rest: Rest,
}

impl Positions {
    /// The first `len` of a key's `words` are its operands.
    pub fn new(words: &[NodeId], len: usize) -> Positions {
        let mut heads = Heads::default();
        heads.reserve(len + 1);
        let next = (0..).zip(&words[..len]).map(|(at, id)| heads.push(id.0, at)).collect();
        Positions { heads, next, rest: Rest::of(words) }
    }

    /// Puts `new` wherever `old` is an operand, and says whether it was one already.
    pub fn substitute(&mut self, words: &mut [NodeId], old: NodeId, new: NodeId) -> bool {
        let had_new = self.heads.get_out_of_line(new.0) != END;
        let mut position = self.heads.cut(old.0, END);
        while let Some(next) = self.next.get_mut(position as usize) {
            self.rest.set(words, position as usize, new);
            position = core::mem::replace(next, self.heads.push(new.0, position));
        }
        had_new
    }
}
