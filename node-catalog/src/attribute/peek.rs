//! How a meaning or a rule sees an attribute: by value if it is `Copy`, otherwise by reference.
//!
//! `(&Peek(&value)).peek()` finds [`PeekCopy`] first where that applies, since it needs no further
//! borrow.

#[derive(Debug)]
pub struct Peek<'a, T>(pub &'a T);

pub trait PeekCopy<T> {
    fn peek(&self) -> T;
}

impl<T: Copy> PeekCopy<T> for Peek<'_, T> {
    #[inline(always)]
    fn peek(&self) -> T {
        *self.0
    }
}

pub trait PeekReference<'a, T> {
    fn peek(&self) -> &'a T;
}

impl<'a, T> PeekReference<'a, T> for &Peek<'a, T> {
    #[inline(always)]
    fn peek(&self) -> &'a T {
        self.0
    }
}
