//! Ids, and tables indexed by them.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Index, IndexMut, Range};

use crate::Type;

/// One result of a node in a graph. Ids count up from zero and are never reused.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// A small number for indexing side tables, below the graph's `id_bound`.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The id with this index. A graph refuses one that it does not have.
    #[inline]
    pub const fn from_index(index: usize) -> NodeId {
        NodeId(if index > u32::MAX as usize { u32::MAX } else { index as u32 })
    }

    #[doc(hidden)]
    #[inline]
    pub const fn plus(self, results: usize) -> NodeId {
        NodeId(self.0 + results as u32)
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The ids of a node's results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Results {
    node: NodeId,
    ids: Range<u32>,
}

impl Results {
    #[doc(hidden)]
    #[inline]
    pub const fn new(node: NodeId, skip: usize, len: usize) -> Results {
        Results { node, ids: node.plus(skip).0..node.plus(skip + len).0 }
    }

    /// The node itself, which has an id even if it has no result.
    #[inline]
    pub const fn node(&self) -> NodeId {
        self.node
    }

    /// The result at `position`.
    #[inline]
    pub fn get(&self, position: usize) -> Option<NodeId> {
        self.clone().nth(position)
    }
}

impl Iterator for Results {
    type Item = NodeId;

    #[inline]
    fn next(&mut self) -> Option<NodeId> {
        self.ids.next().map(NodeId)
    }

    #[inline]
    fn nth(&mut self, position: usize) -> Option<NodeId> {
        self.ids.nth(position).map(NodeId)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.ids.size_hint()
    }
}

impl ExactSizeIterator for Results {}

/// A dense side table. Every id has a value: the default, until it is written.
///
/// ```
/// use node_catalog::{NodeId, NodeMap};
///
/// let mut depth = NodeMap::<u32>::new();
/// depth[NodeId::from_index(7)] += 1;
/// assert_eq!(depth[NodeId::from_index(900)], 0);
/// ```
#[derive(Clone, Debug, Default)]
pub struct NodeMap<T> {
    values: Vec<T>,
    default: T,
}

impl<T> NodeMap<T> {
    /// A table of `T::default()`.
    pub fn new() -> Self
    where
        T: Default,
    {
        Self::default()
    }

    /// A table of `default`.
    pub const fn with_default(default: T) -> Self {
        NodeMap { values: Vec::new(), default }
    }

    /// Gives every id the default again, and keeps the memory.
    pub fn clear(&mut self) {
        self.values.clear();
    }
}

impl<T> Index<NodeId> for NodeMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: NodeId) -> &T {
        self.values.get(id.index()).unwrap_or(&self.default)
    }
}

impl<T: Clone> IndexMut<NodeId> for NodeMap<T> {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut T {
        if id.index() >= self.values.len() {
            self.grow(id);
        }
        &mut self.values[id.index()]
    }
}

impl<T: Clone> NodeMap<T> {
    /// Goes a little past `id`, so that writing ids in order seldom comes here.
    #[cold]
    fn grow(&mut self, id: NodeId) {
        self.values.resize(id.index() + 1 + 256 / size_of::<T>().max(1), self.default.clone());
    }
}

/// What became of a graph's ids in a copy of it.
#[derive(Clone, Debug, Default)]
pub struct IdMap(pub(crate) NodeMap<Option<NodeId>>);

impl IdMap {
    /// The copy of `id`, unless it was not copied.
    #[inline]
    pub fn get(&self, id: NodeId) -> Option<NodeId> {
        self.0[id]
    }

    /// The copy of a type. A built-in type is its own copy.
    pub fn get_type(&self, ty: Type) -> Option<Type> {
        ty.node().map_or(Some(ty), |node| self.get(node).map(Type::declared_by))
    }
}

/// # Panics
/// If the id was not copied.
impl Index<NodeId> for IdMap {
    type Output = NodeId;

    #[track_caller]
    fn index(&self, id: NodeId) -> &NodeId {
        self.0[id].as_ref().unwrap_or_else(|| panic!("{id} was not copied"))
    }
}
