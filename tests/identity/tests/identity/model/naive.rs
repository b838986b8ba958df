//! A graph with no index and no use lists. After each edit it compares every pair of nodes.

use std::collections::{BTreeMap, BTreeSet};

use node_catalog::{AnyGraph, Data, NodeId, Parts, Property, Type};

#[derive(Clone, Default)]
pub struct Model {
    /// By first id.
    pub nodes: BTreeMap<NodeId, Node>,
    replaced: BTreeMap<NodeId, NodeId>,
    /// Ids that mean nothing. In a copy, a result that had been replaced is one.
    lost: BTreeSet<NodeId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// `None` for a placeholder.
    pub parts: Option<Parts>,
    /// One for each id.
    pub types: Vec<Type>,
}

impl Node {
    /// The node that has the live `id`, with its first id.
    pub fn read(g: &AnyGraph, id: NodeId) -> (NodeId, Node) {
        (g.results(id).node(), Node { parts: g.parts(id), types: g.result_types(id).into() })
    }

    /// The same node with other ids, and its commutative operands in order.
    pub fn mapped(&self, map: impl Fn(NodeId) -> NodeId) -> Node {
        let mut map_type = |ty: Type| ty.node().map_or(ty, |id| Type::declared_by(map(id)));
        let mut node = self.clone();
        node.types.iter_mut().for_each(|ty| *ty = map_type(*ty));
        if let Some(parts) = &mut node.parts {
            parts.operands.iter_mut().for_each(|id| *id = map(*id));
            parts.types.iter_mut().for_each(|ty| *ty = map_type(*ty));
            parts.attributes.iter_mut().for_each(|(_, data)| data.map_types(&mut map_type));
            if parts.opcode.has(Property::Commutative) {
                parts.operands.sort();
            }
        }
        node
    }

    pub fn dependencies(&self) -> BTreeSet<NodeId> {
        let found = std::cell::RefCell::new(BTreeSet::new());
        self.mapped(|id| {
            found.borrow_mut().insert(id);
            id
        });
        found.into_inner()
    }

    /// The node without its merged attribute.
    pub fn key(&self) -> Option<Parts> {
        let mut key = self.parts.clone()?;
        merged_attribute(&mut key).into_iter().for_each(|value| *value = 0);
        Some(key)
    }

    pub fn has(&self, property: Property) -> bool {
        self.parts.as_ref().is_some_and(|parts| parts.opcode.has(property))
    }

    pub fn is(&self, opcode: &str) -> bool {
        self.parts.as_ref().is_some_and(|parts| parts.opcode.name() == opcode)
    }

    fn is_volatile(&self) -> bool {
        let mut attributes = self.parts.iter().flat_map(|parts| &parts.attributes);
        attributes.any(
            |(_, data)| matches!(data, Data::Struct(access) if access[2].1 == Data::Bool(true)),
        )
    }

    fn merge(&mut self, mut other: Node) {
        let is_flags = self.is("SubI");
        let [own, other] =
            [self, &mut other].map(|node| node.parts.as_mut().and_then(merged_attribute));
        if let (Some(own), Some(other)) = (own, other) {
            *own = if is_flags { *own & *other } else { *own.min(other) };
        }
    }
}

/// A subtraction's flags or an access's alignment.
fn merged_attribute(parts: &mut Parts) -> Option<&mut i128> {
    match parts.attributes.first_mut()? {
        (name, Data::Int(flags)) if name == "flags" => Some(flags),
        (_, Data::Struct(access)) => match &mut access[1].1 {
            Data::Int(align) => Some(align),
            _ => None,
        },
        _ => None,
    }
}

impl Model {
    /// A model of a graph without placeholders, as it is.
    pub fn read(g: &AnyGraph) -> Model {
        let ids = (0..g.id_bound()).map(NodeId::from_index);
        Model {
            nodes: g.nodes().map(|id| Node::read(g, id)).collect(),
            lost: ids.clone().filter(|&id| !g.contains(id)).collect(),
            replaced: ids.map(|id| (id, g.resolve(id))).filter(|(id, now)| id != now).collect(),
        }
    }

    pub fn resolve(&self, id: NodeId) -> NodeId {
        self.replaced.get(&id).map_or(id, |&next| self.resolve(next))
    }

    pub fn ids(&self, first: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        (first.index()..first.index() + self.nodes[&first].types.len()).map(NodeId::from_index)
    }

    /// The first id of the node that `id` means, unless that was removed.
    pub fn owner(&self, id: NodeId) -> Option<NodeId> {
        let id = self.resolve(id);
        let (&first, node) = self.nodes.range(..=id).next_back()?;
        (id.index() < first.index() + node.types.len() && !self.lost.contains(&id)).then_some(first)
    }

