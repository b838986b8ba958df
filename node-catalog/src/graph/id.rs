//! The ids of nodes' results.

use core::fmt;
use core::ops::Range;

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
