//! A table as it is written.

use proc_macro2::{Span, TokenStream, TokenTree};

use crate::collections::Gather;
pub use crate::docs::Docs;
use crate::field::Markers;
use crate::lane::Lane;
use crate::name::Name;
use crate::tokens::Fragment;

/// The rows of a table, after those of the tables that it extends.
#[derive(Default)]
pub struct Table {
    /// How many tables this extends, directly or not.
    pub layer: usize,
    pub base: Option<TokenStream>,
    pub emit: Option<Vec<Name>>,
    /// What the table that this extends emits, if there is one.
    pub base_emit: Option<Vec<Name>>,
    pub lanes: Vec<LanesRow>,
    pub columns: Vec<ColumnRow>,
    /// The names of `column` rows that failed to parse.
    pub broken_columns: Vec<Name>,
    pub nodes: Vec<NodeRow>,
}

impl Table {
    /// Whether the table that this extends emits `output`. With no such table, nothing is lacking.
    pub fn base_emits(&self, output: &str) -> bool {
        self.base_emit.as_ref().is_none_or(|outputs| outputs.iter().any(|name| name == output))
    }
}

/// `lanes Int { B = i8, S, Others }`.
pub struct LanesRow {
    pub name: Name,
    /// A suffix with its lane, or the name of a suffix or group.
    pub members: Vec<(Name, Option<Name>)>,
    /// Whether it failed to parse, so that it may lack members.
    pub broken: bool,
    pub layer: usize,
}

pub struct ColumnRow {
    pub docs: Docs,
    pub name: Name,
    pub ty: Fragment,
    pub default: Option<Fragment>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Class,
    Op,
    Type,
}

pub struct NodeRow {
    pub kind: Kind,
    pub docs: Docs,
    /// `#[allow]` and the like, for the meaning.
    pub lints: TokenStream,
    pub name: Name,
    pub lanes: Vec<Name>,
    /// `<…>` rather than `for …`.
    pub is_family: bool,
    pub parent: Option<Name>,
    pub operands: Vec<Operand>,
    pub attributes: Vec<Attribute>,
    pub results: Option<Vec<Output>>,
    pub properties: Vec<Property>,
    pub meaning: Option<Meaning>,
    /// Whether it failed to parse. It then holds what came before the mistake.
    pub broken: bool,
    pub layer: usize,
}

#[derive(Clone)]
pub struct Operand {
    pub docs: Docs,
    pub name: Name,
    pub ty: TypeRule,
    pub count: Count,
}

#[derive(Clone)]
pub struct Output {
    pub name: Option<Name>,
    pub ty: TypeRule,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    One,
    Optional,
    Variadic,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Derived,
    Given,
    GivenMany,
}

#[derive(Clone)]
pub struct TypeRule {
    /// The first word.
    pub name: Name,
    pub rule: Rule,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Vec,
    Lane,
    Num,
    Like(Lane),
    Wide,
    Narrow,
    Same,
    Any,
    Scalar(Lane),
    Vector {
        lane: Lane,
        lanes: u32,
        scalable: bool,
    },
    Memory,
    Control,
    /// An operand that is a type.
    Type,
    /// A `type` row or a class of them, if the name is known.
    Kind,
}

#[derive(Clone)]
pub struct Attribute {
    pub docs: Docs,
    pub markers: Markers,
    pub name: Name,
    pub ty: Fragment,
}

pub struct Property {
    pub cleared: bool,
    pub name: Name,
    pub value: PropertyValue,
}

pub enum PropertyValue {
    None,
    /// `commutative(a, b)`.
    Names(Vec<Name>),
    /// `code = 1`, or `code = {I: 1}`.
    Codes(Vec<Code>),
    Rust(Fragment),
}

pub struct Code {
    pub suffix: Option<Name>,
    pub number: u32,
    pub span: Span,
}

pub struct Meaning {
    pub is_whole: bool,
    /// If it is inherited, no more than a lone name.
    pub tokens: TokenStream,
    pub span: Span,
}

impl Meaning {
    /// The name, if the meaning is `name` or `name as Elem`.
    pub fn lone_name(&self) -> Option<String> {
        match &self.tokens.clone().into_iter().take(4).gather()[..] {
            [TokenTree::Ident(name)] => Some(name.to_string()),
            [TokenTree::Ident(name), TokenTree::Ident(cast), TokenTree::Ident(ty)]
                if cast == "as" && ty == "Elem" =>
            {
                Some(name.to_string())
            }
            _ => None,
        }
    }
}

impl Rule {
    /// Whether the type depends on the row's lane.
    pub fn uses_lane(self) -> bool {
        matches!(self, Rule::Vec | Rule::Lane | Rule::Num | Rule::Wide | Rule::Narrow)
    }

    /// The lane of this type where the row's lane, or that of `T`, is `own`.
    pub fn lane(self, own: Option<Lane>) -> Option<Lane> {
        match self {
            Rule::Vec | Rule::Lane | Rule::Num | Rule::Same => own,
            Rule::Wide => own?.wide(),
            Rule::Narrow => own?.narrow(),
            Rule::Like(lane) | Rule::Scalar(lane) | Rule::Vector { lane, .. } => Some(lane),
            Rule::Any | Rule::Memory | Rule::Control | Rule::Type | Rule::Kind => None,
        }
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Rule::Lane | Rule::Scalar(_))
    }
}
