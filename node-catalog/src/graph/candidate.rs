//! What a row's `check` and `infer` functions see.

use alloc::{format, string::String, vec::Vec};
use core::{fmt, ops::Range};

use super::{AnyGraph, key::Key};
use crate::attribute::pool::Positions;
use crate::{Error, ErrorKind, NodeId, Type, table::OpcodeInfo};

/// A node that has been asked for, whose operands have the types that its row names.
///
/// - `[check = path]` names a `fn(&Candidate) -> Result<(), String>`.
/// - `[infer = path]` names a `fn(&Candidate) -> Result<Type, String>`. For several results it
///   gives an array or `Vec`, with a type for each result that is not `given`.
///
/// ```
/// use node_catalog::{Candidate, Type};
///
/// node_catalog::catalog! {
///     op Param { index: u32 } -> given [input];
///     op Extract (from: vec) { lane: u32 } -> lane [check = in_range];
/// }
///
/// fn in_range(node: &Candidate) -> Result<(), String> {
///     let (lane, from) = (node.attribute::<u32>("lane")?, node.operand_type("from")?);
///     if *lane < from.lanes() { Ok(()) } else { Err(format!("{from} has no lane {lane}")) }
/// }
///
/// # fn main() -> Result<(), node_catalog::Error> {
/// let mut g = Graph::new();
/// let x = g.ins().param(0, Type::F32X4)?;
/// assert_eq!(g.ins().extract(x, 4).unwrap_err().to_string(), "Extract: f32x4 has no lane 4");
/// # Ok(())
/// # }
/// ```
pub struct Candidate<'a> {
    pub(super) graph: &'a AnyGraph,
    pub(super) key: Key<'a>,
    pub(super) attributes: &'a dyn Positions,
    pub(super) results: &'a [Type],
}

impl<'a> Candidate<'a> {
    /// The graph, which does not have this node yet.
    #[inline]
    pub fn graph(&self) -> &'a AnyGraph {
        self.graph
    }

    /// The opcode.
    #[inline]
    pub fn info(&self) -> OpcodeInfo {
        self.graph.table().opcode_at(self.key.opcode.into())
    }

    /// Every operand.
    #[inline]
    pub fn operands(&self) -> &'a [NodeId] {
        self.key.operands()
    }

    /// The type of every operand.
    #[inline]
    pub fn operand_types(&self) -> &'a [Type] {
        &self.key.types[..self.key.len]
    }

    /// The types that the caller passed for `given` results.
    #[inline]
    pub fn given_types(&self) -> &'a [Type] {
        self.key.given()
    }

    /// The type of every result. An `infer` function sees none.
    #[inline]
    pub fn result_types(&self) -> &'a [Type] {
        self.results
    }

    /// The nodes passed for the operand `name`, which may be optional or variadic.
    ///
    /// # Errors
    /// If the row has no such operand.
    #[inline(always)]
    pub fn operand_group(&self, name: &str) -> Result<&'a [NodeId], String> {
        self.span(name).map(|span| &self.key.words[span])
    }

    /// The operand `name`.
    ///
    /// # Errors
    /// If the node has none.
    #[inline(always)]
    pub fn operand(&self, name: &str) -> Result<NodeId, String> {
        self.operand_group(name)?.first().copied().ok_or_else(|| absent("operand", name))
    }

    /// The type of the operand `name`.
    ///
    /// # Errors
    /// If the node has none.
    #[inline(always)]
    pub fn operand_type(&self, name: &str) -> Result<Type, String> {
        self.operand(name).map(|id| self.graph.store.record(id).ty)
    }

    /// The attribute `name`. An operand of type `type` is an attribute of type [`Type`].
    ///
    /// # Errors
    /// If the row has no such attribute of type `T`.
    #[inline(always)]
    pub fn attribute<T: 'static>(&self, name: &str) -> Result<&'a T, String> {
        let position = self.key.signature.attributes.iter().position(|field| field.name == name);
        let value = position.and_then(|position| self.attributes.position(position));
        let value = value.and_then(|value| value.downcast_ref());
        value.ok_or_else(|| absent_attribute(core::any::type_name::<T>(), name))
    }
}

impl Candidate<'_> {
    #[inline(always)]
    fn span(&self, name: &str) -> Result<Range<usize>, String> {
        let position = self.key.signature.operands.iter().position(|operand| operand.name == name);
        let position = position.ok_or_else(|| absent("operand", name))?;
        Ok(self.key.span(position))
    }

    #[inline(always)]
    pub(super) fn passes(&self) -> Result<(), Error> {
        if let (Some(hooks), false) =
            (self.key.signature.storage.hooks, self.graph.store.defers_checks)
        {
            for check in hooks.checks {
                if let Err(message) = check(self) {
                    return Err(rejected(self.graph, self.key.opcode, message));
                }
            }
        }
        Ok(())
    }
}

#[cold]
pub(super) fn rejected(graph: &AnyGraph, opcode: u16, message: String) -> Error {
    ErrorKind::Rejected { opcode: graph.table().opcode_at(opcode.into()).name(), message }.into()
}

#[cold]
fn absent_attribute(ty: &str, name: &str) -> String {
    absent(&format!("`{ty}` attribute"), name)
}

#[cold]
fn absent(what: &str, name: &str) -> String {
    format!("there is no {what} `{name}`")
}

impl fmt::Debug for Candidate<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.info().name(), self.operands())
    }
}

pub type Check = fn(&Candidate<'_>) -> Result<(), String>;
pub type Infer = fn(&Candidate<'_>, &mut dyn Iterator<Item = &mut Type>) -> Result<(), String>;

/// A signature's functions.
#[derive(Debug)]
pub struct Hooks {
    /// The outermost class's first.
    pub checks: &'static [Check],
    pub infer: Option<Infer>,
}

impl Hooks {
    pub(crate) const fn infers(&self) -> bool {
        self.infer.is_some()
    }
}

/// What an `infer` function may give.
#[diagnostic::on_unimplemented(message = "an `infer` function gives `Type`s, not `{Self}`")]
pub trait Inferred {
    fn types(&self) -> &[Type];
}

pub fn infer_with<T: Inferred>(
    function: impl FnOnce(&Candidate<'_>) -> Result<T, String>,
    node: &Candidate<'_>,
    results: &mut dyn Iterator<Item = &mut Type>,
) -> Result<(), String> {
    let inferred = function(node)?;
    let (types, mut wanted) = (inferred.types(), 0);
    for result in results {
        *result = types.get(wanted).copied().unwrap_or(Type::VOID);
        wanted += 1;
    }
    if wanted != types.len() {
        return Err(format!("`infer` gave {} types for {wanted} results", types.len()));
    }
    Ok(())
}

impl Inferred for Type {
    fn types(&self) -> &[Type] {
        core::slice::from_ref(self)
    }
}

impl<const N: usize> Inferred for [Type; N] {
    fn types(&self) -> &[Type] {
        self
    }
}

impl Inferred for Vec<Type> {
    fn types(&self) -> &[Type] {
        self
    }
}
