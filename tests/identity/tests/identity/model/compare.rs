//! Whether a graph is what the model says. The two may choose different survivors in a merge.

use std::collections::BTreeSet;

use node_catalog::{AnyGraph, ErrorKind, IdMap, NodeId, Property};

use super::naive::{Model, Node};

pub fn assert_same(g: &AnyGraph, model: &Model) {
    let placeholders = model.nodes.values().filter(|node| node.parts.is_none()).count();
    match g.verify() {
        Err(error) if matches!(error.kind(), ErrorKind::Placeholder(_)) => {
            assert!(placeholders > 0)
        }
        verdict => assert_eq!((verdict, placeholders), (Ok(()), 0)),
    }
    let len = model.nodes.len() - placeholders;
    assert_eq!((g.len(), g.nodes().count()), (len, len));

    for id in (0..g.id_bound()).map(NodeId::from_index) {
        assert_eq!(g.resolve(model.resolve(id)), g.resolve(id), "{id} should have merged");
        assert_eq!(model.resolve(g.resolve(id)), model.resolve(id), "{id} should not have merged");
        assert_eq!(g.contains(id), model.owner(id).is_some(), "{id}");
    }
    for id in g.nodes() {
        let node = Node::read(g, id).1;
        assert!(node.dependencies().iter().all(|&used| g.resolve(used) == used));
        assert_eq!(node.mapped(|id| model.resolve(id)), model.nodes[&model.owner(id).unwrap()]);
    }
}

pub fn assert_users(g: &AnyGraph, model: &Model, id: NodeId) {
    let mut found: Vec<_> = g.users(id).map(|user| model.owner(user).unwrap()).collect();
    found.sort();
    let users =
        model.nodes.iter().filter(|(_, node)| node.dependencies().contains(&model.resolve(id)));
    assert_eq!(found, users.map(|(&first, _)| first).collect::<Vec<_>>());
}

pub fn assert_order(g: &AnyGraph, model: &Model, root: NodeId) {
    let mut done = BTreeSet::new();
    for id in g.topological_order(&[root]).unwrap() {
        let first = model.owner(id).unwrap();
        for later in model.below(first).filter(|below| !done.contains(below)) {
            assert!(model.nodes[&first].has(Property::Cyclic), "{id} is before its operand");
            assert!(
                model.reach([later].into_iter(), |_| true).contains(&first),
                "{later} is in no loop"
            );
        }
        assert!(done.insert(first));
    }
    assert_eq!(done, model.reach(model.owner(root).into_iter(), |_| true));
}

/// Each node that `map` has, other than `substituted`, has a copy with the same key.
pub fn assert_copied(
    source: &AnyGraph,
    target: &AnyGraph,
    map: &IdMap,
    substituted: Option<NodeId>,
) {
    for id in source.nodes().filter(|&id| Some(id) != substituted.map(|id| source.resolve(id))) {
        let Some(copy) = map.get(id) else { continue };
        let (expected, found) =
            (Node::read(source, id).1.mapped(|id| map[id]), Node::read(target, copy).1);
        assert_eq!((found.key(), found.types), (expected.key(), expected.types));
    }
    assert_eq!(target.verify(), Ok(()));
}
