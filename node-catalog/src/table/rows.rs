//! The constant data that the macro emits for a table.

use core::fmt;

use super::plan::Plan;
use super::{Arity, AttributeInfo, ClassInfo, Column, Count, OpcodeInfo, Operand, Output};
use super::{Property, Source, TypeRule};
use crate::{Lane, LaneSet, ParseError, Type};

#[cfg(not(node_catalog_no_alloc))]
use crate::graph::candidate::Hooks;

/// Without a graph there is nothing for `check` and `infer` functions to see.
#[cfg(node_catalog_no_alloc)]
#[derive(Debug)]
pub enum Hooks {}

#[cfg(node_catalog_no_alloc)]
impl Hooks {
    const fn infers(&self) -> bool {
        match *self {}
    }
}

/// All that a table says, as data. `Opcode::TABLE` gives it.
pub struct Table {
    #[doc(hidden)]
    pub module: &'static str,
    /// In preorder of the class tree, so that a class is a range.
    #[doc(hidden)]
    pub opcode_rows: &'static [OpcodeRow],
    /// One for each opcode. They are apart from its row, since graphs read nothing else.
    #[doc(hidden)]
    pub signatures: &'static [&'static Signature],
    #[doc(hidden)]
    pub class_rows: &'static [ClassRow],
    #[doc(hidden)]
    pub opcodes_by_name: &'static [u16],
    #[doc(hidden)]
    pub classes_by_name: &'static [u16],
    /// One for each opcode, or none at all.
    #[doc(hidden)]
    pub codes: &'static [Option<u32>],
    /// The opcodes that have codes, in the order of those.
    #[doc(hidden)]
    pub opcodes_by_code: &'static [u16],
    #[doc(hidden)]
    pub column_rows: &'static [Column],
    /// The opcodes of `constant` rows whose first attribute is their value as it stands.
    #[doc(hidden)]
    pub constants: &'static [u16],
    /// The tables that this one extends, the nearest last.
    #[doc(hidden)]
    pub bases: &'static [Base],
}

/// How a table's opcodes correspond to those of one that it extends.
#[derive(Clone, Copy, Debug)]
pub struct Base {
    pub table: &'static Table,
    /// For each opcode of `table`. Empty if that is the same table.
    pub from: &'static [u16],
    /// For each opcode here, with `u16::MAX` for one that `table` lacks.
    pub to: &'static [u16],
}

pub type Layout = (&'static [Operand], &'static [AttributeInfo], &'static [Output]);

/// Name, docs, index of the parent class or `u16::MAX`.
#[derive(Debug)]
pub struct OpcodeRow(pub &'static str, pub &'static str, pub u16);

#[derive(Debug)]
pub struct ClassRow {
    pub name: &'static str,
    pub docs: &'static str,
    /// `u16::MAX` for a root.
    pub parent: u16,
    /// The index after its last descendant.
    pub end: u16,
    pub first_opcode: u16,
    pub opcodes: u16,
    /// How many of its opcodes, from the first, come from its own rows.
    pub members: u16,
}

/// What opcodes with the same operands, attributes, results, lanes and properties have in common.
#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub(crate) operands: &'static [Operand],
    pub(crate) attributes: &'static [AttributeInfo],
    pub(crate) results: &'static [Output],
    pub(crate) lanes: LaneSet,
    pub(crate) commutative: Option<(u8, u8)>,
    pub(crate) arity: Arity,
    properties: u8,
    pub(crate) storage: Storage,
}

/// How a graph keeps and checks the nodes of a signature.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(node_catalog_no_alloc, allow(dead_code))]
pub(crate) struct Storage {
    /// Where the attributes are, if there are any.
    pub pool: Option<u16>,
    pub hooks: Option<&'static Hooks>,
    pub plan: Plan,
    /// How many types the caller passes.
    pub given: Arity,
    /// The position of the `given` result, if there is just one.
    pub only_given: Option<u8>,
    /// How many operands are optional or variadic.
    pub flexible: u8,
    pub form: Form,
    pub has_kinds: bool,
    pub beyond_plan: BeyondPlan,
    /// Whether the row has a `num`, which lets `mask` and the like be scalars.
    pub has_num: bool,
    /// Whether an operand or a result [binds](TypeRule::binds_lane) the row's lane.
    pub binds_lane: bool,
    pub shared: bool,
    pub declares_type: bool,
    /// The operand count if a node is no more than its opcode and up to three operands, else `u8::MAX`.
    pub bare: u8,
    /// The same, if such a node is also shared and its plan is its whole check.
    pub plain: u8,
    /// The rule of a variadic operand, if a node has nothing else and its plan is its whole check.
    pub list: Option<TypeRule>,
}

