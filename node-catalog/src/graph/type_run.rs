//! Finding the one type of a long list of operands, without reading each one's record again.

use core::ops::Range;

use super::store::{Store, are_within};
use crate::{NodeId, Type};

/// Consecutive ids that are known to have one type. Wide nodes often draw on one such pool.
#[derive(Clone)]
pub(crate) struct TypeRun {
    ids: Range<u32>,
    ty: Type,
}

impl TypeRun {
    pub const EMPTY: TypeRun = TypeRun { ids: 0..0, ty: Type::VOID };

    /// The type of all of `ids`, if they are live and have one.
    #[inline]
    pub fn common_type(&mut self, store: &Store, ids: &[NodeId]) -> Option<Type> {
        // A type changes only by retiring the node that declared it.
        let is_covered = ids.len() > 64 && !store.has_retired_ids && self.covers(store, ids);
        if is_covered { Some(self.ty) } else { store.common_type(ids) }
    }

    /// Grows the run around the first of `ids`, by so little that it is cheap even if no list ever fits.
    fn covers(&mut self, store: &Store, ids: &[NodeId]) -> bool {
        let (first, last, records) = (ids[0], ids[ids.len() - 1], &store.records);
        if !self.ids.contains(&first.0) {
            let Some(record) = records.get(first.index()) else { return false };
            *self = TypeRun { ids: first.0..first.0, ty: record.ty };
        }
        let step = ids.len() / 16;
        let below = records[..self.ids.start as usize].iter().rev().take(step);
        self.ids.start -= below.take_while(|record| record.ty == self.ty).count() as u32;
        let above = records[self.ids.end as usize..].iter().take(step);
        self.ids.end += above.take_while(|record| record.ty == self.ty).count() as u32;
        self.ids.contains(&last.0) && are_within(ids, self.ids.clone())
    }
}
