//! Parts of a graph that this crate drops. The code to do so would otherwise be compiled in every user's.

use core::mem::ManuallyDrop;
use core::ops::{Deref, DerefMut};

use super::edit::{Cascade, lazy_uses::LazyUses};
use super::store::operand_lists::OperandLists;
use crate::NodeMap;

#[derive(Clone, Default)]
pub(crate) struct Outlined<T: Release> {
    value: ManuallyDrop<T>,
}

pub(crate) trait Release {
    /// Leaves a value that owns no memory.
    fn release(&mut self);
}

macro_rules! release_to_default {
    ($($ty:ty),*) => {$(
        impl Release for $ty {
            #[inline(never)]
            fn release(&mut self) {
                *self = Self::default();
            }
        }
    )*};
}

release_to_default!(Cascade, LazyUses, NodeMap<u32>, OperandLists);

impl<T: Release> Outlined<T> {
    pub fn new(value: T) -> Self {
        Outlined { value: ManuallyDrop::new(value) }
    }
}

impl<T: Release> Drop for Outlined<T> {
    fn drop(&mut self) {
        self.value.release();
    }
}

impl<T: Release> Deref for Outlined<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Release> DerefMut for Outlined<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
