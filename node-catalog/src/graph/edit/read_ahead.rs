//! Reading early what a replacement will need, so that its cache misses overlap. Left to the edit, each
//! would wait for the last. Nothing here changes the graph or an answer.

use core::hint::black_box;

use super::plain::Retargeted;
use crate::{AnyGraph, NodeId};

/// A graph with fewer ids is in the cache anyway.
const LARGE: usize = 1 << 15;

impl AnyGraph {
    #[inline]
    pub(super) fn read_ahead(&mut self, old: NodeId, new: NodeId) {
        if self.id_bound() <= LARGE || !self.has_uses() {
            return;
        }
        self.update_uses();
        let (store, uses) = (&self.store, self.uses());
        // Users mostly come just after a node, and operands just before it. A line holds two ids.
        black_box(
            near(old, [0, 2, 4, 6, 8], |id| store.peek(id) ^ uses.peek(id))
                ^ near(new, [0, -2, -5, -8], |id| store.peek(id))
                ^ near(new, [0, 2, 4], |id| uses.peek(id))
                ^ store.peek_aliases(old)
                ^ store.peek_aliases(new)
                ^ store.peek_chain(old),
        );
        black_box(uses.of(old).take(8).fold(0, |seen, user| {
            let place = Retargeted::new(store, user, old, new).map(|user| user.place);
            seen ^ store.peek_chain(user) ^ place.map_or(0, |place| store.peek_bucket(place))
        }));
    }
}

#[inline(always)]
fn near<const N: usize>(id: NodeId, offsets: [i32; N], peek: impl Fn(NodeId) -> u32) -> u32 {
    offsets.iter().fold(0, |seen, &offset| seen ^ peek(NodeId(id.0.wrapping_add_signed(offset))))
}
