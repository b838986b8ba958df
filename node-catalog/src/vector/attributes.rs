//! The attribute types of the vector table.

/// How two lanes are compared. Only `Ne` holds if one of them is a NaN.
#[derive(Clone, Copy, Debug, crate::Attribute)]
#[attribute(crate = crate)]
pub enum Comparison {
    // The bits say which of less, equal, greater and unordered make it true.
    /// `a == b`
    Eq = 0b0010,
    /// `a != b`
    Ne = 0b1101,
    /// `a < b`
    Lt = 0b0001,
    /// `a <= b`
    Le = 0b0011,
    /// `a > b`
    Gt = 0b0100,
    /// `a >= b`
    Ge = 0b0110,
}

impl Comparison {
    /// Compares two lanes. It has no branch, so a loop around it becomes vector instructions.
    #[inline]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        let on = |bit: u8| self as u8 >> bit & 1 != 0;
        let (less, equal, greater) = (a < b, a == b, a > b);
        less & on(0) | equal & on(1) | greater & on(2) | !(less | equal | greater) & on(3)
    }

    /// The comparison that is true where this one is false, for integers.
    #[must_use]
    pub const fn negated(self) -> Comparison {
        use Comparison::*;
        match self {
            Eq => Ne,
            Ne => Eq,
            Lt => Ge,
            Le => Gt,
            Gt => Le,
            Ge => Lt,
        }
    }
}

/// Which whole number a float becomes. The numbers are those of x86's `roundps`.
#[derive(Clone, Copy, Debug, crate::Attribute)]
#[attribute(crate = crate)]
pub enum Rounding {
    /// The nearest, and the even one of two.
    Nearest = 0,
    /// The floor.
    Down = 1,
    /// The ceiling.
    Up = 2,
    /// The one toward zero.
    TowardZero = 3,
}