/// Where a row's operands and results go.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(node_catalog_no_alloc, allow(dead_code))]
pub(crate) struct Form {
    /// No operand is optional or variadic.
    pub fixed: bool,
    /// A node may have several results.
    pub several: bool,
    /// The operands are in the node's record.
    pub inline: bool,
}

/// What is left to check once a plan has accepted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BeyondPlan {
    Nothing,
    /// The result has the type of a constant's value.
    ValueType,
    /// The `check` functions of a row that has results.
    Checks,
    More,
}

impl Signature {
    pub const fn new(
        (operands, attributes, results): Layout,
        lanes: &[Lane],
        mut property_list: &[Property],
        commutative: Option<(u8, u8)>,
        pool: Option<u16>,
        hooks: Option<&'static Hooks>,
    ) -> Signature {
        let lanes = LaneSet::of(lanes);
        let mut properties = 0;
        while let [property, rest @ ..] = property_list {
            properties |= bit(*property);
            property_list = rest;
        }

        let (mut has_num, mut binds_lane, mut has_kinds) = (false, false, false);
        let (mut min, mut variadic, mut has_memory, mut rest) = (0, false, false, operands);
        while let [operand, tail @ ..] = rest {
            let required = matches!(operand.count, Count::One);
            min += required as usize;
            has_num |= matches!(operand.ty, TypeRule::Num);
            binds_lane |= operand.ty.binds_lane();
            has_kinds |= matches!(operand.ty, TypeRule::Kind { .. });
            variadic |= matches!(operand.count, Count::Variadic);
            has_memory |= required && matches!(operand.ty, TypeRule::Fixed(Type::MEMORY));
            rest = tail;
        }
        let arity = Arity { min, max: if variadic { None } else { Some(operands.len()) } };
        let flexible = (operands.len() - min) as u8;

        let (mut given, mut last_given, mut many, mut rest) = (0, 0, false, results);
        while let [result, tail @ ..] = rest {
            if matches!(result.source, Source::Given) {
                (given, last_given) = (given + 1, (results.len() - rest.len()) as u8);
            }
            has_num |= matches!(result.ty, TypeRule::Num);
            binds_lane |= result.ty.binds_lane();
            has_kinds |= matches!(result.ty, TypeRule::Kind { .. });
            many |= matches!(result.source, Source::GivenMany);
            rest = tail;
        }
        let several = many || results.len() > 1;

        let touches_memory = properties & (bit(Property::Reads) | bit(Property::Writes)) != 0;
        let shared = properties & bit(Property::Unique) == 0 && (has_memory || !touches_memory);
        let inline = flexible == 0 && !several && min + !attributes.is_empty() as usize <= 3;
        let plan = Plan::new(operands, results, lanes);
        let beyond_plan = match (properties & bit(Property::Constant) != 0, hooks, results) {
            _ if has_kinds => BeyondPlan::More,
            (false, None, _) => BeyondPlan::Nothing,
            (true, None, [Output { ty: TypeRule::Any, source: Source::Derived, .. }]) => {
                BeyondPlan::ValueType
            }
            (false, Some(hooks), [_, ..]) if !hooks.infers() => BeyondPlan::Checks,
            _ => BeyondPlan::More,
        };
        let declares_type = matches!(results, [Output { ty: TypeRule::Fixed(Type::TYPE), .. }]);
        let is_bare = inline && given == 0 && attributes.is_empty();
        let is_plain = is_bare
            && shared
            && plan.is_some()
            && matches!(beyond_plan, BeyondPlan::Nothing)
            && !declares_type
            && matches!(commutative, None | Some((0, 1)));
        let list = match (operands, attributes, beyond_plan) {
            ([Operand { count: Count::Variadic, ty, .. }], [], BeyondPlan::Nothing)
                if given == 0 && !several =>
            {
                Some(*ty)
            }
            _ => None,
        };
        let storage = Storage {
            pool,
            hooks,
            plan: if let Some(plan) = plan { plan } else { Plan::REFUSING },
            given: Arity { min: given, max: if many { None } else { Some(given) } },
            only_given: if given == 1 && !many { Some(last_given) } else { None },
            flexible,
            form: Form { fixed: flexible == 0, several, inline },
            has_kinds,
            beyond_plan,
            has_num,
            binds_lane,
            shared,
            declares_type,
            bare: if is_bare { min as u8 } else { u8::MAX },
            plain: if is_plain { min as u8 } else { u8::MAX },
            list,
        };
        Signature { operands, attributes, results, lanes, commutative, arity, properties, storage }
    }

