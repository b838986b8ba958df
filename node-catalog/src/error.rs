//! The one error type of graphs, values and attributes.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::fmt;

use crate::{NodeId, ParseError, Type, table::Arity};

/// Why a request was refused. It is one pointer wide; [`Error::kind`] has the details.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<ErrorKind>);

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An operand or a given result has a type that the row does not allow.
    WrongType {
        /// The opcode that was asked for.
        opcode: &'static str,
        /// The operand or result, such as ``operand `b` ``.
        place: String,
        /// What the row allows there.
        expected: String,
        /// The type that was passed.
        found: String,
    },
    /// Too few or too many operands or given types were passed.
    WrongCount {
        /// The opcode that was asked for.
        opcode: &'static str,
        /// `operand` or `given type`.
        what: &'static str,
        /// How many the row takes.
        expected: Arity,
        /// How many were passed.
        found: usize,
    },
    /// An id is beyond the graph, or its node was removed.
    BadId {
        /// Where the id was passed, such as ``AddVF: operand `a` ``.
        place: String,
        /// The id.
        id: NodeId,
        /// Whether the graph once had it.
        removed: bool,
    },
    /// A declared type comes from another graph.
    ForeignType {
        /// Where the type was passed.
        place: String,
        /// The type.
        ty: Type,
    },
    /// An attribute is missing, unknown or of the wrong form.
    Attribute {
        /// The opcode that was asked for.
        opcode: &'static str,
        /// What is wrong, and with which attribute.
        message: String,
    },
    /// A row's `check` or `infer` function refused the node.
    Rejected {
        /// The opcode that was asked for.
        opcode: &'static str,
        /// What the function said.
        message: String,
    },
    /// An edit would have changed the type of a node.
    TypeChange {
        /// The node.
        node: NodeId,
        /// The type that it has.
        from: String,
        /// The type that it would have had.
        to: String,
    },
    /// This placeholder was never replaced.
    Placeholder(NodeId),
    /// This node is on a cycle that passes through no `cyclic` op.
    Cycle(NodeId),
    /// The graph has used this many ids, which is its limit.
    OutOfIds(usize),
    /// An opcode, graph or rule set is of a table that this one neither is nor extends.
    Unrelated {
        /// The module of this table.
        table: &'static str,
        /// The module of the other.
        other: &'static str,
    },
    /// A node cannot be evaluated: it has no meaning, or its input is missing or mistyped.
    Eval {
        /// The node.
        node: NodeId,
        /// Its opcode.
        opcode: &'static str,
        /// Why not.
        reason: String,
    },
    /// A node's meaning gave `None`.
    Trap {
        /// The node.
        node: NodeId,
        /// Its opcode.
        opcode: &'static str,
    },
    /// These rules kept firing and never reached a fixed point.
    RuleLoop(Vec<&'static str>),
    /// This type was passed where a declared type is needed.
    NotDeclared(Type),
    /// A [`Value`](crate::Value) could not be made or converted.
    Value(String),
    /// Text names no opcode, class, lane or type.
    Name(ParseError),
    /// A stored graph is damaged, of another version, or does not fit this table.
    Stored(String),
    /// `verify` found a broken invariant, which is a fault in this crate or in a hand-written
    /// [`Attribute`](trait@crate::Attribute).
    Corrupt(String),
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0
    }
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Error {
        Error(Box::new(kind))
    }
}

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Error {
        ErrorKind::Name(error).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            ErrorKind::WrongType { opcode, place, expected, found } => {
                write!(f, "{opcode}: {place}: expected {expected}, found {found}")
            }
            ErrorKind::WrongCount { opcode, what, expected, found } => {
                let plural = if expected.max.unwrap_or(expected.min) == 1 { "" } else { "s" };
                write!(f, "{opcode}: expected {expected} {what}{plural}, found {found}")
            }
            ErrorKind::BadId { place, id, removed } => {
                let state = if *removed { "was removed" } else { "is beyond the graph" };
                write!(f, "{place}: expected a live node, found {id}, which {state}")
            }
            ErrorKind::ForeignType { place, ty } => {
                write!(f, "{place}: expected a type of this graph, found {ty}, which declares none")
            }
            ErrorKind::Attribute { opcode, message } | ErrorKind::Rejected { opcode, message } => {
                write!(f, "{opcode}: {message}")
            }
            ErrorKind::TypeChange { node, from, to } => {
                write!(f, "the edit would change the type of {node} from {from} to {to}")
            }
            ErrorKind::Placeholder(id) => write!(f, "{id} is an unresolved placeholder"),
            ErrorKind::Cycle(id) => {
                write!(f, "{id} cannot be on a cycle that passes through no `cyclic` op")
            }
            ErrorKind::OutOfIds(limit) => {
                write!(f, "the graph has used all of its {limit} ids; `compact` frees old ones")
            }
            ErrorKind::Unrelated { table, other } => {
                write!(f, "the table in `{table}` does not extend the one in `{other}`")
            }
            ErrorKind::Eval { node, opcode, reason } => {
                write!(f, "cannot evaluate {node} ({opcode}): {reason}")
            }
            ErrorKind::Trap { node, opcode } => write!(f, "{node} ({opcode}) traps"),
            ErrorKind::RuleLoop(rules) => {
                write!(f, "rewriting does not end; these rules keep firing: {}", rules.join(", "))
            }
            ErrorKind::NotDeclared(ty) => write!(f, "expected a declared type, found {ty}"),
            ErrorKind::Value(message) | ErrorKind::Stored(message) => f.write_str(message),
            ErrorKind::Name(error) => error.fmt(f),
            ErrorKind::Corrupt(message) => write!(f, "the graph is corrupt: {message}"),
        }
    }
}

/// Prints the message, since that is what `unwrap` and a failing `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}
