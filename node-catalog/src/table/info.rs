//! Opcodes and classes of any table, for code that does not know its enums.

use core::{fmt, ops::Range, ptr};

use super::TypeRule;
use super::rows::{ClassRow, OpcodeRow, Signature};
use super::{Arity, AttributeInfo, Count, KeyRole, Operand, Output, Property, Source, Table};
use crate::{Lane, LaneSet};

/// An opcode of any table. It prints as its row, with all that it inherits.
#[derive(Clone, Copy)]
pub struct OpcodeInfo {
    pub(crate) table: &'static Table,
    pub(crate) index: u16,
}

/// A class of any table: a `class` row, a family, or an `op` that is a parent.
#[derive(Clone, Copy)]
pub struct ClassInfo {
    pub(crate) table: &'static Table,
    pub(crate) index: u16,
}

const fn class_or_none(table: &'static Table, index: u16) -> Option<ClassInfo> {
    if index == u16::MAX { None } else { Some(ClassInfo { table, index }) }
}

impl OpcodeInfo {
    #[inline]
    const fn row(self) -> &'static OpcodeRow {
        &self.table.opcode_rows[self.index as usize]
    }

    #[inline]
    pub(crate) const fn signature(self) -> &'static Signature {
        self.table.signature(self.index)
    }

    /// The position in `Opcode::ALL`.
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// The name, with the lane suffix for a member of a family.
    #[inline]
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    /// The row's doc comment.
    pub const fn docs(self) -> &'static str {
        self.row().1
    }

    /// The family, for a member of one, or else the row's parent.
    pub const fn parent(self) -> Option<ClassInfo> {
        class_or_none(self.table, self.row().2)
    }

    /// Whether the opcode is in `class` or in one of its descendants.
    pub fn is_a(self, class: ClassInfo) -> bool {
        ptr::eq(self.table, class.table) && class.opcode_indices().contains(&self.index())
    }

    /// The lane, if the opcode has exactly one.
    pub const fn lane(self) -> Option<Lane> {
        self.lanes().single()
    }

    /// The lanes that the row names. If it names none, `vec`, `lane` and `num` take any.
    pub const fn lanes(self) -> LaneSet {
        self.signature().lanes
    }

    /// The operands that are nodes.
    pub const fn operands(self) -> &'static [Operand] {
        self.signature().operands
    }

    /// How many nodes it takes as operands.
    pub const fn arity(self) -> Arity {
        self.signature().arity
    }

    /// The attributes, and the operands that are types.
    pub const fn attributes(self) -> &'static [AttributeInfo] {
        self.signature().attributes
    }

    /// The results. A `type` row has one, of type [`Type::TYPE`](crate::Type::TYPE).
    pub const fn results(self) -> &'static [Output] {
        self.signature().results
    }

    /// Whether this comes from a `type` row.
    pub const fn declares_type(self) -> bool {
        self.signature().storage.declares_type
    }

    /// Whether the opcode has `property`.
    #[inline]
    pub const fn has(self, property: Property) -> bool {
        self.signature().has(property)
    }

    /// The opcode's properties.
    pub fn properties(self) -> impl Iterator<Item = Property> + Clone {
        Property::ALL.iter().copied().filter(move |&property| self.has(property))
    }

    /// The positions in [`OpcodeInfo::operands`] of the two that commute.
    pub const fn commutative(self) -> Option<(usize, usize)> {
        match self.signature().commutative {
            Some((a, b)) => Some((a as usize, b as usize)),
            None => None,
        }
    }

    /// Whether equal requests give one node, unless a `#[unique_if]` attribute says otherwise.
    pub const fn is_shareable(self) -> bool {
        self.signature().storage.shared
    }

    /// The stable code.
    #[inline]
    pub const fn code(self) -> Option<u32> {
        if self.table.codes.is_empty() { None } else { self.table.codes[self.index()] }
    }
}