    #[inline]
    pub(crate) const fn has(&self, property: Property) -> bool {
        self.properties & bit(property) != 0
    }
}

const fn bit(property: Property) -> u8 {
    1 << property as u8
}

impl Table {
    /// The path of the module that holds the table.
    pub const fn module(&self) -> &'static str {
        self.module
    }

    /// Every opcode, in the order of `Opcode::ALL`.
    pub fn opcodes(&'static self) -> impl ExactSizeIterator<Item = OpcodeInfo> + Clone {
        (0..self.opcode_rows.len()).map(|index| self.opcode_at(index))
    }

    /// Every class, parents before their children.
    pub fn classes(&'static self) -> impl ExactSizeIterator<Item = ClassInfo> + Clone {
        (0..self.class_rows.len()).map(|index| self.class_at(index))
    }

    /// The table's columns.
    pub const fn columns(&self) -> &'static [Column] {
        self.column_rows
    }

    /// The opcode of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn opcode(&'static self, name: &str) -> Result<OpcodeInfo, ParseError> {
        let found = search(self.opcodes_by_name, name, |index| self.opcode_rows[index].0);
        found.map(|index| self.opcode_at(index)).ok_or_else(|| ParseError::new("opcode", name))
    }

    /// The class of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn class(&'static self, name: &str) -> Result<ClassInfo, ParseError> {
        let found = search(self.classes_by_name, name, |index| self.class_rows[index].name);
        found.map(|index| self.class_at(index)).ok_or_else(|| ParseError::new("class", name))
    }

    /// The opcode with this stable code.
    pub const fn opcode_with_code(&'static self, code: u32) -> Option<OpcodeInfo> {
        let mut candidates = self.opcodes_by_code;
        while let (below, [middle, above @ ..]) = candidates.split_at(candidates.len() / 2) {
            match self.codes[*middle as usize] {
                Some(found) if found == code => return Some(self.opcode_at(*middle as usize)),
                Some(found) if found < code => candidates = above,
                _ => candidates = below,
            }
        }
        None
    }

    #[doc(hidden)]
    #[inline]
    pub const fn opcode_at(&'static self, index: usize) -> OpcodeInfo {
        OpcodeInfo { table: self, index: index as u16 }
    }

    #[doc(hidden)]
    #[inline]
    pub const fn class_at(&'static self, index: usize) -> ClassInfo {
        ClassInfo { table: self, index: index as u16 }
    }

    #[inline]
    pub(crate) const fn signature(&self, opcode: u16) -> &'static Signature {
        self.signatures[opcode as usize]
    }
}

fn search(sorted: &[u16], name: &str, name_of: impl Fn(usize) -> &'static str) -> Option<usize> {
    let position = sorted.binary_search_by(|&index| name_of(index.into()).cmp(name));
    position.ok().map(|position| sorted[position].into())
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table({}, {} opcodes)", self.module, self.opcode_rows.len())
    }
}

with_alloc! {
    impl Base {
        #[inline]
        pub(crate) fn raise(&self, opcode: u16) -> u16 {
            self.from.get(usize::from(opcode)).copied().unwrap_or(opcode)
        }

        #[inline]
        pub(crate) fn lower(&self, opcode: u16) -> Option<u16> {
            Some(self.to.get(usize::from(opcode)).copied().unwrap_or(opcode)).filter(|&base| base != u16::MAX)
        }
    }

    impl Table {
        /// How this table relates to `other`, which must be itself or one that it extends.
        pub(crate) fn base(&'static self, other: &'static Table) -> Result<Base, crate::Error> {
            let itself = Base { table: self, from: &[], to: &[] };
            let found = self.bases.iter().copied().chain([itself]).find(|base| core::ptr::eq(base.table, other));
            found.ok_or_else(|| crate::ErrorKind::Unrelated { table: self.module, other: other.module }.into())
        }

        /// The number here of an opcode of this table or of one that it extends.
        pub(crate) fn own_opcode(&'static self, opcode: OpcodeInfo) -> Result<u16, crate::Error> {
            Ok(self.base(opcode.table)?.raise(opcode.index))
        }
    }
}
