//! A table with its names resolved, its families expanded and inheritance applied.

mod inherit;
mod lanes;
mod link;
mod settings;
mod tree;

use std::ops::Range;
use std::rc::Rc;

pub use self::lanes::Lanes;
pub use self::tree::resolve;
use super::syntax::{Attribute, ColumnRow, Count, NodeRow, Operand, Output, Rule, Source, Table};
use crate::collections::Distinct;
use crate::lane::Lane;
use crate::name::Name;
use crate::tokens::Fragment;

/// The runtime keeps an opcode in 15 bits.
pub const MAX_OPCODES: usize = 32_000;
pub const MAX_LEVELS: usize = 128;
/// A meaning's operands nest as pairs, which must fit the compiler's default recursion limit.
pub const MAX_OPERANDS: usize = 64;
/// Attributes nest likewise.
pub const MAX_ATTRIBUTES: usize = 32;

pub struct Catalog<'t> {
    pub table: &'t Table,
    pub emit: Emit,
    pub lanes: Lanes,
    pub columns: Vec<&'t ColumnRow>,
    /// In preorder.
    pub classes: Vec<Class<'t>>,
    /// In preorder of their classes, so that a class is a range.
    pub opcodes: Vec<Opcode<'t>>,
    /// The opcodes under each name that a row declares.
    pub ranges: Distinct<Range<usize>>,
}

#[derive(Clone, Copy)]
pub struct Emit {
    pub graph: bool,
    pub node: bool,
    pub visitor: bool,
}

impl Emit {
    /// Whether attributes and functions are compiled, which takes an allocator.
    pub fn has_fields(self) -> bool {
        self.graph || self.node
    }
}

pub struct Class<'t> {
    pub row: &'t NodeRow,
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub end: usize,
    pub opcodes: Range<usize>,
    /// How many of its opcodes come from its own rows.
    pub members: usize,
    pub traits: Rc<Traits>,
}

pub struct Opcode<'t> {
    pub name: Name,
    /// Each row that makes it, with that row's lanes.
    pub rows: Vec<(&'t NodeRow, Vec<Lane>)>,
    /// Its family, or else its row's parent.
    pub parent: Option<usize>,
    /// The class that it is, if it has children.
    pub class: Option<usize>,
    pub lanes: Vec<Lane>,
    pub traits: Rc<Traits>,
    pub code: Option<&'t super::syntax::Code>,
    /// Whether a mistake was reported in it or above it, so that further checks would be echoes.
    pub broken: bool,
    /// Its constructor, unless another opcode took that name.
    pub constructor: Option<String>,
}

/// All that a child inherits.
#[derive(Clone)]
pub struct Traits {
    pub layout: Rc<Layout>,
    pub flags: Vec<Flag>,
    pub commutative: Option<Commutative>,
    pub checks: Vec<Fragment>,
    pub infer: Option<Fragment>,
    /// For each column, unless it has its default.
    pub columns: Vec<Option<Fragment>>,
    pub broken: bool,
}

#[derive(Clone)]
pub struct Commutative {
    pub property: Name,
    /// `None` until there are operands for a bare `commutative` to mean.
    pub pair: Option<[Name; 2]>,
}

/// A property that takes no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Flag {
    Reads,
    Writes,
    Traps,
    Unique,
    Cyclic,
    Input,
    Constant,
}

/// Operands, attributes and results.
#[derive(Clone, Default)]
pub struct Layout {
    /// As written, with those that are types.
    pub parameters: Vec<Operand>,
    /// What the pool holds: attributes and type operands, a parent's before its child's.
    pub fields: Vec<Attribute>,
    pub results: Vec<Output>,
    /// All of it as a row would write it.
    pub text: String,
    /// Equal for layouts that can share their generated code.
    pub key: String,
}

impl Layout {
    /// The operands that are nodes.
    pub fn operands(&self) -> impl DoubleEndedIterator<Item = &Operand> + Clone {
        self.parameters.iter().filter(|operand| operand.ty.rule != Rule::Type)
    }

    /// The fields that are not type operands.
    pub fn attributes(&self) -> impl Iterator<Item = &Attribute> + Clone {
        self.fields
            .iter()
            .filter(|field| self.parameters.iter().all(|operand| operand.name != field.name))
    }

    pub fn is_fixed(&self) -> bool {
        self.operands().all(|operand| operand.count == Count::One)
    }

    pub fn has_several_results(&self) -> bool {
        self.results.len() > 1
            || self.results.iter().any(|result| result.source == Source::GivenMany)
    }

    /// Whether the runtime keeps the operands in the node's record.
    pub fn is_inline(&self) -> bool {
        let words = self.operands().count() + usize::from(!self.fields.is_empty());
        self.is_fixed() && !self.has_several_results() && words <= 3
    }

    pub fn given(&self) -> impl Iterator<Item = &Output> + Clone {
        self.results.iter().filter(|result| result.source != Source::Derived)
    }

    pub fn declares_type(&self) -> bool {
        self.results.iter().any(|result| result.ty.rule == Rule::Type)
    }

    /// The type of each operand and result.
    pub fn rules(&self) -> impl Iterator<Item = &super::syntax::TypeRule> + Clone {
        self.operands()
            .map(|operand| &operand.ty)
            .chain(self.results.iter().map(|result| &result.ty))
    }

    /// Whether the types vary with a lane, the row's or that of `T`.
    pub fn is_generic(&self) -> bool {
        self.rules().any(|ty| ty.rule.uses_lane() || ty.rule == Rule::Same)
    }
}

impl<'t> Opcode<'t> {
    pub fn row(&self) -> &'t NodeRow {
        self.rows[0].0
    }

    pub fn layout(&self) -> &Layout {
        &self.traits.layout
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.traits.flags.contains(&flag)
    }

    /// The positions of the commutative pair among the operands that are nodes.
    pub fn commutative(&self) -> Option<(usize, usize)> {
        let [a, b] = self.traits.commutative.as_ref()?.pair.as_ref()?;
        let position = |name: &Name| {
            let mut operands = self.layout().operands();
            operands.position(|operand| operand.name == *name && operand.count == Count::One)
        };
        let (a, b) = (position(a)?, position(b)?);
        (a != b).then(|| (a.min(b), a.max(b)))
    }

    /// Whether equal requests give one node.
    pub fn is_shared(&self) -> bool {
        let mut operands = self.layout().operands();
        let has_memory =
            operands.any(|operand| operand.ty.rule == Rule::Memory && operand.count == Count::One);
        !self.has(Flag::Unique) && (has_memory || !self.has(Flag::Reads) && !self.has(Flag::Writes))
    }
}
