//! The parts of a row: operands, attributes, results and properties.

use core::fmt;

use crate::{Lane, Type};

/// A value that a node takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// The name in the table.
    pub name: &'static str,
    /// The types that it may have.
    pub ty: TypeRule,
    /// How many values it stands for.
    pub count: Count,
}

/// A result of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output {
    /// The name in the table, or `result` if the row has just one.
    pub name: &'static str,
    /// The types that it may have.
    pub ty: TypeRule,
    /// Who chooses its type.
    pub source: Source,
}

/// Who chooses the type of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// It follows from the row: from the operands, a constant's value or an `infer` function.
    Derived,
    /// `given`: the caller passes it.
    Given,
    /// `given*`: the caller passes any number, and the node has a result for each.
    GivenMany,
}

/// How many values an operand stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// Exactly one.
    One,
    /// `?`: one or none.
    Optional,
    /// `*`: any number.
    Variadic,
}

/// An operand or result type as a row writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeRule {
    /// `vec`: the row's lane as a vector.
    Vec,
    /// `lane`: the row's lane as a scalar.
    Lane,
    /// `num`: the row's lane as a scalar or a vector.
    Num,
    /// `mask` or `vec<i32>`: as long as `vec` (or `num`, in a row with no `vec`), with this lane.
    Like(Lane),
    /// `wide`: the size of `vec`, with lanes twice as wide.
    Wide,
    /// `narrow`: the size of `vec`, with lanes half as wide.
    Narrow,
    /// `T`: any one type, the same throughout the row.
    Same,
    /// `any`: any type at all.
    Any,
    /// This type alone.
    Fixed(Type),
    /// A declared type of this kind.
    Kind {
        /// The `type` row or class.
        name: &'static str,
        /// The index of its first opcode.
        first: u16,
        /// How many opcodes it has.
        len: u16,
    },
}

impl TypeRule {
    /// Whether the type has the row's own lane: `vec`, `lane`, `num` or `T`.
    pub const fn binds_lane(self) -> bool {
        matches!(self, TypeRule::Vec | TypeRule::Lane | TypeRule::Num | TypeRule::Same)
    }

    /// Whether every type that the rule allows is a scalar.
    pub const fn is_scalar(self) -> bool {
        match self {
            TypeRule::Fixed(ty) => ty.is_scalar(),
            rule => matches!(rule, TypeRule::Lane),
        }
    }
}

impl fmt::Display for TypeRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            TypeRule::Vec => "vec",
            TypeRule::Lane => "lane",
            TypeRule::Num => "num",
            TypeRule::Like(Lane::Bool) => "mask",
            TypeRule::Like(lane) => return write!(f, "vec<{lane}>"),
            TypeRule::Wide => "wide",
            TypeRule::Narrow => "narrow",
            TypeRule::Same => "T",
            TypeRule::Any => "any",
            TypeRule::Fixed(ty) => return ty.fmt(f),
            TypeRule::Kind { name, .. } => name,
        })
    }
}

/// A Rust value that a node carries. An operand of type `type` is stored, and listed, as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttributeInfo {
    /// The name in the table.
    pub name: &'static str,
    /// The Rust type as the table writes it.
    pub ty: &'static str,
    /// Its part in the node's identity.
    pub role: KeyRole,
    /// Whether some of its values stop sharing (`#[unique_if]`).
    pub unique_if: bool,
    /// Whether it has no text or stored form (`#[opaque]`).
    pub opaque: bool,
}

/// An attribute's part in a node's identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyRole {
    /// Another value makes another node.
    Key,
    /// Requests that differ only here give one node, by this rule: `min`, `max`, `and`, `or`,
    /// `keep` or `with`.
    Merge(&'static str),
}

/// A fact about an opcode that the runtime acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// Two operands can trade places, so the graph keeps them ordered by id.
    Commutative,
    /// It reads memory. It is shared only if it has a `memory` operand.
    Reads,
    /// It writes memory. It is shared only if it has a `memory` operand, and is never dropped.
    Writes,
    /// It may trap, so it is never dropped.
    Traps,
    /// It is never shared.
    Unique,
    /// A cycle may pass through it, as through a phi.
    Cyclic,
    /// Its value is the input that its first attribute numbers.
    Input,
    /// Its value is its first attribute.
    Constant,
}

impl Property {
    /// Every property.
    pub const ALL: &[Property] = {
        use Property::*;
        &[Commutative, Reads, Writes, Traps, Unique, Cyclic, Input, Constant]
    };

    /// The name that tables use.
    pub const fn name(self) -> &'static str {
        ["commutative", "reads", "writes", "traps", "unique", "cyclic", "input", "constant"]
            [self as usize]
    }
}

/// How many operands an opcode takes. It equals a number if that is the only count allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arity {
    /// The fewest.
    pub min: usize,
    /// The most, or `None` with a variadic operand.
    pub max: Option<usize>,
}

impl Arity {
    /// Whether `count` operands are allowed.
    #[inline]
    pub const fn allows(self, count: usize) -> bool {
        count >= self.min && !matches!(self.max, Some(max) if count > max)
    }
}

impl PartialEq<usize> for Arity {
    fn eq(&self, count: &usize) -> bool {
        self.min == *count && self.max == Some(*count)
    }
}

impl fmt::Display for Arity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.max {
            None => write!(f, "at least {}", self.min),
            Some(max) if max == self.min => write!(f, "{max}"),
            Some(max) => write!(f, "{} to {max}", self.min),
        }
    }
}
