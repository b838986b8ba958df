use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::{BitAnd, BitOr, Not, Range, Sub};

use super::Opcodes;

/// A set of a table's opcodes, a bit for each. The table's module has it as `OpcodeSet`.
///
/// `Class::set`, `Opcode::set`, `union`, `intersection` and `difference` work in a `const`:
///
/// ```
/// # node_catalog::catalog! { class Shift; op Left: Shift; op Right: Shift; op Add; op Div; }
/// const LEGAL: OpcodeSet = Class::Shift.set().union(Opcode::Add.set());
/// # fn main() {
/// assert!(LEGAL.contains(Opcode::Left) && !LEGAL.contains(Opcode::Div));
/// # }
/// ```
#[derive(Clone, Copy)]
pub struct OpcodeSet<O: Opcodes>(O::Bits);

macro_rules! combinations {
    ($($(#[$docs:meta])* $name:ident |$a:ident, $b:ident| $word:expr;)*) => {$(
        $(#[$docs])*
        #[must_use]
        pub const fn $name(mut self, other: Self) -> Self {
            let mut index = 0;
            while index < WORDS {
                let ($a, $b) = (self.0[index], other.0[index]);
                self.0[index] = $word;
                index += 1;
            }
            self
        }
    )*};
}

impl<O: Opcodes<Bits = [u64; WORDS]>, const WORDS: usize> OpcodeSet<O> {
    #[doc(hidden)]
    pub const fn from_indices(mut indices: Range<usize>) -> Self {
        let mut words = [0; WORDS];
        while indices.start < indices.end {
            words[indices.start / 64] |= 1 << (indices.start % 64);
            indices.start += 1;
        }
        Self(words)
    }

    combinations! {
        /// The opcodes in either set.
        union |a, b| a | b;
        /// The opcodes in both sets.
        intersection |a, b| a & b;
        /// The opcodes in this set and not in `other`.
        difference |a, b| a & !b;
    }
}

impl<O: Opcodes> OpcodeSet<O> {
    /// The empty set.
    pub const fn new() -> Self {
        Self(O::NO_BITS)
    }

    /// Whether `opcode` is in the set.
    #[inline]
    pub fn contains(&self, opcode: O) -> bool {
        self.0.as_ref()[opcode.index() / 64] >> (opcode.index() % 64) & 1 != 0
    }

    /// Adds `opcode`, and says whether it is new.
    pub fn insert(&mut self, opcode: O) -> bool {
        let added = !self.contains(opcode);
        self.0.as_mut()[opcode.index() / 64] |= 1 << (opcode.index() % 64);
        added
    }

    /// Removes `opcode`, and says whether it was there.
    pub fn remove(&mut self, opcode: O) -> bool {
        let present = self.contains(opcode);
        self.0.as_mut()[opcode.index() / 64] &= !(1 << (opcode.index() % 64));
        present
    }

    /// How many opcodes are in the set.
    pub fn len(&self) -> usize {
        self.0.as_ref().iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether the set has no opcode.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The opcodes, in the order of `Opcode::ALL`.
    pub fn iter(&self) -> impl Iterator<Item = O> + Clone {
        O::ALL.iter().copied().filter(|&opcode| self.contains(opcode))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $name:ident;)*) => {$(
        impl<O: Opcodes<Bits = [u64; WORDS]>, const WORDS: usize> $operator for OpcodeSet<O> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.$name(other)
            }
        }
    )*};
}

operators! {
    BitOr bitor union;
    BitAnd bitand intersection;
    Sub sub difference;
}

impl<O: Opcodes<Bits = [u64; WORDS]>, const WORDS: usize> Not for OpcodeSet<O> {
    type Output = Self;

    fn not(self) -> Self {
        Self::from_indices(0..O::ALL.len()).difference(self)
    }
}

impl<O: Opcodes> Default for OpcodeSet<O> {
    fn default() -> Self {
        Self::new()
    }
}

impl<O: Opcodes> Extend<O> for OpcodeSet<O> {
    fn extend<I: IntoIterator<Item = O>>(&mut self, opcodes: I) {
        for opcode in opcodes {
            self.insert(opcode);
        }
    }
}

impl<O: Opcodes> FromIterator<O> for OpcodeSet<O> {
    fn from_iter<I: IntoIterator<Item = O>>(opcodes: I) -> Self {
        let mut set = Self::new();
        set.extend(opcodes);
        set
    }
}

impl<O: Opcodes> PartialEq for OpcodeSet<O> {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref() == other.0.as_ref()
    }
}

impl<O: Opcodes> Eq for OpcodeSet<O> {}

impl<O: Opcodes> Hash for OpcodeSet<O> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ref().hash(state);
    }
}

impl<O: Opcodes> fmt::Debug for OpcodeSet<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
