//! The graph: nodes that are shared, typed and editable.
//!
//! [`Graph`] adds one catalog's types to [`AnyGraph`], where the algorithms are.

mod any;
#[doc(hidden)]
pub(crate) mod candidate;
mod construct;
mod copy;
pub(crate) mod draft;
pub(crate) mod edit;
#[cfg(feature = "fingerprint")]
mod fingerprint;
#[doc(hidden)]
pub(crate) mod fixed;
mod heads;
mod id;
mod intern;
mod key;
mod list;
mod lookup;
mod node_map;
pub(crate) mod order;
mod outlined;
mod parts;
#[doc(hidden)]
pub(crate) mod pieces;
mod plain;
#[doc(hidden)]
pub(crate) mod reader;
mod sequence;
mod short;
pub(crate) mod store;
mod type_run;
pub(crate) mod typing;
mod verify;

use core::fmt;
use core::ops::{Deref, DerefMut};

pub use any::AnyGraph;
pub use candidate::Candidate;
#[cfg(feature = "fingerprint")]
pub use fingerprint::Fingerprint;
pub use id::{NodeId, Results};
pub use node_map::{IdMap, NodeMap};
pub use parts::Parts;

use self::draft::Draft;
use self::edit::Cascade;
use self::fixed::Row;
use self::reader::Reader;
use self::store::Store;
use crate::attribute::pool::{Arguments, FieldList, HasPool, Pools};
use crate::{Data, Error, Opcodes, Type};

/// Nodes of one catalog, where equal requests give one id. The table's module has it as `Graph`.
///
/// Ids and the order of iteration depend only on the calls that were made. See [`AnyGraph`] for the
/// questions and edits that are the same for every catalog.
pub struct Graph<O: Catalog>(AnyGraph<O::Pools>);

/// The `Opcode` enum of a table that emits a graph. [`catalog!`](crate::catalog) implements this.
pub trait Catalog: Opcodes {
    /// The table's `View`.
    type View<'g>;

    /// The table's `Constructors`.
    type Constructors<'g>;

    #[doc(hidden)]
    type Pools: Pools + Default + Clone;

    #[doc(hidden)]
    fn view<'g>(node: Reader<'g>, pools: &'g Self::Pools) -> Self::View<'g>;

    #[doc(hidden)]
    fn constructors(graph: &mut Graph<Self>) -> Self::Constructors<'_>;

    #[doc(hidden)]
    fn meanings() -> &'static crate::eval::meaning::Meanings;
}

/// A struct in a table's `class` module: the operands and attributes that a class's nodes share.
pub trait ClassView<'g, O: Catalog>: Sized {
    #[doc(hidden)]
    const OPCODES: (u16, u16);

    #[doc(hidden)]
    fn read(node: Reader<'g>, pools: &'g O::Pools) -> Self;
}

impl<O: Catalog> Graph<O> {
    /// An empty graph.
    pub fn new() -> Self {
        Graph(AnyGraph {
            store: Store::new(O::TABLE),
            draft: Draft::new(),
            cascade: Cascade::new(),
            pools: O::Pools::default(),
        })
    }