    pub fn ty(&self, id: NodeId) -> Option<Type> {
        self.owner(id)
            .map(|first| self.nodes[&first].types[self.resolve(id).index() - first.index()])
    }

    pub fn is_whole(&self, first: NodeId) -> bool {
        self.ids(first).all(|id| self.resolve(id) == id && !self.lost.contains(&id))
    }

    fn is_shared(&self, first: NodeId) -> bool {
        let node = &self.nodes[&first];
        node.parts.is_some()
            && !node.has(Property::Unique)
            && !node.is_volatile()
            && self.is_whole(first)
    }

    /// Adds a node at `first`, or merges it into an equal one and gives that one's id.
    pub fn build(&mut self, first: NodeId, node: &Node) -> NodeId {
        self.nodes.insert(first, node.mapped(|id| self.resolve(id)));
        let Some(equal) = self.equal_to(first) else { return first };
        let node = self.nodes.remove(&first).unwrap();
        self.nodes.get_mut(&equal).unwrap().merge(node);
        equal
    }

    pub fn replace(&mut self, old: NodeId, new: NodeId) {
        let (old, new) = (self.resolve(old), self.resolve(new));
        if old != new {
            let first = self.owner(old).unwrap();
            self.replaced.insert(old, new);
            if self.ids(first).all(|id| self.resolve(id) != id || self.lost.contains(&id)) {
                self.nodes.remove(&first);
            }
            self.settle();
        }
    }

    pub fn set_operands(&mut self, id: NodeId, operands: &[NodeId], counts: Vec<u32>) {
        let first = self.owner(id).unwrap();
        let parts = self.nodes.get_mut(&first).unwrap().parts.as_mut().unwrap();
        (parts.operands, parts.counts) = (operands.into(), counts);
        self.settle();
    }

    pub fn remove_dead(&mut self, roots: &[NodeId]) -> usize {
        let is_pinned = |node: &Node| {
            node.has(Property::Writes) || node.has(Property::Traps) || node.is_volatile()
        };
        let pinned = self.nodes.iter().filter(|(_, node)| is_pinned(node)).map(|(&first, _)| first);
        let live =
            self.reach(roots.iter().filter_map(|&root| self.owner(root)).chain(pinned), |_| true);
        let before = self.nodes.len();
        self.nodes.retain(|first, _| live.contains(first));
        before - self.nodes.len()
    }

    /// The first ids of the nodes that a node depends on.
    pub fn below(&self, first: NodeId) -> impl Iterator<Item = NodeId> {
        self.nodes[&first].dependencies().into_iter().map(|id| self.owner(id).unwrap())
    }

    /// The nodes that can be reached from `starts` without going past one that `passes` refuses.
    pub fn reach(
        &self,
        starts: impl Iterator<Item = NodeId>,
        passes: impl Fn(&Node) -> bool,
    ) -> BTreeSet<NodeId> {
        let (mut waiting, mut reached): (Vec<_>, _) = (starts.collect(), BTreeSet::new());
        while let Some(first) = waiting.pop() {
            if passes(&self.nodes[&first]) && reached.insert(first) {
                waiting.extend(self.below(first));
            }
        }
        reached
    }

    pub fn has_illegal_cycle(&self) -> bool {
        let is_plain = |node: &Node| !node.has(Property::Cyclic);
        self.nodes.keys().any(|&first| self.reach(self.below(first), is_plain).contains(&first))
    }

    fn equal_to(&self, first: NodeId) -> Option<NodeId> {
        let node = &self.nodes[&first];
        let outline = |node: &Node| {
            node.parts.as_ref().map(|parts| (parts.opcode, parts.operands.first().copied()))
        };
        let mut others = self
            .nodes
            .iter()
            .filter(|&(&other, found)| other != first && outline(found) == outline(node));
        let equal =
            others.find(|&(&other, found)| self.is_shared(other) && found.key() == node.key());
        equal.map(|(&other, _)| other).filter(|_| self.is_shared(first))
    }

    fn settle(&mut self) {
        loop {
            self.nodes = self
                .nodes
                .iter()
                .map(|(&first, node)| (first, node.mapped(|id| self.resolve(id))))
                .collect();
            let pair = self.nodes.keys().find_map(|&first| Some((first, self.equal_to(first)?)));
            let Some((kept, merged)) = pair else { return };
            self.replaced.extend(self.ids(merged).zip(self.ids(kept)));
            let node = self.nodes.remove(&merged).unwrap();
            self.nodes.get_mut(&kept).unwrap().merge(node);
        }
    }
}
