use core::fmt;
use core::ops::{Index, IndexMut};

use super::Opcodes;

/// A `T` for every opcode of a table, in an array. The table's module has it as `OpcodeMap<T>`.
///
/// ```
/// # node_catalog::catalog! { class Shift; op Left: Shift; op Add; }
/// # fn main() {
/// let mut cost = OpcodeMap::from_fn(|opcode| if opcode.is_a(Class::Shift) { 2 } else { 1 });
/// cost[Opcode::Add] += 3;
/// assert_eq!((cost[Opcode::Left], cost[Opcode::Add]), (2, 4));
/// # }
/// ```
pub struct OpcodeMap<O: Opcodes, T>(O::Array<T>);

pub trait PerOpcode<T>: AsRef<[T]> + AsMut<[T]> {
    fn from_fn(element: impl FnMut(usize) -> T) -> Self;
}

impl<T, const N: usize> PerOpcode<T> for [T; N] {
    fn from_fn(element: impl FnMut(usize) -> T) -> Self {
        core::array::from_fn(element)
    }
}

impl<O: Opcodes, T> OpcodeMap<O, T> {
    /// The map with `value(opcode)` for each opcode.
    pub fn from_fn(mut value: impl FnMut(O) -> T) -> Self {
        Self(PerOpcode::from_fn(|index| value(O::ALL[index])))
    }

    /// Each opcode with its value, in the order of `Opcode::ALL`.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (O, &T)> + Clone {
        O::ALL.iter().copied().zip(self.0.as_ref())
    }

    /// Each opcode with its value, to change.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (O, &mut T)> {
        O::ALL.iter().copied().zip(self.0.as_mut())
    }
}

impl<O: Opcodes, T> Index<O> for OpcodeMap<O, T> {
    type Output = T;

    #[inline]
    fn index(&self, opcode: O) -> &T {
        &self.0.as_ref()[opcode.index()]
    }
}

impl<O: Opcodes, T> IndexMut<O> for OpcodeMap<O, T> {
    #[inline]
    fn index_mut(&mut self, opcode: O) -> &mut T {
        &mut self.0.as_mut()[opcode.index()]
    }
}

impl<O: Opcodes, T: Default> Default for OpcodeMap<O, T> {
    fn default() -> Self {
        Self::from_fn(|_| T::default())
    }
}

impl<O: Opcodes, T: Clone> Clone for OpcodeMap<O, T> {
    fn clone(&self) -> Self {
        Self::from_fn(|opcode| self[opcode].clone())
    }
}

impl<O: Opcodes, T: PartialEq> PartialEq for OpcodeMap<O, T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref() == other.0.as_ref()
    }
}

impl<O: Opcodes, T: Eq> Eq for OpcodeMap<O, T> {}

impl<O: Opcodes, T: fmt::Debug> fmt::Debug for OpcodeMap<O, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