impl ClassInfo {
    const fn row(self) -> &'static ClassRow {
        &self.table.class_rows[self.index as usize]
    }

    /// The position in `Class::ALL`.
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// The name.
    pub const fn name(self) -> &'static str {
        self.row().name
    }

    /// The row's doc comment.
    pub const fn docs(self) -> &'static str {
        self.row().docs
    }

    /// The parent.
    pub const fn parent(self) -> Option<ClassInfo> {
        class_or_none(self.table, self.row().parent)
    }

    /// Whether this is `class` or one of its descendants.
    pub fn is_a(self, class: ClassInfo) -> bool {
        ptr::eq(self.table, class.table) && class.has_descendant(self.index())
    }

    #[doc(hidden)]
    pub const fn has_descendant(self, index: usize) -> bool {
        self.index() <= index && index < self.row().end as usize
    }

    /// The classes whose parent this is.
    pub fn children(self) -> impl Iterator<Item = ClassInfo> + Clone {
        let within = move |index| (index < self.row().end).then_some(ClassInfo { index, ..self });
        core::iter::successors(within(self.index + 1), move |child| within(child.row().end))
    }

    /// Every opcode in the class and its descendants.
    pub fn opcodes(self) -> impl ExactSizeIterator<Item = OpcodeInfo> + Clone {
        self.opcode_indices().map(|index| self.table.opcode_at(index))
    }

    /// The positions of [`ClassInfo::opcodes`] in `Opcode::ALL`.
    pub const fn opcode_indices(self) -> Range<usize> {
        let first = self.row().first_opcode as usize;
        first..first + self.row().opcodes as usize
    }

    /// The member of this family, or the op itself, that accepts `lane`.
    pub const fn opcode_for(self, lane: Lane) -> Option<OpcodeInfo> {
        let mut index = self.row().first_opcode;
        while index < self.row().first_opcode + self.row().members {
            if self.table.signature(index).lanes.contains(lane) {
                return Some(OpcodeInfo { table: self.table, index });
            }
            index += 1;
        }
        None
    }
}

macro_rules! identified_by_index {
    ($($info:ident)*) => {$(
        impl PartialEq for $info {
            fn eq(&self, other: &Self) -> bool {
                ptr::eq(self.table, other.table) && self.index == other.index
            }
        }

        impl Eq for $info {}

        impl fmt::Debug for $info {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    )*};
}

identified_by_index!(OpcodeInfo ClassInfo);

impl fmt::Display for OpcodeInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        write_list(f, (" for ", ""), self.lanes().iter(), |f, lane| f.write_str(lane.name()))?;
        write_list(f, (" (", ")"), self.operands(), |f, operand| {
            let suffix = match operand.count {
                Count::One => "",
                Count::Optional => "?",
                Count::Variadic => "*",
            };
            write!(f, "{}: {}{suffix}", operand.name, operand.ty)
        })?;
        write_list(f, (" { ", " }"), self.attributes(), |f, attribute| {
            if let KeyRole::Merge(rule) = attribute.role {
                write!(f, "#[merge({rule})] ")?;
            }
            let marker = if attribute.unique_if { "#[unique_if] " } else { "" };
            write!(f, "{marker}{}: {}", attribute.name, attribute.ty)
        })?;
        let several = self.results().len() > 1;
        let brackets = if several { (" -> (", ")") } else { (" -> ", "") };
        write_list(f, brackets, self.results(), |f, result| {
            if several {
                write!(f, "{}: ", result.name)?;
            }
            let star = if result.source == Source::GivenMany { "*" } else { "" };
            match (result.source, result.ty) {
                (Source::Derived, ty) => write!(f, "{ty}"),
                (_, TypeRule::Any) => write!(f, "given{star}"),
                (_, ty) => write!(f, "given {ty}{star}"),
            }
        })?;
        write_list(f, (" [", "]"), self.properties(), |f, property| f.write_str(property.name()))
    }
}

/// Writes items between brackets and with commas, or nothing if there are none.
fn write_list<T>(
    f: &mut fmt::Formatter<'_>,
    (open, close): (&str, &str),
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut fmt::Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    let mut empty = true;
    for item in items {
        f.write_str(if empty { open } else { ", " })?;
        write(f, item)?;
        empty = false;
    }
    f.write_str(if empty { "" } else { close })
}
