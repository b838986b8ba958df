//! The text form of a graph, for any table: one node a line.
//!
//! ```
//! use node_catalog::vector::Graph;
//!
//! let parsed = Graph::from_text(
//!     "%x = Param {index: 0} -> f32x4
//!      %square = MulVF %x, %x   // its type is inferred
//!      roots %square",
//! )?;
//! assert_eq!(parsed.names.get("square"), Some(parsed.roots[0]));
//! assert_eq!(
//!     parsed.graph.to_text(&parsed.roots)?,
//!     "version 1\nroots %1\n%0 = Param {index: 0} -> f32x4\n%1 = MulVF %0, %0\n",
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attributes;
mod cursor;
pub(crate) mod error;
mod labels;
mod names;
mod operands;
mod parse;
mod print;

use alloc::{string::String, vec::Vec};
use core::{fmt, str::FromStr};

pub use self::error::TextError;
pub use self::names::Names;
use crate::{AnyGraph, Catalog, Error, Graph, NodeId, Type, Value};

/// What a text describes.
#[derive(Clone)]
pub struct Parsed<O: Catalog> {
    /// The nodes, in the order of their lines.
    pub graph: Graph<O>,
    /// What the `roots` lines name.
    pub roots: Vec<NodeId>,
    /// The names that the text gave, and where.
    pub names: Names,
}

impl<O: Catalog> Graph<O> {
    /// Parses and checks the [text form](crate::text).
    ///
    /// # Errors
    /// The first mistake, with its line and column.
    pub fn from_text(text: &str) -> Result<Parsed<O>, TextError> {
        let mut graph = Graph::new();
        let (roots, names) = parse::parse(&mut graph, text)?;
        Ok(Parsed { graph, roots, names })
    }
}

impl AnyGraph {
    /// Every node in the [text form](crate::text), with results numbered from 0.
    ///
    /// # Errors
    /// If a root was removed, or the graph has an opaque attribute, a placeholder in use or an illegal
    /// cycle.
    pub fn to_text(&self, roots: &[NodeId]) -> Result<String, Error> {
        self.to_named_text(roots, &Names::default())
    }

    /// Like [`AnyGraph::to_text`], with the names that the graph was parsed with. A node that replaced
    /// another takes its name, unless it has one.
    ///
    /// # Errors
    /// As for `to_text`.
    pub fn to_named_text(&self, roots: &[NodeId], names: &Names) -> Result<String, Error> {
        print::print(self, roots, names)
    }
}

impl<O: Catalog> fmt::Debug for Parsed<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parsed = f.debug_struct("Parsed");
        parsed.field("graph", &self.graph).field("roots", &self.roots).finish_non_exhaustive()
    }
}

/// Reads what `Display` prints, such as `f32x4 [1.0, 2.5, nan, 4.0]`.
impl FromStr for Value {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Value, TextError> {
        parse_value(text, None)
    }
}

/// Parses a constant, whose type may be left out if there is a `default_type`.
pub(crate) fn parse_value(text: &str, default_type: Option<Type>) -> Result<Value, TextError> {
    let mut cursor = cursor::Cursor::new(text);
    let value = attributes::value(&mut cursor, default_type, &mut attributes::SplatBudget::new());
    let value = value.and_then(|value| cursor.end_of_text().map(|()| value));
    value.map_err(|fault| TextError::new(text, fault))
}