    /// The typed constructors, one for each opcode: `g.ins().add_vf(x, y)`.
    #[inline]
    pub fn ins(&mut self) -> O::Constructors<'_> {
        O::constructors(self)
    }

    /// Builds a node whose opcode is chosen at run time, and gives its first result.
    ///
    /// # Errors
    /// If the operands are wrong in type or number, or the opcode needs a given type or an attribute
    /// without a default. The graph is then unchanged.
    #[inline]
    pub fn build(&mut self, opcode: O, operands: &[NodeId]) -> Result<NodeId, Error> {
        self.build_flat(opcode.index() as u16, operands)
    }

    /// Like [`Graph::build`], with attributes by name and the types of `given` results.
    ///
    /// # Errors
    /// As for `build`, or if an attribute is missing, unknown or of another type.
    #[inline]
    pub fn build_with(
        &mut self,
        opcode: O,
        operands: &[NodeId],
        attributes: &[(&str, Data)],
        types: &[Type],
    ) -> Result<NodeId, Error> {
        self.build_named(opcode.index() as u16, operands, attributes, types)
    }

    /// The node's opcode.
    ///
    /// # Panics
    /// If `id` is a placeholder or beyond the graph. [`Graph::try_opcode`] does not.
    #[inline]
    #[track_caller]
    pub fn opcode(&self, id: NodeId) -> O {
        O::ALL[usize::from(self.expect_node(id).opcode)]
    }

    /// The node's opcode, or `None` for a placeholder or an id beyond the graph.
    #[inline]
    pub fn try_opcode(&self, id: NodeId) -> Option<O> {
        self.reader(id).map(|node| O::ALL[usize::from(node.opcode)])
    }

    /// The node as an enum to `match` on, with its operands and attributes by name.
    ///
    /// # Panics
    /// If `id` is a placeholder or beyond the graph.
    #[inline(always)]
    #[track_caller]
    pub fn view(&self, id: NodeId) -> O::View<'_> {
        O::view(self.expect_node(id), &self.0.pools)
    }

    /// Whether the node is in a class: `g.is::<class::Vector>(id)`.
    #[inline]
    pub fn is<'g, C: ClassView<'g, O>>(&'g self, id: NodeId) -> bool {
        self.member::<C>(id).is_some()
    }

    /// The node as a member of a class, if it is one.
    #[inline]
    pub fn cast<'g, C: ClassView<'g, O>>(&'g self, id: NodeId) -> Option<C> {
        self.member::<C>(id).map(|node| C::read(node, &self.0.pools))
    }

    #[inline]
    fn member<'g, C: ClassView<'g, O>>(&'g self, id: NodeId) -> Option<Reader<'g>> {
        let (first, len) = C::OPCODES;
        self.reader(id).filter(|node| node.opcode.wrapping_sub(first) < len)
    }

    #[doc(hidden)]
    #[inline]
    pub fn fixed<
        const POOL: u16,
        const RESULTS: usize,
        const TYPES: usize,
        R: Row,
        const N: usize,
        const GIVEN: usize,
        L: FieldList,
    >(
        &mut self,
        opcode: u16,
        operands: [NodeId; N],
        given: [Type; GIVEN],
        arguments: impl Arguments<L>,
    ) -> Result<NodeId, Error>
    where
        O::Pools: HasPool<POOL, L>,
    {
        self.0.fixed::<POOL, RESULTS, TYPES, R, N, GIVEN, L>(opcode, operands, given, arguments)
    }

    #[doc(hidden)]
    #[inline]
    pub fn flexible<const POOL: u16, R: Row, const N: usize, const GIVEN: usize, L: FieldList>(
        &mut self,
        opcode: u16,
        operands: [&[NodeId]; N],
        types: [&[Type]; GIVEN],
        arguments: impl Arguments<L>,
    ) -> Result<NodeId, Error>
    where
        O::Pools: HasPool<POOL, L>,
    {
        self.0.flexible::<POOL, R, N, GIVEN, L>(opcode, operands, types, arguments)
    }

    #[doc(hidden)]
    #[inline]
    pub fn live_opcode_number(&self, id: NodeId) -> Option<u16> {
        self.store.is_live(id).then(|| self.store.record(id).opcode)
    }

    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn read(&self, id: NodeId) -> Reader<'_> {
        self.expect_node(id)
    }
}

impl<O: Catalog> Deref for Graph<O> {
    type Target = AnyGraph;

    #[inline]
    fn deref(&self) -> &AnyGraph {
        &self.0
    }
}

impl<O: Catalog> DerefMut for Graph<O> {
    #[inline]
    fn deref_mut(&mut self) -> &mut AnyGraph {
        &mut self.0
    }
}

impl<O: Catalog> Default for Graph<O> {
    fn default() -> Self {
        Self::new()
    }
}

impl<O: Catalog> Clone for Graph<O> {
    fn clone(&self) -> Self {
        Graph(self.0.clone())
    }
}

impl<O: Catalog> fmt::Debug for Graph<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
