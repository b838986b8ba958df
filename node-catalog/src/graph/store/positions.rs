//! Where each operand is in a long list, so that replacing one costs what it would in a short list.

use alloc::vec::Vec;
use core::iter::successors;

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
        let head = self.heads.cut(old.0, END);
        let chain = |at: usize| Some(at).filter(|&at| at < self.next.len());
        let positions = successors(chain(head as usize), |&at| chain(self.next[at] as usize));
        let Some((others, last)) = positions.clone().enumerate().last() else { return had_new };
        if others * Rest::BLOCK < words.len() {
            positions.for_each(|at| self.rest.set(words, at, new));
        } else {
            positions.for_each(|at| words[at] = new);
            self.rest = Rest::of(words);
        }
        self.next[last] = self.heads.push(new.0, head);
        had_new
    }
}
