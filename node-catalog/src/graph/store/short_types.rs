//! Each id's type in two bytes, for a large graph whose operands are far from their users.
//!
//! Checking such a request would miss the cache for each operand's record. This table is a twelfth of
//! their size. It costs other graphs more than it saves, so it grows only while operands are scattered.

use alloc::vec::Vec;

use super::{Record, Store};
use crate::{NodeId, Type};

/// An operand is far if this many ids are on either side of it. Inputs and recent nodes stay in the cache.
const FAR: usize = 1 << 12;
/// The records of fewer ids fit in the cache.
const LARGE: usize = 1 << 17;
const SAMPLES: usize = 16;

/// Covers the oldest ids. A built-in type never changes, so only retiring an id does.
#[derive(Clone, Default)]
pub(super) struct ShortTypes(Vec<u16>);

/// For an id that is retired, or whose type is declared or too long. It is no built-in type.
const IN_RECORD: u16 = u16::MAX;

impl ShortTypes {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn forget(&mut self, id: NodeId) {
        self.0.get_mut(id.index()).into_iter().for_each(|short| *short = IN_RECORD);
    }
}

impl Store {
    /// The type of `id`, if it is live.
    #[inline(always)]
    pub fn type_if_live(&self, id: NodeId) -> Option<Type> {
        match self.short_types.0.get(id.index()) {
            Some(&short) if short != IN_RECORD => Some(Type(short.into())),
            _ => self.records.get(id.index()).filter(|it| !it.is_retired()).map(|it| it.ty),
        }
    }

    /// Decides from the latest nodes whether the next will be checked by the table, and if so extends it.
    pub(super) fn review_short_types(&mut self) {
        let len = self.records.len();
        if len < LARGE {
            return;
        }
        let is_far = |id: &NodeId| (FAR..len - FAR).contains(&id.index());
        let has_far = |record: &&Record| self.operands(record).iter().take(3).any(is_far);
        let is_scattered =
            self.records[len - SAMPLES..].iter().filter(has_far).count() > SAMPLES / 2;
        if is_scattered {
            let short = |record: &Record| match record.is_retired() || record.ty.is_declared() {
                true => IN_RECORD,
                false => record.ty.0.try_into().unwrap_or(IN_RECORD),
            };
            let ShortTypes(types) = &mut self.short_types;
            types.extend(self.records[types.len()..].iter().map(short));
        }
        self.set_direct_limit(is_scattered);
    }
}
