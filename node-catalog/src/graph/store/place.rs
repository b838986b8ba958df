//! Where a key belongs in the index.
//!
//! A node can only equal another user of its youngest operand, its *anchor*. So its hash chooses a
//! bucket within a window that slides along with the anchor. Anchors are mostly recent, which keeps the
//! window in the cache, and the buckets grow without a rehash. Leaves share the first window.

use core::hash::Hasher;

use super::Store;
use crate::attribute::pool::hasher;
use crate::table::rows::Signature;
use crate::{NodeId, Type};

/// A wider window has a repeated node at the head of its chain more often, but every graph must clear one.
pub(super) const WINDOW: usize = 1 << WINDOW_BITS;
const WINDOW_BITS: u32 = 10;
pub(super) const IDS_FOR_A_BUCKET: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(super) bucket: usize,
    /// More of the hash. A record keeps it, so it can be spilled without its key.
    pub(super) tag: u16,
    pub(super) is_leaf: bool,
    /// A leaf that declares a type is spilled from the start, and so costs the same among any number.
    pub(super) is_type: bool,
}

impl Place {
    #[inline(always)]
    fn new(anchor: NodeId, hash: u64, is_leaf: bool) -> Place {
        let bucket = anchor.index() / IDS_FOR_A_BUCKET + (hash >> (64 - WINDOW_BITS)) as usize;
        Place { bucket, tag: (hash >> (48 - WINDOW_BITS)) as u16, is_leaf, is_type: false }
    }

    /// The same place, for a node of this row.
    #[inline(always)]
    pub fn of(self, signature: &Signature) -> Place {
        Place { is_type: self.is_leaf && signature.storage.declares_type, ..self }
    }
}

impl Store {
    /// 2⁶⁴ over the golden ratio, which spreads ids that are close together the most evenly.
    pub const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

    /// The one definition of a key's hash. `words` are the operands, then their counts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn place(&self, opcode: u16, words: &[NodeId], given: &[Type], attributes: u64) -> Place {
        let mix =
            |state: u64, word: u64| (state.rotate_left(26) ^ word).wrapping_mul(self.multiplier);
        let (words, attributes) = match words.len() {
            ..=Rest::FEW => (words, attributes),
            _ => Rest::of(words).shorten(words, attributes),
        };
        let mut state = u64::from(opcode);
        state = given.iter().fold(state, |state, ty| mix(state, ty.0.into()));
        // The first two count in either order, so a hash need not wait to hear whether they commute.
        let (first, anchor, others) = match *words {
            [a, b, ref others @ ..] => {
                let pair = in_order(pack(a, b));
                (pair, unpack(pair)[1], others)
            }
            [a] => (a.0.into(), a, &[][..]),
            [] => (0, NodeId(0), words),
        };
        let (pairs, odd) = others.as_chunks();
        let (mut state, mut anchor) = (state, anchor);
        for &[a, b] in pairs {
            (state, anchor) = (mix(state, pack(a, b)), anchor.max(a.max(b)));
        }
        if let &[word] = odd {
            (state, anchor) = (mix(state, word.0.into()), anchor.max(word));
        }
        // What takes longest to work out comes last.
        Place::new(anchor, mix(state, first ^ attributes), words.is_empty())
    }
}

#[inline(always)]
pub(crate) fn pack(low: NodeId, high: NodeId) -> u64 {
    u64::from(low.0) | u64::from(high.0) << 32
}

#[inline(always)]
pub(crate) fn unpack(pair: u64) -> [NodeId; 2] {
    [NodeId(pair as u32), NodeId((pair >> 32) as u32)]
}

/// A packed pair with the older id low.
#[inline(always)]
pub(crate) fn in_order(pair: u64) -> u64 {
    pair.max(pair.rotate_left(32))
}

/// The hash of many words but for the first two. It is a sum over blocks, so that a block can change
/// without the others being read.
#[derive(Clone, Copy)]
pub(crate) struct Rest(u64);

impl Rest {
    /// Up to this many words are quicker to mix one by one.
    pub(super) const FEW: usize = 18;
    pub(super) const BLOCK: usize = 256;

    pub(super) fn of(words: &[NodeId]) -> Rest {
        let blocks = words[2..].chunks(Rest::BLOCK).enumerate();
        Rest(blocks.fold(0, |sum, (number, block)| sum.wrapping_add(hash_block(number, block))))
    }

    /// Changes one of the words, and their hash with it.
    pub(super) fn set(&mut self, words: &mut [NodeId], position: usize, word: NodeId) {
        let hash = |words: &[NodeId]| {
            let number = position.checked_sub(2)? / Rest::BLOCK;
            Some(hash_block(number, words[2..].chunks(Rest::BLOCK).nth(number)?))
        };
        self.0 = self.0.wrapping_sub(hash(words).unwrap_or(0));
        words[position] = word;
        self.0 = self.0.wrapping_add(hash(words).unwrap_or(0));
    }

    /// Two words and a hash of attributes that have the same place as all of `words` with `attributes`.
    #[inline(always)]
    pub fn shorten(self, words: &[NodeId], attributes: u64) -> (&[NodeId], u64) {
        (&words[..2], attributes ^ self.0)
    }
}

fn hash_block(number: usize, block: &[NodeId]) -> u64 {
    // Four hashers take turns, so that none waits for its last product.
    let (mut states, (rounds, rest)) = ([(); 4].map(|()| hasher()), block.as_chunks::<16>());
    for round in rounds {
        for (state, &[a, b, c, d]) in states.iter_mut().zip(round.as_chunks().0) {
            state.write_u128(u128::from(pack(a, b)) | u128::from(pack(c, d)) << 64);
        }
    }
    let mut state = hasher();
    states.iter().for_each(|part| state.write_u64(part.finish()));
    state.write_usize(number);
    rest.iter().for_each(|word| state.write_u32(word.0));
    state.finish()
}

#[test]
fn blocks_that_trade_places_change_the_hash() {
    let list =
        |a, b| [&[NodeId(0); 2][..], &[NodeId(a); Rest::BLOCK], &[NodeId(b); Rest::BLOCK]].concat();
    assert_ne!(Rest::of(&list(1, 2)).0, Rest::of(&list(2, 1)).0);
}
