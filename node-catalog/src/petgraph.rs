//! A graph as `petgraph`'s algorithms want it.

use alloc::vec::Vec;
use core::{iter, slice};

use ::petgraph::visit::{self, VisitMap};
use ::petgraph::{Directed, Direction};

use crate::{AnyGraph, NodeId, NodeMap};

/// A snapshot of a graph's shape. A reference to it has `petgraph`'s visiting traits.
///
/// An edge goes from a node to each one that it uses as an operand or a type, so a search from a root
/// finds all that it needs. `petgraph::visit::Reversed` turns the edges round. A node with several
/// results is one node here, under the id that [`AnyGraph::nodes`] gives.
///
/// ```
/// use node_catalog::{Type, vector::Graph};
///
/// let mut g = Graph::new();
/// let x = g.ins().param(0, Type::I32X4)?;
/// let square = g.ins().mul_vi(x, x)?;
/// let root = g.ins().neg_vi(square)?;
/// let dominators = petgraph::algo::dominators::simple_fast(&g.dependency_graph(), root);
/// assert_eq!(dominators.immediate_dominator(x), Some(square));
/// # Ok::<(), node_catalog::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DependencyGraph {
    nodes: Vec<NodeId>,
    /// Ids have gaps, which would count as components.
    positions: NodeMap<Option<u32>>,
    /// Every edge twice: in the order of the users, and in that of the nodes that are used.
    edges: [Vec<Edge>; 2],
}

type Edge = (NodeId, NodeId);
type EdgeRef<'g> = (NodeId, NodeId, &'g ());
type Mapped<'g, From, To> = iter::Map<slice::Iter<'g, From>, fn(&'g From) -> To>;

impl AnyGraph {
    /// The nodes and their edges as they are now, without placeholders. This takes linear memory.
    pub fn dependency_graph(&self) -> DependencyGraph {
        let (nodes, mut positions) = (self.nodes().collect::<Vec<_>>(), NodeMap::new());
        for (position, &node) in nodes.iter().enumerate() {
            let ids = self.store.ids(self.store.first(node)).filter(|&id| self.store.is_live(id));
            ids.for_each(|id| positions[id] = Some(position as u32));
        }
        for id in (0..self.id_bound()).map(NodeId::from_index) {
            positions[id] = positions[self.resolve(id)];
        }
        let (mut by_user, mut used) = (Vec::new(), Vec::new());
        for &node in &nodes {
            self.dependencies(node, &mut used);
            let targets = used.drain(..).filter_map(|id| positions[id]);
            by_user.extend(targets.map(|position| (node, nodes[position as usize])));
        }
        by_user.sort_unstable();
        by_user.dedup();
        let mut by_used = by_user.clone();
        by_used.sort_by_key(|&(_, used)| used);
        DependencyGraph { nodes, positions, edges: [by_user, by_used] }
    }
}

impl DependencyGraph {
    /// The id that stands here for the node that has the result `id`.
    pub fn node(&self, id: NodeId) -> Option<NodeId> {
        self.positions[id].map(|position| self.nodes[position as usize])
    }

    fn edges_at(&self, id: NodeId, direction: Direction) -> slice::Iter<'_, Edge> {
        let (node, edges) = (self.node(id), &self.edges[direction.index()]);
        let end = |&(user, used): &Edge| Some([user, used][direction.index()]);
        let rest = &edges[edges.partition_point(|edge| end(edge) < node)..];
        rest[..rest.partition_point(|edge| end(edge) == node)].iter()
    }
}

fn edge_ref(&(user, used): &Edge) -> EdgeRef<'_> {
    (user, used, &())
}

impl visit::GraphBase for DependencyGraph {
    type NodeId = NodeId;
    type EdgeId = Edge;
}

impl visit::Data for DependencyGraph {
    type NodeWeight = ();
    type EdgeWeight = ();
}

impl visit::GraphProp for DependencyGraph {
    type EdgeType = Directed;
}

impl visit::NodeCount for DependencyGraph {
    fn node_count(&self) -> usize {
        self.nodes.len()
    }
}

impl visit::EdgeCount for DependencyGraph {
    fn edge_count(&self) -> usize {
        self.edges[0].len()
    }
}

impl visit::NodeIndexable for DependencyGraph {
    fn node_bound(&self) -> usize {
        self.nodes.len()
    }

    fn to_index(&self, id: NodeId) -> usize {
        self.positions[id].unwrap_or_else(|| panic!("{id} is not a node of this graph")) as usize
    }

    fn from_index(&self, index: usize) -> NodeId {
        self.nodes[index]
    }
}

impl visit::NodeCompactIndexable for DependencyGraph {}

impl visit::Visitable for DependencyGraph {
    type Map = NodeMap<bool>;

    fn visit_map(&self) -> NodeMap<bool> {
        NodeMap::new()
    }

    fn reset_map(&self, map: &mut NodeMap<bool>) {
        map.clear();
    }
}

impl VisitMap<NodeId> for NodeMap<bool> {
    fn visit(&mut self, id: NodeId) -> bool {
        !core::mem::replace(&mut self[id], true)
    }

    fn is_visited(&self, id: &NodeId) -> bool {
        self[*id]
    }

    fn unvisit(&mut self, id: NodeId) -> bool {
        core::mem::take(&mut self[id])
    }
}

impl<'g> visit::IntoNodeIdentifiers for &'g DependencyGraph {
    type NodeIdentifiers = iter::Copied<slice::Iter<'g, NodeId>>;

    fn node_identifiers(self) -> Self::NodeIdentifiers {
        self.nodes.iter().copied()
    }
}

impl<'g> visit::IntoNodeReferences for &'g DependencyGraph {
    type NodeRef = (NodeId, ());
    type NodeReferences = Mapped<'g, NodeId, Self::NodeRef>;

    fn node_references(self) -> Self::NodeReferences {
        self.nodes.iter().map(|&id| (id, ()))
    }
}

impl<'g> visit::IntoNeighbors for &'g DependencyGraph {
    type Neighbors = Mapped<'g, Edge, NodeId>;

    fn neighbors(self, id: NodeId) -> Self::Neighbors {
        visit::IntoNeighborsDirected::neighbors_directed(self, id, Direction::Outgoing)
    }
}

impl<'g> visit::IntoNeighborsDirected for &'g DependencyGraph {
    type NeighborsDirected = Mapped<'g, Edge, NodeId>;

    fn neighbors_directed(self, id: NodeId, direction: Direction) -> Self::NeighborsDirected {
        self.edges_at(id, direction).map(match direction {
            Direction::Outgoing => |edge| edge.1,
            Direction::Incoming => |edge| edge.0,
        })
    }
}

impl<'g> visit::IntoEdgeReferences for &'g DependencyGraph {
    type EdgeRef = EdgeRef<'g>;
    type EdgeReferences = Mapped<'g, Edge, EdgeRef<'g>>;

    fn edge_references(self) -> Self::EdgeReferences {
        self.edges[0].iter().map(edge_ref)
    }
}

impl<'g> visit::IntoEdges for &'g DependencyGraph {
    type Edges = Mapped<'g, Edge, EdgeRef<'g>>;

    fn edges(self, id: NodeId) -> Self::Edges {
        self.edges_at(id, Direction::Outgoing).map(edge_ref)
    }
}

impl<'g> visit::IntoEdgesDirected for &'g DependencyGraph {
    type EdgesDirected = Mapped<'g, Edge, EdgeRef<'g>>;

    fn edges_directed(self, id: NodeId, direction: Direction) -> Self::EdgesDirected {
        self.edges_at(id, direction).map(edge_ref)
    }
}
